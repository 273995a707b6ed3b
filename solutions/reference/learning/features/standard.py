"""The standard features, which the learner always tries.

Nobody knows a test chooser's rule, so the list is broad and each entry is simple. It covers what people
tend to use when they make up a rule: positions, equal or ordered pegs, counts, runs and symmetry.
In a phrase, "it" is the next peg, and counts run from the first peg up to and including that one.

Read more: `feature` says what a feature is, and `next_peg` what it can look at.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from learning.features.feature import Feature, count_feature, phrases
from learning.features.next_peg import NextPeg
from pegboard.rules import COLOR_NAMES

REACH = 12  # at most this many earlier pegs get features of their own


def color_name(color: int) -> str:
    return COLOR_NAMES[color] if color < len(COLOR_NAMES) else f"colour {color}"


@cache
def standard_features(pegs: int, colors: int) -> dict[str, Feature]:
    """Every standard feature for a size, by name. Simple ones come first."""
    found = [*positions(pegs, colors), *repetition(pegs)]
    found += relations("the opposite peg", lambda x: x.at(pegs - 1 - x.position), colors)
    found += relations("peg 1", lambda x: x.at(0), colors)
    for steps in sorted({*range(1, min(pegs, REACH)), pegs // 2} - {0}):
        found += relations(f"the peg {steps} back", partial(NextPeg.back, steps=steps), colors)
    for peg in range(1, min(pegs - 1, REACH)):
        found += relations(f"peg {peg + 1}", partial(NextPeg.at, peg=peg), colors)[:1]  # only "same as"
    return {feature.name: feature for feature in found}


def positions(pegs: int, colors: int) -> Iterator[Feature]:
    """Where the peg is, and which colour is the candidate."""
    yield Feature("peg", phrases("this is peg {}", range(1, pegs + 1)), lambda x: x.position)
    yield Feature("colour", phrases("it is {}", map(color_name, range(colors))), lambda x: x.color)
    yield Feature("odd peg", phrases("this is an {} peg", ["odd", "even"]), lambda x: x.position % 2)
    yield Feature(
        "half", phrases("this is the {} half", ["first", "second"]), lambda x: 2 * x.position >= pegs
    )
    yield Feature("odd colour", phrases("its colour is {}", ["even", "odd"]), lambda x: x.color % 2)
    yield Feature(
        "high colour", phrases("its colour is {}", ["low", "high"]), lambda x: 2 * x.color >= colors
    )


def relations(other: str, color_of: Callable[[NextPeg], np.ndarray], colors: int) -> list[Feature]:
    """How the next peg stands to one earlier peg: neighbours, order and symmetry."""
    absent = f"{other} is not an earlier one"

    def if_present(
        compare: Callable[[np.ndarray, np.ndarray], np.ndarray],
    ) -> Callable[[NextPeg], np.ndarray]:
        return lambda x: (1 + compare(x.color, color_of(x))) * (color_of(x) >= 0)

    return [
        Feature(
            f"same as {other}",
            phrases(f"it {{}} {other}", ["does not repeat", "repeats"]),
            lambda x: x.color == color_of(x),
        ),
        Feature(
            f"order with {other}",
            (absent, *phrases(f"it is {{}} {other}", ["lower than", "the same as", "higher than"])),
            if_present(lambda this, that: 1 + np.sign(this - that)),
        ),
        Feature(
            f"colour of {other}",
            (absent, *phrases(f"{other} is {{}}", map(color_name, range(colors)))),
            lambda x: 1 + color_of(x),
        ),
        Feature(
            f"step from {other}",
            (absent, *phrases(f"it is {{}} round the colours from {other}", range(colors))),
            if_present(lambda this, that: this - that + (this < that) * np.int16(colors)),
        ),
    ]


def repetition(pegs: int) -> Iterator[Feature]:
    """Counts, runs and ranks, whatever their colours."""
    yield Feature("used", phrases("its colour is {}", ["new", "already used"]), lambda x: x.uses)
    functions: dict[str, Callable[[NextPeg], np.ndarray]] = {
        "the count of its colour": lambda x: x.uses + 1,
        "the number of colours": lambda x: x.sum_over_colors(lambda count: count > 0),
        "the number of colours used once": lambda x: x.sum_over_colors(lambda count: count == 1),
        "the number of colours with an odd count": lambda x: x.sum_over_colors(lambda count: count % 2),
        "the largest count": lambda x: np.maximum(x.uses.max(axis=0), x.uses + 1),
        "the run": lambda x: x.runs[0],
        "the longest run": lambda x: x.runs[1],
        "the number of changes": lambda x: x.count_steps(np.not_equal),
        "the number of rises": lambda x: x.count_steps(np.greater),
        "the number of falls": lambda x: x.count_steps(np.less),
        "the number of higher pegs": lambda x: x.position - x.uses.cumsum(axis=0),
        "the number of lower pegs": lambda x: x.uses.cumsum(axis=0) - x.uses,
        "the count of its step": lambda x: x.by_step(x.step_codes.uses + 1),
        "the number of different steps": lambda x: x.by_step(
            x.step_codes.sum_over_colors(lambda count: count > 0)
        ),
        "the distance to its colour's last use": NextPeg.since_last_use,
        "the repeated stretch": NextPeg.repeated_stretch,
    }
    for name, function in functions.items():
        yield count_feature(name, name + " comes to {}", pegs, function)
