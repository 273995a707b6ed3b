"""Calls into a child: how the parent writes one, and how the child makes it.

A request is pickled, since the child may trust the parent. A reply is JSON: plain data, or what
`values` writes.
"""

import base64
import copy
import functools
import io
import json
import pickle
import sys
import types
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from pegboard.player import GameOver
from pegboard.running import console
from pegboard.running.runner import Runner

MOST_SENT = 50_000_000  # characters of JSON in one reply
PIECE = 1_000_000  # of those in one message
PROTOCOLS = ("call", "iter", "next", "reversed", "len", "contains", "getitem", "hash", "enter", "exit")
INSTALLED = (Path(sys.prefix), Path(sys.base_prefix), Path(__file__).resolve().parents[1])

Reference = Callable[[object], tuple[str, int] | None]  # names an object that is not to be copied


class Unsendable(Exception):
    """A value can't go from the grader to the student's process, or back."""


class Name(NamedTuple):
    """Stands for whatever the student's code defines under a name."""

    name: str


def call_message(
    function: object,
    arguments: Sequence[object],
    keywords: Mapping[str, object] | None = None,
    mutable: Sequence[object] = (),
    reference: Reference = lambda part: None,
    **options: bool,
) -> list[Any]:
    """The message for `Calls.call`, with its options. The reply tells of changes to the `mutable` parts."""
    # Arguments for plain data are unrelated copies, even if the same list is given twice.
    shares_parts = bool(mutable) or not options.get("plain")
    request = pickled((function, arguments, keywords or {}, mutable), reference, shares_parts)
    return ["call", {"request": request, **options}]


def pickled(value: object, reference: Reference, shares_parts: bool = True) -> str:
    class Pickler(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if named := ("name", part.name) if type(part) is Name else reference(part):
                return _referred_to, named
            if isinstance(part, type | types.FunctionType) and not is_installed(part):
                kind = "class" if isinstance(part, type) else "function"
                raise TypeError(f"the {kind} {part.__name__} is the grader's own")
            return NotImplemented

    data = io.BytesIO()
    pickler = Pickler(data)
    pickler.fast = not shares_parts
    try:
        pickler.dump(value)
    except (TypeError, ValueError, pickle.PicklingError, RecursionError) as error:
        raise Unsendable(f"an argument can't be sent to the student's code: {error}") from None
    return base64.b64encode(data.getvalue()).decode()


def is_installed(function: object) -> bool:
    """Whether the child can import this function or class."""
    module = sys.modules.get(str(getattr(function, "__module__", None)))
    found: object = module
    for name in str(getattr(function, "__qualname__", "?")).split("."):
        found = getattr(found, name, None)
    return module is not None and found is function and _is_installed(getattr(module, "__file__", None))


@functools.cache
def _is_installed(file: str | None) -> bool:
    return file is None or any(Path(file).resolve().is_relative_to(each.resolve()) for each in INSTALLED)


def _referred_to(kind: str, key: object) -> NoReturn:
    """A request names this function, and the child puts its own look-up in its place."""
    raise NotImplementedError


def itself(value: object) -> object:
    """The parent calls this to fetch a variable."""
    return value


class Callback:
    """Stands for a function of the grader's, which runs in the parent."""

    def __init__(self, calls: "Calls", number: int) -> None:
        self.calls, self.number = calls, number

    def __call__(self, *arguments: object, **keywords: object) -> object:
        runner = self.calls.runner
        runner.send("done", self.calls.reply("callback", [self, arguments, keywords]))
        outcome, value = self.calls.unpickle(runner.serve_until("callback ended"))
        if outcome == "raised":
            raise value
        return value


class Calls:
    """The child's side."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self._objects: dict[int, object] = {}  # those that stay here, by the number that the parent has
        self._numbers: dict[int, int] = {}  # by id

    def call(self, request: str, plain: bool = False, has_keyboard: bool = False) -> list[object]:
        """How the call ended, with each argument that it changed.

        If `plain`, that is the result as plain data and the number of those arguments, or else an error.
        """
        function, arguments, keywords, mutable = self.unpickle(request)
        before = self._contents(mutable)
        console.connect(self.next_line if has_keyboard else str)
        try:
            outcome, value = "returned", function(*arguments, **keywords)
        except (Exception, SystemExit) as error:
            if plain:
                raise
            outcome, value = "raised", (error, self.runner.explain(error))
        after = self._contents(mutable)
        changed = [part for part, old, new in zip(mutable, before, after, strict=True) if old != new]
        if plain:
            return [value, len(changed)]
        return self.reply(outcome, [value, [(part, copy.copy(part)) for part in changed]], mutable)

    def reply(self, outcome: str, value: object, known: Sequence[object] = ()) -> list[object]:
        """Send all but the last piece of a value, and return the message that ends it."""
        from pegboard.running.values import Encoder  # plain calls start faster without it

        try:
            text = json.dumps(Encoder(known, self._describe).encode(value))
        except RecursionError:
            outcome, text = "not sent", '"it is nested too deeply"'
        if len(text) > MOST_SENT:
            outcome, text = "not sent", f'"it is larger than {MOST_SENT // 10**6} MB"'
        while len(text) > PIECE:
            self.runner.send("piece", text[:PIECE])
            self.runner.receive()
            text = text[PIECE:]
        return [outcome, text]

    def unpickle(self, text: str) -> Any:
        def referred_to(kind: str, key: Any) -> object:
            if kind == "name":
                return self.runner.find(key)
            return self._objects[key] if kind == "object" else Callback(self, key)

        class Unpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                found = super().find_class(module, name)
                return referred_to if found is _referred_to else found

        return Unpickler(io.BytesIO(base64.b64decode(text))).load()

    def next_line(self) -> str:
        self.runner.send("ask")
        line = self.runner.serve_until("typed")
        if line is None:
            raise GameOver
        return f"{line}\n"

    def _contents(self, mutable: list[object]) -> list[str]:
        if not mutable:
            return []
        from pegboard.running.values import Encoder

        encoder = Encoder(mutable, self._describe)
        return [json.dumps(encoder.encode(copy.copy(part))) for part in mutable]

    def _describe(self, value: Any) -> tuple[str, list[object]]:
        """Exceptions and their classes are copied. Any other object stays here."""
        from pegboard.running.values import BASES

        kind = type(value)
        if isinstance(value, Callback):
            return "callback", [value.number]
        if isinstance(value, BaseException):
            made_from = value.__reduce__()[1] if isinstance(value, OSError) else value.args
            return "exception", [kind, str(value), made_from, vars(value)]
        if isinstance(value, type) and issubclass(value, BaseException):
            bases = [each for each in value.__bases__ if issubclass(each, BaseException)]
            return "exception class", [value.__module__, value.__name__, value.__doc__, *bases]
        number = self._numbers.setdefault(id(value), len(self._numbers))  # an id would differ in a replay
        self._objects[number] = value
        base = next((each for each in BASES if isinstance(value, each)), None)
        has = [name for name in PROTOCOLS if any(vars(each).get(f"__{name}__") for each in kind.__mro__)]
        has = [name for name in has if getattr(kind, f"__{name}__") is not None]
        label = value.__name__ if isinstance(value, type) else kind.__name__
        return "object", [number, label, kind.__name__, base, *has]
