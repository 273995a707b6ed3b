"""Random choices that a seed fixes for good.

Python promises the same numbers in later releases for `Random.random` alone, not for `choice`,
`sample` or `shuffle`. A course's test choosers must outlast an upgrade, so they roll these dice.
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Dice:
    rng: Random

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.rng.random() * len(options))]

    def picks(self, options: Sequence[T], count: int) -> list[T]:
        """Several picks, which may repeat."""
        return [self.pick(options) for _ in range(count)]

    def weighted(self, weights: Iterable[float]) -> int:
        """The index of one weight, with a chance in proportion to it."""
        totals = list(accumulate(weights))
        return bisect(totals, self.rng.random() * totals[-1], hi=len(totals) - 1)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.rng.random())
