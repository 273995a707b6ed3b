"""The real zip, in Gradescope's layout: setup.sh, then run_autograder, as root and without bubblewrap."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

import pytest

from autograder.commands.collect import collect
from autograder.commands.grade import grade
from autograder.course import Course, UserError
from autograder.gradescope.archive import write_autograder
from autograder.gradescope.packed import Manifest
from autograder.tournament.programme import programme
from classroom import games, outcomes_of, run, solved
from downloads import with_settings, zipped
from gradescope_service import Service
from own_lessons import answer, filled_in, lesson, own_course, points_cell
from writing import as_bytes, write_files

SETTINGS = """
[grading]
cpu = 1
[assignments."01-games"]
due = 2027-06-01T12:00:00Z
extensions = { "student-99" = 2027-06-02T12:00:00Z }
[tournament.scalability]
sizes = ["9x3", "10x4", "11x3"]
codes = 2
to_pass = 2
[tournament.learning]
samples = 20
[gradescope]
before_due = "feedback"
fixed_codes = 4
learning_codes = 1
"""
HIDDEN = "### BEGIN HIDDEN TESTS\nassert double(21) == 42\n### END HIDDEN TESTS"
DOUBLE = "def double(n):\n    return 2 * n"
FAULTY = {  # each is right only for 0
    "ordinary": {"faulty": "def double(n):\n    return n * n"},
    "tested": {
        "hanging": "def double(n):\n    while n: pass\n    return 0",
        "flooding": "def double(n):\n    while n: print('x' * 1000)\n    return 0",
    },
}
PYTEST_FILE = """
from sums import double
def test_zero():
    assert double(0) == 0
def test_three():
    assert double(3) == 6
"""
PLAYER = """
def solve(colors, length, chooser):
    assert length != 10, "too long"
    rao(colors, length, chooser)
"""
# It lists what it could reach. The paths and the port are filled in.
PRYING = """
import os, socket
def reached():
    deeds = {path: lambda path=path: open(path, "rb").read(1) for path in %r}
    deeds["results"] = lambda: open(%r, "a").close()
    deeds["parent"] = lambda: open(f"/proc/{os.getppid()}/environ", "rb").read(1)
    deeds["network"] = lambda: socket.create_connection(("127.0.0.1", %d)).close()
    found = []
    for name, deed in deeds.items():
        try:
            deed()
            found.append(name)
        except OSError:
            pass
    return found
"""


def mastermind(edits):
    return {"mastermind.ipynb": solved("01-games/mastermind", {"mastermind": edits})}


def zip_of(course, assignment):
    write_autograder(course, assignment, out := course.root.parent / f"{assignment}.zip")
    return out


@pytest.fixture(scope="module")
def kit_course(new_course):
    return new_course(SETTINGS)


@pytest.fixture(scope="module")
def games_zip(kit_course):
    done = run("pegboard", kit_course, "gradescope", "01-games", "--out", "../games.zip")
    assert "Autograder points: 85" in done.stdout and "the other 15 points" in done.stdout, done.stderr
    return kit_course.root.parent / "games.zip"


@pytest.fixture(scope="module")
def project_zip(kit_course):
    return zip_of(kit_course, "06-project")


@pytest.fixture(scope="module")
def teachers_course(tmp_path_factory):
    """One ordinary nbgrader assignment, and one that is graded by a pytest file."""
    files = {
        "source/ordinary/quiz.ipynb": lesson(
            answer("double", DOUBLE),
            points_cell("shown", 1, "assert double(0) == 0"),
            points_cell("hidden", 2, HIDDEN),
        ),
        "source/tested/sums.ipynb": lesson(answer("double", DOUBLE), points_cell("tests", 4)),
        "autograder/graders/tested/test_sums.py": PYTEST_FILE,
    }
    return own_course(tmp_path_factory.mktemp("teacher") / "course", files)


@pytest.fixture(scope="module")
def service(games_zip):
    """An image that the real setup.sh has built. It downloads Python and the packages."""
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("Gradescope runs an autograder as root, on Linux")
    with tempfile.TemporaryDirectory() as root:  # pytest's own folders are closed to other accounts
        os.chmod(root, 0o755)
        made = Service(Path(root), Path(os.environ.get("PEGBOARD_BASE_PYTHON", sys.executable)))
        made.unpack(games_zip)
        if not made.set_up() and "Failed to establish a new connection" in made.log:
            pytest.skip("setup.sh needs the network")
        assert "gets the same marks here" in made.log, made.log
        yield made


def graded_at_home(course, assignment, handins):
    """What `pegboard grade` makes of Gradescope's export of these hand-ins."""
    index, files = {}, {}
    for number, (student, own) in enumerate(handins.items(), start=5001):
        index[f"submission_{number}"] = {
            ":submitters": [{":name": student, ":sid": student}],
            ":created_at": "2027-05-01 09:00:00.000000000 Z",
        }
        files |= {f"submission_{number}/{name}": data for name, data in own.items()}
    export = write_files(
        course.root.parent, {"export.zip": zipped(files | {"submission_metadata.yml": index})}
    )
    collect(course, assignment, export / "export.zip")
    grade(course, assignment)
    return outcomes_of(course, assignment)


