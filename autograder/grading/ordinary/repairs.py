"""The ways to run a handed-in notebook. A sound one has just one, which is nbgrader's: from top to bottom."""

from dataclasses import dataclass
from functools import cached_property

from autograder.notebooks.cells import Cell, grade_id, is_answer, is_test, new_cell
from autograder.notebooks.repair import Choice, Match
from pegboard.running.graded_code import readable

LEFT_OUT = "left out"  # a key that marks a cell on its way through Match.rebuilt


def cells_of_script(cells: list[Cell]) -> list[Cell]:
    """A script that shows no cells gets one for each statement, so that an error stops only that one."""
    found = readable(cells[0]["source"]) if len(cells) == 1 and not grade_id(cells[0]) else []
    return [new_cell("code", each.text) for each in found] or cells


def versions(match: Match, answer: Cell) -> list[int]:
    """The cells that may be this answer. Two exercises may well ask for functions of the same name."""
    others = {grade_id(cell) for cell in match.given()} - {grade_id(answer), ""}
    copies = match.copies(answer)
    found = [
        index
        for index in match.versions(answer)
        if grade_id(match.cells[index]) not in others
        and (index in copies or answer["cell_type"] == "code" or match.cells[index]["cell_type"] != "code")
    ]
    return found or copies[-1:]


def likeliest(match: Match) -> Choice:
    return {grade_id(answer): found[0] for answer in match.answers() if (found := versions(match, answer))}


@dataclass(frozen=True)
class Repaired:
    """A student's notebook with each of nbgrader's cells in it exactly once."""

    match: Match
    choice: Choice
    alone: frozenset[str] = frozenset()  # the answers whose other versions are not to be run

    @cached_property
    def cells(self) -> list[Cell]:
        spare = self._spare()
        marked = [
            cell | {LEFT_OUT: True} if at in spare else cell for at, cell in enumerate(self.match.cells)
        ]
        return Match(marked, self.match.released).rebuilt(self.choice)

    def orders(self, giveaways: dict[str, int]) -> list[list[int]]:
        """Orders in which to run the code among `cells`, the student's own first.

        If nbgrader's cells were moved or lost, the lesson's order is tried too, and then the tests last.
        `giveaways` are the lesson's own answers, with their places in it. No repair moves one above a test.
        """
        cells, lesson = self.cells, [name for cell in self.match.given() if (name := grade_id(cell))]
        places = {grade_id(cell): index for index, cell in enumerate(self.match.given())}
        own = [at for at, cell in enumerate(cells) if cell["cell_type"] == "code" and LEFT_OUT not in cell]
        in_place = all(
            grade_id(self.match.cells[index]) == name for name, index in self.choice.items()
        ) and lesson == list(
            dict.fromkeys(name for cell in self.match.cells if (name := grade_id(cell)) in lesson)
        )
        if in_place and lesson == [name for cell in cells if (name := grade_id(cell))]:
            return [own]

        def giveaway_at(index: int) -> int | None:
            found = [] if is_answer(cells[index]) else readable(cells[index]["source"])
            return max((giveaways[each.form] for each in found if each.form in giveaways), default=None)

        def place_in_lesson(index: int) -> int:
            """A cell of the student's own moves with the next of nbgrader's."""
            following = (places[name] for cell in cells[index:] if (name := grade_id(cell)))
            return giveaway_at(index) or next(following, len(self.match.given()))

        as_lesson = sorted(own, key=place_in_lesson)
        last = [at for at in as_lesson if is_test(cells[at]) or giveaway_at(at)]
        tests_last = [at for at in own if at not in last] + last
        lost = {name for name in lesson if all(grade_id(cell) != name for cell in self.match.cells)}
        if lost and any(map(giveaway_at, own)):  # a test cell that was put back may have landed below one
            own = as_lesson
        return [list(order) for order in dict.fromkeys(map(tuple, [own, as_lesson, tests_last]))]

    def _spare(self) -> set[int]:
        """The cells that are shown but not run: changed or doubled given cells, and other versions."""
        match, spare = self.match, set[int]()
        for given in filter(grade_id, match.given()):
            copies = match.copies(given)
            if not is_answer(given):
                spare.update(copies)
            elif grade_id(given) in self.alone:
                spare.update(copies, versions(match, given))
            else:
                spare.update(at for at in copies if match.is_blank(given, {grade_id(given): at}))
        return spare - set(self.choice.values())
