"""Experiments: several solvers play the same codes under the referee, and the results make one table."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import TYPE_CHECKING

from tqdm import tqdm

from pegboard.choosers import Chooser, drawn_codes, example_chooser
from pegboard.progress import progress_bar
from pegboard.referee import DEFAULT_LIMITS, UNIFORM, Game, Limits, Referee
from pegboard.rules import Code, as_code, check_size
from pegboard.running.program import Entry, Program, name_of, program_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Trial:
    """The secrets that every solver meets at one size, from one chooser."""

    pegs: int
    colors: int
    chooser: Chooser
    secrets: list[Code]


def compare(
    *solvers: Entry,
    sizes: Iterable[tuple[int, int]] = ((4, 6),),
    choosers: Iterable[str | Chooser] = ("uniform",),
    games: int = 20,
    seed: int | str = 0,
    limits: Limits = DEFAULT_LIMITS,
    give_up_after: int | None = 3,
) -> "pd.DataFrame":
    """Play every solver on the same codes. Return a row for each size, chooser and solver.

    A solver is a function such as `solve(colors, length, chooser)`, or the path of an entry.
    A size is a pair (pegs, colors). A chooser is "uniform", the name of an example chooser, or a
    Chooser with samples: some of those become the secrets, and the solver is shown only the rest.
    A solver that loses its first `give_up_after` games of a row is spared the others.

    The columns `mean`, `sd`, `low`, `high` and `worst` count the guesses of the solved games alone;
    `low` to `high` is the 95% confidence interval of the mean. `cpu`, `cpu_sd` and `cpu_worst` are
    seconds a game, lost games included. `reason` is the commonest reason for a loss.
    """
    import pandas as pd  # slow to load, and the tournament needs only `margin`

    if not solvers:
        raise ValueError("give at least one solver, as in compare(solve, sizes=[(4, 6)])")
    if not isinstance(limits, Limits):
        raise TypeError(f"limits must be a pegboard.Limits, not {limits!r:.60}")
    for name, number in ("games", games), ("give_up_after", 1 if give_up_after is None else give_up_after):
        if not hasattr(number, "__index__") or number < 1:
            raise ValueError(f"{name} must be a whole number from 1, not {number!r:.60}")
    programs = _named(solvers)
    choosers = [choosers] if isinstance(choosers, str | Chooser) else list(choosers)
    trials = [_trial(size, chooser, games, seed) for size in sizes for chooser in choosers]
    if not trials:
        raise ValueError("give at least one size and one chooser")
    rows = []
    with progress_bar(total=len(trials) * len(programs) * games, unit="game") as bar:
        for trial in trials:
            for name, program in programs.items():
                bar.set_description(f"{name}, {trial.pegs}x{trial.colors}, {trial.chooser.name}")
                rows.append(_row(name, trial, _play(program, trial, limits, give_up_after, bar)))
    return pd.DataFrame(rows)


def margin(deviation: float, count: int) -> float:
    """Half the width of the 95% confidence interval for a mean of `count` values, by Student's t."""
    if count < 2:
        return math.nan
    n = count - 1
    series = 1.96 + 2.372 / n + 2.823 / n**2 + 2.556 / n**3 + 1.589 / n**4  # within 0.002 from n = 4 on
    return {1: 12.706, 2: 4.303, 3: 3.182}.get(n, series) * deviation / math.sqrt(count)


def _named(solvers: Sequence[Entry]) -> dict[str, Program]:
    """The programs, by name. A name that comes again is numbered."""
    programs: dict[str, Program] = {}
    for place, solver in enumerate(solvers, start=1):
        program = program_of(solver)
        name = name_of(solver, program)
        programs[f"{name} ({place})" if name in programs else name] = program
    return programs


def _trial(size: tuple[int, int], chooser: str | Chooser, games: int, seed: int | str) -> Trial:
    if isinstance(size, str) or not hasattr(size, "__len__") or len(size) != 2:
        raise ValueError(
            f"sizes must be a list of (pegs, colors), such as [(4, 6)], but it holds {size!r:.60}"
        )
    pegs, colors = size
    check_size(pegs, colors)
    if chooser in ("uniform", UNIFORM):
        return Trial(pegs, colors, UNIFORM, drawn_codes("uniform", pegs, colors, games, f"secrets {seed}"))
    if isinstance(chooser, str):
        secrets = drawn_codes(chooser, pegs, colors, games, f"secrets {seed}")
        return Trial(pegs, colors, example_chooser(chooser, pegs, colors), secrets)
    if not isinstance(chooser, Chooser):
        raise TypeError(f"a chooser must be a name or a pegboard.Chooser, not {chooser!r:.60}")
    if len(chooser.samples) <= games:
        raise ValueError(f"{chooser.name} has {len(chooser.samples)} samples, too few to hold out {games}")
    try:
        codes = [as_code(code, pegs, colors) for code in chooser.samples]
    except ValueError as error:
        raise ValueError(f"a sample of {chooser.name} does not fit {pegs}x{colors}: {error}") from None
    random.Random(f"held out {seed}").shuffle(codes)
    return Trial(pegs, colors, replace(chooser, samples=tuple(codes[games:])), codes[:games])


def _play(program: Program, trial: Trial, limits: Limits, give_up_after: int | None, bar: tqdm) -> list[Game]:
    played = []
    for game in Referee(program, trial.colors, trial.chooser, limits).series(trial.secrets):
        played.append(game)
        bar.update()
        if len(played) == give_up_after and not any(each.solved for each in played):
            break
    bar.update(len(trial.secrets) - len(played))
    return played


def _row(solver: str, trial: Trial, games: list[Game]) -> dict[str, object]:
    guesses = [len(game.guesses) for game in games if game.solved]
    seconds = [game.cpu for game in games]
    mean, sd = fmean(guesses) if guesses else math.nan, _deviation(guesses)
    reasons = Counter(game.reason for game in games if not game.solved)
    return {
        "solver": solver,
        "pegs": trial.pegs,
        "colors": trial.colors,
        "chooser": trial.chooser.name,
        "games": len(games),
        "solved": len(guesses),
        "mean": mean,
        "sd": sd,
        "low": mean - margin(sd, len(guesses)),
        "high": mean + margin(sd, len(guesses)),
        "worst": max(guesses, default=math.nan),
        "cpu": fmean(seconds),
        "cpu_sd": _deviation(seconds),
        "cpu_worst": max(seconds),
        "reason": max(reasons, key=reasons.__getitem__, default=""),
    }


def _deviation(values: Sequence[float]) -> float:
    return stdev(values) if len(values) > 1 else math.nan
