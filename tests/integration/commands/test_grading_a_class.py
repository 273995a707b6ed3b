"""`pegboard grade` and `export` on whole classes: everyone is accounted for, and no mark is stale."""

import csv
import subprocess
import sys
import time
from pathlib import Path
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from autograder.commands.collect import collect
from autograder.commands.export import export
from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from autograder.grading.marking import mark_notebook
from classroom import games, hand_in, mark_by_hand, run, standing, write_files
from pegboard.running import processes
from processes import survivors_of_killing

OFF_BY_ONE = {"turns = 1": "turns = 0"}
SETTINGS = """
[course]
timezone = "America/New_York"

[assignments."01-games"]
due = 2027-02-01T23:59:00
late_penalty = 10
cutoff = 2027-02-04T23:59:00
extensions = { "extended" = 2027-02-08T23:59:00 }
"""
ROSTER = """id,first name,last name
007,"=HYPERLINK(""x"")",Student
absent,Absent,Student
broken,Broken,Student
extended,Extended,Student
late,Late,Student
slip,Slip,Student
too-late,Toolate,Student
"""


def text_of(page):
    return " ".join(BeautifulSoup(page, "html.parser").get_text().split())


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def graded(new_course, tmp_path_factory):
    course, folder = new_course(SETTINGS), tmp_path_factory.mktemp("download")
    work = {
        "007": (games(), "2027-02-02 04:59:00 UTC"),  # the last minute, in New York
        "slip": (games(OFF_BY_ONE), "2027-02-01T12:00-05:00"),
        "broken": ({"mastermind.ipynb": "", "lingo.ipynb": ""}, "2027-02-01 12:00"),
        "late": (games(), "2027-02-03 00:00:01"),
        "extended": (games(), "2027-02-08 12:00"),
        "too-late": (games(), "2027-02-05 00:00"),
    }
    for student, (files, when) in work.items():
        write_files(folder / student, files | {"timestamp.txt": when})
    import_roster(course, write_files(course.root, {"roster.csv": ROSTER}) / "roster.csv")
    assert collect(course, "01-games", folder)[1]
    return course, run("pegboard", course, "grade", "01-games")


def test_everyone_is_graded_missing_or_needs_attention(graded):
    course, result = graded
    assert standing(course) == {
        "007": 85,
        "absent": "missing",
        "broken": "needs attention",
        "extended": 85,
        "late": 68,
        "slip": 81,
        "too-late": 0,
    }
    assert result.returncode == 1
    assert "Grading: 100%" in result.stderr and "Warning" not in result.stderr
    for words in (
        "5 graded, 1 missing, 1 needing attention",
        "lowest 0",
        "1  mastermind: Turns are counted",
        "late (2 days late, less 20%)",
        "is empty",
    ):
        assert words in result.stdout


def test_a_feedback_page_explains_the_mark_and_hides_the_graders(graded):
    course, _ = graded
    page = (course.folder("feedback", "slip", "01-games") / "mastermind.html").read_text(encoding="utf-8")
    assert "81 of 100" in text_of(page) and "the winning one too" in page
    grader = (course.graders("01-games") / "mastermind.py").read_text("utf-8")
    for hidden in "game_expectations", "@points":
        assert hidden in grader
    for hidden in "game_expectations", "@points", course.seed_for("graders 01-games mastermind"):
        assert hidden not in page
    assert not course.folder("feedback", "broken", "01-games").exists()


def test_the_export_keeps_ids_and_names_as_text_and_leaves_doubts_blank(graded, tmp_path):
    course, _ = graded
    report, complete = export(
        course, tmp_path / "marks.csv", "plain", None, tmp_path / "feedback.zip", partial=True
    )
    rows = {row["id"]: row for row in rows_of(tmp_path / "marks.csv")}
    assert (rows["007"]["01-games"], rows["007"]["first_name"]) == ("85", '\'=HYPERLINK("x")')
    assert (rows["broken"]["01-games"], rows["broken"]["01-games status"]) == ("", "needs attention")
    assert (rows["absent"]["01-games"], rows["absent"]["01-games status"]) == ("", "missing")
    assert not complete and "broken" in report
    names = ZipFile(tmp_path / "feedback.zip").namelist()
    assert len(names) == 10 and "007/lingo.html" in names


