"""Chooses a guess when the candidates are not equally likely, by hill climbing with restarts.

A guess splits the candidates into parts. A part costs its probability times the guesses that it will need.
Those depend on its likeliest code, and on its *perplexity*: the number of equally likely codes that would
be as hard to tell apart. Perplexity is exp(entropy).

Read more: `small_boards.guess_cost` is the same cost for equally likely codes.
"""

import math
from typing import NamedTuple

import numpy as np

from compiling import njit
from learning.playing.candidates import Candidates
from pegboard import Code, time_left
from small_boards.guess_cost import score_all

SEARCH_CODES = 1_500  # a climb sees this many candidates, and all of them judge what it finds
STARTS = 100  # candidates that are tried as they are; the climbs start from the best of them
STEPS = 600  # in one climb
TOTAL_PENALTY = 0.07  # guesses for each bit that the total reveals, as in guess_cost.scoreboard


class WeightedBoard(NamedTuple):
    """Candidates laid out for `cost`, with their probabilities scaled to add up to 1."""

    rows: np.ndarray  # [peg, code]: the colour
    counts: np.ndarray  # [colour, code]: how many pegs have it
    terms: np.ndarray  # [code]: its weight, its weight times its log-probability, and its probability
    total_penalty: float
    replies: np.ndarray  # working space, [code]
    used: np.ndarray  # working space, [colour]


def best_guess(
    candidates: Candidates, colors: int, climbs: int, stop_at: float, rng: np.random.Generator
) -> Code:
    """The best of several climbs, or of fewer if time_left() falls to `stop_at`."""
    pegs = candidates.codes.shape[1]
    board = judge = board_of(candidates, colors)  # a climb uses `board`, and `judge` compares the results
    found = sorted(candidates.thinned(STARTS, rng).codes, key=lambda guess: cost(guess, judge))
    found = found[:climbs] + [candidates.codes[candidates.logs.argmax()]]
    if len(candidates.codes) <= 2:
        climbs = 0  # no guess beats the likelier of the two
    for climb_number in range(climbs):
        if time_left() < stop_at:
            break
        if len(candidates.codes) > SEARCH_CODES:
            board = board_of(candidates.thinned(SEARCH_CODES, rng), colors)
        moves = rng.integers((pegs, pegs, 2 * colors), size=(STEPS, 3))
        found.append(climb(found[climb_number].copy(), moves, board))
    return tuple(min(found, key=lambda guess: cost(guess, judge)).tolist())


def board_of(candidates: Candidates, colors: int) -> WeightedBoard:
    codes, whole = candidates.codes, candidates.weights.sum()
    weights, logs = candidates.weights / whole, candidates.logs - math.log(whole)
    cells = codes.astype(np.intp) * len(codes) + np.arange(len(codes))[:, None]
    counts = np.bincount(cells.ravel(), minlength=colors * len(codes)).reshape(colors, -1)
    total_penalty = TOTAL_PENALTY / (
        1 + 60 * math.exp(weights @ logs)
    )  # it fades as the perplexity falls to 60
    terms = np.column_stack([weights, weights * logs, np.exp(logs)])
    scratch = np.empty(len(codes), np.uint16), np.zeros(colors, np.uint8)
    return WeightedBoard(
        np.array(codes.T, np.uint8, order="C"), counts.astype(np.uint8), terms, total_penalty, *scratch
    )


@njit(fastmath=True, error_model="numpy")
def cost(guess: np.ndarray, board: WeightedBoard) -> float:
    """The guesses that are expected after this one."""
    score_all(guess, board)
    pegs, replies, terms = len(guess), board.replies, board.terms
    parts = np.zeros(((pegs + 1) ** 2, 3))  # [reply]: the sums of the first two terms, and the largest third
    for code in range(len(replies)):
        reply = replies[code]
        parts[reply, 0] += terms[code, 0]
        parts[reply, 1] += terms[code, 1]
        parts[reply, 2] = max(parts[reply, 2], terms[code, 2])
    result = 0.0
    for total in range(pegs + 1):
        total_mass = 1e-30
        for red in range(min(total + 1, pegs)):
            reply = red * (pegs + 1) + total
            mass = parts[reply, 0]
            if mass > 1e-12:
                perplexity = mass * math.exp(min(-parts[reply, 1] / mass, 200))
                # As guess_cost.guesses_needed, with the likeliest code's probability for 1 / size.
                result += mass * (2 + 0.166 * math.log(1 + ((perplexity - 1) / (0.6 * pegs)) ** 2))
                result -= parts[reply, 2]
                total_mass += mass
        result -= board.total_penalty * total_mass * math.log2(total_mass)
    return result


@njit
def climb(guess: np.ndarray, moves: np.ndarray, board: WeightedBoard) -> np.ndarray:
    """Keep each move that costs no more. A move recolours a peg or, half of the time, swaps two."""
    best_cost = cost(guess, board)
    for step in range(len(moves)):
        peg, other, color = moves[step, 0], moves[step, 1], moves[step, 2]
        old, others_old = guess[peg], guess[other]
        if color < len(board.counts):
            guess[peg] = color
        else:
            guess[peg], guess[other] = others_old, old
        new_cost = cost(guess, board) if guess[peg] != old else best_cost
        if new_cost <= best_cost:
            best_cost = new_cost
        else:
            guess[peg], guess[other] = old, others_old
    return guess
