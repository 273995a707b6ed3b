"""All the graders of one notebook: its hidden graders, its pytest files, or both.

Each test gets a first try on the code that was picked out of the cells, and if need be a second on the whole
notebook. The model answer goes through the same tries. It shows which tests count, and whose fault it is
when one fails.
"""

import ast
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder.course import Course, module_name
from autograder.course.digests import digest
from autograder.grading.confinement import confine
from autograder.grading.hidden_graders import HiddenGraders
from autograder.grading.in_child.verdicts import WHOLE_TEST, Verdict
from autograder.grading.other_causes import is_mentioned
from autograder.grading.points import GraderFault, Suspicious, share_points
from autograder.grading.pytest_files import NotCollected, PytestFiles
from autograder.grading.subjects import Part, Parts
from autograder.notebooks.cells import Notebook, grade_id, is_test, role
from autograder.notebooks.files import files_in, folder_digest
from autograder.notebooks.reading import read_work
from autograder.notebooks.repair import Choice, Match
from pegboard.checks.report import Outcome
from pegboard.checks.subject import Subject
from pegboard.running.child import Sandbox
from pegboard.running.files import read_files
from pegboard.running.graded_code import readable, values_in
from pegboard.running.program import Program
from pegboard.running.runner import UNFINISHED

Kind = HiddenGraders | PytestFiles
Verdicts = dict[str, Verdict]  # by key

SKIPPED = "This test was skipped for your work, so it earns nothing."
LACKING = ("does not define", "NameError", "NotFoundError", "syntax error", "could not be")  # in a message

# What the model answer gave, for as long as this process lives. Each key starts with the graders' digest.
_model_verdicts: dict[tuple[str, str], list[Verdict]] = {}  # of the hidden graders, by test cell
_tried_files: dict[str, PytestFiles] = {}


