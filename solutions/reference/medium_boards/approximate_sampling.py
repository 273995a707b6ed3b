"""Plays a medium board: sample codes that nearly fit the replies, and make the guess that splits them best.

Codes that are nearly consistent split in much the same way as the consistent ones, so they are good enough
for choosing a guess. On its way, the chain also comes across codes that are exactly consistent. Late in the
game, if it has found only a few, they are probably all that there are, and the guess is chosen to win. The
same goes earlier, if those few still fit the latest reply and a whole turn's search has found no others.

Read more: `small_boards.sampling` is the same method with an exact sample.
"""

import math
import time

import numpy as np

from history import History
from medium_boards.markov_chain import MarkovChain
from pegboard import Code, mm_score, time_left
from prior import Prior, uniform_prior
from small_boards.annealing import anneal
from small_boards.consistent_codes import Sample
from small_boards.guess_cost import scoreboard
from small_boards.lookahead import best_guess

MOST_BITS = 135  # in a secret. Beyond this, belief propagation does as well in a second, or better.
MOST_PEGS, MOST_COLORS = 64, 255
MOST_RUNS = 200  # of the chain, in a turn
SAMPLE_SIZE = 500
SHARE = 1e-4  # of the consistent codes that a sample is taken to hold: the true share is small and unknown
MOST_ROUNDS, ANNEALING_STEPS = 10, 500
CHAIN_TIME = 0.6  # the share of a turn that goes to the chain, and not to annealing
FEW_CODES = 30  # consistent codes
RESERVE = 0.12  # the share of a game's time that is left to the next method
LEAST_TURN = 0.004  # seconds. With less for each turn, the next method takes over.


def is_small_enough(pegs: int, colors: int) -> bool:
    return pegs * math.log2(colors) <= MOST_BITS and pegs <= MOST_PEGS and colors <= MOST_COLORS


def usual_guesses(pegs: int, colors: int) -> float:
    """A reply is worth about 3.5 bits, and every colour has to be tried."""
    return pegs * math.log2(colors) / 3.5 + colors / pegs / 2 + 1


def prepare(rng: np.random.Generator) -> None:
    """Have Numba compile."""
    splitting_guess(MarkovChain(uniform_prior(2, 2), rng).run(), 2, 0, rng)


def play(prior: Prior, history: History, rng: np.random.Generator) -> History:
    """Play on until the game is won. If time runs short or the chain is stuck, return the history so far."""
    chain, history = MarkovChain(prior, rng), history.copy()
    usual = usual_guesses(chain.pegs, chain.colors)
    reserve = RESERVE * min(time_left(), 10)
    while len(history) < 2 * usual + 5:
        turns_left = max(usual - len(history), 0) + 0.1 * usual + 2
        seconds = (time_left() - reserve) / turns_left
        if seconds < LEAST_TURN:
            break
        effort = min(0.2 + 1.2 * len(history) / usual, 1.2)  # early turns are easy
        chain.condition_on(history)
        guess = choose(chain, len(history) > usual / 2, effort, effort * seconds, rng)
        history.append((guess, mm_score(guess)))
    return history


def choose(chain: MarkovChain, late: bool, effort: float, seconds: float, rng: np.random.Generator) -> Code:
    """Choose a guess within about these seconds. `effort` scales the number of runs, if time allows them."""
    began = time.process_time()
    known = len(chain.consistent)
    runs = [chain.run()]
    while len(runs) < effort * MOST_RUNS and time.process_time() < began + CHAIN_TIME * seconds:
        runs.append(chain.run())
    found_no_more = len(chain.consistent) == known
    if (late or found_no_more) and 0 < len(chain.consistent) <= FEW_CODES:
        everything = Sample(np.array(sorted(chain.consistent), np.uint8), share=1)
        return best_guess(everything, chain.colors, began + seconds, rng)
    codes = rng.permutation(np.vstack(runs))[:SAMPLE_SIZE]
    return splitting_guess(codes, chain.colors, began + seconds, rng)


def splitting_guess(codes: np.ndarray, colors: int, deadline: float, rng: np.random.Generator) -> Code:
    """Anneal one of the codes again and again, at most until process_time() is `deadline`."""
    board, guess = scoreboard(Sample(codes, SHARE), colors, total_penalty=0), codes[0]
    for _ in range(MOST_ROUNDS):
        guess = anneal(guess, board, ANNEALING_STEPS, rng)
        if time.process_time() > deadline:
            break
    return tuple(guess.tolist())
