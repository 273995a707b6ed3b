"""What a course stored with a release still opens, and what the manual tells a newcomer to do works."""

import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from autograder.authoring.building import build
from autograder.authoring.handout import write_handout
from autograder.commands.collect import collect
from autograder.commands.grade import grade
from autograder.commands.upgrade import upgrade
from autograder.course import Course, UserError
from autograder.demo import made_up
from autograder.hidden_choosers import changed_samples
from autograder.tournament.event import Event
from classroom import (
    ROOT,
    cell,
    code_cell,
    feedback,
    games,
    hand_in,
    mark,
    notebook,
    outcomes_of,
    run,
    standing,
    write_files,
)


def test_a_course_stored_in_format_1_opens_whole(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/format-1.zip", tmp_path)
    course = Course(tmp_path)

    def marks(assignment):
        return {
            student: mark
            for student, mark in sorted(standing(course, assignment).items())
            if mark != "missing"
        }

    assert outcomes_of(course, "06-project")["student-04"].name == "Blue Pegs"
    assert list(marks("06-project").values()) == [10, 10, 5.5, 5.5]
    assert marks("01-games") == {"student-02": 85, "student-07": 76.5}
    made_up.write_download(course, "01-games", {"student-07": {}}, tmp_path / "again")
    assert "1 unchanged" in collect(course, "01-games", tmp_path / "again")[0]
    with pytest.raises(UserError, match="Run `pegboard upgrade --graded 01-games`"):
        grade(course, "01-games", force=True)
    assert marks("01-games") == {"student-02": 85, "student-07": 76.5}
    assert "Clear names." in (
        course.folder("feedback", "student-02", "01-games") / "mastermind.html"
    ).read_text("utf-8")

    assert upgrade(course, graded=["01-games"])[1] and grade(course, "01-games")[1]
    assert marks("01-games") == {"student-02": 85, "student-07": 76.5}

    final = Event("final", course=course)
    assert final.standings().overall == {"Red Pegs": 1, "Blue Pegs": 2}
    assert not final.standings(live=True).status
    assert final.replay("Red Pegs", round="10x10").view()["lanes"][0]["solved"]
    assert Event("dry-run-1", course=course).penalties()["Blue Pegs"] == 2
    assert changed_samples(course) == [], "the seed still gives the same test choosers"
    learned = run("python", course, ROOT / "solutions/reference/bias_report.py", "course/state/learned.json")
    assert learned.returncode == 0 and "peg" in learned.stdout, learned.stderr


def test_the_recipe_for_a_new_exercise(course):
    recipe = (ROOT / "docs/authoring.md").read_text("utf-8").partition("## Add an exercise")[2]
    answer, self_check, grader = map(textwrap.dedent, re.findall(r"```python\n(.*?) *```", recipe, re.DOTALL))
    book = notebook("02-baselines/baselines", "source")
    for source, name, model in (
        (answer, "answer-count", "answer-every-code"),
        (self_check, "count", "every-code"),
    ):
        role = cell(book, model)["metadata"]["nbgrader"] | {"grade_id": name}
        book["cells"].append(code_cell(source) | {"id": name, "metadata": {"nbgrader": role}})
    write_files(course.root, {"source/02-baselines/baselines.ipynb": book})
    with (course.graders("02-baselines") / "baselines.py").open("a", encoding="utf-8") as file:
        file.write(grader)
    assert "assignments/02-baselines/baselines.ipynb" in build(course)
    for body, points, words in ("colors**pegs", 15, ""), ("pegs * colors", 0, "count_codes(3, 5) gave 15"):
        work = {"baselines.ipynb": {"cells": [code_cell(f"def count_codes(pegs, colors): return {body}")]}}
        record = mark(course, "02-baselines/baselines", files=work)
        assert record.scores["count"] == points and words in feedback(record)


def test_a_course_can_be_renamed_after_init(new_course):
    course = new_course('[course]\nid = "cs21"\n')
    hand_in(course, "student-01", {"lingo.ipynb": games()["lingo.ipynb"]})
    assert "lowest 25" in grade(course, "01-games")[0]
    assert "01-games" in run("nbgrader", course, "db", "assignment", "list").stdout


def test_a_student_works_from_the_handout_under_an_ascii_locale(shared_course, tmp_path):
    write_handout(shared_course, "01-games", tmp_path / "handout.zip")
    shutil.unpack_archive(tmp_path / "handout.zip", tmp_path)
    answer = cell(games(lingo={"That word": "Désolé, that word"})["lingo.ipynb"], "lingo")["source"]
    script = f"""import random, sys
sys.modules["autograder"] = sys.modules["nbgrader"] = None  # students have neither
import pegboard
from pegboard import secret_words, words
{answer}
if __name__ == "__main__":
    pegboard.check("lingo-bad-guesses", Lingo)
    print(pegboard.__file__, ascii(pegboard.lingo_board(Lingo)))
"""
    folder = write_files(tmp_path / "01-games", {"mine.py": script})
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run([sys.executable, "mine.py"], cwd=folder, env=ascii_only, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert b"4 of 4 checks passed" in result.stdout and bytes(folder) in result.stdout


def test_the_manuals_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    for page in ROOT / "README.md", *ROOT.glob("docs/*.md"):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                f"{page.name}: {path}#{anchor}"
            )
