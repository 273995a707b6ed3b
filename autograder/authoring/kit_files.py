"""The files that the kit gives a course, and the list that tells which of them the teacher has changed."""

import json
import os
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

from packaging.version import Version

from autograder.authoring.lending import is_generated, unsealed
from autograder.course import ENGINE, Course, UserError, stored
from autograder.course.digests import digest
from autograder.hidden_choosers import KINDS
from pegboard.given import BASELINES, PROGRAMME

TEMPLATE = ENGINE / "template" if (ENGINE / "template").is_dir() else ENGINE.parent  # a wheel, or a checkout
STAFF_PLAYER = "solutions/reference"
SYLLABUS = "course/syllabus.md"
TOURNAMENT_NOTEBOOK = "course/tournament.ipynb"
FOLDERS = ("source", "autograder/graders", STAFF_PLAYER)
FILES = ("nbgrader_config.py", SYLLABUS, TOURNAMENT_NOTEBOOK)
FOR_THE_TOURNAMENT = (STAFF_PLAYER, TOURNAMENT_NOTEBOOK, KINDS)
LITTER = (".ipynb_checkpoints", "__pycache__", ".DS_Store")

LIST = "course/kit-files.json"
FIRST_RELEASE = Path(__file__).with_name("first-release-files.json")  # that release gave its courses no list

# Editors add these to a cell's metadata when a notebook is only opened, run and saved.
EDITOR_STATE = {
    *("collapsed", "scrolled", "jupyter", "editable", "deletable", "trusted"),
    *("execution", "ExecuteTime", "executionInfo", "vscode", "pycharm", "colab", "id", "outputId"),
}

Digests = dict[str, str]  # by a file's path in the course


def the_kit() -> Course:
    """The kit's own lessons and settings, to be read only."""
    return Course(TEMPLATE)


def files_under(root: Path, *names: str) -> list[str]:
    """The paths of these files and of all in these folders, without editors' litter."""
    paths = [root / name for name in names]
    for name in names:
        for folder, _, files in os.walk(root / name, followlinks=True):  # a lesson's data may be a link
            paths += [Path(folder, file) for file in files]
    inside = [path.relative_to(root) for path in sorted(paths) if path.is_file()]
    return [path.as_posix() for path in inside if not set(path.parts) & set(LITTER)]


def kit_files() -> dict[str, bytes]:
    """All that the kit can give a course, except course.toml, which is the teacher's from the start.

    Each baselines.py is here as a plain file, for a course that lacks the lessons from which it is made.
    """
    root = the_kit().root
    files = {}
    for name in files_under(root, *FOLDERS, *FILES):
        data = (root / name).read_bytes()
        if is_baselines(name) and is_generated(root / name):
            files[name] = unsealed(data)
        elif PurePosixPath(name).name != PROGRAMME:  # every build makes that from the settings
            files[name] = data
    return files


def is_baselines(name: str) -> bool:
    return PurePosixPath(name).match(f"source/*/{BASELINES}")


def assignment_of(name: str) -> str | None:
    """The assignment that a file in source/ or autograder/graders/ belongs to."""
    match name.split("/"):
        case ["source", assignment, _, *_] | ["autograder", "graders", assignment, _, *_]:
            return assignment
    return None


def content_digest(name: str, data: bytes) -> str:
    """A digest that other line endings do not change, nor running a notebook and saving it.

    Courses store these, so a later release must compute the same.
    """
    if name.endswith(".ipynb"):
        try:
            return digest([json.dumps(_what_the_author_wrote(json.loads(data)), sort_keys=True)])
        except (ValueError, KeyError, TypeError, AttributeError):
            pass  # a damaged notebook is compared as a plain file
    return digest([data.replace(b"\r\n", b"\n")])


def digests_of(files: dict[str, bytes]) -> Digests:
    return {name: content_digest(name, data) for name, data in files.items()}


def _what_the_author_wrote(notebook: dict[str, Any]) -> list[object]:
    written: list[object] = [notebook["metadata"].get("kernelspec", {}).get("name")]
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        metadata = {
            key: value
            for key, value in cell["metadata"].items()
            if key not in EDITOR_STATE and value not in ([], {}, {"slide_type": ""})
        }
        if source.strip() or metadata:  # running the last cell adds an empty one
            written.append([cell["cell_type"], source, metadata, cell.get("attachments") or {}])
    return written


def read_list(course: Course) -> Digests:
    """The kit's files as they were when the course got them, including those that it left out."""
    path = course.root / LIST
    saved = stored.load(path if path.exists() else FIRST_RELEASE)
    try:
        made_by, files = Version(saved["kit"]), dict(saved["files"])
    except (KeyError, TypeError, ValueError):
        raise UserError(f"{path} is damaged: restore it from your backup") from None
    if made_by > Version(version("pegboard-kit")):
        raise UserError(
            f"this course has the lessons of kit {made_by}, which is newer than the one installed"
        )
    if outside := [name for name in files if not _is_a_kit_path(name)]:
        raise UserError(f"{path} is damaged (it lists {outside[0]!r:.80}): restore it from your backup")
    return files


def _is_a_kit_path(name: str) -> bool:
    path = PurePosixPath(name)
    return ".." not in path.parts and any(map(path.is_relative_to, (*FOLDERS, *FILES)))


def write_list(path: Path, files: Digests) -> None:
    note = "`pegboard upgrade` tells by this which of the kit's files you have changed. Do not edit it."
    data = {"note": note, "kit": version("pegboard-kit"), "files": dict(sorted(files.items()))}
    stored.save(path, data, indent=1)
