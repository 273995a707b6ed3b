"""From an LMS's roster and download to the marks and feedback that it takes back."""

from zipfile import ZipFile

import nbformat
import pytest

from autograder.commands.collect import collect
from autograder.commands.export import export
from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from autograder.course import UserError
from autograder.lms.student import Student
from autograder.record.store import Record
from classroom import games, outcomes_of, run, standing, write_files
from downloads import counting, version, zipped

GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Homework (7)
    Points Possible,,,,,100.00
"One, Student",501,001,sone,A,
"Two, Student",502,002,stwo,A,50.00
"""


def file_of(folder, text, name="table.csv"):
    return write_files(folder, {name: text}) / name


@pytest.fixture(scope="module")
def canvas(new_course, tmp_path_factory):
    """One student's work under the names that Canvas gives repeated uploads, and one who sent nothing."""
    course, folder = new_course(), tmp_path_factory.mktemp("canvas")
    import_roster(course, file_of(folder, GRADEBOOK))
    work = games({"turns = 1": "import helpers; turns = helpers.FIRST"})
    files = {
        "ab_501_9001_Untitled-1.ipynb": work["mastermind.ipynb"],
        "ab_501_9002_Untitled-2.ipynb": work["lingo.ipynb"],
        "ab_501_9003_helpers-1.py": "import json\nFIRST = json.load(open('table.json'))",
        "ab_501_9004_table-1.json": "1",
    }
    collect(course, "01-games", file_of(folder, zipped(files), "submissions.zip"))
    grade(course, "01-games")
    return course


def test_what_canvas_renamed_gets_its_mark(canvas):
    assert standing(canvas) == {"001": 85, "002": "missing"}


def test_an_export_leaves_out_who_has_no_mark_and_its_feedback_opens(canvas, tmp_path):
    report, complete = export(
        canvas, tmp_path / "marks.csv", "canvas", None, tmp_path / "feedback.zip", partial=True
    )
    rows = (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()
    assert rows[1:] == ["Points Possible,,,,,100", '"One, Student",501,001,sone,,85']
    assert complete and "left out, as they have no mark: 002" in report
    with ZipFile(tmp_path / "feedback.zip") as archive:
        assert archive.namelist() == ["ab_501_9002_Untitled-2.ipynb"]
        notebook = nbformat.reads(archive.read("ab_501_9002_Untitled-2.ipynb").decode(), 4)
    assert "85 of 100" in notebook.cells[0].outputs[0].data["text/plain"]


def test_the_teachers_own_table_is_filled_in(canvas, tmp_path):
    table, out = file_of(tmp_path, GRADEBOOK), tmp_path / "marks.csv"
    result = run(
        "pegboard",
        canvas,
        "export",
        "--into",
        table,
        "--column",
        "mark=Homework (7)",
        "--out",
        out,
        "--partial",
    )
    assert result.returncode == 0, result.stderr
    assert out.read_text("utf-8-sig").splitlines()[2:] == ['"One, Student",501,001,sone,A,85']
    with pytest.raises(UserError, match="give --out another name"):
        export(canvas, table, "plain", None, None, into=table)
    report, complete = export(
        canvas, out, "plain", None, None, file_of(tmp_path, "id,01-games\n002,\n"), partial=True
    )
    assert not complete and "no row of their own in table.csv: 001" in report


def test_brightspaces_times_decide_lateness(enrolled, take):
    files = {
        "20-39 - Second Student - Jun 2, 2027 120 AM/lingo.ipynb": version("two", "lingo"),
        "21-39 - Third Student - 02-06-2027 120/lingo.ipynb": version("three", "lingo"),
    }
    take(enrolled, files)
    assert counting(enrolled, "002") == (["two"], "1 day late, less 10%")
    assert "can't be read: '02-06-2027 120'" in counting(enrolled, "003")[1]


def test_anonymous_work_is_kept_apart_and_timed_by_the_worksheet(enrolled, tmp_path):
    files = {"Participant_12_assignsubmission_file/lingo.ipynb": version("", "lingo")}
    sheet = file_of(tmp_path, "Identifier,Last modified (submission)\nParticipant 12,2 June 2027 11:00\n")
    report, placed = collect(enrolled, "01-games", write_files(tmp_path / "in", files), sheet)
    assert placed and "1 hand-ins are anonymous" in report
    assert outcomes_of(enrolled)["participant-12"].lateness.words == "1 day late, less 10%"


@pytest.mark.parametrize("order", [1, -1])
def test_lists_with_no_email_or_no_name_join_the_roster(course, tmp_path, order):
    participants = "First name,Last name,ID number\nStudent,van One,007\n"
    worksheet = "Identifier,Full name\nParticipant 71,Student van One\n"
    github = "identifier,github_username,github_id,name\n007,octo-one,11,the one\n"
    for text in *(participants, worksheet)[::order], github:
        import_roster(course, file_of(tmp_path, text))
    assert list(Record(course.record).facts.students.values()) == [
        Student("007", "Student", "van One", lms_id="71", alias="octo-one")
    ]


def test_a_roster_names_who_is_in_two_groups_and_guesses_at_no_namesake(course, tmp_path):
    report = import_roster(
        course,
        file_of(tmp_path, 'id,name,Groups\n1,Same Name,"Red, Blue"\n2,Same Name,\n'),
        {"team": "Groups"},
    )
    assert "0 teams" in report and "1: Red, Blue" in report
    with pytest.raises(UserError, match="more than one student is called Same Name"):
        import_roster(course, file_of(tmp_path, "Identifier,Full name\nParticipant 71,Same Name\n"))


def test_a_roster_names_teams_that_may_be_one(course, tmp_path):
    report = import_roster(course, file_of(tmp_path, "id,team\n1,Red Pegs\n2,red-pegs.\n3,Red\n4,🔴\n5,🔵\n"))
    assert "'Red Pegs' and 'red-pegs.' are separate teams" in report and report.count("separate") == 1
