"""Who is in which team. Teams hold for every team assignment, except where one was given its own."""

from collections import defaultdict
from dataclasses import dataclass

from autograder.record.facts import Joined, TeamNamed
from autograder.record.index import Facts


@dataclass(frozen=True)
class Party:
    """Whoever gets one mark: a student, or a team."""

    id: str
    name: str
    members: tuple[str, ...]
    is_team: bool = False
    dropped: tuple[
        str, ...
    ] = ()  # members who have left the course, and whose work still counts for the rest

    @property
    def senders(self) -> set[str]:
        """The ids under which its work may have been sent."""
        return {self.id, *self.members, *self.dropped}


def joinings(facts: Facts, assignment: str) -> dict[str, str | None]:
    """By student, the id of the team that they last joined for just this assignment or, with "", for all."""
    own = [each for each in facts.every(Joined).values() if each.assignment == assignment]
    return {facts.present_id(each.student): each.team for each in own}


def teams(facts: Facts, assignment: str = "") -> list[Party]:
    """The teams that have members now, in this assignment or else in general."""
    joined = defaultdict[str | None, set[str]](set)
    for student, team in (joinings(facts, "") | joinings(facts, assignment)).items():
        joined[team].add(student)
    return [
        Party(named.team, named.name, members, True, tuple(sorted(joined[named.team] & facts.dropped)))
        for named in facts.all_latest(TeamNamed)
        if (members := tuple(sorted(joined[named.team] - facts.dropped)))
    ]
