"""Gradescope's export of submissions, with its times and groups."""

import json
from datetime import UTC, datetime

import pytest

from autograder.commands.collect import collect
from autograder.commands.roster import import_roster
from autograder.course import UserError
from autograder.lms.directory import Directory
from autograder.lms.download import sorted_files
from autograder.lms.listings import read_listing
from autograder.lms.roster import roster_rows
from autograder.lms.student import Student
from autograder.lms.times import read_times
from autograder.tournament.entries import handed_in
from classroom import outcomes_of, solved, write_files
from downloads import SETTINGS, counting, set_teams, version, zipped

TOP, INDEX = "assignment_7001_export", "submission_metadata.yml"
STUDENTS = [Student(f"00{n}", "Student", f"Number-{n}", f"student-0{n}@example.org") for n in range(1, 8)]
GRADES = (
    "First Name,Last Name,SID,Email,section_name,Team,Team - Max Points,Team - Submission Time\n"
    + "".join(
        f"{each.first_name},{each.last_name},{each.id},{each.email},A,10.0,10.0,\n" for each in STUDENTS
    )
)


def submitter(number, **changed):
    each = STUDENTS[number - 1]
    details = {"name": each.full_name, "sid": f"'{each.id}'", "email": each.email} | changed
    return (
        "  - " + "    ".join(f":{key}: {text}\n" for key, text in details.items()) + "    section_name: A\n"
    )


def entry(name, *submitters, time="2027-06-01 09:00:00.746365000 Z", more=""):
    listed = "".join(submitter(each) if isinstance(each, int) else each for each in submitters)
    return f"{name}:\n  :submitters:\n{listed}  :created_at: {time}\n  :score: 0.0\n{more}"


def export(entries, files):
    return {f"{TOP}/{name}": data for name, data in ({INDEX: "---\n" + "".join(entries)} | files).items()}


def sort(folder, files, students=STUDENTS):
    download = write_files(folder, {"export.zip": zipped(files)}) / "export.zip"
    return sorted_files(download, folder, "01-games", [], Directory(students, {}))


def senders(files):
    found = {}
    for file in files:
        if file.fate != "ignored":
            found.setdefault(file.name.parts[1], []).append(file.sender.name if file.sender else file.detail)
    return found


@pytest.mark.parametrize(
    "written, expected",
    [
        (submitter(1), "001"),
        (submitter(1, sid="001"), "001"),  # YAML would read this as the number 1
        (submitter(1, sid=""), "001"),
        (submitter(1, sid="'91'", email="STUDENT-01@example.org"), "001"),
        (submitter(1, email="other@example.org"), "001"),
        (submitter(1, sid="'002'"), "Student Number-1 has the id of 002 and the email of 001"),
        (submitter(1, sid="'91'", email="x@example.org"), "Student Number-1 (x@example.org) is not on the"),
        ("", f"{INDEX} does not say whose it is"),
    ],
)
def test_who_sent_a_submission(tmp_path, written, expected):
    files = sort(tmp_path, export([entry("submission_5001", written)], {"submission_5001/a.ipynb": "x"}))
    [[found]] = senders(files).values()
    assert found.startswith(expected)


@pytest.mark.parametrize(
    "written", ["2027-06-01 17:00:00.000000000 Z", "2027-06-01 10:00:00.000000000 -07:00"]
)
def test_a_time_keeps_its_offset(tmp_path, written):
    files = export([entry("submission_5001", 1, time=written)], {"submission_5001/a.ipynb": "x"})
    assert sort(tmp_path, files)[0].origin.time == datetime(2027, 6, 1, 17, tzinfo=UTC)


def test_only_the_index_says_whose_a_file_is(tmp_path):
    entries = [entry("submission_5001", 1), entry("submission_5002", 2), entry("5003.pdf", 3)]
    files = {
        "submission_5001/Games_002_attempt_2027-02-01-20-00-00_lingo.ipynb": "named as Blackboard would",
        "submission_5009/lingo.ipynb": "x",
        "5003.pdf": "x",
    }
    assert senders(sort(tmp_path, export(entries, files), students=[])) == {
        "5003.pdf": ["003"],
        "submission_5001": ["001"],
        "submission_5002": [
            f"{INDEX} lists it for student-02@example.org, but the download has no work in it"
        ],
        "submission_5009": [f"{INDEX} does not say whose it is"],
    }