def same_in_both_places(service, course, assignment, handins):
    """The service's results, once each check is seen to have ended as it does at home."""
    at_home, found = graded_at_home(course, assignment, handins), {}
    for student, files in handins.items():
        found[student] = results = service.grade(files)
        home = at_home[student]
        assert results.standing == (home.mark if home.status == "graded" else home.status), results.shown()
        if home.status == "graded":
            tests = [(each.name, each.status == "passed") for each in results.tests]
            checks = [(f"{each.name}: {c.label}", c.passed) for each in home.notebooks for c in each.checks]
            assert [each for each in tests if "The checks of" not in each[0]] == checks
            assert sum(each.score for each in results.tests) == pytest.approx(results.score, abs=0.02)
    return found


def test_the_zip_holds_only_what_its_assignment_needs(kit_course, games_zip, project_zip):
    seed = (kit_course.state / "seed").read_bytes()
    for path, assignment in (games_zip, "01-games"), (project_zip, "06-project"):
        with ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        of_course = {name for name in files if name.startswith("course/")} - {"course/manifest.json"}
        assert all(f"/{assignment}/" in name for name in of_course)
        assert not [name for name in files if name.startswith("kit/autograder/graders")]
        assert not [name for name, data in files.items() if seed in data or b"student-99" in data]
        manifest = Manifest.model_validate_json(files["course/manifest.json"])
        assert set(manifest.seeds) == {
            f"graders {assignment} {each}" for each in kit_course.released(assignment)
        }
        assert bool(manifest.practice) == (assignment == "06-project")
    pins = dict(line.split("==") for line in files["requirements.txt"].decode().split())
    assert {"numpy", "pytest", "ipykernel"} <= pins.keys() and not {"jupyterlab", "nbgrader"} & pins.keys()
    practice = {code for each in manifest.practice if each.challenge == "fixed" for code in each.secrets}
    assert len(practice) == 4
    assert practice.isdisjoint(programme(kit_course, "final", live=False)[0].secrets)


def test_games_get_the_marks_that_they_get_at_home(service, kit_course, games_zip):
    service.unpack(games_zip)
    whole = as_bytes(games()["mastermind.ipynb"])
    bare = solved("01-games/mastermind")
    bare["cells"] = [each | {"metadata": {}} for each in reversed(bare["cells"])]
    handins = {
        "right": games(),
        "faulty": mastermind({"unused.remove(guess[place])": "pass"}),
        "damaged": {"work.zip": zipped({"folder/Untitled (1).ipynb": bare})},
        "cut-short": {"mastermind.ipynb": whole[: whole.index(b"def read_guess")]},
        "no-work": {"essay.pdf": "%PDF"},
    }
    found = same_in_both_places(service, kit_course, "01-games", handins)
    assert "Confinement: bubblewrap" not in service.log
    assert found["right"].score == 85 and 0 < found["faulty"].score < found["damaged"].score
    assert (
        "was found in" in found["damaged"].output
        and "lingo.ipynb was not handed in" in found["damaged"].output
    )
    for student in "cut-short", "no-work":
        assert "NO MARK" in found[student].output and not found[student].shows_total("after_due_date")


