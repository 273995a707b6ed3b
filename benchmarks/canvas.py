"""Times the commands that use Canvas's API, and counts their requests, against the tests' stand-in server."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from bookkeeping import ASSIGNMENT, give_results, measured

from autograder.commands.setting_up import new_course
from autograder.course import Course
from autograder.demo import made_up

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from canvas_stand_in import DUE, TOKEN, StandIn  # noqa: E402


def timed(canvas: StandIn, course: Course, *arguments: str) -> None:
    count, start = len(canvas.requests), time.perf_counter()
    measured(course, *arguments, "--canvas")
    print(
        f"| `{arguments[0]}` | {time.perf_counter() - start:.1f} | {len(canvas.requests) - count:,} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300)
    os.environ["CANVAS_TOKEN"], canvas = TOKEN, StandIn()
    canvas.assignment["points_possible"] = 100
    students = made_up.class_of(parser.parse_args().size)
    with tempfile.TemporaryDirectory() as scratch:
        settings = f'[canvas]\nurl = "{canvas.url}"\ncourse = 1\nassignments = {{ "{ASSIGNMENT}" = 10 }}\n'
        course, work = new_course(Path(scratch, "course"), settings), Path(scratch, "work")
        made_up.write_download(course, ASSIGNMENT, students, work)
        for number, student in enumerate(students, start=1000):
            canvas.enrol(number, student)
            canvas.submit(
                number, DUE, {path.name: path.read_bytes() for path in (work / student).glob("*.ipynb")}
            )
        print("| With `--canvas` | Seconds | Requests |\n|---|---|---|")
        timed(canvas, course, "roster")
        for _ in range(2):
            timed(canvas, course, "collect", ASSIGNMENT)
        give_results(course)
        measured(course, "import-marks", ASSIGNMENT, "by-hand.csv")
        for _ in range(2):
            timed(canvas, course, "export", "--assignment", ASSIGNMENT)


if __name__ == "__main__":
    main()
