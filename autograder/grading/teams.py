"""Whose hand-in counts for whom. In a team assignment, the team's last hand-in counts for each member."""

from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from autograder.course import Course
from autograder.grading import lateness
from autograder.grading.handins import Handin, look_through
from autograder.grading.records import content_digest
from autograder.lms.history import History
from autograder.lms.ledger import Ledger
from autograder.lms.roster import teams_in


def counted(course: Course, assignment: str) -> dict[str, list[Handin]]:
    """For each student with a hand-in, the one that counts. Where that can't be told, all that might."""
    teams = teams_in(course, assignment)
    by_team = defaultdict[tuple[str, ...], list[Handin]](list)
    for student in course.handed_in(assignment):
        members = next((each for each in teams.values() if student in each), (student,))
        by_team[members].append(Handin(course, assignment, student))
    history = History(Ledger(course, assignment))
    last = {members: _last(found, history) for members, found in by_team.items()}
    return {student: last[members] for members in last for student in members}


def _last(handins: list[Handin], history: History) -> list[Handin]:
    if len(handins) == 1:
        return handins
    sender, certain = history.last_sender([each.student for each in handins])
    if certain or (sender and len({content_digest(each.folder()) for each in handins}) == 1):
        return [each for each in handins if each.student == sender]
    return _last_as_they_lie(handins)


def _last_as_they_lie(handins: list[Handin]) -> list[Handin]:
    """By the folders alone, for work that only Formgrader has collected or that lacks a time."""
    with_work = [
        each for each in handins if look_through(each.folder(), each.course, each.assignment).may_hold_work
    ]
    handins = with_work or handins
    own = lateness.deadlines(handins[0].course, handins[0].assignment, handins[0].student)
    times: dict[Handin, datetime | None] = dict.fromkeys(handins)
    for each in handins:
        with suppress(ValueError):  # a time that can't be read is a matter for this team alone
            times[each] = each.time()
    versions: dict[str, Handin] = {}
    for each in sorted(handins, key=lambda each: (times[each] is None, str(times[each]))):
        versions.setdefault(content_digest(each.folder()), each)  # the same work again is no later hand-in
    if not all(times[each] for each in versions.values()):
        return list(versions.values())
    in_time = [each for each in versions.values() if not lateness.is_past_cutoff(own, times[each])]
    return (in_time or list(versions.values()))[-1:]
