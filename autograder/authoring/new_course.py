"""`pegboard init`: a course that owns its lessons and graders, and borrows the engine."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from autograder.authoring.building import build
from autograder.authoring.ignored_files import GITIGNORE
from autograder.authoring.kit_files import (
    FOR_THE_TOURNAMENT,
    LIST,
    SYLLABUS,
    assignment_of,
    digests_of,
    is_baselines,
    kit_files,
    the_kit,
    write_list,
)
from autograder.authoring.lending import what_is_borrowed
from autograder.authoring.settings_file import for_assignments
from autograder.course import SETTINGS, Course, UserError, stored
from autograder.course.seed import make_seed
from pegboard.given import BASELINES


def init(folder: Path, settings: str = "", only: Collection[str] | None = None) -> Course:
    """Make the course, with the usual course.toml unless the text of another is given.

    With `only`, it gets just these of the kit's assignments.
    """
    kit, files = the_kit(), kit_files()
    chosen = kit.assignments() if only is None else sorted({name.rstrip("/") for name in only})
    if unknown := set(chosen) - set(kit.assignments()):
        raise UserError(f"the kit has no assignment {min(unknown)!r}. It has: {', '.join(kit.assignments())}")
    usual = (kit.root / SETTINGS).read_text(encoding="utf-8")
    with starting(folder) as course:
        for name, data in files.items():
            if _is_wanted(name, chosen, kit):
                write_file(course, name, data)
        add_plain_baselines(course, chosen, files)
        write_file(course, SETTINGS, (settings or for_assignments(usual, chosen)).encode())
        write_list(course.root / LIST, digests_of(files))
    return course


@contextmanager
def starting(folder: Path) -> Iterator[Course]:
    """An empty course for the caller to fill. It then gets a seed, and is built. A failure leaves nothing."""
    existed = folder.exists()
    if existed and (folder.is_file() or any(each.name != ".git" for each in folder.iterdir())):
        raise UserError(f"{folder} is not an empty folder")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # on a shared machine, students have accounts too
    course = Course(folder.resolve())
    try:
        for name in "course", "source", "autograder/graders":
            (course.root / name).mkdir(parents=True)
        write_file(course, ".gitignore", GITIGNORE.encode())
        yield course
        course.set_up()
        make_seed(course.state)
        build(course)
    except BaseException:
        for path in course.root.iterdir():
            if path.is_dir() and path.name != ".git":
                shutil.rmtree(path)
            elif path.name != ".git":
                path.unlink()
        if not existed:
            course.root.rmdir()
        raise


def write_file(course: Course, name: str, data: bytes) -> None:
    """Write the file whole or not at all."""
    stored.write_whole(course.root / name, data)


def add_plain_baselines(course: Course, assignments: Collection[str], kit: dict[str, bytes]) -> list[str]:
    """Copy the kit's baselines.py where the course lacks the lessons to generate it. Return those files."""
    added = []
    for assignment in assignments:
        try:
            what_is_borrowed(course.root / "source", assignment)
        except ValueError:
            if (name := f"source/{assignment}/{BASELINES}") in kit:
                write_file(course, name, kit[name])
                added.append(name)
    return added


def _is_wanted(name: str, chosen: list[str], kit: Course) -> bool:
    if assignment := assignment_of(name):
        return assignment in chosen and not is_baselines(name)
    if any(map(PurePosixPath(name).is_relative_to, FOR_THE_TOURNAMENT)):
        return kit.settings.tournament.assignment in chosen
    if name == SYLLABUS:  # which goes into every handout, and describes the whole course
        return chosen == kit.assignments()
    return True
