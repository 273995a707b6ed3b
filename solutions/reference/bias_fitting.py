"""Fits the weights of a habit's tables: a softmax regression, with a normal prior on each weight."""

from dataclasses import replace

import numpy as np
from bias_choices import Choices
from bias_model import Habit, log_softmax
from numba import njit
from scipy.optimize import minimize

STEPS = 25  # of L-BFGS
SETTLED = 0.05  # nats over all the samples


def fit(habit: Habit, choices: Choices, base: np.ndarray | float = 0) -> tuple[Habit, np.ndarray]:
    """The habit with its likeliest weights, and the log chance that it then gives each offer.

    Each offer's score starts from `base`.
    """
    taken, colors = choices.taken.ravel(), len(choices.taken)
    if not habit:
        return habit, np.full(len(taken), -np.log(colors), np.float32)
    offers, features = links(habit, choices)
    precision = np.concatenate([np.full(len(table.cells), 1 / table.variance) for table in habit])

    def logs_at(weights: np.ndarray) -> np.ndarray:
        scores = add_up(weights.astype(np.float32), features, offers, np.zeros_like(taken) + base)
        return log_softmax(scores.reshape(colors, -1)).ravel()

    def by_feature(amounts: np.ndarray) -> np.ndarray:
        return add_up(amounts, offers, features, np.zeros(len(precision), np.float32))

    start = np.concatenate([table.weights for table in habit])
    chances = np.exp(logs_at(start))
    units = (by_feature(chances * (1 - chances)) + precision + 1) ** -0.5  # about equally curved, in these

    def loss(moves: np.ndarray) -> tuple[float, np.ndarray]:
        logs = logs_at(weights := start + units * moves)
        value = precision @ weights**2 / 2 - (logs * taken).sum(dtype=float)
        return value, units * (by_feature(np.exp(logs) - taken) + precision * weights)

    options = {"maxiter": STEPS, "ftol": SETTLED / choices.codes.size}
    found = minimize(loss, np.zeros_like(start), jac=True, method="L-BFGS-B", options=options)
    weights = start + units * found.x
    parts = np.split(weights, np.cumsum([len(table.cells) for table in habit[:-1]], dtype=int))
    fitted = tuple(replace(table, weights=part) for table, part in zip(habit, parts, strict=True))
    return fitted, logs_at(weights)


def links(habit: Habit, choices: Choices) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of an offer and a weight that applies to it, as two arrays of indices."""
    offers, features, start = [], [], 0
    for table in habit:
        numbers = np.full(len(table.dense), -1)
        numbers[table.cells] = start + np.arange(len(table.cells))
        applying = numbers[choices.cells(table.traits)]
        offers.append(np.flatnonzero(applying >= 0))
        features.append(applying[offers[-1]])
        start += len(table.cells)
    return np.concatenate(offers).astype(np.uint32), np.concatenate(features).astype(np.uint32)


@njit
def add_up(amounts: np.ndarray, sources: np.ndarray, targets: np.ndarray, sums: np.ndarray) -> np.ndarray:
    for link in range(len(sources)):
        sums[targets[link]] += amounts[sources[link]]
    return sums
