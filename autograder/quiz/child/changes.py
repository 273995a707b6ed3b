"""Small changes to one line of an excerpt, for the question of what the code would do then."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from autograder.quiz.child.excerpts import bodies_of, statements_in

OPERATORS = {
    "==": ["!="],
    "!=": ["=="],
    "<": ["<=", ">"],
    "<=": ["<", ">"],
    ">": [">=", "<"],
    ">=": [">", "<"],
    "in": ["not in"],
    "not in": ["in"],
    "is": ["is not"],
    "is not": ["is"],
    "and": ["or"],
    "or": ["and"],
    "+": ["-"],
    "-": ["+"],
    "//": ["%"],
    "%": ["//"],
    "&": ["|"],
}
FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any"}
LONGEST_QUOTED = 24  # characters of an operation, beyond which a changed operator is hard to spot


class Change(NamedTuple):
    number: int  # of the line
    line: str  # its new text
    said: str  # as in "had `a <= b` in place of `a < b`"


@cache
def changes_to(text: str) -> list[Change]:
    """Each differs in one operator, number or function, or leaves out one statement or method."""
    lines, tree = text.split("\n"), ast.parse(text)
    in_strings = {
        id(part) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in ast.walk(node)
    }
    in_signature = {
        id(part) for node in ast.walk(tree) if isinstance(node, ast.arguments) for part in ast.walk(node)
    }
    edits = [
        (node.lineno, edit)
        for node in ast.walk(tree)
        if isinstance(node, ast.expr) and id(node) not in in_strings | in_signature
        if node.lineno == node.end_lineno
        for edit in _edits(node, lines[node.lineno - 1].encode())
    ]
    for statement in statements_in(tree.body):
        for body in bodies_of(statement) if not isinstance(statement, ast.FunctionDef) else ():
            updates = [each for each in body if _is_update(each) and each.lineno == each.end_lineno]
            edits += [(each.lineno, (_columns(each), "pass")) for each in updates if len(body) > 1]
    counting = {each.lineno for each in statements_in(tree.body) if _only_counts(each)}
    return [_change(number, lines[number - 1], *edit) for number, edit in edits if number not in counting]


def _change(number: int, line: str, columns: slice, new: str) -> Change:
    data = line.encode()
    old = data[columns].decode()
    changed = data[: columns.start].decode() + new + data[columns.stop :].decode()
    if old == line.strip() and new == "pass":
        return Change(number, changed, "were left out")
    if line.count(old) > 1:
        return Change(number, changed, f"were `{changed.strip()}`")
    return Change(number, changed, f"had `{new}` in place of `{old}`")


def _columns(node: ast.expr | ast.stmt) -> slice:
    return slice(node.col_offset, node.end_col_offset)


def _edits(node: ast.expr, line: bytes) -> Iterator[tuple[slice, str]]:
    """The columns to replace, and their new text, which keeps the student's own spacing and quotes."""
    match node:
        case ast.Compare(left, _, [right]) | ast.BinOp(left, _, right) | ast.BoolOp(_, [*_, left, right]):
            yield from _other_operators(node, left, right, line)
        case ast.UnaryOp(ast.USub() | ast.Not(), operand) if not isinstance(operand, ast.Constant):
            yield _columns(node), line[_columns(operand)].decode()
        case ast.Call(ast.Attribute(ast.Name(name), "lower" | "upper" | "strip"), []):
            yield _columns(node), name
        case ast.Name(name) if name in FUNCTIONS:
            yield _columns(node), FUNCTIONS[name]
        case ast.Constant(number) if type(number) is int and 0 <= number <= 2:
            yield _columns(node), str(number + 1)
        case ast.Call(ast.Name("range"), [stop]):
            yield _columns(node), f"range(1, {line[_columns(stop)].decode()})"


def _other_operators(
    node: ast.expr, left: ast.expr, right: ast.expr, line: bytes
) -> Iterator[tuple[slice, str]]:
    """A long operation is quoted only by its operator, or from there on if the line has that twice."""
    operator = line[left.end_col_offset : right.col_offset].strip(b"() \t")
    start = line.index(operator, left.end_col_offset)
    end, quoted = start + len(operator), _columns(node)
    if len(line[quoted]) > LONGEST_QUOTED:
        quoted = slice(start, end if line.count(operator) == 1 else quoted.stop)
    for other in OPERATORS.get(operator.decode(), ()):
        yield quoted, line[quoted.start : start].decode() + other + line[end : quoted.stop].decode()


def _only_counts(statement: ast.stmt) -> bool:
    """With `count = 1` or `count += 2`, the new result would follow from the right one at a glance."""
    match statement:
        case ast.Assign(value=ast.Constant(int())) | ast.AugAssign(value=ast.Constant(1)):
            return True
        case ast.Assign([target], ast.BinOp(left, right=ast.Constant(1))):
            return ast.unparse(target) == ast.unparse(left)
    return False


def _is_update(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute())) | ast.Assign() | ast.Break() | ast.Continue():
            return True
    return False
