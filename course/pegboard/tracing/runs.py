"""The parent's side of the tracer: has an earlier run made again in a new child, and takes in its steps."""

from typing import get_args

from pegboard.given import BASELINES
from pegboard.running.child import Child, Stopped
from pegboard.running.conversations import Moment
from pegboard.running.program import Program
from pegboard.tracing.replaying import STUCK_SECONDS
from pegboard.tracing.steps import Ending, Trace, unpacked


class Untraceable(Exception):
    """A run could not be traced. The message says why."""


def trace_of(moment: Moment) -> Trace:
    """The request that was under way at this moment, from its start up to then. Raises Untraceable."""
    conversation = moment.conversation
    exchanges = conversation.exchanges[: moment.index + 1]
    source, files = own_code(conversation.program)
    request = {"exchanges": [each[:2] for each in exchanges], "first": moment.start, "files": files}
    earlier = exchanges[max(0, len(exchanges) - 2)].time - exchanges[0].time
    seconds = 3 * STUCK_SECONDS + 10 * earlier  # tracing slows a run down
    try:
        with Child(conversation.program, conversation.sandbox) as child:
            data, ending, error = child.request(["replay", request], seconds, 2 * seconds)
        if ending not in get_args(Ending):
            raise ValueError(ending)
        return Trace(source, unpacked(data), ending, str(error))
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
