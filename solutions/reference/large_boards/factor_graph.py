"""Estimates the *marginal probability* of each colour at each peg, by loopy belief propagation.

The unknowns, or *variables*, are each peg's colour and each colour's count. Three kinds of constraint, or
*factor*, tie them together:

    a reply's reds    so many of the pegs have the colour that was guessed there
    a reply's total   red + white, which depends on the counts alone
    a colour's count  is the number of pegs that have that colour

Each factor sends a *message* to each of its variables: how well each value would explain the factor, given
what all the other factors say. A variable's probabilities are in proportion to the product of its messages.
The messages depend on each other, so they are updated in turn, again and again. That would be exact if the
graph had no loops. Here it has many, and the result is an approximation that occasionally goes astray.

Read more: "Sum-product message passing" and "Loopy belief propagation", in the chapter on the junction tree
algorithm in the notes of Stanford's course CS228.
"""

import numpy as np

from large_boards.messages import TINY, update_counts, update_reds, update_totals
from pegboard import Code, Reply
from prior import Prior

TOTAL_NOISE = 0.018  # a variance, for each peg. Totals overlap, and would be counted twice if taken as exact
MOST_TOTALS = 40  # that one sweep updates. They are slow, and say little that is new late in a game.
PRIOR_COUNTS = 8  # with a prior on the counts, this many are told apart beyond the largest that was guessed


class FactorGraph:
    """What up to `capacity` replies say about the secret."""

    def __init__(self, prior: Prior, capacity: int) -> None:
        self.pegs, self.colors = prior.pegs.shape
        self.turns = 0
        self.guesses = np.zeros((capacity, self.pegs), np.uint16)
        self.guess_counts = np.zeros((capacity, self.colors), np.int16)  # of each colour in each guess
        self.largest_counts = np.zeros(self.colors, np.intp)  # of each colour in any guess
        self.reds, self.totals = np.zeros((2, capacity), np.intp)
        self.restart(prior)

    def restart(self, prior: Prior) -> None:
        """Start the messages afresh, from this prior. The replies are kept."""
        self.prior, self.has_prior = prior, not prior.is_uniform
        self.red_messages = np.ones(self.guesses.shape)  # [turn, peg], about the colour guessed there
        self.total_messages = np.zeros(self.guesses.shape)  # logarithms, laid out as update_totals explains
        self.count_messages = np.ones((self.colors, self.pegs))  # [colour, peg]
        self.count_logs = prior.counts.copy()  # [colour, count]: the prior's, plus the totals' messages
        self.marginals = normalized(np.exp(prior.pegs))  # [peg, colour]

    def add(self, guess: Code, reply: Reply) -> None:
        counts = np.bincount(guess, minlength=self.colors)
        self.guesses[self.turns], self.guess_counts[self.turns] = guess, counts
        self.reds[self.turns], self.totals[self.turns] = reply.red, reply.red + reply.white
        self.largest_counts = np.maximum(self.largest_counts, counts)
        self.turns += 1

    def sweep(self, rng: np.random.Generator) -> None:
        """Update the messages once, in a random order."""
        weights, sums = self.marginals, np.ones(self.pegs)
        order = rng.permutation(self.turns)
        update_reds(weights, sums, self.guesses, self.reds, self.red_messages, order)

        # No total tells apart the counts from the largest guessed upwards, so they share one entry.
        widths = self.largest_counts + 1
        if self.has_prior:
            widths = np.minimum(widths + PRIOR_COUNTS, self.pegs + 1)
        count_weights = update_counts(weights, sums, self.count_logs, widths, self.count_messages)
        noise = TOTAL_NOISE * self.pegs
        replies = self.guess_counts, self.totals
        update_totals(
            count_weights, self.count_logs, widths, *replies, self.total_messages, order[:MOST_TOTALS], noise
        )
        self.marginals = self.product_of_messages()

    def product_of_messages(self) -> np.ndarray:
        """The marginals, worked out afresh as a sum of logarithms.

        A sweep keeps a running product, but that can't be trusted for long. Many small messages take it
        below what a float can hold, and it is then wrong for good, even after those messages have recovered.
        """
        played = slice(self.turns)
        cells = self.guesses[played] + self.colors * np.arange(self.pegs)  # flat indices into [peg, colour]
        from_reds = np.bincount(cells.ravel(), np.log(self.red_messages[played]).ravel(), self.marginals.size)
        logs = self.prior.pegs + from_reds.reshape(self.pegs, self.colors) + np.log(self.count_messages.T)
        return normalized(np.exp(logs - logs.max(axis=1, keepdims=True)))

    def is_consistent(self, code: np.ndarray) -> bool:
        """Whether this code would have given every reply so far."""
        played, counts = slice(self.turns), np.bincount(code, minlength=self.colors)
        reds = (self.guesses[played] == code).sum(axis=1)
        totals = np.minimum(self.guess_counts[played], counts).sum(axis=1)
        return np.array_equal(reds, self.reds[played]) and np.array_equal(totals, self.totals[played])


def normalized(weights: np.ndarray) -> np.ndarray:
    """Each row scaled to add up to 1. No entry is allowed to reach 0, from where it could never return."""
    return np.maximum(weights / weights.sum(axis=1, keepdims=True), TINY)
