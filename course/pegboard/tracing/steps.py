"""What a trace is made of, and the JSON in which it leaves the child and reaches the stepper."""

from typing import Any, Literal, NamedTuple

# "line": a line is next. "return", "yield" and "raise": the call did that. "wait": it waits for a typed line
# or a reply. "gap": steps are left out here.
Event = Literal["line", "return", "yield", "raise", "wait", "gap"]
# Why a trace ends: the run did, it waits, it was cut off at a limit, or it differed from the first run.
Ending = Literal["finished", "waiting", "cut off", "differed"]


class Variable(NamedTuple):
    name: str  # an object's attribute is a variable of its own, such as self.secret
    type: str
    text: str


class Step(NamedTuple):
    """One moment of a run, between two of the student's lines."""

    event: Event
    calls: tuple[str, ...] = ()  # the functions that are under way, outermost first
    call: int = 0  # a number for the innermost of those calls
    ran: int = 0  # the line of that call that has just run, or 0 if the call has just begun
    line: int = 0  # the line that is next, or else the one that the event is about
    variables: tuple[Variable, ...] = ()
    value: str = ""  # what was returned or raised, or how many steps a gap stands for
    console: tuple[tuple[str, str], ...] = ()  # since the last step: ("printed", text) and ("typed", text)
    turn: int = 0  # how many typed lines or replies the run has had

    @property
    def printed(self) -> str:
        """What was printed since the last step, leaving out a prompt that has had its answer."""
        kind, text = self.console[-1] if self.console else ("", "")
        return text if kind == "printed" else ""


class Trace(NamedTuple):
    source: str  # what the steps' line numbers count in
    steps: tuple[Step, ...]
    ending: Ending
    error: str = ""  # the exception that ended the run, explained

    def code_at(self, line: int) -> str:
        """The text of a line, without its indentation."""
        return "".join(self.source.split("\n")[line - 1 : line]).strip()


def packed(steps: tuple[Step, ...]) -> dict[str, list[Any]]:
    """Steps as JSON. Most variables and calls last for many steps, so each is written once and numbered."""
    variables: dict[Variable, int] = {}
    calls: dict[tuple[str, ...], int] = {}
    rows = [
        [
            step.event,
            calls.setdefault(step.calls, len(calls)),
            *step[2:5],
            [variables.setdefault(each, len(variables)) for each in step.variables],
            *step[6:],
        ]
        for step in steps
    ]
    return {"variables": list(variables), "calls": list(calls), "steps": rows}


def unpacked(data: Any) -> tuple[Step, ...]:
    """The reverse of `packed`. Bad data raises a LookupError, a TypeError or a ValueError."""
    variables = [Variable(*map(str, each)) for each in data["variables"]]
    stacks = [tuple(map(str, each)) for each in data["calls"]]
    return tuple(
        Step(
            event,
            stacks[calls],
            int(call),
            int(ran),
            int(line),
            tuple(variables[number] for number in numbers),
            str(value),
            tuple((str(kind), str(text)) for kind, text in console),
            int(turn),
        )
        for event, calls, call, ran, line, numbers, value, console, turn in data["steps"]
    )
