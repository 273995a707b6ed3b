"""The bias model: a probability for every code.

A *habit* makes a code peg by peg. Each colour on offer gets a score, the sum of one weight from each of the
habit's *tables*, and a chance in proportion to exp(score). A table crosses a few traits. Since each peg's
chances add up to 1, a code's probability is exact and cheap, and so is drawing one.

A *model* is a mixture of habits, with a share for repeating a remembered code, perhaps smudged. A habit
without tables is uniform.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from bias_offer import Offer
from bias_traits import Trait
from numba import njit
from scipy.special import logsumexp

BATCH = 200_000  # colours times codes in one array, so that it stays in the processor's cache


@dataclass(frozen=True)
class Table:
    """Weights for some combinations of the traits' answers. Every other combination has the weight 0."""

    traits: tuple[Trait, ...]
    cells: np.ndarray  # the combinations, as flat indices
    weights: np.ndarray
    variance: float  # of the weights, before the samples were seen
    seen: np.ndarray  # how often the samples were in each cell
    expected: np.ndarray  # how often the habit's earlier tables foretold

    @cached_property
    def dense(self) -> np.ndarray:
        weights = np.zeros(math.prod(shape_of(self.traits)), np.float32)
        weights[self.cells] = self.weights
        return weights


Habit = tuple[Table, ...]


@dataclass(frozen=True)
class Model:
    pegs: int
    colors: int
    habits: tuple[Habit, ...]
    shares: np.ndarray  # of the habits. What they leave of 1 goes to the remembered codes.
    remembered: np.ndarray  # [code, peg]
    smudge: float = 0  # the chance that a peg of a remembered code is drawn anew

    @property
    def is_uniform(self) -> bool:
        return not any(self.habits) and not len(self.remembered)

    def log_chances(self, codes: np.ndarray) -> np.ndarray:
        """The natural logarithm of the probability of each code, given a code to a row."""
        logs = np.logaddexp.reduce(np.log(self.shares)[:, None] + habit_logs(self.habits, codes, self.colors))
        if not len(self.remembered):
            return logs
        if self.smudge:
            recalled = recall_logs(red_counts(codes, self.remembered), self.smudge, self.colors)
            return np.logaddexp(logs, math.log(1 - self.shares.sum()) + recalled)
        known, wanted = np.sort(keys_of(self.remembered)), keys_of(codes)
        times = known.searchsorted(wanted, "right") - known.searchsorted(wanted, "left")
        with np.errstate(divide="ignore"):
            return np.logaddexp(logs, np.log((1 - self.shares.sum()) * times / len(known)))

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Codes as the chooser would make them, a code to a row."""
        *counts, repeats = rng.multinomial(count, [*self.shares, 0])  # the last takes what is left
        recalled = self.remembered[rng.integers(max(len(self.remembered), 1), size=repeats)]
        anew = rng.integers(self.colors, size=recalled.shape, dtype=np.int16)
        parts = [np.where(rng.random(recalled.shape) < self.smudge, anew, recalled)]
        for habit, number in zip(self.habits, counts, strict=True):
            for rows in batches(np.zeros((number, self.pegs), np.int16), self.colors):
                for peg in range(self.pegs):
                    [logs] = offer_logs([habit], Offer(rows[:peg], self.colors))
                    rows[peg] = pick(np.exp(logs), rng)
                parts.append(rows.T)
        return np.vstack(parts)[rng.permutation(count)]


def mixture(pegs: int, colors: int, habits: Sequence[Habit] = ((),), shares: Sequence[float] = (1,)) -> Model:
    """A model that remembers no codes. By default it is the uniform one."""
    return Model(pegs, colors, tuple(habits), np.divide(shares, sum(shares)), np.empty((0, pegs), np.int16))


def traits_in(habit: Habit) -> list[Trait]:
    return [trait for table in habit for trait in table.traits]


def shape_of(traits: Sequence[Trait]) -> list[int]:
    return [len(trait.phrases) for trait in traits]


def cells_of(traits: Sequence[Trait], answers: Sequence[np.ndarray]) -> np.ndarray:
    """The flat index of each combination of answers."""
    cells = np.zeros((), np.int32)
    for size, answer in zip(shape_of(traits), answers, strict=True):
        cells = cells * size + answer
    return cells


def log_softmax(scores: np.ndarray) -> np.ndarray:
    """Log chances in proportion to exp(score), down each column."""
    scores = scores - scores.max(axis=0)
    return scores - np.log(np.exp(scores).sum(axis=0))


def likeliest_shares(logs: np.ndarray) -> np.ndarray:
    """The shares of a mixture's parts, by EM, from the log chances [part, code]."""
    chances, shares = np.exp(log_softmax(logs)), np.ones(len(logs))
    for _ in range(50):
        shares = shares * (chances / (shares @ chances)).mean(axis=1) + 1e-12
    return shares


