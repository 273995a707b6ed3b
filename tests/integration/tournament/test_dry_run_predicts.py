"""The same hand-ins go through `dry_run` in an unzipped handout and through a real event."""

import json
import shutil
import socket
import subprocess
import sys

import pytest

from autograder.authoring.handout import write_handout
from autograder.grading.confinement import confine
from autograder.hidden_choosers import write_samples
from autograder.tournament.entries import HandInReader
from autograder.tournament.event import Event
from classroom import cell, code_cell, hand_in, notebook, write_files
from pegboard import dry_run, play_series, read_programme

SETTINGS = """
[grading]
memory_mb = 200
[tournament]
challenges = ["fixed"]
fixed = { pegs = 5, colors = 4, codes = 2 }
scalability = { sizes = ["3x3", "4x4", "6x5"] }
learning = { pegs = 5, colors = 4, codes = 2, samples = 30 }
limits = { cpu = 4, guesses = 1100 }
"""


def solve(first="pass"):
    return f"""import itertools, os, sys
def solve(colors, length, chooser):
    {first}
    for code in itertools.product(colors, repeat=length):
        mm_score(code)"""


def project(answer=None, later=None, without=()):
    book = notebook("06-project/player", "assignments")
    if answer:
        cell(book, "player")["source"] = answer
    book["cells"] = [each for each in book["cells"] if each["id"] not in without]
    book["cells"] += [code_cell(later)] if later else []
    return {"player.ipynb": book}


def cases(laptop, port):
    """Each hand-in, whether it works, and words that its dry run must say."""
    table, module = {"table.json": "[]"}, {"mine.py": ""}
    elsewhere = write_files(laptop / "documents", table | module)
    there = repr(str(elsewhere / "table.json"))
    no_file = "will not have this file"
    return {
        "template": (project(), True, "Fixed size, 5x4: solved 5 of 5"),
        "broken-scratch": (project(solve(), later=solve("return")), True, "more than one cell defines solve"),
        "broken-answer": (project(solve("return"), later=solve()), False, "The one in the answer cell"),
        "later-cell": (project(later=solve("learned.clear()")), True, "the answer cell is as you got it"),
        "no-imports": (project(solve(), without=["set-up"]), True, "solved 5 of 5"),
        "named-file": (project(solve("open('table.json')")) | table, True, "with it: table.json"),
        "built-name": (
            project(solve("open(f'{chooser.name}.json')")) | {"uniform.json": "[]"},
            True,
            "with it: uniform.json",
        ),
        "lost-file": (project(solve("open('table.json')")), False, "FileNotFoundError"),
        "filled-later": (
            project(
                solve("assert TABLE") + "\nTABLE = {}\ndef fill(): TABLE[1] = 1",
                later="%time fill()\ninput()",
            ),
            True,
            "solved 5 of 5",
        ),
        "absolute": (
            project(solve(f"open({str(laptop / 'absolute/table.json')!r})")) | table,
            False,
            no_file,
        ),
        "absolute-pathlib": (
            project(solve(f"import pathlib; pathlib.Path({there}).read_text()")),
            False,
            no_file,
        ),
        "optional-file": (project(solve(f"os.path.exists({there}) and 1 / 0")), True, "solved 5 of 5"),
        "module-elsewhere": (
            project(solve(f"sys.path.append({str(elsewhere)!r}); import mine")),
            False,
            "mine",
        ),
        "scratch-file": (
            project(solve("import tempfile; open(tempfile.mkstemp()[1]).read()")),
            True,
            "5 of 5",
        ),
        "network": (
            project(solve(f"import socket; socket.create_connection(('127.0.0.1', {port}))")),
            False,
            "no network",
        ),
        "many-guesses": (
            project(solve("[mm_score([0] * length) for _ in range(1100)]")),
            False,
            "1,100 guesses",
        ),
        "much-memory": (project(solve("import time; a = b'x' * 2**28; time.sleep(9)")), False, "200 MB"),
        "reads-programme": (project(solve("assert programme.fixed_size == (length, 4)")), True, "5 of 5"),
    }


@pytest.fixture(scope="module")
def course(new_course):
    return new_course(SETTINGS)


