"""Runs a student's real code, and notes what a sheet would have to give for each excerpt that it reaches."""

import builtins
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from autograder.quiz.child.excerpts import Excerpt
from autograder.quiz.child.literals import Unwritable, written, written_or_blank
from autograder.quiz.child.rewriting import TooLong
from pegboard.choosers import Chooser
from pegboard.player import GameOver
from pegboard.running.runner import MODULE
from pegboard.tracing.previews import preview
from pegboard.tracing.recorder import variables_in

MOST_TICKS = 40  # rounds and calls in one case
MOST_GIVEN = 200  # characters of the values and results of one case
MOST_RESULTS = 6  # that are given of one function's calls
MOST_WATCHED = 4  # runs of one excerpt, in one call
A_FUNCTION = "a function"  # as the result of a call. Its own calls are given too.

# What a student can work out by hand. The results of any other function are given on the sheet.
DATA = (str, int, float, list, tuple, range, set, frozenset, dict, Counter, defaultdict, deque)
MODULES = (
    "builtins",
    "math",
    "itertools",
    "collections",
    "operator",
    "copy",
    "statistics",
    "re",
    "heapq",
    "bisect",
)
NOT_BY_HAND = ("input", "open", "ord", "chr", "id", "hash", "eval", "exec", "getattr", "hasattr", "setattr")


class Called(NamedTuple):
    """One call of a function whose results the sheet gives."""

    arguments: str
    result: str | None  # None if the game or the input ended in this call


@dataclass(eq=False)
class Case:
    """One run of an excerpt."""

    excerpt: Excerpt
    values: dict[str, str] = field(default_factory=dict)  # of its variables, when it began
    functions: dict[str, Any] = field(default_factory=dict)  # and modules, by the names that it has for them
    unwritten: set[str] = field(default_factory=set)  # the variables that are too large, or not plain data
    objects: set[str] = field(default_factory=set)  # such as `self`, of which only attributes are given
    calls: dict[str, list[Called]] = field(default_factory=dict)
    ending: dict[str, str] = field(default_factory=dict)  # the variables when it ended, as a trace has them
    error: str = ""  # the name of the exception that ended it
    ticks: int = 0
    is_usable: bool = True
    is_first: bool = False  # to begin, in its call of the work
    is_unlike_model: bool = False  # it is the whole of that call, whose outcome was not the model answer's

    def needs(self, name: str) -> bool:
        """The sheet leaves out a variable that is only passed to functions whose results it gives."""
        return not self.excerpt.passed.get(name, {""}) <= self.calls.keys() - {""}

    @property
    def size(self) -> int:
        results = [each.result or "" for calls in self.calls.values() for each in calls]
        return sum(map(len, [*(text for name, text in self.values.items() if self.needs(name)), *results]))


class Watcher:
    """The hooks of the real run."""

    def __init__(self) -> None:
        self.excerpts: list[Excerpt] = []
        self.start(0)

    def start(self, most_ticks: int) -> None:
        self.cases: list[Case] = []
        self.ticks, self._most_ticks = 0, most_ticks
        self._open: dict[int, Case] = {}  # by the number of the excerpt
        self._watched = Counter[int]()

    def tick(self) -> bool:
        self.ticks += 1
        if self.ticks > self._most_ticks:
            raise TooLong
        for case in self._open.values():
            case.ticks += 1
        return True

    def watch(self, number: int) -> AbstractContextManager[None]:
        """The calls that a recursive function makes of itself belong to the outermost one's case."""
        self._watched[number] += 1
        if number in self._open or self._watched[number] > MOST_WATCHED:
            return nullcontext()
        frame = sys._getframe(1)
        case = _begun(self.excerpts[number], frame)
        if not case.is_usable:
            return nullcontext()
        case.is_first = self._watched.total() == 1
        self._open[number] = case
        return _Ending(lambda error: self._end(number, frame, error))

    def _end(self, number: int, frame: FrameType, error: type[BaseException] | None) -> None:
        case = self._open.pop(number)
        has_stopped = any(calls[-1].result is None for calls in case.calls.values())
        if error and not (issubclass(error, Exception) or has_stopped):
            return
        is_small = case.ticks <= MOST_TICKS and case.size <= MOST_GIVEN
        if case.is_usable and is_small and not any(map(case.needs, case.unwritten)):
            case.error = error.__name__ if error and not has_stopped else ""
            case.ending = {name: preview(value) for name, value in variables_in(frame)}
            self.cases.append(case)

    def callee(self, function: Any, name: str, excerpts: tuple[int, ...]) -> Any:
        """The function itself, or one that also notes its result."""
        self.ticks += 1
        if self.ticks > self._most_ticks:
            raise TooLong
        cases = [
            case for each in excerpts if (case := self._open.get(each)) and name not in case.excerpt.defines
        ]
        if not cases or is_done_by_hand(function):
            return function

        def noting(*arguments: object, **keywords: object) -> object:
            said = arguments_text(arguments, keywords)
            ticks = [case.ticks for case in cases]
            try:
                result = function(*arguments, **keywords)
            except GameOver:
                for case in cases:
                    case.calls.setdefault(name, []).append(Called(said, None))
                raise
            except BaseException:
                for case in cases:
                    case.is_usable = False
                raise
            finally:
                for case, before in zip(cases, ticks, strict=True):
                    case.ticks = before + 1
            for case in cases:
                _note(case, name, said, result)
            return result

        return noting