def pick(chances: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A row for each column, drawn by the chances in that column."""
    return (chances[:-1].cumsum(axis=0) <= rng.random(chances.shape[1])).sum(axis=0)


def offer_logs(habits: Sequence[Habit], offer: Offer) -> list[np.ndarray]:
    """For each habit, [colour, code]: the log chance that the next peg has that colour."""
    answers = cache(lambda trait: trait.answers(offer))
    logs = []
    for habit in habits:
        scores = np.zeros((len(offer.color), offer.rows.shape[1]), np.float32)
        for table in habit:
            scores += table.dense.take(cells_of(table.traits, [*map(answers, table.traits)]))
        logs.append(log_softmax(scores))
    return logs


def habit_logs(habits: Sequence[Habit], codes: np.ndarray, colors: int) -> np.ndarray:
    """[habit, code]: the log chance that the habit makes the code."""
    parts = [np.zeros((len(habits), 0))]
    for rows in batches(codes, colors):
        columns = np.arange(rows.shape[1])
        parts.append(np.zeros((len(habits), len(columns))))
        for peg, row in enumerate(rows):
            parts[-1] += [logs[row, columns] for logs in offer_logs(habits, Offer(rows[:peg], colors))]
    return np.hstack(parts)


def recall_logs(counts: np.ndarray, smudge: float, colors: int) -> np.ndarray:
    """The log chance of each code as a smudged memory, from its `red_counts`."""
    reds, changed = np.arange(counts.shape[1]), smudge / colors
    by_reds = reds * math.log(1 - smudge + changed) + reds[::-1] * math.log(changed)
    return logsumexp(by_reds, b=counts / counts.sum(axis=1, keepdims=True), axis=1)


def red_counts(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """[code, n]: how many of the other codes agree with it on exactly n pegs."""
    different, times = np.unique(others, axis=0, return_counts=True)
    rows, counts = np.array(different.T, np.int16, order="C"), np.zeros((len(codes), codes.shape[1] + 1))
    return count_reds(
        np.array(codes, np.int16, order="C"), rows, times, np.empty(len(times), np.uint16), counts
    )


@njit
def count_reds(
    codes: np.ndarray, rows: np.ndarray, times: np.ndarray, reds: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    for code in range(len(codes)):
        for other in range(len(reds)):
            reds[other] = 0
        for peg in range(len(rows)):
            color = codes[code, peg]
            for other in range(len(reds)):
                reds[other] += rows[peg, other] == color
        for other in range(len(reds)):
            counts[code, reds[other]] += times[other]
    return counts


def batches(codes: np.ndarray, colors: int) -> list[np.ndarray]:
    """The codes a few thousand at a time, a peg to a row."""
    step = BATCH // colors
    return [np.array(codes[at : at + step].T, np.int16, order="C") for at in range(0, len(codes), step)]


def keys_of(codes: np.ndarray) -> np.ndarray:
    """Each code as one value that NumPy can sort and compare."""
    return np.ascontiguousarray(codes, np.int16).view(f"S{2 * codes.shape[1]}").ravel()
