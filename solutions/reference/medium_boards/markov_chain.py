"""Samples codes that fit the replies, or nearly, by Markov chain Monte Carlo (the Metropolis algorithm).

Score a code against every guess so far. Its *energy* is the sum of the squared differences from the real
replies, so a consistent code has energy 0. The chain holds one code, and keeps proposing small changes to
it. It accepts every change that lowers the energy, and one that raises it with the probability
exp(-rise / temperature). In the long run it visits each code in proportion to exp(-energy / temperature),
times the code's prior probability.

A cold chain stays close to the consistent codes, but gets stuck. So the temperature is raised whenever
too few of the proposals are accepted.

Read more: "Markov chain Monte Carlo", in the chapter "Sampling methods" of the notes of Stanford's CS228.
"""

import math
from typing import NamedTuple

import numpy as np

from compiling import njit
from history import History
from pegboard import Code, score
from prior import Prior

STEPS, SNAPSHOTS = 20_000, 50  # in one run of the chain
ACCEPTANCE = 0.03  # the share of proposals below which the chain is warmed
COLDEST = 0.04  # the lowest temperature, for each peg. A longer code has more ways to get stuck.
MOST_FOUND = 20  # consistent codes that one run records
VECTOR = 16  # the processor handles this many turns at once, so the tables are padded to a multiple of it


class State(NamedTuple):
    """The chain's code, and the history laid out so that a change is quick to score against every guess."""

    code: np.ndarray  # [peg]
    counts: np.ndarray  # [colour]: how many of the code's pegs have it
    red_errors: np.ndarray  # [turn]: the reds that the code would get, less the real ones
    total_errors: np.ndarray  # [turn]: the same for red + white
    reds: np.ndarray  # [peg, colour, turn]: 1 if that colour on that peg earns a red
    totals: np.ndarray  # [colour, count, turn]: 1 if one more peg of that colour adds to the total


class MarkovChain:
    def __init__(self, prior: Prior, rng: np.random.Generator) -> None:
        self.prior, self.rng = prior, rng
        self.pegs, self.colors = prior.pegs.shape
        self.code = np.array(rng.integers(self.colors, size=self.pegs), np.uint8)
        self.temperature = self.coldest = COLDEST * max(self.pegs, 12)
        self.consistent: set[Code] = set()  # those that the chain has come across
        self.condition_on([])

    def condition_on(self, history: History) -> None:
        """From now on, look for codes that fit these replies."""
        turns = max(math.ceil(len(history) / VECTOR), 1) * VECTOR
        reds = np.zeros((self.pegs, self.colors, turns), np.int16)
        totals = np.zeros((self.colors, self.pegs, turns), np.int16)
        red_errors, total_errors = np.zeros((2, turns), np.int16)
        for turn, (guess, reply) in enumerate(history):
            reds[np.arange(self.pegs), guess, turn] = 1
            totals[:, :, turn] = np.bincount(guess, minlength=self.colors)[:, None] > np.arange(self.pegs)
            own = score(guess, self.code.tolist())
            red_errors[turn], total_errors[turn] = own.red - reply.red, sum(own) - sum(reply)
        counts = np.bincount(self.code, minlength=self.colors).astype(np.uint8)
        self.state = State(self.code, counts, red_errors, total_errors, reds, totals)
        for guess, reply in reversed(history):
            self.consistent = {code for code in self.consistent if score(guess, code) == reply}

    def run(self) -> np.ndarray:
        """Take some steps. Return the codes that the chain held at evenly spaced moments, a code to a row."""
        dice = self.rng.integers(2**16, size=(STEPS, 2), dtype=np.uint16)
        tolerances = self.rng.standard_exponential(STEPS, np.float32)
        snapshots = np.empty((SNAPSHOTS, self.pegs), np.uint8)
        found = np.empty((MOST_FOUND, self.pegs), np.uint8)
        accepted, count = metropolis(
            self.state, self.prior, self.temperature, dice, tolerances, snapshots, found
        )
        self.consistent.update(map(tuple, found[:count].tolist()))
        if accepted < ACCEPTANCE * STEPS:
            self.temperature *= 1.01
        else:
            self.temperature = max(self.temperature / 1.01, self.coldest)
        return snapshots


