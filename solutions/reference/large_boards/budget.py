"""Shares a game's CPU time out among the turns of belief propagation.

More sweeps of the messages give better estimates, but a game that runs out of time is lost. So the budget
times guesses and sweeps as they happen, keeps back enough for divide and conquer to finish in the worst
case, and gives each turn a share of the rest. On the largest boards a share is less than one sweep, and
several guesses go by between sweeps.

Read more: `factor_graph` explains what a sweep does.
"""

import statistics
import time

import numpy as np

from large_boards.factor_graph import FactorGraph
from pegboard import Code, Reply, mm_score, time_left

MOST_SWEEPS = 40  # for each guess
MARGIN = 0.05  # the share of a game's time that is never spent
HORIZON = 1.15  # times the usual guesses: the length of game to plan for
TAIL = 0.25  # times the usual guesses: however late it is, plan for this many more
HEAD_START = 10  # turns, so that the first ones get some time too


class Budget:
    def __init__(self, usual_guesses: int, fallback_guesses: int) -> None:
        self.usual_guesses, self.fallback_guesses = usual_guesses, fallback_guesses
        self.margin = MARGIN * min(time_left(), 10)
        self.guess_seconds: list[float] = []
        self.reserve = 0.0  # seconds for divide and conquer
        self.sweep_seconds = 0.0  # that the last sweep took
        self.credit = 0.0  # seconds that may be spent now

    def ask(self, guess: Code) -> Reply:
        """mm_score, timed."""
        began = time.process_time()
        reply = mm_score(guess)
        self.guess_seconds.append(time.process_time() - began)
        if len(self.guess_seconds) >= 5:  # the first calls are slow
            self.reserve = 1.5 * statistics.median(self.guess_seconds[-15:]) * self.fallback_guesses
        return reply

    def spare(self) -> float:
        return time_left() - self.margin - self.reserve

    def is_spent(self) -> bool:
        return self.spare() <= 0

    def can_afford(self, sweeps: int) -> bool:
        return self.spare() > sweeps * self.sweep_seconds

    def sweep(self, graph: FactorGraph, rng: np.random.Generator, extra: int = 0) -> int:
        """Spend this turn's share, after `extra` sweeps that it is not charged for. Return the sweeps made.

        A turn that overspends leaves a debt for the next.
        """
        self.credit = min(self.credit, 0) + self.spare() * self.share(graph.turns)
        sweeps = 0
        while sweeps < MOST_SWEEPS and (sweeps < extra or self.credit > 0) and self.can_afford(1):
            began = time.process_time()
            graph.sweep(rng)
            self.sweep_seconds = time.process_time() - began
            sweeps += 1
            if sweeps > extra:
                self.credit -= self.sweep_seconds
        return sweeps

    def share(self, turn: int) -> float:
        """This turn's share of the spare time.

        Later turns need more sweeps, and each takes longer, so shares grow with the square of the turn.
        """
        to_come = max(HORIZON * self.usual_guesses - turn, TAIL * self.usual_guesses)
        weights = (HEAD_START + turn + np.arange(to_come)) ** 2
        return weights[0] / weights.sum()
