"""The generated folders are what source/ gives, solutions earn everything, and students get no answer."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from autograder.authoring.building import build
from autograder.authoring.handout import write_handout
from autograder.authoring.last_build import is_built
from autograder.authoring.new_course import init
from classroom import ROOT, cell, feedback, lost, mark, notebook, run

NOTEBOOKS = [f"{path.parent.name}/{path.stem}" for path in sorted(ROOT.glob("source/*/*.ipynb"))]
# The later lessons are slow to grade, and have the same test in tests/integration/graders.
QUICKLY_GRADED = ["01-games/lingo", "01-games/mastermind", "02-baselines/baselines"]


def generated(root):
    paths = [*root.glob("assignments/*/*.*"), *root.glob("solutions/0*/*.*")]
    return {path.relative_to(root): path.read_bytes() for path in paths if path.is_file()}


def test_a_new_build_gives_the_committed_files_byte_for_byte(shared_course):
    assert generated(shared_course.root) == generated(ROOT), "run `pegboard build`"


def test_check_finds_drift_and_build_mends_it(course):
    released = course.released("01-games")["lingo"]
    right = released.read_bytes()
    released.write_bytes(right.replace(b"Lingo is", b"Bingo is"))
    assert build(course, check=True) == ["assignments/01-games/lingo.ipynb"]
    assert released.read_bytes() != right
    assert (
        "run `pegboard build` first" in run("pegboard", course, "handout", "01-games", "--out=x.zip").stderr
    )
    assert build(course, only=["01-games"]) == ["assignments/01-games/lingo.ipynb"]
    assert released.read_bytes() == right


def test_a_file_with_answers_beside_a_master_is_refused(course):
    (course.root / "source/01-games/lingo.py").write_text(
        "### BEGIN SOLUTION\nanswer = 1\n### END SOLUTION\n"
    )
    with pytest.raises(ValueError, match="lingo.py holds a solution"):
        build(course)


def test_init_leaves_a_folder_with_files_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="not an empty folder"):
        init(tmp_path)


@pytest.mark.parametrize("name", QUICKLY_GRADED)
def test_solutions_get_every_automatic_mark_and_blanks_none(shared_course, name):
    record = mark(shared_course, name)
    assert lost(record) == {}, feedback(record)
    blank = mark(shared_course, name, files={f"{Path(name).name}.ipynb": notebook(name, "assignments")})
    assert blank.outcomes and not any(each.passed for each in blank.outcomes)
    assert not any(blank.scores.values())


@pytest.mark.parametrize("assignment", sorted({name.split("/")[0] for name in NOTEBOOKS}))
def test_an_assignment_is_worth_100_points(assignment):
    cells = [each for name in NOTEBOOKS if name.startswith(assignment) for each in notebook(name)["cells"]]
    assert sum(each["metadata"].get("nbgrader", {}).get("points", 0) for each in cells) == 100


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_answer_reaches_students(name):
    released = notebook(name, "assignments")
    assert not re.search("BEGIN SOLUTION|HIDDEN TESTS|autograder[./]|pytest", json.dumps(released))
    assert not any(each.get("outputs") for each in released["cells"])
    for master in notebook(name, "source")["cells"]:
        if master["metadata"].get("nbgrader", {}).get("solution"):
            shown = cell(released, master["id"])["source"]
            if master["cell_type"] == "markdown":
                assert shown == "YOUR ANSWER HERE"
            for hidden in re.findall(r"### BEGIN SOLUTION\n(.*?)\s*### END", master["source"], re.DOTALL):
                assert f"{hidden}\n" not in f"{shown}\n" and "YOUR CODE HERE" in shown


@pytest.mark.parametrize("name", ["01-games/mastermind", "01-games/lingo"])
def test_the_named_seed_gives_the_lessons_transcript_byte_for_byte(name, capsys, monkeypatch):
    book = notebook(name)
    transcript = cell(book, "specification")["source"].split("```\n")[1]
    guesses = re.findall(r": (\w+)\n", transcript)
    assert len(guesses) == 7 and guesses[-1] in ("3224", "guava")

    def typed(prompt):
        print(prompt + guesses[0])
        return guesses.pop(0)

    monkeypatch.setattr("builtins.input", typed)
    namespace = {"__name__": "lesson"}
    for cell_id in "set-up", Path(name).name, "main", "replay":
        exec(cell(book, cell_id)["source"], namespace)
    assert capsys.readouterr().out == transcript


def test_a_handout_works_alone_and_holds_nothing_hidden(shared_course, tmp_path):
    write_handout(shared_course, "01-games", tmp_path / "handout.zip")
    with ZipFile(tmp_path / "handout.zip") as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "01-games"
    top = {"README.txt", "requirements.txt", "syllabus.md", "lingo.ipynb", "mastermind.ipynb", "pegboard"}
    assert {path.name for path in folder.iterdir()} == top
    everything = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    for hidden in b"def read_guess", b"@points", (shared_course.state / "seed").read_bytes():
        assert hidden not in everything

    imported = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported.add((getattr(node, "module", None) or node.names[0].name).split(".")[0])
    listed = set(re.findall(r"^[\w-]+", (folder / "requirements.txt").read_text(), re.MULTILINE))
    listed = {{"pillow": "PIL", "beautifulsoup4": "bs4"}.get(name, name) for name in listed}
    listed |= {"IPython", "ipykernel", "jupyter_client", "traitlets"}  # they come with JupyterLab
    assert imported - sys.stdlib_module_names - listed == {"pegboard"}

    # With -S there are no installed packages, so this also shows that the import needs none.
    program = "import pegboard; print(pegboard.__file__, pegboard.words(5)[0])"
    result = subprocess.run([sys.executable, "-S", "-c", program], cwd=folder, capture_output=True, text=True)
    assert str(folder) in result.stdout, result.stderr


def test_a_build_is_skipped_only_while_nothing_that_it_reads_or_writes_has_changed(course):
    assert is_built(course, with_gradebook=True)
    edited = (
        "source/01-games/lingo.ipynb",
        "assignments/01-games/lingo.ipynb",
        "solutions/01-games/lingo.ipynb",
    )
    for name in (
        *edited,
        "autograder/graders/01-games/lingo.jinja",
        "course/course.toml",
        "nbgrader_config.py",
    ):
        before = (course.root / name).read_bytes()
        (course.root / name).write_bytes(before + b"\n")
        assert not is_built(course), name
        (course.root / name).write_bytes(before)
    course.gradebook.unlink()
    assert is_built(course) and not is_built(course, with_gradebook=True)
