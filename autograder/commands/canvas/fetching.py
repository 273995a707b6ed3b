"""Takes the class and its hand-ins from Canvas, as the same facts that its downloads give."""

import tempfile
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from autograder.commands.collect import take_in
from autograder.commands.intake import Intake
from autograder.commands.opening import opened
from autograder.commands.roster import take_roster
from autograder.course import Course, UserError
from autograder.course.digests import digest
from autograder.course.words import counted, some
from autograder.lms import canvas_api
from autograder.lms.canvas_api import Attempt, CanvasCourse, Submission
from autograder.lms.download import find_senders
from autograder.lms.roster import roster_rows
from autograder.lms.times import Times
from autograder.marks.assignment import Assignment
from autograder.marks.lateness import due_time, sections_of
from autograder.marks.parties import students
from autograder.record.facts import CANVAS_USER, Excused, Retimed
from autograder.record.index import Facts
from autograder.reports.lms_marks import naming
from pegboard.checks.report import printable

SAME_TIME = timedelta(minutes=1)  # Canvas shows 23:59:59 as 23:59


def import_roster(course: Course, assignment: str | None = None) -> str:
    """With `assignment`, its groups are taken even if that changes whose work counts."""
    canvas = CanvasCourse(course.settings.canvas)
    rows, with_teams, notes = roster_rows(canvas.roster()), {}, []
    names = [each for each in canvas.settings.assignments if course.settings.terms(each).teams]
    for name in [assignment] if assignment else names:
        theirs = canvas.assignment(name)
        if theirs.group_category_id:
            groups = canvas.groups(theirs)
            with_teams[name] = [replace(row, team=groups.get(int(row.student.lms_id), "")) for row in rows]
        else:
            notes.append(f"{name} is no group assignment in Canvas, so its teams are left as they are.")
    with opened(course) as session:
        lines = take_roster(session, "Canvas", rows, with_teams, unasked=() if assignment else names)
    return printable("\n".join(lines + notes))


def collect(course: Course, name: str) -> tuple[str, bool]:
    """Return the report, and whether every attempt found its place."""
    course.released(name)
    canvas = CanvasCourse(course.settings.canvas)
    theirs = canvas.assignment(name)
    with opened(course, name) as session, tempfile.TemporaryDirectory(dir=course.scratch) as scratch:
        intake = Intake(course, session.record, name)
        _check_due_time(intake.assignment, theirs)
        submissions = canvas.submissions(theirs, "submission_history")
        _check_sections(intake, submissions, theirs)
        attempts = [(each.user_id, attempt) for each in submissions for attempt in _attempts(each)]
        known = _known_attempts(intake)
        new = [(user, attempt) for user, attempt in attempts if _key(user, attempt) not in known]
        if new and intake.assignment.has_teams and theirs.group_category_id:
            _check_groups(intake, canvas.groups(theirs), {user for user, _ in new})
        files = [file for user, attempt in new for file in canvas.files_of(user, attempt, Path(scratch))]
        find_senders(files, name, intake.directory)
        download = digest(str(_key(user, attempt)) for user, attempt in new)
        said = _what_is_said(intake, submissions, theirs)
        report, all_placed = take_in(
            session, intake, files, download, said, f"pegboard collect {name} --canvas"
        )
    lines = [f"Canvas has {counted(len(attempts), 'attempt')}, of which {len(new)} had not been collected."]
    lines += [report] if new else []
    return "\n".join(lines + _about_earlier_due_times(intake, said)), all_placed or not new


def _check_groups(intake: Intake, groups: dict[int, str], senders: set[int]) -> None:
    """Refuse new work from a group that is not a team here, since others would get its mark."""
    facts, name = intake.facts, intake.assignment.name
    numbers = {facts.canvas_number(student): student for student in students(facts)}
    group_of = {numbers[str(user)]: group for user, group in groups.items() if str(user) in numbers}
    different = []
    for student in sorted(numbers[str(user)] for user in senders if str(user) in numbers):
        mates = {each for each, group in group_of.items() if group == group_of.get(student)}
        if mates | {student} != set(intake.party(student).members):
            different.append(student)
    if different:
        raise UserError(
            f"nothing was collected: Canvas's groups for {name} are not the teams of {some(different)}. "
            f"Run `pegboard roster --canvas --assignment {name}`, and drop anyone who has left"
        )


