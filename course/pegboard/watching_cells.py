"""Watches a notebook's cells as they run, for two slips that Jupyter says nothing about.

One is a name that the kernel still has, although its cell no longer defines it. The other is a cell that sits
in one of the student's `while` loops.
"""

import ast
import linecache
import sys
import threading
import traceback
from types import FrameType
from typing import Any

from pegboard.plain_errors import PlainError
from pegboard.running.graded_code import UNREADABLE, readable
from pegboard.running.program import Program

PATIENCE = 8  # seconds in one loop of one call, before the student is told
LOOKS = 8  # in that time
WAITING = ("raw_input", "getpass", "exchange")  # the functions in which a cell waits for a person or a child

_latest: dict[str, str] = {}  # by a cell's id, its text when it last ran
_earlier: dict[str, list[str]] = {}  # and each text that it ran with before that


def watch_cells() -> None:
    """Start watching, if this is a notebook."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    if not hasattr(shell, "kernel"):
        return
    assert shell is not None
    cell_ended = threading.Event()

    def before(_info: Any) -> None:
        nonlocal cell_ended
        cell_ended = threading.Event()
        if shell.parent_header.get("content", {}).get("allow_stdin"):  # then a person is there to be told
            threading.Thread(
                target=_watch_loops, args=[threading.get_ident(), cell_ended], daemon=True
            ).start()

    def after(result: Any) -> None:
        cell_ended.set()
        if result and (cell := getattr(result.info, "cell_id", None)) and not result.error_before_exec:
            if cell in _latest:
                _earlier.setdefault(cell, []).append(_latest[cell])
            _latest[cell] = result.info.raw_cell

    shell.events.register("pre_run_cell", before)
    shell.events.register("post_run_cell", after)


def refuse_if_renamed(program: Program) -> None:
    """Raise an error if the program uses a function or class that no cell defines any longer."""
    if not _earlier:
        return
    present = {name for text in _latest.values() for each in readable(text) for name in each.binds}
    for name in _definitions(program.source):
        for cell, texts in _earlier.items() if name not in present else ():
            if had_it := [text for text in texts if name in _definitions(text)]:
                new = [each for each in _definitions(_latest[cell]) if each not in _definitions(had_it[-1])]
                raise PlainError(
                    f"The cell that defined {name} no longer does"
                    + (f": it now defines {' and '.join(new)}.\n" if new else ".\n")
                    + f"The kernel still has the old {name}, but the graders won't. "
                    f"Put the name {name} back, or stop using it, and run that cell again."
                )


def _definitions(source: str) -> list[str]:
    nodes = [each.node for each in readable(source)]
    return [node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]


def _watch_loops(thread: int, cell_ended: threading.Event) -> None:
    """Say so, once, if one call of a function is in the same `while` loop at every look."""
    looks: dict[tuple[FrameType, int], int] = {}
    while not cell_ended.wait(PATIENCE / LOOKS):
        stack = list(traceback.walk_stack(sys._current_frames()[thread]))
        if any(frame.f_code.co_name in WAITING for frame, _ in stack):
            stack = []
        loops = [(frame, loop) for frame, line in stack if (loop := _loop_around(frame, line))]
        looks = {each: looks.get(each, 0) + 1 for each in loops}
        for (frame, loop), count in looks.items():
            if count == LOOKS:
                name = frame.f_code.co_name
                print(
                    f"One call of {name} has been in this loop for {PATIENCE} seconds:\n"
                    f"    {linecache.getline(frame.f_code.co_filename, loop).strip()}\n"
                    "If it should have ended by now, choose Kernel > Interrupt Kernel. "
                    f"Its self-check, or pegboard.step_through({name}, ...), then shows what repeats.",
                    flush=True,
                )
                return


def _loop_around(frame: FrameType, line: int | None) -> int | None:
    """The first line of the outermost `while` loop that a function of the notebook's is in."""
    if frame.f_globals.get("__name__") != "__main__" or frame.f_code.co_name.startswith("<") or not line:
        return None
    try:
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except UNREADABLE:
        return None
    loops = [node for node in ast.walk(tree) if isinstance(node, ast.While)]
    return next((node.lineno for node in loops if node.lineno <= line <= (node.end_lineno or 0)), None)
