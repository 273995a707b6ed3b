"""Grades a notebook so that a mistake costs only the points of the exercise that it is in.

The student's own work is graded first. An exercise that lost points, and that uses an earlier exercise
that also lost points, is then graded again with the staff's answer standing in for the earlier one.
The better of the two results counts.
"""

import ast
import importlib.util
import json
import marshal
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.grading.graders import Graders
from autograder.grading.points import GraderFault
from autograder.grading.subjects import Parts
from autograder.notebooks.cells import Cell, answer_name, grade_id, is_test, role
from pegboard.checks.report import Outcome
from pegboard.running.graded_code import DEFINITIONS, graded_code, readable


@dataclass
class Exercise:
    """One or more answer cells, and the test cells that follow them."""

    first_cell: str  # the id of its first answer cell
    names: list[str] = field(default_factory=list)  # the functions and classes in its stubs
    points: dict[str, float] = field(default_factory=dict)  # by test cell


def exercises_in(released: list[Cell]) -> list[Exercise]:
    found: list[Exercise] = []
    for cell in released:
        if answer_name(cell):
            if not found or found[-1].points:
                found.append(Exercise(grade_id(cell)))
            stub = ast.parse(cell["source"]).body
            found[-1].names += [node.name for node in stub if isinstance(node, DEFINITIONS)]
        elif is_test(cell) and found:
            found[-1].points[grade_id(cell)] = role(cell)["points"]
    return [exercise for exercise in found if exercise.points]


def grade_with_stand_ins(graders: Graders, parts: Parts) -> dict[str, list[Outcome]]:
    """The outcomes for each test cell."""
    outcomes = graders.outcomes(parts, graders.points) if graders.points else {}
    failed: list[str] = []  # the names in the exercises that have lost points so far
    for exercise in exercises_in(graders.released["cells"]):
        lost_points = any(_lost(outcomes[cell]) for cell in exercise.points)
        used = _names_used(exercise, parts, failed) if lost_points and failed else []
        if used:
            module = _staff_module(graders.solved, exercise, used)
            again = graders.outcomes(
                replace(parts, replaced=tuple(used), staff_module=module), exercise.points
            )
            note = (
                f"Graded with the staff's {', '.join(used)} in place of yours, so that a mistake costs once."
            )
            for cell in exercise.points:
                if _lost(outcomes[cell]) and _lost(again[cell]) <= _lost(outcomes[cell]):
                    outcomes[cell] = [replace(each, note=note) for each in again[cell]]
        if any(_lost(outcomes[cell]) for cell in exercise.points):
            failed += exercise.names
    return outcomes


def _lost(outcomes: list[Outcome]) -> float:
    return sum(each.points or 0 for each in outcomes if not each.passed)


def _names_used(exercise: Exercise, parts: Parts, names: list[str]) -> list[str]:
    """Which of the names the student's code for this exercise uses, directly or through other code."""
    read: set[str] = set()
    for name in exercise.names:
        try:
            program = parts.program(name, min(exercise.points))
        except ValueError:  # the student's notebook does not define it
            continue
        read.update(*(statement.reads for statement in readable(program.source)))
    return [name for name in names if name in read]


def _staff_module(solved: Path, exercise: Exercise, names: list[str]) -> bytes:
    """The staff's code for the names, as the bytes of a .pyc file.

    Only cells above the exercise are read, so its own answer can't be among them. The code is compiled
    so that no error message can quote a line of it.
    """
    try:
        cells = json.loads(solved.read_bytes())["cells"]
        above = cells[: [grade_id(cell) for cell in cells].index(exercise.first_cell)]
    except (OSError, ValueError) as error:
        raise GraderFault(f"the solved {solved.name} can't be used ({error}): run `pegboard build`") from None
    sources = ["".join(cell["source"]) for cell in above if cell["cell_type"] == "code"]
    source = graded_code([*sources, ""], len(sources), names, len(sources))
    code = compile(source, "<staff>", "exec", dont_inherit=True)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)  # 12 bytes of unused flags and dates
