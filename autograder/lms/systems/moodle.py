"""Moodle. A folder or file is named `NAME_NUMBER_assignsubmission_file`.

NUMBER is a group's id, or a participant number. The grading worksheet of the same assignment lists those.
"""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.course import UserError, check_name
from autograder.lms.columns import Row, chosen, has, value, with_details
from autograder.lms.directory import Directory, Sender, the_one
from autograder.lms.student import Student, made_up_id
from autograder.lms.system import Label, Lms, MarkColumn, Origin
from autograder.lms.tables import Table

NAME = re.compile(
    r"(?P<prefix>(?P<name>.+?)(?:_(?P<user>\d+))?_assignsubmission_)(?:file|onlinetext)_?(?P<file>.*)"
)
PARTICIPANT = re.compile(r"\D{3,}(\d+)")  # "Participant 12", in any language
SUBMITTED = "lastmodifiedsubmission"
DEFAULT_GROUP = (
    "default group|groupe par défaut|grupo (por defecto|predeterminado|predefinido|padrão)|grup per omissió"
    "|gruppo di default|standard-?gruppe?|standaard ?groep|группа по умолчанию|預設群組"
)


def origin(path: PurePosixPath, _: Directory) -> Origin | None:
    for depth, part in enumerate(path.parts):
        below = path.parts[depth + 1 :]
        if (found := NAME.fullmatch(part)) and (found["file"] or below):
            inside = PurePosixPath(found["file"], *below)
            prefix = found["prefix"] + "file_/"
            return Origin("moodle", found["user"] or "", inside, found["name"], prefix, only_latest=True)
    return None


def in_context(origins: list[Origin], directory: Directory) -> list[Origin]:
    """Under anonymous marking everyone is called Participant, or that word's translation."""
    names, numbers = {each.name for each in origins}, {each.label for each in origins}
    is_shared = len(names) == 1 and not (
        directory.called(min(names)) or min(names) in map(_spelling, directory.teams)
    )
    listed = [directory.students[each] for number in numbers for each in directory.numbered(number)]
    # Two people may well have one name, but not three, or two whom the worksheet calls otherwise.
    all_anonymous = is_shared and (
        len(numbers) > 2 or len(listed) > 1 or any(not each.full_name for each in listed)
    )
    return [replace(each, anonymous=all_anonymous or each.name == "Participant") for each in origins]


def sender(label: Label, directory: Directory) -> Sender:
    if not label.text:
        raise UserError(
            f"Moodle gives {label.name} to everyone who is in no group, or in several. Find out there "
            "whose work this is, and collect it in a folder that is named by their id"
        )
    numbered = directory.ever_numbered(label.text)
    if label.anonymous:
        return the_one(numbered or {_anonymous_id(label.text)}, f"{label.name} {label.text}")
    if not directory.students:
        return Sender(check_name(made_up_id(label.name), "a student's id"))
    named = directory.called(label.name)
    if not named & numbered and (team := directory.team_spelt(label.name, _spelling)):
        return team
    fits = named or directory.going_by(label.name) or _after_group(label.name, numbered, directory)
    return the_one(fits & numbered or fits, label.name)


def _after_group(name: str, numbered: set[str], directory: Directory) -> set[str]:
    """An older Moodle gives each member a folder, and puts the group's name before theirs."""
    for dash in re.finditer("-", name):
        group, named = name[: dash.start()], directory.called(name[dash.end() :])
        team = directory.team_spelt(group, _spelling)
        if re.fullmatch(DEFAULT_GROUP, group, re.IGNORECASE) and named:
            return named
        if fits := named.intersection(directory.teams[team.name] if team else numbered):
            return fits
    return set()


def _spelling(name: str) -> str:
    return re.sub(r"""[\x00-\x1f`&<>"|':\\/]""", "", name.replace("_", " "))


def _anonymous_id(number: str) -> str:
    return f"participant-{number}"


def wrote(table: Table) -> bool:
    """Whether it is a grading worksheet. Moodle's other tables need no special reading."""
    if SUBMITTED in table.columns:
        return True
    if "githubusername" in table.columns or not has(table.columns, "lms_id"):
        return False
    return all(PARTICIPANT.fullmatch(value(table.row(line), "lms_id")) for line in table.lines)


def row(cells: Row) -> Row:
    identifier = value(cells, "lms_id")
    if found := PARTICIPANT.fullmatch(identifier):
        cells = cells | {chosen("lms_id"): found[1]}
        name = value(cells, "name") or f"{value(cells, 'first_name')} {value(cells, 'last_name')}".strip()
        if name == identifier:
            name, cells = "", cells | {chosen("name"): ""}
        if not any(value(cells, detail) for detail in ("id", "login", "email")):
            cells = cells | {chosen("id"): made_up_id(name) or _anonymous_id(found[1])}
    if SUBMITTED in cells and not value(cells, "time"):
        cells = with_details(cells, time=cells[SUBMITTED])
    return with_details(cells, maximum=cells.get("maximumgrade", ""))


def student_columns(student: Student) -> dict[str, str]:
    return {
        "First name": student.first_name,
        "Last name": student.last_name,
        "ID number": student.id,
        "Email address": student.email,
    }


def mark_columns(table: Table) -> list[MarkColumn]:
    """The worksheet has one. In the gradebook's export, each is headed as in `Assignment: Title (Real)`."""
    if "grade" in table.columns and wrote(table):
        return [MarkColumn(table.columns["grade"], None)]
    return [
        MarkColumn(place, found[1])
        for place, heading in enumerate(table.headings)
        if (found := re.fullmatch(r"(?:[^:]+: )?(.+) \(Real\)", heading.strip()))
    ]


def refuses_mark(cells: Row, _: str) -> str | None:
    return "locked in Moodle" if cells.get("gradecanbechanged") == "No" else None


LMS = Lms(
    "moodle",
    origin=origin,
    in_context=in_context,
    sender=sender,
    id_headings=("identifier",),
    wrote=wrote,
    row=row,
    no_group=f"{DEFAULT_GROUP}|no groups|not a member of any group.*",
    several_groups="member of more than one group.*",
    times_follow_saves=True,
    student_columns=student_columns,
    mark_columns=mark_columns,
    refuses_mark=refuses_mark,
)
