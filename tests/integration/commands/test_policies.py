"""Slip days, sections, excuses, drops, adjustments, orals and the quiz, in status, exports and feedback."""

from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from autograder.record.store import Record
from autograder.reports.anonymity import pseudonym
from classroom import gradebook_of
from small_course import DEADLINE, ROSTER, SETTINGS, work

HELD = "needs attention"


def words(page):
    return " ".join(BeautifulSoup(page, "html.parser").get_text().split())


@pytest.fixture
def red(teacher):
    """s1 and s2 are a team, whose work is marked: 10 of 10."""
    teacher.set(SETTINGS + "teams = true\n")
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red"))
    teacher.take({"Red_7_assignsubmission_file/hw.ipynb": 8}, "--on-time")
    teacher.mark("Red,why,2")
    return teacher


def test_slip_days_go_by_due_time_whatever_the_order_of_collecting(teacher):
    later = "[assignments.hw2]\n" + DEADLINE.replace("-0", "-1").replace("2027-1", "2027-0")
    teacher.set(SETTINGS.replace("[course]", "[course]\nslip_days = 2") + later)
    teacher.send("s1", 8, day=13, assignment="hw2")
    assert teacher.marks("hw2") == {"s1": 8}
    assert "s1  8 -> 7.2  (2 days late, 1 slip day used, less 10%)" in teacher.send("s1", 8, day=2)
    assert (teacher.marks(), teacher.marks("hw2")) == ({"s1": 8}, {"s1": 7.2})
    assert "Slip days left after this: s1 has 0, the rest have 2" in teacher.run("status", "hw2")
    assert "1 slip day used, less 10%. 8 points − 0.8 penalty = 7.2" in words(teacher.page("s1", "hw2"))
    assert "1 day late, 1 slip day used" in teacher.exported()[1][0]["hw note"]


def test_a_section_has_its_own_due_time_and_its_column(teacher):
    teacher.set(SETTINGS + "sections = { B = 2027-06-02T12:00:00 }\n")
    assert "nobody whose section is B" in teacher.send("s1", 8, day=2)
    teacher.run("roster", teacher.file("id,Section\ns1,B\ns2,A"))
    teacher.send("s2", 8, day=2)
    assert [(row["hw"], row["section"]) for row in teacher.exported()[1][:2]] == [("8", "B"), ("7.2", "A")]
    assert "Due 2027-06-02 12:00:00 UTC for section B" in teacher.run("status", "hw", "--student", "s1")
    assert "nobody whose section is B" in teacher.run("roster", teacher.file("id,Section\ns1,Lab B"))


def test_no_slip_day_is_spent_on_an_untouched_notebook(teacher):
    teacher.set(SETTINGS.replace("[assignments", "slip_days = 2\n[assignments"))
    untouched = (teacher.root / "assignments/hw/hw.ipynb").read_bytes()
    teacher.take({"s1/hw.ipynb": untouched, "s1/timestamp.txt": "2027-06-02 11:00"})
    assert "2 slip days left" in teacher.run("status", "hw", "--student", "s1")


def test_canvas_gets_no_page_for_a_group_whose_pages_differ(red):
    red.take({"red_501_9001_hw.ipynb": 8})
    red.run("adjust", "hw", "s1", "--points=-3", "--why", "Absent")
    red.exported("--feedback", "pages.zip")
    assert ZipFile(red.root / "pages.zip").namelist() == ["s1/hw.html", "s2/hw.html"]


def test_an_lms_is_told_of_an_excuse_in_its_own_way_or_not_at_all(red):
    assert "s2  10 -> excused" in red.run("excuse", "hw", "s2")
    assert "2 missing, 0 needing attention, 1 excused" in red.run("status")
    assert [row["hw"] for row in red.exported("--format", "canvas")[1][1:]] == ["10", "EX"]
    printed, rows = red.exported("--format", "moodle")
    assert [row["ID number"] for row in rows] == ["s1"] and "as they are excused" in printed
    assert [row["hw status"] for row in red.exported()[1][:2]] == ["graded", "excused"]
    assert "s2  excused -> 10" in red.run("excuse", "hw", "s2", "--undo")


