"""Who is who across events. Teams are renamed and re-formed, so an event remembers who was in each."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.marks.parties import Party
from autograder.record.facts import TeamNamed
from autograder.record.index import Facts


@dataclass(frozen=True)
class Side:
    """A team, or a student without one, under the name that its entry has."""

    name: str
    id: str
    members: tuple[str, ...]


def sides_of(parties: list[Party]) -> list[Side]:
    """A team's entry has the team's name, and a student's has the student's id."""
    alone = {party.id for party in parties if not party.is_team}
    sides = []
    for party in parties:
        name = party.name if party.is_team else party.id
        if party.is_team and name in alone:
            name += " (team)"
        sides.append(Side(name, party.id, party.members))
    return sorted(sides, key=lambda side: side.name)


def sides_named(names: Iterable[str], present: list[Side], facts: Facts) -> list[Side]:
    """The present sides that have these names or once had them, for names that an event did not remember."""
    ids = {side.name: side.id for side in present}
    for fact in reversed(
        facts.every(TeamNamed).values()
    ):  # so that the first team to have had a name keeps it
        ids[fact.name] = fact.team
    by_id = {side.id: side for side in present}
    return [Side(name, ids[name], by_id[ids[name]].members) for name in names if ids.get(name) in by_id]


def with_present_ids(side: Side, facts: Facts) -> Side:
    """A side that an event remembers. A later roster may have given its students other ids."""
    return Side(side.name, facts.present_id(side.id), tuple(map(facts.present_id, side.members)))


def former_sides(side: Side, then: list[Side]) -> list[Side]:
    """What a present side was at an event: itself or, if it was formed since, the sides of its members."""
    with_members = [old for old in then if set(old.members) & set(side.members)]
    itself = [old for old in then if old.id == side.id]
    return [old for old in itself if old in with_members] or with_members or itself
