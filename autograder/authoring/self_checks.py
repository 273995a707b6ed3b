"""Runs a lesson with its model answers in Jupyter's kernel, as a student who has finished it would."""

import json
import re
import subprocess
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import NoSuchKernel, find_kernel_specs
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from autograder.notebooks.cells import Cell, Notebook, cell_name, grade_id, is_test

CELL_ELAPSED = 10  # times grading.elapsed, for one cell
RAISES_TAG, SKIP_TAG = "raises-exception", "skip-execution"  # Jupyter's own tags
NEEDS_TYPING = "StdinNotImplementedError"
COLORS = re.compile(r"\x1b\[[\d;]*m")
LINE_IN_CELL = re.compile(r"Cell In\[\d+\], line (\d+)")  # in a traceback of IPython's


def failing_cells(model: Notebook, folder: Path, elapsed: float) -> list[str]:
    """What goes wrong when the notebook is run from top to bottom in this folder."""
    notebook = nbformat.reads(json.dumps(model), as_version=4)
    started: list[Cell] = []
    seconds = max(1, round(CELL_ELAPSED * elapsed))
    client = NotebookClient(
        notebook,
        kernel_name=_kernel_for(model),
        timeout=seconds,
        allow_errors=True,
        store_widget_state=False,
        shutdown_kernel="immediate",
        resources={"metadata": {"path": str(folder)}},
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )
    stopped = []
    try:
        client.execute(stderr=subprocess.DEVNULL)
    except CellTimeoutError:
        stopped = [
            f"The {cell_name(started.pop())} was still running after {seconds} s. "
            f"To skip it, tag it {SKIP_TAG}."
        ]
    except (NoSuchKernel, RuntimeError, OSError) as error:
        if not (isinstance(error, DeadKernelError) and started):
            return [f"Its kernel does not start, so the self-checks did not run: {error}"]
        stopped = [f"The {cell_name(started.pop())} ended the kernel."]
    return [problem for cell in started if (problem := _failure(cell))] + stopped


def _kernel_for(notebook: Notebook) -> str:
    """A Python notebook may name an environment of the machine that it was written on."""
    wanted = notebook["metadata"].get("kernelspec", {})
    name = wanted.get("name", "python3")
    is_python = wanted.get("language", "python").lower() == "python"
    return "python3" if is_python and name not in find_kernel_specs() else name


def error_in(cell: Cell) -> str | None:
    """The error among a cell's outputs, after the line of the cell that raised it."""
    error = next((each for each in cell["outputs"] if each["output_type"] == "error"), None)
    if error is None:
        return None
    said = f"{error['ename']}: {error['evalue']:.1000}".removesuffix(": ")
    place = LINE_IN_CELL.search(COLORS.sub("", "\n".join(error["traceback"])))
    lines = cell["source"].splitlines()[int(place[1]) - 1 :] if place else []
    return f"{lines[0].strip():.200}\n{said}" if lines else said


def _failure(cell: Cell) -> str | None:
    said = error_in(cell)
    if said is None:
        return None
    if is_test(cell):
        return f"The self-check {grade_id(cell)} fails with the model answer:\n{said}"
    needs_typing = any(each.get("ename") == NEEDS_TYPING for each in cell["outputs"])
    if needs_typing or RAISES_TAG in cell["metadata"].get("tags", []):
        return None
    return (
        f"The {cell_name(cell)} fails with the model answer. If it is meant to, tag it {RAISES_TAG}.\n{said}"
    )
