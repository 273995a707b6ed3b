"""The kinds of question. Each gives the questions that can fairly be asked about one rerun.

What a right answer returns or prints follows from the exercise's text, so that is asked only of a changed
line, or of a call that differs from the model's. So is the last value of a variable that is returned.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from autograder.quiz.child.cases import A_FUNCTION
from autograder.quiz.child.changes import changes_to
from autograder.quiz.child.excerpts import LOOPS, bodies_of, dotted, line_numbers, statements_in
from autograder.quiz.child.messages import Question
from autograder.quiz.child.reruns import Execution, Rerun, jumps_out_of, rerun
from autograder.quiz.child.rewriting import span_of

LONGEST_ANSWER = 48  # characters
MOST_LISTED = 6  # values or line numbers in an answer
CHANGES_TRIED = 4  # on one case
FEWEST_ROUNDS = 3
CONVERSIONS = ("list", "tuple", "str", "int", "float", "len", "copy", "strip", "lower", "upper")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")


Asked = tuple[Rerun, str, str]  # the run that shows the answer, the question and the answer
Kind = Callable[[Rerun, Random], Iterator[Asked]]


def values(run: Rerun, _: Random) -> Iterator[Asked]:
    looped = _inside(run, LOOPS)
    for statement, executions in _lines_of(run).items():
        for name in _assigned(statement) if _takes_thought(run, statement) else ():
            found = [each.value_of(name) or "" for each in executions]
            if not all(found) or len(found) > MOST_LISTED or all(_is_given(run, each) for each in found):
                continue
            is_output = name in run.case.excerpt.outputs
            if len(found) == 1 and not is_output and statement not in looped and not _is_constant(statement):
                yield run, f"What is `{name}` just after line {statement.lineno} has run?", found[0]
            elif len(set(found)) > 1 and not (is_output and _counts_or_grows(found)):
                asked = f"Each time that line {statement.lineno} has run, write the value of `{name}`."
                yield run, asked, ", ".join(found)


def part_of_line(run: Rerun, _: Random) -> Iterator[Asked]:
    """For code that does much in one line, and has few variables to ask about."""
    lines = run.case.excerpt.text.split("\n")
    whole = {getattr(each, "value", None) for each in statements_in(run.tree.body)}
    whole |= {each.test for each in statements_in(run.tree.body) if isinstance(each, ast.While)}
    printed = {
        part for node in ast.walk(run.tree) if isinstance(node, ast.JoinedStr) for part in ast.walk(node)
    }
    for node in ast.walk(run.tree):
        if not isinstance(node, ast.expr) or node in whole | printed or node.lineno != node.end_lineno:
            continue
        found, line = run.worked_out.get(span_of(node), [""]), lines[node.lineno - 1]
        text = line.encode()[node.col_offset : node.end_col_offset].decode()
        # A list may be changed later in the line, so that it has no one value.
        is_clear = (
            all(each and each[0] not in "[{" for each in found)
            and line.count(text) == 1
            and len(text) <= LONGEST_ANSWER
        )
        if not is_clear or len(set(found)) < 2:
            continue
        if (FEWEST_ROUNDS if _is_truth(found[0]) else 2) <= len(found) <= MOST_LISTED and not _is_conversion(
            node
        ):
            asked = f"Each time that `{text}` in line {node.lineno} is worked out, write its value."
            yield run, asked, ", ".join(found)


def last_value(run: Rerun, _: Random) -> Iterator[Asked]:
    for name in _worked_out(run):
        if name not in run.case.excerpt.outputs:
            yield run, f"What is `{name}` {_at_the_end(run)}?", run.ending[name]


def count(run: Rerun, _: Random) -> Iterator[Asked]:
    """Only in a loop of several rounds, and of a line whose count is not simply the length of a list."""
    lines, looped = _lines_of(run), _inside(run, LOOPS)
    if max(Counter(each.statement for each in run.executions).values()) < FEWEST_ROUNDS:
        return
    for statement, executions in lines.items():
        is_output = any(name in run.case.excerpt.outputs for name in _assigned(statement))
        is_exit = isinstance(statement, ast.Return | ast.Break | ast.Raise)
        if statement in looped & _conditional(run) and not (
            is_output or is_exit or _has_given_call(run, statement)
        ):
            yield run, f"How many times does line {statement.lineno} run?", str(len(executions))


def order(run: Rerun, _: Random) -> Iterator[Asked]:
    ifs = [node for node in ast.walk(run.tree) if isinstance(node, ast.If)]
    askable = _askable(run)
    branches = sorted({body[0].lineno for node in ifs for body in bodies_of(node) if body[0] in askable})
    ran = [each.statement.lineno for each in run.executions if each.statement.lineno in branches]
    is_recursive = len({each.after.call for each in run.executions if each.after}) > 1
    if 2 <= len(branches) <= 4 and len(set(ran)) > 1 and 3 <= len(ran) <= MOST_LISTED and not is_recursive:
        asked = f"Each time that line {_either(branches)} runs, write its number."
        yield run, asked, ", ".join(map(str, ran))


def which_return(run: Rerun, _: Random) -> Iterator[Asked]:
    returns = [node for node in ast.walk(run.tree) if isinstance(node, ast.Return)]
    functions = [node for node in ast.walk(run.tree) if isinstance(node, ast.FunctionDef)]
    last = run.executions[-1].statement
    if run.case.excerpt.is_whole and len(functions) == 1 and run.returned is not None and last in returns:
        # If each return gives a constant of its own, then the result tells which one it was.
        alike = [each for each in returns if _constant(each) in (None, _constant(last))]
        if len(alike) > 1 and len({each.lineno for each in returns}) == len(returns):
            yield run, "Which `return` ends this call? Give its line number.", str(last.lineno)


def result(run: Rerun, _: Random) -> Iterator[Asked]:
    if run.case.is_unlike_model and not run.stops_in:
        yield from _outcomes(run, "does")


def error(run: Rerun, _: Random) -> Iterator[Asked]:
    last = run.executions[-1].statement
    if (
        run.error
        and last.lineno == run.last.line
        and not isinstance(last, ast.Raise)
        and len(run.executions) > 2
    ):
        yield run, "This run ends in an error. Which line raises it?", str(last.lineno)


def change(run: Rerun, rng: Random) -> Iterator[Asked]:
    lines = run.case.excerpt.text.split("\n")
    ran = {at for each in run.executions for at in line_numbers(each.statement)}
    changes = [each for each in changes_to(run.case.excerpt.text) if each.number in ran]
    before = {asked: answer for _, asked, answer in _outcomes(run, "would")}
    for number, line, said in rng.sample(changes, min(CHANGES_TRIED, len(changes))) if before else ():
        other = rerun(run.case, "\n".join([*lines[: number - 1], line, *lines[number:]]))
        for _, asked, answer in _outcomes(other, "would") if other and not other.error else ():
            if other and before.get(asked, answer) != answer and not _is_the_other_choice(run, answer):
                yield other, f"Suppose that line {number} {said}. {asked}", answer


def _is_the_other_choice(run: Rerun, answer: str) -> bool:
    """Whether someone who knows only that the result changes could guess it."""
    lists = [ast.parse(text, mode="eval").body for text in run.case.values.values() if answer in text]
    pairs = [each.elts for each in lists if isinstance(each, ast.List) and len(each.elts) == 2]
    return answer in ("True", "False", "None", "[]", "''", "0") or any(
        answer in map(ast.unparse, each) for each in pairs
    )


KINDS: tuple[Kind, ...] = (
    result,
    change,
    values,
    order,
    last_value,
    count,
    part_of_line,
    which_return,
    error,
)


def questions_on(run: Rerun, kind: Kind, rng: Random) -> Iterator[Question]:
    if run.error and kind is not error:
        return
    found = kind(run, rng)
    for shown, asked, answer in found if kind is change else _shuffled(list(found), rng):
        if len(answer) <= LONGEST_ANSWER and "-0.0" not in answer:
            excerpt = run.case.excerpt
            yield Question(
                kind.__name__, excerpt.name, excerpt.text, _given(shown), asked, answer, _trace(shown)
            )


def _shuffled(found: list[Asked], rng: Random) -> list[Asked]:
    return rng.sample(found, len(found))


def _outcomes(run: Rerun, verb: str) -> Iterator[Asked]:
    """What the code gives: its result, or else what it prints, or else the variables that it leaves."""
    subject = "this call" if run.case.excerpt.is_whole else "the code"
    if run.returned is not None and (run.returned != "None" or not (run.printed or verb == "would")):
        yield run, f"What {verb} {subject} return?", run.returned
        return
    if run.printed.strip() and len(run.printed) <= LONGEST_ANSWER and not run.case.calls:
        yield run, f"What {verb} {subject} print?", run.printed.rstrip("\n")
    if verb == "would":
        for name in sorted(_worked_out(run), key=lambda name: name not in run.case.excerpt.outputs):
            yield run, f"What would `{name}` be {_at_the_end(run)}?", run.ending[name]


def _at_the_end(run: Rerun) -> str:
    return "when you stop" if run.stops_in else "at the end"


def _askable(run: Rerun) -> set[ast.stmt]:
    """The simple statements that have a line to themselves, and that always ran to their end."""
    statements = list(statements_in(run.tree.body))
    starts = Counter(each.lineno for each in statements)
    lines = run.case.excerpt.text.split("\n")
    broken = {each.statement for each in run.executions if not each.after or each.after.event == "raise"}
    return {
        each
        for each in statements
        if starts[each.lineno] == 1 and each.lineno == each.end_lineno and not any(bodies_of(each))
        if each not in broken and not lines[each.lineno - 1][: each.col_offset].strip()
    }


def _lines_of(run: Rerun) -> dict[ast.stmt, list[Execution]]:
    found: dict[ast.stmt, list[Execution]] = {}
    askable = _askable(run)
    for execution in run.executions:
        if execution.statement in askable:
            found.setdefault(execution.statement, []).append(execution)
    return found


def _assigned(statement: ast.stmt) -> list[str]:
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


def _inside(run: Rerun, kinds: tuple[type[ast.stmt], ...]) -> set[ast.stmt]:
    blocks = (
        body for each in statements_in(run.tree.body) if isinstance(each, kinds) for body in bodies_of(each)
    )
    return {statement for body in blocks for statement in statements_in(body)}


def _conditional(run: Rerun) -> set[ast.stmt]:
    """The statements of which it is not plain how often they run. Given calls tell a while's rounds."""
    return _inside(
        run, (ast.If, ast.Try, ast.Match) if run.case.calls else (ast.If, ast.Try, ast.Match, ast.While)
    )


