"""Makes the exceptions that the student's code raised again in this process, for a grader to catch."""

import sys
from contextlib import suppress
from functools import lru_cache

FEEDBACK = "_feedback_"  # the attribute that says what to tell the student, if the test did not expect it
MESSAGE = "_message_"
STEERING = ("unittest", "bdb")  # pytest takes the exceptions of these modules as orders


def feedback_of(error: BaseException) -> str | None:
    """None unless the student's code raised it."""
    return vars(error).get(FEEDBACK)


@lru_cache(maxsize=1000)
def exception_class(module: str, name: str, docstring: str | None, *bases: type) -> type:
    """The class itself if it is a library's. For one of the student's, a class of the same name and bases."""
    package = module.partition(".")[0]
    is_library = package in sys.stdlib_module_names or package in ("numpy", "pandas")
    found = vars(sys.modules[module]).get(name) if is_library and module in sys.modules else None
    can_be_raised = isinstance(found, type) and issubclass(found, Exception | SystemExit)
    if found and can_be_raised and found is not ExceptionGroup and package not in STEERING:
        return found
    return type(name, bases or (Exception,), {"__doc__": docstring, "__str__": _message})


def exception(
    kind: type, message: str, arguments: tuple[object, ...], attributes: dict[str, object]
) -> BaseException:
    """An exception of just that class, unless only a subclass can be given that message."""
    if not issubclass(kind, Exception | SystemExit):
        raise TypeError("that is no exception")
    error = None
    if kind.__module__ == "builtins":  # these keep some arguments in fields of their own, as OSError does
        with suppress(Exception):
            error = kind(*arguments)
    for each in kind, type(kind.__name__, (kind,), {"__str__": _message}):
        if error is None:
            error = each.__new__(each)  # type: ignore[call-overload]
            error.args = arguments
        vars(error).update({name: value for name, value in attributes.items() if not name.startswith("_")})
        vars(error)[MESSAGE] = str(message)
        with suppress(Exception):
            if str(error) == message:
                break
        error = None
    assert error is not None
    return error


def _message(error: BaseException) -> str:
    return vars(error).get(MESSAGE, "")
