"""Commands that play solvers under the referee."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from autograder.cli.running import PATH, Report, Step, at_most_one, dry_run_option, keep_marks_private
from autograder.course import Course, UserError
from pegboard.checks.report import printable

step = Step(help="Hold a tournament")


@step.command()
def samples() -> Report:
    """Write the test choosers' samples, which the project's handout includes."""
    from autograder.hidden_choosers import write_samples

    return write_samples(Course.here()), True


@step.command()
@click.argument("entry", type=PATH)
@click.option("--pegs", type=int, required=True, metavar="P")
@click.option("--colors", type=int, required=True, metavar="C")
@click.option("--games", type=int, metavar="N", help="Default: 100, or every code of --secrets.")
@click.option("--seed", default=0, metavar="S", help="For the random codes (default: 0).")
@click.option("--secrets", type=PATH, metavar="FILE", help="Play these codes, not random ones.")
@click.option(
    "--samples", type=PATH, metavar="FILE", help="The codes that the player gets as chooser.samples."
)
@click.option("--cpu", default=1.0, metavar="S", help="CPU seconds a game. 0 means no limit (default: 1).")
@click.option("--json", is_flag=True, help="Print every game.")
def bench(
    entry: Path,
    pegs: int,
    colors: int,
    games: int | None,
    seed: int,
    secrets: Path | None,
    samples: Path | None,
    cpu: float,
    json: bool,
) -> Report:
    """Play one entry under the referee: a .py file, a notebook, or a folder with player.py."""
    from autograder.tournament.bench import as_json, bench, in_words

    keep_marks_private()
    played = bench(entry, pegs, colors, games, seed, secrets, samples, cpu)
    return as_json(played) if json else in_words(played), True


@step.command()
@click.argument("folder", type=PATH, required=False)
@click.option(
    "--event", "name", default="trial", metavar="NAME", help="Each event has its own codes (default: trial)."
)
@click.option("--reveal", is_flag=True, help="Name the finalists, and from now on every entry.")
@click.option("--live", is_flag=True, help="Have the finalists play the short programme for the podium.")
@click.option("--stage", is_flag=True, help="Do the same as a full-screen show in a browser.")
@click.option("--penalty", nargs=2, metavar="TEAM POINTS", help="Change a team's penalty at dry-run-1.")
@click.option("--marks", is_flag=True, help="Write the final's marks into the gradebook.")
@dry_run_option
def tournament(
    folder: Path | None,
    name: str,
    reveal: bool,
    live: bool,
    stage: bool,
    penalty: tuple[str, str] | None,
    marks: bool,
) -> Report:
    """Play the collected players, or the entries in a folder. A stopped event goes on where it was."""
    from autograder.tournament.event import FINAL, Event

    at_most_one(reveal=reveal, live=live, stage=stage, penalty=penalty, marks=marks)
    if not marks:
        keep_marks_private()
    event = Event(name, folder)
    if penalty:
        points: Any = penalty[1]
        with suppress(ValueError):  # the event says what a penalty may be
            points = float(points.replace(",", "."))
        return event.set_penalty(penalty[0], points), True
    if marks:
        if name != FINAL:
            raise UserError("only the final gives marks: add --event final")
        return event.write_marks(), True
    if reveal:
        return printable(f"The finalists: {', '.join(event.reveal())}"), True
    if stage:
        event.open_stage()
        print("The stage stays open until you press Ctrl-C.", flush=True)
        with suppress(KeyboardInterrupt):
            threading.Event().wait()
        return f"To show it again, open {event.home / 'stage.html'}", True
    standings = event.play_live() if live else event.play()
    return f"{standings}\n\n{event.notes()}", not standings.status
