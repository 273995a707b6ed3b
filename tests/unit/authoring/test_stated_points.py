"""The points that a lesson's text states, against those of its cells."""

import re

import pytest

from autograder.authoring.stated_points import wrong_points
from autograder.notebooks.cells import is_test, role
from autograder.notebooks.rubrics import TABLE, carries_points, criteria_in
from classroom import ROOT, cell, notebook
from small_lessons import by_hand, graded, task, text

LESSONS = sorted(f"{path.parent.name}/{path.stem}" for path in ROOT.glob("assignments/[!.]*/*.ipynb"))


def problems(*cells):
    return list(wrong_points([text(each) if isinstance(each, str) else each for each in cells]))


@pytest.mark.parametrize(
    "cells",
    [
        ["## A (5 points)", graded("a", 2), graded("b", 3), "## B (1 point)", graded("c", 1)],
        ["## A (5 points)\n### First (2 points)", graded("a", 2), "### Next (3 points)", graded("b", 3)],
        ["## A (2 points)", "## Your answer", graded("a", 2), "## Other", graded("b", 3)],
        ["## A (0 points)", "## Other", graded("b", 3)],
        ["## A (0.3 points)", graded("a", 0.1), graded("b", 0.2)],
        ["## A (2 points)", graded("a", 2), "**Question (3 points).**", by_hand("q", 3)],
        ["## A (5 points)", graded("a", 2), "**Question (3 points).**", by_hand("q", 3)],
        [task("t", 4, "### Essay (4 points)\n### Rubric")],
        ["```\n## A (9 points)\n```\n<!--\n# B (9 points)\n-->\nA line (2 points)", graded("a", 1)],
        [text("# A triangle (3 points)") | {"metadata": {"tags": ["ignore-points"]}}, graded("a", 1)],
        [by_hand("q", 1, "# A line (2 points)")],
    ],
)
def test_sound_lessons(cells):
    assert problems(*cells) == []


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["## A (4 points)\r\nText", graded("a", 2), graded("b", 3)], "its section has 5, in a, b."),
        (["## A (1 point)", "## B (1 point)", graded("b", 1)], '"A (1 point)" is wrong: its section has no'),
        (["## A (4 points)", by_hand("q", 5)], "has 5, in q."),
    ],
)
def test_each_mistake_is_named_once(cells, words):
    [problem] = problems(*cells)
    assert words in problem


@pytest.mark.parametrize("name", LESSONS)
def test_the_kits_lessons_state_their_points(name):
    cells = notebook(name, "assignments")["cells"]
    assert problems(*cells) == []
    total = automatic = 0
    question = None
    for each in cells:
        question = re.search(r"\*\*Question \d \((\d+) points\)", each["source"]) or question
        if carries_points(each):
            points = role(each)["points"]
            assert not question or int(question[1]) == points
            total, automatic, question = total + points, automatic + points * is_test(each), None
    if stated := re.search(r"Marks:\*\* (\d+)(?:, of which (\d+) are automatic)?", cells[0]["source"]):
        assert int(stated[1]) == total and int(stated[2] or automatic) == automatic
    else:
        assert sum(map(int, re.findall(r"(\d+) \| This notebook", cells[0]["source"]))) == total


@pytest.mark.parametrize("game", ["mastermind", "lingo"])
def test_a_games_table_has_the_points_of_its_cells(game):
    book = notebook(f"01-games/{game}", "assignments")
    rows = criteria_in(TABLE.search(cell(book, "specification")["source"])[0])
    assert {f"{game}-{row.name.lower().replace(' ', '-')}": row.points for row in rows} == {
        role(each)["grade_id"]: role(each)["points"] for each in book["cells"] if is_test(each)
    }
