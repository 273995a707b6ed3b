"""Notebook cells as plain data, and the roles that nbgrader gives them."""

import ast
from typing import Any

from pegboard.running.graded_code import UNREADABLE

Cell = dict[str, Any]
Notebook = dict[str, Any]


def role(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def grade_id(cell: Cell) -> str:
    return role(cell).get("grade_id", "")


def is_answer(cell: Cell) -> bool:
    return bool(role(cell).get("solution"))


def is_test(cell: Cell) -> bool:
    return bool(role(cell).get("grade")) and not is_answer(cell) and cell["cell_type"] == "code"


def answer_name(cell: Cell) -> str:
    """The class or function that a released answer cell asks for: the last one in its stub."""
    try:
        nodes = ast.parse(cell["source"]).body if cell["cell_type"] == "code" and is_answer(cell) else []
    except UNREADABLE:
        return ""
    names = [node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    return names[-1] if names else ""


def cell_name(cell: Cell) -> str:
    """How a message refers to a cell, as in "the cell `name`"."""
    if grade_id(cell):
        return f"cell {grade_id(cell)}"
    first_line = cell["source"].strip().partition("\n")[0]
    return f"cell that starts `{first_line:.60}`"


def new_cell(cell_type: str, source: str) -> Cell:
    cell = {"cell_type": cell_type, "metadata": {}, "source": source}
    return cell | {"outputs": [], "execution_count": None} if cell_type == "code" else cell
