import pytest

from autograder.notebooks.rubrics import Criterion, is_marked_by_hand, rubric_of
from classroom import ROOT, notebook

TABLE = "| Points | For |\n|---|---|\n| 1.5 | The cause |\n| 2.5 | `a \\| b` |\n"


def cell(source, **role):
    return {"cell_type": "markdown", "source": source, "metadata": {"nbgrader": role}}


def answer(points):
    return cell("YOUR ANSWER HERE", grade=True, solution=True, points=points)


@pytest.mark.parametrize("path", sorted(ROOT.glob("assignments/*/*.ipynb")), ids=lambda path: path.stem)
def test_every_part_that_a_person_marks_has_a_rubric(path):
    cells = notebook(f"{path.parent.name}/{path.stem}", "assignments")["cells"]
    places = [place for place, each in enumerate(cells) if is_marked_by_hand(each)]
    assert places and all(len(rubric_of(cells, place).criteria) > 1 for place in places)


def test_the_rubric_is_the_table_that_adds_up_to_the_questions_points():
    other = "| Part | Points | What |\n|---|---|---|\n| Wording | 60 | Exact |\n"
    cells = [cell(f"{TABLE}\n{other}"), cell("A hint"), answer(4)]
    assert rubric_of(cells, 2).criteria == (Criterion(1.5, "The cause"), Criterion(2.5, "`a | b`"))
    assert rubric_of([*cells[:2], answer(60)], 2).criteria == (Criterion(60, "Wording", "Exact"),)
    assert rubric_of([*cells[:2], answer(5)], 2) is None


def test_a_range_gives_levels_and_counts_as_its_most():
    table = "| Points | For |\n|---|---|\n| 1 to 3 | The idea |\n| 0 to 2 | The code |"
    assert [each.levels for each in rubric_of([cell(table), answer(5)], 1).criteria] == [(3, 2, 1), (2, 1)]


def test_a_question_does_not_take_the_rubric_of_the_one_before():
    cells = [cell(TABLE), answer(4), cell("Why?"), answer(4), cell(TABLE), cell("Do it", task=True, points=4)]
    assert [rubric_of(cells, place) is not None for place in (1, 3, 5)] == [True, False, False]


@pytest.mark.parametrize("row", ["| about 4 | Style |", "| 4 | |", "| 4 |"])
def test_a_table_with_a_row_that_is_no_criterion_is_no_rubric(row):
    assert rubric_of([cell(f"| Points | For |\n|---|---|\n{row}"), answer(4)], 1) is None
