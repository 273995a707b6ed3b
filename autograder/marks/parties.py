"""A party is whoever gets one mark: a student, or a team where the assignment has teams."""

from autograder.lms.columns import HEADINGS
from autograder.marks.assignment import Assignment
from autograder.marks.placing import placement
from autograder.marks.teams import Party, teams
from autograder.record.facts import Described, Received, TeamNamed
from autograder.record.index import Facts

__all__ = ["Party", "columns_of", "parties", "section_of", "students", "teams"]


def students(facts: Facts) -> set[str]:
    """Those who are enrolled, and anyone else who has a hand-in. Those who were dropped are left out."""
    return facts.remember(students, lambda: (facts.students.keys() | _others(facts)) - facts.dropped)


def _others(facts: Facts) -> set[str]:
    """Senders who are on no roster. Once there is a roster, withdrawing their hand-ins removes them."""
    received = facts.every(Received).values()
    # With a roster, only an anonymous label can make such a sender anew.
    assignments = {
        each.assignment
        for each in received
        if (each.label and each.label.anonymous)
        or not (each.sender in facts.students or facts.latest(TeamNamed, each.sender))
    }
    return {
        sender
        for assignment in assignments
        for sender, handins in placement(facts, assignment, True).sent_by.items()
        if not facts.latest(TeamNamed, sender)
        and not (facts.has_roster and all(map(facts.is_withdrawn, handins)))
    }


def parties(facts: Facts, assignment: Assignment) -> list[Party]:
    """Every student is in exactly one."""
    found = teams(facts, assignment.name) if assignment.has_teams else []
    alone = students(facts).difference(*(team.members for team in found))
    for student in alone:
        name = facts.students[student].name if student in facts.students else student
        found.append(Party(student, name, (student,)))
    return sorted(found, key=lambda party: party.id)


def columns_of(facts: Facts, student: str) -> dict[str, str]:
    """What the rosters' other columns say of a student, such as their section."""
    described = facts.latest(Described, student)
    return described.columns if described else {}


def section_of(facts: Facts, student: str) -> str:
    columns = columns_of(facts, student)
    return next((columns[key] for key in HEADINGS["section"] if key in columns), "")
