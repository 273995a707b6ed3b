"""Features that the learner never tries, but that a saved model may name. A reader can skip this file."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from learning.features.feature import MOST_VALUES, Feature, count_feature, phrases
from learning.features.modular_sums import modular_sum, sum_in_words
from learning.features.next_peg import NextPeg
from learning.features.standard import color_name

GAPS = (1, 2, 3, 5, 7, 10, 14, 19, 25, 32, 40, 50, 65)  # larger gaps are told apart less finely


def moving_remainder(colors: int, modulus: int, weights: np.ndarray) -> Feature:
    """A modular sum, moved along the code so that it ends at the next peg."""
    weights = np.trim_zeros(weights)
    pegs = [*(f"the peg {steps} back" for steps in range(len(weights) - 1, 0, -1)), "it"]
    return modular_sum(modulus, weights, pegs, lambda peg: peg >= len(weights) - 1)


def gap(colors: int, target: int, weights: np.ndarray) -> Feature:
    """How far a weighted sum will be from its target, if the pegs to come have middling colours."""
    edges = np.array([*(1 - each for each in reversed(GAPS)), *GAPS])

    def function(x: NextPeg) -> np.ndarray:
        so_far = weights[: x.position] @ x.rows + weights[x.position] * x.color
        to_come = weights[x.position + 1 :].sum() * (colors - 1) // 2
        return edges.searchsorted(so_far + to_come - target, "right")

    ends = (edges + target).tolist()
    ranges = [low if low == high - 1 else f"{low} to {high - 1}" for low, high in pairwise(ends)]
    total = sum_in_words(weights, [f"peg {peg + 1}" for peg in range(len(weights))])
    amounts = [f"under {ends[0]}", *ranges, f"{ends[-1]} or more"]
    return Feature("", phrases(f"{total} is heading for {{}}", amounts), function)


def agreement(colors: int, code: np.ndarray) -> Feature:
    """Whether the next peg is what a certain code has there."""
    meanings = phrases(f"it {{}} the code {_spelt(code)}", ["differs from", "agrees with"])
    return Feature("", meanings, lambda x: x.color == code[x.position])


def reds(colors: int, code: np.ndarray) -> Feature:
    """The reds that a certain guess would get so far, with the next peg."""
    return count_feature(
        "",
        f"the reds for {_spelt(code)} come to {{}}",
        len(code),
        lambda x: (x.rows == code[: x.position, None]).sum(axis=0) + (x.color == code[x.position]),
    )


FORMULAS: dict[str, tuple[Callable[..., Feature], int]] = {
    "moving remainder": (moving_remainder, 1),
    "gap": (gap, 1),
    "agreement": (agreement, 0),
    "reds": (reds, 0),
}


def _spelt(code: np.ndarray) -> str:
    return " ".join(map(str, code))


def listed_features(pegs: int, colors: int) -> dict[str, Feature]:
    """The retired features that have no fitted numbers, by name."""
    found = [*parts_of_the_code(pegs, colors), *arithmetic(pegs, colors)]
    for color in range(colors):
        found += color_counts(color, pegs)
    return {feature.name: feature for feature in found}


def parts_of_the_code(pegs: int, colors: int) -> Iterator[Feature]:
    """Features of a part of the code, and about the balance between two parts."""
    middle = (pegs + 1) // 2
    parts: dict[str, Callable[[int], slice]] = {
        "in this half": lambda peg: np.s_[middle if peg >= middle else 0 :],
        "on every other peg": lambda peg: np.s_[peg % 2 :: 2],
        "in the last three pegs": lambda peg: np.s_[max(peg - 2, 0) :],
        "in the last four pegs": lambda peg: np.s_[max(peg - 3, 0) :],
    }
    for where, part in parts.items():
        yield from within(where, part, min(max(middle, 4), pegs), colors)
    yield balance("the first half less the second", np.where(np.arange(pegs) < middle, 1, -1), colors)
    yield balance("the odd pegs less the even", (-1) ** np.arange(pegs), colors)


def within(where: str, part: Callable[[int], slice], length: int, colors: int) -> Iterator[Feature]:
    """Counts and sums within a part of the code. `part` gives its pegs, for a position of the next peg."""

    def inside(function: Callable[[NextPeg], np.ndarray]) -> Callable[[NextPeg], np.ndarray]:
        return lambda x: function(NextPeg(x.rows[part(x.position)], colors))

    functions: dict[str, tuple[int, Callable[[NextPeg], np.ndarray]]] = {
        f"the count of its colour {where}": (length, lambda x: x.uses + 1),
        f"the number of colours {where}": (length, lambda x: x.sum_over_colors(lambda count: count > 0)),
        f"the sum {where}": (length * (colors - 1), lambda x: sum_over_pegs(x, np.positive)),
    }
    for name, (most, function) in functions.items():
        yield count_feature(name, name + " comes to {}", most, inside(function))


def balance(name: str, signs: np.ndarray, colors: int) -> Feature:
    """The sum of the colours on the pegs with the sign +1, less the sum on the others."""
    most = min(len(signs) * (colors - 1) // 2 + 1, MOST_VALUES // 3)
    amounts = [f"{-most} or less", *range(1 - most, most), f"{most} or more"]
    return Feature(
        name,
        phrases(name + " comes to {}", amounts),
        lambda x: np.maximum(signs[: x.position] @ x.rows + signs[x.position] * x.color + most, 0),
    )


def color_counts(color: int, pegs: int) -> list[Feature]:
    """How much of one colour the code has, with the next peg."""
    name = color_name(color)

    def count(x: NextPeg) -> np.ndarray:
        return x.uses[color] + (x.color == color)

    return [
        Feature(f"has {name}", phrases(f"the code so far {{}} {name}", ["lacks", "has"]), count),
        count_feature(f"count of {name}", f"the count of {name} comes to {{}}", pegs, count),
    ]


def arithmetic(pegs: int, colors: int) -> Iterator[Feature]:
    """Colours taken as numbers."""
    functions: dict[str, tuple[int, Callable[[NextPeg], np.ndarray]]] = {
        "the sum": (pegs * (colors - 1), lambda x: sum_over_pegs(x, np.positive)),
        "the number of odd colours": (pegs, lambda x: sum_over_pegs(x, lambda color: color % 2)),
        "the number of high colours": (pegs, lambda x: sum_over_pegs(x, lambda color: 2 * color >= colors)),
        "the highest colour": (colors - 1, highest),
        "the lowest colour": (colors - 1, lowest),
        "the spread of the colours": (colors - 1, lambda x: highest(x) - lowest(x)),
        "the size of the step": (colors - 1, lambda x: abs(x.color - x.back(1)) * (x.position > 0)),
        "the step modulo 2": (1, lambda x: (x.color - x.back(1)) % 2 * (x.position > 0)),
        "the change of step": (colors - 1, lambda x: (x.color - 2 * x.back(1) + x.back(2)) % colors),
        "its lead over the last two pegs": (colors - 1, lambda x: (x.color - x.back(1) - x.back(2)) % colors),
    }
    for name, (most, function) in functions.items():
        yield count_feature(name, name + " comes to {}", most, function)
    for modulus in sorted({2, 3, 4, 5, colors}):
        yield sum_modulo(modulus)


def sum_modulo(modulus: int) -> Feature:
    name = f"the sum modulo {modulus}"
    return count_feature(
        name, name + " comes to {}", modulus - 1, lambda x: sum_over_pegs(x, np.positive) % modulus
    )


def sum_over_pegs(x: NextPeg, worth: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """The sum of worth(colour) over the pegs, with the next peg."""
    return worth(x.rows).sum(axis=0) + worth(x.color)


def highest(x: NextPeg) -> np.ndarray:
    return np.maximum(x.rows.max(axis=0, initial=0), x.color)


def lowest(x: NextPeg) -> np.ndarray:
    return np.minimum(x.rows.min(axis=0, initial=len(x.color)), x.color)
