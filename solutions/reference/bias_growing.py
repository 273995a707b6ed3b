"""Grows a habit, one table at a time.

Each round crosses every trait with the peg, the colour, both, and the tables so far. In each cell of each
crossing it compares how often the samples were *seen* there with how often the habit *expected* them. The
crossing with the most evidence becomes a table, if that pays for having searched so many.

The evidence is a Bayes factor. A cell is either as expected, or off by a factor with a gamma prior. Its
count is taken as Poisson, so the factor integrates out. A large table with little to say scores below 0.
"""

import math
from collections.abc import Iterator

import numpy as np
from bias_choices import Choices
from bias_fitting import fit
from bias_model import Habit, Table, shape_of
from bias_traits import Trait
from numba import njit

from pegboard import time_left

MOST_TABLES = 14
FINALISTS = 8
MOST_STEM_CELLS = 150  # under 256, since each stem keeps a byte for every offer
PRICE = 3.0  # nats of evidence that a table must show, and as much again for each of its traits
WORTHWHILE = 0.008  # nats a code: a smaller gain would not show in the guesses
# A prior is the gamma's shape, the variance of a weight to match, and the share of cells that are off.
PRIORS = [(0.3, 25.0, 0.03), (0.3, 25.0, 0.5), (2.0, 1.5, 0.15), (2.0, 1.5, 0.9), (12.0, 0.12, 0.9)]

Stem = tuple[Trait, ...]


def grow(choices: Choices, stop_at: float, habit: Habit = (), widely: bool = False) -> Habit:
    """Add tables until none is worth its price, or time_left() falls to `stop_at`.

    To search `widely` is to cross every pair of traits too, in the first round. That takes far longer.
    """
    search = Search(choices)
    habit, logs = fit(habit, choices)
    while len(habit) < MOST_TABLES and time_left() > stop_at:
        chances = np.exp(logs)
        in_time = (stem for stem in stems(habit, choices, widely) if time_left() > stop_at)
        found, widely = [each for stem in in_time for each in search.best_tables(stem, chances)], False
        finalists = {frozenset(table.traits): table for _, table in sorted(found, key=merit)}
        tried = [trial(table, choices, logs) for table in [*finalists.values()][-FINALISTS:]]
        leaders = sorted(tried, key=lambda each: each[0])[-3:]
        tried += [trial(half, choices, logs) for _, table in leaders for half in halves(table)]
        if not (worthwhile := [each for each in tried if each[0] >= WORTHWHILE * len(choices.codes)]):
            break
        _, table = max(worthwhile, key=merit)
        habit, logs = fit((*habit, table), choices)
    return habit


def merit(found: tuple[float, Table]) -> float:
    """A table's profit, discounted for its size. Taken early, a large table would hide several small ones."""
    profit, table = found
    return profit / (20 + len(table.cells)) ** 0.25


def trial(table: Table, choices: Choices, logs: np.ndarray) -> tuple[float, Table]:
    """Fit one more table alone. Its profit is what it adds to the log-likelihood, less what it costs."""
    [table], new_logs = fit((table,), choices, logs)
    precision = 1 + table.variance * np.minimum(table.seen, table.expected)
    cost = (table.weights**2 / table.variance + np.log(precision)).sum() / 2  # Laplace's approximation
    lateness = sum(map(choices.traits.index, table.traits)) / len(choices.traits)  # simple traits come first
    price = PRICE * (1 + len(table.traits)) + sum(trait.price for trait in table.traits) + lateness
    return (new_logs - logs) @ choices.taken.ravel() - cost - price, table


def halves(table: Table) -> Iterator[Table]:
    """The favoured cells alone, and the avoided ones. Chances add up to 1, so either may say it all."""
    favored = table.seen > table.expected
    for half in (favored, ~favored) if 0 < favored.sum() < len(favored) else ():
        cells, weights, seen, expected = (
            each[half] for each in (table.cells, table.weights, table.seen, table.expected)
        )
        yield Table(table.traits, cells, weights, table.variance, seen, expected)


