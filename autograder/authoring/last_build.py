"""Remembers the last whole build, so that a course in which nothing has changed need not load nbgrader."""

import os
import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from autograder.course import ENGINE, Course, stored
from autograder.course.digests import digest, file_digest
from autograder.course.paths import SETTINGS, configuration_files
from pegboard.given import BASELINES, PROGRAMME
from pegboard.running.child import LIBRARY

BUILT = "built.json"
ENTERED = (
    "name FROM assignment",
    "name FROM notebook",
    "name, type FROM base_cell",
    "checksum FROM source_cell",
)


def is_built(course: Course, with_gradebook: bool = False) -> bool:
    """Whether every file that a build reads or writes is as the last one left it."""
    with suppress(ValueError):  # a damaged file only means building again
        last = stored.load(course.state / BUILT)
        is_entered = not with_gradebook or last.get("gradebook") == _gradebook_digest(course)
        return (
            is_entered and last.get("inputs") == inputs_digest(course) and last.get("made") == _made(course)
        )
    return False


def remember_build(course: Course, inputs: str) -> None:
    """`inputs` is the digest from before the build, since the teacher may have edited on meanwhile."""
    digests = {"inputs": inputs, "made": _made(course), "gradebook": _gradebook_digest(course)}
    stored.save(course.state / BUILT, digests)


def inputs_digest(course: Course) -> str:
    root = course.root
    folders = (
        root / "source",
        course.graders(""),
        ENGINE / "authoring",
        ENGINE / "notebooks",
        ENGINE / "course",
        LIBRARY,
    )
    files = [root / SETTINGS, *configuration_files(root), *sorted(root.glob("*.yml"))]
    trees = [_tree_digest(each, without=(BASELINES, PROGRAMME)) for each in folders]  # a build writes those
    return digest([*trees, *map(file_digest, files), version("nbgrader")])


def _made(course: Course) -> str:
    solved = [course.root / "solutions" / name for name in course.assignments()]
    return digest(map(_tree_digest, [course.root / "source", course.root / "assignments", *solved]))


def _tree_digest(folder: Path, without: Collection[str] = ()) -> str:
    """Links are followed, as a build follows them."""
    parts = []
    for place, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(set(folders) - {".git", ".ipynb_checkpoints", "__pycache__"})
        names = sorted(set(names).difference(without))
        parts.append(os.path.relpath(place, folder))
        parts += [name + file_digest(path) for name in names if (path := Path(place, name)).is_file()]
    return digest(parts)


def _gradebook_digest(course: Course) -> str:
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"{course.gradebook.as_uri()}?mode=ro", uri=True)) as book,
    ):
        return digest(repr(book.execute(f"SELECT {each} ORDER BY 1").fetchall()) for each in ENTERED)
    return os.urandom(8).hex()  # which matches nothing
