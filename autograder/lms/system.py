"""What the kit needs to know of an LMS. Each module in systems/ fills in the parts that its LMS has."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from autograder.course import UserError
from autograder.lms.columns import Row
from autograder.lms.directory import Directory, Sender
from autograder.lms.student import Student
from autograder.lms.tables import Table

RECEIPT = "receipt.txt"  # our name for an LMS's own note about a hand-in, which is not the student's work


@dataclass(frozen=True)
class Label:
    """What a download calls the sender of some files. The roster says who that is."""

    layout: str  # an LMS's name, "exchange" or "folder"
    text: str  # what tells this student or team from all others in the download
    name: str = ""  # the student's or team's name, where the layout gives it
    anonymous: bool = False
    student: Student | None = None  # the sender, as the download's index describes them


@dataclass(frozen=True)
class Origin:
    """What a download says of one file."""

    layout: str  # this and `label`, `name`, `anonymous` and `student` are the parts of its `Label`
    label: str
    inside: PurePosixPath  # the file's path in the hand-in
    name: str = ""
    prefix: str = ""  # how the LMS starts this file's name, and a feedback file's
    time: datetime | None = None
    unreadable_time: str | None = None  # a time that is written in an unknown way
    upload: int = 0  # Canvas's number for the file, which grows with time
    late: bool = False  # the LMS flags it as late
    not_late: bool = False  # the LMS flags late work, and does not flag this
    only_latest: bool = False  # the download leaves out the sender's earlier attempts, if there were any
    other_attempts: tuple[datetime, ...] = ()  # the times of attempts that it lists, but does not hold
    anonymous: bool = False
    student: Student | None = None
    group: str | None = None  # the same for all who handed this file in together
    unmarked: bool = False  # the kit's autograder in the LMS gave this hand-in no mark
    refusal: str | None = None  # why the file itself was not fetched

    @property
    def sent_as(self) -> Label:
        return Label(self.layout, self.label, self.name, self.anonymous, self.student)


class NotWork(UserError):
    """A file of a download that is rightly passed over."""


@dataclass(frozen=True)
class MarkColumn:
    """A column of an LMS's table that takes one assignment's marks."""

    place: int
    item: str | None  # the assignment's name in the LMS, or None if the whole table is for one
    out_of: str = ""


@dataclass(frozen=True)
class Lms:
    name: str

    # Downloads. `origin` reads one file's path, and gives None if this LMS does not name files so.
    origin: Callable[[PurePosixPath, Directory], Origin | None] | None = None
    has_loose_names: bool = False  # other files may have such names by chance, so this LMS is tried last
    in_context: Callable[[list[Origin], Directory], list[Origin]] | None = None  # sees all of its files
    sender: Callable[[Label, Directory], Sender] | None = None
    own_files: tuple[str, ...] = ()  # what it puts beside the hand-ins
    restore_names: Callable[[Path, list[Path]], None] | None = None  # undoes its renaming, in a folder
    # A download may have an index: a file that says whose each folder or file beside it is. `read_index`
    # gives, by their names, an origin for each student who sent them.
    index: str | None = None
    read_index: Callable[[Path], dict[str, list[Origin]]] | None = None

    # Rosters and other tables. `row` settles a row's details, and gives None for one that is no student.
    id_headings: tuple[str, ...] = ()
    wrote: Callable[[Table], bool] | None = None
    row: Callable[[Row], Row | None] | None = None
    no_group: str | None = None  # a pattern for what it writes in place of a group
    several_groups: str | None = None
    times_follow_saves: bool = False  # the times in its table move whenever a student saves

    # The way back
    student_columns: Callable[[Student], dict[str, str]] | None = None
    finish_table: Callable[[list[list[object]], dict[str, float]], None] | None = None
    mark_columns: Callable[[Table], list[MarkColumn]] | None = None
    refuses_mark: Callable[[Row, str], str | None] | None = None  # why a row's cell must stay as it is
    excused: str | None = None  # what it takes in place of the mark of an excused student
    needs_its_own_table: str | None = None  # why it can't import a new table
    about_import: str | None = None  # what the teacher must know before importing marks
    renames_feedback: bool = False  # the student gets it under the name of the file that they uploaded
