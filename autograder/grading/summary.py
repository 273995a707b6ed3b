"""What the instructor reads after grading."""

from collections import Counter
from statistics import median, quantiles
from textwrap import fill, indent

from autograder.course import Course
from autograder.grading.accounts import Account
from autograder.grading.handins import Handin
from autograder.grading.records import Record
from autograder.lms.receipts import Receipts
from pegboard.checks.report import Report, printable

MOST_NAMED = 12


def summary(course: Course, assignment: str, found: list[Account], most: float, marked_now: int) -> str:
    graded = [each for each in found if each.status == "graded"]
    missing = [each.student for each in found if each.status == "missing"]
    attention = [each for each in found if each.status == "needs attention"]
    lines = [
        f"{assignment}: {len(graded)} graded, {len(missing)} missing, {len(attention)} needing attention "
        f"({marked_now} marked in this run)"
    ]
    if marks := sorted(each.mark or 0 for each in graded):
        lower, _, upper = quantiles(marks, method="inclusive") if len(marks) > 1 else marks * 3
        lines.append(
            f"Marks out of {most:g}: lowest {marks[0]:g}, "
            f"quartiles {lower:g} / {median(marks):g} / {upper:g}, highest {marks[-1]:g}"
        )
    if waiting := [each.unmarked for each in graded if each.unmarked and not each.handed_in_by]:
        lines.append(
            f"To mark by hand in Formgrader: {len(waiting)} hand-ins, up to {max(waiting):g} points each"
        )
    if failed := Counter(label for each in graded for label in each.failed).most_common(5):
        lines += ["Most failed checks:", *(f"  {count:3}  {label}" for label, count in failed)]
    lines += _named(
        "Repaired, with a note in the feedback", [each.student for each in graded if each.repaired]
    )
    lines += _named("Late", [f"{each.student} ({each.cause})" for each in graded if each.cause])
    if course.settings.terms(assignment).has_deadline:
        senders = {each.handed_in_by or each.student for each in graded}
        untimed = [each for each in sorted(senders) if not Handin(course, assignment, each).time()]
        lines += _named("Taken as on time, since they have no time", untimed)
    lines += _named("Missing", missing)
    lines += _named(
        "Files that the last collection could not place", Receipts.load(course, assignment).unplaced
    )
    if attention:
        lines.append("Needing attention, with no mark yet:")
        for cause in dict.fromkeys(each.cause for each in attention):
            lines.append(f"  {', '.join(each.student for each in attention if each.cause == cause)}: {cause}")
    return printable("\n".join(lines))


def appeal(handin: Handin, account: Account, most: float) -> str:
    """One student's result, with every failing check in full."""
    mark = "" if account.mark is None else f", {account.mark:g} of {most:g}"
    lines = [f"{account.student}, {handin.assignment}: {account.status}{mark}", account.cause]
    lines += [f"{account.unmarked:g} points are still to be marked by hand."] if account.unmarked else []
    for name in handin.course.released(handin.assignment):
        record = Record.load(handin, name)
        lines += [f"\n{name}.ipynb", *(f"  Note: {note}" for note in record.notes)]
        if record.outcomes:
            lines.append(indent(Report(tuple(record.outcomes)).failures(), "  "))
    return printable("\n".join(filter(None, lines)))


def _named(title: str, names: list[str]) -> list[str]:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    text = f"{title}: {', '.join(names[:MOST_NAMED])}{more}"
    return [fill(text, 110, subsequent_indent="  ", break_on_hyphens=False)] if names else []
