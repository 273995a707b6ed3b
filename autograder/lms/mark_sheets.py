"""Reads a table of marks by hand: one that a packet saved, or one that was typed in a spreadsheet."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePath

from autograder.course import UserError
from autograder.lms.tables import Table, read_table

REQUIRED = ("id", "points")  # and cell, unless the assignment has no lesson
COMMENT_HEADINGS = ("comment", "comments", "feedback")
CLEAR = "clear"  # in the column of points, it takes a mark away
NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?"
SPREADSHEET_ERROR = r"#(NAME\?|VALUE!|REF!|DIV/0!|ERROR!)|Err:\d+"
# A packet puts an apostrophe before text that a spreadsheet would take for a formula.
FORMULA_GUARD = re.compile(r"\A'(?='*[=+\-@])")


@dataclass(frozen=True)
class SheetRow:
    line: int
    id: str
    cell: str
    points: float | None
    comment: str = ""
    marker: str = ""  # the file's name, if the row gives none
    clears: bool = False  # it takes the points away, where a blank leaves them
    # Only a packet fills in the rest.
    items: tuple[tuple[str, float], ...] = ()  # the name and points of each rubric item that was chosen
    version: str = ""  # of the work that was marked
    seen: str = ""  # stands for the mark that the cell had when the packet was made
    browser: str = ""
    saved: int = 0

    @property
    def about(self) -> str:
        """For a message."""
        return f"{self.id}, {self.cell}" if self.cell else self.id

    @property
    def sets_points(self) -> bool:
        return self.points is not None or self.clears


@dataclass(frozen=True)
class Sheet:
    name: str  # of its file
    rows: list[SheetRow]
    unreadable: dict[int, str]  # why, by line
    has_comments: bool = True
    notes: tuple[str, ...] = ()  # on how the file was read


def read_sheet(path: Path, encoding: str | None = None) -> Sheet:
    """A row with neither points nor a comment is passed over."""
    if not path.is_file():
        raise UserError(f"there is no file {path}")
    if path.suffix.lower() == ".html":
        raise UserError(f"{path.name} is the packet, not its marks: open it, and choose Save marks")
    table = read_table(
        path, [*REQUIRED, "cell", *COMMENT_HEADINGS], {heading: heading for heading in REQUIRED}, encoding
    )
    comments = next((table.columns[key] for key in COMMENT_HEADINGS if key in table.columns), None)
    rows, unreadable = [], {}
    for line, cells in table.lines.items():
        try:
            row = _row(table, line, "" if comments is None else cells[comments].strip())
        except UserError as error:
            unreadable[line] = str(error)
            continue
        if row.sets_points or row.comment:
            rows.append(row)
    return Sheet(path.name, rows, unreadable, comments is not None, tuple(table.how_it_was_read))


def _row(table: Table, line: int, comment: str) -> SheetRow:
    row = table.row(line)
    points, version = row["points"], row.get("version", "")
    clears = points.lower() == CLEAR
    if points and not clears and not re.fullmatch(NUMBER, points):
        raise UserError(f"the points are {points!r:.60}, which is not a number such as 7 or 7.5")
    if re.fullmatch(SPREADSHEET_ERROR, comment):
        raise UserError(f"the comment is {comment}, so a spreadsheet took it for a formula: type it as text")
    is_split = table.delimiter == "," and points.isdigit() and comment in ("25", "5", "50", "75")
    if is_split and not version and not table.name.lower().endswith(".xlsx"):
        raise UserError(f"{points},{comment} may be one number, or points and a comment: use a decimal point")
    marker, items = row.get("marker") or PurePath(table.name).stem, row.get("items", "")
    if version:
        comment, marker, items = (FORMULA_GUARD.sub("", text) for text in (comment, marker, items))
    saved = re.fullmatch(r"(\w+)-(\d{1,15})", row.get("saved", ""))
    return SheetRow(
        line,
        row["id"],
        row.get("cell", ""),
        _number(points) if points and not clears else None,
        comment,
        marker,
        clears,
        items=tuple((name, _number(each)) for name, each in re.findall(rf"(?m)^(.+) \(({NUMBER})\)$", items)),
        version=version,
        seen=row.get("seen", ""),
        browser=saved[1] if saved else "",
        saved=int(saved[2]) if saved else 0,
    )


def _number(text: str) -> float:
    """A spreadsheet's sum can be a little off, as 0.1 + 0.2 is."""
    return round(float(text.replace(",", ".")), 6) + 0
