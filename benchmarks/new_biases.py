"""Biases that were made up after the learner's last change, by a model that had not seen the learner.

To tune the learner on them is to spend them: move them to `known_biases`, and make up others.
"""

import numpy as np

from benchmarks.code_tables import (
    COLORS,
    PEGS,
    SHAPE,
    Weights,
    by_name,
    counts,
    different,
    how_many,
    pegs,
    scaled,
    smudged,
    steps,
)


def fresh_steps() -> Weights:
    """The seven steps round the colour wheel, from each peg to the next, are all different."""
    turns = steps() % COLORS
    return np.all([(turns[:peg] != turns[peg]).all(axis=0) for peg in range(1, PEGS - 1)], axis=0)


def necklace() -> Weights:
    """Of all its rotations, the code comes first in the dictionary."""
    number = np.arange(COLORS**PEGS, dtype=np.int32)
    turned = (number % COLORS**at * COLORS ** (PEGS - at) + number // COLORS**at for at in range(1, PEGS))
    return np.all([number <= each for each in turned], axis=0)


def bus_timetable() -> Weights:
    """If colour c comes back, it next does so exactly c % 3 + 1 pegs later."""
    kept = np.ones(COLORS**PEGS, bool)
    for peg in range(PEGS - 1):
        again, wait = pegs()[peg + 1 :] == pegs()[peg], pegs()[peg] % 3
        first = again & (np.arange(len(again), dtype=np.int8)[:, None] == wait)
        early = again & (np.arange(len(again), dtype=np.int8)[:, None] < wait)
        kept &= ~again.any(axis=0) | (first.any(axis=0) & ~early.any(axis=0))
    return kept


def square_product() -> Weights:
    """With the colours numbered 1 to 8, the pegs multiply to a perfect square."""
    twos, threes = how_many(counts()[[1, 5, 7]]), how_many(counts()[[2, 5]])
    return (twos | threes | counts()[4] | counts()[6]) % 2 == 0


def lift_ride() -> Weights:
    """A lift that calls at the pegs' floors in turn, and returns to the first, travels exactly 14 floors."""
    return how_many(abs(steps())) + abs(pegs()[0] - pegs()[-1]) == 14


def goalposts() -> Weights:
    """Some colour stands only at pegs 1 and 5, 2 and 7, 3 and 6 or 4 and 8, with higher pegs between."""
    kept = np.zeros(COLORS**PEGS, bool)
    for left, right in (0, 4), (1, 6), (2, 5), (3, 7):
        posts = (pegs()[left] == pegs()[right]) & (how_many(pegs() == pegs()[left]) == 2)
        kept |= posts & (pegs()[left + 1 : right] > pegs()[left]).all(axis=0)
    return kept


def same_tune() -> Weights:
    """The second half rises, falls and rests just as the first does, and the halves share no colour."""
    alike = (np.sign(steps()[:3]) == np.sign(steps()[4:])).all(axis=0)
    return alike & np.all([(pegs()[4:] != peg).all(axis=0) for peg in pegs()[:4]], axis=0)


def painted_cube() -> Weights:
    """On the corners of a cube, pegs that share an edge differ, and just four colours are used."""
    edges = [(pegs() != pegs()[np.arange(PEGS) ^ bit]).all(axis=0) for bit in (1, 2, 4)]
    return np.all(edges, axis=0) & (different() == 4)


def head_count() -> Weights:
    """The third peg counts the pegs lower than the last, and just one of colours 1 and 6 appears."""
    return (pegs()[2] == how_many(pegs() < pegs()[-1])) & ((counts()[1] > 0) != (counts()[6] > 0))


def pivot_or_comb() -> Weights:
    """Three fifths are lower before peg 5 and higher after; in the rest, pegs 2, 3, 6 and 8 agree."""
    pivot = (pegs()[:4] < pegs()[4]).all(axis=0) & (pegs()[5:] > pegs()[4]).all(axis=0)
    return 0.6 * scaled(pivot) + 0.4 * scaled((pegs()[[2, 5, 7]] == pegs()[1]).all(axis=0))


def weather_vane() -> Weights:
    """If the ends rise, the inner pegs have the first's parity; if not, they match the last modulo 3."""
    inner, first, last = pegs()[1:-1], pegs()[0], pegs()[-1]
    return np.where(first < last, (inner % 2 == first % 2).all(axis=0), (inner % 3 == last % 3).all(axis=0))


def long_division() -> Weights:
    """The code is the first eight octal digits of a fraction with a denominator up to 40; 8% are smudged."""
    weights = np.zeros(COLORS**PEGS, np.float32)
    for below in range(2, 41):
        weights[np.arange(below) * COLORS**PEGS // below] += 1 / below
    return smudged(weights, 0.08)


def brush_strokes() -> Weights:
    """A random code gets three strokes, each painting two to four pegs in a row in one random colour."""
    table = np.ones(SHAPE, np.float32)
    for _ in range(3):
        canvas, table = table, np.zeros(SHAPE, np.float32)
        for span in (tuple(range(at, at + size)) for size in (2, 3, 4) for at in range(PEGS + 1 - size)):
            shape = (COLORS ** span[0], COLORS ** len(span), -1)
            plain = slice(None, None, (shape[1] - 1) // (COLORS - 1))
            table.reshape(shape)[:, plain] += canvas.reshape(shape).sum(axis=1, keepdims=True)
    return table.ravel()


def shared_light() -> Weights:
    """Each peg is a mix of red, green and blue light, and one light never changes. A tenth are smudged."""
    steady = np.bitwise_or.reduce(pegs() ^ pegs()[0], axis=0) != COLORS - 1
    return smudged(steady, 0.1)


def stutter() -> Weights:
    """Reciting 3, 0, 6, 2, 7, 4, 1, 5 from anywhere, a speaker often stalls or skips, and seldom strays."""
    place = np.argsort([3, 0, 6, 2, 7, 4, 1, 5]).astype(np.int8)
    moves = np.array([0.22, 0.5, 0.18, 0.02, 0.02, 0.02, 0.02, 0.02], np.float32)
    return moves[np.diff(place[pegs()], axis=0) % COLORS].prod(axis=0)


def bingo() -> Weights:
    """Five pegs in a row hold five consecutive colours, in any order. A sixth are uniform instead."""
    masks = np.uint8(1) << pegs().astype(np.uint8)
    held = (np.bitwise_or.reduce(masks[at : at + 5], axis=0) for at in range(4))
    lines = np.any([each == 31 << low for each in held for low in range(4)], axis=0)
    return 5 / 6 * scaled(lines) + 1 / 6 / COLORS**PEGS


NEW = by_name(
    fresh_steps,
    necklace,
    bus_timetable,
    square_product,
    lift_ride,
    goalposts,
    same_tune,
    painted_cube,
    head_count,
    pivot_or_comb,
    weather_vane,
    long_division,
    brush_strokes,
    shared_light,
    stutter,
    bingo,
)
