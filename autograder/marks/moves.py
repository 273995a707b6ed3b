"""Compares the marks with those that were last stated, and says why each one differs."""

from typing import NamedTuple

from autograder.marks.outcome import PartyOutcome, by_student
from autograder.record.log import Move

NO_MARK = "no mark"


class Standing(NamedTuple):
    """One student's mark, with the parts that it is made of."""

    shown: str  # the mark, or else the status
    last_mark: str = ""  # kept, with the parts, while the student needs attention
    parts: dict[str, str] = {}


def standing_of(outcome: PartyOutcome, before: Standing | None) -> Standing:
    """`outcome` is one student's own."""
    if outcome.mark is None:
        kept = before if outcome.status == "needs attention" else None
        return kept._replace(shown=outcome.status) if kept else Standing(outcome.status)
    by_hand = [cell.points for cell in outcome.cells if cell.by_hand is not None or cell.extra_credit]
    quiz = outcome.quiz.points if outcome.quiz else None
    parts = {
        "team": outcome.id if outcome.is_team else "",
        "work": "".join(version.id[:8] for version in outcome.versions),
        "automatic points": f"{sum(cell.automatic or 0 for cell in outcome.cells):g}",
        "points by hand": f"{sum(by_hand):g}" if by_hand else "",
        "lateness": outcome.lateness.words,
        "quiz": "" if quiz is None or not outcome.quiz else f"{quiz:g} (for {outcome.quiz.share:.0%})",
        "adjustment": f"{outcome.adjustment.points:+g}" if outcome.adjustment else "",
    }
    return Standing(
        f"{outcome.mark:g}", f"{outcome.mark:g}", {name: text for name, text in parts.items() if text}
    )


def marks_in_words(outcomes: list[PartyOutcome]) -> dict[str, str]:
    """By student, the mark or else the status. Those who are missing are left out."""
    found = by_student(outcomes).items()
    return {
        student: own.status if own.mark is None else f"{own.mark:g}"
        for student, own in found
        if own.status != "missing"
    }


def move_of(
    assignment: str, student: str, before: Standing | None, outcome: PartyOutcome, now: Standing
) -> Move | None:
    """None unless a mark has come, gone or changed, or the student has been excused or no longer is."""
    old = before or Standing("missing")
    if (
        old.shown == now.shown
        or {old.shown, now.shown} == {"missing", "needs attention"}
        and not old.last_mark
    ):
        return None
    if outcome.doubts:
        return Move(assignment, student, old.shown, now.shown, outcome.doubts[0].problem)
    # A regrade passes through "needs attention", so the mark that matters is the last one that there was.
    start = old.last_mark if old.last_mark not in ("", now.shown) else old.shown
    if not old.last_mark and start == "needs attention":
        start = NO_MARK
    return Move(assignment, student, start, now.shown, _cause(old, now, outcome))


def _cause(old: Standing, now: Standing, outcome: PartyOutcome) -> str:
    if outcome.status != "graded":
        return "no hand-in counts" if outcome.status == "missing" else ""
    if not old.last_mark:
        return outcome.lateness.words
    causes = []
    for part in dict.fromkeys([*old.parts, *now.parts]):
        was, is_now = old.parts.get(part), now.parts.get(part)
        if was == is_now:
            continue
        if part == "work":
            causes.append("other work counts")
        elif part == "lateness":
            causes.append(is_now or "no longer late")
        else:
            causes.append(f"{part} {was or 'none'} -> {is_now or 'none'}")
    return "; ".join(causes)


def merged(moves: list[Move]) -> list[Move]:
    """One move for each student and assignment, from the first state to the last."""
    found: dict[tuple[str, str], Move] = {}
    for move in moves:
        key = move.assignment, move.student
        if first := found.get(key):
            causes = [first.cause, move.cause] if size(first) and size(move) else [move.cause]
            move = move._replace(before=first.before, cause="; ".join(filter(None, causes)))
        found[key] = move
    return [move for move in found.values() if move.before != move.after]


def size(move: Move) -> float | None:
    """By how many points a mark moved. None if it came or went."""
    try:
        return float(move.after) - float(move.before)
    except ValueError:
        return None
