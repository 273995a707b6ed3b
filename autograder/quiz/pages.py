"""Writes the sheets, the key, and the questions as plain data."""

import json
from pathlib import Path
from typing import NamedTuple

from jinja2 import FileSystemLoader
from markupsafe import Markup, escape

from autograder.marks.outcome import QUIZ_POINTS
from autograder.quiz.child.messages import Question
from autograder.reports.pages import TEMPLATES
from pegboard.checks.report import printable

FILES = ("sheets.html", "key.html", "questions.json")


class Sheet(NamedTuple):
    student: str  # the id
    name: str
    group: str  # the value of the column by which the sheets are sorted
    questions: list[Question]


def write_pages(out: Path, assignment: str, sheets: list[Sheet], left_out: dict[str, str]) -> None:
    """`left_out` says why each of the other students has no sheet."""
    templates = TEMPLATES.overlay(loader=FileSystemLoader(Path(__file__).parent))
    helpers = {"with_code": _with_code, "opening": _opening, "printable": printable}
    out.mkdir(parents=True, exist_ok=True)
    for name in FILES[:2]:
        page = templates.get_template(name).render(
            assignment=assignment, sheets=sheets, left_out=left_out, out_of=QUIZ_POINTS, **helpers
        )
        (out / name).write_text(page, encoding="utf-8", errors="replace")
    data = {
        sheet.student: [{"question": as_text(each), "answer": each.answer} for each in sheet.questions]
        for sheet in sheets
    }
    (out / FILES[2]).write_text(json.dumps(data, indent=1), encoding="utf-8")


def as_text(question: Question) -> str:
    """All that the sheet shows of a question."""
    code = [f"{number:2}  {line}" for number, line in enumerate(question.code.split("\n"), start=1)]
    return "\n".join([*code, "", _opening(question), *question.given, question.asked])


def _opening(question: Question) -> str:
    ending = ", with:" if question.given else "."
    if question.code.startswith("def "):
        return f"`{question.function}` is called{ending}"
    return (
        f"These lines of `{question.function}` run{ending}"
        if question.function
        else f"These lines run{ending}"
    )


def _with_code(text: str) -> Markup:
    """Sets what is between backticks as code."""
    parts = [escape(printable(part)) for part in text.split("`")]
    return Markup("").join(
        Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )
