"""Decides what each row of a table of marks does: it gives a mark, is held back, or spoils the table."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import PurePath

from autograder.course import UserError
from autograder.lms.mark_sheets import Sheet, SheetRow
from autograder.marks.assignment import Assignment
from autograder.marks.marked_cells import MarkedCell, cell_names, marked_cells
from autograder.marks.outcome import QUIZ, QUIZ_POINTS, PartyOutcome
from autograder.marks.personal import WHOLE
from autograder.marks.teams import teams
from autograder.record.facts import Field, Marked, Origin, Scored
from autograder.record.index import Facts


@dataclass
class Import:
    """What one table would do. The three dictionaries have a sentence for each such row, by its line."""

    facts: list[Marked | Scored] = field(default_factory=list)
    rows: dict[tuple[str, str], SheetRow] = field(default_factory=dict)  # the first for each party and cell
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
    members = defaultdict[tuple[str, str], dict[str, SheetRow]](dict)  # rows that name one member of a team
    for row in sheet.rows:
        marker = row.marker or PurePath(sheet.name).stem
        try:
            if not assignment.has_lesson or (row.cell == QUIZ and QUIZ not in names):
                _plan_score(plan, facts, assignment, parties, row, marker, overwrite)
                continue
            cell = _cell_for(row, facts, parties, names)
        except UserError as error:
            plan.bad[row.line] = str(error)
            continue
        where = f"{row.id}, {row.cell}"
        if cell.party.is_team and row.id in cell.party.members:
            members[cell.party.id, row.cell][row.id] = row
        if not _is_first(plan, cell.party.id, row):
            continue
        if not cell.version_label.startswith(row.version):
            plan.flagged[row.line] = (
                f"{where}: the work has changed since the packet was made, or its points have"
            )
            continue
        if cell.marks.needs_review and not overwrite and _repeats_a_typed_row(row, cell):
            cure = f"`pegboard confirm {assignment.name} {cell.party.id}`"
            plan.flagged[row.line] = (
                f"{where}: this mark was imported before the work or its points "
                f"changed. If it still holds, run {cure}"
            )
            continue
        changes, conflict = _changes(row, cell, sheet.has_comments), _conflict(row, cell)
        if changes and not overwrite and _was_taken_before(row, cell, marker):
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
            marker=marker,
            items=row.items,
            browser=row.browser,
            saved=row.saved,
        )
        is_first = bool(row.browser) and not cell.given
        if row.sets_points and (is_first or _is_own(row, cell)) and not conflict and origin != cell.origin:
            changes["points"] = row.points  # so that the record knows that this file is the newer one
        plan.facts += _as_facts(assignment, cell, changes, origin, after=len(facts))
    for (team, _), rows in members.items():
        if lacking := set(parties[team].members) - rows.keys():
            for row in rows.values():
                plan.bad[row.line] = (
                    f"{row.id}, {row.cell}: this would mark "
                    f"{', '.join(sorted(lacking))} too. For the whole team, put "
                    f"{team} as the id. For one member, use `pegboard adjust`"
                )
    return plan


def disagree(one: SheetRow, other: SheetRow) -> bool:
    """Whether two tables' rows for the same cell differ, with nothing to say which is the later."""
    if one.browser and other.browser and (one.browser == other.browser or one.seen != other.seen):
        return False
    has_other_points = one.sets_points and other.sets_points and one.points != other.points
    return has_other_points or bool(one.comment and other.comment and one.comment != other.comment)


def _is_first(plan: Import, party: str, row: SheetRow) -> bool:
    """Whether no earlier row of the table is for the same cell. One that differs spoils the table."""
    first = plan.rows.setdefault((party, row.cell), row)
    if (first.points, first.clears, first.comment) != (row.points, row.clears, row.comment):
        plan.bad[row.line] = (
            f"{row.id}, {row.cell or 'points'}: line {first.line} gives the same work another mark"
        )
    return first is row


