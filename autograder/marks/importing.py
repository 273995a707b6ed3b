"""Decides what each row of a table of marks does: it gives a mark, is held back, or spoils the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import PurePath

from autograder.course import UserError
from autograder.lms.mark_sheets import Sheet, SheetRow
from autograder.marks.assignment import Assignment
from autograder.marks.marked_cells import MarkedCell, cell_names, marked_cells
from autograder.marks.outcome import PartyOutcome
from autograder.record.facts import Field, Marked, Origin
from autograder.record.index import Facts


@dataclass
class Import:
    """What one table would do. The three dictionaries have a sentence for each such row, by its line."""

    facts: list[Marked] = field(default_factory=list)
    changed: int = 0  # rows
    unchanged: int = 0
    bad: dict[int, str] = field(default_factory=dict)  # if there is any, nothing may be recorded
    flagged: dict[int, str] = field(default_factory=dict)  # these rows are left out
    notes: dict[int, str] = field(default_factory=dict)  # these rows took the place of another mark


def plan_import(
    facts: Facts,
    assignment: Assignment,
    parties: Mapping[str, PartyOutcome],
    sheet: Sheet,
    overwrite: bool = False,
) -> Import:
    """`parties` has each party under every name that a row may use for it."""
    plan, names = Import(bad=dict(sheet.unreadable)), cell_names(assignment)
    first_rows: dict[tuple[str, str], SheetRow] = {}
    for row in sheet.rows:
        try:
            cell = _cell_for(row, facts, parties, names)
        except UserError as error:
            plan.bad[row.line] = str(error)
            continue
        where = f"{row.id}, {row.cell}"
        first = first_rows.setdefault((cell.party.id, row.cell), row)
        if first is not row:
            if (first.points, first.clears, first.comment) != (row.points, row.clears, row.comment):
                plan.bad[row.line] = f"{where}: line {first.line} gives the same work another mark"
            continue
        if row.version and row.version != cell.version_label:
            plan.flagged[row.line] = f"{where}: the work has changed since the packet was made"
            continue
        changes, conflict = _changes(row, cell, sheet.has_comments), _conflict(row, cell)
        if changes and not overwrite and _was_taken_before(row, cell):
            plan.unchanged += 1
            plan.notes[row.line] = f"{where}: this row was imported before, and the later change to it stands"
            continue
        if changes and conflict and not overwrite:
            plan.flagged[row.line] = f"{where}: {conflict}"
            continue
        if changes:
            plan.changed += 1
            if lost := _what_is_replaced(row, cell, changes):
                plan.notes[row.line] = f"{where}: {lost}"
        else:
            plan.unchanged += 1
        origin = Origin(
            marker=row.marker or PurePath(sheet.name).stem,
            items=row.items,
            browser=row.browser,
            saved=row.saved,
        )
        is_first = bool(row.browser) and not cell.given
        if row.sets_points and (is_first or _is_own(row, cell)) and not conflict and origin != cell.origin:
            changes["points"] = row.points  # so that the record knows that this file is the newer one
        plan.facts += _as_facts(assignment, cell, changes, origin, after=len(facts))
    return plan


def _cell_for(
    row: SheetRow, facts: Facts, parties: Mapping[str, PartyOutcome], names: dict[str, tuple[str, str]]
) -> MarkedCell:
    if row.id not in parties:
        padded = [name for name in parties if row.id and name.lstrip("0") == row.id]
        advice = f". Has a spreadsheet dropped the zeros of {padded[0]}?" if padded else ""
        raise UserError(f"there is no student or team {row.id!r:.100}{advice}")
    if row.cell not in names:
        alike = [name for name in names if name.endswith(f"/{row.cell}")] or get_close_matches(
            row.cell, names
        )
        raise UserError(f"there is no graded cell {row.cell!r:.100}. Use one of {', '.join(alike or names)}")
    cell = marked_cells(facts, parties[row.id]).get(names[row.cell])
    if cell is None:
        raise UserError(f"{row.id} has no hand-in to mark")
    if row.points is not None:
        if cell.marks.out_of is None:
            raise UserError(f"{row.id}, {row.cell}: that cell has no points, and takes only a comment")
        if not 0 <= row.points <= cell.marks.out_of:
            raise UserError(f"{row.id}, {row.cell}: {row.points:g} is not from 0 to {cell.marks.out_of:g}")
    return cell


def _changes(row: SheetRow, cell: MarkedCell, has_comments: bool) -> dict[Field, float | str | None]:
    """A blank in a typed row leaves what is there. A packet showed the comment, so its blank removes it."""
    marks, changes = cell.marks, dict[Field, float | str | None]()
    if row.sets_points and (row.points != marks.by_hand or marks.needs_review):
        changes["points"] = row.points
    gives_comment = row.comment or (row.version and has_comments)
    written = next((each.value or "" for each in reversed(cell.given) if each.field == "comment"), None)
    has_other_items = row.browser and cell.breakdown.lines and row.items != cell.breakdown.items
    is_new = row.comment not in (marks.comment or "", written) or has_other_items
    if gives_comment and (is_new or marks.needs_review):
        changes["comment"] = row.comment or None
    return changes


def _is_own(row: SheetRow, cell: MarkedCell) -> bool:
    """Whether the cell was last marked in the browser that saved this row."""
    last = cell.given[-1].origin if cell.given else None
    return bool(row.browser and last and last.browser == row.browser)


def _was_taken_before(row: SheetRow, cell: MarkedCell) -> bool:
    """Whether a packet's row repeats what its browser gave before someone changed the mark.

    Each file that a marker saves has all their rows, so this is usual, and no conflict.
    """
    own = [
        place for place, each in enumerate(cell.given) if each.origin and each.origin.browser == row.browser
    ]
    if not row.browser or not own or _is_own(row, cell) or row.seen == cell.mark_label:
        return False
    then = {each.field: each.value for each in cell.given[: own[-1] + 1]}
    return (not row.sets_points or row.points == then.get("points")) and row.comment == (
        then.get("comment") or ""
    )


def _conflict(row: SheetRow, cell: MarkedCell) -> str | None:
    """Why a packet's row must not replace the cell's mark. A typed row always may."""
    if not row.version or not cell.given:
        return None
    last, marks = cell.given[-1].origin, cell.marks
    if last and _is_own(row, cell):
        return "a newer file from the same marker has been imported" if row.saved < last.saved else None
    if row.seen == cell.mark_label or (marks.by_hand is None and not marks.comment):
        return None
    theirs = "a comment" if marks.by_hand is None else f"{marks.by_hand:g}"
    if marks.by_hand == row.points and not row.clears:
        theirs = "another comment"
    ours = "" if row.points in (None, marks.by_hand) else f", and this file gives {row.points:g}"
    if row.clears:
        ours = ", and this file clears the mark"
    return f"{last.marker if last else 'someone in Formgrader'} has given {theirs}{ours}"


def _what_is_replaced(
    row: SheetRow, cell: MarkedCell, changes: dict[Field, float | str | None]
) -> str | None:
    marks = cell.marks
    if marks.needs_review and marks.extra_credit and "points" in changes:
        return f"{marks.extra_credit:g} extra credit was for another version: to keep it, use Formgrader"
    if row.clears and marks.by_hand is not None:
        return f"{marks.by_hand:g} is cleared"
    if _is_own(row, cell) or marks.needs_review:
        return None
    if "points" in changes and marks.by_hand is not None:
        return f"{row.points:g} replaces {marks.by_hand:g}"
    earlier = cell.breakdown.words if row.browser else marks.comment  # a packet writes its lines anew
    if "comment" in changes and earlier and earlier not in row.comment:
        return "the comment replaces an earlier one"
    return None


def _as_facts(
    assignment: Assignment,
    cell: MarkedCell,
    changes: dict[Field, float | str | None],
    origin: Origin,
    after: int,
) -> list[Marked]:
    return [
        Marked(
            assignment=assignment.name,
            party=cell.party.id,
            handin=cell.handin,
            notebook=cell.notebook,
            version=cell.version,
            cell=cell.marks.cell,
            field=name,
            value=value,
            after=after,
            origin=origin,
        )
        for name, value in changes.items()
    ]
