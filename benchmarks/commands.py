"""Times the kit's commands and the grading of every lesson, beside an earlier commit and stock nbgrader.

Both kits run with the same seed and the same hand-ins, and must give every
student the same mark in every cell. Run this in a clone, as the other kit is taken from its history.
"""

import argparse
import compileall
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
import zipfile
from collections.abc import Iterator
from pathlib import Path

import psutil
from nbgrader.api import Gradebook

from autograder.course import ENGINE, Course
from autograder.demo import made_up

SEED = "the same for both kits, so that their marks can be compared"
LESSONS = ["01-games", "02-baselines", "03-search", "04-scaling", "05-bias-learning"]
TARGETS = {
    "grade 01": 1.5,
    "grade 0": 2,
    "build": 4,
    "handout": 3,
    "verify": 2,
    "bench": 2,
}  # against 487abcd
STOCK = '\ndel c.Autograde["exporter_class"]\n'  # for nbgrader_config.py

Marks = dict[tuple[str, str], float]  # by student and cell


def seconds(folder: Path, *command: str | Path) -> float:
    start = time.monotonic()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if "Traceback" in done.stderr or done.returncode > 1:  # 1 may only mean that somebody needs attention
        sys.exit(f"{command}\n{(done.stdout + done.stderr)[-2000:]}")
    return time.monotonic() - start


class Kit:
    """One version of the kit, with a course of its own making."""

    def __init__(self, python: Path, folder: Path) -> None:
        self._command = python, "-P", "-m", "autograder"
        self.course = Course(folder / "course")
        self.init_seconds = seconds(folder.parent, *self._command, "init", self.course.root)
        (self.course.state / "seed").write_text(SEED, encoding="ascii")

    def run(self, command: str) -> float:
        return seconds(self.course.root, *self._command, *command.split())

    def marks(self, lesson: str) -> Marks:
        with Gradebook(f"sqlite:///{self.course.gradebook}") as book:
            parts = [part for each in book.assignment_submissions(lesson) for part in each.notebooks]
            return {(part.student.id, grade.name): grade.score for part in parts for grade in part.grades}


def hand_ins(lesson: str, first: int, count: int) -> dict[str, made_up.Edits]:
    """Right work and the demo's mistakes in turn. No two are the same, or draw the same secrets."""
    kinds = {"01-games": made_up.GAMES, "02-baselines": made_up.BASELINES}.get(lesson, {"right": {}})
    edits = [each for student, each in kinds.items() if student != made_up.HANGS]
    return {
        f"made-up-{number:04}": edits[number % len(edits)]
        | {'"""\n    ': f'"""  # {number}\n    '}
        | {"self.length = length": f"self.length = length\n        random.randbytes({40 * number})"}
        for number in range(first, first + count)
    }


def steps(kits: list[Kit], lessons: list[str], sizes: list[int]) -> Iterator[tuple[str, str]]:
    """Each step's label and command, after what it needs has been put in place."""
    yield from (("build, unchanged", "build"), ("doctor", "doctor"), ("samples", "samples"))
    for lesson in lessons:
        yield f"verify {lesson}", f"verify {lesson}"
        for number, size in enumerate(sizes):
            for kit in kits:
                work = hand_ins(lesson, sum(sizes[:number]), size)
                made_up.write_download(kit.course, lesson, work, kit.course.root / f"{lesson}-{number}")
            yield f"collect {lesson}, {size} hand-ins", f"collect {lesson} {lesson}-{number}"
            yield f"grade {lesson}, {size} hand-ins", f"grade {lesson}"
    for command in (
        "grade",
        "status",
        "similar --out pairs",
        "report --out class.html",
        "packets --out packets",
    ):
        yield f"{command.split()[0]} {lessons[0]}, after grading", f"{command} {lessons[0]}"
    yield "export", "export --out marks.csv"
    yield "handout 01-games", "handout 01-games --out handout.zip"
    yield "gradescope 01-games", "gradescope 01-games --out autograder.zip"
    for run in "first", "second":
        yield (
            f"bench of the staff player, {run} run",
            "bench solutions/reference --pegs 8 --colors 8 --games 1",
        )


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


def stock_seconds(kit: Kit, lesson: str) -> float:
    """For stock nbgrader to execute one hand-in."""
    root = shutil.copytree(kit.course.root, kit.course.root.with_name(f"stock-{lesson}"))
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(STOCK)
    nbgrader = Path(sys.executable).with_name("nbgrader")
    return seconds(root, nbgrader, "autograde", lesson, "--student", "made-up-0000", "--force")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default="487abcd", metavar="COMMIT")
    parser.add_argument("--sizes", type=int, nargs="+", default=[2, 30], help="of the classes")
    parser.add_argument("--lessons", nargs="+", default=LESSONS)
    parser.add_argument("--only", default="", help="a regular expression for the steps to time")
    parser.add_argument("--stock", action="store_true", help="also time stock nbgrader on one hand-in")
    options = parser.parse_args()
    compile_kit(ENGINE.parent)
    print(f"{os.cpu_count()} cores, with a load of {psutil.getloadavg()[0]:.1f} beforehand\n")
    print(f"| Step | Seconds | At {options.against} | Times as fast | Target |\n|---|---|---|---|---|")
    # The folder is beside the packages, as a link can't cross to another disk.
    with tempfile.TemporaryDirectory(dir=sys.prefix) as scratch:
        ours = Kit(Path(sys.executable), Path(scratch, "ours"))
        theirs = Kit(python_of(options.against, Path(scratch, "other")), Path(scratch, "theirs"))
        show("init", ours.init_seconds, theirs.init_seconds)
        for label, command in steps([ours, theirs], options.lessons, options.sizes):
            if re.search(options.only, label) or command.startswith("collect"):
                show(label, ours.run(command), theirs.run(command))
        for lesson in options.lessons:
            if ours.marks(lesson) != theirs.marks(lesson):
                sys.exit(f"{options.against} gave other marks in {lesson}")
            if options.stock:
                print(
                    f"| stock nbgrader, one hand-in of {lesson} | {stock_seconds(ours, lesson):.1f} | | | |"
                )
    print("\nThe marks are the same.")


def show(label: str, ours: float, theirs: float) -> None:
    is_aimed_at = "after grading" not in label and "first run" not in label
    target = next((ratio for start, ratio in TARGETS.items() if label.startswith(start) and is_aimed_at), "")
    print(f"| {label} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} | {target} |", flush=True)


if __name__ == "__main__":
    main()
