"""Turns sample codes into training examples for a softmax regression.

Each peg of each sample is one example: given the pegs before it, which colour did the chooser take? So a
thousand codes of eight pegs make 8,000 examples, each with a *candidate* for every colour. The features'
values for all the candidates are computed once, here, because training reads them many times.

Read more: `model.softmax_regression` describes the model that these examples train.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from learning.features.feature import Feature
from learning.features.next_peg import NextPeg
from learning.features.standard import standard_features
from learning.model.softmax_regression import cells_of


@dataclass(frozen=True)
class Dataset:
    codes: np.ndarray  # [code, peg]
    taken: np.ndarray  # [colour, peg, code]: 1 for the colour that the chooser took, else 0
    features: tuple[Feature, ...]
    values: np.ndarray  # [feature, colour, peg, code]

    @classmethod
    def of(cls, codes: np.ndarray, colors: int) -> "Dataset":
        """The dataset with every standard feature."""
        taken = np.ascontiguousarray(np.arange(colors)[:, None, None] == codes.T, np.float32)
        bare = cls(codes, taken, (), np.empty((0, *taken.shape), np.int16))
        return bare.plus(standard_features(codes.shape[1], colors).values())

    def plus(self, features: Iterable[Feature]) -> "Dataset":
        """The dataset with these new features too."""
        new = list(dict.fromkeys(features))
        rows, values = np.ascontiguousarray(self.codes.T), np.empty((len(new), *self.taken.shape), np.int16)
        for peg in range(len(rows)):
            x = NextPeg(rows[:peg], len(self.taken))
            for index, feature in enumerate(new):
                values[index, :, peg] = feature.values(x)
        return replace(self, features=(*self.features, *new), values=np.concatenate([self.values, values]))

    def cells(self, features: Sequence[Feature]) -> np.ndarray:
        """The cell that each candidate falls in when these features are crossed, in one flat array."""
        cells = cells_of(features, [self.values[self.features.index(feature)] for feature in features])
        return np.broadcast_to(cells, self.taken.shape).flatten()
