"""The commands by which staff settle one party's case: `correct`, `retime`, `withdraw` and `confirm`."""

import shutil
import tempfile
from operator import attrgetter
from pathlib import Path

from autograder.commands.intake import Intake
from autograder.commands.lookups import find_history, find_party, party_called
from autograder.commands.opening import OpenCourse, opened
from autograder.course import Course, UserError
from autograder.course.words import some
from autograder.lms.archives import ONE_HANDIN, check_size
from autograder.lms.download import sorted_files
from autograder.lms.times import checked_time
from autograder.marks.doubts import Doubt
from autograder.marks.handins import HandIn, copies_of
from autograder.marks.history import History
from autograder.marks.outcome import by_student
from autograder.marks.placing import placement
from autograder.record.facts import Corrected, Received, Retimed, Withdrawn
from autograder.record.index import Facts
from autograder.reports.status import party_history
from pegboard.checks.report import printable

MOST_LISTED = 30


def correct(course: Course, assignment: str, name: str, files: list[Path], number: int | None = None) -> str:
    """Put files in the place of those that count, or of those of one hand-in. Its time stands."""
    for path in files:
        if not path.is_file():
            raise UserError(f"there is no file {path}")
    if len({path.name for path in files}) < len(files):
        raise UserError("two of the files have the same name")
    check_size("the correction", [path.stat().st_size for path in files], ONE_HANDIN)
    course.released(assignment)
    with opened(course, assignment) as session, tempfile.TemporaryDirectory(dir=course.scratch) as scratch:
        history = find_history(session.outcomes[assignment], name)
        handin = None if number is None else _numbered(history, number)
        for path in files:
            shutil.copyfile(path, Path(scratch, path.name))
        intake = Intake(course, session.record, assignment)
        with session.command(f"pegboard correct {assignment} {name}"):
            _correct(intake, intake.read(Path(scratch), history.party.id), handin)
        return _result(session, assignment, name)


def correct_many(course: Course, assignment: str, folder: Path) -> str:
    """Correct the work of each student or team who has a subfolder. One bad subfolder changes nothing."""
    course.released(assignment)
    with opened(course, assignment) as session, tempfile.TemporaryDirectory(dir=course.scratch) as scratch:
        intake = Intake(course, session.record, assignment)
        files = sorted_files(folder, Path(scratch), assignment, [], intake.directory)
        deliveries = intake.deliveries(files, "", Path(scratch, "uploads"))
        if unplaced := [f"{file.name}: {file.detail}" for file in files if file.fate == "not placed"]:
            raise UserError(
                "\n  ".join(["nothing was changed, as these files are not placed:", *unplaced[:MOST_LISTED]])
            )
        if not deliveries:
            raise UserError(f"{folder} holds no files")
        names = [intake.party(each.received.sender).id for each in deliveries]
        if twice := [name for name in names if names.count(name) > 1]:
            raise UserError(f"nothing was changed, as {folder} has more than one folder for {twice[0]}")
        with session.command(f"pegboard correct {assignment} --folder {folder.name}"):
            for delivery in deliveries:
                _correct(intake, delivery.received)
    return f"Corrected the work of {some(names, MOST_LISTED)}. Run `pegboard grade {assignment}`."


def _correct(intake: Intake, new: Received, handin: HandIn | None = None) -> None:
    if not intake.history(new.sender).counted:
        problem = "has no hand-in that counts, so there is nothing to correct: use `pegboard collect`"
    elif any(version.damaged for version in new.versions.values()):
        problem = "is given a notebook or a zip that can't be read. Give the files themselves."
    elif not intake.correct(new, handin):
        problem = f"is given no notebook of {new.assignment}, and no new copy of a file that one uses"
    else:
        return
    raise UserError(f"nothing was changed: {new.sender} {problem}")


def retime(course: Course, assignment: str, name: str, written: str, number: int | None = None) -> str:
    """Set the time of the last hand-in, or of the one that is named."""
    time = checked_time(written, course.settings.course.timezone)
    with opened(course, assignment) as session:
        history = find_history(session.outcomes[assignment], name)
        handin = _last_to_matter(history) if number is None else _numbered(history, number)
        with session.command(f"pegboard retime {assignment} {name} {written} --hand-in {handin.number}"):
            for each in _with_copies(session.facts, history, handin):
                session.record.add(Retimed(handin=each.number, time=time, sender=each.sender))
        return _result(session, assignment, name)


