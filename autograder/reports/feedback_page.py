"""The page that tells a student their mark, what went wrong, and what the marker said.

It is one file that loads nothing. The layout is in feedback_page.html.
"""

import re
from dataclasses import dataclass
from datetime import UTC
from itertools import groupby
from textwrap import dedent
from zoneinfo import ZoneInfo

from autograder.marks.outcome import CellMark, NotebookMarks, PartyOutcome
from autograder.notebooks.cells import Cell, Notebook, grade_id, is_answer, is_test
from autograder.notebooks.safe_html import Definitions, joined, output_html, source_html, tex_definitions
from autograder.notebooks.titles import id_in_words, titles
from autograder.reports.causes import cause_of
from autograder.reports.pages import TEMPLATES
from pegboard.checks.report import Outcome, printable
from pegboard.games.transcripts import first_difference

# The regions that nbgrader removes from a released notebook, and puts back when it grades.
STAFF_ONLY = re.compile(r"^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)(?:END \1.*\n?|\Z)", flags=re.MULTILINE)
COMPARISON = re.compile(r"^ +expected: (.*)\n +actual:   (.*)(?:\n +\^$)?", flags=re.MULTILINE)


@dataclass(frozen=True)
class Part:
    title: str
    marks: CellMark
    note: str  # says which staff answers stood in, or how the tournament's points came about


@dataclass(frozen=True)
class Failure:
    """One fault, with every check of a notebook that failed for that cause."""

    notebook: str
    parts: list[Part]
    labels: list[str]
    lost: float
    messages: list[str]  # each shows it in another case


@dataclass(frozen=True)
class ShownCell:
    html: str
    outputs: list[str]
    part: Part | None
    is_answer: bool


@dataclass(frozen=True)
class ShownNotebook:
    marks: NotebookMarks
    parts: list[Part]
    cells: list[ShownCell]
    failures: list[Failure]


def feedback_page(
    assignment: str, outcome: PartyOutcome, notebooks: dict[str, Notebook], zone: ZoneInfo | None
) -> str:
    """The page for a graded student or team. Times are shown in `zone`, or else in UTC."""
    shown = [_shown_notebook(marks, notebooks.get(marks.name)) for marks in outcome.notebooks]
    failures = [failure for notebook in shown for failure in notebook.failures]
    page = TEMPLATES.get_template("feedback_page.html").render(
        assignment=assignment,
        outcome=outcome,
        notebooks=shown,
        failures=sorted(failures, key=lambda failure: -round(failure.lost, 6)),
        zone=zone or UTC,
    )
    return page.encode(errors="replace").decode()  # a lone surrogate could not be saved


def _shown_notebook(marks: NotebookMarks, notebook: Notebook | None) -> ShownNotebook:
    cells = [cell | {"source": joined(cell["source"])} for cell in notebook["cells"]] if notebook else []
    named = titles(marks.name, [cell | {"source": STAFF_ONLY.sub("", cell["source"])} for cell in cells])
    position = {name: index for index, name in enumerate(named)}
    notes = {check.cell: check.note for check in marks.checks}
    parts = {
        each.cell: Part(
            named.get(each.cell) or id_in_words(marks.name, each.cell),
            each,
            each.reason or notes.get(each.cell, ""),
        )
        for each in sorted(marks.cells, key=lambda each: position.get(each.cell, len(position)))
    }
    if not marks.handed_in:
        return ShownNotebook(marks, list(parts.values()), [], [])
    failures = _failed_checks(marks, parts) if marks.checks else _failed_tests(marks.name, cells, parts)
    first_own = 1 if marks.notes and cells and "Notes from the autograder" in cells[0]["source"] else 0
    definitions = tex_definitions(cells)
    work = [_shown_cell(cell, parts.get(grade_id(cell)), marks, definitions) for cell in cells[first_own:]]
    return ShownNotebook(marks, list(parts.values()), work, failures)


def _failed_checks(marks: NotebookMarks, parts: dict[str, Part]) -> list[Failure]:
    by_cause: dict[str, list[Outcome]] = {}
    for check in marks.checks:
        if not check.passed:
            by_cause.setdefault(cause_of(check.message).text, []).append(check)
    return [
        Failure(
            notebook=marks.name,
            parts=[part for name, part in parts.items() if any(check.cell == name for check in checks)],
            labels=[check.label for check in checks],
            lost=sum(check.points or 0 for check in checks),
            messages=list(dict.fromkeys(check.message for check in checks)),
        )
        for checks in by_cause.values()
    ]


def _failed_tests(notebook: str, cells: list[Cell], parts: dict[str, Part]) -> list[Failure]:
    """The test cells of an ordinary nbgrader assignment that lost points."""
    failures = []
    for cell in filter(is_test, cells):
        part = parts.get(grade_id(cell))
        if part is None or part.marks.automatic is None:
            continue
        lost = (part.marks.out_of or 0) - part.marks.automatic
        if lost > 0:
            failures.append(Failure(notebook, [part], [], lost, [why_it_failed(cell)]))
    return failures


def why_it_failed(test: Cell) -> str:
    errors = [output for output in test.get("outputs", []) if output["output_type"] == "error"]
    if not errors:
        return "The tests in this cell did not give full points."
    if STAFF_ONLY.search(test["source"]):  # the error's message could give a hidden test away
        return f"A test stopped with {errors[0]['ename']}. Some of this cell's tests are hidden."
    return f"A test stopped with this error:\n    {errors[0]['ename']}: {errors[0]['evalue']:.2000}"


def _shown_cell(cell: Cell, part: Part | None, marks: NotebookMarks, definitions: Definitions) -> ShownCell:
    source = cell["source"] if is_answer(cell) else STAFF_ONLY.sub("", cell["source"])
    has_hidden_tests = source != cell["source"]
    is_reported_above = is_test(cell) and bool(marks.checks)
    outputs = [] if has_hidden_tests or is_reported_above else cell.get("outputs", [])
    html = source_html(cell | {"source": source}, definitions)
    return ShownCell(html, [output_html(output, definitions) for output in outputs], part, is_answer(cell))


def _message_blocks(message: str) -> list[tuple[str, object]]:
    """A check's message as sentences, indented listings, and comparisons of expected with actual."""
    blocks: list[tuple[str, object]] = []
    pieces = COMPARISON.split(printable(message))  # text, expected, actual, text, ...
    for start in range(0, len(pieces), 3):
        lines = [line for line in pieces[start].split("\n") if line]
        for is_indented, group in groupby(lines, key=lambda line: line.startswith(" ")):
            if is_indented:
                blocks.append(("listing", dedent("\n".join(group))))
            else:
                blocks += [("sentence", line) for line in group]
        if compared := pieces[start + 1 : start + 3]:
            same = compared[0][: first_difference(*compared)]
            blocks.append(("comparison", (same, *(text[len(same) :] for text in compared))))
    return blocks


TEMPLATES.filters["message_blocks"] = _message_blocks
