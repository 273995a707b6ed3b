"""`pegboard gradescope`: writes the zip, and says how to set the assignment up on the service."""

import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograder.authoring.leaks import files_to_hand_out
from autograder.course import ENGINE, Course, UserError
from autograder.course.settings import Settings
from autograder.gradescope.leaderboard import practice_rounds
from autograder.gradescope.packed import MANIFEST, Manifest
from autograder.gradescope.requirements import pinned_requirements
from autograder.gradescope.results import automatic_points
from autograder.gradescope.running import memory_needed
from autograder.grading.marking import HandedIn, mark_notebook
from autograder.grading.ordinary.settings import NbgraderSettings, nbgrader_settings
from autograder.marks.assignment import Assignment
from autograder.notebooks.files import is_litter
from autograder.notebooks.released import released_notebooks
from pegboard.running.child import LIBRARY

SCRIPTS = Path(__file__).with_name("scripts")
EXECUTABLE = ("setup.sh", "run_autograder")
# The folders of the kit that hold a course's graders and answers, in a clone and in a wheel
NOT_THE_KIT = ("graders", "template")
SEEN = {
    "nothing": "no checks",
    "points": "each check's points",
    "feedback": "each check's points and feedback",
}


def write_autograder(course: Course, assignment: str, out: Path, early: bool = False) -> str:
    """The zip is for the staff, but the students' code gets the handout's files and could print them."""
    handed_out = files_to_hand_out(course, assignment, early)
    requirements = pinned_requirements(course.settings.gradescope.packages)
    nbgrader = _nbgrader_settings(course, assignment)
    model = HandedIn(course, assignment, course.root / "solutions" / assignment)
    results = {name: mark_notebook(model, name, nbgrader)[1] for name in course.released(assignment)}
    manifest = Manifest(
        assignment=assignment,
        settings=_settings_to_pack(course),
        nbgrader=nbgrader,
        seeds=_seeds(course, assignment),
        practice=practice_rounds(course) if assignment == course.settings.tournament.assignment else [],
        model_scores={name: result.scores for name, result in results.items() if not result.problem},
    )
    files = {
        **_files_in(SCRIPTS, ""),
        **_files_in(ENGINE, "kit/autograder/", without=NOT_THE_KIT),
        **_files_in(LIBRARY, "library/pegboard/"),
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        f"course/{MANIFEST}": manifest.model_dump_json().encode(),
    }
    files |= {f"course/assignments/{assignment}/{name}": data for name, data in handed_out.items()}
    if manifest.practice:
        files |= _files_in(course.state / "samples", "course/course/state/samples/")
    for room in "source", "solutions", "autograder/graders":
        files |= _files_in(course.root / room / assignment, f"course/{room}/{assignment}/")
    if course.graders(
        assignment
    ).is_dir():  # even if it is empty, it says that the assignment is not ordinary
        files[f"course/autograder/graders/{assignment}/.keep"] = b""
    _write_zip(out, files)
    lines = [f"Wrote {out}. It holds the answers: give it to no student.", *_advice(course, manifest)]
    lines += [
        f"Warning: the model answer of {name}.ipynb gets no mark, so the autograder can't test itself on it: "
        f"{result.problem}"
        for name, result in results.items()
        if result.problem
    ]
    return "\n".join(lines)


def _nbgrader_settings(course: Course, assignment: str) -> NbgraderSettings | None:
    if course.graders(assignment).is_dir():
        return None
    settings = nbgrader_settings(course, assignment)
    if why := settings.why_unconfined or (settings.kernels and "its kernel is not the kit's Python"):
        raise UserError(
            f"{assignment} can't be confined, since {why}. On Gradescope its code could "
            "read the answers and write its own mark. Take its hand-ins there without an autograder, and "
            "use `pegboard collect` and `pegboard grade`."
        )
    return settings


def _settings_to_pack(course: Course) -> Settings:
    """Gradescope keeps the deadlines, so they stay behind, and with them the ids in the extensions."""
    settings = course.settings.model_copy(deep=True)
    settings.assignments, settings.tournament.dask = {}, ""
    return settings


def _seeds(course: Course, assignment: str) -> dict[str, str]:
    kind = "graders" if course.graders(assignment).is_dir() else "cells"
    purposes = [f"{kind} {assignment} {name}" for name in course.released(assignment)]
    return {purpose: course.seed_for(purpose) for purpose in purposes}


def _write_zip(out: Path, files: dict[str, bytes]) -> None:
    with ZipFile(out, "w") as archive:
        for name, data in sorted(files.items()):
            entry = ZipInfo(name)
            entry.external_attr = (0o100755 if name in EXECUTABLE else 0o100644) << 16
            # Git on Windows may have given the scripts line ends that bash can't read.
            archive.writestr(
                entry, data.replace(b"\r\n", b"\n") if name in EXECUTABLE else data, ZIP_DEFLATED
            )


def _files_in(folder: Path, prefix: str, without: tuple[str, ...] = ()) -> dict[str, bytes]:
    names = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {
        prefix + name.as_posix(): (folder / name).read_bytes()
        for name in names
        if name.parts[0] not in without and not is_litter(name)
    }


def _advice(course: Course, manifest: Manifest) -> list[str]:
    name, service = manifest.assignment, course.settings.gradescope
    released = released_notebooks(course, name)
    automatic = sum(sum(automatic_points(lesson).values()) for lesson in released.values())
    by_hand = Assignment.of(name, released, course.settings).out_of - automatic
    lines = [
        "Upload it to a programming assignment on Gradescope, with these settings:",
        f"  Autograder points: {automatic:g}",
    ]
    if by_hand:
        lines.append(f"  Manual grading: on, for the other {by_hand:g} points, unless you mark those here")
    if course.settings.terms(name).teams:
        lines.append("  Group submission: on")
    if manifest.practice:
        lines.append("  Leaderboard: on")
    lines.append(f"  Timeout: {service.minutes:g} minutes or more. Memory: {service.memory_mb} MB or more.")
    if automatic:
        lines.append(f"Before the due date, students see {SEEN[service.before_due]} (gradescope.before_due).")
    if service.memory_mb < (needed := memory_needed(course.settings)):
        lines.append(
            f"Work that runs away with memory will need attention there. For it to get its mark, give the "
            f"assignment {needed} MB or more, and set gradescope.memory_mb in course.toml to match."
        )
    return lines
