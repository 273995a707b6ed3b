"""Builds hand-ins from the solved notebooks, and has them marked."""

import json
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.commands.opening import opened
from autograder.grading.marking import HandedIn, mark_notebook
from autograder.marks.outcome import by_student
from writing import write_files

ROOT = Path(__file__).parents[2]


def notebook(name, room="solutions"):
    """A notebook such as "01-games/lingo", with each cell's source as one string."""
    loaded = json.loads((ROOT / room / f"{name}.ipynb").read_bytes())
    for each in loaded["cells"]:
        each["source"] = "".join(each["source"])
    return loaded


def cell(book, cell_id):
    [found] = [each for each in book["cells"] if each["id"] == cell_id]
    return found


def code_cell(source):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    return blank | {"id": uuid.uuid4().hex[:8], "source": source}


def replaced(text, edits):
    """The text with each edit made. An edit that fits nowhere is a fault of the test."""
    for old, new in edits.items():
        assert old in text, f"there is no {old!r} to replace"
        text = text.replace(old, new)
    return text


def solved(name, answers=None):
    """The solved notebook. `answers` gives cells, by id, a new source or a dict of edits."""
    book = notebook(name)
    for cell_id, change in (answers or {}).items():
        own = cell(book, cell_id)
        own["source"] = change if isinstance(change, str) else replaced(own["source"], change)
    return book


def games(mastermind=None, lingo=None):
    """The two files of 01-games."""
    return {
        "mastermind.ipynb": solved("01-games/mastermind", {"mastermind": mastermind or {}}),
        "lingo.ipynb": solved("01-games/lingo", {"lingo": lingo or {}}),
    }


def hand_in(course, student, files, assignment="01-games"):
    """Put files into submitted/ behind the kit's back, in place of any that are there."""
    folder = course.folder("submitted", student, assignment)
    shutil.rmtree(folder, ignore_errors=True)
    return HandedIn(course, assignment, write_files(folder, files))


def outcomes_of(course, assignment="01-games"):
    """Each student's outcome, as the next command would find it."""
    with opened(course, assignment) as session:
        return by_student(session.outcomes[assignment])


def standing(course, assignment="01-games"):
    """Each student's mark, or else their status."""
    found = outcomes_of(course, assignment)
    return {student: each.mark if each.status == "graded" else each.status for student, each in found.items()}


def gradebook_of(course):
    return Gradebook(f"sqlite:///{course.gradebook}", course.settings.course.id)


def mark_by_hand(course, party, points, comment=None, extra=None, cell="mastermind"):
    """What Formgrader does when a marker fills in a cell of mastermind.ipynb in 01-games."""
    with gradebook_of(course) as book:
        grade = book.find_grade(cell, "mastermind", "01-games", party)
        grade.manual_score, grade.extra_credit = points, extra
        grade.needs_manual_grade = points is None and grade.auto_score is None
        if comment is not None:
            book.find_comment("mastermind", "mastermind", "01-games", party).manual_comment = comment
        book.db.commit()


def mark(course, name, answers=None, files=None):
    """The record that the real graders give `solved(name, answers)`, or these files."""
    assignment, stem = name.split("/")
    files = files or {f"{stem}.ipynb": solved(name, answers)}
    return mark_notebook(hand_in(course, "student-01", files, assignment), stem)[1]


def lost(record):
    """The points lost, by test cell. Empty for full marks."""
    assert not record.problem, record.problem
    assert record.outcomes, "no grader ran"
    totals = {}
    for name, score in record.scores.items():
        if score is not None and name in WORTH and score < WORTH[name]:
            totals[name] = round(WORTH[name] - score, 2)
    return totals


def feedback(record):
    return "\n".join(each.message for each in record.outcomes if not each.passed)


def run(command, course, *arguments, **options):
    """Run a real command, such as pegboard or nbgrader, in the course's folder."""
    program = Path(sys.executable).with_name(command)
    folder = course if isinstance(course, Path) else course.root
    return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, **options)


WORTH = {
    role["grade_id"]: role["points"]
    for path in ROOT.glob("source/*/*.ipynb")
    for each in json.loads(path.read_bytes())["cells"]
    if (role := each["metadata"].get("nbgrader", {})).get("grade") and not role["solution"]
}
