"""A teacher's slip is harmless: mending it mends the marks, or the kit holds the mark or stops."""

import re
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from autograder.record import store
from autograder.record.store import Record
from autograder.reports.anonymity import pseudonym
from classroom import gradebook_of, outcomes_of, solved, write_files
from small_course import DEADLINE, ROSTER, SETTINGS, SWAPPED, Teacher, work

HELD = "needs attention"
ANONYMOUS = "Participant_701_assignsubmission_file/hw.ipynb"
TWO_PROJECTS = SETTINGS + "teams = true\n[assignments.hw2]\nteams = true\n"


def test_mending_the_roster_mends_whose_work_it_is(teacher):
    teacher.run("roster", teacher.file(SWAPPED))
    teacher.take({"a_501_9001_hw.ipynb": 0, "b_502_9002_hw.ipynb": 8})
    teacher.mark("s1,why,2")
    assert teacher.marks() == {"s1": 10, "s2": 0}
    printed = teacher.run("roster", teacher.file(ROSTER))
    assert "s1  10 -> 0" in printed and "s2  0 -> 10" in printed
    teacher.take({"a_501_9001_hw.ipynb": 0, "b_502_9002_hw.ipynb": 8})
    assert teacher.marks() == {"s1": 0, "s2": 10}


def test_a_time_that_was_given_for_the_wrong_students_work_does_not_follow_it(teacher):
    teacher.run("roster", teacher.file(SWAPPED))
    files, times = (
        {"a_LATE_501_1_hw.ipynb": 8, "b_LATE_502_2_hw.ipynb": 4},
        "id,time\ns1,2027-06-02 11:00\ns2,2027-06-03 11:00",
    )
    teacher.take(files, "--times", teacher.file(times))
    teacher.run("roster", teacher.file(ROSTER))
    assert teacher.marks() == {"s1": HELD, "s2": HELD}
    teacher.take(files, "--times", teacher.file(times))
    assert teacher.marks() == {"s1": 7.2, "s2": 3.2}


def test_work_that_fitted_nobody_is_placed_by_the_next_roster_and_held_if_it_stops_fitting(teacher):
    teacher.take({"a_509_1_hw.ipynb": 8})
    assert "509 (hand-in" in teacher.run("status")
    teacher.run("roster", teacher.file("id,lms_id\ns1,509"))
    assert teacher.marks() == {"s1": 8}
    teacher.take({"a_509_2_hw.ipynb": 4})
    teacher.run("roster", teacher.file(ROSTER))
    assert "no longer fits the roster" in teacher.cause("s1")
    assert "confirmed only by their ids: s1" in teacher.run("confirm", "hw", "--all")
    assert "s1  needs attention -> 4" in teacher.run("confirm", "hw", "s1")


def test_the_next_assignments_worksheet_moves_no_anonymous_work(teacher):
    teacher.take({"Participant_501_assignsubmission_file/hw.ipynb": 8}, "--on-time")
    teacher.run("roster", teacher.file("id,lms_id\ns1,601"))
    assert teacher.marks() == {"s1": 8}


@pytest.mark.parametrize("how", ["--times", "retime"])
def test_mending_the_time_zone_mends_a_time_that_was_given(teacher, how):
    settings = SETTINGS.replace(":00\n", ":00Z\n")
    teacher.set(settings.replace("UTC", "America/Lima"))
    options = ["--times", teacher.file("id,time\ns1,2027-06-01 11:00")] if how == "--times" else []
    teacher.take({"s1/hw.ipynb": 8}, *options)
    if how == "retime":
        teacher.run("retime", "hw", "s1", "2027-06-01 11:00")
    teacher.set(settings)
    assert "by a change to course.toml:\n  s1  7.2 -> 8  (no longer late)" in teacher.run("status")


def test_what_the_kit_handed_out_is_nobodys_work(enrolled, tmp_path):
    own = write_files(tmp_path / "own", {"002/baselines.ipynb": solved("02-baselines/baselines")})
    handout = shutil.copytree(enrolled.root / "assignments/03-search", tmp_path / "other/002")
    write_files(handout, {"search.ipynb": solved("03-search/search")})
    teacher = Teacher(enrolled.root)
    teacher.run("collect", "02-baselines", own)
    before = outcomes_of(enrolled, "02-baselines")["002"].versions
    assert "Kept as they were: 002" in teacher.run("collect", "02-baselines", handout.parent)
    assert outcomes_of(enrolled, "02-baselines")["002"].versions == before


