"""Traces the run in which a self-check failed, and makes its stepper, with the board if it was a game."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from pegboard.checks.expectations import CheckFailed, WrongGuess, WrongInGame
from pegboard.games.specs import LingoSpec
from pegboard.games.transcripts import SCORING, Aspect, Finding, Transcript, statuses
from pegboard.running.conversations import Conversation, Moment
from pegboard.running.runner import UNFINISHED
from pegboard.tracing import observations
from pegboard.tracing.runs import Untraceable, trace_of
from pegboard.tracing.stepper import Stepper
from pegboard.tracing.steps import Trace

SHOWN_ROWS = 6  # of a board, at any one step


class FailedRun(NamedTuple):
    observations: Sequence[str] = ()  # what the trace proves about the failure
    html: str = ""


def failed_run(failure: CheckFailed, conversations: Sequence[Conversation]) -> FailedRun:
    moment = _moment_of(failure, conversations)
    if moment is None or UNFINISHED in str(failure):
        return FailedRun()
    try:
        trace = trace_of(moment)
    except Untraceable:
        return FailedRun(html="<i>This run could not be recorded, so there are no steps to go through.</i>")
    if not trace.steps:  # as after a syntax error
        return FailedRun()
    seen = observations.repeating_lines(trace) if _was_stopped(moment) else []
    if isinstance(failure, WrongInGame):
        game, finding = failure.game, failure.finding
        if finding.aspects & (SCORING | Aspect.ENDING):
            seen += observations.unequal_types(trace)
        stepper = Stepper(trace, _where_printed(trace, finding), _game_board(game, trace))
    else:
        seen += observations.unequal_types(trace)
        seen += observations.missing_return(trace) if "actual:   None" in str(failure) else []
        stepper = Stepper(trace, observations.last_step(trace), _player_board(moment, trace))
    return FailedRun(seen, stepper.folded("Step through this run"))


def _moment_of(failure: CheckFailed, conversations: Sequence[Conversation]) -> Moment | None:
    """A check of a function or a player fails on the call or the game that it has just tried."""
    if isinstance(failure, WrongInGame):
        return failure.game.screens[failure.finding.step].moment
    used = [each for each in conversations if each.exchanges]
    if not used:
        return None
    now = max(used, key=lambda each: each.exchanges[-1].time).now()
    is_called_off = now.conversation.exchanges[-1].message == "null"
    index = now.index - 1 if is_called_off else now.index
    if isinstance(failure, WrongGuess):
        index = min(index, now.start + failure.turn)
    return Moment(now.conversation, index)


def _was_stopped(moment: Moment) -> bool:
    """Whether the first run passed a limit. A run may also be cut off only because tracing is slow."""
    return not moment.conversation.exchanges[moment.index].answer


def _where_printed(trace: Trace, finding: Finding) -> int:
    """The step that printed the wrong line, or else the first that printed anything in reply to the guess."""
    if trace.ending == "cut off" or any(step.event == "raise" for step in trace.steps[-1:]):
        return observations.last_step(trace)
    printed = {
        at: step.printed for at, step in enumerate(trace.steps) if step.turn == finding.step and step.printed
    }
    wrong = finding.actual.strip().partition("\n")[0]
    return next((at for at, text in printed.items() if wrong in text), len(trace.steps) - 1)


def _rows_needed(trace: Trace) -> set[int]:
    turns = {step.turn for step in trace.steps}
    return {row for turn in turns for row in range(max(0, turn - SHOWN_ROWS), turn + 1)}


def _game_board(game: Transcript, trace: Trace) -> dict[str, Any]:
    """Each row has a guess with the status that the student's game gave it, and the steps that show them."""
    from pegboard.boards.palette import symbol_pegs  # the boards are slow to load
    from pegboard.boards.playing import played_row

    spec, rows = game.spec, []
    for row in sorted(_rows_needed(trace)):
        turn = [(at, step) for at, step in enumerate(trace.steps) if step.turn > row]
        if row < len(game.guesses) and turn and spec.is_valid(guess := game.guesses[row], game.length):
            said = list(statuses(spec, game.screens[row + 1].text.rpartition("\n")[0], guess).values())
            answered = next((at for at, step in turn if step.printed or step.turn > row + 1), None)
            played = played_row(spec, guess, said[-1]) if said else {"guess": guess}
            rows.append(played | {"guessed": turn[0][0], "answered": answered if said else None})
    look = {"length": game.length, "secret": game.secret, "rows": rows}
    if isinstance(spec, LingoSpec):
        return look | {"kind": "lingo"}
    return look | {"kind": "mastermind", "symbols": spec.symbols, "pegs": symbol_pegs(spec.symbols)}


def _player_board(moment: Moment, trace: Trace) -> dict[str, Any] | None:
    """The guesses that a player made in this run, if it is one, and the replies that it got."""
    from pegboard.boards.palette import colored_pegs

    exchanges = moment.conversation.exchanges[moment.start : moment.index + 1]
    rows = []
    for row in sorted(_rows_needed(trace)):
        if row < len(exchanges) and exchanges[row].answer.startswith('["guess"'):
            guess = json.loads(exchanges[row].answer)[1]
            answered = next((at for at, step in enumerate(trace.steps) if step.turn > row), None)
            red, white = json.loads(exchanges[row + 1].message) if answered is not None else (0, 0)
            guessed = len(trace.steps) - 1 if answered is None else answered
            rows.append(
                {"guess": guess, "red": red, "white": white, "guessed": guessed, "answered": answered}
            )
    colors = [color for row in rows for color in row["guess"]]
    if not colors or len(rows[0]["guess"]) > 12 or not 0 <= min(colors) <= max(colors) < 100:
        return None
    symbols = list(range(max(colors) + 1))
    look = {"kind": "player", "length": len(rows[0]["guess"]), "symbols": symbols}
    return look | {"pegs": colored_pegs(len(symbols)), "rows": rows}
