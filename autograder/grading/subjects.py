"""Makes the parts of a notebook into the programs that its graders run, for the first try and the second."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from autograder.grading.giveaways import giveaways_in
from autograder.grading.points import GraderFault
from autograder.notebooks.cells import Cell, answer_name, grade_id, is_answer, is_test
from autograder.notebooks.repair import Choice, Match
from pegboard.checks.subject import Subject
from pegboard.games.variants import with_variant
from pegboard.given import BASELINES
from pegboard.running.files import files_named, files_of
from pegboard.running.graded_code import (
    IMPORTS,
    Statement,
    as_python,
    defines,
    forms_in,
    is_callable,
    picked,
    readable,
    source_of,
    split_off_lesson,
    values_in,
    without,
)
from pegboard.running.program import Program, from_cells
from pegboard.running.whole_notebook import may_differ, whole_notebook

STAFF_MODULE = "_staff_answers"


@dataclass(frozen=True)
class Answers:
    """The answer cells as one module, or only one of them."""

    cell: str | None = None  # only the one with this id
    as_script: bool = False  # then the lines that seem to try the answer out run too, and an error ends it


Part = str | Answers  # a string names one function, class or variable
SubjectFor = Callable[[Part], Subject]


@dataclass(frozen=True)
class Parts:
    """One reading of a notebook, from which graders take what they test."""

    match: Match
    choice: Choice
    folder: Path  # where the notebook lies
    given: Path  # the assignment's folder, as it was handed out
    tested: Collection[str]  # the names that graders take from the module
    asked: Mapping[str, Collection[str]] = field(default_factory=dict)  # those that each answer is to define
    replaced: tuple[str, ...] = ()  # the names for which the staff's answers stand in
    staff_module: bytes = b""  # which has those

    def stages(self, tests: Collection[str]) -> list[list[str]]:
        """These test cells, in groups that can share a program: no answer among them reuses a tested name."""
        stages: list[list[str]] = [[]]
        earlier: set[str] = set()
        latest: set[str] = set()
        for cell in self.match.given():
            if grade_id(cell) in self._answers:
                source = self.match.cells[self.choice[grade_id(cell)]]["source"]
                latest.update(values_in(source), *(each.changes for each in readable(source)))
            elif is_test(cell):
                if earlier & latest & set(self.tested) and len(set(self.choice.values())) > 1:
                    stages.append([])
                stages[-1] += [grade_id(cell)] if grade_id(cell) in tests else []
                earlier, latest = earlier | latest, set()
        return [stage for stage in stages if stage]

    def program(self, part: Part, test: str | None = None) -> Program:
        """The first try, for this test cell's stage or else the last. A ValueError says why there is none."""
        stage = next((each for each in self._every_stage if test in each), [])
        end = self._places[stage[-1]] if stage and stage != self._every_stage[-1] else len(self.match.cells)
        answers = {name: at + 1 for name, at in self._answers.items() if at < end}
        cells = list(self._picking_cells)
        settled = {name for at in answers.values() for each in readable(cells[at], at) for name in each.binds}
        for at in range(end + 1, len(self.match.cells) + 1):  # a later stage may only add names
            cells[at] = without(cells[at], lambda each: bool(each.binds & settled & set(self.tested)))
        if isinstance(part, str):
            return self._with_files(self._one_name(part, cells, answers))
        chosen = self._chosen(part, answers)
        checked_at = min(end, max(self._places.values(), default=end)) + 1
        source = source_of(
            picked(cells, chosen, () if part.cell else self.tested, checked_at, part.as_script)
        )
        files = self._handed_out | files_named(source, self.folder)
        return self._with_files(Program(source, "", files, from_cells=not part.as_script))

    def whole(self, part: Part, test: str, names: Collection[str]) -> Program:
        """The second try: the notebook as Jupyter has it at a test cell, whose tests use the `names`."""
        cells, script = self._cells_above(test), ""
        if isinstance(part, Answers) and part.as_script:
            texts = [self.match.cells[at]["source"] for at in sorted(self._chosen(part, self._answers))]
            last = max((index for index, cell in enumerate(cells) if cell in texts), default=len(cells))
            cells = [cell for cell in cells[:last] if cell not in texts]
            script = "\n".join(map(as_python, texts))
            names = {name for each in readable(script) for name in each.reads}
        cells = whole_notebook(cells, self._lesson, names) or ["pass"]
        files = self._handed_out | files_named("\n".join([*cells, script]), self.folder, if_they_fit=True)
        name = part if isinstance(part, str) else ""
        return self._with_files(Program(script, name, files, from_cells=not script, notebook=tuple(cells)))

    def notebook_at(self, test: str, names: Collection[str]) -> tuple[str, ...]:
        """The cells that a second try runs for this test cell."""
        return tuple(whole_notebook(self._cells_above(test), self._lesson, names))

    def may_differ(self, test: str, names: Collection[str]) -> bool:
        """Whether the second try could go better than the first."""
        cells = self._cells_above(test)
        below = [
            cell["source"] for cell in self.match.cells[self._places[test] :] if cell["cell_type"] == "code"
        ]
        return may_differ(cells, below, [*self._lesson, self._staff_import], names)

    def _one_name(self, name: str, cells: list[str], answers: dict[str, int]) -> Program:
        asking = [grade_id(cell) for cell in self.match.answers() if answer_name(cell) == name]
        found = [answers[each] for each in asking if each in answers]
        found = found or sorted(at for at in answers.values() if defines(cells[at], name))
        answer = found[-1] if found else None
        after = [place + 1 for place in self._places.values() if answer and place >= answer]
        return from_cells(cells, name, self.folder, answer, min(after, default=len(self.match.cells) + 1))

    def _chosen(self, part: Answers, answers: dict[str, int]) -> set[int]:
        if part.cell is None:
            return set(answers.values())
        if part.cell not in [grade_id(cell) for cell in self.match.answers() if cell["cell_type"] == "code"]:
            raise GraderFault(f"the notebook has no answer cell {part.cell}")
        return {answers[part.cell]} if part.cell in answers else set()

    def _with_files(self, program: Program) -> Program:
        """The student's files replace the lesson's, but for baselines.py and variant.json."""
        given = files_named("\n".join([program.source, *program.notebook]), self.given, if_they_fit=True)
        original = {path.name: path.read_bytes() for path in self.given.glob(BASELINES)}
        staff = {f"{STAFF_MODULE}.pyc": self.staff_module} if self.replaced else {}
        return with_variant(
            replace(program, files={**given, **program.files, **original, **staff}), self.given
        )

    @cached_property
    def _handed_out(self) -> dict[str, bytes]:
        try:
            return files_of(self.given)
        except ValueError as error:
            raise GraderFault(f"the files of {self.given.name} are too large: {error}") from None

    @cached_property
    def _every_stage(self) -> list[list[str]]:
        return self.stages(self._places)

    @cached_property
    def _answers(self) -> dict[str, int]:
        """The index of each answer of code that was found."""
        names = [grade_id(cell) for cell in self.match.answers() if cell["cell_type"] == "code"]
        return {name: self.choice[name] for name in names if name in self.choice}

    @cached_property
    def _lesson(self) -> list[str]:
        return [_code(cell) for cell in self.match.given() if not is_answer(cell)]

    @cached_property
    def _places(self) -> dict[str, int]:
        """For each test cell, how many of the student's cells are above it. Its answers always are."""
        places, given, lowest = {}, self.match.given(), 0
        for number, cell in enumerate(given):
            lowest = max(lowest, self._answers.get(grade_id(cell), -1) + 1)
            if is_test(cell):
                later = [self._answers.get(grade_id(each), -1) for each in given[number:]]
                found = [at for at in self.match.copies(cell) if at >= lowest] or [
                    at for at in later if at >= lowest
                ]
                places[grade_id(cell)] = min(found, default=len(self.match.cells))
        return places

    @cached_property
    def _picking_cells(self) -> list[str]:
        """The student's cells with the given ones restored, after one more cell and before last resorts."""
        match, answers = self.match, set(self._answers.values())
        cells, last_resort = self._own_cells(None), []
        for given in filter(grade_id, match.given()):
            for index in set() if is_test(given) else set(match.copies(given)) - answers:
                if cells[index].strip() != _code(given).strip():
                    last_resort.append(cells[index])
                    cells[index] = "" if is_answer(given) else _code(given)
        joined = []
        for index in answers:
            lesson, cells[index] = split_off_lesson(cells[index], self._lesson)
            joined.append(lesson)
        present = {cell["source"].strip() for cell in match.cells}
        lost = [_code(cell) for cell in match.given() if not is_answer(cell) and not is_test(cell)]
        giveaways = self._giveaways(None)
        last_resort += [
            without(cell, lambda each: each.form in giveaways) for cell in lost if cell.strip() not in present
        ]
        first = "\n".join([self._staff_import, *map(self._without_replaced, joined)])
        return [first, *map(self._without_replaced, cells + last_resort)]

    def _cells_above(self, test: str) -> list[str]:
        """The student's cells above a test cell, with the given cells that were lost or changed put back.

        After them come the later definitions of other names, as cells may have been run in another order.
        """
        match, place = self.match, self._places[test]
        number = [grade_id(cell) for cell in match.given()].index(test)
        own = self._own_cells(test)
        rows: list[list[str]] = [[], *([cell] for cell in own[:place])]
        last = 0
        for given in match.given()[:number]:
            name = grade_id(given)
            copies = [
                at
                for at in ([self.choice[name]] if name in self.choice else match.copies(given))
                if at < place
            ]
            last = copies[0] + 1 if copies else last
            is_intact = copies and own[copies[0]].strip() == given["source"].strip()
            if name and not is_answer(given) and not is_test(given) and not is_intact:
                rows[last].insert(0 if copies else len(rows[last]), _code(given))
        cells = [self._staff_import, *(self._without_replaced(cell) for row in rows for cell in row)]
        bound = {name for cell in cells for each in readable(cell) for name in each.binds}
        later = [each for cell in own[place:] for each in readable(cell)]
        given_forms = forms_in(self._lesson)
        new = [
            each
            for each in later
            if _is_definition(each) and not each.binds & bound and each.form not in given_forms
        ]
        return [cell for cell in [*cells, *(each.text for each in new)] if cell.strip()]

    def _own_cells(self, test: str | None) -> list[str]:
        """The code in each of the student's cells, without spare stubs and the lesson's own answers."""
        match, answers = self.match, set(self._answers.values())
        stubs = {cell["source"].strip() for cell in match.answers()}
        cells = [
            cell["source"] if index in answers else "" if cell["source"].strip() in stubs else _code(cell)
            for index, cell in enumerate(match.cells)
        ]
        giveaways = self._giveaways(test)
        marked = {at for name, at in self._answers.items() if grade_id(match.cells[at]) == name}
        for index in reversed(range(len(cells))) if giveaways else ():
            # Only the last is the lesson's. The student may have written the very same code.
            found = {each.form: each for each in readable(cells[index]) if each.form in giveaways}
            if found and index not in marked:
                cells[index] = without(cells[index], set(found.values()).__contains__)
                giveaways -= found.keys()
        return cells

    def _giveaways(self, test: str | None) -> set[str]:
        """The lesson's statements that define afresh what an answer above them was to define.

        At a test cell, those for earlier exercises are not among them: they are there to let a student go on.
        """
        given = self.match.given()
        place = [grade_id(cell) for cell in given].index(test) if test else 0
        last_answer = max((at for at in range(place) if is_answer(given[at])), default=0)
        start = max((at + 1 for at in range(last_answer) if is_test(given[at])), default=0)
        found = giveaways_in(given[start:], self.asked, self.given)
        return {each.form for each in found if not each.binds & each.reads_now}

    @property
    def _staff_import(self) -> str:
        return f"from {STAFF_MODULE} import {', '.join(self.replaced)}" if self.replaced else ""

    def _without_replaced(self, cell: str) -> str:
        return without(cell, lambda each: not each.binds.isdisjoint(self.replaced)) if self.replaced else cell


def _code(cell: Cell) -> str:
    return cell["source"] if cell["cell_type"] == "code" else ""


def _is_definition(statement: Statement) -> bool:
    return is_callable(statement) or isinstance(statement.node, IMPORTS)
