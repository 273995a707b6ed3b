"""Reads a class list, as a teacher types it or an LMS exports it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autograder.course import UserError, check_name
from autograder.lms.columns import HEADINGS, Row, chosen, has, value
from autograder.lms.listings import listed_in
from autograder.lms.student import Student, made_up_id
from autograder.lms.systems import systems
from autograder.lms.tables import Table

NO_TEAM = r"none|no (group|team)|unassigned|not assigned|tb[ad]|\?+"  # as people type it
SENTENCE = r"(\S+ ){5,}.*\.|.{10,}。"


@dataclass(frozen=True)
class RosterRow:
    student: Student
    team: str | None  # empty for a student in no team, and None if the file does not say
    doubt: str | None = None  # what the file has in place of one team
    informal_name: str = ""  # for a student who has no other
    other_columns: Row = field(default_factory=dict, compare=False)  # such as a section


def roster_rows(table: Table, no_team: Collection[str] = ()) -> list[RosterRow]:
    """`no_team` has further words that stand in place of a team."""
    listed = list(listed_in(table))
    teams = {value(each.row, "team") for each in listed}
    numbers = Counter(id for id, _ in {(each.student.id, each.student.lms_id) for each in listed})
    rows: dict[str, RosterRow] = {}
    for line, row, student in listed:
        if student.has_made_up_id and numbers[student.id] > 1:  # namesakes
            student = replace(student, id=made_up_id(student.full_name, student.lms_id))
        try:
            check_name(student.id, "a student's id")
            informal_name = row.get(chosen("informal_name"), "")
            new = RosterRow(student, *_team(row, teams, no_team), informal_name, _other_columns(row))
            rows[student.id.casefold()] = _merged(rows.get(student.id.casefold(), new), new)
        except UserError as error:
            raise table.error(line, error) from None
    if not rows:
        raise UserError(f"{table.name} lists no students")
    return list(rows.values())


def _team(row: Row, teams: set[str], no_team: Collection[str]) -> tuple[str | None, str | None]:
    """The team, and the doubt about it."""
    if not has(row, "team"):
        return None, None
    team = value(row, "team")
    nothing = [NO_TEAM, *map(re.escape, no_team), *(lms.no_group for lms in systems().values())]
    if _is_any(team, nothing):
        return "", None
    parts = [part.strip() for part in re.split("[,;]", team)]
    is_list = len(parts) > 1 and (row.get("groups") == team or not teams.isdisjoint(parts))
    # In a language that needs --column, an LMS's message can only be known by its shape.
    is_message = chosen("team") in row and _is_any(team, [SENTENCE])
    if is_list or is_message or _is_any(team, [lms.several_groups for lms in systems().values()]):
        return None, team
    return team, None


def _other_columns(row: Row) -> Row:
    used = {key for detail, keys in HEADINGS.items() if detail != "status" for key in keys}
    others = {key: text for key, text in row.items() if key.isalnum() and key not in used}
    return others | ({"section": value(row, "section")} if has(row, "section") else {})


def _is_any(text: str, patterns: list[str | None]) -> bool:
    return any(re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL) for pattern in patterns if pattern)


def _merged(old: RosterRow, new: RosterRow) -> RosterRow:
    """Some exports have a row for each group that a student is in."""
    if old.student != new.student:
        raise UserError(f"the id {new.student.id} is there twice, with different details")
    groups = [each.doubt or each.team for each in (old, new)]
    if old == new or not all(groups):
        return old if groups[0] else new
    return replace(old, team=None, doubt=", ".join(filter(None, groups)))
