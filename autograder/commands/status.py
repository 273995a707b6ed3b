"""`pegboard status`: the class at a glance, or one party's history. It changes no mark."""

from autograder.commands.lookups import about_lost_assignments, check_deadlines, find_party
from autograder.commands.opening import opened
from autograder.course import Course, UserError
from autograder.marks.outcome import need_attention
from autograder.reports.status import class_summary, party_history


def status(course: Course, assignment: str | None = None, student: str | None = None) -> tuple[str, bool]:
    """Return the report, and whether nobody needs attention."""
    if assignment:
        course.check_assignment(assignment)
    with opened(course) as session:
        names = [assignment] if assignment else session.begun()
        if student is not None and not names:
            raise UserError("nothing has been collected yet")
        reports, shown = [], []
        for name in names:
            outcomes = session.current(name)
            check_deadlines(session, name)
            if student is None:
                reports.append(class_summary(session.assignment(name), outcomes, session.record))
            else:
                outcomes = [find_party(outcomes, student)]
                reports.append(party_history(outcomes[0], session.record))
            shown += outcomes
    report = "\n\n".join(reports + about_lost_assignments(session)) or "Nothing has been collected yet."
    return report, not need_attention(shown)
