"""An assignment that is written the usual nbgrader way is run confined, under the limits, with repairs."""

import sys
from pathlib import Path

import nbformat
import nbgrader
import pytest

from autograder.commands.grade import grade
from autograder.course import Course, UserError
from autograder.grading.marking import HandedIn, mark_notebook
from autograder.grading.ordinary import lesson as ordinary_lesson
from autograder.grading.ordinary.settings import nbgrader_settings
from classroom import cell, code_cell, hand_in, write_files
from hosts import needs_bubblewrap
from own_lessons import answer, failures, filled_in, given, lesson, marked, own_course, points_cell, result_of

EXAMPLES = Path(nbgrader.__file__).parent / "docs/source/user_guide"
STUB = "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION"
RIGHT = {"double": "def double(n):\n    return FACTOR * n", "eight": "eight = double(4)"}
HIDDEN = "### BEGIN HIDDEN TESTS\nassert double(3) == 6, 'a secret'\n### END HIDDEN TESTS"
FULL = {"shown": 1, "hidden": 2, "eights": 4}
RULES = {  # each of 2 points
    "partial": "0.5",
    "numpy": "import numpy as np\nnp.mean([1, 2])",
    "fraction": "from fractions import Fraction\nFraction(3, 2)",
    "kernel": "%autosave 60\nimport getpass\nassert get_ipython().kernel and getpass.getuser()",
    "pictures": "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\n%store -r",
    "script": "found = !./run.sh\nassert found == ['ran']",
    "tools": "%run tools.ipynb\nassert tool == 1",
    "shared": "import os, sys\nassert os.listdir(f'{sys.prefix}/share')",
    "stderr": "import sys; print('wrong', file=sys.stderr)",
    "warning": "import warnings; warnings.warn('old')",
    "false": "False",
    "magic": "%time found = !echo $NBGRADER_EXECUTION\nassert found == ['autograde']",
    "files": "assert (open('data.txt').read(), open('yours.txt').read()) == ('lesson', 'student')",
    "ignored": "print('harmless', file=sys.stderr)",
    "input": "input()",
    "task": "import asyncio\ntask = asyncio.create_task(asyncio.sleep(0))",
    "awaits": "await task",
    "progress": "from tqdm.auto import tqdm\nlist(tqdm([1]))",
    "large": "assert len(open('large/table.csv').read()) == 200_000",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    quiz = lesson(
        given("factor", "FACTOR = 2"),
        answer("double", STUB),
        points_cell("shown", 1, "assert double(2) == 4, 'two twos'"),
        points_cell("hidden", 2, HIDDEN),
        answer("eight", "eight = 8"),
        points_cell("eights", 4, "assert eight == 8"),
    )
    rules = lesson(answer("any", "pass"), *(points_cell(name, 2, source) for name, source in RULES.items()))
    files = {"source/week/quiz.ipynb": quiz, "source/rules/rules.ipynb": rules}
    files |= {f"source/rules/{name}": "lesson" for name in ("data.txt", "yours.txt")}
    files |= {"source/rules/run.sh": "echo ran", "source/rules/tools.ipynb": lesson(code_cell("tool = 1"))}
    files["source/saving/saving.ipynb"] = lesson(
        given("on-purpose", "open('nowhere.txt')"),
        answer("save", "open('out.txt', 'w').close()"),
        points_cell("saved", 1, "open('out.txt').close()"),
    )
    files["source/week/helpers.py"] = "ONE = 1"
    files |= {f"source/ps1/{path.name}": path.read_bytes() for path in EXAMPLES.glob("source/ps1/*")}
    made = own_course(tmp_path_factory.mktemp("ordinary"), files)
    with (made.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.Autograde.exclude_overwriting = {'rules': ['yours.txt']}\n")
    return made


@pytest.mark.parametrize(("student", "total", "blank"), [("bitdiddle", 1.5, 1), ("hacker", 3, 0)])
def test_nbgraders_own_example_gets_nbgraders_marks(course, student, total, blank):
    handin = HandedIn(course, "ps1", EXAMPLES / "submitted" / student / "ps1")
    marks = [mark_notebook(handin, name) for name in ("problem1", "problem2")]
    assert sum(score or 0 for _, result in marks for score in result.scores.values()) == total
    assert len(marks[0][1].blank) == blank
    for notebook, _ in marks:
        nbformat.validate(notebook)


@needs_bubblewrap
def test_cells_are_scored_by_nbgraders_rules_and_settings(course, monkeypatch, tmp_path):
    ignoring = "c.IgnorePattern.enabled, c.IgnorePattern.pattern = True, 'harmless'"
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(write_files(tmp_path, {"nbgrader_config.py": ignoring})))
    monkeypatch.setattr(ordinary_lesson, "MOST_COPIED", 100_000)
    monkeypatch.setattr(ordinary_lesson, "LARGE", 1000)
    write_files(course.root, {"source/rules/large/table.csv": "x" * 200_000})
    files = {"data.txt": "student", "yours.txt": "student"}
    result = result_of(course, "rules/rules", {"any": "pass"}, files)
    assert result.scores == dict.fromkeys(RULES, 2) | {
        "partial": 0.5,
        "numpy": 1.5,
        "fraction": 1.5,
        "stderr": 0,
        "input": 0,
    }


@needs_bubblewrap
def test_a_hidden_test_fails_without_being_told_and_its_source_is_out_of_reach(course):
    looks = f"import os\neight = 8 * (not os.path.exists({str(course.root / 'source')!r}))"
    result = result_of(course, "week/quiz", {"double": "def double(n):\n    return n**3", "eight": looks})
    assert failures(result) == {
        "Shown": "A test stopped with this error:\n    AssertionError: two twos",
        "Hidden": "A test stopped with AssertionError. Some of this cell's tests are hidden.",
    }
    assert result.scores["eights"] == 4 and result.confinement == "bubblewrap"


def test_a_cell_that_hangs_or_crashes_costs_only_what_needs_it(course, monkeypatch):
    monkeypatch.setattr(ordinary_lesson, "CELL_CPU", 0.5)
    hangs = "import os\ndef double(n):\n    while n == 2: print(n)\n    return 2 * n\nos._exit(1)"
    result = result_of(course, "week/quiz", RIGHT | {"double": hangs})
    assert result.scores == FULL | {"shown": 0}
    assert "endless loop" in failures(result)["Shown"]


def test_work_that_needs_its_changes_to_a_given_file_needs_attention(course):
    answers, files = RIGHT | {"eight": "from helpers import EIGHT as eight"}, {"helpers.py": "EIGHT = 8"}
    assert "earns more with its own helpers.py" in result_of(course, "week/quiz", answers, files).problem


def test_a_file_that_the_work_should_make_or_the_lesson_lacks_holds_nobody_up(course):
    assert result_of(course, "saving/saving", {}).scores == {"saved": 0}
    assert "opens 'mine.txt'" in result_of(course, "saving/saving", {"save": "open('mine.txt')"}).problem


def without_metadata_or_given_cells(cells):
    return [code_cell(each["source"]) for each in cells if each["id"] in ("double", "hidden", "eight")]


def with_a_later_worse_version(cells):
    return [*cells[:2], cells[1] | {"source": "def double(n):\n    return 0"}, *cells[2:]]


@pytest.mark.parametrize("damage", [without_metadata_or_given_cells, with_a_later_worse_version, reversed])
def test_a_damaged_notebook_is_repaired(course, damage):
    book = filled_in(course, "week/quiz", RIGHT)
    _, result = marked(course, "week/quiz", book | {"cells": list(damage(book["cells"]))})
    assert result.scores == FULL and result.notes


def test_a_script_is_graded(course):
    script = f"{RIGHT['double']}\n\nprint(double('a', 'b'))\n{RIGHT['eight']}\n"
    assert marked(course, "week/quiz", None, {"my quiz.py": script})[1].scores == FULL


def test_a_changed_or_skipped_test_earns_nothing(course):
    book = filled_in(course, "week/quiz", {"eights": "eight = 8"})
    cell(book, "shown")["metadata"]["tags"] = ["skip-execution"]
    _, result = marked(course, "week/quiz", book)
    assert result.scores == dict.fromkeys(FULL, 0)
    assert result.blank == ["double", "eight"]


@needs_bubblewrap
def test_another_kernel_runs_confined(tmp_path, monkeypatch):
    launcher = f'#!/bin/sh\nKIND=other exec {sys.executable} -m ipykernel_launcher -f "$1"'
    spec = {
        "argv": ["{resource_dir}/start", "{connection_file}"],
        "display_name": "Other",
        "language": "other",
    }
    folder = write_files(tmp_path / "kernels/other", {"kernel.json": spec, "start": launcher})
    (folder / "start").chmod(0o755)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    confined = f"import os\nassert os.environ['KIND'] and not os.path.exists({str(tmp_path / 'course')!r})"
    book = lesson(
        answer("eight", "eight = 8"), points_cell("eights", 4, "eight / 2"), points_cell("apart", 1, confined)
    )
    book["metadata"] = {"kernelspec": {"name": "other", "display_name": "Other", "language": "python"}}
    course = own_course(tmp_path / "course", {"source/week/quiz.ipynb": book})
    assert result_of(course, "week/quiz", {"eight": "eight = 6"}).scores == {"eights": 3, "apart": 1}


def test_a_kernel_that_is_not_installed_is_left_to_nbgrader(course):
    kernel = {"kernelspec": {"name": "rare", "display_name": "R", "language": "R"}}
    write_files(
        course.root,
        {f"{room}/r/r.ipynb": lesson() | {"metadata": kernel} for room in ("source", "assignments")},
    )
    assert "needs the kernel rare" in nbgrader_settings(course, "r").why_unconfined
    assert nbgrader_settings(course, "ps1").why_unconfined is None


def test_own_preprocessors_run_no_code_until_course_toml_allows_it(tmp_path):
    book = lesson(answer("eight", "eight = 8"), points_cell("eights", 4, "assert eight == 8"))
    course, trace = own_course(tmp_path / "course", {"source/week/quiz.ipynb": book}), tmp_path / "it ran"
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        steps = [f"nbgrader.preprocessors.{name}" for name in ("Execute", "SaveAutoGrades")]
        config.write(f"c.Autograde.autograde_preprocessors = {steps}\n")
    work = filled_in(course, "week/quiz", {"eight": f"open({str(trace)!r}, 'w').close()\neight = 8"})
    hand_in(course, "student-01", {"quiz.ipynb": work}, "week")
    with pytest.raises(UserError, match="(?s)changes Autograde's preprocessors.*grading.unconfined"):
        grade(course, "week")
    assert not trace.exists()
    write_files(course.root, {"course/course.toml": "[grading]\nunconfined = true\n"})
    assert "highest 4" in grade(Course(course.root), "week")[0] and trace.exists()
