"""Slip days: each student's free late days. They go to assignments in the order of their due times."""

from autograder.marks.assignment import Assignment
from autograder.marks.doubts import Doubt, doubt_about_time, doubt_about_work, doubts_about_handins
from autograder.marks.history import History, history_of
from autograder.marks.parties import parties
from autograder.record.facts import Excused
from autograder.record.index import Facts


def slip_days_left(facts: Facts, assignment: Assignment, student: str) -> tuple[int, Doubt | None]:
    """How many the earlier assignments have left for this one, and why that is not certain, if so."""
    left, doubt = assignment.slip_days, None
    for earlier in assignment.earlier:
        if not left or is_excused(facts, earlier.name, student):
            continue
        history = _histories(facts, earlier)[student]
        if any(
            [
                *doubts_about_handins(facts, history),
                doubt_about_work(history),
                doubt_about_time(facts, history),
            ]
        ):
            doubt = doubt or Doubt(
                f"how many slip days {student} has left depends on {earlier.name}, which needs attention",
                f"See `pegboard status {earlier.name} --student {student}`",
            )
        left -= history.lateness(left).slip_days
    return left, doubt


def is_excused(facts: Facts, assignment: str, student: str) -> bool:
    excused = facts.last(Excused, assignment, student)
    return bool(excused and not excused.undone)


def _histories(facts: Facts, assignment: Assignment) -> dict[str, History]:
    """By student."""

    def work_out() -> dict[str, History]:
        found = [history_of(facts, assignment, party) for party in parties(facts, assignment)]
        return {member: history for history in found for member in history.party.members}

    # The histories hold the assignment, so no other object can have its id while they are remembered.
    return facts.remember((History, id(assignment)), work_out)
