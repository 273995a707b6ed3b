"""nbgrader's own commands, in a Pegboard course."""

import json

from autograder.authoring.building import build
from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from autograder.course import Course
from autograder.grading.confinement import confine
from classroom import (
    cell,
    code_cell,
    games,
    gradebook_of,
    hand_in,
    notebook,
    outcomes_of,
    run,
    solved,
    write_files,
)

GAMES = "mastermind", "lingo"


def scores(course, assignment):
    with gradebook_of(course) as book:
        return {each.student.id: each.score for each in book.assignment_submissions(assignment)}


def test_plain_autograde_gives_the_same_marks_and_survives_damage(course):
    damaged = games({"turns = 1": "turns = 0"})
    cells = damaged["mastermind.ipynb"]["cells"]
    cells += [cell(damaged["mastermind.ipynb"], "mastermind-turns"), code_cell("import os; os._exit(1)")]
    damaged["lingo (1).ipynb"] = damaged.pop("lingo.ipynb")
    hand_in(course, "damaged", damaged)
    hand_in(course, "blank", {f"{name}.ipynb": notebook(f"01-games/{name}", "assignments") for name in GAMES})
    hand_in(course, "right", games())
    result = run("nbgrader", course, "autograde", "01-games")
    assert result.returncode == 0, result.stderr
    assert scores(course, "01-games") == {"blank": 0, "damaged": 81, "right": 85}
    assert run("nbgrader", course, "generate_feedback", "01-games").returncode == 0
    page = course.folder("feedback", "damaged", "01-games") / "lingo.html"
    assert "was found in lingo (1).ipynb" in page.read_text(encoding="utf-8")
    assert "3 graded, 0 missing, 0 needing attention (0 marked" in grade(course, "01-games")[0]


def test_validate_is_not_blocked_by_main_and_fails_with_a_self_check(course):
    for label, edits in ("right", {}), ("wrong", {"turns = 1": "turns = 0"}):
        book = notebook("01-games/lingo", "assignments")
        cell(book, "lingo")["source"] = cell(solved("01-games/lingo", {"lingo": edits}), "lingo")["source"]
        write_files(course.root, {f"{label}.ipynb": book})
    said = run("nbgrader", course, "validate", "right.ipynb", "wrong.ipynb").stdout
    right, wrong = said.split("\n", 1)
    assert "Success" in right
    assert "VALIDATION FAILED ON 1 CELL" in wrong and "Not yet: Turns are counted." in wrong


def test_an_ordinary_assignment_is_graded_by_running_its_cells(course, capsys):
    def role(name, source, **flags):
        given = {"grade": False, "locked": False, "solution": False, "task": False, "schema_version": 3}
        return code_cell(source) | {"id": name, "metadata": {"nbgrader": given | flags | {"grade_id": name}}}

    cells = [
        role(
            "double",
            "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION",
            solution=True,
        ),
        role("two", "assert double(2) == 4", grade=True, locked=True, points=2),
        role(
            "three",
            "### BEGIN HIDDEN TESTS\nassert double(3) == 6\n### END HIDDEN TESTS",
            grade=True,
            points=3,
        ),
    ]
    write_files(course.root, {"source/extra/quiz.ipynb": notebook("01-games/lingo") | {"cells": cells}})
    write_files(course.root, {"source/extra/twin.ipynb": notebook("01-games/lingo") | {"cells": cells[:1]}})
    build(course)
    released = json.loads(course.released("extra")["quiz"].read_bytes())
    twin = {"twin.ipynb": course.released("extra")["twin"].read_bytes()}  # its answer has the same id
    for student, answer in ("right", "n + n"), ("partly", "n * n"):
        cell(released, "double")["source"] = f"def double(n):\n    return {answer}"
        hand_in(course, student, {"quiz.ipynb": released} | twin, "extra")
    write_files(
        course.folder("submitted", "right", "extra"), {"unnamed.py": "# only a hidden test runs this"}
    )
    assert "unnamed.py" in outcomes_of(course, "extra")["right"].versions[0].files
    report, well = grade(course, "extra")
    assert well and "2 graded" in report
    assert scores(course, "extra") == {"partly": 2, "right": 5}
    assert f"Confinement: {confine(course.root).method}" in report

    write_files(course.root, {"course/course.toml": "[grading]\nunconfined = ['extra']\n"})
    assert "graded, 2 of 5" in grade(Course(course.root), "extra", "partly")[0]
    assert "NOT confined" in capsys.readouterr().err
    write_files(course.root, {"course/course.toml": ""})
    course = Course(course.root)

    with gradebook_of(course) as book:
        by_hand = book.find_grade("three", "quiz", "extra", "partly")
        by_hand.manual_score, by_hand.needs_manual_grade = 1, False
        book.db.commit()
    assert "graded, 3 of 5" in grade(course, "extra", "partly")[0], "an appeal leaves a mark by hand alone"

    untouched = json.loads(course.released("extra")["quiz"].read_bytes())
    hand_in(course, "copied", {"quiz.ipynb": untouched, "quiz-Copy1.ipynb": released} | twin, "extra")
    cell(released, "double")["source"] = "from helper import twice as double"
    hand_in(course, "helped", {"quiz.ipynb": released, "helper-1.py": "twice = (2).__mul__"} | twin, "extra")
    cell(untouched, "double")["source"] = "def double(n):\n    return 0"
    hand_in(course, "partly", {"quiz.ipynb": untouched} | twin, "extra")
    report, _ = grade(course, "extra")
    assert scores(course, "extra")["copied"] == 2, "the better of the two files counts"
    assert "helped: the code imports 'helper', which was not handed in" in report
    assert "partly: marks by hand in quiz (three) were given for another hand-in" in report

    import_roster(course, write_files(course.root, {"a.csv": "id,team\npartly,Red\nmate,Red\n"}) / "a.csv")
    write_files(course.root, {"course/course.toml": "[assignments.extra]\nteams = true\n"})
    for student, day, work in ("partly", 1, untouched), ("mate", 2, released):
        beside = twin | {"timestamp.txt": f"2027-02-0{day} 12:00 UTC", "helper.py": "twice = abs"}
        hand_in(course, student, {"quiz.ipynb": work} | beside, "extra")
    assert "marks by hand in quiz (three) were given" in grade(Course(course.root), "extra", "mate")[0]
