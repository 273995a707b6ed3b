"""Reads what markers have changed in the gradebook since the kit last wrote it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from autograder.marks.by_hand import FIELDS
from autograder.record.facts import Marked, Seen
from autograder.reports.views.gradebook import Gradebook


class ByHand(NamedTuple):
    """What a marker can fill in for one cell."""

    points: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    needs_review: bool = False


@dataclass
class Written:
    """What the kit last wrote into one submitted notebook."""

    assignment: str
    party: str
    notebook: str
    handin: int | None = None
    version: str | None = None  # None if the kit did not make this row
    after: int = 0  # how many facts there were then
    cells: dict[str, ByHand] = field(default_factory=dict)


class Row(NamedTuple):
    id: str
    assignment: str
    party: str
    notebook: str
    flagged: bool


def changed_marks(book: Gradebook) -> list[Marked]:
    """Each difference from what the kit last wrote, as a fact."""
    marks, refreshed = list[Marked](), book.written("refreshed")
    for row, written, now in _changed_rows(book):
        written.after = max(written.after, refreshed.get(written.assignment, 0))
        marks += _as_facts(written, now, seen_in(book, row.id))
    return marks


def seen_in(book: Gradebook, row_id: str) -> dict[str, Seen]:
    """By cell, the points and the automatic mark that Formgrader shows in one submitted notebook."""
    query = (
        "SELECT c.name, coalesce(g.max_score, t.max_score), auto_score FROM "
        "grade JOIN base_cell c ON c.id = cell_id "
        "LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id "
        "WHERE cell_id IN (SELECT b.id FROM base_cell b JOIN submitted_notebook sn "
        "ON sn.notebook_id = b.notebook_id WHERE sn.id = ?) AND grade.notebook_id = ?"
    )
    return {
        name: Seen(out_of=out_of, automatic=score) for name, out_of, score in book.run(query, row_id, row_id)
    }


def note_as_recorded(book: Gradebook, after: int) -> None:
    """Call it once the record has the `changed_marks`."""
    for row, written, now in list(_changed_rows(book)):
        written.cells, written.after = now, after
        book.note("notebook", row.id, asdict(written))


def last_written(book: Gradebook) -> dict[str, Written]:
    return {
        row_id: Written(**body | {"cells": {name: ByHand(*cell) for name, cell in body["cells"].items()}})
        for row_id, body in book.written("notebook").items()
    }


def submitted_notebooks(book: Gradebook) -> list[Row]:
    query = (
        "SELECT sn.id, a.name, sa.student_id, n.name, flagged FROM submitted_notebook sn "
        "JOIN submitted_assignment sa ON sa.id = sn.assignment_id "
        "JOIN assignment a ON a.id = sa.assignment_id JOIN notebook n ON n.id = sn.notebook_id"
    )
    return [Row(*row) for row in book.run(query)]


def _changed_rows(book: Gradebook) -> Iterator[tuple[Row, Written, dict[str, ByHand]]]:
    cells = defaultdict[str, dict[str, dict[str, Any]]](lambda: defaultdict(dict))
    for row_id, name, points, extra, is_open in book.run(
        "SELECT g.notebook_id, name, manual_score, extra_credit, needs_manual_grade "
        "FROM grade g JOIN base_cell c ON c.id = cell_id"
    ):
        cells[row_id][name] |= {"points": points, "extra_credit": extra, "needs_review": bool(is_open)}
    for row_id, name, comment in book.run(
        "SELECT m.notebook_id, name, manual_comment FROM comment m JOIN base_cell c ON c.id = cell_id"
    ):
        cells[row_id][name]["comment"] = comment or None
    all_written = last_written(book)
    for row in submitted_notebooks(book):
        written = all_written.get(row.id, Written(row.assignment, row.party, row.notebook))
        now = {}
        for name, fields in cells[row.id].items():
            # nbgrader's one flag also means "not marked yet", so only its removal says anything.
            before = written.cells.get(name, ByHand())
            needs_review = before.needs_review and fields.get("needs_review", True)
            # nbgrader has no place for a test cell's comment, so that stays as the record has it.
            now[name] = before._replace(**fields)._replace(needs_review=needs_review)
        if any(cell != written.cells.get(name, ByHand()) for name, cell in now.items()):
            yield row, written, now


def _as_facts(written: Written, now: dict[str, ByHand], seen: dict[str, Seen]) -> Iterator[Marked]:
    """To change or resolve the points of a cell that needs review confirms all that the cell shows."""
    for name, cell in now.items():
        before = written.cells.get(name, ByHand())
        confirmed = before.needs_review and cell._replace(comment=None) != before._replace(comment=None)
        for each in FIELDS:
            if confirmed or getattr(cell, each) != getattr(before, each):
                yield Marked(
                    assignment=written.assignment,
                    party=written.party,
                    handin=written.handin,
                    notebook=written.notebook,
                    version=written.version,
                    cell=name,
                    field=each,
                    value=getattr(cell, each),
                    after=written.after,
                    seen=seen.get(name) if written.version else None,
                )
