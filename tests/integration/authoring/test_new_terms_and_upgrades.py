"""Smaller courses, the next term, and upgrades."""

import json
import shutil

import pytest

from autograder.authoring import kit_files
from autograder.authoring.handout import write_handout
from autograder.commands.setting_up import new_course, new_term
from autograder.commands.upgrade import upgrade
from autograder.course import Course, UserError
from classroom import ROOT, code_cell, replaced, standing, write_files
from pegboard.given import sealed
from small_lessons import answer, lesson, text

EARLIER, LATER = "source/02-baselines/baselines.ipynb", "source/03-search/search.ipynb"


def contents(root, *names):
    return {name: (root / name).read_bytes() for name in kit_files.files_under(root, *names)}


def edit(path, edits):
    path.write_text(replaced(path.read_text("utf-8"), edits), encoding="utf-8")


@pytest.fixture
def kit(tmp_path, monkeypatch):
    """A kit with two short lessons, of which one borrows from the other. Edit it to make a later release."""
    lessons = {
        EARLIER: lesson(text("# Doubling"), answer("double", "2 * n")),
        LATER: lesson(
            text("# Twice"), code_cell("from baselines import double"), answer("twice", "double(n)")
        ),
    }
    root = write_files(tmp_path / "kit", contents(ROOT, *kit_files.FILES) | lessons)
    write_files(root, {"course/course.toml": '[tournament]\nassignment = "project"\n'})
    write_files(root, {"source/03-search/baselines.py": sealed("def double(n):\n    return 2 * n\n")})
    monkeypatch.setattr(kit_files, "TEMPLATE", root)
    return root


@pytest.fixture
def small(kit, tmp_path):
    return new_course(tmp_path / "course")


def test_a_lesson_without_the_ones_it_borrows_from(kit, tmp_path):
    with pytest.raises(UserError, match="no assignment '03'. It has: 02-baselines"):
        new_course(tmp_path / "course", only=["03"])
    alone = new_course(tmp_path / "course", only=["03-search"])
    assert alone.assignments() == ["03-search"] and not alone.settings.assignments
    assert not contents(alone.root, "course/syllabus.md", *kit_files.FOR_THE_TOURNAMENT)
    assert "def double" in (alone.root / "assignments/03-search/baselines.py").read_text()
    report, went_well = upgrade(alone, check=True)
    assert went_well and "nothing to bring in" in report and "you changed" not in report


def test_such_a_lesson_can_be_added_later(kit, tmp_path):
    course = new_course(tmp_path / "course", only=[])
    report, went_well = upgrade(course, take=["03-search"])
    assert went_well and "03-search (new)" in report and course.assignments() == ["03-search"]
    assert "def double" in (course.root / "assignments/03-search/baselines.py").read_text()
    assert "you " not in upgrade(course, check=True)[0]


def test_the_next_term_has_the_lessons_and_nothing_of_the_class(small, tmp_path):
    dates = 'due = 2027-02-01T23:59:00Z\nextensions = { "student-07" = 2027-02-08T23:59:00Z }'
    write_files(
        small.root,
        {
            "course/course.toml": f'[grading]\ncpu = 7\n[assignments."02-baselines"]\n{dates}\n',
            "roster.csv": "id\nstudent-07",
            "course/marks.csv": "student-07,80",
            "course/state/submitted/student-07/02-baselines/baselines.ipynb": "student-07",
        },
    )
    edit(small.root / LATER, {"Twice": "Our title"})
    before = contents(small.root, ".")
    notes = "\n".join(new_term(tmp_path / "spring", small.root))
    spring = Course(tmp_path / "spring")
    assert contents(small.root, ".") == before
    assert "course/marks.csv, roster.csv" in notes and "02-baselines: due = 2027-02-01" in notes
    assert not any(b"student-07" in data for data in contents(spring.root, ".").values())
    assert spring.settings.grading.cpu == 7 and not spring.settings.terms("02-baselines").has_deadline
    assert spring.seed_for("cases") != small.seed_for("cases")
    assert "Our title" in spring.released("03-search")["search"].read_text("utf-8")
    assert f"you changed {LATER}" in upgrade(spring, check=True)[0]

    (small.root / EARLIER).write_text("{")
    with pytest.raises(UserError, match=EARLIER):
        new_term(tmp_path / "autumn", small.root)
    assert not (tmp_path / "autumn").exists()


def test_an_upgrade_leaves_the_baselines_of_a_lesson_that_students_have(small, kit, tmp_path):
    write_handout(small, "03-search", tmp_path / "handout.zip")
    edit(kit / EARLIER, {"def double(": "def double(  # newer\\n"})
    before = contents(small.root, "source", "assignments")
    assert "share a baselines.py with a lesson that is kept or left out:\n  02-baselines" in upgrade(small)[0]
    assert contents(small.root, "source", "assignments") == before
    assert "Brought in from the kit:\n  02-baselines" in upgrade(small, graded=["03-search"])[0]
    assert "# newer" in (small.root / "assignments/03-search/baselines.py").read_text()


def test_an_upgrade_that_cannot_be_built_is_undone(small, kit):
    write_files(kit, {"source/02-baselines/answers.py": "### BEGIN SOLUTION"})
    edit(kit / EARLIER, {"Doubling": "Times two"})
    names = "source", "assignments", kit_files.LIST
    before = contents(small.root, *names)
    with pytest.raises(UserError, match="nothing was upgraded.*answers.py holds a solution"):
        upgrade(small)
    assert contents(small.root, *names) == before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"kit": "99"}, "newer than the one installed"),
        ({"files": {"source/../x": "1"}}, "damaged"),
        ({"files": 1}, "damaged"),
    ],
)
def test_a_list_that_this_kit_did_not_write(tmp_path, change, words):
    write_files(tmp_path, {kit_files.LIST: json.loads(kit_files.FIRST_RELEASE.read_bytes()) | change})
    with pytest.raises(UserError, match=words):
        upgrade(Course(tmp_path))


def test_a_course_of_the_first_release(tmp_path):
    """It has no list of the kit's files, and its 01-games and 06-project are graded."""
    shutil.unpack_archive(ROOT / "tests/released/format-1.zip", tmp_path)
    course = Course(tmp_path)
    edit(tmp_path / "source/05-bias-learning/bias_learning.ipynb", {"## 2. Features": "## 2. Our features"})
    edit(tmp_path / "autograder/graders/03-search/search.py", {"import pytest": "import pytest  # ours"})
    before = contents(tmp_path, ".")
    assert not upgrade(course, check=True)[1] and contents(tmp_path, ".") == before

    report, went_well = upgrade(course, take=["05-bias-learning"])
    assert went_well and "you changed autograder/graders/03-search/search.py" in report
    assert "01-games has hand-ins" in report and "06-project has hand-ins" in report
    after, backup = contents(tmp_path, "."), contents(course.state / "before-upgrade-1", ".")
    for name in (
        "01-games",
        "06-project",
        "source/03-search/search.ipynb",
        "graders/03-search",
        "course.toml",
    ):
        kept = [path for path in before if name in path and "state" not in path]
        assert kept and all(after[path] == before[path] for path in kept)
    for name in "source/05-bias-learning/bias_learning.ipynb", "course/tournament.ipynb":
        assert after[name] == (ROOT / name).read_bytes() and backup[name] == before[name]
    built = "assignments/05-bias-learning/bias_learning.ipynb"
    assert after[built] == (ROOT / built).read_bytes()
    assert standing(course)["student-07"] == 76.5 and standing(course, "06-project")["student-01"] == 10
    assert upgrade(course, check=True)[1]
