"""What the parent asks of the child: to load the work, make calls of it, and write a student's questions."""

import __future__

import ast
import builtins
import io
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import decode_source
from random import Random
from types import CodeType, ModuleType
from typing import Any, NoReturn

from autograder.quiz.child.cases import Case, Watcher
from autograder.quiz.child.choosing import choose
from autograder.quiz.child.excerpts import excerpts_of
from autograder.quiz.child.literals import written_or_blank
from autograder.quiz.child.messages import FAILED, Call, Question
from autograder.quiz.child.rewriting import HOOKS, TooLong, Watching
from pegboard import player, rules
from pegboard.choosers import public_chooser
from pegboard.running import console, seeding
from pegboard.running.runner import MODULE

TICKS = 1500  # rounds and calls that one call may take
LOADING_TICKS = 200_000  # and one top-level statement


class Server:
    def __init__(self) -> None:
        self._watcher = vars(builtins)[HOOKS] = Watcher()
        self._modules: dict[str, ModuleType] = {}
        self._scripts: dict[str, list[CodeType]] = {}
        self._loaded: list[Case] = []  # of the statements that run when the work is loaded
        self._cases: list[Case] = []
        self._lines: tuple[Collection[str], Collection[str]] = ((), ())
        seeding.take_over_clock()

    def set_up(self, handed_in: list[str], given: list[str], modules: list[str]) -> None:
        """The first two are for `excerpts_of`. The student's own `modules` get hooks on import."""
        self._lines = set(handed_in), set(given)
        server = self

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType | None:
                if os.path.basename(self.path) not in modules:
                    return super().get_code(fullname)
                return compile(server._with_hooks(decode_source(self.get_data(self.path))), self.path, "exec")

        if modules:
            sys.path_importer_cache[os.getcwd()] = FileFinder(os.getcwd(), (Loader, [".py"]))

    def load(self, notebook: str, source: str, script: str) -> None:
        """As in a notebook, a statement that fails does not stop the rest."""
        self._modules[notebook] = module = sys.modules[MODULE] = ModuleType(MODULE)
        seeding.reseed(notebook)
        for piece in self._pieces(source):
            with self._running(LOADING_TICKS, ()), suppress(Exception, SystemExit, TooLong, player.GameOver):
                exec(piece, vars(module))
            self._loaded += self._watcher.cases
        self._scripts[notebook] = self._pieces(script)

    def run(self, notebook: str, calls: list[Any], seed: str) -> list[tuple[str, int]]:
        """Make the calls, and keep their cases. Gives each one's outcome, and its rounds and calls."""
        found = []
        for number, call in enumerate(map(Call._make, calls)):
            seeding.reseed(f"{seed} {number}")
            with self._running(TICKS, call.typed) as screen:
                try:
                    outcome = _loosely(self._make(notebook, call)) + screen.getvalue()[:200].rstrip()
                except player.GameOver:
                    outcome = ""
                except (Exception, SystemExit, TooLong):
                    outcome = FAILED
            is_comparable = bool(call.outcome) and "\n" not in call.source and not call.typed
            for case in self._watcher.cases:
                is_the_call = case.is_first and case.excerpt.is_whole and case.excerpt.name == call.name
                case.is_unlike_model = is_comparable and is_the_call and outcome != call.outcome
            self._cases += self._watcher.cases
            found.append((outcome, self._watcher.ticks))
        return found

    def ask(self, seed: str, taken: list[Any]) -> list[Question]:
        """Questions on the calls that were made since the last time."""
        cases, self._cases = self._loaded + self._cases, []
        return choose(cases, Random(seed), [Question(*each) for each in taken])

    def _make(self, notebook: str, call: Call) -> object:
        namespace = vars(self._modules[notebook])
        if call.secret:
            _play(namespace, call)
            return None
        if not call.name:
            script = {"__name__": "__main__"}
            for piece in self._scripts[notebook]:
                exec(piece, script)
            return None
        *first, last = call.source.split("\n")
        variables = vars(rules) | {"inf": float("inf")} | namespace
        exec("\n".join(first), variables)
        return eval(last, variables)

    @contextmanager
    def _running(self, ticks: int, typed: tuple[str, ...]) -> Iterator[io.StringIO]:
        lines = list(typed)

        def next_line() -> str:
            if not lines:
                raise player.GameOver
            return f"{lines.pop(0)}\n"

        console.connect(next_line)
        self._watcher.start(ticks)
        with redirect_stdout(io.StringIO()) as screen:
            yield screen

    def _pieces(self, source: str) -> list[CodeType]:
        flags = __future__.annotations.compiler_flag  # an annotation may use a name that is not loaded
        pieces = []
        for node in self._with_hooks(source).body:
            with suppress(SyntaxError):
                pieces.append(compile(ast.Module([node], []), MODULE, "exec", flags))
        return pieces

    def _with_hooks(self, source: str) -> ast.Module:
        tree = ast.parse(source)
        excerpts = excerpts_of(tree, source, *self._lines)
        first = len(self._watcher.excerpts)
        self._watcher.excerpts += excerpts
        return Watching(excerpts, first).rewritten(tree)


def _loosely(result: object) -> str:
    """Its text, in which a list is as good as a tuple, and 2 as good as 2.0."""
    if isinstance(result, list | tuple) and written_or_blank(result):
        return f"[{', '.join(map(_loosely, result))}]"
    if isinstance(result, dict) and written_or_blank(result):
        return _loosely(sorted(map(_loosely, result.items())))
    return f"{result + 0:.12g}" if isinstance(result, float) else written_or_blank(result)


def _play(namespace: dict[str, Any], call: Call) -> None:
    guesses = []

    def reply_to(guess: list[int]) -> rules.Reply:
        guesses.append(rules.as_code(guess, len(call.secret), call.colors))
        if guesses[-1] == tuple(call.secret) or len(guesses) == call.guesses:
            raise player.GameOver
        return rules.score(guess, call.secret)

    chooser = public_chooser("uniform", tuple(map(tuple, call.samples)), len(call.secret), call.colors)
    arguments = tuple(range(call.colors)), len(call.secret), chooser
    if callable(namespace.get("prepare")):
        with suppress(Exception):  # it may be there for another of the notebook's players
            namespace["prepare"](*arguments)
    player.seat = player.Seat(reply_to)
    try:
        namespace[call.name](*arguments)
    finally:
        player.seat = player.Seat()


def run(host: Any) -> NoReturn:
    """Each of the parent's messages names a method of the Server, and has its arguments."""
    server = Server()
    host.send("done")
    while True:
        method, *arguments = host.receive()
        host.send("done", getattr(server, method)(*arguments))
