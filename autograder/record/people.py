"""Who is in the class, and which student each name in the facts means now."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from autograder.lms.directory import Directory
from autograder.lms.senders import whose
from autograder.lms.student import Student
from autograder.record.facts import Dropped, Enrolled, Received


class People:
    """A student's former ids are those that a roster replaced, and those that they had before being on one.

    Without a roster, or under anonymous marking, the label on a student's files serves as their id.
    """

    def __init__(self) -> None:
        self.students: dict[str, Student] = {}
        self.has_roster = False
        self.replaced: dict[str, str] = {}  # by each id that a roster has replaced, the one in its place
        self._enrolments: list[Enrolled] = []
        self._drops: list[tuple[Dropped, bool]] = []  # each with whether there was a roster then
        self._unlisted: dict[str, Received] = {}  # a hand-in of each sender who was on no roster then

    def enrol(self, fact: Enrolled) -> None:
        new = fact.student.id
        if old := fact.replaces:
            self.students.pop(old, None)
            self.replaced = {each: new if now == old else now for each, now in self.replaced.items()}
            self.replaced[old] = new
            self.replaced.pop(new, None)
        self.students[new] = fact.student
        self.has_roster |= fact.from_roster
        self._enrolments.append(fact)
        self._forget()

    def drop(self, fact: Dropped) -> None:
        """To drop a sender who is not on the roster says nothing of the student whom they turn out to be."""
        self._drops.append((fact, self.has_roster))
        self._forget()

    def note_sender(self, fact: Received) -> None:
        if fact.sender and fact.sender not in self.students:
            self._unlisted[fact.sender] = fact

    def directory(
        self, teams: dict[str, tuple[str, ...]], team_names: dict[str, str], also: Iterable[str] = ()
    ) -> Directory:
        """The roster, as labels are compared with it. A dropped duplicate of a student keeps only its id.

        `also` has ids that are to be found even if they are on no roster.
        """
        ids = {*(self.students if self.has_roster else ()), *also}
        listed = [self.students.get(each) or Student(each) for each in sorted(ids)]
        staying = [each for each in listed if each.id not in self.dropped]
        known = {key for each in staying for key in _identities(each)} if self.dropped else set()
        gone = [each for each in listed if each.id in self.dropped]
        gone = [each if known.isdisjoint(_identities(each)) else Student(each.id) for each in gone]
        return self._directory(staying + gone, teams, team_names)

    @cached_property
    def dropped(self) -> set[str]:
        last = {
            (self.replaced if had_roster else self.present_ids).get(each.student, each.student): each
            for each, had_roster in self._drops
        }
        return {student for student, fact in last.items() if not fact.undone} - self.present_ids.keys()

    @cached_property
    def present_ids(self) -> dict[str, str]:
        """By former id."""
        found = dict(self.replaced)
        if unlisted := self.has_roster and self._unlisted.keys() - self.students.keys() - found.keys():
            directory = self._directory(list(self.students.values()), {}, {})
            for name in unlisted:
                fact = self._unlisted[name]
                with suppress(ValueError):  # it fits nobody, or several
                    if fact.label and (fit := whose(fact.label, fact.assignment, directory).name) != name:
                        found[name] = fit
        return found

    @cached_property
    def former_ids(self) -> dict[str, set[str]]:
        """By present id."""
        found = defaultdict[str, set[str]](set)
        for former, present in self.present_ids.items():
            found[present].add(former)
        return dict(found)

    def _directory(
        self, students: list[Student], teams: dict[str, tuple[str, ...]], team_names: dict[str, str]
    ) -> Directory:
        earlier = [
            (each.student, self.replaced.get(each.student.id, each.student.id)) for each in self._enrolments
        ]
        return Directory(students, teams, team_names, earlier)

    def _forget(self) -> None:
        for name in "dropped", "present_ids", "former_ids":
            vars(self).pop(name, None)


def _identities(student: Student) -> set[str | tuple[str, str]]:
    """What two entries share only if they are one person."""
    by_email = student.email and (student.email.casefold(), student.full_name)
    return {student.lms_id, by_email} - {""}