@pytest.mark.parametrize(("form", "column"), [("canvas", "SIS User ID"), ("moodle", "ID number")])
def test_each_lms_gets_its_own_columns(graded, tmp_path, form, column):
    export(graded[0], tmp_path / "marks.csv", form, "01-games", None, partial=True)
    assert {row[column]: row["01-games"] for row in rows_of(tmp_path / "marks.csv")}["slip"] == "81"


def test_an_appeal_shows_the_failing_checks_in_full(graded):
    result = run("pegboard", graded[0], "grade", "01-games", "--student", "slip")
    assert result.returncode == 0
    assert "81 of 100" in result.stdout and "expected: 'You won in" in result.stdout


def test_formgraders_own_feedback_charges_for_lateness_on_marks_by_hand_too(graded):
    course, _ = graded
    mark_by_hand(course, "late", 10, "Neat.")
    run("nbgrader", course, "generate_feedback", "01-games", "--student=late", "--force")
    page = (course.folder("feedback", "late", "01-games") / "mastermind.html").read_text(encoding="utf-8")
    assert "76 of 100" in text_of(page)


def test_marks_by_hand_survive_and_no_stale_mark_does(course, tmp_path):
    for student in "kept", "redone":
        write_files(tmp_path / "first" / student, games(OFF_BY_ONE))
    collect(course, "01-games", tmp_path / "first")
    grade(course, "01-games")
    mark_by_hand(course, "kept", 9, "Neat.")
    mark_by_hand(course, "redone", 7, "Neat.")

    collect(course, "01-games", tmp_path / "first")
    assert "(0 marked in this run)" in grade(course, "01-games")[0]
    assert standing(course) == {"kept": 90, "redone": 88}

    collect(course, "01-games", write_files(tmp_path / "second" / "redone", games()).parent)
    assert standing(course)["redone"] == "needs attention"
    assert not course.folder("feedback", "redone", "01-games").exists()
    report, _ = grade(course, "01-games", force=True)
    assert "were given for another hand-in" in report
    mark_by_hand(course, "redone", 7, "Neat.")
    assert standing(course) == {"kept": 90, "redone": 92}
    page = course.folder("feedback", "kept", "01-games") / "mastermind.html"
    assert "Neat." in page.read_text(encoding="utf-8")

    mark_by_hand(course, "redone", 11, "Neat.")  # as when a cell's points are lowered after marking
    assert standing(course)["redone"] == "needs attention"

    hand_in(course, "kept", {"mastermind.ipynb": "{"})  # behind the kit's back, as the exchange does
    assert standing(course)["kept"] == "needs attention"


def test_marks_by_hand_belong_to_the_prose_that_they_were_given_for(course):
    def graded_with(prose, **others):
        files = games(**others)
        files["mastermind.ipynb"]["cells"] += [{"cell_type": "markdown", "metadata": {}, "source": prose}]
        hand_in(course, "student-01", files)
        grade(course, "01-games")
        return standing(course)["student-01"]

    graded_with("A draft")
    mark_by_hand(course, "student-01", 3, "Neat.")
    assert graded_with("A draft", lingo={"turns = 1": "turns = 1  # the other notebook"}) == 88
    assert graded_with("A full report") == "needs attention"


def test_marks_by_hand_follow_a_teams_work_from_member_to_member(new_course, tmp_path):
    course = new_course('[assignments."01-games"]\nteams = true\n')
    roster = "id,team\nm1,Red\nm2,Red\nm3,Red\n"
    import_roster(course, write_files(tmp_path, {"a.csv": roster}) / "a.csv")
    first = games()
    other_lingo = first | {"lingo.ipynb": games(lingo={"turns = 1": "turns = 1  # new"})["lingo.ipynb"]}

    def graded_from(day, files):
        hand_in(course, f"m{day}", files | {"timestamp.txt": f"2027-02-0{day} 12:00 UTC"})
        grade(course, "01-games")
        return set(standing(course).values())

    assert graded_from(1, first) == {85}
    mark_by_hand(course, "team-red", 3, "Neat.")
    assert graded_from(2, other_lingo) == {88}
    assert "Neat." in (course.folder("feedback", "m2", "01-games") / "mastermind.html").read_text("utf-8")
    assert graded_from(3, games({"turns = 1": "turns = 1  # rewritten"})) == {"needs attention"}


