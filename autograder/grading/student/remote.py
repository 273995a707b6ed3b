"""Proxies for the student's objects, which live in the student's process.

A proxy answers only with what the object itself gave. What it can't pass on is an error.
"""

import builtins
import copy
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from autograder.grading.student.raised import feedback_of
from autograder.grading.student.showing import shown_call
from pegboard.running.calls import PROTOCOLS
from pegboard.running.values import as_builtin

PASSED_ON: dict[str, Callable[..., object]] = {
    **{name: getattr(builtins, name) for name in ("abs", "bool", "dir", "float", "hash", "int", "iter")},
    **{name: getattr(builtins, name) for name in ("len", "next", "repr", "reversed", "round", "str")},
    **{name: getattr(operator, name) for name in ("index", "invert", "neg", "pos")},
    **{name: getattr(operator, name) for name in ("contains", "delitem", "getitem", "setitem")},
    "copy": copy.copy,
    "format": format,
    "setattr": setattr,
    "delattr": delattr,
}
ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
FUNCTION_TYPES = ("method", "function", "builtin_function_or_method")


@dataclass
class Handle:
    """Where an object is, and what the parent knows of it."""

    process: Any  # the Process of `connection` that has it
    number: int
    label: str  # its class's name or, for a method, its own
    base: type | None  # the built-in type that its class extends, if any

    def apply(self, function: Callable[..., object], *arguments: object) -> Any:
        return self.process.call(function, arguments, {}, shown_call(function.__name__, arguments, {}))


class Remote:
    """An object of the student's. Calls, attributes and operators are passed on to it."""

    _handle_: Handle  # named so that it hides no attribute of the object's

    def __init__(self, handle: Handle) -> None:
        object.__setattr__(self, "_handle_", handle)

    def __getattribute__(self, name: str) -> Any:
        handle = object.__getattribute__(self, "_handle_")
        if name == "_handle_":
            return handle
        if name == "__class__":  # so that a named tuple, say, is an instance of tuple
            return handle.base or type(self)
        if name.startswith("__array"):  # NumPy would take these for addresses in this process
            raise AttributeError(name)
        if name == "__signature__":  # `inspect` would describe the proxy's own method
            raise TypeError(f"the signature of {handle.label} can't be sent: test that in a pytest file")
        if name == "__deepcopy__":
            return lambda memo: handle.apply(copy.deepcopy, self)
        label = f"{handle.label}.{name}"
        value = handle.process.call(getattr, (self, name), {}, label)
        if is_remote(value) and type(value).__name__ in FUNCTION_TYPES:
            value._handle_.label = label
        return value

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        shown = shown_call(self._handle_.label, arguments, keywords)
        return self._handle_.process.call(self, arguments, keywords, shown)

    def __instancecheck__(self, instance: object) -> bool:
        return is_remote(instance) and bool(self._handle_.apply(isinstance, instance, self))

    def __subclasscheck__(self, subclass: object) -> bool:
        return is_remote(subclass) and bool(self._handle_.apply(issubclass, subclass, self))

    def __enter__(self) -> Any:
        return self.__enter__()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        """The object may suppress an exception that the test raised on purpose, but not a failed check."""
        if error and (
            isinstance(error, AssertionError) or not isinstance(error, Exception) or feedback_of(error)
        ):
            return False
        return bool(self.__exit__(kind, error, None))


def is_remote(value: object) -> bool:
    return issubclass(type(value), Remote)


def _passed_on(function: Callable[..., object], is_reflected: bool = False) -> Callable[..., object]:
    def method(self: Remote, *others: object) -> object:
        return self._handle_.apply(function, *((*others, self) if is_reflected else (self, *others)))

    return method


def _comparison(function: Callable[..., object]) -> Callable[..., object]:
    """The grader's own values are compared here, so that the student's code never sees what is expected."""

    def method(self: Remote, other: object) -> object:
        if is_remote(other):
            return self._handle_.apply(function, self, other)
        value = self._handle_.process.call(as_builtin, (self,), {}, "")
        return NotImplemented if is_remote(value) else function(value, other)

    return method


for _name, _function in PASSED_ON.items():
    setattr(Remote, f"__{_name}__", _passed_on(_function))
for _name in ARITHMETIC:
    setattr(Remote, f"__{_name}__", _passed_on(getattr(operator, f"__{_name}__")))
    setattr(Remote, f"__i{_name}__", _passed_on(getattr(operator, f"__i{_name}__")))
    setattr(Remote, f"__r{_name}__", _passed_on(getattr(operator, f"__{_name}__"), is_reflected=True))
for _name in COMPARISONS:
    setattr(Remote, f"__{_name}__", _comparison(getattr(operator, _name)))
# `callable` and checks such as `isinstance(x, Iterable)` look at the class, so only some proxies get these.
OPTIONAL = {name: vars(Remote)[f"__{name}__"] for name in PROTOCOLS}
for _name in PROTOCOLS:
    delattr(Remote, f"__{_name}__")


@lru_cache(maxsize=1000)
def proxy_class(name: str, protocols: tuple[str, ...]) -> type[Remote]:
    """For the objects of a class with this name, which has these of the special methods in PROTOCOLS."""
    methods = {f"__{each}__": OPTIONAL[each] for each in protocols}
    return type(name, (Remote,), {"__hash__": None, **methods})
