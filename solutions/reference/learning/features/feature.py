"""What a feature is: a name, a function, and words for each of the function's values.

Values are categories, not amounts: the model learns a separate weight for each. The words let the learner
say in English what it has found.

Read more: the lesson 05-bias-learning introduces features.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from learning.features.next_peg import NextPeg

MOST_VALUES = 64  # larger counts are lumped together


@dataclass(frozen=True)
class Feature:
    name: str  # saved models refer to it
    phrases: tuple[str, ...]  # what each value means
    function: Callable[[NextPeg], np.ndarray | int]
    description_length: float = 0  # the nats that it takes to state any numbers fitted to the samples

    def values(self, x: NextPeg) -> np.ndarray:
        return np.minimum(np.asarray(self.function(x), np.int16), len(self.phrases) - 1)


def count_feature(name: str, phrase: str, most: int, function: Callable[[NextPeg], np.ndarray]) -> Feature:
    """A feature whose value is a count from 0 to `most`. The phrase has a {} for the count."""
    numbers = [str(number) for number in range(most + 1)]
    if most >= MOST_VALUES:
        numbers[MOST_VALUES - 1 :] = [f"{MOST_VALUES - 1} or more"]
    return Feature(name, phrases(phrase, numbers), function)


def phrases(template: str, fillers: Iterable[object]) -> tuple[str, ...]:
    return tuple(template.format(filler) for filler in fillers)
