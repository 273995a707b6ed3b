"""Plays one entry on one round. This runs in a worker, which may be on another machine."""

import json
import os
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pegboard
from autograder.course import ENGINE
from autograder.course.digests import digest
from autograder.grading.confinement import Method, confine
from pegboard import Chooser, Code, Game, Limits
from pegboard.referee import Referee, until_forfeit
from pegboard.running.child import MachineFault, Sandbox
from pegboard.running.program import Program

FORFEITED = "Forfeited: the player had passed a limit in too many games."
COURSES_FILES = ("graders", "template")  # the folders of `autograder` that differ between a clone and a wheel


class Score(NamedTuple):
    """A game without its guesses."""

    solved: bool
    guesses: int
    cpu: float
    reason: str

    @classmethod
    def of(cls, game: Game) -> "Score":
        return cls(game.solved, len(game.guesses), game.cpu, game.reason)


@dataclass(frozen=True)
class Series:
    """All that a worker needs. It reads none of the course's files."""

    program: Program
    secrets: list[Code]
    colors: int
    chooser: Chooser
    limits: Limits
    forfeit_after: int
    memory_mb: int
    root: Path  # of the course, to hide it where it is there
    confinement: Method  # on the machine that holds the event
    feed: Path | None = None  # a file for each score as soon as its game ends


@dataclass(frozen=True)
class Played:
    scores: list[Score]
    guesses: list[tuple[Code, ...]]
    printed: bool


@cache
def kit_digest() -> str:
    """Tells one version of the kit's code from another. A process keeps the one that it first had."""
    files = [
        (path.relative_to(package), path)
        for package in (Path(pegboard.__file__).parent, ENGINE)
        for path in sorted(package.rglob("*.py"))
    ]
    return digest(path.read_text("utf-8") for name, path in files if name.parts[0] not in COURSES_FILES)


def play(series: Series) -> Played:
    command, warning, method = confine(series.root)
    if method.is_weaker_than(series.confinement):
        raise MachineFault(f"a worker can't confine the players as this machine does. {warning}")
    sandbox = Sandbox(command, series.memory_mb, for_marks=True)
    try:
        return _play(series, sandbox)
    except MachineFault:  # perhaps the machine's doing; if it happens again, it counts as the player's
        return _play(series, replace(sandbox, for_marks=False))


def _play(series: Series, sandbox: Sandbox) -> Played:
    referee, games = Referee(series.program, series.colors, series.chooser, series.limits, sandbox), []
    with open(series.feed or os.devnull, "w", encoding="ascii") as feed:
        for game in until_forfeit(referee.series(series.secrets), series.forfeit_after):
            games.append(game)
            print(json.dumps(Score.of(game)), file=feed, flush=True)
    games += [Game(secret, (), False, 0.0, FORFEITED) for secret in series.secrets[len(games) :]]
    return Played([Score.of(game) for game in games], [game.guesses for game in games], referee.printed)
