"""Cuts code into the pieces that a question can show: functions, and short runs of statements."""

import ast
import io
import textwrap
import tokenize
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

MOST_LINES = 18
MOST_LEADING = 4  # simple statements that are shown before a loop or an if
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
LOOPS = (ast.For, ast.While)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# These can't be followed in a few lines that stand by themselves.
UNFIT = (
    ast.Yield,
    ast.YieldFrom,
    ast.Await,
    ast.Global,
    ast.Nonlocal,
    ast.ClassDef,
    ast.Import,
    ast.ImportFrom,
)


@dataclass(eq=False)
class Excerpt:
    statements: list[ast.stmt]  # of a whole function, its body
    function: ast.FunctionDef | None  # the one that they are in
    is_whole: bool  # then it is shown with its `def`
    lines: list[str]  # as they stand in the source
    reads: list[str]  # the variables, such as self.secret, that it may use before it assigns to them
    passed: dict[str, set[str]]  # those that it does nothing with but pass them on, and to which functions
    attributes: set[str]
    defines: set[str]  # functions, whose calls are followed and not given
    outputs: set[str]  # the variables that its function returns, prints or guesses

    @property
    def name(self) -> str:
        return self.function.name if self.function else ""

    @cached_property
    def text(self) -> str:
        """Without comments, which take room and may tell the answer."""
        source = textwrap.dedent("\n".join(self.lines))
        lines = source.split("\n")
        for token in tokenize.generate_tokens(io.StringIO(source).readline) if "#" in source else ():
            if token.type == tokenize.COMMENT:
                lines[token.start[0] - 1] = lines[token.start[0] - 1][: token.start[1]]
        return "\n".join(line.rstrip() for line in lines if line.strip())


def excerpts_of(
    tree: ast.Module, source: str, handed_in: Collection[str], given: Collection[str]
) -> list[Excerpt]:
    """`handed_in` has the stripped lines of the student's files, and `given` those of the lesson."""
    lines = source.split("\n")
    found = []
    for statements, function, is_whole in _pieces(tree.body, None):
        shown = _lines_shown([function] if function and is_whole else statements, lines)
        written = [line.strip() for line in shown if line.strip() not in given]
        is_own = 2 * len(written) >= len(shown) - is_whole and all(line in handed_in for line in written)
        if not (is_own and written and len(shown) <= MOST_LINES):
            continue
        nodes = [node for each in statements for node in ast.walk(each)]
        if not any(isinstance(node, UNFIT) for node in nodes):
            attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
            defines = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
            defines |= {function.name} if function and is_whole else set()
            reads = [name for name in _reads(statements) if name not in defines]
            outputs = _outputs(function or ast.Module(statements, []))
            found.append(
                Excerpt(
                    statements, function, is_whole, shown, reads, _passed(nodes), attributes, defines, outputs
                )
            )
    return found


def _lines_shown(statements: list[ast.stmt], lines: list[str]) -> list[str]:
    """Less docstrings, comments and blank lines. Empty if the first statement does not begin its line."""
    first = lines[statements[0].lineno - 1]
    if first.encode()[: statements[0].col_offset].strip() or first.lstrip().startswith("elif "):
        return []
    docstrings = {
        number
        for each in statements_in(statements)
        if isinstance(each, ast.FunctionDef) and ast.get_docstring(each, clean=False) is not None
        for number in line_numbers(each.body[0])
    }
    numbers = range(statements[0].lineno, line_numbers(statements[-1]).stop)
    shown = [lines[number - 1] for number in numbers if number not in docstrings]
    return [line for line in shown if line.strip() and not line.lstrip().startswith("#")]


def _pieces(
    body: list[ast.stmt], function: ast.FunctionDef | None
) -> Iterator[tuple[list[ast.stmt], ast.FunctionDef | None, bool]]:
    """Each function, and each loop or if with the simple statements before it, at every depth."""
    whole = _without_docstring(function) if function and body is function.body else None
    if function and whole and all(dotted(each).endswith("method") for each in function.decorator_list):
        yield whole, function, True
    pieces: list[list[ast.stmt]] = []
    leading: list[ast.stmt] = []
    for statement in whole or body:
        inner = list(bodies_of(statement))
        if isinstance(statement, ast.ClassDef):
            inner = [[each for each in statement.body if isinstance(each, ast.FunctionDef)]]
        if not inner and not isinstance(statement, DEFINITIONS):
            leading.append(statement)
            continue
        if not isinstance(statement, DEFINITIONS):
            leading = leading[-MOST_LEADING:]
            pieces += (
                [leading, [statement]] if _has_comprehension(leading) else []
            )  # together may be too long
            pieces.append([*leading, statement])
        leading = []
        for each in inner:
            yield from _pieces(each, statement if isinstance(statement, ast.FunctionDef) else function)
    pieces += [leading[:MOST_LINES]] if len(leading) > 1 or _has_comprehension(leading) else []
    yield from ((piece, function, False) for piece in pieces if piece != whole)


