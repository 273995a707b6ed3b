"""The stepper: a trace as HTML for a notebook.

All of it is in the cell's output, so it needs no kernel and no network, and is saved with the notebook. Where
scripts don't run, as in a notebook that is not trusted, the step at which it opens is shown as plain text.
"""

import ast
import json
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from pegboard.running.graded_code import UNREADABLE
from pegboard.tracing.observations import loop_lines
from pegboard.tracing.steps import Trace, packed

LIBRARY = Path(__file__).parents[1]
STYLES = (
    "boards/page/case.css",
    "boards/page/pieces.css",
    "boards/page/play.css",
    "tracing/page/stepper.css",
)
SCRIPTS = ("boards/page/pieces.js", "tracing/page/stepper.js")
ENDINGS = {
    "finished": "The run is over.",
    "waiting": "The recording ends here.",
    "cut off": "The run was stopped here, because it went on too long.",
    "differed": "The recording ends here, because from here on it differed from the run that was checked.",
}
NOT_LIVE = "To go forward and back, run this cell again."


@dataclass(frozen=True)
class Stepper:
    trace: Trace
    opens_at: int  # a step
    board: dict[str, Any] | None = None
    notes: tuple[str, ...] = ()  # to be shown above it

    def __repr__(self) -> str:
        """The step at which it opens."""
        step = self.trace.steps[self.opens_at]
        said = f"Step {self.opens_at + 1} of {len(self.trace.steps)}, in {''.join(step.calls[-1:])}:"
        result = [f"    {step.event}s {step.value}"] if step.value else []
        variables = [f"    {name} = {text}  ({kind})" for name, kind, text in step.variables]
        return "\n".join(
            [*self.notes, said, f"    {self.trace.code_at(step.ran or step.line)}", *result, *variables]
        )

    def _repr_html_(self) -> str:
        return self._html() + script()

    def folded(self, summary: str) -> str:
        """HTML that shows only the summary until it is opened. It needs `script` after it."""
        style = "margin:6px 0 2px;cursor:pointer;font-weight:bold"
        return f'<details><summary style="{style}">{escape(summary)}</summary>{self._html()}</details>'

    def _html(self) -> str:
        data = packed(self.trace.steps) | {
            "code": _shown_code(self.trace),
            "opensAt": self.opens_at,
            "loop": loop_lines(self.trace),
            "ending": ENDINGS[self.trace.ending],
            "waits": self.trace.ending == "waiting",
            "board": self.board,
            "notes": self.notes,
        }
        text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        return (
            '<div class="pb-stepper-place tex2jax_ignore mathjax_ignore">'
            f"<pre>{escape(repr(self))}\n{NOT_LIVE}</pre>"
            f'<script type="application/json">{text}</script></div>'
        )


def script() -> str:
    """The HTML that brings the steppers before it to life."""
    styles, scripts = (
        "\n".join((LIBRARY / name).read_text("utf-8") for name in each) for each in (STYLES, SCRIPTS)
    )
    return f"<style>{styles}</style><script>(() => {{\n{scripts}\n}})();</script>"


def _shown_code(trace: Trace) -> list[tuple[int, str]]:
    """The numbered lines of each definition or statement that the run reached. Line 0 is a blank."""
    lines = trace.source.split("\n")
    reached = {step.line for step in trace.steps}
    try:
        spans = [range(node.lineno, (node.end_lineno or 0) + 1) for node in ast.parse(trace.source).body]
    except UNREADABLE:
        spans = [range(1, len(lines))]
    shown: list[tuple[int, str]] = []
    for span in spans:
        if not reached.isdisjoint(span):
            shown += [(0, ""), *((number, lines[number - 1][:300]) for number in span)]
    return shown[1:]
