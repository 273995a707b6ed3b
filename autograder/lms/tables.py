"""Tables as spreadsheets and LMSs save them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from autograder.course import UserError
from autograder.lms.columns import HEADINGS, Named, Row, chosen, key_of
from autograder.lms.workbooks import sheets_in
from pegboard.textfiles import MOST_BYTES

MOST_TITLE_ROWS = 20
MOST_SHOWN = 10  # of the cells whose letters depend on a guessed encoding
# What spreadsheets save: Unicode, or the code page of Windows in the teacher's language.
ENCODINGS = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp874",
    "cp932",
    "cp949",
    "gb18030",
    "big5",
]
ENCODINGS += [f"cp{number}" for number in range(1250, 1259)]

Lines = dict[int, list[str]]  # each row's cells as they were written, by the number of its first line


@dataclass(frozen=True)
class Table:
    name: str  # of its file
    headings: list[str]
    lines: Lines  # below the headings
    columns: dict[str, int]  # the place of each heading's key, and of each detail that the user named
    delimiter: str = ","
    guessed_encoding: str | None = None  # None if the file is Unicode, or the user named its encoding

    @property
    def how_it_was_read(self) -> list[str]:
        """For a file that is not Unicode, a note that shows the text which may have been misread."""
        cells = dict.fromkeys(cell for row in self.lines.values() for cell in row if not cell.isascii())
        if not (self.guessed_encoding and cells):
            return []
        shown = "; ".join(f"{cell:.60}" for cell in list(cells)[:MOST_SHOWN])
        return [
            f"{self.name} is not Unicode, and was read as {self.guessed_encoding}: {shown}",
            "If that is misspelt, save the file as CSV UTF-8, or name its encoding, as in --encoding cp1250.",
        ]

    def row(self, line: int) -> Row:
        return {key: _unwrapped(self.lines[line][place]) for key, place in self.columns.items()}

    def error(self, line: int, cause: object) -> UserError:
        return UserError(f"{self.name}, line {line}: {cause}")


def read_table(path: Path, ids: Collection[str], named: Named, encoding: str | None = None) -> Table:
    """The table below the first row that has the `named` headings, or else one of the keys `ids`."""
    if path.suffix.lower() in (".ods", ".numbers"):  # an .xls from an LMS may well be text
        raise UserError(f"{path.name} is a kind of workbook that can't be read: save it as .xlsx or CSV")
    wanted = {key_of(heading) for heading in named.values()}

    def is_heading(cells: list[str]) -> bool:
        keys = set(map(key_of, cells))
        return wanted <= keys if wanted else not keys.isdisjoint(ids)

    if path.suffix.lower() == ".xlsx":
        found = [
            (lines, start)
            for lines in sheets_in(path)
            if (start := next((n for n in lines if n <= MOST_TITLE_ROWS and is_heading(lines[n])), None))
        ]
        if len(found) > 1:
            raise UserError(f"{path.name} has {len(found)} sheets of students: save the right one by itself")
        if found:
            return _table(path.name, *found[0], ids, named, ",")
    else:
        text, guessed = _decoded(path, encoding)
        candidates = [
            (number, -len(cells), delimiter)
            for delimiter in ",;\t|"
            for number, line in enumerate(text.split("\n")[:MOST_TITLE_ROWS], start=1)
            for cells in csv.reader([line[:50_000]], delimiter=delimiter, skipinitialspace=True)
            if is_heading(cells)
        ]
        if candidates:
            start, _, delimiter = min(candidates, key=lambda each: each[:2])
            table = _table(path.name, _lines(path.name, text, start, delimiter), start, ids, named, delimiter)
            return replace(table, guessed_encoding=guessed)
    if named:
        raise UserError(f"{path.name} has no row with all of the headings {', '.join(named.values())}")
    raise UserError(
        f"{path.name} has no heading for the students' ids, such as id, Username or ID number. "
        "If it has another, name that with --column id=HEADING"
    )


def _decoded(path: Path, encoding: str | None) -> tuple[str, str | None]:
    """The file's text, and its encoding if that had to be guessed."""
    import chardet  # slow to load

    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path.name} is larger than the limit of {MOST_BYTES // 10**6} MB")
    used = (
        encoding
        or chardet.detect(path.read_bytes(), max_bytes=MOST_BYTES, include_encodings=ENCODINGS)["encoding"]
    )
    try:
        text = path.read_text(encoding=used or "utf-8")
    except (LookupError, UnicodeError) as error:
        raise UserError(f"{path.name} can't be read as text ({error}): save it as CSV UTF-8") from None
    return text.removeprefix("\ufeff"), None if encoding or not used or "utf" in used.lower() else used


def _lines(name: str, text: str, start: int, delimiter: str) -> Lines:
    rest = text.split("\n", start - 1)[-1]
    reader = csv.reader(io.StringIO(rest), delimiter=delimiter, skipinitialspace=True)
    lines, line = {}, start
    try:
        for cells in reader:
            if "\n" in "".join(cells) and rest.count('"') % 2:
                raise csv.Error("a quotation mark is never closed")
            lines[line] = cells
            line = start + reader.line_num
    except csv.Error as error:
        raise UserError(f"{name}, line {line}: {error}") from None
    return lines


def _table(name: str, lines: Lines, start: int, ids: Collection[str], named: Named, delimiter: str) -> Table:
    keys = list(map(key_of, lines[start]))
    for key in [*ids, *map(key_of, named.values())]:
        if keys.count(key) > 1:
            raise UserError(f"{name}, line {start}: the column {key} is there twice")
    columns = {key: place for place, key in enumerate(keys)}
    columns |= {chosen(detail): columns[key_of(heading)] for detail, heading in named.items()}
    for detail, heading in named.items():
        if detail != "id" and key_of(heading) in HEADINGS["id"]:  # a German Moodle's ID is its own number
            columns.pop(key_of(heading), None)
    table = Table(name, lines[start], {}, columns, delimiter)
    for line, cells in lines.items():
        if line > start and "".join(cells).strip() and list(map(key_of, cells)) != keys:
            if "".join(cells[len(keys) :]).strip():
                raise table.error(line, "more values than headings. Is a name with a comma unquoted?")
            table.lines[line] = [cell for cell, _ in zip_longest(cells[: len(keys)], keys, fillvalue="")]
    return table


class Verbatim(str):
    """A cell of the user's own table, which an LMS has to get back as it wrote it."""


def write_table(
    path: Path, rows: Iterable[Sequence[object]], encoding: str = "utf-8-sig", delimiter: str = ","
) -> None:
    """A CSV file in which no text can be taken for a formula. A byte-order mark tells Excel it is UTF-8."""
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([as_text(value) for value in row] for row in rows)


def as_text(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.10g}"
    # A dash for "no date", a negative number or a comment that is a list calls no function.
    formula = r"\s*([=@]|[+-].*(\w\(|\|.*!))" if isinstance(value, Verbatim) else r"\s*[=+\-@]|[\t\r]"
    return "'" + value if isinstance(value, str) and re.match(formula, value) else value


def _unwrapped(cell: str) -> str:
    """People keep an id's leading zeros from Excel by writing ="007" or '007."""
    return re.sub(r"""^(?:="(.*)"|'(\d+))$""", r"\1\2", cell.strip())
