"""Improves a guess by simulated annealing.

There are far too many guesses to try them all, and the best is often not a consistent code. So start from
a good one and make small random changes: recolour a peg, or swap two. Hill climbing would keep only the
changes that lower the cost, and get stuck. Annealing also keeps some that raise it, and fewer of them as
its *temperature* falls to zero.

Read more: "Simulated Annealing" in Algorithms for Competitive Programming (cp-algorithms.com).
"""

import numpy as np

from compiling import njit
from small_boards.guess_cost import Scoreboard, cost

TEMPERATURE = 0.03  # at the start, for each square root of the number of codes


def anneal(start: np.ndarray, board: Scoreboard, steps: int, rng: np.random.Generator) -> np.ndarray:
    """A guess that costs no more than `start`."""
    pegs, colors = len(start), len(board.counts)
    moves = rng.integers(pegs * (colors + pegs), size=steps)
    temperatures = TEMPERATURE * len(board.replies) ** 0.5 * (1 - np.arange(steps) / steps)
    # An exponential tolerance accepts a rise in cost with the usual probability, exp(-rise / temperature).
    return walk(start.copy(), moves, temperatures * rng.standard_exponential(steps), board)


@njit
def walk(guess: np.ndarray, moves: np.ndarray, tolerances: np.ndarray, board: Scoreboard) -> np.ndarray:
    """Make each move unless it raises the cost by more than its tolerance. Return the best guess met.

    A move's number stands for a peg, and either its new colour or, from `colors` up, a peg to swap with.
    """
    colors = len(board.counts)
    best = guess.copy()
    best_cost = current_cost = cost(guess, board)
    for step in range(len(moves)):
        choice, peg = divmod(moves[step], len(guess))
        other = peg if choice < colors else choice - colors
        old, others_old = guess[peg], guess[other]
        guess[other] = old
        guess[peg] = choice if choice < colors else others_old
        if guess[peg] == old:
            continue
        new_cost = cost(guess, board)
        if new_cost <= current_cost + tolerances[step]:
            current_cost = new_cost
            if new_cost < best_cost:
                best_cost, best = new_cost, guess.copy()
        else:
            guess[peg], guess[other] = old, others_old
    return best