def _takes_thought(run: Rerun, statement: ast.stmt) -> bool:
    """Whether it does more than copy a value from the sheet, or count the rounds of a loop."""
    value = getattr(statement, "value", None)
    if isinstance(statement, ast.Expr) and isinstance(value, ast.Call) and len(value.args) == 1:
        value = value.args[0]  # as in items.append(value)
    while isinstance(value, ast.Call) and dotted(value.func) not in run.case.calls:
        if dotted(value.func) in CONVERSIONS and len(value.args) == 1:
            value = value.args[0]
        elif isinstance(value.func, ast.Attribute) and value.func.attr in CONVERSIONS:
            value = value.func.value
        else:
            break
    if isinstance(value, ast.Call) and dotted(value.func) in run.case.calls:
        return False
    if statement in _conditional(run):
        return True
    parts = list(ast.walk(value)) if value else []
    reads = {name for part in parts if (name := dotted(part))}.difference(_assigned(statement))
    is_copy = isinstance(value, ast.Name | ast.Attribute | ast.Subscript) and isinstance(
        statement, ast.Assign | ast.Expr
    )
    is_filling = isinstance(value, ast.BinOp) and isinstance(value.left, ast.List)  # as in [0] * length
    return bool(reads) and not is_copy and not (is_filling and isinstance(statement, ast.Assign))


