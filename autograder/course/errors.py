"""The one error class for users' mistakes."""

from collections.abc import Mapping
from typing import TypeVar

from pegboard.plain_errors import PlainError

Value = TypeVar("Value")


class UserError(PlainError, ValueError):
    """A mistake that the user can mend. The command line and a notebook show it with no traceback."""


class CourseIsBusy(UserError):
    """Another command holds the course's lock."""


def one_of(known: Mapping[str, Value], name: object, what: str) -> Value:
    """What a user has named, or else an error that lists the names."""
    if not isinstance(name, str) or name not in known:
        raise UserError(f"there is no {what} {name!r}. There are: {', '.join(known)}")
    return known[name]
