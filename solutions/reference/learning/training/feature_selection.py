"""Chooses the feature crosses of a softmax regression, by minimum description length.

With thousands of crosses to choose from, some will fit the samples by luck. The principle of *minimum
description length* guards against that. Imagine sending the samples to someone in as few nats as possible.
A cross that makes them more probable shortens the message, but the cross itself has to be sent too. It is
worth having only if the whole message gets shorter.

The search is greedy *forward selection*: add the best cross, fit all the weights again, and repeat.

Read more: P. Grünwald, "A Tutorial Introduction to the Minimum Description Length Principle",
arXiv math/0406077.
"""

import math

import numpy as np

from learning.model.softmax_regression import UNIFORM, Cross, Regression, shape_of
from learning.training.dataset import Dataset
from learning.training.screening import Scored, Screen, Stem, naming_length
from learning.training.weight_fitting import fit
from pegboard import time_left

MOST_CROSSES = 14
FINALISTS = 8  # of the crosses that pass the screen in a round, this many are fitted
MOST_STEM_CELLS = 150  # under 256, since the screen keeps a stem's cell in a byte
LEAST_SAVING = 0.008  # nats a code: a smaller saving would not show in the guesses


def select_features(data: Dataset, stop_at: float) -> Regression:
    """Start with no crosses, and add one at a time until no other shortens the description."""
    screen = Screen(data)
    regression, logs = fit(UNIFORM, data)
    while len(regression) < MOST_CROSSES and time_left() > stop_at:
        probabilities = np.exp(logs)
        promising: list[Scored] = []
        for stem in stems(regression, data):
            if time_left() > stop_at:
                promising += screen.best_crosses(stem, probabilities)
        different = {frozenset(each.cross.features): each.cross for each in sorted(promising, key=merit)}
        tried = [try_cross(cross, data, logs) for cross in list(different.values())[-FINALISTS:]]
        worthwhile = [each for each in tried if each.saving >= LEAST_SAVING * len(data.codes)]
        if not worthwhile:
            break
        regression, logs = fit((*regression, max(worthwhile, key=merit).cross), data)
    return regression


def merit(scored: Scored) -> float:
    """A cross's saving, discounted for its size. Taken early, a large cross would hide several small ones."""
    return scored.saving / (20 + len(scored.cross.cells)) ** 0.25


def try_cross(cross: Cross, data: Dataset, logs: np.ndarray) -> Scored:
    """Fit one more cross, with the other weights fixed, and find by how much it shortens the description."""
    [cross], new_logs = fit((cross,), data, logs)
    samples_saving = (new_logs - logs) @ data.taken.ravel()
    # By Laplace's approximation, a weight takes longer to state if it is large, or is known precisely.
    precision = 1 + cross.variance * np.minimum(cross.seen, cross.expected)
    weights_length = (cross.weights**2 / cross.variance + np.log(precision)).sum() / 2
    # Of two crosses that say the same, the one whose features are listed earlier is the simpler.
    tie_break = sum(map(data.features.index, cross.features)) / len(data.features)
    return Scored(samples_saving - weights_length - naming_length(cross.features) - tie_break, cross)


def stems(regression: Regression, data: Dataset) -> list[Stem]:
    """The combinations of features that are worth crossing with one more."""
    peg, color = data.features[:2]
    found: list[Stem] = [(), (peg,), (color,), (peg, color)]
    for cross in regression[-4:]:
        newest = cross.features[-1]
        found += [cross.features, (newest,), (peg, newest)]
    different = {frozenset(stem): tuple(dict.fromkeys(stem)) for stem in found}
    return [stem for stem in different.values() if math.prod(shape_of(stem)) <= MOST_STEM_CELLS]
