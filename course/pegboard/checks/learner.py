"""The work under test in 05-bias-learning, whose functions take and return models."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pegboard.checks.expectations import CheckFailed, expect_solved
from pegboard.checks.subject import Subject
from pegboard.choosers import Chooser
from pegboard.referee import Game, Limits, Referee
from pegboard.rules import Code, all_codes

Model = dict[Code, float]

PATIENCE = 6  # learning may take this many times as long as an ordinary call

# A child's arguments are literals and its results are JSON, so neither can be a function or a dict of codes.
ADAPTER = """
def _as_pairs(*arguments):
    import builtins, collections.abc
    given = [vars(builtins)[each] if builtins.isinstance(each, builtins.str) else each for each in arguments]
    result = {name}(*given)
    return {{"pairs": [*result.items()]}} if builtins.isinstance(result, collections.abc.Mapping) else result
"""


class Learner(Subject):
    """The same work with more time, without its data files, and with samples for its games."""

    def __init__(self, subject: Subject) -> None:
        self.work = subject.program
        modules = {name: data for name, data in self.work.files.items() if name.endswith((".py", ".pyc"))}
        source = f"{self.work.source}\n{ADAPTER.format(name=self.work.name)}"
        program = replace(self.work, source=source, name="_as_pairs", files=modules)
        cpu, elapsed = PATIENCE * subject.cpu, PATIENCE * subject.elapsed
        super().__init__(program, subject.seed, subject.sandbox, cpu, elapsed)
        self.limits = Limits(cpu=subject.cpu, elapsed=subject.elapsed, prepare=elapsed)

    def show(self, *arguments: object) -> str:
        shown = (each if isinstance(each, str) else _shortened(repr(each)) for each in arguments)
        return f"{self.work.name}({', '.join(shown)})"

    def table(self, *arguments: object) -> dict[Any, float]:
        """The dict of numbers that a call returns. An argument that is a string names a built-in function."""
        result = self.plain_call(*arguments)
        try:
            return {
                tuple(key) if isinstance(key, list) else key: value + 0.0 for key, value in result["pairs"]
            }
        except (TypeError, KeyError, ValueError, OverflowError):
            returned = f"{self.show(*arguments)}\n    returned: {result!r:.200}"
            raise CheckFailed(f"{returned}\nReturn a dict whose values are numbers.") from None

    def model(self, pegs: int, colors: int, *arguments: object) -> Model:
        """The model that a call returns. It must give every code a chance."""
        model, call = self.table(*arguments), self.show(*arguments)
        if model.keys() != set(all_codes(pegs, colors)):
            raise CheckFailed(f"{call}\nThe model's keys must be all the codes of size {pegs}x{colors}.")
        for code, chance in model.items():
            if not chance > 0:
                raise CheckFailed(f"{call}\nIt gives {code} a probability of {chance}. Is the smoothing 0?")
        if not math.isclose(total := sum(model.values()), 1, abs_tol=1e-4):
            raise CheckFailed(f"{call}\nThe probabilities add up to {total:.4g}, not 1.")
        return model

    def games(self, samples: Sequence[Code], secrets: Sequence[Code], colors: int) -> Iterator[Game]:
        """Games against a chooser with these samples. Each must be won."""
        chooser = Chooser("unseen", tuple(samples))
        referee = Referee(self.work, colors, chooser, self.limits, self.sandbox, self.idle)
        for game in referee.series(secrets):
            expect_solved(game, colors)
            yield game


def _shortened(text: str) -> str:
    return text if len(text) <= 200 else f"{text[:60]}...{text[-1]}"