def _about_earlier_due_times(intake: Intake, said: Times) -> list[str]:
    facts, assignment, earlier = intake.facts, intake.assignment, set()
    for student in students(facts) if assignment.lateness_costs else ():
        theirs, ours = (
            said.due.get(CANVAS_USER + facts.canvas_number(student)),
            due_time(facts, assignment, student),
        )
        if isinstance(theirs, datetime) and ours and theirs <= ours.time - SAME_TIME:
            earlier.add(student)
    return naming(
        "Canvas has an earlier due time than course.toml, which is the one that counts, for", earlier
    )


def _check_due_time(ours: Assignment, theirs: canvas_api.Assignment) -> None:
    due = ours.terms.due or ours.terms.cutoff
    if ours.lateness_costs and due and theirs.due_at and theirs.due_at >= due + SAME_TIME:
        raise UserError(
            f"{ours.name} is due at {theirs.due_at:%Y-%m-%d %H:%M %Z} in "
            f"Canvas, but at {due:%Y-%m-%d %H:%M %Z} in "
            "course.toml, so work that Canvas calls on time would lose marks. Make the two agree"
        )


def _check_sections(intake: Intake, submissions: list[Submission], theirs: canvas_api.Assignment) -> None:
    """Refuse a section's earlier due time if Canvas has shown all of its students the class's."""
    facts, ours, usual = intake.facts, intake.assignment, theirs.due_at
    shown = {str(each.user_id): each.cached_due_date for each in submissions}
    for section, due in ours.terms.sections.items() if usual and ours.lateness_costs else ():
        members = [each for each in students(facts) if section.casefold() in sections_of(facts, each)]
        times = [time for each in members if (time := shown.get(facts.canvas_number(each)))]
        if usual and times and due + SAME_TIME <= usual <= min(times):
            raise UserError(
                f"section {section} has {ours.name} due at {due:%Y-%m-%d %H:%M %Z} in course.toml, but not "
                "in Canvas, so work that Canvas calls on time would lose marks. Make the two agree"
            )


def _attempts(submission: Submission) -> list[Attempt]:
    """The history lists an attempt again whenever it is graded."""
    found = [each for each in (*submission.submission_history, submission) if each and each.submitted_at]
    return list({each.submitted_at: each for each in found}.values())


def _key(user: int, attempt: Attempt) -> tuple[str, int, datetime | None]:
    return str(user), max((each.id for each in attempt.attachments), default=0), attempt.submitted_at


def _known_attempts(intake: Intake) -> set[tuple[str, int, datetime | None]]:
    """The keys of the attempts whose files the record has."""
    facts, known = intake.facts, set()
    for number, fact in facts.received(intake.assignment.name).items():
        if fact.label and fact.label.layout == "canvas" and not fact.refusal:
            times = [fact.time, *(each.time for each in facts.find(Retimed, (number,)).values())]
            known |= {(fact.label.text, fact.upload, time) for time in times}
    return known


def _what_is_said(intake: Intake, submissions: list[Submission], theirs: canvas_api.Assignment) -> Times:
    """Each student's due time, unless it is everyone's, and whose excuse has changed in Canvas."""
    said, facts, usual = Times(), intake.facts, theirs.due_at
    by_number = {facts.canvas_number(student): student for student in students(facts) | facts.dropped}
    if usual and any(each <= usual - SAME_TIME for each in intake.assignment.terms.sections.values()):
        usual = None  # for a student of an earlier section, the class's due time is an extension
    for submission in submissions:
        user, own = f"{CANVAS_USER}{submission.user_id}", submission.cached_due_date
        is_usual = own == usual or bool(own and usual and abs(own - usual) < SAME_TIME)
        said.due[user] = None if is_usual else own or "no due date"
        student = by_number.get(str(submission.user_id), user)
        if bool(submission.excused) not in _may_be_excused(facts, intake.assignment.name, user, student):
            said.excused[user] = bool(submission.excused)
    return said


def _may_be_excused(facts: Facts, assignment: str, user: str, student: str) -> set[bool]:
    """Whether Canvas has the student excused, if nobody has changed that there.

    It is as last collected or posted, or else as in the last file since, which may have been imported.
    """
    known = {number: not each.undone for number, each in facts.find(Excused, (assignment, user)).items()}
    sent = facts.ever_returned(assignment, student).items()
    known |= {number: each.mark is None for number, each in sent if each.way == "canvas"}
    last = max(known, default=0)
    in_files = [
        each.mark is None
        for number, each in sent
        if number > last and each.way == "file" and not each.is_cleared
    ]
    return {known.get(last, False), *in_files[-1:]}