def test_without_its_index_nothing_is_filed_under_a_submissions_number(tmp_path):
    files = sort(tmp_path, {f"{TOP}/submission_500{n}/lingo.ipynb": "x" for n in (1, 2)}, students=[])
    assert [file.fate for file in files] == ["not placed"] * 2 and INDEX in files[0].detail


@pytest.mark.parametrize("text", ["", "- a list", "a: [", "submission_1: 7", b"a: \xff"])
def test_a_damaged_index_is_named(tmp_path, text):
    with pytest.raises(UserError, match=f"{INDEX} can't be read"):
        sort(tmp_path, {f"{TOP}/{INDEX}": text, f"{TOP}/submission_5001/a.ipynb": "x"})


def test_both_grades_files_are_rosters(tmp_path):
    one_assignment = (
        "Name,SID,Email,Sections,Total Score,Max Points,Status,Submission ID,Submission Time\n"
        "Student Number-1,001,student-01@example.org,A,60.0,60.0,Graded,5001,2027-06-01 10:00:00 -0700\n"
        "Student Number-2,,student-02@example.org,A,,60.0,Missing\n"
        "unidentified,,,,0.0,60.0,Ungraded,5009,2027-06-01 10:00:00 -0700\n"
    )
    write_files(tmp_path, {"course.csv": GRADES, "games.csv": one_assignment})
    rows = roster_rows(read_listing(tmp_path / "course.csv"))
    assert [(row.student, row.team) for row in rows] == [(each, None) for each in STUDENTS]
    assert [row.student.id for row in roster_rows(read_listing(tmp_path / "games.csv"))] == [
        "001",
        STUDENTS[1].email,
    ]
    times = read_times(read_listing(tmp_path / "games.csv"), Directory(STUDENTS, {}), None)
    assert times.given == {"001": datetime(2027, 6, 1, 17, tzinfo=UTC)}


@pytest.fixture
def collected(new_course, tmp_path):
    """Gives a course with Gradescope's roster, and a function that collects an export there."""
    course = new_course(SETTINGS + '[assignments."06-project"]\nteams = true\n')
    import_roster(course, write_files(tmp_path, {"grades.csv": GRADES}) / "grades.csv")

    def take(course, assignment, entries, files):
        download = write_files(tmp_path, {"export.zip": zipped(export(entries, files))}) / "export.zip"
        return collect(course, assignment, download)

    return course, take


def test_each_member_of_a_group_gets_the_work_with_its_time(collected):
    course, take = collected
    held = f"  :results:\n    extra_data: {json.dumps({'status': 'needs attention'})}\n"
    entries = [
        entry("submission_5001", 1, 2),
        entry("submission_5002", 3, time="2027-06-01 05:00:00.000000000 -07:00", more=held),
    ]
    files = {"submission_5001/mastermind.ipynb": version("pair"), "submission_5002/a.ipynb": version("late")}
    report, well = take(course, "01-games", entries, files)
    assert well and "3 hand-ins (3 new)" in report and "needed attention there: 003." in report
    assert counting(course, "001") == counting(course, "002") == (["pair"], "")
    assert outcomes_of(course)["003"].lateness.share == 0.1
    assert not outcomes_of(course, "06-project")["001"].is_team


def test_groups_become_the_projects_teams_unless_the_roster_disagrees(collected, tmp_path):
    course, take = collected
    set_teams(course, tmp_path, **{"003": "Red", "004": "Red", "005": "Blue", "006": "Green"})
    entries = [entry("submission_5001", 1, 2), entry("submission_5002", 3), entry("submission_5003", 5, 6)]
    files = {f"submission_500{n}/player.ipynb": solved("06-project/player") for n in (1, 2, 3)}
    report, well = take(course, "06-project", entries, files)
    assert "001, 002 handed in together, and are now the team Group 1." in report
    assert "003 handed in without 004, but Red gets one mark" in report
    assert not well and "005, 006 handed in together, but that does not fit Blue (005) and Green" in report
    players = handed_in(course, "06-project")
    assert players.keys() == {"Group 1", "Red"} and "def solve" in players["Group 1"].source

    entries[0] = entry("submission_5001", 1, 2, 7)
    report, _ = take(course, "06-project", entries, files)
    assert "001, 002, 007 handed in together, and are now the team Group 1." in report
    assert outcomes_of(course, "06-project")["007"].members == ("001", "002", "007")
