"""Which attempt counts, and how late it is, whatever the instructor collects or changes, and in any order."""

import random
import shutil

import pytest

from autograder.commands.collect import collect
from autograder.commands.decisions import confirm, withdraw
from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from classroom import hand_in, outcomes_of, write_files
from downloads import (
    SETTINGS,
    counting,
    in_a_team,
    through_the_folder,
    times_file,
    version,
    versions,
    with_settings,
)


@pytest.fixture
def course(enrolled):
    return enrolled


def lateness_of(course, student):
    return counting(course, student)[1]


def test_an_attempt_that_gives_no_work_makes_nobody_late(course, take_in):
    take_in(
        {
            "HW_stwo_attempt_2027-06-01-11-00-00_mastermind.ipynb": version("two"),
            "HW_stwo_attempt_2027-06-01-11-00-00_helper.py": "",
            "HW_stwo_attempt_2027-06-02-11-00-00.txt": "Comments: sorry",
            "HW_sthree_attempt_2027-06-01-11-00-00_mastermind.ipynb": version("three"),
            "HW_sthree_attempt_2027-06-02-11-00-00_photo.png": b"\x89PNG",
        }
    )
    assert [(versions(course, each), lateness_of(course, each)) for each in ("002", "003")] == [
        (["two"], ""),
        (["three"], ""),
    ]
    assert (course.folder("submitted", "002", "01-games") / "helper.py").exists()


def test_the_same_work_after_the_cutoff_does_not_void_it(course, take_in):
    for day in 1, 5:
        take_in({f"HW_stwo_attempt_2027-06-0{day}-11-00-00_mastermind.ipynb": version("same")})
    assert lateness_of(course, "002") == ""


def blackboard(day, label, game="lingo"):
    return {f"HW_stwo_attempt_2027-06-0{day}-11-00-00_{game}.ipynb": version(label, game)}


def test_grading_follows_deadlines_that_change_after_collection(course, tmp_path):
    download = write_files(tmp_path / "in", blackboard(1, "first") | blackboard(5, "last"))
    collect(with_settings(course, ""), "01-games", download)
    assert counting(with_settings(course, SETTINGS.partition("cutoff")[0])) == (
        ["last"],
        "4 days late, less 40%",
    )
    assert counting(with_settings(course, SETTINGS)) == (["first"], "")
    course = with_settings(course, SETTINGS + 'extensions = { "002" = 2027-06-06T12:00:00 }')
    assert "lowest 25" in grade(course, "01-games")[0] and versions(course, "002") == ["last"]


@pytest.mark.parametrize("seed", range(6))
def test_the_last_attempt_in_time_counts_whatever_the_order_of_events(course, tmp_path, seed):
    rng, seen = random.Random(seed), set()
    for step in range(6):
        day, cutoff = rng.randint(1, 6), rng.randint(1, 6)
        zone = rng.choice(["UTC", "Asia/Tokyo", "America/Lima"])
        settings = SETTINGS.replace("06-03", f"06-0{cutoff}").replace("Europe/London", zone)
        course, times = with_settings(course, settings), None
        files = blackboard(day, day)
        if seed % 2:  # Moodle's, whose times come in a file, and so are in the zone of that moment
            course = with_settings(course, settings.replace(zone, "UTC"))
            files = {"Second Student_7_assignsubmission_file/lingo.ipynb": version(day, "lingo")}
            times = times_file(tmp_path, f"002,2027-06-0{day} 11:00")
        if not seen or rng.random() < 0.6:
            collect(course, "01-games", write_files(tmp_path / str(step), files), times)
            seen.add(day)
        best = max((each for each in seen if each <= cutoff), default=max(seen))
        if "would hide an attempt" in counting(course)[1]:
            assert seed % 2 and max(seen) > cutoff
            confirm(course, "01-games", "002")
        work, words = counting(course)
        assert work == [str(best)]
        late = "handed in after" if best > cutoff else f"{best - 1} day"
        assert words == "" if best == 1 else words.startswith(late)


def test_corrections_outlast_a_second_collection(course, take_in, mend, tmp_path):
    download = blackboard(1, "draft") | blackboard(4, "final") | blackboard(4, "other", "mastermind")
    take_in(download, times_file(tmp_path, "002,2027-06-01 09:00"))
    take_in(download)
    assert counting(course) == (["final", "other"], "")
    mend(course, {"002/lingo.ipynb": version("emailed", "lingo")})
    take_in(download)
    assert versions(course, "002") == ["emailed", "other"]


