"""`pegboard grade`: gets the automatic results that are lacking, and reports on the class."""

from traitlets.config import Config

from autograder.commands.lookups import about_lost_assignments, check_deadlines, find_history, find_party
from autograder.commands.opening import OpenCourse, opened
from autograder.course import Course, UserError
from autograder.grading.batch import grade_versions
from autograder.grading.results import ResultCache
from autograder.marks.outcome import PartyOutcome, need_attention
from autograder.reports.status import class_summary, party_result


def grade(
    course: Course, assignment: str, student: str | None = None, force: bool = False
) -> tuple[str, bool]:
    """Grade what is new, or one student afresh. Return the report, and whether nobody needs attention."""
    course.released(assignment)
    with opened(course, assignment) as session:
        check_deadlines(session, assignment)
        before = session.outcomes[assignment]
        if not any(each.notebooks for each in before):
            advice = [f"there are no hand-ins for {assignment}: run `pegboard collect` first"]
            raise UserError("\n".join(advice + about_lost_assignments(session)))
        if student is not None:
            history = find_history(before, student)
            grade_parties(session, assignment, [find_party(before, student)], force=True)
            outcome = find_party(session.outcomes[assignment], student)
            return party_result(outcome, history.assignment), not need_attention([outcome])
        count = grade_parties(session, assignment, before, force)
    after = session.outcomes[assignment]
    report = class_summary(
        session.assignment(assignment), after, session.record, f" ({count} marked in this run)"
    )
    failures = session.unwritten_pages[assignment]
    return "\n".join(
        [report, *_confinement_used(course, assignment, after), *failures]
    ), not failures and not need_attention(after)


def grade_parties(
    session: OpenCourse,
    assignment: str,
    chosen: list[PartyOutcome],
    force: bool,
    config: Config | None = None,
) -> int:
    """Grade these parties' work unless its results are final. Return how many parties that was."""
    results = session.results(assignment)
    due = [[each for each in party.versions if force or not results.is_final(each)] for party in chosen]
    if any(due):
        with session.command(f"pegboard grade {assignment}", assignment):
            grade_versions(results, [version for versions in due for version in versions], config)
    return sum(map(bool, due))


def _confinement_used(course: Course, assignment: str, parties: list[PartyOutcome]) -> list[str]:
    """The summary's line on how the code was confined when the present results were made."""
    cache = ResultCache(course, assignment)
    results = [cache.get(version) for party in parties for version in party.versions]
    methods = sorted({result.confinement for result in results if result and result.confinement})
    if not methods and not course.graders(assignment).is_dir():
        return ["Confinement: none"]
    return [f"Confinement: {', '.join(methods)}"] if methods else []