def test_a_dropped_student_leaves_the_lists_and_their_work_is_kept(teacher):
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 4}, "--on-time")
    assert "still in the class: s1" in teacher.run(
        "roster", teacher.file(ROSTER.replace("s1,", "s5,").replace("501", "505"))
    )
    assert "s1  8 -> no mark  (dropped)" in teacher.run("drop", "s1")
    assert "still dropped: s1" in teacher.run("roster", teacher.file(ROSTER))
    assert "their work is kept and gets no mark: s1" in teacher.send("s1", 8)
    assert "s1" not in [row["id"] for row in teacher.exported()[1]] and "s1" not in teacher.run("status")
    assert "hand-ins: 1" in teacher.run("packets", "hw", "--out", "packets")
    teacher.run("drop", "s1", "--undo")
    assert teacher.marks() == {"s1": 8, "s2": 4}


def test_only_the_student_sees_their_adjustment(red):
    assert "--why" in red.run("adjust", "hw", "s1", "--points=-3")
    before = red.page("s2")
    assert "s1  10 -> 7  (adjustment none -> -3)" in red.run(
        "adjust", "hw", "s1", "--points=-3", "--why", "<b>Absent"
    )
    assert "10 − 3 = 7 <b>Absent" in words(red.page("s1")) and red.page("s2") == before
    assert "s1: graded, 7 of 10; adjusted by -3" in red.run("status", "hw", "--student", "Red")
    assert [row["hw"] for row in red.exported("--feedback", "pages.zip")[1][:2]] == ["7", "10"]
    assert ZipFile(red.root / "pages.zip").namelist() == ["s1/hw.html", "s2/hw.html"], (
        "and none for the whole team"
    )


def test_a_share_of_each_members_mark_depends_on_their_quiz(red):
    assert "the quiz does not count" in red.mark("s1,quiz,6")
    red.set(SETTINGS + "teams = true\nquiz = 25\n")
    assert "each student has a quiz of their own" in red.mark("Red,quiz,6")
    assert "11 is not from 0 to 10" in red.mark("s1,quiz,11")
    assert "s1  10 -> 9" in red.mark("s1,quiz,6")
    assert "10 × (0.75 + 0.25 × 6 / 10) = 9" in words(red.page("s1")) and "not marked yet" in red.page("s2")
    printed, rows = red.exported("--format", "moodle")
    assert [(row["ID number"], row["hw"]) for row in rows] == [
        ("s1", "9")
    ] and "as they stand): s2" in printed


def test_an_oral_needs_no_lesson_and_no_hand_in(teacher):
    teacher.set(SETTINGS + "[assignments.oral]\npoints = 5\n")
    options = {"assignment": "oral", "heading": "id,points,comment"}
    assert "6 is not from 0 to 5" in teacher.mark("s1,6,", **options)
    assert "s1  missing -> 4.5" in teacher.mark("s1,4.5,Clear.\ns2,0,", **options)
    assert "oral: 2 graded, 2 missing" in teacher.run("status")
    assert [row["oral"] for row in teacher.exported("--format", "moodle", "--feedback", "pages.zip")[1]] == [
        "4.5",
        "0",
    ]
    assert "4.5 of 5" in words(teacher.page("s1", "oral")) and "Clear." in teacher.page("s1", "oral")
    assert "has no lesson" in teacher.run("collect", "oral", teacher.download({"s1/hw.ipynb": 8}))
    teacher.set(SETTINGS + "[assignments.oral]\npoints = 10\n")
    assert teacher.marks("oral") == {"s1": HELD, "s2": HELD}
    teacher.run("confirm", "oral", "s2")
    teacher.mark("s1,9,", **options)
    assert teacher.marks("oral") == {"s1": 9, "s2": 0}
    teacher.mark("s1,10,", **options, name="appeal.csv")
    teacher.run("roster", teacher.file(ROSTER.replace("s1,", "x9,")))
    assert "the later change to it stands" in teacher.mark("s1,9,", **options)
    assert "hw, hw2, oral" in teacher.run("status", "orals")


