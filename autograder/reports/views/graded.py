"""`autograded/` has the notebooks that Formgrader shows, and `feedback/` each graded student's page."""

import json
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from autograder.course import Course, UserError
from autograder.course.digests import digest
from autograder.grading.results import ResultCache
from autograder.marks.outcome import PartyOutcome, by_student
from autograder.notebooks.files import TIMESTAMP, folder_digest
from autograder.record.store import Record
from autograder.record.versions import Version
from autograder.reports.views.folders import remove, remove_all_but, replacing, timestamp

STAMP = ".pegboard"  # a digest of what a folder shows, so that it is only written again when that changes
PICTURES = (".png", ".jpg", ".jpeg", ".gif")


def write_autograded(record: Record, results: ResultCache, outcomes: list[PartyOutcome]) -> None:
    course, assignment = results.course, results.assignment
    shown = {each.id: each for each in outcomes if each.has_results}
    remove_all_but(course, "autograded", assignment, shown)
    for outcome in shown.values():
        folder, time = course.folder("autograded", outcome.id, assignment), timestamp(outcome.lateness.time)
        stamp = digest([time, *_result_files(results, outcome)])
        if _shows(folder, stamp):
            continue
        with replacing(course, folder) as draft:
            for version in outcome.versions:
                with suppress(UserError):  # a damaged picture is named when submitted/ is written
                    record.write_out(_pictures(version), draft)
                shutil.copyfile(results.notebook_file(version), draft / f"{version.notebook}.ipynb")
            if time:
                (draft / TIMESTAMP).write_text(time, encoding="ascii")
            (draft / STAMP).write_text(stamp, encoding="ascii")


def write_feedback(results: ResultCache, outcomes: list[PartyOutcome]) -> list[str]:
    """One page covers the assignment. nbgrader's exchange asks for it under the name of each notebook.

    Return what went wrong. One page that can't be written holds up no other, and no mark.
    """
    course, assignment = results.course, results.assignment
    graded = {student: own for student, own in by_student(outcomes).items() if own.status == "graded"}
    remove_all_but(course, "feedback", assignment, graded)
    zone, failures, last = course.settings.course.timezone, [], ("", "")
    for student, outcome in sorted(graded.items(), key=lambda item: item[1].id):
        stamp = digest([repr(outcome), str(zone), _page_design(), *_result_files(results, outcome)])
        folder = course.folder("feedback", student, assignment)
        pages = [f"{notebook.name}.html" for notebook in outcome.notebooks]
        if _shows(folder, stamp, *pages):
            continue
        try:
            last = (
                last if last[0] == stamp else (stamp, _page(course, results, outcome))
            )  # team-mates' are often alike
        except Exception as error:
            failures.append(f"The feedback for {student} could not be written: {error!r}")
            remove(course, folder)
            continue
        with replacing(course, folder) as draft:
            for name in pages:
                (draft / name).write_text(last[1], encoding="utf-8")
            (draft / STAMP).write_text(stamp, encoding="ascii")
    return failures


def _page(course: Course, results: ResultCache, outcome: PartyOutcome) -> str:
    from autograder.reports.feedback_page import feedback_page  # slow to load

    notebooks = {
        each.notebook: json.loads(results.notebook_file(each).read_bytes()) for each in outcome.versions
    }
    return feedback_page(results.assignment, outcome, notebooks, course.settings.course.timezone)


def _pictures(version: Version) -> dict[str, str]:
    """Those that the notebook's Markdown may show, by their paths from the notebook."""
    pictures = {path: content for path, content in version.others.items() if path.lower().endswith(PICTURES)}
    return {path.removeprefix(f"{version.home}/"): content for path, content in pictures.items()}


def _result_files(results: ResultCache, outcome: PartyOutcome) -> list[str]:
    paths = map(results.notebook_file, outcome.versions)
    return [f"{path.name} {path.stat().st_mtime_ns}" for path in paths]


def _shows(folder: Path, stamp: str, *files: str) -> bool:
    if not all((folder / name).is_file() for name in (STAMP, *files)):
        return False
    return (folder / STAMP).read_bytes() == stamp.encode()


@cache
def _page_design() -> str:
    return folder_digest(Path(__file__).parents[1])
