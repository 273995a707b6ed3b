"""No handout, release or zip for Gradescope gives an answer away, and a course can be brought over."""

import gzip
import io
import json
import os
import shutil
import tarfile
from zipfile import ZipFile

import pytest
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError

from autograder.authoring.building import build
from autograder.authoring.handout import write_handout
from autograder.authoring.leaks import students_files
from autograder.authoring.masters import copy_masters, markers_in
from autograder.course import Course, UserError, nbgrader_steps
from autograder.gradescope.archive import write_autograder
from autograder.plugins.exchange import Release
from classroom import code_cell, write_files
from own_lessons import own_course
from small_lessons import answer, by_hand, graded, lesson, text
from writing import as_bytes

HIDDEN = "assert double(1) == 2\n### BEGIN HIDDEN TESTS\nassert double(21) == 42\n### END HIDDEN TESTS"
SOLVED = "def double(n):\n    return 2 * n"
PICTURE = {"image/png": "c2VjcmV0"}
MASTER = lesson(
    code_cell("import scipy.stats\nimport helpers"),
    text("![](attachment:task.png)") | {"attachments": {"task.png": {"image/png": "dGFzaw=="}}},
    answer("double", "2 * n"),
    graded("doubles", 1, HIDDEN),
    by_hand("why", 1, "![](attachment:a.png) ![](plot.png)") | {"attachments": {"a.png": PICTURE}},
    text("For the staff") | {"metadata": {"nbgrader": {"remove": True, "schema_version": 3}}},
)


