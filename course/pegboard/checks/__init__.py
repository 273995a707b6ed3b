"""Self-checks. They run a student's code as the graders do, on other cases."""

import re
import sys
from collections.abc import Callable, Sequence

from pegboard.checks import baselines, bias_learning, games, scaling, search
from pegboard.checks.expectations import CheckFailed
from pegboard.checks.failed_runs import FailedRun, failed_run
from pegboard.checks.report import Outcome, Report
from pegboard.checks.subject import Subject
from pegboard.games.variants import with_variant
from pegboard.plain_errors import PlainError, not_started, shorten_tracebacks
from pegboard.running.conversations import Conversation, kept_conversations
from pegboard.running.program import program_of
from pegboard.running.runner import UNFINISHED
from pegboard.tracing import stepper
from pegboard.watching_cells import refuse_if_renamed, watch_cells

Check = Callable[[Subject], None]  # its docstring is the label that the student sees

SEED = "self-check"  # the graders' seed is the course's own, so their cases differ

CHECKS: dict[str, list[Check]] = {
    **games.checks_for(),
    **baselines.CHECKS,
    **search.CHECKS,
    **scaling.CHECKS,
    **bias_learning.CHECKS,
}


shorten_tracebacks()  # every lesson imports `check` in its first cell
watch_cells()


class SelfCheckFailed(PlainError, AssertionError):
    """Makes the cell fail, and with it Validate."""


def check(name: str, work: Callable[..., object]) -> None:
    """Run the self-checks of this name on a class or function, show the results, and fail if any fails."""
    if name not in CHECKS:
        raise ValueError(f"there is no self-check {name!r}. There are: {', '.join(CHECKS)}")
    if not callable(work):
        raise PlainError("check needs the name of your function or class, with no brackets after it.")
    program = with_variant(program_of(work))
    refuse_if_renamed(program)
    with kept_conversations() as conversations, Subject(program, SEED) as subject:
        report = self_check(name, subject, conversations)
    placeholders = [re.search(rf"{UNFINISHED}: (\S+) still", each.message) for each in report.outcomes]
    if placeholders[0] and all(placeholders):
        raise SelfCheckFailed(not_started(placeholders[0][1]))
    if "IPython" in sys.modules:
        from IPython.display import display

        display(report)
    else:
        print(report)
    if failed := [each for each in report.outcomes if not each.passed]:
        lines = [f"Not yet: {each.label}" for each in failed]
        raise SelfCheckFailed("\n".join(lines))


def self_check(name: str, subject: Subject, conversations: Sequence[Conversation] = ()) -> Report:
    """With the `conversations` of the subject's children, the run behind each failure is traced."""
    outcomes: list[Outcome] = []
    steppers: dict[Outcome, str] = {}
    runs: dict[str, FailedRun] = {}  # one fault often fails several checks with the same message
    for one in (CHECKS | games.checks_for(subject.program))[name]:
        label = one.__doc__ or ""
        try:
            one(subject)
        except CheckFailed as failure:
            message = str(failure)
            if message not in runs:
                runs[message] = failed_run(failure, conversations)
            outcomes.append(Outcome(label, False, "\n".join([message, *runs[message].observations])))
            steppers[outcomes[-1]] = runs[message].html
        else:
            outcomes.append(Outcome(label, True))
    return Report(tuple(outcomes), steppers, stepper.script() if any(steppers.values()) else "")
