"""Times every command and lesson, and the students' checks and boards, beside an earlier commit.

Both kits get the same seed and hand-ins, and must give every student the same mark in every cell.
Run this in a clone, as the other kit is taken from its history. canvas.py times the option --canvas.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import nbformat
import psutil
from kits import LESSONS, Kit, compile_kit, python_of, seconds, write_class

from autograder.cli import STEPS
from autograder.course import ENGINE
from autograder.demo import made_up

ONE = "made-up-0000"
AFTER_GRADING = [
    "grade {lesson}",
    "status",
    "similar {lesson} --out pairs-{size}",
    "report {lesson} --out class-{size}.html",
    "packets {lesson} --out packets-{size}",
    "quiz {lesson} --out quiz-{size}",
    "import-marks {lesson} marks.csv",
    "export --out marks-{size}.csv",
    "log",
]
DECISIONS = [
    f"retime {{lesson}} {ONE} 2027-02-01T12:00Z",
    f"correct {{lesson}} {ONE} {{correction}}",
    "grade {lesson}",  # after which the marks by hand wait to be confirmed
    f"confirm {{lesson}} {ONE}",
    f"adjust {{lesson}} {ONE} --points 1 --why effort",
    f"withdraw {{lesson}} {ONE}",
    f"excuse {{lesson}} {ONE}",
    f"drop {ONE}",
    "undo",
    "recover",
]
WITH_NO_CLASS = ["build", "doctor", "seed", "upgrade", "samples"]
BENCH = "bench solutions/reference --pegs 8 --colors 8 --games 1"
# Each lesson's own checks and boards are small. These are the largest that a student can ask for.
LARGE_BOARDS = [
    "from baselines import rao\nfrom pegboard import mastermind_board, watch",
    "mastermind_board(length=20, colors=36)",
    "watch(rao, pegs=100, colors=100)",
]
IN_A_NOTEBOOK = {"self-checks": r"^check\(", "boards": r"^(\w+_board|watch)\("}


def steps(kits: list[Kit], lessons: list[str], sizes: list[int]) -> Iterator[tuple[str, str]]:
    """Each step's label and command, after what it needs has been put in place."""
    yield from ((command, command) for command in WITH_NO_CLASS)
    yield "handout 01-games", "handout 01-games --out handout.zip"
    yield "gradescope 01-games", "gradescope 01-games --out autograder.zip"
    for cache in ENGINE.parent.glob("solutions/reference/__pycache__/numba-*/"):
        shutil.rmtree(cache)
    yield from ((f"bench of the staff player, {run} run", BENCH) for run in ("first", "second"))
    for lesson in lessons:
        yield f"verify {lesson}", f"verify {lesson}"
        for before, size in zip([0, *sizes], sizes, strict=False):
            for kit in kits:
                ids = [f"made-up-{number:04}" for number in range(size)]
                (kit.course.root / "roster.csv").write_text("\n".join(["id", *ids]), encoding="ascii")
                write_class(kit.course, lesson, range(before, size), kit.course.root / f"{lesson}-{size}")
            if lesson == lessons[0]:
                yield f"roster of {size}", "roster roster.csv"
            yield f"collect {lesson}, {size - before} hand-ins", f"collect {lesson} {lesson}-{size}"
            yield f"grade {lesson}, {size - before} hand-ins", f"grade {lesson}"
            if lesson == "01-games":
                yield from class_steps(kits, lesson, size)
    projects = {ONE: made_up.PROJECTS["student-01"], "made-up-0001": made_up.PROJECTS["student-03"]}
    for kit in kits:
        made_up.write_download(kit.course, "06-project", projects, kit.course.root / "projects")
    yield "collect 06-project, 2 hand-ins", "collect 06-project projects"
    yield "tournament, a dry run of 2 entries", "tournament --event dry-run-1"
    yield "new", "new 07-loops"
    yield "demo", "demo ../demo"


def class_steps(kits: list[Kit], lesson: str, size: int) -> Iterator[tuple[str, str]]:
    students = [f"made-up-{number:04}" for number in range(size)]
    marks = ["id,cell,points", *(f"{each},{cell},1" for each in students for cell in ("mastermind", "lingo"))]
    for kit in kits:
        (kit.course.root / "marks.csv").write_text("\n".join(marks), encoding="ascii")
    for command in AFTER_GRADING:
        yield f"{command.split()[0]}, after grading {size}", command.format(lesson=lesson, size=size)


