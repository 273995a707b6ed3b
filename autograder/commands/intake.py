"""Describes handed-in files as facts. It decides only whether the record has them already."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.commands.replacement import replacement
from autograder.course import Course, clock
from autograder.lms.directory import Directory
from autograder.lms.download import File
from autograder.lms.system import Label
from autograder.lms.uploads import Upload, uploads_in
from autograder.marks.assignment import Assignment
from autograder.marks.handins import HandIn, own_time, retimings_of
from autograder.marks.history import History, history_of
from autograder.marks.lateness import moment
from autograder.marks.parties import Party, parties
from autograder.marks.placing import directory_of, id_of, placement
from autograder.notebooks.cells import Notebook
from autograder.notebooks.files import SECRET
from autograder.notebooks.handed_out import HandedOut
from autograder.notebooks.released import released_notebooks
from autograder.record.facts import Collected, Corrected, Received, Retimed, Withdrawn
from autograder.record.store import Record
from autograder.record.versions import Files, Version, versions_in


@dataclass
class Delivery:
    """One hand-in of a download."""

    received: Received
    files: list[File] = field(default_factory=list)
    given: datetime | None = None  # a time that the instructor gave it
    number: int = 0  # in the record, once it is taken in


def examine(
    course: Course,
    assignment: str,
    released: dict[str, Notebook],
    folder: Path,
    handed_out: HandedOut | None = None,
) -> dict[str, Version]:
    """The versions in a folder. An ordinary nbgrader assignment's hidden tests may use any file in it."""
    handed_out = handed_out or HandedOut(course.root / "assignments")
    return versions_in(folder, released, handed_out, uses_all=not course.graders(assignment).is_dir())


