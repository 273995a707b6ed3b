"""Writes the outcomes into the gradebook, as one submission for each party."""

import uuid
from dataclasses import asdict
from datetime import datetime
from typing import Any

from autograder.marks.assignment import Assignment
from autograder.marks.outcome import NotebookMarks, PartyOutcome
from autograder.marks.rubric_lines import ADJUSTMENT_LINE
from autograder.reports.views.gradebook import Gradebook
from autograder.reports.views.gradebook_edits import ByHand, Written, last_written, submitted_notebooks

EPOCH = datetime(1970, 1, 1)  # nbgrader stores an extension as a time after this


def knows(book: Gradebook, assignment: Assignment) -> bool:
    """Whether the gradebook has this assignment, with the cells and points that were released."""
    entered = {
        notebook: {name: points for _, name, _, points in cells if points is not None}
        for notebook, (_, cells) in _notebooks(book, assignment.name).items()
    }
    return entered == {
        notebook: {name: points for name, points in cells.items() if points is not None}
        for notebook, cells in assignment.points.items()
    }


def write_marks(book: Gradebook, assignment: Assignment, outcomes: list[PartyOutcome], after: int) -> None:
    """A notebook gets a new row when another version counts, so a page left open can't mark the wrong one."""
    notebooks, written = _notebooks(book, assignment.name), last_written(book)
    shown = {each.id: each for each in outcomes if is_shown(each)}
    kept, flagged = {}, set()
    for row in [row for row in submitted_notebooks(book) if row.assignment == assignment.name]:
        versions = {each.id for each in shown[row.party].versions} if row.party in shown else set()
        if row.id in written and written[row.id].version in versions:
            kept[row.party, row.notebook] = row.id
        else:
            flagged |= {(row.party, row.notebook)} if row.flagged else set()
            _delete(book, row.id)
    for table in "grade", "comment":
        book.run(f"DELETE FROM {table} WHERE notebook_id NOT IN (SELECT id FROM submitted_notebook)")
    for party, submission in _write_submissions(book, assignment, shown).items():
        outcome = shown[party]
        assert outcome.history
        for marks in outcome.notebooks:
            notebook, cells = notebooks[marks.name]
            row_id = kept.get((party, marks.name), uuid.uuid4().hex)
            penalty = outcome.penalty_on(marks) if outcome.lateness.share else None
            values = row_id, submission, notebook, (party, marks.name) in flagged, penalty
            _upsert(
                book,
                "submitted_notebook",
                "id assignment_id notebook_id flagged",
                "late_submission_penalty",
                values,
            )
            before = written.get(row_id)
            _write_cells(book, row_id, cells, marks, before.cells if before else {})
            version, handin = outcome.history.counted[marks.name]
            now = Written(
                assignment.name, party, marks.name, handin.number, version.id, cells=_by_hand(marks)
            )
            if before is None or (before.handin, before.cells) != (now.handin, now.cells):
                now.after = after
                book.note("notebook", row_id, asdict(now))
    book.note("refreshed", assignment.name, after)


def is_shown(outcome: PartyOutcome) -> bool:
    """nbgrader lets a lesson's cells change until it has submissions, so ungraded work gets none."""
    has_marks = any(
        cell != ByHand() for notebook in outcome.notebooks for cell in _by_hand(notebook).values()
    )
    return has_marks or any(notebook.result for notebook in outcome.notebooks)


def as_stored(time: datetime | None) -> str | None:
    """nbgrader keeps times in UTC, without saying so."""
    return f"{time:%Y-%m-%d %H:%M:%S.%f}" if time else None


def _by_hand(marks: NotebookMarks) -> dict[str, ByHand]:
    return {
        cell.cell: ByHand(cell.by_hand, cell.extra_credit, cell.comment, cell.needs_review)
        for cell in marks.cells
    }


