"""One module for each LMS, with its file names, roster and export.

To add an LMS, add a file here that defines `LMS`.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from autograder.lms.system import Lms
from autograder.lms.tables import Table


@cache
def systems() -> dict[str, Lms]:
    """By name, in the order in which they are tried."""
    found = [import_module(f"{__name__}.{module.name}").LMS for module in iter_modules(__path__)]
    return {lms.name: lms for lms in sorted(found, key=lambda lms: lms.has_loose_names)}


def writer_of(table: Table) -> Lms | None:
    return next((lms for lms in systems().values() if lms.wrote and lms.wrote(table)), None)


def export_formats() -> list[str]:
    return [
        "plain",
        *sorted(name for name, lms in systems().items() if lms.student_columns or lms.needs_its_own_table),
    ]
