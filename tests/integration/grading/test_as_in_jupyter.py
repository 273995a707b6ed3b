"""What passes in Jupyter passes under every kind of grader, and only the student's own code earns marks.

PEGBOARD_TEST_NOTEBOOKS sets how many notebooks are made up, and PEGBOARD_TEST_SEED which.
"""

import os
from itertools import islice

import pytest
from jupyter_client.manager import start_new_kernel

import generated_notebooks as made_up
from autograder.grading.confinement import fallbacks
from autograder.grading.marking import mark_notebook
from autograder.grading.ordinary.settings import NbgraderSettings
from autograder.notebooks.released import released_notebooks
from classroom import code_cell, hand_in, write_files
from hosts import failing_bwrap
from own_lessons import answer, filled_in, given, lesson, own_course, points_cell, result_of

KINDS = ("hidden", "file", "cells")
SEED, COUNT = os.environ.get("PEGBOARD_TEST_SEED", "0"), int(os.environ.get("PEGBOARD_TEST_NOTEBOOKS", 8))
DOUBLE = "def double(n):\n    return 2 * n"
STUB = "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION"
GIVEN_AGAIN = "def double(n):  # in case yours does not work\n    return n + n\n\nsix = 2 + 4"
CHECKS = {"doubles": "{double}(4) == 8", "sixes": "{six} == 6", "twelves": "{twelve} == 12"}


def again_graders(**names):
    return "import pytest, sys\n" + "".join(
        f"@pytest.mark.points({cell!r})\ndef test_{cell}({names['fixture']}):\n"
        f"    assert {check.format(**names)}\n"
        for cell, check in CHECKS.items()
    )


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    plain = {name: name for name in ("double", "six", "twelve")}
    tests = {cell: points_cell(cell, 1, f"assert {check.format(**plain)}") for cell, check in CHECKS.items()}
    again = lesson(
        given("start", "import math"),
        *(answer("double", STUB), tests["doubles"], answer("six", "six = 6"), tests["sixes"]),
        code_cell(GIVEN_AGAIN),
        *(answer("twelve", "twelve = double(six)"), tests["twelves"]),
    )
    hidden, inside = made_up.graders("work")
    proxies = {
        "double": "student('double')",
        "six": "student('six').value",
        "twelve": "student('twelve').value",
    }
    in_a_file = again_graders(fixture="", **{name: f"again.{name}" for name in plain})
    files = {
        "autograder/graders/hidden/work.py": hidden,
        "autograder/graders/hidden/again.py": again_graders(fixture="student", **proxies),
        "autograder/graders/file/work_test.py": inside,
        "autograder/graders/file/again_test.py": "import again\n" + in_a_file,
    }
    starred = again | {
        "cells": [
            code_cell("from so_far import *") if each["source"] == GIVEN_AGAIN else each
            for each in again["cells"]
        ]
    }
    files["autograder/graders/hidden/starred.py"] = files["autograder/graders/hidden/again.py"]
    files["autograder/graders/file/starred_test.py"] = "import starred as again\n" + in_a_file
    for kind in KINDS:
        own = {"work.ipynb": made_up.master(), "again.ipynb": again, "starred.ipynb": starred}
        own["so_far.py"] = f"# pegboard: meant for students\n{GIVEN_AGAIN}"
        files |= {f"source/{kind}/{name}": content for name, content in own.items()}
    return own_course(tmp_path_factory.mktemp("jupyter"), files)


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def passing_in_jupyter(kernel, book, folder):
    def run(source):
        reply = kernel.execute_interactive(source, allow_stdin=False, timeout=60, output_hook=lambda _: None)
        return reply["content"]["status"] == "ok"

    forget = "[sys.modules.pop(name) for name in list(sys.modules) if name.startswith('made_')]"
    assert run(f"%cd {folder}\nimport sys\n{forget}\nsys.path_importer_cache.clear()\n%reset -f")
    return {cell["id"] for cell in book["cells"] if run(cell["source"]) and cell["id"] in made_up.TARGETS}


