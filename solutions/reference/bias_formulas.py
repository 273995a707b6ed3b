"""Formulas: traits with numbers in them. There are too many to list, so `bias_discovery` proposes a few.

A formula's name is its kind and its numbers, as in "reds 3 1 4 1", so a saved model needs nothing else.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
from bias_offer import Offer
from bias_tallies import tallies_of
from bias_traits import Trait, counted, traits_of, worded

GAPS = (1, 2, 3, 5, 7, 10, 14, 19, 25, 32, 40, 50, 65)  # larger gaps are told apart less finely


@cache
def trait_named(name: str, pegs: int, colors: int) -> Trait:
    """A listed trait, a tally or a formula. A KeyError means that there is none of that name at this size."""
    found = re.fullmatch(r"([a-z ]+)((?: -?[0-9]{1,6})+)", name)
    if not found or found[1] not in KINDS:
        return (traits_of(pegs, colors) | tallies_of(pegs, colors))[name]
    numbers = np.array(found[2].split(), int)
    make, leading = KINDS[found[1]]
    if len(numbers) != leading + pegs:
        raise KeyError(name)
    trait = make(colors, *numbers[:leading].tolist(), numbers[leading:])
    return replace(trait, name=name, price=math.log(colors) * np.count_nonzero(numbers[leading:]))


def name_of(kind: str, numbers: Iterable[int]) -> str:
    return " ".join([kind, *map(str, numbers)])


def remainder(colors: int, modulus: int, weights: np.ndarray) -> Trait:
    """A weighted sum of the pegs' colours, modulo something. It is asked at the last peg that counts."""
    weights = np.trim_zeros(weights, "b")
    pegs = [f"peg {peg + 1}" for peg in range(len(weights))]
    return _remainder(modulus, weights, pegs, lambda peg: peg == len(weights) - 1)


def moving_remainder(colors: int, modulus: int, weights: np.ndarray) -> Trait:
    """The same sum, moved along the code so that it ends at the offer."""
    weights = np.trim_zeros(weights)
    pegs = [*(f"the peg {steps} back" for steps in range(len(weights) - 1, 0, -1)), "it"]
    return _remainder(modulus, weights, pegs, lambda peg: peg >= len(weights) - 1)


def _remainder(modulus: int, weights: np.ndarray, pegs: list[str], asked: Callable[[int], bool]) -> Trait:
    if modulus < 2 or not len(weights):
        raise ValueError("a remainder needs a modulus from 2, and a weight other than 0")

    def question(offer: Offer) -> np.ndarray | int:
        if not asked(offer.peg):
            return 0
        earlier = weights[:-1] @ offer.rows[offer.peg + 1 - len(weights) :]
        return 1 + (earlier + weights[-1] * offer.color) % modulus

    total = _written(weights, pegs)
    answers = worded(f"{total} is {{}} modulo {modulus}", range(modulus))
    return Trait("", (f"{total} does not end here", *answers), question)


def gap(colors: int, target: int, weights: np.ndarray) -> Trait:
    """How far a weighted sum will be from its target, if the pegs to come have middling colours."""
    edges = np.array([*(1 - each for each in reversed(GAPS)), *GAPS])

    def question(offer: Offer) -> np.ndarray:
        so_far = weights[: offer.peg] @ offer.rows + weights[offer.peg] * offer.color
        to_come = weights[offer.peg + 1 :].sum() * (colors - 1) // 2
        return edges.searchsorted(so_far + to_come - target, "right")

    ends = (edges + target).tolist()
    ranges = [low if low == high - 1 else f"{low} to {high - 1}" for low, high in pairwise(ends)]
    total = _written(weights, [f"peg {peg + 1}" for peg in range(len(weights))])
    amounts = [f"under {ends[0]}", *ranges, f"{ends[-1]} or more"]
    return Trait("", worded(f"{total} is heading for {{}}", amounts), question)


def agreement(colors: int, code: np.ndarray) -> Trait:
    """Whether the offer is what a certain code has there."""
    phrases = worded(f"it {{}} the code {_spelt(code)}", ["differs from", "agrees with"])
    return Trait("", phrases, lambda o: o.color == code[o.peg])


def reds(colors: int, code: np.ndarray) -> Trait:
    """The reds that a certain guess would get so far, with the offer."""
    return counted(
        "",
        f"the reds for {_spelt(code)} come to {{}}",
        len(code),
        lambda o: (o.rows == code[: o.peg, None]).sum(axis=0) + (o.color == code[o.peg]),
    )


# How to make each kind, and how many numbers come before those for the pegs.
KINDS: dict[str, tuple[Callable[..., Trait], int]] = {
    "remainder": (remainder, 1),
    "moving remainder": (moving_remainder, 1),
    "gap": (gap, 1),
    "agreement": (agreement, 0),
    "reds": (reds, 0),
}


def _spelt(code: np.ndarray) -> str:
    return " ".join(map(str, code))


def _written(weights: np.ndarray, pegs: Sequence[str]) -> str:
    """A sum as in "peg 1 + 3 x peg 2 - peg 5"."""
    terms = [
        f"{'-' if weight < 0 else '+'} {f'{abs(weight)} x ' * (abs(weight) > 1)}{peg}"
        for weight, peg in zip(weights.tolist(), pegs, strict=True)
        if weight
    ]
    return " ".join(sorted(terms, key=lambda term: term[0])).removeprefix("+ ")
