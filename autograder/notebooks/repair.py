"""Matches a student's cells with the released notebook's, whatever has been done to them."""

import copy
from dataclasses import dataclass
from functools import cached_property

from autograder.notebooks.cells import Cell, Notebook, answer_name, grade_id, is_answer, new_cell
from autograder.notebooks.finding import looks_like_answer
from pegboard.running.graded_code import defines, forms_in, readable

MOST_VERSIONS = 3  # of one answer

Choice = dict[str, int]  # for each answer cell's id, the index of the student's cell that stands for it


@dataclass(frozen=True)
class Match:
    """A student's cells, beside the notebook that they started from."""

    cells: list[Cell]
    released: Notebook

    def given(self) -> list[Cell]:
        return self.released["cells"]

    def answers(self) -> list[Cell]:
        return [cell for cell in self.given() if is_answer(cell)]

    def copies(self, given: Cell) -> list[int]:
        """The student's cells that came from a released one: by nbgrader's id, the cell's id, or its text."""
        if id(given) not in self._copies:
            self._copies[id(given)] = self._find_copies(given)
        return self._copies[id(given)]

    @cached_property
    def _copies(self) -> dict[int, list[int]]:
        return {}

    def _find_copies(self, given: Cell) -> list[int]:
        indexed = list(enumerate(self.cells))
        unique = sum(_same(given, other) for other in self.given()) == 1  # as "YOUR ANSWER HERE" is not
        return (
            [index for index, cell in indexed if grade_id(given) and grade_id(cell) == grade_id(given)]
            or [
                index
                for index, cell in indexed
                if cell.get("id", "") == given.get("id") and not grade_id(cell)
            ]
            or [index for index, cell in indexed if unique and _same(cell, given) and not grade_id(cell)][:1]
        )

    def versions(self, answer: Cell) -> list[int]:
        """The cells that may be this answer, the likeliest first. The lesson's own code is not."""
        name, copies = answer_name(answer), self.copies(answer)[::-1]
        written = [index for index in copies if not _same(self.cells[index], answer)]
        if not name:
            return (written or self.written_beside(answer) or self._places(answer))[:1]
        working = [index for index in written if defines(self.cells[index]["source"], name)]
        # Another answer's cell may stand in for an empty one, unless two exercises ask for the same name.
        taken = {grade_id(cell) for cell in self.answers() if working or answer_name(cell) == name}
        others = [
            index
            for index, cell in reversed(list(enumerate(self.cells)))
            if index not in copies
            and name in cell["source"]
            and grade_id(cell) not in taken
            and self._is_new(index)
        ]
        working += [index for index in others if self._defines_anew(index, name)]
        broken = [
            index
            for index in others
            if self._is_code(index) and not readable(source := self.cells[index]["source"])
            if looks_like_answer(source, name)
        ]
        distinct = {self.cells[index]["source"]: index for index in reversed(working)}
        found = [index for index in working if index in distinct.values()]
        return (found or (written or broken or copies)[:1])[:MOST_VERSIONS]

    def likeliest(self) -> Choice:
        return {grade_id(answer): found[0] for answer in self.answers() if (found := self.versions(answer))}

    def written_beside(self, answer: Cell) -> list[int]:
        """The student's own cells in and around an answer's place, where people often write it."""
        near = [place + step for place in self._places(answer) for step in (0, 1, -1)]
        taken = {grade_id(cell) for cell in self.given()} - {grade_id(answer), ""}
        return [
            index
            for index in near
            if 0 <= index < len(self.cells) and self.cells[index]["source"].strip() and self._is_new(index)
            if grade_id(self.cells[index]) not in taken
        ]

    def is_blank(self, answer: Cell, choice: Choice) -> bool:
        index = choice.get(grade_id(answer))
        return index is None or _same(self.cells[index], answer) or not self.cells[index]["source"].strip()

    def notes(self, choice: Choice) -> list[str]:
        """What had to be repaired, in words for the student."""
        notes = []
        for answer in self.answers():
            name, index = grade_id(answer), choice.get(grade_id(answer))
            if index is None:
                notes.append(f"The answer cell {name} was not found.")
            elif len(self.versions(answer)) > 1:
                notes.append(f"There were several versions of the answer {name}. The best one was marked.")
            elif len(self.copies(answer)) > 1:
                notes.append(f"The answer cell {name} was there more than once.")
            elif grade_id(self.cells[index]) != name:
                notes.append(
                    f"The answer {name} was not in a cell marked as its answer cell, but it was found."
                )
            elif self.cells[index]["cell_type"] != answer["cell_type"]:
                notes.append(f"The answer cell {name} was turned back into a {answer['cell_type']} cell.")
        fixed = [cell for cell in self.given() if grade_id(cell) and not is_answer(cell)]
        changed = [
            grade_id(cell)
            for cell in fixed
            if [_same(self.cells[each], cell) for each in self.copies(cell)] != [True]
        ]
        if changed:
            notes.append(
                f"Given cells that were missing, doubled or changed were restored: {', '.join(changed)}."
            )
        return notes

    def rebuilt(self, choice: Choice) -> list[Cell]:
        """The student's cells in their own order, with each of nbgrader's cells there exactly once."""
        rows = [[{**cell, "metadata": {}}] for cell in self.cells] + [[]]  # the last row comes first
        place = -1
        for given in self.given():
            name, copies = (
                grade_id(given),
                [each for each in self.copies(given) if each not in choice.values()],
            )
            restored = copy.deepcopy(given)
            if name in choice:
                place = choice[name]
                own = self.cells[place]
                kept = (
                    ("source", "outputs", "attachments")
                    if own["cell_type"] == given["cell_type"]
                    else ("source",)
                )
                restored |= {key: own[key] for key in kept if key in own}
                if grade_id(rows[place][0]):  # one cell holds several answers, as a script does
                    rows[place].append(restored)
                else:
                    rows[place][0] = restored
            elif name and copies and not is_answer(given) and _same(self.cells[copies[0]], given):
                place = copies[0]
                outputs = {"outputs": self.cells[place].get("outputs", [])} if "outputs" in given else {}
                rows[place][0] = restored | outputs
            else:
                place = copies[0] if copies else place
                rows[place] += [restored] if name else []
        return [cell for row in rows[-1:] + rows[:-1] for cell in row]

    def _is_code(self, index: int) -> bool:
        return self.cells[index]["cell_type"] == "code"

    def _is_new(self, index: int) -> bool:
        """Whether the student wrote this cell, as opposed to the lesson."""
        return not any(_same(self.cells[index], given) for given in self.given())

    def _places(self, answer: Cell) -> list[int]:
        """The answer's cell or, if there is no trace of that, the cell just after its question."""
        before = self.given()[: self.given().index(answer)]
        after_question = [index + 1 for index in self.copies(before[-1])] if before else []
        return self.copies(answer) or [
            index
            for index in after_question
            if index < len(self.cells) and (self._is_new(index) or _same(self.cells[index], answer))
        ]

    def _defines_anew(self, index: int, name: str) -> bool:
        """Whether a cell has a definition of this name that is not one of the lesson's own."""
        source = self.cells[index]["source"]
        found = [each.form for each in readable(source) if name in each.binds] if name in source else []
        lesson = [cell["source"] for cell in self.given() if not is_answer(cell) and name in cell["source"]]
        return len(found) > 1 or bool(set(found) - forms_in(lesson))


def _same(cell: Cell, other: Cell) -> bool:
    return cell["source"].strip() == other["source"].strip()


def note_cell(title: str, lines: list[str]) -> Cell:
    """Notes name a student's files, so they go into a block that is shown as it is."""
    block = "\n".join("    " + line for each in lines for line in each.splitlines())
    return new_cell("markdown", f"**{title}**\n\n{block}")
