"""Applies the rules of `marks.py` to the whole class."""

from collections.abc import Callable
from math import isclose
from typing import TypeVar

from autograder.commands.award import award
from autograder.course import Course, UserError
from autograder.course.settings import MARKS_CELL
from autograder.tournament import marks
from autograder.tournament.marks import FINAL, Finished, InDoubt
from autograder.tournament.roll import Roll
from autograder.tournament.sides import Side

Value = TypeVar("Value")


def penalties(dry_run: Finished, roll: Roll) -> tuple[dict[Side, float], list[str]]:
    """The penalty of each side that has one or was let off one, and what is in doubt."""
    costs, doubts = _for_each(roll.sides, lambda side: marks.penalty(dry_run, side))
    listed = {
        side: cost for side, cost in costs.items() if cost or dry_run.penalty_key(side) in dry_run.penalties
    }
    return listed, list(doubts.values())


def points(
    final: Finished, dry_run: Finished | None, roll: Roll
) -> tuple[dict[Side, marks.Points], list[str]]:
    """The points of each side, and what is in doubt. A mark by hand settles a side's own doubt."""
    earned, doubts = _for_each(roll.sides, lambda side: marks.points(final, dry_run, side))
    unsettled = [doubt for side, doubt in doubts.items() if side.id not in roll.by_hand]
    unsettled += [f"The entry {entry!r} is named after no team or student." for entry in final.unclaimed]
    return earned, list(dict.fromkeys(unsettled))


def write_points(course: Course, final: Finished, dry_run: Finished | None, roll: Roll) -> dict[Side, str]:
    """Record everyone's points, or nobody's. Return each side's in words."""
    earned, doubts = points(final, dry_run, roll)
    if doubts:
        raise UserError("\n".join(["no marks were written.", *doubts]))
    shares = {side.id: (each.share, each.reason) for side, each in earned.items()}
    award(course, course.settings.tournament.assignment, MARKS_CELL, shares, f"the event {FINAL}")
    words = {side: f"{each.total:g}" for side, each in earned.items()}
    for side in roll.sides:
        if side.id in roll.by_hand:
            words[side] = f"{roll.by_hand[side.id]:g} (given by hand, which overrides the tournament)"
    return words


def out_of_date(final: Finished, dry_run: Finished | None, roll: Roll) -> list[str]:
    """The sides whose written marks are not what they would get now, as after a change of teams."""
    earned, _ = points(final, dry_run, roll)
    return [
        side.name for side, each in earned.items() if not isclose(each.share, roll.awarded.get(side.id, 0))
    ]


def _for_each(sides: list[Side], rule: Callable[[Side], Value]) -> tuple[dict[Side, Value], dict[Side, str]]:
    values, doubts = {}, {}
    for side in sides:
        try:
            values[side] = rule(side)
        except InDoubt as doubt:
            doubts[side] = str(doubt)
    return values, doubts
