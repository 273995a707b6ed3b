"""Adds hooks to code, on the lines where it stands. Each is a method of the global variable `__quiz__`."""

import ast
from collections.abc import Sequence
from typing import Any, TypeVar

from autograder.quiz.child.excerpts import Excerpt, bodies_of, dotted, statements_in

HOOKS = "__quiz__"

Node = TypeVar("Node", bound=ast.AST)
Span = tuple[int, int, int | None, int | None]


class TooLong(BaseException):
    """Ends a run that has used up its rounds and calls. `except Exception` lets it through."""


def hook(name: str, place: ast.AST, *arguments: Any) -> ast.Call:
    def here(node: Node) -> Node:
        return ast.copy_location(node, place)

    values = [each if isinstance(each, ast.expr) else here(ast.Constant(each)) for each in arguments]
    return here(
        ast.Call(here(ast.Attribute(here(ast.Name(HOOKS, ast.Load())), name, ast.Load())), values, [])
    )


def span_of(node: ast.expr) -> Span:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class Counting(ast.NodeTransformer):
    """Calls `tick()` in each round of a loop, so that a run can be ended at the same point every time."""

    def visit_For(self, node: ast.For | ast.While) -> ast.AST:
        self.generic_visit(node)
        start = ast.Pass(
            lineno=node.body[0].lineno, col_offset=0, end_lineno=node.body[0].lineno, end_col_offset=0
        )
        node.body.insert(0, ast.copy_location(ast.Expr(hook("tick", start)), start))
        return node

    visit_While = visit_For

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, hook("tick", node.target))
        return node


class Watching(Counting):
    """For the real run: `with watch(number)` goes around each excerpt, and `callee(…)` around each callee."""

    def __init__(self, excerpts: Sequence[Excerpt], first: int) -> None:
        """The excerpts are numbered from `first`."""
        self._numbered = list(enumerate(excerpts, first))
        self._sites: dict[ast.AST, tuple[int, ...]] = {}  # the excerpts that each call is in
        for number, excerpt in self._numbered:
            for node in (node for each in excerpt.statements for node in ast.walk(each)):
                if isinstance(node, ast.Call):
                    self._sites[node] = (*self._sites.get(node, ()), number)

    def rewritten(self, tree: ast.Module) -> ast.Module:
        self.visit(tree)
        homes = {
            each: body
            for node in [tree, *statements_in(tree.body)]
            for body in bodies_of(node)
            for each in body
        }
        blocks: dict[ast.stmt, ast.stmt] = {}  # the `with` that a statement has been put into
        for number, excerpt in sorted(
            self._numbered, key=lambda pair: (len(pair[1].statements), pair[1].is_whole)
        ):
            first, last = excerpt.statements[0], excerpt.statements[-1]
            body = homes[first]
            start, end = (body.index(blocks.get(each, each)) for each in (first, last))
            block = ast.With([ast.withitem(hook("watch", first, number))], body[start : end + 1])
            body[start : end + 1] = [ast.copy_location(block, first)]
            blocks |= dict.fromkeys(excerpt.statements, block)
        return tree

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = dotted(node.func)
        self.generic_visit(node)
        node.func = hook("callee", node.func, node.func, name, self._sites.get(node, ()))
        return node


class Rerunning(Counting):
    """For an excerpt by itself: `given(name)` replaces the callees whose results are on the sheet, and
    `made(…)` sees each value that a person would have to work out."""

    def __init__(self, given: Sequence[str]) -> None:
        self._given = given

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if (name := dotted(node.func)) in self._given:
            node.func = ast.copy_location(ast.Constant(None), node.func)
            self.generic_visit(node)
            node.func = hook("given", node.func, name)
            return node
        return self._made(node)

    def _made(self, node: ast.expr) -> ast.AST:
        return hook("made", node, self.generic_visit(node), span_of(node))

    visit_BinOp = visit_Compare = visit_Set = visit_SetComp = visit_ListComp = visit_DictComp = _made

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Annotations and defaults may use names that the sheet has no need of."""
        node.returns = None
        for argument in ast.walk(node.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        if node.col_offset == 0:
            none = ast.copy_location(ast.Constant(None), node)
            node.args.defaults = [
                each if isinstance(each, ast.Constant) else none for each in node.args.defaults
            ]
        return self.generic_visit(node)
