"""Proposes formulas and tallies, for rules that tie many pegs together and so show in no small table.

A proposal is only a candidate. It gets into a habit as any trait does, and pays for its numbers too.
"""

import math
from collections.abc import Iterator

import numpy as np
from bias_formulas import name_of, trait_named
from bias_model import Model
from bias_tallies import finished
from bias_traits import MOST_ANSWERS, Trait
from scipy import fft

MODULI = 3, 5, 7  # besides the number of colours, whose own divisors come with it
MOST_SUMS = 2_100_000  # that one transform weighs: all of them at 8x8
MOST_REMAINDERS = 6
LEAST_EVIDENCE = 6  # nats, once the search is paid for
MOST_TALLIES, MOST_TALLIED_PEGS = 4, 12
DRAWS = 4000  # from a model, to see what it expects of each tally
TELLING = 0.1  # nats a code that a tally must promise, since the habit is then grown again
STEADY = 0.6  # a sum is steady if it has under this share of the usual variance

Found = tuple[float, int, list[int]]  # the evidence, the modulus, and a weight for each peg


def landmarks(codes: np.ndarray, colors: int) -> list[Trait]:
    """What a quick look shows: the codes that the samples lie near, and the sum that varies least."""
    counts = np.array([np.bincount(column, minlength=colors) for column in codes.T])
    first, second = np.argsort(-counts, axis=1, kind="stable").T[:2]  # each peg's commonest colours
    names = [name_of("agreement", first), name_of("reds", first), name_of("reds", second)]
    return [trait_named(name, codes.shape[1], colors) for name in [*names, *steadiest_sum(codes)]]


def steadiest_sum(codes: np.ndarray) -> Iterator[str]:
    """The last principal component of the colours, taken as numbers, with its weights made whole."""
    covariance = np.atleast_2d(np.cov(codes.T))
    variances, directions = np.linalg.eigh(covariance)
    if variances[0] < STEADY * variances.mean():
        direction = directions[:, 0] / max(directions[:, 0], key=abs)
        weights = min(
            (np.rint(direction * largest).astype(int) for largest in range(1, 9)),
            key=lambda each: each @ covariance @ each / (each @ each) + 0.002 * variances.mean() * each.max(),
        )
        yield name_of("gap", [round(np.median(codes @ weights)), *weights])


def remainders(codes: np.ndarray, chances: np.ndarray) -> list[Trait]:
    """The weighted sums whose remainders a habit foretells worst. `chances` is its [colour, peg, code]."""
    colors, pegs = chances.shape[:2]
    found = [
        each
        for modulus in {colors, *(each for each in MODULI if each < colors)}
        for last in range(1, modulus)
        if modulus % last == 0  # any other last weight gives a multiple of one of these sums
        for peg in range(2, pegs)
        for each in uneven_sums(codes, chances[:, peg], peg, last, modulus)
    ]
    return [
        trait_named(name_of(kind, [modulus, *weights]), pegs, colors)
        for _, modulus, weights in sorted(found, reverse=True)[:MOST_REMAINDERS]
        for kind in ("remainder", "moving remainder")
    ]


def uneven_sums(codes: np.ndarray, chances: np.ndarray, peg: int, last: int, modulus: int) -> Iterator[Found]:
    """The two best sums of three pegs or more that end at `peg`, with the weight `last`.

    Take a remainder as a point on a circle. Where a sum has no pattern, the samples' points cancel out.
    A Fourier transform adds the points up for every choice of the earlier pegs' weights at once.
    """
    pegs = codes.shape[1]
    sums = MOST_SUMS if modulus ** (pegs - 1) <= MOST_SUMS else MOST_SUMS // pegs
    first = max(peg - int(math.log(sums, modulus)), 0)
    points = np.exp(-2j * np.pi * last * np.arange(len(chances)) / modulus)
    expected = points @ chances
    table = np.zeros((modulus,) * (peg - first), np.complex64)
    np.add.at(table, tuple(codes[:, first:peg].T % modulus), points[codes[:, peg]] - expected)
    noise = 1 + max((1 - abs(expected) ** 2).sum(), np.vdot(table, table).real)
    evidence = abs(fft.fftn(table, overwrite_x=True)).ravel() ** 2 / np.float32(noise) - math.log(table.size)

    places = np.flatnonzero(evidence > max(LEAST_EVIDENCE, evidence.max() / 2))
    weights = np.zeros((len(places), pegs), int)
    weights[:, first:peg], weights[:, peg] = np.column_stack(np.unravel_index(places, table.shape)), last
    weights[weights > modulus // 2] -= modulus
    terms = np.count_nonzero(weights, axis=1)
    evidence = evidence[places] * (1 - 0.02 * terms)  # of sums that say the same, the shortest wins
    for best in np.argsort(-evidence, kind="stable")[:2]:
        if terms[best] > 2:
            yield evidence[best], modulus, weights[best].tolist()


def tallies(codes: np.ndarray, model: Model, rng: np.random.Generator) -> list[Trait]:
    """The tallies whose values most set the samples apart from codes that the model draws."""
    if model.pegs > MOST_TALLIED_PEGS:
        return []
    found: dict[float, str] = {}  # of tallies that say the same, the first stays
    for name, values in finished(np.vstack([codes, model.draw(DRAWS, rng)]), model.colors):
        seen, drawn = (np.bincount(each, minlength=MOST_ANSWERS) for each in np.split(values, [len(codes)]))
        expected = (drawn + 0.1) * len(codes) / DRAWS
        evidence = seen @ np.log((seen + 0.1) / expected) - LEAST_EVIDENCE * (1 + np.count_nonzero(seen) / 2)
        found.setdefault(round(float(evidence), 3), name)
    best = [each for each in sorted(found)[-MOST_TALLIES:] if each > TELLING * len(codes)]
    return [trait_named(found[each], model.pegs, model.colors) for each in best]