@pytest.mark.parametrize("name", ["ordinary/quiz", "tested/sums"])
def test_a_teachers_own_assignment_gets_the_marks_that_it_gets_at_home(service, teachers_course, name):
    assignment, stem = name.split("/")
    service.unpack(zip_of(teachers_course, assignment))
    handins = {
        student: {f"{stem}.ipynb": filled_in(teachers_course, name, {"double": source})}
        for student, source in FAULTY[assignment].items()
    }
    found = same_in_both_places(service, teachers_course, assignment, handins)
    assert [each.score for each in found.values()] == {"ordinary": [1], "tested": [2, 2]}[assignment]
    assert not any(each.shows_total() or f"{stem}:" in each.shown() for each in found.values())


@pytest.mark.parametrize(("without", "method"), [("", "Landlock"), ("Landlock", "another account")])
def test_prying_code_reaches_nothing(service, teachers_course, without, method):
    service.unpack(zip_of(teachers_course, "ordinary"))
    names = ["manifest.json", "solutions/ordinary/quiz.ipynb", "source/ordinary/quiz.ipynb"]
    paths = [str(service.home / "source/course" / name) for name in names]
    paths.append(str(service.root / "tmp/autograder.zip"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        prying = PRYING % (paths, str(service.home / "results/results.json"), server.getsockname()[1])
        source = f"{prying}\ndef double(n):\n    return 2 * n + len(reached())"
        results = service.grade(
            {"quiz.ipynb": filled_in(teachers_course, "ordinary/quiz", {"double": source})}, without
        )
        unconfined = subprocess.check_output([sys.executable, "-c", f"{prying}\nprint(len(reached()))"])
    assert f"Confinement: {method}" in service.log
    assert int(unconfined) == 7 and results.standing == 3


@pytest.mark.parametrize(
    ("setting", "source", "cause"),
    [
        ("minutes = 0.05", "import time; time.sleep(600)", "more than the 0.05 minutes"),
        (
            "memory_mb = 384",
            "hoard = [b'x' * 10**7 for _ in range(50)]; import time; time.sleep(20)",
            "more than the 384 MB",
        ),
    ],
    ids=["time", "memory"],
)
def test_work_is_stopped_within_the_services_limits(
    service, teachers_course, tmp_path, setting, source, cause
):
    copy = Course(shutil.copytree(teachers_course.root, tmp_path / "course"))
    course = with_settings(copy, f"[grading]\nmemory_mb = 4000\n[gradescope]\n{setting}")
    service.unpack(zip_of(course, "tested"))
    source = f"def double(n):\n    exec({source!r})"
    results = service.grade({"sums.ipynb": filled_in(course, "tested/sums", {"double": source})})
    assert results.standing == "needs attention" and cause in results.output


def test_the_image_is_not_built_if_the_model_answer_fares_worse_there(service, teachers_course, tmp_path):
    course = Course(shutil.copytree(teachers_course.root, tmp_path / "course"))
    write_files(course.graders("tested"), {"test_sums.py": f"import yaml\n{PYTEST_FILE}"})
    service.unpack(zip_of(course, "tested"))
    assert not service.check_model_answer()
    assert "No module named 'yaml'" in service.log and "gradescope.packages" in service.log


def test_an_assignment_that_cannot_be_confined_is_refused(teachers_course, tmp_path):
    copy = Course(shutil.copytree(teachers_course.root, tmp_path / "course"))
    with pytest.raises(UserError, match="ordinary can't be confined"):
        zip_of(with_settings(copy, "[grading]\nunconfined = ['ordinary']"), "ordinary")
    assert not list(tmp_path.glob("*.zip"))


def test_the_project_has_a_leaderboard(service, project_zip):
    service.unpack(project_zip)
    results = service.grade({"player.ipynb": solved("06-project/player", {"player": PLAYER})})
    assert results.standing == 0 and "The staff mark it by hand" in results.output, service.log
    fixed, rung, learning = results.leaderboard
    assert (fixed.name, fixed.order, learning.order) == ("Mean guesses at 8x8", "asc", "asc")
    assert 5 < fixed.value < 40 and 1 <= learning.value < 40
    assert f"solved 4 of 4, with {fixed.value:.2f} guesses" in results.shown()
    assert (rung.name, rung.value, rung.order) == ("Furthest rung of 3", 1, "desc")
    assert "too long" in results.shown() and "11x3" not in results.shown()
