"""What the tournament needs to know of the class, as the record has it now."""

from dataclasses import dataclass
from typing import Self

from autograder.commands import migration
from autograder.commands.opening import opened
from autograder.course import Course
from autograder.course.settings import MARKS_CELL
from autograder.marks.parties import parties
from autograder.record.facts import Awarded
from autograder.record.index import Facts
from autograder.record.store import Record
from autograder.tournament.sides import Side, sides_of


@dataclass(frozen=True)
class Roll:
    sides: list[Side]  # everyone who should have an entry
    facts: Facts
    by_hand: dict[str, float]  # the marks that a person gave the tournament's cell, by the side's id
    awarded: dict[str, float]  # the shares of that cell's points that have been written, by the side's id

    @classmethod
    def of(cls, course: Course) -> Self:
        assignment = course.settings.tournament.assignment
        with opened(course, assignment) as session:
            sides = sides_of(parties(session.facts, session.assignment(assignment)))
        by_hand = {
            outcome.id: cell.by_hand
            for outcome in session.outcomes[assignment]
            for cell in outcome.cells
            if cell.cell == MARKS_CELL and cell.by_hand is not None
        }
        awards = session.facts.all_latest(Awarded)
        awarded = {
            session.facts.present_id(each.party): each.share
            for each in awards
            if (each.assignment, each.cell) == (assignment, MARKS_CELL)
        }
        return cls(sides, session.facts, by_hand, awarded)


def facts_of(course: Course) -> Facts:
    """This waits for no other command, unless the course has yet to be given its record."""
    if not migration.is_needed(course):
        return Record(course.record).facts
    with opened(course) as session:
        return session.facts
