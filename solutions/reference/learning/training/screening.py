"""Shortlists feature crosses, without fitting any weights.

Fitting every possible cross would take minutes. But a cross can only help if the samples fall in its cells
more or less often than the regression so far expects, and counting is cheap. So take a *stem* of up to a
few features, cross it with every other feature at once, and compare the counts seen with those expected.

The comparison is a *Bayes factor*: how much likelier the counts are if some cells are off than if none is.
A count is taken to be Poisson, with a mean that is either as expected or off by a factor with a gamma prior.
The factor's logarithm estimates the nats that the cross would save.

Read more: Grünwald's tutorial, cited in `feature_selection`, relates Bayes factors to description lengths.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from compiling import njit
from learning.features.feature import Feature
from learning.model.softmax_regression import Cross, shape_of
from learning.training.dataset import Dataset

NAME_LENGTH = 3.0  # nats that it takes to announce a cross, and to name each of its features

Stem = tuple[Feature, ...]


class Scored(NamedTuple):
    saving: float  # the nats by which the cross shortens the description of the samples
    cross: Cross


class Prior(NamedTuple):
    """One idea of how a cross may depart from what is expected."""

    shape: float  # of the gamma distribution: the smaller, the further off a cell may be
    variance: float  # of a weight, to match
    share: float  # of the cells that are off


PRIORS = [
    Prior(0.3, 25.0, 0.03),  # a few strict rules
    Prior(0.3, 25.0, 0.5),  # many strict rules
    Prior(2.0, 1.5, 0.15),  # a few preferences
    Prior(2.0, 1.5, 0.9),  # many preferences
    Prior(12.0, 0.12, 0.9),  # many slight preferences
]


def naming_length(features: Sequence[Feature]) -> float:
    """The nats that it takes to say which features a cross has."""
    return NAME_LENGTH * (1 + len(features)) + sum(feature.description_length for feature in features)


class Screen:
    """Judges a stem's crosses with all the features at once. A *column* is one value of one feature."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.name_lengths = np.array([NAME_LENGTH + feature.description_length for feature in data.features])
        self.first_columns = np.cumsum([0, *shape_of(data.features)])
        self.columns = np.array(data.values.reshape(len(data.features), -1).T, np.uint16, order="C")
        self.columns += self.first_columns[:-1].astype(np.uint16)  # [candidate, feature]
        counts = np.arange(data.taken[0].size)
        # For each shape and count n: the log of (1 + 0 / shape) (1 + 1 / shape) ... (1 + (n - 1) / shape).
        self.log_rising = {
            prior.shape: np.append(0, np.log1p(counts / prior.shape).cumsum()).astype(np.float32)
            for prior in PRIORS
        }
        self.cells_and_seen: dict[Stem, tuple[np.ndarray, np.ndarray]] = {}  # the same in every round

    def best_crosses(self, stem: Stem, probabilities: np.ndarray) -> Iterator[Scored]:
        """The stem's two best crosses, if they promise a saving. Each keeps only the cells that seem off."""
        if stem not in self.cells_and_seen:
            cells = self.data.cells(stem).astype(np.uint8)
            self.cells_and_seen[stem] = cells, self.counts(stem, cells, self.data.taken.ravel())
        cells, seen = self.cells_and_seen[stem]
        expected = self.counts(stem, cells, probabilities)

        factors = {shape: self.log_bayes_factors(seen, expected, shape) for shape in self.log_rising}
        log_odds = [factors[prior.shape] + math.log(prior.share / (1 - prior.share)) for prior in PRIORS]
        by_column = [
            (softplus(odds) + math.log(1 - prior.share)).sum(axis=0)
            for odds, prior in zip(log_odds, PRIORS, strict=True)
        ]
        evidence = np.add.reduceat(by_column, self.first_columns[:-1], axis=1)  # [prior, feature]
        savings = evidence.max(axis=0) - self.name_lengths - naming_length(stem)

        for feature in np.argsort(-savings, kind="stable")[:2]:
            best = evidence[:, feature].argmax()
            own = np.s_[:, self.first_columns[feature] : self.first_columns[feature + 1]]
            off = np.flatnonzero((log_odds[best][own] > 0) & (seen[own] + expected[own] > 0.5))
            if savings[feature] > 0 and len(off):
                prior, features = PRIORS[best], (*stem, self.data.features[feature])
                seen_off, expected_off = seen[own].ravel()[off], expected[own].ravel()[off]
                weights = np.log((seen_off + prior.shape) / (expected_off + prior.shape), dtype=float)
                cross = Cross(features, off, weights, prior.variance, seen_off, expected_off)
                yield Scored(savings[feature], cross)

    def log_bayes_factors(self, seen: np.ndarray, expected: np.ndarray, shape: float) -> np.ndarray:
        """For each cell, how much likelier its count is if the cell is off than if it is as expected."""
        rising = self.log_rising[shape].take(seen.astype(np.intp))
        return rising - (seen + shape) * np.log1p(expected / shape) + expected

    def counts(self, stem: Stem, cells: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """[cell of the stem, column]: the sum of the amounts of the candidates that fall there."""
        sums = np.zeros((math.prod(shape_of(stem)), self.first_columns[-1]), np.float32)
        return add_to_columns(cells, self.columns, amounts, sums)


def softplus(x: np.ndarray) -> np.ndarray:
    """log(1 + exp(x)), without overflow, and faster than np.logaddexp."""
    return np.maximum(x, 0) + np.log(1 + np.exp(-np.minimum(abs(x), 30)))


@njit
def add_to_columns(
    cells: np.ndarray, columns: np.ndarray, amounts: np.ndarray, sums: np.ndarray
) -> np.ndarray:
    for candidate in range(len(cells)):
        cell, amount = np.uint32(cells[candidate]), amounts[candidate]
        if amount > 1e-4:
            for feature in range(columns.shape[1]):
                sums[cell, columns[candidate, feature]] += amount
    return sums
