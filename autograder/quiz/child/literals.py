"""Writes values as the Python text that a sheet shows, and from which they can be made again."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Collection
from typing import Any

MOST_ITEMS = 12  # in a value on a sheet, those of inner containers not counted
DEEPEST = 4  # containers inside containers

# What the written values refer to. Each kind of named tuple is added when one is written.
NAMES: dict[str, Any] = {"Counter": Counter, "defaultdict": defaultdict, "deque": deque, "inf": math.inf}


class Unwritable(Exception):
    """The value is too large, or is not plain data."""


def written(value: Any, fields: Collection[str] = (), most: int = MOST_ITEMS, depth: int = DEEPEST) -> str:
    """A named tuple is written as a plain one, unless the code uses one of its `fields`."""
    kind = type(value)
    if kind in (bool, type(None), range) or (kind is int and abs(value) < 10**12):
        return repr(value)
    if (kind is float and not math.isnan(value)) or (
        kind is str and len(value) <= 5 * most and "`" not in value
    ):
        return repr(value)
    if not isinstance(value, list | tuple | set | frozenset | dict | deque) or len(value) > most or not depth:
        raise Unwritable

    def part(item: object) -> str:
        return written(item, fields, most, depth - 1)

    if isinstance(value, dict):
        pairs = "{" + ", ".join(f"{part(key)}: {part(item)}" for key, item in value.items()) + "}"
        if kind is defaultdict and value.default_factory in (list, int, set):  # type: ignore[attr-defined]
            return f"defaultdict({value.default_factory.__name__}, {pairs})"  # type: ignore[attr-defined]
        if kind in (dict, Counter):
            return pairs if kind is dict else f"Counter({pairs})"
        raise Unwritable
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(map(part, in_order(value))) + "}" if value else "set()"
    items = [part(item) for item in value]
    if isinstance(value, tuple):
        names = getattr(kind, "_fields", ())
        if any(name in fields for name in names):
            NAMES[kind.__name__] = kind
            return f"{kind.__name__}({', '.join(map('{}={}'.format, names, items))})"
        return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
    return f"deque([{', '.join(items)}])" if kind is deque else f"[{', '.join(items)}]"


def written_or_blank(value: object, most: int = MOST_ITEMS) -> str:
    try:
        return written(value, most=most)
    except Unwritable:
        return ""


def in_order(items: Any) -> list[Any]:
    """The items of a set, sorted."""
    base = set if isinstance(items, set) else frozenset
    try:
        return sorted(base.__iter__(items))
    except TypeError:
        raise Unwritable from None
