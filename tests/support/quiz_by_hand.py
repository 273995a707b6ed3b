"""Answers a question of questions.json from its text alone. It shares no code with the quiz or the tracer."""

import ast
import collections
import contextlib
import copy
import functools
import io
import itertools
import math
import re
from collections import defaultdict
from types import SimpleNamespace

from pegboard.rules import Reply

KNOWN = {"math": math, "itertools": itertools, "collections": collections, "Reply": Reply, "re": re}
KNOWN |= {name: value for each in (math, itertools, collections) for name, value in vars(each).items()}
KNOWN = {name: value for name, value in KNOWN.items() if name != "pow" and not name.startswith("_")}
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"]


class Stop(BaseException):
    pass


def code_of(question):
    return [line[4:] for line in question.partition("\n\n")[0].split("\n")]


def plain(value):
    """The text of a value, in which the order of a set or a dictionary makes no difference."""
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{plain(key)}: {plain(item)}" for key, item in value.items())) + "}"
    if isinstance(value, set):
        return "set " + ", ".join(sorted(map(plain, value)))
    if isinstance(value, list | tuple | collections.deque):
        return ("({})" if isinstance(value, tuple) else "[{}]").format(", ".join(map(plain, value)))
    return repr(value)


def is_right(question, answer):
    run = Run(question)
    for pattern, worked_out in [
        (
            r"What is `(.+)` just after line (\d+) has run\?",
            lambda name, line: [run.only(run.after(name, line))],
        ),
        (
            r"Each time that line (\d+) has run, write the value of `(.+)`\.",
            lambda line, name: run.after(name, line),
        ),
        (r"Each time that `.+` in line \d+ is worked out, write its value\.", lambda: run.parts),
        (
            r"What (?:is|would) `(.+)` (?:be )?(?:at the end|when you stop)\?",
            lambda name: [eval(name, run.ending)],
        ),
        (r"How many times does line (\d+) run\?", lambda line: [run.lines.count(int(line))]),
        (r"Each time that line (.+) runs, write its number\.", lambda some: run.among(some)),
        (r"Which `return` ends this call\? Give its line number\.", lambda: run.lines[-1:]),
        (r"This run ends in an error\. Which line raises it\?", lambda: [run.error_line]),
        (r"What (?:does|would) (?:this call|the code) return\?", lambda: [run.result]),
    ]:
        if found := re.fullmatch(pattern, run.asked):
            assert "error" in run.asked or not run.error_line, run.error
            return plain(worked_out(*found.groups())) == plain(eval(f"[{answer}]", dict(KNOWN)))
    assert re.fullmatch(r"What (does|would) (this call|the code) print\?", run.asked), run.asked
    return run.printed.rstrip("\n") == answer


