"""The class at a glance, and one party's history and result in full."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import datetime
from statistics import median, quantiles
from textwrap import fill, indent

from autograder.course.words import counted, some
from autograder.marks.assignment import Assignment
from autograder.marks.handins import HandIn
from autograder.marks.history import History
from autograder.marks.outcome import PartyOutcome, by_student
from autograder.marks.placing import placement
from autograder.record.facts import Collected
from autograder.record.store import Record
from pegboard.checks.report import Report, printable

MOST_CAUSES = 30


def class_summary(
    assignment: Assignment, outcomes: list[PartyOutcome], record: Record, note: str = ""
) -> str:
    """The first line counts students, and ends with the `note`."""
    students = by_student(outcomes)
    counts = Counter(each.status for each in students.values())
    excused = f", {counts['excused']} excused" if counts["excused"] else ""
    lines = [
        f"{assignment.name}: {counts['graded']} graded, {counts['missing']} missing, "
        f"{counts['needs attention']} needing attention{excused}{note}"
    ]
    if marks := sorted(each.mark for each in students.values() if each.mark is not None):
        lower, _, upper = quantiles(marks, method="inclusive") if len(marks) > 1 else marks * 3
        lines.append(
            f"Marks out of {assignment.out_of:g}: lowest {marks[0]:g}, "
            f"quartiles {lower:g} / {median(marks):g} / {upper:g}, highest {marks[-1]:g}"
        )
    graded = [each for each in outcomes if each.status == "graded"]
    if waiting := [each.unmarked for each in graded if each.unmarked]:
        lines.append(
            f"Waiting for a marker in Formgrader: {len(waiting)} hand-ins, up to {max(waiting):g} points each"
        )
    lines += _named(
        "Waiting for the quiz's mark", [name for name, own in students.items() if own.waits_for_quiz]
    )
    notebooks = [notebook for each in graded for notebook in each.notebooks]
    failed = Counter(
        f"{each.name}: {check.label}" for each in notebooks for check in each.checks if not check.passed
    )
    if failed:
        lines += ["Most failed checks:", *(f"  {count:3}  {label}" for label, count in failed.most_common(5))]
    repaired = [_called(each) for each in graded if any(notebook.notes for notebook in each.notebooks)]
    lines += _named("Repaired or incomplete, with a note in the feedback", repaired)
    late = _grouped(outcomes, lambda own: own.lateness.words if own.status != "excused" else "")
    lines += _named("Late", [f"{name} ({words})" for name, words in late])
    if assignment.slip_days and assignment.terms.late_penalty:
        lines += _slip_days(assignment, students)
    passed_over = [_called(each) for each in graded if each.history and _past_the_cutoff(each.history)]
    lines += _named("Sent more after the cutoff, which does not count", passed_over)
    lines += _named(
        "Adjusted",
        [f"{name} ({own.adjustment.points:+g})" for name, own in students.items() if own.adjustment],
    )
    statuses = _grouped(outcomes, lambda own: own.status)
    for wanted in "excused", "missing":
        lines += _named(wanted.capitalize(), [name for name, status in statuses if status == wanted])
    lines += _unplaced(assignment, record)
    by_cause = defaultdict[str, list[str]](list)
    for name, cause in _grouped(outcomes, lambda own: own.cause or ""):
        by_cause[cause].append(name)
    lines += ["Needing attention, with no mark yet:"] if by_cause else []
    lines += [f"  {some(names)}: {cause}" for cause, names in list(by_cause.items())[:MOST_CAUSES]]
    if rest := [name for names in list(by_cause.values())[MOST_CAUSES:] for name in names]:
        lines.append(f"  {some(rest)}: see `pegboard status {assignment.name} --student ID`")
    return printable("\n".join(lines))


def _grouped(outcomes: list[PartyOutcome], about: Callable[[PartyOutcome], str]) -> list[tuple[str, str]]:
    """Each name with what there is to say `about` it. A team is named once if that holds for all in it."""
    found = []
    for outcome in outcomes:
        said = {student: about(own) for student, own in outcome.by_student.items()}
        found += (
            list(said.items()) if len(set(said.values())) > 1 else [(_called(outcome), said.popitem()[1])]
        )
    return [(name, words) for name, words in found if words]


def _slip_days(assignment: Assignment, students: dict[str, PartyOutcome]) -> list[str]:
    spent = {
        name: own.slip_days_left
        for name, own in students.items()
        if own.slip_days_left < assignment.slip_days
    }
    names = [f"{name} has {left}" for name, left in sorted(spent.items(), key=lambda item: item[1])]
    everyone = f"{'the rest have' if spent else 'everyone has'} {assignment.slip_days}"
    return _named("Slip days left after this", [some(names), everyone] if names else [everyone])


def _unplaced(assignment: Assignment, record: Record) -> list[str]:
    facts = record.facts
    placed = placement(facts, assignment.name, assignment.has_teams)
    strays = [
        f"{fact.label.text} (hand-in {number}: {placed.misfits[number]})"
        for number, fact in facts.received(assignment.name).items()
        if fact.label
        and number in placed.misfits
        and number not in placed.sender
        and not facts.is_withdrawn(number)
    ]
    last = facts.latest(Collected, assignment.name)
    return [
        *_named("Hand-ins that fit nobody until the roster is mended", strays),
        *_named("Files that the last collection could not place", list(last.unplaced) if last else []),
    ]


def party_history(outcome: PartyOutcome, record: Record) -> str:
    """Each hand-in, and why it counts or does not."""
    history = outcome.history
    assert history
    lines, deadline = _headline(outcome, history.assignment), history.deadline
    if deadline.due:
        lines.append(f"Due {_local(history, deadline.due)} {deadline.source}".rstrip())
    if deadline.cutoff:
        lines.append(f"Cutoff {_local(history, deadline.cutoff)}")
    for handin in history.handins:
        counts = [
            name for name, each in history.counted.items() if each.handin is handin and each.version.files
        ]
        verdict = (
            why_it_does_not_count(history, handin.number) or f"counts for {' and '.join(counts) or 'nothing'}"
        )
        lines += [
            f"\nHand-in {handin.number}, from {handin.sender}, {_time(history, handin)}: {verdict}",
            f"  Files: {some(handin.received.files)}",
            f"  Recorded {_source(record, handin.number)}",
        ]
        for number, correction in handin.corrections.items():
            lines.append(
                f"  Correction {number}, of {correction.version.notebook}: {_source(record, number)}"
            )
        lines += [f"  New time {number}: {_source(record, number)}" for number in handin.retimings]
    return printable("\n".join(lines))


def party_result(outcome: PartyOutcome, assignment: Assignment) -> str:
    """For an appeal: every failing check in full."""
    lines = _headline(outcome, assignment)
    for notebook in outcome.notebooks:
        lines += [f"\n{notebook.name}.ipynb", *(f"  Note: {note}" for note in notebook.notes)]
        if notebook.checks:
            lines.append(indent(Report(tuple(notebook.checks)).failures(), "  "))
    return printable("\n".join(lines))


def why_it_does_not_count(history: History, number: int) -> str | None:
    handin = next((each for each in history.handins if each.number == number), None)
    if handin is None or handin in history.counting:
        return None
    if handin.withdrawn:
        return "it was withdrawn"
    if handin not in history.eligible:
        return "it came after the cutoff"
    if not handin.has_work or all(each.untouched for each in handin.versions.values() if each.work):
        return "it holds no work"
    sent = {
        name: version for name, version in handin.versions.items() if version.work and name in history.counted
    }
    if sent and all(version.adds_nothing_to(history.counted[name].version) for name, version in sent.items()):
        return "the same work came in another hand-in"
    return "a later hand-in replaces it"


def state_in_words(outcome: PartyOutcome) -> list[str]:
    """What a reader of the mark needs to know about it."""
    if outcome.status == "excused":
        return []
    words = [outcome.cause, outcome.lateness.words]
    if outcome.status == "graded" and outcome.unmarked:
        words.append(f"{counted(outcome.unmarked, 'point')} to mark by hand")
    if outcome.waits_for_quiz:
        words.append("the quiz is not marked yet")
    elif outcome.quiz and outcome.notebooks:
        words.append(
            f"quiz {outcome.quiz.points:g} of 10: {outcome.after_penalty:g} x "
            f"{outcome.quiz.factor:g} = {outcome.after_quiz:g}"
        )
    if outcome.adjustment:
        words.append(f"adjusted by {outcome.adjustment.points:+g}: {outcome.adjustment.why}")
    return [each for each in words if each]


def members_in_words(outcome: PartyOutcome) -> list[str]:
    """The members of a team who get something other than the team does."""
    return [
        f"{student}: {own.cause or (own.status if own.mark is None else f'{own.mark:g}')}"
        for student, own in outcome.by_student.items()
        if (own.status, own.mark) != (outcome.status, outcome.mark)
    ]


def _headline(outcome: PartyOutcome, assignment: Assignment) -> list[str]:
    lines = [f"{_called(outcome)}, {assignment.name}: {_result(outcome, assignment)}"]
    shared = [*state_in_words(outcome), *map(str, outcome.doubts[1:])]
    if outcome.is_team:
        lines.append(f"Members: {', '.join(outcome.members)}")
    lines += shared
    for student, own in outcome.by_student.items():
        words = [each for each in state_in_words(own) if each not in shared]
        if assignment.slip_days and assignment.terms.late_penalty:
            words.append(f"{counted(own.slip_days_left, 'slip day')} left after this")
        if outcome.is_team and (words or (own.status, own.mark) != (outcome.status, outcome.mark)):
            lines.append(f"{student}: {'; '.join([_result(own, assignment), *words])}")
        else:
            lines += words
    return lines


def _result(outcome: PartyOutcome, assignment: Assignment) -> str:
    return outcome.status + ("" if outcome.mark is None else f", {outcome.mark:g} of {assignment.out_of:g}")


def _source(record: Record, fact: int) -> str:
    entry = record.entry_of(fact)
    return f"{entry.recorded} by {entry.text}"


def _time(history: History, handin: HandIn) -> str:
    if handin.time is None:
        return "with no time, flagged late" if handin.received.late else "with no time"
    return _local(history, handin.time) + (" (set by staff)" if handin.retimed else "")


def _local(history: History, time: datetime) -> str:
    return f"{time.astimezone(history.assignment.zone or time.tzinfo):%Y-%m-%d %H:%M:%S %Z}"


def _past_the_cutoff(history: History) -> bool:
    return any(
        each.has_work and not each.withdrawn and each not in history.eligible for each in history.handins
    )


def _called(outcome: PartyOutcome) -> str:
    return outcome.name if outcome.is_team else outcome.id


def _named(title: str, names: list[str]) -> list[str]:
    return (
        [fill(f"{title}: {some(names)}", 110, subsequent_indent="  ", break_on_hyphens=False)]
        if names
        else []
    )
