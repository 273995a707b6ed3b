"""One party's marks for one cell, with the facts behind them. Packets, imports and the report use this."""

from dataclasses import dataclass

from autograder.course.digests import digest
from autograder.marks.assignment import Assignment
from autograder.marks.by_hand import marks_of
from autograder.marks.outcome import CellMark, PartyOutcome
from autograder.marks.rubric_lines import Breakdown, breakdown
from autograder.record.facts import Marked, Origin
from autograder.record.index import Facts


@dataclass(frozen=True)
class MarkedCell:
    party: PartyOutcome
    notebook: str
    marks: CellMark
    version: str  # the id of the version that counts
    handin: int  # that holds it
    ever: list[Marked]  # the points and comments that people gave to any version, the earliest first
    breakdown: Breakdown  # of the comment that the cell shows

    @property
    def given(self) -> list[Marked]:
        """The points and comments that people gave to the version that counts."""
        return [each for each in self.ever if each.version == self.version]

    @property
    def version_label(self) -> str:
        """For a packet's rows: what its marker sees. The letter stops a spreadsheet making it a number."""
        return f"v{self.version[:12]}{digest([self.marks.seen.model_dump_json()])[:4]}"

    @property
    def mark_label(self) -> str:
        """For a packet's rows. It changes when the points or the comment do, not when they are repeated."""
        values, last_change = dict[str, object](), None
        for mark in self.given:
            if mark.field not in values or values[mark.field] != mark.value:
                values[mark.field], last_change = mark.value, mark
        return f"m{digest([last_change.model_dump_json(exclude={'seen'})])[:8]}" if last_change else "none"

    @property
    def origin(self) -> Origin | None:
        """Of the points that count."""
        return next((each.origin for each in reversed(self.given) if each.field == "points"), None)


def marked_cells(facts: Facts, party: PartyOutcome) -> dict[tuple[str, str], MarkedCell]:
    """By notebook and cell. It is empty if the party has handed in nothing."""
    history = party.history
    assert history
    marks, found = marks_of(facts, history), {}
    for notebook in party.notebooks if history.counted else ():
        version, handin = history.counted[notebook.name]
        for cell in notebook.cells:
            ever = [
                each for each in marks.get((notebook.name, cell.cell), []) if each.field != "extra_credit"
            ]
            parts = breakdown(cell.comment or "", ever)
            found[notebook.name, cell.cell] = MarkedCell(
                party, notebook.name, cell, version.id, handin.number, ever, parts
            )
    return found


def cell_names(assignment: Assignment) -> dict[str, tuple[str, str]]:
    """Each notebook and cell, by its name in a table: its id, or NOTEBOOK/ID if two notebooks use that id."""
    cells = [(notebook, cell) for notebook, points in assignment.points.items() for cell in points]
    ids = [cell for _, cell in cells]
    return {
        cell if ids.count(cell) == 1 else f"{notebook}/{cell}": (notebook, cell) for notebook, cell in cells
    }
