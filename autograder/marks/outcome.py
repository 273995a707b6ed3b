"""What one party gets for one assignment. A party is whoever gets one mark: a student, or a team."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.grading.results import Result
from autograder.marks.history import History
from autograder.marks.lateness import Lateness
from autograder.record.versions import Version
from pegboard.checks.report import Outcome

Status = Literal["graded", "missing", "needs attention"]


@dataclass(frozen=True)
class CellMark:
    """The marks for one cell that carries points or takes a comment."""

    cell: str  # nbgrader's id for it
    out_of: float | None  # None for an answer cell that only takes a comment
    automatic: float | None = None  # from the graders or the tournament
    by_hand: float | None = None  # overrides the automatic points
    extra_credit: float | None = None
    comment: str | None = None
    needs_review: bool = False  # what a person gave here was for another version of the notebook
    reason: str = ""  # why the tournament gave the automatic points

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
class PartyOutcome:
    id: str  # of the student or the team
    name: str
    members: tuple[str, ...]  # the ids of the students who get this mark
    is_team: bool
    status: Status
    cause: str | None = None  # why it needs attention, with the command that settles it
    notebooks: tuple[NotebookMarks, ...] = ()
    lateness: Lateness = Lateness()
    sender: str | None = None  # who sent the last hand-in that counts
    history: History | None = field(default=None, repr=False, compare=False)

    @property
    def versions(self) -> list[Version]:
        """Those that count, one for each notebook."""
        return [each.version for each in self.history.counted.values()] if self.history else []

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
    def out_of(self) -> float:
        return sum(cell.out_of or 0 for cell in self.cells)

    @property
    def unmarked(self) -> float:
        """The points that wait for marking by hand."""
        return sum(cell.out_of or 0 for cell in self.cells if cell.is_unmarked)

    def penalty_on(self, notebook: NotebookMarks) -> float:
        """nbgrader keeps a late penalty for each notebook, so each is rounded by itself."""
        return round(self.lateness.share * notebook.points, 2)

    @property
    def penalty(self) -> float:
        return sum(self.penalty_on(notebook) for notebook in self.notebooks)

    @property
    def mark(self) -> float | None:
        """Only a graded party has one."""
        return round(self.points - self.penalty, 2) if self.status == "graded" else None
