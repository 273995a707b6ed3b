"""Shares the points of a notebook's test cells among the tests that give marks for them."""

from autograder.grading.in_child.verdicts import Verdict
from pegboard.checks.report import Outcome


class GraderFault(Exception):
    """The graders could not do their job. That is never a student's zero."""


class Suspicious(Exception):
    """The work did something to the tests that a person must look at. The message says what."""


def share_points(verdicts: list[Verdict], points: dict[str, float]) -> dict[str, list[Outcome]]:
    """The outcomes for each test cell. A cell's points are shared among its tests by their weights."""
    for verdict in verdicts:
        if not verdict.cell:
            raise GraderFault(
                f"{verdict.name} needs @pytest.mark.points(CELL_ID, weight), to name its test cell"
            )
        if verdict.cell not in points:
            raise GraderFault(f"the notebook has no test cell {verdict.cell}")
    outcomes: dict[str, list[Outcome]] = {}
    for cell, worth in points.items():
        own = [verdict for verdict in verdicts if verdict.cell == cell]
        if not own:
            raise GraderFault(f"no grader gives marks for the cell {cell}")
        each = worth / sum(verdict.weight for verdict in own)
        outcomes[cell] = [outcome for one in own for outcome in _outcomes(one, each * one.weight)]
    return outcomes


def _outcomes(verdict: Verdict, points: float) -> list[Outcome]:
    """A test that gave partial credit shows as a part that passed and a part that failed."""
    label, cell, earned = verdict.label, verdict.cell, verdict.share * points
    if verdict.share == 1:
        return [Outcome(label, True, "", points, cell)]
    lost = Outcome(label, False, verdict.message, points - earned, cell)
    return [Outcome(f"{label}, in part", True, "", earned, cell), lost] if earned else [lost]