CANVAS, MOODLE = "student_502_9001_lingo.ipynb", "Second Student_7_assignsubmission_file/lingo.ipynb"


@pytest.mark.parametrize("name", [CANVAS, MOODLE, "002/lingo.ipynb"])
@pytest.mark.parametrize("in_place", [False, True])
def test_a_correction_outlasts_a_download_without_times(course, take_in, mend, name, in_place):
    download, correction = {name: version("wrong", "lingo")}, {"lingo.ipynb": version("right", "lingo")}
    take_in(download)
    if in_place:
        write_files(course.folder("submitted", "002", "01-games"), correction)
    else:
        mend(course, {"002/lingo.ipynb": correction["lingo.ipynb"]})
    assert counting(course) == (["right"], "")
    take_in(download)
    assert counting(course) == (["right"], "")
    [handin] = outcomes_of(course)["002"].history.counting
    assert handin.received.prefix.startswith(name[:10]) or name.startswith("002/"), "for its feedback's name"


def test_a_file_that_is_mended_in_place_follows_its_attempts_time(course, take_in, tmp_path):
    take_in(blackboard(2, "wrong"))
    write_files(course.folder("submitted", "002", "01-games"), {"lingo.ipynb": version("right", "lingo")})
    assert counting(course) == (["right"], "1 day late, less 10%")
    take_in(blackboard(2, "wrong"), times_file(tmp_path, "002,2027-06-01 09:00"))
    assert counting(course) == (["right"], "")


def test_a_fresh_download_that_goes_back_to_earlier_work_needs_attention(course, take):
    for label in "first", "second", "first":
        take(course, {MOODLE: version(label, "lingo")})
    work, doubt = counting(course)
    assert work == ["first"] and "goes back to the files of hand-in" in doubt


def test_an_old_download_that_is_collected_again_replaces_nothing(course, take_in):
    for label in "first", "second", "first":
        take_in({MOODLE: version(label, "lingo")})
    assert counting(course) == (["second"], "")


def test_canvass_numbers_order_attempts_where_only_some_have_times(course, take_in, tmp_path):
    take_in({"student_502_9005_lingo-1.ipynb": version("new", "lingo")})
    take_in({CANVAS: version("old", "lingo")}, times_file(tmp_path, "002,2027-06-01 09:00"))
    assert counting(course) == (["new"], "")


def test_canvas_renaming_the_same_work_makes_nobody_late(course, take_in):
    take_in({CANVAS: version("same", "lingo")})
    take_in({"student_LATE_502_9005_lingo-1.ipynb": version("same", "lingo")})
    assert counting(course) == (["same"], "")


def test_saving_the_same_work_in_moodle_makes_nobody_late(course, take_in, tmp_path):
    for day in 2, 5:
        text = f"ID number,Last modified (submission)\n002,{day} June 2027 11:00\n"
        take_in({MOODLE: version("same", "lingo")}, write_files(tmp_path, {"a.csv": text}) / "a.csv")
        assert counting(course) == (["same"], "1 day late, less 10%")


@pytest.mark.parametrize("late", [blackboard(2, "late"), {"student_LATE_502_9001_lingo.ipynb": version("")}])
def test_a_replacement_does_not_wipe_out_lateness(course, take_in, tmp_path, late):
    emailed = {"002/lingo.ipynb": version("emailed", "lingo")}
    take_in(late)
    take_in(emailed)
    assert counting(course)[1].startswith(("1 day late", "hand-in"))
    take_in(emailed, times_file(tmp_path, "002,2027-06-02 11:00"))
    work, words = counting(course)
    assert "emailed" in work and words.startswith(("1 day late", "hand-in")), (
        "Canvas's own file may be later still"
    )


def test_what_formgrader_collects_afterwards_is_one_more_attempt(course, take_in):
    take_in(blackboard(1, "first") | blackboard(1, "other", "mastermind"))
    through_the_folder(course, "002", 2, {"lingo.ipynb": version("second", "lingo")})
    assert counting(course) == (["other", "second"], "1 day late, less 10%")
    through_the_folder(course, "002", 5, {"lingo.ipynb": version("too late", "lingo")})
    assert counting(course) == (["other", "second"], "1 day late, less 10%")


