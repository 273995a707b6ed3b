"""The marks as a plain table or as nbgrader's, and the feedback as a zip. Only a graded party has a mark."""

from collections.abc import Collection
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course import Course
from autograder.lms.feedback_files import feedback_files
from autograder.lms.student import Student
from autograder.marks.outcome import PartyOutcome, by_student
from autograder.marks.parties import section_of, students, teams
from autograder.record.index import Facts
from autograder.reports.status import state_in_words

NBGRADER_COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "note"),
)


def plain_table(
    facts: Facts, outcomes: dict[str, list[PartyOutcome]], only: Collection[str]
) -> list[list[object]]:
    """A heading, and a row for each student among `only`. `outcomes` has those of each assignment."""
    columns = [by_student(found) for found in outcomes.values()]
    sections = {name: section_of(facts, name) for name in students(facts)}
    usual = {member: team.name for team in teams(facts) for member in team.members}
    headings = [heading for name in outcomes for heading in (name, f"{name} status", f"{name} note")]
    has_sections = any(sections.values())
    table: list[list[object]] = [["id", "last_name", "first_name", "email", "team", *headings]]
    for name in sorted(only):
        student, own = facts.students.get(name, Student(name)), [column[name] for column in columns]
        team = "; ".join(dict.fromkeys(each.name for each in own if each.is_team)) or usual.get(name, "")
        marks = [cell for each in own for cell in (each.mark, each.status, note_for(name, each))]
        table.append([name, student.last_name, student.first_name, student.email, team, *marks])
    if has_sections:  # last, so that no other column moves
        for row, section in zip(table, ["section", *(sections[name] for name in sorted(only))], strict=True):
            row.append(section)
    return table


def nbgrader_table(
    facts: Facts, outcomes: dict[str, list[PartyOutcome]], only: list[str]
) -> list[list[object]]:
    """The columns of `nbgrader export`, and then two of ours. `only` names some students, or none for all."""
    table: list[list[object]] = [list(NBGRADER_COLUMNS)]
    for name, found in outcomes.items():
        for member, outcome in by_student(found).items():
            if only and member not in only:
                continue
            assert outcome.history
            student, late = facts.students.get(member, Student(member)), outcome.lateness
            scores = (
                (outcome.points, outcome.penalty, outcome.mark) if outcome.status == "graded" else (None,) * 3
            )
            table.append(
                [
                    name,
                    *(time and time.replace(tzinfo=None) for time in (late.due, late.time)),
                    *(member, student.last_name, student.first_name, student.email),
                    *scores,
                    *(outcome.history.assignment.out_of, outcome.status, note_for(member, outcome)),
                ]
            )
    return table


def note_for(student: str, outcome: PartyOutcome) -> str:
    sender = outcome.name if outcome.sender == outcome.id else outcome.sender
    by_another = (
        [f"handed in by {sender}"] if outcome.is_team and outcome.sender not in (student, None) else []
    )
    return "; ".join(by_another + state_in_words(outcome))


def feedback_pages(course: Course, assignment: str, student: str) -> dict[str, bytes]:
    return {
        path.name: path.read_bytes()
        for path in sorted(course.folder("feedback", student, assignment).glob("*.html"))
    }


def zip_feedback(
    course: Course, assignment: str, outcomes: list[PartyOutcome], only: Collection[str], out: Path
) -> None:
    """The pages of the students among `only`, named as the LMS named their files, to find their way back."""
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for outcome in outcomes:
            handins = outcome.history.handins if outcome.history else []
            named = {
                each.sender: each.received for each in handins if each.received.prefix and not each.withdrawn
            }
            pages = {member: feedback_pages(course, assignment, member) for member in outcome.members}
            # An LMS may give a whole group what comes under its name or a member's.
            is_personal = any(own.adjustment or own.quiz for own in outcome.students)
            if is_personal or any(each != pages[outcome.members[0]] for each in pages.values()):
                named = {}
            for member in [each for each in outcome.members if each in only]:
                sent = named.get(member) or named.pop(outcome.id, None)
                prefix, uploaded = (sent.prefix, sent.prefixed) if sent else (f"{member}/", "")
                for name, content in feedback_files(prefix, uploaded, pages[member]).items():
                    archive.writestr(name, content)
