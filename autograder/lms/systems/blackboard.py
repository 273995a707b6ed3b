"""Blackboard. A file is named `TITLE_LOGIN_attempt_TIME_FILE`.

TITLE and LOGIN may have underscores, and the word `attempt` is in the teacher's language.
"""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath

from autograder.course import check_name
from autograder.lms.columns import Row, value
from autograder.lms.directory import Directory, Sender, the_one
from autograder.lms.system import RECEIPT, Label, Lms, MarkColumn, Origin
from autograder.lms.tables import Table

NAME = re.compile(r"(?P<prefix>(?P<head>.+?_.+?)_[^\d_]+_(?P<time>\d{4}(?:-\d\d){5}))(?:_(?P<file>.+)|\.txt)")
NEW_COLUMN = "Blackboard makes a new column, worth 0 points, for a heading that lacks its own column's id"
ADVICE = ". If the files have several titles, collect each title by itself"


def origin(path: PurePosixPath, _: Directory) -> Origin | None:
    for depth, part in enumerate(path.parts):
        # In a student's own folder, a name such as run_2_log_TIME.txt is not Blackboard's.
        if (found := NAME.fullmatch(part)) and (not depth or "_attempt_" in part):
            time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            inside = PurePosixPath(found["file"] or RECEIPT, *path.parts[depth + 1 :])
            return Origin("blackboard", found["head"], inside, prefix=found["prefix"] + "_", time=time)
    return None


def in_context(origins: list[Origin], directory: Directory) -> list[Origin]:
    """The title is the start of the names that most often leaves a student's login."""
    votes = Counter(
        label.removesuffix(tail)
        for label in {each.label for each in origins}
        for tail in _tails(label)
        if directory.going_by(tail)
    )
    title = min(votes, key=lambda title: (-votes[title], len(title)), default="")
    return [replace(each, name=_login(each.label, title, directory)) for each in origins]


def _login(label: str, title: str, directory: Directory) -> str:
    if title and label.startswith(title):
        return label.removeprefix(title)
    return next(filter(directory.going_by, _tails(label)), _tails(label)[-1])


def _tails(label: str) -> list[str]:
    """What follows each underscore, the longest first."""
    return [label[found.end() :] for found in re.finditer("_", label)] or [label]


def sender(label: Label, directory: Directory) -> Sender:
    if not directory.students:
        return Sender(check_name(label.name, "a student's id"))
    fits = directory.going_by(label.name)
    for name in [] if fits else [label.name, *_tails(label.text)]:
        if name in directory.teams:
            return Sender(name, is_team=True)
    return the_one(fits, label.name, ADVICE)


def wrote(table: Table) -> bool:
    return any(_is_preview_user(table.row(line)) for line in table.lines)


def row(cells: Row) -> Row | None:
    return None if _is_preview_user(cells) else cells


def _is_preview_user(cells: Row) -> bool:
    return value(cells, "login").endswith("_previewuser")


def mark_columns(table: Table) -> list[MarkColumn]:
    return [
        MarkColumn(place, found[1], found[2])
        for place, heading in enumerate(table.headings)
        if (found := re.fullmatch(r"(.+) \[Total Pts: ([\d.,]+).*\] \|\d+", heading.strip()))
    ]


LMS = Lms(
    "blackboard",
    origin=origin,
    in_context=in_context,
    sender=sender,
    wrote=wrote,
    row=row,
    needs_its_own_table=NEW_COLUMN,
    mark_columns=mark_columns,
)
