"""Grades one hand-in with the steps that `pegboard collect` and `pegboard grade` take."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.commands.intake import examine
from autograder.gradescope.causes import Cause, cause_in_notebook
from autograder.gradescope.packed import PackedCourse
from autograder.gradescope.results import Findings
from autograder.grading.confinement import Method, confine
from autograder.grading.marking import HandedIn, mark_notebook
from autograder.lms.download import File
from autograder.lms.system import Origin
from autograder.lms.uploads import uploads_in
from autograder.marks.rules import NO_WORK
from autograder.notebooks.files import files_in
from autograder.notebooks.released import released_notebooks


def findings_in(
    course: PackedCourse, submission: Path, scratch: Path, with_practice: bool
) -> Iterator[Findings]:
    """All that is known so far, after each notebook and each round of practice."""
    assignment, confinement = course.manifest.assignment, confine(course.root)
    print(f"Confinement: {confinement.method}", confinement.warning.partition("\n")[0], sep="\n", flush=True)
    if confinement.method == Method.NONE:
        raise RuntimeError(f"no code is run where it could read the graders. {confinement.warning}")
    try:
        folder = _unpacked(submission, scratch / "upload")
    except ValueError as error:
        yield Findings(refusal=Cause.of(str(error)))
        return
    versions = examine(course, assignment, released_notebooks(course, assignment), folder)
    if not any(version.files for version in versions.values()):
        yield Findings(refusal=Cause.of(NO_WORK))
        return
    findings = Findings()
    for number, (name, version) in enumerate(versions.items()):
        used = _copied(folder, list(version.files), scratch / str(number))
        _, result = mark_notebook(HandedIn(course, assignment, used), name, course.manifest.nbgrader)
        if result.problem:
            cause = cause_in_notebook(result.problem, version, used)
            findings = replace(findings, unmarked=(*findings.unmarked, cause))
        findings = replace(findings, notebooks=findings.notebooks | {name: result})
        yield findings
    if with_practice and course.manifest.practice:
        from autograder.gradescope.leaderboard import practise  # it loads pandas, which takes memory

        for practice in practise(course, course.manifest.practice, folder):
            yield replace(findings, practice=practice)


def _unpacked(submission: Path, scratch: Path) -> Path:
    """A copy of the student's files, under the limits on size, and with any zips unpacked."""
    names = [PurePosixPath(path.relative_to(submission)) for path in files_in(submission)]
    uploads = uploads_in(
        [File(submission / name, name, Origin("gradescope", "", name)) for name in names], scratch
    )
    if uploads and uploads[0].refusal:
        raise ValueError(uploads[0].refusal)
    return uploads[0].folder if uploads else scratch


def _copied(folder: Path, names: list[str], into: Path) -> Path:
    into.mkdir()
    for name in names:
        (into / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, into / name)
    return into
