"""Finds the calls that an assignment's tests make, of any kind, by watching them mark the model answer."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course import UserError
from autograder.grading.in_child import take_over_message
from autograder.grading.marking import HandedIn, mark_notebook
from autograder.quiz.child.spy import MARK
from autograder.quiz.programs import Lesson, defined_in
from pegboard.running.child import Child, Stopped
from pegboard.running.conversations import Conversation, kept_conversations

SPY = ("autograder.quiz.child.literals", "autograder.quiz.child.spy")
MOST_METHODS = 3  # that are called on an object before the one that counts
SECONDS = 120  # for each message to the model answer, which is slower when it is watched


class Statement(NamedTuple):
    callee: str  # such as `total`, `object_1 = Account` or `object_1.deposit`
    arguments: tuple[str, ...]


class TestedCall(NamedTuple):
    name: str  # of the function or class, or empty for a run of the program as a script
    statements: tuple[Statement, ...] = ()  # the call, after those that make its objects
    typed: tuple[str, ...] = ()
    is_player: bool = False


def tested_calls(lesson: Lesson, notebook: str, folder: Path) -> list[TestedCall]:
    """Each call whose arguments can be written down. `folder` holds the model answer as a hand-in."""
    names = tuple(name for source in lesson.model_answers[notebook].values() for name in defined_in(source))
    with kept_conversations() as conversations:
        _, result = mark_notebook(HandedIn(lesson.course, lesson.assignment, folder), notebook)
    if result.problem:
        raise UserError(f"the tests can't be run on the model answer, to see their calls: {result.problem}")
    found = [call for each in conversations for call in _calls_in(_reports_of(each, names))]
    if lesson.assignment == lesson.course.settings.tournament.assignment and "solve" in names:
        found.append(TestedCall("solve", is_player=True))
    return list(dict.fromkeys(found))


def _reports_of(conversation: Conversation, names: tuple[str, ...]) -> list[list[Any]]:
    """A new child gets the same messages, with a spy in it."""
    if not conversation.exchanges:
        return []
    printed = []
    with Child(conversation.program, conversation.sandbox) as child:
        child.request(take_over_message(*SPY, names=names), SECONDS, SECONDS)
        for message, answer, _ in conversation.exchanges:
            child.watchdog.allow(SECONDS, SECONDS)
            try:
                kind, _ = child.exchange(json.loads(message), *_kind_of(answer))
            except Stopped:  # a test may expect an exception
                kind = "error"
            printed.append(child.printed())
            # One guess is enough to show that it is a player.
            if not child.alive or kind == "guess" or kind not in _kind_of(answer):
                break
    pieces = "".join(printed).split(MARK)[1:]
    return [json.loads(piece.partition("\n")[0]) for piece in pieces]


def _kind_of(answer: str) -> list[str]:
    """The kind of one of the child's messages, if it gave one."""
    return re.findall(r'^\["([^"]*)"', answer)


def _calls_in(reports: list[list[Any]]) -> Iterator[TestedCall]:
    histories: dict[
        int, list[tuple[str, list[str | int]]]
    ] = {}  # each object's class, and its methods' calls
    call: TestedCall | None = None
    typed: list[str] = []
    for report in [*reports, ["end"]]:
        if report[0] == "typed":
            typed.append(report[1])
            continue
        if call:
            yield call._replace(typed=tuple(typed))
        call, typed = None, []
        match report:
            case ["player", name]:
                call = TestedCall(name, is_player=True)
            case ["script"]:
                call = TestedCall("")
            case ["function", name, arguments]:
                call = _written_out(name, [(None, name, arguments)], histories)
            case ["method", owner, name, "__init__", arguments]:
                histories[owner] = [(name, arguments)]
            case ["method", owner, name, method, arguments]:
                made, *earlier = histories.setdefault(owner, [(name, [])])
                histories[owner] = [made, *earlier[-MOST_METHODS:], (method, arguments)]
                call = _written_out(name, [(owner, *each) for each in histories[owner]], histories)


def _written_out(
    name: str,
    steps: list[tuple[int | None, str, list[str | int]]],
    histories: dict[int, list[tuple[str, list[str | int]]]],
) -> TestedCall | None:
    """Each step is an object or None, what was called, and the arguments. An int among those is an object."""
    variables: dict[int, str] = {}
    statements: list[Statement] = []

    def add(owner: int | None, callee: str, arguments: list[str | int]) -> None:
        if owner in variables:
            callee = f"{variables[owner]}.{callee}"
        elif owner is not None:
            variables[owner] = f"object_{len(variables) + 1}"
            callee = f"{variables[owner]} = {callee}"
        for other in arguments:
            for step in histories.get(other, []) if isinstance(other, int) and other not in variables else ():
                add(int(other), *step)
        statements.append(
            Statement(
                callee,
                tuple(variables.get(each, "") if isinstance(each, int) else each for each in arguments),
            )
        )

    for step in steps:
        add(*step)
    return TestedCall(name, tuple(statements)) if all(all(each.arguments) for each in statements) else None
