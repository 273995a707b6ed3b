"""Plays the staff player's methods in the tests' own process, so that Numba compiles only once."""

import math

import pegboard.player
from in_process import play_game
from pegboard import Limits, random_codes, score
from pegboard.player import Seat
from pegboard.rules import as_code


def guesses_of(method, secret, colors, time_up_after=math.inf):
    """The game must be won, with legal guesses. The clock runs out after so many of them."""

    def watched():
        ask, guesses = pegboard.player.seat.ask, []

        def check_and_ask(guess):
            guesses.append(as_code(guess, len(secret), colors))
            assert len(guesses) <= Limits().guesses
            if len(guesses) >= time_up_after:
                pegboard.player.seat = Seat(check_and_ask, cpu_deadline=0)
            return ask(guess)

        pegboard.player.seat = Seat(check_and_ask, cpu_deadline=math.inf if time_up_after else 0)
        method()

    game = play_game(watched, secret)
    assert game.solved
    return list(game.guesses)


def random_history(pegs, colors, turns):
    """A secret, and its replies to random guesses."""
    secret, *guesses = random_codes(pegs, colors, turns + 1, seed=turns)
    return secret, [(guess, score(guess, secret)) for guess in guesses]
