"""Turns a cell and its outputs into HTML that looks as in JupyterLab, runs nothing and loads nothing.

A page puts it in an element of the class `rendered`, which reports/rendered.css styles.
Most cells are the lesson's own, and so the same for a whole class. That is why the results are cached.
"""

import base64
import re
from functools import lru_cache
from html import escape, unescape
from itertools import zip_longest
from typing import Any
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.course.digests import digest
from autograder.notebooks.cells import Cell
from autograder.notebooks.cleaning import cleaned
from autograder.notebooks.formulas import IN_MARKDOWN, IN_TEXT, definitions_in, formula_html

LONGEST_CODE = 20_000  # characters. Longer code is shown without colours, and a longer printout is cut.
LONGEST_MARKDOWN = 200_000  # A longer cell is shown as it was typed.
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
TERMINAL_COLORS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
PLACEHOLDER = re.compile(r"@@[0-9a-f]{9,}@@")  # stands for a formula while Markdown is read
# These two only suit HTML that has been cleaned.
TAG = r'<(?:[^>"]|"[^"]*")*+>'
NOT_PROSE = re.compile(rf"((?=<pre|<code)(?:{TAG}|[^<])*?</(?:pre|code)>|{TAG})")

Definitions = tuple[str, ...]  # of the TeX commands that a notebook defines


def joined(text: str | list[str]) -> str:
    """A notebook may store any text as a list of lines. Signs that UTF-8 can't hold are replaced."""
    return "".join(text).encode(errors="replace").decode()


