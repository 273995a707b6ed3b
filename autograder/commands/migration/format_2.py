"""Copies a record of format 2 into one of today's format. Each fact keeps its number."""

import json
from itertools import groupby
from pathlib import Path

from autograder.commands.migration.conclusions import add_conclusions_on_times
from autograder.course import Course
from autograder.grading.results import ResultCache
from autograder.marks.assignment import Assignment
from autograder.marks.by_hand import marks_of
from autograder.marks.outcome import PartyOutcome
from autograder.marks.rules import outcomes
from autograder.notebooks.released import released_notebooks
from autograder.record.facts import KINDS, Held
from autograder.record.store import Record, connected
from autograder.reports.views import gradebook
from autograder.reports.views.gradebook_edits import last_written, seen_in

MIGRATION = "the migration from format 2"


def copy_record(course: Course, file: Path) -> tuple[Record, int, list[str]]:
    """Return the new record, how many results are held back, and whose work stays past the cutoff."""
    with connected(course.record / "facts.db") as database:
        [(identity,)] = database.execute("SELECT id FROM identity")
        record = Record.create(course.record, file, identity)
        rows = database.execute("SELECT recorded, source, kind, body FROM facts ORDER BY number").fetchall()
        for (recorded, source), own in groupby(rows, key=lambda row: row[:2]):
            with record.transaction(source, recorded=recorded):
                for *_, kind, body in own:
                    fields = {
                        name: value
                        for name, value in json.loads(body).items()
                        if (kind, name) != ("Corrected", "after")
                    }
                    record.facts.append(KINDS[kind].model_validate_json(json.dumps(fields)))
    held, cut_off = 0, []
    with record.transaction(MIGRATION):
        for name in [each for each in course.assignments() if record.facts.received(each)]:
            assignment = Assignment.of(name, released_notebooks(course, name), course.settings)
            cut_off += [f"{party} in {name}" for party in add_conclusions_on_times(record, assignment)]
            found = outcomes(record.facts, assignment, ResultCache(course, name).get)
            add_what_markers_saw(record, found)
            before = _totals_shown(course.gradebook, name)
            for outcome in [
                each
                for each in found
                if each.mark is not None and before.get(each.id, each.mark) != each.mark
            ]:
                reason = (
                    f"the gradebook had {before[outcome.id]:g} before the upgrade of "
                    f"the kit, and this would be {outcome.mark:g}"
                )
                record.add(Held(assignment=name, student=outcome.id, reason=reason))
                held += 1
    return record, held, cut_off


def add_what_markers_saw(record: Record, found: list[PartyOutcome]) -> None:
    """Earlier formats did not say. A mark that counts is taken to be for the cell as it is now."""
    facts = []
    for outcome in found:
        assert outcome.history
        marks = marks_of(record.facts, outcome.history)
        for notebook, version in zip(outcome.notebooks, outcome.versions, strict=True):
            for cell in [each for each in notebook.cells if notebook.result and not each.needs_review]:
                last = {
                    each.field: each
                    for each in marks.get((notebook.name, cell.cell), [])
                    if each.version == version.id
                }
                facts += [
                    each.model_copy(update={"seen": cell.seen})
                    for field, each in last.items()
                    if field != "comment" and each.value is not None
                ]
    for fact in facts:
        record.add(fact)


def _totals_shown(path: Path, assignment: str) -> dict[str, float]:
    """By party, the points less the penalty that the release last wrote into a gradebook."""
    if not path.exists():
        return {}
    totals: dict[str, float] = {}
    with gradebook.connected(path, writing=False) as book:
        penalties = dict(book.run("SELECT id, late_submission_penalty FROM submitted_notebook"))
        for row_id, row in last_written(book).items():
            if row.assignment == assignment and row_id in penalties:
                automatic = {name: each.automatic for name, each in seen_in(book, row_id).items()}
                points = [
                    ((automatic.get(name) if cell.points is None else cell.points) or 0)
                    + (cell.extra_credit or 0)
                    for name, cell in row.cells.items()
                ]
                totals[row.party] = totals.get(row.party, 0) + sum(points) - (penalties[row_id] or 0)
    return {party: round(total, 2) for party, total in totals.items()}
