"""Made-up downloads of 01-games, and what the kit makes of them."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograder.commands.opening import opened
from autograder.commands.roster import import_roster
from autograder.course import Course
from autograder.marks.doubts import doubt_about_time, doubt_about_work
from autograder.marks.outcome import by_student
from classroom import games, hand_in, write_files
from writing import as_bytes

ROSTER = """id,first name,last name,username,lms_id
001,Zoë,Student-One,s_one,501
002,Second,Student,stwo,502
003,Third,Student,sthree,503
"""
SETTINGS = """
[course]
timezone = "Europe/London"
[assignments."01-games"]
due = 2027-06-01T12:00:00
late_penalty = 10
cutoff = 2027-06-03T12:00:00
"""


def version(label, game="mastermind"):
    """A notebook that says which attempt it is."""
    return games(**{game: {"turns = 1": f"turns = 1  # {label}"}})[f"{game}.ipynb"]


def zipped(files):
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), as_bytes(content), ZIP_DEFLATED)
    return data.getvalue()


def counting(course, student="002"):
    """The label of each notebook that counts, and the lateness in words or else the doubt about either."""
    with opened(course, "01-games") as session:
        outcome = by_student(session.outcomes["01-games"])[student]
    files = [course.record / "files" / each for version in outcome.versions for each in version.work.values()]
    labels = [
        label for path in files for label in re.findall(r"turns = 1  # ([^\\]*)", path.read_text("utf-8"))
    ]
    doubt = doubt_about_work(outcome.history) or doubt_about_time(session.facts, outcome.history)
    return sorted(labels), str(doubt or outcome.lateness.words)


def versions(course, student):
    return counting(course, student)[0]


def with_settings(course, text):
    (course.root / "course/course.toml").write_text(text, encoding="utf-8")
    return Course(course.root)


def times_file(folder, rows):
    return write_files(folder, {"times.csv": f"id,time\n{rows}\n"}) / "times.csv"


def set_teams(course, folder, **teams):
    text = "id,team\n" + "".join(f"{student},{team}\n" for student, team in teams.items())
    return import_roster(course, write_files(folder, {"teams.csv": text}) / "teams.csv")


def in_a_team(course, folder):
    course = with_settings(course, SETTINGS + "teams = true\n")
    set_teams(course, folder, **{"002": "Red", "003": "Red"})
    return course


def through_the_folder(course, student, day, files):
    """As nbgrader's own collection leaves a hand-in."""
    hand_in(course, student, files | {"timestamp.txt": f"2027-06-0{day} 10:00:00.000000 UTC"})