def tex_definitions(cells: list[Cell]) -> Definitions:
    texts = [joined(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    return definitions_in([text for text in texts if len(text) <= LONGEST_MARKDOWN])


def source_html(cell: Cell, definitions: Definitions = (), keep_paths: bool = False) -> str:
    """A cell without its outputs. `keep_paths` is for a page that is served beside its pictures."""
    source = joined(cell["source"])
    if not source.strip():
        return ""
    if cell["cell_type"] != "markdown":
        return code_html(source) if cell["cell_type"] == "code" else _plain(source)
    return _with_pictures(markdown_html(source, definitions), cell.get("attachments", {}), keep_paths)


@lru_cache(maxsize=512)
def code_html(source: str) -> str:
    if len(source) > LONGEST_CODE:
        return _plain(source)
    return f'<pre class="code">{highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))}</pre>'


@lru_cache(maxsize=512)
def markdown_html(source: str, definitions: Definitions = ()) -> str:
    """As in JupyterLab, the formulas are taken out first, so that Markdown can't misread their signs."""
    if len(source) > LONGEST_MARKDOWN:
        return _plain(source)
    formulas: dict[str, re.Match[str]] = {}
    key = digest([source])[:8]  # so that the source itself holds no placeholder

    def taken_out(found: re.Match[str]) -> str:
        if not found["formula"]:
            return r"\$" if found[0] == r"\\$" else found[0]
        placeholder = f"@@{key}{len(formulas)}@@"
        formulas[placeholder] = found
        return placeholder

    def put_back(piece: str, is_prose: bool) -> str:
        def shown(placeholder: re.Match[str]) -> str:
            if (found := formulas.get(placeholder[0])) is None:
                return placeholder[0]
            return formula_html(found, definitions) if is_prose else escape(found[0])

        return PLACEHOLDER.sub(shown, piece)

    source = source.replace("\r\n", "\n")
    html = _cleaned(_MARKDOWN.render(IN_MARKDOWN.sub(taken_out, source)))
    html = re.sub(r"(?<=<li>)\[([ xX])\] ", lambda box: "☐ " if box[1] == " " else "☑ ", html)
    pieces = NOT_PROSE.split(html)
    return _fitted("".join(put_back(piece, place % 2 == 0) for place, piece in enumerate(pieces)))


def plain_text(markdown: str) -> str:
    """A line of Markdown without its markup, for where only text can be shown."""
    return unescape(nh3.clean(_MARKDOWN.renderInline(markdown), tags=set()))


def output_html(output: dict[str, Any], definitions: Definitions = ()) -> str:
    """An error is shown without its traceback, which can quote a hidden test."""
    if output["output_type"] == "stream":
        return _printed(joined(output["text"]))
    if output["output_type"] == "error":
        return _printed(f"{output['ename']}: {output['evalue']}")
    bundle = output.get("data", {})
    html = _cleaned(joined(bundle.get("text/html", "")))
    if re.sub(TAG, "", html).strip() or "<img" in html:
        return _with_pictures(_fitted(_with_formulas(html, definitions)), {})
    if "text/markdown" in bundle:
        return markdown_html(joined(bundle["text/markdown"]), definitions)
    if "text/latex" in bundle:
        latex = joined(bundle["text/latex"])[:LONGEST_MARKDOWN]
        return f"<p>{_with_formulas(escape(latex), definitions)}</p>"
    if address := _picture_address(bundle):
        return f'<img src="{address}" alt="A picture that this cell drew">'
    return _printed(joined(bundle.get("text/plain", "")))


def _with_pictures(html: str, bundles: dict[str, Any], keep_paths: bool = False) -> str:
    """Fills in each picture that is named by an attachment or a path, or else says that it is lacking."""

    def picture(tag: re.Match[str]) -> str:
        before, address, after = re.split(r'(?: src="([^"]*)"|(?=>$))', tag[0], maxsplit=1)
        name = unquote(unescape(address or "")).removeprefix("./")
        if name.startswith("data:") or (keep_paths and name and not name.startswith("attachment:")):
            return tag[0]
        if address := _picture_address(bundles.get(name.removeprefix("attachment:"), {})):
            return f'{before} src="{address}"{after}'
        return "<em>[A picture that is not stored in the notebook]</em>"

    return re.sub(TAG, lambda tag: picture(tag) if tag[0].startswith("<img") else tag[0], html)


def _printed(text: str) -> str:
    cut = f"\n[{len(text) - LONGEST_CODE:,} more characters]" if len(text) > LONGEST_CODE else ""
    return _plain(text[:LONGEST_CODE] + cut)


def _plain(text: str) -> str:
    return f"<pre>{escape(TERMINAL_COLORS.sub('', text))}</pre>"


def _picture_address(bundle: dict[str, Any]) -> str:
    for kind in PICTURES:
        if data := joined(bundle.get(kind, "")):
            if "<" in data:  # an SVG is stored as text
                data = base64.b64encode(data.encode()).decode()
            return f"data:{kind};base64,{re.sub(r'[^A-Za-z0-9+/=]', '', data)}"
    return ""


def _with_formulas(html: str, definitions: Definitions) -> str:
    def shown(found: re.Match[str]) -> str:
        return formula_html(found, definitions) if found["formula"] else "$"

    pieces = NOT_PROSE.split(html)
    for place in range(0, len(pieces), 2):
        text, end, parts = unescape(pieces[place]), 0, []
        for found in IN_TEXT.finditer(text):
            parts += [escape(text[end : found.start()]), shown(found)]
            end = found.end()
        pieces[place] = "".join(parts) + escape(text[end:])
    return "".join(pieces)


def _cleaned(html: str) -> str:
    """Headings are also moved down three levels, to sit under the page's own."""
    html = cleaned(html)
    return re.sub(r"<(/?)h([1-6])\b", lambda tag: f"<{tag[1]}h{min(int(tag[2]) + 3, 6)}", html)


def _fitted(html: str) -> str:
    """Gives each table its least width in characters, by which the style sheet sizes its type."""

    def with_width(table: re.Match[str]) -> str:
        rows = [re.split(r"</t[dh]>", row)[:-1] for row in table[1].split("</tr>")]
        words = [
            [max(map(len, re.split(r"\s|(?<=-)", re.sub(TAG, "", cell)))) for cell in row] for row in rows
        ]
        width = sum(max(column) + 2 for column in zip_longest(*words, fillvalue=0))
        return f'<table style="--characters: {width or 1}">{table[1]}'

    return re.sub(r'(?s)<table(?:[^>"]|"[^"]*")*>(.*?</table>)', with_width, html)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """The cleaner decides which addresses stay."""
        return True


_MARKDOWN = _Markdown("commonmark").enable(["table", "strikethrough"])
