"""The second try: the cells that make a notebook what it is in Jupyter, when picking code out fell short."""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Sequence

from pegboard.running.graded_code import (
    DEFINITIONS,
    IMPORTS,
    UNREADABLE,
    Statement,
    forms_in,
    is_callable,
    needing_a_person,
    readable,
    runs_now,
    with_magics,
    without,
)

INSTALLS = re.compile(r"\Aget_ipython.*\b(pip3?|conda|mamba|uv|apt|apt-get)\b.*\binstall\b")
BARE_INSTALL = re.compile(r"^(pip3?|conda|mamba|uv) .*", re.MULTILINE)
NEEDS_IPYTHON = re.compile(r"^\s*[%!]|^(cd|run|mkdir|cp|mv|rm|env) +[^=(]|\b(await|async)\b", re.MULTILINE)
UNSEEN_STATE = {"eval", "exec", "globals", "vars", "get_ipython", "plt", "pyplot", "matplotlib", "sns"}


def whole_notebook(cells: Sequence[str], lesson: Iterable[str], names: Collection[str]) -> list[str]:
    """The cells without what waits for a person, installs a package, or is a demonstration of the lesson's.

    `lesson` has the cells that the student was given, and `names` are those that the tests use.
    A demonstration, such as a board or a self-check, runs the student's code or the library's, and touches
    no variable that the student's code or the tests use.
    """
    cells = [BARE_INSTALL.sub("", cell) if BARE_INSTALL.match(cell) else cell for cell in cells]
    notebook, given = _statements_in(cells), forms_in(lesson)
    own = [each for each in notebook if each.form not in given]
    needed = _reached(notebook, {*names}.union(*(each.reads for each in own)))
    variables = _variables(notebook) & needed
    shown = {name for each in own for name in each.binds} - _variables(notebook)
    shown |= _from_library(notebook)
    skipped = needing_a_person(notebook) | {each for each in notebook if INSTALLS.match(each.text)}
    for each in notebook:
        if each.form not in given or isinstance(each.node, IMPORTS) or each.binds & needed:
            continue
        uses = _reached(notebook, each.reads_now)
        if isinstance(each.node, ast.Assert) or (uses & shown and not (each.calls and uses & variables)):
            skipped.add(each)
            shown |= each.binds
    kept = (without(cell, skipped.__contains__, index) for index, cell in enumerate(cells))
    return [cell for cell in kept if cell.strip()]


def may_differ(
    cells: Sequence[str], below: Sequence[str], lesson: Iterable[str], names: Collection[str]
) -> bool:
    """Whether running these cells whole could give the names other values than picking code out of them.

    It can't if the student wrote only definitions and constants, and what they use is given just once.
    The cells `below` these are not run, but code may be picked out of them.
    """
    lesson = list(lesson)
    if any(NEEDS_IPYTHON.search(cell) and not _is_python(cell) for cell in cells if cell not in lesson):
        return True
    notebook, given = _statements_in(cells), forms_in(lesson)
    needed = _reached(notebook, names)
    variables = _variables(notebook) & needed
    library, forms = _from_library(notebook), dict[str, str]()

    def may_change(statement: Statement) -> bool:
        return bool(statement.calls and variables and _reached(notebook, statement.reads_now) & variables)

    for each in notebook:
        if any(forms.setdefault(name, each.form) != each.form for name in each.binds & needed):
            return True
        if each.text.endswith(" import *"):  # nothing shows which names that gives
            return True
        if each.form not in given:
            if not _only_defines(each, is_used=bool(each.binds & needed)):
                return True
        elif not each.binds & needed and not each.calls & library and may_change(each):
            return True
    for each in _statements_in(below):
        if any(forms.get(name, each.form) != each.form for name in each.binds & needed):
            return True
        if each.changes & variables or (each.form not in given and may_change(each)):
            return True
    return bool(needed & UNSEEN_STATE)


def _statements_in(cells: Sequence[str]) -> list[Statement]:
    return [each for index, cell in enumerate(cells) for each in readable(cell, index, magics=True)]


def _from_library(notebook: list[Statement]) -> set[str]:
    return {name for each in notebook if each.text.startswith("from pegboard") for name in each.binds}


def _is_python(cell: str) -> bool:
    try:
        with_magics(cell)
        ast.parse(cell)
    except UNREADABLE:
        return False
    return True


def _variables(notebook: list[Statement]) -> set[str]:
    """The names whose values a call may change. A class is one, since it may keep a table."""
    values = [each for each in notebook if not isinstance(each.node, IMPORTS) and not is_callable(each)]
    tables = [each for each in notebook if isinstance(each.node, ast.ClassDef) and _has_fields(each.node)]
    declared = (node for each in notebook if "global " in each.text for node in ast.walk(each.node))
    names = {name for node in declared if isinstance(node, ast.Global) for name in node.names}
    return names.union(*(each.binds for each in values + tables))


def _has_fields(definition: ast.ClassDef) -> bool:
    values = [getattr(node, "value", None) for node in definition.body]
    return any(isinstance(value, ast.List | ast.Dict | ast.Set | ast.Call) for value in values)


def _reached(notebook: list[Statement], names: Iterable[str]) -> set[str]:
    """These names, and all that their definitions read in turn."""
    found = set(names)
    while more := {name for each in notebook if each.binds & found for name in each.reads} - found:
        found |= more
    return found


def _only_defines(statement: Statement, is_used: bool) -> bool:
    """Whether it gives a name its value and does no more. An import or a decorator may, if it is used."""
    match statement.node:
        case ast.Import([ast.alias(module)]) | ast.ImportFrom(module):
            return is_used or (module in sys.stdlib_module_names and bool(statement.binds))
        case node if isinstance(node, DEFINITIONS):
            return is_used or not (node.decorator_list or statement.calls)
        case ast.Assign(_, value) | ast.AnnAssign(_, _, value) if value and not statement.changes:
            parts = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Lambda, ast.Load)
            return all(isinstance(part, parts) for part in runs_now(value))
        case ast.Raise():
            return "NotImplementedError" in statement.text
    return isinstance(statement.node, ast.Pass)
