"""What a rerun's statements do, and which of their values take thought to tell."""

import ast
from collections import Counter

from autograder.quiz.child.excerpts import LOOPS, bodies_of, dotted, statements_in
from autograder.quiz.child.reruns import Execution, Rerun

CONVERSIONS = ("list", "tuple", "str", "int", "float", "len", "copy", "strip", "lower", "upper")
EMPTY_OR_TRUTH = ("[]", "''", "{}", "set()", "None", "True", "False")


def simple_lines(run: Rerun) -> dict[ast.stmt, list[Execution]]:
    """The simple statements that have a line to themselves and never broke off, with the times that each ran.

    A question names no other line, since people differ on how often a loop's first line runs.
    """
    statements, lines = list(statements_in(run.tree.body)), run.case.excerpt.text.split("\n")
    starts = Counter(each.lineno for each in statements)
    broken = {each.statement for each in run.executions if not each.after or each.after.event == "raise"}
    return {
        each: [execution for execution in run.executions if execution.statement is each]
        for each in statements
        if starts[each.lineno] == 1 and each.lineno == each.end_lineno and not any(bodies_of(each))
        if each not in broken and not lines[each.lineno - 1][: each.col_offset].strip()
    }


def assigned_by(statement: ast.stmt) -> list[str]:
    """The variables that a simple statement gives a value, or changes in place."""
    match statement:
        case ast.Assign(targets):
            pass
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.Expr(ast.Call(ast.Attribute(target))):
            targets = [target]
        case _:
            return []
    parts = [part for target in targets for part in getattr(target, "elts", [target])]
    return [name for part in parts if (name := _owner(part))]


def _owner(node: ast.expr) -> str:
    """The variable that `groups[key]` or `groups.setdefault(key, [])` is a part of."""
    match node:
        case ast.Subscript(whole) | ast.Call(ast.Attribute(whole, "setdefault")):
            return _owner(whole)
    return dotted(node)


def inside(run: Rerun, *kinds: type[ast.stmt]) -> set[ast.stmt]:
    """The statements that are under one of these kinds, at any depth."""
    outer = [each for each in statements_in(run.tree.body) if isinstance(each, kinds)]
    return {statement for each in outer for body in bodies_of(each) for statement in statements_in(body)}


def conditional(run: Rerun) -> set[ast.stmt]:
    """The statements of which it is not plain how often they run. Given calls tell a while's rounds."""
    return inside(run, ast.If, ast.Try, ast.Match, *([] if run.case.calls else [ast.While]))


def is_given_call(run: Rerun, node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and dotted(node.func) in run.case.calls


def is_on_the_sheet(run: Rerun, value: str) -> bool:
    """Whether it could be guessed, or copied with other punctuation. One digit may be there by chance."""
    results = [text for each in run.results.values() for text in [*each, "".join(each)]]
    given = map(_without_punctuation, [*run.case.values.values(), *results])
    return value in EMPTY_OR_TRUTH or (len(value) > 1 and _without_punctuation(value) in given)


def _without_punctuation(text: str) -> str:
    return "".join(sign for sign in text if sign not in "[](){}'\", ")


def takes_thought(run: Rerun, statement: ast.stmt) -> bool:
    """Whether it does more than copy a value from the sheet, or count the rounds of a loop."""
    value = getattr(statement, "value", None)
    if isinstance(statement, ast.Expr) and isinstance(value, ast.Call) and len(value.args) == 1:
        value = value.args[0]  # as in items.append(value)
    value = _unconverted(value)
    if value is None or is_given_call(run, value):
        return False
    if statement in conditional(run):
        return True
    is_copy = isinstance(value, ast.Name | ast.Attribute | ast.Subscript)
    is_filling = isinstance(value, ast.BinOp) and isinstance(value.left, ast.List)  # as in [0] * length
    if (is_copy or is_filling) and not isinstance(statement, ast.AugAssign):
        return False
    return any(dotted(part) not in ("", *assigned_by(statement)) for part in ast.walk(value))


def is_slight(node: ast.expr) -> bool:
    """Such as `str(digit)` or `place + 1`."""
    match node:
        case ast.BinOp(ast.Name(), ast.Add() | ast.Sub(), ast.Constant()):
            return True
    return _unconverted(node) is not node


def _unconverted(node: ast.expr | None) -> ast.expr | None:
    match node:
        case ast.Call(ast.Name(name), [inner]) | ast.Call(ast.Attribute(inner, name)) if name in CONVERSIONS:
            return _unconverted(inner)
    return node


def worked_out_variables(run: Rerun) -> list[str]:
    """Those whose last values take thought, and stand nowhere on the sheet."""
    every_round = inside(run, *LOOPS) - conditional(run)
    ran = dict.fromkeys(each.statement for each in run.executions if each.after)
    telling = [each for each in ran if each not in every_round or _builds_up(each)]
    names = dict.fromkeys(name for each in telling if takes_thought(run, each) for name in assigned_by(each))
    return [name for name in names if name in run.ending and not is_on_the_sheet(run, run.ending[name])]


def _builds_up(statement: ast.stmt) -> bool:
    """Otherwise only a loop's last round matters to its variable."""
    if not isinstance(statement, ast.Assign) or isinstance(statement.targets[0], ast.Subscript):
        return True
    return any(dotted(node) in assigned_by(statement) for node in ast.walk(statement.value))
