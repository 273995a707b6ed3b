"""Lists the files that students get, and checks that they give nothing away.

A build, a handout, nbgrader's exchange and the zip for Gradescope all take their files from here.
"""

import bz2
import gzip
import html
import io
import json
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import unquote

from autograder.course import Course, UserError, clock
from autograder.notebooks.cells import Cell, cell_name, grade_id
from autograder.notebooks.files import is_litter
from autograder.notebooks.released import read_lesson
from pegboard.running.graded_code import DEFINITIONS, readable

Files = dict[str, bytes]  # by path in the assignment's folder
Secrets = dict[str, str]  # where each hidden passage comes from, by its letters and digits

MEANT = b"pegboard: meant for students"  # a file that says this is handed out whatever it holds
MARKER = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
IN_GIT = re.compile(r"(^|/)(\.git(/|$)|objects/[0-9a-f]{2}/[0-9a-f]{38})")  # also in a bare repository
PICTURE = re.compile(r"""(?:!\[[^\]]*\]\(|<img [^>]*src=["'])(?:\./)?([^)"'\s]+)""")
SHORTEST_DEFINITION, SHORTEST_PASSAGE = 16, 50  # letters and digits; a shorter one may be there by chance
MOST_READ = 20_000_000  # bytes of one file, or of one member of an archive
MOST_NESTED = 3  # archives inside one another
COMPRESSED = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}  # by their first bytes
BROKEN_ARCHIVE = (
    OSError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    tarfile.TarError,
    lzma.LZMAError,
    zlib.error,
)


def students_files(course: Course, released: Path) -> Files:
    """What belongs in the handout, out of a folder that nbgrader generated. Raises UserError for a leak."""
    paths = [path for path in sorted(released.rglob("*")) if path.is_file()]
    files = {
        inside.as_posix(): _without_leftovers(path) if path.suffix == ".ipynb" else path.read_bytes()
        for path in paths
        if not is_litter(inside := path.relative_to(released))
    }
    hidden = _hidden_passages(course, released)
    for name in _pictures_of_answers(hidden, files):
        del files[name]
    secrets = {name: _secrets(passages) for name, passages in hidden.items()}
    for name, data in files.items():
        others = {key: cell for owner in secrets if owner != name for key, cell in secrets[owner].items()}
        if MEANT not in data and (leak := _leak_in(name, data, others, is_lesson=bool(secrets.get(name)))):
            raise UserError(
                f"source/{released.name}/{name} {leak}, and students would get it as it is: move it away. "
                f"If they should have it, write `{MEANT.decode()}` in a comment in it."
            )
    return files


def files_to_hand_out(course: Course, assignment: str, early: bool, flag: str = "--early") -> Files:
    """The students' files. Unless `early`, refuse those that answer an assignment which is still open."""
    course.released(assignment)
    files = students_files(course, course.root / "assignments" / assignment)
    for other in [] if early else course.assignments():
        closes = course.settings.last_moment(other)
        if other == assignment or not closes or closes < clock.now():
            continue
        hidden = _hidden_passages(course, course.root / "assignments" / other)
        secrets = _secrets([each for passages in hidden.values() for each in passages])
        for name, data in files.items():
            if leak := _leak_in(name, data, secrets, is_lesson=False):
                when = closes.astimezone(course.settings.course.timezone or UTC)
                raise UserError(
                    f"{assignment}'s {name} gives answers to {other}, which can be handed in until "
                    f"{when:%Y-%m-%d %H:%M %Z}: it {leak}. Wait until then, or add {flag}."
                )
    return files


def _without_leftovers(path: Path) -> bytes:
    """A notebook without what nbgrader leaves of the model answer: its pictures, and its widgets' state."""
    notebook = json.loads(path.read_bytes())
    has_leftovers = notebook["metadata"].pop("widgets", None) is not None
    for cell in notebook["cells"]:
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in unquote("".join(cell["source"])):
                del cell["attachments"][name]
                has_leftovers = True
    return (json.dumps(notebook, indent=1) + "\n").encode() if has_leftovers else path.read_bytes()


