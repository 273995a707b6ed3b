"""The parent's side of the tracer: has an earlier run made again in a new child, and takes in its steps."""

from dataclasses import dataclass
from typing import get_args

from pegboard.given import BASELINES
from pegboard.running.child import Child, Stopped
from pegboard.running.conversations import Conversation
from pegboard.running.program import Program
from pegboard.tracing.replaying import STUCK_SECONDS
from pegboard.tracing.steps import Ending, Trace, unpacked


class Untraceable(Exception):
    """A run could not be traced. The message says why."""


@dataclass(frozen=True)
class Run:
    """One request to a child, such as a call or a game, up to some moment of it."""

    conversation: Conversation
    first: int  # the number of the exchange that began it
    turns: int  # how many typed lines or replies it has had by that moment

    @classmethod
    def latest(cls, conversation: Conversation) -> "Run":
        """The last request of a conversation, as far as it has got."""
        exchanges = conversation.exchanges
        first = len(exchanges) - 1
        while first and not exchanges[first - 1].answer.startswith(('["done"', '["error"')):
            first -= 1
        return cls(conversation, first, len(exchanges) - 1 - first)


def trace_of(run: Run) -> Trace:
    """Raises Untraceable."""
    conversation = run.conversation
    exchanges = conversation.exchanges[: run.first + run.turns + 1]
    source, files = own_code(conversation.program)
    request = {"exchanges": [each[:2] for each in exchanges], "first": run.first, "files": files}
    earlier = exchanges[max(0, len(exchanges) - 2)].time - exchanges[0].time
    seconds = 3 * STUCK_SECONDS + 10 * earlier  # tracing slows a run down
    try:
        with Child(conversation.program, conversation.sandbox) as child:
            data, ending = child.request(["replay", request], seconds, 2 * seconds)
        if ending not in get_args(Ending):
            raise ValueError(ending)
        return Trace(source, unpacked(data), ending)
    except Stopped as stop:
        raise Untraceable(str(stop)) from None
    except (LookupError, TypeError, ValueError):
        raise Untraceable("Its steps could not be read.") from None


def own_code(program: Program) -> tuple[str, dict[str, int]]:
    """The program and the student's own modules as one text, and how many lines come before each file."""
    modules = {
        name: data.decode("utf-8-sig", "replace")
        for name, data in program.files.items()
        if name.endswith(".py") and name != BASELINES
    }
    source, files = "", {}
    for name, text in {"": program.source, **modules}.items():
        files[name] = source.count("\n")
        source += text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    return source, files
