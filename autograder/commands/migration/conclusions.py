"""Writes down as facts what formats 1 and 2 concluded by rules that no longer hold."""

from autograder.marks.assignment import Assignment
from autograder.marks.handins import HandIn
from autograder.marks.history import History, history_of
from autograder.marks.lateness import Deadline
from autograder.marks.parties import parties
from autograder.record.facts import Confirmed
from autograder.record.store import Record


def old_deadline(assignment: Assignment, members: tuple[str, ...]) -> Deadline:
    """An extension moved the cutoff only if it reached past that, and then only as far as itself."""
    terms, due, cutoff = assignment.terms, assignment.terms.due, assignment.terms.cutoff
    if extensions := [terms.extensions[member] for member in members if member in terms.extensions]:
        due = max(extensions)
        cutoff = cutoff and max(cutoff, due)
    return Deadline(due, cutoff, assignment.grace, terms.late_penalty)


def add_conclusions_on_times(record: Record, assignment: Assignment) -> list[str]:
    """Work with no time was taken as on time, and some work was past a cutoff that is later now.

    Return the parties who have work of the second kind.
    """
    facts, cut_off = [], []
    for party in parties(record.facts, assignment):
        history, old = history_of(record.facts, assignment, party), old_deadline(assignment, party.members)
        for handin in history.handins:
            if old.is_past_cutoff(handin.time) and not history.deadline.is_past_cutoff(handin.time):
                facts.append(
                    Confirmed(handin=handin.number, claim="past the cutoff", cutoff=history.deadline.cutoff)
                )
                cut_off.append(party.id)
            elif _was_taken_as_on_time(history, handin, old):
                facts.append(Confirmed(handin=handin.number, claim="on time"))
    for fact in facts:
        record.add(fact)
    return list(dict.fromkeys(cut_off))


def _was_taken_as_on_time(history: History, handin: HandIn, deadline: Deadline) -> bool:
    """It was, unless there was a sign that it was late which the time of a later hand-in did not settle."""
    received = handin.received
    if handin.place:  # its time was believed over the LMS's flag
        return received.late and deadline.is_met(handin.time)
    if received.unreadable_time is not None:
        return False
    for later in history.handins[history.handins.index(handin) + 1 :]:
        is_later = bool(received.upload and later.received.upload) or not received.late
        is_excused = deadline.is_met(later.time) and later.retimed
        if is_later and later.time and not later.withdrawn and (later in history.counting or is_excused):
            return True
    if received.late or received.upload:
        return not received.late
    standing = [each for each in history.handins if each.has_work and not each.withdrawn]
    return not any(not deadline.is_met(each.time) if each.time else each.received.late for each in standing)
