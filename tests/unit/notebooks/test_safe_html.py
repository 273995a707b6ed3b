"""What a saved cell looks like on a page. The expected values are what JupyterLab shows."""

import pytest
from bs4 import BeautifulSoup

from autograder.notebooks.reading import safe_output
from autograder.notebooks.safe_html import (
    markdown_html,
    output_html,
    plain_text,
    source_html,
    tex_definitions,
)
from report_cells import report_cells


def texts(html, selector):
    return [each.get_text().strip() for each in BeautifulSoup(html, "html.parser").select(selector)]


def test_every_formula_of_a_report_is_drawn():
    cells = [cell for cell in report_cells() if cell["cell_type"] == "markdown"]
    pages = [source_html(cell, tex_definitions(cells)) for cell in cells]
    assert [len(texts(each, "math")) for each in pages] == [0, 2, 1, 3, 1, 1, 1, 1, 1, 4, 1, 2, 1]
    assert texts("".join(pages), "merror") == ["\\nosuch"]
    assert not any("&" in text for text in texts("".join(pages), "math"))
    assert texts(pages[1], "td")[:6] == ["Knuth", "O(|S|2)", "slow", "Rao", "O(p)", ""]
    assert len(texts(pages[2], "mtr")) == 2 and texts(pages[3], "em") == []
    assert texts(pages[10], "p")[:2] == ["It costs $5 or $6.", "One $ alone."]
    assert texts(pages[10], "code") == ["$HOME and $PATH", "price = '$1 and $2'"]


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\begin{cases} a & b \\[4pt] c & d \end{cases}", "{abcd\u2063"),
        (r"\begin{aligned} a \\ [b] \end{aligned}", "a[b]"),
        (r"\left< a \right> \color{#f00}{b} \textcolor{darkgreen}{c}", "⟨a⟩bc"),
        (r"\require{cancel} \smash{a} \hfill \scriptsize \mathclap{b} \dotsc", "ab..."),
    ],
)
def test_what_only_adjusts_a_formulas_look_is_not_shown_as_text(tex, shown):
    assert texts(markdown_html(f"$${tex}$$"), "math") == [shown]


def test_a_progress_bar_shows_its_last_state():
    printed = {"output_type": "stream", "text": ["10%\r50%", "\r100%\r\n", "mean 7.1\r"]}
    assert safe_output(printed)["text"] == "100%\nmean 7.1"


def test_each_kind_of_display_is_kept_and_drawn():
    outputs = [each for cell in report_cells() for each in cell.get("outputs", [])]
    markdown, math, latex, html, inline_svg, svg, data, table = (
        output_html(safe_output(each)) for each in outputs
    )
    assert texts(markdown, "strong, math") == ["Mean:", "O(p)"]
    assert texts(math, "mfrac") == ["1n"] and len(texts(latex, "math")) == 2
    assert texts(html, "h6, math") == ["Our results", "2σ"]
    assert all(each.startswith('<img src="data:image/svg+xml') for each in (inline_svg, svg))
    assert '"mean": 7.1' in texts(data, "pre")[0] and texts(table, "td")[0] == "sampler"


def test_an_output_that_needs_a_script_says_so():
    bundle = {"application/javascript": "x()", "text/plain": "<IPython.core.display.Javascript object>"}
    assert "needs a script" in output_html(safe_output({"data": bundle}))


@pytest.mark.parametrize(
    "source",
    [
        '<a href="http://a/$x$" title=\'$" onclick="x()$\'>a</a>',
        '![$"><script>x()</script>$](data:image/png;base64,AAAA)',
        "$\\text{<script>x()</script>}$ $\\eqref{a}$ $<img src=a onerror=x()>^$",
        "@@0@@ @@@7@@@ $a$ <pre>$<script>$</pre>\n\n    $<script>x()</script>$",
        '<p style="position: fixed; background-color: url(a.png); background: url(a.png)">a</p>',
    ],
)
def test_a_formula_is_no_way_around_the_cleaning(source):
    html = markdown_html(source)
    assert not texts(html, "script, [onclick], [onerror], math a, [style*=fixed], [style*=url]")


def test_a_long_report_in_one_cell_is_still_drawn():
    assert len(texts(markdown_html("A *line* of the report, with $x$.\n\n" * 1000), "math")) == 1000


def test_plain_text_has_no_markup():
    assert plain_text("Uses `a < b` and **`__init__`**") == "Uses a < b and __init__"
