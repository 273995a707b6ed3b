"""Work that is sent again costs nothing and undoes no correction, for one student or for a team."""

import itertools
import random

import pytest

from autograder.authoring.building import build
from autograder.commands.collect import collect
from autograder.commands.decisions import withdraw
from autograder.notebooks.finding import look_through
from autograder.notebooks.released import released_notebooks
from classroom import code_cell, notebook, outcomes_of, write_files
from downloads import SETTINGS, counting, through_the_folder, version, with_settings

ON_TIME, LATE = "", "1 day late, less 10%"


@pytest.fixture
def course(enrolled):
    return enrolled


def notebooks(prefix="", **labels):
    return {f"{prefix}{game}.ipynb": version(label, game) for game, label in labels.items()}


def blackboard(student, day, hour, **labels):
    start = f"HW_{student}_attempt_2027-06-0{day}-{hour:02}-00-00"
    return {f"{start}.txt": f"A receipt for {start}"} | notebooks(f"{start}_", **labels)


def exchange(day, **labels):
    return notebooks(f"002+01-games+2027-06-0{day} 10:00:00.000000 UTC+x/", **labels)


def moodle(name="Second", **labels):
    return notebooks(f"{name} Student_{len(name)}_assignsubmission_file/", **labels)


def edit(course, student, **labels):
    party = outcomes_of(course)[student].id
    write_files(course.folder("submitted", party, "01-games"), notebooks(**labels))
    outcomes_of(course)


@pytest.mark.parametrize("seed", range(8))
def test_a_team_is_as_late_as_the_last_change_to_its_work(team, take, seed):
    rng, work, last_change, downloads = random.Random(seed), {}, 0, []
    senders = ["stwo", "sthree"] if seed % 4 else ["stwo"]
    for day, hour in sorted(rng.sample([*itertools.product((1, 2, 3, 5), (8, 9, 10))], 6)):
        games = rng.sample(["lingo", "mastermind"], rng.choice([0, 1, 1, 1, 2]) if downloads else 1)
        labels = {game: game + rng.choice("112") for game in games}
        downloads.append(blackboard(rng.choice(senders), day, hour, **labels))
        if day <= 3 and work | labels != work:
            work, last_change = work | labels, day
    for download in rng.sample(downloads, len(downloads)):
        take(team, download)
    late = {1: ON_TIME, 2: LATE, 3: "2 days late, less 20%"}[last_change]
    assert counting(team) == (sorted(work.values()), late)


def test_a_notebook_sent_again_keeps_its_helper(course, take):
    both = {"lingo": "l", "mastermind": "m"}
    helper = course.folder("submitted", "002", "01-games") / "helper.py"
    take(course, blackboard("stwo", 1, 9, **both) | {"HW_stwo_attempt_2027-06-01-09-00-00_helper.py": ""})
    take(course, blackboard("stwo", 2, 9, lingo="l"))
    assert counting(course) == (["l", "m"], ON_TIME) and helper.exists()


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("again", ["wrong", "right"])
def test_one_notebook_sent_again_undoes_no_correction(course, take, mend, in_place, again):
    take(course, blackboard("stwo", 1, 11, lingo="wrong", mastermind="m"))
    if in_place:
        edit(course, "002", lingo="right")
    else:
        mend(course, notebooks("002/", lingo="right"))
    take(course, blackboard("stwo", 2, 11, lingo=again))
    assert counting(course) == (["m", "right"], ON_TIME)


@pytest.mark.parametrize("name", ["Red", "002", "003"])
@pytest.mark.parametrize("copy_on", [1, 2])
def test_a_teams_correction_counts_under_any_of_its_names(team, take, mend, name, copy_on):
    take(team, blackboard("sthree", 1, 11, lingo="wrong") | blackboard("stwo", copy_on, 11, lingo="wrong"))
    mend(team, notebooks(f"{name}/", lingo="right"))
    assert counting(team) == (["right"], ON_TIME)


@pytest.mark.parametrize("copy_at", [(1, 9), (2, 11)], ids=["earlier", "later"])
def test_a_team_mates_copy_undoes_no_edit(team, take, copy_at):
    take(team, blackboard("stwo", 1, 11, lingo="wrong"))
    edit(team, "002", lingo="right")
    take(team, blackboard("sthree", *copy_at, lingo="wrong"))
    assert counting(team) == (["right"], ON_TIME)


