"""Which files in a folder are a student's work."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePath
from typing import TypeVar

from autograder.course.digests import digest, file_digest
from pegboard.running.child import LIBRARY

# nbgrader's exchange adds these two files to a hand-in.
TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"
LITTER_FOLDERS = {"__MACOSX", "__pycache__", "site-packages", "node_modules"}
# What venv and conda put into an environment's folder. A student may keep their work in that folder too.
ENVIRONMENT = {
    *("pyvenv.cfg", "cachedir.tag", "conda-meta", "bin", "scripts", "lib", "lib64", "libs", "library"),
    *("dlls", "include", "share", "etc", "man", "ssl", "tools"),
}

AnyPath = TypeVar("AnyPath", bound=PurePath)


def is_litter(path: PurePath) -> bool:
    """What editors, package managers and operating systems leave behind, where the path alone shows it."""
    hidden = any(part.startswith(".") for part in path.parts)
    in_litter_folder = not LITTER_FOLDERS.isdisjoint(path.parts[:-1])
    return hidden or in_litter_folder or path.name in ("Thumbs.db", "desktop.ini")


def litter_among(paths: Collection[AnyPath]) -> set[AnyPath]:
    """The litter, the Python environments and the handout's library among the files below one folder.

    The last two are known by what they hold, since a student may call their own folder `pegboard` or `venv`.
    """
    present = {path.parts for path in paths}
    environments = {parts[:-1] for parts in present if parts[-1] == "pyvenv.cfg"}
    environments |= {parts[:-2] for parts in present if parts[-2:-1] == ("conda-meta",)}
    libraries = {
        parts[:-1]
        for parts in present
        if parts[-2:] == ("pegboard", "__init__.py") and (*parts[:-1], "rules.py") in present
    }

    def is_installed(path: PurePath) -> bool:
        for depth, name in enumerate(path.parts):
            folder, is_file = path.parts[:depth], depth == len(path.parts) - 1
            if folder in environments and (name.lower() in ENVIRONMENT or name.endswith((".dll", ".pdb"))):
                return True
            if folder in libraries and path.suffix != ".ipynb" and (not is_file or (LIBRARY / name).exists()):
                return True
        return False

    return {path for path in paths if is_litter(path) or ((environments or libraries) and is_installed(path))}


def files_in(folder: Path) -> list[Path]:
    """The student's own files. Links are left out, as they could lead to files that are not the student's."""
    return [folder / name for name in _names_in(folder)]


def hashes_in(folder: Path) -> dict[str, str]:
    """The content hash of each of the student's files, by its path in the folder."""
    return {name.as_posix(): file_digest(folder / name) for name in _names_in(folder)}


def _names_in(folder: Path) -> list[PurePath]:
    names, waiting = [], [PurePath()] if folder.is_dir() else []
    while waiting:
        below = waiting.pop()
        with suppress(PermissionError), os.scandir(folder / below) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(below / entry.name)
                elif entry.is_file(follow_symlinks=False) and entry.name not in (TIMESTAMP, SECRET):
                    names.append(below / entry.name)
    litter = litter_among(names)
    return sorted(name for name in names if name not in litter)


def timestamp_in(folder: Path) -> str:
    """The text of the folder's timestamp.txt, or nothing."""
    path = folder / TIMESTAMP
    return path.read_text(encoding="utf-8-sig", errors="replace").strip()[:100] if path.is_file() else ""


def folder_digest(folder: Path) -> str:
    return digest(name + content for name, content in hashes_in(folder).items())
