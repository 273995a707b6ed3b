"""Puts students into the teams that a roster names, and says what that changed."""

import re
from collections import defaultdict
from itertools import count

from autograder.course import Course, UserError
from autograder.course.words import some
from autograder.lms.student import made_up_id
from autograder.marks.parties import students
from autograder.marks.placing import placement
from autograder.marks.teams import Party, joinings, teams
from autograder.record.facts import Joined, Received, TeamNamed
from autograder.record.index import Facts


def set_teams(course: Course, facts: Facts, wanted: dict[str, str], assignment: str) -> None:
    """Form a roster's teams. With several team assignments, one that would move marks must name its own."""
    if assignment:
        course.check_assignment(assignment)
        if not course.settings.terms(assignment).teams:
            raise UserError(f"{assignment} has no teams: set teams = true for it in course/course.toml")
        form_teams(facts, wanted, assignment)
        _refuse_unlisted_members(facts, wanted, assignment)
    elif only := only_team_assignment(course):
        form_teams(facts, wanted)
        own = joinings(facts, only)
        form_teams(facts, {student: name for student, name in wanted.items() if student in own}, only)
    else:
        for name in [name for name, terms in course.settings.assignments.items() if terms.teams]:
            if moved := whose_work_would_change(facts, wanted, name, for_all=True):
                raise UserError(
                    f"nothing was changed: these teams would change whose work counts in {name}, for "
                    f"{some(moved)}. Say which assignment they are for, with --assignment"
                )
        form_teams(facts, wanted)


def whose_work_would_change(
    facts: Facts, wanted: dict[str, str], assignment: str, for_all: bool = False
) -> list[str]:
    """The students for whom other hand-ins of the assignment would count, with these teams."""
    if not (wanted and facts.received(assignment)):
        return []
    trial = Facts(facts)
    form_teams(trial, wanted, "" if for_all else assignment)
    before, after = _work_by_student(facts, assignment), _work_by_student(trial, assignment)
    return sorted(student for student, work in after.items() if before.get(student) != work)


def _refuse_unlisted_members(facts: Facts, wanted: dict[str, str], assignment: str) -> None:
    """A new team may have the name of an old one. It must not get the old one's members by that alone."""
    listed = joinings(facts, assignment)
    for team in teams(facts, assignment):
        if team.name in wanted.values() and (unlisted := set(team.members) - listed.keys()):
            raise UserError(
                f"nothing was changed: {team.name} also has {some(sorted(unlisted))} from before. "
                f"List them too, with their team for {assignment}, or drop them if they have left"
            )


def only_team_assignment(course: Course) -> str:
    """Its name, or "" if the course has none or several."""
    names = [name for name, terms in course.settings.assignments.items() if terms.teams]
    return names[0] if len(names) == 1 else ""


def _work_by_student(facts: Facts, assignment: str) -> dict[str, set[int]]:
    """The numbers of the hand-ins of each student's party."""
    sent_by = placement(facts, assignment, has_teams=True).sent_by
    senders = {student: {student} for student in students(facts)}
    senders |= {member: team.senders for team in teams(facts, assignment) for member in team.members}
    return {
        student: {number for each in own for number in sent_by.get(each, ())}
        for student, own in senders.items()
    }


def form_teams(facts: Facts, wanted: dict[str, str], assignment: str = "") -> None:
    """`wanted` has each student's team's name, or "" for none. It holds for one assignment, or else for all.

    A new name for exactly the members of a team renames that team, unless another assignment has it too.
    """
    members = defaultdict[str, list[str]](list)
    for student, name in sorted(wanted.items()):
        members[name].append(student)
    ids = {each.name: each.team for each in facts.all_latest(TeamNamed)}
    shared = {
        each.team for each in facts.every(Joined).values() if assignment and each.assignment != assignment
    }
    renamable = {
        tuple(sorted(own)): team.id
        for team in teams(facts, assignment)
        if team.name not in members and team.id not in shared
        for own in (team.members, team.members + team.dropped)
    }
    taken, joined = {each.sender for each in facts.every(Received).values()}, joinings(facts, assignment)
    for name, own in members.items():
        if name and name not in ids:
            ids[name] = renamable.get(tuple(own)) or _new_id(facts, name, taken)
            facts.add(TeamNamed(team=ids[name], name=name))
        for student in own:
            if ids.get(name) != joined.get(student, "not said" if assignment else None):
                facts.add(Joined(student=student, team=ids.get(name), assignment=assignment))


def _new_id(facts: Facts, name: str, senders: set[str]) -> str:
    """It names the team's folders, so it differs from every other id in more than case."""
    base = "-".join(["team", *re.findall(r"\w+", name.lower().removeprefix("team")[:60])])
    candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(
        each
        for each in candidates
        if not (facts.latest(TeamNamed, each) or each in facts.students or each in senders)
    )


def names_alike(all_teams: list[Party]) -> list[str]:
    """A slip in typing a team's name makes two teams of one, and leaves one of them without its work."""
    by_letters = defaultdict[str, list[str]](list)
    for team in all_teams:
        letters = made_up_id(team.name).replace("-", "")
        by_letters[letters or team.name].append(repr(team.name))
    return [
        f"{' and '.join(sorted(names))} are separate teams. If they are one, give them one spelling."
        for names in by_letters.values()
        if len(names) > 1
    ]


def changes_in_words(before: list[Party], after: list[Party]) -> list[str]:
    old_names = {team.id: team.name for team in before}
    lines = [
        f"{old_names[team.id]} is now called {team.name}."
        for team in after
        if old_names.get(team.id, team.name) != team.name
    ]
    old, new = ({member: team for team in each for member in team.members} for each in (before, after))
    for student in sorted(old.keys() | new.keys()):
        if student not in new:
            lines.append(f"{student} leaves {old[student].name}, and now works alone.")
        elif student not in old:
            lines.append(f"{student} joins {new[student].name}.")
        elif old[student].id != new[student].id:
            lines.append(f"{student} leaves {old[student].name}, and joins {new[student].name}.")
    return lines
