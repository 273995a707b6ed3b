"""Rows with a mark for one cell of a hand-in, typed or from a packet."""

from difflib import get_close_matches

from autograder.course import UserError
from autograder.lms.mark_sheets import SheetRow
from autograder.marks.assignment import Assignment
from autograder.marks.importing.plan import Import, Target
from autograder.marks.marked_cells import MarkedCell, marked_cells
from autograder.record.facts import Field, Marked, Origin


def cell_for(target: Target, row: SheetRow, names: dict[str, tuple[str, str]]) -> MarkedCell:
    party = target.party(row.id)
    if not row.cell:
        raise UserError(f"no column cell says what the points are for. Use one of {', '.join(names)}")
    if row.cell not in names:
        alike = [name for name in names if name.endswith(f"/{row.cell}")] or get_close_matches(
            row.cell, names
        )
        raise UserError(f"there is no graded cell {row.cell!r:.100}. Use one of {', '.join(alike or names)}")
    cell = marked_cells(target.facts, party).get(names[row.cell])
    if cell is None:
        raise UserError(f"{row.id} has no hand-in to mark")
    if row.points is not None:
        if cell.marks.out_of is None:
            raise UserError(f"{row.about}: that cell has no points, and takes only a comment")
        if not 0 <= row.points <= cell.marks.out_of:
            raise UserError(f"{row.about}: {row.points:g} is not from 0 to {cell.marks.out_of:g}")
    return cell


def plan_mark(plan: Import, target: Target, row: SheetRow, cell: MarkedCell, has_comments: bool) -> None:
    changes, conflict = _changes(row, cell, has_comments), _conflict(row, cell)
    if not cell.version_label.startswith(row.version):
        plan.flagged[row.line] = (
            f"{row.about}: the work has changed since the packet was made, or its points have"
        )
    elif cell.marks.needs_review and not target.overwrite and _repeats_a_typed_row(row, cell):
        plan.flagged[row.line] = (
            f"{row.about}: this mark was imported before the work or its points changed. "
            f"If it still holds, run `pegboard confirm {target.assignment.name} {cell.party.id}`"
        )
    elif changes and not target.overwrite and _was_taken_before(row, cell):
        plan.pass_over(row)
    elif changes and conflict and not target.overwrite:
        plan.flagged[row.line] = f"{row.about}: {conflict}"
    else:
        if not changes:
            plan.unchanged += 1
        else:
            plan.changed += 1
            if lost := _what_is_replaced(row, cell, changes):
                plan.notes[row.line] = f"{row.about}: {lost}"
        origin = Origin(marker=row.marker, items=row.items, browser=row.browser, saved=row.saved)
        is_first = bool(row.browser) and not cell.given
        if row.sets_points and (is_first or _is_own(row, cell)) and not conflict and origin != cell.origin:
            changes["points"] = row.points  # so that the record knows that this file is the newer one
        plan.facts += _as_facts(target.assignment, cell, changes, origin, after=len(target.facts))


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


def _repeats_a_typed_row(row: SheetRow, cell: MarkedCell, marker: str | None = None) -> bool:
    """Whether a typed row repeats an earlier one for any version: this marker's, or else anyone's."""
    typed = [
        each
        for each in cell.ever
        if each.origin and not each.origin.browser and marker in (None, each.origin.marker)
    ]
    said = {(each.field, each.value) for each in typed}
    fields = [
        *([("points", row.points)] if row.sets_points else []),
        *([("comment", row.comment)] if row.comment else []),
    ]
    return not row.version and said >= set(fields)


def _was_taken_before(row: SheetRow, cell: MarkedCell) -> bool:
    """Whether a row repeats what its marker gave before someone else changed the mark.

    A marker's file has all their rows each time that it is saved, so this is usual, and no conflict.
    """
    if not row.version:
        last = cell.given[-1].origin if cell.given else None
        is_anothers = bool(cell.given) and not (last and last.marker == row.marker and not last.browser)
        return is_anothers and _repeats_a_typed_row(row, cell, row.marker)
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
            seen=cell.marks.seen,
        )
        for name, value in changes.items()
    ]
