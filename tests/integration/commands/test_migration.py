"""A course of an earlier format is migrated on first use. The releases made the zips in tests/released/."""

import csv
import itertools
import shutil
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pytest

from autograder.commands import migration
from autograder.commands.decisions import confirm, retime
from autograder.commands.export import export
from autograder.commands.history import undo
from autograder.commands.setting_up import build_course
from autograder.commands.status import status
from autograder.course import Course, UserError
from autograder.reports.moves import untold_moves
from classroom import ROOT, gradebook_of, mark_by_hand, outcomes_of, standing, write_files
from downloads import SETTINGS, counting, with_settings
from small_course import Teacher

HELD = "student-05", "student-06"  # their team was marked on the hand-in that no longer counted


def stored_by_the_release(course, name, folder):
    """Today's lessons, with a state that the release wrote."""
    for path in course.record, course.state / "format", course.state / "last-state":
        shutil.move(path, course.root / f"unused-{path.name}")
    with gradebook_of(course) as book:
        book.db.connection().exec_driver_sql("DROP TABLE pegboard_written")
    shutil.unpack_archive(ROOT / "tests/released" / name, folder)
    return Course(course.root)


@pytest.fixture
def old(course):
    return stored_by_the_release(course, "format-1-teams.zip", course.root)


def marks_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file)
        return rows.fieldnames, {
            row["id"]: (row["team"], row["01-games"], row["01-games status"]) for row in rows
        }


def assert_is_migrated(course):
    (course.root / "marks.csv").unlink(missing_ok=True)
    export(course, course.root / "marks.csv", "plain", None, None)
    columns, before = marks_in(course.root / "marks-by-the-release.csv")
    held = dict.fromkeys(HELD, ("Green", "", "needs attention"))
    assert marks_in(course.root / "marks.csv") == (columns, before | held)
    page = course.folder("feedback", "student-01", "01-games") / "mastermind.html"
    assert "For Red, again." in page.read_text(encoding="utf-8")
    assert (course.state / "backup-format-1/attempts/01-games/ledger.json").is_file()
    assert not (course.state / "attempts").exists()


