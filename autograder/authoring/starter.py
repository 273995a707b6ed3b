"""`pegboard new`: a small assignment that works as it is, for the teacher to turn into their own."""

import keyword
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.authoring.building import build
from autograder.authoring.generating import check_assignment_name
from autograder.authoring.kit_files import the_kit
from autograder.authoring.new_course import write_file
from autograder.course import Course, UserError

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
TAKEN_MODULES = {"baselines", "conftest", "pegboard", "test", "tests"}

INTRODUCTION = """# $title

**Marks:** 10, of which 8 are automatic. A person marks the question."""

EXERCISE = """## 1. Count the vowels (8 points)

Write `count_vowels(text)`. It returns how many letters of `text` are a, e, i, o or u, in either case."""

ANSWER = """def count_vowels(text):
    ### BEGIN SOLUTION
    return sum(letter in "aeiou" for letter in text.lower())
    ### END SOLUTION"""

SELF_CHECK = """assert count_vowels("banana") == 3
assert count_vowels("Echo") == 2"""

HIDDEN_TESTS = """
### BEGIN HIDDEN TESTS
assert count_vowels("rhythm") == 0
assert count_vowels("EDUCATION") == 5
assert count_vowels("") == 0
### END HIDDEN TESTS"""

QUESTION = """## 2. Test it (2 points)

Give one more input that you would test your function with, and say which mistake it would catch.

| Points | For |
|---|---|
| 1 | An input, with its right result |
| 1 | A mistake that this input would catch |"""

MODEL_REPLY = (
    "An empty string, which should give 0. It catches code that starts by looking at the first letter."
)

HIDDEN_GRADER = '''"""Grades $notebook.ipynb. Students never get this file.

A test's docstring is the label that they see, and a failed assertion's message is their feedback.
The mark `points` names a test cell, whose points are shared among its tests by their weights.
"""

import random

import pytest


@pytest.mark.points("$cell", 3)
def test_small_letters(student, seed):
    """count_vowels counts small vowels."""
    dice = random.Random(seed)  # the same cases for all your students, and unlike any other course's
    for length in range(20):
        text = "".join(dice.choices("aeioubcdy ", k=length))
        expected = sum(map(text.count, "aeiou"))
        result = student("count_vowels")(text)
        assert result == expected, f"count_vowels({text!r}) gave {result!r}, not {expected}."


@pytest.mark.points("$cell", 1)
def test_capitals(student):
    """count_vowels counts capitals too."""
    result = student("count_vowels")("EDUCATION")
    assert result == 5, f"count_vowels('EDUCATION') gave {result!r}, not 5."
'''

PYTEST_FILE = '''"""Grades $notebook.ipynb. Students never get this file.

The notebook's answer cells are the module `$notebook`.
A test's docstring is the label that they see. These tests share the points of the notebook's one test cell.
If you add a second test cell, give each test a mark: @pytest.mark.points("$cell").
"""

import pytest

from $notebook import count_vowels


@pytest.mark.parametrize(("text", "expected"), [("sequoia", 5), ("rhythm", 0), ("", 0)])
def test_small_letters(text, expected):
    """count_vowels counts small vowels."""
    assert count_vowels(text) == expected


def test_capitals():
    """count_vowels counts capitals too."""
    assert count_vowels("EDUCATION") == 5
'''

GRADERS = {"hidden": ("$notebook.py", HIDDEN_GRADER), "pytest": ("${notebook}_test.py", PYTEST_FILE)}


def start_assignment(course: Course, assignment: str, grader: str) -> list[str]:
    """Write the assignment and build it, or else leave nothing. Return the files for the teacher to edit.

    `grader` is "hidden", "pytest", or "cells" for an ordinary nbgrader assignment.
    """
    _check_is_free(course, check_assignment_name(assignment))
    notebook = notebook_name(assignment)
    names = {"notebook": notebook, "cell": f"{notebook}-exercise-1", "title": _title(assignment)}
    files = {f"source/{assignment}/{notebook}.ipynb": _lesson(names, has_hidden_tests=grader == "cells")}
    if grader in GRADERS:
        name, text = (Template(each).substitute(names) for each in GRADERS[grader])
        files[f"autograder/graders/{assignment}/{name}"] = text
    try:
        for name, text in files.items():
            write_file(course, name, text.encode())
        build(course, only=[assignment])
    except BaseException:
        for name in files:
            shutil.rmtree((course.root / name).parent, ignore_errors=True)
        raise
    return list(files)


def notebook_name(assignment: str) -> str:
    """`07-loops` gives `loops`. A pytest file imports the work by this name, so no module may have it."""
    name = "_".join(re.findall(r"[a-z0-9]+", assignment.lower())).lstrip("0123456789_")[:40]
    if not name or not assignment.isascii():
        return "exercises"
    is_taken = name in {*sys.stdlib_module_names, *keyword.kwlist, *TAKEN_MODULES} or find_spec(name)
    return f"{name}_exercises" if is_taken else name


def _check_is_free(course: Course, assignment: str) -> None:
    """Some file systems take two names that differ only in case for one."""
    for folder in course.root / "source", course.graders(assignment).parent:
        for path in folder.glob("*"):
            if path.name.casefold() == assignment.casefold():
                raise UserError(f"{_inside(course, path)} is there already: choose another name")
    if assignment in the_kit().assignments():
        raise UserError(
            f"{assignment} is one of the kit's lessons. Choose another name, "
            f"or bring that one in with `pegboard upgrade --take {assignment}`."
        )


def _inside(course: Course, path: Path) -> str:
    return path.relative_to(course.root).as_posix()


def _title(assignment: str) -> str:
    words = re.sub(r"[-_]+", " ", re.sub(r"^\d+[-_.](?=\D)", "", assignment))
    return words[:1].upper() + words[1:]


def _lesson(names: dict[str, str], has_hidden_tests: bool) -> str:
    """The cells' ids start with the notebook's name, so that another assignment's work is told apart."""
    notebook = names["notebook"]
    tests = SELF_CHECK + HIDDEN_TESTS if has_hidden_tests else SELF_CHECK
    cells = [
        new_markdown_cell(Template(INTRODUCTION).substitute(names)),
        new_markdown_cell(EXERCISE),
        new_code_cell(ANSWER, metadata=_role(f"{notebook}-answer-1", solution=True)),
        new_code_cell(tests, metadata=_role(names["cell"], grade=True, locked=True, points=8)),
        new_markdown_cell(QUESTION),
        new_markdown_cell(
            MODEL_REPLY, metadata=_role(f"{notebook}-question-2", grade=True, solution=True, points=2)
        ),
    ]
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": KERNEL})) + "\n"


def _role(grade_id: str, **details: object) -> dict[str, Any]:
    usual = {"grade": False, "locked": False, "solution": False, "task": False, "schema_version": 3}
    return {"nbgrader": {**usual, "grade_id": grade_id, **details}}
