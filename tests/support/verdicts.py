"""Has an answer judged both by the graders and by the self-checks, and fails if the two disagree.

The same code always gets the same verdict. So each exercise's is remembered, and a hand-in that differs
from an earlier one in a single answer costs only the exercises that use that answer.
"""

import re
from contextlib import ExitStack
from unittest.mock import patch

from autograder.grading.graders import Graders
from classroom import ROOT, feedback, lost, mark, notebook, solved
from pegboard.checks import SEED, self_check
from pegboard.checks.subject import Subject
from pegboard.running.program import from_cells

_graded = {}
_checked = {}


def self_check_cells(name):
    """For each test cell of a lesson: its id, the name of its self-check, and the name of what it checks."""
    calls = {
        each["id"]: re.fullmatch(r'check\("(.+)", (\w+)\)', each["source"])
        for each in notebook(name)["cells"]
    }
    return [(cell_id, *call.groups()) for cell_id, call in calls.items() if call]


def fingerprint(program):
    return program.source, program.name, tuple(sorted(program.files.items()))


def graded(course, name, answers=None, just=None):
    """What `mark` gives, without grading any exercise's code a second time. `just` skips all other cells."""
    works = {cell_id: work for cell_id, _, work in self_check_cells(name)}

    real_outcomes = Graders.outcomes

    def outcomes(graders, parts, asked):
        cells = [just] if just else asked
        programs = {work: parts.program(work) for work in {works[cell] for cell in cells}}
        keys = {cell: (graders.seed, cell, fingerprint(programs[works[cell]])) for cell in cells}
        if new := [cell for cell, key in keys.items() if key not in _graded]:
            found = real_outcomes(graders, parts, new)
            _graded.update({keys[cell]: found[cell] for cell in new})
        return {cell: _graded[keys[cell]] if cell in keys else [] for cell in asked}

    with patch.object(Graders, "outcomes", outcomes):
        return mark(course, name, answers)


def self_checked(name, answers, cell_ids):
    """The reports of these self-checks, from the notebook and the files that a student has."""
    cells = [each for each in solved(name, answers)["cells"] if each["cell_type"] == "code"]
    reports, subjects = [], {}  # a game's checks share the games that were played
    with ExitStack() as stack:
        for cell_id, check, work in self_check_cells(name):
            if cell_id in cell_ids:
                above = [each["source"] for each in cells[: [each["id"] for each in cells].index(cell_id)]]
                program = from_cells(above, work, (ROOT / "assignments" / name).parent)
                key = check, fingerprint(program)
                if key not in _checked:
                    subject = subjects.setdefault(work, stack.enter_context(Subject(program, SEED)))
                    _checked[key] = self_check(check, subject)
                reports.append(_checked[key])
    return reports


def expect_full_marks(course, name, answers=None):
    """The answers earn every automatic point, and pass every self-check."""
    record = graded(course, name, answers)
    assert lost(record) == {}, feedback(record)
    for report in self_checked(name, answers, record.scores):
        assert all(each.passed for each in report.outcomes), report.failures()


def expect_caught(course, name, answers, cells, words=""):
    """The answers lose points in just these test cells, and fail the self-check in each of them.

    The `words` must be in what the graders say, and in what the self-checks say. Returns the record.
    """
    record = graded(course, name, answers)
    assert sorted(lost(record)) == sorted(cells), feedback(record)
    _expect_agreement(record, self_checked(name, answers, cells), words)
    return record


def _expect_agreement(record, reports, words):
    assert reports
    for report in reports:
        assert not all(each.passed for each in report.outcomes), f"{report}\nmissed\n{feedback(record)}"
    assert words in feedback(record)
    assert words in "\n".join(report.failures() for report in reports)


def expect_cost(course, name, fault):
    """A fault is an answer cell's id, its edits, the test cell that it costs, the points, and the hint."""
    answer, edits, cell_id, points, words = fault
    record = graded(course, name, {answer: edits}, just=cell_id)
    assert lost(record)[cell_id] == points, feedback(record)
    _expect_agreement(record, self_checked(name, {answer: edits}, [cell_id]), words)


def expect_no_other_cost(course, name, fault):
    """The exercises that use a faulty answer keep their marks."""
    answer, edits, cell_id, points, _ = fault
    record = graded(course, name, {answer: edits})
    assert lost(record) == {cell_id: points}, feedback(record)


def blanks(name):
    """Each answer that the graders use, left as released, with the test cell that follows it."""
    tests = [cell_id for cell_id, _, _ in self_check_cells(name)]
    cells = notebook(name, "assignments")["cells"]
    return {
        cell["id"]: (cell["source"], next(each["id"] for each in cells[index:] if each["id"] in tests))
        for index, cell in enumerate(cells)
        if cell["id"].startswith("answer-")
    }


def expect_blank_to_cost_its_own_points(course, name, answer):
    stub, cell_id = blanks(name)[answer]
    record = expect_caught(course, name, {answer: stub}, [cell_id], "is not finished")
    assert record.scores[cell_id] == 0
