"""The gradebook's students and due dates. A team is a student there, with its members as its first name."""

from dataclasses import replace
from datetime import datetime, timedelta

from autograder.lms.student import Student
from autograder.marks.assignment import Assignment
from autograder.marks.parties import students, teams
from autograder.record.facts import Enrolled, TeamNamed
from autograder.record.index import Facts
from autograder.reports.views.gradebook import Gradebook
from autograder.reports.views.gradebook_marks import EPOCH, as_stored

COLUMNS = "id, first_name, last_name, email, lms_user_id"

Details = list[str | None]  # the columns after the id


def changed_students(book: Gradebook, facts: Facts) -> tuple[list[Enrolled], list[str]]:
    """The students whom somebody added or edited in nbgrader, and the teams that somebody edited."""
    written, enrolled, edited_teams = book.written("student"), [], []
    for name, details in _rows(book).items():
        if details == written.get(name):
            continue
        if facts.latest(TeamNamed, name):
            edited_teams.append(name)
            continue
        first, last, email, number = (each or "" for each in details)
        known = facts.students.get(name, Student(name))
        student = replace(known, first_name=first, last_name=last, email=email, lms_id=number)
        if student != facts.students.get(name):
            enrolled.append(Enrolled(student=student, from_roster=False))
    return enrolled, edited_teams


def write_students(book: Gradebook, facts: Facts) -> None:
    """Call it once the record has the `changed_students`. A team is listed while it has a submission."""
    with_work = {name for (name,) in book.run("SELECT DISTINCT student_id FROM submitted_assignment")}
    wanted: dict[str, Details] = {}
    for name in students(facts):
        each = facts.students.get(name, Student(name))
        wanted[name] = [value or None for value in (each.first_name, each.last_name, each.email, each.lms_id)]
    for assignment in ["", *book.written("refreshed")] if facts.all_latest(TeamNamed) else ():
        for team in [each for each in teams(facts, assignment) if each.id in with_work]:
            wanted.setdefault(team.id, [" and ".join(team.members), team.name, None, None])
    rows, written = _rows(book), book.written("student")
    for name in rows.keys() - wanted.keys() - with_work:
        book.run("DELETE FROM student WHERE id = ?", name)
        book.forget("student", name)
    for name, details in wanted.items():
        if not details == rows.get(name) == written.get(name):
            book.run(f"REPLACE INTO student ({COLUMNS}) VALUES (?, ?, ?, ?, ?)", name, *details)
            book.note("student", name, details)


def write_due_date(book: Gradebook, assignment: Assignment) -> bool:
    """Return whether that undid a change that somebody had made in nbgrader."""
    due, written = as_stored(assignment.terms.due), book.written("due").get(assignment.name)
    rows = book.run("SELECT duedate FROM assignment WHERE name = ?", assignment.name)
    book.run("UPDATE assignment SET duedate = ? WHERE name = ?", due, assignment.name)
    book.note("due", assignment.name, due)
    return any(present not in (due, written) for (present,) in rows)


def take_extensions(book: Gradebook) -> list[tuple[str, str, timedelta | None]]:
    """The assignment, party and extra time of each extension that nbgrader has granted or removed."""
    written, changed = book.written("extensions"), []
    for assignment, party, extension in book.run(
        "SELECT name, student_id, extension FROM submitted_assignment "
        "JOIN assignment a ON a.id = assignment_id"
    ):
        known = written.setdefault(assignment, {})
        if extension != known.get(party):
            changed.append((assignment, party, extension and datetime.fromisoformat(extension) - EPOCH))
            known[party] = extension
            book.note("extensions", assignment, known)
    return changed


def _rows(book: Gradebook) -> dict[str, Details]:
    rows = book.run(f"SELECT {COLUMNS} FROM student")
    return {name: [value or None for value in details] for name, *details in rows}
