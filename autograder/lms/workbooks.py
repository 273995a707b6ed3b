"""Reads an Excel workbook's cells as the text that Excel shows."""

import re
import warnings
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from autograder.course import UserError

EXACT_DIGITS = 15  # Excel rounds a longer number


def sheets_in(path: Path) -> list[dict[int, list[str]]]:
    """The rows that hold anything, by their numbers, for each visible sheet."""
    from openpyxl import load_workbook  # slow to load

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and extensions
            closing(load_workbook(path, read_only=True, data_only=True)) as book,
            closing(load_workbook(path, read_only=True)) as as_typed,
        ):
            pairs = zip(book.worksheets, as_typed.worksheets, strict=True)
            return [_rows(sheet, typed) for sheet, typed in pairs if sheet.sheet_state == "visible"]
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise UserError(f"{path.name} can't be read as a workbook ({error}): save it as CSV") from None


def _rows(sheet: Any, as_typed: Any) -> dict[int, list[str]]:
    # One formatted cell far below the table would otherwise have every cell above it made up.
    sheet.reset_dimensions()
    as_typed.reset_dimensions()
    rows = {}
    for number, (cells, typed) in enumerate(zip(sheet.rows, as_typed.rows, strict=True), start=1):
        if cells and any(cell.value is not None for cell in typed):
            # A formula that no spreadsheet has worked out is given as text. One whose result is "" is blank.
            values = [
                formula.value if cell.value is None and cell.data_type == "n" else cell.value
                for cell, formula in zip(cells, typed, strict=True)
            ]
            rows[number] = [
                _shown(value, cell.number_format or "") for value, cell in zip(values, cells, strict=True)
            ]
    width = max(map(len, rows.values()), default=0)
    return {number: cells + [""] * (width - len(cells)) for number, cells in rows.items()}


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, int | float) and "%" in number_format:
        return f"{value * 100:g}%"
    if isinstance(value, datetime):
        is_bare_date = "h" not in number_format.lower() and value.time() == datetime.min.time()
        return value.date().isoformat() if is_bare_date else value.isoformat(" ", "seconds")
    if isinstance(value, int | float) and float(value).is_integer():
        if abs(value) >= 10**EXACT_DIGITS:
            return f"{value:E}"
        # A format such as 00000 is how a number keeps its leading zeros.
        return str(int(value)).zfill(len(number_format) if re.fullmatch("0+", number_format) else 0)
    return "" if value is None else str(value)