def test_a_markers_file_is_taken_although_one_student_was_dropped(teacher):
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 8}, "--on-time")
    names = [pseudonym(Record(teacher.course.record), "hw", each) for each in ("s1", "s2")]
    teacher.run("drop", "s2")
    printed = teacher.mark("\n".join(f"{name},why,2" for name in names))
    assert teacher.marks() == {"s1": 10} and "is dropped" in printed


def test_an_extension_never_leaves_a_student_worse_off_than_their_section(teacher):
    teacher.run("roster", teacher.file("id,section\ns1,B\ns2,B"))
    teacher.set(
        SETTINGS + "extensions = { s1 = 2027-06-02T09:00:00 }\nsections = { B = 2027-06-05T12:00:00 }\n"
    )
    teacher.send("s2", 8, day=5)
    teacher.send("s1", 8, day=5)
    assert teacher.marks() == {"s1": 8, "s2": 8}


def test_moodles_worksheet_does_not_erase_a_longer_extension_from_nbgrader(teacher):
    sheet = teacher.file(
        "Identifier,Status,Last modified (submission)\nParticipant 501,"
        '"Submitted for grading - Extension granted until: 2 June 2027, 12:00 PM",3 June 2027 11:00'
    )
    files = {"Student I_501_assignsubmission_file/hw.ipynb": 8}
    teacher.take(files, "--times", sheet)
    with gradebook_of(teacher.course) as book:
        book.grant_extension("hw", "s1", days=3)
    assert teacher.marks() == {"s1": 8}
    teacher.take(files, "--times", sheet)
    assert teacher.marks() == {"s1": 8}


def test_an_extension_that_moodle_took_back_no_longer_counts(teacher):
    files = {"Student I_501_assignsubmission_file/hw.ipynb": 8}
    for status in (
        "Submitted for grading - Extension granted until: 5 June 2027 12:00",
        "Submitted for grading",
    ):
        sheet = f"Identifier,Status,Last modified (submission)\nParticipant 501,{status},2 June 2027 11:00"
        teacher.take(files, "--times", teacher.file(sheet))
    assert teacher.marks() == {"s1": 7.2}


def test_giving_an_orals_points_anew_settles_it(teacher):
    options = {"assignment": "oral", "heading": "id,points"}
    teacher.set(SETTINGS + "[assignments.oral]\npoints = 5\n")
    teacher.mark("s1,4", **options)
    teacher.set(SETTINGS + "[assignments.oral]\npoints = 10\n")
    assert "Give the points anew" in teacher.cause("s1", "oral")
    assert "pegboard confirm oral s1" in teacher.mark("s1,4", **options)
    teacher.mark("s1,4", **options, name="anew.csv")
    assert teacher.marks("oral") == {"s1": 4}


def test_the_last_members_adjustment_does_not_go_to_the_whole_lms_group(teacher):
    teacher.set(SETTINGS + "teams = true\n")
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red"))
    teacher.take({"Red_7_assignsubmission_file/hw.ipynb": 8}, "--on-time")
    teacher.run("adjust", "hw", "s1", "--points=2", "--why", "Was in hospital")
    teacher.run("drop", "s2")
    teacher.exported("--partial", "--feedback", "pages.zip")
    assert ZipFile(teacher.root / "pages.zip").namelist() == ["s1/hw.html"]


@pytest.mark.parametrize(
    ("settings", "known"),
    [
        (SETTINGS + "extensions = { s1 = 2027-06-05T12:00:00 }\n", 8),
        (SETTINGS.replace("[course]", "[course]\nslip_days = 1"), 8),
        (SETTINGS + "sections = { B = 2027-05-31T12:00:00 }\n", 6.4),
    ],
)
def test_late_anonymous_work_waits_for_its_students_own_terms(teacher, settings, known):
    teacher.run("roster", teacher.file("id,section\ns1,B"))
    teacher.set(settings)
    files = {f"Participant_70{number}_assignsubmission_file/hw.ipynb": 8 for number in (1, 2, 3)}
    rows = [f"Participant 70{n},{day} 2027 11:00" for n, day in ((1, "2 June"), (2, "2 June"), (3, "30 May"))]
    teacher.take(files, "--times", teacher.file("\n".join(["Identifier,Last modified (submission)", *rows])))
    assert teacher.marks() == {"participant-701": HELD, "participant-702": HELD, "participant-703": 8}
    teacher.run("roster", teacher.file("id,lms_id\ns1,701"))
    teacher.run("confirm", "hw", "participant-702")
    assert teacher.marks()["s1"] == known and teacher.marks()["participant-702"] != HELD


