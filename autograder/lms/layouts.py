"""Reads what a file's path in a download says: as an LMS names it, or as plain folders do."""

import re
from pathlib import PurePosixPath

from autograder.course import UserError
from autograder.lms.dates import stamped_time
from autograder.lms.directory import Directory
from autograder.lms.system import NotWork, Origin
from autograder.lms.systems import systems

EXCHANGE = re.compile(r"(?P<user>[^+]+)\+(?P<assignment>[^+]+)\+(?P<time>\d{4}-\S+ \S+ \+?[^+]*)(\+.*)?")


def lms_origin(
    path: PurePosixPath, assignment: str, directory: Directory, loose: bool = True
) -> Origin | None:
    """The origin, if a part of the path is named as an LMS or nbgrader's exchange names it.

    Without `loose`, names that a student's own file could have by chance don't count.
    """
    for depth, part in enumerate(path.parts[:-1]):
        if found := EXCHANGE.fullmatch(part):
            if found["assignment"] != assignment:
                raise NotWork(f"for another assignment, {found['assignment']}")
            inside = PurePosixPath(*path.parts[depth + 1 :])
            time = stamped_time(found["time"])
            unreadable = None if time else found["time"]
            return Origin("exchange", found["user"], inside, time=time, unreadable_time=unreadable)
    for lms in systems().values():
        if lms.origin and (loose or not lms.has_loose_names) and (origin := lms.origin(path, directory)):
            return origin
    return None


def folder_origin(path: PurePosixPath, assignment: str, others: list[str]) -> Origin:
    """The origin in a plain folder, which has a subfolder or a zip for each student."""
    first, *below = path.parts
    if not below and path.suffix.lower() != ".zip":
        raise UserError("it is not in a student's folder, and its name does not say whose it is")
    if len(below) > 1 and below[0] in others:  # as in nbgrader's own submitted/ folder
        raise NotWork(f"for another assignment, {below[0]}")
    below = below[1:] if len(below) > 1 and below[0] == assignment else below
    return Origin("folder", first if below else path.stem, PurePosixPath(*below or [first]))
