"""Small changes to one line of an excerpt, for the question of what the code would do then."""

import ast
import copy
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from autograder.quiz.child.excerpts import bodies_of, statements_in

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.FloorDiv: (ast.Mod,),
    ast.Mod: (ast.FloorDiv,),
    ast.BitAnd: (ast.BitOr,),
}
FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any"}


class Change(NamedTuple):
    number: int  # of the line
    line: str  # its new text
    said: str  # as in "had `a <= b` in place of `a < b`"


@cache
def changes_to(text: str) -> list[Change]:
    """Each differs in one operator, number or function, or leaves out one statement."""
    lines, tree = text.split("\n"), ast.parse(text)
    in_strings = {
        id(part) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in ast.walk(node)
    }
    in_signature = {
        id(part) for node in ast.walk(tree) if isinstance(node, ast.arguments) for part in ast.walk(node)
    }
    edits: list[tuple[ast.expr | ast.stmt, str]] = [
        (node, new)
        for node in ast.walk(tree)
        if isinstance(node, ast.expr) and id(node) not in in_strings | in_signature
        for new in _replacements(node)
    ]
    for statement in statements_in(tree.body):
        for body in bodies_of(statement) if not isinstance(statement, ast.FunctionDef) else ():
            edits += [(each, "pass") for each in body if len(body) > 1 and _is_update(each)]
    counting = {each.lineno for each in statements_in(tree.body) if _only_counts(each)}
    return [
        _change(node, new, lines[node.lineno - 1])
        for node, new in edits
        if node.lineno == node.end_lineno and node.lineno not in counting
    ]


def _change(node: ast.expr | ast.stmt, new: str, line: str) -> Change:
    data, start, end = line.encode(), node.col_offset, node.end_col_offset
    before, old, after = data[:start].decode(), data[start:end].decode(), data[end:].decode()
    changed = before + new + after
    if old == line.strip() and new == "pass":
        return Change(node.lineno, changed, "were left out")
    if line.count(old) > 1:
        return Change(node.lineno, changed, f"were `{changed.strip()}`")
    return Change(node.lineno, changed, f"had `{new}` in place of `{old}`")


def _replacements(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Compare(ops=[operator]) | ast.BinOp(op=operator) | ast.BoolOp(operator):
            for other in OPERATORS.get(type(operator), ()):
                changed = copy.copy(node)
                vars(changed).update({"ops": [other()]} if isinstance(node, ast.Compare) else {"op": other()})
                yield ast.unparse(changed)
        case ast.UnaryOp(ast.USub() | ast.Not(), operand) if not isinstance(operand, ast.Constant):
            yield ast.unparse(operand)
        case ast.Name(name) if name in FUNCTIONS:
            yield FUNCTIONS[name]
        case ast.Constant(number) if type(number) is int and 0 <= number <= 2:
            yield str(number + 1)
        case ast.Call(ast.Name("range"), [stop]):
            yield f"range(1, {ast.unparse(stop)})"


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
