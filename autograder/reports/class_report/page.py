"""Gathers the report's figures from the outcomes. The layout is in report.html."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, quantiles

import pegboard
from autograder import grading
from autograder.course import Course
from autograder.grading.results import ResultCache
from autograder.marks.assignment import Assignment
from autograder.marks.marked_cells import marked_cells
from autograder.marks.outcome import NotebookMarks, PartyOutcome
from autograder.notebooks.cells import Notebook, grade_id, is_test
from autograder.notebooks.released import released_notebooks
from autograder.notebooks.safe_html import joined
from autograder.notebooks.titles import titles
from autograder.record.index import Facts
from autograder.reports.anonymity import identifiers, without_names
from autograder.reports.class_report.automatic import Checked, misconceptions, pass_rates
from autograder.reports.class_report.by_hand import MarkedQuestion, marked_question
from autograder.reports.feedback_page import why_it_failed
from autograder.reports.packets.questions import questions_of
from autograder.reports.pages import TEMPLATES
from pegboard.checks.report import Outcome

BARS = 10


@dataclass(frozen=True)
class Spread:
    lowest: float
    quartiles: list[float]
    highest: float
    mean: float
    bars: list[int]  # how many marks are in each tenth of the points. The last takes any extra credit.


def spread(marks: list[float], out_of: float) -> Spread:
    tenths = Counter(min(max(int(round(BARS * mark / (out_of or 1), 6)), 0), BARS - 1) for mark in marks)
    quartiles = quantiles(marks, method="inclusive") if len(marks) > 1 else marks * 3
    return Spread(min(marks), quartiles, max(marks), fmean(marks), [tenths[bar] for bar in range(BARS)])


def report_page(
    facts: Facts, assignment: Assignment, outcomes: list[PartyOutcome], results: ResultCache
) -> str:
    """Only graded hand-ins count, and there must be one. A team counts once."""
    graded = [each for each in outcomes if each.status == "graded"]
    lessons = released_notebooks(results.course, assignment.name)
    named = {name: titles(name, lesson["cells"]) for name, lesson in lessons.items()}
    names = set().union(*(identifiers(facts, party, short_too=True) for party in outcomes))
    words = _known_words(results.course, assignment.name, lessons)
    checked = [
        Checked(party.id, marks.name, _checks(party, marks, named[marks.name], results))
        for party in graded
        for marks in party.notebooks
        if marks.handed_in
    ]
    cells = [marked_cells(facts, party) for party in graded]
    questions = [
        _without_names(marked, names, words)
        for question in questions_of(results.course, assignment)
        if (marked := marked_question(question, [each[question.notebook, question.cell] for each in cells]))
    ]
    return TEMPLATES.get_template("class_report/report.html").render(
        assignment=assignment,
        statuses=Counter(each.status for each in outcomes),
        noun="team" if any(each.is_team for each in graded) else "student",
        waiting=[each.unmarked for each in graded if each.unmarked],
        spread=spread([each.mark or 0 for each in graded], assignment.out_of),
        titles=named,
        rates=pass_rates(checked),
        misconceptions=misconceptions(checked, words, names),
        questions=questions,
        markers=sorted({marker for each in questions for marker in each.by_marker}),
    )


def _known_words(course: Course, assignment: str, lessons: dict[str, Notebook]) -> set[str]:
    """The words of the lesson, and of all the code that writes a check's message."""
    folders = [course.graders(assignment), Path(pegboard.__file__).parent, Path(grading.__file__).parent]
    texts = [path.read_text("utf-8", "replace") for folder in folders for path in folder.rglob("*.py")]
    texts += [cell["source"] for lesson in lessons.values() for cell in lesson["cells"]]
    return set(re.findall(r"\w+", " ".join(texts).replace("\\n", " ").lower()))


def _checks(
    party: PartyOutcome, marks: NotebookMarks, named: dict[str, str], results: ResultCache
) -> list[Outcome]:
    """An assignment without hidden graders has one check for each test cell."""
    if marks.checks or not marks.result:
        return marks.checks
    version = next(each for each in party.versions if each.notebook == marks.name)
    scored = {each.cell: each for each in marks.cells if each.automatic is not None}
    checks = []
    for cell in filter(is_test, json.loads(results.notebook_file(version).read_bytes())["cells"]):
        if part := scored.get(grade_id(cell)):
            passed = (part.automatic or 0) >= (part.out_of or 0)
            message = "" if passed else why_it_failed(cell | {"source": joined(cell["source"])})
            checks.append(Outcome(named[part.cell], passed, message))
    return checks


def _without_names(marked: MarkedQuestion, names: set[str], words: set[str]) -> MarkedQuestion:
    """A marker may have put a name into an item, as in "The same as student-02's"."""
    items = [
        each if each.is_criterion else replace(each, name=without_names(each.name, names, words))
        for each in marked.items
    ]
    return replace(marked, items=items)
