"""Checks the names that a person typed, in a command or in course.toml."""

import re

from autograder.commands.opening import OpenCourse
from autograder.course import Course, UserError
from autograder.course.paths import configuration_files
from autograder.course.settings import Terms
from autograder.lms.columns import GROUP_HEADINGS, HEADINGS, key_of
from autograder.marks.history import History
from autograder.marks.lateness import sections_of
from autograder.marks.outcome import PartyOutcome
from autograder.marks.parties import columns_of, section_of, students, teams
from autograder.record.facts import Received, Scored
from autograder.record.index import Facts


def party_called(outcomes: list[PartyOutcome], name: str) -> PartyOutcome | None:
    """By a student's id, or a team's id or name."""
    by_id = [each for each in outcomes if name == each.id or name in each.members]
    found = by_id or [each for each in outcomes if each.is_team and each.name == name]
    return found[0] if found else None


def find_party(outcomes: list[PartyOutcome], name: str) -> PartyOutcome:
    party = party_called(outcomes, name)
    if party is None:
        raise UserError(f"there is no student or team {name!r:.100}")
    return party


def find_history(outcomes: list[PartyOutcome], name: str) -> History:
    history = find_party(outcomes, name).history
    assert history
    if not history.handins:
        raise UserError(f"{name} has no hand-in for {history.assignment.name}: use `pegboard collect`")
    return history


def find_student(session: OpenCourse, name: str) -> str:
    """A student's present id. One who was dropped is found too."""
    student = session.facts.present_id(name)
    if student not in students(session.facts) | session.facts.dropped:
        raise UserError(f"there is no student {name!r:.100}")
    return student


def roster_column(facts: Facts, assignment: str, heading: str) -> dict[str, str]:
    """Each student's value in a roster's column, such as section or team."""
    key, columns = key_of(heading), {student: columns_of(facts, student) for student in students(facts)}
    values = {student: own[key] for student, own in columns.items() if key in own}
    found = teams(facts, assignment)
    if key in HEADINGS["section"]:
        values = {student: section for student in columns if (section := section_of(facts, student))}
    elif not values and key in (*HEADINGS["team"], *GROUP_HEADINGS):
        values = {member: team.name for team in found for member in team.members}
    if not values:
        known = sorted({name for own in columns.values() for name in own} | {"team" for _ in found})
        raise UserError(
            f"no roster had a column {heading!r:.100}. Import one that has it, with `pegboard roster FILE`."
            + (f" There are: {', '.join(known)}" if known else "")
        )
    return values


def about_lost_assignments(session: OpenCourse) -> list[str]:
    """Where the marks of an assignment are, if it has been renamed or removed since."""
    course, facts = session.course, session.facts
    with_work = {each.assignment for each in facts.every(Received).values()}
    with_work |= {each.assignment for each in facts.every(Scored).values()}
    lost = sorted(with_work - {*course.assignments(), *course.without_lesson()})
    return [
        f"The record has work or marks for {name}, which the course no longer has. "
        "If you have renamed it, give it that name back, and its marks come back too."
        for name in lost
    ]


def check_deadlines(session: OpenCourse, assignment: str) -> None:
    """Refuse a setting that would have no effect. A misspelt id or section would cost students their time."""
    facts, terms = session.facts, session.course.settings.terms(assignment)
    known, where = students(facts) | facts.dropped, f"course.toml: assignments.{assignment}"
    strangers = {each for each in terms.extensions if facts.present_id(each) not in known}
    if strangers and facts.has_roster:
        raise UserError(f"{where}.extensions: {min(strangers)} is not on the roster")
    if problems := unknown_sections(facts, assignment, terms):
        raise UserError(problems[0])
    _refuse_nbgraders_penalty(session.course)


def unknown_sections(facts: Facts, assignment: str, terms: Terms) -> list[str]:
    """A sentence for each section that has a due time and no student."""
    known = students(facts) | facts.dropped if terms.sections else ()
    sections = {each for student in known for each in sections_of(facts, student)}
    return [
        f"course.toml: assignments.{assignment}.sections: the roster has nobody whose section is {each}"
        for each in sorted(terms.sections)
        if each.casefold() not in sections
    ]


def _refuse_nbgraders_penalty(course: Course) -> None:
    if not any(
        re.search(rb"(?m)^[^#\n]*(LateSubmissionPlugin|AssignLatePenalties)", path.read_bytes())
        for path in configuration_files(course.root)
    ):
        return
    from autograder.course import nbgrader_steps  # nbgrader is slow to load

    config = nbgrader_steps.configuration(course)
    if (
        config.LateSubmissionPlugin.get("penalty_method", "none") != "none"
        or "plugin_class" in config.AssignLatePenalties
    ):
        raise UserError(
            "an nbgrader_config.py sets a late penalty, which the kit does not use. Take it out, and set "
            "late_penalty in course/course.toml. For no marks after the due time, set cutoff to that time."
        )
