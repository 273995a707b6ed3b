"""`--dry-run`: the very same command runs in a copy of the course, which is then thrown away."""

import os
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from pathlib import Path

from autograder.course import Course
from autograder.course.paths import DRY_RUN
from autograder.reports.views import gradebook

OWN_FOLDERS = (
    "source",
    "assignments",
    "solutions",
    "autograder/graders",
    "course",
)  # a command may change these
NOT_NEEDED = (
    "exchange",
    "exchange-cache",
    "fetched",
    "replaced",
    "demo",
    "backup-*",
    ".scratch",
    "*.lock",
    DRY_RUN,
)
# The kit replaces the files in these whole and never writes into one, so the copy can share them.
SHARED = ("record/files", "submitted", "autograded", "feedback")


@contextmanager
def in_a_copy(course: Course) -> Iterator[None]:
    """Make a copy of the course the working folder. The course itself stays locked meanwhile."""
    copy = course.state / DRY_RUN
    with course.locked():
        shutil.rmtree(copy, ignore_errors=True)
        try:
            _copy(course, Course(copy))
            with chdir(copy):
                yield
        finally:
            shutil.rmtree(copy, ignore_errors=True)


def _copy(course: Course, copy: Course) -> None:
    def copy_or_share(source: str, target: str) -> None:
        is_shared = any(Path(source).is_relative_to(course.state / each) for each in SHARED)
        try:
            (os.link if is_shared else shutil.copy2)(source, target)
        except OSError:  # a disk that has no hard links
            shutil.copy2(source, target)

    def not_needed(folder: str, names: list[str]) -> set[str]:
        if Path(folder) == course.state:
            return shutil.ignore_patterns(*NOT_NEEDED)(folder, names)
        return {"__pycache__"}

    # Formgrader must not write to the gradebook halfway through.
    with gradebook.connected(course.gradebook) if course.gradebook.exists() else nullcontext():
        for name in OWN_FOLDERS:
            if (course.root / name).is_dir():
                shutil.copytree(
                    course.root / name,
                    copy.root / name,
                    ignore=not_needed,
                    copy_function=copy_or_share,
                    ignore_dangling_symlinks=True,
                )
    for path in course.root.iterdir():  # settings may name other files, such as a word list
        if path.name in ("nbgrader_config.py", ".gitignore"):
            shutil.copy2(path, copy.root)
        elif not (copy.root / path.name).exists():
            (copy.root / path.name).symlink_to(path)
