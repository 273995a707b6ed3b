"""The kinds of fact. A student or a team is named by its id, and a hand-in by the number of its fact."""

from collections.abc import Hashable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from autograder.course.digests import digest
from autograder.lms.student import Student
from autograder.record.versions import Files, Version

Field = Literal["points", "extra_credit", "comment"]


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def subject(self) -> Hashable:
        """What the fact is about. A later fact of the same kind and subject supersedes it."""
        return digest([self.model_dump_json()])


class Enrolled(Fact):
    """A student's details."""

    student: Student
    from_roster: bool = True  # as opposed to from nbgrader's list of students
    replaces: str | None = None  # the email or login that served as their id until now

    def subject(self) -> Hashable:
        return self.student.id


class Described(Fact):
    """What a roster's other columns, such as a section, say of a student."""

    student: str
    columns: dict[str, str]  # by the key of each heading

    def subject(self) -> Hashable:
        return self.student


class Joined(Fact):
    """A student is in this team, or in none."""

    student: str
    team: str | None

    def subject(self) -> Hashable:
        return self.student


class TeamNamed(Fact):
    """A team's name is now this. Its id never changes."""

    team: str
    name: str

    def subject(self) -> Hashable:
        return self.team


class Collected(Fact):
    """A download was collected."""

    assignment: str
    download: str  # its fingerprint
    unplaced: tuple[str, ...] = ()  # its files that fitted nobody

    def subject(self) -> Hashable:
        return self.assignment


class Received(Fact):
    """A student or a team handed in these files."""

    assignment: str
    sender: str
    files: Files
    versions: dict[str, Version]  # what the files hold, by notebook
    time: datetime | None = None  # as it was written, so it may lack a zone
    unreadable_time: str | None = None  # a timestamp.txt that holds something else
    late: bool = False  # the LMS flagged it as late
    upload: int = 0  # Canvas's number for it, which grows with time
    plain: bool = False  # it came in a plain folder, not from an LMS
    download: str = ""  # the fingerprint of the download that it came in
    members: tuple[str, ...] = ()  # if the sender is a team, who was in it then
    prefix: str = ""  # how the LMS starts the names of its files, which its feedback must do too
    prefixed: str = ""  # the file that had the prefix, if each has its own
    secret: str = ""  # by which the sender fetches feedback from nbgrader's exchange


class Corrected(Fact):
    """Staff replaced one notebook's files in a hand-in. The hand-in's time stands."""

    assignment: str
    sender: str  # the student or team under whose name the correction was filed
    files: Files  # all that staff gave
    handin: int
    replaces: str  # the id of the version that was there
    version: Version
    after: int = 0  # how many facts there were, so that a change can be undone and then made again


class Retimed(Fact):
    """A hand-in's time is this."""

    handin: int
    time: datetime
    from_file: bool = False  # it came with a download, so it also says where the hand-in is in the order

    def subject(self) -> Hashable:
        return self.handin


class Withdrawn(Fact):
    """A hand-in or a correction does not count or, with `undone`, counts again."""

    handin: int
    undone: bool = False

    def subject(self) -> Hashable:
        return self.handin


class Origin(BaseModel):
    """Who gave a mark that came in a file, and how."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    marker: str
    items: tuple[tuple[str, float], ...] = ()  # the name and points of each rubric item that was chosen
    browser: str = ""  # for a packet's file: a random id of the browser in which the packet was marked
    saved: int = 0  # and when that browser saved the file, in milliseconds since 1970


class Marked(Fact):
    """A person gave points, extra credit or a comment to one cell of one version, or took it away."""

    assignment: str
    party: str  # under whose name it was marked
    handin: int | None  # that held the version
    notebook: str
    version: str | None  # its id, or None if nobody can tell which version the marker saw
    cell: str
    field: Field
    value: float | str | None
    after: int = 0  # how many facts there were, so that a change can be undone and then made again
    origin: Origin | None = None  # None for a mark from Formgrader or `pegboard confirm`


class Awarded(Fact):
    """A tournament event gave a student or a team this share of a cell's points."""

    assignment: str
    party: str
    cell: str
    share: float
    reason: str = ""  # for the feedback, such as the rank

    def subject(self) -> Hashable:
        return self.assignment, self.party, self.cell


class Held(Fact):
    """A student's mark is held back until a person confirms it or, with no reason, no longer is."""

    assignment: str
    student: str
    reason: str | None

    def subject(self) -> Hashable:
        return self.assignment, self.student


KINDS: dict[str, type[Fact]] = {kind.__name__: kind for kind in Fact.__subclasses__()}
