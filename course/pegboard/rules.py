"""The rules of Mastermind and Lingo, at any size."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

Code = tuple[int, ...]

COLOR_NAMES = ("red", "orange", "yellow", "green", "blue", "white")
MOST_PEGS = MOST_COLORS = 1000


class Reply(NamedTuple):
    """What the code maker says about a guess."""

    red: int  # right colour, right place
    white: int  # right colour, wrong place


_reply = cache(Reply)  # a search scores millions of guesses, and making a Reply is slow


def score(guess: Sequence[object], secret: Sequence[object]) -> Reply:
    """Mastermind's reply to a guess. Each peg of the secret is used at most once.

    >>> score((1, 2, 2, 1), (3, 2, 2, 4))
    Reply(red=2, white=0)
    """
    if len(guess) != len(secret):
        raise ValueError(f"the guess has {len(guess)} pegs, but the secret has {len(secret)}")
    missed = []
    unused: dict[object, int] = {}
    for guessed, hidden in zip(guess, secret):  # noqa: B905 (strict=True would add a fifth to the time)
        if guessed != hidden:
            missed.append(guessed)
            unused[hidden] = unused.get(hidden, 0) + 1
    white = 0
    for color in missed:
        if unused.get(color):
            unused[color] -= 1
            white += 1
    return _reply(len(secret) - len(missed), white)


def lingo_reply(guess: str, secret: str) -> str:
    """Lingo's reply: upper case for an exact letter, lower case for a misplaced one, else a dash.

    A letter of the secret is used once: exact matches first, then left to right.

    >>> lingo_reply("speed", "abide")
    '--e-d'
    """
    if len(guess) != len(secret):
        raise ValueError(f"the guess has {len(guess)} letters, but the secret has {len(secret)}")
    pairs = list(zip(guess, secret, strict=True))
    unused = [hidden for guessed, hidden in pairs if guessed != hidden]
    reply = ""
    for guessed, hidden in pairs:
        if guessed == hidden:
            reply += guessed.upper()
        elif guessed in unused:
            unused.remove(guessed)
            reply += guessed
        else:
            reply += "-"
    return reply


def check_size(pegs: int, colors: int) -> None:
    """Raise an error unless a game can have this many pegs and colours."""
    for name, number, most in ("pegs", pegs, MOST_PEGS), ("colors", colors, MOST_COLORS):
        if not hasattr(number, "__index__") or not 1 <= number <= most:
            raise ValueError(f"{name} must be a whole number from 1 to {most}, not {number!r}")


def as_code(code: Sequence[int], pegs: int, colors: int) -> Code:
    """The code as a tuple of plain integers, or an error that says why it does not fit the size."""
    if len(code) != pegs:
        raise ValueError(f"it has {len(code)} pegs, not {pegs}")
    for color in code:
        if not hasattr(color, "__index__") or not 0 <= color < colors:
            raise ValueError(f"{color!r:.30} is not one of the colours 0 to {colors - 1}")
    return tuple(map(int, code))


def all_codes(pegs: int, colors: int) -> Iterator[Code]:
    """Every code of a size, in lexicographic order. There are colors ** pegs of them."""
    check_size(pegs, colors)
    return product(range(colors), repeat=pegs)
