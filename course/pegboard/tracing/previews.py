"""A value as the short text that a trace holds. Making it runs none of the student's code."""

import re
from collections import deque
from functools import cache
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from pegboard.running.runner import MODULE

LONGEST = 160  # characters
MOST_ITEMS = 12  # of each container
DEEPEST = 3  # containers inside containers
SIMPLE = frozenset([int, float, bool, type(None)])
CONTAINERS = (list, tuple, set, frozenset, dict, deque)
CODE = (FunctionType, BuiltinFunctionType, MethodType, type(cache(len)), type, ModuleType)


def preview(value: object) -> str:
    """The value as Python would write it, with `...` for whatever is left out."""
    try:
        text = _text(value, DEEPEST)
    except Exception:  # such as a number with more digits than Python will write
        return "..."
    return text if len(text) <= LONGEST else text[: LONGEST - 3] + "..."


def type_of(value: Any) -> str:
    """The name of a value's type, with its length if the preview is too short to show that."""
    kind = type(value)
    if (kind in CONTAINERS and len(value) > MOST_ITEMS) or (kind is str and len(value) > LONGEST // 2):
        return f"{kind.__name__} of {len(value):,}"
    return kind.__name__


def is_own_object(value: object) -> bool:
    """Whether its class is one of the student's."""
    return type(value).__module__ == MODULE


def attributes_of(value: object) -> dict[str, Any]:
    return object.__getattribute__(value, "__dict__") if type(value).__dictoffset__ else {}


def _text(value: Any, depth: int) -> str:
    kind = type(value)
    if kind in SIMPLE:
        return repr(value)
    if kind is str:
        return repr(value[:LONGEST])
    if kind in (list, tuple) and len(value) <= MOST_ITEMS and SIMPLE.issuperset(map(type, value)):
        return repr(value)  # the same text as below, much sooner
    if issubclass(kind, CONTAINERS):
        return _container(value, next(each for each in CONTAINERS if issubclass(kind, each)), depth)
    if issubclass(kind, CODE):
        return str(value.__name__)
    if is_own_object(value):
        pairs = list(islice(attributes_of(value).items(), MOST_ITEMS))
        parts = [f"{name}={_text(each, depth - 1)}" for name, each in pairs] if depth else ["..."]
        return f"<{' '.join([kind.__name__, *parts])}>"
    return " ".join(re.sub(" at 0x[0-9a-fA-F]+", "", repr(value)).split())


def _container(value: Any, base: Any, depth: int) -> str:
    """A subclass, such as a Counter or a named tuple, is written as the plain container."""
    count, shown = base.__len__(value), MOST_ITEMS if depth else 0
    if base is dict:
        pairs = islice(dict.items(value), shown)
        parts = [f"{_text(key, depth - 1)}: {_text(item, depth - 1)}" for key, item in pairs]
    else:
        parts = [_text(item, depth - 1) for item in islice(base.__iter__(value), shown)]
    inside = ", ".join(parts if len(parts) == count else [*parts, "..."])
    if base is tuple:
        return f"({inside},)" if count == 1 else f"({inside})"
    if base in (list, deque):
        return f"[{inside}]"
    return f"{{{inside}}}" if inside or base is dict else "set()"
