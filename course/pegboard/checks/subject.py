"""The work under test, as self-checks and graders see it: something to play against, or to call."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from pegboard.checks.expectations import CheckFailed
from pegboard.games.specs import Spec
from pegboard.games.terminal import Terminal
from pegboard.games.tester import Tester
from pegboard.games.variants import specs_in
from pegboard.referee import UNIFORM, Game, Limits, Referee
from pegboard.rules import Code
from pegboard.running.calls import Name, call_message
from pegboard.running.child import UNCONFINED, Child, Sandbox, Stopped
from pegboard.running.program import Program
from pegboard.running.values import mutable_parts
from pegboard.variant import VARIANT


class Subject(ExitStack):
    """One class or function of a student's. The time limits are only guards against hangs."""

    def __init__(
        self, program: Program, seed: str, sandbox: Sandbox = UNCONFINED, cpu: float = 5, elapsed: float = 30
    ) -> None:
        super().__init__()
        self.program, self.seed, self.sandbox = program, seed, sandbox
        self.cpu, self.elapsed = cpu, elapsed
        self._testers: dict[Spec, Tester] = {}
        self._child: Child | None = None
        # The children that wait for another series. A self-check has none, as its stepper replays a child.
        self.idle: list[Child] | None = [] if sandbox.for_marks else None
        self.callback(self._close_idle)

    def game(self, name: str) -> Tester:
        """For the class of "mastermind" or "lingo", under the rules that the course has set for it.

        Games are played once, and shared by the checks that look at them.
        """
        spec = specs_in(self.program.files.get(VARIANT))[name]
        if spec not in self._testers:
            terminal = self.enter_context(Terminal(self.program, self.sandbox, self.cpu, self.elapsed))
            self._testers[spec] = Tester(spec, terminal, self.seed)
        return self._testers[spec]

    def series(self, secrets: Iterable[Code], colors: int) -> Iterator[Game]:
        """For a player: its games, each played only when it is asked for."""
        limits = Limits(cpu=self.cpu, elapsed=self.elapsed, prepare=2 * self.elapsed)
        return Referee(self.program, colors, UNIFORM, limits, self.sandbox, self.idle).series(secrets)

    def _close_idle(self) -> None:
        while self.idle:
            self.idle.pop().close()

    def plain_call(self, *arguments: Any) -> Any:
        """For a function: its result as plain data, in which a tuple has become a list."""
        return self._plain_call(arguments)[0]

    call = plain_call

    def expect_arguments_unchanged(self, *arguments: object, hint: str) -> None:
        """A call must leave the lists and dicts that it is given as they were."""
        if self._plain_call(arguments, mutable_parts(arguments))[1]:
            raise CheckFailed(f"{self.show(*arguments)}\nThe call changed one of its arguments. {hint}")

    def _plain_call(self, arguments: Sequence[object], mutable: Sequence[object] = ()) -> list[Any]:
        """The result, and how many of the `mutable` parts changed. The work is loaded afresh for it."""
        message = call_message(Name(self.program.name), arguments, mutable=mutable, plain=True)
        try:
            is_new = self._child is None or not self._child.alive
            if self._child is None or is_new:
                self._child = self.enter_context(Child(self.program, self.sandbox))
            if is_new or not self.program.notebook:  # a whole notebook is too slow to run for every call
                self._child.load("load", self.cpu, self.elapsed, seed=0)
            reply = self._child.request(message, self.cpu, self.elapsed)
        except Stopped as stop:
            raise CheckFailed(f"{self.show(*arguments)}\n{stop}") from None
        return reply if isinstance(reply, list) and len(reply) == 2 else [None, 0]

    def show(self, *arguments: Any) -> str:
        """A call as a student would write it."""
        shown = ", ".join(each.__name__ if callable(each) else repr(each) for each in arguments)
        return f"{self.program.name}({shown:.400})"