@dataclass(frozen=True)
class Graders:
    course: Course
    assignment: str
    name: str  # of the notebook
    released: Notebook

    @cached_property
    def seed(self) -> str:
        return self.course.seed_for(f"graders {self.assignment} {self.name}")

    @cached_property
    def points(self) -> dict[str, float]:
        """By test cell."""
        return {grade_id(cell): role(cell)["points"] for cell in self.released["cells"] if is_test(cell)}

    @property
    def solved(self) -> Path:
        return self.course.root / "solutions" / self.assignment / f"{self.name}.ipynb"

    def may_lack(self, name: str) -> bool:
        """Whether the tests name this file or module. The model answer needs no more than is here."""
        hidden = [self._hidden.path.read_text("utf-8", "replace")] if self._hidden else []
        return is_mentioned(
            "\n".join([*hidden, *(self._files.sources().values() if self._files else ())]), name
        )

    def parts(self, match: Match, choice: Choice, folder: Path) -> Parts:
        """One reading of a notebook that lies in this folder."""
        given = self.course.released(self.assignment)[self.name].parent
        return Parts(match, choice, folder, given, self._tested, self._asked)

    def outcomes(self, parts: Parts, cells: Collection[str]) -> dict[str, list[Outcome]]:
        """The outcomes for each of these test cells."""
        verdicts = []
        for kind in filter(None, [self._hidden, self._files and self._tried_files()]):
            found = self._best_tries(kind, parts, cells)
            model = self._model(kind, _cells_in_doubt(found.values()))
            verdicts += [judged for each in found.values() if (judged := self._judged(kind, each, model))]
        return share_points(verdicts, {cell: self.points[cell] for cell in cells})

    def _judged(self, kind: Kind, verdict: Verdict, model: Verdicts) -> Verdict | None:
        """The verdict that counts, or None if the test counts for nobody."""
        right = model.get(verdict.key)
        excused = {doubt for each in model.values() for doubt in each.doubts}
        for doubt in verdict.doubts:
            if doubt not in excused:
                raise Suspicious(doubt)
        if not verdict.weight or _is_skipped(right):
            return None
        if set(verdict.skipped) - set(right.skipped if right else ()):
            verdict = replace(verdict, share=0, message=verdict.message or SKIPPED)
        if not right or right.share or verdict.share == 1:
            return verdict
        # A model that passes nothing may be a stub. It shows a fault only by failing in the same way.
        every = self._model(kind, self.points).values()
        if verdict.message == right.message or any(each.share for each in every):
            file = verdict.key.partition("::")[0]
            raise GraderFault(f"{file}: the model answer fails {verdict.name} too: {right.message}")
        return verdict

    def _best_tries(
        self, kind: Kind, parts: Parts, cells: Collection[str], is_model: bool = False
    ) -> Verdicts:
        names = set(self._tested if isinstance(kind, PytestFiles) else ())

        def first_try(part: Part) -> Subject:
            names.update([part] if isinstance(part, str) else ())
            return self._subject(parts.program(part, stage[0]))

        def second_try(part: Part) -> Subject:
            return self._subject(parts.whole(part, stage[0], names))

        found: Verdicts = {}
        uncollected = None
        for stage in parts.stages(cells):
            try:
                found |= {each.key: each for each in kind.run(first_try, stage)}
            except NotCollected as fault:
                uncollected = fault
        due: dict[tuple[str, ...], list[str]] = {}  # test cells at which the notebook is the same share a try
        for cell in cells:
            failed = [each for each in found.values() if each.cell == cell and not each.is_clear_pass]
            if is_model:
                is_due = uncollected or any(not each.skipped for each in failed)
            else:
                is_due = self._may_do_better(kind, parts, failed, names)
            if is_due:
                due.setdefault(parts.notebook_at(cell, names), []).append(cell)
        for stage in due.values():
            keys = [each.key for each in found.values() if each.cell in stage and not each.is_clear_pass]
            with suppress(NotCollected):
                for again in kind.run(second_try, stage, keys):
                    found[again.key] = _better(found.get(again.key), again)
        if uncollected and not found:
            raise uncollected
        return found

    def _may_do_better(self, kind: Kind, parts: Parts, failed: list[Verdict], names: set[str]) -> bool:
        """Whether the whole notebook might pass these tests of one cell, which the first try did not."""
        if not failed:
            return False
        model = self._model(kind, _cells_in_doubt(failed))
        failed = [each for each in failed if not _is_skipped(model.get(each.key))]
        if any("NotFoundError" in each.message or model.get(each.key, each).on_second_try for each in failed):
            return True
        return bool(failed) and parts.may_differ(failed[0].cell, names)

    def _model(self, kind: Kind, cells: Collection[str]) -> Verdicts:
        """The model answer's verdicts, for these cells at least."""
        if isinstance(kind, PytestFiles):
            return {each.key: each for each in kind.listing or ()}
        cells = [cell for cell in self.points if cell in cells or set(cells) - self.points.keys()]
        if new := [cell for cell in cells if (self._digest, cell) not in _model_verdicts]:
            found = self._best_tries(kind, self._model_parts, new, is_model=True).values()
            for cell in new:
                _model_verdicts[self._digest, cell] = [
                    each for each in found if each.cell not in set(new) - {cell}
                ]
        return {each.key: each for cell in cells for each in _model_verdicts[self._digest, cell]}

    def _tried_files(self) -> PytestFiles:
        """If the model does better when importing it runs every line, the exercise is to write a script."""
        assert self._files
        if self._digest not in _tried_files:
            tried, faults = [], []
            for files in self._files, replace(self._files, as_script=True):
                try:
                    found = self._best_tries(files, self._model_parts, self.points, is_model=True).values()
                except NotCollected as fault:
                    faults.append(fault)
                    continue
                tried.append(replace(files, listing=tuple(found)))
                if all(each.share or each.skipped for each in found):
                    break
            if not tried:
                raise faults[0]
            _tried_files[self._digest] = max(
                tried, key=lambda files: sum(each.share for each in files.listing or ())
            )
        return _tried_files[self._digest]

    def _subject(self, program: Program) -> Subject:
        limits = self.course.settings.grading
        sandbox = Sandbox(confine(self.course.root).command, limits.memory_mb, for_marks=True)
        return Subject(program, self.seed, sandbox, limits.cpu, limits.elapsed)

    @cached_property
    def _hidden(self) -> HiddenGraders | None:
        path = self.course.graders(self.assignment) / f"{self.name}.py"
        return HiddenGraders(path, self.seed, tuple(self.points)) if path.is_file() else None

    @cached_property
    def _files(self) -> PytestFiles | None:
        paths = [
            each for each in self.course.grader_files(self.assignment, self.name) if each.stem != self.name
        ]
        if not paths:
            return None
        folder = self.course.graders(self.assignment)
        # The work can read what is in its process's folder. No other grader may be there.
        notebooks = self.course.released(self.assignment)
        withheld = {path for name in notebooks for path in self.course.grader_files(self.assignment, name)}
        try:
            beside = read_files(
                folder, [path for path in files_in(folder) if path in paths or path not in withheld]
            )
        except ValueError as error:
            raise GraderFault(f"the files beside {paths[0].name} are too large: {error}") from None
        return PytestFiles(module_name(self.name), paths, beside, self._tested, tuple(self.points))

    @cached_property
    def _digest(self) -> str:
        """Of all that the model answer's verdicts depend on."""
        folders = self.course.graders(self.assignment), self.solved.parent
        settings = self.course.settings.grading.model_dump_json(), confine(self.course.root).method
        return digest([*map(folder_digest, folders), self.seed, *settings])

    @cached_property
    def _model_parts(self) -> Parts:
        return self.parts(self._solved, self._solved.likeliest(), self.solved.parent)

    @cached_property
    def _solved(self) -> Match:
        try:
            return Match(read_work(self.solved).cells, self.released)
        except (OSError, ValueError) as error:
            raise GraderFault(
                f"the solved {self.solved.name} can't be used ({error}): run `pegboard build`"
            ) from None

    @cached_property
    def _tested(self) -> set[str]:
        """The model's names that the graders mention."""
        folder = self.course.graders(self.assignment)
        paths = [*self.course.grader_files(self.assignment, self.name), *folder.glob("conftest.py")]
        mentioned = _names_mentioned(path.read_text(encoding="utf-8-sig", errors="replace") for path in paths)
        code = [
            cell
            for cell in self._solved.cells
            if cell["cell_type"] == "code" and grade_id(cell) not in self.points
        ]
        return mentioned & {name for cell in code for each in readable(cell["source"]) for name in each.binds}

    @cached_property
    def _asked(self) -> dict[str, set[str]]:
        """By answer cell, the tested names to which the model answer gives values."""
        cells = self._solved.cells
        answers = {grade_id(cell) for cell in self._solved.answers() if cell["cell_type"] == "code"}
        return {
            name: self._tested & values_in(cell["source"])
            for cell in cells
            if (name := grade_id(cell)) in answers
        }