@pytest.fixture(scope="module")
def handout(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop")
    write_handout(course, "06-project", folder / "handout.zip")
    shutil.unpack_archive(folder / "handout.zip", folder)
    return folder / "06-project"


def copy_of(handout, folder, files):
    shutil.copytree(handout, folder, ignore=shutil.ignore_patterns("pegboard"))
    return write_files(folder, files)


def test_a_player_passes_the_dry_run_exactly_when_it_works_at_the_event(course, handout):
    if warning := confine(course.root)[1]:
        pytest.skip(warning)
    with socket.create_server(("127.0.0.1", 0)) as server:
        teams = cases(handout.parent, server.getsockname()[1])
        reports = {}
        for name, (files, _, _) in teams.items():
            reports[name] = dry_run(copy_of(handout, handout.parent / name, files) / "player.ipynb")
            hand_in(course, name, files, "06-project")
        results = Event("trial", course=course).play().results
    at_event = {name: any(score.solved for score in rounds["fixed"]) for name, rounds in results.items()}
    assert at_event == {name: works for name, (_, works, _) in teams.items()}
    assert {name: report.works for name, report in reports.items()} == at_event
    assert {
        name: all(each.passed for each in report.outcomes) for name, report in reports.items()
    } == at_event
    assert [
        repr(reports[name]) for name, (*_, words) in teams.items() if words not in repr(reports[name])
    ] == []
    [page] = (course.state / "events/trial/reports").glob("broken-answer-*")
    assert "The one in the answer cell" in page.read_text("utf-8")


def test_the_handouts_samples_are_at_the_event_too(course, handout, tmp_path):
    write_samples(course)
    files = project(solve("open('test-1.txt'), open(f'test-{length - 3}.txt')"))
    entrant = HandInReader(course, "06-project").entrant_in("team", write_files(tmp_path, files))
    assert play_series(entrant.program, [(0, 0, 0, 0, 1)], 4)[0].solved


def test_a_package_that_only_the_laptop_has_fails_the_dry_run(handout, tmp_path):
    programme = json.loads((handout / "programme.json").read_bytes())
    assert {"numpy", "psutil"} <= set(programme["packages"])
    programme["packages"].remove("psutil")
    folder = copy_of(
        handout, tmp_path / "laptop", project(solve("import psutil")) | {"programme.json": programme}
    )
    report = dry_run(folder / "player.ipynb")
    assert not report.works and "machine has no package 'psutil'" in repr(report)


def test_the_dry_run_plays_the_courses_ladder_and_the_test_choosers(handout, tmp_path):
    programme = json.loads((handout / "programme.json").read_bytes()) | {
        "challenges": ["scalability", "learning"]
    }
    player = project(solve("assert chooser.name != 'test-3' and length < 6"))
    files = player | {"programme.json": programme, "test-3.txt": "ABCDA\nBBBBB", "test-4.txt": "AB"}
    report = dry_run(copy_of(handout, tmp_path / "laptop", files) / "player.ipynb")
    failed = [each.label.split(":")[0] for each in report.outcomes if not each.passed]
    assert failed == ["Scalability, 6x5", "Learning, test-3", "Learning, test-4"]
    assert report.works and "4x4: solved 5 of 5" in repr(report)
    assert "Fixed size" not in repr(report) and "no-repeats" not in repr(report)


@pytest.mark.parametrize(
    "edit", [{"limits": {"cpu": -1}}, {"fixed_size": [5]}, {"challenges": []}, {"to_pass": "4"}]
)
def test_a_damaged_programme_is_named(handout, tmp_path, edit):
    write_files(tmp_path, {"programme.json": json.loads((handout / "programme.json").read_bytes()) | edit})
    with pytest.raises(ValueError, match="programme.json is damaged .* Take it from the handout again"):
        read_programme(tmp_path / "programme.json")


def test_both_notebooks_run_from_the_handout_at_the_courses_sizes(course, handout):
    write_files(handout, {"test-1.txt": "0 1 2 3 0\n" * 30})
    script = """
import json, sys
sys.modules["autograder"] = None  # students don't have it
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for name in "player", "report":
    for cell in json.load(open(f"{name}.ipynb"))["cells"]:
        if cell["cell_type"] == "code":
            shell.run_cell("".join(cell["source"]), store_history=True).raise_error()
print(shell.user_ns["programme"]._repr_markdown_())
print([(row.pegs, row.colors) for row in shell.user_ns["fixed"].itertuples()])
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=handout, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for words in (
        "2 uniform codes at 5x4 | yes",
        "| 1,100 |",
        "5x4: solved 5 of 5",
        "[(5, 4), (5, 4), (5, 4)]",
    ):
        assert words in done.stdout
    assert "8x8" not in done.stdout + (handout / "player.ipynb").read_text("utf-8")
