"""Copies an assignment's masters for nbgrader to work on, and names the cell in which something is wrong."""

import logging
import re
import shutil
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions
from traitlets.config import Config

from autograder.course import UserError
from autograder.notebooks.cells import Cell, cell_name, grade_id
from autograder.notebooks.files import is_litter

Markers = list[tuple[str, str]]  # the texts that begin and end each kind of hidden region

HIDING_STEPS = (ClearSolutions, ClearHiddenTests, ClearMarkScheme)
OPENINGS = [f"{verb} {what}" for verb in ("BEGIN", "START") for what in ("SOLUTION", "HIDDEN TESTS")]
OPENINGS += ["BEGIN MARK SCHEME", "START MARK SCHEME", "BEGIN HIDDEN", "SOLUTION BEGIN", "HIDDEN TESTS BEGIN"]
COMMENT = re.compile(r"\s*(#|%|//|--|=|<!--)")


def markers_in(config: Config) -> Markers:
    """The markers that nbgrader looks for under this configuration."""
    code, tests, scheme = (step(config=config) for step in HIDING_STEPS)
    return [
        (code.begin_solution_delimeter, code.end_solution_delimeter),
        (tests.begin_test_delimeter, tests.end_test_delimeter),
        (scheme.begin_mark_scheme_delimeter, scheme.end_mark_scheme_delimeter),
    ]


def copy_masters(master: Path, copy: Path, markers: Markers) -> None:
    """Copy an assignment's folder without its hidden files, and with its notebooks in nbgrader's format."""

    def litter(folder: str, names: list[str]) -> list[str]:
        return [
            name
            for name in names
            if is_litter(Path(name, "x") if Path(folder, name).is_dir() else Path(name))
        ]

    shutil.copytree(master, copy, ignore=litter, ignore_dangling_symlinks=True)
    validator = MetadataValidator()
    for path in sorted(copy.glob("*.ipynb")):
        try:
            notebook = nbformat.read(path, as_version=4)
            notebook.cells = [cell for cell in notebook.cells if not _is_for_staff_only(cell)]
            for cell in notebook.cells:
                validator.upgrade_cell_metadata(cell)
                for fault in _marker_faults(cell, markers):
                    raise ValueError(f"students would get a hidden part of the {cell_name(cell)}: {fault}")
        except (ValueError, nbformat.ValidationError) as error:
            raise UserError(f"source/{master.name}/{path.name}: {error}") from None
        path.unlink()  # it may be read-only
        nbformat.write(notebook, path)


def _is_for_staff_only(cell: Any) -> bool:
    """CoCalc marks such a cell `remove`. nbgrader does not know that key, so it is taken out here."""
    return bool(cell.metadata.get("nbgrader", {}).pop("remove", False))


def first_fault(folder: Path, config: Config) -> str | None:
    """The first cell of these notebooks that nbgrader refuses, and why. Its own errors name no cell."""
    validator, quiet = MetadataValidator(), logging.Logger("nbgrader", logging.CRITICAL)
    steps = [step(config=config, log=quiet) for step in HIDING_STEPS]
    for path in sorted(folder.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        cells, ids = notebook.cells, set[str]()
        for cell in cells:
            name, notebook.cells = cell_name(cell), [cell]
            try:
                validator.validate_cell(cell)
                for step in steps:
                    step(notebook, {})
            except nbformat.ValidationError as error:
                return f"{path.name}: nbgrader can't use the metadata of the {name}: {error.message}"
            except (RuntimeError, ValueError) as error:
                return f"{path.name}: nbgrader can't use the {name}: {' '.join(str(error).split())}"
            if grade_id(cell) and grade_id(cell) in ids:
                return f"{path.name}: two cells have the id {grade_id(cell)}"
            ids.add(grade_id(cell))
    return None


def _marker_faults(cell: Cell, markers: Markers) -> Iterator[str]:
    """nbgrader passes over a misspelt marker and over an end that has no beginning, and hides nothing."""
    shown, end = [], None
    for line in cell["source"].splitlines():
        if end:
            end = None if end in line else end
        elif begun := [last for first, last in markers if first in line]:
            end = begun[0]
            shown.append("")
        else:
            shown.append(line)
    for number, line in enumerate(shown):
        hides_something = any(each.strip() and not COMMENT.match(each) for each in shown[number + 1 :])
        if hides_something and _is_like_an_opening(line):
            spellings = ", ".join(first for first, _ in markers)
            yield f"`{line.strip()}` is no marker. Write one of {spellings}, or reword that line."
    for line in shown:
        for first, last in markers:
            if last in line:
                yield f"`{line.strip()}` has no {first} above it."


def _is_like_an_opening(line: str) -> bool:
    words = " ".join(re.findall("[A-Z]+", line.upper())).replace(" OF ", " ")
    if not COMMENT.match(line) or not get_close_matches(words, OPENINGS, cutoff=0.85):
        return False
    return bool(get_close_matches("BEGIN", words.split()) or get_close_matches("START", words.split()))
