"""The commands about one student: `excuse`, `drop` and `adjust`."""

import math

from autograder.commands.lookups import find_party, find_student
from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.marks.slip_days import is_excused
from autograder.record.facts import Adjusted, Dropped, Excused


def excuse(course: Course, assignment: str, name: str, undo: bool = False) -> str:
    course.check_assignment(assignment)
    with opened(course, assignment) as session:
        student = find_student(session, name)
        if is_excused(session.facts, assignment, student) != undo:
            return f"{student} is {'not' if undo else 'already'} excused from {assignment}."
        with session.command(f"pegboard excuse {assignment} {student}{' --undo' if undo else ''}"):
            session.record.add(Excused(assignment=assignment, student=student, undone=undo))
    return f"{student} is {'no longer ' if undo else ''}excused from {assignment}."


def drop(course: Course, name: str, undo: bool = False) -> str:
    with opened(course) as session:
        student = find_student(session, name)
        if student != name and not undo:
            raise UserError(
                f"{name} is now {student}. If that student has left, run `pegboard drop {student}`"
            )
        if (student in session.facts.dropped) != undo:
            return f"{student} is {'not' if undo else 'already'} dropped."
        with session.command(f"pegboard drop {student}{' --undo' if undo else ''}"):
            session.record.add(Dropped(student=student, undone=undo))
        session.record_gradebook_edits()  # which brings its list of students up to date
    if undo:
        return f"{student} is back in the class."
    return f"{student} is dropped. Their work is kept, and comes back with `pegboard drop {student} --undo`."


def adjust(course: Course, assignment: str, name: str, points: float, why: str) -> str:
    """Add points to one student's mark, in place of any earlier adjustment."""
    course.check_assignment(assignment)
    if points and not why.strip():
        raise UserError("say why with --why: the student reads it on their feedback page")
    with opened(course, assignment) as session:
        student, out_of = find_student(session, name), session.assignment(assignment).out_of
        if not (math.isfinite(points) and abs(points) <= out_of):
            raise UserError(f"{assignment} is out of {out_of:g}, so it can't be adjusted by {points:g}")
        party = find_party(session.outcomes[assignment], student)
        if points and not party.notebooks:
            raise UserError(f"{student} has no work in {assignment}, so there is no mark to adjust")
        old = session.facts.last(Adjusted, assignment, student)
        new = Adjusted(
            assignment=assignment, student=student, points=points, why=why.strip(), automatic=party.automatic
        )
        with session.command(f"pegboard adjust {assignment} {student} --points={points:g}"):
            if new != old:
                session.record.add(new)
    instead = f", in place of {old.points:+g}" if old and old.points and old.points != points else ""
    return f"The mark of {student} for {assignment} is adjusted by {points:+g}{instead}."
