"""The baselines.py that `build` gives to later assignments."""

import json
import re
import shutil
import zipfile

import pytest

from autograder.authoring.building import build
from autograder.authoring.handout import write_handout
from classroom import ROOT, code_cell
from pegboard.given import is_intact


def functions_in(path):
    return set(re.findall(r"^def (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE))


def add_cell(course, name, source):
    path = course.root / "source" / f"{name}.ipynb"
    book = json.loads(path.read_bytes())
    book["cells"].append(code_cell(source))
    path.write_text(json.dumps(book), encoding="utf-8")


@pytest.fixture
def short_course(course):
    """Only 02-baselines and 03-search, which build sooner."""
    for name in set(course.assignments()) - {"02-baselines", "03-search"}:
        for room in "source", "assignments", "solutions", "autograder/graders":
            shutil.rmtree(course.root / room / name)
    return course


def test_an_assignment_gets_what_it_imports_and_what_that_needs(shared_course):
    given = shared_course.root / "assignments"
    assert functions_in(given / "03-search/baselines.py") == {"first_consistent", "is_consistent"}
    assert {"sampler", "draw_codes", "entropy", "partition"} < functions_in(given / "06-project/baselines.py")
    assert not (given / "02-baselines/baselines.py").exists()
    for path in given.glob("*/baselines.py"):
        assert path.read_bytes() == (ROOT / path.relative_to(shared_course.root)).read_bytes()
        assert is_intact(path.read_text(encoding="utf-8").replace("\n", "\r\n"))
        assert not re.search(r"SOLUTION|matplotlib|import .*\bcheck\b", path.read_text(encoding="utf-8"))


def test_the_handout_has_it_and_what_experiments_need(shared_course, tmp_path):
    write_handout(shared_course, "04-scaling", tmp_path / "handout.zip")
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        assert b"def entropy_guess" in archive.read("04-scaling/baselines.py")
        assert {b"pandas", b"tqdm"} < set(re.findall(rb"\w+", archive.read("04-scaling/requirements.txt")))


def test_it_follows_the_earlier_solution(short_course):
    lesson = short_course.root / "source/02-baselines/baselines.ipynb"
    lesson.write_bytes(lesson.read_bytes().replace(b"Always guess the first", b"Guess the first"))
    copies = {f"{room}/03-search/baselines.py" for room in ("source", "assignments", "solutions")}
    assert copies < set(build(short_course, check=True))
    assert all("Always guess" in (short_course.root / name).read_text() for name in copies)
    build(short_course)
    assert all("Guess the first" in (short_course.root / name).read_text() for name in copies)


def test_an_instructors_own_file_is_left_alone(short_course):
    (short_course.root / "source/03-search/baselines.py").write_text("first_consistent = None\n")
    build(short_course)
    assert (
        short_course.root / "assignments/03-search/baselines.py"
    ).read_text() == "first_consistent = None\n"


def test_it_never_holds_an_answer_to_its_own_assignment(short_course):
    lesson = short_course.root / "source/03-search/search.ipynb"
    lesson.write_bytes(lesson.read_bytes().replace(b"def entropy(", b"def is_consistent("))
    with pytest.raises(ValueError, match="03-search: baselines.py would give away is_consistent"):
        build(short_course)


def test_it_never_holds_an_answer_to_a_later_assignment(short_course):
    add_cell(short_course, "02-baselines/baselines", "from baselines import knuth")
    with pytest.raises(ValueError, match="02-baselines: it imports knuth .* no earlier lesson"):
        build(short_course)
