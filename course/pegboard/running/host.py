"""The child's side: loads one program, then does what the parent asks. Nothing here is trusted."""

import __future__

import ast
import base64
import builtins
import contextlib
import json
import math
import os
import signal
import sys
import threading
import time
import traceback
import types
from pathlib import Path
from typing import Any, NoReturn

from pegboard import player, rules
from pegboard.running import console, seeding

MODULE = "__student__"
UNFINISHED = "Your code is not finished"
LOAD_ERRORS = "__load_errors__"  # where a program may list the exceptions that it got past while loading


class Missing(Exception):
    """The program does not define what it was asked for."""


class Host:
    def __init__(self) -> None:
        self.requests, self.answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(2), "wb")
        self.encoder = json.JSONEncoder(default=_plain)
        program = self.receive()
        self.source, self.name, self.from_cells = program["source"], program["name"], program["from_cells"]
        self.file = Path(MODULE + ".py").resolve()
        self.file.write_text(self.source, encoding="utf-8", errors="replace")
        for name, data in program["files"].items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(data))
        _limit_resources(program["memory_mb"])
        if program["fence"]:
            from pegboard.running import fence  # other children start faster without it

            fence.put_up(**program["fence"])
        self.pieces: list[types.CodeType] = []
        self.namespace: dict[str, Any] = {}
        self.load_error = ""
        self.hidden_files: set[str] = set()  # the teacher's, which no error message may quote
        self.arguments: tuple[Any, ...] = ()  # for solve()
        self.literal, self.passed = "()", ()  # the arguments of the last call, as text and as objects

    def receive(self) -> Any:
        line = self.requests.readline()
        return json.loads(line.decode()) if line else _leave()

    def send(self, kind: str, value: object = None) -> None:
        console.flush()
        self.answers.write(self.encoder.encode([kind, value]).encode() + b"\n")
        self.answers.flush()

    def serve(self) -> NoReturn:
        self.send("ready")
        while True:
            action, arguments = self.receive()
            console.connect()
            try:
                self.send("done", getattr(self, action)(**arguments))
            except player.GameOver:
                self.send("done")
            except BaseException as error:
                self.send("error", self.explain(error))

    def load(self, seed: int | str) -> None:
        self.run_afresh(seed)
        self.find(self.name)

    def run_afresh(self, seed: int | str) -> None:
        """Run the program afresh, in a namespace of its own."""
        self.pieces = self.pieces or self.compile()
        module = sys.modules[MODULE] = types.ModuleType(MODULE)
        module.__file__ = str(self.file)
        self.namespace, self.load_error = vars(module), ""
        seeding.reseed(seed)
        too_early = [piece for piece in self.pieces if isinstance(self.run(piece), NameError)]
        for piece in too_early:  # cells may have been run in another order than they stand
            self.run(piece)

    def compile(self) -> list[types.CodeType]:
        tree = ast.parse(self.source)
        if not self.from_cells:
            return [compile(tree, self.file, "exec")]
        flags = (
            __future__.annotations.compiler_flag if "from __future__ import annotations" in self.source else 0
        )
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return [compile(ast.Module([node], []), self.file, "exec", flags) for node in tree.body]

    def run(self, piece: types.CodeType) -> BaseException | None:
        try:
            exec(piece, self.namespace)
        except (Exception, SystemExit) as error:
            if not self.from_cells:
                raise
            self.load_error = self.load_error or self.explain(error)
            return error
        return None

    def find(self, name: str) -> Any:
        if name not in self.namespace:
            raise Missing(f"Your code does not define {name}. {self.load_error}".strip())
        return self.namespace[name]

    def call(self, arguments: str, functions: dict[str, str]) -> object:
        """Call the program's function. The arguments come as a Python literal, so tuples stay tuples.

        `functions` names, by position, the arguments that are functions of pegboard.rules.
        """
        self.literal, self.passed = arguments, ast.literal_eval(arguments)
        given = list(self.passed)
        for position, name in functions.items():
            given[int(position)] = getattr(rules, name)
        return self.find(self.name)(*given)

    def changed_arguments(self) -> bool:
        """Whether the last call changed a list or dict that it was given."""
        return repr(self.passed) != repr(ast.literal_eval(self.literal))

    def run_pytest(self, **arguments: Any) -> None:
        from pegboard.running import pytest_session  # other children start faster without it

        pytest_session.run(self, **arguments)

    def serve_calls(self) -> None:
        from pegboard.running import call_session

        call_session.run(self)

    def start_notebook(self, seed: str) -> None:
        from pegboard.running import notebook_session

        notebook_session.run(self, seed)

    def replay(self, **arguments: Any) -> None:
        from pegboard.tracing import replaying

        replaying.start(self, **arguments)

    def set_up_games(self, every_clock: bool = False) -> None:
        """The games are the student's own to score, so the library's scoring is switched off."""

        def refuse(*_: object, **__: object) -> NoReturn:
            raise RuntimeError("pegboard's own scoring may not be used in this assignment: write your own")

        rules.score.__code__ = rules.lingo_reply.__code__ = refuse.__code__
        seeding.take_over_clock()
        if every_clock:
            seeding.take_over_other_clocks()

    def play(self, length: int) -> str | None:
        """Do what the given main() does. If play() returns a string, pass that on."""

        def next_line() -> str:
            self.send("ask", console.aside.take())
            line = self.receive()
            if line is None:
                raise player.GameOver
            return line + "\n"

        console.aside.take()
        console.connect(next_line)
        seeding.let_time_pass()
        with contextlib.suppress(SystemExit):
            returned = self.find(self.name)(length).play()
            return returned[:500] if isinstance(returned, str) else None
        return None

    def prepare(self, pegs: int, colors: int, chooser: str, samples: list[list[int]], seconds: float) -> None:
        """Load the player, and let it get ready for a series."""
        from pegboard.choosers import public_chooser  # other children start faster without it

        self.arguments = (
            tuple(range(colors)),
            pegs,
            public_chooser(chooser, tuple(map(tuple, samples)), pegs, colors),
        )
        player.seat = player.Seat(None, time.process_time() + seconds, time.monotonic() + seconds)
        self.load("prepare")
        if callable(self.namespace.get("prepare")):
            self.namespace["prepare"](*self.arguments)

    def solve(self, number: int, cpu: float, elapsed: float) -> None:
        """Play one game of the series."""

        def ask(guess: list[int]) -> rules.Reply:
            self.send("guess", guess)
            reply = self.receive()
            if reply is None:
                raise player.GameOver
            return rules.Reply(*reply)

        player.seat = player.Seat(ask, time.process_time() + (cpu or math.inf), time.monotonic() + elapsed)
        seeding.reseed(f"game {number}")
        try:
            self.find(self.name)(*self.arguments)
        finally:
            player.seat = player.Seat()

    def note_load_errors(self, namespace: dict[str, Any]) -> None:
        """Keep the first error that the program got past. It may be why a name is missing."""
        for error in namespace.get(LOAD_ERRORS, []):
            self.load_error = self.load_error or self.explain(error)

    def own_frames(self, error: BaseException) -> list[traceback.FrameSummary]:
        """The steps of a traceback that are in the student's files."""
        return [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.startswith(str(self.file.parent)) and frame.filename not in self.hidden_files
        ]

    def explain(self, error: BaseException) -> str:
        """An exception in a few lines, with the line of the student's code that led to it."""
        if isinstance(error, Missing):
            return str(error)
        if isinstance(error, SyntaxError):
            return (
                f"Your code has a syntax error ({error.msg}) at this line:\n    {(error.text or '').strip()}"
            )
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, NotImplementedError):
            return f"{UNFINISHED}: {frames[-1].name} still raises NotImplementedError."
        text = "Your code raised " + traceback.format_exception_only(error)[0].strip()[:500]
        text += " (it ran out of memory)" if isinstance(error, MemoryError) else ""
        if own := self.own_frames(error):
            text += f"\nin {own[-1].name}, at this line:\n    {own[-1].line}"
        if isinstance(error, NameError) and self.load_error:
            text += f"\nEarlier, while loading: {self.load_error}"
        return text


