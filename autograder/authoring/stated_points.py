"""Compares the points in a lesson's headings, as in `## Loops (15 points)`, with those of its cells."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.notebooks.cells import Cell, grade_id, is_answer, role
from autograder.notebooks.rubrics import carries_points, is_marked_by_hand

IGNORE_TAG = "ignore-points"
HEADING = re.compile(r"^(#{1,6}) +(.*?(?:\((\d*\.?\d+) points?\))?)[ \r]*$", re.MULTILINE)
CODE_AND_COMMENTS = re.compile(r"^ *(```|~~~).*?^ *\1|<!--.*?-->", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    points: float | None


def wrong_points(cells: list[Cell]) -> Iterator[str]:
    """A heading must state the points of its section: all of them, or the automatic ones."""
    outline = list(_outline(cells))
    for place, heading in enumerate(outline):
        if not isinstance(heading, Heading) or heading.points is None:
            continue
        section = _section(heading, outline[place + 1 :])
        automatic = [cell for cell in section if not is_marked_by_hand(cell)]
        if not any(math.isclose(heading.points, _sum(each), abs_tol=0.005) for each in (section, automatic)):
            names = ", ".join(map(grade_id, section))
            found = f"has {_sum(section):g}, in {names}" if section else "has no cell with points"
            yield f'The heading "{heading.text}" is wrong: its section {found}.'


def _outline(cells: list[Cell]) -> Iterator[Heading | Cell]:
    """The headings and the cells with points, in order. A task comes after its own headings."""
    for cell in cells:
        if cell["cell_type"] == "markdown" and not is_answer(cell):
            is_ignored = IGNORE_TAG in cell["metadata"].get("tags", [])
            for marks, text, points in HEADING.findall(CODE_AND_COMMENTS.sub("", cell["source"])):
                yield Heading(len(marks), text, float(points) if points and not is_ignored else None)
        if carries_points(cell):
            yield cell


def _section(heading: Heading, after: list[Heading | Cell]) -> list[Cell]:
    """A heading such as "Your answer" does not end a section that has yet to give its points."""
    cells = []
    for item in after:
        if not isinstance(item, Heading):
            cells.append(item)
        elif item.level <= heading.level and (cells or item.points is not None or not heading.points):
            break
    return cells


def _sum(cells: list[Cell]) -> float:
    return sum(role(cell)["points"] for cell in cells)