def test_a_correction_to_one_copy_of_a_moodle_groups_work_counts(team, take, mend):
    take(team, moodle(lingo="wrong") | moodle("Third", lingo="wrong"))
    mend(team, notebooks("002/", lingo="right"))
    assert counting(team, "003") == (["right"], ON_TIME)


@pytest.mark.parametrize("starts", [("s_502_9001_", "s_LATE_503_9002_"), ("002/", "003/")])
def test_a_team_mates_copy_that_the_instructor_times_makes_nobody_late(team, take, starts):
    files = notebooks(starts[0], lingo="same") | notebooks(starts[1], lingo="same")
    take(team, files, "002,2027-06-01 11:00\n003,2027-06-02 11:00")
    assert counting(team) == (["same"], ON_TIME)


def test_a_team_that_splits_its_work_is_as_late_as_its_last_part(team, take, mend):
    take(team, notebooks("s_502_9001_", lingo="l") | (last := notebooks("s_LATE_503_9002_", mastermind="m")))
    assert "the LMS calls it late" in counting(team)[1]
    take(team, last, "003,2027-06-02 11:00")
    assert counting(team) == (["l", "m"], LATE)
    mend(team, notebooks("003/", mastermind="mended"))
    assert counting(team) == (["l", "mended"], LATE)


def test_a_plain_folder_with_part_of_the_same_work_makes_nobody_late(team, take):
    take(team, blackboard("stwo", 1, 9, lingo="l", mastermind="m"))
    take(team, notebooks("003/", lingo="l"), "003,2027-06-02 11:00")
    assert counting(team) == (["l", "m"], ON_TIME)


def test_a_team_may_go_back_to_a_members_earlier_work(team, take):
    for student, label, hour in ("003", "good", "09"), ("002", "bad", "10"), ("002", "good", "11"):
        take(team, notebooks(f"{student}/", lingo=label), f"{student},2027-06-01 {hour}:00")
    assert counting(team) == (["good"], ON_TIME)


def test_a_correction_does_not_wipe_out_a_team_mates_lateness(team, take, mend):
    files = moodle(lingo="wrong") | moodle("Third", mastermind="m")
    take(team, files, worksheet="002,1 June 2027 09:00\n003,2 June 2027 11:00")
    mend(team, notebooks("002/", lingo="right"))
    assert counting(team) == (["m", "right"], LATE)


@pytest.mark.parametrize(
    ("starts", "late"), [(("002/", "003/"), "`pegboard retime"), (("s_502_1_", "s_LATE_503_2_"), ON_TIME)]
)
def test_a_late_copy_leaves_the_original_in_doubt_unless_canvas_vouches_for_it(team, take, starts, late):
    take(team, notebooks(starts[0], lingo="l") | notebooks(starts[1], lingo="l"), "003,2027-06-02 11:00")
    work, words = counting(team)
    assert work == ["l"] and late in words and bool(late) == bool(words)


def test_excusing_a_repeat_undoes_no_edit(course, take):
    files = blackboard("stwo", 2, 9, lingo="wrong", mastermind="m") | blackboard("stwo", 2, 10, lingo="wrong")
    take(course, files)
    edit(course, "002", lingo="right")
    take(course, files, "002,2027-06-01 11:00")
    assert counting(course) == (["m", "right"], ON_TIME)


def test_an_earlier_version_may_be_put_in_the_place_of_a_borrowed_one(course, take):
    for hour, labels in enumerate([{"lingo": "good"}, {"lingo": "bad"}, {"mastermind": "m"}]):
        take(course, blackboard("stwo", 1, hour, **labels))
    edit(course, "002", lingo="good")
    assert counting(course) == (["good", "m"], ON_TIME)


@pytest.mark.parametrize("day", [2, 5])
def test_a_student_who_also_uploads_the_correction_keeps_it(course, take, mend, day):
    take(course, moodle(lingo="wrong"), worksheet="002,1 June 2027 11:00")
    mend(course, notebooks("002/", lingo="right"))
    take(course, moodle(lingo="right"), worksheet=f"002,{day} June 2027 11:00")
    assert counting(course) == (["right"], ON_TIME)


