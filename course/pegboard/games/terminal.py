"""The driver for `play()`, shared by boards, self-checks and graders."""

from dataclasses import dataclass, field
from typing import Self

from pegboard.running.child import UNCONFINED, Child, Sandbox, Stopped
from pegboard.running.conversations import Moment
from pegboard.running.program import Program


@dataclass(frozen=True)
class Screen:
    """What a game did before it next stopped."""

    text: str  # what it printed, its prompt included
    waiting: bool = False  # for a line of input; if not, the game is over
    aside: str = ""  # what it wrote to standard error
    fault: Stopped | None = None  # why it broke off, if it did
    returned: str = ""  # the string that play() returned, if it did
    moment: Moment | None = field(default=None, compare=False, repr=False)  # for the tracer


class Terminal:
    """Starts games of one program and types into them. No call waits for longer than the limits."""

    def __init__(
        self, program: Program, sandbox: Sandbox = UNCONFINED, cpu: float = 5, elapsed: float = 30
    ) -> None:
        self.program, self._sandbox, self._cpu, self._elapsed = program, sandbox, cpu, elapsed
        self._child: Child | None = None
        self._waiting = False
        self.must_repeat = False  # then a secret that is seeded from any clock depends on the seed alone

    def start(self, length: int, seed: int | str | None) -> Screen:
        """Run the program afresh after `random.seed(seed)`, and start a game.

        With no seed, start one more game in the run that is under way.
        """
        self._abandon()
        try:
            if self._child is None or not self._child.alive:
                self._child = Child(self.program, self._sandbox)
                self._child.request(
                    ["set_up_games", {"every_clock": self.must_repeat}], self._cpu, self._elapsed
                )
                seed = 0 if seed is None else seed
            if seed is not None:
                self._child.load("load", self._cpu, self._elapsed, seed=seed)
        except Stopped as stop:
            return Screen("", fault=stop, moment=self._now())
        self._child.printed()
        return self._step(["play", {"length": length}])

    def type(self, line: str) -> Screen:
        """Type a line and press Enter."""
        if not self._waiting:
            raise RuntimeError("the game is not waiting for input")
        return self._step(line)

    def close(self) -> None:
        self._waiting = False
        if self._child:
            self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _step(self, message: object) -> Screen:
        child = self._child
        assert child is not None
        self._waiting = False
        try:
            kind, text = child.step(message, self._cpu, self._elapsed, "ask")
        except Stopped as stop:
            return Screen(child.printed(), fault=stop, moment=self._now())
        self._waiting = kind == "ask"
        if self._waiting:
            return Screen(child.printed(), waiting=True, aside=str(text or ""), moment=self._now())
        return Screen(child.printed(), returned=str(text or ""), moment=self._now())

    def _now(self) -> Moment | None:
        return self._child.conversation.now() if self._child and self._child.conversation else None

    def _abandon(self) -> None:
        """Break off a game that is under way. One that catches the signal and asks again is ended."""
        if self._waiting and self._step(None).waiting:
            self.close()
