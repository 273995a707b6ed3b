"""`pegboard new` and `verify`, and the manual's page that leads through them."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from autograder.authoring.self_checks import failing_cells
from autograder.authoring.starter import notebook_name
from autograder.cli import main
from autograder.commands.setting_up import build_course, new_assignment, new_course
from autograder.commands.verify import verify, warning_unless_verified
from autograder.course import Course, UserError
from classroom import ROOT, code_cell, replaced
from small_lessons import graded, lesson


def edit(path, edits):
    path.write_text(replaced(path.read_text("utf-8"), edits), encoding="utf-8")


def set_cell(path, index, source):
    book = json.loads(Path(path).read_bytes())
    book["cells"][index]["source"] = source
    Path(path).write_text(json.dumps(book), encoding="utf-8")


def test_the_manuals_first_assignment(tmp_path, monkeypatch, capsys):
    master = "source/01-words/words.ipynb"
    edits = [
        lambda text: set_cell(master, 1, text),
        lambda text: set_cell(master, 2, text),
        lambda text: set_cell(master, 3, text),
        lambda text: Path("autograder/graders/01-words/words.py").write_text(text),
        lambda text: set_cell("handins/student-01/words.ipynb", 2, text),
    ]
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/first-assignment.md").read_text("utf-8")
    printed = capsys.readouterr()
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        if language == "text":
            assert text in printed.out
        elif language != "sh":
            edits.pop(0)(text)
        for words in map(shlex.split, text.splitlines() if language == "sh" else []):
            if words[0] == "cd":
                monkeypatch.chdir(words[1])
            elif words[0] == "pegboard":
                monkeypatch.setattr("sys.argv", words)
                status, printed = main(), capsys.readouterr()
                assert status == 0 and "Warning: 01-words" not in printed.err, printed
            else:
                subprocess.run(words, check=True)
    assert not edits and Path("01-words.zip").exists()
    assert (tmp_path / "rehearsal" / re.search(r"feedback page is `(.*)`", page)[1]).exists()
    assert not any(Course.here().state.glob("submitted/*")), "verify hands nothing in"

    edit(Path("autograder/graders/01-words/words.py"), {"zoo": "farm"})
    assert main() == 0
    assert "has not passed `pegboard verify 01-words` since" in capsys.readouterr().err


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """A course with a new assignment of each kind, named after the kind."""
    course = new_course(tmp_path_factory.mktemp("started"), only=[])
    for kind in "hidden", "pytest", "cells":
        new_assignment(course, kind, kind)
    return course


def test_each_kind_of_new_assignment_passes(started):
    assert (
        warning_unless_verified(started, "cells") == "Warning: cells has not passed `pegboard verify cells`."
    )
    report, passed = verify(started)
    assert passed and report.count("gets 8 of 8 and the blank 0. A person gives 2.") == 3, report
    for graders in "hidden.py", "pytest_exercises_test.py", "its own test cells":
        assert f"From {graders}," in report
    assert not any(warning_unless_verified(started, name) for name in started.assignments())


def test_each_fault_is_named(started, tmp_path):
    course = Course(shutil.copytree(started.root, tmp_path / "course"))
    edit(course.graders("hidden") / "hidden.py", {"result == 5": "result == 6"})
    more_tests = r"== 4\n### BEGIN HIDDEN TESTS\nassert False\n### END HIDDEN TESTS"
    edit(course.root / "source/hidden/hidden.ipynb", {"(8 points)": "(9 points)", "== 3": more_tests})
    with (course.graders("pytest") / "pytest_exercises_test.py").open("a") as file:
        file.write("\ndef test_exists():\n    assert count_vowels\n")
    edit(course.root / "source/cells/cells.ipynb", {"== 5": "== 6"})
    with pytest.raises(UserError, match="source/hidden has changed: run `pegboard build`"):
        verify(course, "hidden")
    build_course(course, check=False)
    report, passed = verify(course)
    cells, hidden, with_pytest = re.split(r"\n(?=\w)", report)
    assert not passed and all(warning_unless_verified(course, name) for name in course.assignments())
    assert "The model answer gets 0 of 8 in the cell cells-exercise-1" in cells and "self-check" not in cells
    assert 'assert count_vowels("EDUCATION") == 6' in cells and 'assert count_vowels("banana") == 4' in hidden
    assert "The model answer gets no mark" in hidden and "fails test_capitals too" in hidden
    assert "The self-check hidden-exercise-1 fails with the model answer" in hidden
    assert "The hidden tests in the cell hidden-exercise-1 are never run" in hidden
    assert '(9 points)" is wrong: its section has 8, in hidden-exercise-1.' in hidden
    assert "The blank gets 1.6 of 8" in with_pytest and "PASS  Exists" in with_pytest


def test_which_errors_of_a_lesson_count(tmp_path):
    def tagged(source, tag):
        return code_cell(source) | {"metadata": {"tags": [tag]}}

    book = lesson(
        code_cell("input()"),
        tagged("1 / 0", "raises-exception"),
        tagged("1 / 0", "skip-execution"),
        code_cell("open('data.csv')"),
        graded("sound", 1, "assert True"),
        code_cell("import os; os._exit(1)"),
    )
    book["metadata"]["kernelspec"]["name"] = "an-environment-of-the-authors"
    missing, crash = failing_cells(book, tmp_path, elapsed=30)
    assert "starts `open('data.csv')` fails" in missing and "FileNotFoundError" in missing
    assert crash.endswith("os._exit(1)` ended the kernel.")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Hidden", "source/hidden is there already"),
        ("02-baselines", "upgrade --take 02-baselines"),
        ("reference", "staff player"),
        ("week 1", "use letters"),
    ],
)
def test_a_name_that_is_not_free(started, name, words):
    with pytest.raises(UserError, match=words):
        new_assignment(started, name, "hidden")
    assert started.assignments() == ["cells", "hidden", "pytest"]


def test_a_notebook_can_be_imported_by_its_name():
    names = ["07-loops", "HW-2", "3", "08-random", "class", "übung"]
    expected = ["loops", "hw_2", "exercises", "random_exercises", "class_exercises", "exercises"]
    assert list(map(notebook_name, names)) == expected
