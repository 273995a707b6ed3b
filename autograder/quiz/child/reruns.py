"""Traces an excerpt with nothing but what its sheet gives, as the student will have to."""

import ast
import builtins
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from autograder.quiz.child.cases import A_FUNCTION, Case, arguments_text, is_done_by_hand
from autograder.quiz.child.excerpts import LOOPS, bodies_of, dotted, line_numbers, statements_in
from autograder.quiz.child.literals import MOST_ITEMS, NAMES, Unwritable, in_order, written_or_blank
from autograder.quiz.child.rewriting import HOOKS, Rerunning, Span
from pegboard.running.runner import MODULE
from pegboard.tracing.recorder import Recorder
from pegboard.tracing.steps import Step

FILE = "<excerpt>"
MOST_EFFORT = 36  # lines that run, plus calls, sums and comparisons: about a minute by hand
LEAST_EFFORT = 3
LARGEST = 999  # number that must be worked out
MISSING = ("NameError", "UnboundLocalError", "AttributeError")  # what the sheet lacks raises one of these


class Unfair(BaseException):
    """The run can't be followed from the sheet in the time. `except Exception` lets it through."""


class _Stop(BaseException):
    """The run has reached the call at which the sheet says to stop."""


class Execution(NamedTuple):
    """One statement, run once."""

    statement: ast.stmt
    after: Step | None  # None if the run stopped in it

    def value_of(self, name: str) -> str | None:
        return (
            next((each.text for each in self.after.variables if each.name == name), None)
            if self.after
            else None
        )


@dataclass(frozen=True)
class Rerun:
    case: Case
    tree: ast.Module
    executions: list[Execution]  # in the order in which they ended
    last: Step
    printed: str
    stops_in: str  # the function at whose last call it stops, if it does
    results: dict[str, list[str]]  # of the given calls that it makes
    has_set_order: bool  # it goes through a set
    effort: int
    worked_out: dict[Span, list[str]]  # the values of each call, sum and comparison

    @property
    def ending(self) -> dict[str, str]:
        return {each.name: each.text for each in self.last.variables if each.type != "function"}

    @property
    def returned(self) -> str | None:
        has_return = isinstance(self.executions[-1].statement, ast.Return) or self.case.excerpt.is_whole
        return self.last.value if self.last.event == "return" and has_return and not self.stops_in else None

    @property
    def is_one_call(self) -> bool:
        """As opposed to a run with recursion or an inner function, whose lines are harder to put in order."""
        return len({each.after.call for each in self.executions if each.after}) <= 1

    @property
    def error(self) -> str:
        return self.last.value.partition(":")[0] if self.last.event == "raise" else ""


def faithful_rerun(case: Case) -> Rerun | None:
    """The rerun, if it makes the calls that the real run made and ends with the same variables."""
    run = rerun(case, case.excerpt.text)
    if not run or run.error != case.error:
        return None
    same_calls = all(
        run.results.get(name, []) == [each.result for each in calls if each.result is not None]
        for name, calls in case.calls.items()
    )
    # The real run went through a set in another order, so its loops ended on other items.
    targets = [each.target for each in statements_in(run.tree.body) if isinstance(each, ast.For)]
    free = {dotted(node) for each in targets for node in ast.walk(each) if run.has_set_order}
    same_ending = all(
        case.ending.get(name, text) == text or name in free for name, text in run.ending.items()
    )
    return run if same_calls and same_ending else None


def rerun(case: Case, text: str) -> Rerun | None:
    """Trace this text, which is the excerpt's or a changed one. None if that would not be a fair task."""
    if "`" in text:  # a question has its code between these
        return None
    hooks = _Hooks(case)
    recorder = Recorder({FILE: 0}, _give_up, MOST_EFFORT + 2)
    screen = sys.stdout
    try:
        tree = ast.parse(text)
        start = _prepared(case, text, hooks)
        recorder.start()
        try:
            start()
        except (Exception, _Stop):
            pass
        finally:
            steps, sys.stdout = recorder.stop(), screen
    except (Unfair, Exception):
        return None
    effort = hooks.effort + sum(step.event == "line" for step in steps)
    if (
        hooks.is_unfair
        or not LEAST_EFFORT <= effort <= MOST_EFFORT
        or not all(_is_plain(each, case) for each in steps)
    ):
        return None
    printed = "".join(text for step in steps for _, text in step.console)
    executions = list(_executions(tree, steps))
    return Rerun(
        case,
        tree,
        executions,
        steps[-1],
        printed,
        hooks.stops_in,
        hooks.results,
        hooks.has_set_order,
        effort,
        hooks.worked_out,
    )


def _give_up(*_: object) -> NoReturn:
    raise Unfair


def _prepared(case: Case, text: str, hooks: "_Hooks") -> Callable[[], object]:
    """A function that runs the text with the case's values."""
    namespace: dict[str, Any] = {HOOKS: hooks, "__builtins__": vars(builtins) | {"input": _give_up}}
    values: dict[str, Any] = {name: _Object() for name in case.objects}
    values |= {name: hooks.value_of(value) for name, value in case.values.items()}
    values |= dict.fromkeys(case.unwritten, _give_up)  # it is only passed on
    for name, function in case.functions.items():
        values[name] = function if isinstance(function, ModuleType) or is_done_by_hand(function) else _give_up
    for name, value in values.items():
        owner, _, attribute = name.rpartition(".")
        (vars(values[owner]) if owner else namespace)[attribute] = value
    tree = Rerunning(list(case.calls)).visit(ast.parse(text))
    if not case.excerpt.is_whole:
        variables = [name for name in (*case.values, *case.objects) if "." not in name]
        [function] = ast.parse(f"def excerpt({', '.join(variables)}): ...").body
        assert isinstance(function, ast.FunctionDef)
        for jump, body in jumps_out_of(tree.body):
            body[body.index(jump)] = ast.copy_location(ast.Return(None), jump)
        function.body, tree.body = tree.body, [function]
    [function] = tree.body
    arguments = {
        each.arg: namespace.pop(each.arg, _give_up) for each in function.args.args + function.args.kwonlyargs
    }
    exec(compile(tree, FILE, "exec"), namespace)
    return lambda: namespace[function.name](**arguments)