class Intake:
    """Takes in files for one assignment, with the roster and the teams as they are when it is first asked."""

    def __init__(self, course: Course, record: Record, name: str) -> None:
        self.course, self.record, self.facts = course, record, record.facts
        self.released = released_notebooks(course, name)
        self.assignment = Assignment.of(name, self.released, course.settings)
        self._handed_out = HandedOut(course.root / "assignments")

    @cached_property
    def directory(self) -> Directory:
        return directory_of(self.facts, self.assignment.name, self.assignment.has_teams)

    @cached_property
    def parties(self) -> dict[str, Party]:
        """Each party under its own id, and under each member's."""
        return {sender: party for party in parties(self.facts, self.assignment) for sender in party.senders}

    def party(self, sender: str) -> Party:
        return self.parties.get(sender, Party(sender, sender, (sender,)))

    def history(self, sender: str) -> History:
        return history_of(self.facts, self.assignment, self.party(sender))

    def examine(self, folder: Path) -> dict[str, Version]:
        return examine(self.course, self.assignment.name, self.released, folder, self._handed_out)

    def examine_stored(self, files: Files) -> dict[str, Version]:
        with tempfile.TemporaryDirectory(dir=self.course.scratch) as scratch:
            return self.examine(self.record.write_out(files, Path(scratch)))

    def read(self, folder: Path, sender: str, **details: Any) -> Received:
        """Store a folder's files, and describe them. The `details` are further fields of the fact."""
        secret, party = folder / SECRET, self.party(sender)
        has_secret = secret.is_file() and not secret.is_symlink()
        unread = {name: Version(notebook=name, damaged=True) for name in self.released}
        return Received(
            assignment=self.assignment.name,
            sender=sender,
            files=self.record.keep(folder),
            versions=unread if details.get("refusal") else self.examine(folder),
            members=party.members if party.is_team and party.id == sender else (),
            secret=secret.read_text(encoding="utf-8", errors="replace")[:1000] if has_secret else "",
            **details,
        )

    def deliveries(self, files: list[File], download: str, scratch: Path) -> list[Delivery]:
        """Store the hand-ins among a download's files, also those whose labels fit nobody as yet."""
        by_label = defaultdict[Label, list[File]](list)
        for file in files:
            if file.label:
                by_label[file.label].append(file)
        found, now = [], clock.now()
        for number, (label, own) in enumerate(by_label.items()):
            sender, misfit = own[0].sender, own[0].detail
            for upload in uploads_in(own, scratch / str(number)):
                details = {"label": label, "download": download, "collected": now, **_what_is_said_of(upload)}
                received = self.read(
                    upload.folder, id_of(sender, self.directory) if sender else "", **details
                )
                found.append(Delivery(received, upload.files))
            for file in own if not sender else ():
                file.settle("not placed", misfit)
        return found

    def take(self, deliveries: list[Delivery], download: str, files: list[File]) -> None:
        """Record one download. Each delivery gets its number, which is an old one if it is nothing new."""
        name = self.assignment.name
        senders = placement(self.facts, name, self.assignment.has_teams).sender
        for delivery in deliveries:
            delivery.number = self._known(delivery, senders)
        self._withdraw_misplaced([each.received for each in deliveries if not each.number])
        for delivery in deliveries:
            delivery.number = delivery.number or self.record.add(delivery.received)
            if delivery.given:
                self._give_time(delivery.number, delivery.given, delivery.received.sender)
        unplaced = tuple(str(file.name) for file in files if file.fate == "not placed" and not file.label)
        handins = tuple(each.number for each in deliveries)
        self.record.add(Collected(assignment=name, download=download, unplaced=unplaced, handins=handins))

    def correct(self, new: Received, handin: HandIn | None = None) -> bool:
        """Put files in the place of those that count, or of one hand-in's. Return whether any is of use."""
        is_of_use = False
        for name, (version, target) in self.history(new.sender).counted.items():
            if handin:
                version, target = handin.versions.get(name, Version(notebook=name)), handin
            if result := replacement(version, new, self.examine_stored):
                is_of_use = True
                if result != version:
                    self.record.add(
                        Corrected(
                            assignment=new.assignment,
                            sender=target.sender,
                            files=new.files,
                            handin=target.number,
                            replaces=version.id,
                            version=result,
                        )
                    )
        return is_of_use

    def _withdraw_misplaced(self, new: list[Received]) -> None:
        """A migrated hand-in has no label, so it is withdrawn when it is collected again as another's."""
        by_prefix = {each.prefix: each for each in new if each.prefix and each.sender}
        for number, old in self.facts.received(self.assignment.name).items():
            again = None if old.label else by_prefix.get(old.prefix)
            if again and again.files == old.files and again.sender != self.facts.present_id(old.sender):
                self.record.add(Withdrawn(handin=number))

    def _give_time(self, number: int, time: datetime, sender: str) -> None:
        """A file of times that is used again does not undo what `pegboard retime` has set since."""
        from_files = [
            each.time for each in retimings_of(self.facts, number, sender).values() if each.from_file
        ]
        if self._moment(time) not in map(self._moment, self._times(number, sender)[-1:] + from_files[-1:]):
            self.record.add(Retimed(handin=number, time=time, sender=sender, from_file=True))

    def _known(self, delivery: Delivery, senders: dict[int, str]) -> int:
        """The hand-in that these very files came as before, or 0 if they are new or are being sent anew."""
        new = delivery.received
        keys = [new.lookups()[-1], *((new.assignment, each) for each in self.facts.ids_of(new.sender))]
        earlier = {
            number: each
            for number, each in self.facts.find(Received, *keys).items()
            if each.plain == new.plain
            and (senders.get(number) == new.sender or (new.label and each.label == new.label))
        }
        same = [number for number, each in earlier.items() if _is_same(each, new)]
        if not same:
            return 0
        latest = max(earlier)
        if new.time:
            for number in same:
                if self._moment(new.time) in map(self._moment, self._times(number, new.sender)):
                    return number
            if latest != same[-1] or self._times(latest, new.sender):
                return 0
            sender = new.sender if new.time_is_senders else ""
            self.record.add(Retimed(handin=latest, time=new.time, sender=sender, from_file=True))
            return latest
        # With neither a time nor a number, earlier files in a fresh download may be a return to them.
        was_collected = self.facts.find(Collected, (new.assignment, new.download))
        is_fresh = not (new.upload or new.unreadable_time or delivery.given or was_collected)
        return 0 if is_fresh and same[-1] != latest else same[-1]

    def _times(self, number: int, sender: str) -> list[datetime]:
        """Every time that a hand-in has had."""
        sent = self.facts[number]
        own = own_time(self.facts, sent, sender, self.assignment.zone) if isinstance(sent, Received) else None
        return [
            *filter(None, [own]),
            *(each.time for each in retimings_of(self.facts, number, sender).values()),
        ]

    def _moment(self, time: datetime) -> datetime:
        return moment(time, self.assignment.zone) or time


def _is_same(old: Received, new: Received) -> bool:
    """Whether the same files were sent in the same way. An LMS's late flag says nothing beside its time."""
    fields = ["files", "upload", "refusal", "unreadable_time", *([] if new.time else ["late"])]
    is_active_again = new.later_attempts - old.later_attempts
    return all(getattr(old, each) == getattr(new, each) for each in fields) and not is_active_again


def _what_is_said_of(upload: Upload) -> dict[str, Any]:
    origin = upload.origin
    copied = (
        "time",
        "unreadable_time",
        "late",
        "not_late",
        "only_latest",
        "other_attempts",
        "upload",
        "prefix",
    )
    return {name: getattr(origin, name) for name in copied} | {
        "refusal": upload.refusal,
        "plain": origin.layout == "folder",
        "prefixed": origin.inside.name if origin.upload else "",
    }