def changes_to_marks(kits: list[Kit], lesson: str) -> Iterator[tuple[str, str]]:
    """These come after the kits' marks have been compared."""
    [correction, *_] = (ENGINE.parent / "solutions" / lesson).glob("*.ipynb")
    for command in DECISIONS:
        yield command.split()[0], command.format(lesson=lesson, correction=correction)
    for kit in kits:
        master = kit.course.root / "source/02-baselines/baselines.ipynb"
        master.write_bytes(master.read_bytes().replace(b"Baseline 1:", b"Baseline one:"))
    yield "build, after an edit", "build"


def in_jupyter(kit: Kit, folder: str, name: str, cells: list[str] | None = None) -> dict[str, float]:
    """The kernel's seconds for each kind of cell in a notebook, or in these cells beside it."""
    path = kit.course.root / folder / f"{name}.ipynb"
    if cells:
        nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), path)
    done = kit.course.root.with_name("executed.ipynb")
    options = "--to", "notebook", "--execute", "--allow-errors", "--output", done
    seconds(path.parent, kit.python, "-m", "nbconvert", *options, path)
    totals = dict.fromkeys(IN_A_NOTEBOOK, 0.0)
    for cell in nbformat.read(done, as_version=4).cells:
        for kind, pattern in IN_A_NOTEBOOK.items():
            if cell.cell_type == "code" and re.search(pattern, cell.source, re.MULTILINE):
                if errors := [each.evalue for each in cell.outputs if each.output_type == "error"]:
                    sys.exit(f"{path}: {errors[0]}")
                times = cell.metadata.execution
                start, end = times["iopub.status.busy"], times["iopub.status.idle"]
                totals[kind] += (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()
    if cells:
        path.unlink()
    return totals


def notebooks(kit: Kit, lessons: list[str]) -> Iterator[tuple[str, str, str, list[str] | None]]:
    """A label, and the arguments of `in_jupyter`."""
    for lesson in lessons:
        for name in kit.course.released(lesson):
            yield f"solved {name}.ipynb", f"solutions/{lesson}", name, None
    yield "the largest sizes", "solutions/06-project", "large", LARGE_BOARDS


def has(kit: Kit, command: str) -> bool:
    asked = [kit.python, "-Pm", "autograder", command.split()[0], "--help"]
    return subprocess.run(asked, capture_output=True).returncode == 0


def show(label: str, ours: float, theirs: float | None) -> None:
    other = f"{theirs:.2f} | {theirs / ours:.1f}" if theirs else "|"
    print(f"| {label} | {ours:.2f} | {other} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default="487abcd", metavar="COMMIT")
    parser.add_argument("--sizes", type=int, nargs="+", default=[2, 32], help="to which each class grows")
    parser.add_argument("--lessons", nargs="+", default=LESSONS)
    parser.add_argument("--only", default="", help="a regular expression for the labels to time")
    options = parser.parse_args()
    compile_kit(ENGINE.parent)
    print(f"{os.cpu_count()} cores, with a load of {psutil.getloadavg()[0]:.1f} beforehand\n")
    print(f"| Step | Seconds | At {options.against} | Times as fast |\n|---|---|---|---|")
    untimed = {name for each in STEPS for name in each.step.commands} - {"init"}
    # The folder is beside the packages, as a link can't cross to another disk.
    with tempfile.TemporaryDirectory(dir=sys.prefix) as scratch:
        ours = Kit(Path(sys.executable), Path(scratch, "ours"))
        theirs = Kit(python_of(options.against, Path(scratch, "other")), Path(scratch, "theirs"))
        show("init", ours.init_seconds, theirs.init_seconds)

        def time_each(labelled: Iterator[tuple[str, str]]) -> None:
            for label, command in labelled:
                if re.search(options.only, label) or command.startswith(("collect", "roster")):
                    show(label, ours.run(command), theirs.run(command) if has(theirs, command) else None)
                    untimed.discard(command.split()[0])

        for label, folder, name, cells in notebooks(ours, options.lessons):
            if re.search(options.only, f"{' '.join(IN_A_NOTEBOOK)} of {label}"):
                now, before = (in_jupyter(kit, folder, name, cells) for kit in (ours, theirs))
                for kind in filter(now.__getitem__, now):
                    show(f"{kind} of {label}", now[kind], before[kind])
        time_each(steps([ours, theirs], options.lessons, options.sizes))
        for lesson in options.lessons:
            if different := ours.marks(lesson).items() ^ theirs.marks(lesson).items():
                sys.exit(f"{options.against} gave other marks in {lesson}: {sorted(different)[:10]}")
        time_each(changes_to_marks([ours, theirs], options.lessons[0]))
    print(f"\nThe marks are the same. Not timed: {', '.join(sorted(untimed)) or 'nothing'}.")


if __name__ == "__main__":
    main()