def test_an_answer_that_a_teachers_later_lesson_gives_is_nobodys_work(teacher):
    given = "def double(n):\n    return 2 * n\n\n\ndef square(n):\n    return n * n\n"
    write_files(teacher.root, {"assignments/hw2/given.py": given})
    teacher.send("s1", 0)
    teacher.take(
        {"s1/given.py": given.replace("\n", "\r\n").encode(), "s1/hw2.ipynb": work(8, "hw2")}, "--on-time"
    )
    assert teacher.marks() == {"s1": 0}


def test_a_renamed_assignment_says_where_its_marks_are(teacher):
    teacher.send("s1", 8)
    teacher.set(SETTINGS.partition("[assignments")[0])
    (teacher.root / "source/hw").rename(teacher.root / "source/first")
    printed = teacher.run("status")
    assert "s1  8 -> no mark" in printed and "has work or marks for hw" in printed
    (teacher.root / "source/first").rename(teacher.root / "source/hw")
    assert "s1  missing -> 8" in teacher.run("status")


def test_a_mark_by_hand_is_held_when_its_cell_changes(teacher):
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 4, "s3/hw.ipynb": 4}, "--on-time")
    teacher.in_formgrader("s1", 2)
    teacher.mark("s2,test-square,2")
    teacher.edit_lesson(by_hand_points=10, second="1 + n * n")  # which is what s2 and s3 wrote
    assert "s3  4 -> 8  (automatic points 4 -> 8)" in teacher.run("grade", "hw")
    assert "out of 2 points, and it now has 10" in teacher.cause("s1")
    assert "when it had 0 automatically, and it now has 4" in teacher.cause("s2")
    assert "imported before" in teacher.mark("s2,test-square,2") and teacher.marks()["s2"] == HELD
    teacher.mark("s2,test-square,clear")
    teacher.run("confirm", "hw", "--all")
    assert teacher.marks() == {"s1": 6, "s2": 8, "s3": 8}


@pytest.mark.parametrize("was_recorded", [True, False])
def test_last_nights_gradebook_takes_no_mark_back(teacher, was_recorded):
    teacher.send("s1", 8)
    teacher.in_formgrader("s1", 1)
    last_night = teacher.course.gradebook.read_bytes()
    if was_recorded:
        teacher.run("status")
    teacher.in_formgrader("s1", 2)
    teacher.run("status")
    teacher.course.gradebook.write_bytes(last_night)
    assert "The newer 2.0 stands" in teacher.run("status") and teacher.marks() == {"s1": 10}
    teacher.in_formgrader("s1", 1)
    assert teacher.marks() == {"s1": 9}


@pytest.mark.parametrize("command", ["log", "undo"])
def test_any_command_brings_a_restored_gradebook_up_to_date(teacher, command):
    teacher.send("s1", 8)
    teacher.mark("s1,why,1")
    last_night = teacher.course.gradebook.read_bytes()
    teacher.mark("s1,why,2")
    teacher.run("excuse", "hw2", "s4")
    teacher.course.gradebook.write_bytes(last_night)
    teacher.in_formgrader("s1", 0)
    assert "The newer 2.0 stands" in teacher.run(command)
    with gradebook_of(teacher.course) as book:
        assert book.find_grade("why", "hw", "hw", "s1").manual_score == 2


def test_a_page_that_shows_an_older_mark_or_comment_has_nothing_to_save_to(teacher):
    def rows():
        teacher.run("status")
        with gradebook_of(teacher.course) as book:
            return {find("why", "hw", "hw", "s1").id for find in (book.find_grade, book.find_comment)}

    teacher.send("s1", 8)
    shown = rows()
    teacher.in_formgrader("s1", 1)
    assert rows() == shown
    teacher.mark("s1,why,2,Good.", heading="id,cell,points,comment")
    assert rows().isdisjoint(shown)


