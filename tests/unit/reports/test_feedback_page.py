from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from bs4 import BeautifulSoup

from autograder.grading.results import Result
from autograder.marks.lateness import Lateness
from autograder.marks.outcome import CellMark, NotebookMarks, PartyOutcome
from autograder.reports.feedback_page import feedback_page
from pegboard.checks.report import Outcome


def cell(kind, source, name="", outputs=(), **roles):
    metadata = {"nbgrader": {"grade_id": name, **roles}} if name else {}
    return {"cell_type": kind, "source": source, "metadata": metadata, "outputs": list(outputs)}


def page(marks, cells=None, zone=None, **fields):
    outcome = PartyOutcome("student-01", "Student 01", ("student-01",), False, "graded", notebooks=(marks,))
    notebooks = {} if cells is None else {marks.name: {"cells": cells}}
    return BeautifulSoup(
        feedback_page("01-games", replace(outcome, **fields), notebooks, zone), "html.parser"
    )


def texts(soup, selector):
    return [" ".join(each.get_text().split()) for each in soup.select(selector)]


def lingo(*cells, checks=()):
    return NotebookMarks("lingo", True, cells, Result(outcomes=list(checks)))


def test_the_mark_comes_with_its_parts_and_an_unmarked_part_is_not_a_zero():
    shown = page(
        lingo(
            CellMark("lingo-bad-guesses", 10, automatic=7.5),
            CellMark("lingo-turns", 6, automatic=0, by_hand=4, extra_credit=1),
            CellMark("style", 5),
            CellMark("answer", None),
        )
    )
    assert texts(shown, ".mark") == ["12.5 of 21 so far"]
    assert texts(shown, ".parts tbody tr") == [
        "Bad guesses 7.5 of 10",
        "Turns changed by hand from 0 with 1 extra credit 5 of 6",
        "Style Not marked yet (5 points)",
    ]


def test_a_penalty_shows_both_times_in_the_courses_zone_and_the_sum():
    due, time = datetime(2026, 3, 2, 4, 59, tzinfo=UTC), datetime(2026, 3, 3, 15, 0)
    late = Lateness(time, due, share=0.2, words="2 days late, less 20%")
    shown = page(lingo(CellMark("a", 100, 85)), zone=ZoneInfo("America/New_York"), lateness=late)
    assert texts(shown, ".notice p") == [
        "Late: 2 days late, less 20%. 85 points − 17 penalty = 68",
        "Due 2026-03-01 23:59:00 EST. Handed in 2026-03-03 10:00:00 EST.",
    ]


def test_faults_come_worst_first_and_each_is_told_once():
    compared = "It differs:\n    expected: 'a--'\n    actual:   'a-b'\n                 ^\nUse a letter once."
    checks = (
        Outcome("Small.", False, "A small slip.", 3, "turns"),
        Outcome("One.", False, compared, 2, "scoring"),
        Outcome("Two.", False, "Another game.\nUse a letter once.", 2, "scoring"),
        Outcome("Fine.", True, "", 9, "scoring"),
    )
    shown = page(lingo(CellMark("turns", 3, 0), CellMark("scoring", 13, 9), checks=checks))
    assert texts(shown, ".failure h3") == ["Scoring 4 points lost", "Turns 3 points lost"]
    assert texts(shown, ".comparison div") == ["Expected'a--'", "Actual'a-b'"]
    assert texts(shown, ".comparison mark") == ["-'", "b'"]
    assert texts(shown, ".failure > p") == ["It differs:", "Use a letter once.", "A small slip."]
    assert texts(shown, ".failure details p")[0] == "Another game."


def test_a_comment_is_shown_exactly_as_typed():
    comment = "Rename __init__'s *args*:\n    if a<b & c: $5 or $6 <script>"
    shown = page(lingo(CellMark("style", 5, by_hand=3, comment=comment)))
    assert shown.select_one(".comment").get_text() == comment


def test_a_missing_notebook_is_called_missing_and_shows_no_work():
    marks = NotebookMarks(
        "lingo", False, (CellMark("a", 5, 0),), Result(notes=["lingo.ipynb was not handed in."])
    )
    shown = page(marks, [cell("code", "raise NotImplementedError")])
    assert texts(shown, "caption") == ["lingo.ipynb was not handed in"]
    assert texts(shown, "h2") == []


def test_parts_are_named_by_title_heading_or_id_in_the_notebooks_order():
    cells = [
        cell("code", "", "lingo", grade=True, solution=True),
        cell("markdown", ["## 2. Sums ", "(4 points)\n", "Add."]),
        cell("code", "", "cell-0123456789abcdef", grade=True),
        cell("code", "", "cell-fedcba9876543210", grade=True),
        cell("markdown", "### Design (14 points)", "x", task=True),
    ]
    cells[0]["metadata"]["title"] = "Style"
    names = ["x", "cell-fedcba9876543210", "cell-0123456789abcdef", "lingo"]
    shown = page(lingo(*(CellMark(name, 1, 1) for name in names)), cells)
    assert texts(shown, ".parts tbody th") == ["Style", "Sums (1 of 2)", "Sums (2 of 2)", "Design"]


@pytest.mark.parametrize("end", ["### END HIDDEN TESTS\n", ""])
def test_hidden_tests_and_mark_schemes_do_not_show(end):
    error = {"output_type": "error", "ename": "AssertionError", "evalue": "SECRET", "traceback": ["SECRET"]}
    printed = {"output_type": "stream", "name": "stdout", "text": ["SECRET"]}
    source = f"assert visible\n### BEGIN HIDDEN TESTS\nassert SECRET\n{end}"
    cells = [
        cell("code", source, "sums", [printed, error], grade=True),
        cell("code", "helper()", outputs=[error | {"evalue": "plain"}]),
        cell(
            "markdown",
            "Explain.\n=== BEGIN MARK SCHEME ===\n# SECRET\n=== END MARK SCHEME ===",
            "t",
            task=True,
        ),
    ]
    shown = page(lingo(CellMark("sums", 2, 0), CellMark("t", 1)), cells)
    assert "SECRET" not in str(shown)
    assert texts(shown, ".code") == ["assert visible", "helper()"]
    assert "AssertionError" in texts(shown, ".failure")[0]


def test_the_work_runs_no_script_and_loads_nothing():
    hostile = (
        '<script>x()</script><img src="http://localhost/a.png" onerror="x()"><a href="javascript:x()">a</a>'
        '<link rel="stylesheet" href="b.css"><table style="background:url(c.png)"></table></div></main>'
    )
    output = {"output_type": "display_data", "data": {"text/html": [hostile]}}
    cells = [
        cell("markdown", hostile + "\n\n![far](//localhost/d.png)"),
        cell("code", hostile, outputs=[output]),
    ]
    shown = page(lingo(), cells)
    assert not shown.select("script, link, [src], [href], [style*=url], [onerror]")
    assert len(shown.select("main .cell")) == 2


def test_formulas_and_attached_pictures_are_drawn():
    text = cell(
        "markdown", "# Title\n$a<b_1$ and\n\n$$\\frac{1}{2}$$\n\n$x^$ ![A tree](attachment:tree.png) \ud800"
    )
    shown = page(lingo(), [text | {"attachments": {"tree.png": {"image/png": "AAAA\n"}}}])
    assert texts(shown, "math") == ["a<b1", "12"]
    assert shown.select("math[display=block] mfrac")
    assert texts(shown, ".cell code") == ["$x^$"]
    assert shown.img["src"] == "data:image/png;base64,AAAA"
    assert texts(shown, ".cell h4") == ["Title"]
    assert str(shown).encode()
