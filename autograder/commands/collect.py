"""`pegboard collect`: takes in a download. No original is altered, and no earlier hand-in is thrown away."""

import tempfile
from pathlib import Path

from autograder.commands.groups import TeamChanges, teams_from_groups
from autograder.commands.intake import Delivery, Intake
from autograder.commands.opening import OpenCourse, opened
from autograder.commands.teams import form_teams
from autograder.course import Course, UserError
from autograder.lms.columns import Named
from autograder.lms.download import File, fingerprint, sorted_files
from autograder.lms.listings import read_listing
from autograder.lms.tables import write_table
from autograder.lms.times import Times, read_times, times_of_handins
from autograder.marks.lateness import extensions_of
from autograder.record.facts import Confirmed, Drafted, Excused, Extended
from autograder.reports.collection import Taken, collection_report


def collect(
    course: Course,
    assignment: str,
    source: Path,
    times: Path | None = None,
    columns: Named | None = None,
    on_time: bool = False,
    encoding: str | None = None,
) -> tuple[str, bool]:
    """Return the report, and whether every file found its place.

    `columns` and `encoding` are those of `times`. With `on_time`, the work that has no time was not late.
    """
    if columns and not times:
        raise UserError("--column names a column of the file of times: give that with --times")
    course.released(assignment)
    table = read_listing(times, columns, encoding) if times else None
    with opened(course, assignment) as session, tempfile.TemporaryDirectory(dir=course.scratch) as scratch:
        intake = Intake(course, session.record, assignment)
        others = [name for name in course.assignments() if name != assignment]
        files = sorted_files(source, Path(scratch), assignment, others, intake.directory)
        if not files:
            raise UserError(f"{source} holds no files")
        of_moodle = any(file.origin.layout == "moodle" for file in files)
        said = read_times(table, intake.directory, intake.assignment.zone, of_moodle) if table else Times()
        text = f"pegboard collect {assignment} {source.name}"
        report, all_placed = take_in(session, intake, files, fingerprint(source), said, text, on_time)
    return "\n".join([report, *(table.how_it_was_read if table else [])]), all_placed


def take_in(
    session: OpenCourse,
    intake: Intake,
    files: list[File],
    download: str,
    said: Times,
    text: str,
    on_time: bool = False,
) -> tuple[str, bool]:
    """Record the sorted files of a download, and what is `said` of their senders, as the command `text`."""
    course, assignment = session.course, intake.assignment
    before = session.outcomes[assignment.name]
    changes = (
        teams_from_groups(files, session.facts, assignment.name) if assignment.has_teams else TeamChanges()
    )
    with tempfile.TemporaryDirectory(dir=course.scratch) as scratch:
        deliveries = intake.deliveries(files, download, Path(scratch))
    last = {sender.name: each for each in deliveries if (sender := each.files[0].sender)}
    unused = _give_times(intake, last, said, files)
    with session.command(text):
        form_teams(session.facts, changes.wanted, assignment.name)
        intake.take(deliveries, download, files)
        _record_statuses(intake, last, said)
        for each in deliveries if on_time else ():
            is_open = not (each.received.time or each.given or each.received.late)
            claims = {fact.claim for fact in session.facts.find(Confirmed, (each.number,)).values()}
            if is_open and "on time" not in claims:
                session.record.add(Confirmed(handin=each.number, claim="on time"))
    listing = course.state / "collected" / f"{assignment.name}.csv"
    report = collection_report(
        assignment,
        files,
        [Taken(each.number, each.files) for each in deliveries if each.received.sender],
        before,
        session.current(assignment.name),
        listing.relative_to(course.root),
        unused,
        changes.notes,
    )
    listing.parent.mkdir(exist_ok=True)
    rows = [
        [str(file.name), file.sender.name if file.sender else "", file.fate, file.detail] for file in files
    ]
    write_table(listing, [["file", "student", "fate", "detail"], *rows])
    return report


def _give_times(intake: Intake, last: dict[str, Delivery], said: Times, files: list[File]) -> list[str]:
    """Time each sender's `last` hand-in in the download. Return the names whose times were of no use."""
    directory = intake.directory
    if strangers := said.given.keys() - last.keys() - directory.students.keys() - directory.teams.keys():
        raise UserError(
            f"the file of times names {min(strangers)}, who is not in the download or on the roster"
        )
    timed = {file.sender.name for file in files if file.sender and file.origin.time}
    times, unused = times_of_handins(said.given, set(last), timed, directory.teams, intake.assignment.zone)
    for sender, time in times.items():
        delivery = last[sender]
        if said.from_lms:  # it says when the files were sent, where any other is the instructor's word
            delivery.received = delivery.received.model_copy(update={"time": time, "time_is_senders": True})
        else:
            delivery.given = time
    return unused


def _record_statuses(intake: Intake, last: dict[str, Delivery], said: Times) -> None:
    """Record what has changed in the LMS's drafts, due times and excuses."""
    record, facts, name = intake.record, intake.facts, intake.assignment.name
    for sender, delivery in last.items():
        listed = [
            said.drafts[each] for each in intake.directory.teams.get(sender, [sender]) if each in said.drafts
        ]
        if listed and (any(listed) or facts.latest(Drafted, delivery.number)):
            record.add(Drafted(handin=delivery.number, is_draft=any(listed)))
    for student, due in said.due.items():
        usual = Extended(assignment=name, student=student)
        fact = usual.model_copy(update={"unreadable" if isinstance(due, str) else "due": due})
        is_settled = fact.unreadable and fact in facts.about(Extended, name, [student]).values()
        known = extensions_of(facts, name, student).get(usual.source, usual)
        if (fact.due, fact.unreadable) != (known.due, known.unreadable) and not is_settled:
            record.add(fact)
    for student, is_excused in said.excused.items():
        record.add(Excused(assignment=name, student=student, undone=not is_excused))
