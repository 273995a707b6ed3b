"""Opens a course for one command, and keeps its views and its log in step with its record."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from autograder.commands import migration
from autograder.commands.edits import (
    fresh_marks,
    record_folder_edits,
    record_gradebook_edits,
    record_renamed_notebooks,
)
from autograder.commands.intake import Intake
from autograder.commands.moved_marks import Cause, basis_of, log_moves
from autograder.course import Course, UserError
from autograder.course.words import some
from autograder.grading.results import ResultCache
from autograder.marks.assignment import Assignment, due_before
from autograder.marks.moves import marks_in_words
from autograder.marks.outcome import PartyOutcome
from autograder.marks.rules import outcomes
from autograder.notebooks.released import released_notebooks
from autograder.record.facts import Scored
from autograder.record.index import Facts
from autograder.record.store import Record
from autograder.reports.views import gradebook, gradebook_marks, gradebook_names, graded, states, submitted
from autograder.reports.views.folders import remove_all_but
from autograder.reports.views.gradebook_edits import changed_marks
from pegboard.checks.report import printable


class OpenCourse:
    """A course that this process has locked."""

    def __init__(self, course: Course, record: Record) -> None:
        self.course, self.record = course, record
        self.outcomes: dict[str, list[PartyOutcome]] = {}  # of each assignment, when it was last refreshed
        self.unwritten_pages: dict[str, list[str]] = {}  # and why any of its feedback could not be written
        self._results: dict[str, ResultCache] = {}
        self._cause: Cause | None = None  # the command that is running

    @property
    def facts(self) -> Facts:
        return self.record.facts

    def assignment(self, name: str) -> Assignment:
        return _assignment(self.course, name)

    def results(self, name: str) -> ResultCache:
        return self._results.setdefault(name, ResultCache(self.course, name))

    def begun(self) -> list[str]:
        """The assignments that have hand-ins or, if they have no lesson, points."""
        course, scored = self.course, {each.assignment for each in self.facts.every(Scored).values()}
        owners = course.state.glob("submitted/*")
        in_folders = {name for owner in owners if owner.is_dir() for name in os.listdir(owner)}
        names = [name for name in course.assignments() if self.facts.received(name) or name in in_folders]
        return names + [name for name in course.without_lesson() if name in scored]

    def current(self, name: str) -> list[PartyOutcome]:
        """An assignment's outcomes. It is refreshed unless that has been done."""
        return self.outcomes[name] if name in self.outcomes else self.refresh(name)

    @contextmanager
    def command(self, text: str, *assignments: str) -> Iterator[None]:
        """Save the facts that are added meanwhile as one command, and log the marks that it moves.

        The assignments that those facts bear on are refreshed afterwards, and so are those that are named.
        """
        count = len(self.record.entries)
        with self.record.transaction(text, is_command=True):
            yield
        states.note(self.course, self.record)
        self._cause = Cause(text, next(iter(self.record.entries[count:]), None))
        self._results.clear()  # it may have changed a lesson or the seed
        try:
            self.catch_up(*assignments)
        finally:
            self._cause = None

    def catch_up(self, *assignments: str) -> None:
        """Refresh these assignments, and any other whose facts, settings or lesson have changed."""
        with self.record.log() as log:
            stated = log.bases()
        behind = self._behind_in_gradebook()
        for name in assignments:
            self.refresh(name)
        known = {*self.course.assignments(), *self.course.without_lesson()}
        for name in sorted({*stated, *self.begun()} - set(assignments)):
            basis = basis_of(self.course, self.facts, self.results(name)) if name in known else None
            if name in stated and basis == stated[name] and name not in behind:
                continue
            if name not in known:
                log_moves(self.record, name, None, [], self._cause)
                continue
            self.outcomes.pop(name, None)
            with suppress(
                UserError
            ):  # a lesson that is not built must not hold up the command that builds it
                self.refresh(name)

    def write_views_anew(self) -> None:
        """For when they have been set aside on purpose, so that no folder is reported as deleted."""
        self.outcomes = {name: [] for name in self.begun()}
        self.catch_up(*self.begun())

    def refresh(self, name: str) -> list[PartyOutcome]:
        """Record what people have changed in an assignment's views, write those anew, and log what moved."""
        assignment, results = self.assignment(name), self.results(name)
        if assignment.has_lesson:
            found = self._refresh_lesson(assignment, results)
        else:
            found = outcomes(self.facts, assignment, results.get)
        self.unwritten_pages[name] = graded.write_feedback(results, found)
        log_moves(self.record, name, basis_of(self.course, self.facts, results), found, self._cause)
        with gradebook.connected(self.course.gradebook) as book:  # for `recover`, if the record is replaced
            book.note("marks", name, marks_in_words(found))
        self.outcomes[name] = found
        return found

    def _refresh_lesson(self, assignment: Assignment, results: ResultCache) -> list[PartyOutcome]:
        course, record, name = self.course, self.record, assignment.name
        record_renamed_notebooks(Intake(course, record, name))
        edited = record_folder_edits(Intake(course, record, name), say)
        self._register(assignment)
        with gradebook.connected(course.gradebook) as book:
            record_gradebook_edits(book, record, say)
            found = outcomes(self.facts, assignment, results.get)
            gradebook_marks.write_marks(book, assignment, found, len(self.facts))
            gradebook_names.write_students(book, self.facts)
            if gradebook_names.write_due_date(book, assignment):
                say(
                    f"The due date of {name} was changed in nbgrader, and is put "
                    "back. Set it in course/course.toml."
                )
        states.note(course, record)
        histories = {each.id: each.history for each in found if each.history and each.notebooks}
        if name not in self.outcomes and not self._cause:
            self._say_what_was_deleted(name, histories.keys() - edited)
        for party, history in histories.items():
            try:
                submitted.write_folder(course, record, history, even_if_current=party in edited)
            except UserError as error:  # a stored file is damaged, which the command to come may mend
                say(str(error))
        remove_all_but(course, "submitted", name, histories)
        graded.write_autograded(record, results, found)
        return found

    def record_gradebook_edits(self) -> None:
        with gradebook.connected(self.course.gradebook) as book:
            record_gradebook_edits(book, self.record, say)

    def _behind_in_gradebook(self) -> set[str]:
        """The assignments for which it shows older marks than the record has, as a restored one does."""
        with gradebook.connected(self.course.gradebook, writing=False) as book:
            written = book.written("refreshed")
        return {name for name, after in written.items() if after < self.facts.last_that_bears_on(name)}

    def _register(self, assignment: Assignment) -> None:
        """Git does not keep the gradebook, so a fresh clone has to enter its assignments there."""
        if self._is_in_gradebook(assignment):
            return
        from autograder.authoring.generating import enter_in_gradebook  # nbgrader is slow to load

        enter_in_gradebook(self.course, assignment.name)
        if not self._is_in_gradebook(assignment):
            raise UserError(f"source/{assignment.name} has changed: run `pegboard build` first")

    def _is_in_gradebook(self, assignment: Assignment) -> bool:
        with gradebook.connected(self.course.gradebook, writing=False) as book:
            return gradebook_marks.knows(book, assignment)

    def _say_what_was_deleted(self, name: str, parties: set[str]) -> None:
        if gone := sorted(parties - self.course.folders("submitted", name).keys()):
            say(
                f"The folder in submitted/ for {name} is made again from the record for {some(gone, 5)}. "
                f"To set a hand-in aside, run `pegboard withdraw {name} ID`."
            )


