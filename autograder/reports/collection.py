"""What the instructor reads after `pegboard collect`."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from autograder.course.words import some
from autograder.lms.download import File
from autograder.marks.assignment import Assignment
from autograder.marks.outcome import PartyOutcome
from autograder.reports.status import why_it_does_not_count
from pegboard.checks.report import printable

MOST_LISTED = 30


class Taken(NamedTuple):
    """Files of the download, and the hand-in that they are."""

    handin: int
    files: list[File]


def collection_report(
    assignment: Assignment,
    files: list[File],
    taken: list[Taken],
    before: list[PartyOutcome],
    after: list[PartyOutcome],
    listing: Path,
    unused_times: list[str],
    about_teams: list[str],
) -> tuple[str, bool]:
    """The report, and whether every file found its place. Files that don't count are marked as ignored."""
    old, new = ({each.id: each for each in outcomes} for outcomes in (before, after))
    changes: dict[str, str] = {}
    owners = {handin.number: each.id for each in after if each.history for handin in each.history.handins}
    dropped = sorted(
        {each.files[0].sender.name for each in taken if each.handin not in owners and each.files[0].sender}
    )
    taken = [each for each in taken if each.handin in owners]
    for number, own in taken:
        party = owners[number]
        outcome = new[party]
        assert outcome.history
        reason = why_it_does_not_count(outcome.history, number)
        for file in own if reason else []:
            if file.fate != "not placed" and not file.detail.startswith("left packed"):
                file.settle("ignored", reason or "")
        change = _change(old.get(party), outcome)
        if change == "unchanged" and reason and changes.get(party) != "unchanged":
            change = "kept as they were"
        changes[party] = change
    fates, counts = Counter(file.fate for file in files), Counter(changes.values())
    detail = ", ".join(f"{count} {change}" for change, count in sorted(counts.items()))
    lines = [
        f"{assignment.name}: {counts.total()} hand-ins ({detail or 'none'})",
        f"{fates['placed']} files placed, {fates['ignored']} ignored, {fates['not placed']} not placed. "
        f"Each is listed in {listing}",
    ]
    for change in sorted(counts.keys() - {"new", "unchanged"}):
        names = [party for party, each in changes.items() if each == change]
        lines.append(f"{change.capitalize()}: {', '.join(names[:MOST_LISTED])}")
    trouble = [file for file in files if file.fate == "not placed" or file.detail.startswith("left packed")]
    lines += [f"  {file.name}: {file.detail}" for file in trouble[:MOST_LISTED]]
    if untimed := [
        party for party in changes if any("has no time" in each.problem for each in new[party].doubts)
    ]:
        lines.append(
            "These have no time and may be late, so they need attention: "
            f"{some(untimed)}. Collect the download "
            "again with --times FILE, or with --on-time if none of it was late."
        )
    if dropped:
        lines.append(f"These were dropped, so their work is kept and gets no mark: {some(dropped)}")
    anonymous = {owners[each.handin] for each in taken if each.files[0].origin.anonymous}
    if unnamed := sorted(party for party in anonymous if new[party].name == party):
        lines.append(
            f"{len(unnamed)} hand-ins are anonymous, and are filed under ids such as {unnamed[0]}. "
            'See "Downloads" in docs/lms.md.'
        )
    if unused_times:
        lines.append(f"Times not used, for lack of files: {', '.join(unused_times[:MOST_LISTED])}")
    if unmarked := sorted({owners[each.handin] for each in taken if each.files[0].origin.unmarked}):
        lines.append(
            f"The LMS has no mark for these, as they needed attention there: {', '.join(unmarked)}. "
            "Grade them here, and enter their marks in the LMS."
        )
    lines += about_teams
    return printable("\n".join(lines)), bool(counts) and not trouble


def _change(old: PartyOutcome | None, new: PartyOutcome) -> str:
    if new.versions and not (old and old.versions):
        return "new"
    if old and old.versions != new.versions:
        return "replaced"
    return "timed anew" if old and old.lateness.time != new.lateness.time else "unchanged"
