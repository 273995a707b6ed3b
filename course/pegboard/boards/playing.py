"""The boards on which a person guesses: Mastermind and Lingo."""

import string
from typing import Any

from pegboard.boards.makers import SYMBOLS, Answer, BoardMaker, Setup, StudentMaker
from pegboard.boards.palette import colored_pegs, symbol_pegs
from pegboard.boards.showing import Board, View, whole_number
from pegboard.games.specs import DIGITS, LINGO, MASTERMIND, LingoSpec, MastermindSpec, Meaning, Spec
from pegboard.games.variants import spec_here, with_variant
from pegboard.running.program import program_of
from pegboard.wordlists import LENGTHS

MOST_PEGS = 20
MOST_GUESSES = 100
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
MARKS = ("absent", "misplaced", "exact")  # what can be known of a letter, least first


def mastermind_board(
    game: type | None = None,
    length: int | None = None,
    *,
    colors: int | None = None,
    guesses: int | None = None,
) -> Board:
    """A Mastermind board with the lesson's rules, or with coloured pegs if the number of `colors` is given.

    `game` is your MasterMind class. Without one, the board makes the secret and the replies itself.
    `guesses` is the guess limit: the game's own if it has one, else 10, or two for each peg if that is more.
    """
    spec = MASTERMIND if colors is not None and game is None else spec_here("mastermind")
    assert isinstance(spec, MastermindSpec)
    longest = MOST_PEGS if spec.repeats else min(MOST_PEGS, len(spec.symbols))
    length = whole_number("length", spec.usual_length if length is None else length, 1, longest)
    if colors is None:
        setup, pegs = Setup(spec, length, spec.symbols, spec.symbols_in_words), symbol_pegs(spec.symbols)
    else:
        symbols = SYMBOLS[: whole_number("colors", colors, 1, len(SYMBOLS))]
        setup, pegs = Setup(spec, length, symbols, f"0 to {symbols[-1]}"), colored_pegs(len(symbols))
    if game is not None and setup.symbols != spec.symbols:
        advice = f"give colors=10, not {colors}" if spec.symbols == DIGITS else "leave out colors"
        raise ValueError(f"your class draws its secret from {len(spec.symbols)} {spec.noun}s, so {advice}")
    pieces, piece = (f"{spec.noun.title()}s", spec.noun) if colors is None else ("Colours", "peg")
    repeats = f"{pieces} may repeat." if spec.repeats else f"It has no {piece} twice, but a guess may."
    rules = (
        f"Find the hidden code. {repeats} "
        f"Each key peg tells of one {piece} that is in the code, but does not say which."
    )
    look = {"kind": "mastermind", "title": "Mastermind", "pegs": pegs, "digits": colors is None}
    return GameBoard(game, setup, _limit(spec, guesses, max(10, 2 * length)), look | {"rules": rules})


def lingo_board(game: type | None = None, length: int | None = None, *, guesses: int | None = None) -> Board:
    """A Lingo board. `game` is your Lingo class. Without one, the board picks the word and replies itself.

    `guesses` is the guess limit: the game's own if it has one, else 8.
    """
    spec = spec_here("lingo")
    assert isinstance(spec, LingoSpec)
    length = whole_number("length", spec.usual_length if length is None else length, LENGTHS[0], LENGTHS[-1])
    extra = spec.extra_letters
    setup = Setup(spec, length, string.ascii_lowercase + extra, ", ".join(["a to z", *extra]))
    rules = f"Find the hidden {length} letter word. Every guess must be a word too."
    extra_rows = [extra[start : start + 10] for start in range(0, len(extra), 10)]
    look = {"kind": "lingo", "title": "Lingo", "rules": rules, "keyboard": [*extra_rows, *KEYBOARD]}
    return GameBoard(game, setup, _limit(spec, guesses, 8), look)


