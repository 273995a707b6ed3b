"""Takes part in nbgrader's generate_assignment, autograde and generate_feedback.

nbgrader has no setting that replaces one of these steps, and it ignores what its hooks raise. But each step
makes its exporter after it has listed its folders and before it touches any. So the exporters here do the
kit's work when they are made, and then empty the step's list.
"""

import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import BaseConverter, GenerateAssignment, NbGraderException

from autograder.authoring.masters import copy_masters, markers_in
from autograder.authoring.variants.lessons import vary_masters
from autograder.commands.grade import grade_parties
from autograder.commands.lookups import check_deadlines
from autograder.commands.opening import OpenCourse, opened
from autograder.course import Course, UserError, nbgrader_steps
from autograder.marks.outcome import PartyOutcome
from autograder.reports.moves import untold_moves


class StepPlugin(NotebookExporter):
    def __init__(self, parent: BaseConverter, **others: Any) -> None:
        super().__init__(parent=parent, **others)
        try:
            self.run(parent, Course(Path(parent.coursedir.root)))
        except UserError as error:
            parent.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def run(self, step: BaseConverter, course: Course) -> None:
        raise NotImplementedError


class TrialGeneration(StepPlugin):
    """nbgrader deletes the students' version before it finds that it must refuse. So try a copy first.

    A lesson with a variant of its game is not generated from source/ as it stands, so that is done here too.
    """

    def run(self, step: BaseConverter, course: Course) -> None:
        with opened(course), tempfile.TemporaryDirectory() as scratch:
            for master in course.root.glob(f"source/{step.coursedir.assignment_id}"):
                copy_masters(master, Path(scratch, "checked", master.name), markers_in(step.config))
            database = shutil.copyfile(course.gradebook, Path(scratch, "gradebook.db"))
            nbgrader_steps.run(
                GenerateAssignment,
                step.config,
                assignment_id=step.coursedir.assignment_id,
                notebook_id=step.coursedir.notebook_id,
                release_directory=str(Path(scratch, "assignments")),
                db_url=f"sqlite:///{database}",
            )
            name = step.coursedir.assignment_id
            varied = vary_masters(course, Path(scratch, "varied")).get(name)
            if varied and (step.force or not (course.root / "assignments" / name).exists()):
                where = {"assignment_id": name, "notebook_id": step.coursedir.notebook_id}
                nbgrader_steps.run(
                    GenerateAssignment, step.config, **where, source_directory=str(varied.parent)
                )
                step.assignments = {}


class Grading(StepPlugin):
    def run(self, step: BaseConverter, course: Course) -> None:
        for assignment, owners in _take_over(step).items():
            with opened(course, assignment) as session:
                check_deadlines(session, assignment)
                grade_parties(
                    session, assignment, _chosen(session, assignment, owners), step.force, step.config
                )
            _report(step, _chosen(session, assignment, owners), "is graded")
        if moves := untold_moves(course):
            step.log.info("%s", moves)


class FeedbackWriting(StepPlugin):
    def run(self, step: BaseConverter, course: Course) -> None:
        for assignment, owners in _take_over(step).items():
            with opened(course, assignment) as session:  # which writes every page that is out of date
                _report(step, _chosen(session, assignment, owners), "has its feedback")


def _take_over(step: BaseConverter) -> dict[str, set[str]]:
    """By assignment, the owners of the folders that the step was about to work on."""
    excluded, owners = step.coursedir.student_id_exclude.split(","), defaultdict[str, set[str]](set)
    for folder in map(Path, step.assignments):
        if folder.parent.name not in excluded:
            owners[folder.name].add(folder.parent.name)
    step.assignments = {}
    return owners


def _chosen(session: OpenCourse, assignment: str, owners: set[str]) -> list[PartyOutcome]:
    return [each for each in session.outcomes[assignment] if not owners.isdisjoint([each.id, *each.members])]


def _report(step: BaseConverter, outcomes: list[PartyOutcome], done: str) -> None:
    for outcome in outcomes:
        if outcome.status == "graded":
            step.log.info("%s %s: %g of %g", outcome.id, done, outcome.mark, outcome.out_of)
        elif outcome.cause:
            step.log.error("%s needs attention, and has no mark: %s", outcome.id, outcome.cause)
