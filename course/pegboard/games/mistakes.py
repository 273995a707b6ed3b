"""Well-known wrong ways to find misplaced symbols. They pick telling guesses, and name a misconception."""

from collections.abc import Callable
from typing import NamedTuple

from pegboard.rules import lingo_reply


class Mistake(NamedTuple):
    hint: str
    misplaced: Callable[[str, str], object]  # what a program with this mistake says of (guess, secret)


def _anywhere(guess: str, secret: str) -> list[bool]:
    return [mine != theirs and mine in secret for mine, theirs in zip(guess, secret, strict=True)]


def _never_used_up(guess: str, secret: str) -> list[bool]:
    rest = [theirs for mine, theirs in zip(guess, secret, strict=True) if mine != theirs]
    return [mine != theirs and mine in rest for mine, theirs in zip(guess, secret, strict=True)]


def _one_pass(guess: str, secret: str) -> list[bool]:
    return [
        mine != secret[place] and guess[:place].count(mine) < secret.count(mine)
        for place, mine in enumerate(guess)
    ]


def _once_each(guess: str, secret: str) -> list[bool]:
    marks = _never_used_up(guess, secret)
    marked = [mine if mark else "" for mine, mark in zip(guess, marks, strict=True)]
    return [mark and guess[place] not in marked[:place] for place, mark in enumerate(marks)]


def _last_copy(guess: str, secret: str) -> list[bool]:
    return _once_each(guess[::-1], secret[::-1])[::-1]


def _right_to_left(guess: str, secret: str) -> list[bool]:
    return [mark.islower() for mark in lingo_reply(guess[::-1], secret[::-1])[::-1]]


def _as_count(marks: Callable[[str, str], list[bool]]) -> Callable[[str, str], object]:
    return lambda guess, secret: sum(marks(guess, secret))


def _as_letters(marks: Callable[[str, str], list[bool]]) -> Callable[[str, str], object]:
    return lambda guess, secret: "".join(
        letter if mark else "-" for letter, mark in zip(guess, marks(guess, secret), strict=True)
    )


TWICE = "A {0} of the secret was counted twice. Once it is matched, it can't match another {0} of the guess."
EXACT_FIRST = (
    "A {0} was called misplaced although an exact match further on needs it. Find exact matches first."
)
ONLY_ONCE = "A repeated {0} was counted only once. Each copy in the secret can match one copy in the guess."
WRONG_COPY = "The wrong copy of a repeated letter was marked. Go from left to right."


def in_mastermind(noun: str) -> tuple[Mistake, ...]:
    """`noun` is what the hints call a symbol, such as "digit"."""
    return (
        Mistake(TWICE.format(noun), _as_count(_anywhere)),
        Mistake(TWICE.format(noun), _as_count(_never_used_up)),
        Mistake(EXACT_FIRST.format(noun), _as_count(_one_pass)),
        Mistake(ONLY_ONCE.format(noun), _as_count(_once_each)),
        Mistake(
            f"A {noun} of the guess was counted twice. "
            "Once it is matched, it can't match another of the secret.",
            lambda guess, secret: sum(_never_used_up(secret, guess)),
        ),
        Mistake(
            f"Exact {noun}s were counted again as misplaced. That count leaves them out.",
            lambda guess, secret: sum(min(guess.count(each), secret.count(each)) for each in set(guess)),
        ),
    )


LINGO = (
    Mistake(TWICE.format("letter"), _as_letters(_anywhere)),
    Mistake(TWICE.format("letter"), _as_letters(_never_used_up)),
    Mistake(EXACT_FIRST.format("letter"), _as_letters(_one_pass)),
    Mistake(ONLY_ONCE.format("letter"), _as_letters(_once_each)),
    Mistake(WRONG_COPY, _as_letters(_last_copy)),
    Mistake(WRONG_COPY, _as_letters(_right_to_left)),
)
