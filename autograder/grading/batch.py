"""Grades many versions, and puts their results in the cache. Workers grade, and this process writes."""

import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm
from traitlets.config import Config

from autograder.course import Course
from autograder.course.settings import CANVAS_TOKEN
from autograder.grading.confinement import confine, require_confinement
from autograder.grading.hidden_graders import OutdatedGraders
from autograder.grading.marking import HandedIn, mark_notebook
from autograder.grading.ordinary.settings import NbgraderSettings, nbgrader_settings
from autograder.grading.results import Result, ResultCache
from autograder.grading.workers import Workers
from autograder.notebooks.cells import Notebook
from autograder.notebooks.released import released_notebooks
from autograder.record.store import write_out
from autograder.record.versions import Version

NOT_CONFINED = "nbgrader itself executes the notebooks of {}, since {}. That is NOT confined."

Graded = tuple[Notebook, Result]


class Job(NamedTuple):
    course: Course
    assignment: str
    version: Version
    settings: NbgraderSettings | None  # for an ordinary assignment


def grade_versions(cache: ResultCache, versions: list[Version], config: Config | None = None) -> None:
    """`config` is nbgrader's, for an ordinary assignment. By default it is the course's own."""
    course, assignment = cache.course, cache.assignment
    distinct = {cache.notebook_file(version): version for version in versions}
    if not distinct:
        return
    settings = None if course.graders(assignment).is_dir() else nbgrader_settings(course, assignment, config)
    jobs = [Job(course, assignment, version, settings) for version in distinct.values()]
    unconfined = settings.why_unconfined if settings else None
    require_confinement(course, assignment, unconfined)
    if warning := NOT_CONFINED.format(assignment, unconfined) if unconfined else confine(course.root).warning:
        print(warning, file=sys.stderr)
    for job, graded in _with_nbgrader(course, jobs, config) if unconfined else _on_every_core(course, jobs):
        if isinstance(graded, OutdatedGraders):
            raise graded
        if isinstance(graded, BaseException):
            lesson = released_notebooks(course, assignment)[job.version.notebook]
            graded = lesson, Result(problem=f"grading broke off: {graded}")
        notebook, result = graded
        cache.put(job.version, replace(result, kit=cache.kit), notebook)


def _on_every_core(course: Course, jobs: list[Job]) -> Iterator[tuple[Job, Graded | BaseException]]:
    with Workers(course.settings.grading.workers) as workers:
        yield from workers.each(_mark, jobs, "Grading")


def _mark(job: Job) -> Graded:
    with tempfile.TemporaryDirectory(dir=job.course.scratch) as scratch:
        return mark_notebook(_written_out(job, Path(scratch)), job.version.notebook, job.settings)


def _with_nbgrader(course: Course, jobs: list[Job], config: Config | None) -> Iterator[tuple[Job, Graded]]:
    from autograder.course import nbgrader_steps  # nbgrader is slow to load
    from autograder.grading.ordinary.unconfined import execute_notebook

    config = config or nbgrader_steps.configuration(course)
    os.environ.pop(CANVAS_TOKEN, None)  # nbgrader's kernels get this process's environment
    for job in tqdm(jobs, desc="Grading", unit="", ncols=80):
        with tempfile.TemporaryDirectory(dir=course.scratch) as scratch:
            yield job, execute_notebook(_written_out(job, Path(scratch)), job.version.notebook, config)


def _written_out(job: Job, folder: Path) -> HandedIn:
    return HandedIn(job.course, job.assignment, write_out(job.course.record, job.version.files, folder))
