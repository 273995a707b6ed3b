"""Group statistics: features such as "the total spread of neighbours" or "the largest sum of three in a row".

Each is built from three choices: which *groups* of pegs to look at, what to *measure* in each group, and
which *summary* of those measures to take. That makes 400 features, too many to try in every cross. So
`training.proposals` picks the few on which the samples differ most from the model's own codes.

Read more: `feature` says what a feature is, and `next_peg` what it can look at.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import combinations, pairwise, product

import numpy as np

from learning.features.feature import MOST_VALUES, Feature, count_feature
from learning.features.next_peg import NextPeg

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


# Each gives the groups that are complete once the first `placed` of a code's pegs have colours.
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
    """The measure of each group in a code so far, or a 0 if no group is complete yet."""
    found = [[code[peg] for peg in group] for group in GROUPS[groups](len(code), pegs)]
    return [MEASURES[measure](group, colors) for group in found] or [np.zeros_like(code[-1])]


def group_statistic(summary: str, measure: str, groups: str, pegs: int, colors: int) -> Feature:
    def function(x: NextPeg) -> np.ndarray:
        return SUMMARIES[summary](measured([*x.rows, x.color], measure, groups, pegs, colors))

    name = NAME.format(summary, measure, groups)
    feature = count_feature(name, name + " comes to {}", MOST_VALUES, function)
    return replace(feature, description_length=math.log(len(SUMMARIES) * len(MEASURES) * len(GROUPS)))


@cache
def group_statistics(pegs: int, colors: int) -> dict[str, Feature]:
    """Every group statistic for a size, by name."""
    found = [group_statistic(*parts, pegs, colors) for parts in product(SUMMARIES, MEASURES, GROUPS)]
    return {feature.name: feature for feature in found}


def values_for_whole_codes(codes: np.ndarray, colors: int) -> Iterator[tuple[str, np.ndarray]]:
    """Each statistic's name, and its value for each of these whole codes."""
    rows = [*np.array(codes.T, np.int16, order="C")]
    for groups, measure in product(GROUPS, MEASURES):
        values = measured(rows, measure, groups, len(rows), colors)
        for summary, sum_up in SUMMARIES.items():
            yield NAME.format(summary, measure, groups), np.minimum(sum_up(values), MOST_VALUES - 1)
