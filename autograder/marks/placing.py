"""Says whose each hand-in is, from the label that its download gave it and the roster as it is now."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.lms.directory import Directory, Sender
from autograder.lms.senders import senders_of
from autograder.lms.system import Label
from autograder.marks.teams import teams
from autograder.record.facts import Collected, Received, TeamNamed
from autograder.record.index import Facts


@dataclass
class Placement:
    """Where the hand-ins of one assignment belong. Each is given by its number."""

    sender: dict[int, str] = field(default_factory=dict)  # of those that belong to a student or a team
    sent_by: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    # Why a label fits nobody. If it once fitted a student, the hand-in stays theirs, and needs attention.
    misfits: dict[int, str] = field(default_factory=dict)


def directory_of(facts: Facts, assignment: str, has_teams: bool) -> Directory:
    """The roster, as a download's labels are compared with it."""
    found = teams(facts, assignment) if has_teams else []
    members = {team.name: (*team.members, *team.dropped) for team in found}
    return facts.people.directory(members, {team.id: team.name for team in found})


def id_of(sender: Sender, directory: Directory) -> str:
    if not sender.is_team:
        return sender.name
    return next(team for team, name in directory.team_names.items() if name == sender.name)


def placement(facts: Facts, assignment: str, has_teams: bool) -> Placement:
    return facts.remember((Placement, assignment, has_teams), lambda: _place(facts, assignment, has_teams))


def _place(facts: Facts, assignment: str, has_teams: bool) -> Placement:
    received, found = facts.received(assignment), Placement()
    fits = _fits(facts, assignment, received, directory_of(facts, assignment, has_teams)) if received else {}
    for number, fact in received.items():
        sender, fit = facts.present_id(fact.sender), fits.get(number)
        if isinstance(fit, Sender):
            sender = fit.name
        elif fit and (not sender or sender in facts.students):
            found.misfits[number] = fit
        if sender:
            found.sender[number] = sender
            found.sent_by[sender].append(number)
    return found


def _fits(
    facts: Facts, assignment: str, received: dict[int, Received], directory: Directory
) -> dict[int, Sender | str]:
    """For each hand-in, whom its label fits beside the other labels of the last download that held it.

    A team is named by its id here. Work that came under a team's name stays with it if it is renamed.
    """
    labels: dict[int, Label] = {
        number: fact.label
        for number, fact in received.items()
        if fact.label and not facts.latest(TeamNamed, fact.sender)
    }
    fits: dict[int, Sender | str] = {}
    for download in reversed(facts.find(Collected, (assignment,)).values()):
        held = [number for number in download.handins if number in labels]
        if not fits.keys() >= set(held):
            standing = [labels[number] for number in held if not facts.is_withdrawn(number)]
            senders = senders_of(standing, assignment, directory)
            for number in set(held) - fits.keys():
                label = labels[number]
                fit = senders.get(label) or senders_of([label], assignment, directory)[label]
                fits[number] = Sender(id_of(fit, directory)) if isinstance(fit, Sender) else fit
    return fits
