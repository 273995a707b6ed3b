"""Runs a notebook's hidden graders with pytest, in this process. The student's code runs in children.

A grader is a test marked `@pytest.mark.points(CELL_ID, weight)`, whose docstring is its label. It gets
the work from the fixture `student`. A failed assertion's message is the feedback.
"""

import os
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest

from autograder.course import UserError
from autograder.grading.in_child.reports import WRONG, Reader
from autograder.grading.in_child.verdicts import Verdict
from autograder.grading.points import GraderFault
from autograder.grading.student.fixture import Student
from autograder.grading.student.raised import feedback_of
from autograder.grading.subjects import SubjectFor
from pegboard.running.calls import Unsendable
from pegboard.running.child import MachineFault

UNUSED: tuple[str, ...] = (
    "terminal",
    "cacheprovider",
    "faulthandler",
    "logging",
    "unraisableexception",
    "threadexception",
)
UNUSED += ("doctest", "junitxml", "pastebin", "setuponly", "setupplan", "stepwise")
OPTIONS = ["--noconftest", "--import-mode=importlib", "--assert=plain", *(f"-pno:{name}" for name in UNUSED)]
ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


class OutdatedGraders(UserError):
    """The graders were written for an earlier kit. Nobody is graded, so the marks stay as they are."""


@dataclass(frozen=True)
class HiddenGraders:
    path: Path
    seed: str
    cells: tuple[str, ...]  # the notebook's test cells

    def run(
        self, subject_for: SubjectFor, cells: Collection[str], keys: Collection[str] = ()
    ) -> list[Verdict]:
        """The verdicts of these cells' tests, or only of those with the `keys`."""
        path = self.path
        with (
            Student(subject_for) as student,
            patch.dict(os.environ, ENVIRONMENT),
            patch.object(sys, "dont_write_bytecode", True),
        ):
            session = Session(self, student, cells, keys)
            status = session.main(*OPTIONS, f"--rootdir={path.parents[1]}")
        package = path.parent.name.replace(".", "_")
        for name in [name for name in sys.modules if name.split(".")[0] == package]:
            del sys.modules[name]  # so that a grader edited while Formgrader runs is read again
        error = session.error
        if isinstance(error, ImportError) and str(error.name).startswith(("autograder", "pegboard")):
            raise OutdatedGraders(
                f"{path.parent.name}/{path.name} does not load with this version of the kit ({error}). "
                f"Run `pegboard upgrade --graded {path.parent.name}`. Until then, the marks stay as they are."
            )
        if error:
            raise GraderFault(f"{path.name} can't be loaded: {type(error).__name__}: {error!s:.300}")
        if session.fault:
            raise GraderFault(f"{path.name}: {session.fault}")
        if status == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
        if status not in (
            pytest.ExitCode.OK,
            pytest.ExitCode.TESTS_FAILED,
            pytest.ExitCode.NO_TESTS_COLLECTED,
        ):
            raise GraderFault(f"{path.name}: pytest ended with {status!r}")
        return session.verdicts


class Session(Reader):
    """Hands the graders the work, and keeps their verdicts."""

    def __init__(
        self, graders: HiddenGraders, work: Student, cells: Collection[str], keys: Collection[str]
    ) -> None:
        super().__init__([graders.path], graders.cells)
        self._work, self._seed, self._cells, self._keys = work, graders.seed, cells, keys
        self._running = ""
        self.verdicts: list[Verdict] = []
        self.fault = ""  # an exception that says nothing about the work

    @pytest.fixture(scope="session")
    def student(self) -> Student:
        """The student's work."""
        return self._work

    @pytest.fixture
    def seed(self) -> str:
        """The same for every student of this course, and unlike any other course's."""
        return self._seed

    def run_tests(self) -> None:
        due = [
            each for _, each in self.tests.values() if each.cell in self._cells or each.cell not in self.cells
        ]
        keys = [each.key for each in due if not self._keys or each.key in self._keys]
        for key, following in zip(keys, [*keys[1:], None], strict=False):
            self._running = self.tests[key][1].name
            self._work.begin_test()
            self.verdicts.append(self.run(key, following))
            if self.fault:
                return

    def explain(self, error: BaseException) -> str:
        if (feedback := feedback_of(error)) is not None:
            return feedback
        is_failure = isinstance(error, AssertionError | pytest.fail.Exception)
        # A typed result can lead a sound test to any exception. Plain data and games should not.
        if isinstance(error, MachineFault | GraderFault) or not (is_failure or self._work.was_called):
            self.fault = self.fault or f"{self._running} met {type(error).__name__}: {error}"
        if isinstance(error, Unsendable):
            return f"The test stopped, because {error}"
        if is_failure and str(error):
            return str(error).strip("\n")
        said = WRONG if is_failure else f"The test could not use that: {type(error).__name__}: {error!s:.300}"
        return f"{self._work.usage.last_call}\n{said}".strip()