def test_a_fault_of_the_grader_is_nobodys_zero(course):
    hand_in(course, "student-01", games())
    grader = course.graders("01-games") / "lingo.py"
    sound = grader.read_text(encoding="utf-8")
    grader.write_text(sound.replace("expect(Aspect.PROMPT,", "expect(Aspect.TYPO,"), encoding="utf-8")
    report, well = grade(course, "01-games")
    assert not well and "through no fault of the student's" in report and "TYPO" in report
    assert standing(course) == {"student-01": "needs attention"}
    grader.write_text(sound, encoding="utf-8")
    assert grade(course, "01-games")[1]
    assert standing(course) == {"student-01": 85}


def test_a_busy_machine_is_nobodys_zero(new_course, monkeypatch):
    """The child is ready to run, but seems to get no CPU time."""
    course = new_course("[grading]\nelapsed = 1\n")
    monkeypatch.setattr(processes, "cpu_seconds", lambda process: 0.0)
    handin = hand_in(course, "student-01", games({"turns = 1": "turns = sum(range(10**10))"}))
    record = mark_notebook(handin, "mastermind")[1]
    assert "short of time" in record.problem
    assert set(record.scores.values()) == {None}


def test_a_killed_run_leaves_no_process_and_can_be_run_again(course):
    students = [f"student-0{number}" for number in range(1, 6)]
    for student in students:
        hand_in(course, student, games({"turns = 1": f"turns = 1  # {student}"}))
    command = [Path(sys.executable).with_name("pegboard"), "grade", "01-games"]
    with subprocess.Popen(command, cwd=course.root, stderr=subprocess.DEVNULL) as first:
        while not list(course.state.glob("results/01-games/*.json")):
            assert first.poll() is None
            time.sleep(0.02)
        assert survivors_of_killing(first) == []
    assert "needs attention" in standing(course).values()
    kept = {
        path: path.stat().st_mtime_ns
        for path in course.state.glob("results/01-games/*.json")
        if path.stat().st_size
    }
    assert grade(course, "01-games")[1]
    assert all(path.stat().st_mtime_ns == time for path, time in kept.items())
    assert standing(course) == dict.fromkeys(students, 85)


def test_a_teams_last_hand_in_counts_for_each_member(new_course, tmp_path):
    course = new_course('[assignments."01-games"]\nteams = true\n')
    roster = "id,team\na1,Red\na2,Red\na3,Red\nb1,Blue team\nb2,Blue team\nc1,Green\nc2,Green\nsolo,\n"
    import_roster(course, write_files(tmp_path, {"roster.csv": roster}) / "roster.csv")
    lingo = {"lingo.ipynb": games()["lingo.ipynb"]}
    slip = {"lingo.ipynb": games(lingo=OFF_BY_ONE)["lingo.ipynb"]}
    write_files(tmp_path / "in/a1", lingo | {"timestamp.txt": "2027-02-01 10:00 UTC"})
    write_files(tmp_path / "in/a2", slip | {"timestamp.txt": "2027-02-01 11:00 UTC"})
    write_files(tmp_path / "in/Blue team", lingo)
    write_files(tmp_path / "in/c1", lingo)
    write_files(tmp_path / "in/c2", slip)
    assert collect(course, "01-games", tmp_path / "in")[1]
    report, _ = grade(course, "01-games")
    assert "(from c2) hold different versions" in report
    assert standing(course) == {"a1": 24, "a2": 24, "a3": 24, "b1": 25, "b2": 25, "solo": "missing"} | {
        "c1": "needs attention",
        "c2": "needs attention",
    }
    export(course, tmp_path / "marks.csv", "plain", None, tmp_path / "feedback.zip", partial=True)
    assert "handed in by a2" in rows_of(tmp_path / "marks.csv")[2]["01-games note"]
    assert "a3/lingo.html" in ZipFile(tmp_path / "feedback.zip").namelist()