@contextmanager
def opened(course: Course, *assignments: str, wait: float = 5) -> Iterator[OpenCourse]:
    """Lock the course, migrate it if it is in an earlier format, and refresh these assignments."""
    with course.locked(wait=wait):
        shutil.rmtree(course.scratch, ignore_errors=True)
        course.scratch.mkdir(exist_ok=True)
        migration.migrate_if_needed(course, say)
        record = Record(course.record)
        states.check(course, record)
        if not course.gradebook.exists():
            if len(record.facts):
                say(
                    "course/state/gradebook.db is missing, and is made again from the record. Marks that "
                    "were entered in Formgrader since the last pegboard command were only in that file."
                )
            gradebook.create(course, record)
        gradebook.check(course, record)
        session = OpenCourse(course, record)
        session.record_gradebook_edits()
        states.note(course, record)
        if migration.awaits_views(course):
            session.write_views_anew()
            migration.finish(course, record)
        session.catch_up(*assignments)
        yield session


def peek(course: Course, name: str) -> list[PartyOutcome]:
    """The outcomes with the marks that the gradebook holds now. It writes nothing, so it needs no lock."""
    with gradebook.connected(course.gradebook, writing=False) as book:
        marks = changed_marks(book)
    facts = Record(course.record).facts
    for mark in fresh_marks(facts, marks):
        facts.add(mark)
    return outcomes(facts, _assignment(course, name), ResultCache(course, name).get)


def _assignment(course: Course, name: str) -> Assignment:
    settings = course.settings
    earlier = [
        Assignment.of(each, released_notebooks(course, each), settings) for each in due_before(name, settings)
    ]
    released = {} if name in course.without_lesson() else released_notebooks(course, name)
    return Assignment.of(name, released, settings, earlier)


def say(notice: str) -> None:
    print(printable(notice), file=sys.stderr)
