"""Estimates how good a guess is, fast enough to compare many thousands of guesses in a turn.

A guess splits a sample of the consistent codes into parts, one for each reply. The *cost* of the guess is
the number of further guesses that all those codes are expected to need, which is estimated from the size
of each part. Knuth's worst case and the entropy of the lesson 03-search are other costs of the same kind.

A reply is handled as its reds and its *total*, red + white, because the total depends only on how many
pegs of each colour the two codes have.

Read more: `annealing` searches for the guess with the lowest cost.
"""

from typing import NamedTuple

import numpy as np

from compiling import njit
from small_boards.consistent_codes import Sample

PENALTY_FADES = 60  # with fewer codes than this, the game ends too soon for the penalty on totals to pay


class Scoreboard(NamedTuple):
    """A sample laid out for `cost`. Its rows are bytes, so the processor scores many codes at once."""

    rows: np.ndarray  # [peg, code]: the colour
    counts: np.ndarray  # [colour, code]: how many pegs have it
    part_costs: np.ndarray  # [size]: the guesses that a part of this size needs, over all of its codes
    total_costs: np.ndarray  # [size]: the penalty for a total that this many codes share
    win_bonus: float  # what a guess saves by being one of the codes
    replies: np.ndarray  # [code]: the reply to the guess that was scored last
    part_sizes: np.ndarray  # working space, [reply]
    used: np.ndarray  # working space, [colour]


def guesses_needed(codes: np.ndarray | float, pegs: int) -> np.ndarray:
    """About how many guesses it takes to win when this many codes are left: a curve fitted to 8x8 games."""
    return 2 - 1 / codes + 0.115 * np.log2(1 + ((codes - 1) / (0.6 * pegs)) ** 2)


def scoreboard(sample: Sample, colors: int, total_penalty: float) -> Scoreboard:
    """Lay a sample out. `total_penalty` is a charge, in guesses, for each bit that the total reveals.

    Once the colour counts are known the whites tell nothing, so it pays not to use them up too early.
    """
    size, pegs = sample.codes.shape
    rows = np.ascontiguousarray(sample.codes.T)
    sizes = np.arange(1, size + 1)
    total_penalty *= sample.estimate / (sample.estimate + PENALTY_FADES)
    return Scoreboard(
        rows=rows,
        counts=(rows == np.arange(colors, dtype=np.uint8)[:, None, None]).sum(axis=1, dtype=np.uint8),
        part_costs=np.append(0, sizes * guesses_needed(sizes / sample.share, pegs)),
        total_costs=np.append(0, sizes * total_penalty * np.log2(size / sizes)),
        win_bonus=float(sample.share),
        replies=np.empty(size, np.uint16),
        part_sizes=np.zeros((pegs + 1) ** 2, np.uint32),
        used=np.zeros(colors, np.uint8),
    )


@njit(inline="always")
def score_all(guess: np.ndarray, board: Scoreboard) -> None:
    """Score the guess against every code. Each reply goes in board.replies, as red * (pegs + 1) + total."""
    rows, counts, replies, used = board.rows, board.counts, board.replies, board.used
    stride = np.uint16(len(guess) + 1)
    for code in range(len(replies)):
        replies[code] = 0
    for peg in range(len(guess)):
        color = guess[peg]
        seen = used[color]  # this peg adds to the total if the code has more of its colour than that
        used[color] += 1
        for code in range(len(replies)):
            replies[code] += stride * (rows[peg, code] == color) + (counts[color, code] > seen)
    for peg in range(len(guess)):
        used[guess[peg]] = 0


@njit(fastmath=True)
def cost(guess: np.ndarray, board: Scoreboard) -> float:
    """The guesses that the sample's codes are expected to need after this one, added up."""
    score_all(guess, board)
    replies, part_sizes, stride = board.replies, board.part_sizes, len(guess) + 1
    for code in range(len(replies)):
        part_sizes[replies[code]] += 1
    result = -board.win_bonus * part_sizes[-1]
    for total in range(stride):
        with_this_total = np.uint64(0)
        for red in range(total + 1):
            reply = np.uint64(red * stride + total)
            result += board.part_costs[part_sizes[reply]]
            with_this_total += part_sizes[reply]
            part_sizes[reply] = 0
        result += board.total_costs[with_this_total]
    return result