def _plain(value: Any) -> object:
    """A result that JSON has no form for, such as NumPy's numbers or a generator, as plain data."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__float__"):
        return float(value)
    return list(value) if hasattr(value, "__iter__") else repr(value)


def _limit_resources(memory_mb: int) -> None:
    """A backstop for the moments between two looks of the parent's watchdog."""
    if sys.platform != "win32":
        import resource

        data = (2 * memory_mb + 1024) * 2**20
        for limit, most in (
            (resource.RLIMIT_DATA, data),
            (resource.RLIMIT_FSIZE, 2**30),
            (resource.RLIMIT_CORE, 0),
        ):
            with contextlib.suppress(ValueError, OSError):  # the system's own limit may be lower
                resource.setrlimit(limit, (most, most))


def _leave() -> NoReturn:
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def _leave_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        threading.Event().wait(0.5)
    _leave()


def main() -> None:
    threading.Thread(target=_leave_with_parent, args=[os.getppid()], daemon=True).start()
    host = Host()
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 2)
    os.environ["HOME"] = os.environ["USERPROFILE"] = os.getcwd()
    sys.path.insert(0, os.getcwd())
    vars(builtins)["display"] = print  # a notebook has it without an import
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # the usual ones close standard input for good
    seeding.take_over_entropy()
    host.serve()
