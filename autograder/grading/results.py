"""What the graders found in one version of a notebook, and the cache that keeps it."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from autograder.course import ENGINE, Course
from autograder.course.digests import digest, file_digest
from autograder.course.paths import configuration_files
from autograder.grading.confinement import Method, confine
from autograder.notebooks.cells import Notebook, role
from autograder.notebooks.files import files_in, folder_digest
from autograder.notebooks.released import read_lesson
from autograder.record.versions import Version
from pegboard.checks.report import Outcome
from pegboard.running.child import LIBRARY


@dataclass(frozen=True)
class Result:
    scores: dict[str, float | None] = field(default_factory=dict)  # by cell; None is for a person to give
    blank: list[str] = field(default_factory=list)  # answer cells with no response
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # repairs
    problem: str | None = None  # why there is no mark
    kit: str = ""  # a digest of the kit that graded it
    confinement: Method | None = None  # None if nbgrader itself, or an earlier release, gave it


AS_JSON = TypeAdapter(Result)


class ResultCache:
    """Keeps each result, and the notebook that shows it, under a hash of all that the result depends on.

    The kit's own digest is kept inside the result. So after an upgrade `grade` redoes the work, and until
    then the marks stand.
    """

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self._folder = course.state / "results" / assignment

    def get(self, version: Version) -> Result | None:
        if not self._folder.is_dir() or not self.notebook_file(version).exists():
            return None
        try:
            return AS_JSON.validate_json(self.notebook_file(version).with_suffix(".json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def put(self, version: Version, result: Result, notebook: Notebook) -> None:
        path = self.notebook_file(version)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".json").unlink(missing_ok=True)  # it is written last, so it vouches for both
        path.write_text(json.dumps(notebook, indent=1) + "\n", encoding="utf-8")
        path.with_suffix(".json").write_bytes(AS_JSON.dump_json(result))

    def is_final(self, version: Version) -> bool:
        """Whether grading it again could only give the same result."""
        result = self.get(version)
        if result is None or result.problem or result.kit != self.kit:
            return False
        # Under weaker confinement the code could have read the answers, or been refused something harmless.
        return not (
            result.confinement and result.confinement.is_weaker_than(confine(self.course.root).method)
        )

    def notebook_file(self, version: Version) -> Path:
        return self._folder / f"{digest([version.model_dump_json(), self.inputs])}.ipynb"

    @cached_property
    def kit(self) -> str:
        """A digest of the grading code. For an ordinary assignment, nbgrader_config.py is part of that."""
        parts = [folder_digest(each) for each in (LIBRARY, ENGINE / "grading", ENGINE / "notebooks")]
        if not self.course.graders(self.assignment).is_dir():
            parts += map(file_digest, configuration_files(self.course.root))
        return digest(parts)

    @cached_property
    def inputs(self) -> str:
        """A digest of the lesson, the graders, the limits and the seed."""
        course, graders = self.course, self.course.graders(self.assignment)
        rooms = ("assignments", "solutions") if graders.is_dir() else ("assignments", "source")
        parts = [_lesson_digest(course.root / room / self.assignment) for room in rooms]
        parts += [folder_digest(graders)] if graders.is_dir() else []
        if graders.is_dir() or self.assignment not in course.settings.grading.listed_as_unconfined:
            parts += [course.seed_for("digest")]
            parts += [course.settings.grading.model_dump_json(exclude={"workers", "unconfined"})]
        return digest(parts)


def _lesson_digest(folder: Path) -> str:
    """To open a lesson, run it and save it does not change this."""
    parts = []
    for path in files_in(folder):
        parts.append(path.relative_to(folder).as_posix())
        if path.suffix == ".ipynb":
            cells = [
                (cell["source"], role(cell))
                for cell in read_lesson(path)["cells"]
                if cell["source"] or role(cell)
            ]
            parts.append(json.dumps(cells, sort_keys=True))
        else:
            parts.append(file_digest(path))
    return digest(parts)