def test_an_old_table_confirms_nothing_and_undoes_nothing(teacher):
    teacher.send("s1", 4)
    teacher.mark("s1,why,2")
    teacher.send("s1", 8, day=2)
    assert "pegboard confirm hw s1" in teacher.mark("s1,why,2") and teacher.marks() == {"s1": HELD}
    teacher.in_formgrader("s1", 1)
    assert "the later change to it stands" in teacher.mark("s1,why,2") and teacher.marks() == {"s1": 8.1}
    teacher.mark("s1,why,2", "--overwrite")
    assert teacher.marks() == {"s1": 9}


def test_tables_that_disagree_are_refused(teacher):
    teacher.send("s1", 8)
    tables = [teacher.file(f"id,cell,points\ns1,why,{points}", f"{points}.csv") for points in (1, 2)]
    assert "2.csv, line 2: s1, why: 1.csv, line 2 gives another mark" in teacher.run(
        "import-marks", "hw", *tables
    )
    assert teacher.marks() == {"s1": 8}


def test_a_row_for_one_member_marks_no_team_mate(teacher):
    teacher.set(TWO_PROJECTS)
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red"))
    teacher.send("s1", 8)
    assert "this would mark s2 too" in teacher.mark("s1,why,1") and teacher.marks() == {"s1": 8, "s2": 8}
    teacher.mark("s1,why,1\ns2,why,1")
    assert teacher.marks() == {"s1": 9, "s2": 9}


def test_new_teams_for_a_second_project_leave_the_first_ones_marks(teacher):
    teacher.set(TWO_PROJECTS)
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red\ns3,Blue\ns4,Blue"))
    teacher.take({"Red/hw.ipynb": 8, "s3/hw.ipynb": 0}, "--on-time")
    before, new = teacher.marks(), teacher.file("id,team\ns1,Red\ns3,Red\ns2,Blue\ns4,Blue")
    assert "with --assignment" in teacher.run("roster", new) and teacher.code == 1
    teacher.run("roster", new, "--assignment", "hw2")
    teacher.send("s3", 4, assignment="hw2")
    assert (teacher.marks(), teacher.marks("hw2")) == (before, {"s1": 4, "s3": 4})


def test_a_new_team_with_an_old_name_does_not_get_the_old_members(teacher):
    teacher.set(TWO_PROJECTS)
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red"))
    printed = teacher.run("roster", teacher.file("id,team\ns3,Red\ns4,Red"), "--assignment", "hw2")
    assert "Red also has s1, s2 from before" in printed and teacher.code == 1


def test_a_team_that_has_lost_a_member_can_be_renamed(teacher):
    teacher.set(SETTINGS + "teams = true\n")
    teacher.run("roster", teacher.file("id,team\ns1,Red\ns2,Red\ns3,Red"))
    teacher.take({"Red/hw.ipynb": 8}, "--on-time")
    teacher.run("drop", "s3")
    assert "Red is now called Ruby" in teacher.run("roster", teacher.file("id,team\ns1,Ruby\ns2,Ruby"))
    assert teacher.marks() == {"s1": 8, "s2": 8}


def test_what_was_decided_before_the_first_roster_follows_the_student(teacher):
    teacher.run("undo")
    teacher.take({"a_501_9001_hw.ipynb": 8, "b_502_9002_hw.ipynb": 8, "c_503_9003_hw.ipynb": 8})
    teacher.run("adjust", "hw", "501", "--points=-1", "--why", "A reason")
    teacher.run("excuse", "hw", "502")
    teacher.run("export", "--format", "canvas", "--partial", "--out", "out.csv")
    teacher.run("roster", teacher.file(ROSTER))
    teacher.run("adjust", "hw", "s3", "--points=-1", "--why", "A reason")
    assert teacher.marks() == {"s1": 7, "s2": "excused", "s3": HELD}


def test_an_lms_hears_of_a_mark_whose_export_was_undone_with_it(teacher):
    options = "--format", "moodle", "--changed"
    teacher.send("s1", 8)
    for points in 1, 2:
        teacher.mark(f"s1,why,{points}")
        teacher.exported(*options)
    teacher.run("undo")
    teacher.run("undo")
    assert [row["hw"] for row in teacher.exported(*options)[1]] == ["9"]
    printed, rows = teacher.exported(*options)
    assert "no file is written" in printed and [row["hw"] for row in rows] == ["9"]


def test_an_export_names_a_mark_that_the_lms_has_and_that_is_gone(teacher):
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 8}, "--on-time")
    teacher.exported("--format", "moodle", "--partial")
    teacher.run("withdraw", "hw", "s1")
    teacher.run("confirm", "hw", "s1")
    assert "that they no longer have: s1" in teacher.exported("--format", "moodle", "--partial")[0]


