"""What self-checks and graders say about a student's work. Each raises CheckFailed with the feedback."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any

from pegboard.games.tester import Tester
from pegboard.games.transcripts import Aspect, Finding, Transcript
from pegboard.referee import Game
from pegboard.rules import Code

RETURNED_NONE = "It returned None. Every way through the function must reach a return statement with a value."
RETURNED_TEXT = "It returned a string, which only looks like the right value. Return the value itself."


class CheckFailed(AssertionError):
    """The work is wrong. The message is for the student."""


class WrongInGame(CheckFailed):
    """A game went wrong, at the point that a finding names."""

    def __init__(self, game: Transcript, finding: Finding, message: str = "") -> None:
        super().__init__(message or game.explain(finding))
        self.game, self.finding = game, finding


class WrongGuess(CheckFailed):
    """In the game that a player has just played, the guess at this index was wrong."""

    def __init__(self, message: str, turn: int) -> None:
        super().__init__(message)
        self.turn = turn


def expect(aspects: Aspect, games: Iterable[Transcript]) -> None:
    """These aspects must be right wherever they show in the games, and must show at least once."""
    seen = False
    for game in _with_sequels(games):
        for finding in game.judged:
            if finding.aspects & aspects:
                if not finding.right:
                    raise WrongInGame(game, finding)
                seen = True
    if not seen:
        raise CheckFailed("No game got far enough for this to be checked. Mend the other faults first.")


def faults(games: Iterable[Transcript]) -> Aspect:
    """Every aspect that is wrong somewhere in the games."""
    wrong = Aspect(0)
    for game in _with_sequels(games):
        for finding in game.judged:
            if not finding.right:
                wrong |= finding.aspects
    return wrong


def _with_sequels(games: Iterable[Transcript]) -> Iterator[Transcript]:
    return (part for game in games for part in game.parts)


def secret_of(game: Transcript) -> str:
    """The secret that a search found, or else the reason why it found none."""
    if game.secret is None:
        *_, last = game.findings()
        raise WrongInGame(game, last)
    return game.secret


def secrets(tester: Tester, most: int, length: int = 0) -> Iterator[str]:
    """The secrets of separate runs of the program, found only as they are needed."""
    return (secret_of(tester.search(number, length)) for number in range(most))


def wrong_secret(game: Transcript, message: str) -> WrongInGame:
    """A fault in the drawing of secrets, with a game whose start shows how one is drawn."""
    return WrongInGame(game, Finding(Aspect(0), False, 0, message), message)


def expect_new_secrets(games: Iterable[Transcript], hint: str, most: int = 6) -> None:
    """So many games must show at least three secrets."""
    found = set()
    for game in islice(games, most):
        found.add(_fingerprint(game))
        if len(found) == 3:
            return
    raise wrong_secret(game, f"{most} games had no secret but {' and '.join(sorted(found))}. {hint}")


def _fingerprint(game: Transcript) -> str:
    """A game that ends too soon keeps its secret, but its replies still tell it from other games."""
    if game.secret is None and len(game.guesses) > 1 and not game.screens[-1].waiting:
        replies = [screen.text.partition("\n")[0] for screen in game.screens[1:-1]]
        return f"the one whose replies were {replies[:12]}"
    return secret_of(game)


def expect_guesses(game: Game, colors: int, expected: Sequence[Code], hint: str) -> None:
    """The player must have made exactly these guesses."""
    for turn, (right, actual) in enumerate(zip_longest(expected, game.guesses)):
        if right != actual:
            lines = _story(game, colors, turn) + [f"Guess {turn + 1} differs:", f"    expected: {right}"]
            lines += [f"    actual:   {actual or 'no guess'}", hint if actual else game.reason]
            raise WrongGuess("\n".join(lines), turn)
    expect_solved(game, colors)


def expect_solved(game: Game, colors: int) -> None:
    if not game.solved:
        raise CheckFailed("\n".join([*_story(game, colors, len(game.guesses)), game.reason]))


def expect_result(
    call: str, actual: object, expected: object, hint: str, mistakes: Mapping[str, object] | None = None
) -> None:
    """A call must have returned this. Numbers may differ by rounding, and a list is as good as a tuple.

    The `hint` should state the rule, and not guess at a cause. `mistakes` has the hints that do name a
    cause, each with the result that it would give: one is shown only if the call returned that result.
    """
    if is_same(actual, expected):
        return
    known = {RETURNED_NONE: None, RETURNED_TEXT: str(expected), **(mistakes or {})}
    hint = next((cause for cause, result in known.items() if is_same(actual, result)), hint)
    shown = shaped_like(expected, actual)
    raise CheckFailed(f"{call}\n    expected: {expected!r:.300}\n    actual:   {shown!r:.300}\n{hint}")


def shaped_like(model: object, value: object) -> object:
    """A result's tuples arrive as lists. Show them as tuples again, where the model has tuples."""
    if not isinstance(value, list) or not isinstance(model, list | tuple):
        return value
    items = [shaped_like(model[0] if model else None, item) for item in value]
    return tuple(items) if isinstance(model, tuple) else items


def is_same(actual: Any, expected: Any) -> bool:
    """Equal, but for rounding, and for lists in place of tuples."""
    actual, expected = (
        each.tolist() if hasattr(type(each), "tolist") else each for each in (actual, expected)
    )
    if isinstance(expected, list | tuple):
        if not isinstance(actual, list | tuple):
            return False
        return len(actual) == len(expected) and all(map(is_same, actual, expected))
    if isinstance(expected, float) and isinstance(actual, int | float):
        return expected - 1e-6 * (1 + abs(expected)) <= actual <= expected + 1e-6 * (1 + abs(expected))
    return bool(actual == expected)


def _story(game: Game, colors: int, turns: int) -> list[str]:
    lines = [f"The size was {len(game.secret)}x{colors}, and the secret was {game.secret}."]
    first = max(0, turns - 8)
    lines += [f"    ... ({first} guesses earlier)"] if first else []
    played = zip(game.guesses[first:turns], game.replies[first:turns], strict=True)
    return lines + [f"    {guess} got {red} red, {white} white" for guess, (red, white) in played]
