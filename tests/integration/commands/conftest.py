import csv
import itertools

import pytest

from autograder.commands.collect import collect
from autograder.commands.decisions import correct_many
from autograder.commands.roster import import_roster
from classroom import write_files
from downloads import ROSTER, SETTINGS, in_a_team, times_file, zipped
from small_course import new_teacher


@pytest.fixture
def enrolled(new_course, tmp_path):
    """A course with three students, a due time and a cutoff."""
    made = new_course(SETTINGS)
    import_roster(made, write_files(tmp_path, {"roster.csv": ROSTER}) / "roster.csv")
    return made


@pytest.fixture
def take_in(enrolled, tmp_path):
    """Collects a zip of these files, sees that each is listed, and gives the report and their fates."""

    course = enrolled

    def collected(files, times=None):
        data = zipped(files)
        download = write_files(tmp_path, {"download.zip": data}) / "download.zip"
        report, well = collect(course, "01-games", download, times)
        assert download.read_bytes() == data
        with (course.state / "collected/01-games.csv").open(encoding="utf-8-sig", newline="") as file:
            fates = {row["file"]: row["fate"] for row in csv.DictReader(file)}
        assert fates.keys() == files.keys()
        assert well == ("not placed" not in fates.values() and "left packed" not in report)
        return report, fates

    return collected


@pytest.fixture
def teacher(tmp_path_factory, after_the_cutoff):
    return new_teacher(tmp_path_factory)


@pytest.fixture
def mend(tmp_path):
    """Runs `pegboard correct --folder` on a folder of these files."""
    numbers = itertools.count()
    return lambda course, files: correct_many(
        course, "01-games", write_files(tmp_path / f"mended-{next(numbers)}", files)
    )


@pytest.fixture
def team(enrolled, tmp_path):
    return in_a_team(enrolled, tmp_path)


@pytest.fixture
def take(tmp_path):
    """Collects a fresh download, with rows of the instructor's own times or of Moodle's worksheet."""
    numbers = itertools.count()

    def collected(course, files, times=None, worksheet=None):
        file = times and times_file(tmp_path, times)
        if worksheet:
            text = f"ID number,Last modified (submission)\n{worksheet}\n"
            file = write_files(tmp_path, {"sheet.csv": text}) / "sheet.csv"
        return collect(course, "01-games", write_files(tmp_path / str(next(numbers)), files), file)[0]

    return collected
