"""Picks code out of cells: the answers, and the imports, definitions and assignments that they need.

This can't be exact, so it is only the first try. `whole_notebook` has the second.
"""

import ast
import builtins
import copy
import re
import symtable
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)  # what the parser may raise
PYTHON_MAGICS = ("time", "capture", "prun")  # these run the rest of the cell as ordinary code
IN_PLACE = ("append", "extend", "insert", "add", "update", "setdefault", "remove", "discard", "sort")
KEYBOARD = ("input", "getpass")  # the functions that wait for a person to type
SHOWING = ("print", "pprint", "display", "help")
JOINED = 5  # this many of the lesson's statements in one cell show that an export joined the cells
# IPython runs these without their `%` or `!`, and a notebook that is saved as a script keeps them so.
BARE_COMMAND = re.compile(
    r"(pip3?|conda|mamba|uv|python3?|cd|ls|cat|cp|mv|rm|mkdir|env|run|time|timeit|load_ext|matplotlib) +[^=(]"
)
RUNS_PYTEST = re.compile(
    r"\A(?!def |class )(?s:.*)\b(pytest\.main|ipytest\.run)\(|\Aget_ipython.*\bi?pytest\b"
)


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement of a cell, and what it does with global names."""

    cell: int
    text: str
    node: ast.stmt
    binds: frozenset[str]
    changes: frozenset[str]  # as in `table[key] = value` or `names.append(name)`
    reads_now: frozenset[str]  # when the statement itself runs
    reads: frozenset[str]  # then, or later from inside its functions

    @cached_property
    def form(self) -> str:
        """The same for two statements that differ only in layout and comments."""
        return ast.dump(self.node)

    @property
    def is_magic(self) -> bool:
        return self.text.startswith("get_ipython()")

    @cached_property
    def calls(self) -> set[str]:
        """The names of the functions and methods that it calls when it runs."""
        return _called(runs_now(self.node))

    @cached_property
    def functions(self) -> list[tuple[str, set[str]]]:
        """The name by which each function or method in it is called, and the names that it calls."""
        found = []
        for node in ast.walk(self.node):
            if isinstance(node, FUNCTIONS):
                found.append((node.name, _called(ast.walk(node))))
            elif isinstance(node, ast.ClassDef):
                for method in node.body:
                    if isinstance(method, FUNCTIONS) and method.name == "__init__":
                        found.append((node.name, _called(ast.walk(method))))
        return found


def statements(source: str, cell: int = 0) -> list[Statement]:
    """The statements of a cell, without its magics. Raises one of UNREADABLE if it is not Python."""
    return [each for each in with_magics(source, cell) if not each.is_magic]


@lru_cache(maxsize=1024)  # each exercise's program is made from the same cells
def with_magics(source: str, cell: int = 0) -> list[Statement]:
    """The statements of a cell, with each magic as the call that IPython makes of it."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source)
        except SyntaxError:
            source = as_python(source)
            tree = ast.parse(source)
        found = []
        for node in tree.body:
            text = _text_of(node, source)
            match node:
                case ast.Expr(ast.Call(args=[ast.Constant(magic), *_, ast.Constant(str(body))])) if (
                    text.startswith("get_ipython()") and magic in PYTHON_MAGICS
                ):
                    found += with_magics(body, cell)
                case ast.Import(names=[_, _, *_]) | ast.ImportFrom(names=[_, _, *_]):
                    for alias in node.names:  # one at a time, so that only what is needed gets loaded
                        single = copy.copy(node)
                        single.names = [alias]
                        found.append(_analyse(cell, ast.unparse(single), single))
                case _:
                    found.append(_analyse(cell, text, node))
    return found


def as_python(source: str) -> str:
    """A cell with its magics turned into calls, and without commands such as `pip install colorama`."""
    from IPython.core.inputtransformer2 import TransformerManager

    lines = TransformerManager().transform_cell(source).split("\n")
    while True:
        try:
            ast.parse("\n".join(lines))
        except SyntaxError as error:
            if error.lineno and error.lineno <= len(lines) and BARE_COMMAND.match(lines[error.lineno - 1]):
                lines[error.lineno - 1] = ""
                continue
        return "\n".join(lines)


def defines(source: str, name: str) -> bool:
    """Whether this cell is Python that gives the name a value."""
    return name in source and any(name in each.binds for each in readable(source))


def values_in(source: str) -> set[str]:
    """The names that a cell defines, other than by importing them."""
    return {name for each in readable(source) if not isinstance(each.node, IMPORTS) for name in each.binds}


def graded_code(cells: Sequence[str], answer: int, names: Sequence[str], checked_at: int) -> str:
    """The program that defines `names`, made from the cell at index `answer` and what it needs."""
    statements(cells[answer], answer)  # which raises its syntax error
    return source_of(picked(cells, [answer], names, checked_at))


