"""`pegboard collect`: takes in a download. No original is altered, and no earlier hand-in is thrown away."""

import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from autograder.course import Course
from autograder.grading import gradebook
from autograder.grading.handins import Handin
from autograder.lms.download import File, sorted_files
from autograder.lms.placing import place
from autograder.lms.receipts import Receipts
from autograder.lms.roster import load_roster, teams_in
from autograder.lms.tables import write_table
from autograder.lms.times import read_times, times_of_handins
from pegboard.checks.report import printable

MOST_LISTED = 30


def collect(course: Course, assignment: str, source: Path, times: Path | None = None) -> tuple[str, bool]:
    """Return the report, and whether every file found its place."""
    course.released(assignment)
    given = read_times(course, times) if times else {}
    with course.locked(), tempfile.TemporaryDirectory(dir=course.state, prefix=".collecting-") as scratch:
        files = sorted_files(course, assignment, source, Path(scratch))
        if not files:
            raise ValueError(f"{source} holds no files")
        by_student = defaultdict[str, list[File]](list)
        for file in files:
            by_student[file.student] += [file]
        by_student.pop("", None)
        teams = teams_in(course, assignment)
        for student in given.keys() - by_student.keys() - load_roster(course).keys() - teams.keys():
            raise ValueError(
                f"the file of times names {student}, who is not in the download or on the roster"
            )
        given, unused = times_of_handins(given, list(by_student), teams)
        receipts, counts = Receipts.load(course, assignment), Counter[str]()
        with gradebook.opened(course) as book:
            for student, own in sorted(by_student.items()):
                handin = Handin(course, assignment, student)
                folder = Path(scratch, "hand-ins", student, "last")
                try:
                    counts[place(book, receipts, handin, own, folder, given.get(student))] += 1
                except (ValueError, OSError) as error:
                    for file in own:
                        file.settle("not placed", str(error))
        receipts.unplaced = [str(file.name) for file in files if file.fate == "not placed"]
        receipts.save(course, assignment)
    listing = course.state / "collected" / f"{assignment}.csv"
    rows = [[str(file.name), file.student, file.fate, file.detail] for file in files]
    write_table(listing, [["file", "student", "fate", "detail"], *rows])
    return _report(course, assignment, files, counts, listing, unused)


def _report(
    course: Course, assignment: str, files: list[File], counts: Counter[str], listing: Path, unused: list[str]
) -> tuple[str, bool]:
    fates = Counter(file.fate for file in files)
    detail = ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()))
    lines = [
        f"{assignment}: {counts.total()} hand-ins" + f" ({detail})" * bool(detail),
        f"{fates['placed']} files placed, {fates['ignored']} ignored, {fates['not placed']} not placed. "
        f"Each is listed in {listing.relative_to(course.root)}",
    ]
    trouble = [file for file in files if file.fate == "not placed" or file.detail.startswith("left packed")]
    lines += [f"  {file.name}: {file.detail}" for file in trouble[:MOST_LISTED]]
    placed = {file.student for file in files if file.fate == "placed"}
    untimed = [
        each for each in placed if not (Handin(course, assignment, each).folder() / "timestamp.txt").exists()
    ]
    if untimed and course.settings.terms(assignment).has_deadline:
        lines.append(
            f"{len(untimed)} hand-ins have no time, so no penalty can be worked out. Give times with --times."
        )
    if unused:
        lines.append(f"Times not used, for lack of files: {', '.join(unused[:MOST_LISTED])}")
    return printable("\n".join(lines)), bool(counts) and not trouble
