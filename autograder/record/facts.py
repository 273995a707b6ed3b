"""The kinds of fact. Each is something that was seen or said, and never what the kit concluded from it.

A student or a team is named by its id, and a hand-in by the number of its fact.
"""

from collections.abc import Hashable
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, ConfigDict

from autograder.lms.student import Student
from autograder.lms.system import Label
from autograder.record.versions import Files, Version

Field = Literal["points", "extra_credit", "comment"]
Key = tuple[Hashable, ...]
CANVAS_USER = "canvas:"  # with their number, it names a student in what Canvas says of them


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Fact(Frozen):
    def subject(self) -> Hashable:
        """What the fact is about, if a later fact of the same kind about the same thing supersedes it."""
        return None

    def lookups(self) -> list[Key]:
        """Those under which `Facts.find` finds it."""
        return []


class AboutStudent(Fact):
    """A fact about one student's mark for one assignment."""

    assignment: str
    student: str

    def lookups(self) -> list[Key]:
        return [(self.assignment, self.student)]


class AboutHandIn(Fact):
    handin: int

    def lookups(self) -> list[Key]:
        return [(self.handin,)]


class Undone(Fact):
    """`pegboard undo` took back the facts with the numbers from `first` to `last`."""

    first: int
    last: int


# The class


class Enrolled(Fact):
    """A student's details."""

    student: Student
    from_roster: bool = True  # as opposed to from nbgrader's list of students
    replaces: str | None = None  # the id that they had until now


class Described(Fact):
    """What a roster's other columns, such as a section, say of a student."""

    student: str
    columns: dict[str, str]  # by the key of each heading

    def subject(self) -> Hashable:
        return self.student


class Dropped(Fact):
    """A student has left the course or, with `undone`, is back."""

    student: str
    undone: bool = False


class Joined(Fact):
    """A student is in this team, or in none."""

    student: str
    team: str | None
    assignment: str = ""  # if it holds for only this one


class TeamNamed(Fact):
    """A team's name is now this. Its id never changes."""

    team: str
    name: str

    def subject(self) -> Hashable:
        return self.team


# Hand-ins


class Received(Fact):
    """These files were handed in."""

    assignment: str
    sender: str  # whom the label fitted then, or "" for nobody
    files: Files
    versions: dict[str, Version]  # what the files hold, by notebook
    label: Label | None = None  # None if only the sender is known
    refusal: str | None = None  # why the files were not taken in
    collected: datetime | None = None
    time: datetime | None = None  # as it was written, so it may lack a zone
    time_is_senders: bool = False  # the time is from the sender's row in a table, and not from the download
    unreadable_time: str | None = None  # what stood in place of a time, or one that needs a zone to be read
    late: bool = False  # the LMS flagged it as late
    not_late: bool = False  # the LMS flags late work, and did not flag this
    only_latest: bool = False  # the download left out any earlier attempts
    other_attempts: tuple[datetime, ...] = ()  # that the download listed, but did not hold
    upload: int = 0  # Canvas's number for it, which grows with time
    plain: bool = False  # it came in a plain folder, not from an LMS
    download: str = ""  # the fingerprint of the download that it came in
    members: tuple[str, ...] = ()  # if the sender is a team, who was in it then
    prefix: str = ""  # how the LMS starts the names of its files, which its feedback must do too
    prefixed: str = ""  # the file that had the prefix, if each has its own
    secret: str = ""  # by which the sender fetches feedback from nbgrader's exchange

    @property
    def later_attempts(self) -> set[datetime]:
        """Gradescope lists some if the student has made an earlier submission the active one again."""
        return {each for each in self.other_attempts if self.time and each > self.time}

    def lookups(self) -> list[Key]:
        sent_as = (self.label.layout, self.label.text) if self.label else (self.sender,)
        return [(self.assignment,), (self.assignment, self.upload), (self.assignment, *sent_as)]


class Collected(Fact):
    """A download was collected."""

    assignment: str
    download: str  # its fingerprint
    unplaced: tuple[str, ...] = ()  # its files that are in no hand-in
    handins: tuple[int, ...] = ()  # all that it held, new or not

    def subject(self) -> Hashable:
        return self.assignment

    def lookups(self) -> list[Key]:
        return [(self.assignment,), (self.assignment, self.download)]


