"""Which files beside a notebook its code uses. In doubt, a file counts as used."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePath

from pegboard.textfiles import read_text

MOST_BYTES = 20_000_000
MOST_FILES = 500
LISTS_A_FOLDER = re.compile(r"\b(listdir|scandir|iterdir|r?glob|walk)\(")


def files_named(source: str, folder: Path, if_they_fit: bool = False) -> dict[str, bytes]:
    """The modules and packages that the code imports, and the files whose names it has or may build.

    Files past the limits raise ValueError, if the code is sure to use them and not only `if_they_fit`.
    """
    beside = [path for path in sorted(folder.glob("*")) if not _is_left_out(path, folder)]
    beside = [path for path in beside if path.name != "pegboard"]  # the child has its own copy of the library
    sure: list[Path] = []
    possible: list[Path] = []
    texts = [source]
    for text in texts:  # the list grows, because a module may use further files
        for path in beside:
            if path.is_dir():
                is_sure = _uses_subfolder(text, path.name)
                used = _files_below(path) if is_sure or _may_use_subfolder(text, path.name) else []
            else:
                used = [path] if path.is_file() and is_named(path, text, beside) else []
                is_sure = path.suffix == ".py" or bool(path.suffix and path.name in text)
            new = [file for file in used if file not in sure and file not in possible]
            (sure if is_sure and not if_they_fit else possible).extend(new)
            texts += [read_text(file) for file in new if file.suffix in (".py", ".ipynb")]
    for path in sorted(possible, key=lambda path: path.stat().st_size)[:MOST_FILES]:
        if not _fit([*sure, path]):
            break
        sure.append(path)
    return read_files(folder, sure)


def is_named(path: PurePath, text: str, others: Iterable[PurePath] = ()) -> bool:
    """Whether the code may use this file. `others` are the files that it could name instead."""
    stem = re.escape(path.stem)
    if path.suffix == ".ipynb":
        return bool(re.search(rf"\b(import|from|run)\b[\w./'\", -]*\b{stem}\b", text))
    if path.suffix == ".py":
        return path.name in text or bool(re.search(rf"\b(import|from|run|import_module)\b.*\b{stem}\b", text))
    if (path.suffix and path.name in text) or LISTS_A_FOLDER.search(text):
        return True
    if re.search(rf"""["'/]{stem}["'\s]""", text):
        return True
    # Code may build a name from parts, as in f"{chooser.name}.json".
    endings = re.findall(rf"""([\w.-]*{re.escape(path.suffix)})["']""", text) if path.suffix else []
    return bool(endings and set(endings) - {other.name for other in others})


def files_of(folder: Path) -> dict[str, bytes]:
    """Every file in a folder and below it, but for notebooks and litter."""
    return read_files(folder, _files_below(folder))


def read_files(folder: Path, paths: Collection[Path]) -> dict[str, bytes]:
    if not _fit(paths):
        raise ValueError(
            f"a program may bring at most {MOST_FILES} files and {MOST_BYTES // 10**6} MB with it"
        )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _fit(paths: Collection[Path]) -> bool:
    return len(paths) <= MOST_FILES and sum(path.stat().st_size for path in paths) <= MOST_BYTES


def _uses_subfolder(text: str, name: str) -> bool:
    """Whether the code imports it as a package, or has a path in it, such as "weights/a.json"."""
    name = re.escape(name)
    as_package = rf"^\s*(from |import (.*, *)?){name}\b"
    as_path = (
        rf"""["'](\./)?{name}(/|["']\)? */)|(join|Path|listdir|chdir)\(["']{name}["']|^[%!].*\b{name}\b"""
    )
    return bool(re.search(f"{as_package}|{as_path}", text, re.MULTILINE))


def _may_use_subfolder(text: str, name: str) -> bool:
    """Whether its name is a string or a step of a path, as in `sys.path.append("lib")`."""
    return bool(re.search(rf"""["'/\\]{re.escape(name)}["'/\\]""", text))


def _files_below(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".ipynb"]
    return [path for path in paths if not _is_left_out(path, folder)]


def _is_left_out(path: Path, folder: Path) -> bool:
    """A link could lead to files that are not the student's, so links are left out, with litter."""
    parts = path.relative_to(folder).parts
    return path.is_symlink() or any(part.startswith(".") or part == "__pycache__" for part in parts)