def test_a_student_whose_id_changes_is_still_one_student(teacher):
    teacher.set(SETTINGS + "extensions = { s1 = 2027-06-02T12:00:00 }")
    teacher.send("s1", 8, day=2)
    teacher.mark("s1,why,2")
    teacher.run("adjust", "hw", "s1", "--points=-1", "--why", "A reason")
    printed = teacher.run("roster", teacher.file(ROSTER.replace("s1,", "x9,")))
    assert "s1 is now x9" in printed and "4 students" in printed and "->" not in printed
    assert teacher.marks() == {"x9": 9}
    teacher.run("roster", teacher.file(ROSTER))
    assert teacher.marks() == {"s1": 9}


def test_an_older_backup_that_is_copied_over_the_state_stops_the_kit(teacher, tmp_path):
    teacher.send("s1", 4)
    backup = shutil.copytree(teacher.course.state, tmp_path / "backup")
    teacher.take({"s1/better.ipynb": 8, "s1/timestamp.txt": "2027-06-03 11:00"})
    teacher.mark("s1,why,2")
    shutil.copytree(backup, teacher.course.state, dirs_exist_ok=True)
    assert "pegboard recover" in teacher.run("status") and teacher.code == 1
    teacher.run("recover")
    assert teacher.marks() == {"s1": 4}


def test_recover_names_the_marks_that_a_restored_record_moves(teacher):
    teacher.send("s1", 4)
    backup = (teacher.course.record / "facts.db").read_bytes()
    teacher.send("s1", 8, day=2)
    (teacher.course.record / "facts.db").write_bytes(backup)
    assert "hw  s1  7.2 -> 4" in teacher.run("recover")


def test_recover_brings_back_an_oral_that_was_marked_in_another_copy(teacher, tmp_path):
    teacher.set(SETTINGS + "[assignments.oral]\npoints = 5\n")
    other = Teacher(shutil.copytree(teacher.root, tmp_path / "other/course"))
    other.mark("s2,4", assignment="oral", heading="id,points")
    shutil.copyfile(other.course.record / "facts.db", teacher.course.record / "facts (conflicted copy).db")
    [table] = re.findall(r"import-marks oral '(.*)'", teacher.run("recover"))
    teacher.run("import-marks", "oral", table)
    assert teacher.marks("oral") == {"s2": 4}


@pytest.mark.parametrize("name", ["facts.db", "facts (conflicted copy 2027-06-05).db"])
def test_two_synced_copies_lose_no_mark(teacher, tmp_path, name):
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 8}, "--on-time")
    other = Teacher(shutil.copytree(teacher.root, tmp_path / "other/course"))
    teacher.mark("s1,why,1")
    other.mark("s2,why,2")
    shutil.copyfile(other.course.record / "facts.db", teacher.course.record / name)
    printed = teacher.run("status")
    assert "pegboard recover" in printed and name in printed
    [table] = re.findall(r"import-marks hw '(.*)'", teacher.run("recover"))
    teacher.run("import-marks", "hw", table)
    assert teacher.marks() == {"s1": 9, "s2": 10}


def test_a_locked_record_is_not_called_damaged(teacher, monkeypatch):
    monkeypatch.setattr(store, "WAIT", 0)
    with closing(sqlite3.connect(teacher.course.record / "facts.db")) as database:
        database.execute("BEGIN EXCLUSIVE")
        printed = teacher.run("status")
    assert "locked by another program" in printed and "damaged" not in printed and "Restore" not in printed


def test_a_changed_folder_waits_to_be_confirmed_or_put_back(teacher):
    teacher.take({"s1/hw.ipynb": 4, "s2/hw.ipynb": 4}, "--on-time")
    for student in "s1", "s2":
        write_files(teacher.course.folder("submitted", student, "hw"), {"hw.ipynb": work(8)})
    assert teacher.marks() == {"s1": HELD, "s2": HELD}
    teacher.run("confirm", "hw", "s1")
    teacher.run(*re.findall("`pegboard (withdraw .*?)`", teacher.cause("s2"))[0].split())
    assert teacher.marks() == {"s1": 8, "s2": 4}


