"""Squares the groups that handed in together, as an LMS reports them, with the course's teams."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from autograder.lms.download import File
from autograder.marks.parties import Party, teams
from autograder.record.facts import TeamNamed
from autograder.record.index import Facts


@dataclass
class TeamChanges:
    wanted: dict[str, str] = field(default_factory=dict)  # by student, the name of the team that they join
    notes: list[str] = field(default_factory=list)  # for the instructor


def teams_from_groups(files: list[File], facts: Facts, assignment: str) -> TeamChanges:
    """A group becomes a team, or fills one up. If it would mix or split teams, its files are not placed.

    The changes are for this assignment alone.
    """
    groups = defaultdict[str, list[File]](list)
    for file in files:
        if file.sender and file.origin.student:
            groups[file.origin.group or file.sender.name].append(file)
    team_of = {member: team for team in teams(facts, assignment) for member in team.members}
    taken = {each.name for each in facts.all_latest(TeamNamed)}
    free_names = (name for number in count(1) if (name := f"Group {number}") not in taken)
    changes = TeamChanges()
    for own in groups.values():
        members = {file.sender.name for file in own if file.sender} - facts.dropped
        their_teams = {team_of[member] for member in members if member in team_of}
        absent = {member for team in their_teams for member in team.members} - members
        newcomers = members - team_of.keys() if len(members) > 1 else set()
        if len(their_teams) > 1 or (absent and newcomers):
            _refuse(own, members, f"that does not fit {_in_words(their_teams)}")
        elif newcomers:
            name = their_teams.pop().name if their_teams else next(free_names)
            changes.wanted |= dict.fromkeys(members, name)
            changes.notes.append(f"{_listed(members)} handed in together, and are now the team {name}.")
        elif absent:
            changes.notes.append(
                f"{_listed(members)} handed in without {_listed(absent)}, but {their_teams.pop().name} "
                "gets one mark. If the team has changed, say so with `pegboard roster`."
            )
    return changes


def _refuse(files: list[File], members: set[str], reason: str) -> None:
    cure = "Set their teams with `pegboard roster`, and collect again"
    for file in files:
        file.sender = file.label = None
        file.settle("not placed", f"{_listed(members)} handed in together, but {reason}. {cure}")


def _listed(students: set[str]) -> str:
    return ", ".join(sorted(students))


def _in_words(found: set[Party]) -> str:
    return " and ".join(sorted(f"{team.name} ({', '.join(team.members)})" for team in found))
