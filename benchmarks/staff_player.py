"""Measure the staff player, or a baseline, under the referee. Prints one Markdown row for each size.

python benchmarks/staff_player.py                              the table in docs/staff-player.md
python benchmarks/staff_player.py 8x8 12x8 --games 50 --cpu 2  other sizes and limits
python benchmarks/staff_player.py 4x6 --player colors_first    a baseline from the course's solutions
"""

import argparse
import json
import math
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from pegboard import Code, Game, Limits, all_codes, random_codes
from pegboard.referee import Referee
from pegboard.running.program import Program, from_cells, program_of

ROOT = Path(__file__).resolve().parents[1]
BASELINES = {  # function: the solved notebook that has it
    "every_code": "02-baselines/baselines.ipynb",
    "first_consistent": "02-baselines/baselines.ipynb",
    "colors_first": "02-baselines/baselines.ipynb",
    "sampler": "04-scaling/scaling.ipynb",
    "rao": "04-scaling/scaling.ipynb",
}
TABLE = {  # size: games, CPU seconds a game
    "4x6": (1296, 1),
    "5x8": (1000, 1),
    "6x9": (1000, 1),
    "8x8": (1000, 1),
    "10x10": (100, 1),
    "16x16": (100, 1),
    "30x12": (100, 1),
    "20x40": (100, 1),
    "50x50": (100, 1),
    "100x100": (100, 1),
    "300x300": (10, 1),
}
OTHER_SIZES = (20, 1)
PATIENCE = 600  # seconds of elapsed time, so that only the CPU limit counts, even on a busy machine
HEADINGS = ("Size", "CPU limit", "Solved", "Mean guesses", "Most", "Mean CPU", "Most CPU", "Peak memory")


def load(player: str) -> Program:
    if player not in BASELINES:
        return program_of(player)
    notebook = ROOT / "solutions" / BASELINES[player]
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return from_cells(sources, player, notebook.parent)


def secrets_for(pegs: int, colors: int, games: int, seed: str) -> list[Code]:
    """Every code, if there are no more of them than games."""
    return list(all_codes(pegs, colors)) if colors**pegs <= games else random_codes(pegs, colors, games, seed)


@contextmanager
def watching_memory() -> Iterator[list[int]]:
    """Readings of the children's resident bytes, four a second."""
    readings, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.25):
            with suppress(psutil.Error):
                readings.extend(child.memory_info().rss for child in psutil.Process().children())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield readings
    finally:
        done.set()


def summary(games: list[Game], exact: bool) -> list[str]:
    """The guesses are those of the solved games. The mean over every code has no standard error."""
    guesses = [len(game.guesses) for game in games if game.solved]
    mean = f"{statistics.mean(guesses):.3f}" if guesses else "-"
    if len(guesses) > 1 and not exact:
        mean += f" ± {statistics.stdev(guesses) / math.sqrt(len(guesses)):.3f}"
    cpu = [game.cpu for game in games]
    solved, most = f"{len(guesses)} of {len(games)}", str(max(guesses, default="-"))
    return [solved, mean, most, f"{statistics.mean(cpu):.4f} s", f"{max(cpu):.3f} s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sizes", nargs="*", default=list(TABLE), metavar="PEGSxCOLORS")
    parser.add_argument(
        "--player", default=str(ROOT / "solutions/reference"), help=f"an entry, or {', '.join(BASELINES)}"
    )
    parser.add_argument("--games", type=int, help="at each size")
    parser.add_argument("--cpu", type=float, help="seconds a game; 0 means no limit")
    parser.add_argument("--seed", default="table", help="of the secrets; tune with another")
    options = parser.parse_args()
    program = load(options.player)

    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    for size in options.sizes:
        pegs, colors = map(int, size.split("x"))
        count, cpu = TABLE.get(size, OTHER_SIZES)
        count, cpu = options.games or count, cpu if options.cpu is None else options.cpu
        referee = Referee(program, colors, limits=Limits(cpu=cpu, elapsed=PATIENCE, prepare=PATIENCE))
        with watching_memory() as readings:
            games = list(referee.series(secrets_for(pegs, colors, count, options.seed)))
        cells = [size, f"{cpu:g} s", *summary(games, colors**pegs <= count), f"{max(readings) / 1e6:.0f} MB"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