class _Object:
    """Holds the attributes that the sheet gives. The tracer shows those of a student's objects."""

    __module__ = MODULE


class _Hooks:
    def __init__(self, case: Case) -> None:
        self._case = case
        self.effort = self._rounds = 0
        self.results: dict[str, list[str]] = {}
        self.worked_out: dict[Span, list[str]] = {}
        self.stops_in = ""
        self.is_unfair = self.has_set_order = False

    def tick(self) -> bool:
        self._rounds += 1
        self._require(self._rounds <= MOST_EFFORT)
        return True

    def made(self, value: Any, span: Span) -> Any:
        self.effort += 1
        self.worked_out.setdefault(span, []).append(written_or_blank(value))
        if type(value) in (int, float):
            self._require(_is_easy(value))
        elif isinstance(value, list | tuple | set | dict):
            self._require(len(value) <= MOST_ITEMS)
        self._require(type(value) is not frozenset)
        return self._sorted_sets(value, deeply=False)

    def given(self, name: str) -> Callable[..., object]:
        def next_result(*arguments: object, **keywords: object) -> object:
            calls, results = self._case.calls[name], self.results.setdefault(name, [])
            self.effort += 1
            said = arguments_text(arguments, keywords)
            self._require(len(results) < len(calls) and calls[len(results)].arguments == said)
            if (result := calls[len(results)].result) is None:
                self.stops_in = name
                raise _Stop
            results.append(result)
            return _give_up if result == A_FUNCTION else self.value_of(result)

        self._require(not self.stops_in)
        return next_result

    def value_of(self, text: str) -> Any:
        return self._sorted_sets(eval(text, dict(NAMES)), deeply="{" in text or "set" in text)

    def _sorted_sets(self, value: Any, deeply: bool) -> Any:
        if type(value) is set:
            return _SortedSet(value, self)
        if deeply and isinstance(value, list | dict):
            for key in value if isinstance(value, dict) else range(len(value)):
                value[key] = self._sorted_sets(value[key], deeply)
            if getattr(value, "default_factory", None) is set:
                value.default_factory = lambda: _SortedSet((), self)  # type: ignore[union-attr]
        return value

    def _require(self, is_fair: bool) -> None:
        if not is_fair:
            self.is_unfair = True  # a bare `except:` may swallow the exception
            raise Unfair


class _SortedSet(set[Any]):
    """A set that gives its items in sorted order, which the sheet then says."""

    def __init__(self, items: Any, hooks: _Hooks) -> None:
        super().__init__(items)
        self._hooks = hooks

    def __iter__(self) -> Iterator[Any]:
        self._hooks.has_set_order |= len(self) > 1
        try:
            return iter(in_order(self))
        except Unwritable:
            self._hooks.is_unfair = True
            raise Unfair from None

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}" if self else "set()"

    def pop(self) -> Any:
        self.remove(first := next(iter(self), None))
        return first


def _is_plain(step: Step, case: Case) -> bool:
    """Whether a person could work out and write down all that the step holds."""
    if step.event == "raise":
        return not step.value.startswith(MISSING)
    variables = [each for each in step.variables if each.type != "function" and case.needs(each.name)]
    new = [each for each in variables if each.text != case.values.get(each.name)]
    numbers = [
        each.text for each in new if each.type in ("int", "float") and each.text not in case.excerpt.text
    ]
    texts = [step.value, *(each.text for each in variables)]
    is_long = any(text.startswith("<") or "..." in text or len(text) > 80 for text in texts)
    return not is_long and all(_is_easy(float(each)) for each in numbers)


def _is_easy(number: float) -> bool:
    return abs(number) == math.inf or (abs(number) <= LARGEST and number * 8 % 1 == 0)


def _executions(tree: ast.Module, steps: tuple[Step, ...]) -> Iterator[Execution]:
    """The steps of a comprehension, or of a statement of several lines, are one execution."""
    at_line = {line: each for each in statements_in(tree.body) for line in line_numbers(each)}
    running: dict[int, ast.stmt] = {}  # in each call
    for step in steps:
        if step.calls[-1] == "<lambda>":
            continue
        statement = at_line.get(step.line) if step.event == "line" else None
        if step.call in running and running[step.call] is not statement:
            yield Execution(running.pop(step.call), step)
        if statement:
            running[step.call] = statement
    yield from (Execution(statement, None) for statement in reversed(running.values()))


def jumps_out_of(body: list[ast.stmt]) -> Iterator[tuple[ast.stmt, list[ast.stmt]]]:
    """Each `break` and `continue` whose loop is not among these statements, with the block that it is in."""
    for statement in body:
        if isinstance(statement, ast.Break | ast.Continue):
            yield statement, body
        for inner in bodies_of(statement):
            if not (isinstance(statement, LOOPS) and inner is statement.body):
                yield from jumps_out_of(inner)