def _has_comprehension(statements: list[ast.stmt]) -> bool:
    return any(isinstance(node, COMPREHENSIONS) for each in statements for node in ast.walk(each))


def _without_docstring(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function) is not None :]


def bodies_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The blocks of statements that are directly under a statement."""
    for part in node, *getattr(node, "handlers", ()), *getattr(node, "cases", ()):
        for field in "body", "orelse", "finalbody":
            if isinstance(block := getattr(part, field, None), list) and block:
                yield block


def statements_in(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Each statement, and then those inside it."""
    for statement in body:
        yield statement
        for inner in bodies_of(statement):
            yield from statements_in(inner)


def line_numbers(statement: ast.stmt) -> range:
    return range(statement.lineno, (statement.end_lineno or 0) + 1)


def dotted(node: ast.AST) -> str:
    """The text of a name such as `self.secret`, or else an empty string."""
    if isinstance(node, ast.Attribute):
        return (owner := dotted(node.value)) and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _reads(statements: list[ast.stmt]) -> list[str]:
    reads: dict[str, None] = {}
    assigned: set[str] = set()

    def visit(node: ast.AST) -> None:
        if name := dotted(node):
            parts = name.split(".")
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            if is_stored:
                assigned.add(name)
                parts.pop()
            if parts and assigned.isdisjoint(".".join(parts[: at + 1]) for at in range(len(parts))):
                reads[".".join(parts)] = None
            return
        children = list(ast.iter_child_nodes(node))
        match node:  # in the order in which Python evaluates them
            case ast.AugAssign(target) if (name := dotted(target)) and name not in assigned:
                reads[name] = None
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr() if node.value:
                children = [node.value, *getattr(node, "targets", [getattr(node, "target", None)])]
            case ast.For() | ast.comprehension():
                children = [node.iter, *(each for each in children if each is not node.iter)]
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                children.sort(key=lambda each: not isinstance(each, ast.comprehension))
        outer = set(assigned)
        if isinstance(node, ast.arg):
            assigned.add(node.arg)
        for child in children:
            visit(child)
        if isinstance(node, (*COMPREHENSIONS, ast.Lambda, ast.FunctionDef)):
            assigned.intersection_update(outer)

    for statement in statements:
        visit(statement)
    return list(reads)


def _passed(nodes: list[ast.AST]) -> dict[str, set[str]]:
    callees: dict[ast.AST, str] = {
        each: dotted(node.func)
        for node in nodes
        if isinstance(node, ast.Call)
        for each in [*node.args, *(keyword.value for keyword in node.keywords)]
    }
    found = defaultdict(set)
    for node in nodes:
        if name := dotted(node):
            found[name].add(callees.get(node, ""))
    return {name: each for name, each in found.items() if "" not in each}


@cache
def _outputs(code: ast.AST) -> set[str]:
    leaving: list[ast.AST] = []
    for node in ast.walk(code):
        match node:
            case ast.Return(ast.expr() as value):
                leaving.append(value)
            case ast.Call(ast.Name("print" | "mm_score"), arguments):
                leaving += arguments
    for part in leaving:  # the list grows, by the parts of which a value is only put together
        match part:
            case ast.Call(ast.Attribute(owner, "join" | "format" | "values"), arguments):
                leaving += [owner, *arguments]
            case ast.Call(ast.Name("list" | "tuple" | "str" | "sorted" | "round"), arguments):
                leaving += arguments
            case (
                ast.Tuple()
                | ast.List()
                | ast.JoinedStr()
                | ast.FormattedValue()
                | ast.BinOp(op=ast.Add() | ast.Mod())
            ):
                leaving += ast.iter_child_nodes(part)
    return {name for part in leaving if (name := dotted(part))}
