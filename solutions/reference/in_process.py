"""Plays a game in this process, for studying one method at a time.

The referee runs a player in a new process, where Numba has to compile everything again and where nothing
can be inspected. The tour, the tests and the benchmarks use this instead. It enforces no limits.

Read more: tour.ipynb plays each method in this way.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress

import pegboard.player
from pegboard import Code, Game, Reply, score
from pegboard.player import GameOver, Seat


def play_game(method: Callable[[], object], secret: Code, cpu: float = math.inf) -> Game:
    """Call `method`, and answer its calls of mm_score. Its time_left() counts down from `cpu` seconds."""
    guesses: list[Code] = []

    def answer(guess: list[int]) -> Reply:
        guesses.append(tuple(guess))
        if guesses[-1] == secret:
            raise GameOver
        return score(guess, secret)

    began = time.process_time()
    pegboard.player.seat = Seat(answer, cpu_deadline=began + cpu)
    try:
        with suppress(GameOver):
            method()
    finally:
        pegboard.player.seat = Seat()
    solved = secret in guesses
    reason = "" if solved else "The method gave up."
    return Game(secret, tuple(guesses), solved, time.process_time() - began, reason)
