"""The referee. It holds the secrets, the scoring and the clocks, while the player runs in a child."""

import math
import sys
import time
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pegboard.choosers import Chooser
from pegboard.losses import explain_losses
from pegboard.rules import Code, Reply, as_code, check_size, score
from pegboard.running.child import UNCONFINED, Child, Sandbox, Stopped
from pegboard.running.program import Entry, Program, program_of
from pegboard.running.watchdog import FLOOD

GRACE = 0.5  # seconds that a player has to unwind after its game is over, before its process is ended
UNIFORM = Chooser("uniform")
NOT_READY = "The player could not get ready."


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What a player may use."""

    cpu: float = 1.0  # CPU seconds a game; 0 means no limit
    elapsed: float = 30.0  # seconds a game
    guesses: int = 10_000  # a game
    prepare: float = 60.0  # seconds for the imports and prepare()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (0 < value < math.inf or (name, value) == ("cpu", 0)):
                raise ValueError(f"the {name} limit must be a number above 0, not {value!r}")


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class Game:
    """The record of one game."""

    secret: Code
    guesses: tuple[Code, ...]  # the winning one included
    solved: bool
    cpu: float  # seconds
    reason: str = ""  # why the game was lost
    overran: bool = False  # it was lost by passing a limit, or by ending the player's process

    @property
    def replies(self) -> tuple[Reply, ...]:
        return tuple(score(guess, self.secret) for guess in self.guesses)

    def __repr__(self) -> str:
        result = "solved" if self.solved else f"lost ({self.reason})"
        return f"<Game on {self.secret}: {result} after {len(self.guesses)} guesses, {self.cpu:.4f} s of CPU>"


def play_series(
    player: Entry,
    secrets: Iterable[Sequence[int]],
    colors: int,
    *,
    chooser: Chooser = UNIFORM,
    limits: Limits = DEFAULT_LIMITS,
    most_losses: int | None = None,
) -> list[Game]:
    """Have a player guess each secret in turn, and return the games.

    The player is a function such as `solve(colors, length, chooser)`, or the path of an entry.
    `colors` is the number of colours. With `most_losses`, the series stops once that many games are lost,
    and says why. That saves waiting for a player with an endless loop to run out of time on every secret.
    """
    if most_losses is not None and (not hasattr(most_losses, "__index__") or most_losses < 1):
        raise ValueError(f"most_losses must be a whole number from 1, not {most_losses!r:.60}")
    program, games, lost = program_of(player), [], []
    for game in Referee(program, colors, chooser, limits).series(secrets):
        games.append(game)
        if not game.solved:
            lost.append((game.reason, game.secret))
        if len(lost) == most_losses:
            print(f"Stopped {program.name} after game {len(games)}.", explain_losses(lost), file=sys.stderr)
            break
    return games


def until_forfeit(games: Iterable[Game], in_a_row: int) -> Iterator[Game]:
    """A series ends once so many games in a row have passed a limit, or three times as many in all."""
    overran = []
    for game in games:
        yield game
        overran.append(game.overran)
        if sum(overran[-in_a_row:]) == in_a_row or sum(overran) == 3 * in_a_row:
            return


class Referee:
    """Plays one program at one size. A game that ends the child is followed by a new child."""

    def __init__(
        self,
        program: Program,
        colors: int,
        chooser: Chooser = UNIFORM,
        limits: Limits = DEFAULT_LIMITS,
        sandbox: Sandbox = UNCONFINED,
        idle: list[Child] | None = None,
    ) -> None:
        """With `idle`, a child that has lost no game waits there for another series. The caller closes it."""
        self._idle = idle
        self.program, self.colors, self.chooser = program, colors, chooser
        self.limits, self.sandbox = limits, sandbox
        self.printed = False

    def series(self, secrets: Iterable[Sequence[int]]) -> Iterator[Game]:
        """Each game, as soon as it ends.

        A notebook's player that loses gets one try with all its cells run. If that goes better, it
        plays on so.
        """
        codes = self._checked(list(secrets), "secret")
        games, has_won, can_retry = self._games(self.program, codes, 0), False, bool(self.program.fallback)
        try:
            for number in range(len(codes)):
                game = next(games)
                # A player that has won before and now passes a limit is slow, and lacks no cell.
                if can_retry and not game.solved and not (game.overran and has_won):
                    can_retry, others = False, self._games(self.program.second_try(), codes, number)
                    again = next(others)
                    if again.solved or (again.guesses and not game.guesses):
                        game, games, others = again, others, games
                    others.close()
                has_won = has_won or game.solved
                yield game
        finally:
            games.close()

    def _games(self, program: Program, codes: list[Code], first: int) -> Generator[Game, None, None]:
        child, is_sound = None, False
        idle = self._idle if program is self.program else None
        try:
            for number, secret in enumerate(codes[first:], start=first):
                is_sound = is_sound or child is None
                if child is None or not child.alive:
                    child = self._new_child(program, idle)
                    try:
                        self._prepare(child, len(secret))
                    except Stopped as stop:
                        reason, is_sound = f"{NOT_READY} {stop}", False
                        yield from (Game(code, (), False, 0.0, reason) for code in codes[number:])
                        return
                was_sound, is_sound = is_sound, False  # until this game is over
                game = self._play(child, secret, number)
                is_sound = was_sound and game.solved
                yield game
        finally:
            if child and is_sound and idle is not None:
                idle.append(child)
            elif child:
                child.close()

    def _new_child(self, program: Program, idle: list[Child] | None) -> Child:
        while idle:
            child = idle.pop()
            with suppress(Stopped):
                child.request(["start_over", {}], self.limits.prepare, self.limits.prepare)
                return child
            child.close()
        return Child(program, self.sandbox)

    def _checked(self, codes: Sequence[Sequence[int]], what: str, pegs: int = 0) -> list[Code]:
        checked = []
        for number, code in enumerate(codes, start=1):
            if not hasattr(code, "__len__"):
                raise ValueError(f"give a list of {what}s, such as [(0, 1, 2, 3)], not one code by itself")
            pegs = pegs or len(code)
            check_size(pegs, self.colors)
            try:
                checked.append(as_code(code, pegs, self.colors))
            except ValueError as error:
                raise ValueError(f"{what} {number} does not fit: {error}") from None
        return checked

    def _prepare(self, child: Child, pegs: int) -> None:
        seconds = self.limits.prepare
        samples = self._checked(self.chooser.samples, "sample", pegs)
        size = {"pegs": pegs, "colors": int(self.colors)}
        arguments = {**size, "chooser": self.chooser.name, "samples": samples, "seconds": seconds}
        child.request(["prepare", arguments], seconds, seconds)

    def _play(self, child: Child, secret: Code, number: int) -> Game:
        limits, guesses = self.limits, list[Code]()
        child.watchdog.cpu()  # so that the game's clock starts now
        child.watchdog.allow((limits.cpu or math.inf) + GRACE, limits.elapsed + GRACE)
        message: object = ["solve", {"number": number, "cpu": limits.cpu, "elapsed": limits.elapsed}]
        deadline = math.inf if self.sandbox.for_marks else time.monotonic() + limits.elapsed
        reason, asking = "", False
        try:
            while not reason:
                kind, value = child.exchange(message, "guess")
                asking = kind == "guess"
                if not asking:
                    reason = "The player returned before it had guessed the code."
                elif not (reason := self._objection(value, len(secret), guesses)):
                    if guesses[-1] == secret:
                        break
                    message = score(guesses[-1], secret)
                    if len(guesses) >= limits.guesses:
                        reason = f"The player used all of its {limits.guesses:,} guesses."
                    reason = reason or self._too_slow(child.watchdog.cpu_seen, deadline)
        except Stopped as stop:
            reason, asking = str(stop), False
        slow = self._too_slow(child.watchdog.cpu(), deadline)
        cpu = child.watchdog.cpu_estimate()
        reason = slow or reason
        overran = bool(reason) and (bool(slow) or not child.alive or len(guesses) >= limits.guesses)
        self._finish(child, asking)
        return Game(secret, tuple(guesses), not reason, cpu, reason, overran)

    def _objection(self, guess: object, pegs: int, guesses: list[Code]) -> str:
        """Record a legal guess, or say what is wrong with it."""
        try:
            guesses.append(as_code(guess if isinstance(guess, list) else [], pegs, self.colors))
        except ValueError as error:
            return f"The guess {guess!r:.80} is illegal: {error}."
        return ""

    def _too_slow(self, cpu: float, deadline: float) -> str:
        if 0 < self.limits.cpu < cpu:
            return f"The player used more than its {self.limits.cpu:g} s of CPU time."
        if time.monotonic() > deadline:
            return f"The player took more than its {self.limits.elapsed:g} s."
        return ""

    def _finish(self, child: Child, asking: bool) -> None:
        """Tell a player that waits for a reply that the game is over. The result stands, whatever it does."""
        if (child.printed() or child.watchdog.verdict == FLOOD) and not self.printed:
            self.printed = True
            if not self.sandbox.for_marks:
                warnings.warn(
                    "The player printed something. The referee drops what is printed.", stacklevel=5
                )
        if asking:
            try:
                child.request(None, GRACE, self.limits.elapsed)
            except Stopped:
                child.close()
        if child.alive:
            child.watchdog.pause()
