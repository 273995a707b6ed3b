"""Records points from outside a hand-in, such as the tournament's. They hold for later hand-ins too."""

from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.notebooks.cells import grade_id, role
from autograder.notebooks.released import released_notebooks
from autograder.record.facts import Awarded


def award(
    course: Course, assignment: str, cell: str, shares: dict[str, tuple[float, str]], source: str
) -> None:
    """`shares` has each party's share of the cell's points and the reason for it, by the party's id."""
    cells = [each for lesson in released_notebooks(course, assignment).values() for each in lesson["cells"]]
    if not any(grade_id(each) == cell and role(each).get("task") for each in cells):
        raise UserError(f"{assignment} has no task cell called {cell}, so there is nowhere to put the marks")
    with opened(course, assignment) as session, session.command(source):
        for party, (share, reason) in shares.items():
            session.record.add(
                Awarded(assignment=assignment, party=party, cell=cell, share=share, reason=reason)
            )
