"""Compares the CPU time and memory of the commands that handle marks, for two sizes of class.

A third of the class works in teams of two. Only the first few hand-ins are really graded. The others get
copies of those results, which cost as much to read as their own would.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from autograder.commands.grade import grade_parties
from autograder.commands.opening import opened
from autograder.commands.roster import import_roster
from autograder.commands.setting_up import new_course
from autograder.course import Course
from autograder.demo import made_up
from autograder.grading.results import ResultCache
from autograder.lms.tables import write_table
from autograder.notebooks.cells import is_answer

ASSIGNMENT = "01-games"
REALLY_GRADED = 7
SETTINGS = f"""[assignments."{ASSIGNMENT}"]
teams = true
due = 2027-02-01T12:00:00Z
late_penalty = 10
"""


class Cost(NamedTuple):
    cpu: float
    megabytes: float


def measured(course: Course, *arguments: str) -> Cost:
    program = Path(sys.executable).with_name("pegboard")
    process = subprocess.Popen([program, *arguments], cwd=course.root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"pegboard {arguments[0]} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def write_class(folder: Path, size: int) -> None:
    """Import a roster, and write a download in which each team's second member has sent nothing."""
    course, students = new_course(folder, SETTINGS), made_up.class_of(size)
    ids = list(students)
    teams = {student: f"Team {number // 2}" for number, student in enumerate(ids[: size // 3])}
    write_table(course.root / "roster.csv", [["id", "team"], *([each, teams.get(each, "")] for each in ids)])
    import_roster(course, course.root / "roster.csv")
    silent = set(ids[1 : size // 3 : 2])
    senders = {student: edits for student, edits in students.items() if student not in silent}
    made_up.write_download(course, ASSIGNMENT, senders, course.root / "download")


def give_results(course: Course) -> None:
    with opened(course, ASSIGNMENT) as session:
        outcomes, cache = session.outcomes[ASSIGNMENT], ResultCache(course, ASSIGNMENT)
        grade_parties(session, ASSIGNMENT, outcomes[:REALLY_GRADED], force=False)
        for outcome, model in zip(outcomes[REALLY_GRADED:], cycle(outcomes[:REALLY_GRADED]), strict=False):
            for version, graded in zip(outcome.versions, model.versions, strict=True):
                result = cache.get(graded)
                assert result
                notebook = json.loads(cache.notebook_file(graded).read_bytes())
                for cell in filter(is_answer, notebook["cells"]):  # so that no two answers are the same
                    cell["source"] = "".join(cell["source"]) + f"\n# {outcome.id}"
                cache.put(version, result, notebook)
    with opened(course, ASSIGNMENT) as session:  # so that every mark is final
        rows = [
            [each.id, cell.cell, 1]
            for each in session.outcomes[ASSIGNMENT]
            for cell in each.cells
            if cell.is_unmarked
        ]
    write_table(course.root / "by-hand.csv", [["id", "cell", "points"], *rows])


def costs_at(size: int, folder: Path, elsewhere: Executor) -> dict[str, Cost]:
    """The class is prepared in another process, since a child's peak memory starts from its parent's."""
    course = Course(folder)
    elsewhere.submit(write_class, folder, size).result()
    costs = {"`collect`": measured(course, "collect", ASSIGNMENT, "download")}
    elsewhere.submit(give_results, course).result()
    costs["`import-marks`, writing every feedback page"] = measured(
        course, "import-marks", ASSIGNMENT, "by-hand.csv"
    )
    costs["`status`"] = measured(course, "status")
    costs["`export --feedback`"] = measured(course, "export", "--out", "marks.csv", "--feedback", "pages.zip")
    costs["`export --format canvas`"] = measured(
        course, "export", "--out", "canvas.csv", "--format", "canvas"
    )
    costs["`packets`"] = measured(course, "packets", ASSIGNMENT, "--out", "packets", "--split", "6", "--all")
    costs["`report`"] = measured(course, "report", ASSIGNMENT, "--out", "report.html")
    costs["`collect` again"] = measured(course, "collect", ASSIGNMENT, "download")
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[300, 3000])
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="another one, which has its own .venv"
    )
    parser.add_argument("--json", action="store_true", help="print the costs as JSON")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn")) as elsewhere:
        small, large = (costs_at(size, Path(scratch, str(size)), elsewhere) for size in options.sizes)
    if options.json:
        print(json.dumps(large))
        return
    other = {}
    if options.against:
        command = [
            options.against.absolute() / ".venv/bin/python",
            __file__,
            "--json",
            "--sizes",
            *map(str, options.sizes),
        ]
        # Its workers import from the folder that they start in.
        other = json.loads(subprocess.check_output(command, cwd=options.against))
    few, many = options.sizes
    print(
        f"| Command | CPU seconds for {few:,} | For {many:,} | Ratio | MB for {many:,} | Against the other |"
    )
    print("|---|---|---|---|---|---|")
    for name, cost in large.items():
        against = f"{cost.cpu / Cost(*other[name]).cpu:.2f}" if other else ""
        seconds = f"{small[name].cpu:.1f} | {cost.cpu:.1f} | {cost.cpu / small[name].cpu:.1f}"
        print(f"| {name} | {seconds} | {cost.megabytes:.0f} | {against} |")


if __name__ == "__main__":
    main()
