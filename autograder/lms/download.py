"""Sorts the files of a download by who sent them. Every file gets a sender, or a reason why not."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from autograder.course import UserError
from autograder.course.digests import digest, file_digest
from autograder.lms.archives import DOWNLOAD, check_size, unpack
from autograder.lms.directory import Directory, Sender
from autograder.lms.layouts import folder_origin, lms_origin
from autograder.lms.senders import senders_of, whose
from autograder.lms.system import Label, NotWork, Origin
from autograder.lms.systems import systems
from autograder.notebooks.files import litter_among

OF_A_REPOSITORY = {".git", ".github", ".gitignore"}


@dataclass
class File:
    path: Path
    name: PurePosixPath  # in the download
    origin: Origin = Origin("folder", "", PurePosixPath())
    label: Label | None = None  # None if it is nobody's work, or the download does not say whose
    sender: Sender | None = None  # whom the label fits now
    in_repository: bool = False  # it is in a plain folder that the student, not the teacher, has filled
    fate: str = ""  # placed, ignored or not placed
    detail: str = ""

    def settle(self, fate: str, detail: str) -> None:
        self.fate, self.detail = fate, detail


def sorted_files(
    source: Path, scratch: Path, assignment: str, others: list[str], directory: Directory
) -> list[File]:
    """The files of a folder or a zip. Those that have a sender have no fate yet.

    `others` are the course's other assignments, whose files are passed over.
    """
    files = _files_of(source, scratch / "download")
    open_files = [file for file in files if not file.fate]
    skip = _wrapping([file.name for file in open_files], directory, assignment, zipped=source.is_file())
    if indexed := _from_index(open_files, skip):
        files = sorted([file for file in files if file.fate] + indexed, key=lambda file: file.name)
        open_files = []
    for file in open_files:
        path = PurePosixPath(*file.name.parts[skip:])
        try:
            origin = lms_origin(path, assignment, directory, loose=len(path.parts) == 1)
            file.origin = origin or folder_origin(path, assignment, others)
        except ValueError as error:
            file.settle("ignored" if isinstance(error, NotWork) else "not placed", str(error))
    for lms in systems().values():
        own = [file for file in files if file.origin.layout == lms.name]
        if own and lms.in_context:
            for file, origin in zip(
                own, lms.in_context([file.origin for file in own], directory), strict=True
            ):
                file.origin = origin
        for file in open_files if own else []:
            if file.name.parts[skip:] in [(name,) for name in lms.own_files]:
                file.settle("ignored", "the LMS's own file")
    find_senders([file for file in files if not file.fate], assignment, directory)
    _note_repositories(files, skip, assignment)
    return files


def find_senders(files: list[File], assignment: str, directory: Directory) -> None:
    """Give each file of one download its label and its sender, or else the reason why it has no sender."""
    senders = senders_of((file.origin.sent_as for file in files), assignment, directory)
    for file in files:
        file.label = file.origin.sent_as
        if isinstance(sender := senders[file.label], Sender):
            file.sender = sender
        else:
            file.settle("not placed", sender)


def _note_repositories(files: list[File], skip: int, assignment: str) -> None:
    """A repository is known by git's files, or by the name that GitHub Classroom gives it."""
    folders = {file.name.parts[skip] for file in files if OF_A_REPOSITORY & {*file.name.parts[skip + 1 :]}}
    for file in files:
        file.in_repository = file.origin.label in folders or file.origin.label.startswith(f"{assignment}-")


def _files_of(source: Path, scratch: Path) -> list[File]:
    """Every file, with the fate of those that can't be work."""
    if not source.exists():
        raise UserError(f"there is no file or folder {source}")
    top, left_packed = (source, []) if source.is_dir() else (scratch, unpack(source, scratch, DOWNLOAD))
    paths = [path for path in top.rglob("*") if path.is_symlink() or not path.is_dir()]
    names = [PurePosixPath(path.relative_to(top).as_posix()) for path in paths]
    litter = litter_among(names).union(left_packed)
    files = [File(top / name, name) for name in sorted(litter.union(names))]
    check_size(
        source.name, [file.path.lstat().st_size for file in files if file.name not in litter], DOWNLOAD
    )
    for file in files:
        if file.name in litter:
            file.settle("ignored", "not the student's work")
        elif file.path.is_symlink() or not file.path.is_file():
            file.settle("not placed", "it is a link, not a file")
    return files


def _from_index(files: list[File], skip: int) -> list[File] | None:
    """The files with their origins, if the download has an index. A group's file is there for each member.

    The index alone counts, so no student can pass for another by the name that they give a file.
    """
    by_path = {file.name.parts[skip:]: file for file in files}
    lms = next((each for each in systems().values() if each.index and (each.index,) in by_path), None)
    if not (lms and lms.index and lms.read_index):
        return None
    index = by_path.pop((lms.index,))
    origins = lms.read_index(index.path)
    found = [replace(index, fate="ignored", detail="the LMS's own file")]
    for (top, *inside), file in by_path.items():
        if not origins.get(top):
            found.append(replace(file, fate="not placed", detail=f"{lms.index} does not say whose it is"))
        for origin in origins.get(top, []):
            own = replace(origin, inside=PurePosixPath(*inside)) if inside else origin
            found.append(replace(file, origin=own))
    for top in origins.keys() - {path[0] for path in by_path}:
        senders = ", ".join(origin.label for origin in origins[top]) or "nobody"
        detail = f"{lms.index} lists it for {senders}, but the download has no work in it"
        found.append(File(index.path.parent / top, index.name.parent / top, fate="not placed", detail=detail))
    return found


def _wrapping(names: list[PurePosixPath], directory: Directory, assignment: str, zipped: bool) -> int:
    """How many folders are wrapped around the whole download, as zipping a folder does."""
    tops = {name.parts[0] for name in names}
    if len(tops) != 1 or any(len(name.parts) == 1 for name in names):
        return 0
    inner = [PurePosixPath(*name.parts[1:]) for name in names]
    [top], below = tops, {name.parts[0] for name in inner}
    if _is_senders(top, assignment, directory) or _is_lms(PurePosixPath(top, "x"), assignment, directory):
        return 0
    own_work = [name for name in inner if len(name.parts) == 1 and name.suffix in (".ipynb", ".py")]
    if any(not _is_lms(name, assignment, directory) for name in own_work) or assignment in below:
        return 0
    if zipped or own_work or len(below) > 1 or _is_lms(inner[0], assignment, directory):
        return 1 + _wrapping(inner, directory, assignment, zipped=False)
    return 0


def _is_senders(folder: str, assignment: str, directory: Directory) -> bool:
    try:
        whose(Label("folder", folder), assignment, directory)
    except ValueError:
        return False
    return bool(directory.students)


def _is_lms(path: PurePosixPath, assignment: str, directory: Directory) -> bool:
    try:
        return lms_origin(path, assignment, directory) is not None
    except ValueError:
        return True


def fingerprint(source: Path) -> str:
    """Tells a download that is collected again from a new one, even if that holds the same files."""
    if source.is_file():
        return file_digest(source)
    paths = [path for path in sorted(source.rglob("*")) if path.is_file()]
    return digest(
        f"{path.relative_to(source)} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in paths
    )
