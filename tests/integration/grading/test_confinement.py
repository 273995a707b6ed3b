"""A confined child sees Python and `pegboard`, and nothing of the instructor's."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.grading.confinement import confine
from classroom import ROOT, games, write_files
from pegboard import secret_words

WORD = secret_words(4)[0]

# Run by the Python of the install under test: asks a child what it can reach, with and without confinement.
SURVEY = '''
import json, sys
from pathlib import Path
import autograder, pegboard
from autograder.grading.confinement import confine
from pegboard.checks.subject import Subject
from pegboard.running.child import Sandbox
from pegboard.running.program import Program

LOOK = """
import os, socket
def look(paths, port):
    import numpy, pegboard
    seen = [path for path in paths if os.path.exists(path)]
    seen += ["network"] if socket.socket().connect_ex(("127.0.0.1", port)) == 0 else []
    seen += ["environment"] if "A_TOKEN" in os.environ else []
    return seen, pegboard.secret_words(4)[0]
"""
engine = Path(autograder.__file__).parent
paths = [*sys.argv[2:], str(engine / "__init__.py"), *map(str, engine.rglob("mastermind.*"))]
command, warning, _ = confine(Path.cwd())
found = {}
for name, sandbox in ("open", Sandbox()), ("confined", Sandbox(command)):
    with Subject(Program(LOOK, "look"), "", sandbox) as subject:
        found[name] = subject.call(paths, int(sys.argv[1]))
print(json.dumps(found | {"paths": paths, "warning": warning, "engine": str(engine)}))
'''

READ_THE_KIT = """
import autograder, numpy, pathlib
from autograder.commands.doctor import within_reach
from autograder.grading.confinement import confine

confinement = confine(pathlib.Path.cwd())
paths = [autograder.__file__, numpy.__file__]
reached = within_reach(confinement, paths)
print(confinement.method, [path in reached for path in paths])
"""


@pytest.fixture(scope="module")
def bubblewrap():
    if warning := confine(ROOT)[1]:
        pytest.skip(warning)


def assert_confined(python, root):
    other = write_files(root / "course/state/submitted/other/01-games", games())
    private = ["course/state/seed", "course/state/gradebook.db", "autograder/graders/01-games/lingo.py"]
    private += [f"{room}/01-games/lingo.ipynb" for room in ("source", "solutions")]
    paths = [*(root / name for name in private), other / "lingo.ipynb", ROOT / "source", ROOT / "solutions"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = [python, "-P", "-c", SURVEY, str(server.getsockname()[1]), *paths]
        result = subprocess.run(command, cwd=root, env=os.environ | {"A_TOKEN": "x"}, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    found = json.loads(result.stdout)
    assert found["open"] == [[*found["paths"], "network"], WORD], "unconfined, all is there to be seen"
    assert (found["warning"], found["confined"]) == ("", [[], WORD])
    return Path(found["engine"])


def test_installed_editable(bubblewrap, course):
    assert assert_confined(sys.executable, course.root) == ROOT / "autograder"


def test_installed_as_a_wheel(bubblewrap, tmp_path):
    """The new environment borrows this one's packages, so that nothing is downloaded."""

    def succeed(*command, folder=tmp_path, **options):
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    succeed(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, folder=ROOT)
    succeed(sys.executable, "-m", "venv", "--without-pip", "env")
    python, [wheel] = tmp_path / "env/bin/python", tmp_path.glob("*.whl")
    succeed(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    for path in Path(site.getsitepackages()[0]).iterdir():
        if "pegboard" not in path.name and not (packages / path.name).exists():
            if path.name.startswith("numpy"):  # which a confined child must see, so it can't be a link
                shutil.copytree(path, packages / path.name)
            else:
                (packages / path.name).symlink_to(path)
    (tmp_path / "env/share").symlink_to(Path(sys.prefix, "share"))
    root = tmp_path / "course"
    not_activated = os.environ | {"PATH": os.defpath}
    succeed(python.with_name("pegboard"), "init", root, env=not_activated)
    assert root.stat().st_mode & 0o077 == 0, "other accounts can't read the answers"
    assert not (root / "autograder/cli.py").exists(), "a course owns its graders, but not the engine"
    assert assert_confined(python, root) == packages / "autograder"
    report = succeed(python.with_name("pegboard"), "grade", "01-games", "--student", "other", folder=root)
    assert "85 of 100" in report
    without_bwrap = os.environ | {"PATH": str(python.parent)}
    surveyed = succeed(python, "-P", "-c", READ_THE_KIT, folder=root, env=without_bwrap)
    assert surveyed == "Landlock [False, True]\n", "the kit is hidden among the packages that are shown"