class Corrected(Fact):
    """Staff replaced one notebook's files in a hand-in. The hand-in's time stands."""

    assignment: str
    sender: str  # the student or team whose work they meant to correct
    files: Files  # all that staff gave
    handin: int
    replaces: str  # the id of the version that was there
    version: Version
    is_edit: bool = False  # the files were changed in submitted/, and nobody said why

    def lookups(self) -> list[Key]:
        return [(self.assignment, self.sender)]


class Retimed(AboutHandIn):
    """A hand-in's time is this."""

    time: datetime  # as it was written, so it may lack a zone
    sender: str = ""  # the student or team for whom it was given
    from_file: bool = False  # it came with a download, so it also says where the hand-in is in the order
    is_edit: bool = False  # timestamp.txt was changed in submitted/, and nobody said why


class Withdrawn(AboutHandIn):
    """A hand-in, a correction or an edit does not count or, with `undone`, counts again."""

    undone: bool = False

    def subject(self) -> Hashable:
        return self.handin


class Drafted(AboutHandIn):
    """The LMS lists a hand-in as a draft that was never submitted, or no longer does."""

    is_draft: bool

    def subject(self) -> Hashable:
        return self.handin


Claim = Literal[
    "on time",
    "past the cutoff",
    "hiding no attempt",
    "a draft that counts",
    "the sender's",
    "meant",
    "due with the class",
]


class Confirmed(AboutHandIn):
    """Staff say that a hand-in, or an edit to one, is what `claim` says."""

    claim: Claim
    cutoff: datetime | None = None  # the cutoff that was in force, for the claims about it


class Extended(AboutStudent):
    """An LMS or nbgrader gives a student a due time of their own, or no longer does."""

    due: datetime | None = None  # as it was written, so it may lack a zone
    extra_time: timedelta | None = None  # nbgrader gives this, after the class's due time
    unreadable: str | None = None  # what stood in place of a time
    source: Literal["the LMS", "nbgrader"] = "the LMS"


# Marks


class Origin(Frozen):
    """Who gave a mark that came in a file, and how."""

    marker: str
    items: tuple[tuple[str, float], ...] = ()  # the name and points of each rubric item that was chosen
    browser: str = ""  # for a packet's file: a random id of the browser in which the packet was marked
    saved: int = 0  # and when that browser saved the file, in milliseconds since 1970


class Seen(Frozen):
    """What a cell was worth when a person marked it, and what the graders had given it."""

    out_of: float | None
    automatic: float | None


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
    after: int = 0  # how many facts there were when the marker's view was written
    origin: Origin | None = None  # None for a mark from Formgrader or `pegboard confirm`
    seen: Seen | None = None

    def lookups(self) -> list[Key]:
        return [(self.assignment, self.party), (self.assignment, self.handin)]


class Scored(AboutStudent):
    """A student's own points, for the quiz or for an assignment that has no lesson. None takes them away."""

    points: float | None
    out_of: float
    comment: str = ""
    marker: str = ""


class Awarded(Fact):
    """A tournament event gave a student or a team this share of a cell's points."""

    assignment: str
    party: str
    cell: str
    share: float
    reason: str = ""  # for the feedback, such as the rank

    def subject(self) -> Hashable:
        return self.assignment, self.party, self.cell

    def lookups(self) -> list[Key]:
        return [(self.assignment,), (self.assignment, self.party)]


class Adjusted(AboutStudent):
    """These points are added to one student's mark. They take the place of any earlier adjustment."""

    points: float
    why: str
    automatic: float | None = None  # the automatic points that the work had then


class Excused(AboutStudent):
    """A student need not do an assignment or, with `undone`, must after all."""

    undone: bool = False


class Held(AboutStudent):
    """A student's or a team's mark waits for a person to confirm it or, with no reason, no longer does."""

    reason: str | None


Way = Literal["file", "canvas", "feedback"]


class Returned(AboutStudent):
    """A mark went out: in a file for an LMS, to Canvas itself, or on a feedback page."""

    way: Way
    mark: float | None  # None for an excused student
    is_cleared: bool = False  # there is no mark any more, and the teacher was told to clear it in the LMS
    details: str = ""  # a digest of what the feedback page says


class Lowered(AboutStudent):
    """Staff accept that a mark which was returned is now this or, with None, is gone."""

    mark: float | None


KINDS: dict[str, type[Fact]] = {
    kind.__name__: kind for base in (Fact, AboutStudent, AboutHandIn) for kind in base.__subclasses__()
}
