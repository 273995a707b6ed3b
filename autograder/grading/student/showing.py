"""Writes calls and values for feedback, shortened, and without running any of the student's code."""

import inspect
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any


class Shortened(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdeque = self.maxdict = 20
        self.maxstring = self.maxlong = self.maxother = 200
        self.maxlevel = 4

    def repr1(self, value: Any, level: int) -> str:
        is_proxy = "_handle_" in getattr(type(value).__base__, "__annotations__", ())
        return f"<{value._handle_.label}>" if is_proxy else super().repr1(value, level)

    def repr_int(self, value: int, level: int) -> str:
        """Python refuses to write out a very long one."""
        return super().repr_int(value, level) if value.bit_length() < 10_000 else "<a very large number>"

    def repr_instance(self, value: Any, level: int) -> str:
        return value.__name__ if inspect.isroutine(value) else super().repr_instance(value, level)


def shown_value(value: object) -> str:
    return Shortened().repr(value)[:400]


def shown_call(name: str, arguments: Sequence[object], keywords: Mapping[str, object]) -> str:
    named = [f"{keyword}={shown_value(value)}" for keyword, value in keywords.items()]
    return f"{name}({', '.join([*map(shown_value, arguments), *named]):.400})"
