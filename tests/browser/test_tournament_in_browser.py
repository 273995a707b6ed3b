"""The tournament notebook in real JupyterLab. PEGBOARD_SCREENSHOTS names a folder for pictures."""

import json
import re

import pytest

from browsing import chromium_page, jupyterlab, look, open_notebook, run_command
from classroom import cell, write_files


@pytest.fixture(scope="module")
def lab(shared_course):
    with chromium_page(1400, 1000) as page, jupyterlab(shared_course.root) as url:
        yield page, url


def run_cell(page, book, cell_id):
    """Start a cell, and give its element."""
    index = book["cells"].index(cell(book, cell_id))
    page.evaluate("index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index)
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")
    return element_of(page, book, cell_id)


def element_of(page, book, cell_id):
    return page.locator(".jp-Notebook .jp-Cell").nth(book["cells"].index(cell(book, cell_id)))


def test_the_notebook_can_be_interrupted_opens_the_stage_and_shows_no_result_unasked(lab, shared_course):
    from playwright.sync_api import expect

    page, url = lab
    player = """import itertools, time
from pegboard import mm_score
def solve(colors, length, chooser):
    {}
    for code in itertools.product(colors, repeat=length):
        mm_score(code)
"""
    firsts = {"Red Pegs": "time.sleep(0.2)", "$Blue$ <i>Pegs": "mm_score([1] * length)", "Green Pegs": "pass"}
    write_files(
        shared_course.root / "course/entries",
        {f"{name}.py": player.format(first) for name, first in firsts.items()},
    )
    settings = """[tournament]
challenges = ["fixed", "scalability"]
fixed = { pegs = 2, colors = 3, codes = 20 }
scalability = { sizes = ["3x3"], codes = 1, to_pass = 1 }
live = { finalists = 3, fixed_codes = 2, sizes = ["3x3"] }
"""
    book = json.loads((shared_course.root / "course/tournament.ipynb").read_bytes())
    cell(book, "event")["source"] = "".join(cell(book, "event")["source"]).replace(
        '"trial"', '"final", "entries"'
    )
    write_files(shared_course.root / "course", {"course.toml": settings, "tournament.ipynb": book})
    open_notebook(page, url, "course/tournament.ipynb")
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    full = element_of(page, book, "full")
    expect(full).to_contain_text(re.compile(r"[1-9]\d* games so far"))
    expect(full.locator(".standings")).to_be_hidden()
    full.get_by_text("The standings so far").click()
    expect(full.locator(".standings .status")).not_to_have_text(full.locator(".status").inner_text())
    expect(full.locator(".standings")).to_be_visible()  # it has changed, and is still open
    expect(full).to_contain_text(re.compile(r"Entry \d\s*([1-9]|1\d) of ([1-9]|1\d)\D"))
    look(page, "tournament-under-way")
    run_command(page, "notebook:interrupt-kernel")
    expect(full).to_contain_text("Stopped. What has been played is saved")
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    expect(full).not_to_contain_text("Traceback")
    for later in "live", "replay", "notes", "penalties", "marks":
        expect(element_of(page, book, later).locator(".jp-OutputArea-output")).to_have_count(0)

    expect(run_cell(page, book, "full")).to_contain_text("by the sum of the ranks")
    expect(full).not_to_contain_text("Pegs")
    live = run_cell(page, book, "live")
    with page.context.expect_page() as opened:
        live.get_by_role("link", name="Open the stage").click()
    stage = opened.value
    expect(stage.locator("main")).to_contain_text("the finalists")
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    look(page, "tournament-link")
    stage.reload()
    expect(stage.locator("main")).to_contain_text("the finalists")
    stage.keyboard.press("c")
    with stage.expect_response(lambda reply: reply.request.method == "POST"):
        stage.get_by_role("button", name="The podium").click()
    expect(stage.locator(".pb-podium")).to_contain_text("$Blue$ <i>Pegs")

    run_command(page, "notebook:run-all-cells")  # as on the day, after this rehearsal
    expect(full).to_contain_text("Red Pegs")
    expect(stage.locator("main")).to_contain_text("the finalists")
    stage.close()
    replay, notes = element_of(page, book, "replay"), element_of(page, book, "notes")
    expect(replay.get_by_role("button", name="Show the replay")).to_be_visible()
    expect(element_of(page, book, "marks")).to_contain_text("'Red Pegs' is named after no team")
    outputs = page.locator(".jp-Notebook .jp-Cell-outputArea")
    assert not re.search("Pegs|reports go to", "".join(outputs.all_inner_texts()))
    assert outputs.locator("img").count() == 0
    look(page, "tournament-run-all")
    notes.get_by_text("click to open").click()
    expect(notes.get_by_text("the teams' reports go to")).to_be_visible()
    replay.get_by_role("button", name="Show the replay").click()
    expect(replay.get_by_role("slider")).to_be_visible()
    expect(replay.locator("img")).to_be_hidden()
    look(page, "tournament-replay")
    full.get_by_text("click to open").click()
    expect(full.get_by_text("Red Pegs").first).to_be_visible()