def test_collecting_the_exchange_undoes_no_edit_of_what_formgrader_collected(course, take):
    through_the_folder(course, "002", 1, notebooks(lingo="wrong"))
    edit(course, "002", lingo="right")
    take(course, exchange(1, lingo="wrong"))
    assert counting(course) == (["right"], ON_TIME)


def test_earlier_work_that_is_put_back_stays(course, take, mend):
    broken = moodle(lingo="broken")
    take(course, moodle(lingo="good"))
    take(course, broken)
    mend(course, notebooks("002/", lingo="good"))
    take(course, broken)
    assert counting(course) == (["good"], ON_TIME)


def test_a_withdrawn_hand_in_does_not_come_back(course, take):
    take(course, notebooks("002/", lingo="misfiled"), "002,2027-06-01 11:30")
    withdraw(course, "01-games", "002")
    through_the_folder(course, "002", 1, notebooks(lingo="own"))
    assert counting(course) == (["own"], ON_TIME)


@pytest.mark.parametrize(("game", "work"), [("mastermind", ["mended", "right"]), ("lingo", ["m", "right"])])
def test_each_notebook_has_its_own_last_correction(team, take, mend, game, work):
    take(team, blackboard("sthree", 1, 9, lingo="draft") | blackboard("stwo", 1, 11, mastermind="m"))
    edit(team, "002", **{game: "mended"})
    mend(team, notebooks("003/", lingo="right"))
    assert counting(team) == (work, ON_TIME)


@pytest.mark.parametrize("days", [(1, 5), (5, 1), (1, 2)])
def test_stamped_folders_of_the_same_work_may_come_in_any_order(course, take, days):
    for day in days:
        take(course, notebooks("002/", lingo="same") | {"002/timestamp.txt": f"2027-06-0{day} 11:00"})
    assert counting(course) == (["same"], ON_TIME)


@pytest.mark.parametrize("lms", ["canvas", "moodle"])
def test_a_team_mates_timed_copy_undoes_no_untimed_correction(team, take, mend, lms):
    if lms == "canvas":
        first, copy = (notebooks(start, lingo="wrong") for start in ("s_502_9001_", "s_LATE_503_9005_"))
    else:
        first, copy = (moodle(name, lingo="wrong") for name in ("Second", "Third"))
    take(team, first)
    mend(team, notebooks("002/", lingo="right"))
    take(team, first | copy, f"003,2027-06-0{2 if lms == 'canvas' else 1} 11:00")
    assert counting(team) == (["right"], ON_TIME)


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Tokyo"])
def test_a_correction_follows_its_original_into_another_time_zone(course, take, mend, zone):
    take(course, blackboard("stwo", 1, 11, lingo="wrong"))
    mend(course, notebooks("002/", lingo="right"))
    assert counting(with_settings(course, SETTINGS.replace("Europe/London", zone))) == (["right"], ON_TIME)


def test_notebooks_whose_answers_are_called_alike_are_told_apart_by_name(course, tmp_path):
    def part(source, *given):
        answer = code_cell(source) | {
            "metadata": {
                "nbgrader": {
                    "grade_id": "q1",
                    "solution": True,
                    "grade": False,
                    "locked": False,
                    "schema_version": 3,
                }
            }
        }
        return notebook("01-games/lingo") | {"cells": [answer, *map(code_cell, given)]}

    released = {"part1.ipynb": part("def double(n): ..."), "part10.ipynb": part("", "def double(n): 2 * n")}
    write_files(course.root / "source/extra", released)
    build(course)
    files = {"HW_stwo_attempt_2027-06-01-10-00-00_part1.ipynb": part("first")}
    files |= {"HW_stwo_attempt_2027-06-01-11-00-00_Part10 (2).ipynb": part("tenth", "def double(n): 2 * n")}
    collect(course, "extra", write_files(tmp_path / "in", files))
    work = look_through(course.folder("submitted", "002", "extra"), released_notebooks(course, "extra")).work
    assert {name: [each.cells[0]["source"] for each in found] for name, found in work.items()} == {
        "part1": ["first"],
        "part10": ["tenth"],
    }
