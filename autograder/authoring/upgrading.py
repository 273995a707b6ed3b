"""Compares a course's files with the kit's, and replaces them as an upgrade's plan says."""

import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path

from autograder.authoring.building import build
from autograder.authoring.kit_files import (
    STAFF_PLAYER,
    Digests,
    assignment_of,
    content_digest,
    digests_of,
    files_under,
    is_baselines,
)
from autograder.authoring.lending import is_generated, what_is_borrowed
from autograder.authoring.new_course import add_plain_baselines, write_file
from autograder.authoring.upgrade_plan import Action, File, Part, Plan, parts_of
from autograder.course import Course, UserError

Borrowed = dict[str, list[str] | None]  # by assignment; None if no lesson supplies what it imports


def compare(course: Course, original: Digests, kit: dict[str, bytes]) -> list[Part]:
    newest = digests_of(kit)
    # A module that the teacher added to the staff player may import the ones that an upgrade removes.
    added = [name for name in files_under(course.root, STAFF_PLAYER) if name.endswith(".py")]
    names = {name for name in [*original, *newest, *added] if not _is_left_to_the_build(course, name)}
    paths = {name: course.root / name for name in names}
    return parts_of(
        {name: original[name] for name in names if name in original},
        {name: content_digest(name, path.read_bytes()) for name, path in paths.items() if path.is_file()},
        {name: newest[name] for name in names if name in newest},
    )


def _is_left_to_the_build(course: Course, name: str) -> bool:
    path = course.root / name
    return is_baselines(name) and (not path.exists() or is_generated(path))


def fit_baselines(course: Course, plan: Plan, kit: dict[str, bytes], fixed: Collection[str]) -> Plan:
    """Keep each part that would leave a lesson without what it imports, or change a fixed one's baselines.py.

    Lessons may fit only as a set, so it tries all at once, and drops the latest until the rest fit.
    """
    before = _borrowed_after(course, [], kit)

    def fits(parts: list[Part]) -> bool:
        for assignment, code in _borrowed_after(course, parts, kit).items():
            if code != before.get(assignment, []) and (code is None or assignment in fixed):
                return False
        return True

    taken = [part for part, action in plan.items() if action is Action.TAKE and part.assignment]
    taken.sort(key=lambda part: part.name)
    dropped: list[Part] = []
    while taken and not fits(taken):
        dropped.insert(0, taken.pop())
    for part in dropped[1:]:  # the first is a cause, but those after it may be harmless
        if fits([*taken, part]):
            taken.append(part)
    return plan | {part: Action.KEEP_FOR_BASELINES for part in dropped if part not in taken}


def _borrowed_after(course: Course, parts: list[Part], kit: dict[str, bytes]) -> Borrowed:
    """What each lesson would borrow, in a copy of the course that has taken these parts."""
    with tempfile.TemporaryDirectory() as scratch:
        trial = Course(Path(scratch))
        for path in [*course.root.glob("source/[!.]*/*.ipynb"), *course.root.glob("source/*/*.py")]:
            write_file(trial, path.relative_to(course.root).as_posix(), path.read_bytes())
        _write_parts(trial, parts, kit)
        borrowed: Borrowed = {}
        for assignment in trial.assignments():
            try:
                borrowed[assignment] = what_is_borrowed(trial.root / "source", assignment)
            except ValueError:
                borrowed[assignment] = None
        return borrowed


def carry_out(course: Course, plan: Plan, kit: dict[str, bytes], fixed: Collection[str]) -> Path | None:
    """Replace the files and build, or else change nothing. Return the folder of the files that it replaced.

    The `fixed` assignments are not built, so that all that their marks depend on stays as it is.
    """
    taken = [part for part, action in plan.items() if action is Action.TAKE]
    files = [file for part in taken for file in part.differing]
    backup = _back_up(course, [file.path for file in files if file.present])
    # If an upgrade was killed, its files are in place but not yet built, and the list still has the old ones.
    unlisted = [
        part
        for part, action in plan.items()
        if action is Action.UP_TO_DATE and any(file.original != file.newest for file in part.files)
    ]
    changed = {part.assignment for part in taken + unlisted if part.assignment}
    borrowers = {name.split("/")[1] for name in files_under(course.root, "source") if is_baselines(name)}
    to_build = (changed | borrowers) - set(fixed) if changed else set()
    plain_baselines = _write_parts(course, taken, kit)
    try:
        if to_build:
            build(course, only=to_build)
    except UserError as error:
        for name in plain_baselines:
            (course.root / name).unlink()
        _undo(course, files, backup)
        raise UserError(
            f"nothing was upgraded, because the course could then not be built: {error}"
        ) from None
    return backup


def _undo(course: Course, files: list[File], backup: Path | None) -> None:
    for file in files:
        if backup and file.present:
            shutil.copy2(backup / file.path, course.root / file.path)
        else:
            (course.root / file.path).unlink()
    if backup:
        shutil.rmtree(backup)
    from autograder.authoring.generating import enter_in_gradebook  # nbgrader is slow to load

    for assignment in set(course.assignments()) & {assignment_of(file.path) for file in files}:
        enter_in_gradebook(course, assignment)  # the build may have entered the newer points already


def _back_up(course: Course, names: list[str]) -> Path | None:
    if not names:
        return None
    number = 1
    while (backup := course.state / f"before-upgrade-{number}").exists():
        number += 1
    for name in names:
        (backup / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(course.root / name, backup / name)
    return backup


def _write_parts(course: Course, parts: list[Part], kit: dict[str, bytes]) -> list[str]:
    """A lesson that is new to the course may need a plain baselines.py too. Return those files."""
    new = {part.assignment for part in parts if part.assignment} - set(course.assignments())
    for file in [file for part in parts for file in part.differing]:
        if file.newest:
            write_file(course, file.path, kit[file.path])
        else:
            (course.root / file.path).unlink(missing_ok=True)
    return add_plain_baselines(course, sorted(new), kit)
