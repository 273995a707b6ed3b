"""Times `pegboard grade` beside stock nbgrader on every lesson, and otter-grader too on nbgrader's ps1.

The others only run the code and score it. `pegboard grade` also confines it, and writes the feedback pages.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbgrader
from kits import LESSONS, Kit, Marks, compile_kit, marks_in, seconds, write_class

from autograder.course import ENGINE
from autograder.grading.workers import cores
from autograder.notebooks.cells import grade_id, is_test, role
from autograder.notebooks.released import read_lesson

ORDINARY = "ps1"
WITH_TESTS = "problem1.ipynb"  # its other notebook is all marked by hand
EXAMPLES = Path(nbgrader.__file__).parent / "docs/source/user_guide"
NBGRADER = Path(sys.executable).with_name("nbgrader")


def stock_course(folder: Path, source: Path) -> Path:
    """A course that knows nothing of the kit."""
    shutil.copytree(source, folder / "source" / source.name)
    seconds(folder, NBGRADER, "generate_assignment", source.name)
    return folder


def lesson_row(kit: Kit, lesson: str, size: int, for_stock: int) -> None:
    """Stock nbgrader runs the notebooks with their self-checks. Its cost is the same for each hand-in."""
    download = kit.course.root / lesson
    write_class(kit.course, lesson, range(size), download)
    kit.run(f"collect {lesson} {lesson}")
    ours = kit.run(f"grade {lesson}") / size
    stock = stock_course(kit.course.root.with_name(lesson), kit.course.root / "source" / lesson)
    for student in sorted(download.iterdir())[:for_stock]:
        shutil.copytree(student, stock / "submitted" / student.name / lesson)
    show(lesson, "nbgrader", ours, seconds(stock, NBGRADER, "autograde", lesson) / for_stock)


def hand_in(submitted: Path, size: int) -> None:
    """The example's two students, in turn. A comment makes each file unique, so that each is graded."""
    for number in range(size):
        student = f"student-{number + 1:02}"
        original = EXAMPLES / "submitted" / ("bitdiddle", "hacker")[number % 2] / ORDINARY
        for path in shutil.copytree(original, submitted / student / ORDINARY).glob("*.ipynb"):
            notebook = json.loads(path.read_bytes())
            empty: dict[str, object] = {"metadata": {}, "outputs": [], "execution_count": None}
            notebook["cells"].append(empty | {"cell_type": "code", "source": f"# {student}"})
            path.write_text(json.dumps(notebook), encoding="utf-8")


def with_otter(otter: Path, stock: Path) -> tuple[float, Marks]:
    """Each test cell becomes a test of otter's. `otter run` starts no container, and gets every core."""
    (stock / "tests").mkdir()
    for cell in filter(is_test, read_lesson(EXAMPLES / "source" / ORDINARY / WITH_TESTS)["cells"]):
        # A doctest has a copy of the notebook's names, but one of these tests deletes a name itself.
        suite = {
            "type": "doctest",
            "cases": [{"code": f">>> exec({cell['source']!r}, squares.__globals__)\n"}],
        }
        test = {"name": grade_id(cell), "points": role(cell)["points"], "suites": [suite]}
        (stock / f"tests/{grade_id(cell)}.py").write_text(
            f"OK_FORMAT = True\ntest = {test}", encoding="utf-8"
        )
    seconds(stock, otter, "generate", "--output-path", "autograder.zip")
    folders, start = sorted(stock.glob(f"submitted/*/{ORDINARY}")), time.monotonic()
    command = otter, "run", "--autograder", stock / "autograder.zip", WITH_TESTS
    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(lambda folder: seconds(folder, *command), folders))
    return time.monotonic() - start, {
        (folder.parent.name, test["name"]): test["score"]
        for folder in folders
        for test in json.loads((folder / "results.json").read_bytes())["tests"]
        if "score" in test
    }


def ordinary_rows(folder: Path, size: int, otter: Path | None) -> None:
    kit = Kit(Path(sys.executable), folder, "--empty")
    shutil.copytree(EXAMPLES / "source" / ORDINARY, kit.course.root / "source" / ORDINARY)
    kit.run("build")
    hand_in(folder / "download", size)
    kit.run(f"collect {ORDINARY} {folder / 'download'}")
    ours, marks = kit.run(f"grade {ORDINARY}"), kit.marks(ORDINARY)
    stock = stock_course(folder / "stock", EXAMPLES / "source" / ORDINARY)
    hand_in(stock / "submitted", size)
    peers = {
        "nbgrader": (
            seconds(stock, NBGRADER, "autograde", ORDINARY),
            marks_in(stock / "gradebook.db", ORDINARY),
        )
    }
    if otter:
        peers["otter-grader"] = with_otter(otter.absolute(), stock)
    for peer, (theirs, their_marks) in peers.items():
        if not their_marks or their_marks.items() - marks.items():
            sys.exit(f"{peer} gave other marks: {sorted(their_marks.items() - marks.items())[:10]}")
        show(f"{ORDINARY}, the same in {len(their_marks)} cells", peer, ours / size, theirs / size)


def show(assignment: str, peer: str, ours: float, theirs: float) -> None:
    print(f"| {assignment} | {ours:.2f} | {peer} | {theirs:.2f} | {theirs / ours:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=16, help="the number of hand-ins")
    parser.add_argument("--for-stock", type=int, default=3, help="how many of a lesson's stock nbgrader gets")
    parser.add_argument("--lessons", nargs="*", default=LESSONS)
    parser.add_argument("--otter", type=Path, help="the program, in an environment of its own with ipykernel")
    options = parser.parse_args()
    compile_kit(ENGINE.parent)
    print("| Assignment | Seconds a hand-in | Peer | Its seconds | Times as fast |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        kit = Kit(Path(sys.executable), Path(scratch, "lessons"))
        for lesson in options.lessons:
            lesson_row(kit, lesson, options.size, options.for_stock)
        ordinary_rows(Path(scratch, "ordinary"), options.size, options.otter)


if __name__ == "__main__":
    main()
