"""Puts a packet together: its data, its styles and its scripts, in one file that loads nothing."""

import base64
import hashlib
from dataclasses import dataclass
from pathlib import Path

from autograder.course.digests import digest
from autograder.grading.results import ResultCache
from autograder.marks.marked_cells import MarkedCell
from autograder.notebooks.cells import Cell, new_cell
from autograder.notebooks.released import released_notebooks
from autograder.notebooks.safe_html import plain_text, source_html
from autograder.record.store import Record
from autograder.reports.anonymity import identifiers, pseudonym
from autograder.reports.packets.handins import Fragments, Json, ShownHandIn
from autograder.reports.packets.questions import Question
from autograder.reports.pages import TEMPLATES

WEB = Path(__file__).with_name("web")
SCRIPTS = ("store.js", "undo.js", "marks.js", "saving.js", "view.js", "rubric.js", "keys.js")

Answers = dict[str, MarkedCell]  # one party's, by the name of each question that it is to be marked on


@dataclass(frozen=True)
class Packet:
    name: str  # for its heading, such as "2 of 5", or empty if there is only one
    stem: str  # of its file's name
    answers: list[Answers]


def packet_page(
    packet: Packet, questions: list[Question], record: Record, results: ResultCache, hide_names: bool
) -> str:
    assignment, fragments = results.assignment, Fragments()
    lessons = released_notebooks(results.course, assignment)
    students = []
    for answers in packet.answers:
        party = next(iter(answers.values())).party
        alias = pseudonym(record, assignment, party.id)
        hidden = identifiers(record.facts, party) if hide_names else set()
        student = {
            "key": alias,
            "id": alias if hide_names else party.id,
            "name": None if hide_names else party.name,
            "size": len(party.members) if party.history and party.history.assignment.terms.teams else None,
            "notebooks": ShownHandIn(party, results, lessons, fragments, hidden).notebooks(questions),
            "answers": {
                each.name: _answer(answers[each.name], each) for each in questions if each.name in answers
            },
        }
        students.append(student)
    asked = {name for answers in packet.answers for name in answers}
    data = {
        "key": digest([record.id, assignment])[:16],  # under which a browser keeps the marks
        "stem": packet.stem,
        "questions": [_question(each) for each in questions if each.name in asked],
        "students": sorted(students, key=lambda each: str(each["id"])),
        "fragments": list(fragments.numbers),
    }
    script = "\n".join((WEB / name).read_text(encoding="utf-8") for name in SCRIPTS)
    return TEMPLATES.get_template("packets/web/packet.html").render(
        assignment=assignment,
        name=packet.name,
        hide_names=hide_names,
        data=data,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _question(question: Question) -> Json:
    def html(cell: Cell | None) -> str:
        return source_html(cell) if cell else ""

    return {
        "name": question.name,
        "notebook": question.notebook,
        "title": question.title,
        "outOf": question.out_of,
        "statement": html(question.statement),
        "model": html(question.model),
        "rubric": [
            {
                "name": plain_text(each.name),
                "details": plain_text(each.details),
                "levels": each.levels,
                "points": each.points,
                "nameHtml": html(new_cell("markdown", each.name)),
                "detailsHtml": html(new_cell("markdown", each.details)),
            }
            for each in question.rubric
        ],
    }


def _answer(cell: MarkedCell, question: Question) -> Json:
    """`before` is the mark that the answer has, from which the packet starts."""
    marks, parts = cell.marks, cell.breakdown
    last = cell.given[-1].origin if cell.given else None
    return {
        "version": cell.version_label,
        "seen": cell.mark_label,
        "before": {
            "points": marks.by_hand,
            "comment": marks.comment or "",
            "items": [[question.item_name(name), points] for name, points in parts.items],
            "listsCriteria": parts.lists_criteria,
            "words": parts.words,
            "outdated": marks.needs_review,
            "marker": last.marker if last else None,
            "browser": last.browser if last else None,
        },
        "imported": {each.origin.browser: each.origin.saved for each in cell.given if each.origin},
        "replaced": _replaced_marks(cell),
    }


def _replaced_marks(cell: MarkedCell) -> list[list[object]]:
    """The points and the comment as they stood before each change."""
    state: dict[str, object] = {"points": None, "comment": None}
    states = []
    for each in cell.given:
        states.append([state["points"], state["comment"] or ""])
        state[each.field] = each.value
    return states