def test_each_command_names_what_it_moved_and_can_be_tried_and_undone(teacher):
    teacher.send("s1", 4)
    download = teacher.download({"s1/hw.ipynb": 8, "s1/timestamp.txt": "2027-06-02 11:00"})
    before = {path: path.read_bytes() for path in teacher.root.rglob("*") if path.is_file()}
    tried = teacher.run("collect", "hw", download, "--dry-run")
    assert before == {path: path.read_bytes() for path in teacher.root.rglob("*") if path.is_file()}
    done = teacher.run("collect", "hw", download)
    assert (
        done in tried
        and "s1  4 -> 7.2  (other work counts; automatic points 4 -> 8; 1 day late, less 10%)" in done
    )
    assert "s1  7.2 -> 9" in teacher.mark("s1,why,2")
    assert "s1  9 -> 7.2" in teacher.run("undo") and "s1  7.2 -> 4" in teacher.run("undo")
    log = teacher.run("log", "hw", "--student", "s1")
    assert re.search(r"pegboard import-marks hw table.csv  \(undone\)\n.*\n +s1  7.2 -> 9", log)
    assert "import-marks" not in teacher.run("log", "--student", "s2")
    teacher.run("collect", "hw", download)
    assert teacher.marks() == {"s1": 7.2}


def test_for_many_students_there_is_a_summary_with_the_largest_moves(teacher):
    teacher.run("roster", teacher.file("id\n" + "\n".join(f"m{n}" for n in range(25))))
    files = {f"m{n}/hw.ipynb": 8 if n == 20 else 4 for n in range(25)}
    teacher.take(files | {f"m{n}/timestamp.txt": "2027-06-02 11:00" for n in range(25)})
    teacher.set(SETTINGS.replace(DEADLINE, ""))
    lines = teacher.run("status").partition("Marks that moved")[2].splitlines()
    assert "25 students: 25 rose" in lines[1] and lines[2].startswith("  m20  7.2 -> 8") and len(lines) == 12
    assert teacher.run("log", "hw").count("(no longer late)") == 25


@pytest.mark.parametrize("what", ["adjust", "excuse", "correct", "extension", "returned"])
def test_a_decision_on_anonymous_work_follows_it_to_its_student(teacher, what):
    if what == "extension":
        status = "Submitted for grading - Extension granted until: 5 June 2027 12:00"
        sheet = f"Identifier,Status,Last modified (submission)\nParticipant 701,{status},2 June 2027 11:00"
        teacher.take({ANONYMOUS: 4}, "--times", teacher.file(sheet))
    else:
        teacher.take({ANONYMOUS: 4}, "--on-time")
    if what == "adjust":
        teacher.run("adjust", "hw", "participant-701", "--points=2", "--why", "Appeal")
    if what == "excuse":
        teacher.run("excuse", "hw", "participant-701")
    if what == "correct":
        teacher.run("correct", "hw", "participant-701", teacher.file(work(8), "hw.ipynb"))
    if what == "returned":
        teacher.exported("--partial", "--feedback", "pages.zip")
        teacher.mark("participant-701,test-double,1")
    [before] = teacher.marks().values()
    teacher.run("roster", teacher.file("id,lms_id\ns1,701"))
    assert teacher.marks() == {"s1": before}


def test_a_packet_from_before_the_first_roster_can_be_imported(teacher):
    teacher.run("undo")
    teacher.take({"a_501_9001_hw.ipynb": 8})
    name = pseudonym(Record(teacher.course.record), "hw", "501")
    teacher.run("roster", teacher.file(ROSTER))
    teacher.mark(f"{name},why,2")
    assert teacher.marks() == {"s1": 10}


def test_a_student_who_was_dropped_before_the_first_roster_stays_dropped(teacher):
    teacher.run("undo")
    teacher.take({"a_501_9001_hw.ipynb": 8, "b_502_9002_hw.ipynb": 8})
    teacher.run("drop", "501")
    teacher.run("roster", teacher.file(ROSTER))
    assert teacher.marks() == {"s2": 8}


