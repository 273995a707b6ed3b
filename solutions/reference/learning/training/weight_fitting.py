"""Finds the weights of a softmax regression whose features have been chosen.

The best weights make the samples most probable. A normal prior on each weight, also known as *L2
regularisation*, keeps them finite when some case never occurs. The loss is convex, so a standard optimiser,
L-BFGS, finds its minimum from the gradient. For each weight, that gradient is how often its cell is expected
to be taken, less how often it was taken, plus the pull of the prior.

Read more: "Softmax Regression", in Dive into Deep Learning (d2l.ai).
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from compiling import njit
from learning.model.softmax_regression import Regression, log_softmax
from learning.training.dataset import Dataset

STEPS = 25  # of L-BFGS
TOLERANCE = 0.05  # nats over all the samples


def fit(regression: Regression, data: Dataset, base: np.ndarray | float = 0) -> tuple[Regression, np.ndarray]:
    """The regression with its best weights, and the log-probability that it then gives each candidate.

    Each candidate's score starts from `base`, so that a new cross can be fitted on top of fixed ones.
    """
    taken, colors = data.taken.ravel(), len(data.taken)
    if not regression:
        return regression, np.full(len(taken), -np.log(colors), np.float32)
    candidates, weight_indices = design_matrix(regression, data)
    precision = np.concatenate([np.full(len(cross.cells), 1 / cross.variance) for cross in regression])

    def logs_at(weights: np.ndarray) -> np.ndarray:
        scores = add_up(weights.astype(np.float32), weight_indices, candidates, np.zeros_like(taken) + base)
        return log_softmax(scores.reshape(colors, -1)).ravel()

    def sum_by_weight(amounts: np.ndarray) -> np.ndarray:
        return add_up(amounts, candidates, weight_indices, np.zeros(len(precision), np.float32))

    # Preconditioning: the optimiser moves in units in which the loss is about equally curved every way.
    start = np.concatenate([cross.weights for cross in regression])
    probabilities = np.exp(logs_at(start))
    units = (sum_by_weight(probabilities * (1 - probabilities)) + precision + 1) ** -0.5

    def loss_and_gradient(moves: np.ndarray) -> tuple[float, np.ndarray]:
        weights = start + units * moves
        logs = logs_at(weights)
        loss = precision @ weights**2 / 2 - (logs * taken).sum(dtype=float)
        return loss, units * (sum_by_weight(np.exp(logs) - taken) + precision * weights)

    options = {"maxiter": STEPS, "ftol": TOLERANCE / data.codes.size}
    found = minimize(loss_and_gradient, np.zeros_like(start), jac=True, method="L-BFGS-B", options=options)
    weights = start + units * found.x
    parts = np.split(weights, np.cumsum([len(cross.cells) for cross in regression[:-1]], dtype=int))
    fitted = tuple(replace(cross, weights=part) for cross, part in zip(regression, parts, strict=True))
    return fitted, logs_at(weights)


def design_matrix(regression: Regression, data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Which weights apply to which candidates: the rows and the columns of the ones in a sparse matrix."""
    rows, columns, start = [], [], 0
    for cross in regression:
        column_of_cell = np.full(len(cross.all_weights), -1)
        column_of_cell[cross.cells] = start + np.arange(len(cross.cells))
        column = column_of_cell[data.cells(cross.features)]
        rows.append(np.flatnonzero(column >= 0))
        columns.append(column[column >= 0])
        start += len(cross.cells)
    return np.concatenate(rows).astype(np.uint32), np.concatenate(columns).astype(np.uint32)


@njit
def add_up(amounts: np.ndarray, sources: np.ndarray, targets: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Multiply the sparse matrix, or its transpose, by `amounts`, and add the product to `sums`."""
    for entry in range(len(sources)):
        sums[targets[entry]] += amounts[sources[entry]]
    return sums
