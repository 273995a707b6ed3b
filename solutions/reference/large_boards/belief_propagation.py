"""Plays a large board, from an estimate of each colour's probability at each peg.

`factor_graph` makes the estimates, and `guessing` turns them into guesses. For a long time the estimates
improve slowly. Then, within a few turns, they lock on to the secret. Now and then they lock on to a code
whose mistakes cancel out in most replies. The player then starts the estimates afresh from the same replies.
If that does not help, `divide_and_conquer` finishes the game.

Read more: `factor_graph` explains belief propagation itself.
"""

import math

import numpy as np

from history import History
from large_boards import divide_and_conquer
from large_boards.budget import Budget
from large_boards.factor_graph import FactorGraph
from large_boards.guessing import choose_guesses
from pegboard import Reply
from prior import Prior, uniform_prior

RECOVERY_SWEEPS = 10  # after a restart
SURE = 0.9  # the mean probability of the pegs' likeliest colours, once the estimates have locked on
PATIENCE = 2  # times the usual guesses, after which the method gives up
GUESS_LIMIT = 10_000  # the referee's default
SECONDS_A_MESSAGE = 20e-9  # roughly; it only decides whether the method is worth starting
LEAST_SWEEPS = 0.3  # for each guess, on average


def prepare(rng: np.random.Generator) -> None:
    """Have Numba compile."""
    graph = FactorGraph(uniform_prior(2, 2), capacity=1)
    graph.add((0, 1), Reply(1, 0))
    graph.sweep(rng)


def usual_guesses(pegs: int, colors: int) -> int:
    """About how many guesses this method needs: a line fitted to its games. Every colour has to be tried."""
    return int(pegs * (0.23 * math.log2(colors) + 0.35) + colors / pegs + 5)


def is_worth_starting(pegs: int, colors: int, seconds: float) -> bool:
    """Whether there is time for enough sweeps, and there would be guesses left for divide and conquer."""
    turns = usual_guesses(pegs, colors)
    if PATIENCE * turns + divide_and_conquer.most_guesses(pegs, colors) > GUESS_LIMIT:
        return False
    return turns * LEAST_SWEEPS * pegs * (turns + colors) * SECONDS_A_MESSAGE < seconds


def play(prior: Prior, history: History, rng: np.random.Generator) -> np.ndarray:
    """Play on until the game is won. If time runs short or progress stalls, return the marginals so far."""
    pegs, colors = prior.pegs.shape
    usual = usual_guesses(pegs, colors)
    budget = Budget(usual, fallback_guesses=divide_and_conquer.most_guesses(pegs, colors))
    graph = FactorGraph(prior, capacity=len(history) + PATIENCE * usual)
    for guess, reply in history:
        graph.add(guess, reply)
    sweeps = budget.sweep(graph, rng, extra=RECOVERY_SWEEPS) if history else 0
    guesses = choose_guesses(graph, sweeps, rng)
    sure_turns = 0
    for _ in range(PATIENCE * usual):
        guess = next(guesses)
        graph.add(guess, budget.ask(guess))
        if budget.is_spent():
            break
        if graph.marginals.max(axis=1).mean() > SURE:
            sure_turns += 1
        is_stuck = sure_turns > 5 + usual / 20  # estimates that were right would have won by now
        prior_misleads = graph.has_prior and graph.turns > usual  # the secret seems to break the rule
        extra = 0
        if prior_misleads or (is_stuck and budget.can_afford(2 * RECOVERY_SWEEPS)):
            graph.restart(uniform_prior(pegs, colors))
            extra, sure_turns = RECOVERY_SWEEPS, 0
        if sweeps := budget.sweep(graph, rng, extra):
            guesses = choose_guesses(graph, sweeps, rng)
    return graph.marginals
