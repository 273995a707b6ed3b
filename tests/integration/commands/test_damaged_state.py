"""A store that is damaged or lost is refused by name, a view is made again, and a kill loses nothing."""

import shutil
import subprocess
import sys
import textwrap

import pytest

from autograder.commands.collect import collect
from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from autograder.commands.setting_up import replace_seed
from autograder.commands.status import status
from autograder.course import Course, UserError
from classroom import ROOT, gradebook_of, mark_by_hand, outcomes_of, run, standing, write_files
from downloads import ROSTER, SETTINGS, counting, version

CANVAS = {
    f"s_{late}50{number}_90{number}{place}_{game}.ipynb": version("first", game)
    for number, late in ((1, ""), (2, "LATE_"), (3, ""))
    for place, game in enumerate(["lingo", "mastermind"])
}
MARKS = {"001": 93, "002": "needs attention", "003": 85}


@pytest.fixture(scope="module")
def model(new_course, tmp_path_factory):
    course, folder = new_course(SETTINGS), tmp_path_factory.mktemp("download")
    import_roster(course, write_files(course.root, {"roster.csv": ROSTER}) / "roster.csv")
    collect(course, "01-games", write_files(folder, CANVAS))
    grade(course, "01-games")
    mark_by_hand(course, "001", 8, "Neat.")
    assert standing(course) == MARKS
    return course


@pytest.fixture
def course(model, tmp_path):
    return Course(shutil.copytree(model.root, tmp_path / "course"))


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


DAMAGE = {
    "cut short": cut_short,
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": lambda path: path.unlink(),
}


@pytest.mark.parametrize("how", DAMAGE)
@pytest.mark.parametrize("name", ["record/facts.db", "seed", "gradebook.db"])
def test_a_damaged_store_is_refused_with_its_name_and_the_cure(course, name, how, capsys):
    path = course.state / name
    whole = path.read_bytes()
    DAMAGE[how](path)
    if (name, how) == ("gradebook.db", "deleted"):
        assert standing(course) == MARKS and "made again from the record" in capsys.readouterr().err
        with gradebook_of(course) as book:
            assert book.find_comment("mastermind", "mastermind", "01-games", "001").manual_comment == "Neat."
        return
    with pytest.raises(UserError, match=f"{name} is .*Restore .* from your backup"):
        status(course)
    path.write_bytes(whole)
    assert standing(course) == MARKS


def test_the_command_names_the_damage_without_a_traceback(course):
    cut_short(course.gradebook)
    for command in ["export", "--out", "marks.csv"], ["build"]:
        result = run("pegboard", course, *command)
        assert result.returncode == 1 and "gradebook.db is damaged" in result.stderr
        assert "Traceback" not in result.stderr


def test_a_gradebook_that_nbgrader_made_anew_is_refused(course):
    course.gradebook.unlink()
    gradebook_of(course).close()
    with pytest.raises(UserError, match="gradebook.db is damaged or empty"):
        status(course)


def test_a_record_that_is_lost_whole_is_not_taken_for_a_new_course(course):
    shutil.rmtree(course.record)
    with pytest.raises(UserError, match="facts.db is missing"):
        status(course)


def test_an_older_gradebook_takes_no_mark_back_and_an_older_record_is_refused(course):
    mark_by_hand(course, "001", 7)
    gradebook, record = course.gradebook.read_bytes(), (course.record / "facts.db").read_bytes()
    assert standing(course)["001"] == 92
    mark_by_hand(course, "001", 9)
    assert standing(course)["001"] == 94
    course.gradebook.write_bytes(gradebook)
    assert standing(course)["001"] == 94
    (course.record / "facts.db").write_bytes(record)
    with pytest.raises(UserError, match="written from a newer record"):
        status(course)


