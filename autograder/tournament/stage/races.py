"""One code as a race: what each finalist's board shows, at each step."""

import math
from collections.abc import Sequence
from statistics import median_low
from typing import Any

from autograder.tournament.series import FORFEITED
from pegboard import Game, score

MOST_ROWS = 12  # that a board shows at once
EVEN_STEPS = 20  # after so many steps a race speeds up, so that one slow player can't hold up the class
SPEED_UP = 1.5

# A reason may quote a team's code, so the stage says only what kind it is.
KINDS_OF_LOSS = {
    FORFEITED: "Forfeited",
    "Your code raised": "Crashed",
    "s of CPU time": "Out of time",
    "took more than": "Out of time",
    "was still waiting": "Out of time",
    "had not finished": "Out of time",
    "used all of its": "Out of guesses",
    "MB of memory": "Out of memory",
    "is illegal": "Illegal guess",
    "returned before": "Gave up",
}


def race(games: Sequence[Game | None], on_boards: bool, in_full: bool) -> dict[str, Any]:
    """A finalist who is out of the round has no game. Unless it is `in_full`, a race shows only its end."""
    lengths = [max(len(game.guesses), 1) for game in games if game]
    stride = 1 if on_boards else math.ceil(median_low(lengths) / EVEN_STEPS)
    steps = paced(lengths, stride) if in_full else [max(lengths)]
    return {
        "secret": next(game.secret for game in games if game),
        "steps": steps,
        "typical": median_low(lengths),
        "lanes": [game and _lane(game, steps, on_boards) for game in games],
    }


def paced(lengths: Sequence[int], stride: int) -> list[int]:
    """How many guesses have been made at each step. Every finish has a step of its own."""
    counts = [stride * step for step in range(EVEN_STEPS + 1)]
    while counts[-1] < max(lengths):
        counts.append(math.ceil(counts[-1] * SPEED_UP))
    return sorted({count for count in counts if count < max(lengths)} | set(lengths))


def _lane(game: Game, steps: list[int], on_boards: bool) -> dict[str, Any]:
    lane: dict[str, Any] = {"guesses": len(game.guesses), "solved": game.solved}
    if not game.solved:
        lane["loss"] = kind_of_loss(game.reason)
    if on_boards:
        ends = {min(count, len(game.guesses)) for count in steps}
        seen = {index for end in ends for index in range(max(end - MOST_ROWS, 0), end)}
        lane["rows"] = {
            index: [game.guesses[index], score(game.guesses[index], game.secret)] for index in sorted(seen)
        }
    else:
        lane["found"] = pegs_found(game)
    return lane


def kind_of_loss(reason: str) -> str:
    return next((kind for words, kind in KINDS_OF_LOSS.items() if words in reason), "Lost")


def pegs_found(game: Game) -> list[tuple[int, int]]:
    """Each guess that had more pegs in the right place than any before it: its number, and how many."""
    records = [(0, 0)]
    for number, guess in enumerate(game.guesses, start=1):
        right = sum(mine == hidden for mine, hidden in zip(guess, game.secret, strict=True))
        if right > records[-1][1]:
            records.append((number, right))
    return records
