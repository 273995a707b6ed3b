"""The project's dry run: a short go at all three challenges, which says what the referee objects to."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from pegboard.checks.report import Outcome, Report
from pegboard.choosers import EXAMPLE_CHOOSERS, Chooser, drawn_codes, example_chooser
from pegboard.given import BASELINES, is_intact
from pegboard.losses import explain_losses
from pegboard.progress import progress_bar
from pegboard.referee import DEFAULT_LIMITS, NOT_READY, UNIFORM, Game, Limits, Referee
from pegboard.running.program import Entry, Program, program_of

FIXED_SIZE = (8, 8)
LADDER = ((10, 10), (12, 8), (10, 16), (16, 16), (30, 12), (20, 40), (50, 50), (100, 100))
ROUND, TO_PASS = 5, 4  # codes in a round of the ladder, and how many of them must be solved
FIXED_GAMES, LEARNING_GAMES = 5, 2
MOST_LOSSES = ROUND - TO_PASS + 1  # a series stops here, so that a player that hangs is soon done with
CLOSE_CALL = 0.8  # of the CPU limit


def dry_run(player: Entry, *, seed: int | str = 0, limits: Limits = DEFAULT_LIMITS) -> Report:
    """Try a player on a few codes of each challenge, and report on each. Another seed gives other codes.

    The player is the function `solve`, or the path of an entry such as "player.ipynb".
    """
    if not isinstance(limits, Limits):
        raise TypeError(f"limits must be a pegboard.Limits, not {limits!r:.60}")
    try:
        program = program_of(player)
    except ValueError as error:
        return Report((Outcome("The player can be read.", False, str(error)),))
    outcomes = Rehearsal(program, f"dry run {seed}", limits).outcomes()
    counter = "Dry run: {n} checks done in {elapsed}"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The player printed")  # the report says it instead
        return Report(tuple(progress_bar(iterable=outcomes, bar_format=counter)))


@dataclass
class Rehearsal:
    program: Program
    seed: str
    limits: Limits
    games: list[Game] = field(default_factory=list)
    printed: bool = False

    def outcomes(self) -> Iterator[Outcome]:
        yield self._files()
        yield self._series("Fixed size, 8x8", FIXED_SIZE, FIXED_GAMES, FIXED_GAMES)
        if self.games[0].reason.startswith(NOT_READY):
            return
        for pegs, colors in LADDER:
            outcome = self._series(f"Scalability, {pegs}x{colors}", (pegs, colors), ROUND, TO_PASS)
            yield outcome
            if not outcome.passed:
                break
        for name in EXAMPLE_CHOOSERS:
            chooser = example_chooser(name, *FIXED_SIZE)
            yield self._series(f"Learning, {name}", FIXED_SIZE, LEARNING_GAMES, LEARNING_GAMES, chooser, name)
        # A test chooser can't be called, and its codes need not follow a rule that was learned elsewhere.
        stranger = Chooser("test-1", example_chooser("uniform", *FIXED_SIZE).samples)
        label = "Learning, a stand-in for test-1"
        yield self._series(label, FIXED_SIZE, LEARNING_GAMES, LEARNING_GAMES, stranger)
        advice = "The referee drops what is printed, and printing costs time."
        yield Outcome("It prints nothing.", not self.printed, advice * self.printed)
        yield self._time_to_spare()

    def _files(self) -> Outcome:
        files = dict(self.program.files)
        if BASELINES in files and not is_intact(files[BASELINES].decode(errors="replace")):
            advice = (
                "The tournament will use the original. Restore it, and put your changes in your own code."
            )
            return Outcome(f"{BASELINES} is as you got it.", False, advice)
        if own := sorted(files.keys() - {BASELINES}):
            return Outcome(f"Hand in these files with it: {', '.join(own)}.", True)
        return Outcome("It brings no files of its own.", True)

    def _series(
        self,
        title: str,
        size: tuple[int, int],
        count: int,
        to_pass: int,
        chooser: Chooser = UNIFORM,
        rule: str = "uniform",
    ) -> Outcome:
        referee, games = Referee(self.program, size[1], chooser, self.limits), []
        for game in referee.series(drawn_codes(rule, *size, count, f"{self.seed} {title}")):
            games.append(game)
            if sum(not each.solved for each in games) == MOST_LOSSES:
                break
        self.games += games
        self.printed |= referee.printed
        solved = [len(game.guesses) for game in games if game.solved]
        label = f"{title}: solved {len(solved)} of {len(games)}"
        if solved:
            label += (
                f", with {fmean(solved):.1f} guesses and {fmean(game.cpu for game in games):.2f} s a game"
            )
        lost = [(game.reason, game.secret) for game in games if not game.solved]
        return Outcome(label + ".", len(solved) >= to_pass, explain_losses(lost))

    def _time_to_spare(self) -> Outcome:
        slowest = max((game.cpu for game in self.games if game.solved), default=0)
        close = 0 < CLOSE_CALL * self.limits.cpu < slowest
        advice = "The tournament's machine may be slower. Watch time_left(), and leave a margin."
        return Outcome(
            f"It has time to spare: its slowest win took {slowest:.2f} s.", not close, advice * close
        )