def test_every_view_can_be_deleted(course):
    for name in "submitted", "autograded", "feedback", "collected":
        shutil.rmtree(course.state / name)
    assert standing(course) == MARKS
    assert (course.folder("submitted", "002", "01-games") / "lingo.ipynb").is_file()
    assert "Neat." in (course.folder("feedback", "001", "01-games") / "lingo.html").read_text(
        encoding="utf-8"
    )
    for path in course.state.glob("results/*/*.json"):
        cut_short(path)
    assert "pegboard grade 01-games" in outcomes_of(course)["001"].cause
    grade(course, "01-games")
    assert standing(course) == MARKS


def test_a_damaged_copy_of_a_students_file_is_named_and_mended_by_collecting_again(course, tmp_path):
    [lingo] = outcomes_of(course)["001"].versions[0].work.values()
    cut_short(course.record / "files" / lingo)
    shutil.rmtree(course.state / "submitted")
    assert "lingo.ipynb, is missing or damaged" in grade(course, "01-games", "001")[0]
    collect(course, "01-games", write_files(tmp_path / "again", CANVAS))
    grade(course, "01-games")
    assert standing(course) == MARKS


def test_a_clone_gets_a_seed_only_on_purpose(course, tmp_path):
    shutil.rmtree(course.state)
    collect(course, "01-games", write_files(tmp_path / "in", {"001/lingo.ipynb": version("", "lingo")}))
    with pytest.raises(UserError, match="seed is missing.*Restore it.*pegboard seed --new"):
        grade(course, "01-games")
    assert not (course.state / "seed").exists()
    replace_seed(course)
    assert "lowest 25" in grade(course, "01-games")[0]


def test_a_new_seed_that_is_cut_short_is_refused_before_its_first_use(course):
    replace_seed(course)
    assert (course.state / "seed-replaced-1").read_text() == "a seed for the tests"
    cut_short(course.state / "seed")
    with pytest.raises(UserError, match="seed is cut short"):
        course.seed_for("anything")


def test_the_kits_own_checkout_needs_no_extra_step(course):
    shutil.rmtree(course.state)
    shutil.copyfile(ROOT / "autograder/__init__.py", course.root / "autograder/__init__.py")
    assert course.seed_for("anything") and status(course)[1]


KILLED_COLLECTION = """
    import os, sys
    from pathlib import Path
    from autograder.commands.collect import collect
    from autograder.course import Course

    course, download = map(Path, sys.argv[1:3])
    Course(course).settings
    for line in sys.stdin:  # each line is the number of the change to the disk before which to die
        if not os.fork():
            left = int(line)

            def count_down(event, arguments):
                global left
                if event in ("os.rename", "shutil.copyfile", "shutil.rmtree", "sqlite3.connect"):
                    left -= 1
                    if not left:
                        os._exit(9)

            sys.addaudithook(count_down)
            collect(Course(course), "01-games", download)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_a_collection_that_is_killed_at_any_point_loses_nothing(course, tmp_path):
    mended = {
        f"s_{late}50{n}_91{n}0_lingo-1.ipynb": version("mended", "lingo")
        for n, late in ((1, ""), (2, "LATE_"))
    }
    download, before = (
        write_files(tmp_path / "second", mended),
        shutil.copytree(course.state, tmp_path / "state"),
    )
    command = [sys.executable, "-c", textwrap.dedent(KILLED_COLLECTION), course.root, download]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as collector:
        for step in range(1, 200, 3):
            shutil.rmtree(course.state)
            shutil.copytree(before, course.state)
            print(step, file=collector.stdin, flush=True)
            code = int(collector.stdout.readline())
            collect(course, "01-games", download)
            assert counting(course, "001") == (["first", "mended"], "")
            work, doubt = counting(course, "002")
            assert work == ["first", "mended"] and "the LMS calls it late" in doubt
            assert not list(course.scratch.iterdir())
            if code != 9:
                break
    assert code == 0 and step > 20
    grade(course, "01-games")
    assert standing(course) == MARKS