class Run(ast.NodeTransformer):
    def __init__(self, question):
        code = code_of(question)
        opening, *given, self.asked = question.partition("\n\n")[2].split("\n")
        if change := re.fullmatch(r"Suppose that line (\d+) (.+?)\. (What .*)", self.asked):
            at, self.asked = int(change[1]) - 1, change[3]
            if swap := re.fullmatch("had `(.+)` in place of `(.+)`", change[2]):
                assert code[at].count(swap[2]) == 1
                code[at] = code[at].replace(swap[2], swap[1])
            else:
                new = "pass" if change[2] == "were left out" else re.fullmatch("were `(.+)`", change[2])[1]
                code[at] = re.match(r"\s*", code[at])[0] + new
        self.source, self.variables, self.results = "\n".join(code), {}, defaultdict(list)
        self.sorts_sets, self.last_lines = False, []
        for line in given:
            self.take(line)
        self.lines, self.states, self.parts, self.error_line = [], defaultdict(list), [], None
        self.go("is called" in opening)

    def take(self, line):
        if found := re.fullmatch(r"`([\w.]+) = (.+)`", line) or re.fullmatch(r"`([\w.]+)` is `(\w+)`", line):
            *owners, name = found[1].split(".")
            home = self.variables
            for owner in owners:
                home = vars(home.setdefault(owner, SimpleNamespace()))
            home[name] = eval(found[2], dict(KNOWN))
        elif found := re.fullmatch(r"`([\w.]+)\(…\)` returns(?:, in turn,)? `(.+)`", line):
            self.results[found[1]] += [eval(each, dict(KNOWN)) for each in found[2].split("`, `")]
        elif found := re.fullmatch(r"`([\w.]+)\(…\)` returns(?:, in turn,)? (a function.*)", line):
            self.results[found[1]] += [object()] * found[2].count("a function")
        elif found := re.fullmatch(r"Stop at the (\w+) call of `(.+)`\.", line):
            assert len(self.results[found[2]]) == ORDINALS.index(found[1])
            self.results[found[2]].append(Stop)
        elif line == "Go through a set in sorted order.":
            self.sorts_sets = True
        else:
            self.last_lines = re.findall(r"\d+", re.fullmatch(r"Stop after line (.+), if it runs\.", line)[1])

    def go(self, is_function):
        tree = ast.parse(self.source)
        self.variables.setdefault("self", SimpleNamespace())
        if is_function:
            [function] = tree.body
            for argument in function.args.args:
                argument.annotation = None
            function.returns = None
            function.args.defaults = [
                each if isinstance(each, ast.Constant) else ast.Constant(None)
                for each in function.args.defaults
            ]
        else:
            [function] = ast.parse(f"def lines({', '.join(self.variables)}): pass").body
            function.body = tree.body
        [wrapper] = ast.parse("try: pass\nfinally: _run.ending = globals() | locals()").body
        wrapper.body = self.visit(ast.Module(function.body, [])).body
        function.body = [wrapper]
        namespace = KNOWN | self.variables | {"_run": self}
        exec(ast.unparse(ast.fix_missing_locations(function)), namespace)
        with contextlib.redirect_stdout(io.StringIO()) as screen, contextlib.suppress(Stop):
            try:
                arguments = [self.variables.get(each.arg) for each in function.args.args]
                self.result = namespace[function.name](*arguments)
            except Exception as error:
                self.error_line, self.error = self.lines[-1], error
        self.printed = screen.getvalue()
        assert not any(self.results.values()), "the sheet gives a result that is never used"

    def visit(self, node):
        line = getattr(node, "lineno", 0)
        is_part = (
            isinstance(node, ast.expr)
            and line
            and self.asked.startswith(
                f"Each time that `{ast.get_source_segment(self.source, node)}` in line {line} "
            )
        )
        if isinstance(node, ast.Break | ast.Continue) and str(line) in self.last_lines:
            return [self.call("lines.append", line, statement=True), ast.Return(None)]
        if isinstance(node, ast.Call) and (name := ast.unparse(node.func)) in self.results:
            inner = [self.visit(each) for each in node.args if not re.fullmatch(r"[\w.]+", ast.unparse(each))]
            return self.call("next_result", name, *inner)
        node = self.generic_visit(node)
        if self.sorts_sets and isinstance(node, ast.For | ast.comprehension):
            node.iter = self.call("in_order", node.iter)
        if self.sorts_sets and getattr(getattr(node, "func", None), "id", "") in (
            "list",
            "min",
            "max",
            "zip",
            "enumerate",
        ):
            node.args = [self.call("in_order", each) for each in node.args]
        if isinstance(node, ast.stmt):
            note = ast.parse(f"_run.note({line}, globals() | locals())").body[0]
            return [self.call("lines.append", line, statement=True), node, note]
        return self.call("part", node) if is_part else node

    def call(self, method, *arguments, statement=False):
        values = [each if isinstance(each, ast.AST) else ast.Constant(each) for each in arguments]
        call = ast.Call(ast.parse(f"_run.{method}", mode="eval").body, values, [])
        return ast.Expr(call) if statement else call

    def next_result(self, name, *_):
        if (result := self.results[name].pop(0)) is Stop:
            raise Stop
        return result

    def in_order(self, items):
        return sorted(items) if isinstance(items, set) else items

    def part(self, value):
        self.parts.append(copy.deepcopy(value))
        return value

    def note(self, line, variables):
        if (name := re.search(r"`([\w.]+)`", self.asked)) and f"line {line} has run" in self.asked:
            first, *rest = name[1].split(".")
            self.states[line].append(copy.deepcopy(functools.reduce(getattr, rest, variables[first])))

    def after(self, _name, line):
        return self.states[int(line)]

    def only(self, values):
        [value] = values
        return value

    def among(self, some):
        return [line for line in self.lines if str(line) in re.findall(r"\d+", some)]
