"""What must hold of the rules whatever the facts are. A seeded state machine adds random ones."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from autograder.marks.teams import joinings
from autograder.record.facts import Marked, Received
from autograder.record.index import Facts
from made_up_facts import Class, at

STUDENTS = st.sampled_from("abcd")
TEAMS = st.sampled_from(["Red", "Blue", None])
TIMES = st.builds(at, st.sampled_from([1, 1, 2, 5]), st.integers(8, 11))
LABELS = st.sampled_from(["one", "two", None])


class RandomFacts(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.group = Class(a="Red", b="Red", c="Blue")

    def by_student(self):
        """What each student gets, less the numbers of the hand-ins, which a cause quotes."""
        return {
            member: (
                each.status,
                each.mark,
                each.lateness,
                each.notebooks,
                [version.id for version in each.versions],
            )
            for each in self.group.outcomes()
            for member in each.members
        }

    def only_for_the_party(self, student, change):
        """Make a change, and see that it reaches no other party."""
        before = self.by_student()
        members = self.group.outcome(student).members
        change()
        after = self.by_student()
        assert all(before[each] == after[each] for each in before if each not in members)

    @rule(student=STUDENTS, time=st.none() | TIMES, lingo=LABELS, mastermind=LABELS)
    def send(self, student, time, lingo, mastermind):
        before = self.group.outcome(student)
        self.only_for_the_party(student, lambda: self.group.send(student, time, lingo, mastermind))
        after = self.group.outcome(student)
        timed = all(each.time for each in after.history.handins)
        was_on_time = before.status == "graded" and not before.lateness.share
        if was_on_time and after.status == "graded" and after.lateness.share and timed:
            # An on-time hand-in can lose its place only to other work, sent before it is repeated.
            assert before.versions != after.versions or not self.repeats(before, lingo, mastermind)

    @staticmethod
    def repeats(outcome, *labels):
        standing = [next(iter(version.work.values()), None) for version in outcome.versions]
        return all(label in (None, own) for label, own in zip(labels, standing, strict=True))

    @rule(student=STUDENTS, time=st.none() | TIMES)
    def send_the_same_work_again(self, student, time):
        before = self.group.outcome(student)
        if before.status == "graded" and not before.lateness.share and not self.was_corrected(before):
            labels = [next(iter(version.work.values()), None) for version in before.versions]
            self.group.send(student, time, *labels)
            assert (
                self.group.outcome(student).status != "graded"
                or not self.group.outcome(student).lateness.share
            )

    @staticmethod
    def was_corrected(outcome):
        return any(each.corrections for each in outcome.history.handins)

    @rule(student=STUDENTS, label=st.sampled_from(["one", "mended"]))
    def correct(self, student, label):
        if self.group.outcome(student).notebooks:
            self.only_for_the_party(student, lambda: self.group.correct(student, mastermind=label))

    @rule(student=STUDENTS, time=st.none() | TIMES, data=st.data())
    def retime_or_withdraw(self, student, time, data):
        if handins := self.group.outcome(student).history.handins:
            number = data.draw(st.sampled_from([each.number for each in handins]))
            change = (
                (lambda: self.group.retime(number, time)) if time else (lambda: self.group.withdraw(number))
            )
            self.only_for_the_party(student, change)

    @rule(student=STUDENTS, points=st.sampled_from([None, 3, 7]), comment=st.sampled_from([None, "Good."]))
    def mark(self, student, points, comment):
        if self.group.outcome(student).notebooks:
            self.only_for_the_party(student, lambda: self.group.mark(student, points=points, comment=comment))
            cell = self.group.outcome(student).cells[-1]
            assert (cell.by_hand, cell.comment, cell.needs_review) == (points, comment, False)

    @rule(student=STUDENTS, team=TEAMS, undo=st.booleans())
    def change_team(self, student, team, undo):
        before, joined = self.group.outcomes(), joinings(self.group.facts, "").get(student)
        self.group.join(**{student: team})
        if undo:
            self.group.join(**{student: joined})
            assert self.group.outcomes() == before

    @precondition(lambda self: len(self.group.facts) > 12)
    @rule(order=st.randoms(use_true_random=False))
    def collect_the_timed_hand_ins_in_another_order(self, order):
        facts = [self.group.facts[number + 1] for number in range(len(self.group.facts))]
        setup = [each for each in facts if not hasattr(each, "assignment") and not hasattr(each, "handin")]
        timed = [each for each in facts if isinstance(each, Received) and each.time]
        results = []
        for _ in range(2):
            other = Class()
            other.facts = Facts([*setup, *order.sample(timed, len(timed))])
            results.append(
                [(each.status, each.mark, each.versions if each.mark else None) for each in other.outcomes()]
            )
        assert results[0] == results[1]

    @invariant()
    def marks_are_never_lost_and_never_count_for_other_work(self):
        marks = list(self.group.facts.every(Marked).values())
        for outcome in self.group.outcomes():
            if outcome.status != "graded":
                continue
            version, cell = outcome.versions[-1].id, outcome.cells[-1]
            own = [each for each in marks if each.party == outcome.id and each.field == "points"]
            given = [each.value for each in marks if each.version == version and each.field == "points"]
            assert cell.by_hand is None or cell.by_hand in given
            if own and own[-1].value is not None:
                assert given, "a mark for other work must be reviewed"
            if (
                own
                and own[-1].version == version
                and own[-1] is [each for each in marks if each.field == "points"][-1]
            ):
                assert cell.by_hand == own[-1].value


TestRandomFacts = RandomFacts.TestCase
TestRandomFacts.settings = settings(
    max_examples=100, stateful_step_count=25, derandomize=True, deadline=None, database=None
)
