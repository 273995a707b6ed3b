"""Marks one notebook, with its graders or by running its cells. Marks start at zero and are earned."""

from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course import Course
from autograder.grading.confinement import confine
from autograder.grading.graders import Graders
from autograder.grading.ordinary.lesson import Lesson
from autograder.grading.ordinary.settings import NbgraderSettings, nbgrader_settings
from autograder.grading.other_causes import full_disk
from autograder.grading.points import GraderFault, Suspicious
from autograder.grading.readings import Reading
from autograder.grading.results import Result
from autograder.grading.stand_ins import grade_with_stand_ins
from autograder.notebooks.cells import Cell, Notebook, grade_id, is_test, role
from autograder.notebooks.finding import look_through
from autograder.notebooks.handed_out import HandedOut
from autograder.notebooks.reading import Work
from autograder.notebooks.released import released_notebooks
from autograder.notebooks.repair import Match, note_cell
from pegboard.checks.report import Outcome, Report

MOST_FILES = 4  # that may hold one notebook's work
GRADERS_FAILED = "the graders could not finish, through no fault of the student's"
SUSPICIOUS = "a person must read this work before it gets a mark"
CUT_SHORT = "{} is cut short, so some of the work may be lost"


@dataclass(frozen=True)
class HandedIn:
    """A folder of files that were handed in for an assignment."""

    course: Course
    assignment: str
    folder: Path


def mark_notebook(
    handin: HandedIn, name: str, settings: NbgraderSettings | None = None
) -> tuple[Notebook, Result]:
    """The notebook for Formgrader and the feedback page, and its marks.

    `settings` are for an ordinary assignment. By default they are read from the course, which is slow.
    """
    lessons = released_notebooks(handin.course, handin.assignment)
    contents = look_through(handin.folder, lessons, HandedOut(handin.course.root / "assignments"))
    released, found = lessons[name], contents.work[name]
    method = confine(handin.course.root).method
    best, problem, notes = _unmarked((found or [Work(handin.folder / name, [])])[0], released), None, []
    if len(found) > MOST_FILES:
        problem = f"{len(found)} different files may hold {name}.ipynb; the limit is {MOST_FILES}"
    elif found and (no_room := full_disk()):
        problem = no_room
    elif found:
        try:
            best, problem = _best_of(handin, name, released, found, settings)
        except GraderFault as fault:
            problem = f"{GRADERS_FAILED}: {fault}"
        except Suspicious as doubt:
            problem = f"{SUSPICIOUS}, since the code {doubt}"
        notes = _file_notes(handin, name, best.work, found) + best.match.notes(best.choice) + list(best.notes)
        if best.work.cut_short and best.rank() != (0, 0):
            problem = CUT_SHORT.format(best.work.path.name)
    elif contents.unclaimed:
        problem = contents.why_not_found(name)
    else:
        notes = [f"{name}.ipynb was not handed in."]
    cells = best.executed or (best.match.rebuilt(best.choice) if found else released["cells"])
    if best.executed is None:
        cells = [_with_report(cell, {} if problem else best.outcomes) for cell in cells]
    result = replace(_scored(best, problem), notes=notes, confinement=method)
    return _annotated(released, cells, result), result


def _best_of(
    handin: HandedIn, name: str, released: Notebook, found: list[Work], settings: NbgraderSettings | None
) -> tuple[Reading, str | None]:
    """The best reading of any of the files, and why it can't be trusted, if it can't."""
    course, assignment = handin.course, handin.assignment
    if course.graders(assignment).is_dir():
        graders = Graders(course, assignment, name, released)
        readings = [_best_reading(graders, work) for work in found]
        may_lack = graders.may_lack
    else:
        settings = settings or nbgrader_settings(course, assignment)
        if settings.why_unconfined:
            raise GraderFault(f"only `pegboard grade` can run {assignment}, since {settings.why_unconfined}")
        lesson = Lesson(course, assignment, name, released, settings)
        readings, may_lack = [lesson.best_reading(work) for work in found], lesson.may_lack
    best = min(readings, key=Reading.rank)
    # Another of the files might have done better on the student's machine.
    causes = (each.other_cause(confine(course.root).method, may_lack) for each in readings if best.lost())
    return best, next(filter(None, causes), None)


def _unmarked(work: Work, released: Notebook) -> Reading:
    match = Match(work.cells, released)
    return Reading(work, match, match.likeliest(), {})


def _best_reading(graders: Graders, work: Work) -> Reading:
    """Where an answer is there in several versions, nobody can know which was meant, so the best counts."""
    first = _unmarked(work, graders.released)
    best = _graded(graders, first)
    for answer in first.match.answers():
        for version in first.match.versions(answer)[1:]:
            if best.lost():
                other = _graded(graders, replace(best, choice=best.choice | {grade_id(answer): version}))
                best = min(best, other, key=Reading.lost)
    return best


def _graded(graders: Graders, reading: Reading) -> Reading:
    parts = graders.parts(reading.match, reading.choice, reading.work.path.parent)
    return replace(reading, outcomes=grade_with_stand_ins(graders, parts))


def _file_notes(handin: HandedIn, name: str, work: Work, found: list[Work]) -> list[str]:
    path = work.path.relative_to(handin.folder)
    notes = [f"The work for {name}.ipynb was found in {path}."] if path != Path(f"{name}.ipynb") else []
    notes += [f"{len(found)} files held versions of this work. The best, {path}, was marked."] * (
        len(found) > 1
    )
    return notes + [f"{path} was cut short. What was left of it was read."] * work.cut_short


def _scored(reading: Reading, problem: str | None) -> Result:
    match, outcomes = reading.match, {} if problem else reading.outcomes
    # An answer that was not found in a file that was handed in is for a person to look for.
    looked_at = [cell for cell in match.answers() if grade_id(cell) in reading.choice or not match.cells]
    untouched = [cell for cell in looked_at if match.is_blank(cell, reading.choice)]
    blank = [] if problem else [grade_id(cell) for cell in untouched if not match.written_beside(cell)]
    scores: dict[str, float | None] = {}
    for cell in match.given():
        name = grade_id(cell)
        if is_test(cell) and not problem:
            scores[name] = round(sum(each.points or 0 for each in outcomes.get(name, []) if each.passed), 2)
        elif role(cell).get("grade") or role(cell).get("task"):
            scores[name] = 0 if name in blank or not (match.cells or problem) else None
    every = [each for found in outcomes.values() for each in found]
    return Result(scores=scores, blank=blank, outcomes=every, problem=problem)


def _with_report(cell: Cell, outcomes: dict[str, list[Outcome]]) -> Cell:
    """A test cell that was not run shows what its graders found."""
    if not is_test(cell):
        return cell
    report = Report(tuple(outcomes.get(grade_id(cell), [])))
    data = {"text/plain": repr(report), "text/html": report._repr_html_()}
    shown = [{"output_type": "display_data", "data": data, "metadata": {}}] if report.outcomes else []
    return cell | {"outputs": shown}


def _annotated(released: Notebook, cells: list[Cell], result: Result) -> Notebook:
    heading = [note_cell("This notebook has no mark yet.", [result.problem])] if result.problem else []
    heading += [note_cell("Notes from the autograder", result.notes)] if result.notes else []
    cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(heading + cells)]
    return released | {"cells": cells, "nbformat_minor": 5}
