"""`step_through`: the stepper for a call that the student chooses."""

import base64
import inspect
import io
import pickle
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from pegboard.games.variants import with_variant
from pegboard.plain_errors import PlainError
from pegboard.running.child import UNCONFINED
from pegboard.running.conversations import Conversation
from pegboard.running.program import Program, program_of
from pegboard.tracing import observations
from pegboard.tracing.runs import Untraceable, trace_of
from pegboard.tracing.stepper import Stepper
from pegboard.watching_cells import refuse_if_renamed

NEEDS_INPUT = (
    'The run asks for more input at its last step. To go on, give the lines to type: typed=["...", "..."].'
)


def step_through(
    function: Callable[..., object], /, *arguments: object, typed: Iterable[object] = (), **keywords: object
) -> Stepper:
    """Record a call of one of your functions or methods, and show it one line at a time.

    `typed` has the lines that `input` will get. The call is made on copies of the arguments, in another
    process, so it changes nothing in the notebook and an endless loop does no harm.

        step_through(count_vowels, "guava")
        step_through(MasterMind(4).play, typed=["1234", "5678"])
    """
    if not callable(function):
        raise PlainError(
            f"step_through needs a function, but it got {function!r:.60}. "
            "Give the name and then the arguments: step_through(f, 1, 2), not step_through(f(1, 2))."
        )
    home = getattr(function, "__module__", None) or ""
    if not home or (home != "__main__" and _is_installed(home)):
        raise PlainError(f"{getattr(function, '__name__', 'That')} is not your own code, so it has no steps.")
    call, needed = _pickled((function, arguments, keywords), home)
    program = _program_for(needed)
    refuse_if_renamed(program)
    conversation = Conversation(program, UNCONFINED)
    conversation.add(["run_afresh", {"seed": "step through"}], b'["done", null]')
    conversation.add(["step_through", {"call": call, "module": home}], b"")
    for line in [typed] if isinstance(typed, str | int) else typed:
        conversation.add(str(line), b"")
    try:
        trace = trace_of(conversation.now())
    except Untraceable as cause:
        raise PlainError(f"The call could not be recorded. {cause}") from None
    if not trace.steps:
        raise PlainError(f"None of your lines ran. {trace.error}".strip())
    notes = observations.repeating_lines(trace) + ([NEEDS_INPUT] if trace.ending == "waiting" else [])
    has_failed = trace.ending == "cut off" or trace.error
    return Stepper(trace, observations.last_step(trace) if has_failed else 0, notes=tuple(notes))


def _is_installed(module: str) -> bool:
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return package in ("pegboard", "baselines", *sys.stdlib_module_names) or "site-packages" in file


def _pickled(call: object, home: str) -> tuple[str, list[Any]]:
    """The call as text, and the functions and classes in it that the module `home` defines."""
    needed: list[Any] = []

    class Pickler(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if inspect.isclass(part) or (callable(part) and inspect.isfunction(_unwrapped(part))):
                if "<" in part.__qualname__:
                    raise PlainError(
                        f"step_through can't take {part.__name__}: define it with def, in a cell."
                    )
                if part.__module__ == home:
                    needed.append(vars(sys.modules[home]).get(part.__qualname__.partition(".")[0]))
            return NotImplemented

    data = io.BytesIO()
    try:
        Pickler(data).dump(call)
    except pickle.PicklingError as error:
        raise PlainError(
            f"Something in this call was made from an earlier version of your code ({error}). "
            "Run the cell that makes it again."
        ) from None
    except (TypeError, AttributeError) as error:
        raise PlainError(
            f"An argument can't be copied ({error}). Give a list or another plain value."
        ) from None
    return base64.b64encode(data.getvalue()).decode(), needed


def _unwrapped(part: Any) -> Any:
    """The function inside a decorator such as `cache`."""
    return part if inspect.ismethod(part) else inspect.unwrap(part)


def _program_for(needed: list[Any]) -> Program:
    """One program that defines all of these."""
    first, *others = map(program_of, dict.fromkeys(needed))
    for other in others:
        first = replace(first, source=f"{first.source}\n{other.source}", files={**other.files, **first.files})
    return with_variant(first)
