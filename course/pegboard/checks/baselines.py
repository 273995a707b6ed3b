"""The self-checks of 02-baselines: the worked examples of the lesson."""

from collections.abc import Callable

from pegboard.checks.examples import plays, returns
from pegboard.checks.subject import Subject


def counts_up(subject: Subject) -> None:
    """It counts up to the secret."""
    plays(subject, 3, "00 01 02 10 11 12 20 21", "Start with all zeros. The last peg changes fastest.")


def counts_at_any_size(subject: Subject) -> None:
    """It works at another size, up to the very last code."""
    plays(subject, 2, "000 001 010 011 100 101 110 111", "Use the arguments colors and length.")


def no_history(subject: Subject) -> None:
    """With no history, every code is possible."""
    returns(subject, ((0, 1, 2), []), True, "Nothing has been ruled out yet.")


def one_reply(subject: Subject) -> None:
    """Both the reds and the whites must agree."""
    hint = "Score the guess against the code, and compare the whole reply."
    returns(subject, ((0, 2, 1), [((0, 1, 2), (1, 2))]), True, hint)
    returns(subject, ((0, 0, 0), [((0, 1, 2), (1, 2))]), False, hint)


def every_reply(subject: Subject) -> None:
    """Every reply counts, not just the first or the last."""
    history = [((0, 0, 0), (1, 0)), ((0, 1, 1), (1, 1))]
    hint = "Return True only after every pair in the history has been looked at."
    returns(subject, ((0, 2, 2), history), False, hint)
    returns(subject, ((0, 0, 1), [history[0], ((0, 1, 1), (2, 0))]), False, hint)
    returns(subject, ((2, 0, 1), history), True, hint)


def skips(subject: Subject) -> None:
    """It skips the codes that contradict a reply."""
    hint = "Guess the first code that agrees with every reply so far. Does each guess go into the history?"
    plays(subject, 3, "000 011 201 210", hint)
    plays(subject, 6, "0000 1111 2222 2333 3244 3425", hint)


def counts_then_arranges(subject: Subject) -> None:
    """It counts each colour but the last, then tries the arrangements."""
    hint = "The last colour gets the pegs that are left over. Try the arrangements in lexicographic order."
    plays(subject, 3, "000 111 012 021 102 120 201", hint)


def arranges_once(subject: Subject) -> None:
    """It tries each arrangement once, when a colour repeats."""
    hint = (
        "Ask about every colour but the last, even when the counts add up early. Drop repeated arrangements."
    )
    plays(subject, 4, "000 111 222 001 010 100", hint)


def mean_and_error(subject: Subject) -> None:
    """It gives the mean and its standard error."""
    hint = "The standard error is s / sqrt(n), where s divides by n - 1, as statistics.stdev does."
    returns(subject, ([4, 6],), (5.0, 1.0), hint)
    returns(subject, ([3, 3, 3, 7],), (4.0, 1.0), hint)


CHECKS: dict[str, list[Callable[[Subject], None]]] = {
    "every-code": [counts_up, counts_at_any_size],
    "is-consistent": [no_history, one_reply, every_reply],
    "first-consistent": [skips],
    "colors-first": [counts_then_arranges, arranges_once],
    "mean-and-error": [mean_and_error],
}
