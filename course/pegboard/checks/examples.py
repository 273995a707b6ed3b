"""How a self-check tries one of a lesson's worked examples."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pegboard.checks.expectations import CheckFailed, expect_guesses, expect_result, is_same
from pegboard.checks.subject import Subject
from pegboard.rules import Code


def codes_in(written: str) -> list[Code]:
    """Codes that are written as in "00 01 02". The colours from 10 up are a, b and so on."""
    return [tuple(int(sign, 36) for sign in word) for word in written.split()]


def plays(subject: Subject, colors: int, written: str, hint: str) -> None:
    """The player must make the guesses that are written, of which the last is the secret.

    Games that are separated by commas are played one after another, as the graders play theirs.
    """
    games = [codes_in(game) for game in written.split(",")]
    for game, guesses in zip(subject.series([each[-1] for each in games], colors), games, strict=True):
        expect_guesses(game, colors, guesses, hint)


def returns(subject: Subject, arguments: tuple[object, ...], expected: object, hint: str) -> None:
    expect_result(subject.show(*arguments), subject.plain_call(*arguments), expected, hint)


def proven_mistake(
    result_of: Callable[..., object],
    mistakes: Mapping[str, Callable[..., object]],
    cases: Sequence[tuple[Any, ...]],
) -> str | None:
    """The hint of the mistake that gives the student's result in every one of the cases, if there is one.

    One result can come from several mistakes, so give the case that failed and then some irregular ones.
    `result_of` calls the student's function. Its last call is the first case, which the stepper then shows.
    """
    results = []
    for case in [*cases[1:], cases[0]]:
        with suppress(CheckFailed):
            results.append((case, result_of(*case)))
    if len(results) < len(cases):
        return None
    fits = (
        hint for hint, wrong in mistakes.items() if all(is_same(got, wrong(*case)) for case, got in results)
    )
    return next(fits, None)