def _is_skipped(verdict: Verdict | None) -> bool:
    return verdict is not None and WHOLE_TEST in verdict.skipped


def _cells_in_doubt(found: Iterable[Verdict]) -> set[str]:
    """The cells with a failure that could be the graders' fault, as a stub's failure can't."""
    return {each.cell for each in found if not each.is_clear_pass and UNFINISHED not in each.message}


def _better(first: Verdict | None, second: Verdict) -> Verdict:
    """A second try that does no better may still know the cause, if the first lacked a cell."""
    if first is None or (second.share, -len(second.skipped)) > (first.share, -len(first.skipped)):
        return replace(second, on_second_try=True, doubts=(*(first.doubts if first else ()), *second.doubts))
    if second.message and not second.doubts and any(each in first.message for each in LACKING):
        return replace(first, message=second.message)
    return first


def _names_mentioned(sources: Iterable[str]) -> set[str]:
    """The names that tests may take from a module: by importing them, as attributes, or in strings."""
    names = set()
    for source in sources:
        nodes = [node for each in readable(source) for node in ast.walk(each.node)]
        imports_all = any(isinstance(node, ast.alias) and node.name == "*" for node in nodes)
        for node in nodes:
            match node:
                case ast.alias(name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
                    names.update(name.split("."))
                case ast.Name(name) if imports_all:
                    names.add(name)
    return names
