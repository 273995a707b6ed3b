from datetime import UTC, datetime, timedelta

import pytest

from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from autograder.course.settings import Settings, read_settings
from autograder.marks.lateness import Deadline
from autograder.record.store import Record
from classroom import ROOT, write_files

CLEAN = "id,first name,last name,team\n007,Zoë,Student,Red\n0080,Élan,Student,Red\n"


def load_roster(course):
    return Record(course.record).facts.students


def roster_file(folder, content):
    return write_files(folder, {"roster.csv": content}) / "roster.csv"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name\nA Student\n", "no heading for the students' ids"),
        ("id,name\n1,A Student\n1,Another Student\n", "line 3: the id 1 is there twice"),
        ("id,name\n1.23457E+11,A Student\n", "line 2: a spreadsheet has turned an id into the number"),
        ("id,name\n../up,A Student\n", "line 2: '../up' can't be a student's id"),
        ("id,name\n1,Student, A\n", "line 2: more values than headings"),
        ("id,name\n,A Student\n", "line 2: this student has no id"),
        ("id,name\n9,New Student\n7,Zoë Student\n", "7 is on the roster as 007"),
    ],
)
def test_a_bad_roster_is_named_and_changes_nothing(shared_course, tmp_path, text, cause):
    import_roster(shared_course, roster_file(tmp_path, CLEAN))
    with pytest.raises(ValueError, match=cause):
        import_roster(shared_course, roster_file(tmp_path, text))
    assert list(load_roster(shared_course)) == ["007", "0080"]


@pytest.mark.parametrize("order", [1, -1])
def test_two_exports_of_one_class_make_one_roster(course, tmp_path, order):
    participants = "First name,Last name,ID number,Email address,Team\nA,Student,007,a@example.org,Lab A\n"
    worksheet = "Identifier,Full name,Email address\nParticipant 71,A Student,A@example.org\n"
    for text in (participants, worksheet)[::order]:
        report = import_roster(course, roster_file(tmp_path, text))
    [student] = load_roster(course).values()
    assert student.lms_id == "71" and "largest team, Lab A, has 1" in report


def test_students_with_ids_of_their_own_are_never_merged(course, tmp_path):
    for name in "12":
        import_roster(course, roster_file(tmp_path, f"id,email\n{name},none@example.org\n"))
    assert list(load_roster(course)) == ["1", "2"]


def settings_of(folder, text):
    return read_settings(write_files(folder, {"course.toml": text}) / "course.toml")


def test_the_shipped_settings_are_the_defaults():
    shipped = read_settings(ROOT / "course/course.toml")
    assert shipped.model_dump(exclude={"assignments"}) == Settings().model_dump(exclude={"assignments"})


@pytest.mark.parametrize(
    ("zone", "due"),
    [
        ("America/New_York", "2027-07-01T23:59:00"),
        ("Asia/Tokyo", "2027-07-01T23:59:00-04:00"),
        ("Asia/Tokyo", '"2027-07-01 23:59 -0400"'),
        ("Asia/Tokyo", '"2027-07-02 03:59:00 UTC"'),
    ],
)
def test_due_times_respect_zones_and_offsets(tmp_path, zone, due):
    settings = settings_of(tmp_path, f'[course]\ntimezone = "{zone}"\n[assignments.a]\ndue = {due}\n')
    assert settings.assignments["a"].due == datetime(2027, 7, 2, 3, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[course]\ntimezone = "America/New_Yrok"', "course.timezone: invalid timezone"),
        ("[grading]\ncpus = 3", "grading.cpus: there is no such setting"),
        ('[grading]\ncpu = "five"', "grading.cpu"),
        ("[assignments.a]\ndue = 2027-02-01", "assignments.a.due: write a date and a time"),
        ("[assignments.a]\ndue = 2027-02-01T23:59:00", "assignments.a: .* needs an offset"),
        ("[assignments.a]\nlate_penalty = 10", "late_penalty needs a due time"),
        (
            "[assignments.a]\ndue = 2027-02-02T00:00:00Z\ncutoff = 2027-02-01T00:00:00Z",
            "cutoff is before due",
        ),
        ('[course]\ntimezone = "Europe/London"\n[assignments.a]\ndue = 2027-10-31T01:30:00', "clocks"),
        ("[grading\n", "course.toml: .*line 1"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        settings_of(tmp_path, text)


def test_an_extension_for_a_stranger_is_named_before_any_grading(new_course, tmp_path):
    course = new_course('[assignments."01-games"]\nextensions = { "07" = 2027-02-08T23:59:00Z }\n')
    import_roster(course, roster_file(tmp_path, CLEAN))
    with pytest.raises(ValueError, match="extensions: 07 is not on the roster"):
        grade(course, "01-games")


def test_a_misspelt_assignment_is_named(new_course):
    with pytest.raises(ValueError, match="assignments.01-game: source/ has no such assignment"):
        _ = new_course('[assignments."01-game"]\n').settings


@pytest.mark.parametrize(
    ("time", "share"),
    [
        ("01T12:00:00", 0),
        ("01T12:00:01", 0.25),
        ("02T12:00:00", 0.25),
        ("03T12:00:00", 0.5),
        ("03T12:00:01", 1),
    ],
)
def test_each_day_begun_costs_its_share_until_the_cutoff(tmp_path, time, share):
    text = "[assignments.a]\ndue = 2027-02-01T12:00:00Z\ncutoff = 2027-02-03T12:00:00Z\nlate_penalty = 25"
    terms = settings_of(tmp_path, text).assignments["a"]
    deadline = Deadline(terms.due, terms.cutoff, timedelta(), terms.late_penalty)
    assert deadline.lateness(datetime.fromisoformat(f"2027-02-{time}Z")).share == share
