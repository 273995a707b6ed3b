"""Reads the stores of format 1, and works out the results that they gave. It changes nothing."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from autograder.commands.migration.conclusions import old_deadline
from autograder.course import Course, UserError, stored
from autograder.course.settings import parse_time
from autograder.marks.assignment import Assignment
from autograder.marks.lateness import moment
from autograder.marks.outcome import Status
from autograder.notebooks.files import folder_digest, timestamp_in
from autograder.reports.views import gradebook

STORES = ("roster.json", "attempts", "awards", "collected", "handed-on", "records")
VIEWS = ("submitted", "autograded", "feedback")


@dataclass
class Cell:
    """One cell's rows in the gradebook."""

    out_of: float | None = None
    automatic: float | None = None
    points: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    flagged: bool = False  # nbgrader's "needs manual grade"

    @property
    def score(self) -> float:
        return ((self.automatic if self.points is None else self.points) or 0) + (self.extra_credit or 0)

    @property
    def is_in_doubt(self) -> bool:
        return self.flagged and self.points is not None


Entry = dict[str, dict[str, Cell]]  # a student's submission in the gradebook: by notebook, then by cell


class OldResult(NamedTuple):
    status: Status
    mark: float | None = None
    comments: dict[tuple[str, str], str] = {}  # by notebook and cell

    def __str__(self) -> str:
        return self.status if self.mark is None else f"{self.mark:g}"


@dataclass
class OldCourse:
    course: Course
    students: list[Any] = field(default_factory=list)  # the gradebook's rows
    entries: dict[str, dict[str, Entry]] = field(default_factory=dict)  # by assignment, then by student

    @classmethod
    def read(cls, course: Course) -> "OldCourse":
        old, was_graded = cls(course), (course.state / "records").exists()
        cure = (
            "Restore it from your backup. Without one, delete both it and course/state/records/: "
            "the hand-ins can be graded again, but the marks by hand are lost."
        )
        if course.gradebook.exists():
            with gradebook.connected(course.gradebook, writing=False, cure=cure) as book:
                gradebook.check_whole(book)
                old.students = book.run("SELECT id, first_name, last_name, email FROM student")
                old.entries = _entries(book)
        if was_graded and not old.entries:
            raise UserError(f"{course.gradebook} is missing or empty, although work has been graded. {cure}")
        return old

    def load(self, name: str) -> dict[str, Any]:
        return stored.load(self.course.state / name)


