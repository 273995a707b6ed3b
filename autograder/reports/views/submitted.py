"""`submitted/` shows each party's work that counts. A manifest in each folder says what the kit wrote."""

import json
import shutil
from itertools import accumulate
from pathlib import Path

from pydantic import BaseModel, ValidationError

from autograder.course import Course
from autograder.marks.history import History
from autograder.notebooks.files import TIMESTAMP, hashes_in
from autograder.notebooks.reading import as_notebook, read_work
from autograder.record.store import Record
from autograder.record.versions import Files
from autograder.reports.views.folders import replacing, timestamp

MANIFEST = ".pegboard.json"


class ShownVersion(BaseModel):
    id: str
    handin: int
    sender: str
    paths: list[str]  # of its files in the folder
    has_work: bool


class Layout(BaseModel):
    """What a folder should hold."""

    record: str  # the record's id, which no student knows
    party: str
    assignment: str
    timestamp: str
    last_handin: int
    versions: dict[str, ShownVersion]
    files: Files
    copies: dict[str, str]  # nbgrader looks for the released names, so work under another name gets a copy


class Manifest(BaseModel):
    layout: Layout
    written: Files  # the files as the kit left them, with the copies
    after: int  # how many facts there were then
    state: str = ""  # of the record then


def manifest_in(folder: Path, record: Record) -> Manifest | None:
    """None if the kit did not write this folder in this place."""
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError):
        return None
    layout = manifest.layout
    is_ours = (layout.record, layout.party, layout.assignment) == (record.id, folder.parent.name, folder.name)
    return manifest if is_ours else None


def write_folder(course: Course, record: Record, history: History, even_if_current: bool) -> None:
    folder = course.folder("submitted", history.party.id, history.assignment.name)
    layout, present = _layout(record, history), manifest_in(folder, record)
    if present and present.layout == layout and not even_if_current:
        return
    with replacing(course, folder) as draft:
        record.write_out(layout.files, draft)
        for copy, original in layout.copies.items():
            if original.endswith(".ipynb"):
                shutil.copyfile(draft / original, draft / copy)
            else:
                (draft / copy).write_text(json.dumps(as_notebook(read_work(draft / original))), "utf-8")
        if layout.timestamp:
            (draft / TIMESTAMP).write_text(layout.timestamp, encoding="ascii")
        manifest = Manifest(
            layout=layout, written=hashes_in(draft), after=len(record.facts), state=record.state
        )
        (draft / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")


def _layout(record: Record, history: History) -> Layout:
    """A version whose files would clash with those of a later hand-in gets a subfolder."""
    files: Files = {}
    versions, copies = {}, {}
    latest_first = sorted(history.counted.items(), key=lambda item: -history.eligible.index(item[1].handin))
    for name, (version, handin) in latest_first:
        prefix = "" if _fits(version.files, files) else f"{name}-of-hand-in-{handin.number}/"
        files |= {prefix + path: content for path, content in version.files.items()}
        if version.work:
            copies[f"{name}.ipynb"] = prefix + min(version.work)
        versions[name] = ShownVersion(
            id=version.id,
            handin=handin.number,
            sender=handin.sender,
            paths=[prefix + path for path in version.files],
            has_work=bool(version.work),
        )
    last = history.counting[-1]
    spare = {path: content for path, content in last.spare_files.items() if not path.endswith(".ipynb")}
    if _fits(spare, files):
        files |= spare
    return Layout(
        record=record.id,
        party=history.party.id,
        assignment=history.assignment.name,
        timestamp=timestamp(history.lateness().time),
        last_handin=last.number,
        versions=versions,
        files=files,
        copies={copy: original for copy, original in copies.items() if copy not in _names(files)},
    )


def _fits(new: Files, files: Files) -> bool:
    """Whether no new file would take the place of another file, or of a folder, or the reverse."""
    others = {path: content for path, content in new.items() if files.get(path) != content}
    return others.keys().isdisjoint(_names(files)) and files.keys().isdisjoint(_names(others))


def _names(files: Files) -> set[str]:
    """The paths of the files, and of the folders that they lie in."""
    return {name for path in files for name in accumulate(path.split("/"), "{}/{}".format)}
