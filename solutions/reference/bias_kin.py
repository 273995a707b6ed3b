"""Ways to widen a memory: a chooser that likes some codes may like their kin as much."""

import math
from collections.abc import Callable

import numpy as np

SLIP = 8  # the odds against a peg's being smudged, when two codes are lined up


def restored(codes: np.ndarray, nearness: float) -> np.ndarray:
    """Each code with its smudges voted out, by the codes that agree with it on this share of the pegs."""
    has = codes[:, :, None] == np.arange(codes.max() + 1)
    flat, least = has.reshape(len(codes), -1).astype(np.float32), math.ceil(nearness * codes.shape[1])
    votes = [(part @ flat.T >= least).astype(np.float32) @ flat for part in np.array_split(flat, 8)]
    votes_with_ties = np.vstack(votes) + flat / 2  # a tie leaves a peg as it is
    return votes_with_ties.reshape(has.shape).argmax(axis=2).astype(np.int16)


def continued(codes: np.ndarray, colors: int) -> np.ndarray:
    """Each code moved along by a peg. The codes that begin as it ends vote on the new colour."""
    pegs, has = codes.shape[1], (codes[:, :, None] == np.arange(colors)).astype(np.float32)
    votes = np.zeros((len(codes), colors), np.float32)
    for length in range(max(pegs // 2, 1), pegs):
        reds = has[:, -length:].reshape(len(codes), -1) @ has[:, :length].reshape(len(codes), -1).T
        log_odds = reds * math.log(colors) - (length - reds) * math.log(SLIP)
        votes += np.exp(np.clip(log_odds, -60, 60)) @ has[:, length]
    return np.column_stack([codes[:, 1:], votes.argmax(axis=1).astype(codes.dtype)])


def slid(codes: np.ndarray, colors: int) -> np.ndarray:
    """With each code moved a peg either way, as if all were cut from one longer text."""
    ahead, behind = continued(codes, colors), continued(codes[:, ::-1], colors)[:, ::-1]
    return restored(np.vstack([codes, ahead, behind]), 0.75)


def backwards(codes: np.ndarray, colors: int) -> np.ndarray:
    return np.vstack([codes, codes[:, ::-1]])


def upside_down(codes: np.ndarray, colors: int) -> np.ndarray:
    return np.vstack([codes, colors - 1 - codes])


def round_the_colors(codes: np.ndarray, colors: int) -> np.ndarray:
    return np.vstack([(codes + step) % colors for step in range(colors)])


Widening = Callable[[np.ndarray, int], np.ndarray]
WIDENINGS: list[Widening] = [slid, backwards, upside_down, round_the_colors]
