"""Puts a rerun into words: what its sheet gives, and the trace for the key."""

import ast

from autograder.quiz.child.cases import A_FUNCTION, is_done_by_hand
from autograder.quiz.child.excerpts import LOOPS, line_numbers
from autograder.quiz.child.reruns import Rerun, jumps_out_of

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")


def either(numbers: list[int]) -> str:
    *others, last = map(str, numbers)
    return f"{', '.join(others)} or {last}" if others else last


def given_lines(run: Rerun) -> list[str]:
    case, function = run.case, run.case.excerpt.function
    parameters = [each.arg for each in function.args.args] if function else []
    names = [name for name in dict.fromkeys([*parameters, *case.values]) if name in case.values]
    lines = [f"`{name} = {case.values[name]}`" for name in names if case.needs(name)]
    for name, value in case.functions.items():
        own_name = getattr(value, "__name__", "")
        is_alias = own_name.isidentifier() and own_name != name.rpartition(".")[2]
        if is_alias and case.needs(name) and is_done_by_hand(value):
            lines.append(f"`{name}` is `{own_name}`")
    for name, results in run.results.items():
        if quoted := [each if each == A_FUNCTION else f"`{each}`" for each in results]:
            lines.append(f"`{name}(…)` returns{', in turn,' if len(quoted) > 1 else ''} {', '.join(quoted)}")
    if jumps := [jump.lineno for jump, _ in jumps_out_of(run.tree.body)]:
        lines.append(f"Stop after line {either(jumps)}, if it runs.")
    if run.stops_in:
        lines.append(f"Stop at the {ORDINALS[len(run.results[run.stops_in])]} call of `{run.stops_in}`.")
    if run.has_set_order:
        lines.append("Go through a set in sorted order.")
    return lines


def trace_rows(run: Rerun) -> list[tuple[int, str]]:
    """Each line that ran, and what it did."""
    rows = []
    known: dict[int, dict[str, str]] = {}  # the variables of each call
    for statement, after in run.executions:
        if after is None:
            rows.append((statement.lineno, "stop"))
            continue
        before = known.get(after.call, run.case.values)
        known[after.call] = {name: text for name, kind, text in after.variables if kind != "function"}
        did = [f"{name} = {text}" for name, text in known[after.call].items() if before.get(name) != text]
        if isinstance(statement, (ast.If, *LOOPS)) and statement.body[0].lineno > statement.lineno:
            goes_in = after.event == "line" and after.line in line_numbers(statement.body[0])
            if not isinstance(statement, ast.For):
                did.append("true" if goes_in else "false")
            elif not (goes_in and did):
                did.append("next round" if goes_in else "the loop ends")
        if after.printed:
            did.append(f"prints {after.printed.rstrip()!r}")
        if after.event == "raise" or (after.event == "return" and isinstance(statement, ast.Return)):
            did.append(f"{after.event}s {after.value}")
        rows.append((statement.lineno, ", ".join(did)))
    return rows
