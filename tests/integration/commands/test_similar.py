import csv
import tomllib

import pytest
from bs4 import BeautifulSoup

from autograder.commands.collect import collect
from autograder.commands.roster import import_roster
from autograder.commands.similar import similar
from autograder.course import UserError
from classroom import ROOT, cell, notebook, run, solved, write_files
from downloads import zipped

ANSWERS = tomllib.loads((ROOT / "benchmarks/answers/mastermind.toml").read_text("utf-8"))
COPIED, *_ = ANSWERS["copies"]
HONEST = [code for owner, code in ANSWERS["honest"].items() if owner != COPIED]
TRAP = "</pre><script>alert(1)</script>"


def answered(code):
    return solved("01-games/mastermind", {"mastermind": code})


@pytest.fixture(scope="module")
def term(new_course, tmp_path_factory):
    """Students 1 and 2 are alike, 3 has the model answer, and 4 and 5 are team-mates with the same work."""
    course, folder = new_course('[assignments."01-games"]\nteams = true\n'), tmp_path_factory.mktemp("term")
    roster = "id,name,team\n" + "".join(
        f"student-{n},Student N{n},{'Red' * (n in (4, 5))}\n" for n in range(1, 10)
    )
    import_roster(course, write_files(folder, {"roster.csv": roster}) / "roster.csv")
    blank = notebook("01-games/mastermind", "assignments")
    stub = cell(blank, "mastermind")["source"]
    files = {
        "student-1/mastermind.ipynb": answered(f"{ANSWERS['honest'][COPIED]}\n# {TRAP}"),
        "student-2/mastermind.ipynb": answered("from hidden import MasterMind"),
        "student-2/hidden.py": ANSWERS["copies"][COPIED],
        "student-3/Untitled.ipynb": solved("01-games/mastermind"),
        "student-4/mastermind.ipynb": answered(HONEST[0]),
        "student-5/mastermind.ipynb": answered(HONEST[0]),
        "student-6/mastermind.ipynb": answered(HONEST[1]),
        "student-7/mastermind.ipynb": blank,
        "student-8/mastermind.ipynb": answered(stub + "\n# not begun"),
        "student-9/mastermind.ipynb": answered("class MasterMind:\n  def play(self:"),
    }
    files |= {f"student-{n}/timestamp.txt": f"2027-02-01 0{n}:00:00 UTC" for n in (1, 4, 5)}
    collect(course, "01-games", write_files(folder / "download", files))
    return course


def pairs_in(folder):
    with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
        return [(row["first"], row["second"]) for row in csv.DictReader(file)]


def test_the_command_lists_the_copies_and_shows_them_side_by_side(term, tmp_path):
    before = (term.record / "facts.db").read_bytes()
    result = run("pegboard", term, "similar", "01-games", "--out", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    assert pairs_in(tmp_path / "out") == [("student-1", "student-2"), ("student-3", "model answer")]
    assert "not valid Python: student-9" in result.stdout
    assert (term.record / "facts.db").read_bytes() == before
    page = BeautifulSoup((tmp_path / "out/pairs.html").read_bytes(), "html.parser")
    assert "Likeness is not proof" in page.text and TRAP in page.text and not page.find("script")
    sides = page.select("#pair-1 .sides > div")
    assert [side.h4.text for side in sides] == ["Student N1 (student-1)", "Student N2 (student-2)"]
    assert sides[0].p.text == "Handed in 2027-02-01 01:00:00 UTC" and "not known" in sides[1].p.text
    assert all(len(side.select("mark")) > 10 for side in sides)


def test_an_earlier_term_is_a_course_a_folder_or_a_zip(term, course, tmp_path):
    files = {"old-1/mastermind.ipynb": answered(HONEST[1]), "old-2/mastermind.ipynb": answered(HONEST[2])}
    write_files(tmp_path, {"old.zip": zipped(files | {"old-3/mastermind.ipynb": ""})})
    collect(course, "01-games", write_files(tmp_path / "old", files))
    by_path = "earlier: old-1/mastermind.ipynb"
    for against, name in (
        (course.root, "earlier: old-1"),
        (tmp_path / "old", by_path),
        (tmp_path / "old.zip", by_path),
    ):
        report = similar(term, "01-games", tmp_path / "out", against)
        assert [pair for pair in pairs_in(tmp_path / "out") if "earlier" in pair[1]] == [("student-6", name)]
    assert "old-3/mastermind.ipynb (mastermind.ipynb is empty)" in report


def test_nothing_to_compare_is_refused_and_not_reported_as_no_copies(term, course, tmp_path):
    other = write_files(tmp_path / "other", {"notes.py": "print(1)"})
    damaged = write_files(tmp_path / "damaged", {"mastermind.ipynb": '{"cells": ['})
    packed = write_files(tmp_path / "packed", {"old.zip": zipped({"mastermind.ipynb": answered(HONEST[1])})})
    for against, words in (
        (tmp_path / "gone", "no file or folder"),
        (other, "no work"),
        (damaged, "not read: .*mastermind.ipynb holds no cells"),
        (packed, "old.zip .unpack it first"),
        (term.root, "this course"),
    ):
        with pytest.raises(UserError, match=words):
            similar(term, "01-games", tmp_path / "out", against)
    with pytest.raises(UserError, match="no hand-ins"):
        similar(course, "01-games", tmp_path / "out")
    assert not (tmp_path / "out").exists()
