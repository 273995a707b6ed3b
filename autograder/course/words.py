"""Numbers and lists as they stand in a sentence."""

from collections.abc import Collection


def counted(number: float, noun: str) -> str:
    """As in "1 day" and "2 days"."""
    return f"{number:g} {noun}" if number == 1 else f"{number:g} {noun}s"


def some(names: Collection[str], most: int = 12) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(list(names)[:most]) + more
