"""Puts one student's hand-in in place, unless the one that is there counts instead."""

import shutil
from datetime import datetime
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.grading import gradebook, lateness
from autograder.grading.handins import Handin
from autograder.grading.records import work_digest
from autograder.lms.archives import free_name
from autograder.lms.attempts import Times, assemble
from autograder.lms.download import File
from autograder.lms.receipts import Receipts
from autograder.settings import parse_time

KEPT = "kept as they were"


def place(
    book: Gradebook,
    receipts: Receipts,
    handin: Handin,
    files: list[File],
    scratch: Path,
    given: datetime | None,
) -> str:
    """Say what came of it. A time that the instructor has `given` stands for all of the download's."""
    before, times = handin.time(), assemble(handin, files, scratch)
    times = Times(given, [], times.every) if given else times
    outcome = _outcome(handin, scratch, times.counted)
    placed = [file for file in files if file.fate == "placed"]
    if outcome == KEPT:
        for file in placed:
            file.settle("ignored", "the hand-in that was collected before counts")
    else:
        if outcome != "unchanged":
            _swap(book, handin, scratch)
        if times.counted:
            _stamp(handin, times.counted)
        receipts.prefixes[handin.student] = max((file.origin.prefix for file in placed), default="")
        receipts.late = [each for each in receipts.late if each != handin.student]
        receipts.late += [handin.student] if any(file.origin.late for file in placed) else []
    _note_attempts(receipts, handin, times, {"replaced": before, KEPT: times.counted}.get(outcome))
    return outcome


def _outcome(handin: Handin, folder: Path, time: datetime | None) -> str:
    if not handin.folder().is_dir():
        return "new"
    own = lateness.deadlines(handin.course, handin.assignment, handin.student)
    old, new = handin.time(), lateness.moment(time, handin.course)
    if work_digest(handin.folder()) != work_digest(folder):
        return KEPT if old and new and lateness.outranks(own, old, new) else "replaced"
    # The same work may come with a corrected time, but a copy that was sent too late must not void it.
    voids = old and lateness.is_past_cutoff(own, new) and not lateness.is_past_cutoff(own, old)
    return KEPT if voids else "unchanged"


def _swap(book: Gradebook, handin: Handin, folder: Path) -> None:
    target = handin.folder()
    gradebook.forget(handin.course, book, handin.assignment, [handin.student])
    shutil.rmtree(handin.folder("autograded"), ignore_errors=True)
    if target.is_dir():
        keep = free_name(handin.folder("replaced") / "hand-in")
        keep.parent.mkdir(parents=True, exist_ok=True)
        target.rename(keep)
    target.parent.mkdir(parents=True, exist_ok=True)
    folder.rename(target)


def _stamp(handin: Handin, time: datetime) -> None:
    """In UTC or, until the course has a time zone, as the LMS gave it."""
    path, moment = handin.folder() / "timestamp.txt", lateness.moment(time, handin.course)
    path.unlink(missing_ok=True)
    path.write_text(f"{moment or time:%Y-%m-%d %H:%M:%S.%f}" + " UTC" * bool(moment), encoding="ascii")


def _note_attempts(receipts: Receipts, handin: Handin, times: Times, displaced: datetime | None) -> None:
    """Keep the times of attempts that don't count, in case a change of deadline makes one of them count."""

    def comparable(*some: datetime | None) -> set[datetime]:
        return {lateness.moment(time, handin.course) or time for time in some if time}

    known = comparable(*map(parse_time, receipts.passed_over.get(handin.student, [])))
    known = known - comparable(times.counted, *times.every) | comparable(displaced, *times.passed_over)
    receipts.passed_over[handin.student] = sorted(time.isoformat() for time in known)
