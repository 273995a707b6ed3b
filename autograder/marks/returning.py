"""Marks that have gone out to an LMS or to the student. One that has does not fall until a person agrees."""

from autograder.course.digests import digest
from autograder.marks.doubts import Doubt
from autograder.marks.outcome import PartyOutcome
from autograder.record.facts import Lowered, Returned, Way
from autograder.record.index import Facts


def doubt_about_fall(facts: Facts, outcome: PartyOutcome, student: str) -> Doubt | None:
    """`outcome` is the student's own, and is graded or missing."""
    name = _assignment(outcome)
    floor = _floor(facts, name, student)
    if floor is None or (outcome.mark is not None and outcome.mark >= floor):
        return None
    now = "there is no work now" if outcome.mark is None else f"it would now be {outcome.mark:g}"
    return Doubt(
        f"the mark {floor:g} was returned, and {now}",
        f"Accept that with `pegboard confirm {name} {student}`, or take "
        "back what lowered it: see `pegboard log`",
        (Lowered(assignment=name, student=student, mark=outcome.mark),),
    )


def as_returned(outcome: PartyOutcome, student: str, way: Way) -> Returned:
    """The fact to record when this student's own outcome goes out in this way."""
    cells = [(cell.cell, cell.points, cell.comment) for cell in outcome.cells]
    checks = [(check.label, check.passed) for notebook in outcome.notebooks for check in notebook.checks]
    adjustment = outcome.adjustment and (outcome.adjustment.points, outcome.adjustment.why)
    lateness = outcome.lateness.words, outcome.slip_days_left if outcome.lateness.slip_days else None
    work = [version.id for version in outcome.versions]
    details = digest([repr([work, cells, checks, lateness, outcome.quiz, adjustment])])[:16]
    return Returned(
        assignment=_assignment(outcome),
        student=student,
        way=way,
        mark=outcome.mark,
        details="" if way == "file" else details,
    )


def as_cleared(assignment: str, student: str) -> Returned:
    """The fact to record when the teacher is told to clear a student's mark in the LMS."""
    return Returned(assignment=assignment, student=student, way="file", mark=None, is_cleared=True)


def is_news(facts: Facts, fact: Returned) -> bool:
    """Whether it differs from what last went out, or from the last that was not undone."""
    standing = facts.about(Returned, fact.assignment, [fact.student])
    for earlier in standing, facts.ever_returned(fact.assignment, fact.student):
        if fact.way == "file":  # it goes where a post goes too, and finds its student by their id
            last = [each for each in earlier.values() if each.way != "feedback"][-1:]
            last = [each.model_copy(update={"way": "file", "details": ""}) for each in last]
        else:
            last = [each for each in earlier.values() if each.way == fact.way][-1:]
            last = [each.model_copy(update={"student": fact.student}) for each in last]
        if last != [fact]:
            return True
    return False


def sent_to_lms(facts: Facts, assignment: str, student: str) -> list[Returned]:
    """The earliest first."""
    return [each for each in facts.ever_returned(assignment, student).values() if each.way != "feedback"]


def is_worth_recording(facts: Facts, fact: Returned) -> bool:
    return is_news(facts, fact) or fact.mark not in (None, _floor(facts, fact.assignment, fact.student))


def _floor(facts: Facts, assignment: str, student: str) -> float | None:
    """The mark that was last returned, or that a person has accepted since. An excuse leaves it as it is."""
    returned = facts.about(Returned, assignment, [student]).items()
    said: dict[int, Returned | Lowered] = {number: each for number, each in returned if each.mark is not None}
    said |= facts.about(Lowered, assignment, [student])
    return said[max(said)].mark if said else None


def _assignment(outcome: PartyOutcome) -> str:
    assert outcome.history
    return outcome.history.assignment.name
