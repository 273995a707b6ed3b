"""Turns one party's hand-in into the data that a packet shows. All its HTML comes from safe_html."""

import base64
import json
import mimetypes
import posixpath
from dataclasses import dataclass, field
from typing import Any

from autograder.grading.results import ResultCache
from autograder.marks.outcome import NotebookMarks, PartyOutcome
from autograder.notebooks.cells import Cell, Notebook, grade_id, is_answer, is_test, new_cell
from autograder.notebooks.safe_html import (
    PICTURES,
    Definitions,
    joined,
    output_html,
    source_html,
    tex_definitions,
)
from autograder.notebooks.titles import titles
from autograder.record.versions import Version
from autograder.reports.anonymity import without_names
from autograder.reports.packets.questions import Question
from autograder.reports.packets.work import cells_for
from pegboard.checks.report import printable

LARGEST_FILE = 2_000_000  # bytes, of a module or a picture that a notebook uses

Json = dict[str, Any]


@dataclass
class Fragments:
    """Numbers pieces of HTML, so that a packet holds the lesson's own cells only once."""

    numbers: dict[str, int] = field(default_factory=dict)

    def add(self, html: str) -> int:
        return self.numbers.setdefault(html, len(self.numbers))


@dataclass(frozen=True)
class ShownHandIn:
    """`hidden` has the names that are taken out of the work."""

    party: PartyOutcome
    results: ResultCache
    lessons: dict[str, Notebook]
    fragments: Fragments
    hidden: set[str]

    def notebooks(self, questions: list[Question]) -> Json:
        """Each graded notebook's blocks and automatic result, and which blocks each question is about."""
        versions = {each.notebook: each for each in self.party.versions}
        return {
            marks.name: self._notebook(marks, versions[marks.name], questions)
            for marks in self.party.notebooks
            if marks.result and marks.handed_in
        }

    def _notebook(self, marks: NotebookMarks, version: Version, questions: list[Question]) -> Json:
        lesson = self.lessons[marks.name]["cells"]
        cells = json.loads(self.results.notebook_file(version).read_bytes())["cells"]
        cells = [cell | {"source": joined(cell["source"])} for cell in cells]
        if marks.notes and "Notes from the autograder" in cells[0]["source"]:
            del cells[0]
        files = self._files(version)
        given = {cell["source"].strip() for cell in lesson}
        pictures = {
            name.removeprefix(f"{version.home}/"): cell["outputs"][0]["data"]
            for name, cell in files.items()
            if cell.get("outputs")
        }
        cells = [cell | {"attachments": pictures | cell.get("attachments", {})} for cell in cells]
        definitions = tex_definitions(cells)
        blocks = [self._block(cell, _label(cell, given), definitions) for cell in cells]
        blocks += [self._block(cell, name) for name, cell in files.items()]
        shown = {}
        for question in questions:
            if question.notebook == marks.name:
                places = cells_for(question.cell, cells, lesson)
                code = "\n".join(
                    cells[each]["source"] for each in places if cells[each]["cell_type"] == "code"
                )
                shown[question.name] = places + [
                    place
                    for place, name in enumerate(files, start=len(cells))
                    if name.endswith(".py") or posixpath.basename(name) in code
                ]
        return {"blocks": blocks, "shown": shown, "automatic": self._automatic(marks, lesson)}

    def _files(self, version: Version) -> dict[str, Cell]:
        """The modules and pictures that the student sent with the notebook, each as a cell."""
        course, files = self.results.course, {}
        handed_out = course.root / "assignments" / self.results.assignment
        for name, content in version.others.items():
            path, kind = course.record / "files" / content, mimetypes.guess_type(name)[0]
            if not (name.endswith(".py") or kind in PICTURES) or not path.exists():
                continue
            if path.stat().st_size > LARGEST_FILE:
                files[name] = new_cell("markdown", "*This file is too large to be shown here.*")
                continue
            data, original = path.read_bytes(), handed_out / posixpath.basename(name)
            if original.is_file() and original.read_bytes() == data:
                continue
            if kind in PICTURES:
                picture = {"output_type": "display_data", "data": {kind: base64.b64encode(data).decode()}}
                files[name] = new_cell("code", "") | {"outputs": [picture]}
            else:
                files[name] = new_cell("code", data.decode(errors="replace"))
        return files

    def _block(self, cell: Cell, label: str, definitions: Definitions = ()) -> list[object]:
        """A label, which is empty for the lesson's own cells, and the numbers of the cell's fragments."""
        source = cell["source"] if not label else without_names(cell["source"], self.hidden)
        outputs = [output_html(self._without_names(each), definitions) for each in cell.get("outputs", [])]
        pieces = [source_html(cell | {"source": source}, definitions), *outputs]
        return [without_names(label, self.hidden), *map(self.fragments.add, pieces)]

    def _without_names(self, output: Json) -> Json:
        if not self.hidden:
            return output
        texts = {
            key: without_names(joined(output[key]), self.hidden) for key in output.keys() & {"text", "evalue"}
        }
        data = {
            kind: without_names(joined(content), self.hidden) if kind.startswith("text/") else content
            for kind, content in output.get("data", {}).items()
        }
        return output | texts | {"data": data}

    def _automatic(self, marks: NotebookMarks, lesson: list[Cell]) -> Json:
        named = titles(marks.name, lesson)
        tests = {grade_id(cell) for cell in lesson if is_test(cell)}
        failures: dict[str, list[str]] = {}
        for check in marks.checks:
            if not check.passed:
                message = without_names(printable(check.message), self.hidden)
                failures.setdefault(message, []).append(check.label)
        return {
            "parts": [
                [named[each.cell], each.points, each.out_of] for each in marks.cells if each.cell in tests
            ],
            "failures": [[labels, message] for message, labels in failures.items()],
            "notes": [] if self.hidden else marks.notes,  # they name the student's files
        }


def _label(cell: Cell, given: set[str]) -> str:
    if is_answer(cell):
        return "Answer"
    return "" if grade_id(cell) or cell["source"].strip() in given else "Added or changed by the student"
