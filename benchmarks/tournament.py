"""Times the referee, the use of a second core, and the default live programme."""

import argparse
import tempfile
import time
from pathlib import Path

from autograder.authoring.new_course import init
from autograder.course import SETTINGS, Course
from autograder.grading import workers
from autograder.grading.confinement import confine
from autograder.tournament.entries import Entrant
from autograder.tournament.programme import programme
from autograder.tournament.ranking import Tally
from autograder.tournament.schedule import Schedule
from pegboard import Limits, random_codes
from pegboard.referee import Referee
from pegboard.running.child import Sandbox
from pegboard.running.program import Program

GUESSES = 50_000
SAME_GUESS = """
from pegboard import mm_score
def solve(colors, length, chooser):
    while True:
        mm_score((0, 1, 2, 3, 4, 5, 6, 7))
"""
# Rao's algorithm wins at every size. First the player uses up its time, but for a margin.
GREEDY = """
import time
from pegboard import time_left
def prepare(colors, length, chooser):
    while time.process_time() < {prepare}:
        pass
def solve(colors, length, chooser):
    while time_left() > (0.03 if length < 50 else 0.3):
        pass
    rao(colors, length, chooser)
"""
ONE_ROUND = '[grading]\nworkers = {cores}\n[tournament]\nchallenges = ["fixed"]\nfixed = {{ codes = 10 }}\n'


def milliseconds_a_guess(course: Course) -> float:
    """The whole round trip at 8x8, confined, for a player that does no work."""
    limits, sandbox = Limits(cpu=0, guesses=GUESSES), Sandbox(confine(course.root).command)
    referee = Referee(Program(SAME_GUESS, "solve"), 8, limits=limits, sandbox=sandbox)
    games = referee.series(random_codes(8, 8, 2, seed=0))
    next(games)  # which also starts the child
    start = time.perf_counter()
    guesses = len(next(games).guesses)
    return 1000 * (time.perf_counter() - start) / guesses


def timed(root: Path, name: str, settings: str, prepare: float, live: bool = False) -> tuple[float, Tally]:
    """The seconds that six greedy players take over a programme, and their games."""
    (root / SETTINGS).write_text(settings, encoding="utf-8")
    course = Course(root)
    source = (root / "assignments/06-project/baselines.py").read_text(encoding="utf-8")
    program = Program(source + GREEDY.format(prepare=prepare), "solve")
    entrants = [Entrant(f"team-{number}", program, number=number) for number in range(6)]
    schedule = Schedule(course, course.state / name, programme(course, name, live), entrants, Limits(), 5)
    start = time.monotonic()
    schedule.play(say=print, show=lambda results: None)
    scores = [score for rounds in schedule.results.values() for own in rounds.values() for score in own]
    return time.monotonic() - start, Tally(scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-live", action="store_true", help="leave out the long last part")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        course = init(Path(scratch, "course"))
        print(f"The referee, alone: {milliseconds_a_guess(course):.3f} ms a guess", flush=True)
        with workers.Workers() as pool:  # which also gets the pool's imports out of the way
            slowest = max(pool.map(milliseconds_a_guess, [course] * workers.cores()))
        print(f"The referee, with a series on every core: {slowest:.3f} ms a guess", flush=True)
        two, one = (timed(course.root, f"on-{n}", ONE_ROUND.format(cores=n), 0)[0] for n in (2, 1))
        print(f"One core {one:.1f} s, two cores {two:.1f} s: {one / two:.2f} times as fast", flush=True)
        if options.no_live:
            return
        seconds, games = timed(course.root, "live", "[grading]\nworkers = 2\n", 10, live=True)
        print(f"Live: {seconds / 60:.1f} minutes, {games.solved} of {len(games.scores)} games solved")
        print(f"CPU a game: {games.cpu:.2f} s")


if __name__ == "__main__":
    main()
