"""The facts in memory, arranged so that any one party's can be looked up at once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar

from autograder.record.facts import (
    CANVAS_USER,
    AboutHandIn,
    AboutStudent,
    Dropped,
    Enrolled,
    Fact,
    Key,
    Marked,
    Received,
    Returned,
    TeamNamed,
    Undone,
    Withdrawn,
)
from autograder.record.people import People

Kind = TypeVar("Kind", bound=Fact)
Personal = TypeVar("Personal", bound=AboutStudent)
Answer = TypeVar("Answer")


class Facts:
    """Facts are numbered from 1, in the order in which they were added.

    One that was undone keeps its number, and is left out of every look-up.
    """

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._facts: list[Any] = []
        self._by_kind = defaultdict[type, list[int]](list)
        self._latest = defaultdict[type, dict[Hashable, int]](dict)
        self._filed = defaultdict[Key, list[int]](list)
        self._changed: dict[str | None, int] = {}  # the last fact about each assignment, or about all
        self._remembered: dict[Hashable, Any] = {}
        self._returned = defaultdict[tuple[str, str], list[int]](list)
        self.people = People()
        self.students = self.people.students
        facts = list(facts)
        spans = [range(each.first, each.last + 1) for each in facts if isinstance(each, Undone)]
        self.undone = {number for span in spans for number in span}
        for fact in facts:
            self.append(fact)

    def __len__(self) -> int:
        return len(self._facts)

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._facts)

    def __getitem__(self, number: int) -> Fact:
        return self._facts[number - 1]

    def add(self, fact: Fact) -> int:
        """Return the fact's number. One that repeats the latest about its subject is not added again."""
        number = self._latest[type(fact)].get(fact.subject())
        if number is not None and self._facts[number - 1] == fact:
            return number
        return self.append(fact)

    def append(self, fact: Fact) -> int:
        self._facts.append(fact)
        number, kind = len(self._facts), type(fact)
        if isinstance(fact, Returned):
            self._returned[fact.assignment, fact.student].append(number)
        if number in self.undone:
            return number
        self._remembered.clear()
        self._by_kind[kind].append(number)
        if (subject := fact.subject()) is not None:
            self._latest[kind][subject] = number
        for key in fact.lookups():
            self._filed[kind, *key].append(number)
        if kind is not Returned:  # which changes no mark by itself
            self._changed[self.assignment_of(fact)] = number
        if isinstance(fact, Enrolled):
            self.people.enrol(fact)
        elif isinstance(fact, Dropped):
            self.people.drop(fact)
        elif isinstance(fact, Received) and not self.latest(TeamNamed, fact.sender):
            self.people.note_sender(fact)
        return number

    def assignment_of(self, fact: Fact) -> str | None:
        """The assignment that a fact is about, or None if it is about the whole class."""
        if isinstance(fact, AboutHandIn):
            return self.assignment_of(self[fact.handin])
        return getattr(fact, "assignment", None) or None

    @property
    def dropped(self) -> set[str]:
        return self.people.dropped

    @property
    def has_roster(self) -> bool:
        return self.people.has_roster

    def present_id(self, name: str) -> str:
        """The id that a student has now, from any that they have had."""
        return self.people.present_ids.get(name, name)

    def ids_of(self, name: str) -> set[str]:
        """Every id that a student has had."""
        return {name, *self.people.former_ids.get(name, ())}

    def canvas_number(self, student: str) -> str:
        """Without a roster that gives it, that number serves as the student's id."""
        return (self.students[student].lms_id if student in self.students else "") or student

    def names_of(self, name: str) -> set[str]:
        """A student's ids, and the name under which what Canvas says of them is kept."""
        return {*self.ids_of(name), CANVAS_USER + self.canvas_number(name)}

    def latest(self, kind: type[Kind], subject: Hashable) -> Kind | None:
        number = self._latest[kind].get(subject)
        return None if number is None else self._facts[number - 1]

    def all_latest(self, kind: type[Kind]) -> list[Kind]:
        """The latest fact of this kind on each subject."""
        return [self._facts[number - 1] for number in self._latest[kind].values()]

    def every(self, kind: type[Kind]) -> dict[int, Kind]:
        return {number: self._facts[number - 1] for number in self._by_kind[kind]}

    def find(self, kind: type[Kind], *keys: Key) -> dict[int, Kind]:
        """The facts of this kind that have any of these keys among their `lookups`, the earliest first."""
        numbers = {number for key in keys for number in self._filed.get((kind, *key), ())}
        return {number: self._facts[number - 1] for number in sorted(numbers)}

    def about(self, kind: type[Kind], assignment: str, names: Iterable[str]) -> dict[int, Kind]:
        """The facts about these students or teams in one assignment, under any of their names."""
        if not self._by_kind[kind]:
            return {}
        return self.find(kind, *((assignment, each) for name in names for each in self.names_of(name)))

    def ever_returned(self, assignment: str, student: str) -> dict[int, Returned]:
        """The earliest first. Those that were undone are among them, since they did go out."""
        numbers = [
            each for name in self.ids_of(student) for each in self._returned.get((assignment, name), ())
        ]
        return {number: self._facts[number - 1] for number in sorted(numbers)}

    def last(self, kind: type[Personal], assignment: str, student: str) -> Personal | None:
        return next(reversed(self.about(kind, assignment, [student]).values()), None)

    def received(self, assignment: str) -> dict[int, Received]:
        return self.find(Received, (assignment,))

    def marks(self, assignment: str, parties: Iterable[str], handins: Iterable[int]) -> dict[int, Marked]:
        """What was marked under these names or on these hand-ins, the earliest first."""
        names = [each for name in parties for each in self.ids_of(name)]
        return self.find(Marked, *((assignment, each) for each in (*names, *handins)))

    def is_withdrawn(self, number: int) -> bool:
        fact = self.latest(Withdrawn, number)
        return fact is not None and not fact.undone

    def last_that_bears_on(self, assignment: str) -> int:
        """The number of the last fact that is about this assignment, or about the whole class."""
        return max(self._changed.get(assignment, 0), self._changed.get(None, 0))

    def remember(self, question: Hashable, work_out: Callable[[], Answer]) -> Answer:
        """Keep an answer that depends on the whole class, until another fact is added."""
        if question not in self._remembered:
            self._remembered[question] = work_out()
        return self._remembered[question]
