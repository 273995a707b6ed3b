"""The parts of an assignment that a person marks, as the lesson states them."""

from dataclasses import dataclass

from autograder.course import Course
from autograder.course.settings import MARKS_CELL
from autograder.marks.assignment import Assignment
from autograder.marks.marked_cells import cell_names
from autograder.notebooks.cells import Cell, grade_id, new_cell, role
from autograder.notebooks.released import read_lesson, released_notebooks
from autograder.notebooks.rubrics import Criterion, is_marked_by_hand, rubric_of, statement_of
from autograder.notebooks.safe_html import plain_text
from autograder.notebooks.titles import titles


@dataclass(frozen=True)
class Question:
    name: str  # in a table of marks
    notebook: str
    cell: str
    title: str
    out_of: float
    rubric: tuple[Criterion, ...]  # empty if the lesson has none
    statement: Cell | None  # without its rubric
    model: Cell | None  # the model answer, or a task's mark scheme

    def item_name(self, name: str) -> str:
        """An item's name as plain text. A criterion's is Markdown in the lesson, and may be so in a mark."""
        return plain_text(name) if any(each.name == name for each in self.rubric) else name


def questions_of(course: Course, assignment: Assignment) -> list[Question]:
    """In the lessons' order. The cell that the tournament fills in is not among them."""
    names = {where: name for name, where in cell_names(assignment).items()}
    has_tournament = assignment.name == course.settings.tournament.assignment
    lessons = released_notebooks(course, assignment.name)
    questions = []
    for notebook, lesson in lessons.items():
        cells, named = lesson["cells"], titles(notebook, lesson["cells"])
        solved = course.root / "solutions" / assignment.name / f"{notebook}.ipynb"
        models = {grade_id(cell): cell for cell in read_lesson(solved)["cells"]} if solved.exists() else {}
        for place, cell in enumerate(cells):
            name = grade_id(cell)
            if not is_marked_by_hand(cell) or (has_tournament and name == MARKS_CELL):
                continue
            rubric = rubric_of(cells, place)
            nearest = [each["source"] for each in statement_of(cells, place)[:1]]
            text = "".join(nearest).replace(rubric.table, "") if rubric else "".join(nearest)
            question = Question(
                name=names[notebook, name],
                notebook=notebook,
                cell=name,
                title=f"{notebook}: {named[name]}" if len(lessons) > 1 else named[name],
                out_of=float(role(cell)["points"]),
                rubric=rubric.criteria if rubric else (),
                statement=new_cell("markdown", text) if text.strip() else None,
                model=_model(cell, models.get(name)),
            )
            questions.append(question)
    return questions


def _model(released: Cell, solved: Cell | None) -> Cell | None:
    """A solved task is the released one with its mark scheme after it."""
    source = solved["source"].removeprefix(released["source"].strip()) if solved else ""
    return released | {"source": source.strip("\n")} if source.strip() else None
