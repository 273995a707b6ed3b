"""Follows a run line by line, in the child, and records its steps."""

import inspect
import io
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, islice
from types import FrameType
from typing import Any, NoReturn

from pegboard.tracing.previews import CODE, attributes_of, is_own_object, preview, type_of
from pegboard.tracing.steps import Event, Step, Variable

FIRST_STEPS, LAST_STEPS = 400, 600  # that are kept of a long run
STEPS_IN_DETAIL = 3000  # after so many, lines are only counted, which is far quicker
SECONDS = 1.0  # that a run may then go on for, before it is cut off
STEPS_AT_CUT_OFF = 200  # that are recorded at that point, to show where it is
MOST_VARIABLES, MOST_CALLS = 30, 20  # of a step
MOST_PRINTED, MOST_PIECES = 500, 20  # characters of one piece of a step's console, and such pieces
SPARE_CALLS = 40  # that recording a step may need, short of Python's limit on recursion
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


@dataclass
class Call:
    """A call of one of the student's functions that is under way."""

    frame: FrameType
    name: str
    number: int
    ran: int = 0  # the line that it began last
    is_raising: bool = False


class Recorder:
    """`files` has each of the student's files, with the number that is added to its line numbers.

    `cut_off` is called, and must not return, once the run has gone on too long or passed `most_steps`.
    """

    def __init__(
        self, files: Mapping[str, int], cut_off: Callable[[], NoReturn], most_steps: int | None = None
    ) -> None:
        self._files, self._cut_off, self._most_steps = files, cut_off, most_steps
        self._first: list[Step] = []
        self._last: deque[Step] = deque()
        self._left_out = 0  # between those two
        self._skipped = 0  # since the last step that was recorded
        self._stack: list[Call] = []
        self._numbers = count(1)
        self._console: deque[tuple[str, str]] = deque(maxlen=MOST_PIECES)
        self._screen = io.TextIOWrapper(_Screen(self._printed), "utf-8", "replace", "\n", write_through=True)
        self._turn = 0
        self._in_detail = STEPS_IN_DETAIL  # steps that are still to be recorded
        self._deadline = time.thread_time() + SECONDS
        self._is_overdue = False

    def start(self) -> None:
        sys.settrace(self._on_call)

    def stop(self) -> tuple[Step, ...]:
        """End the recording, and give its steps."""
        sys.settrace(None)
        gap = [Step("gap", value=str(self._left_out))] if self._left_out else []
        return (*self._first, *gap, *self._last)

    def answered(self, typed: str | None, in_detail: bool = True) -> None:
        """Note that the run got a typed line, or else a reply. With `in_detail`, the limits start afresh."""
        self._turn += 1
        self._deadline = time.thread_time() + SECONDS
        if typed is not None:
            self._console.append(("typed", typed))
        if in_detail:
            self._in_detail, self._is_overdue = STEPS_IN_DETAIL, False

    def waits(self) -> None:
        """Record that the run has stopped in the middle of a line."""
        if self._stack:
            self._record("wait", self._stack[-1].frame)

    def _on_call(self, frame: FrameType, _event: str, _value: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self._files:
            return None
        if len(self._stack) > SPARE_CALLS and not _can_call(SPARE_CALLS):
            # Python would soon raise this inside the recorder, which could then record nothing of it.
            error = RecursionError("maximum recursion depth exceeded")
            self._record("raise", self._stack[-1].frame, error)
            raise error
        if not self._stack:
            sys.stdout = self._screen
        elif code.co_name in COMPREHENSIONS:
            return self._in_comprehension
        name = "the cell" if code.co_name == "<module>" else code.co_name
        self._stack.append(Call(frame, name, next(self._numbers)))
        return self._in_call

    def _in_comprehension(self, frame: FrameType, event: str, _value: object) -> Any:
        """Its rounds are steps of the call that it is in."""
        if event == "line" and self._stack:
            self._step("line", frame)
        return self._in_comprehension

    def _in_call(self, frame: FrameType, event: str, value: Any) -> Any:
        call = self._stack[-1]
        if event == "line":
            call.is_raising = False
            self._step("line", frame)
            call.ran = self._files[frame.f_code.co_filename] + (frame.f_lineno or 0)
        elif event == "exception" and not issubclass(value[0], StopIteration):
            call.is_raising = True
            if issubclass(value[0], Exception):
                self._step("raise", frame, value[1])
        elif event == "return":
            if not call.is_raising:
                is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
                self._step("yield" if is_generator and value is not None else "return", frame, value)
            self._stack.pop()
        return self._in_call

    def _step(self, event: Event, frame: FrameType, value: object = None) -> None:
        if self._in_detail > 0 or (event != "line" and len(self._stack) == 1):
            self._in_detail -= 1
            self._record(event, frame, value)
            if (self._is_overdue and self._in_detail <= 0) or len(self._first) == self._most_steps:
                self._cut_off()
        else:
            self._skipped += 1
            if self._skipped % 64 == 0 and time.thread_time() > self._deadline:
                self._in_detail, self._is_overdue = STEPS_AT_CUT_OFF, True

    def _record(self, event: Event, frame: FrameType, value: object = None) -> None:
        call = self._stack[-1]
        variables = dict(variables_in(call.frame))
        if frame is not call.frame:
            variables |= variables_in(frame)
        step = Step(
            event,
            tuple(each.name for each in self._stack[-MOST_CALLS:]),
            call.number,
            call.ran,
            self._files[frame.f_code.co_filename] + (frame.f_lineno or 0),
            tuple(
                Variable(name, type_of(each), preview(each))
                for name, each in islice(variables.items(), MOST_VARIABLES)
            ),
            _described(value) if event == "raise" else preview(value) if event in ("return", "yield") else "",
            tuple(self._console),
            self._turn,
        )
        self._console.clear()
        self._keep(step)

    def _keep(self, step: Step) -> None:
        if len(self._first) < FIRST_STEPS:
            self._first.append(step)
            return
        if self._skipped:  # the steps before this one don't lead up to it
            self._left_out += self._skipped + len(self._last)
            self._skipped = 0
            self._last.clear()
        self._last.append(step)
        if len(self._last) > LAST_STEPS:
            self._last.popleft()
            self._left_out += 1

    def _printed(self, text: str) -> None:
        if self._console and self._console[-1][0] == "printed":
            text = self._console.pop()[1] + text
        self._console.append(("printed", text if len(text) <= MOST_PRINTED else "..." + text[-MOST_PRINTED:]))


class _Screen(io.BufferedIOBase):
    """Standard output, which hands its text to a function."""

    name = "<stdout>"

    def __init__(self, printed: Callable[[str], None]) -> None:
        self._printed = printed

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if data:
            self._printed(bytes(data).decode(errors="replace"))
        return len(data)


def variables_in(frame: FrameType) -> Iterator[tuple[str, object]]:
    """A frame's variables and the global ones that it uses. A student's object gives its attributes."""
    own = {} if frame.f_code.co_name == "<module>" else frame.f_locals
    used = [(name, frame.f_globals[name]) for name in frame.f_code.co_names if name in frame.f_globals]
    for name, value in [*own.items(), *(pair for pair in used if not issubclass(type(pair[1]), CODE))]:
        if is_own_object(value) and type(value).__dictoffset__:
            yield from ((f"{name}.{attribute}", each) for attribute, each in attributes_of(value).items())
        elif name.isidentifier() and not name.startswith("__"):
            yield name, value


def _can_call(depth: int) -> bool:
    """Whether there is room for so many calls, one inside the other."""
    try:
        return depth == 0 or _can_call(depth - 1)
    except RecursionError:
        return False


def _described(error: Any) -> str:
    details = ", ".join(each if isinstance(each, str) else preview(each) for each in error.args)
    return f"{type(error).__name__}: {details:.200}".removesuffix(": ")
