"""Marks as a table for an LMS to import: a new one, or the teacher's own export with one column filled in.

An LMS may take a blank cell for "erase this mark". So a student who has no mark gets no row.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.course import UserError
from autograder.lms.columns import NO_VALUE, chosen, key_of, value
from autograder.lms.directory import Directory
from autograder.lms.listings import listed_in
from autograder.lms.student import Student
from autograder.lms.system import Lms, MarkColumn
from autograder.lms.systems import systems, writer_of
from autograder.lms.tables import Table, Verbatim, as_text

Mark = float | str  # text is an LMS's word for an excused student


@dataclass
class Filled:
    rows: list[list[object]]
    heading: str  # of the column that was filled in
    written: list[str] = field(default_factory=list)  # the students whose marks are in it
    changed: list[str] = field(default_factory=list)  # those of them who had another mark there
    refused: dict[str, str] = field(default_factory=dict)  # why the LMS takes no mark for a student
    strangers: list[str] = field(default_factory=list)  # rows that fit no student, or not only one


def new_table(lms: Lms, marks: dict[Student, list[Mark]], out_of: dict[str, float]) -> list[list[object]]:
    """Each student has a mark for each assignment of `out_of`."""
    assert lms.student_columns
    table: list[list[object]] = [[*lms.student_columns(Student("")), *out_of]]
    table += [[*lms.student_columns(student).values(), *own] for student, own in marks.items()]
    if lms.finish_table:
        lms.finish_table(table, out_of)
    return table


def filled_in(
    table: Table, directory: Directory, assignment: str, out_of: float, marks: dict[str, Mark]
) -> Filled:
    """`marks` are by student id. Every other cell of the rows that remain stays as it is."""
    lms, column = writer_of(table), _column_for(table, assignment)
    listed = {each.line: each for each in listed_in(table)}
    maxima = {column.out_of, *(value(each.row, "maximum") for each in listed.values())}
    filled = Filled([list(map(Verbatim, table.headings))], table.headings[column.place])
    for maximum in maxima:
        if _number(maximum) not in (None, out_of):
            raise UserError(
                f"{table.name}: {filled.heading} is out of {maximum}, but {assignment} is out of {out_of:g}. "
                "Change that in the LMS, and export the file again"
            )
    numbers = [*maxima, *(cells[column.place] for cells in table.lines.values())]
    has_decimal_comma = any(re.fullmatch(r"\d+,\d\d?", each.strip()) for each in numbers)
    fits = defaultdict(set, {line: directory.matching(each.student) for line, each in listed.items()})
    rows_for = Counter(student for found in fits.values() if len(found) == 1 for student in found)
    for line, cells in table.lines.items():
        row: list[object] = list(map(Verbatim, cells))
        if line not in listed:
            if line < min(listed, default=0):  # the LMS's settings, such as Points Possible
                filled.rows.append(row)
            continue
        if len(fits[line]) != 1 or rows_for[min(fits[line])] > 1:
            filled.strangers.append(listed[line].student.name)
            continue
        [student], old = fits[line], cells[column.place]
        if student not in marks:
            continue
        if old.strip() == marks[student]:
            filled.written.append(student)
            continue
        if lms and lms.refuses_mark and (reason := lms.refuses_mark(listed[line].row, old)):
            filled.refused[student] = reason
            continue
        mark = str(as_text(marks[student]))
        row[column.place] = Verbatim(mark.replace(".", ",") if has_decimal_comma else mark)
        filled.rows.append(row)
        filled.written.append(student)
        if old.strip().lower() not in ("", *NO_VALUE) and _number(old) != marks[student]:
            filled.changed.append(student)
    return filled


def _column_for(table: Table, assignment: str) -> MarkColumn:
    columns = [each for lms in systems().values() if lms.mark_columns for each in lms.mark_columns(table)]
    place = table.columns.get(chosen("mark"), table.columns.get(key_of(assignment)))
    if place is not None:
        return next((each for each in columns if each.place == place), MarkColumn(place, None))
    fits = [each for each in columns if each.item is None or key_of(each.item) == key_of(assignment)]
    if len(fits) != 1:
        headings = [table.headings[each.place] for each in fits or columns] or table.headings
        raise UserError(
            f"{table.name} does not say which column is for {assignment}. "
            f"Name one of these with --column mark=HEADING: {'; '.join(headings[:30])}"
        )
    return fits[0]


def _number(cell: str) -> float | None:
    text = cell.strip().replace(",", ".")
    return float(text) if re.fullmatch(r"-?\d+(\.\d\d?0*)?", text) else None
