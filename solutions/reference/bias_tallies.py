"""Tallies: traits that measure each of some groups of pegs, and sum the measures up.

"The total spread of neighbours" is one, and "the largest sum of three in a row" another. There are too many
to try in every table, so `bias_discovery` proposes the few that a habit foretells worst.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import combinations, pairwise, product

import numpy as np
from bias_offer import Offer
from bias_traits import MOST_ANSWERS, Trait, counted

NAME = "the {} {} of {}"  # a summary, a measure and the groups

Groups = Callable[[int, int], list[tuple[int, ...]]]
Arrays = Sequence[np.ndarray]


def in_a_row(size: int) -> Groups:
    return lambda placed, pegs: [tuple(range(at, at + size)) for at in range(placed + 1 - size)]


def apart(distance: int, placed: int) -> list[tuple[int, ...]]:
    return [(peg - distance, peg) for peg in range(distance, placed)]


def total(values: Arrays) -> np.ndarray:
    return reduce(np.add, values, np.zeros((), np.int16))


def highest(values: Arrays) -> np.ndarray:
    return reduce(np.maximum, values)


def lowest(values: Arrays) -> np.ndarray:
    return reduce(np.minimum, values)


def variety(values: Arrays) -> np.ndarray:
    """How many different values there are. Each sets one bit."""
    return np.bitwise_count(reduce(np.bitwise_or, [np.int64(1) << np.minimum(each, 62) for each in values]))


def ring_distance(group: Arrays, colors: int) -> np.ndarray:
    return total(
        [np.minimum((this - that) % colors, (that - this) % colors) for that, this in pairwise(group)]
    )


# The groups that are whole once so many of a code's pegs are placed.
GROUPS: dict[str, Groups] = {
    "neighbours": in_a_row(2),
    "neighbours on a ring": lambda placed, pegs: [*apart(1, placed), (placed - 1, 0)],
    "each pair in turn": lambda placed, pegs: apart(1, placed)[::2],
    "pegs two apart": lambda placed, pegs: apart(2, placed),
    "pegs half the code apart": lambda placed, pegs: apart(pegs // 2, placed),
    "opposite pegs": lambda placed, pegs: [(pegs - 1 - peg, peg) for peg in range((pegs + 1) // 2, placed)],
    "any two pegs": lambda placed, pegs: [*combinations(range(placed), 2)],
    "three in a row": in_a_row(3),
    "four in a row": in_a_row(4),
    "five in a row": in_a_row(5),
}

# Each takes a group's colours, and the number of colours that there are.
MEASURES: dict[str, Callable[[Arrays, int], np.ndarray]] = {
    "spread": lambda group, colors: highest(group) - lowest(group),
    "repeats": lambda group, colors: len(group) - variety(group),
    "rises": lambda group, colors: total([this > that for that, this in pairwise(group)]),
    "steps of one": lambda group, colors: total([abs(this - that) == 1 for that, this in pairwise(group)]),
    "distance round the colours": ring_distance,
    "sum": lambda group, colors: total(group),
    "sum modulo 2": lambda group, colors: total(group) % 2,
    "sum round the colours": lambda group, colors: total(group) % colors,
    "highest colour": lambda group, colors: highest(group),
    "lowest colour": lambda group, colors: lowest(group),
}

SUMMARIES = {"total": total, "largest": highest, "smallest": lowest, "variety in the": variety}


def measured(code: Arrays, measure: str, groups: str, pegs: int, colors: int) -> Arrays:
    """The measure of each group in a code so far, or a 0 if no group is whole yet."""
    found = [[code[peg] for peg in group] for group in GROUPS[groups](len(code), pegs)]
    return [MEASURES[measure](group, colors) for group in found] or [np.zeros_like(code[-1])]


def tally(summary: str, measure: str, groups: str, pegs: int, colors: int) -> Trait:
    def question(offer: Offer) -> np.ndarray:
        return SUMMARIES[summary](measured([*offer.rows, offer.color], measure, groups, pegs, colors))

    name = NAME.format(summary, measure, groups)
    trait = counted(name, name + " comes to {}", MOST_ANSWERS, question)
    return replace(trait, price=math.log(len(SUMMARIES) * len(MEASURES) * len(GROUPS)))


@cache
def tallies_of(pegs: int, colors: int) -> dict[str, Trait]:
    """Every tally for a size, by name."""
    found = [tally(*parts, pegs, colors) for parts in product(SUMMARIES, MEASURES, GROUPS)]
    return {trait.name: trait for trait in found}


def finished(codes: np.ndarray, colors: int) -> Iterator[tuple[str, np.ndarray]]:
    """Each tally's name, and what it comes to for each of these whole codes."""
    rows = [*np.array(codes.T, np.int16, order="C")]
    for groups, measure in product(GROUPS, MEASURES):
        values = measured(rows, measure, groups, len(rows), colors)
        for summary, sum_up in SUMMARIES.items():
            yield NAME.format(summary, measure, groups), np.minimum(sum_up(values), MOST_ANSWERS - 1)