def source_of(chosen: Iterable[Statement]) -> str:
    return "".join(each.text + "\n" for each in chosen)


def picked(
    cells: Sequence[str],
    answers: Collection[int],
    names: Collection[str],
    checked_at: int,
    as_script: bool = False,
) -> list[Statement]:
    """The statements of the cells at the indices `answers`, and those that they and the `names` need.

    A name that no answer defines means what it meant at the test cell, whose index is `checked_at`: its last
    definition above that cell, or else its first one below. Unless the answers are to run `as_script`, the
    lines that only try them out are left out.
    """
    notebook = [
        statement
        for index, source in enumerate(cells)
        for statement in (_answer(source, index) if index in answers else readable(source, index))
    ]
    own = [each for each in notebook if each.cell in answers]
    attended = needing_a_person(notebook)
    chosen = set(own if as_script else _without_experiments(notebook, own, names, attended))
    sweeping = [each for each in notebook if _reaches_everywhere(each.node)]
    chosen.update(each for each in sweeping if each.cell < checked_at)
    unattended = [each for each in notebook if each not in attended or each in chosen]
    wanted: list[tuple[str, Statement | None]] = [(name, None) for name in names]
    wanted += [need for each in chosen for need in _needs(each, None)]
    seen = set()
    while wanted:
        if (need := wanted.pop()) not in seen:
            seen.add(need)
            providers = _providers(*need, unattended, answers, checked_at)
            for statement in providers or _providers(*need, notebook, answers, checked_at):
                chosen.add(statement)
                wanted += _needs(statement, need[1])
    # A star import below the test cell is a last resort, and goes first so that it replaces nothing.
    unknown = {name for name, _ in seen}.difference(vars(builtins), *(each.binds for each in chosen))
    late = [each for each in sweeping if unknown and each not in chosen]
    found = [*late, *(each for each in notebook if each in chosen)]
    return sorted(found, key=lambda each: not each.text.startswith("from __future__"))


def _answer(source: str, cell: int) -> list[Statement]:
    """An answer that is not Python becomes a statement that raises its syntax error."""
    try:
        return statements(source, cell)
    except UNREADABLE as error:
        message, line = (error.msg, error.text) if isinstance(error, SyntaxError) else (str(error), "")
        return statements(f"raise SyntaxError({message!r}, ({source!r}, 1, 1, {line!r}))", cell)


def _needs(statement: Statement, reader: Statement | None) -> Iterator[tuple[str, Statement | None]]:
    """Each name that a statement reads, with the statement that is running then. None stands for the test."""
    for name in statement.reads:
        if name in statement.reads_now:
            yield name, statement
        if name not in statement.reads_now or is_callable(statement):
            yield name, reader


def _providers(
    name: str, reader: Statement | None, notebook: list[Statement], answers: Collection[int], checked_at: int
) -> list[Statement]:
    """The statements that give a name the value that it has when the reader runs."""
    binders = [
        each for each in notebook if name in each.binds and (each.cell in answers or _may_lend(each, name))
    ]
    if not binders:
        return []
    before = notebook[: notebook.index(reader)] if reader in notebook else []
    if above := [each for each in before if each in binders]:
        last = above[-1]
    else:  # the test reads it, or the cells were run in another order than they stand
        in_answer = [each for each in binders if each.cell in answers]
        above = [each for each in binders if each.cell < checked_at]
        last = (in_answer or above or [each for each in binders if each.cell == binders[0].cell])[-1]
        before = [each for each in notebook if each.cell <= max(last.cell, checked_at - 1)]
    if isinstance(last.node, IMPORTS):  # `import os` and `import os.path` add up
        return [last, *(each for each in binders if isinstance(each.node, ast.Import) and "." in each.text)]
    chain = [each for each in binders[: binders.index(last) + 1] if each.cell == last.cell]
    return chain + [each for each in before[before.index(chain[0]) :] if name in each.changes]


def _without_experiments(
    notebook: list[Statement], own: list[Statement], names: Collection[str], attended: set[Statement]
) -> Iterator[Statement]:
    """Leave out what only tries an answer out, such as `game = MasterMind(4)`, `game.play()` or a plot."""
    called = set[str]().union(*(each.calls for each in own))
    defined = [each for each in notebook if is_callable(each)]
    variables = set(names).difference(called, *(each.binds for each in defined))
    tested, tried = set(names) - variables, set[str]()
    with_functions = {each.cell for each in own if each.binds & tested}
    for statement in own:
        uses_answer = statement.reads & (
            tested | tried | ({"plt"} if statement.cell in with_functions else set())
        )
        match statement.node:
            case _ if statement in attended:
                tried |= statement.binds
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner)))) if owner in tested:
                yield statement  # a class that sets itself up
            case ast.Assert() | ast.Expr(ast.Name()):
                pass
            case ast.Expr(ast.Call(ast.Name(name))) if name in SHOWING and uses_answer:
                pass
            case node if isinstance(node, DEFINITIONS) or not uses_answer or statement.reads & variables:
                yield statement
        tried = tried | statement.binds if uses_answer else tried


