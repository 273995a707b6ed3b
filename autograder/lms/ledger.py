"""Every attempt that has been collected for an assignment, and the order in which they count.

Times are kept as they came. So neither the order of the downloads nor a later change of deadline, time zone
or team can leave the wrong attempt counting.
"""

import shutil
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from autograder import stored
from autograder.course import Course
from autograder.grading import lateness
from autograder.lms.roster import teams_in

LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Attempt:
    student: str
    digest: str
    sent: str = ""  # the time in the LMS's file names, which may lack a zone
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
        """Keep an attempt and a copy of its files. One that is known only has its details updated."""
        mates = [each.student for each in self.attempts if new.team and each.team == new.team]
        new = replace(new, student=mates[0] if mates else new.student)
        for place, old in enumerate(self.attempts):
            if (old.student, old.digest) == (new.student, new.digest) and old.sent in ("", new.sent):
                new = replace(
                    new,
                    stamped=new.stamped or old.stamped,
                    given=new.given or old.given,
                    late=new.late and old.late,  # the same work again is no later
                    number=old.number,
                )
                del self.attempts[place]
                self.attempts.insert(place if new.time else len(self.attempts), new)
                return new
        numbers = [int(path.name) for path in self._home.glob("[0-9]*")]
        self.attempts.append(new := replace(new, number=max(numbers, default=0) + 1))
        shutil.copytree(files, self.folder(new), symlinks=True)
        return new

    def ranked(self, student: str) -> list[Attempt]:
        """The attempts from before the cutoff, or all if there are none such, the last first.

        One without a time comes after those that were collected before it. The same work again is left out.
        """
        own = [each for each in self.attempts if each.student == student]
        own = [each for each in own if not self.too_late(each)] or own
        keys, latest, upload = {}, LONG_AGO, 0
        for place, each in enumerate(own):
            # A time that excuses an attempt must not move it behind an earlier one.
            time = self._comparable(datetime.fromisoformat(each.sent) if each.sent else each.time)
            keys[each] = time or latest, each.upload or upload, place
            latest, upload = max(latest, time or latest), max(upload, each.upload)
        kept: list[Attempt] = []
        for each in sorted(own, key=keys.__getitem__):
            if each.given or not kept or kept[-1].digest != each.digest:
                kept.append(each)
        return kept[::-1]

    def too_late(self, attempt: Attempt) -> bool:
        own = lateness.deadlines(self.course, self.assignment, attempt.student)
        return lateness.is_past_cutoff(own, lateness.moment(attempt.time, self.course))

    def _comparable(self, time: datetime | None) -> datetime | None:
        return time and (lateness.moment(time, self.course) or time.replace(tzinfo=UTC))

    def _follow_teams(self) -> None:
        """A team's work is filed under one member. If that member leaves, it stays with the team."""
        teams = teams_in(self.course, self.assignment)
        self.attempts = [
            replace(each, student=members[0]) if each.student not in members else each
            for each in self.attempts
            for members in [teams.get(each.team, (each.student,))]
        ]
