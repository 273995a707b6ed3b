"""Proposes modular sums and group statistics, for rules that tie many pegs together.

A rule such as "the last peg is the sum of the first three" shows in no cross of two or three standard
features, and there are millions of such sums. Each function here uses a standard tool to find the few
that are worth trying. A proposal then competes with every other feature in `feature_selection`.

Read more: `features.modular_sums` and `features.group_statistics` define what is proposed.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import fft

from learning.features.feature import MOST_VALUES, Feature
from learning.features.group_statistics import values_for_whole_codes
from learning.features.names import feature_named, formula_name
from learning.model.mixture import Model

MODULI = 3, 5, 7  # besides the number of colours, whose own divisors come with it
MOST_SUMS = 2_100_000  # that one Fourier transform judges: all of them at 8x8
MOST_MODULAR_SUMS = 6  # that are proposed
LEAST_EVIDENCE = 6  # nats, beyond what searching so many would find by luck
MOST_STATISTICS = 10  # that are proposed
MOST_PEGS_FOR_STATISTICS = 12
DRAWS = 4000  # from a model, to see what it expects of each statistic
LEAST_STATISTIC_GAIN = 0.02  # nats a code that a statistic must promise, since selection then starts again


class ModularSum(NamedTuple):
    evidence: float
    modulus: int
    weights: list[int]  # one for each peg


def modular_sums(codes: np.ndarray, probabilities: np.ndarray) -> list[Feature]:
    """The weighted sums whose remainders a regression predicts worst, given its [colour, peg, code]."""
    colors, pegs = probabilities.shape[:2]
    found: list[ModularSum] = []
    for modulus in {colors, *(each for each in MODULI if each < colors)}:
        for last_weight in range(1, modulus):
            if modulus % last_weight == 0:  # any other last weight gives a multiple of one of these sums
                for peg in range(2, pegs):
                    found += fourier_search(codes, probabilities[:, peg], peg, last_weight, modulus)
    return [
        feature_named(formula_name("remainder", [each.modulus, *each.weights]), pegs, colors)
        for each in sorted(found, reverse=True)[:MOST_MODULAR_SUMS]
    ]


def fourier_search(
    codes: np.ndarray, probabilities: np.ndarray, peg: int, last_weight: int, modulus: int
) -> Iterator[ModularSum]:
    """The two best sums of three pegs or more that end at `peg`, by a discrete Fourier transform.

    Take a remainder as a point on a circle. Where a sum has no pattern, the samples' points cancel out.
    The transform adds the points up for every choice of the earlier pegs' weights at once.
    """
    pegs = codes.shape[1]
    sums = MOST_SUMS if modulus ** (pegs - 1) <= MOST_SUMS else MOST_SUMS // pegs
    first = max(peg - int(math.log(sums, modulus)), 0)
    points = np.exp(-2j * np.pi * last_weight * np.arange(len(probabilities)) / modulus)
    expected = points @ probabilities
    residuals = np.zeros((modulus,) * (peg - first), np.complex64)
    np.add.at(residuals, tuple(codes[:, first:peg].T % modulus), points[codes[:, peg]] - expected)
    noise = 1 + max((1 - abs(expected) ** 2).sum(), np.vdot(residuals, residuals).real)
    power = abs(fft.fftn(residuals, overwrite_x=True)).ravel() ** 2
    evidence = power / np.float32(noise) - math.log(residuals.size)

    peaks = np.flatnonzero(evidence > max(LEAST_EVIDENCE, evidence.max() / 2))
    weights = np.zeros((len(peaks), pegs), int)
    weights[:, first:peg] = np.column_stack(np.unravel_index(peaks, residuals.shape))
    weights[:, peg] = last_weight
    weights[weights > modulus // 2] -= modulus
    terms = np.count_nonzero(weights, axis=1)
    evidence = evidence[peaks] * (1 - 0.02 * terms)  # of sums that say the same, the shortest wins
    for best in np.argsort(-evidence, kind="stable")[:2]:
        if terms[best] > 2:
            yield ModularSum(evidence[best], modulus, weights[best].tolist())


def telling_statistics(codes: np.ndarray, model: Model, rng: np.random.Generator) -> list[Feature]:
    """The group statistics that best tell the samples from the model's own codes, by a likelihood ratio."""
    if model.pegs > MOST_PEGS_FOR_STATISTICS:
        return []
    names: dict[float, str] = {}  # by their evidence: of statistics that say the same, the first stays
    for name, values in values_for_whole_codes(np.vstack([codes, model.draw(DRAWS, rng)]), model.colors):
        seen = np.bincount(values[: len(codes)], minlength=MOST_VALUES)
        expected = (np.bincount(values[len(codes) :], minlength=MOST_VALUES) + 0.1) * len(codes) / DRAWS
        evidence = seen @ np.log((seen + 0.1) / expected) - LEAST_EVIDENCE * (1 + np.count_nonzero(seen) / 2)
        names.setdefault(round(float(evidence), 3), name)
    best = [each for each in sorted(names)[-MOST_STATISTICS:] if each > LEAST_STATISTIC_GAIN * len(codes)]
    return [feature_named(names[each], model.pegs, model.colors) for each in best]
