"""What one party gets for one assignment. A party is whoever gets one mark: a student, or a team."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from autograder.grading.results import Result
from autograder.marks.doubts import Doubt
from autograder.marks.history import History
from autograder.marks.lateness import Lateness
from autograder.record.facts import Adjusted, Seen
from autograder.record.versions import Version
from pegboard.checks.report import Outcome

Status = Literal["graded", "missing", "needs attention", "excused"]
QUIZ, QUIZ_POINTS = "quiz", 10.0  # the quiz's name in a table of marks, and what it is out of


@dataclass(frozen=True)
class CellMark:
    """The marks for one cell that carries points or takes a comment."""

    cell: str  # nbgrader's id for it
    out_of: float | None  # None for an answer cell that only takes a comment
    automatic: float | None = None  # from the graders or the tournament
    by_hand: float | None = None  # overrides the automatic points
    extra_credit: float | None = None
    comment: str | None = None
    review: str = ""  # why what a person gave here may no longer fit
    reason: str = ""  # why the tournament gave the automatic points

    @property
    def needs_review(self) -> bool:
        return bool(self.review)

    @property
    def seen(self) -> Seen:
        """What someone who marks it now has before them."""
        return Seen(out_of=self.out_of, automatic=self.automatic)

    @property
    def is_unmarked(self) -> bool:
        return self.out_of is not None and self.automatic is None and self.by_hand is None

    @property
    def points(self) -> float:
        given = self.automatic if self.by_hand is None else self.by_hand
        return (given or 0) + (self.extra_credit or 0)


@dataclass(frozen=True)
class NotebookMarks:
    name: str
    handed_in: bool
    cells: tuple[CellMark, ...]
    result: Result | None = None  # None until it has been graded

    @property
    def checks(self) -> list[Outcome]:
        """What the graders checked, passed or not."""
        return self.result.outcomes if self.result else []

    @property
    def notes(self) -> list[str]:
        """What the autograder had to repair."""
        return self.result.notes if self.result else []

    @property
    def points(self) -> float:
        return sum(cell.points for cell in self.cells)


@dataclass(frozen=True)
class Quiz:
    """One student's quiz on their own code, where a share of the mark depends on it."""

    share: float  # of the mark, from 0 to 1
    points: float | None = None  # None until it is marked
    comment: str = ""

    @property
    def factor(self) -> float:
        return 1 if self.points is None else 1 - self.share + self.share * self.points / QUIZ_POINTS


@dataclass(frozen=True)
class PartyOutcome:
    """A team's has what its members share. What each of them gets is in `by_student`."""

    id: str  # of the student or the team
    name: str
    members: tuple[str, ...]  # the ids of the students who get this mark
    is_team: bool
    status: Status
    doubts: tuple[Doubt, ...] = field(
        default=(), repr=False
    )  # why it needs attention, in the order to settle them
    notebooks: tuple[NotebookMarks, ...] = ()
    lateness: Lateness = Lateness()
    sender: str | None = None  # who sent the last hand-in that counts
    history: History | None = field(default=None, repr=False, compare=False)
    # Only a student's own outcome has these.
    quiz: Quiz | None = None
    adjustment: Adjusted | None = None
    slip_days_left: int = 0  # after this assignment
    # Only a team's has this.
    students: tuple["PartyOutcome", ...] = field(default=(), repr=False)

    @property
    def by_student(self) -> dict[str, "PartyOutcome"]:
        """Each member's own outcome, with their slip days, quiz, adjustment and excuse."""
        return dict(zip(self.members, self.students or [self], strict=True))

    @property
    def cause(self) -> str | None:
        """The first reason why it needs attention, with the command that settles it."""
        return str(self.doubts[0]) if self.doubts else None

    @property
    def versions(self) -> list[Version]:
        """Those that count, one for each notebook."""
        return [each.version for each in self.history.counted.values()] if self.history else []

    @property
    def has_lesson(self) -> bool:
        return self.history is None or self.history.assignment.has_lesson

    @property
    def has_results(self) -> bool:
        return bool(self.notebooks) and all(notebook.result for notebook in self.notebooks)

    @property
    def cells(self) -> list[CellMark]:
        return [cell for notebook in self.notebooks for cell in notebook.cells]

    @property
    def points(self) -> float:
        """Before any late penalty."""
        return sum(notebook.points for notebook in self.notebooks)

    @property
    def automatic(self) -> float | None:
        """The points from the graders and the tournament. None until the work has been graded."""
        return round(sum(cell.automatic or 0 for cell in self.cells), 2) if self.has_results else None

    @property
    def out_of(self) -> float:
        return sum(cell.out_of or 0 for cell in self.cells)

    @property
    def unmarked(self) -> float:
        """The points that wait for marking by hand. Work past the cutoff can earn none."""
        if self.lateness.is_past_cutoff:
            return 0
        return sum(cell.out_of or 0 for cell in self.cells if cell.is_unmarked)

    def penalty_on(self, notebook: NotebookMarks) -> float:
        """nbgrader keeps a late penalty for each notebook, so each is rounded by itself."""
        return round(self.lateness.share * notebook.points, 2)

    @property
    def penalty(self) -> float:
        return sum(self.penalty_on(notebook) for notebook in self.notebooks)

    @cached_property
    def after_penalty(self) -> float:
        return round(self.points - self.penalty, 2)

    @property
    def after_quiz(self) -> float:
        return round(self.after_penalty * (self.quiz.factor if self.quiz else 1), 2)

    @property
    def total(self) -> float:
        """What the mark is or, while it needs attention, would be. An adjustment can't take it below 0."""
        return (
            max(0.0, round(self.after_quiz + self.adjustment.points, 2))
            if self.adjustment
            else self.after_quiz
        )

    @property
    def mark(self) -> float | None:
        """Only a graded party has one."""
        return self.total if self.status == "graded" else None

    @property
    def waits_for_quiz(self) -> bool:
        return bool(self.notebooks and self.quiz and self.quiz.points is None)

    @property
    def is_final(self) -> bool:
        """Whether it has a mark, of which no part waits for a person."""
        return self.status == "graded" and not self.unmarked and not self.waits_for_quiz


def need_attention(outcomes: list[PartyOutcome]) -> list[str]:
    """The students who do."""
    return [student for student, own in by_student(outcomes).items() if own.doubts]


def by_student(outcomes: list[PartyOutcome]) -> dict[str, PartyOutcome]:
    """Every student's own outcome, in the order of their ids."""
    found = {student: own for each in outcomes for student, own in each.by_student.items()}
    return dict(sorted(found.items()))