def withdraw(
    course: Course, assignment: str, name: str, number: int | None = None, undo: bool = False
) -> str:
    """Set aside the last hand-in, or the hand-in, correction or edit that is named. `undo` brings it back."""
    with opened(course, assignment) as session:
        facts, has_teams = session.facts, course.settings.terms(assignment).teams
        # The sender of a numbered hand-in need not be a party: its team may be gone, or its label fit nobody.
        sent = facts.received(assignment).get(number or 0)
        sender = placement(facts, assignment, has_teams).sender.get(number or 0)
        if not (sent and name == (sender or (sent.label and sent.label.text))):
            history = find_history(session.outcomes[assignment], name)
            changes = set(facts.about(Corrected, assignment, history.party.senders))
            changes |= facts.find(Retimed, *((each.number,) for each in history.handins)).keys()
            if number is None:
                number = (_last_withdrawn(history) if undo else _last(history)).number
            elif number not in changes:
                _numbered(history, number)
        assert number is not None
        numbers, owner = [number], party_called(session.outcomes[assignment], name)
        if (
            owner
            and owner.history
            and (found := [each for each in owner.history.handins if each.number == number])
        ):
            numbers = [each.number for each in _with_copies(facts, owner.history, found[0])]
        with session.command(
            f"pegboard withdraw {assignment} {name} --hand-in {number}{' --undo' if undo else ''}"
        ):
            for each in numbers:
                session.record.add(Withdrawn(handin=each, undone=undo))
        party = party_called(session.current(assignment), name)
    if undo:
        done = f"Number {number} is no longer set aside."
    else:
        done = f"Number {number} is set aside. To bring it back, add --hand-in {number} --undo."
    return f"{done}\n{party_history(party, session.record)}" if party else done


def confirm(course: Course, assignment: str, name: str | None = None) -> str:
    """Accept what waits for a person's word, for one student or team or else for all, and list it."""
    with opened(course, assignment) as session:
        found = session.outcomes[assignment]
        students = by_student(found if name is None else [find_party(found, name)])
        chosen = {name: students[name]} if name in students else students
        waiting: dict[tuple[str, str], Doubt] = {}  # by whom it is about, and its text
        for student, own in chosen.items():
            shared = find_party(found, student).doubts if own.is_team and own.doubts else ()
            waiting |= {
                (own.id if doubt in shared else student, str(doubt)): doubt
                for doubt in own.doubts
                if doubt.confirmation
            }
        accepted = {key: doubt for key, doubt in waiting.items() if name or not doubt.one_by_one}
        left = sorted({party for party, _ in waiting.keys() - accepted.keys()})
        hint = [f"These need a look, and are confirmed only by their ids: {some(left)}"] if left else []
        if not accepted:
            whose = f"of {name}'s " if name else ""
            raise UserError(". ".join([f"nothing {whose}waits to be confirmed in {assignment}", *hint]))
        with session.command(f"pegboard confirm {assignment} {name or '--all'}"):
            for doubt in accepted.values():
                for fact in doubt.confirmation:
                    session.record.add(fact)
        lines = ["Confirmed:"]
        problems = list(
            dict.fromkeys(f"  {party}: {doubt.problem}" for (party, _), doubt in accepted.items())
        )
        lines += problems[:MOST_LISTED]
        lines += [f"  and {len(problems) - MOST_LISTED} more"] if problems[MOST_LISTED:] else []
        lines += [_result(session, assignment, name)] if name else hint
    return printable("\n".join(lines))


def _result(session: OpenCourse, assignment: str, name: str) -> str:
    return party_history(find_party(session.current(assignment), name), session.record)


def _with_copies(facts: Facts, history: History, handin: HandIn) -> list[HandIn]:
    """An LMS gives each member of a group a copy of its attempt. A decision on one holds for them all."""
    own = handin.received
    numbers = {handin.number, *copies_of(facts, own)}
    if not own.plain:
        attempt = attrgetter("download", "upload", "time", "files")
        numbers |= {each.number for each in history.handins if attempt(each.received) == attempt(own)}
    return [each for each in history.handins if each.number in numbers]


def _last(history: History) -> HandIn:
    standing = [each for each in history.handins if not each.withdrawn]
    if not standing:
        raise UserError(f"every hand-in of {history.party.id} is withdrawn")
    return standing[-1]


def _last_to_matter(history: History) -> HandIn:
    """The last that counts, or that might if it were not past the cutoff."""
    excluded = [
        each
        for each in history.handins
        if each.has_work and not each.withdrawn and each not in history.eligible
    ]
    return max([*history.counting, *excluded], key=history.handins.index, default=None) or _last(history)


def _last_withdrawn(history: History) -> HandIn:
    withdrawn = [each for each in history.handins if each.withdrawn]
    if not withdrawn:
        raise UserError(f"no hand-in of {history.party.id} is withdrawn")
    return withdrawn[-1]


def _numbered(history: History, number: int) -> HandIn:
    for handin in history.handins:
        if handin.number == number:
            return handin
    known = ", ".join(str(each.number) for each in history.handins)
    raise UserError(f"{history.party.id} has no hand-in {number}. There are: {known}")
