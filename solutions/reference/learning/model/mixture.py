"""The whole bias model, which is a mixture.

A chooser may follow its rule for most codes, and choose the rest at random. A *mixture model* has several
*components*, each with a *share*. It makes a code by picking a component at random, by those shares, and
letting it make the code. The learner's components are a softmax regression, the uniform distribution (a
regression with no weights), and perhaps a kernel density estimate. A saved model may have more regressions.

Read more: "Learning in latent variable models", in the notes of Stanford's course CS228.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learning.model import kernel_density, softmax_regression
from learning.model.softmax_regression import UNIFORM, Regression


@dataclass(frozen=True)
class Model:
    pegs: int
    colors: int
    components: tuple[Regression, ...]
    shares: np.ndarray  # of the components. What they leave of 1 goes to the remembered codes.
    remembered: np.ndarray  # [code, peg]
    noise: float = 0  # the probability that a peg of a remembered code is redrawn

    @property
    def is_uniform(self) -> bool:
        return not any(self.components) and not len(self.remembered)

    def log_probabilities(self, codes: np.ndarray) -> np.ndarray:
        """The log-probability of each code, given a code to a row."""
        by_component = softmax_regression.log_probabilities(self.components, codes, self.colors)
        logs = np.logaddexp.reduce(np.log(self.shares)[:, None] + by_component)
        if not len(self.remembered):
            return logs
        repeats = kernel_density.log_probabilities(codes, self.remembered, self.noise, self.colors)
        return np.logaddexp(logs, math.log(1 - self.shares.sum()) + repeats)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Codes as the chooser would make them, a code to a row."""
        *counts, repeats = rng.multinomial(count, [*self.shares, 0])  # the last takes what is left
        parts = [
            softmax_regression.draw(component, number, self.pegs, self.colors, rng)
            for component, number in zip(self.components, counts, strict=True)
        ]
        if len(self.remembered):
            parts.append(kernel_density.draw(self.remembered, self.noise, repeats, self.colors, rng))
        return np.vstack(parts)[rng.permutation(count)]


def mixture(pegs: int, colors: int, components: Sequence[Regression], shares: np.ndarray) -> Model:
    """A model that remembers no codes. The shares are scaled to add up to 1."""
    return Model(pegs, colors, tuple(components), shares / shares.sum(), np.empty((0, pegs), np.int16))


def uniform_model(pegs: int, colors: int) -> Model:
    return mixture(pegs, colors, [UNIFORM], np.ones(1))