@dataclass
class _Ending(AbstractContextManager[None]):
    ended: Callable[[type[BaseException] | None], None]

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.ended(error)


def arguments_text(arguments: tuple[object, ...], keywords: dict[str, object]) -> str:
    return ", ".join(written_or_blank(each) for each in (*arguments, *keywords.values()))


def _note(case: Case, name: str, arguments: str, result: object) -> None:
    calls = case.calls.setdefault(name, [])
    try:
        calls.append(
            Called(arguments, A_FUNCTION if callable(result) else written(result, case.excerpt.attributes))
        )
    except Unwritable:
        calls.append(Called(arguments, ""))
        case.is_usable = False
    if not name or len(calls) > MOST_RESULTS:
        case.is_usable = False


def is_done_by_hand(function: Any) -> bool:
    owner = getattr(function, "__self__", None)
    if owner is not None and not isinstance(owner, ModuleType):
        kind = owner if isinstance(owner, type) else type(owner)
        return issubclass(kind, DATA) and getattr(function, "__module__", None) != MODULE
    if getattr(function, "__objclass__", None) in DATA:  # as for str.lower
        return True
    module = str(getattr(function, "__module__", "")).lstrip("_")
    return module in MODULES and getattr(function, "__name__", "") not in NOT_BY_HAND


def _begun(excerpt: Excerpt, frame: FrameType) -> Case:
    case = Case(excerpt)
    variables = frame.f_locals
    for read in excerpt.reads:
        name, *attributes = read.split(".")
        is_local = name in variables or name in frame.f_code.co_varnames
        scope = variables if is_local else frame.f_globals
        if name not in scope:
            continue
        value = scope[name]
        try:
            while _has_attributes(value):
                case.objects.add(name)
                attribute = attributes.pop(0)
                value, name = _attribute(value, attribute), f"{name}.{attribute}"
            if not callable(value) and not isinstance(value, ModuleType):
                case.values[name] = written(value, excerpt.attributes)
            elif value is not getattr(builtins, name, None):
                case.functions[name] = value
        except (IndexError, AttributeError):
            continue
        except Unwritable:
            case.unwritten.add(name)
    case.is_usable = case.unwritten <= excerpt.passed.keys()
    return case


def _has_attributes(value: object) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ not in MODULES
    kind = value if isinstance(value, type) else type(value)
    return kind is Chooser or (kind.__module__ == MODULE and not issubclass(kind, (*DATA, BaseException)))


def _attribute(owner: object, name: str) -> Any:
    """Its value, unless getting that would run the student's code."""
    if name.startswith("__") and not name.endswith("__"):
        name = f"_{type(owner).__name__}{name}"
    if isinstance(getattr(type(owner), name, None), property | cached_property):
        raise AttributeError(name)
    return getattr(owner, name)
