"""Which version of each notebook counts for a party, and how late that is."""

import posixpath
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from autograder.marks.assignment import Assignment
from autograder.marks.handins import HandIn, handins_of
from autograder.marks.lateness import Deadline, Lateness, deadline_of
from autograder.marks.teams import Party
from autograder.record.index import Facts
from autograder.record.versions import Files, Version


class Counted(NamedTuple):
    """The version of a notebook that counts, and the hand-in that brought it."""

    version: Version
    handin: HandIn


@dataclass(frozen=True)
class History:
    assignment: Assignment
    party: Party
    deadline: Deadline
    handins: list[HandIn]  # all of them, the earliest first
    eligible: list[HandIn]  # those that are neither withdrawn nor past the cutoff
    counted: dict[str, Counted]  # by notebook; empty if nothing was handed in

    @cached_property
    def counting(self) -> list[HandIn]:
        """The hand-ins that the work comes from, the earliest first."""
        numbers = {each.handin.number for each in self.counted.values()}
        return [each for each in self.eligible if each.number in numbers]

    def lateness(self, slip_days: int = 0) -> Lateness:
        """`slip_days` is how many the student has left. None is spent on a hand-in with no work."""
        time = max((each.time for each in self.counting if each.time), default=None)
        if any(is_past_cutoff(each, self.deadline) for each in self.counting):
            return self.deadline.past_cutoff(time)
        versions = [each.version for each in self.counted.values()]
        has_work = any(each.damaged or (each.work and not each.untouched) for each in versions)
        return self.deadline.lateness(time, slip_days if has_work else 0)


def is_past_cutoff(handin: HandIn, deadline: Deadline) -> bool:
    """By its time, or by what staff said of it under this same cutoff."""
    said = handin.confirmed.get("past the cutoff")
    return deadline.is_past_cutoff(handin.time) or bool(said and said.cutoff == deadline.cutoff)


def history_of(facts: Facts, assignment: Assignment, party: Party) -> History:
    """Work from after the cutoff counts, and earns nothing, only if there is none from before it."""
    handins = handins_of(facts, assignment, party)
    deadline = deadline_of(facts, assignment, (*party.members, *party.dropped))
    standing = [each for each in handins if not each.withdrawn]
    in_time = [each for each in standing if not is_past_cutoff(each, deadline)]
    eligible = in_time if any(each.has_work for each in in_time) else standing
    counted: dict[str, Counted] = {}
    for handin in eligible:
        for name in assignment.points:
            before = counted[name].version if name in counted else None
            if version := _new_version(before, handin.versions.get(name), handin):
                counted[name] = Counted(version, handin)
    if eligible:
        # A notebook that nobody worked on is taken as the hand-ins that count have it, and makes nobody late.
        counting = [each for each in eligible if any(each is used.handin for used in counted.values())]
        counting = counting or [each for each in eligible if each.has_work][:1] or eligible[-1:]
        counted = {name: counted.get(name) or _blank(name, counting) for name in assignment.points}
    return History(assignment, party, deadline, handins, eligible, counted)


def _blank(name: str, handins: list[HandIn]) -> Counted:
    """The first untouched copy of a notebook in these hand-ins, or else its absence from the last."""
    for handin in handins:
        if name in handin.versions and handin.versions[name].untouched:
            return Counted(handin.versions[name], handin)
    return Counted(Version(notebook=name), handins[-1])


def _new_version(before: Version | None, sent: Version | None, handin: HandIn) -> Version | None:
    """What a hand-in makes of one notebook, or None if it leaves that as it was."""
    if sent is None or sent.untouched:
        return None
    if before and before.work and sent.work and _file_names(sent.work) <= _file_names(before.others):
        return _with_newer_files(before, sent.work)  # such as lingo_helpers.py, which only its name made work
    if sent.work or sent.damaged:  # a damaged file may be this notebook, so no earlier version stands in
        return None if before and before.damaged == sent.damaged and sent.adds_nothing_to(before) else sent
    if before and before.work:
        return _with_newer_files(before, handin.spare_files)
    is_news = bool(sent.others) and not (before and (before.damaged or sent.adds_nothing_to(before)))
    return sent if is_news else None


def _file_names(files: Files) -> set[str]:
    return set(map(posixpath.basename, files))


def _with_newer_files(version: Version, files: Files) -> Version | None:
    """A hand-in that lacks the notebook may still bring a newer copy of a file that the notebook uses."""
    newer = {posixpath.basename(path): content for path, content in files.items()}
    others = {path: newer.get(posixpath.basename(path), content) for path, content in version.others.items()}
    return (
        None
        if others == version.others
        else Version(notebook=version.notebook, work=version.work, others=others)
    )
