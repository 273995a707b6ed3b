"""Formgrader's page for one notebook. It draws the work as a packet does, and loads no MathJax."""

import re
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import pass_context
from jinja2.runtime import Context

from autograder.course import SETTINGS
from autograder.notebooks.cells import new_cell

STYLE_SHEET = Path(__file__).parents[2] / "reports/rendered.css"
MATHJAX = re.compile(r"<!-- Load mathjax -->.*?<!-- End of mathjax configuration -->", re.DOTALL)


@pass_context
def safe_markdown(context: Context, source: str) -> str:
    """Markdown as HTML without scripts, since a student's cells are shown in the instructor's browser."""
    from autograder.notebooks.safe_html import source_html, tex_definitions  # slow to load

    cell = new_cell("markdown", source) | {"attachments": context.get("cell", {}).get("attachments", {})}
    html = source_html(cell, tex_definitions(context.get("nb", {}).get("cells", [])), keep_paths=True)
    return f'<div class="rendered">{html}</div>'


class MarkingPage:
    """Stands in for Formgrader's exporter, which makes the page."""

    def __init__(self, exporter: Any) -> None:
        self.exporter = exporter

    def from_filename(self, filename: str, resources: dict[str, Any]) -> Any:
        from autograder.notebooks.safe_html import output_html, tex_definitions  # slow to load

        if not any((folder / SETTINGS).exists() for folder in Path(filename).parents):
            return self.exporter.from_filename(filename, resources=resources)  # of a course that is not ours
        notebook = nbformat.read(filename, as_version=4)
        definitions = tex_definitions(notebook.cells)
        for output in [each for cell in notebook.cells for each in cell.get("outputs", []) if "data" in each]:
            html = output_html(output, definitions)
            output.data = {"text/html": f'<div class="rendered output">{html}</div>'}
        page, resources = self.exporter.from_notebook_node(notebook, resources=resources)
        script = f'<script src="{resources["base_url"]}/pegboard/outcomes.js"></script>'
        additions = f"<style>{STYLE_SHEET.read_text(encoding='utf-8')}</style>{script}</head>"
        return MATHJAX.sub("", page, count=1).replace("</head>", additions, 1), resources
