"""The self-checks of 02-baselines: the worked examples of the lesson."""

from collections.abc import Callable, Sequence
from statistics import fmean, pstdev, stdev

from pegboard.checks.examples import plays, proven_mistake, returns
from pegboard.checks.expectations import expect_result, is_same
from pegboard.checks.subject import Subject


def counts_up(subject: Subject) -> None:
    """It counts up to the secret."""
    plays(
        subject,
        3,
        "00 01 02 10 11 12 20 21, 00 01, 00",
        "Start each game with all zeros. The last peg changes fastest.",
    )


def counts_at_any_size(subject: Subject) -> None:
    """It works at other sizes, up to the very last code."""
    hint = "It must guess every code in order, whatever `colors` and `length` are."
    plays(subject, 2, "000 001 010 011 100 101 110 111", hint)
    plays(subject, 11, "00 01 02 03 04 05 06 07 08 09 0a 10", hint)
    plays(subject, 4, "0 1 2 3", hint)
    plays(subject, 2, "00000 00001 00010", hint)


def no_history(subject: Subject) -> None:
    """With no history, every code is possible."""
    returns(subject, ((0, 1, 2), []), True, "Nothing has been ruled out yet.")


def one_reply(subject: Subject) -> None:
    """Both the reds and the whites must agree."""
    hint = "Score the guess against the code, and compare the whole reply."
    returns(subject, ((0, 2, 1), [((0, 1, 2), (1, 2))]), True, hint)
    returns(subject, ((0, 0, 0), [((0, 1, 2), (1, 2))]), False, hint)
    returns(subject, ((1, 0, 0), [((0, 1, 2), (1, 2))]), False, hint)
    returns(subject, ((1, 2, 0), [((0, 1, 2), (1, 2))]), False, hint)


def every_reply(subject: Subject) -> None:
    """Every reply counts, not just the first or the last."""
    history = [((0, 0, 0), (1, 0)), ((0, 1, 1), (1, 1))]
    hint = "A code is consistent only if it agrees with every pair in the history."
    returns(subject, ((0, 2, 2), history), False, hint)
    returns(subject, ((0, 0, 1), [history[0], ((0, 1, 1), (2, 0))]), False, hint)
    returns(subject, ((2, 0, 1), history), True, hint)
    returns(subject, ((2, 0, 1), [((2, 2, 2), (2, 0)), *history]), False, hint)
    returns(subject, ((2, 0, 1), [history[0], ((2, 2, 2), (2, 0)), history[1]]), False, hint)


def skips(subject: Subject) -> None:
    """It skips the codes that contradict a reply."""
    hint = "Guess the first code that agrees with every reply of this game. Start each game afresh."
    plays(subject, 3, "000 011 201 210, 000 111 222, 000", hint)
    plays(subject, 6, "0000 1111 2222 2333 3244 3425", hint)
    plays(subject, 11, "00 11 22 33 44 55 66 77 88 99 9a a9", hint)
    plays(subject, 4, "0 1 2 3", hint)


def counts_then_arranges(subject: Subject) -> None:
    """It counts each colour but the last, then tries the arrangements."""
    hint = "The last colour gets the pegs that are left over. Try the arrangements in lexicographic order."
    plays(subject, 3, "000 111 012 021 102 120 201, 000 111 222, 000", hint)
    plays(subject, 11, "00 11 22 33 44 55 66 77 88 99 2a a2", hint)
    plays(subject, 4, "0 1 2 3", hint)


def arranges_once(subject: Subject) -> None:
    """It tries each arrangement once, when a colour repeats."""
    hint = (
        "Ask about every colour but the last, even when the counts add up early. Drop repeated arrangements."
    )
    plays(subject, 4, "000 111 222 001 010 100", hint)


def expect_mean(subject: Subject, values: Sequence[float]) -> None:
    mean, _ = _mean_and_error(subject, values)
    hint = "The mean is the sum of the values, divided by their number. Do not round it."
    expect_result(f"{subject.show(values)}[0]", mean, fmean(values), hint)


def expect_standard_error(subject: Subject, values: Sequence[float]) -> None:
    _, error = _mean_and_error(subject, values)
    if is_same(error, right := stdev(values) / len(values) ** 0.5):
        return
    mistakes = {
        "To get s, divide the sum of squares by n - 1, not by n.": lambda xs: pstdev(xs) / len(xs) ** 0.5,
        "That is s, the standard deviation. Divide it by sqrt(n).": stdev,
    }
    cases = [(values,), ([2, 9, 4],), ([1.5, 7, 3, 12, 8],)]
    cause = proven_mistake(lambda xs: _mean_and_error(subject, xs)[1], mistakes, cases)
    hint = "The standard error is s / sqrt(n), with s as the lesson defines it. Do not round it."
    expect_result(f"{subject.show(values)}[1]", error, right, cause or hint)


def _mean_and_error(subject: Subject, values: Sequence[float]) -> list[object]:
    result = subject.plain_call(values)
    if not isinstance(result, list) or len(result) != 2:
        right = fmean(values), stdev(values) / len(values) ** 0.5
        expect_result(subject.show(values), result, right, "Return two numbers: the mean, then its error.")
    return result


def mean_and_error(subject: Subject) -> None:
    """It gives the mean and its standard error."""
    for values in [4, 6], [3, 3, 3, 7], [1, 2, 8], [5, 5], [0.25, 0.5, 0.125]:
        expect_mean(subject, values)
        expect_standard_error(subject, values)


CHECKS: dict[str, list[Callable[[Subject], None]]] = {
    "every-code": [counts_up, counts_at_any_size],
    "is-consistent": [no_history, one_reply, every_reply],
    "first-consistent": [skips],
    "colors-first": [counts_then_arranges, arranges_once],
    "mean-and-error": [mean_and_error],
}
