"""Finds the codes that fit every reply so far, by meeting in the middle.

Testing all ten billion codes at 10x10 is out of the question. But a code is a left half and a right half,
and there are only 100,000 of each. A code's reds are the sum of its halves' reds. So the halves are kept in
groups, such that a left and a right half give the right reds for every guess exactly when they are in the
same group. Only those pairs are tested on their totals (red + white).

Read more: "Meet in the middle", in A. Laaksonen, Competitive Programmer's Handbook, chapter 5.
"""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.extending import intrinsic

from compiling import njit
from pegboard import Code, Reply

MOST_PEGS = 32  # a peg of a guess is a bit of a 32-bit mask
MOST_COLORS = 255  # a colour is a byte
MOST_HALVES = 600_000
MOST_PAIRS = 300_000_000  # tested in one pass


@dataclass(frozen=True)
class Sample:
    """ConsistentCodes codes in random order, a code to a row."""

    codes: np.ndarray
    share: float  # the probability that a consistent code had of being drawn: 1 if these are all of them

    @property
    def estimate(self) -> float:
        """How many consistent codes there are."""
        return len(self.codes) / self.share


@dataclass(frozen=True)
class Halves:
    """Left or right halves of codes, a half to a column."""

    rows: np.ndarray  # [peg, half]: the colour
    masks: np.ndarray  # [turn, half]: the pegs of that turn's guess that the half matches in colour
    groups: np.ndarray  # [half], in rising order

    def only(self, chosen: np.ndarray) -> "Halves":
        return Halves(self.rows.take(chosen, axis=1), self.masks.take(chosen, axis=1), self.groups[chosen])

    def reds(self, pegs: Code) -> np.ndarray:
        return (self.rows == np.array(pegs, np.uint8)[:, None]).sum(axis=0, dtype=np.uint8)

    def color_masks(self, guess: Code, from_below: bool) -> np.ndarray:
        """For each half, a bit mask of the guess's pegs that it matches in colour.

        The mask has a run of bits for each colour, as long as the guess's count of it. Left halves set bits
        from the low end of a run and right halves from the high end. They overlap only when the run is
        full. So the number of bits in (left mask | right mask) is the total that the whole code gets.
        """
        masks, start = np.zeros(len(self.groups), np.uint32), 0
        for color in set(guess):
            run = guess.count(color)
            matched = np.minimum((self.rows == color).sum(axis=0, dtype=np.uint8), run)
            masks |= ((np.uint32(1) << matched) - 1) << (start if from_below else start + run - matched)
            start += run
        return masks


class ConsistentCodes:
    """The codes that fit the replies so far."""

    def __init__(self, left: Halves, right: Halves, totals: tuple[int, ...] = ()) -> None:
        self.left, self.right, self.totals = left, right, totals

    def after(self, guess: Code, reply: Reply) -> "ConsistentCodes":
        """Those of the codes that also fit this reply."""
        left, right, middle = self.left, self.right, len(self.left.rows)
        # Split each group by the reds that a left half lacks and a right half has. Labels are spaced so
        # that a left half with too many reds meets no right half.
        spacing = len(guess) + 1
        lefts = left.groups * spacing + (middle + reply.red - left.reds(guess[:middle]))
        rights = right.groups * spacing + (middle + right.reds(guess[middle:]))
        labels = (left.groups[-1] + 2) * spacing
        shared = np.bincount(lefts, minlength=labels) * np.bincount(rights, minlength=labels) > 0
        return ConsistentCodes(
            regroup(left, lefts, shared, left.color_masks(guess, from_below=True)),
            regroup(right, rights, shared, right.color_masks(guess, from_below=False)),
            (*self.totals, reply.red + reply.white),
        )

    def sample(self, wanted: int, deadline: float, rng: np.random.Generator) -> Sample:
        """About `wanted` of the codes, or fewer, even none, to finish before process_time() is `deadline`.

        Each group's right halves are cut into slices, and each left half is tested with one of them.
        The first pass has thin slices. It shows how thick the next one's must be, and how long it will take.
        """
        left, right = self.left, self.right
        sizes = np.bincount(right.groups)
        first, partners = (sizes.cumsum() - sizes)[left.groups], sizes[left.groups]
        pairs, totals = int(partners.sum()), np.array(self.totals, np.uint32)
        slice_choices, found = rng.random(len(first)), np.empty((4 * wanted, 2), np.intp)
        slices = math.ceil(pairs / wanted)
        while True:
            began = time.perf_counter()
            count = match_totals(
                left.masks, right.masks, totals, first, partners, slice_choices, slices, found
            )
            passes_left = (deadline - time.process_time()) / max(time.perf_counter() - began, 1e-6)
            growth = min(wanted / (count + 3), passes_left, MOST_PAIRS * slices / pairs, 50)
            if slices == 1 or growth < 1.5:
                break
            slices = max(int(slices / growth), 1)
        lefts, rights = found[rng.permutation(min(count, len(found)))].T
        share = len(found) / max(count, len(found)) / slices
        if share == 1:  # no other half will ever be needed
            self.left, self.right = left.only(np.unique(lefts)), right.only(np.unique(rights))
        codes = np.vstack([left.rows.take(lefts, axis=1), right.rows.take(rights, axis=1)])
        return Sample(codes.T.copy(), share)


