"""Builds facts for the rules, with labels in place of files. Nothing here touches the disk."""

from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from autograder.course.settings import Terms
from autograder.grading.results import Result
from autograder.lms.student import Student
from autograder.marks.assignment import Assignment
from autograder.marks.rules import outcomes
from autograder.record.facts import (
    Corrected,
    Enrolled,
    Joined,
    Marked,
    Received,
    Retimed,
    TeamNamed,
    Withdrawn,
)
from autograder.record.index import Facts
from autograder.record.versions import Version

POINTS = {"lingo": {"lingo-tests": 25.0, "lingo-style": 5.0}, "mastermind": {"tests": 60.0, "style": 10.0}}
DAMAGED, UNTOUCHED = "(damaged)", "(untouched)"


def at(day, hour=11, zone=UTC):
    """The work is due at noon on day 1, and cut off at noon on day 3."""
    return datetime(2027, 6, day, hour, tzinfo=zone)


def right_work(version):
    """Full automatic points for any work, and none for a notebook that is lacking."""
    tests, style = POINTS[version.notebook]
    if version.work and not version.untouched:
        return Result({tests: POINTS[version.notebook][tests], style: None})
    return Result(problem="a file is damaged") if version.others else Result({tests: 0, style: 0})


def version_of(notebook, label, helper=None, name=None):
    if label == DAMAGED:
        return Version(notebook=notebook, others={"file.ipynb": label}, damaged=True)
    if label is None:
        return Version(notebook=notebook)
    others = {"helper.py": helper} if helper else {}
    return Version(
        notebook=notebook,
        work={name or f"{notebook}.ipynb": label},
        others=others,
        untouched=label == UNTOUCHED,
    )


class Class:
    """The students a, b, c and d, and what becomes known of their assignment."""

    def __init__(self, **teams):
        self.facts = Facts(Enrolled(student=Student(name)) for name in "abcd")
        terms = Terms(teams=True, due=at(1, 12), late_penalty=10, cutoff=at(3, 12))
        self.assignment = Assignment("hw", POINTS, terms, ZoneInfo("UTC"))
        self.join(**teams)

    def join(self, **teams):
        for student, team in teams.items():
            if team:
                self.facts.add(TeamNamed(team=team, name=team))
            self.facts.add(Joined(student=student, team=team))

    def terms(self, **changes):
        self.assignment = replace(self.assignment, terms=self.assignment.terms.model_copy(update=changes))

    def zone(self, name):
        self.assignment = replace(self.assignment, zone=name and ZoneInfo(name))

    def send(self, sender, time=None, lingo=None, mastermind=None, helper=None, name=None, **details):
        versions = {
            "lingo": version_of("lingo", lingo, helper, name),
            "mastermind": version_of("mastermind", mastermind),
        }
        files = {path: label for each in versions.values() for path, label in each.files.items()}
        files |= {"helper.py": helper} if helper else {}
        if details.get("upload"):  # as from Canvas
            details.setdefault("not_late", not details.get("late"))
        details.setdefault("collected", at(1, 0))
        details.setdefault("download", f"download {len(self.facts)}" if time is None else "")
        fact = Received(assignment="hw", sender=sender, files=files, versions=versions, time=time, **details)
        return self.facts.add(fact)

    def correct(self, sender, name=None, **labels):
        for notebook, label in labels.items():
            old, handin = self.outcome(sender).history.counted[notebook]
            new = version_of(notebook, label, name=name)
            where = {"assignment": "hw", "sender": sender, "handin": handin.number}
            number = self.facts.add(Corrected(files=new.files, replaces=old.id, version=new, **where))
        return number

    def retime(self, handin, time, from_file=False):
        self.facts.add(Retimed(handin=handin, time=time, from_file=from_file))

    def withdraw(self, handin, undone=False):
        self.facts.add(Withdrawn(handin=handin, undone=undone))

    def say(self, kind, **fields):
        """Add a fact about a student, or about a hand-in."""
        self.facts.add(kind(**fields) if "handin" in fields else kind(assignment="hw", **fields))

    def confirm(self, student):
        for doubt in self.outcome(student).by_student[student].doubts:
            for fact in doubt.confirmation:
                self.facts.add(fact)

    def course(self, **changes):
        self.assignment = replace(self.assignment, **changes)

    def mark(self, student, cell="style", **fields):
        """As a marker does on the Mastermind notebook that counts now."""
        outcome = self.outcome(student)
        version, handin = outcome.history.counted["mastermind"]
        where = {
            "party": outcome.id,
            "handin": handin.number,
            "version": version.id,
            "after": len(self.facts),
            "seen": next(each.seen for each in outcome.cells if each.cell == cell),
        }
        for field, value in fields.items():
            self.facts.add(
                Marked(assignment="hw", notebook="mastermind", cell=cell, field=field, value=value, **where)
            )

    def outcomes(self):
        return outcomes(self.facts, self.assignment, right_work)

    def outcome(self, name):
        [found] = [each for each in self.outcomes() if name == each.id or name in each.members]
        return found

    def result(self, name):
        """The labels of the work that counts, with the mark or else the status."""
        outcome = self.outcome(name).by_student[name]
        labels = " ".join(label for version in outcome.versions for label in version.files.values())
        return labels, outcome.status if outcome.mark is None else outcome.mark
