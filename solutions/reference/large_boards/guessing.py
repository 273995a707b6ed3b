"""Chooses guesses from the marginal probabilities of belief propagation.

A guess tells most when its reds are hard to predict, so each peg should get a colour that is neither ruled
out nor certain. But always taking the most doubtful colours would repeat much of the last guess. That tells
little that is new, and it misleads belief propagation, which treats the replies as independent evidence.

So the colours are drawn at random, with better odds for the doubtful ones. Of several such guesses, the one
played has the largest *variance* in its reds, after a penalty for their *covariance* with recent replies.

Read more: `small_boards.guess_cost` judges a guess exactly, which takes a sample of the consistent codes.
"""

import math
from collections.abc import Iterator

import numpy as np

from large_boards.factor_graph import FactorGraph, normalized
from pegboard import Code

LIKELY = 0.3  # when each peg's likeliest colour is typically this probable, that code is worth testing
CANDIDATES = 16
RECENT_TURNS = 48
OVERLAP_PENALTY = 0.5  # under 1, because the recent replies partly explain the same thing


def choose_guesses(graph: FactorGraph, sweeps: int, rng: np.random.Generator) -> Iterator[Code]:
    """Yield a guess for each turn until the marginals are next updated.

    `sweeps` is how many times the messages were updated after the latest reply.
    """
    marginals, positions = graph.marginals, np.arange(graph.pegs)
    likeliest = marginals.argmax(axis=1)
    best_probabilities = marginals[positions, likeliest]
    stands_out = np.log(best_probabilities).mean() > math.log(LIKELY)
    if stands_out and graph.is_consistent(likeliest):
        yield tuple(likeliest.tolist())

    variances = marginals * (1 - marginals) + 1e-9  # of whether that colour on that peg earns a red
    odds = variances ** greed(sweeps, confidence=best_probabilities.mean())
    cumulative = normalized(odds).cumsum()  # peg n's stretch of this runs from n to n + 1

    def draw(count: int) -> np.ndarray:
        cells = cumulative.searchsorted(positions + rng.random((count, graph.pegs)))
        return (cells - positions * graph.colors).clip(0, graph.colors - 1).astype(np.uint16)

    candidates, recent = draw(CANDIDATES), graph.guesses[: graph.turns][-RECENT_TURNS:]
    yield tuple(candidates[new_variance(candidates, recent, marginals).argmax()].tolist())
    while True:  # there was no time for a sweep, so there is none for comparing guesses either
        yield tuple(draw(1)[0].tolist())


def greed(sweeps: int, confidence: float) -> float:
    """How strongly a guess favours the doubtful colours: a colour's odds are its variance to this power.

    A higher power makes each guess tell more, but the guesses then resemble each other, and belief
    propagation may become sure of a wrong code. That risk is higher when it has time for few sweeps, and
    when its `confidence`, the mean probability of the pegs' likeliest colours, is already high.
    The numbers were tuned at 50x50 and 100x100.
    """
    return 1.55 + 0.08 * math.log(max(sweeps, 1)) - 0.6 * confidence


def new_variance(candidates: np.ndarray, recent: np.ndarray, marginals: np.ndarray) -> np.ndarray:
    """For each candidate guess, roughly the variance of its reds that the recent guesses don't explain."""
    positions = np.arange(len(marginals))
    hits = marginals[positions, candidates]  # [candidate, peg]: the probability of a red there
    recent_hits = marginals[positions, recent]
    # Two guesses both earn a red at a peg only if they have the same colour there.
    both_hit = np.array([(recent == guess) @ own for guess, own in zip(candidates, hits, strict=True)])
    covariances = both_hit - hits @ recent_hits.T  # [candidate, recent guess]
    explained = covariances**2 / (variance_of_reds(recent_hits) + 0.1)
    return variance_of_reds(hits) - OVERLAP_PENALTY * explained.sum(axis=1)


def variance_of_reds(hits: np.ndarray) -> np.ndarray:
    """For each guess, taking its pegs to be independent."""
    return (hits * (1 - hits)).sum(axis=1)
