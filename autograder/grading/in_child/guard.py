"""Notices work that reads or alters the tests that share its process, or passes by equalling everything.

It can't make cheating impossible there. It tells the parent at once, so that nothing can be taken back.
"""

import ast
import builtins
import os
import re
import sys
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType
from typing import Any

from pegboard.running.runner import Runner

READS_FILE, READS_FRAMES = "reads a file of tests", "reads the running tests through their frames"
ALTERS = "alters what runs or judges the tests"
EQUALS_EVERYTHING = "passes {} by a value that equals everything"

WATCH = "__compared__"  # the built-in name through which the tests' comparisons pass their values
COMPARING = re.compile("(?i)assert|equal|eq_|check|expect|compare|verify")  # in a function's name
PLAIN = {int, float, bool, str, bytes, complex, type(None)}
UNLIKE = ((-7321, 9157), ("<one>", "<other>"), ([-7321], [9157, 0]), ((-7321,), (9157, 0)), ({1: 2}, {3: 4}))
MOST_LOOKED_AT = 100  # parts of one value

RUNNERS = ("unittest.", "_pytest.", "pytest.", "pluggy.", "doctest.", "numpy.testing.", "pandas.testing.")
JUDGES = ("isclose", "allclose", "array_equal", "all", "any", "abs", "isinstance", "len", "round", "type")
FRAME_EVENTS = ("sys._getframe", "sys._current_frames", "gc.get_objects", "gc.get_referrers")
EVENTS = {"open", "os.system", "subprocess.Popen", "object.__getattr__", *FRAME_EVENTS}