def _hidden_passages(course: Course, released: Path) -> dict[str, list[tuple[Cell, list[str]]]]:
    """By notebook: each cell of the master that students get only in part, with the passages they lack."""
    found: dict[str, list[tuple[Cell, list[str]]]] = {}
    for path in sorted(released.glob("[!.]*.ipynb")):
        master = course.root / "source" / released.name / path.name
        shown = {grade_id(cell): cell["source"].splitlines() for cell in read_lesson(path)["cells"]}
        found[path.name] = []
        for cell in filter(grade_id, read_lesson(master)["cells"] if master.exists() else []):
            public = set(filter(str.strip, shown.get(grade_id(cell), [])))
            text = "\n".join("\0" if line in public else line for line in cell["source"].splitlines())
            if passages := [each for each in text.split("\0") if _letters(each)]:
                found[path.name].append((cell, passages))
    return found


def _secrets(hidden: list[tuple[Cell, list[str]]]) -> Secrets:
    secrets = {}
    for cell, passages in hidden:
        long = [each for each in map(_letters, [cell["source"], *passages]) if len(each) >= SHORTEST_PASSAGE]
        definitions = [
            _letters(each.text)
            for each in readable(cell["source"])
            if isinstance(each.node, DEFINITIONS)
            and any(line.strip() in each.text for line in _code_of(passages))
        ]
        for key in long + [each for each in definitions if len(each) >= SHORTEST_DEFINITION]:
            secrets[key] = cell_name(cell)
    return secrets


def _code_of(passages: list[str]) -> list[str]:
    """The lines of these passages that are not comments."""
    return [line for passage in passages for line in passage.splitlines() if _letters(line)]


def _pictures_of_answers(hidden: dict[str, list[tuple[Cell, list[str]]]], files: Files) -> set[str]:
    """The picture files that only a model answer or a mark scheme shows."""
    passages = [passage for cells in hidden.values() for _, found in cells for passage in found]
    pictures = {unquote(name) for passage in passages for name in PICTURE.findall(passage)} & files.keys()
    shown = "".join(unquote(files[name].decode()) for name in hidden)
    return {name for name in pictures if PurePosixPath(name).name not in shown}


def _leak_in(name: str, data: bytes, secrets: Secrets, is_lesson: bool) -> str | None:
    """What a file gives away, in words. A lesson with exercises of its own may repeat some answers."""
    for member, content in _with_members(name, data):
        where = f" (in {member})" if member != name else ""
        if IN_GIT.search(member) or content.startswith((b"PACK\0", b"# v2 git", b"# v3 git")):
            return f"holds a git history{where}"
        if not is_lesson and MARKER.search(content):
            return f"holds a solution{where}"
        text = _letters(_text_of(content)) if secrets else ""
        cells = sorted({cell for key, cell in secrets.items() if key in text})
        if len(cells) > (max(1, len(set(secrets.values())) // 2) if is_lesson else 0):
            return f"holds the hidden part of the {cells[0]}{where}"
    return None


def _with_members(name: str, data: bytes, depth: int = 0) -> Iterator[tuple[str, bytes]]:
    """A file and, if it is an archive, all the files in it."""
    yield name, data[:MOST_READ]
    with suppress(*BROKEN_ARCHIVE):  # which students could not open either
        for member, file in _members(name, data) if depth < MOST_NESTED else ():
            yield from _with_members(member, file.read(MOST_READ), depth + 1)


def _members(name: str, data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    if zipfile.is_zipfile(io.BytesIO(data)):
        archive = zipfile.ZipFile(io.BytesIO(data))
        yield from ((member, archive.open(member)) for member in archive.namelist())
    elif data and tarfile.is_tarfile(io.BytesIO(data)):
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            yield from ((each.name, tar.extractfile(each) or io.BytesIO()) for each in tar if each.isfile())
    else:
        openers = [opener for start, opener in COMPRESSED.items() if data.startswith(start)]
        yield from ((name, opener(io.BytesIO(data))) for opener in openers)  # type: ignore[operator]


def _text_of(data: bytes) -> str:
    """The text of a file as a reader sees it, for a notebook and a web page too."""
    text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    if "\0" in text[:1000]:
        return ""
    with suppress(ValueError, TypeError, KeyError):
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return html.unescape(re.sub(r"<[^<>]*>", "", text)) if "<html" in text[:1000].lower() else text


def _letters(text: str) -> str:
    """Only the letters and digits outside lines of comment, so that layout and markers make no difference."""
    return re.sub(r"[\W_]+", "", re.sub(r"(?m)^[ \t]*#.*", "", text))
