"""What the parent and the child send each other."""

from typing import NamedTuple

QUESTIONS = 5  # on a sheet
FEWEST_QUESTIONS = 4  # with fewer, there is no sheet
FAILED = "failed"  # the outcome of a call that raised an exception or went on too long


class Call(NamedTuple):
    """One small call of the work."""

    name: str  # of the function or class, or empty for a run of the program as a script
    source: str = ""  # statements, of which the last gives the result
    typed: tuple[str, ...] = ()
    secret: tuple[int, ...] = ()  # for a player, which then makes at most so many guesses
    colors: int = 0
    guesses: int = 0
    samples: tuple[tuple[int, ...], ...] = ()
    outcome: str = ""  # the model answer's


class Question(NamedTuple):
    function: str  # that the code is from, if any
    code: str
    given: list[str]  # the values with which it starts, and the results of its calls
    asked: str
    answer: str
    trace: list[tuple[int, str]]  # each line that ran, and what it did