def _is_truth(text: str) -> bool:
    return text in ("True", "False")


def _is_conversion(node: ast.expr) -> bool:
    return (
        isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in CONVERSIONS
    )


def _is_constant(statement: ast.stmt) -> bool:
    return isinstance(getattr(statement, "value", None), ast.Constant | ast.Name)


def _builds_up(statement: ast.stmt) -> bool:
    """Otherwise only a loop's last round matters to its variable."""
    if not isinstance(statement, ast.Assign) or isinstance(statement.targets[0], ast.Subscript):
        return True
    return any(dotted(node) in _assigned(statement) for node in ast.walk(statement.value))


def _worked_out(run: Rerun) -> list[str]:
    """The variables whose last values take thought, and stand nowhere on the sheet."""
    ran = dict.fromkeys(each.statement for each in run.executions if each.after)
    every_round = _inside(run, LOOPS) - _conditional(run)
    telling = [
        each for each in ran if _takes_thought(run, each) and (each not in every_round or _builds_up(each))
    ]
    names = dict.fromkeys(name for each in telling for name in _assigned(each))
    return [name for name in names if name in run.ending and not _is_given(run, run.ending[name])]


def _has_given_call(run: Rerun, statement: ast.stmt) -> bool:
    return any(
        isinstance(node, ast.Call) and dotted(node.func) in run.case.calls for node in ast.walk(statement)
    )


