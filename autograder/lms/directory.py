"""Looks students and teams up by the labels that an LMS puts on their files and rows."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from autograder.course import UserError
from autograder.lms.student import Student, made_up_id, name_words


class Sender(NamedTuple):
    name: str  # a student's id, or a team's name
    is_team: bool = False


class Directory:
    """Each look-up gives the ids of all the students who fit."""

    def __init__(
        self,
        students: Iterable[Student],
        teams: dict[str, tuple[str, ...]],
        team_names: dict[str, str] | None = None,
        earlier: Iterable[tuple[Student, str]] = (),
    ) -> None:
        """`teams` has each team's members by its name, and `team_names` its name by its id.

        `earlier` has the details that students had in earlier rosters, each with the student's present id.
        """
        self.students = {student.id: student for student in students}
        self.teams, self.team_names = teams, team_names or {}
        self._by_label = defaultdict[str, set[str]](set)
        self._by_name = defaultdict[tuple[str, ...], set[str]](set)
        self._by_number = defaultdict[str, set[str]](set)
        self._by_earlier_number: dict[str, set[str]] = {}
        self._by_alias: dict[str, set[str]] = {}
        for student in self.students.values():
            for label in filter(None, (student.id, student.login, student.email, student.alias)):
                self._by_label[label.casefold()].add(student.id)
            if words := name_words(student.full_name):
                self._by_name[words].add(student.id)
            if student.lms_id:
                self._by_number[student.lms_id].add(student.id)
        for student, present in earlier:
            if present in self.students:
                self._by_label.setdefault(student.id.casefold(), {present})
                self._by_earlier_number[student.lms_id] = {present} if student.lms_id else set()
                self._by_alias[student.alias] = {present} if student.alias else set()

    def going_by(self, label: str) -> set[str]:
        """By id, or else by login, email, alias or earlier id."""
        return {label} if label in self.students else self._by_label.get(label.casefold(), set())

    def called(self, name: str) -> set[str]:
        return self._by_name.get(name_words(name), set())

    def numbered(self, number: str) -> set[str]:
        """By the LMS's own number."""
        return self._by_number.get(number, set())

    def ever_numbered(self, number: str) -> set[str]:
        """For an LMS that numbers its students anew for each assignment."""
        return self.numbered(number) or self._by_earlier_number.get(number, set())

    def ever_aliased(self, alias: str) -> set[str]:
        """For an LMS that makes up new anonymous ids for each assignment. Case matters in them."""
        now = {each.id for each in self.students.values() if alias in (each.alias, each.id)}
        return now or self._by_alias.get(alias, set())

    def matching(self, listed: Student) -> set[str]:
        """The students whom a row of an LMS's table may mean."""
        is_anonymous = not (listed.full_name or listed.email or listed.login)
        numbered = self.ever_numbered(listed.lms_id) if is_anonymous else self.numbered(listed.lms_id)
        named = self.called(listed.full_name)
        if listed.id == listed.lms_id and numbered:
            return numbered
        for label in listed.id, listed.login, listed.email:
            if found := self.going_by(label):
                return found
        if numbered & named or (numbered and not named):
            return numbered
        if found := {each for each in named if not _differ(self.students[each], listed)}:
            return found
        # Where work was collected without a roster, the label on the files became the id.
        labels = [made_up_id(listed.full_name), listed.lms_id]
        return {each for each in labels if self.students.get(each) == Student(each)}

    def team_spelt(self, label: str, spelling: Callable[[str], str] = str) -> Sender | None:
        """The team whose name an LMS writes as `label`. `spelling` does to a name what that LMS does."""
        fits = sorted(name for name in self.teams if _folded(spelling(name)) == _folded(label))
        if len(fits) > 1 and spelling is str and label in fits:
            fits = [label]
        if len(fits) > 1:
            raise UserError(f"{label} fits the teams {' and '.join(fits)}: rename one, here and in the LMS")
        return Sender(fits[0], is_team=True) if fits else None


def the_one(fits: set[str], label: str, advice: str = "") -> Sender:
    """The student whom a label fits. It is an error if it fits none, or several."""
    if len(fits) > 1:
        raise UserError(
            f"{label} fits {len(fits)} students: give each the LMS's number in a roster column lms_id"
        )
    if not fits:
        raise UserError(f"{label} is not on the roster{advice}")
    return Sender(min(fits))


def _differ(one: Student, other: Student) -> bool:
    """Whether two who have the same name can't be the same person. Shared details have been looked for."""
    return bool(one.email and other.email or one.login and other.login or one.has_own_id and other.has_own_id)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
