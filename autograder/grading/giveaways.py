"""Finds where a lesson defines what an exercise asked for, as it may to let a student who is stuck go on."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from autograder.notebooks.cells import Cell, grade_id, is_answer
from pegboard.running.graded_code import Statement, readable
from pegboard.textfiles import read_text


def giveaways_in(
    cells: Sequence[Cell], asked: Mapping[str, Collection[str]], folder: Path
) -> Iterator[Statement]:
    """The statements that define a name which an answer above them was `asked` to define.

    `asked` is by the answer cell's id, and `folder` has the lesson's modules.
    """
    names: set[str] = set()
    for index, cell in enumerate(cells):
        if is_answer(cell):
            names.update(asked.get(grade_id(cell), ()))
        elif cell["cell_type"] == "code" and names:
            yield from (each for each in readable(cell["source"], index) if _defined_by(each, folder) & names)


def _defined_by(statement: Statement, folder: Path) -> set[str]:
    match statement.node:
        case ast.ImportFrom(str(module), [ast.alias("*")]):
            path = folder / f"{module.replace('.', '/')}.py"
            return {
                name for each in readable(read_text(path) if path.is_file() else "") for name in each.binds
            }
    return set(statement.binds)
