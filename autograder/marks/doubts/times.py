"""Doubts about how late the work is."""

from datetime import datetime

from autograder.lms.senders import anonymous_id
from autograder.marks.doubts.doubt import Doubt, called, command
from autograder.marks.handins import HandIn
from autograder.marks.history import History, is_past_cutoff
from autograder.marks.lateness import extensions_of
from autograder.record.facts import Confirmed, Extended
from autograder.record.index import Facts


def doubt_about_time(facts: Facts, history: History) -> Doubt | None:
    """Where lateness costs anything, a hand-in is on time only if that is known."""
    if not history.assignment.lateness_costs:
        return None
    for handin in [each for each in history.eligible if not each.time]:
        if handin.place:
            return Doubt(
                f"the time of {called(handin)} has no zone", "Set timezone under [course] in course.toml"
            )
        if handin.received.unreadable_time is not None and "on time" not in handin.confirmed:
            problem = f"the time of {called(handin)} can't be read: {handin.received.unreadable_time!r}"
            return Doubt(problem, f"Run {command('retime', history, handin.number)}")
    for handin in history.counting:
        if doubt := (_against_the_lms(history, handin) if handin.time else _without_a_time(history, handin)):
            return doubt
    return _unknown_student(history) or _unreadable_extension(facts, history) or _hidden_attempt(history)


def _unknown_student(history: History) -> Doubt | None:
    """Sections, extensions in course.toml and slip days can't be applied to work that is still anonymous."""
    assignment, terms = history.assignment, history.assignment.terms
    if not (terms.sections or terms.extensions or assignment.slip_days):
        return None
    first_due = min(filter(None, [history.deadline.due, terms.cutoff, *terms.sections.values()]))
    for handin in history.handins:
        label = handin.received.label
        is_anonymous = label and label.anonymous and anonymous_id(label) == handin.sender
        may_be_late = handin.time and handin.time > first_due + assignment.grace and not handin.withdrawn
        if is_anonymous and may_be_late and "due with the class" not in handin.confirmed:
            return Doubt(
                f"{called(handin)} is anonymous, so its student's own due time and slip days are not known",
                "Import a roster that has the LMS's anonymous label as their lms_id (Moodle) or alias "
                f"(Canvas). Or, to go by the class's due time, run {command('confirm', history)}",
                (Confirmed(handin=handin.number, claim="due with the class"),),
                one_by_one=True,
            )
    return None


def _against_the_lms(history: History, handin: HandIn) -> Doubt | None:
    """A file of times may be older than the download."""
    given = list(handin.retimings.values())
    is_from_a_table = given[-1].from_file if given else handin.received.time_is_senders
    if (
        is_from_a_table
        and "on time" not in handin.confirmed
        and _contradicts_the_flag(history, handin, handin.time)
    ):
        return Doubt(
            f"the file of times says that {called(handin)} was on time, but the LMS calls it late",
            f"Collect it with a new file of times, or run {command('retime', history, handin.number)}",
        )
    return None


def _contradicts_the_flag(history: History, handin: HandIn, time: datetime | None) -> bool:
    """Whether the LMS calls work late that was there by the class's due time, extensions aside."""
    terms = history.assignment.terms
    due = min(filter(None, [terms.due, history.deadline.due, terms.cutoff]))
    return bool(handin.received.late and time and time <= due)


def _without_a_time(history: History, handin: HandIn) -> Doubt | None:
    received = handin.received
    if "on time" in handin.confirmed:
        return None
    if history.deadline.is_met(_there_by(history, handin)):
        return None
    if any(_settles(history, other, handin) for other in history.eligible if other.time):
        return None
    retime = command("retime", history, handin.number)
    if received.late:
        sign = "it corrects work that is now another party's" if received.plain else "the LMS calls it late"
        return Doubt(f"{called(handin)} has no time, and {sign}", f"Run {retime}")
    if received.not_late:
        return None
    return Doubt(
        f"{called(handin)} has no time, and may have come after it was due",
        f"Collect it again with --times, or with --on-time if none of it was late. Or run {retime}",
    )


def _there_by(history: History, handin: HandIn) -> datetime | None:
    """When a hand-in was collected, unless other facts show that the clock was behind."""
    own = handin.received
    as_old = [
        each
        for each in history.handins
        if each.number <= handin.number or each.received.download == own.download
    ]
    for each in [each for each in as_old if own.collected and not each.withdrawn]:
        is_later = (
            each.time
            and own.collected
            and each.time > own.collected
            and not history.deadline.is_met(each.time)
        )
        if is_later or (not each.time and _contradicts_the_flag(history, each, own.collected)):
            return None
    return own.collected


def _settles(history: History, timed: HandIn, handin: HandIn) -> bool:
    """Whether the time of one hand-in makes it needless to know that of another."""
    own = {name: each.version for name, each in history.counted.items() if each.handin is handin}
    is_on_time = history.deadline.is_met(timed.time)
    has_the_same_work = all(
        name in timed.versions and each.adds_nothing_to(timed.versions[name]) for name, each in own.items()
    )
    if is_on_time and has_the_same_work:
        return True
    one, other = handin.received, timed.received
    there_by = _there_by(history, handin)
    came_before = 0 < one.upload < other.upload or bool(there_by and timed.time and there_by <= timed.time)
    return came_before and (timed in history.counting or (is_on_time and timed.retimed))


def _unreadable_extension(facts: Facts, history: History) -> Doubt | None:
    assignment = history.assignment
    is_late = history.lateness().share or any(
        is_past_cutoff(each, history.deadline) for each in history.handins
    )
    for student in history.party.members if is_late else ():
        said = extensions_of(facts, assignment.name, student).get("the LMS")
        if said and said.unreadable and student not in assignment.terms.extensions:
            return Doubt(
                f"the LMS says of {student}, in a way that can't be read, {said.unreadable!r}",
                "Put that under extensions in course.toml or, if it is no "
                f"extension, run {command('confirm', history)}",
                (Extended(assignment=assignment.name, student=said.student),),
                one_by_one=True,
            )
    return None


def _hidden_attempt(history: History) -> Doubt | None:
    """A download that holds only the latest attempt may hide one from before the cutoff."""
    deadline = history.deadline
    too_late = [each for each in history.handins if not each.withdrawn and is_past_cutoff(each, deadline)]
    in_time = [each for each in history.eligible if each not in too_late]
    last_known = max((each.time for each in in_time if each.time), default=None)
    for handin in too_late:
        sent = {name: each for name, each in handin.versions.items() if each.work and name in history.counted}
        is_repeat = in_time and all(
            each.adds_nothing_to(history.counted[name].version) for name, each in sent.items()
        )
        said = handin.confirmed.get("hiding no attempt") or handin.confirmed.get("past the cutoff")
        if is_repeat or (said and said.cutoff == deadline.cutoff):
            continue
        listed = [each for each in handin.received.other_attempts if not deadline.is_past_cutoff(each)]
        if listed and not (last_known and max(listed) <= last_known):
            hidden = f"the LMS lists an attempt from before it ({max(listed):%Y-%m-%d %H:%M %Z})"
        elif handin.received.only_latest:
            hidden = "its download would hide an attempt from before it"
        else:
            continue
        return Doubt(
            f"{called(handin)} came after the cutoff, and {hidden}",
            "Look in the LMS. Collect such an attempt in a folder, with its time, "
            f"and then run {command('confirm', history)}",
            tuple(
                Confirmed(handin=each.number, claim="hiding no attempt", cutoff=deadline.cutoff)
                for each in too_late
            ),
            one_by_one=True,
        )
    return None
