"""With no option given, no command sends a wrong mark, believes a doubtful time or loses a file."""

import subprocess
from datetime import timedelta
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from autograder.lms import archives
from classroom import gradebook_of, write_files
from small_course import SETTINGS, work
from small_lessons import lesson, text

HELD = "needs attention"
MOODLE = {"Student I_501_assignsubmission_file/hw.ipynb": 8}


def sent(rows):
    return {row["SIS User ID"]: row["hw"] for row in rows[1:]}


def test_only_final_marks_go_out_and_a_returned_one_falls_only_when_confirmed(teacher):
    teacher.take({"s1/hw.ipynb": 8, "s2/hw.ipynb": 8, "s3/hw.ipynb": 4}, "--on-time")
    teacher.mark("s1,why,2\ns2,why,2")
    options = "--format", "canvas", "--feedback", teacher.root / "pages.zip"
    printed, rows = teacher.exported(*options)
    assert sent(rows) == {"s1": "10", "s2": "10"} and "wait for a marker" in printed and ": s3" in printed
    assert "late policy" in printed and teacher.code == 1
    assert sent(teacher.exported(*options, "--partial", "--changed")[1]) == {"s3": "4"}
    teacher.mark("s1,why,1,\ns2,why,2,Well put.\ns3,why,1,", heading="id,cell,points,comment")
    assert teacher.marks() == {"s1": HELD, "s2": 10, "s3": 5}
    assert "the mark 10 was returned, and it would now be 9" in teacher.run("confirm", "hw", "--all")
    assert sent(teacher.exported(*options, "--changed")[1]) == {"s1": "9", "s2": "10", "s3": "5"}
    teacher.mark("s3,why,2")
    assert sent(teacher.exported(*options, "--changed")[1]) == {"s3": "6"}
    assert ZipFile(teacher.root / "pages.zip").namelist() == ["s3/hw.html"]


def test_the_plain_export_and_a_dry_run_return_nothing(teacher):
    teacher.send("s1", 8)
    teacher.mark("s1,why,2")
    teacher.exported()
    teacher.run("export", "--format", "canvas", "--out", "tried.csv", "--dry-run")
    teacher.mark("s1,why,1")
    assert teacher.marks() == {"s1": 9} and not (teacher.root / "tried.csv").exists()


def test_an_export_overwrites_only_an_export_that_nobody_changed(teacher):
    teacher.send("s1", 8)
    teacher.exported()
    teacher.mark("s1,why,2")
    assert teacher.exported()[1][0]["hw"] == "10"
    path = teacher.root / "out.csv"
    path.write_bytes(typed := path.read_bytes().replace(b",10,", b",7,"))
    assert "choose another name" in teacher.run("export", "--out", path) and path.read_bytes() == typed


def test_blackboard_is_steered_to_its_own_table(teacher):
    assert (
        "--into" in teacher.run("export", "--format", "blackboard", "--out", "out.csv") and teacher.code == 1
    )


@pytest.mark.parametrize("cure", ["--times", "--on-time"])
def test_work_with_no_time_that_is_collected_after_the_due_time_is_held(teacher, cure):
    assert "--on-time" in teacher.take(MOODLE) and teacher.marks() == {"s1": HELD}
    teacher.take(MOODLE, cure, *([teacher.file("id,time\ns1,2027-06-01 11:00")] if cure == "--times" else []))
    assert teacher.marks() == {"s1": 8}


@pytest.mark.parametrize("repository", [{"s1/.git/HEAD": "ref"}, {"s1/.gitignore": ""}, {}])
def test_a_repository_does_not_say_when_it_was_handed_in(teacher, repository):
    folder = "s1" if repository else "hw-s1"
    teacher.take(repository | {f"{folder}/hw.ipynb": 4}, "--on-time")
    teacher.take(repository | {f"{folder}/hw.ipynb": 8, f"{folder}/timestamp.txt": "2027-06-01 09:00"})
    assert "has no time" in teacher.cause("s1")


def test_an_old_file_of_times_does_not_overrule_canvass_flag(teacher):
    teacher.take(
        {"a_LATE_501_1_hw.ipynb": 8}, "--times", teacher.file("id,time\ns1,2027-06-01 11:00"), "--on-time"
    )
    assert "the LMS calls it late" in teacher.cause("s1")


@pytest.mark.parametrize(("earlier", "result"), [(1, HELD), (4, 0)])
def test_gradescopes_history_may_show_an_attempt_before_the_cutoff(teacher, earlier, result):
    index = "---\n" + "...\n".join(
        f"submission_500{n}:\n  :submitters:\n  - :sid: s{n}\n  "
        f":created_at: 2027-06-0{day} 11:00:00.000000000 Z\n"
        f"  :history:\n  - :created_at: 2027-06-0{earlier} 10:00:00.000000000 Z\n"
        for n, day in ((1, 5), (2, 1))
    )
    teacher.take(
        {"submission_metadata.yml": index, "submission_5001/hw.ipynb": 8, "submission_5002/hw.ipynb": 8}
    )
    assert teacher.marks() == {"s1": result, "s2": 8}


