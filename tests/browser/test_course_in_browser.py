"""A student and an instructor in real JupyterLab. PEGBOARD_SCREENSHOTS names a folder for pictures."""

import getpass
import json
import re

import pytest

from browsing import (
    answer_prompt,
    chromium_page,
    jupyterlab,
    look,
    open_notebook,
    run_command,
    wait_for_file,
    wait_for_formgrader,
    wait_for_kernel,
)
from classroom import cell, games, gradebook_of, notebook, write_files
from pegboard.plain_errors import INTERRUPTED


@pytest.fixture(scope="module")
def lab(shared_course):
    with chromium_page(1400, 1000) as page, jupyterlab(shared_course.root) as url:
        yield page, url


def run_cell(page, book, cell_id):
    """Start a cell once the kernel is free, and give its element."""
    wait_for_kernel(page)
    index = book["cells"].index(cell(book, cell_id))
    page.evaluate("index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index)
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")
    return page.locator(".jp-Notebook .jp-Cell").nth(index)


def edit_cell(page, book, cell_id, source):
    page.evaluate(
        "([at, text]) => jupyterapp.shell.currentWidget.model.cells.get(at).sharedModel.setSource(text)",
        [book["cells"].index(cell(book, cell_id)), source],
    )


def test_the_first_five_minutes(lab, shared_course):
    from playwright.sync_api import expect

    page, url = lab
    book = notebook("01-games/mastermind", "assignments")
    write_files(shared_course.root, {"fresh.ipynb": book})
    open_notebook(page, url, "fresh.ipynb")
    errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    expect(errors).to_have_text(
        re.compile(r"^Not started yet: MasterMind.__init__ .* run this one again.\s*$", re.S)
    )
    look(page, "not-started")
    expect(run_cell(page, book, "mastermind-turns")).to_contain_text("Not started yet: __init__")

    hint = page.get_by_text("Hint 1", exact=True)
    expect(page.get_by_text("Hint 2", exact=True)).to_be_hidden()
    hint.click()
    page.get_by_text("Hint 2", exact=True).click()
    expect(page.get_by_text("Yes: remove one 2.")).to_be_visible()
    expect(page.get_by_text("Keep the guess as the string")).to_be_hidden()
    look(page, "hints")

    answer = cell(notebook("01-games/mastermind"), "mastermind")["source"]
    endless = answer.replace("turns = 1", "while True: pass")
    for broken in (
        answer.replace("def play(self):", "def play(self)"),
        answer.replace("    def score", "   def score"),
    ):
        edit_cell(page, book, "mastermind", endless)
        run_cell(page, book, "mastermind")
        edit_cell(page, book, "mastermind", broken)
        run_cell(page, book, "mastermind")
        run_command(page, "notebook:clear-all-cell-outputs")
        expect(run_cell(page, book, "mastermind-turns")).to_contain_text("defines MasterMind did not run")

    sign = shared_course.root / "running.txt"  # which the game writes, once the check is under way
    edit_cell(
        page,
        book,
        "mastermind",
        endless.replace(
            "while True: pass", f"open({str(sign)!r}, 'w'); __import__('threading').Event().wait()"
        ),
    )
    run_cell(page, book, "mastermind")
    checked = run_cell(page, book, "mastermind-wording")
    wait_for_file(sign)
    run_command(page, "notebook:interrupt-kernel")
    expect(checked.locator(".jp-OutputArea-output")).to_have_text(INTERRUPTED)

    run_command(page, "docmanager:save")
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown() }")
    open_notebook(page, url, "fresh.ipynb")
    expect(run_cell(page, book, "first-board").locator(".pb-board")).to_be_visible()


