"""Learns a bias model from samples, and from nothing else.

1. Fit a softmax regression to the samples.
2. Mix it with the uniform distribution, which accounts for samples that break its rules.
3. Add a memory of the samples, if they recur.

Read more: the lesson 05-bias-learning builds a small learner of this kind.
"""

import math
from collections.abc import Sequence

import numpy as np

from learning.model.mixture import Model, uniform_model
from learning.model.softmax_regression import UNIFORM, Regression, features_in
from learning.training import proposals
from learning.training.dataset import Dataset
from learning.training.expectation_maximization import mix_with_uniform
from learning.training.feature_selection import select_features
from learning.training.memorizing import add_memory
from learning.training.weight_fitting import fit
from pegboard import Code, time_left

FEWEST_SAMPLES = 10
LARGEST = 128  # pegs, or colours
MOST_CANDIDATES = 400_000  # pegs times colours times the samples that are used
PROPOSAL_ROUNDS = 5


def learn(samples: Sequence[Code] | np.ndarray, pegs: int, colors: int, stop_at: float = -math.inf) -> Model:
    """The same samples give the same model, unless time_left() falls to `stop_at` and cuts the search."""
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(np.array(samples, np.int16).reshape(len(samples), pegs))
    codes = shuffled[: MOST_CANDIDATES // (pegs * colors)]
    if len(codes) < FEWEST_SAMPLES or max(pegs, colors) > LARGEST or colors == 1:
        return uniform_model(pegs, colors)
    regression = learn_regression(Dataset.of(codes, colors), stop_at, rng)
    return add_memory(mix_with_uniform(regression, codes, colors), shuffled)


def learn_regression(data: Dataset, stop_at: float, rng: np.random.Generator) -> Regression:
    """Choose a softmax regression's features and fit its weights, in rounds.

    Each round proposes features for what the last round's regression left unexplained, and selects afresh.
    """
    regression = UNIFORM
    for round_number in range(PROPOSAL_ROUNDS):
        if time_left() <= stop_at:
            break
        first = round_number == 0
        probabilities = np.exp(fit(regression, data)[1]).reshape(data.taken.shape)
        proposed = proposals.modular_sums(data.codes, probabilities)
        if not first:
            model = mix_with_uniform(regression, data.codes, colors=len(data.taken))
            proposed += proposals.telling_statistics(data.codes, model, rng)
        new = [feature for feature in proposed if feature not in data.features]
        if first or new:
            data = data.plus(new)
            regression = select_features(data, stop_at)
        took_a_new_one = any(feature in new for feature in features_in(regression))
        if not regression or not (first or took_a_new_one):
            break
    return regression