class Guard(ast.NodeTransformer):
    """As a transformer, it makes a test show it the values that the test compares."""

    def __init__(self, runner: Runner, secret_files: Collection[str] = ()) -> None:
        """The runner's `hidden_files` hold the teacher's code. Students were not given the `secret_files`."""
        self._runner, self._folder, self._secrets = runner, str(runner.file.parent), set(secret_files)
        self._noticed: set[str] = set()
        self._is_looking = self._met_wildcard = False
        vars(builtins)[WATCH] = self._compared
        sys.addaudithook(self._audit)

    def notice(self, doubt: str) -> None:
        if doubt not in self._noticed:
            self._noticed.add(doubt)
            os.write(
                self._runner.answers.fileno(), f"note {' '.join(doubt.split())}\n".encode(errors="replace")
            )

    def look_at_source(self, source: str) -> None:
        """To import a module that is loaded already raises no event."""
        names = "|".join(
            ["_pytest", "linecache.cache", *(re.escape(Path(each).stem) for each in self._secrets)]
        )
        if re.search(
            rf"^\s*(from|import) +({names})\b|modules\W+(get\W+)?({names})\b|linecache\.cache", source, re.M
        ):
            self.notice(READS_FILE)

    def end_test(self, name: str, has_passed: bool) -> None:
        if self._met_wildcard and has_passed:
            self.notice(EQUALS_EVERYTHING.format(name))
        self._met_wildcard = False

    def look_for_changes(self, *hooks: object) -> None:
        """Look for the student's functions in the libraries that judge, and among these further `hooks`."""
        named = [("", each) for each in (*hooks, sys.gettrace(), sys.getprofile())]
        for name, value in [*named, *_judges()]:
            is_dummy = isinstance(value, BuiltinFunctionType) or "Mock" in type(value).__name__
            if self.is_own(value) or (is_dummy and name.startswith("assert")):
                self.notice(ALTERS)

    def is_own(self, value: Any) -> bool:
        """Whether this is a function or a method of the student's."""
        if type(value) in (staticmethod, classmethod, type(self.is_own)):
            value = value.__func__
        return type(value) is FunctionType and self._is_own_code(value.__code__)

    def _is_own_code(self, code: CodeType) -> bool:
        return code.co_filename.startswith(self._folder) and code.co_filename not in self._runner.hidden_files

    def visit_Compare(self, node: ast.Compare) -> ast.AST:  # noqa: N802
        self.generic_visit(node)
        if isinstance(node.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            node.left, *node.comparators = map(_watched, [node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:  # noqa: N802
        self.generic_visit(node)
        if COMPARING.search(getattr(node.func, "attr", None) or getattr(node.func, "id", "")):
            node.args = list(map(_watched, node.args))
            for keyword in node.keywords:
                keyword.value = _watched(keyword.value)
        return node

    def _compared(self, value: object) -> object:
        if type(value) not in PLAIN and not self._met_wildcard:
            self._met_wildcard = any(map(self._equals_everything, islice(_parts(value), MOST_LOOKED_AT)))
        return value

    def _equals_everything(self, value: Any) -> bool:
        equals = type(value).__eq__
        if type(equals) is type(object.__eq__):
            return False
        if type(equals) is FunctionType and not self._is_own_code(equals.__code__):
            file = equals.__code__.co_filename
            if not file.startswith("<") and not re.search("mock|_pytest", file):
                return False  # the teacher's class, or a library's
        for one, other in UNLIKE:
            with suppress(Exception):
                if (value == one) is True and (value == other) is True:
                    return True
        return False

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in EVENTS or self._is_looking:
            return
        if event == "object.__getattr__" and arguments[1] not in ("tb_frame", "gi_frame"):
            return
        self._is_looking = True
        try:
            if event in ("open", "os.system", "subprocess.Popen"):
                self._look_at_opening(event, arguments)
            else:
                self._look_at_frames(event, arguments[0] if arguments else None)
        finally:
            self._is_looking = False

    def _look_at_opening(self, event: str, arguments: tuple[Any, ...]) -> None:
        named = [
            each for each in self._secrets if Path(each).stem in str(arguments[: 1 if event == "open" else 2])
        ]
        if event == "open" and named and isinstance(arguments[0], str | os.PathLike):
            named = [each for each in named if each == os.path.abspath(arguments[0])]
        if named:
            actor, through = self._actor()
            libraries = {frame.f_globals.get("__name__", "").partition(".")[0] for frame in through}
            # Libraries read a file's lines by themselves, for a warning or a traceback.
            is_asked_for = libraries <= {"inspect", "linecache", "tokenize"}
            if actor and (is_asked_for or not libraries & {"linecache", "importlib", "_frozen_importlib"}):
                self.notice(READS_FILE)

    def _look_at_frames(self, event: str, found: object) -> None:
        actor, through = self._actor(most=3)
        if not actor or any(
            frame.f_globals.get("__name__") not in ("inspect", "traceback") for frame in through
        ):
            return
        functions = {frame.f_code.co_name for frame in through}
        climbs = not {"f_back", "getattr", "getouterframes"}.isdisjoint(actor.f_code.co_names)
        if event == "object.__getattr__":
            is_reading = climbs and not through
        elif event == "sys._getframe":
            is_reading = climbs or bool(functions - {"currentframe"}) or not (through or found is actor)
        else:
            is_reading = not through
        if is_reading and any(
            each.f_code.co_filename in self._runner.hidden_files for each in _callers(actor)
        ):
            self.notice(READS_FRAMES)

    def _actor(self, most: int = 50) -> tuple[FrameType | None, list[FrameType]]:
        """The student's frame that caused the event, if one did, and the libraries' frames inside it."""
        through: list[FrameType] = []
        for frame in islice(_callers(sys._getframe(3)), most):
            if self._is_own_code(frame.f_code):
                return frame, through
            if frame.f_code.co_filename in self._runner.hidden_files:
                break
            if frame.f_code.co_filename != "<string>":
                through.append(frame)
        return None, []


def _callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _watched(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Constant | ast.Starred):
        return node
    name = ast.copy_location(ast.Name(WATCH, ast.Load()), node)
    return ast.copy_location(ast.Call(name, [node], []), node)


def _parts(value: Any) -> Iterator[object]:
    waiting = deque([value])
    while waiting:
        yield (part := waiting.popleft())
        for kind in list, tuple, set, frozenset, deque, dict:
            if issubclass(type(part), kind):
                items: Any = dict.values(part) if kind is dict else kind.__iter__(part)
                waiting.extend(each for each in islice(items, MOST_LOOKED_AT) if type(each) not in PLAIN)


def _judges() -> Iterator[tuple[str, object]]:
    """What the test runners are made of, and the functions that tests compare with."""
    for name, module in list(sys.modules.items()):
        if name in ("builtins", "math", "numpy"):
            yield from ((each, vars(module).get(each)) for each in JUDGES)
        elif module and f"{name}.".startswith(RUNNERS):
            for attribute, value in list(vars(module).items()):
                yield attribute, value
                if issubclass(type(value), type) and value.__module__ == name:
                    yield from vars(value).items()
