"""What a feature gets to look at: the pegs so far, and a candidate colour for the next peg.

Asking about one code and one colour at a time would be far too slow in Python. So a `NextPeg` holds
thousands of unfinished codes and all the colours at once, and NumPy's broadcasting gives a value for every
pair. Features call it `x`, as the input of a model usually is.

Read more: "Broadcasting", in the NumPy user guide.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np


class NextPeg:
    """Every candidate colour for many unfinished codes. Arrays are [colour, code], or broadcast to that."""

    def __init__(self, rows: np.ndarray, colors: int) -> None:
        self.rows = rows  # [earlier peg, code]: the colour
        self.position = len(rows)  # of the next peg, from 0
        self.color = np.arange(colors, dtype=np.int16)[:, None]  # the candidates

    def at(self, peg: int) -> np.ndarray:
        """The colour of an earlier peg, or -1 if it is not one."""
        return self.rows[peg] if 0 <= peg < self.position else np.full(self.rows.shape[1], -1, np.int16)

    def back(self, steps: int) -> np.ndarray:
        """The colour of the peg so many steps before the next."""
        return self.at(self.position - steps)

    @cached_property
    def matches(self) -> np.ndarray:
        """[earlier peg, colour, code]: whether that peg has that colour."""
        return self.rows[:, None] == self.color

    @cached_property
    def uses(self) -> np.ndarray:
        """How many earlier pegs have the candidate colour."""
        return self.matches.sum(axis=0, dtype=np.int16)

    @cached_property
    def runs(self) -> tuple[np.ndarray, np.ndarray]:
        """The length of the run that the next peg would end, and of the longest run then."""
        run, longest = np.zeros((2, *self.uses.shape), np.int16)
        for match in self.matches:
            run = (run + 1) * match
            longest = np.maximum(longest, run)
        return run + 1, np.maximum(longest.max(axis=0), run + 1)

    @cached_property
    def step_codes(self) -> "NextPeg":
        """The steps round the colours from each peg to the next, as if those were the codes."""
        return NextPeg(np.diff(self.rows, axis=0) % len(self.color), len(self.color))

    def by_step(self, values: np.ndarray) -> np.ndarray:
        """Values computed on `step_codes`, each put with the colour that its step leads to."""
        steps = (self.color - self.back(1)) % len(self.color)
        return np.take_along_axis(values, steps, 0) * (self.position > 0)

    def repeated_stretch(self) -> np.ndarray:
        """The length of the longest stretch that ends with the next peg and has been there before."""
        lengths = np.zeros_like(self.rows)  # [peg, code]: how far the pegs before it match the latest ones
        for row in self.rows[1:]:
            lengths[1:] = (lengths[:-1] + 1) * (self.rows[:-1] == row)
        return ((lengths[:, None] + 1) * self.matches).max(axis=0, initial=0)

    def since_last_use(self) -> np.ndarray:
        """How many pegs back the colour was last used, or 0 if it is new."""
        distances = np.zeros_like(self.uses)
        for peg, match in enumerate(self.matches):
            distances[match] = self.position - peg
        return distances

    def count_steps(self, test: np.ufunc) -> np.ndarray:
        """How many pegs pass a test against the peg before them, with the next peg."""
        earlier = test(self.rows[1:], self.rows[:-1]).sum(axis=0)
        return earlier + test(self.color, self.back(1)) * (self.position > 0)

    def sum_over_colors(self, worth: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The sum of worth(count) over the colours, with the next peg."""
        before = worth(self.uses).astype(np.int16)
        return before.sum(axis=0, dtype=np.int16) - before + worth(self.uses + 1)
