"""`pegboard bench`: plays one entry under the referee."""

import json
import math
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, stdev

from filelock import FileLock

from autograder.authoring.kit_files import STAFF_PLAYER, the_kit
from autograder.course import UserError
from autograder.course.digests import digest
from autograder.grading.confinement import Confinement, Method, confine
from pegboard import Chooser, Game, Limits, random_codes, read_codes
from pegboard.checks.report import printable
from pegboard.referee import UNIFORM, Referee
from pegboard.running.child import Sandbox
from pegboard.running.program import Program, program_of

USUAL_GAMES = 100
MOST_GAMES = 1_000_000
CACHE = "/tmp/compiled"  # as the child sees it


def bench(
    entry: Path,
    pegs: int,
    colors: int,
    games: int | None,
    seed: int,
    secrets: Path | None,
    samples: Path | None,
    cpu: float,
) -> list[Game]:
    if games is not None and not 1 <= games <= MOST_GAMES:
        raise UserError(f"--games must be from 1 to {MOST_GAMES:,}, not {games}")
    codes = (
        read_codes(secrets, pegs, colors)
        if secrets
        else random_codes(pegs, colors, games or USUAL_GAMES, seed)
    )
    if games and games > len(codes):
        raise UserError(f"--games asks for {games} games, but {secrets} holds {len(codes)} codes")
    chooser = Chooser(samples.stem, tuple(read_codes(samples, pegs, colors))) if samples else UNIFORM
    program, limits = program_of(entry), Limits(cpu=cpu)
    confinement = confine(Path.cwd())
    with _keeping_compiled(program, confinement) as command, warnings.catch_warnings(record=True) as said:
        played = list(Referee(program, colors, chooser, limits, Sandbox(command)).series(codes[:games]))
    for message in filter(None, [confinement.warning, *(each.message for each in said)]):
        print(message, file=sys.stderr)
    return played


@contextmanager
def _keeping_compiled(program: Program, confinement: Confinement) -> Iterator[tuple[str, ...]]:
    """The command that confines a program. The kit's own staff player gets a folder for Numba's cache.

    No other code may write outside its sandbox, and that includes a staff player that has been edited.
    """
    command, own = confinement.command, the_kit().root / STAFF_PLAYER
    with ExitStack() as held:
        if confinement.method == Method.BUBBLEWRAP and program == program_of(own):
            cache = own / "__pycache__" / f"numba-{digest(program.files.values())[:16]}"
            with suppress(OSError):  # the kit is read-only, or another run is using the cache
                cache.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(cache.with_suffix(".lock"), timeout=0))
                command += ("--bind", str(cache), CACHE, "--setenv", "NUMBA_CACHE_DIR", CACHE)
        yield command


def as_json(games: list[Game]) -> str:
    return json.dumps({"games": [asdict(game) for game in games]})


def in_words(games: list[Game]) -> str:
    guesses = [len(game.guesses) for game in games if game.solved]
    lines = [f"Solved {len(guesses)} of {len(games)} games."]
    if guesses:
        error = (
            f" (standard error {stdev(guesses) / math.sqrt(len(guesses)):.3f})" if len(guesses) > 1 else ""
        )
        lines.append(f"Guesses: mean {fmean(guesses):.3f}{error}, most {max(guesses)}, total {sum(guesses)}")
    times = [game.cpu for game in games]
    lines.append(f"CPU a game: mean {fmean(times):.4f} s, most {max(times):.4f} s")
    losses = Counter(game.reason for game in games if not game.solved)
    return printable(
        "\n".join(lines + [f"Lost {count}: {reason}" for reason, count in losses.most_common(5)])
    )
