"""Logs each mark that moves, whatever moved it."""

from dataclasses import dataclass

from autograder.course import Course
from autograder.course.digests import digest
from autograder.grading.results import ResultCache
from autograder.marks.assignment import due_before
from autograder.marks.moves import NO_MARK, Standing, move_of, standing_of
from autograder.marks.outcome import PartyOutcome, by_student
from autograder.record.index import Facts
from autograder.record.log import Basis, Entry, Move
from autograder.record.store import Record

GONE = "the course has no {0} now. Its hand-ins and marks are kept, and come back with that name"


@dataclass
class Cause:
    """What has moved some marks. It gets an entry in the log with the first of them, unless it has one."""

    text: str
    entry: Entry | None = None


def basis_of(course: Course, facts: Facts, results: ResultCache) -> Basis:
    settings = course.settings
    names = [results.assignment, *due_before(results.assignment, settings)]
    terms = [each.model_dump_json() for each in (settings.course, *map(settings.terms, names))]
    try:
        lesson = results.inputs if (course.state / "results" / results.assignment).is_dir() else ""
    except ValueError as error:  # such as a lost seed, which only a command that needs the results reports
        lesson = str(error)
    return Basis(max(map(facts.last_that_bears_on, names)), digest(terms), lesson)


def log_moves(
    record: Record, assignment: str, basis: Basis | None, outcomes: list[PartyOutcome], cause: Cause | None
) -> None:
    """Compare an assignment's outcomes with those that were last logged. It has no `basis` if it is gone."""
    with record.log() as log:
        old_basis = log.bases().get(assignment)
        before = {student: Standing(*each) for student, each in log.standings(assignment).items()}
        by_present_id = {record.facts.present_id(student): each for student, each in before.items()}
        by_present_id |= {student: each for student, each in before.items() if student in by_present_id}
        standings, moves = {}, list[Move]()
        for student, outcome in by_student(outcomes).items():
            old = by_present_id.pop(student, None)
            standings[student] = standing_of(outcome, old)
            moves += filter(None, [move_of(assignment, student, old, outcome, standings[student])])
        for student, old in by_present_id.items():
            why = "dropped" if student in record.facts.dropped else "no longer in the class"
            if old.shown == old.last_mark:
                moves.append(
                    Move(assignment, student, old.shown, NO_MARK, why if basis else GONE.format(assignment))
                )
        if moves:
            cause = cause or _what_changed(record, assignment, old_basis, basis)
            cause.entry = cause.entry or record.add_entry(log, cause.text)
            log.add_moves(cause.entry.number, moves)
        if (basis, standings) != (old_basis, before):
            log.set_standings(assignment, basis, standings)


def _what_changed(record: Record, assignment: str, old: Basis | None, new: Basis | None) -> Cause:
    if new is None or (old is None and not new.facts):
        return Cause("a change to the course's assignments")
    changes = []
    if old and old.settings != new.settings:
        changes.append("a change to course.toml")
    if old and old.lesson != new.lesson:
        changes.append(f"a change to the lesson or the graders of {assignment}, the limits or the seed")
    if new.facts and (old is None or old.facts != new.facts):
        entry = record.entry_of(new.facts)
        if not changes and (old or entry == record.entries[-1]):
            return Cause(entry.text, entry)
        changes += [entry.text] if old else []
    return Cause(" and ".join(changes) or f"a change to {assignment} or its automatic results")