class OldAssignment:
    def __init__(self, old: OldCourse, assignment: Assignment) -> None:
        self.old, self.assignment, name = old, assignment, assignment.name
        self.folders = old.course.folders("submitted", name)
        self.entries = old.entries.get(name, {})
        self.ledger = old.load(f"attempts/{name}/ledger.json")
        self.receipts = old.load(f"collected/{name}.json")
        self.handed_on = old.load(f"handed-on/{name}.json").get("students", {})
        self.awards = old.load(f"awards/{name}.json").get("cells", {})
        attempts = old.course.state / "attempts" / name
        if attempts.exists() and not self.ledger:
            raise UserError(f"{attempts}/ledger.json is missing. Restore it from your backup.")
        listing = old.course.state / "collected" / f"{name}.csv"
        if listing.exists() and not self.receipts:
            raise UserError(
                f"{listing.with_suffix('.json')} is missing, and it said whose work is late. Restore it from "
                f"your backup. Without one, delete {listing.name} beside it, and collect the download again."
            )

    def attempt_folder(self, number: int) -> Path:
        folder = self.old.course.state / "attempts" / self.assignment.name / str(number)
        if not folder.is_dir():
            raise UserError(f"{folder} is missing. Restore it from your backup.")
        return folder

    def record(self, student: str, notebook: str) -> dict[str, Any]:
        """What grading last found."""
        return self.old.load(f"records/{student}/{self.assignment.name}/{notebook}.json")

    def is_graded(self, student: str) -> bool:
        """Whether the gradebook has the automatic marks of the student's hand-in as it is now."""
        if student not in self.entries or student not in self.folders:
            return False
        work = folder_digest(self.folders[student])
        for notebook, cells in self.entries[student].items():
            record = self.record(student, notebook)
            scores = {name: cell.automatic for name, cell in cells.items() if cell.out_of is not None}
            if record.get("work") != work or not (record["problem"] or record["scores"] == scores):
                return False
        return True

    def time(self, student: str) -> datetime | None:
        try:
            return moment(parse_time(timestamp_in(self.folders[student])), self.assignment.zone)
        except ValueError:
            return None

    def holder(self, members: tuple[str, ...]) -> str | None:
        """The member whose folder counted: of those that were graded, the one that passed no marks on."""
        senders = [each for each in members if each in self.folders]
        graded = [each for each in senders if each in self.entries]
        last = [each for each in graded if not self.handed_on.get(each, {}).get("to")]
        return max(last or graded or senders, key=lambda each: str(self.time(each) or ""), default=None)

    def unshared_marks(self, mate: str) -> list[str]:
        """In words, what changed on a team-mate's entry since its marks were copied to the holder's."""
        copied, changed = self.handed_on.get(mate, {}).get("values", {}), []
        for notebook, cells in self.entries.get(mate, {}).items():
            for name, cell in cells.items():
                key = f"{notebook}/{name}"
                if cell.points != copied.get(f"{key}/manual_score"):
                    points = "no mark" if cell.points is None else f"{cell.points:g}"
                    changed.append(f"{mate}'s hand-in had {points} for {name}")
                if (cell.extra_credit or None) != copied.get(f"{key}/extra_credit"):
                    changed.append(f"{mate}'s hand-in had {cell.extra_credit or 0:g} extra credit for {name}")
                if cell.comment != copied.get(f"{key}/manual_comment"):
                    changed.append(f"{mate}'s hand-in had the comment {cell.comment or ''!r} on {name}")
        return changed

    def result(self, members: tuple[str, ...], problems: dict[str, str | None]) -> OldResult:
        """What `pegboard export` gave these students. `problems` has those of grading, by notebook."""
        holder = self.holder(members)
        if holder is None:
            return OldResult("needs attention" if self.entries.keys() & set(members) else "missing")
        if (
            not self.is_graded(holder)
            or self._may_be_late(members, holder)
            or self._needs_attention(holder, problems)
        ):
            return OldResult("needs attention")
        entry, share = (
            self.entries[holder],
            old_deadline(self.assignment, members).lateness(self.time(holder)).share,
        )
        totals = [sum(cell.score for cell in cells.values()) for cells in entry.values()]
        mark = sum(totals) - sum(round(share * total, 2) for total in totals)
        comments = {
            (notebook, name): cell.comment
            for notebook, cells in entry.items()
            for name, cell in cells.items()
            if cell.comment
        }
        return OldResult("graded", round(mark, 2), comments)

    def _may_be_late(self, members: tuple[str, ...], holder: str) -> bool:
        """Whether it had no time, and was flagged late or replaced a late one that Canvas did not number."""
        terms = self.assignment.terms
        if self.time(holder) or not (terms.late_penalty or terms.cutoff):
            return False
        attempts = [each for each in self.ledger.get("attempts", []) if each["student"] in members]
        written = [each["given"] or each["sent"] or each["stamped"] for each in attempts]
        times = [moment(datetime.fromisoformat(each), self.assignment.zone) for each in written if each]
        follows_a_late_one = any(
            old_deadline(self.assignment, members).lateness(time).share for time in times
        )
        return holder in self.receipts.get("late", []) or (follows_a_late_one and not attempts[-1]["upload"])

    def _needs_attention(self, holder: str, problems: dict[str, str | None]) -> bool:
        for notebook, cells in self.entries[holder].items():
            graded = [cell for cell in cells.values() if cell.out_of is not None]
            if problems.get(notebook) and any(cell.points is None for cell in graded):
                return True
            if any(cell.is_in_doubt or (cell.points or 0) > (cell.out_of or 0) for cell in graded):
                return True
        return False


def _entries(book: gradebook.Gradebook) -> dict[str, dict[str, Entry]]:
    entries: Any = defaultdict(lambda: defaultdict(lambda: defaultdict(lambda: defaultdict(Cell))))
    places = (
        "JOIN base_cell c ON c.id = cell_id JOIN notebook n ON n.id = c.notebook_id "
        "JOIN submitted_notebook sn ON sn.id = given.notebook_id "
        "JOIN submitted_assignment sa ON sa.id = sn.assignment_id "
        "JOIN assignment a ON a.id = sa.assignment_id "
        "LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id"
    )
    key = "a.name, student_id, n.name, c.name"
    grades = "coalesce(g.max_score, t.max_score), auto_score, manual_score, extra_credit, needs_manual_grade"
    for assignment, student, notebook, name, *values, flag in book.run(
        f"SELECT {key}, {grades} FROM grade given {places}"
    ):
        entries[assignment][student][notebook][name] = replace(Cell(*values), flagged=bool(flag))
    for assignment, student, notebook, name, comment in book.run(
        f"SELECT {key}, manual_comment FROM comment given {places}"
    ):
        entries[assignment][student][notebook][name].comment = comment or None
    return {assignment: dict(students) for assignment, students in entries.items()}
