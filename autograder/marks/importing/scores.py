"""Rows with a student's own points: for the quiz, or for an assignment that has no lesson."""

from autograder.course import UserError
from autograder.lms.mark_sheets import SheetRow
from autograder.marks.importing.plan import Import, Target
from autograder.marks.outcome import QUIZ_POINTS
from autograder.marks.personal import WHOLE
from autograder.marks.teams import teams
from autograder.record.facts import Scored


def plan_score(plan: Import, target: Target, row: SheetRow) -> None:
    assignment = target.assignment
    students, out_of = _students(target, row), QUIZ_POINTS if assignment.has_lesson else assignment.out_of
    if row.points is not None and not 0 <= row.points <= out_of:
        raise UserError(f"{row.about}: {row.points:g} is not from 0 to {out_of:g}")
    for student in [each for each in students if plan.is_first(each, row)]:
        blank = Scored(assignment=assignment.name, student=student, points=None, out_of=out_of)
        earlier = list(target.facts.about(Scored, assignment.name, [student]).values())
        last = earlier[-1] if earlier else blank
        points = row.points if row.sets_points else last.points
        comment = row.comment or ("" if row.clears else last.comment)
        new = blank.model_copy(update={"points": points, "comment": comment, "marker": row.marker})
        is_repeat = any(each.model_copy(update={"student": student}) == new for each in earlier)
        is_same = (last.points, last.comment) == (points, comment)
        if is_same and (last.out_of == out_of or points is None):
            plan.unchanged += 1
        elif is_same and last.marker == row.marker and not target.overwrite:
            plan.flagged[row.line] = (
                f"{row.about}: this mark was imported when it was out of {last.out_of:g}. "
                f"If it still holds, run `pegboard confirm {assignment.name} {student}`"
            )
        elif last.marker != row.marker and is_repeat and not target.overwrite:
            plan.pass_over(row)
        else:
            plan.changed += 1
            plan.facts.append(new)
            if last.points not in (None, points):
                plan.notes[row.line] = f"{row.about}: it was {last.points:g} before"


def _students(target: Target, row: SheetRow) -> tuple[str, ...]:
    """Whom the row is for. Only an oral or the like may be marked for a whole team."""
    assignment, student = target.assignment, target.facts.present_id(row.id)
    if assignment.has_lesson and not assignment.terms.quiz:
        raise UserError(f"the quiz does not count: set quiz under {assignment.name} in course/course.toml")
    if not assignment.has_lesson:
        if row.cell not in ("", WHOLE):
            raise UserError(
                f"{assignment.name} has no lesson, and so no cell {row.cell!r:.60}: leave that out"
            )
        for team in teams(target.facts, assignment.name) if assignment.terms.teams else ():
            if row.id in (team.id, team.name):
                return team.members
    if student not in target.party(student).members:
        raise UserError(f"{row.id} is not a student's id, and each student has a quiz of their own")
    return (student,)
