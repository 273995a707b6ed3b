"""Finds the student in each row of a table, whichever LMS or person wrote it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.course import UserError
from autograder.lms.columns import HEADINGS, Named, Row, value
from autograder.lms.student import Student
from autograder.lms.systems import systems, writer_of
from autograder.lms.tables import Table, read_table

SUMMARY_ROWS = ("total", "totals", "average")  # what a teacher writes below the last id


class Listed(NamedTuple):
    line: int
    row: Row
    student: Student


def read_listing(path: Path, named: Named | None = None, encoding: str | None = None) -> Table:
    """A table that has a row for each student."""
    ids = [*HEADINGS["id"], *HEADINGS["login"], *HEADINGS["email"]]
    ids += [heading for lms in systems().values() for heading in lms.id_headings]
    return read_table(path, ids, named or {}, encoding)


def listed_in(table: Table) -> Iterator[Listed]:
    """Rows that an LMS adds for its own purposes are passed over."""
    lms = writer_of(table)
    for line in table.lines:
        row = lms.row(table.row(line)) if lms and lms.row else table.row(line)
        if row is not None:
            try:
                student = _student(row)
            except UserError as error:
                raise table.error(line, error) from None
            if student != Student(student.id) or student.id.lower() not in SUMMARY_ROWS:
                yield Listed(line, row, student)


def split_name(whole: str) -> tuple[str, str]:
    """The first and the last name, from `Student One` or `One, Student`."""
    whole = " ".join(whole.split())  # a name that was pasted from a page may have no-break spaces
    if "," in whole:
        last, _, first = whole.partition(",")
    else:
        first, _, last = whole.rpartition(" ")
    return first.strip(), last.strip()


def _student(row: Row) -> Student:
    found = value(row, "id") or value(row, "login") or value(row, "email")
    for number in found, value(row, "lms_id"):
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+", number, re.IGNORECASE):
            raise UserError(
                f"a spreadsheet has turned an id into the number {number}: format that column as text"
            )
    if not found:
        raise UserError("this student has no id")
    first, last = value(row, "first_name"), value(row, "last_name")
    if not (first or last):
        first, last = split_name(value(row, "name"))
    return Student(found, first, last, *(value(row, each) for each in ("email", "login", "lms_id", "alias")))
