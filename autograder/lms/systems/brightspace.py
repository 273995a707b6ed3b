"""Brightspace. A folder is named `NUMBER-NUMBER - NAME - TIME`, and a flat download's files start so."""

import re
from pathlib import PurePosixPath

from autograder.course import UserError, check_name
from autograder.lms.columns import Row, value, with_details
from autograder.lms.dates import written_time
from autograder.lms.directory import Directory, Sender, the_one
from autograder.lms.student import Student, made_up_id
from autograder.lms.system import Label, Lms, MarkColumn, Origin
from autograder.lms.tables import Table

NAME = re.compile(
    r"(?P<prefix>(?P<numbers>\d+-\d+) - (?P<name>.+?) ?- (?P<time>(?:(?!- ).)*\b20\d\d\b(?:(?! - ).)*))"
    r"(?: - (?P<file>.+))?"
)
CLOCK = re.compile(r" (\d\d?)[_.h]?(\d\d)(?=(\s?[ap]\.? ?m\.?)?$)", re.IGNORECASE)  # "926 PM" is 9:26 PM


def origin(path: PurePosixPath, _: Directory) -> Origin | None:
    for depth, part in enumerate(path.parts):
        below = path.parts[depth + 1 :]
        if (found := NAME.fullmatch(part)) and (found["file"] or below):
            inside = PurePosixPath(found["file"] or "", *below)
            prefix = found["prefix"] + (" - " if found["file"] else "/")
            try:
                time, unreadable = written_time(CLOCK.sub(r" \1:\2", found["time"])), None
            except UserError:
                time, unreadable = None, found["time"]
            return Origin("brightspace", found["numbers"], inside, found["name"], prefix, time, unreadable)
    return None


def sender(label: Label, directory: Directory) -> Sender:
    """Some sites put a group's name, or the student's id, beside the student's name."""
    if not directory.students:
        return Sender(check_name(made_up_id(label.name), "a student's id"))
    parts = [label.name, *label.name.split(" - "), label.name.rpartition(" - ")[0]]
    for part in filter(None, parts):
        if team := directory.team_spelt(part, _spelling):
            return team
    candidates = [*map(directory.called, parts), *map(directory.going_by, parts)]
    candidates = [each for each in candidates if each]
    fits = set.intersection(*candidates) if candidates else set()
    numbered = {each for number in label.text.split("-") for each in directory.numbered(number)}
    return the_one(fits & numbered or fits, label.name)


def _spelling(name: str) -> str:
    return re.sub(r'[<>:"/\\|?*]', "", name)


def wrote(table: Table) -> bool:
    return "orgdefinedid" in table.columns or "endoflineindicator" in table.columns


def row(cells: Row) -> Row:
    """A # before each id keeps a spreadsheet from dropping its leading zeros."""
    cells = {key: text.removeprefix("#") for key, text in cells.items()}
    return with_details(cells, id=cells.get("orgdefinedid") or value(cells, "id"))


def student_columns(student: Student) -> dict[str, str]:
    return {
        "OrgDefinedId": f"#{student.id}" if student.has_own_id or not student.login else "",
        "Username": f"#{student.login}" if student.login else "",
    }


def finish_table(table: list[list[object]], out_of: dict[str, float]) -> None:
    headings, *rows = table
    headings[2:] = [*(f"{name} Points Grade" for name in out_of), "End-of-Line Indicator"]
    for cells in rows:
        cells.append("#")
    for place in 1, 0:  # it needs only one of the two ids
        if rows and not any(cells[place] for cells in rows):
            for cells in table:
                del cells[place]


def mark_columns(table: Table) -> list[MarkColumn]:
    return [
        MarkColumn(place, found[1], found[2] or "")
        for place, heading in enumerate(table.headings)
        if (found := re.fullmatch(r"(.+) Points Grade(?: <.*?(?:MaxPoints:([\d.,]+).*)?>)?", heading.strip()))
    ]


LMS = Lms(
    "brightspace",
    origin=origin,
    sender=sender,
    own_files=("index.html",),
    id_headings=("orgdefinedid",),
    wrote=wrote,
    row=row,
    student_columns=student_columns,
    finish_table=finish_table,
    mark_columns=mark_columns,
)