def all_marks(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [
        {name: cell for name, cell in row.items() if not name.endswith(("note", "section"))} for row in rows
    ]


@pytest.fixture
def format_2(tmp_path, after_the_cutoff):
    shutil.unpack_archive(ROOT / "tests/released/format-2-marks.zip", tmp_path / "course")
    return Course(tmp_path / "course")


def assert_has_the_releases_marks(course):
    export(course, course.root / "now.csv", "plain", None, None)
    assert all_marks(course.root / "now.csv") == all_marks(course.root / "marks-by-the-release.csv")


@pytest.mark.parametrize("name", ["format-2.zip", "format-2-marks.zip"])
def test_a_course_of_format_2_shows_the_same_marks_and_none_has_moved(
    name, tmp_path, capsys, after_the_cutoff
):
    shutil.unpack_archive(ROOT / "tests/released" / name, tmp_path)
    course, facts = Course(tmp_path), (tmp_path / "course/state/record/facts.db").read_bytes()
    assert_has_the_releases_marks(course)
    assert "Every mark is the same" in capsys.readouterr().err and not untold_moves(course)
    assert (course.state / "backup-format-2/facts.db").read_bytes() == facts
    assert "/*" in (tmp_path / ".gitignore").read_text().splitlines()


def test_what_format_2_concluded_can_be_changed_and_is_not_undone(format_2):
    assert standing(format_2, "hw")["student-09"] == 0
    with pytest.raises(UserError, match="no command to undo"):
        undo(format_2)
    time = outcomes_of(format_2, "hw")["student-09"].lateness.time
    retime(format_2, "hw", "student-09", time.isoformat())
    assert standing(format_2, "hw")["student-09"] > 0


def test_a_mark_of_format_2_that_would_differ_is_held(format_2):
    path = format_2.root / "course/course.toml"
    path.write_text(path.read_text().replace("late_penalty = 10", "late_penalty = 20"))
    assert "the gradebook had 8.55 before the upgrade" in outcomes_of(format_2, "hw")["student-02"].cause


def test_an_extension_that_was_taken_out_before_the_upgrade_does_not_come_back(format_2):
    path = format_2.root / "course/course.toml"
    path.write_text(path.read_text().replace(', "student-10" = 2026-10-02T12:00:00', ""))
    assert "and this would be 7.2" in outcomes_of(format_2, "hw")["student-10"].cause


def test_a_mark_by_hand_on_work_with_no_result_is_not_held_when_that_is_graded(format_2):
    shutil.rmtree(format_2.state / "results/project")
    teacher = Teacher(format_2.root)
    teacher.run("grade", "project")
    assert teacher.marks("project")["student-03"] == 9


def test_work_that_the_release_gave_to_the_wrong_student_moves_when_it_is_collected_again(format_2):
    teacher = Teacher(format_2.root)
    sent = (format_2.folder("submitted", "student-15", "hw") / "hw.ipynb").read_bytes()
    teacher.run("roster", teacher.file("id,lms_id\nstudent-15,516\nstudent-16,515"))
    teacher.run("collect", "hw", teacher.download({"number15student_LATE_515_9004_hw.ipynb": sent}))
    assert "student-16" in teacher.marks() and "student-15" not in teacher.marks()


@pytest.mark.parametrize("step", ["_back_up", "_adopt_gradebook", "renew_gitignore", "finish"])
def test_a_migration_from_format_2_can_be_stopped_at_any_step(format_2, step):
    owner = migration if step == "finish" else migration.switch
    with patch.object(owner, step, side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        status(format_2)
    assert_has_the_releases_marks(format_2)


def test_every_mark_is_the_same_or_held_back(old, capsys):
    gradebook = old.gradebook.read_bytes()
    assert_is_migrated(old)
    assert "migrated to format 3" in capsys.readouterr().err
    assert (old.state / "backup-format-1/gradebook.db").read_bytes() == gradebook
    found = outcomes_of(old)
    assert "student-05's hand-in had 3 for mastermind" in found["student-06"].cause
    assert "from needs attention to 76.5" in found["student-12"].cause
    assert counting(old, "student-08")[0] == ["eight", "eight edited"]
    for student in "student-06", "student-07", "student-12":
        confirm(old, "01-games", student)
    assert [standing(old)[f"student-{number:02}"] for number in (5, 7, 12)] == [87, 94, 76.5]


def test_a_migration_can_be_stopped_at_any_step(old, monkeypatch, tmp_path):
    """Every step that lasts ends in a rename or a removal, so the command is stopped before some of those."""

    def stop_at(last):
        count = 0

        def counted(act):
            def stopping(path, *arguments, **options):
                nonlocal count
                count += 1
                if count == last:
                    raise KeyboardInterrupt
                return act(path, *arguments, **options)

            return stopping

        for owner, name in (Path, "rename"), (shutil, "rmtree"):
            patch.setattr(owner, name, counted(getattr(owner, name)))

    shutil.copytree(old.state, tmp_path / "state")
    for last in itertools.count(1, 5):
        shutil.rmtree(old.state)
        shutil.copytree(tmp_path / "state", old.state)
        finished = False
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            stop_at(last)
            finished = bool(status(old))
        assert_is_migrated(old)
        if finished:
            break
    assert last > 20


@pytest.mark.parametrize("name", ["collected/01-games.json", "gradebook.db", "attempts/01-games/ledger.json"])
def test_a_damaged_store_is_refused_by_name_and_nothing_is_changed(old, name):
    path = old.state / name
    whole = path.read_bytes()
    for damaged in whole[: len(whole) // 2], b"", None:
        path.unlink() if damaged is None else path.write_bytes(damaged)
        with pytest.raises(UserError, match=f"(?i){name} is .*restore it from your backup"):
            status(old)
        assert not old.record.exists()
    path.write_bytes(whole)
    assert_is_migrated(old)


def test_a_course_whose_lessons_are_not_built_can_be_built_and_then_migrated(old):
    shutil.rmtree(old.root / "assignments/01-games")
    with pytest.raises(UserError, match="run `pegboard build`"):
        status(old)
    build_course(old, check=False)
    assert_is_migrated(old)


def test_a_mark_that_was_entered_just_before_the_upgrade_counts(old):
    mark_by_hand(old, "student-08", 6, "Entered last.")
    assert standing(old)["student-08"] == 91


def test_marks_that_were_copied_to_a_team_mate_hold_nobody_back(old):
    """The stored note says that a deduction on one member's entry has been passed on."""
    note = (ROOT / "tests/released/format-1-handed-on.json").read_text(encoding="utf-8")
    note = note.replace('"m1"', '"student-05"').replace('"m2"', '"student-06"')
    write_files(old.state, {"handed-on/01-games.json": note})
    mark_by_hand(old, "student-05", None)
    mark_by_hand(old, "student-05", 0, cell="mastermind-scoring")
    assert standing(old)["student-06"] == 87


def test_attempts_keep_their_order_flags_and_corrections(new_course):
    course = new_course(SETTINGS)
    stored_by_the_release(course, "format-1-attempts.zip", course.state)
    assert "the LMS calls it late" in counting(course, "003")[1]
    assert counting(course, "002") == (["in time"], "")
    assert counting(course, "001") == (["corrected"], "")
    course = with_settings(course, SETTINGS.partition("cutoff")[0])
    assert counting(course, "002") == (["after the cutoff"], "4 days late, less 40%")
