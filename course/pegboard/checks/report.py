"""A list of checks, shown as HTML in a notebook and as plain text elsewhere."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from textwrap import indent

SAME_CAUSE = "The cause is the same as above."

# These read well on light and dark pages alike. Where styles are stripped, the words and signs are enough.
GREEN, RED, EDGE, SHADE = "#1d7a3b", "#c62828", "rgba(128,128,128,0.35)", "rgba(128,128,128,0.12)"
CARD = f"max-width:900px;margin:4px 0;border:1px solid {EDGE};border-radius:10px;overflow:hidden"
HEADLINE = f"padding:8px 12px;background-color:{SHADE}"
ROW = f"padding:7px 12px;border-top:1px solid {EDGE}"
BADGE = "display:inline-block;width:64px;margin-right:6px;border-radius:10px;color:#fff;text-align:center"
MESSAGE = f"margin:8px 0 2px;padding:8px 10px;background-color:{SHADE};white-space:pre-wrap;word-break:normal"


@dataclass(frozen=True)
class Outcome:
    label: str
    passed: bool
    message: str = ""
    points: float | None = None  # what the check is worth, if it counts for marks
    cell: str = ""  # the id of the test cell that those points belong to
    note: str = ""  # how that cell was graded, if not with the student's code alone


@dataclass(frozen=True)
class Report:
    outcomes: tuple[Outcome, ...]
    steppers: Mapping[Outcome, str] = field(default_factory=dict)  # the HTML that goes under a failure
    script: str = ""  # the HTML that brings those to life

    @property
    def headline(self) -> str:
        total = len(self.outcomes)
        tally = f"{sum(each.passed for each in self.outcomes)} of {total} check{'s' * (total != 1)} passed"
        return ". ".join([tally, *dict.fromkeys(each.note for each in self.outcomes if each.note)])

    def __repr__(self) -> str:
        return "\n".join([self.headline, *(_as_text(*row) for row in self._rows())])

    def failures(self) -> str:
        """Only what failed, each with its whole message."""
        failed = [_as_text(each, each.message) for each in self.outcomes if not each.passed]
        return "\n".join([self.headline, *failed])

    def _repr_html_(self) -> str:
        headline = f'<div style="{HEADLINE}"><b>{escape(self.headline)}</b></div>'
        rows = "".join(_as_html(each, message, self.steppers.get(each, "")) for each, message in self._rows())
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="{CARD}">{headline}{rows}</div>{self.script}'
        )

    def _rows(self) -> Iterator[tuple[Outcome, str]]:
        """Each outcome with its message. One fault often fails several checks in a row, and is told once."""
        told = None
        for outcome in self.outcomes:
            yield outcome, SAME_CAUSE if outcome.message == told else outcome.message
            told = outcome.message or told


def printable(text: str) -> str:
    """Control characters are spelt out, so that what a student's code printed is seen and not obeyed."""
    return "\n".join(
        "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in line)
        for line in text.split("\n")
    )


def _as_text(outcome: Outcome, message: str) -> str:
    heading = f"{'PASS' if outcome.passed else 'FAIL'}  {_title(outcome)}"
    return f"{heading}\n{indent(printable(message), ' ' * 6)}" if message else heading


def _as_html(outcome: Outcome, message: str, stepper: str) -> str:
    color, verdict = (GREEN, "&#10003; Pass") if outcome.passed else (RED, "&#10007; Fail")
    html = f'<b style="{BADGE};background-color:{color}">{verdict}</b> {escape(_title(outcome))}'
    if message == SAME_CAUSE:
        html += f" <i>{message}</i>"
    elif message:
        html += f'<pre style="{MESSAGE}">{escape(printable(message))}</pre>{stepper}'
    return f'<div style="{ROW}">{html}</div>'


def _title(outcome: Outcome) -> str:
    if outcome.points is None:
        return outcome.label
    return f"{outcome.label} ({outcome.points * outcome.passed:.3g} of {outcome.points:.3g})"
