"""`pegboard build`. It loads nbgrader, which is slow, only if something has changed."""

from collections.abc import Collection

from autograder.authoring.last_build import inputs_digest, is_built, remember_build
from autograder.course import Course, UserError
from pegboard.given import PROGRAMME


def build(course: Course, check: bool = False, only: Collection[str] | None = None) -> list[str]:
    """Return the generated files that were out of date. Unless this is only a check, they no longer are.

    With `only`, the other assignments' files and their points in the gradebook stay as they are.
    """
    course.set_up()
    if not check and is_built(course, with_gradebook=True):
        return []
    from autograder.authoring.generating import generate

    inputs = inputs_digest(course)
    stale = generate(course, check, only)
    if not check and only is None:
        remember_build(course, inputs)
    return stale


def require_built(course: Course, assignments: Collection[str]) -> None:
    """Refuse to go on with generated files that are not what source/ gives."""
    for assignment in assignments:
        course.released(assignment)
    for name in [] if is_built(course) else build(course, check=True, only=assignments):
        if not name.endswith(PROGRAMME):  # a handout makes that anew
            raise UserError(f"source/{name.split('/')[1]} has changed: run `pegboard build` first")
