"""Times `packets`, `report` and `quiz` beside `pegboard grade`, and the first two for ten times the class.

No two hand-ins are the same. Three in four are the answers in answers/, each under new names, and the rest
have the demo's mistakes. The larger class is not graded. It gets copies of the smaller one's results, each
with its own code in the notebook.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from autograder.commands.collect import collect
from autograder.commands.import_marks import import_marks
from autograder.commands.opening import opened, peek
from autograder.commands.setting_up import new_course
from autograder.course import Course
from autograder.demo import made_up
from autograder.grading.results import ResultCache
from autograder.lms.tables import write_table
from autograder.notebooks.cells import Notebook, grade_id

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from benchmarks.disguises import disguised  # noqa: E402

ASSIGNMENT = "01-games"
NOTEBOOKS = ("mastermind", "lingo")  # each has one answer cell, whose id is its name
MARKERS = 6
COMMANDS = {
    "packets": ["--out", "packets", "--split", str(MARKERS), "--all"],
    "report": ["--out", "report.html"],
}


class Cost(NamedTuple):
    elapsed: float
    cpu: float  # without that of the workers of `grade` and `quiz`


def measured(course: Course, command: str, *arguments: str) -> Cost:
    program, start = Path(sys.executable).with_name("pegboard"), time.monotonic()
    process = subprocess.Popen(
        [program, command, ASSIGNMENT, *arguments], cwd=course.root, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"pegboard {command} failed")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime)


def with_answer(path: Path, name: str, source: str) -> Notebook:
    """The notebook in this file, with another answer."""
    notebook: Notebook = json.loads(path.read_bytes())
    [answer] = [cell for cell in notebook["cells"] if grade_id(cell) == name]
    answer["source"] = source
    return notebook


def marked_class(folder: Path, size: int) -> Course:
    """A class whose hand-ins are collected and marked by hand, but not graded."""
    course, students = new_course(folder), made_up.class_of(size)
    made_up.write_download(course, ASSIGNMENT, students, folder / "download")
    varied = [student for number, student in enumerate(students) if number % 4]
    for name in NOTEBOOKS:
        answers = tomllib.loads((ROOT / f"benchmarks/answers/{name}.toml").read_text(encoding="utf-8"))
        for seed, (student, source) in enumerate(zip(varied, cycle(answers["honest"].values()))):
            path = folder / "download" / student / f"{name}.ipynb"
            notebook = with_answer(path, name, disguised(source, "Renamed, with new comments", seed))
            path.write_text(json.dumps(notebook), encoding="utf-8")
    collect(course, ASSIGNMENT, folder / "download")
    rows = [
        [student, name, 2, "Fine", f"marker-{number % MARKERS}", f"Remark {number % 20} (2)"]
        for number, student in enumerate(students)
        for name in NOTEBOOKS
    ]
    write_table(folder / "marks.csv", [["id", "cell", "points", "comment", "marker", "items"], *rows])
    import_marks(course, ASSIGNMENT, [folder / "marks.csv"])
    return course


def copy_results(graded: Course, course: Course) -> None:
    known, wanted = ResultCache(graded, ASSIGNMENT), ResultCache(course, ASSIGNMENT)
    for party, model in zip(peek(course, ASSIGNMENT), cycle(peek(graded, ASSIGNMENT))):
        for version, like in zip(party.versions, model.versions, strict=True):
            name, result = version.notebook, known.get(like)
            assert result
            sent = json.loads((course.root / "download" / party.id / f"{name}.ipynb").read_bytes())
            [source] = [cell["source"] for cell in sent["cells"] if grade_id(cell) == name]
            wanted.put(version, result, with_answer(known.notebook_file(like), name, source))
    with opened(course, ASSIGNMENT):
        pass  # this writes the feedback pages, as `pegboard grade` would have


def costs(course: Course) -> dict[str, Cost]:
    return {command: measured(course, command, *arguments) for command, arguments in COMMANDS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300, help="of the class that is graded")
    parser.add_argument("--times", type=int, default=10, help="how much larger the other is (0 for none)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        course = marked_class(Path(scratch, "small"), options.size)
        grading, small = measured(course, "grade"), costs(course)
        print(f"At {options.size:,} hand-ins, `pegboard grade` took {grading.elapsed:.0f} seconds.\n")
        print("| Command | Seconds | Share of `grade` | CPU seconds |\n|---|---|---|---|")
        for name, cost in small.items():
            share = cost.elapsed / grading.elapsed
            print(f"| `{name}` | {cost.elapsed:.1f} | {share:.0%} | {cost.cpu:.1f} |")
        quiz = measured(course, "quiz", "--out", "quiz")
        print(
            f"| `quiz` (target: under 100%) | {quiz.elapsed:.1f} | {quiz.elapsed / grading.elapsed:.0%} | |"
        )
        sheets = json.loads((course.root / "quiz/questions.json").read_bytes()).values()
        different = {json.dumps(each) for each in sheets}
        print(f"\n{len(sheets)} students have a quiz, and {len(different)} of those differ.\n", flush=True)
        if options.times:
            larger = marked_class(Path(scratch, "large"), options.size * options.times)
            copy_results(course, larger)
            print(f"| At {options.size * options.times:,} hand-ins | CPU seconds | Ratio |\n|---|---|---|")
            for name, cost in costs(larger).items():
                print(f"| `{name}` | {cost.cpu:.1f} | {cost.cpu / small[name].cpu:.1f} |")


if __name__ == "__main__":
    main()
