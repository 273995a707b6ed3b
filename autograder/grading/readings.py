"""One way to read a hand-in, and what it earns."""

from collections.abc import Callable
from dataclasses import dataclass

from autograder.grading.confinement import Method
from autograder.grading.ordinary.scoring import errors_in
from autograder.grading.other_causes import full_disk, missing_file, newer_python, no_network, refused_access
from autograder.notebooks.cells import Cell
from autograder.notebooks.reading import Work
from autograder.notebooks.repair import Choice, Match
from pegboard.checks.report import Outcome


@dataclass(frozen=True)
class Reading:
    """One way to read a hand-in, and how the graders found it."""

    work: Work
    match: Match
    choice: Choice
    outcomes: dict[str, list[Outcome]]
    executed: list[Cell] | None = None  # for an ordinary assignment, the cells with their new outputs
    notes: tuple[str, ...] = ()  # repairs that the match does not know of
    doubts: tuple[str, ...] = ()  # what the guard noticed
    problem: str | None = None  # why the lost points may not be the student's fault

    def lost(self) -> float:
        return sum(each.points or 0 for found in self.outcomes.values() for each in found if not each.passed)

    def other_cause(self, method: Method, is_expected: Callable[[str], bool]) -> str | None:
        """Work that ran on the student's machine must not lose marks for what this one lacks.

        `is_expected` says whether a file or module of some name may be missing through the work's own fault.
        """
        if not self.lost():
            return None
        errors = errors_in(self.executed or [])
        said = "\n".join([*(each.message for found in self.outcomes.values() for each in found), errors])
        return (
            self.problem
            or full_disk(said)
            or newer_python(self.work, self.choice.values(), said)
            or missing_file(said, is_expected)
            or no_network(errors)
            or refused_access(said, method)
        )

    def rank(self) -> tuple[float, int]:
        return self.lost(), sum(self.match.is_blank(answer, self.choice) for answer in self.match.answers())