def graded(course, kind, stem, files):
    result = mark_notebook(hand_in(course, "student-01", files, kind), stem, NbgraderSettings())[1]
    assert result.problem is None, result.problem
    return result


def passed(result):
    return {cell for cell, score in result.scores.items() if score}


@pytest.mark.parametrize("number", range(COUNT))
def test_a_made_up_notebook_passes_all_that_it_does_in_jupyter(course, kernel, tmp_path, number):
    [plan] = islice(made_up.hand_ins(SEED), number, number + 1)
    book = made_up.written(released_notebooks(course, "cells")["work"], plan)
    there = passing_in_jupyter(kernel, book, write_files(tmp_path, made_up.FILES))
    wrong = {name for name, (_, value, _) in plan.items() if value != made_up.TARGETS[name]}
    assert there and not there & wrong
    for kind in KINDS:
        result = graded(course, kind, "work", {"work.ipynb": book} | made_up.FILES)
        said = {each.cell: (plan[each.cell], each.message) for each in result.outcomes if not each.passed}
        assert there <= passed(result) and not passed(result) & wrong, (kind, said)


def with_an_edited_copy(cells):
    return [cell | {"source": cell["source"].replace("# in case", "#in case")} for cell in cells]


def without_metadata_or_tests(cells):
    return [code_cell(cell["source"]) for cell in cells if cell["id"] not in CHECKS]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("damage", [with_an_edited_copy, without_metadata_or_tests])
def test_the_lessons_own_answer_serves_later_exercises_and_earns_nothing(course, kind, damage):
    book = filled_in(course, f"{kind}/again", {"twelve": "twelve = double(six)"})
    files = {"again.ipynb": book | {"cells": damage(book["cells"])}}
    assert passed(graded(course, kind, "again", files)) == {"twelves"}


@pytest.mark.parametrize("kind", KINDS)
def test_nor_does_one_that_the_lesson_imports_with_a_star(course, kind):
    book = filled_in(course, f"{kind}/starred", {"twelve": "twelve = double(six)"})
    assert passed(graded(course, kind, "starred", {"starred.ipynb": book})) == {"twelves"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_later_answer_neither_spoils_nor_mends_an_earlier_one(course, kind):
    answers = {"double": DOUBLE, "six": "six = 5", "twelve": "six, twelve, double = 6, 12, None"}
    book = filled_in(course, f"{kind}/again", answers)
    assert passed(graded(course, kind, "again", {"again.ipynb": book})) == {"doubles", "twelves"}


@pytest.mark.parametrize("kind", KINDS)
def test_an_answer_does_not_find_an_earlier_ones_bars(course, kind):
    draw = "import matplotlib.pyplot as plt\nplt.bar(range(6), range(6))\n"
    answers = {"double": draw + DOUBLE, "six": draw + "six = len(plt.gca().patches)"}
    book = filled_in(course, f"{kind}/again", answers)
    assert passed(graded(course, kind, "again", {"again.ipynb": book})) == {"doubles", "sixes"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_script_with_cell_markers_and_notes(course, kind):
    script = f"#%%\n{DOUBLE}\n#%%\nsix = 6\ntwelve = 12\n#%% notes\nThese are my notes, and not Python."
    assert passed(graded(course, kind, "again", {"again.py": script})) == set(CHECKS)


@pytest.mark.skipif(not fallbacks.landlock_version(), reason="needs a kernel with Landlock")
def test_the_kernel_needs_no_sockets_and_a_refused_rename_costs_nothing(course, host):
    host(failing_bwrap(), landlock=1)
    answers = {"double": DOUBLE, "six": "import asyncio\nsix = await asyncio.sleep(0, 6)"}
    book = filled_in(course, "hidden/again", answers)
    assert passed(graded(course, "hidden", "again", {"again.ipynb": book})) == {"doubles", "sixes"}
    moving = "import os\nos.mkdir('old')\nopen('a', 'w')\nos.rename('a', 'old/a')\nsix = 6"
    result = result_of(course, "cells/again", {"six": moving})
    assert "grade it under bubblewrap" in result.problem
