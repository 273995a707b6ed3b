"""Finds the shares of a mixture's components, by expectation-maximisation (EM).

If we knew which component made each sample, we could count the shares. If we knew the shares, we could tell
which component probably made each sample. EM starts from equal shares and alternates those two steps.

Read more: "Learning in latent variable models", in the notes of Stanford's course CS228.
"""

import numpy as np

from learning.model.mixture import Model, mixture, uniform_model
from learning.model.softmax_regression import UNIFORM, Regression, log_probabilities, log_softmax

ROUNDS = 50
UNIFORM_PSEUDOCOUNT = 0.5  # imaginary samples that follow no rule, so that no code is ever ruled out


def mix_with_uniform(regression: Regression, codes: np.ndarray, colors: int) -> Model:
    """A model that follows the regression, but leaves a share for codes that break its rules."""
    count, pegs = codes.shape
    if not regression:
        return uniform_model(pegs, colors)
    components = [regression, UNIFORM]
    shares = best_shares(log_probabilities(components, codes, colors))
    shares[-1] += UNIFORM_PSEUDOCOUNT / count
    return mixture(pegs, colors, components, shares)


def best_shares(logs: np.ndarray) -> np.ndarray:
    """The likeliest shares, given the log-probabilities [component, code]."""
    probabilities, shares = np.exp(log_softmax(logs)), np.ones(len(logs))
    for _ in range(ROUNDS):
        responsibilities = shares[:, None] * probabilities / (shares @ probabilities)  # who made each code
        shares = responsibilities.mean(axis=1) + 1e-12
    return shares