def test_main_plays_the_lessons_game_and_the_self_checks_see_the_latest_answer(lab, shared_course):
    from playwright.sync_api import expect

    page, url = lab
    book = games({"unused.remove(guess[place])": "pass"})["mastermind.ipynb"]
    write_files(shared_course.root, {"mine.ipynb": book})
    open_notebook(page, url, "mine.ipynb")
    look(page, "lesson")
    for name in "set-up", "mastermind":
        run_cell(page, book, name)
    checked = run_cell(page, book, "mastermind-scoring")
    expect(checked).to_contain_text("was counted twice")
    checked.scroll_into_view_if_needed()
    look(page, "self-check")

    edit_cell(page, book, "mastermind", cell(notebook("01-games/mastermind"), "mastermind")["source"])
    run_cell(page, book, "mastermind")
    expect(run_cell(page, book, "mastermind-scoring")).to_contain_text("4 of 4 checks passed")

    game = run_cell(page, book, "main")
    expect(game).to_contain_text("Enter a sequence of 4 numbers:")
    run_command(page, "notebook:interrupt-kernel")
    expect(game).to_contain_text(INTERRUPTED)
    game = run_cell(page, book, "replay")
    for guess in "1221", "2354", "12", "3224":
        answer_prompt(game, guess)
    expect(game).to_contain_text("You have 1 digits exactly correct and another 2 in the wrong place.")
    expect(game).to_contain_text("You won in 3 turns!")
    look(page, "main")


def test_an_assignment_goes_round_through_the_tabs(lab, shared_course):
    from playwright.sync_api import expect

    (page, url), student = lab, getpass.getuser()

    def formgrader(path=""):
        page.goto(f"{url}/formgrader/{path}")
        wait_for_formgrader(page)

    def click(row, column, done):
        page.locator("tr", has_text=row).locator(f"td.{column} a").click()
        expect(page.locator(".modal.in")).to_contain_text(done)

    def assignment_list():
        page.goto(f"{url}/lab?reset")
        page.wait_for_function("window.jupyterapp?.commands.hasCommand('nbgrader:open-assignment-list')")
        page.evaluate("() => jupyterapp.restored.then(() => null)")
        run_command(page, "nbgrader:open-assignment-list")

    formgrader()
    click("01-games", "release", "Successfully released")
    assignment_list()
    page.get_by_role("button", name="Fetch", exact=True).click()
    expect(page.get_by_role("button", name="Submit")).to_be_visible()
    fetched = shared_course.state / "fetched/01-games"
    assert json.loads((fetched / "lingo.ipynb").read_bytes())["cells"]
    write_files(fetched, games({"unused.remove(guess[place])": "pass"}))
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_role("button", name="Fetch Feedback")).to_be_visible()
    look(page, "assignment-list")

    formgrader()
    click("01-games", "collect", "Successfully collected")
    formgrader("manage_submissions/01-games")
    click(student, "autograde", "Successfully autograded")
    with gradebook_of(shared_course) as book:
        assert book.find_submission("01-games", student).score == 77
        pages = {each.name: each.id for each in book.find_submission("01-games", student).notebooks}

    for game, points in ("lingo", "4"), ("mastermind", "8"):
        formgrader(f"submissions/{pages[game]}/")
        with page.expect_response(lambda reply: reply.request.method == "PUT" and "/grade/" in reply.url):
            page.locator(f"input.score#{game}").fill(points)
            page.locator(f"input.score#{game}").press("Tab")
    look(page, "formgrader")
    formgrader()
    click("01-games", "generate-feedback", "Successfully generated")
    formgrader()
    look(page, "formgrader-assignments")
    click("01-games", "release-feedback", "Successfully released")

    assignment_list()
    page.get_by_role("button", name="Fetch Feedback").click()
    expect(page.get_by_text("view feedback")).to_be_visible()
    [feedback] = fetched.glob("feedback/*/mastermind.html")
    page.goto(feedback.as_uri())
    expect(page.locator("body")).to_contain_text("89 of 100")
    expect(page.locator("body")).to_contain_text("was counted twice")
    look(page, "feedback-top")
    page.get_by_text("was counted twice").first.scroll_into_view_if_needed()
    look(page, "feedback")
