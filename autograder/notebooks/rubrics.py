"""Reads a question's rubric out of the lesson, where it is a Markdown table with a column called Points."""

import math
import re
from dataclasses import dataclass

from autograder.notebooks.cells import Cell, is_answer, role

TABLE = re.compile(r"(?:^ *\|.*\n?){3,}", re.MULTILINE)
POINTS = re.compile(r"(?:(?P<least>\d\d?) to (?=\d\d?$))?(?P<most>\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class Criterion:
    """One row of a rubric."""

    points: float
    name: str  # the first column other than Points
    details: str = ""  # any further columns
    levels: tuple[int, ...] = ()  # the points that it can give, the most first, if the row says "1 to 3"


@dataclass(frozen=True)
class Rubric:
    criteria: tuple[Criterion, ...]
    table: str  # as the lesson has it


def carries_points(cell: Cell) -> bool:
    return bool(role(cell).get("grade") or role(cell).get("task"))


def is_marked_by_hand(cell: Cell) -> bool:
    return bool(role(cell).get("task")) or (carries_points(cell) and is_answer(cell))


def statement_of(cells: list[Cell], place: int) -> list[Cell]:
    """The Markdown cells that may state a question, the nearest first.

    A task states itself. An answer's question is somewhere after the previous cell that carries points.
    """
    if role(cells[place]).get("task"):
        return [cells[place]]
    found = []
    for cell in reversed(cells[:place]):
        if carries_points(cell):
            break
        if cell["cell_type"] == "markdown" and not is_answer(cell):
            found.append(cell)
    return found


def rubric_of(cells: list[Cell], place: int) -> Rubric | None:
    """The nearest table in a question's statement whose points add up to those of the question."""
    out_of = float(role(cells[place])["points"])
    for cell in statement_of(cells, place):
        for table in reversed(TABLE.findall(cell["source"])):
            criteria = criteria_in(table)
            if criteria and math.isclose(sum(each.points for each in criteria), out_of):
                return Rubric(criteria, table)
    return None


def criteria_in(table: str) -> tuple[Criterion, ...]:
    """None at all, unless every row has a number or a range under Points, and some text."""
    headings, _, *rows = map(_columns, table.splitlines())
    headings = [heading.strip("*_").lower() for heading in headings]
    if "points" not in headings or len(headings) < 2:
        return ()
    criteria = []
    for row in rows:
        if len(row) != len(headings):
            return ()
        points = POINTS.fullmatch(row.pop(headings.index("points")))
        if not points or not row[0]:
            return ()
        levels = range(int(points["most"]), max(int(points["least"]), 1) - 1, -1) if points["least"] else ()
        criteria.append(Criterion(float(points["most"]), row[0], " ".join(row[1:]).strip(), tuple(levels)))
    return tuple(criteria)


def _columns(line: str) -> list[str]:
    columns = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    return [column.strip().replace("\\|", "|") for column in columns]
