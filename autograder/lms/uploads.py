"""Groups one sender's files in a download into uploads, and unpacks each into a folder."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from autograder.course import UserError
from autograder.lms.archives import ONE_HANDIN, Allowance, check_size, free_name, unpack
from autograder.lms.dates import stamped_time
from autograder.lms.download import File
from autograder.lms.system import Origin
from autograder.lms.systems import systems
from autograder.notebooks.files import TIMESTAMP, files_in, timestamp_in

DEEPEST_ZIP = 3
BEST_FOR_FEEDBACK = (".ipynb", ".zip", ".html")  # where an LMS returns it under an uploaded file's name


@dataclass(frozen=True)
class Upload:
    """The files that were sent together."""

    folder: Path
    files: list[File]
    origin: Origin  # what the download says of them all
    refusal: str | None = None  # why the folder was left empty, such as a limit on size


def uploads_in(files: list[File], scratch: Path) -> list[Upload]:
    """The uploads among the files of one label, the earliest first."""
    together: dict[tuple[str, str, bool], list[File]] = {}
    for file in sorted(files, key=lambda file: file.origin.upload):
        origin = file.origin
        together.setdefault((str(origin.time), origin.unreadable_time or "", origin.late), []).append(file)
    uploads: list[Upload] = []
    for _, own in sorted(together.items()):
        folder, refusal = scratch / str(len(uploads)), None
        try:
            _lay_out(own, folder)
        except (ValueError, OSError) as error:
            refusal = str(error)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            for file in own:
                file.settle("not placed", refusal)
        named = max(reversed(own), key=_suits_feedback).origin
        origin = replace(
            named, upload=own[-1].origin.upload, not_late=all(each.origin.not_late for each in own)
        )
        if stamp := next((timestamp_in(file.path.parent) for file in own if _is_teachers_stamp(file)), None):
            time = stamped_time(stamp)
            origin = replace(origin, time=time, unreadable_time=None if time else stamp)
        uploads.append(Upload(folder, own, origin, refusal))
    return uploads


def _suits_feedback(file: File) -> list[bool]:
    suffix = file.origin.inside.suffix.lower()
    return [bool(file.origin.prefix), *(suffix == each for each in BEST_FOR_FEEDBACK)]


def _is_teachers_stamp(file: File) -> bool:
    """A student could put a timestamp.txt into an upload or a repository, so there it is not believed."""
    return str(file.origin.inside) == TIMESTAMP and file.origin.layout == "folder" and not file.in_repository


def _lay_out(files: list[File], folder: Path) -> None:
    """A zip counts against the limits by the work that it holds, which may be a small part of it."""
    for refusal in filter(None, (file.origin.refusal for file in files)):
        raise UserError(refusal)
    loose = [file for file in files if not _is_zip(file.origin.inside)]
    check_size("the hand-in", [file.path.stat().st_size for file in loose], ONE_HANDIN)
    folder.mkdir(parents=True)
    placed = []
    for file in files:
        if str(file.origin.inside) == TIMESTAMP:
            if _is_teachers_stamp(file):
                file.settle("placed", "a time, not work")
            else:
                file.settle("ignored", "the student may have written this time")
            continue
        target = free_name(folder / file.origin.inside)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.path, target)
        unpacked = free_name(target.with_suffix(""))
        file.settle("placed", _unpack_all(target, folder) or str(target.relative_to(folder)))
        placed.append(target if target.exists() else unpacked)
    check_size("the hand-in", [path.stat().st_size for path in files_in(folder)], ONE_HANDIN)
    lms = systems().get(files[0].origin.layout)
    if lms and lms.restore_names:
        lms.restore_names(folder, placed)


def _is_zip(path: PurePath) -> bool:
    return path.suffix.lower() == ".zip"


def _unpack_all(path: Path, folder: Path, depth: int = 1) -> str:
    """Replace a zip by a folder of its files, and say what became of it. A refused one stays as it is."""
    if not _is_zip(path):
        return ""
    if depth > DEEPEST_ZIP:
        return f"left packed: zips are nested more than {DEEPEST_ZIP} deep"
    sizes = [each.stat().st_size for each in folder.rglob("*") if each.is_file() and each != path]
    left = Allowance(ONE_HANDIN.files - len(sizes), ONE_HANDIN.megabytes - sum(sizes) // 10**6)
    into = free_name(path.with_suffix(""))
    try:
        litter = unpack(path, into, left)
        if not files_in(into) and (hidden := [each for each in litter if each.suffix == ".ipynb"]):
            raise UserError(f"{path.name} holds only hidden files, such as {hidden[0]}")
    except ValueError as error:
        shutil.rmtree(into, ignore_errors=True)
        return f"left packed: {error}"
    path.unlink()
    refusals = [
        why for inner in files_in(into) if (why := _unpack_all(inner, folder, depth + 1)).startswith("left")
    ]
    return refusals[0] if refusals else f"unpacked into {into.relative_to(folder)}"
