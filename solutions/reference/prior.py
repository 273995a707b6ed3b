"""A prior: what is believed about the secret before the first guess, in a form that large boards can use.

It has a weight for each colour at each peg, and one for each count of each colour. A code's probability is
in proportion to the product of its weights. `learning.playing.simple_prior` makes one from a learned model.

Read more: `large_boards.factor_graph` shows how the replies then change these weights.
"""

from typing import NamedTuple

import numpy as np


class Prior(NamedTuple):
    """The logarithms of the weights."""

    pegs: np.ndarray  # [peg, colour]
    counts: np.ndarray  # [colour, count]

    @property
    def is_uniform(self) -> bool:
        return not self.pegs.any() and not self.counts.any()


def uniform_prior(pegs: int, colors: int) -> Prior:
    return Prior(np.zeros((pegs, colors)), np.zeros((colors, pegs + 1)))