@pytest.mark.parametrize("how", ["withdraw", "excuse"])
def test_changed_sends_a_mark_again_that_the_teacher_was_told_to_take_out_of_the_lms(teacher, how):
    options = "--format", "moodle", "--changed"
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 8}, "--on-time")
    teacher.mark("s1,why,2\ns2,why,2")
    teacher.exported(*options)
    teacher.run(how, "hw", "s1")
    teacher.run("confirm", "hw", "s1")
    assert re.search("clear these in the LMS|Tell the LMS so yourself", teacher.exported(*options)[0])
    teacher.run(how, "hw", "s1", "--undo")
    assert [row["ID number"] for row in teacher.exported(*options)[1]] == ["s1"]


def test_changed_sends_a_mark_that_went_out_under_a_wrong_id(teacher):
    options = "--format", "moodle", "--changed"
    teacher.send("s1", 8)
    teacher.mark("s1,why,2")
    teacher.exported(*options)
    teacher.run("roster", teacher.file(ROSTER.replace("s1,", "x9,")))
    assert [row["ID number"] for row in teacher.exported(*options)[1]] == ["x9"]


def test_feedback_is_not_named_after_a_hand_in_that_was_someone_elses(teacher):
    teacher.run("roster", teacher.file("id,lms_id\ns1,509"))
    teacher.take({"b_509_9002_hw.ipynb": 0, "a_501_9001_hw.ipynb": 8})
    teacher.run("roster", teacher.file(ROSTER))
    teacher.run(*re.findall("`pegboard (withdraw .*?)`", teacher.cause("s1"))[0].split())
    teacher.exported("--partial", "--feedback", "pages.zip")
    assert ZipFile(teacher.root / "pages.zip").namelist() == ["a_501_9001_hw.ipynb"]


@pytest.mark.parametrize("what", ["oral", "quiz", "adjust", "excuse"])
def test_recover_names_each_mark_that_the_other_copys_record_lacks(teacher, tmp_path, what):
    teacher.set(SETTINGS + "quiz = 50\n[assignments.oral]\npoints = 5\n")
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 8}, "--on-time")
    other = Teacher(shutil.copytree(teacher.root, tmp_path / "other/course"))
    other.mark("s2,why,2")
    {
        "oral": lambda: teacher.mark("s1,4", assignment="oral", heading="id,points"),
        "quiz": lambda: teacher.mark("s1,quiz,5"),
        "adjust": lambda: teacher.run("adjust", "hw", "s1", "--points=2", "--why", "Appeal"),
        "excuse": lambda: teacher.run("excuse", "hw", "s1"),
    }[what]()
    shutil.copyfile(other.course.record / "facts.db", teacher.course.record / "facts.db")
    assert "pegboard recover" in teacher.run("status")
    move = {"oral": "4 -> missing", "quiz": "6 -> 8", "adjust": "10 -> 8", "excuse": "excused -> 8"}[what]
    assert f"s1  {move}" in teacher.run("recover")


@pytest.mark.parametrize("lateness_costs", [False, True])
def test_a_correction_of_anothers_work_does_not_count_after_the_roster_is_mended(teacher, lateness_costs):
    teacher.set(SETTINGS if lateness_costs else SETTINGS.replace(DEADLINE, ""))
    teacher.run("roster", teacher.file(SWAPPED))
    teacher.take({"a_501_9001_hw.ipynb": 0, "b_502_9002_hw.ipynb": 4})
    teacher.run("correct", "hw", "s1", teacher.file(work(8), "hw.ipynb"))  # 502's notebook, repaired
    teacher.run("roster", teacher.file(ROSTER))
    teacher.run(*re.findall("`pegboard (withdraw .*?)`", teacher.cause("s1"))[0].split())
    assert teacher.marks() == {"s1": 0, "s2": 4}


@pytest.mark.parametrize("layout", ["moodle", "canvas"])
def test_dropping_the_id_that_was_mistyped_gives_the_student_their_work(teacher, layout):
    heading, detail, path = {
        "moodle": ("email", "student-05@example.org", "Student Five_705_assignsubmission_file/hw.ipynb"),
        "canvas": ("lms_id", "705", "fivestudent_705_9001_hw.ipynb"),
    }[layout]
    teacher.run("roster", teacher.file(f"id,name,{heading}\na55,Student Five,{detail}"))
    assert "pegboard drop ID" in teacher.run(
        "roster", teacher.file(f"id,name,{heading}\na5,Student Five,{detail}")
    )
    teacher.run("drop", "a55")
    teacher.take({path: 8}, "--on-time")
    assert teacher.marks() == {"a5": 8}


