"""Make the small course in tests/released/, as this release stores one.

Run it when a stored format gets a new number, under a new name. Never replace an earlier zip.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.commands.collect import collect
from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from autograder.commands.setting_up import new_course
from autograder.demo import made_up
from autograder.hidden_choosers import write_samples
from autograder.lms.tables import write_table
from autograder.tournament.event import Event

SETTINGS = """[course]
timezone = "UTC"

[assignments."01-games"]
due = 2027-02-01T23:59:00
late_penalty = 10

[assignments."06-project"]
teams = true

[tournament]
fixed = { pegs = 4, colors = 6, codes = 5 }
scalability = { sizes = ["10x10"], codes = 2, to_pass = 2 }
learning = { pegs = 4, colors = 6, codes = 1, samples = 100 }
live = { fixed_codes = 2, sizes = ["10x10"], learning_codes = 1 }
"""
WORK = {
    "01-games": {student: made_up.GAMES[student] for student in ("student-02", "student-07")},
    "06-project": {student: made_up.PROJECTS[student] for student in ("student-01", "student-03")},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="ZIP")
    out = parser.parse_args().out
    if out.exists():
        parser.error(f"{out} is there already")
    with tempfile.TemporaryDirectory() as scratch:
        course = new_course(Path(scratch, "course"), SETTINGS)
        (course.state / "seed").write_text("a seed that is no secret\n", encoding="ascii")
        write_table(roster := Path(scratch, "roster.csv"), [["id", "team"], *made_up.ROSTER])
        import_roster(course, roster)
        for assignment, students in WORK.items():
            made_up.write_download(course, assignment, students, Path(scratch, assignment))
            collect(course, assignment, Path(scratch, assignment))
            grade(course, assignment)
        with Gradebook(f"sqlite:///{course.gradebook}") as book:
            where = "mastermind", "mastermind", "01-games", "student-02"
            style = book.find_grade(*where)
            style.manual_score, style.needs_manual_grade = 8, False
            book.find_comment(*where).manual_comment = "Clear names."
            book.db.commit()
        write_samples(course)
        dry_run, final = Event("dry-run-1", course=course), Event("final", course=course)
        dry_run.play()
        dry_run.set_penalty("Blue Pegs", 2)
        final.play()
        final.play_live()
        final.write_marks()
        learner = [sys.executable, "-B", "solutions/reference/bias_report.py", "--pegs=4", "--colors=6"]
        saving = ["course/state/samples/test-1.txt", "--save", "course/state/learned.json"]
        subprocess.run([*learner, *saving], cwd=course.root, check=True)
        shutil.rmtree(course.state / "feedback")  # large, and written again on demand
        shutil.make_archive(str(out.with_suffix("")), "zip", course.root)


if __name__ == "__main__":
    main()
