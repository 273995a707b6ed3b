"""Gets a hand-in's code ready for the quiz's child."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.course import Course
from autograder.grading.confinement import confine
from autograder.grading.subjects import Answers, Parts
from autograder.notebooks.cells import Notebook, answer_name, grade_id, is_answer
from autograder.notebooks.finding import look_through
from autograder.notebooks.released import read_lesson, released_notebooks
from autograder.notebooks.repair import Match
from pegboard.running.child import Sandbox
from pegboard.running.graded_code import DEFINITIONS, readable


@dataclass(frozen=True)
class Lesson:
    """An assignment as the quiz needs it."""

    course: Course
    assignment: str

    @cached_property
    def released(self) -> dict[str, Notebook]:
        return released_notebooks(self.course, self.assignment)

    @property
    def folder(self) -> Path:
        return self.course.root / "assignments" / self.assignment

    @cached_property
    def model_answers(self) -> dict[str, dict[str, str]]:
        """For each notebook that has answers in Python, their sources by the cells' ids."""
        found = {}
        for name, released in self.released.items():
            if released["metadata"].get("kernelspec", {}).get("language", "python").lower() != "python":
                continue
            cells = read_lesson(self.course.root / "solutions" / self.assignment / f"{name}.ipynb")["cells"]
            code = [cell for cell in cells if is_answer(cell) and cell["cell_type"] == "code"]
            found[name] = {grade_id(cell): cell["source"] for cell in code}
        return {name: answers for name, answers in found.items() if answers}

    def with_model_answers(self, name: str) -> Notebook:
        answers, released = self.model_answers[name], self.released[name]
        cells = [cell | {"source": answers.get(grade_id(cell), cell["source"])} for cell in released["cells"]]
        return released | {"cells": cells}

    @cached_property
    def given_lines(self) -> list[str]:
        cells = [
            cell for each in self.released.values() for cell in each["cells"] if cell["cell_type"] == "code"
        ]
        return _lines([cell["source"] for cell in cells])

    @cached_property
    def sandbox(self) -> Sandbox:
        return Sandbox(
            confine(self.course.root).command, self.course.settings.grading.memory_mb, for_marks=True
        )


@dataclass(frozen=True)
class Code:
    """The code of one hand-in."""

    sources: dict[str, tuple[str, str]]  # of each notebook: as a module, and as a script if the tests run one
    files: dict[str, bytes]
    lines: list[str]  # of its cells and its own modules
    modules: list[str]  # the file names of those


def code_in(folder: Path, lesson: Lesson, called: Mapping[str, Collection[str]]) -> Code:
    """`called` has the names that the quiz calls in each notebook, where "" stands for a run as a script.

    An answer whose function is never called is left out, since it may be slow to load, as a plot is.
    """
    contents = look_through(folder, lesson.released)
    sources, files, texts = {}, dict[str, bytes](), []
    for name, answers in lesson.model_answers.items():
        for work in contents.work[name][:1]:
            match = Match(work.cells, lesson.released[name])
            unused = {
                grade_id(cell)
                for cell in match.answers()
                if answer_name(cell)
                and set(called[name]).isdisjoint(["", *defined_in(answers[grade_id(cell)])])
            }
            choice = {cell: at for cell, at in match.likeliest().items() if cell not in unused}
            parts = Parts(match, choice, work.path.parent, lesson.folder, set(called[name]) - {""})
            module = parts.program(Answers())
            script = parts.program(Answers(as_script=True)).source if "" in called[name] else ""
            sources[name] = module.source, script
            files |= module.files
            texts += [cell["source"] for cell in work.cells]
    modules = [name for name in files if name.endswith(".py") and not (lesson.folder / name).exists()]
    texts += [files[name].decode(errors="replace") for name in modules]
    return Code(sources, files, _lines(texts), modules)


def defined_in(source: str) -> list[str]:
    """The names of a cell's functions and classes."""
    return [name for each in readable(source) if isinstance(each.node, DEFINITIONS) for name in each.binds]


def _lines(sources: list[str]) -> list[str]:
    return sorted({line.strip() for source in sources for line in source.splitlines() if len(line) < 300})
