"""Marks by hand. Each belongs to what its marker saw: the version, the points and the automatic mark."""

from collections import defaultdict
from typing import Any, get_args

from autograder.marks.history import History
from autograder.marks.placing import placement
from autograder.marks.rubric_lines import breakdown
from autograder.record.facts import Field, Marked, Received, Seen
from autograder.record.index import Facts

FIELDS: tuple[Field, ...] = get_args(Field)
OTHER_WORK = "were given for another hand-in"


def marks_of(facts: Facts, history: History) -> dict[tuple[str, str], list[Marked]]:
    """By notebook and cell, all that was ever marked for this party, the earliest first."""
    assignment, handins = history.assignment, {each.number for each in history.handins}
    senders = placement(facts, assignment.name, assignment.has_teams).sender

    def is_anothers(mark: Marked) -> bool:
        """Whether it was given under this party's name to work that was never theirs."""
        if mark.handin is None or mark.handin in handins:
            return False
        if any(mark.version == version.id for each in history.handins for version in each.versions.values()):
            return False
        fact = facts[mark.handin]
        was_misplaced = isinstance(fact, Received) and senders.get(mark.handin) != facts.present_id(
            fact.sender
        )
        return was_misplaced or mark.party != history.party.id or not history.party.is_team

    found = defaultdict[tuple[str, str], list[Marked]](list)
    for mark in facts.marks(assignment.name, history.party.senders, handins).values():
        if not is_anothers(mark):
            found[mark.notebook, mark.cell].append(mark)
    return found


def given_by_hand(marks: list[Marked], version: str, party: str, now: Seen) -> tuple[dict[Field, Any], str]:
    """From all the marks of one cell, the earliest first: each field's value, and why it needs review, if so.

    A field that nobody has filled in for this version shows what it last held for another, to be reviewed.
    That ends when a person gives or confirms the cell's points for this version.
    """
    own = [mark for mark in marks if mark.version == version]
    has_points = any(mark.field == "points" for mark in own)
    values: dict[Field, Any] = dict.fromkeys(FIELDS)
    review = ""
    for field in FIELDS if marks else ():
        given = [mark for mark in own if mark.field == field]
        elsewhere = [mark for mark in marks if mark.field == field]
        if given:
            values[field] = given[-1].value
            review = review or (OTHER_WORK if _disagree(given, party) else _change_since(given[-1], now))
        elif elsewhere and not has_points and elsewhere[-1].value is not None:
            values[field], review = elsewhere[-1].value, OTHER_WORK
    if values["comment"] and (parts := breakdown(str(values["comment"]), marks)).lines:
        values["comment"] = parts.comment(values["points"]) or None
    return values, review


def _change_since(mark: Marked, now: Seen) -> str:
    """How the cell differs from what the marker saw, if that can matter to the points that they gave."""
    then = mark.seen
    if (
        then is None
        or mark.field == "comment"
        or mark.value is None
        or (mark.field, mark.value) == ("extra_credit", 0)
    ):
        return ""
    if then.out_of != now.out_of:
        return f"were given out of {then.out_of or 0:g} points, and it now has {now.out_of or 0:g}"
    if now.automatic in (None, then.automatic) or (mark.field, mark.value) == ("points", now.automatic):
        return ""
    before = "no mark" if then.automatic is None else f"{then.automatic:g}"
    return f"were given when it had {before} automatically, and it now has {now.automatic:g}"


def _disagree(marks: list[Marked], party: str) -> bool:
    """Whether the same work was marked in two ways under different names, and not since under this one."""
    latest = {mark.party: mark.value for mark in marks}
    return marks[-1].party != party and len(set(latest.values())) > 1
