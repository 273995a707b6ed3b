"""`pegboard init`, `new`, `build` and `seed`."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from autograder.commands import migration
from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.course.seed import make_seed


def new_course(folder: Path, settings: str = "", only: Collection[str] | None = None) -> Course:
    from autograder.authoring.new_course import init  # nbgrader is slow to load

    course = init(folder, settings, only)
    with opened(course):  # which gives it an empty record
        return course


def new_term(folder: Path, old_folder: Path) -> list[str]:
    """Make a course from an earlier one. Return what the teacher should know about it."""
    from autograder.authoring.next_term import copy_course  # nbgrader is slow to load

    course, notes = copy_course(old_folder, folder)
    with opened(course):  # which gives it an empty record
        return notes


def new_assignment(course: Course, assignment: str, grader: str) -> list[str]:
    """Return the files for the teacher to edit."""
    from autograder.authoring.starter import start_assignment  # nbgrader is slow to load

    with opened(course):
        return start_assignment(course, assignment, grader)


def build_course(course: Course, check: bool) -> list[str]:
    """Return the files that were out of date. Building writes to the gradebook, so that must be sound."""
    from autograder.authoring.building import build  # nbgrader is slow to load

    if check:
        return build(course, check=True)
    if migration.is_needed(course):  # the migration needs the built lessons, so it waits for the next command
        with course.locked():
            migration.check_old_stores(course)
            return build(course)
    with opened(course) as session, session.command("pegboard build"):
        return build(course)


def check_seed(course: Course) -> str:
    course.seed_for("a check")
    return "course/state/seed is sound."


def replace_seed(course: Course) -> str:
    with course.locked():
        kept = make_seed(course.state)
    if not migration.is_needed(course):
        with suppress(UserError), opened(course):  # which logs the marks that this takes away
            pass
    lines = ["Made a new seed. Back up course/state/seed: marks depend on it."]
    if kept:
        lines.append(f"The one before it is kept as {kept.relative_to(course.root)}.")
    lines.append(
        "Any work that was graded must be graded again, and any test choosers' samples handed out again."
    )
    return "\n".join(lines)
