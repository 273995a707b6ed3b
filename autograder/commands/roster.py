"""`pegboard roster`: adds students or fills in their details, and sets their teams."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path

from autograder.commands.lookups import unknown_sections
from autograder.commands.opening import OpenCourse, opened
from autograder.commands.teams import (
    changes_in_words,
    names_alike,
    only_team_assignment,
    set_teams,
    whose_work_would_change,
)
from autograder.course import Course, UserError
from autograder.course.words import counted, some
from autograder.lms.columns import GROUP_HEADINGS, Named
from autograder.lms.listings import read_listing, split_name
from autograder.lms.roster import RosterRow, roster_rows
from autograder.lms.student import Student, name_words
from autograder.marks.parties import Party, columns_of, teams
from autograder.record.facts import Described, Enrolled, TeamNamed
from autograder.record.index import Facts
from autograder.record.store import Record
from pegboard.checks.report import printable

MOST_LISTED = 30


def import_roster(
    course: Course,
    path: Path,
    columns: Named | None = None,
    no_team: Collection[str] = (),
    assignment: str | None = None,
    encoding: str | None = None,
) -> str:
    """Nobody is removed, and a bad file changes nothing. With `assignment`, the teams are for that alone."""
    table = read_listing(path, columns, encoding)
    rows = roster_rows(table, no_team)
    has_teams = any(row.team is not None or row.doubt for row in rows)
    if assignment and not has_teams:
        raise UserError(f"--assignment says what the teams are for, but {path.name} has no column team")
    with opened(course) as session:
        lines = take_roster(session, path.name, rows, {assignment or "": rows})
        found = teams(session.facts, assignment or "")
    if found and columns and "team" in columns:
        lines.append(
            f"The teams: {some([team.name for team in found], MOST_LISTED)}. "
            "If one of them is the LMS's word for no group, import the file again with --no-team NAME."
        )
    groups = [table.headings[table.columns[key]] for key in GROUP_HEADINGS if key in table.columns]
    if groups and not has_teams:
        lines.append(f"The column {groups[0]} makes no teams. If it should, add --column 'team={groups[0]}'.")
    return printable("\n".join(lines + table.how_it_was_read))


def take_roster(
    session: OpenCourse,
    source: str,
    rows: list[RosterRow],
    with_teams: dict[str, list[RosterRow]],
    unasked: Collection[str] = (),
) -> list[str]:
    """Record a class list as one command, and return the report.

    `with_teams` has rows that give the teams, by the assignment that they are for, or under "" for all.
    Those of the assignments among `unasked` are taken only if they would not change whose work counts.
    """
    facts, known = session.facts, session.facts.students.keys() - session.facts.dropped
    before = {scope: teams(facts, scope or only_team_assignment(session.course)) for scope in with_teams}
    scopes = "".join(f" --assignment {scope}" for scope in with_teams if scope and scope not in unasked)
    left: list[str] = []
    with session.command(f"pegboard roster {source}{scopes}"):
        ids = _enrol(session.record, rows, source)
        for scope, own in with_teams.items():
            wanted = {ids[row.student.id]: row.team for row in own if row.team is not None}
            if scope in unasked and (moved := whose_work_would_change(facts, wanted, scope)):
                left.append(
                    f"The teams of {scope} stay as they are, since those in {source} would change whose work "
                    f"counts for {some(moved)}. To take them, add --assignment {scope}."
                )
            else:
                set_teams(session.course, facts, wanted, scope)
    session.record_gradebook_edits()  # which brings its list of students up to date
    after = {scope: teams(facts, scope or only_team_assignment(session.course)) for scope in with_teams}
    size = counted(len(facts.students.keys() - facts.dropped), "student")
    lines = [
        f"Read {counted(len(rows), 'student')}. The roster has {size} and "
        f"{counted(sum(map(len, after.values())), 'team')}."
    ]
    lines += [
        f"{old} is now {facts.present_id(old)}." for old in sorted(known) if facts.present_id(old) != old
    ][:MOST_LISTED]
    if lacking := sorted({facts.present_id(each) for each in known} - set(ids.values())):
        lines.append(
            f"Not in {source}, and still in the class: {some(lacking)}. If "
            "one has left, run `pegboard drop ID`."
        )
    if back := sorted(facts.dropped & set(ids.values())):
        lines.append(
            f"In {source}, but still dropped: {some(back)}. If one is back, run `pegboard drop ID --undo`."
        )
    for scope, own in with_teams.items():
        lines += _about_teams(before[scope], after[scope], own)
    for name in session.course.settings.assignments:
        lines += unknown_sections(facts, name, session.course.settings.terms(name))
    return lines + left


def _about_teams(before: list[Party], after: list[Party], rows: list[RosterRow]) -> list[str]:
    lines = names_alike(after)
    if after:
        largest = max(after, key=lambda team: len(team.members))
        lines.append(
            f"The largest team, {largest.name}, has {len(largest.members)}. A "
            "team shares one project, and its mark."
        )
    if doubts := [row for row in rows if row.doubt]:
        lines.append(
            f"{len(doubts)} students are in more than one group, or have a message in place of one. Their "
            "teams are left as they were. To settle them, import a file with the columns id and team."
        )
        lines += [f"  {row.student.id}: {row.doubt}" for row in doubts[:MOST_LISTED]]
    changes = changes_in_words(before, after) if before else []
    lines += changes[:MOST_LISTED]
    if len(changes) > MOST_LISTED:
        lines.append(f"There are {len(changes) - MOST_LISTED} more changes of team.")
    return lines


def _enrol(record: Record, rows: list[RosterRow], file: str) -> dict[str, str]:
    """Return each student's id in the course, by the one that their row has."""
    facts, ids = record.facts, {}
    by_loose_id = {_loosely(name): name for name in facts.students}
    unlisted = _by_label(facts, {row.student.id for row in rows})
    names = Counter(name_words(row.student.full_name) for row in rows)
    on_a_roster = {each.student.id for each in facts.every(Enrolled).values() if each.from_roster}
    for row in rows:
        has_namesake = names[name_words(row.student.full_name)] > 1
        student, replaces = _reconciled(facts, row.student, has_namesake, unlisted, file)
        if student.id not in facts.students and (twin := by_loose_id.get(_loosely(student.id))):
            raise UserError(f"{file}: {student.id} is on the roster as {twin}. Has a spreadsheet changed it?")
        if facts.latest(TeamNamed, student.id):
            raise UserError(f"{file}: {student.id} is the id of a team, so no student can have it")
        if (holder := facts.people.replaced.get(student.id)) not in (None, replaces):
            raise UserError(f"{file}: {student.id} was the id of {holder}, who now has another. Use that one")
        known = facts.students.get(replaces or student.id)
        updated = _updated(known or student, student, row.informal_name)
        if updated != known or student.id not in on_a_roster:
            record.add(Enrolled(student=updated, replaces=replaces))
        if columns := columns_of(facts, replaces or student.id) | row.other_columns:
            record.add(Described(student=student.id, columns=columns))
        ids[row.student.id] = student.id
    return ids


