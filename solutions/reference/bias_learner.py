"""Learns a bias model from samples, and from nothing else.

A fifth of the samples are held out. The rest fit one habit, and then mixtures that start from several
groupings. A model replaces a simpler one only if it is clearly better on the held-out samples. The winner is
then fitted again to all of them.
"""

import math
from collections.abc import Sequence

import numpy as np
from bias_choices import Choices
from bias_clusters import groupings
from bias_discovery import landmarks, remainders, tallies
from bias_fitting import fit
from bias_growing import grow
from bias_memory import DOUBT, with_memory
from bias_model import (
    Habit,
    Model,
    habit_logs,
    likeliest_shares,
    log_softmax,
    mixture,
    pick,
    traits_in,
)

from pegboard import Code, time_left

FEWEST_SAMPLES = 10
LARGEST = 128  # pegs, or colours
MOST_OFFERS = 400_000  # pegs times colours times the samples that are used
SMALLEST_GROUP = 6
SEARCHES = 3  # for remainders and tallies. Each looks at what the last one's habit leaves unexplained.


def learn(samples: Sequence[Code] | np.ndarray, pegs: int, colors: int, stop_at: float = -math.inf) -> Model:
    """The same samples give the same model, unless time_left() falls to `stop_at` and cuts the search."""
    rng = np.random.default_rng(0)
    every = rng.permutation(np.array(samples, np.int16).reshape(len(samples), pegs))
    codes = every[: MOST_OFFERS // (pegs * colors)]
    uniform = mixture(pegs, colors)
    if len(codes) < FEWEST_SAMPLES or max(pegs, colors) > LARGEST or colors == 1:
        return uniform
    held_out, training = np.split(codes, [len(codes) // 5])
    best = best_on(held_out, Trainer(training, colors, stop_at, rng))
    if best.log_chances(held_out).mean() < uniform.log_chances(held_out).mean() - 0.1:
        best = uniform
    elif time_left() > stop_at:
        best = Trainer(codes, colors, stop_at, rng).extended(best)
    return with_memory(best, every)


def best_on(held_out: np.ndarray, trainer: "Trainer") -> Model:
    """One habit, or a mixture if that is clearly better on the held-out codes."""

    def better(old: Model, new: Model) -> Model:
        gains = new.log_chances(held_out) - old.log_chances(held_out)
        return new if gains.mean() > 0.02 + gains.std() / math.sqrt(len(gains)) else old

    single = trainer.single()
    logs = single.log_chances(trainer.codes)
    by_surprise = [(logs < np.quantile(logs, 0.4)).astype(int)] if logs.std() > 0.5 else []
    starts = [*by_surprise, *groupings(trainer.codes, trainer.colors, trainer.rng)]
    if rivals := [trainer.from_groups(labels) for labels in starts if time_left() > trainer.stop_at]:
        rival = max(rivals, key=lambda model: model.log_chances(held_out).sum())
        return better(single, better(rival, trainer.from_groups(trainer.assign(rival))))
    return single


class Trainer:
    """Fits mixtures by stochastic EM: deal the codes out among the habits, fit each to its own, repeat."""

    def __init__(self, codes: np.ndarray, colors: int, stop_at: float, rng: np.random.Generator) -> None:
        self.codes, self.colors, self.stop_at, self.rng = codes, colors, stop_at, rng
        self.choices = Choices.of(codes, colors)

    def single(self) -> Model:
        """One habit for all the codes. The formulas that it takes are on offer to later habits too."""
        choices, habit = self.choices.plus(landmarks(self.codes, self.colors)), Habit()
        for search in range(SEARCHES):
            if time_left() <= self.stop_at:
                break
            chances = np.exp(fit(habit, choices)[1]).reshape(choices.taken.shape)
            new = remainders(self.codes, chances)
            if search:
                new += tallies(self.codes, self.mixed([habit]), self.rng)
            new = [trait for trait in new if trait not in choices.traits]
            if new or not search:
                choices = choices.plus(new)
                habit = grow(choices, self.stop_at)
            if not habit or (search and not set(new) & set(traits_in(habit))):
                break
        self.choices = self.choices.plus(traits_in(habit))
        return self.settled([habit])

    def from_groups(self, labels: np.ndarray) -> Model:
        """A mixture with a new habit for each group."""
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        groups = [group for group in groups if len(group) >= SMALLEST_GROUP]
        return self.settled([self.grown((), self.choices.only(group)) for group in groups])

    def extended(self, model: Model) -> Model:
        """The model, with any further tables that these codes support."""
        groups = self.groups(model)
        return self.settled([self.grown(habit, choices, len(groups) <= 3) for habit, choices in groups])

    def grown(self, habit: Habit, choices: Choices, widely: bool = False) -> Habit:
        return grow(choices.plus(landmarks(choices.codes, self.colors)), self.stop_at, habit, widely)

    def settled(self, habits: list[Habit]) -> Model:
        model = self.mixed(habits)
        for _ in range(4):
            if model.shares.max() < 0.99 and time_left() > self.stop_at:
                model = self.mixed([fit(habit, choices)[0] for habit, choices in self.groups(model)])
        return model

    def mixed(self, habits: list[Habit]) -> Model:
        """These habits and the uniform one, in their likeliest shares."""
        habits = [*filter(None, habits), ()]
        shares = likeliest_shares(habit_logs(habits, self.codes, self.colors))
        shares[-1] += DOUBT / len(self.codes)
        return mixture(self.codes.shape[1], self.colors, habits, shares.tolist())

    def assign(self, model: Model) -> np.ndarray:
        """For each code, a habit drawn by the chance that it made the code."""
        logs = np.log(model.shares)[:, None] + habit_logs(model.habits, self.codes, self.colors)
        return pick(np.exp(log_softmax(logs)), self.rng)

    def groups(self, model: Model) -> list[tuple[Habit, Choices]]:
        labels = self.assign(model)
        groups = [(habit, np.flatnonzero(labels == label)) for label, habit in enumerate(model.habits)]
        groups = [(habit, group) for habit, group in groups if len(group) >= SMALLEST_GROUP]
        return [(habit, self.choices.only(group).plus(traits_in(habit))) for habit, group in groups]