def _is_given(run: Rerun, text: str) -> bool:
    """Whether the sheet shows this very value. A small number is likely to be there by chance."""
    given = [*run.case.values.values(), *(each for results in run.results.values() for each in results)]
    return text in ("[]", "''", "{}", "set()", "None", "True", "False") or (len(text) > 1 and text in given)


def _counts_or_grows(found: list[str]) -> bool:
    """Then the last value tells the rest."""
    return found == [str(number) for number in range(1, len(found) + 1)] or found[0][0] in "'\"[({"


def _constant(statement: ast.stmt) -> str | None:
    value = getattr(statement, "value", None)
    return repr(value.value) if isinstance(value, ast.Constant) else None


def _either(numbers: list[int]) -> str:
    *others, last = map(str, numbers)
    return f"{', '.join(others)} or {last}" if others else last


def _given(run: Rerun) -> list[str]:
    case = run.case
    lines = [f"`{name} = {text}`" for name, text in case.values.items() if case.needs(name)]
    for name, function in case.functions.items():
        own_name = getattr(function, "__name__", name)
        if (
            name not in case.calls
            and case.needs(name)
            and own_name != name.rpartition(".")[2]
            and own_name.isidentifier()
        ):
            lines.append(f"`{name}` is `{own_name}`")
    for name, results in run.results.items():
        if results:
            quoted = [each if each == A_FUNCTION else f"`{each}`" for each in results]
            in_turn = ", in turn," if len(results) > 1 else ""
            lines.append(f"`{name}(…)` returns{in_turn} {', '.join(quoted)}")
    if jumps := [jump.lineno for jump, _ in jumps_out_of(run.tree.body)]:
        lines.append(f"Stop after line {_either(jumps)}, if it runs.")
    if run.stops_in:
        lines.append(f"Stop at the {ORDINALS[len(run.results[run.stops_in])]} call of `{run.stops_in}`.")
    return lines + (["Go through a set in sorted order."] if run.has_set_order else [])


def _trace(run: Rerun) -> list[tuple[int, str]]:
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
        did += [f"prints {after.printed.rstrip()!r}"] if after.printed else []
        if after.event == "raise" or isinstance(statement, ast.Return):
            did.append(f"{after.event}s {after.value}")
        rows.append((statement.lineno, ", ".join(did)))
    return rows
