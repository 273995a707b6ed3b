"""The lines with which a packet begins a comment, to say how the points came about.

    3 of 3: The cause
    0 of 2: An example
    −0.5: Marker's adjustment

    The marker's own words.

The points can change later, in Formgrader or by a typed table. The adjustment is therefore worked out from
the points that count now, so that the lines always add up to the mark.
"""

import re
from dataclasses import dataclass

from autograder.record.facts import Marked

Items = tuple[tuple[str, float], ...]  # the name and points of each rubric item that was chosen

ADJUSTMENT = "Marker's adjustment"
ADJUSTMENT_LINE = re.compile(rf"\n[+−][\d.]+: {ADJUSTMENT}(?=\n|\Z)")
CRITERION_LINE = re.compile(r"(-?[\d.]+) of -?[\d.]+: (.+)")


@dataclass(frozen=True)
class Breakdown:
    """A comment, taken apart."""

    words: str  # the marker's own
    lines: str = ""  # without the adjustment
    items: Items = ()

    @property
    def lists_criteria(self) -> bool:
        return bool(CRITERION_LINE.match(self.lines))

    def comment(self, points: float | None) -> str:
        """What the student reads beside these points. With no points, there is nothing to account for."""
        lines = "" if points is None else self.lines
        adjustment = round((points or 0) - sum(worth for _, worth in self.items), 2)
        if lines and adjustment and (self.lists_criteria or any(worth for _, worth in self.items)):
            lines += f"\n{_signed(adjustment)}: {ADJUSTMENT}"
        return "\n\n".join(filter(None, [lines, self.words]))


def breakdown(comment: str, marks: list[Marked]) -> Breakdown:
    """`marks` has all the marks of the comment's cell, the earliest first.

    Only the lines that a packet wrote are recognised. If a person has rewritten them, they are their words.
    """
    for mark in reversed(marks):
        if mark.field == "comment" and mark.origin and mark.origin.browser:
            items = mark.origin.items
            lines = ADJUSTMENT_LINE.sub("", str(mark.value or "").partition("\n\n")[0])
            are_lines = all(_is_line(line, items) for line in lines.split("\n"))
            if are_lines and f"{comment}\n".startswith(f"{lines}\n"):
                rest = comment.removeprefix(lines)
                adjustment = ADJUSTMENT_LINE.match(rest)
                return Breakdown(rest[adjustment.end() if adjustment else 0 :].strip(), lines, items)
            break
    return Breakdown(comment)


def _is_line(line: str, items: Items) -> bool:
    if criterion := CRITERION_LINE.fullmatch(line):
        points, text = criterion.groups()
        return points == "0" or any(text.startswith(name) and points == f"{worth:g}" for name, worth in items)
    return any(line == (f"{_signed(worth)}: {name}" if worth else name) for name, worth in items)


def _signed(points: float) -> str:
    return f"{points:+g}".replace("-", "−")
