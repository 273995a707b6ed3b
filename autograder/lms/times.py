"""The file for `pegboard collect --times`: two columns of the instructor's, or Moodle's grading worksheet."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.course import UserError
from autograder.course.settings import in_utc
from autograder.lms.columns import has, value
from autograder.lms.dates import written_time
from autograder.lms.directory import Directory, the_one
from autograder.lms.listings import listed_in
from autograder.lms.systems import writer_of
from autograder.lms.tables import Table

# Moodle translates a status, so these go by its shape:
# "Draft (not submitted) - Extension granted until: DATE".
DRAFT = re.compile(r"[^(（]+[(（].+[)）]")
HAS_A_DATE = re.compile(r"20\d\d.*\d:\d\d")


@dataclass
class Times:
    """What a table says, by a student's id or a team's name. A time is as written, and may lack a zone."""

    given: dict[str, datetime] = field(default_factory=dict)
    from_lms: bool = False  # then they move whenever a student saves, and are not the instructor's word
    drafts: dict[str, bool] = field(default_factory=dict)  # whether the work was left unsubmitted
    due: dict[str, datetime | str | None] = field(default_factory=dict)  # own due times; text if unreadable
    excused: dict[str, bool] = field(default_factory=dict)  # only where that has changed


def read_times(table: Table, directory: Directory, zone: ZoneInfo | None, of_moodle: bool = False) -> Times:
    """`of_moodle` says that the download is Moodle's, so that a column of statuses is Moodle's too."""
    lms = writer_of(table)
    times = Times(from_lms=bool(lms and lms.times_follow_saves))
    for line, row, student in listed_in(table):
        try:
            if not has(row, "time"):
                raise UserError(
                    "there is no column with the heading time. Name it with --column time=HEADING"
                )
            is_whole_worksheet = of_moodle and has(row, "lms_id") and len(table.headings) > 5
            if is_whole_worksheet and not has(row, "status"):
                raise UserError(
                    "no column says who has a draft or an extension. Name it with --column status=HEADING"
                )
            written, fits = value(row, "time"), directory.matching(student)
            if not (written or len(fits) == 1):
                continue
            name = the_one(fits or {student.id}, student.name).name
            if written:
                time = checked_time(written, zone)
                if times.given.setdefault(name, time) != time:
                    raise UserError(f"{name} has two different times")
            if of_moodle and (status := value(row, "status")):
                _read_status(times, name, status)
        except ValueError as error:
            raise table.error(line, error) from None
    return times


def checked_time(written: str, zone: ZoneInfo | None) -> datetime:
    """A time as a person or Moodle wrote it. One that stands for no one moment in this zone is refused."""
    time = written_time(written)
    in_utc(time, zone)
    return time


def _read_status(times: Times, name: str, status: str) -> None:
    first, *rest = [part.strip() for part in re.split(r"\s-\s|\n", status)]
    times.drafts[name] = bool(DRAFT.fullmatch(first)) and not HAS_A_DATE.search(first)
    times.due[name] = None
    for part in filter(HAS_A_DATE.search, [first, *rest]):
        times.due[name] = _time_at_the_end(part) or part


def _time_at_the_end(text: str) -> datetime | None:
    for start in re.finditer(r"(?<!\w)\w|(?<=\D)\d", text):
        with suppress(UserError):
            return written_time(text[start.start() :])
    return None


def times_of_handins(
    given: dict[str, datetime],
    senders: set[str],
    timed: set[str],
    teams: dict[str, tuple[str, ...]],
    zone: ZoneInfo | None,
) -> tuple[dict[str, datetime], list[str]]:
    """The time of each sender's hand-in, and the names whose times were of no use.

    If a team has one hand-in, a row for the team's name times it. So does a row for any member, unless the
    sender is among those that the download has `timed`.
    """
    times = {sender: given[sender] for sender in senders if sender in given}
    used = set(senders)
    for team, members in teams.items():
        own = senders & {team, *members}
        if len(own) == 1:
            [sender] = own
            names = {team} if sender in timed else {team, *members}
            used |= names
            if found := [given[each] for each in names if each in given]:
                times.setdefault(sender, max(found, key=lambda time: in_utc(time, zone)))
    return times, sorted(given.keys() - used)