def from_gradescope(teacher, points, day, submitters=("s1",), history=()):
    def created(day):
        return f":created_at: 2027-05-{day} 11:00:00.000000000 Z\n"

    index = f"submission_50{day}:\n  :submitters:\n" + "".join(f"  - :sid: {each}\n" for each in submitters)
    index += f"  {created(day)}  :history:\n" + "".join(f"  - {created(each)}" for each in history)
    teacher.take({"submission_metadata.yml": index, f"submission_50{day}/hw.ipynb": points})


def test_a_decision_on_a_gradescope_groups_attempt_holds_for_each_members_copy(teacher):
    teacher.set(SETTINGS + "teams = true\n")
    from_gradescope(teacher, 4, 20, ["s1", "s2"])
    from_gradescope(teacher, 8, 21, ["s1", "s2"], history=[20])
    teacher.run("retime", "hw", "s1", "2027-06-02 11:00")
    assert teacher.marks() == {"s1": 7.2, "s2": 7.2}
    teacher.run("withdraw", "hw", "s1")
    assert teacher.marks() == {"s1": 4, "s2": 4}


def test_an_earlier_submission_that_is_made_active_again_is_not_passed_over(teacher):
    from_gradescope(teacher, 8, 20)
    from_gradescope(teacher, 4, 21, history=[20])
    from_gradescope(teacher, 8, 20)  # the first export again
    assert teacher.marks() == {"s1": 4}
    from_gradescope(teacher, 8, 20, history=[21])
    assert "as the active one" in teacher.cause("s1")
    teacher.run("withdraw", "hw", "s1")
    teacher.run("grade", "hw")
    assert teacher.marks() == {"s1": 8}


def test_dropping_a_leftover_label_drops_no_student(teacher):
    teacher.take({ANONYMOUS: 8}, "--on-time")
    teacher.run("drop", "participant-701")
    teacher.run("roster", teacher.file("id,lms_id\ns1,701"))
    assert "is now s1" in teacher.run("drop", "participant-701")
    assert teacher.marks() == {"s1": 8}


def test_the_next_assignments_anonymous_ids_move_no_canvas_work(teacher):
    teacher.run("roster", teacher.file("id,alias\ns1,Ab3xZ"))
    teacher.take({"anon_Ab3xZ_9001_hw.ipynb": 8})
    teacher.run("roster", teacher.file("id,alias\ns1,Qq7rT"))
    assert teacher.marks() == {"s1": 8}


def test_an_earlier_anonymous_worksheet_can_still_be_filled_in(teacher):
    teacher.take({"Participant_501_assignsubmission_file/hw.ipynb": 8}, "--on-time")
    teacher.run("roster", teacher.file("id,lms_id\ns1,601"))
    sheet = teacher.file("Identifier,Grade,Last modified (submission)\nParticipant 501,,-")
    assert [row["Grade"] for row in teacher.exported("--into", sheet, "--partial")[1]] == ["8"]


def test_an_excuse_does_not_let_a_returned_mark_fall_unseen(teacher):
    teacher.send("s1", 8)
    teacher.mark("s1,why,2")
    teacher.exported("--format", "moodle")
    teacher.run("excuse", "hw", "s1")
    teacher.exported("--format", "moodle")
    teacher.mark("s1,why,1")
    teacher.run("excuse", "hw", "s1", "--undo")
    assert "the mark 10 was returned" in teacher.cause("s1")


def test_every_export_names_a_mark_that_the_lms_may_still_have(teacher):
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 8}, "--on-time")
    options = "--format", "moodle", "--partial"
    teacher.exported(*options)
    teacher.run("withdraw", "hw", "s1")
    teacher.run("confirm", "hw", "s1")
    assert all("no longer have: s1" in teacher.exported(*options)[0] for _ in range(2))


def test_a_table_that_an_lms_calls_xls_is_read_if_it_is_text(teacher):
    teacher.run("roster", teacher.file('"Username"\t"Last Name"\n"s9"\t"Nine"\n'.encode("utf-16"), "gc.xls"))
    assert "s9" in outcomes_of(teacher.course, "hw")
    workbook = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(500) + b"id\ns8\n"
    assert "save it as CSV" in teacher.run("roster", teacher.file(workbook, "old.xls"))
