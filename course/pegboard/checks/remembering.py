"""Keeps what a grader works out for every student alike, such as its cases and their right answers."""

import pickle
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_kept: dict[bytes, dict[str, bytes]] = {}  # by the text of a grader's file, and then by the call


def remembered(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Like `functools.cache`, which would forget, since a grader's file is loaded afresh for each student.

    The result must depend only on that file and on the arguments' `repr`. Each call gets a copy of its own.
    """
    results = _kept.setdefault(Path(function.__code__.co_filename).read_bytes(), {})

    @wraps(function)
    def remembering(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        call = repr((function.__qualname__, arguments, keywords))
        if call not in results:
            results[call] = pickle.dumps(function(*arguments, **keywords))
        return pickle.loads(results[call])

    return remembering