def is_callable(statement: Statement) -> bool:
    """Whether it defines a function or a class."""
    node = statement.node
    return isinstance(node, DEFINITIONS) or isinstance(getattr(node, "value", None), ast.Lambda)


def needing_a_person(notebook: list[Statement]) -> set[Statement]:
    """The statements that wait for the keyboard, also through the notebook's functions, or start pytest.

    Nobody types while a program is loaded, so a loop that asks until it gets an answer would never end.
    And pytest would find the teacher's tests beside the work.
    """
    asking = set(KEYBOARD)
    functions = [function for each in notebook for function in each.functions]
    while more := {name for name, calls in functions if calls & asking} - asking:
        asking |= more
    return {each for each in notebook if each.calls & asking or RUNS_PYTEST.search(each.text)}


def without(source: str, is_unwanted: Callable[[Statement], bool], cell: int = 0) -> str:
    """A cell without some of its statements. One that has none of them stays as it is."""
    try:
        found = with_magics(source, cell)
    except UNREADABLE:
        return source
    kept = [each for each in found if not is_unwanted(each)]
    return source if len(kept) == len(found) else source_of(kept)


def forms_in(cells: Iterable[str]) -> set[str]:
    """What tells the statements of these cells from others, wherever they have been put."""
    return {each.form for source in cells for each in readable(source, magics=True)}


def split_off_lesson(source: str, lesson: Iterable[str]) -> tuple[str, str]:
    """The lesson's statements and the student's, if an export has joined the notebook into this cell."""
    found = readable(source)
    known = forms_in(lesson) if len(found) >= JOINED else set()
    given = [each for each in found if known and each.form in known]
    if sum(not isinstance(each.node, IMPORTS) for each in given) < JOINED:
        return "", source
    return source_of(given), without(source, lambda each: each.form in known)


def _called(nodes: Iterator[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name("sys"), "stdin"):
                names.add("input")
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                names.add(name)
    return names


def _may_lend(statement: Statement, name: str) -> bool:
    """Scratch cells fake `input` or say `sum = 0`. That must not reach the answer."""
    if name in ("input", "print"):
        return False
    return not hasattr(builtins, name) or isinstance(statement.node, DEFINITIONS + IMPORTS)


def _reaches_everywhere(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and (node.module == "__future__" or node.names[0].name == "*")


def readable(source: str, cell: int = 0, magics: bool = False) -> list[Statement]:
    """The statements of a cell, or none if it is not Python."""
    try:
        return list(with_magics(source, cell)) if magics else statements(source, cell)
    except UNREADABLE:
        return []


def _text_of(node: ast.stmt, source: str) -> str:
    first = (
        node.decorator_list[0].lineno
        if isinstance(node, DEFINITIONS) and node.decorator_list
        else node.lineno
    )
    lines = [line.encode() for line in source.split("\n")[first - 1 : node.end_lineno]]
    lines[-1] = lines[-1][: node.end_col_offset]
    return b"\n".join(lines)[node.col_offset :].decode()


def _analyse(cell: int, text: str, node: ast.stmt) -> Statement:
    table = symtable.symtable(text, "<cell>", "exec")
    binds = {each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()}
    now, changes = set(), set()
    for part in runs_now(node):
        match part:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                now.add(name)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                changes.add(_owner(part))
            case ast.Expr(ast.Call(ast.Attribute(attr=method) as target)) if method in IN_PLACE:
                changes.add(_owner(target))
            case ast.comprehension(target):  # its variable is local, whatever the table says
                binds -= {each.id for each in ast.walk(target) if isinstance(each, ast.Name)} - _assigned(
                    node
                )
    reads = set(_global_reads(table)) | (now & binds)
    return Statement(cell, text, node, *map(frozenset, (binds, changes, now & reads, reads)))


def _assigned(node: ast.stmt) -> set[str]:
    targets = node.targets if isinstance(node, ast.Assign) else []
    return {each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)}


def runs_now(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, (*FUNCTIONS, ast.Lambda)):
        for child in ast.iter_child_nodes(node):
            yield from runs_now(child)


def _global_reads(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and (symbol.is_referenced() or symbol.is_declared_global()):
            yield symbol.get_name()
        elif symbol.is_referenced() and isinstance(table, symtable.Class):
            yield symbol.get_name()  # as in `DIGITS = DIGITS`
    for child in table.get_children():
        yield from _global_reads(child)


def _owner(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
