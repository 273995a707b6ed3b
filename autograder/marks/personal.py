"""What is a student's own, even in a team: an excuse, slip days, the quiz, an adjustment, a returned mark."""

from dataclasses import replace

from autograder.grading.results import Result
from autograder.marks.doubts import Doubt, command
from autograder.marks.history import History
from autograder.marks.outcome import CellMark, NotebookMarks, PartyOutcome, Quiz
from autograder.marks.returning import doubt_about_fall
from autograder.marks.slip_days import is_excused, slip_days_left
from autograder.record.facts import Adjusted, Scored
from autograder.record.index import Facts

WHOLE = "points"  # the one cell of an assignment that has no lesson


def own_outcome(facts: Facts, shared: PartyOutcome, student: str) -> PartyOutcome:
    """One member's outcome, from what their party has earned."""
    assert shared.history
    assignment = shared.history.assignment
    left, doubt = slip_days_left(facts, assignment, student)
    if is_excused(facts, assignment.name, student):
        return replace(shared, status="excused", doubts=(), slip_days_left=left)
    lateness, quiz = shared.history.lateness(left) if left else shared.lateness, None
    if assignment.terms.quiz and not lateness.is_past_cutoff:
        scored = facts.last(Scored, assignment.name, student)
        quiz = Quiz(assignment.terms.quiz / 100, *((scored.points, scored.comment) if scored else ()))
    adjusted = facts.last(Adjusted, assignment.name, student)
    own = replace(
        shared,
        lateness=lateness,
        quiz=quiz,
        adjustment=adjusted if adjusted and adjusted.points else None,
        slip_days_left=left - lateness.slip_days,
    )
    if doubt and lateness.words and not lateness.is_past_cutoff:
        return _held(own, doubt)
    if not own.doubts and (doubt := _doubt_about_adjustment(own) or doubt_about_fall(facts, own, student)):
        return _held(own, doubt)
    return own


def _doubt_about_adjustment(own: PartyOutcome) -> Doubt | None:
    """An adjustment may have made up for a grader's fault, which a regrade has mended since."""
    given, now = own.adjustment, own.automatic
    if given is None or given.automatic is None or now in (None, given.automatic):
        return None
    who = f"{given.assignment} {given.student}"
    return Doubt(
        f"the adjustment of {given.points:+g} was given when the work had {given.automatic:g} automatically, "
        f"and it now has {now:g}",
        f"Keep it with `pegboard confirm {who}`, or remove it with `pegboard adjust {who} --points=0`",
        (given.model_copy(update={"automatic": now}),),
    )


def outcome_without_lesson(facts: Facts, history: History) -> PartyOutcome:
    """For an oral or a paper exam, where a student has just the points that a person gave."""
    assignment, party = history.assignment, history.party
    outcome = PartyOutcome(party.id, party.name, party.members, False, "missing", history=history)
    scored = facts.last(Scored, assignment.name, party.id)
    if scored is None or scored.points is None:
        return outcome
    cell = CellMark(WHOLE, assignment.out_of, by_hand=scored.points, comment=scored.comment or None)
    outcome = replace(
        outcome, status="graded", notebooks=(NotebookMarks(assignment.name, True, (cell,), Result()),)
    )
    if scored.out_of == assignment.out_of:
        return outcome
    problem = (
        f"{scored.points:g} was given out of {scored.out_of:g} points, and it now has {assignment.out_of:g}"
    )
    cure = f"Give the points anew with `pegboard import-marks {assignment.name} FILE`"
    if scored.points > assignment.out_of:
        return _held(outcome, Doubt(problem, cure))
    kept = scored.model_copy(update={"out_of": assignment.out_of})
    return _held(outcome, Doubt(problem, f"{cure}, or keep them with {command('confirm', history)}", (kept,)))


def _held(outcome: PartyOutcome, doubt: Doubt) -> PartyOutcome:
    return replace(outcome, status="needs attention", doubts=(*outcome.doubts, doubt))
