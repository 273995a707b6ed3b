"""The order in which a student's attempts count. A team has one history, whoever sent each attempt."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import accumulate

from autograder.grading import lateness
from autograder.lms.ledger import Attempt, Ledger
from autograder.lms.repeats import Comparer


class History:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.course, self.assignment = ledger, ledger.course, ledger.assignment
        self._comparer = Comparer(ledger)

    def ranked(self, student: str) -> list[Attempt]:
        """The student's attempt that counts, and then the team's others, the last first."""
        if not (own := self.ledger.attempts_of([student])):
            return []
        team = self._counting(self.ledger.of_the_team(student))
        first = team[0] if team[0].student == student else self._counting(own)[0]
        return [first, *(each for each in team if each.number != first.number)]

    def last_sender(self, members: list[str]) -> tuple[str | None, bool]:
        """Whose attempt is last, if the ledger knows all these team-mates, and whether that is certain."""
        attempts = self.ledger.attempts_of(members)
        if {each.student for each in attempts} != set(members):
            return None, False
        senders = [each.student for each in self._counting(attempts)]
        ordered = all(each.time for each in attempts) or all(each.upload for each in attempts)
        return senders[0], ordered or len(set(senders)) == 1

    def follows_a_late_one(self, student: str) -> bool:
        """Whether an attempt was late, unless Canvas, which flags its own, gave the last one."""
        own = lateness.deadlines(self.course, self.assignment, student)
        return not any(each.upload for each in self.ranked(student)[:1]) and any(
            lateness.penalty(own, lateness.moment(each.time, self.course))[0] if each.time else each.late
            for each in self._without_repeats(self.ledger.of_the_team(student))
        )

    def too_late(self, attempt: Attempt) -> bool:
        own = lateness.deadlines(self.course, self.assignment, attempt.student)
        return lateness.is_past_cutoff(own, lateness.moment(attempt.time, self.course))

    def _counting(self, attempts: list[Attempt]) -> list[Attempt]:
        """Those from before the cutoff, or all if there are none such, the last first."""
        if len(attempts) < 2:
            return attempts
        return self._without_repeats([each for each in attempts if not self.too_late(each)] or attempts)[::-1]

    def _without_repeats(self, attempts: list[Attempt]) -> list[Attempt]:
        """In order, less those that hold no work or the same again."""
        attempts = self._in_order(attempts)
        kept: list[Attempt] = []
        for each in [*filter(self._comparer.has_work, attempts)] or attempts:
            if not kept or not self._comparer.repeats(each, kept):
                kept.append(each)
            elif each.given and self._sets_the_time(each, kept):
                kept[-1] = replace(kept[-1], given=each.given)
        return kept

    def _sets_the_time(self, attempt: Attempt, before: list[Attempt]) -> bool:
        """A time that the instructor gave a repeat stands, unless a member's copy would make a team late."""
        last = before[-1]
        if all(each.student == attempt.student for each in before):
            return True
        if last.time:
            return self._seconds(attempt.time) < self._seconds(last.time)
        last = next((each for each in reversed(before) if each.upload), last)  # a correction has no number
        return last.late or not last.upload  # Canvas vouches for those that it does not call late

    def _in_order(self, attempts: list[Attempt]) -> list[Attempt]:
        """By time. One with no time comes after those collected before it."""
        attempts = _sorted(attempts, [each.upload for each in attempts])
        # A time that excuses an attempt must not move it, or its correction, behind an earlier one.
        sent = {each.time: each.sent for each in attempts if each.sent}
        written = [each.sent or sent.get(each.time) for each in attempts]
        times = [
            datetime.fromisoformat(text) if text else each.time
            for each, text in zip(attempts, written, strict=True)
        ]
        return _sorted(attempts, list(map(self._seconds, times)))

    def _seconds(self, time: datetime | None) -> float:
        return (lateness.moment(time, self.course) or time.replace(tzinfo=UTC)).timestamp() if time else 0


def _sorted(attempts: list[Attempt], keys: list[float]) -> list[Attempt]:
    """Sorted by the keys. An attempt whose key is 0 stays behind all that are ahead of it now."""
    filled = [key or highest for key, highest in zip(keys, accumulate(keys, max), strict=True)]
    return [attempts[place] for place in sorted(range(len(attempts)), key=filled.__getitem__)]
