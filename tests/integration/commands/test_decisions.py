"""`status`, `correct`, `retime`, `withdraw` and `confirm`, and marks by hand on their way into the record."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from autograder.commands.collect import collect
from autograder.commands.decisions import confirm, correct, correct_many, retime, withdraw
from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from autograder.commands.status import status
from autograder.course import Course, UserError
from autograder.course.digests import file_digest
from classroom import games, gradebook_of, mark_by_hand, outcomes_of, run, standing, write_files
from downloads import SETTINGS, counting, set_teams, times_file, version

TEAMS = {"r1": "Red", "r2": "Red", "b1": "Blue", "b2": "Blue", "solo": ""}


def work(sender, label, time):
    files = {f"{game}.ipynb": version(label, game) for game in ("lingo", "mastermind")} | {
        "timestamp.txt": time
    }
    return {f"{sender}/{name}": content for name, content in files.items()}


@pytest.fixture(scope="module")
def model(new_course, tmp_path_factory):
    course, folder = new_course(SETTINGS + "teams = true\n"), tmp_path_factory.mktemp("download")
    set_teams(course, course.root, **TEAMS)
    files = work("r1", "red", "2027-06-01 09:00") | work("b1", "blue", "2027-06-01 10:00")
    collect(course, "01-games", write_files(folder, files | work("solo", "red", "2027-06-02 10:00")))
    grade(course, "01-games")
    return course


@pytest.fixture
def course(model, tmp_path):
    return Course(shutil.copytree(model.root, tmp_path / "course"))


def by_hand(course, student):
    [cell] = [each for each in outcomes_of(course)[student].cells if each.cell == "mastermind"]
    return cell.by_hand, cell.extra_credit, cell.comment


def test_a_slip_in_the_roster_is_undone_by_the_next_roster(course, tmp_path):
    mark_by_hand(course, "team-red", 7, "For Red.", extra=2)
    before = standing(course)
    assert before == {"r1": 94, "r2": 94, "b1": 85, "b2": 85, "solo": 76.5}
    set_teams(course, tmp_path, b1="Red")
    assert "pegboard confirm 01-games team-red" in grade(course, "01-games")[0]
    set_teams(course, tmp_path, b1="Blue")
    assert standing(course) == before
    assert (by_hand(course, "r1"), by_hand(course, "b1")) == ((7, 2, "For Red."), (None, None, None))


def test_a_blank_team_cell_takes_a_student_out_and_a_file_without_teams_does_not(course, tmp_path):
    report = import_roster(course, write_files(tmp_path, {"a.csv": "id,name\nr2,Student Two\n"}) / "a.csv")
    assert "leaves" not in report and standing(course)["r2"] == 85
    assert "r2 leaves Red, and now works alone." in set_teams(course, tmp_path, r2="")
    assert standing(course)["r2"] == "missing"


def test_a_renamed_team_keeps_its_id_and_its_marks(course, tmp_path):
    mark_by_hand(course, "team-red", 7)
    assert "Red is now called Crimson." in set_teams(course, tmp_path, r1="Crimson", r2="Crimson")
    outcome = outcomes_of(course)["r2"]
    assert (outcome.id, outcome.name, outcome.mark) == ("team-red", "Crimson", 92)


def test_the_gradebook_has_one_row_for_a_team_and_a_mark_elsewhere_is_flagged(course, tmp_path):
    collect(course, "01-games", write_files(tmp_path / "in", work("r2", "blue", "2027-06-01 11:00")))
    with gradebook_of(course) as book:
        assert {each.student_id for each in book.assignment_submissions("01-games")} == {
            "solo",
            "team-blue",
            "team-red",
        }
        with book.db.no_autoflush:
            book.add_submission("01-games", "r1")
    mark_by_hand(course, "r1", 3)
    assert standing(course)["r2"] == "needs attention"
    confirm(course, "01-games", "Red")
    assert standing(course)["r2"] == 88


def test_a_comment_alone_confirms_no_points(course, tmp_path):
    mark_by_hand(course, "team-red", 7, "First.")
    collect(course, "01-games", write_files(tmp_path / "in", work("r2", "blue", "2027-06-01 11:00")))
    with gradebook_of(course) as book:
        book.find_comment("mastermind", "mastermind", "01-games", "team-red").manual_comment = "Second."
        book.db.commit()
    assert standing(course)["r1"] == "needs attention"
    mark_by_hand(course, "team-red", 7)  # as a click on Resolve does
    assert standing(course)["r1"] == 92 and by_hand(course, "r1") == (7, None, "Second.")


def test_a_mark_can_be_changed_and_changed_back(course):
    for points in 5, 7, 5, 7, None:
        mark_by_hand(course, "team-red", points)
        assert standing(course)["r1"] == 85 + (points or 0)


def test_the_command_that_a_cause_gives_settles_it(course, tmp_path):
    files = {"Red_9_assignsubmission_file/lingo.ipynb": version("blue", "lingo")}
    collect(course, "01-games", write_files(tmp_path / "late", work("r2", "red", "2027-06-02 11:00")))
    collect(course, "01-games", write_files(tmp_path / "untimed", files))
    result = run("pegboard", course, "status")
    assert result.returncode == 1 and "3 graded, 0 missing, 2 needing attention" in result.stdout
    [command] = re.findall("`pegboard (retime .*?)`", result.stdout)
    result = run("pegboard", course, *shlex.split(command.replace("TIME", "2027-06-02 11:30")))
    assert result.returncode == 0 and "graded, 76.5 of 100" in result.stdout


def test_status_says_why_each_hand_in_counts_or_does_not(course, tmp_path):
    for label, time in ("blue", "01 11:00"), ("blue", "02 11:00"), ("red", "02 12:00"), ("last", "05 11:00"):
        collect(course, "01-games", write_files(tmp_path / time, work("r2", label, f"2027-06-{time}")))
    numbers = [each.number for each in outcomes_of(course)["r1"].history.handins]
    withdraw(course, "01-games", "r1", numbers[3])
    report, well = status(course, "01-games", "r1")
    assert well and "Red, 01-games: graded, 85 of 100" in report
    assert re.findall(r"BST: (.*)", report) == [
        "a later hand-in replaces it",
        "counts for lingo and mastermind",
        "the same work came in another hand-in",
        "it was withdrawn",
        "it came after the cutoff",
    ]
    assert "Sent more after the cutoff, which does not count: Red" in status(course)[0]


def test_retime_excuses_and_withdraw_can_be_undone(course):
    assert "graded, 85 of 100" in retime(course, "01-games", "solo", "1 June 2027 11:59")
    assert "solo, 01-games: missing" in withdraw(course, "01-games", "solo")
    assert "graded, 85 of 100" in withdraw(course, "01-games", "solo", undo=True)


def test_an_edit_of_the_timestamp_waits_to_be_confirmed(course):
    write_files(course.folder("submitted", "solo", "01-games"), {"timestamp.txt": "2027-06-01 10:00 UTC"})
    [number] = re.findall(r"--hand-in (\d+)", outcomes_of(course)["solo"].cause)
    withdraw(course, "01-games", "solo", int(number))
    assert standing(course)["solo"] == 76.5
    withdraw(course, "01-games", "solo", int(number), undo=True)
    confirm(course, "01-games", "solo")
    assert standing(course)["solo"] == 85


def test_a_forgotten_module_can_be_added_and_the_time_stands(course, tmp_path):
    needy = games(lingo={"class Lingo": "import helper\nclass Lingo"})["lingo.ipynb"]
    write_files(tmp_path, {"mine.ipynb": needy, "helper.py": "", "photo.png": b"PNG", "cut.ipynb": "{]"})
    correct(course, "01-games", "solo", [tmp_path / "mine.ipynb"])
    assert counting(course, "solo") == (["red"], "1 day late, less 10%")
    for name, cause in (
        ("photo.png", "nothing was changed"),
        ("cut.ipynb", "can't be read"),
        ("none.py", "no file"),
    ):
        with pytest.raises(UserError, match=cause):
            correct(course, "01-games", "solo", [tmp_path / name])
    assert "Correction" in correct(course, "01-games", "solo", [tmp_path / "helper.py"])
    assert set(outcomes_of(course)["solo"].versions[0].files) == {"mine.ipynb", "helper.py"}
    assert "graded, 76.5 of 100" in grade(course, "01-games", "solo")[0]


@pytest.mark.parametrize("path", ["lingo_helpers.py", "lib/helper.py"])
def test_a_corrected_module_takes_its_own_place_and_not_the_notebooks(course, tmp_path, path):
    module = path.removesuffix(".py").replace("/", ".")
    book = games(lingo={"class Lingo": f"import {module}\nclass Lingo"})["lingo.ipynb"]
    correct_many(
        course, "01-games", write_files(tmp_path / "in/solo", {"lingo.ipynb": book, path: "old = 1"}).parent
    )
    before = outcomes_of(course)["solo"].versions[0]
    new = write_files(tmp_path, {Path(path).name: "new = 1"}) / Path(path).name
    correct(course, "01-games", "solo", [new])
    after = outcomes_of(course)["solo"].versions[0]
    assert (after.work, after.others) == (before.work, {path: file_digest(new)})


def test_collecting_again_undoes_no_decision(course, tmp_path):
    download = write_files(tmp_path / "in", {"b2/mastermind.ipynb": version("wrong")})
    withdraw(course, "01-games", "b1")
    collect(course, "01-games", download, times := times_file(tmp_path, "b2,2027-06-02 11:00"))
    retime(course, "01-games", "b2", "2027-06-01 11:00")
    correct(course, "01-games", "b2", [write_files(tmp_path, {"a.ipynb": version("right")}) / "a.ipynb"])
    collect(course, "01-games", download, times)
    assert counting(course, "b2") == (["right"], "")
    collect(course, "01-games", write_files(download, {"b2/lingo.ipynb": version("added", "lingo")}))
    assert counting(course, "b2") == (["added", "right"], "")


def test_a_file_and_its_time_can_be_mended_together(course):
    files = {"lingo.ipynb": version("blue", "lingo"), "timestamp.txt": "2027-06-01 10:00 UTC"}
    write_files(course.folder("submitted", "solo", "01-games"), files)
    assert counting(course, "solo") == (["blue", "red"], "")


def test_work_is_found_again_after_the_lesson_renames_its_notebook(enrolled, take_in):
    take_in({"001/lingo.ipynb": version("mine", "lingo")})
    for room in "source", "assignments":
        (path := enrolled.root / room / "01-games/lingo.ipynb").rename(path.with_stem("words"))
    assert counting(enrolled, "001") == (["mine"], "")


def test_a_spare_copy_of_a_folder_is_not_placed(course, capsys):
    shutil.copytree(
        course.folder("submitted", "solo", "01-games"), course.folder("submitted", "solo-old", "01-games")
    )
    assert (
        standing(course).keys() == TEAMS.keys() and "solo-old is not on the roster" in capsys.readouterr().err
    )
    [number] = re.findall(r"solo-old \(hand-in (\d+)", status(course)[0])
    withdraw(course, "01-games", "solo-old", int(number))
    assert "solo-old" not in status(course)[0]


def test_two_notebooks_keep_their_own_copies_of_a_module(course, tmp_path):
    for hour, game in (10, "lingo"), (11, "mastermind"):
        book = games(**{game: {"turns = 1": "import helper; turns = helper." + game}})[f"{game}.ipynb"]
        files = {f"{game}.ipynb": book, "helper.py": f"{game} = 1", "timestamp.txt": f"2027-06-01 {hour}:30"}
        collect(course, "01-games", write_files(tmp_path / game / "r1", files).parent)
    assert "graded, 85 of 100" in grade(course, "01-games", "r1")[0]


def test_a_notebook_that_is_deleted_from_its_folder_comes_back(course, capsys):
    path = course.folder("submitted", "solo", "01-games") / "lingo.ipynb"
    path.unlink()
    assert standing(course)["solo"] == 76.5 and path.is_file() and "is put back" in capsys.readouterr().err


def test_a_folder_that_is_copied_to_another_student_corrects_nothing_of_the_first(course, tmp_path):
    set_teams(course, tmp_path, new="")
    copy = shutil.copytree(
        course.folder("submitted", "solo", "01-games"), course.folder("submitted", "new", "01-games")
    )
    write_files(copy, {"lingo.ipynb": version("new", "lingo")})
    assert (counting(course, "solo")[0], counting(course, "new")[0]) == (["red", "red"], ["new", "red"])


def test_work_under_the_name_of_a_team_that_is_gone_can_be_withdrawn(course, tmp_path):
    collect(course, "01-games", write_files(tmp_path / "in", work("Red", "blue", "2027-06-01 11:00")))
    set_teams(course, tmp_path, r1="", r2="")
    [command] = re.findall("`pegboard (withdraw .*?)`", outcomes_of(course)["r2"].cause)
    assert run("pegboard", course, *command.split()).returncode == 0
    assert (standing(course)["r1"], standing(course)["r2"]) == (85, "missing")


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda course: retime(course, "01-games", "solo", "tomorrow"), "write a date and a time"),
        (
            lambda course: retime(course, "01-games", "nobody", "2027-06-01 10:00"),
            "no student or team 'nobody'",
        ),
        (lambda course: withdraw(course, "01-games", "solo", 1), "solo has no hand-in 1"),
        (lambda course: withdraw(course, "01-game", "solo"), "there is no assignment"),
        (lambda course: confirm(course, "01-games", "solo"), "nothing of solo's waits"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(model, act, cause):
    before = (model.record / "facts.db").read_bytes()
    with pytest.raises(UserError, match=cause):
        act(model)
    assert (model.record / "facts.db").read_bytes() == before
