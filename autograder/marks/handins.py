"""A party's hand-ins, with the staff's corrections and times, in the order in which they were sent."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import accumulate
from typing import cast
from zoneinfo import ZoneInfo

from autograder.lms.dates import stamped_time
from autograder.marks.assignment import Assignment
from autograder.marks.lateness import moment
from autograder.marks.placing import placement
from autograder.marks.teams import Party
from autograder.record.facts import Claim, Confirmed, Corrected, Received, Retimed
from autograder.record.index import Facts
from autograder.record.versions import Files, Version


@dataclass(frozen=True)
class HandIn:
    number: int
    received: Received
    sender: str  # by the roster as it is now
    versions: dict[str, Version]  # as corrected
    corrections: dict[int, Corrected]
    time: datetime | None  # in UTC
    retimings: dict[int, Retimed]
    place: float | None  # its place in the order: when it was sent, or a later time that staff gave it
    withdrawn: bool
    confirmed: dict[Claim, Confirmed]  # what staff have said of it

    @property
    def retimed(self) -> bool:
        return bool(self.retimings)

    @property
    def has_work(self) -> bool:
        return any(version.work or version.damaged for version in self.versions.values())

    @property
    def spare_files(self) -> Files:
        """The files that no notebook in this hand-in uses."""
        files, versions = dict(self.received.files), list(self.received.versions.values())
        for correction in self.corrections.values():
            files |= correction.files
            versions.append(correction.version)
        used = {content for version in versions if version.work for content in version.files.values()}
        return {path: content for path, content in files.items() if content not in used}


def handins_of(facts: Facts, assignment: Assignment, party: Party) -> list[HandIn]:
    """The earliest first. Those that were withdrawn are among them."""
    placed = placement(facts, assignment.name, assignment.has_teams)
    senders = {number: sender for sender in party.senders for number in placed.sent_by.get(sender, ())}
    received = {number: cast(Received, facts[number]) for number in senders}
    fetched = {(each.label, each.upload, each.time) for each in received.values() if not each.refusal}
    for number, each in list(received.items()):  # a failed fetch is no hand-in once a later one has worked
        if each.refusal and each.upload and (each.label, each.upload, each.time) in fetched:
            del received[number]
    corrections = {}
    for number, correction in facts.about(Corrected, assignment.name, party.senders).items():
        if correction.handin in facts.undone or not (correction.handin in received or correction.replaces):
            continue
        if correction.handin in senders.keys() - received.keys():
            continue
        if correction.handin not in received:
            received[number], senders[number] = _on_its_own(correction), facts.present_id(correction.sender)
        elif not facts.is_withdrawn(number):
            corrections[number] = correction
    versions = [each for fact in received.values() for each in fact.versions.values()] if corrections else []
    by_id = {each.id: each for each in (*versions, *(fact.version for fact in corrections.values()))}
    handins = []
    for number, fact in sorted(received.items()):
        retimings = retimings_of(facts, number, senders[number])
        given = list(retimings.values())
        last_from_a_file = [each for each in given if each.from_file][-1:]
        times = [own_time(facts, fact, senders[number], assignment.zone)]
        written = [time for time in (*times, *(each.time for each in last_from_a_file + given[-1:])) if time]
        handin = HandIn(
            number,
            fact,
            senders[number],
            _corrected(number, fact, corrections, by_id),
            {each: correction for each, correction in corrections.items() if correction.handin == number},
            time=moment(written[-1], assignment.zone) if written else None,
            retimings=retimings,
            place=max((_seconds(each, assignment) for each in written), default=None),
            withdrawn=facts.is_withdrawn(number),
            confirmed={
                each.claim: each
                for said, each in facts.find(Confirmed, (number,)).items()
                if each.claim != "past the cutoff" or said > max(retimings, default=0)
            },
        )
        handins.append(handin)
    return _with_consistent_times(_in_order(handins))


def copies_of(facts: Facts, fact: Received) -> list[int]:
    """Canvas gives each member of a group a copy of its attempt. These are the other members' copies."""
    same_file = facts.find(Received, (fact.assignment, fact.upload)) if fact.upload else {}
    return [
        number
        for number, each in same_file.items()
        if each.label != fact.label and (each.time == fact.time or not (each.time and fact.time))
    ]


