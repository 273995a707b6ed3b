"""Doubts about which work counts."""

from collections.abc import Iterator

from autograder.course.words import some
from autograder.marks.doubts.doubt import Doubt, called, command
from autograder.marks.handins import HandIn, copies_of, order_is_known
from autograder.marks.history import History
from autograder.marks.placing import placement
from autograder.record.facts import Confirmed, Corrected, Drafted, Received
from autograder.record.index import Facts


def doubts_about_handins(facts: Facts, history: History) -> Iterator[Doubt]:
    """Whose they are, whether they were meant to count, and whether someone has changed them."""
    assignment, confirm = history.assignment, command("confirm", history)
    misfits = placement(facts, assignment.name, assignment.has_teams).misfits
    for handin in [each for each in history.handins if not each.withdrawn]:
        number, withdraw = handin.number, command("withdraw", history, handin.number)
        if number in misfits and "the sender's" not in handin.confirmed:
            yield Doubt(
                f"{called(handin)} no longer fits the roster: {misfits[number]}",
                f"Mend the roster. Or, if it is theirs, run {confirm}, and if not, {withdraw}",
                (Confirmed(handin=number, claim="the sender's"),),
                one_by_one=True,
            )
        if _corrects_misplaced_work(facts, handin) and "the sender's" not in handin.confirmed:
            yield Doubt(
                f"correction {number} was made to work that is now another student's",
                f"Set it aside with {withdraw}. Or, if it is theirs, run {confirm}",
                (Confirmed(handin=number, claim="the sender's"),),
                one_by_one=True,
            )
        edits = {each: fact.version.notebook for each, fact in handin.corrections.items() if fact.is_edit}
        edits |= {each: "the time" for each, fact in handin.retimings.items() if fact.is_edit}
        for edit, what in [item for item in edits.items() if not facts.find(Confirmed, (item[0],))]:
            yield Doubt(
                f"someone changed {what} of {called(handin)} in submitted/",
                f"Make that a correction with {confirm}, or put it back with "
                f"{command('withdraw', history, edit)}",
                (Confirmed(handin=edit, claim="meant"),),
            )
    for handin in history.counting:
        listed, withdraw = facts.latest(Drafted, handin.number), command("withdraw", history, handin.number)
        if listed and listed.is_draft and "a draft that counts" not in handin.confirmed:
            yield Doubt(
                f"the LMS lists {called(handin)} as a draft that was not submitted",
                f"Count it with {confirm}, or set it aside with {withdraw}",
                (Confirmed(handin=handin.number, claim="a draft that counts"),),
                one_by_one=True,
            )
        if (others := _other_holders(facts, history, handin)) and "the sender's" not in handin.confirmed:
            yield Doubt(
                f"{called(handin)} was sent in one group with {some(others)}, but they are in another team",
                f"Mend the teams with `pegboard roster --canvas --assignment {assignment.name}`. "
                f"Or, if it is this team's work, run {confirm}, and if not, {withdraw}",
                (Confirmed(handin=handin.number, claim="the sender's"),),
                one_by_one=True,
            )
        if handin.received.refusal and not handin.corrections:
            yield Doubt(
                f"{called(handin)} was not taken in: {handin.received.refusal}",
                f"Bring the files that matter with {command('correct', history)}, or run {withdraw}",
            )


def _corrects_misplaced_work(facts: Facts, handin: HandIn) -> bool:
    """Whether it is a correction that stands alone, because a mended roster has moved what it corrected."""
    correction = facts[handin.number]
    original = facts[correction.handin] if isinstance(correction, Corrected) else None
    return isinstance(original, Received) and original.label is not None


def _other_holders(facts: Facts, history: History, handin: HandIn) -> list[str]:
    """Those outside the team who have a copy of this hand-in, where an assignment has teams."""
    assignment = history.assignment
    if not assignment.has_teams:
        return []
    senders = placement(facts, assignment.name, True).sender
    copies = [each for each in copies_of(facts, handin.received) if not facts.is_withdrawn(each)]
    return sorted({senders[each] for each in copies if each in senders} - history.party.senders)


def doubt_about_work(history: History) -> Doubt | None:
    """Whether it is known which version of each notebook is the last."""
    for name, (version, handin) in history.counted.items():
        holders = [each for each in history.eligible if name in each.versions and each.versions[name].work]
        holders = [each for each in holders if not each.versions[name].untouched]
        same = (
            [each for each in holders if each.versions[name].adds_nothing_to(version)] if holders[1:] else []
        )
        for rival in holders if same else []:
            if not rival.versions[name].adds_nothing_to(version) and not order_is_known(rival, same[-1]):
                return Doubt(
                    f"{called(rival)} and {called(same[-1])} hold different versions of {name}.ipynb, and "
                    "nothing says which is later",
                    f"Set one aside with {command('withdraw', history, 'N')}, "
                    f"or give each its time with {command('retime', history, 'N')}",
                )
        for chosen in history.eligible:
            if handin.received.time in chosen.received.later_attempts:
                return Doubt(
                    f"{called(handin)} is the last, but the LMS has had hand-in {chosen.number} as the "
                    "active one since it was sent",
                    f"Set one aside with {command('withdraw', history, 'N')}",
                )
        if earlier := _first_sending(history, handin):
            return Doubt(
                f"{called(handin)} has no time, and goes back to the files of hand-in {earlier.number}",
                f"If it came from an old download, run {command('withdraw', history, handin.number)}. "
                f"If not, run {command('retime', history, handin.number)}",
            )
    return None


def _first_sending(history: History, handin: HandIn) -> HandIn | None:
    """A hand-in with neither a time nor a number may be an earlier one, downloaded again."""
    if handin.place or handin.received.upload:
        return None
    earlier = history.eligible[: history.eligible.index(handin)]
    same = (handin.sender, handin.received.plain, handin.received.files)
    return next(
        (each for each in earlier if (each.sender, each.received.plain, each.received.files) == same), None
    )
