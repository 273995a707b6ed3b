"""Turns what was found in a hand-in into Gradescope's results.json."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from autograder.course.settings import BeforeDue
from autograder.gradescope.causes import Cause
from autograder.grading.results import Result
from autograder.lms.systems.gradescope import NEEDS_ATTENTION
from autograder.notebooks.cells import Notebook, grade_id, is_test, role
from pegboard.checks.report import Outcome, printable

Test = dict[str, Any]  # an entry of the list `tests`
Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]

LONGEST_OUTPUT = 10_000  # characters of one test's feedback
NO_MARK = (
    "This hand-in needs attention, and has NO MARK yet. A total of 0 is only a placeholder.\n\n"
    "Why: {}.\n\nIf you can mend that, hand in again. If not, tell the course's staff."
)
FOR_STAFF = (
    "The 0 was not earned: settle this hand-in before you publish.\n\n{}\n\n"
    "Mend the cause and run the autograder again. Or export the submissions, and run `pegboard collect` and "
    "`pegboard grade`, which say what to do next. Then take this mark from `pegboard export`: the 0 stays "
    "here, unless the assignment has manual grading and you add the points there."
)
CUT_OFF = Cause.of("the autograder was stopped before it had finished. It may have run out of memory")
WHEN_SHOWN = {
    "nothing": "Its checks and marks are shown after the due date.",
    "points": "The feedback on its checks is shown after the due date.",
    "feedback": "Its checks are below.",
}


class Statistic(NamedTuple):
    """A column of the leaderboard."""

    name: str
    value: float
    order: Literal["asc", "desc"]


class Practice(NamedTuple):
    outcomes: list[Outcome]  # one for each round
    statistics: list[Statistic]


@dataclass(frozen=True)
class Findings:
    notebooks: dict[str, Result] = field(default_factory=dict)  # those that have been graded
    unmarked: tuple[Cause, ...] = ()  # why some of those have no mark
    refusal: Cause | None = None  # why none can be graded
    practice: Practice | None = None
    stopped: Cause | None = None  # why the autograder did not finish

    def causes(self, released: dict[str, Notebook]) -> list[Cause]:
        """Why the hand-in needs attention, if it does."""
        if self.refusal:
            return [self.refusal]
        unfinished = [self.stopped or CUT_OFF] if self.notebooks.keys() != released.keys() else []
        return list(dict.fromkeys([*self.unmarked, *unfinished]))


def automatic_points(lesson: Notebook) -> dict[str, float]:
    """By test cell."""
    return {grade_id(cell): role(cell)["points"] for cell in lesson["cells"] if is_test(cell)}


def results_json(findings: Findings, released: dict[str, Notebook], before_due: BeforeDue) -> dict[str, Any]:
    causes = findings.causes(released)
    checks = [
        (name, check)
        for name, result in findings.notebooks.items()
        if not result.problem
        for check in _checks(result, released[name])
    ]
    tests = _check_tests(checks, before_due, with_points=not causes)
    if causes:
        score, lines = (
            0.0,
            [NO_MARK.format("; and ".join(dict.fromkeys(each.for_student for each in causes)))],
        )
        tests = _attention_tests(lines[0], causes) + tests
    else:
        scores = [score for result in findings.notebooks.values() for score in result.scores.values()]
        score = round(sum(filter(None, scores)), 2)
        lines = [
            f"Your hand-in was read. {WHEN_SHOWN[before_due] if checks else 'The staff mark it by hand.'}"
        ]
        if findings.stopped:
            lines.append(
                f"Not every practice game was played: {findings.stopped.for_student}. "
                "The leaderboard counts the rest as lost. That changes no mark."
            )
    lines += [note for result in findings.notebooks.values() for note in result.notes]
    outcomes, statistics = findings.practice or Practice([], [])
    tests += [_test(each.label, each.passed, each.message, "visible") for each in outcomes]
    return {
        "score": score,
        "output": _shown("\n\n".join(lines)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": NEEDS_ATTENTION if causes else "graded"},
        "tests": tests,
        "leaderboard": [each._asdict() for each in statistics],
    }


def _checks(result: Result, lesson: Notebook) -> list[Outcome]:
    """A test cell for which no check ran, as when its notebook was not handed in, shows as one check."""
    checks = []
    for cell, points in automatic_points(lesson).items():
        passed = (result.scores.get(cell) or 0) >= points
        whole = Outcome(
            f"The checks of {cell}", passed, "" if passed else "\n".join(result.notes), points, cell
        )
        checks += [each for each in result.outcomes if each.cell == cell] or [whole]
    return checks


def _check_tests(checks: list[tuple[str, Outcome]], before_due: BeforeDue, with_points: bool) -> list[Test]:
    """Gradescope can only hide a test whole. So feedback that must wait is a test of its own."""
    tests, held_back = [], []
    for notebook, check in checks:
        name = f"{notebook}: {check.label}"
        feedback = "\n\n".join(filter(None, [check.message, check.note]))
        if feedback and before_due == "points":
            held_back.append(_test(f"Feedback on {name}", check.passed, feedback, "after_due_date"))
            feedback = ""
        test = _test(name, check.passed, feedback, "after_due_date" if before_due == "nothing" else "visible")
        if with_points:
            worth = round(check.points or 0, 3)
            test |= {"score": worth if check.passed else 0, "max_score": worth}
        tests.append(test)
    return tests + held_back


def _attention_tests(message: str, causes: list[Cause]) -> list[Test]:
    """Gradescope insists on a score, but shows a student no total while any test waits to be published."""
    in_full = "\n\n".join(each.for_staff for each in causes)
    return [
        _test("Needs attention: no mark yet", False, message, "visible"),
        _test("If your total is still 0, ask the staff for your mark", False, message, "after_published"),
        _test("For the staff", False, FOR_STAFF.format(in_full), "hidden"),
    ]


def _test(name: str, passed: bool, output: str, visibility: Visibility) -> Test:
    status = "passed" if passed else "failed"
    return {"name": _shown(name), "status": status, "output": _shown(output), "visibility": visibility}


def _shown(text: str) -> str:
    text = printable(text)
    return text if len(text) <= LONGEST_OUTPUT else f"{text[:LONGEST_OUTPUT]}\n[cut short]"
