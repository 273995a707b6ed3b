"""A course of two small lessons, and a teacher who runs its commands in this process.

Each lesson has 8 automatic points, 4 for each of two functions, and 2 by hand for the cell `why`.
"""

import csv
import io
import itertools
import json
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache

from autograder.cli import main
from autograder.commands.setting_up import build_course, new_course
from autograder.course import Course
from classroom import gradebook_of, outcomes_of, standing
from small_lessons import answer, by_hand, graded, lesson
from writing import write_files

FUNCTIONS = {"hw": ("double", "square"), "hw2": ("twice", "times")}
ROSTER = "id,name,email,lms_id\n" + "".join(
    f"s{n},Student {n * 'I'},s{n}@example.org,50{n}\n" for n in range(1, 5)
)
SWAPPED = ROSTER.replace("501", "X").replace("502", "501").replace("X", "502")
DEADLINE = "due = 2027-06-01T12:00:00\nlate_penalty = 10\ncutoff = 2027-06-03T12:00:00\n"
SETTINGS = f'[course]\ntimezone = "UTC"\n[assignments.hw]\n{DEADLINE}'


def master(name, by_hand_points=2, second="n * n"):
    one, other = FUNCTIONS[name]
    return lesson(
        answer(one, "2 * n"),
        graded(f"test-{one}", 4, f"assert {one}(3) == 6"),
        answer(other, second),
        graded(f"test-{other}", 4, f"n = 3\nassert {other}(n) == {second}"),
        by_hand("why", by_hand_points),
    )


def work(points, name="hw"):
    """A notebook that earns 0, 4 or 8 automatic points."""
    book = master(name)
    for place in [0, 2][points // 4 :]:
        book["cells"][place]["source"] = book["cells"][place]["source"].replace("return ", "return 1 + ")
    return book


class Teacher:
    def __init__(self, root):
        self.root, self._names = root, itertools.count()

    @property
    def course(self):
        return Course(self.root)

    def run(self, *words):
        """All that the command printed. Its exit code is kept as `code`."""
        printed = io.StringIO()
        with chdir(self.root), redirect_stdout(printed), redirect_stderr(printed):
            self.code = main(list(map(str, words)))
        return printed.getvalue()

    def file(self, text, name="table.csv"):
        return write_files(self.root.parent / f"files-{next(self._names)}", {name: text}) / name

    def download(self, files):
        """A number in place of a file's content stands for work on `hw` that earns those points."""
        contents = {name: work(each) if isinstance(each, int) else each for name, each in files.items()}
        return write_files(self.root.parent / f"files-{next(self._names)}", contents)

    def take(self, files, *options, assignment="hw"):
        """Collect and grade."""
        return self.run("collect", assignment, self.download(files), *options) + self.run("grade", assignment)

    def send(self, student, points, day=1, assignment="hw"):
        files = {
            f"{student}/{assignment}.ipynb": work(points, assignment),
            f"{student}/timestamp.txt": f"2027-06-{day:02} 11:00",
        }
        return self.take(files, assignment=assignment)

    def mark(self, rows, *options, heading="id,cell,points", assignment="hw", name="table.csv"):
        return self.run("import-marks", assignment, self.file(f"{heading}\n{rows}\n", name), *options)

    def in_formgrader(self, party, points, cell="why"):
        with gradebook_of(self.course) as book:
            grade = book.find_grade(cell, "hw", "hw", party)
            grade.manual_score, grade.needs_manual_grade = points, False
            book.db.commit()

    def set(self, text):
        (self.root / "course/course.toml").write_text(text, encoding="utf-8")

    def edit_lesson(self, **changes):
        write_files(self.root, {"source/hw/hw.ipynb": master("hw", **changes)})
        return self.run("build")

    def marks(self, assignment="hw"):
        """Each student's mark or status. Those who are missing are left out."""
        return {name: each for name, each in standing(self.course, assignment).items() if each != "missing"}

    def cause(self, student, assignment="hw"):
        return outcomes_of(self.course, assignment)[student].cause

    def page(self, student, assignment="hw"):
        return (self.course.folder("feedback", student, assignment) / f"{assignment}.html").read_text("utf-8")

    def exported(self, *options):
        """What the command printed, and the rows of its file."""
        path = self.root / "out.csv"
        printed = self.run("export", "--out", path, *options)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return printed, list(csv.DictReader(file))


@cache
def _model(folder):
    """It has a roster, and the results of all the usual work, so that most tests need not grade."""
    course = new_course(folder / "course", SETTINGS.partition("[assignments")[0], only=[])
    write_files(course.root, {f"source/{name}/{name}.ipynb": json.dumps(master(name)) for name in FUNCTIONS})
    build_course(course, check=False)
    teacher = Teacher(shutil.copytree(course.root, folder / "graded"))
    for name in FUNCTIONS:
        teacher.take({f"s{n}/{name}.ipynb": work(n, name) for n in (0, 4, 8)}, assignment=name)
    shutil.copytree(teacher.course.state / "results", course.state / "results")
    teacher = Teacher(course.root)
    teacher.set(SETTINGS)
    teacher.run("roster", teacher.file(ROSTER))
    return course.root


def new_teacher(tmp_path_factory):
    model = _model(tmp_path_factory.getbasetemp() / "small-course")
    return Teacher(shutil.copytree(model, tmp_path_factory.mktemp("teacher") / "course"))
