"""Every attempt that has been collected for an assignment, and the order in which they count.

Times are kept as they came. So neither the order of the downloads nor a later change of deadline, time zone
or team can leave the wrong attempt counting.
"""

import shutil
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path

from autograder import stored
from autograder.course import Course
from autograder.grading import lateness
from autograder.lms.roster import teams_in


@dataclass(frozen=True)
class Attempt:
    student: str
    digest: str  # of its files, with their names
    content: str  # alike for the same work, whatever its notebooks are called
    plain: bool = False  # it came in a folder of the instructor's, so it may be a correction
    sent: str = ""  # the time by the LMS's word, which may lack a zone
    stamped: str = ""  # the time in a timestamp.txt
    given: str = ""  # the time that the instructor gave
    team: str = ""  # if it came under the team's name
    upload: int = 0  # Canvas's number for its last file
    prefix: str = ""  # how the LMS starts the names of its files
    late: bool = False  # by the LMS's word
    number: int = 0  # of its folder

    @property
    def time(self) -> datetime | None:
        written = self.given or self.sent or self.stamped
        return datetime.fromisoformat(written) if written else None

    def is_also(self, new: "Attempt") -> bool:
        """Whether this is the same work, and not sent again at another time."""
        if new.sent:
            same_time = new.sent == self.sent or not (self.sent or self.stamped)
        else:
            same_time = not self.sent or new.plain == self.plain
        return (self.student, self.digest) == (new.student, new.digest) and same_time

    def updated(self, new: "Attempt") -> "Attempt":
        return replace(
            self if 0 < new.upload < self.upload else new,
            plain=self.plain and new.plain,
            sent=new.sent or self.sent,
            stamped=new.stamped or self.stamped,
            given=new.given or self.given,
            late=self.late and (new.late or not new.upload),  # the same work again is no later
            number=self.number,
        )


class Ledger:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self._home = course.state / "attempts" / assignment
        data = stored.load(self._home / "ledger.json")
        self.attempts = [Attempt(**each) for each in data.get("attempts", [])]  # in the order of collection
        self.placed: dict[str, dict[str, str]] = data.get("placed", {})  # what each hand-in was made from
        self._follow_teams()

    def save(self) -> None:
        stored.save(
            self._home / "ledger.json", {"attempts": list(map(asdict, self.attempts)), "placed": self.placed}
        )

    def folder(self, attempt: Attempt) -> Path:
        return self._home / str(attempt.number)

    def add(self, new: Attempt, files: Path) -> Attempt:
        """Keep an attempt. One that is known only has its details updated."""
        mates = [each.student for each in self.attempts if new.team and each.team == new.team]
        new = replace(new, student=mates[0] if mates else new.student)
        for place, old in enumerate(self.attempts):
            if old.is_also(new):
                self.attempts[place] = known = old.updated(new)
                since = [each for each in self.attempts[place + 1 :] if each.student == new.student]
                # A return to earlier work is heeded, but a second collection must not undo a correction.
                back_in_lms = not (new.plain or new.upload) and any(not each.plain for each in since)
                if not known.time and (back_in_lms or new.plain != old.plain):
                    self.attempts.append(self.attempts.pop(place))
                return known
        self.attempts.append(new := self.with_files(new, files))
        return new

    def with_files(self, attempt: Attempt, files: Path) -> Attempt:
        """The attempt with a new folder, which holds a copy of these files."""
        numbers = [int(path.name) for path in self._home.glob("[0-9]*")]
        attempt = replace(attempt, number=max(numbers, default=0) + 1)
        shutil.copytree(files, self.folder(attempt), symlinks=True)
        return attempt

    def ranked(self, student: str) -> list[Attempt]:
        """The attempts from before the cutoff, or all if there are none such, the last first."""
        own = [each for each in self.attempts if each.student == student]
        return self._history([each for each in own if not self.too_late(each)] or own)[::-1]

    def follows_a_late_one(self, student: str) -> bool:
        """Whether an attempt was late, unless Canvas, which flags its own, gave the last one."""
        own = lateness.deadlines(self.course, self.assignment, student)
        return not any(each.upload for each in self.ranked(student)[:1]) and any(
            lateness.penalty(own, lateness.moment(each.time, self.course))[0] if each.time else each.late
            for each in self._history([each for each in self.attempts if each.student == student])
        )

    def too_late(self, attempt: Attempt) -> bool:
        own = lateness.deadlines(self.course, self.assignment, attempt.student)
        return lateness.is_past_cutoff(own, lateness.moment(attempt.time, self.course))

    def _history(self, attempts: list[Attempt]) -> list[Attempt]:
        """In order of time, without repeats. One with no time comes after those collected before it."""
        attempts = _in_order(attempts, [each.upload for each in attempts])
        # A time that excuses an attempt must not move it, or its correction, behind an earlier one.
        sent = {each.time: each.sent for each in attempts if each.sent}
        written = [each.sent or sent.get(each.time) for each in attempts]
        times = [
            datetime.fromisoformat(text) if text else each.time
            for each, text in zip(attempts, written, strict=True)
        ]
        kept: list[Attempt] = []
        for each in _in_order(attempts, list(map(self._seconds, times))):
            if each.given or not _repeats(each, kept):
                kept.append(each)
        return kept

    def _seconds(self, time: datetime | None) -> float:
        return (lateness.moment(time, self.course) or time.replace(tzinfo=UTC)).timestamp() if time else 0

    def _follow_teams(self) -> None:
        """A team's work is filed under one member. If that member leaves, it stays with the team."""
        teams = teams_in(self.course, self.assignment)
        self.attempts = [
            replace(each, student=members[0]) if each.student not in members else each
            for each in self.attempts
            for members in [teams.get(each.team, (each.student,))]
        ]


def _repeats(attempt: Attempt, before: list[Attempt]) -> bool:
    """Whether it is the same work again. A correction may do no more than rename a file."""
    if attempt.plain:
        return any(each.digest == attempt.digest for each in before[-1:])
    sent_last = [each for each in before if not each.plain][-1:]
    return any(each.content == attempt.content for each in before[-1:] + sent_last)


def _in_order(attempts: list[Attempt], keys: list[float]) -> list[Attempt]:
    """Sorted by the keys. An attempt whose key is 0 stays behind all that are ahead of it now."""
    filled = [key or highest for key, highest in zip(keys, accumulate(keys, max), strict=True)]
    return [attempts[place] for place in sorted(range(len(attempts)), key=filled.__getitem__)]
