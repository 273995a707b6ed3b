"""Marks by hand. Each belongs to the version that was marked, and counts while that version counts."""

from typing import Any, get_args

from autograder.marks.rubric_lines import breakdown
from autograder.record.facts import Field, Marked

FIELDS: tuple[Field, ...] = get_args(Field)


def given_by_hand(marks: list[Marked], version: str, party: str) -> tuple[dict[Field, Any], bool]:
    """From all the marks of one cell, the earliest first: each field's value, and whether it needs review.

    A field that nobody has filled in for this version shows what it last held for another, to be reviewed.
    That ends when a person gives or confirms the cell's points for this version.
    """
    own = [mark for mark in marks if mark.version == version]
    has_points = any(mark.field == "points" for mark in own)
    values, needs_review = dict[Field, Any](), False
    for field in FIELDS:
        given = [mark for mark in own if mark.field == field]
        elsewhere = [mark for mark in marks if mark.field == field]
        if given:
            values[field] = given[-1].value
            needs_review |= _disagree(given, party)
        elif elsewhere and not has_points:
            values[field] = elsewhere[-1].value
            needs_review |= elsewhere[-1].value is not None
        else:
            values[field] = None
    if values["comment"] and (parts := breakdown(str(values["comment"]), marks)).lines:
        values["comment"] = parts.comment(values["points"]) or None
    return values, needs_review


def _disagree(marks: list[Marked], party: str) -> bool:
    """Whether the same work was marked in two ways under different names, and not since under this one."""
    latest = {mark.party: mark.value for mark in marks}
    return marks[-1].party != party and len(set(latest.values())) > 1
