"""The parent's side of the calls that a grader makes into the student's process."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from autograder.grading.student.raised import FEEDBACK, exception, exception_class, feedback_of
from autograder.grading.student.remote import Handle, Remote, is_remote, proxy_class
from autograder.grading.student.showing import shown_value
from pegboard.checks.expectations import CheckFailed
from pegboard.checks.subject import Subject
from pegboard.running.calls import MOST_SENT, Unsendable, call_message, is_installed, pickled
from pegboard.running.child import UNREADABLE_MESSAGE, Child, Stopped, cell_limit, load_limits
from pegboard.running.values import BASES, Decoder, mutable_parts, overwrite

MOST_STEPS = 100_000  # messages to the student's process in one test
MOST_RECEIVED = 4 * MOST_SENT  # characters from it in one test
PATIENCE = 10  # one test may wait for it this many times as long as one step may
WAITING = object()  # in place of a result, while the code waits for a line of input


@dataclass
class Usage:
    """What one test has done so far. Each step has limits, but an endless generator gives endless steps."""

    steps: int = 0
    received: int = 0
    seconds: float = 0
    last_call: str = ""  # with its result, for a failure that has no message

    def check(self, elapsed: float) -> None:
        if self.steps > MOST_STEPS:
            past = f"{MOST_STEPS:,} calls"
        elif self.received > MOST_RECEIVED:
            past = f"{MOST_RECEIVED // 10**6} MB of results"
        elif self.seconds > PATIENCE * elapsed:
            past = f"{PATIENCE * elapsed:g} s"
        else:
            return
        raise Unsendable(f"one test went past the limit of {past}. Is there an endless loop?")


class Process:
    """One child with the student's work in it. `usage` gives the running test's."""

    def __init__(self, work: Subject, usage: Callable[[], Usage]) -> None:
        self._work, self._usage = work, usage
        self.is_notebook = bool(work.program.notebook)
        self.child = Child(work.program, work.sandbox)
        self._objects: dict[int, Remote] = {}
        self._callbacks: list[Callable[..., object]] = []
        self._libraries = {"builtins", call_message.__module__}  # that the child has loaded
        self._needed: set[str] = set()  # by the values that are being sent

    def load(self) -> None:
        """Run the work's statements afresh. Raises Stopped."""
        self.step(self.loading("run_afresh", "0"), is_loading=True)

    def loading(self, action: str, seed: str) -> object:
        """The message for a request that runs the work's statements."""
        return [action, {"seed": seed, "cell_cpu": cell_limit(self._work.cpu)}]

    def call(
        self, function: object, arguments: Sequence[object], keywords: Mapping[str, object], shown: str
    ) -> Any:
        """The result of a call in the child. Its exception is raised here. `shown` is the call as text."""
        try:
            result = self.step(*self.request(function, arguments, keywords))
            if result is WAITING:
                raise Stopped("tampering", UNREADABLE_MESSAGE)
        except Stopped as stop:
            raise CheckFailed(f"{shown}\n{stop}".strip()) from None
        except (Exception, SystemExit) as error:
            if feedback := feedback_of(error):
                vars(error)[FEEDBACK] = f"{shown}\n{feedback}".strip()
            raise
        if shown:
            self._usage().last_call = f"{shown} gave {shown_value(result)}"
        return result

    def request(
        self,
        function: object,
        arguments: Sequence[object],
        keywords: Mapping[str, object],
        has_keyboard: bool = False,
    ) -> tuple[object, list[object]]:
        """The message that asks for a call, and the parts of its arguments that it may change."""
        mutable = mutable_parts((*arguments, *keywords.values()))
        message = call_message(
            function, arguments, keywords, mutable, self._reference, has_keyboard=has_keyboard
        )
        self._import_libraries()
        return message, mutable

    def step(self, message: object, mutable: Sequence[object] = (), is_loading: bool = False) -> Any:
        """Send a message, and serve the child until it is done or WAITING. Raises Stopped or its error."""
        while True:
            outcome, text = self._exchange(message, is_loading)
            if outcome == "ask":
                return WAITING
            if outcome == "nothing":
                return None
            if outcome == "not sent":
                self.child.close()  # it may be in the middle of a call
                raise Unsendable(f"a value can't be sent between the test and the code: {text[1:-1]:.200}")
            if outcome != "callback":
                return self._result(outcome, text, mutable)
            message = ["callback ended", self._call_back(text)]

    def _exchange(self, message: object, is_loading: bool) -> tuple[str, str]:
        if not self.child.alive:
            raise Stopped("exit", "This could not be tried, since your code had been stopped.")
        work, usage, pieces = self._work, self._usage(), []
        limits = load_limits(work.program, work.cpu, work.elapsed) if is_loading else (work.cpu, work.elapsed)
        while True:
            try:
                usage.check(work.elapsed)
            except Unsendable:
                self.child.close()
                raise
            start = time.monotonic()
            try:
                reply = self.child.step(message, *limits, "ask", "piece")
            finally:
                usage.steps += 1
                usage.seconds += time.monotonic() - start
            match reply:
                case "ask", _:
                    return "ask", ""
                case "done", None:
                    return "nothing", ""
                case "piece", str(text):
                    usage.received += len(text)
                    pieces.append(text)
                    message = None
                case "done", [str(outcome), str(text)]:
                    usage.received += len(text)
                    return outcome, "".join([*pieces, text])
                case _:
                    self.child.close()
                    raise Stopped("tampering", UNREADABLE_MESSAGE)

    def _result(self, outcome: str, text: str, mutable: Sequence[object]) -> object:
        try:
            value, changes = self._decoded(text, mutable)
            ids = set(map(id, mutable))
            for part, new in changes:
                if id(part) in ids:
                    overwrite(part, new)
            if outcome == "returned":
                return value
            error, feedback = value
            if not isinstance(error, Exception | SystemExit) or is_remote(error):
                raise TypeError("that is no exception")
            vars(error)[FEEDBACK] = f"{feedback:.2000}" or type(error).__name__
        except Exception as fault:
            raise Unsendable(f"a result can't be sent to the test: {fault!s:.200}") from None
        raise error

    def _call_back(self, text: str) -> str:
        """Run a function of the grader's for the child, which gets its result or its exception."""
        try:
            function, arguments, keywords = self._decoded(text, ())
            if not any(function is each for each in self._callbacks):
                raise TypeError("that is no function of the test's")
            try:
                ending = "returned", function(*arguments, **keywords)
            except Exception as error:
                if isinstance(error, AssertionError | Unsendable) or feedback_of(error):
                    raise
                ending = "raised", error
            reply = pickled(ending, self._reference)
            self._import_libraries()
            return reply
        except BaseException:
            self.child.close()  # it is in the middle of a call
            raise

    def _decoded(self, text: str, known: Sequence[object]) -> Any:
        builders: dict[str, Callable[..., object]] = {
            "object": self._remote,
            "callback": self._callbacks.__getitem__,
            "exception": exception,
            "exception class": exception_class,
        }
        return Decoder(known, builders).decode(json.loads(text))

    def _remote(self, number: int, label: str, kind: str, base: type | None, *protocols: str) -> Remote:
        if number not in self._objects:
            handle = Handle(self, number, f"{label:.100}", base if base in BASES else None)
            self._objects[number] = proxy_class(f"{kind:.100}", protocols)(handle)
        return self._objects[number]

    def _import_libraries(self) -> None:
        if new := self._needed - self._libraries:
            self._libraries |= new
            try:
                self.step(["import_libraries", {"names": sorted(new)}], is_loading=True)
            except Stopped as stop:
                self.child.close()  # it may be in the middle of a call
                raise Unsendable(f"a value can't be sent between the test and the code: {stop}") from None

    def _reference(self, part: Any) -> tuple[str, int] | None:
        """The student's objects are there already. The grader's functions stay here, and are called back."""
        if is_remote(part):
            if part._handle_.process is not self:
                raise Unsendable(
                    "an object of the code's was lost, because its process had to be started again"
                )
            return "object", part._handle_.number
        if not callable(part) or isinstance(part, partial):
            return None
        if is_installed(part):
            self._needed.add(part.__module__)
        elif not isinstance(part, type):
            self._callbacks.append(part)
            return "callback", len(self._callbacks) - 1
        return None

    def break_off(self) -> None:
        """End a call that waits for input. Code that catches the signal and asks again ends its process."""
        with suppress(Exception, SystemExit):
            if self.step(["typed", None]) is WAITING:
                self.child.close()
