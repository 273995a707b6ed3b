"""`pegboard init --from`: the same lessons and settings for a new class.

A course's folder often holds rosters, downloads and exports too. So only the files that make up the course
are copied, and the rest are named. The old course is only read.
"""

import os
import tomllib
from pathlib import Path

import nbformat

from autograder.authoring.ignored_files import renew_gitignore
from autograder.authoring.kit_files import (
    FILES,
    FOLDERS,
    LIST,
    LITTER,
    TOURNAMENT_NOTEBOOK,
    content_digest,
    files_under,
    read_list,
)
from autograder.authoring.new_course import starting, write_file
from autograder.authoring.settings_file import strings_in, without_dates
from autograder.course import SETTINGS, Course, UserError
from pegboard.textfiles import read_text

NOT_WORTH_NAMING = {".git", ".nbgrader.log", "course/state", "assignments", *LITTER}


def copy_course(old_folder: Path, folder: Path) -> tuple[Course, list[str]]:
    """The new course, and what its teacher should know."""
    old = Course(old_folder.resolve())
    if not (old.root / SETTINGS).is_file():
        raise UserError(f"{old_folder} is not a course: it has no {SETTINGS}")
    if folder.resolve().is_relative_to(old.root):
        raise UserError(f"{folder} is inside the old course: choose a folder outside {old_folder}")
    _ = old.settings  # a mistake in them is named before anything is made
    settings, dates = without_dates(read_text(old.root / SETTINGS))
    names = files_under(old.root, *FOLDERS, *FILES, LIST, ".gitignore", *_named_in(settings, old))
    with starting(folder) as course:
        for name in names:
            write_file(course, name, (old.root / name).read_bytes())
        for assignment in old.assignments():
            if old.graders(assignment).is_dir():  # even an empty folder says how it is graded
                course.graders(assignment).mkdir(exist_ok=True)
        write_file(course, SETTINGS, settings.encode())
        notes = [*_clear_tournament_notebook(course), *filter(None, [renew_gitignore(course)])]
    if dates:
        notes.append("\n  ".join([f"Set these again in {SETTINGS}, where they no longer apply:", *dates]))
    if left := _left_behind(old, course, old.root):
        notes.append(f"Not copied, since they may hold students' data: {', '.join(left)}")
    return course, [*notes, "To bring in the kit's newer lessons, run `pegboard upgrade` there."]


def _named_in(settings: str, old: Course) -> list[str]:
    """The course's files that a setting names, from the course's folder or from that of course.toml."""
    texts = list(strings_in(tomllib.loads(settings)))
    paths = [Path(os.path.normpath(old.root / base / text)) for text in texts for base in ("", "course")]
    inside = [path for path in paths if path.is_relative_to(old.root) and os.path.isfile(path)]
    return [path.relative_to(old.root).as_posix() for path in inside]


def _clear_tournament_notebook(course: Course) -> list[str]:
    """Its outputs name the old class's teams, and so may its cells if the teacher edited them."""
    path = course.root / TOURNAMENT_NOTEBOOK
    if not path.exists():
        return []
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise UserError(f"{TOURNAMENT_NOTEBOOK}: {error}") from None
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    nbformat.write(notebook, path)
    if content_digest(path.name, path.read_bytes()) == read_list(course).get(TOURNAMENT_NOTEBOOK):
        return []
    return [f"You edited {TOURNAMENT_NOTEBOOK}: see that it names no team or penalty of the old class."]


def _left_behind(old: Course, course: Course, folder: Path) -> list[str]:
    left = []
    for path in sorted(folder.iterdir()):
        name = path.relative_to(old.root).as_posix()
        if name in NOT_WORTH_NAMING or path.name in LITTER:
            continue
        if not (course.root / name).exists():
            left.append(f"{name}/" if path.is_dir() else name)
        elif path.is_dir():
            left += _left_behind(old, course, path)
    return left