@njit(fastmath=True, error_model="numpy")
def metropolis(
    state: State,
    prior: Prior,
    temperature: float,
    dice: np.ndarray,
    tolerances: np.ndarray,
    snapshots: np.ndarray,
    found: np.ndarray,
) -> tuple[int, int]:
    """Propose a change for each row of dice. Return how many were accepted, and how many codes were found.

    One step in four recolours a peg. The others swap two pegs, which leaves all the totals as they are.
    A change is accepted if its rise in energy is within its step's tolerance, as in `small_boards.annealing`.
    """
    code, counts, red_errors, total_errors, reds, totals = state
    pegs, colors, turns = reds.shape
    red_energy = total_energy = np.int32(0)
    accepted = count = 0
    for turn in range(turns):
        red_energy += red_errors[turn] ** 2
        total_energy += total_errors[turn] ** 2
    gap = len(dice) // len(snapshots)
    for snapshot in range(len(snapshots)):
        for step in range(np.uint64(snapshot * gap), np.uint64((snapshot + 1) * gap)):
            is_swap = step & np.uint64(3) != 0
            peg, other = pick(dice[step, 0], pegs), pick(dice[step, 1], pegs)
            old = code[peg]
            new = code[other] if is_swap else np.uint8(pick(dice[step, 1], colors))
            if new == old:
                continue
            old_count, new_count = np.uint8(counts[old] - 1), counts[new]  # without this peg

            # Sums are kept to 32 bits, so that the processor does many turns at once.
            new_red_energy = new_total_energy = np.int32(0)
            prior_gain = prior.pegs[peg, new] - prior.pegs[peg, old]
            if is_swap:
                prior_gain += prior.pegs[other, old] - prior.pegs[other, new]
                new_total_energy = np.int32(total_energy)
                for turn in range(turns):
                    gained = reds[peg, new, turn] + reds[other, old, turn]
                    lost = reds[peg, old, turn] + reds[other, new, turn]
                    error = np.int16(red_errors[turn] + gained - lost)
                    new_red_energy = np.int32(new_red_energy + error * error)
            else:
                prior_gain += prior.counts[new, new_count + 1] - prior.counts[new, new_count]
                prior_gain += prior.counts[old, old_count] - prior.counts[old, old_count + 1]
                for turn in range(turns):
                    error = np.int16(red_errors[turn] + reds[peg, new, turn] - reds[peg, old, turn])
                    new_red_energy = np.int32(new_red_energy + error * error)
                    gained, lost = totals[new, new_count, turn], totals[old, old_count, turn]
                    error = np.int16(total_errors[turn] + gained - lost)
                    new_total_energy = np.int32(new_total_energy + error * error)
            rise = new_red_energy + new_total_energy - red_energy - total_energy
            if rise > temperature * (tolerances[step] + prior_gain):
                continue

            recolor(state, peg, new)
            if is_swap:
                recolor(state, other, old)
            red_energy, total_energy, accepted = new_red_energy, new_total_energy, accepted + 1
            if red_energy + total_energy == 0 and count < len(found):
                copy_row(code, found, count)
                count += 1
        copy_row(code, snapshots, snapshot)
    return accepted, count


@njit(inline="always")
def pick(die: int, choices: int) -> np.uint64:
    """Turn a random 16-bit number into one of so many choices."""
    return np.uint64((die * choices) >> 16)


@njit
def recolor(state: State, peg: np.integer, new: np.integer) -> None:
    """Change one peg, and keep the counts and the errors right."""
    code, counts, red_errors, total_errors, reds, totals = state
    old = code[peg]
    counts[old] -= 1
    old_count, new_count = counts[old], counts[new]
    for turn in range(len(red_errors)):
        red_errors[turn] += reds[peg, new, turn] - reds[peg, old, turn]
        total_errors[turn] += totals[new, new_count, turn] - totals[old, old_count, turn]
    counts[new] += 1
    code[peg] = new


@njit
def copy_row(code: np.ndarray, table: np.ndarray, row: int) -> None:
    """table[row] = code, which Numba would take seconds to compile."""
    for peg in range(len(code)):
        table[row, peg] = code[peg]
