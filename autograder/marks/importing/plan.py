"""What one table of marks would do."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.course import UserError
from autograder.lms.mark_sheets import SheetRow
from autograder.marks.assignment import Assignment
from autograder.marks.outcome import PartyOutcome
from autograder.record.facts import Marked, Scored
from autograder.record.index import Facts


@dataclass(frozen=True)
class Target:
    """What a table is imported into."""

    facts: Facts
    assignment: Assignment
    parties: Mapping[str, PartyOutcome]  # under every name that a row may use
    overwrite: bool  # whether to take the rows that would be flagged or passed over

    def party(self, name: str) -> PartyOutcome:
        if name not in self.parties:
            padded = [each for each in self.parties if name and each.lstrip("0") == name]
            advice = f". Has a spreadsheet dropped the zeros of {padded[0]}?" if padded else ""
            raise UserError(f"there is no student or team {name!r:.100}{advice}")
        return self.parties[name]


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

    def is_first(self, party: str, row: SheetRow) -> bool:
        """Whether no earlier row of the table is for the same cell. One that differs spoils the table."""
        first = self.rows.setdefault((party, row.cell), row)
        if (first.points, first.clears, first.comment) != (row.points, row.clears, row.comment):
            self.bad[row.line] = f"{row.about}: line {first.line} gives the same work another mark"
        return first is row

    def pass_over(self, row: SheetRow) -> None:
        """For a row of an old table, whose mark someone has changed since."""
        self.unchanged += 1
        self.notes[row.line] = f"{row.about}: this row was imported before, and the later change to it stands"


def disagree(one: SheetRow, other: SheetRow) -> bool:
    """Whether two tables' rows for the same cell differ, with nothing to say which is the later."""
    if one.browser and other.browser and (one.browser == other.browser or one.seen != other.seen):
        return False
    has_other_points = one.sets_points and other.sets_points and one.points != other.points
    return has_other_points or bool(one.comment and other.comment and one.comment != other.comment)