def is_small_enough(pegs: int, colors: int) -> bool:
    """Whether codes of this size have few enough halves."""
    return pegs <= MOST_PEGS and colors <= MOST_COLORS and colors ** math.ceil(pegs / 2) <= MOST_HALVES


def every_code(pegs: int, colors: int, rng: np.random.Generator) -> ConsistentCodes:
    """The consistent codes before the first guess."""

    def halves(length: int) -> Halves:
        count = colors**length
        rows = np.indices([colors] * length, np.uint8).reshape(length, count)
        in_order = Halves(rows, np.empty((0, count), np.uint32), np.zeros(count, np.intp))
        return in_order.only(rng.permutation(count))

    return ConsistentCodes(halves(pegs - pegs // 2), halves(pegs // 2))


def regroup(halves: Halves, labels: np.ndarray, shared: np.ndarray, masks: np.ndarray) -> Halves:
    """The halves whose label both sides have, with their new groups and one more row of masks."""
    kept = np.flatnonzero(shared[labels])
    groups = (shared.cumsum() - 1)[labels]
    keys = groups[kept].astype(np.min_scalar_type(shared.sum()))  # NumPy sorts small integers much faster
    regrouped = Halves(halves.rows, np.vstack([halves.masks, masks]), groups)
    return regrouped.only(kept[keys.argsort(kind="stable")])


@njit
def match_totals(
    left_masks: np.ndarray,
    right_masks: np.ndarray,
    totals: np.ndarray,
    first: np.ndarray,
    partners: np.ndarray,
    slice_choices: np.ndarray,
    slices: int,
    found: np.ndarray,
) -> int:
    """Test each left half with one slice of its partners. Count the pairs that pass, and fill `found`."""
    misses = np.zeros(right_masks.shape[1], np.uint32)
    count = 0
    for left in range(len(first)):
        chosen = int(slice_choices[left] * slices)
        begin = np.uint64(first[left] + partners[left] * chosen // slices)  # unsigned indices vectorise
        end = np.uint64(first[left] + partners[left] * (chosen + 1) // slices)
        for turn in range(len(totals)):
            mask, total = left_masks[turn, left], totals[turn]
            for right in range(begin, end):
                union = np.uint32(mask | right_masks[turn, right])
                misses[right] |= bit_count(union) ^ total  # type: ignore[call-arg]
        for right in range(begin, end):
            if misses[right] == 0:
                if count < len(found):
                    found[count, 0], found[count, 1] = left, right
                count += 1
            misses[right] = 0
    return count


@intrinsic
def bit_count(_context: Any, number: Any) -> Any:
    """int.bit_count, which Numba lacks, as the processor's own instruction."""
    return number(number), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])
