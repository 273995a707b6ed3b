"""Tells a player that weighs its guesses from one that plays any code that could be the secret.

The two differ by only half a guess a game, which would take hundreds of games to show. So each guess is
compared with the other candidates instead. A candidate that is picked blindly beats half of them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from statistics import fmean, stdev

from pegboard.checks.expectations import CheckFailed, expect_solved
from pegboard.checks.subject import Subject
from pegboard.choosers import random_codes
from pegboard.referee import Game
from pegboard.rules import Code, Reply, all_codes, score

PEGS, COLORS = 4, 6
FEWEST_CANDIDATES, MOST_CANDIDATES = 5, 60  # at the turns that are judged
SHARE_TO_BEAT = 0.7
FEWEST_TURNS, MOST_GAMES = 25, 200


def expect_weighed_guesses(player: Subject, seed: str) -> None:
    """At 4x6 with no samples, the guesses must beat 70% of the candidates. A close call gets more games."""
    shares: list[float] = []
    ruled_out: list[bool] = []  # for each turn that is judged, whether the guess could not be the secret
    for game in player.series(random_codes(PEGS, COLORS, MOST_GAMES, f"{seed} weighing"), COLORS):
        expect_solved(game, COLORS)
        for share, is_candidate in _judged_turns(game):
            shares.append(share)
            ruled_out.append(not is_candidate)
        if len(shares) >= FEWEST_TURNS and _is_settled(shares):
            break
    if shares and fmean(shares) < SHARE_TO_BEAT:
        advice = "On each turn, play the guess that splits your sample best."
        if fmean(ruled_out) > 0.25:
            advice += (
                f"\n{fmean(ruled_out):.0%} of those guesses contradicted an earlier reply. "
                "The sample must be of candidates, so each reply has to narrow what it is drawn from: "
                "the bags and the history, or the model."
            )
        raise CheckFailed(
            f"Over {len(shares)} turns at {PEGS}x{COLORS}, its guess split the candidates better than "
            f"{fmean(shares):.0%} of the other candidates would have.\n"
            f"A candidate picked at random gets 50%, and {SHARE_TO_BEAT:.0%} is needed. " + advice
        )


def _is_settled(shares: list[float]) -> bool:
    """Whether the mean is at least four standard errors away from the share that is needed."""
    return abs(fmean(shares) - SHARE_TO_BEAT) >= 4 * stdev(shares) / len(shares) ** 0.5


def _judged_turns(game: Game) -> Iterator[tuple[float, bool]]:
    """The share of the candidates that each guess beats, ties apart, and whether it is one of them."""
    candidates = _first_parts(game.guesses[0])[game.replies[0]]  # the first turn has too many to be judged
    for guess, reply in zip(game.guesses[1:], game.replies[1:], strict=True):
        if FEWEST_CANDIDATES <= len(candidates) <= MOST_CANDIDATES:
            own = _pairs_confused(guess, candidates)
            others = [_pairs_confused(code, candidates) for code in candidates]
            if beaten := [own < other for other in others if other != own]:
                yield fmean(beaten), guess in candidates
        candidates = [code for code in candidates if score(guess, code) == reply]


@cache
def _first_parts(guess: Code) -> dict[Reply, list[Code]]:
    parts: dict[Reply, list[Code]] = {}
    for code in all_codes(PEGS, COLORS):
        parts.setdefault(score(guess, code), []).append(code)
    return parts


def _pairs_confused(guess: Code, candidates: Iterable[Code]) -> int:
    """How many pairs of candidates give the guess the same reply. Fewer is a better split."""
    sizes = Counter(score(guess, code) for code in candidates).values()
    return sum(size * (size - 1) // 2 for size in sizes)