def _plan_score(
    plan: Import,
    facts: Facts,
    assignment: Assignment,
    parties: Mapping[str, PartyOutcome],
    row: SheetRow,
    marker: str,
    overwrite: bool,
) -> None:
    """For a row with a student's own points: for the quiz, or for an assignment that has no lesson."""
    out_of, students = assignment.out_of, [facts.present_id(row.id)]
    if assignment.has_lesson:
        out_of = QUIZ_POINTS
        if not assignment.terms.quiz:
            raise UserError(
                f"the quiz does not count: set quiz under {assignment.name} in course/course.toml"
            )
    elif row.cell not in ("", WHOLE):
        raise UserError(
            f"{assignment.name} has no lesson, so it has no cell {row.cell!r:.60}: leave that column out"
        )
    elif assignment.terms.teams:
        named = [team for team in teams(facts, assignment.name) if row.id in (team.id, team.name)]
        students = list(named[0].members) if named else students
    if students[0] not in _party(students[0], parties).members:
        raise UserError(f"{row.id} is not a student's id, and each student has a quiz of their own")
    if row.points is not None and not 0 <= row.points <= out_of:
        raise UserError(f"{row.id}: {row.points:g} is not from 0 to {out_of:g}")
    for student in [each for each in students if _is_first(plan, each, row)]:
        earlier = list(facts.about(Scored, assignment.name, [student]).values())
        last = earlier[-1] if earlier else None
        points = row.points if row.sets_points or not last else last.points
        comment = row.comment or (last.comment if last and not row.clears else "")
        new = Scored(
            assignment=assignment.name,
            student=student,
            points=points,
            out_of=out_of,
            comment=comment,
            marker=marker,
        )
        if (
            last
            and (last.points, last.comment) == (points, comment)
            and not (overwrite and last.out_of != out_of)
        ):
            plan.unchanged += 1
        elif last and last.marker != marker and new in earlier and not overwrite:
            plan.unchanged += 1
            plan.notes[row.line] = (
                f"{row.id}: this row was imported before, and the later change to it stands"
            )
        else:
            plan.changed += 1
            plan.facts.append(new)
            if last and last.points not in (None, points):
                plan.notes[row.line] = (
                    f"{row.id}: {'no mark' if points is None else f'{points:g}'} replaces {last.points:g}"
                )


def _party(name: str, parties: Mapping[str, PartyOutcome]) -> PartyOutcome:
    if name not in parties:
        padded = [each for each in parties if name and each.lstrip("0") == name]
        advice = f". Has a spreadsheet dropped the zeros of {padded[0]}?" if padded else ""
        raise UserError(f"there is no student or team {name!r:.100}{advice}")
    return parties[name]


def _cell_for(
    row: SheetRow, facts: Facts, parties: Mapping[str, PartyOutcome], names: dict[str, tuple[str, str]]
) -> MarkedCell:
    party = _party(row.id, parties)
    if not row.cell:
        raise UserError(f"no column cell says what the points are for. Use one of {', '.join(names)}")
    if row.cell not in names:
        alike = [name for name in names if name.endswith(f"/{row.cell}")] or get_close_matches(
            row.cell, names
        )
        raise UserError(f"there is no graded cell {row.cell!r:.100}. Use one of {', '.join(alike or names)}")
    cell = marked_cells(facts, party).get(names[row.cell])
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


def _was_taken_before(row: SheetRow, cell: MarkedCell, marker: str) -> bool:
    """Whether a row repeats what its marker gave before someone else changed the mark.

    A marker's file has all their rows each time that it is saved, so this is usual, and no conflict.
    """
    if not row.version:
        last = cell.given[-1].origin if cell.given else None
        is_anothers = bool(cell.given) and not (last and last.marker == marker and not last.browser)
        return is_anothers and _repeats_a_typed_row(row, cell, marker)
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