def test_nbgraders_extension_moves_a_cutoff_that_has_no_due_time(teacher):
    teacher.set(SETTINGS.replace(DEADLINE, "cutoff = 2027-06-02T12:00:00\n"))
    teacher.send("s1", 8, day=3)
    for days, mark in (1, 8), (0, 0):
        with gradebook_of(teacher.course) as book:
            book.grant_extension("hw", "s1", days=days)
        assert teacher.marks() == teacher.marks() == {"s1": mark}


@pytest.mark.parametrize(
    ("cure", "mark"), [(["confirm", "hw", "--all"], 10), (["adjust", "hw", "s1", "--points=0"], 8)]
)
def test_an_adjustment_is_held_when_a_regrade_moves_the_mark(teacher, cure, mark):
    teacher.edit_lesson(second="n * n * n")
    teacher.send("s1", 8)
    teacher.run("adjust", "hw", "s1", "--points=2", "--why", "The test is too strict")
    assert teacher.marks() == {"s1": 6}
    teacher.edit_lesson()
    teacher.run("grade", "hw")
    assert "had 4 automatically, and it now has 8" in teacher.cause("s1")
    teacher.run(*cure)
    assert teacher.marks() == {"s1": mark}


TWO_WITH_SLIP_DAYS = (
    SETTINGS.replace("[course]", "[course]\nslip_days = 2")
    + "[assignments.hw2]\ndue = 2027-06-11T12:00:00\nlate_penalty = 10\n"
)


def test_slip_days_are_not_spent_on_a_draft_that_may_not_count(teacher):
    teacher.set(TWO_WITH_SLIP_DAYS)
    row = "Participant 501,Draft (not submitted),3 June 2027 11:00"
    sheet = f"Identifier,Status,Last modified (submission)\n{row}"
    teacher.take({"Student I_501_assignsubmission_file/hw.ipynb": 8}, "--times", teacher.file(sheet))
    teacher.send("s1", 8, day=12, assignment="hw2")
    assert "depends on hw" in teacher.cause("s1", "hw2")
    teacher.run("withdraw", "hw", "s1")
    assert teacher.marks("hw2") == {"s1": 8}


@pytest.mark.parametrize("change", ["slip days", "work"])
def test_a_page_that_differs_is_sent_again_although_its_mark_is_the_same(teacher, change):
    teacher.set(TWO_WITH_SLIP_DAYS)
    teacher.send("s1", 8, day=12, assignment="hw2")
    options = "--assignment", "hw2", "--feedback", "pages.zip", "--partial", "--changed"
    teacher.exported(*options)
    assert "Nothing has changed" in teacher.exported(*options)[0]
    if change == "work":
        newer = work(8, "hw2")
        newer["cells"][0]["source"] += "  # tidied"
        teacher.run("correct", "hw2", "s1", teacher.file(newer, "hw2.ipynb"))
        teacher.run("grade", "hw2")
    else:
        teacher.send("s1", 8, day=2)
    assert "the feedback of 1 " in teacher.exported(*options)[0]


def test_work_past_the_cutoff_waits_for_no_marker_and_no_quiz(teacher):
    teacher.set(SETTINGS + "quiz = 25\n")
    teacher.send("s1", 8, day=5)
    assert [row["hw"] for row in teacher.exported("--format", "moodle")[1]] == ["0"]
    assert "may still rise" not in teacher.page("s1")


def test_a_personal_page_is_not_named_for_a_groups_folder(red):
    red.take({"1001-5001 - Student I - Jun 1, 2027 926 AM/hw.ipynb": 8})
    red.run("adjust", "hw", "s1", "--points=-3", "--why", "Absent")
    red.exported("--feedback", "pages.zip")
    assert ZipFile(red.root / "pages.zip").namelist() == ["s1/hw.html", "s2/hw.html"]
