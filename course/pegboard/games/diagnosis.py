"""Small experiments on a game that find a fault's cause, so that a hint need not guess at it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pegboard.games.code_facts import CodeFacts, code_facts
from pegboard.games.specs import DIGITS, MastermindSpec, Meaning, Spec

NOT_RESET = (
    "The same guess, typed again and again, got a status that grew each time. What you count or build for "
    "the status is kept from one guess to the next: start it afresh for each guess."
)
CHANGING = (
    "The same guess, typed twice in one game, got two different statuses. "
    "Nothing that the status depends on may change from one guess to the next."
)
REFUSES_ZEROS = "Your game takes other guesses, but none that starts with 0."
IGNORES_ZEROS = "Your game scores a guess that starts with 0 as if that 0 had not been typed."
INT_DROPS_ZEROS = (
    "A number forgets its leading zeros, so keep the guess as the string that input() gives, "
    "and do not pass it to int()."
)
DRAWS_TEN = "randint includes both of its ends, so randint(0, 10) can give 10, which is not a digit."
SWAPPED = "Exact and misplaced are the wrong way round."
REPEATS = 4  # of one guess, to see how its status changes
FEWEST_STATUSES = 60  # that a mistake in scoring must account for

# Types guesses into a new game. Gives what was printed after each, or None once the game has ended.
Replies = Callable[[list[str]], list[str | None]]


@dataclass(frozen=True)
class Diagnosis:
    gives_statuses: bool = False  # that can be read as such
    can_be_won: bool = False
    unsteady: str | None = None  # the hint, if one guess gets different statuses in one game
    about_zeros: str | None = None  # the hint, if guesses that start with 0 are refused or misread
    draws_ten: bool = False
    scoring_mistake: str | None = None  # the hint, if a well-known mistake accounts for the wrong statuses
    code: CodeFacts = CodeFacts()

    @property
    def why_no_win(self) -> str | None:
        return self.about_zeros or self.unsteady


def diagnose(spec: Spec, length: int, replies: Replies, source: str, can_be_won: bool) -> Diagnosis:
    def gets_status(guess: str) -> bool:
        return spec.read(replies([guess])[0] or "", guess) is not None

    guesses, code = spec.simple_guesses(length), code_facts(source)
    readable = [guess for guess in guesses if gets_status(guess)]
    hints = {_unsteadiness(spec, guess, replies([guess] * REPEATS)) for guess in readable}
    symbols = spec.symbols if isinstance(spec, MastermindSpec) else ""
    about_zeros = None
    if "0" in symbols and symbols.isdigit() and guesses[0] in readable:
        if not any(gets_status("0" + guess[:-1]) for guess in guesses[:2]):
            about_zeros = f"{REFUSES_ZEROS} {INT_DROPS_ZEROS}" if code.makes_input_a_number else REFUSES_ZEROS
        elif code.makes_input_a_number and _ignores_zeros(symbols, length, replies):
            about_zeros = f"{IGNORES_ZEROS} {INT_DROPS_ZEROS}"
    return Diagnosis(
        gives_statuses=bool(readable),
        can_be_won=can_be_won,
        unsteady=next((hint for hint in (CHANGING, NOT_RESET) if hint in hints), None),
        about_zeros=about_zeros,
        draws_ten=symbols == DIGITS and code.draws_up_to_ten,
        code=code,
    )


def _ignores_zeros(symbols: str, length: int, replies: Replies) -> bool:
    """Whether a guess always gets the same reply with a 0 before it as without."""
    digits = symbols.replace("0", "")
    short = [(first + rest * length)[: length - 1] for first in digits for rest in digits[:2] + first]
    return length > 1 and all(replies(["0" + guess]) == replies([guess]) for guess in short)


def _unsteadiness(spec: Spec, guess: str, replies: list[str | None]) -> str | None:
    """From the replies to one guess, made several times in one game."""
    said = [reply.strip() for reply in replies if reply and reply.strip()]
    if len(said) < 2:
        return None
    if all(reply == times * said[0] for times, reply in enumerate(said, start=1)):
        return NOT_RESET
    first, second, *later = (spec.read(reply, guess) for reply in said)
    if first is None or second is None or first == second:
        return None
    for start, *rest in zip(first, second, *filter(None, later), strict=True):
        growing = [times * start for times in range(2, len(rest) + 2)] if isinstance(start, int) else None
        if rest not in ([start] * len(rest), growing):
            return CHANGING
    return NOT_RESET


def scoring_mistake(spec: Spec, statuses: Sequence[tuple[str, str, Meaning]]) -> str | None:
    """The hint for the one well-known mistake that gives every one of many statuses, some of them wrong.

    Each of the `statuses` is a guess, the secret, and what the game said.
    """
    rows = [(guess, secret, said, spec.meaning(guess, secret)) for guess, secret, said in statuses]
    if len(rows) < FEWEST_STATUSES or all(said == right for _, _, said, right in rows):
        return None
    if all(said == right[::-1] for _, _, said, right in rows):
        return SWAPPED
    hints = {
        mistake.hint
        for mistake in spec.mistakes
        if all(said == (right[0], mistake.misplaced(guess, secret)) for guess, secret, said, right in rows)
    }
    return hints.pop() if len(hints) == 1 else None
