"""Lets a grader talk to a program that prints and reads lines, and compare that with a transcript."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from textwrap import dedent
from typing import NoReturn

from autograder.grading.student.connection import WAITING, Process
from autograder.grading.student.raised import feedback_of
from pegboard.checks.expectations import CheckFailed
from pegboard.games.hints import EXTRA_SPACES, MISSING_F, has_placeholder
from pegboard.games.transcripts import SHOWN_WIDTH, side_by_side
from pegboard.running.child import Stopped

TYPED = re.compile(r"<<(.*?)>> *(?:\n|\Z)")
ANYTHING = "<...>"
SHOWN_LINES = 20


class Console:
    """One run of a program. It has always gone on until it wants a line of input, or has ended."""

    def __init__(
        self,
        process: Process,
        shown: str,
        message: object,
        mutable: Sequence[object] = (),
        is_loading: bool = False,
    ) -> None:
        self.output = ""  # what it printed since the last line was typed, its prompt included
        self.waiting = False  # for a line of input
        self.returned: object = None
        self._process, self._shown, self._mutable = process, shown, mutable
        self._earlier = ""  # all that was printed and typed before `output`
        process.child.printed()
        self._step(message, is_loading)

    def type(self, line: object) -> str:
        """Type a line and press Enter. Returns what the program prints next."""
        if "\n" in str(line):
            raise ValueError(f"type one line at a time, not {line!r}")
        if not self.waiting:
            self.fail(f"The program ended here, but it should ask for input. The test was to type {line!r}.")
        self._earlier += f"{self.output}{line}\n"
        self._step(["typed", str(line)])
        return self.output

    def expect(self, transcript: str, ends: bool = True) -> None:
        """The run must go on like this, where <<text>> is typed and <...> is any text within one line.

        With `ends=False`, the program must be waiting for input after the last line.
        """
        if transcript.startswith("\n"):
            transcript = dedent(transcript[1:])
        *pieces, last = TYPED.split(transcript)  # printed, typed, printed, typed and so on
        for printed, typed in zip(pieces[::2], pieces[1::2], strict=True):
            self._compare(printed, should_wait=True)
            self.type(typed)
        if ends:
            self._compare(last, should_wait=False)
        else:
            prompt_ending = self.output[len(self.output.rstrip()) :]  # the transcript can't show it
            self._compare(last.rstrip() + prompt_ending, should_wait=True)

    def fail(self, message: str) -> NoReturn:
        """Fail the test with the run so far, and then this message."""
        raise CheckFailed(self._story(self.output, message))

    def stop(self) -> None:
        if self.waiting:
            self.waiting = False
            self._process.break_off()

    def _step(self, message: object, is_loading: bool = False) -> None:
        self.waiting, fault = False, None
        try:
            result = self._process.step(message, self._mutable, is_loading)
            self.waiting = result is WAITING
            self.returned = None if self.waiting else result
        except Stopped as stop:
            fault = str(stop)
        except (Exception, SystemExit) as error:
            if not feedback_of(error):
                raise
            fault = None if isinstance(error, SystemExit) else feedback_of(error)
        self.output = self._process.child.printed().replace("\r\n", "\n")
        if fault:
            self.fail(fault)

    def _compare(self, expected: str, should_wait: bool) -> None:
        wanted, got = _lines(expected, should_wait), _lines(self.output, self.waiting or should_wait)
        for number, (right, actual) in enumerate(zip_longest(wanted, got, fillvalue="")):
            if not _matches(right, actual):
                hint = self._hint(right, actual, should_wait)
                shown = "".join(self.output.splitlines(keepends=True)[: number + SHOWN_LINES // 4])
                raise CheckFailed(self._story(shown, "\n".join([*side_by_side(right, actual), hint])))
        if self.waiting and not should_wait:
            self.fail("The program asks for input here, but it should have ended.")
        if should_wait and not self.waiting:
            self.fail("The program ended here, but it should ask for input.")

    def _hint(self, expected: str, actual: str, should_wait: bool) -> str:
        """A cause is named only if the output shows it."""
        if not actual and self.waiting:
            return "The program asks for input here, before it has printed that."
        if not actual and self.returned is not None and not self.output:
            return "The function returned a value, and printed nothing. Use print: return shows nothing."
        if not actual:
            return "The program ended here, before it had printed that."
        if not expected and self.waiting and not should_wait and not actual.endswith("\n"):
            return "The program asks for input here, but it should have ended."
        if not expected:
            return "Nothing more should be printed here."
        if has_placeholder(actual) and not has_placeholder(expected):
            return MISSING_F
        if actual + " " == expected:
            return "The prompt ends with a space."
        if actual.split() == expected.split() and actual.endswith("\n") and not expected.endswith("\n"):
            return "The input goes on the prompt's own line. Pass the prompt to input(), and do not print it."
        if actual.replace(" ", "") == expected.replace(" ", "") and len(actual) > len(expected):
            return EXTRA_SPACES
        if actual.lower() == expected.lower():
            return "Only the capital letters differ."
        return "It must match to the character."

    def _story(self, output: str, message: str) -> str:
        lines = (self._earlier + output).splitlines()
        left_out = [f"... ({len(lines) - SHOWN_LINES} lines earlier)"] if len(lines) > SHOWN_LINES else []
        shown = [f"    {line[:SHOWN_WIDTH]}" for line in left_out + lines[-SHOWN_LINES:]]
        heading = f"The test ran {self._shown}{':' if shown else '.'}"
        return "\n".join([heading, *shown, message])


def _lines(text: str, is_waiting: bool) -> list[str]:
    """The lines, without what nobody can see: spaces at their ends, and blank lines after the last.

    The spaces of a prompt do count, since the typed text follows them.
    """
    *whole, prompt = (text if is_waiting else text.rstrip() + "\n" if text.strip() else "").split("\n")
    return [line.rstrip() + "\n" for line in whole] + ([prompt] if prompt else [])


def _matches(expected: str, actual: str) -> bool:
    """Each <...> takes at least one character. This is no regular expression, which could be very slow."""
    first, *others = expected.split(ANYTHING)
    if not others:
        return actual == expected
    *middle, last = others
    if not actual.startswith(first) or actual.endswith("\n") != expected.endswith("\n"):
        return False
    position = len(first)
    for text in middle:
        position = actual.find(text, position + 1)
        if position < 0:
            return False
        position += len(text)
    return actual[position + 1 :].endswith(last) and len(actual) > position