def _limit(spec: Spec, asked_for: int | None, usual: int) -> int:
    if asked_for is None:
        return spec.max_turns or usual
    return whole_number("guesses", asked_for, 1, spec.max_turns or MOST_GUESSES)


def played_row(spec: Spec, guess: str, meaning: Meaning) -> View:
    """A guess and its status, as a board's scripts take them."""
    if isinstance(spec, LingoSpec):
        marks = [MARKS[shown.isalpha() + shown.isupper()] for shown in spec.marks(meaning)]
        return {"guess": guess, "marks": marks}
    return {"guess": guess, "red": meaning[0], "white": meaning[1]}


class GameBoard(Board):
    script = "play.js"

    def __init__(self, game: type | None, setup: Setup, limit: int, look: View) -> None:
        self._limit = limit
        self._is_variant = setup.spec not in (MASTERMIND, LINGO)
        self._setup, self._look, self._note = setup, look, ""
        self._maker: BoardMaker | StudentMaker = BoardMaker(setup)
        if game is not None:
            if not callable(game):
                name = setup.spec.name
                raise TypeError(f"game must be a class, such as {name} with no brackets, not {game!r:.60}")
            self._maker = StudentMaker(setup, with_variant(program_of(game)))
        self._new_game()
        if "NotImplementedError" in self._bug:
            self._note = f"{self._bug} Until it is finished, the board plays by itself."
            self._maker = BoardMaker(setup)
            self._new_game()

    def act(self, request: dict[str, Any]) -> None:
        try:
            if request["do"] == "new":
                self._new_game()
            elif request["do"] == "guess" and self._state == "playing":
                self._take(self._maker.answer(request["text"]), request["text"])
        except KeyboardInterrupt:
            self._take(Answer(bug="The kernel was interrupted.", broken=True))

    def view(self) -> View:
        maker, over = self._maker, self._state in ("won", "lost")
        secret = maker.secret if over and isinstance(maker, BoardMaker) else None
        return self._look | {
            "length": self._setup.length,
            "symbols": self._setup.symbols,
            "keys": self._setup.keys,
            "limit": self._limit,
            "state": self._state,
            "rows": self._rows,
            "known": self._known_letters(),
            "secret": self._rows[-1]["guess"] if self._state == "won" else secret,
            "message": self._message(),
            "refused": self._refused,
            "bug": self._bug or self._note,
            "student": maker.name if isinstance(maker, StudentMaker) else None,
            "transcript": maker.transcript if isinstance(maker, StudentMaker) or self._is_variant else None,
        }

    def _new_game(self) -> None:
        self._rows: list[View] = []
        self._take(self._maker.start())

    def _take(self, answer: Answer, guess: str | None = None) -> None:
        self._said, self._bug = answer.said, answer.bug
        self._refused = guess is not None and answer.meaning is None
        if guess is not None and answer.meaning is not None:
            self._rows = [*self._rows, played_row(self._setup.spec, guess, answer.meaning)]
        if answer.won or answer.broken:
            self._state = "won" if answer.won else "broken"
        else:
            self._state = "lost" if len(self._rows) >= self._limit else "playing"
        if self._state != "playing":
            self._maker.stop()

    def _known_letters(self) -> dict[str, str]:
        """The best mark that each letter has had."""
        seen = [pair for row in self._rows for pair in zip(row["guess"], row.get("marks", ()), strict=False)]
        return dict(sorted(seen, key=lambda pair: MARKS.index(pair[1])))

    def _message(self) -> str:
        turns, spec = len(self._rows), self._setup.spec
        if self._state == "won" and self._is_variant:
            return spec.win(turns, self._rows[-1]["guess"])
        if self._state == "won":
            return f"You won in {turns} turn{'s' * (turns > 1)}!"
        if self._state == "lost":
            return "Out of guesses."
        if self._state == "broken":
            return "The game has stopped."
        return self._said or f"Guess {turns + 1} of {self._limit}"
