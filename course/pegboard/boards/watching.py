"""The board on which solvers guess, and a person watches."""

import re
import warnings
from collections.abc import Mapping, Sequence, Set
from random import SystemRandom
from typing import Any

from pegboard.boards.palette import colored_pegs
from pegboard.boards.possible import MOST_CODES, still_possible
from pegboard.boards.showing import Board, View, whole_number
from pegboard.choosers import Chooser, random_codes
from pegboard.referee import DEFAULT_LIMITS, UNIFORM, Game, Limits, Referee
from pegboard.rules import Code, as_code
from pegboard.running.child import UNCONFINED, MachineFault, Sandbox
from pegboard.running.program import Entry, Program, name_of, program_of

MOST_SOLVERS = 6
USUAL_PEGS = 4
MOST_PEGS = MOST_COLORS = 100
ROWS = 10  # a game with more guesses than this gets the compact picture
WIDEST_ROW = 12  # and so does a game with more pegs than this


def watch(
    *solvers: Entry,
    secret: Sequence[int] | None = None,
    pegs: int | None = None,
    colors: int = 6,
    chooser: Chooser = UNIFORM,
    limits: Limits = DEFAULT_LIMITS,
) -> Board:
    """Replay a solver's game, or the games of several solvers side by side on one secret.

    A solver is a function such as `solve(colors, length, chooser)`, or the path of an entry.
    Without a `secret`, the chooser supplies one. Without `pegs`, there are as many as the secret
    or the chooser's codes have, or else 4.
    `chooser` and `limits` are as for `play_series`.
    """
    if not 1 <= len(solvers) <= MOST_SOLVERS:
        raise ValueError(f"give 1 to {MOST_SOLVERS} solvers to watch, not {len(solvers)}")
    for name, value, kind in ("chooser", chooser, Chooser), ("limits", limits, Limits):
        if not isinstance(value, kind):
            raise TypeError(f"{name} must be a pegboard.{kind.__name__}, not {value!r:.60}")
    colors = whole_number("colors", colors, 1, MOST_COLORS)
    if pegs is not None:
        pegs = whole_number("pegs", pegs, 1, MOST_PEGS)
    if secret is None:
        secret = _draw(chooser, pegs or USUAL_PEGS, colors)
    if isinstance(secret, str | Set | Mapping) or not hasattr(secret, "__len__"):
        raise TypeError(f"secret must be a sequence of colours, such as (0, 1, 2, 3), not {secret!r:.60}")
    code = _fitted(secret, pegs or whole_number("the secret's length", len(secret), 1, MOST_PEGS), colors)
    programs = [program_of(solver) for solver in solvers]
    return Replay(dict(zip(_names(solvers, programs), programs, strict=True)), code, colors, chooser, limits)


class Replay(Board):
    script = "replay.js"

    def __init__(
        self,
        programs: dict[str, Program],
        secret: Code,
        colors: int,
        chooser: Chooser,
        limits: Limits,
        sandbox: Sandbox = UNCONFINED,
        played: Mapping[str, Game] | None = None,
    ) -> None:
        """Games that were already `played` on the secret are shown as they went."""
        self._sandbox, self._played = sandbox, played or {}
        self._programs, self._colors, self._chooser, self._limits = programs, colors, chooser, limits
        self._objection = ""
        self._crack(secret)

    def act(self, request: dict[str, Any]) -> None:
        pegs, self._objection = len(self._secret), ""
        try:
            if request["do"] == "new":
                self._crack(_fitted(_draw(self._chooser, pegs, self._colors), pegs, self._colors))
            elif request["do"] == "crack":
                self._crack(_fitted(_colors_in(request["text"]), pegs, self._colors))
        except ValueError as error:
            self._objection = f"{str(error)[:1].upper()}{str(error)[1:]}."
        except KeyboardInterrupt:
            self._objection = "The kernel was interrupted."

    def view(self) -> View:
        pegs = len(self._secret)
        codes = self._colors**pegs
        return {
            "kind": "replay",
            "title": f"Mastermind {pegs}x{self._colors}",
            "pegs": colored_pegs(self._colors),
            "secret": self._secret,
            "window": ROWS,
            "wide": pegs > WIDEST_ROW,
            "codes": codes if codes <= MOST_CODES else None,
            "lanes": self._lanes,
            "objection": self._objection,
        }

    def _crack(self, secret: Code) -> None:
        self._lanes = [self._lane(name, program, secret) for name, program in self._programs.items()]
        self._secret = secret

    def _lane(self, name: str, program: Program, secret: Code) -> View:
        referee = Referee(program, self._colors, self._chooser, self._limits, self._sandbox)
        game = self._played.get(name)
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # the lane says it instead
                if game is None or game.secret != secret:
                    [game] = referee.series([secret])
        except MachineFault as fault:
            game = Game(secret, (), False, 0.0, str(fault))
        count = len(game.guesses)
        guesses = f"{count:,} guess{'es' * (count != 1)}"
        notes = [game.reason, "It printed something, which the referee drops." * referee.printed]
        return {
            "name": name,
            "guesses": game.guesses,
            "replies": game.replies,
            "possible": still_possible(game, self._colors),
            "compact": count > ROWS or len(secret) > WIDEST_ROW,
            "solved": game.solved,
            "result": f"Solved in {guesses}" if game.solved else f"Stopped after {guesses}",
            "bug": "\n".join(filter(None, notes)),
        }


def _draw(chooser: Chooser, pegs: int, colors: int) -> Code:
    if chooser.draw:
        return chooser()
    return SystemRandom().choice(chooser.samples or random_codes(pegs, colors, 1))


def _fitted(secret: Sequence[int], pegs: int, colors: int) -> Code:
    try:
        return as_code(secret, pegs, colors)
    except ValueError as error:
        raise ValueError(f"the secret does not fit: {error}") from None


def _colors_in(text: str) -> list[int]:
    fields = re.findall(r"[^\s,()\[\]]+", text)
    if strays := [field for field in fields if not re.fullmatch("[0-9]{1,9}", field)]:
        raise ValueError(f"{strays[0]!r:.30} is not a colour's number")
    return [int(field) for field in fields]


def _names(solvers: Sequence[Entry], programs: Sequence[Program]) -> list[str]:
    """What to call each solver. Those with the same name are numbered."""
    names = list(map(name_of, solvers, programs))
    return [name if names.count(name) == 1 else f"{name} ({place})" for place, name in enumerate(names, 1)]