def _write_submissions(
    book: Gradebook, assignment: Assignment, shown: dict[str, PartyOutcome]
) -> dict[str, str]:
    """Return each party's row's id."""
    [(assignment_id,)] = book.run("SELECT id FROM assignment WHERE name = ?", assignment.name)
    present = dict(
        book.run("SELECT student_id, id FROM submitted_assignment WHERE assignment_id = ?", assignment_id)
    )
    for party in present.keys() - shown.keys():
        book.run("DELETE FROM submitted_assignment WHERE id = ?", present[party])
    usual, extensions = assignment.terms.due or assignment.terms.cutoff, dict[str, str | None]()
    ids = {party: present.get(party, uuid.uuid4().hex) for party in shown}
    for party, outcome in shown.items():
        due = outcome.lateness.due or outcome.lateness.cutoff
        extension = EPOCH + (due - usual) if due and usual and due != usual else None
        values = ids[party], assignment_id, party, as_stored(outcome.lateness.time), as_stored(extension)
        _upsert(book, "submitted_assignment", "id assignment_id student_id", "timestamp extension", values)
        extensions |= {party: as_stored(extension)} if extension else {}
    book.note("extensions", assignment.name, extensions)
    return ids


def _write_cells(
    book: Gradebook, row_id: str, cells: list[Any], marks: NotebookMarks, before: dict[str, ByHand]
) -> None:
    """A row whose mark or comment changes gets another id, so a page that shows the old one can't save."""
    by_name = {cell.cell: cell for cell in marks.cells}
    for cell_id, name, kind, _ in [each for each in cells if each[1] in by_name]:
        cell, values = by_name[name], (row_id, cell_id)
        if kind != "SolutionCell":
            scores = cell.automatic, cell.by_hand, cell.extra_credit, cell.needs_review or cell.is_unmarked
            changing = "auto_score manual_score extra_credit needs_manual_grade"
            book.run(
                "DELETE FROM grade WHERE notebook_id = ? AND cell_id = ? "
                "AND (auto_score, manual_score, extra_credit) IS NOT (?, ?, ?)",
                *values,
                *scores[:3],
            )
            _upsert(book, "grade", "id notebook_id cell_id", changing, (uuid.uuid4().hex, *values, *scores))
        if kind != "GradeCell":
            # A rubric's adjustment follows the points that the marker on that very page has just typed.
            old, new = before.get(name, ByHand()).comment or "", cell.comment or ""
            if old != new and ADJUSTMENT_LINE.sub("", old) != ADJUSTMENT_LINE.sub("", new):
                book.run("DELETE FROM comment WHERE notebook_id = ? AND cell_id = ?", *values)
            comments = "No response." if marks.result and name in marks.result.blank else None, cell.comment
            changing = "auto_comment manual_comment"
            _upsert(
                book, "comment", "id notebook_id cell_id", changing, (uuid.uuid4().hex, *values, *comments)
            )


def _upsert(book: Gradebook, table: str, fixed: str, changing: str, values: tuple[object, ...]) -> None:
    """Insert a row. If it is there already, update its `changing` columns."""
    columns = f"{fixed} {changing}".split()
    updates = ", ".join(f"{column} = excluded.{column}" for column in changing.split())
    places = ", ".join("?" * len(columns))
    book.run(
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places}) ON CONFLICT DO UPDATE SET {updates}",
        *values,
    )


def _delete(book: Gradebook, row_id: str) -> None:
    """Its grades and comments go afterwards, all at once, since nbgrader has no index to find them by."""
    book.run("DELETE FROM submitted_notebook WHERE id = ?", row_id)
    book.forget("notebook", row_id)


def _notebooks(book: Gradebook, assignment: str) -> dict[str, tuple[str, list[Any]]]:
    """By name: each notebook's id, and the id, name, kind and points of each of its cells."""
    query = "SELECT n.name, n.id FROM notebook n JOIN assignment a ON a.id = assignment_id WHERE a.name = ?"
    cells = (
        "SELECT c.id, name, type, coalesce(g.max_score, t.max_score) FROM base_cell c "
        "LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id WHERE notebook_id = ?"
    )
    return {name: (row_id, book.run(cells, row_id)) for name, row_id in book.run(query, assignment)}
