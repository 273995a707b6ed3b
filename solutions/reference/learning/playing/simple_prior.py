"""Boils a bias model down to a prior that the methods for medium and large boards can use.

Those methods look at one peg or one colour at a time, so they can't follow a model's rules. But they can use
two summaries of the model's codes: how often each peg has each colour, and how often each colour has each
count. A count's weight is how much more often it occurs than it would if the pegs were independent, so that
nothing is counted twice.

Read more: `prior` defines the result.
"""

import numpy as np

from prior import Prior, uniform_prior

DRAWS = 20_000
SMOOTHING = 20  # imaginary draws for each peg and colour, shared out as the colours are overall
PSEUDOCOUNT = 5  # imaginary draws with each count of each colour
LEAST_GAIN = 0.015  # of the information in a uniform code


def prior_from(drawn: np.ndarray, colors: int, rng: np.random.Generator) -> Prior:
    """The prior that a model's codes give, or the uniform one if that would say too little."""
    drawn = drawn[:DRAWS]
    size, pegs = drawn.shape
    by_peg = np.array([np.bincount(column, minlength=colors) for column in drawn.T]) + 0.5
    by_peg += by_peg.mean(axis=0) * SMOOTHING * colors / size
    by_peg /= by_peg.sum(axis=1, keepdims=True)

    def by_count(codes: np.ndarray) -> np.ndarray:
        counts = [(codes == color).sum(axis=1) for color in range(colors)]
        return np.array([np.bincount(each, minlength=pegs + 1) for each in counts])

    seen, if_independent = by_count(drawn), by_count(rng.permuted(drawn, axis=0))
    prior = Prior(np.log(by_peg), np.log((seen + PSEUDOCOUNT) / (if_independent + PSEUDOCOUNT)))
    gain = (by_peg * np.log(by_peg * colors)).sum() + (seen * prior.counts).sum() / size
    return prior if gain > LEAST_GAIN * pegs * np.log(colors) else uniform_prior(pegs, colors)