def zipped(files):
    data = io.BytesIO()
    with ZipFile(data, "w", compression=8) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def tarred(name, content):
    data, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(content)
    with tarfile.open(fileobj=data, mode="w:xz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {"hw.ipynb": MASTER, ".~hw.ipynb": MASTER, ".git/objects/ab": SOLVED, "plot.png": "secret"}
    files |= {"helpers.py": "import yaml", "run.sh": "#!/bin/sh\n", "data.zip": zipped({"a.csv": "1,2"})}
    files = {f"source/hw/{name}": content for name, content in files.items()}
    files["source/later/later.ipynb"] = lesson(code_cell("from baselines import double\nimport pegboard"))
    settings = "[assignments.hw]\ncutoff = 2999-01-01T00:00:00Z"
    return own_course(tmp_path_factory.mktemp("own") / "CS21 [Spring]", files, settings)


def handout_of(course, assignment, out, **options):
    write_handout(course, assignment, out, **options)
    with ZipFile(out) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def release(course, assignment, **settings):
    config = nbgrader_steps.configuration(course, assignment_id=assignment)
    Release(coursedir=CourseDirectory(config=config), config=config, force=True, **settings).start()
    return {path.name for path in course.state.glob(f"exchange/*/outbound/{assignment}/*")}


def test_a_handout_has_what_belongs_in_it_and_no_more(course, tmp_path):
    files = handout_of(course, "hw", tmp_path / "hw.zip")
    given = {"hw.ipynb", "helpers.py", "run.sh", "data.zip"}
    assert files.keys() == {"README.txt", "requirements.txt", *given}
    assert [line.split(">")[0] for line in files["requirements.txt"].decode().split()] == [
        "jupyterlab",
        "pyyaml",
        "scipy",
    ]
    assert b"dGFzaw==" in files["hw.ipynb"] and b"pegboard" not in files["README.txt"]
    assert not any(secret in files["hw.ipynb"] for secret in (b"c2VjcmV0", b"For the staff", b"(21)"))
    assert ZipFile(tmp_path / "hw.zip").getinfo("hw/run.sh").external_attr >> 16 & 0o100
    write_files(course.root, {"assignments/hw/.git/objects/ab": SOLVED})  # as Formgrader's Generate leaves it
    assert release(course, "hw") == given


LEAKS = {
    "backup.zip": zipped({"old/hw.ipynb": MASTER}),
    "deep.bin": zipped({"inner.zip": zipped({"notes.txt": SOLVED})}),
    "repository.zip": zipped({".git/HEAD": "ref"}),
    "all.tar.xz": tarred("hw.py", SOLVED.encode()),
    "hw.py.gz": gzip.compress(SOLVED.encode()),
    "hw.ipynb.bak": as_bytes(lesson(code_cell(SOLVED))),
    "old/solved.ipynb": as_bytes(lesson(code_cell(SOLVED))),
    "hw.html": b"<html><b>def</b> double(n):\n <b>return</b> <i>2</i> &#42; n</html>",
    "hw.py": f"# %%\r\n{SOLVED}".replace("    ", "\t").encode(),
    "unicode.txt": SOLVED.encode("utf-16"),
    "solved.ipynb": as_bytes(lesson(code_cell(SOLVED))),
    f"bare/objects/ab/{'c' * 38}": b"x",
    "history.bundle": b"# v2 git bundle\n",
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_file_that_holds_an_answer_is_refused(course, tmp_path, name):
    released = write_files(
        shutil.copytree(course.root / "assignments/hw", tmp_path / "hw"), {name: LEAKS[name]}
    )
    with pytest.raises(UserError, match=f"source/hw/{name} holds"):
        students_files(course, released)


def test_a_file_may_say_that_it_is_meant_for_students(course, tmp_path):
    released = shutil.copytree(course.root / "assignments/hw", tmp_path / "hw")
    write_files(released, {"reference.py": f"# pegboard: meant for students\n{SOLVED}"})
    assert "reference.py" in students_files(course, released)


def test_answers_to_an_open_assignment_wait_unless_the_teacher_says_otherwise(course, tmp_path):
    for write in write_handout, write_autograder:
        with pytest.raises(UserError, match="baselines.py gives answers to hw, .* 2999.* add --early"):
            write(course, "later", tmp_path / "later.zip")
    with pytest.raises(ExchangeError, match="--Release.early=True"):
        release(course, "later")
    assert not (tmp_path / "later.zip").exists() and "baselines.py" in release(course, "later", early=True)
    assert "pegboard/rules.py" in handout_of(course, "later", tmp_path / "later.zip", early=True)
    closed = Course(shutil.copytree(course.root, tmp_path / "closed"))
    write_files(closed.root, {"course/course.toml": "[assignments.hw]\ncutoff = 2001-01-01T00:00:00Z"})
    assert "baselines.py" in handout_of(closed, "later", tmp_path / "later.zip")


@pytest.mark.parametrize(
    ("opening", "closing", "is_refused"),
    [
        ("### START HIDDEN TEST", "### END HIDDEN TEST", True),
        ("### BEGIN HIDEN TESTS", "### END HIDDEN TESTS", True),
        ("# begin hidden tests", "# end hidden tests", True),
        ("###BEGIN_SOLUTION", "###END_SOLUTION", True),
        ("", "### END HIDDEN TESTS", True),
        ("# The hidden tests check other numbers", "", False),
        ("# Start with a small solution", "", False),
        ("# BEGIN HIDDEN TESTS", "# END HIDDEN TESTS", False),
    ],
)
def test_a_misspelt_marker_is_refused(course, tmp_path, opening, closing, is_refused):
    cell = graded("doubles", 1, f"{opening}\nassert double(21) == 42\n{closing}")
    master = write_files(tmp_path / "hw", {"hw.ipynb": lesson(cell)})
    markers = markers_in(nbgrader_steps.configuration(course))
    if is_refused:
        with pytest.raises(UserError, match="hw.ipynb: students would get a hidden part of the cell doubles"):
            copy_masters(master, tmp_path / "copy", markers)
    else:
        copy_masters(master, tmp_path / "copy", markers)
        assert os.listdir(tmp_path / "copy") == ["hw.ipynb"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"autograder/graders/old-name/hw.py": ""}, "graders/old-name/ belongs to no assignment"),
        ({"autograder/graders/hw/test_wh.py": "def test_it(): pass"}, "hw/test_wh.py belongs to no notebook"),
        ({"autograder/graders/hw.py": "def test_it(): pass"}, "graders/hw.py belongs to no notebook"),
        (
            {"source/hw/hw.ipynb": json.dumps(MASTER).replace('"points": 1', '"points": "one"', 1)},
            "source/hw/hw.ipynb: .* the cell doubles: 'one' is not",
        ),
        (
            {"source/hw/more.ipynb": lesson(code_cell("x = 1\n### BEGIN SOLUTION\n### END SOLUTION"))},
            "source/hw/more.ipynb: .* the cell that starts `x = 1`: Solution region .* non-solution cell",
        ),
        (
            {"source/hw/more.ipynb": lesson(graded("open", 1, "### BEGIN HIDDEN TESTS\nassert True"))},
            "source/hw/more.ipynb: .* the cell open: No end hidden tests",
        ),
        (
            {"source/hw/more.ipynb": lesson(graded("twin", 1, "1"), graded("twin", 1, "2") | {"id": "b"})},
            "source/hw/more.ipynb: two cells have the id twin",
        ),
    ],
)
def test_build_names_what_it_cannot_use(course, tmp_path, files, words):
    with pytest.raises(UserError, match=words):
        build(Course(write_files(shutil.copytree(course.root, tmp_path / "copy"), files)), check=True)
