"""Keeps the messages between a parent and its children, so that a run can be made again and traced."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from pegboard.running.program import Program
from pegboard.running.sandbox import Sandbox


class Exchange(NamedTuple):
    """One message of the parent's and the child's answer, each as a line of JSON."""

    message: str
    answer: str  # empty if the child was stopped before it gave one
    time: float  # when the answer came


@dataclass(eq=False)
class Conversation:
    """All that one child was told, and all that it said."""

    program: Program
    sandbox: Sandbox
    exchanges: list[Exchange] = field(default_factory=list, repr=False)

    def add(self, message: object, answer: bytes) -> None:
        self.exchanges.append(Exchange(json.dumps(message), answer.decode(errors="replace"), perf_counter()))

    def now(self) -> "Moment":
        return Moment(self, len(self.exchanges) - 1)


@dataclass(frozen=True)
class Moment:
    """The point in a conversation at which the child gave one of its answers."""

    conversation: Conversation
    index: int  # of that exchange

    @property
    def start(self) -> int:
        """The exchange that began the request that was under way, such as a call or a game."""
        start, exchanges = self.index, self.conversation.exchanges
        while start > 0 and not exchanges[start - 1].answer.startswith(('["done"', '["error"')):
            start -= 1
        return start


_kept: ContextVar[list[Conversation] | None] = ContextVar("kept", default=None)


@contextmanager
def kept_conversations() -> Iterator[list[Conversation]]:
    """Gives a list that gets the conversation of each child that starts inside this block."""
    kept: list[Conversation] = []
    token = _kept.set(kept)
    try:
        yield kept
    finally:
        _kept.reset(token)


def new_conversation(program: Program, sandbox: Sandbox) -> Conversation | None:
    """A conversation for a new child to fill, or None if nobody keeps them."""
    kept = _kept.get()
    if kept is None:
        return None
    kept.append(Conversation(program, sandbox))
    return kept[-1]
