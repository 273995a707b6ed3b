"""The kinds of question. Each gives the questions that can fairly be asked about one rerun.

What a right answer returns or prints follows from the exercise's text, so that is asked only of a changed
line, or of a call that differs from the model's. So is the last value of a variable that is returned.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from autograder.quiz.child.changes import changes_to
from autograder.quiz.child.excerpts import LOOPS, bodies_of, dotted, line_numbers, statements_in
from autograder.quiz.child.messages import Question
from autograder.quiz.child.reruns import Rerun, rerun
from autograder.quiz.child.rewriting import span_of
from autograder.quiz.child.statements import (
    EMPTY_OR_TRUTH,
    assigned_by,
    conditional,
    inside,
    is_given_call,
    is_on_the_sheet,
    is_slight,
    simple_lines,
    takes_thought,
    worked_out_variables,
)
from autograder.quiz.child.wording import either, given_lines, trace_rows

LONGEST_ANSWER = 48  # characters
MOST_PRINTED = 3  # lines of an answer
FEWEST_ROUNDS, MOST_ROUNDS = 3, 6  # in an answer that lists something for each round of a loop
CHANGES_TRIED = 4  # on one case


class Asked(NamedTuple):
    run: Rerun  # that shows the answer
    question: str
    answer: str


Kind = Callable[[Rerun, Random], Iterator[Asked]]


def result(run: Rerun, _: Random) -> Iterator[Asked]:
    if run.case.is_unlike_model and not run.stops_in:
        yield from _outcomes(run, "does")


def change(run: Rerun, rng: Random) -> Iterator[Asked]:
    lines = run.case.excerpt.text.split("\n")
    ran = {at for each in run.executions for at in line_numbers(each.statement)}
    before = {each.question: each.answer for each in _outcomes(run, "would")}
    changes = [each for each in changes_to(run.case.excerpt.text) if before and each.number in ran]
    for number, line, said in rng.sample(changes, min(CHANGES_TRIED, len(changes))):
        other = rerun(run.case, "\n".join([*lines[: number - 1], line, *lines[number:]]))
        if other is None or other.error:
            continue
        for _, question, answer in _outcomes(other, "would"):
            if before.get(question, answer) != answer and not _is_the_other_choice(run, answer):
                yield Asked(other, f"Suppose that line {number} {said}. {question}", answer)


def values(run: Rerun, _: Random) -> Iterator[Asked]:
    looped = inside(run, *LOOPS)
    for statement, executions in simple_lines(run).items():
        line, is_copy = statement.lineno, isinstance(getattr(statement, "value", 0), ast.Constant | ast.Name)
        for name in assigned_by(statement) if takes_thought(run, statement) else ():
            found = [each.value_of(name) or "" for each in executions]
            if (
                not all(found)
                or len(found) > MOST_ROUNDS
                or all(is_on_the_sheet(run, each) for each in found)
            ):
                continue
            is_output = name in run.case.excerpt.outputs
            if len(found) == 1 and not (is_output or is_copy or statement in looped):
                yield Asked(run, f"What is `{name}` just after line {line} has run?", found[0])
            elif len(set(found)) > 1 and not (is_output and _last_tells_all(found)):
                question = f"Each time that line {line} has run, write the value of `{name}`."
                yield Asked(run, question, ", ".join(found))


def order(run: Rerun, _: Random) -> Iterator[Asked]:
    ifs, lines = [node for node in ast.walk(run.tree) if isinstance(node, ast.If)], simple_lines(run)
    branches = sorted({body[0].lineno for node in ifs for body in bodies_of(node) if body[0] in lines})
    ran = [each.statement.lineno for each in run.executions if each.statement.lineno in branches]
    if (
        len(branches) <= 4
        and len(set(ran)) > 1
        and FEWEST_ROUNDS <= len(ran) <= MOST_ROUNDS
        and run.is_one_call
    ):
        question = f"Each time that line {either(branches)} runs, write its number."
        yield Asked(run, question, ", ".join(map(str, ran)))


def last_value(run: Rerun, _: Random) -> Iterator[Asked]:
    # A loop such as `while n != 1` tells the last value of its variable.
    tests = [each.test for each in statements_in(run.tree.body) if isinstance(each, ast.While)]
    told = {dotted(getattr(test, "left", test)) for test in tests if not {"<", ">"} & set(ast.unparse(test))}
    for name in worked_out_variables(run):
        if name not in run.case.excerpt.outputs | told:
            yield Asked(run, f"What is `{name}` {_at_the_end(run)}?", run.ending[name])


def count(run: Rerun, _: Random) -> Iterator[Asked]:
    """Only in a loop of several rounds, and of a line whose count is not simply the length of a list."""
    if max(Counter(each.statement for each in run.executions).values()) < FEWEST_ROUNDS:
        return
    uncertain = inside(run, *LOOPS) & conditional(run)
    for statement, executions in simple_lines(run).items():
        is_output = not run.case.excerpt.outputs.isdisjoint(assigned_by(statement))
        is_exit = isinstance(statement, ast.Return | ast.Break | ast.Raise)
        is_listed = any(is_given_call(run, node) for node in ast.walk(statement))
        if executions and statement in uncertain and not (is_output or is_exit or is_listed):
            yield Asked(run, f"How many times does line {statement.lineno} run?", str(len(executions)))


def part_of_line(run: Rerun, _: Random) -> Iterator[Asked]:
    """For code that does much in one line, and has few variables to ask about."""
    lines, statements = run.case.excerpt.text.split("\n"), list(statements_in(run.tree.body))
    left_out = {
        getattr(each, "test" if isinstance(each, ast.While) else "value", None) for each in statements
    }
    for node in ast.walk(run.tree):
        if isinstance(node, ast.JoinedStr):
            left_out.update(ast.walk(node))
        if not isinstance(node, ast.expr) or node in left_out or node.lineno != node.end_lineno:
            continue
        found, line = run.worked_out.get(span_of(node), []), lines[node.lineno - 1]
        # A list may be changed later in the line, so that it has no one value.
        if len(set(found)) < 2 or any(each[:1] in "[{" for each in found) or is_slight(node):
            continue
        text = line.encode()[node.col_offset : node.end_col_offset].decode()
        fewest = FEWEST_ROUNDS if found[0] in EMPTY_OR_TRUTH else 2
        if fewest <= len(found) <= MOST_ROUNDS and line.count(text) == 1 and len(text) <= LONGEST_ANSWER:
            question = f"Each time that `{text}` in line {node.lineno} is worked out, write its value."
            yield Asked(run, question, ", ".join(found))


def which_return(run: Rerun, _: Random) -> Iterator[Asked]:
    returns = [node for node in ast.walk(run.tree) if isinstance(node, ast.Return)]
    last = run.executions[-1].statement
    if run.case.excerpt.is_whole and run.is_one_call and run.returned is not None and last in returns:
        # If each return gives a constant of its own, then the result tells which one it was.
        alike = [each for each in returns if _constant(each) in (None, _constant(last))]
        if len(alike) > 1 and len({each.lineno for each in returns}) == len(returns):
            yield Asked(run, "Which `return` ends this call? Give its line number.", str(last.lineno))


def error(run: Rerun, _: Random) -> Iterator[Asked]:
    last = run.executions[-1].statement
    is_clear = last.lineno == run.last.line and run.is_one_call and not isinstance(last, ast.Raise)
    if run.error and is_clear and len(run.executions) > 2:
        yield Asked(run, "This run ends in an error. Which line raises it?", str(last.lineno))


# Those that show the most come first.
KINDS = (result, change, values, order, last_value, count, part_of_line, which_return, error)


def questions_on(run: Rerun, kind: Kind, rng: Random) -> Iterator[Question]:
    excerpt = run.case.excerpt
    if run.error and kind is not error:
        return
    found = kind(run, rng)
    for shown, question, answer in found if kind is change else sorted(found, key=lambda _: rng.random()):
        if len(answer) <= LONGEST_ANSWER and "-0.0" not in answer:
            yield Question(
                excerpt.name, excerpt.text, given_lines(shown), question, answer, trace_rows(shown)
            )


def _outcomes(run: Rerun, verb: str) -> Iterator[Asked]:
    """What the code gives: its result, or else what it prints, or else the variables that it leaves."""
    subject = "this call" if run.case.excerpt.is_whole else "the code"
    if run.returned is not None and (run.returned != "None" or not (run.printed or verb == "would")):
        yield Asked(run, f"What {verb} {subject} return?", run.returned)
        return
    if run.printed.strip() and run.printed.count("\n") <= MOST_PRINTED and not run.case.calls:
        yield Asked(run, f"What {verb} {subject} print?", run.printed.rstrip("\n"))
    if verb == "would":
        for name in sorted(worked_out_variables(run), key=lambda name: name not in run.case.excerpt.outputs):
            yield Asked(run, f"What would `{name}` be {_at_the_end(run)}?", run.ending[name])


def _is_the_other_choice(run: Rerun, answer: str) -> bool:
    """Whether someone who knows only that the result changes could guess it."""
    given = [ast.parse(text, mode="eval").body for text in run.case.values.values() if answer in text]
    pairs = [each.elts for each in given if isinstance(each, ast.List) and len(each.elts) == 2]
    return answer in (*EMPTY_OR_TRUTH, "0") or any(answer in map(ast.unparse, each) for each in pairs)


def _last_tells_all(found: list[str]) -> bool:
    """As for a count, or for a string or a list that grows."""
    return found == [str(number) for number in range(1, len(found) + 1)] or found[0][0] in "'\"[({"


def _at_the_end(run: Rerun) -> str:
    return "when you stop" if run.stops_in else "at the end"


def _constant(statement: ast.stmt) -> str | None:
    value = getattr(statement, "value", None)
    return repr(value.value) if isinstance(value, ast.Constant) else None
