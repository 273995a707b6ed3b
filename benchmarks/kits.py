"""A version of the kit with a course of its own, and made-up classes for it to grade."""

import compileall
import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
import tomllib
import venv
import zipfile
from pathlib import Path

from disguises import disguised
from nbgrader.api import Gradebook

from autograder.course import ENGINE, Course
from autograder.demo import made_up
from autograder.notebooks.cells import grade_id

SEED = "the same for every kit, so that their marks can be compared"
LESSONS = ["01-games", "02-baselines", "03-search", "04-scaling", "05-bias-learning"]
MISTAKES = {"01-games": made_up.GAMES, "02-baselines": made_up.BASELINES}

Marks = dict[tuple[str, str], float]  # by student and cell


def seconds(folder: Path, *command: str | Path) -> float:
    """How long a command takes. It must succeed, or only report that somebody needs attention."""
    start = time.monotonic()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode and "Needing attention" not in done.stdout:
        sys.exit(f"{command}\n{(done.stdout + done.stderr)[-2000:]}")
    return time.monotonic() - start


def marks_in(gradebook: Path, assignment: str) -> Marks:
    with Gradebook(f"sqlite:///{gradebook}") as book:
        parts = [part for each in book.assignment_submissions(assignment) for part in each.notebooks]
        return {(part.student.id, grade.name): grade.score for part in parts for grade in part.grades}


class Kit:
    def __init__(self, python: Path, folder: Path, *options: str) -> None:
        """The options are those of `pegboard init`."""
        self.python, self.course = python, Course(folder / "course")
        self.init_seconds = seconds(
            folder.parent, python, "-Pm", "autograder", "init", self.course.root, *options
        )
        (self.course.state / "seed").write_text(SEED, encoding="ascii")

    def run(self, command: str) -> float:
        return seconds(self.course.root, self.python, "-Pm", "autograder", *command.split())

    def marks(self, lesson: str) -> Marks:
        return marks_in(self.course.gradebook, lesson)


def write_class(course: Course, lesson: str, numbers: range, folder: Path) -> None:
    """A download in which no two hand-ins are the same, or draw the same secrets.

    Right work and the demo's mistakes take turns. In 01-games, every other hand-in has a design of answers/.
    """
    edits = [each for student, each in MISTAKES.get(lesson, {"": {}}).items() if student != made_up.HANGS]
    students = {
        f"made-up-{number:04}": edits[number % len(edits)]
        | {'"""\n    ': f'"""  # {number}\n    '}
        | {"self.length = length": f"self.length = length\n        random.randbytes({40 * number})"}
        for number in numbers
    }
    made_up.write_download(course, lesson, students, folder)
    for number in numbers[1::2] if lesson == "01-games" else ():
        for path in (folder / f"made-up-{number:04}").glob("*.ipynb"):
            _put_in_design(path, number // 2)


def _put_in_design(path: Path, number: int) -> None:
    answers = Path(__file__).with_name("answers") / f"{path.stem}.toml"
    designs = list(tomllib.loads(answers.read_text(encoding="utf-8"))["honest"].values())
    notebook = json.loads(path.read_bytes())
    [answer] = [cell for cell in notebook["cells"] if grade_id(cell) == path.stem]
    answer["source"] = disguised(designs[number % len(designs)], "Renamed, with new comments", number)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def python_of(commit: str, folder: Path) -> Path:
    """The Python of an environment with that commit's code and packages. Most are linked to this one's."""
    git = ["git", "-C", str(ENGINE.parent), "archive", "--format=zip", commit]
    zipfile.ZipFile(io.BytesIO(subprocess.check_output(git))).extractall(folder / "kit")
    compile_kit(folder / "kit")
    venv.create(folder / "venv", symlinks=True)
    (folder / "venv/share").symlink_to(Path(sys.prefix, "share"))  # nbconvert's templates
    [packages] = folder.glob("venv/lib/*/site-packages")
    # The packages are linked into the environment, since a confined child can see nothing outside it.
    (packages / "kit.pth").write_text(f"{folder / 'kit'}\n{folder / 'kit/course'}\n", encoding="utf-8")
    source, skipped = sysconfig.get_path("purelib"), shutil.ignore_patterns("*.pth")
    shutil.copytree(source, packages, ignore=skipped, copy_function=os.link, dirs_exist_ok=True)
    python, needs = folder / "venv/bin/python", folder / "kit/requirements.txt"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--requirement", needs], check=True)
    return python


def compile_kit(root: Path) -> None:
    """As pip does. A confined child can't save bytecode, and would compile the library at every start."""
    for package in "autograder", "course/pegboard":
        compileall.compile_dir(root / package, quiet=1)