def test_formgrader_collecting_the_same_work_again_changes_nothing(course, take_in, mend, tmp_path):
    wrong = {"lingo.ipynb": version("wrong", "lingo")}
    through_the_folder(course, "002", 2, wrong)
    take_in({"002/lingo.ipynb": wrong["lingo.ipynb"]}, times_file(tmp_path, "002,2027-06-01 09:00"))
    through_the_folder(course, "002", 2, wrong)
    assert counting(course) == (["wrong"], "")
    mend(course, {"002/lingo.ipynb": version("right", "lingo")})
    for day in 2, 3:
        through_the_folder(course, "002", day, wrong)
        assert counting(course) == (["right"], "")


def test_a_plain_folder_is_a_hand_in_and_no_correction(course, take_in, tmp_path, after_the_cutoff):
    take_in(blackboard(1, "first"))
    take_in({"002/lingo.ipynb": version("second", "lingo")})
    work, doubt = counting(course)
    assert work == ["second"] and "has no time" in doubt
    take_in({"002/lingo.ipynb": version("second", "lingo")}, times_file(tmp_path, "002,2027-06-01 11:00"))
    assert counting(course) == (["second"], "")


def test_a_correction_may_just_rename_notebooks(course, take_in, mend):
    first, second = version("first", "lingo"), version("second", "lingo")
    take_in({"s_502_1_lingo.ipynb": first, "s_502_2_copy.ipynb": second})
    mend(course, {"002/lingo.ipynb": second, "002/old.ipynb": first})
    assert "# second" in (course.folder("submitted", "002", "01-games") / "lingo.ipynb").read_text("utf-8")


@pytest.mark.parametrize("seed", range(4))
def test_collecting_any_download_again_changes_nothing(course, take_in, seed):
    rng, downloads = random.Random(seed), []
    for step in range(1, 5):
        game, label = rng.choice(["lingo", "mastermind"]), rng.choice("ab")
        canvas = {f"s_{'LATE_' * (step > 3)}502_900{step}_{game}-{step}.ipynb": version(label, game)}
        sent = canvas if seed % 2 else blackboard(step, label, game)
        downloads.append(sent if rng.random() < 0.7 else {f"002/{game}.ipynb": version(step, game)})
        take_in(downloads[-1])
        before = counting(course)
        take_in(rng.choice(downloads))
        assert counting(course) == before


def collect_files(course, folder, files):
    shutil.rmtree(folder / "in", ignore_errors=True)
    collect(course, "01-games", write_files(folder / "in", files))


@pytest.mark.parametrize("day", [1, 3])
def test_a_team_mate_who_used_the_exchange_completes_the_work(course, tmp_path, day):
    course = in_a_team(course, tmp_path)
    if day == 3:
        collect_files(course, tmp_path, blackboard(2, "lingo"))
    through_the_folder(course, "003", day, {"mastermind.ipynb": version("mastermind")})
    if day == 1:
        collect_files(course, tmp_path, blackboard(2, "lingo"))
    assert counting(course)[0] == ["lingo", "mastermind"]


def test_a_team_mates_newer_notebook_beats_an_own_draft(course, tmp_path):
    course = in_a_team(course, tmp_path)
    newer = {"HW_sthree_attempt_2027-06-02-11-00-00_lingo.ipynb": version("newer", "lingo")}
    collect_files(course, tmp_path, blackboard(1, "draft") | newer | blackboard(3, "last", "mastermind"))
    assert counting(course)[0] == ["last", "newer"]


def test_a_team_mates_copy_makes_nobody_late(course, tmp_path):
    course, files = in_a_team(course, tmp_path), {}
    for start in "HW_stwo_attempt_2027-06-01-11-00-00", "HW_sthree_attempt_2027-06-02-11-00-00":
        files |= {f"{start}.txt": f"A receipt for {start}", f"{start}_lingo.ipynb": version("same", "lingo")}
    collect_files(course, tmp_path, files)
    assert counting(course, "003") == (["same"], "")
    write_files(
        course.folder("submitted", "team-red", "01-games"), {"lingo.ipynb": version("mended", "lingo")}
    )
    assert counting(course, "003") == (["mended"], "")