def own_time(facts: Facts, fact: Received, sender: str, zone: ZoneInfo | None) -> datetime | None:
    """The time that came with a hand-in, as it was written."""
    if fact.time_is_senders and _is_another(facts, fact.sender, sender):
        return None
    return fact.time or (stamped_time(fact.unreadable_time, zone) if fact.unreadable_time else None)


def retimings_of(facts: Facts, handin: int, sender: str) -> dict[int, Retimed]:
    """A time that was given for one student says nothing of work that turns out to be another's."""
    return {
        number: each
        for number, each in facts.find(Retimed, (handin,)).items()
        if not facts.is_withdrawn(number) and not _is_another(facts, each.sender, sender)
    }


def _is_another(facts: Facts, name: str, sender: str) -> bool:
    student = facts.present_id(name)
    return student != sender and student in facts.students


def order_is_known(one: HandIn, other: HandIn) -> bool:
    if one.received.upload and other.received.upload:
        return True
    if one.place and other.place and (one.place, one.time) != (other.place, other.time):
        return True
    last = max(one, other, key=lambda each: each.number)
    if one.place and other.place and not last.received.plain:
        return False  # an LMS gives new work a new time, so this one is from an old table
    return not one.received.download or one.received.download != other.received.download


def _on_its_own(correction: Corrected) -> Received:
    """A correction stays with its sender. If what it corrected is now another party's, it has no time."""
    return Received(
        assignment=correction.assignment,
        sender=correction.sender,
        files=correction.version.files,
        versions={correction.version.notebook: correction.version},
        late=True,
        plain=True,
    )


def _corrected(
    number: int, fact: Received, corrections: dict[int, Corrected], by_id: dict[str, Version]
) -> dict[str, Version]:
    """A correction also applies to every copy of what it corrects, so sending that again does not undo it."""
    versions = dict(fact.versions)
    for correction in corrections.values():
        name = correction.version.notebook
        own, replaced = versions.get(name), by_id.get(correction.replaces)
        is_copy = own and replaced and own.files and not own.untouched and own.adds_nothing_to(replaced)
        if correction.handin == number or is_copy:
            versions[name] = correction.version
    return versions


def _in_order(handins: list[HandIn]) -> list[HandIn]:
    """By time. One with no time comes after all that were collected before it."""
    latest_so_far = accumulate((each.place or 0 for each in handins), max)
    keys = {}
    for handin, latest in zip(handins, latest_so_far, strict=True):
        time = handin.time.timestamp() if handin.time else 0
        keys[handin.number] = (handin.place, time) if handin.place else (latest, float("inf"))
    ordered = sorted(handins, key=lambda each: keys[each.number])
    # Canvas's zip gives no times, but it numbers its uploads. Among themselves, they go by those numbers.
    canvas = [each for each in ordered if each.received.upload]
    if all(each.received.time for each in canvas):
        return ordered
    by_number = iter(sorted(canvas, key=lambda each: (each.received.upload, each.received.late)))
    return [next(by_number) if each.received.upload else each for each in ordered]


def _with_consistent_times(handins: list[HandIn]) -> list[HandIn]:
    """When staff move a hand-in's time back, those that came before it move back with it."""
    consistent, limit = [], None
    for handin in reversed(handins):
        if handin.time and limit and handin.time > limit:
            handin = replace(handin, time=limit)
        if handin.time and handin.retimed and not handin.withdrawn:
            limit = handin.time
        consistent.append(handin)
    return consistent[::-1]


def _seconds(time: datetime, assignment: Assignment) -> float:
    """A time as a number for sorting. One with no zone is read as UTC."""
    return (moment(time, assignment.zone) or time.replace(tzinfo=UTC)).timestamp()
