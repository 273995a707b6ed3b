"""Reports the calls that tests make of the model answer, as lines of JSON among what the child prints."""

import builtins
import inspect
import json
import os
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from autograder.quiz.child.literals import written_or_blank
from pegboard import player, rules

MARK = "\x1e"  # begins each report
MOST_ITEMS = 300  # of an argument


class Spy:
    """`names` are the functions and classes of the model answer."""

    def __init__(self, names: list[str]) -> None:
        self._names = frozenset(names)
        self._output = os.dup(1)  # pytest will capture the original
        self._folder, self._is_in_model = os.getcwd(), False
        self._objects: dict[int, object] = {}  # kept alive, so that no id is used twice
        self._input: Callable[..., str] = builtins.input
        self._script: object = None  # the globals of the program that was last typed to

    def on_call(self, frame: FrameType, _event: str, _value: object) -> Any:
        if self._is_in_model:
            return None
        code = frame.f_code
        if code.co_name == "<module>":
            self._listen()
        elif self._is_models(code) or (code.co_name == "__init__" and self._makes_an_object(frame)):
            self._listen()
            if not code.co_flags & inspect.CO_GENERATOR and "<" not in code.co_name:
                self._report_call(frame)
            self._is_in_model, frame.f_trace_lines = True, False
            return self._until_return
        return None

    def _until_return(self, _frame: FrameType, event: str, _value: object) -> Any:
        self._is_in_model = event != "return"
        return self._until_return

    def _is_models(self, code: CodeType) -> bool:
        is_named = code.co_qualname.partition(".")[0] in self._names
        return is_named and code.co_filename.startswith((self._folder, "<"))

    def _makes_an_object(self, frame: FrameType) -> bool:
        """A dataclass's `__init__` is in no file of the model's."""
        return type(frame.f_locals.get("self")).__name__ in self._names

    def _report_call(self, frame: FrameType) -> None:
        code = frame.f_code
        if not code.co_flags & inspect.CO_NEWLOCALS:  # the body of a class
            return
        if player.seat.ask:
            self._report("player", code.co_name)
            return
        variables = frame.f_locals
        values = [variables[name] for name in code.co_varnames[: code.co_argcount]]
        owner = values[0] if values and "." in code.co_qualname else None
        is_method = type(owner).__name__ in self._names
        if not is_method and not (self._is_models(code) and code.co_qualname == code.co_name):
            return
        function = (
            getattr(type(owner), code.co_name, None) if is_method else frame.f_globals.get(code.co_name)
        )
        for default in reversed(getattr(function, "__defaults__", None) or ()):
            if values[-1] is not default:
                break
            values.pop()  # a student's function need not have this parameter
        if code.co_flags & inspect.CO_VARARGS:
            values += variables[code.co_varnames[code.co_argcount + code.co_kwonlyargcount]]
        arguments = [self._argument(value) for value in values[is_method:]]
        if is_method:
            self._objects[id(owner)] = owner
            self._report("method", id(owner), type(owner).__name__, code.co_name, arguments)
        else:
            self._report("function", code.co_name, arguments)

    def _argument(self, value: Any) -> str | int:
        """Its text, the id of one of the model's objects, or an empty string."""
        if id(value) in self._objects:
            return id(value)
        name = getattr(value, "__name__", "") if inspect.isroutine(value) else ""
        if name and any(value is getattr(module, name, None) for module in (builtins, rules)):
            return name
        return written_or_blank(value, MOST_ITEMS)

    def _listen(self) -> None:
        """A test may have replaced `input`, so this wraps whatever is there now."""
        if builtins.input != self._typed:
            self._input = builtins.input
            vars(builtins)["input"] = self._typed

    def _typed(self, *prompt: object) -> str:
        caller = sys._getframe(1)
        if not self._is_in_model and self._script is not caller.f_globals:
            self._script = caller.f_globals
            self._report("script")
        line = self._input(*prompt)
        self._report("typed", str(line))
        return line

    def _report(self, *report: object) -> None:
        os.write(self._output, f"{MARK}{json.dumps(report)}\n".encode())


def run(_host: object, names: list[str]) -> None:
    """Spy on this process from now on."""
    sys.settrace(Spy(names).on_call)
