"""Gives every code a probability, by how close it is to some remembered codes.

A chooser may simply have a hundred favourite codes, which no short rule describes. To make a code its way,
pick a remembered code at random and add *noise*: redraw each peg with some small probability. That is a
*kernel density estimate*, and the noise is its bandwidth. A code's probability then depends only on how
many pegs it shares with each remembered code.

Read more: "Density Estimation", in the scikit-learn user guide.
"""

import math

import numpy as np
from scipy.special import logsumexp

from compiling import njit


def log_probabilities(codes: np.ndarray, remembered: np.ndarray, noise: float, colors: int) -> np.ndarray:
    if noise:
        return logs_from_matches(match_counts(codes, remembered), noise, colors)
    known, wanted = np.sort(keys_of(remembered)), keys_of(codes)
    copies = known.searchsorted(wanted, "right") - known.searchsorted(wanted, "left")
    with np.errstate(divide="ignore"):
        return np.log(copies / len(known))


def draw(
    remembered: np.ndarray, noise: float, count: int, colors: int, rng: np.random.Generator
) -> np.ndarray:
    """New codes, a code to a row."""
    originals = remembered[rng.integers(len(remembered), size=count)]
    redrawn = rng.integers(colors, size=originals.shape, dtype=np.int16)
    return np.where(rng.random(originals.shape) < noise, redrawn, originals)


def logs_from_matches(counts: np.ndarray, noise: float, colors: int) -> np.ndarray:
    """The log-probability of each code, from its `match_counts`."""
    pegs = counts.shape[1] - 1
    matches = np.arange(pegs + 1)
    changed = noise / colors  # the probability that a peg turns into one particular other colour
    kernel = matches * math.log(1 - noise + changed) + (pegs - matches) * math.log(changed)
    return logsumexp(kernel, b=counts / counts.sum(axis=1, keepdims=True), axis=1)


def match_counts(codes: np.ndarray, remembered: np.ndarray) -> np.ndarray:
    """[code, n]: how many of the remembered codes agree with it on exactly n pegs."""
    different, copies = np.unique(remembered, axis=0, return_counts=True)
    rows = np.array(different.T, np.int16, order="C")
    matches, counts = np.empty(len(copies), np.uint16), np.zeros((len(codes), codes.shape[1] + 1))
    count_matches(np.array(codes, np.int16, order="C"), rows, copies, matches, counts)
    return counts


@njit
def count_matches(
    codes: np.ndarray, rows: np.ndarray, copies: np.ndarray, matches: np.ndarray, counts: np.ndarray
) -> None:
    """Fill `counts`. The remembered codes are the columns of `rows`, and `matches` is working space."""
    for code in range(len(codes)):
        for other in range(len(matches)):
            matches[other] = 0
        for peg in range(len(rows)):
            color = codes[code, peg]
            for other in range(len(matches)):
                matches[other] += rows[peg, other] == color
        for other in range(len(matches)):
            counts[code, matches[other]] += copies[other]


def keys_of(codes: np.ndarray) -> np.ndarray:
    """Each code as one value that NumPy can sort and compare."""
    return np.ascontiguousarray(codes, np.int16).view(f"S{2 * codes.shape[1]}").ravel()