def _updated(known: Student, new: Student, informal_name: str) -> Student:
    details = {key: value for key, value in asdict(new).items() if value}
    if not (known.full_name or new.full_name):
        details["first_name"], details["last_name"] = split_name(informal_name)
    elif known.full_name == new.full_name and split_name(new.full_name) == (new.first_name, new.last_name):
        # A whole name is split at its last space, which the earlier list may have known better.
        details["first_name"], details["last_name"] = known.first_name, known.last_name
    return replace(known, **details)


def _labels(student: Student) -> set[str]:
    """What another list may know a student by, if it lacks their id."""
    return {student.email.casefold(), student.login.casefold(), " ".join(name_words(student.full_name))} - {
        ""
    }


def _by_label(facts: Facts, listed: set[str]) -> dict[str, list[Student]]:
    """The students whose ids are not in the file."""
    found = defaultdict[str, list[Student]](list)
    for student in facts.students.values():
        if student.id not in listed:
            for label in _labels(student):
                found[label].append(student)
    return found


def _reconciled(
    facts: Facts, new: Student, has_namesake: bool, unlisted: dict[str, list[Student]], file: str
) -> tuple[Student, str | None]:
    """Finds a row's student where their id is new. A real id wins over one that only served as an id.

    Return the student, and the id that they give up, if any.
    """
    if new.id in facts.students:
        return new, None
    known = {each for label in _labels(new) for each in unlisted.get(label, []) if each.is_also(new)}
    by_name_alone = new.has_made_up_id or all(each.has_made_up_id for each in known)
    if numbered := {each for each in known if new.lms_id and each.lms_id == new.lms_id}:
        known = numbered
    elif known and by_name_alone and (has_namesake or len(known) > 1):
        raise UserError(
            f"{file}: more than one student is called {new.name}, and nothing says which of them is "
            f"{min(each.id for each in known)}. Give the file both columns, id and lms_id, for these students"
        )
    if len(known) != 1:
        return new, None
    [old] = known
    for label in _labels(old):
        unlisted[label].remove(old)
    if not new.has_own_id:
        return replace(new, id=old.id), None
    return new, old.id


def _loosely(name: str) -> str:
    return name.casefold().lstrip("0")
