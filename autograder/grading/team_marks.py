"""A team has one set of marks by hand, which follows the hand-in that counts.

The gradebook has an entry for each member who sent work. An entry that stops counting keeps its marks, in
case the team was a mistake. They are noted as *handed on*, so that only a later change to them is news.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple

from nbgrader.api import Comment, Grade, Gradebook, SubmittedAssignment

from autograder import stored
from autograder.course import Course
from autograder.grading.handins import Handin
from autograder.grading.records import Record
from autograder.lms.roster import teams_in

Value = float | str | None
WORDS = {"manual_score": "mark", "extra_credit": "extra credit"}


class Box(NamedTuple):
    """One thing that a marker can fill in."""

    row: Grade | Comment
    column: str

    @property
    def value(self) -> Value:
        value = getattr(self.row, self.column)
        return value if self.column == "manual_score" else value or None

    def fill(self, value: Value, doubted: bool = False) -> None:
        setattr(self.row, self.column, value)
        if self.column == "manual_score":
            self.row.needs_manual_grade = self.row.auto_score is None if value is None else doubted


@dataclass
class HandedOn:
    to: list[str] = field(default_factory=list)  # all whose hand-in has counted since
    values: dict[str, Value] = field(default_factory=dict)  # of the boxes, as they were handed on


class TeamMarks:
    def __init__(self, course: Course, book: Gradebook, assignment: str) -> None:
        self._path = course.state / "handed-on" / f"{assignment}.json"
        self._teams = teams_in(course, assignment).values()
        known = self._teams and assignment in [each.name for each in book.assignments]
        entries = book.assignment_submissions(assignment) if known else []
        self._entries: dict[str, SubmittedAssignment] = {each.student_id: each for each in entries}
        self._withdrawn = self._entries.keys() - set(course.handed_in(assignment))
        saved = stored.load(self._path).get("students", {})
        self._handed = {student: HandedOn(**saved[student]) for student in saved if student in self._entries}

    def save(self) -> None:
        """Call it once the gradebook is committed. If that fails, the same marks are handed on again."""
        if self._entries:
            stored.save(self._path, {"students": {name: asdict(each) for name, each in self._handed.items()}})

    def gather(self, handin: Handin) -> str:
        """Bring the team's marks to this graded hand-in, which counts. Name any that a person must choose."""
        if handin.student not in self._entries:
            return ""
        mates = self._mates(handin)
        # Marks that went only to those who have left the team are its own again.
        team = {handin.student, *mates}
        self._handed |= {each: HandedOn() for each in team if not team & set(self._since(each))}
        old = self._handed.pop(handin.student).values
        for key, box in self._boxes(handin.student).items():
            if key in old and box.value == old[key]:
                box.fill(None)  # a team-mate has its successor
        mates.sort(key=lambda each: len(self._since(each)))  # the last to count is first
        clashes = []
        for notebook in self._entries[handin.student].notebooks:
            answers = Record.load(handin, notebook.name).answers
            alike = [each for each in mates if _record(handin, each, notebook.name).answers == answers != ""]
            for mate in dict.fromkeys([*alike, *mates]):
                clashes += self._take(handin.student, mate, notebook.name, mate in alike)
        for mate in mates:
            self._handed[mate].to = [*dict.fromkeys([*self._since(mate), handin.student])]
            if mate in self._withdrawn and not clashes:  # the work has left them, and so must its marks
                del self._handed[mate]
                for box in self._boxes(mate).values():
                    box.fill(None)
        return clashes[0] if clashes else ""

    def _take(self, student: str, mate: str, notebook: str, alike: bool) -> list[str]:
        """Copy what is news. Marks for another version of the notebook are doubted, or yield to its own."""
        own, handed, clashes = self._boxes(student, notebook), self._handed[mate].values, []
        unmarked = all(box.value is None for box in own.values())
        for key, box in self._boxes(mate, notebook).items():
            if box.value == handed.get(key):
                continue
            mine = own[key].value
            if unmarked or (alike and mine in (None, handed.get(key))):
                own[key].fill(box.value, not alike or (box.column in WORDS and box.row.needs_manual_grade))
            elif alike and box.column in WORDS and box.value not in (None, mine):
                clashes.append(
                    f"the {WORDS[box.column]} for {box.row.name} in {notebook} is {mine:g} for {student} but "
                    f"{box.value:g} for {mate}, on the same file: make them the same in Formgrader"
                )
                continue
            handed[key] = box.value
        return clashes

    def _mates(self, handin: Handin) -> list[str]:
        """Those with an entry for the team's work. One who has left may have had this very hand-in."""
        members = next((each for each in self._teams if handin.student in each), ())
        mates = [each for each in members if each in self._entries and each not in self._withdrawn]
        name = self._entries[handin.student].notebooks[0].name
        work = Record.load(handin, name).work
        mates += [each for each in sorted(self._withdrawn) if _record(handin, each, name).work == work]
        return [each for each in mates if each != handin.student]

    def _since(self, student: str) -> list[str]:
        return self._handed.get(student, HandedOn()).to

    def _boxes(self, student: str, only: str = "") -> dict[str, Box]:
        """Those of all the entry's notebooks, or of one."""
        boxes: dict[str, Box] = {}
        for notebook in [each for each in self._entries[student].notebooks if only in ("", each.name)]:
            found = [Box(grade, column) for grade in notebook.grades for column in WORDS]
            found += [Box(comment, "manual_comment") for comment in notebook.comments]
            boxes |= {f"{notebook.name}/{box.row.name}/{box.column}": box for box in found}
        return boxes


def _record(handin: Handin, student: str, notebook: str) -> Record:
    return Record.load(replace(handin, student=student), notebook)
