"""How a self-check tries one of a lesson's worked examples."""

from pegboard.checks.expectations import expect_guesses, expect_result
from pegboard.checks.subject import Subject
from pegboard.rules import Code


def codes_in(written: str) -> list[Code]:
    """Codes that are written as in "00 01 02"."""
    return [tuple(map(int, word)) for word in written.split()]


def plays(subject: Subject, colors: int, written: str, hint: str) -> None:
    """The player must make the guesses that are written. The last one is the secret."""
    guesses = codes_in(written)
    [game] = subject.series([guesses[-1]], colors)
    expect_guesses(game, colors, guesses, hint)


def returns(subject: Subject, arguments: tuple[object, ...], expected: object, hint: str) -> None:
    expect_result(subject.show(*arguments), subject.call(*arguments), expected, hint)