@pytest.mark.parametrize(
    ("heading", "status", "result"),
    [
        ("Status", "Submitted for grading - Extension granted until: Saturday, 5 June 2027, 12:00 PM", 8),
        ("Statut", "Remis pour évaluation - Prolongation accordée jusqu'au samedi 5 juin 2027, 12:00", 8),
        ("Status", "Zur Bewertung abgegeben - Verlängertes Abgabeende: Samstag, 5. Juni 2027, 12:00", 8),
        ("Status", "Submitted for grading - Extension granted until: 05/06/2027 12:00", HELD),
        ("Status", "Draft (not submitted) - Extension granted until: 5 June 2027, 12:00", HELD),
        ("Estado", "Borrador (no enviado) - Ampliación de plazo hasta: 5 de junio de 2027, 12:00", HELD),
    ],
)
def test_moodles_worksheet_gives_extensions_and_drafts(teacher, heading, status, result):
    sheet = f'Identifier,{heading},Last modified (submission)\nParticipant 501,"{status}",5 June 2027 11:00'
    teacher.take(MOODLE, "--times", teacher.file(sheet))
    assert teacher.marks() == {"s1": result}


def test_a_draft_counts_once_it_is_submitted(teacher):
    for status, result in ("Draft (not submitted)", HELD), ("Submitted for grading", 8):
        sheet = f"Identifier,Status,Last modified (submission)\nParticipant 501,{status},1 June 2027 11:00"
        teacher.take(MOODLE, "--times", teacher.file(sheet))
        assert teacher.marks() == {"s1": result}


def test_an_extension_that_nbgrader_grants_is_followed_and_its_penalty_is_refused(teacher):
    teacher.send("s1", 8, day=3)
    for days, mark in (1, 7.2), (0, 6.4):
        with gradebook_of(teacher.course) as book:
            book.grant_extension("hw", "s1", days=days)
        assert teacher.marks() == teacher.marks() == {"s1": mark}
        with gradebook_of(teacher.course) as book:
            assert (book.find_submission("hw", "s1").extension or timedelta()) == timedelta(days=days)
    with (teacher.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    assert "set late_penalty in course/course.toml" in teacher.run("grade", "hw")


def test_lab_sections_make_no_teams(teacher):
    teacher.set(SETTINGS + "teams = true\n")
    assert "--column 'team=Groups'" in teacher.run("roster", teacher.file("id,Groups\ns1,Lab A\ns2,Lab A"))
    teacher.send("s1", 8)
    assert teacher.marks() == {"s1": 8}


def test_the_right_notebook_is_found_among_many(teacher):
    others = {f"s1/a{n:02}.ipynb": lesson(text(f"Lecture {n}")) for n in range(39)}
    teacher.take(others | {"s1/draft.ipynb": 4, "s1/hw.ipynb": 8}, "--on-time")
    assert teacher.marks() == {"s1": 8}


def test_a_hand_in_over_the_size_limit_is_held_until_it_is_corrected(teacher, monkeypatch):
    monkeypatch.setattr("autograder.lms.uploads.ONE_HANDIN", archives.Allowance(files=10, megabytes=1))
    teacher.take({"s1/hw.ipynb": 8, "s1/film.mp4": bytes(2_000_000), "s1/timestamp.txt": "2027-06-02 11:00"})
    assert "the limit is 1 MB" in teacher.cause("s1")
    teacher.run("correct", "hw", "s1", teacher.file(work(8), "hw.ipynb"))
    assert teacher.marks() == {"s1": 7.2}


def test_points_that_a_workbook_shows_as_a_percentage_are_refused(teacher):
    teacher.send("s1", 8)
    book = Workbook()
    book.active.append(["id", "cell", "points"])
    book.active.append(["s1", "why", 1])
    book.active["C2"].number_format = "0%"
    book.save(teacher.root / "marks.xlsx")
    assert "'100%', which is not a number" in teacher.run("import-marks", "hw", "marks.xlsx")


@pytest.mark.parametrize(
    "path",
    [
        "HW_1_s1_poging_2027-06-02-11-00-00_hw.ipynb",
        "123456-654321 - s1 - Student I- 2 June, 2027 1100 AM - hw.ipynb",
        "s1+hw+2027-06-01 09:00:00.000000 EDT+x/hw.ipynb",
        "s1+hw+2027-06-02 11:00:00.000000 CEST/hw.ipynb",
        "s1+hw+2027-06-01 10:00:00.000000 -03+x/hw.ipynb",
        "s1+hw+2027-06-01 17:00:00.000000 +04+x/hw.ipynb",
    ],
)
def test_real_downloads_are_placed_and_timed(teacher, path):
    teacher.take({path: 8})
    assert teacher.marks() == {"s1": 7.2}


def test_git_keeps_the_course_and_nothing_of_the_students(teacher):
    teacher.send("s1", 8)
    write_files(
        teacher.root, dict.fromkeys(["roster.csv", "course/roster.csv", "downloads/s1/hw.ipynb"], "s1")
    )
    teacher.run("packets", "hw", "--out", "packets")
    teacher.exported("--partial", "--feedback", "feedback.zip")
    subprocess.run("git init -q && git add .", shell=True, cwd=teacher.root, check=True)
    kept = subprocess.check_output(["git", "ls-files"], cwd=teacher.root, text=True).split()
    lessons = [
        f"{room}/{name}/{name}.ipynb"
        for room in ("assignments", "solutions", "source")
        for name in ("hw", "hw2")
    ]
    assert set(kept) == {
        ".gitignore",
        "nbgrader_config.py",
        "course/course.toml",
        "course/kit-files.json",
        *lessons,
    }
