"""The child's side: does what the parent asks with one program. Nothing here is trusted."""

import base64
import builtins
import contextlib
import importlib
import marshal
import math
import os
import sys
import threading
import time
import types
from typing import Any, NoReturn

from pegboard import player, rules
from pegboard.running import console, seeding
from pegboard.running.runner import Runner, leave
from pegboard.running.startup import loading_libraries

CELLS_THAT_MAY_HANG = 6  # each cell of a whole notebook gets this part of the time for loading


class Host(Runner):
    def __init__(self) -> None:
        super().__init__()
        _limit_resources(self.order["memory_mb"])
        if self.order["fence"]:
            from pegboard.running import fence  # other children start faster without it

            fence.put_up(**self.order["fence"])
        self.arguments: tuple[Any, ...] = ()  # for solve()
        self._calls: Any = None

    @property
    def calls(self) -> Any:
        from pegboard.running.calls import Calls  # other children start faster without it

        self._calls = self._calls or Calls(self)
        return self._calls

    def call(self, **arguments: Any) -> object:
        return self.calls.call(**arguments)

    def import_libraries(self, names: list[str]) -> None:
        """Load what a call's arguments need, so that the time is not charged to the call."""
        for name in names:
            importlib.import_module(name)

    def run_script(self, seed: str, cell_cpu: float) -> None:
        """Run the program as `python FILE` would."""
        sys.argv = [self.file.name]
        console.connect(self.calls.next_line)
        with contextlib.suppress(SystemExit):
            self.run_afresh(seed, cell_cpu, "__main__")

    def take_over(self, modules: dict[str, str], **arguments: Any) -> object:
        """Load compiled modules that are not installed here, and call the function `run` of the last."""
        with loading_libraries():
            for name, code in modules.items():
                module = sys.modules[name] = types.ModuleType(name)
                exec(marshal.loads(base64.b64decode(code)), vars(module))
        return module.run(self, **arguments)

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
        self.load("prepare", seconds / CELLS_THAT_MAY_HANG)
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


def _leave_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        threading.Event().wait(0.5)
    leave()


def main() -> None:
    threading.Thread(target=_leave_with_parent, args=[os.getppid()], daemon=True).start()
    host = Host()
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 2)
    os.environ["HOME"] = os.environ["USERPROFILE"] = os.getcwd()
    os.environ["USER"] = os.environ["LOGNAME"] = "student"  # a sandbox has no list of accounts
    sys.path.insert(0, os.getcwd())
    vars(builtins)["display"] = print  # a notebook has it without an import
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # the usual ones close standard input for good
    seeding.take_over_entropy()
    host.serve()
