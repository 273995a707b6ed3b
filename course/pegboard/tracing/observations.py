"""What a trace shows about a fault. Each sentence states what happened in the run, and guesses at nothing."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pegboard.running.graded_code import UNREADABLE
from pegboard.tracing.steps import Step, Trace

FEWEST_ROUNDS = 3  # of a loop, before its lines are said to repeat
MOST_QUOTED = 8  # lines
KINDS = {str: "a string", int: "a number", float: "a number", list: "a list", tuple: "a tuple"}


def last_step(trace: Trace) -> int:
    """Where a run is best looked at: the line that raised its exception, the top of its loop, or its end."""
    steps, at = trace.steps, len(trace.steps) - 1
    if trace.ending == "cut off" and (rounds := _rounds(trace)[1]):
        return rounds[-1] + (rounds[-1] < at)
    while at > 0 and steps[at].event == steps[at - 1].event == "raise":
        at -= 1
    return at


def loop_lines(trace: Trace) -> list[int]:
    """The lines that a run was going round when it was cut off."""
    return _rounds(trace)[0] if trace.ending == "cut off" else []


def repeating_lines(trace: Trace) -> list[str]:
    """For a run that was cut off: the lines that it was going round, and which variables changed."""
    if trace.ending != "cut off" or not trace.steps:
        return []
    lines, rounds = _rounds(trace)
    if not rounds:
        return [f"When it was stopped, it was at this line:\n    {trace.code_at(trace.steps[-1].line)}"]
    values = defaultdict(set)
    for at in rounds:
        for variable in trace.steps[at].variables:
            values[variable.name].add(variable)
    quoted = [f"    {trace.code_at(line)}" for line in lines[:MOST_QUOTED]]
    quoted += ["    ..."] if len(lines) > MOST_QUOTED else []
    changing = [name for name, seen in values.items() if len(seen) > 1]
    if changing:
        same = [name for name in values if name not in changing]
        ending = f"From one round to the next, these variables changed: {', '.join(changing)}."
        ending += f" These did not: {', '.join(same)}." if same else ""
    else:
        ending = "Its variables were the same in every round."
    return ["\n".join(["When it was stopped, it was repeating these lines:", *quoted, ending])]


def _rounds(trace: Trace) -> tuple[list[int], list[int]]:
    """The lines that the last steps go round, and the steps at which a round of them begins."""
    last = list(enumerate(trace.steps))[-200:]
    last = last[max((place + 1 for place, (_, step) in enumerate(last) if step.event == "gap"), default=0) :]
    depth = min((len(step.calls) for _, step in last), default=0)
    outer = [(at, step) for at, step in last if len(step.calls) == depth and step.event == "line"]
    outer = [(at, step) for at, step in outer if step.call == outer[-1][1].call]
    lines = sorted({step.line for _, step in outer})
    rounds = [at for at, step in outer if step.line == lines[0]]
    return (lines, rounds) if len(rounds) >= FEWEST_ROUNDS else ([], [])


def missing_return(trace: Trace) -> list[str]:
    """For a call that gave None: that it ran off the end of the function, if it did."""
    end = trace.steps[-1]
    returns = [node for node in _nodes(trace) if isinstance(node, ast.Return)]
    if (end.event, end.value) != ("return", "None"):
        return []
    if any(node.lineno <= end.line <= (node.end_lineno or 0) for node in returns):
        return [f"The None came from this line:\n    {trace.code_at(end.line)}"]
    said = f"In this run {end.calls[-1]} reached no return. The last line that ran was:\n"
    said += f"    {trace.code_at(end.line)}"
    if printed := "".join(step.printed for step in trace.steps).strip():
        said += f"\nIt printed {printed!r:.60}, but what is printed is not returned."
    return [said]


def unequal_types(trace: Trace) -> list[str]:
    """The first comparison whose two sides were of types that are never equal, every time that it ran."""
    tests = defaultdict(list)
    for node in _nodes(trace):
        match node:
            case ast.Compare(ops=[ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()]):
                tests[node.lineno].append(node)
    seen: dict[ast.Compare, list[tuple[object, object]]] = defaultdict(list)
    for step in trace.steps:
        for test in tests[step.line] if step.event == "line" else ():
            seen[test] += _compared(test, step)
    for test, pairs in seen.items():
        if pairs and all(KINDS[type(one)] != KINDS[type(other)] for one, other in pairs):
            one, other = pairs[-1]
            return [
                f"In this run, `{ast.unparse(test)}` compared {one!r:.40} with {other!r:.40}. "
                f"{KINDS[type(one)].capitalize()} is never equal to {KINDS[type(other)]}."
            ]
    return []


def _compared(test: ast.Compare, step: Step) -> Iterator[tuple[object, object]]:
    """The pairs of values that a comparison takes at a step, as far as the step's variables tell."""
    variables = {each.name: each.text for each in step.variables if each.type.split()[0] in _TYPE_NAMES}
    try:
        left, right = _value(test.left, variables), _value(test.comparators[0], variables)
        others = list(right) if isinstance(test.ops[0], ast.In | ast.NotIn) else [right]
    except (LookupError, TypeError, *UNREADABLE):
        return
    yield from ((left, other) for other in others if type(left) in KINDS and type(other) in KINDS)


_TYPE_NAMES = {kind.__name__ for kind in KINDS}


def _value(node: ast.expr, variables: dict[str, str]) -> Any:
    """A variable or one of its items. Anything else raises a KeyError, a constant too: it may be a marker."""
    if isinstance(node, ast.Subscript):
        index = node.slice.value if isinstance(node.slice, ast.Constant) else _value(node.slice, variables)
        return _value(node.value, variables)[index]
    return ast.literal_eval(variables[ast.unparse(node)])


def _nodes(trace: Trace) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(trace.source)))
    except UNREADABLE:
        return []
