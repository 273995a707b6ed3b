"""Decides what each row of a table of marks does: it gives a mark, is held back, or spoils the table."""

from collections import defaultdict
from collections.abc import Container, Mapping

from autograder.course import UserError
from autograder.lms.mark_sheets import Sheet, SheetRow
from autograder.marks.assignment import Assignment
from autograder.marks.importing.cells import cell_for, plan_mark
from autograder.marks.importing.plan import Import, Target, disagree
from autograder.marks.importing.scores import plan_score
from autograder.marks.marked_cells import cell_names
from autograder.marks.outcome import QUIZ, PartyOutcome
from autograder.record.index import Facts

__all__ = ["Import", "disagree", "plan_import"]


def plan_import(
    facts: Facts,
    assignment: Assignment,
    parties: Mapping[str, PartyOutcome],
    sheet: Sheet,
    overwrite: bool = False,
    dropped: Container[str] = (),
) -> Import:
    """`parties` has each party under every name that a row may use. `dropped` has such names too."""
    target, names = Target(facts, assignment, parties, overwrite), cell_names(assignment)
    plan = Import(bad=dict(sheet.unreadable))
    members = defaultdict[tuple[str, str], dict[str, SheetRow]](dict)  # rows that name one member of a team
    for row in sheet.rows:
        if row.id in dropped and row.id not in parties:
            plan.notes[row.line] = f"{row.about}: this student is dropped, so the row is left out"
            continue
        try:
            if not assignment.has_lesson or (row.cell == QUIZ and QUIZ not in names):
                plan_score(plan, target, row)
                continue
            cell, student = cell_for(target, row, names), facts.present_id(row.id)
        except UserError as error:
            plan.bad[row.line] = str(error)
            continue
        if cell.party.is_team and student in cell.party.members:
            members[cell.party.id, row.cell][student] = row
        if plan.is_first(cell.party.id, row):
            plan_mark(plan, target, row, cell, sheet.has_comments)
    for (team, _), rows in members.items():
        lacking = ", ".join(sorted(set(parties[team].members) - rows.keys()))
        for row in rows.values() if lacking else ():
            plan.bad[row.line] = (
                f"{row.about}: this would mark {lacking} too. For the whole team, put {team} as the id. "
                "For one member, use `pegboard adjust`"
            )
    return plan
