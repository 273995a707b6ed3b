"""Which column of a table holds which detail: by its usual headings, or as the user says with --column."""

import re
from collections.abc import Iterable

from autograder.course import UserError

Row = dict[str, str]  # a table's cells, by the key of each heading
Named = dict[str, str]  # the heading that the user gave for a detail

HEADINGS = {
    "id": ("id", "studentid", "idnumber", "sisuserid", "studentnumber", "studentno", "userid"),
    "login": ("username", "sisloginid", "login", "loginid", "netid"),
    "email": ("email", "emailaddress", "mail"),
    "lms_id": ("lmsid", "lmsuserid", "canvasuserid", "identifier"),
    "alias": ("alias", "anonymousid", "githubusername"),
    "first_name": ("firstname", "givenname", "first"),
    "last_name": ("lastname", "surname", "familyname", "last"),
    "name": ("name", "fullname", "student", "studentname"),
    "team": ("team", "teamname"),
    "section": ("section", "sections", "sectionname"),
    "time": ("time", "timestamp", "submitted", "submittedat"),
    "status": (
        "status",
        "statut",
        "estado",
        "estat",
        "stato",
        "stav",
        "durum",
        "tila",
        "статус",
        "ステータス",
        "状态",
    ),
    "mark": (),
    "maximum": (),
}
GROUP_HEADINGS = ("group", "groups", "groupname")  # these may be lab sections, so they make no teams
NO_VALUE = ("-", "–", "—", "n/a", "#n/a")


def named_columns(options: Iterable[str]) -> Named:
    """From options such as `team=Groupe`."""
    named = {}
    for option in options:
        detail, _, heading = option.partition("=")
        detail = re.sub("[ -]", "_", detail.strip().lower())
        if detail not in HEADINGS or not key_of(heading):
            raise UserError(f"--column {option}: write DETAIL=HEADING. The details are {', '.join(HEADINGS)}")
        named[detail] = heading
    return named


def key_of(heading: str) -> str:
    """A heading in lower case, with nothing but its letters and digits."""
    return re.sub(r"[\W_]", "", heading.lower())


def chosen(detail: str) -> str:
    """The key under which a row has a detail whose column is settled. No heading has such a key."""
    return f"detail:{detail}"


def has(row: Iterable[str], detail: str) -> bool:
    return not {chosen(detail), *HEADINGS[detail]}.isdisjoint(row)


def value(row: Row, detail: str) -> str:
    """A detail from its first column that has a value. What stands in place of a value is none."""
    keys = [chosen(detail)] if chosen(detail) in row else HEADINGS[detail]
    return next((row[key] for key in keys if row.get(key) and row[key].lower() not in NO_VALUE), "")


def with_details(row: Row, **details: str) -> Row:
    """The row with these details settled, except for those whose columns the user has named."""
    return {chosen(detail): text for detail, text in details.items()} | row
