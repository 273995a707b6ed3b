"""What a trait gets to look at: the pegs so far, and the colour on offer."""

from collections.abc import Callable
from functools import cached_property

import numpy as np


class Offer:
    """Many unfinished codes, each offered every colour. Arrays are [colour, code], or broadcast to that."""

    def __init__(self, rows: np.ndarray, colors: int) -> None:
        self.rows, self.peg = rows, len(rows)  # rows[peg, code] is a colour
        self.color = np.arange(colors, dtype=np.int16)[:, None]

    def at(self, peg: int) -> np.ndarray:
        """The colour of an earlier peg, or -1 if it is not one."""
        return self.rows[peg] if 0 <= peg < self.peg else np.full(self.rows.shape[1], -1, np.int16)

    def back(self, steps: int) -> np.ndarray:
        return self.at(self.peg - steps)

    @cached_property
    def matches(self) -> np.ndarray:
        """[earlier peg, colour, code]: whether that peg has that colour."""
        return self.rows[:, None] == self.color

    @cached_property
    def uses(self) -> np.ndarray:
        return self.matches.sum(axis=0, dtype=np.int16)

    @cached_property
    def runs(self) -> tuple[np.ndarray, np.ndarray]:
        """The length of the run that the offer would end, and of the longest run then."""
        run, longest = np.zeros((2, *self.uses.shape), np.int16)
        for match in self.matches:
            run = (run + 1) * match
            longest = np.maximum(longest, run)
        return run + 1, np.maximum(longest.max(axis=0), run + 1)

    @cached_property
    def strides(self) -> "Offer":
        """The steps round the colours from each peg to the next, as if those were the codes."""
        return Offer(np.diff(self.rows, axis=0) % len(self.color), len(self.color))

    def by_stride(self, answers: np.ndarray) -> np.ndarray:
        """Answers about `strides`, each put with the colour that its step leads to."""
        return np.take_along_axis(answers, (self.color - self.back(1)) % len(self.color), 0) * (self.peg > 0)

    def echo(self) -> np.ndarray:
        """The length of the longest stretch that ends with the offer and has been there before."""
        lengths = np.zeros_like(self.rows)  # [peg, code]: how far the pegs before it match the latest ones
        for row in self.rows[1:]:
            lengths[1:] = (lengths[:-1] + 1) * (self.rows[:-1] == row)
        return ((lengths[:, None] + 1) * self.matches).max(axis=0, initial=0)

    def since(self) -> np.ndarray:
        """How many pegs back the colour was last used, or 0 if it is new."""
        distances = np.zeros_like(self.uses)
        for peg, match in enumerate(self.matches):
            distances[match] = self.peg - peg
        return distances

    def total(self, worth: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """A sum over the pegs, with the offer."""
        return worth(self.rows).sum(axis=0) + worth(self.color)

    def steps(self, test: np.ufunc) -> np.ndarray:
        """How many pegs pass a test against the peg before them, with the offer."""
        return test(self.rows[1:], self.rows[:-1]).sum(axis=0) + test(self.color, self.back(1)) * (
            self.peg > 0
        )

    def by_colors(self, worth: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """A sum over the colours of what their counts are worth, with the offer."""
        before = worth(self.uses).astype(np.int16)
        return before.sum(axis=0, dtype=np.int16) - before + worth(self.uses + 1)

    def highest(self) -> np.ndarray:
        return np.maximum(self.rows.max(axis=0, initial=0), self.color)

    def lowest(self) -> np.ndarray:
        return np.minimum(self.rows.min(axis=0, initial=len(self.color)), self.color)
