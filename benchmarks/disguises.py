"""Disguises an answer mechanically, as someone might who had copied it."""

import ast
from collections.abc import Callable
from random import Random

KEPT_NAMES = {  # the lessons ask for these
    *("MasterMind", "Lingo", "play", "self"),
    *("partition", "knuth_guess", "knuth", "most_parts_guess", "entropy", "entropy_guess", "lingo_guess"),
}
PADDING = """
def describe(self, history):
    lines = []
    for number, entry in enumerate(history):
        if entry is not None and len(entry) > 2:
            lines.append("%d: %s" % (number, entry))
    return ", ".join(lines)
"""


def rename(tree: ast.Module, rng: Random) -> None:
    """Give every variable, parameter, attribute and method a new name, and reword the docstrings."""
    fields = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg", ast.FunctionDef: "name"}
    named = [(node, fields[type(node)]) for node in ast.walk(tree) if type(node) in fields]
    defined = {
        getattr(node, field) for node, field in named if not isinstance(getattr(node, "ctx", 0), ast.Load)
    }
    own = sorted(name for name in defined - KEPT_NAMES if not name.startswith("__"))
    new = {name: f"name_{rng.randrange(10**6)}" for name in own}
    for node, field in named:
        setattr(node, field, new.get(getattr(node, field), getattr(node, field)))
        if isinstance(node, ast.FunctionDef):
            node.body[: 1 if ast.get_docstring(node) else 0] = [ast.Expr(ast.Constant("My own work."))]


def reorder(tree: ast.Module, rng: Random) -> None:
    """Shuffle the methods, and swap neighbouring assignments that have no name in common."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
            node.body = [each for each in node.body if each not in methods] + rng.sample(
                methods, len(methods)
            )
        elif isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            for place in range(len(node.body) - 1):
                one, other = node.body[place : place + 2]
                both_assign = isinstance(one, ast.Assign) and isinstance(other, ast.Assign)
                if both_assign and not _names(one) & _names(other):
                    node.body[place : place + 2] = other, one


def rewrite(tree: ast.Module, rng: Random) -> None:
    """Swap the branches of each if-else, add a needless statement to each loop, and add an unused method."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.If) and node.orelse:
            node.test, node.body, node.orelse = ast.UnaryOp(ast.Not(), node.test), node.orelse, node.body
        elif isinstance(node, ast.For | ast.While):
            node.body.insert(rng.randrange(len(node.body)), ast.parse(f"unused = {rng.randrange(9)}").body[0])
        elif isinstance(node, ast.ClassDef):
            node.body += ast.parse(PADDING).body


DISGUISES: dict[str, list[Callable[[ast.Module, Random], None]]] = {
    "Renamed, with new comments": [rename],
    "Reordered too": [rename, reorder],
    "Rewritten and padded too": [rename, reorder, rewrite],
}


def disguised(source: str, disguise: str, seed: int = 0) -> str:
    tree, rng = ast.parse(source), Random(seed)
    for step in DISGUISES[disguise]:
        step(tree, rng)
    return ast.unparse(ast.fix_missing_locations(tree))


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} - {"self"} | {
        each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)
    }
