"""Commands that play solvers under the referee."""

import threading
from contextlib import suppress
from pathlib import Path

from autograder.cli.declaring import (
    DRY_RUN,
    Ending,
    Group,
    Options,
    argument,
    at_most_one_of,
)
from autograder.course import Course, UserError
from pegboard.checks.report import printable

group = Group()


@group.command(
    argument("entry", type=Path, metavar="ENTRY", help="a .py file, a notebook, or a folder with player.py"),
    argument("--pegs", type=int, required=True, metavar="P"),
    argument("--colors", type=int, required=True, metavar="C"),
    argument("--games", type=int, metavar="N", help="default: 100, or every code of --secrets"),
    argument("--seed", type=int, default=0, metavar="S", help="for the random codes (default: 0)"),
    argument("--secrets", type=Path, metavar="FILE", help="play these codes, not random ones"),
    argument(
        "--samples", type=Path, metavar="FILE", help="the codes that the player gets as chooser.samples"
    ),
    argument(
        "--cpu",
        type=float,
        default=1.0,
        metavar="S",
        help="CPU seconds a game; 0 means no limit (default: 1)",
    ),
    argument("--json", action="store_true", help="print every game"),
)
def bench(o: Options) -> Ending:
    """Play one entry under the referee."""
    from autograder.tournament.bench import as_json, bench, in_words

    games = bench(o.entry, o.pegs, o.colors, o.games, o.seed, o.secrets, o.samples, o.cpu)
    return as_json(games) if o.json else in_words(games), True


@group.command(
    argument("folder", type=Path, metavar="FOLDER", nargs="?", help="default: the collected hand-ins"),
    argument(
        "--event", default="trial", metavar="NAME", help="each event has its own codes (default: trial)"
    ),
    at_most_one_of(
        argument("--reveal", action="store_true", help="name the finalists, and from now on every entry"),
        argument(
            "--live", action="store_true", help="have the finalists play the short programme for the podium"
        ),
        argument("--stage", action="store_true", help="do the same as a full-screen show in a browser"),
        argument(
            "--penalty", nargs=2, metavar=("TEAM", "POINTS"), help="change a team's penalty at dry-run-1"
        ),
        argument("--marks", action="store_true", help="write the final's marks into the gradebook"),
    ),
    DRY_RUN,
)
def tournament(options: Options) -> Ending:
    """Play the collected players, or the entries in a folder. A stopped event goes on where it was."""
    from autograder.tournament.event import FINAL, Event

    event = Event(options.event, options.folder)
    if options.penalty:
        team, points = options.penalty
        with suppress(ValueError):  # the event says what a penalty may be
            points = float(points.replace(",", "."))
        return event.set_penalty(team, points), True
    if options.marks:
        if options.event != FINAL:
            raise UserError("only the final gives marks: add --event final")
        return event.write_marks(), True
    if options.reveal:
        return printable(f"The finalists: {', '.join(event.reveal())}"), True
    if options.stage:
        event.open_stage()
        print("The stage stays open until you press Ctrl-C.", flush=True)
        with suppress(KeyboardInterrupt):
            threading.Event().wait()
        return f"To show it again, open {event.home / 'stage.html'}", True
    standings = event.play_live() if options.live else event.play()
    return f"{standings}\n\n{event.notes()}", not standings.status


@group.command()
def samples(options: Options) -> Ending:
    """Write the test choosers' samples, which the project's handout includes."""
    from autograder.hidden_choosers import write_samples

    return write_samples(Course.here()), True