def stems(habit: Habit, choices: Choices, widely: bool) -> Iterator[Stem]:
    """The combinations of traits that are worth crossing with one more."""
    peg, color = choices.traits[:2]
    found: list[Stem] = [(), (peg,), (color,), (peg, color)]
    found += [(trait,) for trait in choices.traits if widely]
    for table in habit[-4:]:
        found += [table.traits, table.traits[-1:], (peg, table.traits[-1])]
    for stem in {frozenset(stem): tuple(dict.fromkeys(stem)) for stem in found}.values():
        if math.prod(shape_of(stem)) <= MOST_STEM_CELLS:
            yield stem


class Search:
    """Weighs a stem's crossings with all the traits at once. A *column* is one answer of one trait."""

    def __init__(self, choices: Choices) -> None:
        self.choices, self.taken = choices, choices.taken.ravel()
        self.prices = np.array([trait.price for trait in choices.traits])
        self.starts = np.cumsum([0, *shape_of(choices.traits)])
        self.columns = np.array(choices.answers.reshape(len(choices.traits), -1).T, np.uint16, order="C")
        self.columns += self.starts[:-1].astype(np.uint16)  # [offer, trait]
        counts = np.arange(choices.taken[0].size)
        self.rising = {
            shape: np.append(0, np.log1p(counts / shape).cumsum()).astype(np.float32)
            for shape, _, _ in PRIORS
        }
        self.known: dict[Stem, tuple[np.ndarray, np.ndarray]] = {}

    def best_tables(self, stem: Stem, chances: np.ndarray) -> Iterator[tuple[float, Table]]:
        """The stem's two best crossings, each with its evidence less its price, if that is above 0."""
        if stem not in self.known:
            cells = self.choices.cells(stem).astype(np.uint8)
            self.known[stem] = cells, self.counts(stem, cells, self.taken)
        cells, seen = self.known[stem]
        expected = self.counts(stem, cells, chances)
        factors = {
            shape: rising.take(seen.astype(np.intp)) - (seen + shape) * np.log1p(expected / shape) + expected
            for shape, rising in self.rising.items()
        }
        odds = [factors[shape] + math.log(share / (1 - share)) for shape, _, share in PRIORS]
        by_column = [
            (np.maximum(each, 0) + np.log(1 + np.exp(-np.minimum(abs(each), 30))) + math.log(1 - share)).sum(
                0
            )
            for each, (_, _, share) in zip(odds, PRIORS, strict=True)
        ]
        evidence = np.add.reduceat(by_column, self.starts[:-1], axis=1)
        profits = evidence.max(axis=0) - self.prices - PRICE * (2 + len(stem)) - sum(t.price for t in stem)
        for trait in np.argsort(-profits, kind="stable")[:2]:
            prior, own = evidence[:, trait].argmax(), np.s_[:, self.starts[trait] : self.starts[trait + 1]]
            kept = np.flatnonzero((odds[prior][own] > 0) & (seen[own] + expected[own] > 0.5))
            if profits[trait] > 0 and len(kept):
                counts = seen[own].ravel()[kept], expected[own].ravel()[kept]
                shape, variance, _ = PRIORS[prior]
                weights = np.log((counts[0] + shape) / (counts[1] + shape), dtype=float)
                yield (
                    profits[trait],
                    Table((*stem, self.choices.traits[trait]), kept, weights, variance, *counts),
                )

    def counts(self, stem: Stem, cells: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        sums = np.zeros((math.prod(shape_of(stem)), self.starts[-1]), np.float32)
        return tally(cells, self.columns, amounts, sums)


@njit
def tally(cells: np.ndarray, columns: np.ndarray, amounts: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Add each offer's amount to sums[its cell of the stem, each of its columns]."""
    for offer in range(len(cells)):
        cell, amount = np.uint32(cells[offer]), amounts[offer]
        if amount > 1e-4:
            for trait in range(columns.shape[1]):
                sums[cell, columns[offer, trait]] += amount
    return sums
