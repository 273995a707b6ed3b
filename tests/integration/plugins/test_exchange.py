"""nbgrader's exchange and export, with the kit's plug-ins."""

import csv

import pytest
from nbgrader.utils import notebook_hash

from autograder.commands.collect import collect
from autograder.commands.grade import grade
from classroom import gradebook_of, outcomes_of, run, write_files
from downloads import SETTINGS, counting, set_teams, version


@pytest.fixture(scope="module")
def collected(new_course, tmp_path_factory):
    """A team whose last hand-in is past the cutoff, and a student whose work came through an LMS."""
    course = new_course(SETTINGS + "teams = true\n")
    set_teams(course, course.root, a="Red", b="Red", c="Red", emailed="", absent="")
    for student, day in ("a", 1), ("b", 2), ("b", 5):
        time = f"2027-06-0{day} 10:00:00.000000 UTC"
        files = {
            "lingo.ipynb": version(day, "lingo"),
            "timestamp.txt": time,
            "submission_secret.txt": f"s{day}",
        }
        write_files(course.state / f"exchange/pegboard/inbound/{student}+01-games+{time}+x", files)
    result = run("nbgrader", course, "collect", "01-games")
    assert result.returncode == 0, result.stderr
    files = {"emailed/lingo.ipynb": version(2, "lingo")}
    collect(course, "01-games", write_files(tmp_path_factory.mktemp("emailed"), files))
    grade(course, "01-games")
    return course


def test_a_hand_in_past_the_cutoff_hides_no_earlier_one(collected):
    assert counting(collected, "a") == (["2"], "1 day late, less 10%")


def test_each_member_who_submitted_can_fetch_the_teams_page(collected):
    result = run("nbgrader", collected, "release_feedback", "01-games")
    assert "wait for a marker, and get no feedback yet: a, b." in result.stderr
    assert not any(collected.state.glob("exchange/pegboard/feedback/*"))
    result = run("nbgrader", collected, "release_feedback", "01-games", "--ReleaseFeedback.partial=True")
    assert result.returncode == 0 and "can't give them feedback: c, emailed." in result.stderr
    released = {path.stem: path.read_bytes() for path in collected.state.glob("exchange/pegboard/feedback/*")}
    page = (collected.folder("feedback", "c", "01-games") / "lingo.html").read_bytes()
    assert released == {notebook_hash(secret=secret, notebook_id="lingo"): page for secret in ("s1", "s5")}


def test_a_member_who_submits_the_untouched_assignment_changes_nothing(collected, tmp_path):
    files = {path.name: path.read_bytes() for path in collected.released("01-games").values()}
    write_files(
        tmp_path / "c+01-games+2027-06-03 10:00:00.000000 UTC+x", files | {"submission_secret.txt": "c"}
    )
    collect(collected, "01-games", tmp_path)
    outcome = outcomes_of(collected)["c"]
    assert outcome.mark == 22.5 and outcome.history.handins[-2].received.secret == "c"


def test_nbgraders_export_gives_our_marks(collected):
    write_files(collected.root, {"source/draft/unbuilt.ipynb": "{}"})
    assert run("nbgrader", collected, "export").returncode == 0
    with (collected.root / "grades.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == "01-games"]
    assert [(row["student_id"], row["raw_score"], row["score"], row["status"]) for row in rows] == [
        ("a", "25", "22.5", "graded"),
        ("absent", "", "", "missing"),
        ("b", "25", "22.5", "graded"),
        ("c", "25", "22.5", "graded"),
        ("emailed", "25", "25", "graded"),
    ]


def test_a_due_date_that_is_changed_in_nbgrader_is_not_ignored_in_silence(collected, capsys):
    with gradebook_of(collected) as book:
        book.update_or_create_assignment("01-games", duedate="2027-07-01 00:00 UTC")
    assert outcomes_of(collected)["a"].mark == 22.5
    assert "Set it in course/course.toml" in capsys.readouterr().err
