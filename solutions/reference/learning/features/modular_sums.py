"""Modular sums: features such as "peg 1 + 2 x peg 3 - peg 4, modulo 5".

They express rules that tie many pegs together, as the check digit of a card number does. There are far too
many to try them all, so `training.proposals` works out promising weights from the samples.

Read more: `feature` says what a feature is, and `next_peg` what it can look at.
"""

from collections.abc import Callable, Sequence

import numpy as np

from learning.features.feature import Feature, phrases
from learning.features.next_peg import NextPeg


def remainder(colors: int, modulus: int, weights: np.ndarray) -> Feature:
    """A weighted sum of the pegs' colours, modulo something. It applies at the last peg that counts."""
    weights = np.trim_zeros(weights, "b")
    pegs = [f"peg {peg + 1}" for peg in range(len(weights))]
    return modular_sum(modulus, weights, pegs, lambda peg: peg == len(weights) - 1)


def modular_sum(
    modulus: int, weights: np.ndarray, pegs: list[str], applies: Callable[[int], bool]
) -> Feature:
    """`pegs` has words for the pegs that are weighted. `applies` says at which positions the sum ends."""
    if modulus < 2 or not len(weights):
        raise ValueError("a remainder needs a modulus from 2, and a weight other than 0")

    def function(x: NextPeg) -> np.ndarray | int:
        if not applies(x.position):
            return 0
        earlier = weights[:-1] @ x.rows[x.position + 1 - len(weights) :]
        return 1 + (earlier + weights[-1] * x.color) % modulus

    total = sum_in_words(weights, pegs)
    meanings = phrases(f"{total} is {{}} modulo {modulus}", range(modulus))
    return Feature("", (f"{total} does not end here", *meanings), function)


def sum_in_words(weights: np.ndarray, pegs: Sequence[str]) -> str:
    """A sum as in "peg 1 + 3 x peg 2 - peg 5"."""
    added, subtracted = [], []
    for weight, peg in zip(weights.tolist(), pegs, strict=True):
        term = peg if abs(weight) == 1 else f"{abs(weight)} x {peg}"
        if weight > 0:
            added.append(f"+ {term}")
        elif weight < 0:
            subtracted.append(f"- {term}")
    return " ".join(added + subtracted).removeprefix("+ ")
