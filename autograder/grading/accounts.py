"""Accounts for every student: graded, missing, or needing attention, with the cause."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from nbgrader.api import Gradebook, SubmittedAssignment

from autograder.course import Course
from autograder.grading import gradebook, lateness, ordinary, teams
from autograder.grading.handins import Handin
from autograder.grading.records import Record, work_digest
from autograder.grading.team_marks import TeamMarks
from autograder.grading.timing import lateness_in_words
from autograder.lms.receipts import Receipts
from autograder.lms.roster import load_roster


@dataclass(frozen=True)
class Account:
    student: str
    status: Literal["graded", "missing", "needs attention"]
    cause: str = ""  # for a graded hand-in, any lateness
    mark: float | None = None  # only a graded hand-in has one
    unmarked: float = 0  # points that wait for marking by hand
    repaired: bool = False
    failed: list[str] = field(default_factory=list)  # the labels of checks
    handed_in_by: str = ""  # a team-mate, if it was not this student


def accounts(course: Course, book: Gradebook, assignment: str) -> list[Account]:
    """One for each student of the course. Late penalties and teams' marks by hand are brought up to date."""
    students = sorted(
        {*load_roster(course), *(each.id for each in book.students), *course.handed_in(assignment)}
    )
    lateness.check_extensions(course, assignment)
    receipts, team_marks = Receipts.load(course, assignment), TeamMarks(course, book, assignment)
    account_of = cache(lambda handin: _account(book, handin, receipts, team_marks))
    counted, found = teams.counted(course, assignment), []
    for student in students:
        handin, *rivals = counted.get(student, [Handin(course, assignment, student)])
        if rivals:
            names = " and ".join(each.student for each in [handin, *rivals])
            cause = f"{names} handed in different work for one team: collect again with --times"
            found.append(Account(student, "needs attention", cause))
        else:
            by = "" if handin.student == student else handin.student
            found.append(replace(account_of(handin), student=student, handed_in_by=by))
    book.db.commit()
    team_marks.save()
    return found


def current_records(entry: SubmittedAssignment | None, handin: Handin) -> dict[str, Record]:
    """The records of the hand-in as it is now, if the gradebook has their marks. Otherwise none."""
    notebooks, work = entry.notebooks if entry else [], work_digest(handin.folder())
    records = {notebook.name: Record.load(handin, notebook.name) for notebook in notebooks}
    for notebook in notebooks:
        record = records[notebook.name]
        if record.work != work or not (record.problem or record.scores == gradebook.auto_scores(notebook)):
            return {}
        records[notebook.name] = replace(record, problem=record.problem or ordinary.doubt(handin, notebook))
    return records


def _account(book: Gradebook, handin: Handin, receipts: Receipts, team_marks: TeamMarks) -> Account:
    student, entry = handin.student, gradebook.submission(book, handin)
    if not handin.folder().is_dir():
        if entry is None:
            return Account(student, "missing")
        cause = "the gradebook has an entry, but the hand-in is gone: collect it again, or leave it blank"
        return Account(student, "needs attention", cause)
    records = current_records(entry, handin)
    if entry is None or not records:
        return Account(student, "needs attention", "this hand-in has not been graded: run `pegboard grade`")
    if clash := team_marks.gather(handin):
        return Account(student, "needs attention", clash)
    book.db.flush()  # the database works out each grade's score
    gradebook.charge_for_lateness(entry, handin)
    try:
        late = lateness_in_words(handin, receipts)
    except ValueError as doubt:
        return Account(student, "needs attention", str(doubt))
    for notebook in entry.notebooks:
        by_hand = [grade for grade in notebook.grades if grade.manual_score is not None]
        if records[notebook.name].problem and len(by_hand) < len(notebook.grades):
            return Account(student, "needs attention", records[notebook.name].problem)
        if any(grade.needs_manual_grade for grade in by_hand):
            cause = f"marks by hand in {notebook.name} are for an earlier hand-in: resolve them in Formgrader"
            return Account(student, "needs attention", cause)
        if any(grade.manual_score > grade.max_score for grade in by_hand):
            cause = f"a mark by hand in {notebook.name} is above its cell's points: change it in Formgrader"
            return Account(student, "needs attention", cause)
    grades = [grade for notebook in entry.notebooks for grade in notebook.grades]
    charged = sum(notebook.late_submission_penalty or 0 for notebook in entry.notebooks)
    return Account(
        student,
        "graded",
        late,
        round(sum(grade.score for grade in grades) - charged, 2),
        sum(grade.max_score for grade in grades if grade.needs_manual_grade),
        any(record.notes for record in records.values()),
        [
            f"{name}: {each.label}"
            for name, record in records.items()
            for each in record.outcomes
            if not each.passed
        ],
    )
