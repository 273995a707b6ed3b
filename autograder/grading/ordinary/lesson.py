"""Grades a hand-in against one notebook of an ordinary assignment, with its hidden tests put back."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder.course import Course
from autograder.grading.confinement import Method, bubblewrap, confine
from autograder.grading.giveaways import giveaways_in
from autograder.grading.ordinary.execution import Kernel, Step
from autograder.grading.ordinary.repairs import LEFT_OUT, Repaired, cells_of_script, likeliest, versions
from autograder.grading.ordinary.scoring import STOPPED, Output, errors_in, verdict_of
from autograder.grading.ordinary.settings import NbgraderSettings
from autograder.grading.other_causes import is_mentioned
from autograder.grading.points import GraderFault, Suspicious, share_points
from autograder.grading.quoting import LEFT_OUT as QUOTES_A_TEST
from autograder.grading.quoting import hidden_lines, quotes
from autograder.grading.readings import Reading
from autograder.notebooks.cells import Cell, Notebook, grade_id, is_answer, is_test, role
from autograder.notebooks.files import files_in
from autograder.notebooks.reading import Work, read_work
from autograder.notebooks.released import read_lesson
from autograder.notebooks.repair import Match
from autograder.notebooks.titles import titles
from pegboard.running.child import Sandbox
from pegboard.running.graded_code import values_in

CELL_CPU = 6  # times grading.cpu. By default that makes nbgrader's own 30 s.
CELL_ELAPSED = 2  # times grading.elapsed, or the CPU limit if that is more
MOST_COPIED = 64_000_000  # bytes that go into a child's folder
MODEL_FAILS = (
    "the model answer loses points too, in its confined kernel. `pegboard verify` shows why. If the kernel "
    "needs files outside its own installation, list the assignment under grading.unconfined in course.toml"
)
DEPENDS_ON_CHANGES = (
    "the work earns more with its own {}, which the lesson's copy replaces. To allow that, list it under "
    "Autograde.exclude_overwriting in nbgrader_config.py"
)
LARGE = 1_000_000  # beyond that total, the lesson's files of this size are lent to the child read-only


@dataclass(frozen=True)
class Lesson:
    course: Course
    assignment: str
    name: str  # of the notebook
    released: Notebook
    settings: NbgraderSettings

    def best_reading(self, work: Work) -> Reading:
        folder = work.path.parent
        best = self._best_version(self._kernel(folder), work)
        for doubt in best.doubts:
            if doubt not in self._model.doubts:  # the exercise may ask for just that
                raise Suspicious(doubt)
        if best.lost() and self._spec and self._model.lost():  # the sandbox may hide a package of that kernel
            raise GraderFault(MODEL_FAILS)
        if best.lost() and (changed := self._changed_files(folder)):
            listed = ", ".join(changed)
            if self._best_version(self._kernel(folder, changed), work).lost() < best.lost():
                return replace(best, problem=DEPENDS_ON_CHANGES.format(listed))
            return replace(best, notes=(*best.notes, f"The lesson's own {listed} took the place of yours."))
        return best

    def may_lack(self, name: str) -> bool:
        """Whether the work is to make a file or module of this name, or the model answer lacks it too."""
        tests = [self._to_run(cell)["source"] for cell in self.released["cells"] if is_test(cell)]
        return not self._model.lost() and is_mentioned(
            "\n".join([*tests, errors_in(self._model.executed or [])]), name
        )

    @cached_property
    def _model(self) -> Reading:
        solved = self.course.root / "solutions" / self.assignment / f"{self.name}.ipynb"
        return self._best_version(self._kernel(solved.parent), read_work(solved))

    @property
    def _spec(self) -> str:
        return dict(self.settings.kernels).get(self.name, "")

    def _best_version(self, kernel: Kernel, work: Work) -> Reading:
        """Of several versions of an answer the best counts, since nobody can know which was meant."""
        match = Match(cells_of_script(work.cells), self.released)
        repaired = Repaired(match, likeliest(match))
        best = self._best_order(kernel, work, repaired)
        for answer in match.answers():
            name, found = grade_id(answer), versions(match, answer)
            for version in found if len(found) > 1 else ():
                if best.lost():
                    other = Repaired(match, repaired.choice | {name: version}, repaired.alone | {name})
                    reading = self._best_order(kernel, work, other)
                    if reading.lost() < best.lost():
                        best, repaired = reading, other
        return best

    def _best_order(self, kernel: Kernel, work: Work, repaired: Repaired) -> Reading:
        first, *others = repaired.orders(self._giveaways)
        best = self._run(kernel, work, repaired, first)
        for order in others:
            if best.lost() and (reading := self._run(kernel, work, repaired, order)).lost() < best.lost():
                best = replace(reading, notes=("The cells were run in another order, which earned more.",))
        return best

    def _run(self, kernel: Kernel, work: Work, repaired: Repaired, order: list[int]) -> Reading:
        cells = [self._to_run(cell) for cell in repaired.cells]
        order = [
            at for at in order if cells[at]["source"].strip() and cells[at]["source"] not in self._skipped
        ]
        outputs, doubts = kernel.run([self._step(cells[at]) for at in order])
        hidden = [cell["source"] for cell in cells if self._has_hidden_tests(cell)]
        secrets = hidden_lines(hidden, [cell["source"] for cell in (*self.released["cells"], *work.cells)])
        for index, found in zip(order, outputs, strict=True):
            is_shown = not self._has_hidden_tests(cells[index])
            cells[index]["outputs"] = [
                _without_secrets(each, secrets) if is_shown else each for each in found
            ]
        self._expect_lesson_to_start([cells[at] for at in order])
        labels, tests = titles(self.name, self.released["cells"]), list(filter(is_test, cells))
        ignored = self.settings.ignored_stderr
        verdicts = [
            verdict_of(cell, labels[grade_id(cell)], self._has_hidden_tests(cell), ignored) for cell in tests
        ]
        outcomes = share_points(verdicts, {grade_id(cell): role(cell)["points"] for cell in tests})
        return Reading(work, repaired.match, repaired.choice, outcomes, executed=cells, doubts=tuple(doubts))

    def _step(self, cell: Cell) -> Step:
        if is_test(cell):
            return Step(cell["source"], False, grade_id(cell), self._shown[grade_id(cell)])
        is_given = cell["source"] in self._given or (grade_id(cell) and not is_answer(cell))
        return Step(cell["source"], not is_given)

    def _has_hidden_tests(self, cell: Cell) -> bool:
        return is_test(cell) and cell["source"].strip() != self._shown[grade_id(cell)].strip()

    @cached_property
    def _shown(self) -> dict[str, str]:
        return {grade_id(cell): cell["source"] for cell in self.released["cells"]}

    @cached_property
    def _given(self) -> set[str]:
        return {cell["source"] for cell in self.released["cells"] if not is_answer(cell)}

    @cached_property
    def _giveaways(self) -> dict[str, int]:
        """The lesson's statements that define what an earlier answer was to, each with its cell's index."""
        cells = [cell | {"source": ""} if is_test(cell) else cell for cell in self.released["cells"]]
        models = {grade_id(cell): self._whole_cells.get(grade_id(cell), cell["source"]) for cell in cells}
        asked = {name: values_in(source) for name, source in models.items()}
        folder = self.course.root / "assignments" / self.assignment
        return {each.form: each.cell for each in giveaways_in(cells, asked, folder)}

    def _to_run(self, cell: Cell) -> Cell:
        """The cell without its saved outputs, and with its hidden tests or mark scheme."""
        fresh = {key: value for key, value in cell.items() if key != LEFT_OUT}
        if cell["cell_type"] == "code":
            fresh["outputs"] = []
        if grade_id(cell) and not is_answer(cell):
            if is_test(cell) and grade_id(cell) not in self._whole_cells:
                raise GraderFault(f"source/ has no test cell {grade_id(cell)}: run `pegboard build`")
            fresh["source"] = self._whole_cells.get(grade_id(cell), cell["source"])
        return fresh

    @cached_property
    def _whole_cells(self) -> dict[str, str]:
        """By id. Only the gradebook has a header's cells, and the tests that nbgrader's AUTOTEST wrote."""
        built = {
            cell: source for notebook, cell, source in self.settings.built_cells if notebook == self.name
        }
        path = self.course.root / "source" / self.assignment / f"{self.name}.ipynb"
        master = read_lesson(path)["cells"] if path.exists() else []
        return built | {grade_id(cell): cell["source"] for cell in master if "AUTOTEST" not in cell["source"]}

    @cached_property
    def _skipped(self) -> set[str]:
        """The teacher's tag counts, but not a student's."""
        cells = self.released["cells"]
        return {cell["source"] for cell in cells if "skip-execution" in cell["metadata"].get("tags", [])}

    def _expect_lesson_to_start(self, cells: list[Cell]) -> None:
        """A limit that the lesson passes before any of the student's code has run is no fault of theirs."""
        for cell in cells:
            if is_answer(cell) or cell["source"] not in self._given:
                return
            if stop := re.search(f"^{STOPPED}: Your code (.*)", errors_in([cell]), re.MULTILINE):
                raise GraderFault(f"one of the lesson's first cells {stop[1]} See [grading] in course.toml")

    @cached_property
    def _files(self) -> dict[str, Path]:
        """The lesson's files, with its notebooks as they were handed out."""
        rooms = [self.course.root / room / self.assignment for room in ("source", "assignments")]
        return {
            path.relative_to(folder).as_posix(): path
            for folder, wants_notebooks in zip(rooms, (False, True), strict=True)
            for path in files_in(folder)
            if (path.suffix == ".ipynb") == wants_notebooks
        }

    def _changed_files(self, folder: Path) -> list[str]:
        """The lesson's files that the student has changed, and that are replaced all the same."""
        own = {
            path.relative_to(folder).as_posix(): path for path in files_in(folder) if path.suffix != ".ipynb"
        }
        replaced = own.keys() & self._files.keys() - set(self.settings.students_files)
        return [
            name
            for name in sorted(replaced)
            if own[name].read_bytes().split() != self._files[name].read_bytes().split()
        ]

    def _kernel(self, folder: Path, kept: Collection[str] = ()) -> Kernel:
        """As in nbgrader, the lesson's files replace the student's, but for notebooks and those `kept`."""
        paths = {path.relative_to(folder).as_posix(): path for path in files_in(folder)}
        own = {
            name
            for name in paths
            if name in (*kept, *self.settings.students_files) or name.endswith(".ipynb")
        }
        given = [name for name in self._files if name not in own]
        paths |= {name: self._files[name] for name in given}
        confinement = confine(self.course.root)
        command, sizes = confinement.command, {name: path.stat().st_size for name, path in paths.items()}
        if self._spec:
            spec = json.loads(self._spec)
            places = Path(spec["argv"][0]), Path(spec["metadata"]["folder"])
            command = bubblewrap.for_kernel(command, self.course.root, *places)
        if sum(sizes.values()) > MOST_COPIED and confinement.method == Method.BUBBLEWRAP:
            for name in [name for name in given if sizes[name] >= LARGE]:
                command += ("--ro-bind", str(paths.pop(name)), f"/tmp/work/{name}")
        if sum(sizes[name] for name in paths) > MOST_COPIED:
            raise GraderFault(
                f"the files beside the notebook are past the limit of {MOST_COPIED // 10**6} MB"
            )
        limits = self.course.settings.grading
        cpu = max(CELL_CPU * limits.cpu, self.settings.timeout)
        return Kernel(
            {name: path.read_bytes() for name, path in paths.items()},
            given,
            Sandbox(command, limits.memory_mb, for_marks=True),
            self.course.seed_for(f"cells {self.assignment} {self.name}"),
            cpu,
            CELL_ELAPSED * max(limits.elapsed, cpu),
            self._spec,
        )


def _without_secrets(output: Output, secrets: set[str]) -> Output:
    """The output in the same form, so that it has the same effect on a mark."""
    texts = [output.get("text", ""), output.get("evalue", ""), *output.get("traceback", [])]
    texts += [text for form, text in output.get("data", {}).items() if form.startswith("text/")]
    if not any(quotes(text, secrets) for text in texts):
        return output
    said = {
        "text": QUOTES_A_TEST,
        "evalue": QUOTES_A_TEST,
        "traceback": [QUOTES_A_TEST],
        "data": {"text/plain": QUOTES_A_TEST},
    }
    return output | {key: value for key, value in said.items() if key in output}
