"""When a party's work is due, and what being late costs."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from autograder.course.words import counted
from autograder.marks.assignment import Assignment
from autograder.marks.parties import section_of
from autograder.record.facts import Extended
from autograder.record.index import Facts


@dataclass(frozen=True)
class Lateness:
    time: datetime | None = None  # of the hand-in, in UTC
    due: datetime | None = None  # the party's own
    cutoff: datetime | None = None
    share: float = 0  # of the points that is lost, from 0 to 1
    words: str = ""  # such as "2 days late, less 20%"; empty if it was not late
    is_past_cutoff: bool = False
    slip_days: int = 0  # that it uses up


class DueTime(NamedTuple):
    time: datetime
    source: str  # such as "for section B"; empty for the class's


@dataclass(frozen=True)
class Deadline:
    """One party's."""

    due: datetime | None
    cutoff: datetime | None
    grace: timedelta
    penalty: float  # percent for each day begun
    source: str = ""  # of the due time, if that is not the class's

    def is_past_cutoff(self, time: datetime | None) -> bool:
        return bool(time and self.cutoff and time > self.cutoff + self.grace)

    def is_met(self, time: datetime | None) -> bool:
        """Whether work that was there at this time loses nothing."""
        return time is not None and not self.lateness(time).share

    def lateness(self, time: datetime | None, slip_days: int = 0) -> Lateness:
        """`slip_days` is how many the student has left."""
        if self.is_past_cutoff(time):
            return self.past_cutoff(time)
        if not (time and self.due and time > self.due + self.grace):
            return Lateness(time, self.due, self.cutoff)
        days = math.ceil((time - self.due - self.grace) / timedelta(days=1))
        used = min(days, slip_days) if self.penalty else 0
        percent = min(100, (days - used) * self.penalty)
        words = [f"{counted(days, 'day')} late", *([f"{counted(used, 'slip day')} used"] if used else [])]
        words += [f"less {percent:g}%"] if percent or not used else []
        return Lateness(time, self.due, self.cutoff, percent / 100, ", ".join(words), slip_days=used)

    def past_cutoff(self, time: datetime | None) -> Lateness:
        return Lateness(time, self.due, self.cutoff, 1, "handed in after the cutoff", is_past_cutoff=True)


def deadline_of(facts: Facts, assignment: Assignment, students: Iterable[str]) -> Deadline:
    """The members of a team share the latest of their due times."""
    terms = assignment.terms
    latest = max(
        (each for student in students if (each := due_time(facts, assignment, student))), default=None
    )
    due, source = latest if latest and latest.source else (terms.due, "")
    return Deadline(due, terms.cutoff_for(due), assignment.grace, terms.late_penalty, source)


def due_time(facts: Facts, assignment: Assignment, student: str) -> DueTime | None:
    """Their section's, else the class's, unless they have an extension past that."""
    terms = assignment.terms
    if not (for_the_class := terms.due or terms.cutoff):
        return None
    sections = sections_of(facts, student) if terms.sections else set()
    usual = max(
        (
            DueTime(time, f"for section {name}")
            for name, time in terms.sections.items()
            if name.casefold() in sections
        ),
        default=DueTime(for_the_class, ""),
    )
    own = [
        DueTime(terms.extensions[each], f"by the extension for {each} in course.toml")
        for each in facts.ids_of(student) & terms.extensions.keys()
    ]
    for source, extension in extensions_of(facts, assignment.name, student).items():
        extra = extension.extra_time
        if time := for_the_class + extra if extra else moment(extension.due, assignment.zone):
            own.append(DueTime(time, f"by the extension for {student} in {source}"))
    return max([usual, *own], key=lambda each: each.time)


def extensions_of(facts: Facts, assignment: str, student: str) -> dict[str, Extended]:
    """The last that each source has said. One source does not take away what another gave."""
    return {each.source: each for each in facts.about(Extended, assignment, [student]).values()}


def sections_of(facts: Facts, student: str) -> set[str]:
    """In lower case. An LMS lists several in one cell, as in "A, B and C"."""
    cell = section_of(facts, student).casefold()
    return {cell, *re.split(r", (?:and )?| and ", cell)}


def moment(time: datetime | None, zone: ZoneInfo | None) -> datetime | None:
    """A time as it was written, in UTC. It is None if that takes a zone which the course has not set."""
    if time is None or not (time.tzinfo or zone):
        return None
    # In the hour that is there twice when the clocks go back, the student gets the earlier one.
    return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC)
