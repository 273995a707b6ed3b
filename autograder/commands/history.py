"""`pegboard log` and `pegboard undo`."""

from collections import defaultdict

from autograder.commands.opening import OpenCourse, opened
from autograder.course import Course, UserError
from autograder.marks.parties import students, teams
from autograder.record.facts import AboutHandIn, Enrolled, Returned, Undone
from autograder.record.log import Entry, Move
from autograder.record.store import Record
from autograder.reports.moves import moves_in_words
from pegboard.checks.report import printable


def log(course: Course, assignment: str | None = None, student: str | None = None) -> str:
    """The commands, the earliest first, with the marks that they moved. For the whole course, in summary."""
    if assignment:
        course.check_assignment(assignment)
    with opened(course) as session, session.record.log() as book:
        record, moves = session.record, defaultdict[int, list[Move]](list)
        names = None if student is None else _names_of(session, assignment, student)
        for number, move in book.moves():
            if assignment in (None, move.assignment) and (names is None or move.student in names):
                moves[number].append(move)
    lines = []
    for entry in record.entries:
        own = moves[entry.number]
        if own or _concerns(record, entry, assignment, names):
            undone = "  (undone)" if entry.first in record.facts.undone and entry.first <= entry.last else ""
            lines.append(printable(f"{entry.number:3}  {entry.recorded}  {entry.text}{undone}"))
        for name in dict.fromkeys(move.assignment for move in own):
            listed = moves_in_words(
                [move for move in own if move.assignment == name], bool(assignment or names)
            )
            lines += [f"       {name}:", *(f"       {line}" for line in listed)]
    return "\n".join(lines) or "Nothing has been recorded yet."


def _names_of(session: OpenCourse, assignment: str | None, name: str) -> set[str]:
    """Every id under which the facts may name this student, or this team and its members."""
    facts = session.facts
    student = facts.present_id(name)
    found = [team for team in teams(facts, assignment or "") if name in (team.id, team.name)]
    if student not in students(facts) | facts.dropped and not found:
        raise UserError(f"there is no student or team {name!r:.100}")
    return {each for member in (found[0].senders if found else [student]) for each in facts.names_of(member)}


def _concerns(record: Record, entry: Entry, assignment: str | None, names: set[str] | None) -> bool:
    """Whether an entry added a fact about this assignment and these students."""
    for fact in (record.facts[number] for number in range(entry.first, entry.last + 1)):
        about = record.facts[fact.handin] if isinstance(fact, AboutHandIn) else fact
        named = {getattr(about, field, None) for field in ("student", "sender", "party")}
        named |= {about.student.id} if isinstance(about, Enrolled) else set()
        is_for_it = not assignment or record.facts.assignment_of(fact) in (assignment, None)
        if is_for_it and (names is None or names & named):
            return True
    return False


def undo(course: Course) -> str:
    """Take back the last command that added facts and has not been undone."""
    with opened(course) as session:
        facts = session.facts
        candidates = [each for each in session.record.entries if each.is_command and each.first <= each.last]
        standing = [
            each
            for each in candidates
            if each.first not in facts.undone and not isinstance(facts[each.first], Undone)
        ]
        if not standing:
            raise UserError("there is no command to undo")
        entry = standing[-1]
        with session.command(f"pegboard undo (of {entry.number})"):
            session.record.add(Undone(first=entry.first, last=entry.last))
        session.record_gradebook_edits()  # which brings its list of students up to date
    lines = [f"Undid {entry.number}, of {entry.recorded}: {entry.text}"]
    if isinstance(facts[entry.first], Returned):
        lines.append(
            "Those marks no longer count as returned. What has reached an LMS or a student stays there."
        )
    return printable("\n".join(lines))