def test_a_bad_timestamp_holds_up_its_own_team_alone(course, tmp_path):
    course = in_a_team(course, tmp_path)
    for student in "001", "002":
        through_the_folder(course, student, 1, {"lingo.ipynb": version(student, "lingo")})
    hand_in(course, "003", {"lingo.ipynb": version("003", "lingo"), "timestamp.txt": "yesterday"})
    assert counting(course, "001") == (["001"], "")
    assert "(from 003)" in lateness_of(course, "002") and "pegboard retime" in lateness_of(course, "002")


def test_a_roster_that_moves_marks_says_whose(course, tmp_path):
    course = in_a_team(course, tmp_path)
    collect_files(course, tmp_path, blackboard(1, "work"))
    roster = write_files(tmp_path, {"b.csv": "id,team\n002,Blue\n"}) / "b.csv"
    report = import_roster(course, roster)
    assert "002 leaves Red, and joins Blue" in report
    assert "leaves" not in import_roster(course, roster)


def test_a_time_that_comes_afterwards_is_heeded(course, take_in, tmp_path):
    first, second = (
        {"Second Student_7_assignsubmission_file/lingo.ipynb": version(n, "lingo")} for n in "12"
    )
    take_in(first, times_file(tmp_path, "002,2027-06-01 11:00"))
    take_in(second)
    take_in(second, times_file(tmp_path, "002,2027-06-05 11:00"))
    confirm(course, "01-games", "002")  # that Moodle has no attempt between the two
    assert counting(course) == (["1"], "")
    report, _ = take_in(first, times_file(tmp_path, "002,2027-06-02 11:00"))
    assert counting(course) == (["1"], "1 day late, less 10%") and "Timed anew: 002" in report


def test_an_earlier_attempt_never_stands_in_for_a_damaged_file(course, take_in):
    take_in(blackboard(1, "draft") | {"HW_stwo_attempt_2027-06-02-11-00-00_lingo.ipynb": "{]"})
    assert versions(course, "002") == []


def test_a_deleted_folder_comes_back_and_a_withdrawn_hand_in_does_not(course, take_in, capsys):
    take_in(blackboard(2, "wrong"))
    shutil.rmtree(course.folder("submitted", "002", "01-games"))
    assert counting(course)[0] == ["wrong"] and "pegboard withdraw 01-games" in capsys.readouterr().err
    assert course.folder("submitted", "002", "01-games").is_dir()
    withdraw(course, "01-games", "002")
    take_in(blackboard(2, "wrong"))
    take_in(blackboard(1, "right"))
    assert counting(course) == (["right"], "")


def test_a_teams_work_stays_with_the_team_and_members_complete_it(course, tmp_path):
    course = with_settings(course, SETTINGS + "teams = true\n")
    import_roster(course, write_files(tmp_path, {"a.csv": "id,team\n001,Red\n002,Red\n003,Blue\n"}) / "a.csv")
    files = {"Red/lingo.ipynb": version("red", "lingo"), "003/lingo.ipynb": version("blue", "lingo")}
    collect(
        course, "01-games", write_files(tmp_path / "in", files), times_file(tmp_path, "003,2027-06-01 09:00")
    )
    import_roster(course, write_files(tmp_path, {"b.csv": "id,team\n001,Blue\n"}) / "b.csv")
    assert (counting(course, "002")[0], counting(course, "001")[0]) == (["red"], ["blue"])
    files = {"001/mastermind.ipynb": version("rest"), "001/timestamp.txt": "2027-06-01 10:00"}
    collect(course, "01-games", write_files(tmp_path / "more", files))
    assert counting(course, "003") == (["blue", "rest"], "")


@pytest.mark.parametrize("name", ["Red", "002", "stwo"])
def test_a_teams_hand_in_is_timed_by_its_name_or_any_members(course, tmp_path, name):
    course = with_settings(course, SETTINGS + "teams = true\n")
    import_roster(course, write_files(tmp_path, {"teams.csv": "id,team\n001,Red\n002,Red\n"}) / "teams.csv")
    download = write_files(
        tmp_path / "in", {"Red_31_assignsubmission_file/lingo.ipynb": version("", "lingo")}
    )
    times = times_file(tmp_path, f"{name},2027-06-02 11:00\n003,2027-06-01 11:00")
    assert "not used, for lack of files: 003" in collect(course, "01-games", download, times)[0]
    assert lateness_of(course, "001") == "1 day late, less 10%"
