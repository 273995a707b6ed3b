"""A program: everything that a child needs in order to run one piece of a student's work."""

import inspect
import json
import linecache
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pegboard.plain_errors import PlainError
from pegboard.running.files import files_named, files_of, is_named
from pegboard.running.graded_code import UNREADABLE, defines, graded_code, readable, statements
from pegboard.running.template import Cell, Selection, Template, select_player
from pegboard.running.whole_notebook import may_differ, whole_notebook
from pegboard.textfiles import read_text

Entry = Callable[..., object] | str | Path


@dataclass(frozen=True)
class Program:
    source: str
    name: str  # of the class or function to run
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # what it may import or open
    from_cells: bool = False  # then a statement that fails does not stop the rest, as in a notebook
    notebook: tuple[str, ...] = ()  # cells that run before the source, in Jupyter's kernel
    fallback: tuple[str, ...] = ()  # the notebook of a player's second try, if that could go better

    def second_try(self) -> "Program":
        return replace(self, source="", notebook=self.fallback, fallback=())


def program_of(entry: Entry | Program) -> Program:
    """The program behind a function or class, a .py file, a notebook, or a folder with a player."""
    if isinstance(entry, Program):
        return entry
    if isinstance(entry, str | Path):
        return _from_path(Path(entry))
    return _from_object(entry)


def name_of(entry: Entry, program: Program) -> str:
    """What to call an entry in a table or on a board."""
    return Path(entry).resolve().name if isinstance(entry, str | Path) else program.name


def from_cells(
    cells: Sequence[str], name: str, folder: Path, answer: int | None = None, checked_at: int | None = None
) -> Program:
    """The graded code for a name. Unless it is given, the answer cell is the last that defines the name."""
    if answer is None:
        answer = max((index for index, cell in enumerate(cells) if defines(cell, name)), default=None)
    if answer is None:
        raise ValueError(f"no cell defines {name}, or the cell that does has a syntax error")
    names = [name, "prepare"] if name == "solve" or defines(cells[answer], "prepare") else [name]
    try:
        source = graded_code(cells, answer, names, len(cells) if checked_at is None else checked_at)
    except UNREADABLE:
        return Program(cells[answer], name)  # the child will report the syntax error
    return Program(source, name, files_named(source, folder), from_cells=True)


def main_file(entry: Path) -> Path:
    """The file that holds an entry's `solve`."""
    if not entry.exists():
        raise ValueError(f"there is no file or folder {entry}")
    if not entry.is_dir():
        return entry
    for name in "player.py", "player.ipynb":
        if (entry / name).is_file():
            return entry / name
    raise ValueError(f"{entry} holds no player.py or player.ipynb")


def notebook_player(path: Path, template: Template | None) -> tuple[Program, str | None]:
    """A notebook's player, and a warning if it has several."""
    try:
        cells = [Cell.of(cell) for cell in json.loads(read_text(path))["cells"]]
    except (json.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{path.name} is not a readable notebook ({error})") from None
    selection = select_player(cells, template or Template.inferred(cells))
    return selected_player(selection, path.parent, template), selection.warning


def selected_player(selection: Selection, folder: Path, template: Template | None) -> Program:
    """The team's files come from their folder, but those that came with the assignment are the originals."""
    program = from_cells(selection.sources, "solve", folder, selection.answer, len(selection.sources) - 1)
    lesson = template.lesson if template else ()
    names, cells = {"solve", "prepare"}, [selection.sources[-1], *selection.sources[:-1]]
    rivals = [at for at, cell in enumerate(cells) if at > selection.answer + 1 and defines(cell, "solve")]
    whole = whole_notebook(["" if at in rivals else cell for at, cell in enumerate(cells)], lesson, names)
    if may_differ(whole, [], lesson, names):
        files = files_named("\n".join(whole), folder, if_they_fit=True)
        program = replace(program, fallback=tuple(whole), files={**files, **program.files})
    own = {name: data for name, data in program.files.items() if not template or name not in template.files}
    return with_given(replace(program, files=own), template)


def with_given(program: Program, template: Template | None) -> Program:
    """Add the assignment's files that a program may use and does not bring."""
    modules = [data.decode(errors="replace") for name, data in program.files.items() if name.endswith(".py")]
    text, files = "\n".join([program.source, *program.fallback, *modules]), dict(program.files)
    for name, given in template.files.items() if template else ():
        if not files.get(name) and (
            Path(name).stem in text or is_named(Path(name), text, list(map(Path, files)))
        ):
            files[name] = given.encode()
    return replace(program, files=files)


def with_folder(program: Program, folder: Path) -> Program:
    """Add every file in a folder and below it."""
    return replace(program, files={**files_of(folder), **program.files})


def _from_path(path: Path) -> Program:
    main = main_file(path)
    if main.suffix == ".py":
        program = Program(read_text(main), "solve")
    elif main.suffix == ".ipynb":
        program, _ = notebook_player(main, Template.beside(main))
    else:
        raise ValueError(f"{path.name} is not an entry: give a .py file, a notebook or a folder")
    return with_folder(program, path) if path.is_dir() else program


def _from_object(thing: Callable[..., object]) -> Program:
    module = sys.modules.get(getattr(thing, "__module__", ""))
    names = [name for name, value in vars(module).items() if value is thing] if module else []
    if module is None or not names:
        raise ValueError(
            f"{thing!r:.80} is not a function or class defined at the top level of a cell or file. "
            "Give its name, without calling it."
        )
    name = thing.__name__ if getattr(thing, "__name__", None) in names else names[0]
    if file := getattr(module, "__file__", None):
        return from_cells([inspect.getsource(module)], name, Path(file).parent)
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()
    if shell is None:
        raise ValueError("only code from a notebook or a file can be run by the referee")
    program = from_cells(_cells_run_so_far(shell), name, Path.cwd())
    for statement in readable(program.source):
        for defined in statement.binds:
            _refuse_if_out_of_date(defined, shell.history_manager.input_hist_raw)
    return program


def _refuse_if_out_of_date(name: str, entered: list[str]) -> None:
    """A cell with a syntax error does not run, so the kernel keeps the definition from before the edit."""
    definition = re.compile(rf"^ ?(class|def) +{name}\b", re.MULTILINE)
    versions = [cell for cell in entered if definition.search(cell)]
    try:
        statements(versions[-1] if versions else "")
    except SyntaxError as error:
        raise PlainError(
            f"The cell that defines {name} did not run: it has a syntax error in line {error.lineno} "
            f"({error.msg}).\nMend that, and run that cell. Then run this one again."
        ) from None


def _cells_run_so_far(shell: Any) -> list[str]:
    """IPython keeps the text of every cell for its tracebacks, under a label such as In[7].

    Colab's IPython 7 has no labels. Its history will do, although a cell can be run without entering it.
    """
    if not hasattr(shell.compile, "format_code_name"):
        latest_first = dict.fromkeys(reversed(shell.history_manager.input_hist_parsed))
        return list(reversed(latest_first))
    labels = {file: shell.compile.format_code_name(file) for file in list(linecache.cache)}
    order = {file: int(re.sub(r"\D", "", label[1])) for file, label in labels.items() if label}
    return ["".join(linecache.getlines(file)) for file in sorted(order, key=order.__getitem__)]
