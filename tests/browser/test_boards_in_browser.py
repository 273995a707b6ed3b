"""The boards and the stepper in real JupyterLab, played with a real mouse and keyboard."""

import re
import subprocess
import sys

import nbformat
import pytest

from autograder.authoring.variants.rules import variant_of
from board_programs import LINGO, MASTERMIND, SOLVERS
from browsing import PATIENCE, chromium_page, jupyterlab, look, open_notebook, run_command, wait_for_kernel
from classroom import cell, solved
from faulty_games import USE_UP
from game_variants import VARIANTS, games_course

SET_UP = f"""
import psutil
from pegboard import Limits, check, lingo_board, mastermind_board, step_through, watch

def rigged(board, secret):
    board._maker.secret = secret
    return board

patient = Limits(cpu=0)
{MASTERMIND}{LINGO}{SOLVERS}
"""
# Lists the pieces of a replay that have wrapped onto another line, or that stick out.
MISFITS = """(board) => {
  const box = (node) => node.getBoundingClientRect();
  const all = (selector) => [...board.querySelectorAll(selector)];
  return [
    ...all(".pb-slots").filter((node) => box(node).height > 1.5 * box(node.firstChild).height),
    ...all(".pb-key-pegs").filter((node) => box(node).top > box(node.previousSibling).bottom),
    ...all(".pb-row > *, .pb-transport > *, .pb-lane")
      .filter((node) => box(node).right > box(node.parentNode).right + 1),
  ].map((node) => node.className);
}"""
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def write_notebook(path, *cells):
    cells = [nbformat.v4.new_code_cell(source) for source in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=KERNEL), path)


def expect(locator):
    from playwright.sync_api import expect  # not at the top, so that its absence is a skip

    return expect(locator)


class Lab:
    """One open notebook, whose second cell each test fills and runs."""

    def __init__(self, page, url, folder):
        self.page, self.url, self.folder = page, url, folder
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self.requests.append(request.url))
        write_notebook(folder / "boards.ipynb", SET_UP, "", "# the last cell")
        open_notebook(page, url, "boards.ipynb")
        self.run(SET_UP, cell=0)

    def fill(self, source, cell=1):
        wait_for_kernel(self.page)
        self.page.evaluate(
            """([cell, source]) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = cell;
                notebook.activeCell.model.sharedModel.setSource(source);
                notebook.activeCell.model.outputs.clear();
            }""",
            [cell, source],
        )

    def run(self, source, cell=1):
        self.fill(source, cell)
        run_command(self.page, "notebook:run-cell")
        return self.page.locator(".jp-CodeCell").nth(cell).locator(".jp-OutputArea")

    def board(self, source):
        board = self.run(source).locator(".pb-board")
        board.locator(".pb-title").click()
        return board

    def type(self, text):
        self.page.keyboard.type(text)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


@pytest.fixture(scope="module")
def open_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boards")
    with chromium_page() as page, jupyterlab(folder) as url:
        yield Lab(page, url, folder)


@pytest.fixture
def lab(open_lab):
    """Whatever a test does, no board may throw an error or fetch from anywhere but the server."""
    yield open_lab
    assert [stack for stack in open_lab.errors if "blob:" in stack or "Stepper" in stack] == []
    assert [url for url in open_lab.requests if not url.startswith((open_lab.url, "blob:", "data:"))] == []


def click(board, *names):
    for name in names:
        board.get_by_role("button", name=name, exact=True).click()


def labels(locator):
    return locator.evaluate_all("nodes => nodes.map(node => node.getAttribute('aria-label'))")


def test_mastermind_by_mouse(lab):
    board = lab.board('rigged(mastermind_board(colors=6), "3104")')
    message = board.get_by_role("status")
    click(board, "0 (red)", "1 (orange)", "Enter")
    expect(message).to_have_text("A guess needs 4 pegs, and this has 2.")
    click(board, "5 (white)", "Delete", "3 (green)", "2 (yellow)", "Enter")
    expect(message).to_have_text("Guess 2 of 10")
    assert labels(board.locator(".pb-played .pb-key-pegs")) == ["1 red, 2 white"]
    assert [board.locator(f".pb-played .pb-{kind}").count() for kind in ("red", "white")] == [1, 2]
    click(board, "3 (green)", "1 (orange)", "0 (red)", "4 (blue)")
    lab.press("Enter")  # submits, and does not press the last peg again
    expect(message).to_have_text("You won in 2 turns!")
    expect(board.locator(".pb-shield .pb-peg")).to_have_text(list("3104"))
    click(board, "New game")
    expect(message).to_have_text("Guess 1 of 10")
    expect(board.locator(".pb-shield .pb-peg")).to_have_text(list("????"))


def test_mastermind_by_keyboard_up_to_the_guess_limit(lab):
    board = lab.board('rigged(mastermind_board(guesses=3), "3224")')
    lab.type("12x")
    expect(board.get_by_role("status")).to_have_text("“x” is not one of the keys 0 to 9.")
    lab.type("21")
    lab.page.get_by_text("# the last cell").click()  # clicking away is not a guess
    board.locator(".pb-title").click()
    lab.press("Backspace")
    lab.type("4\n2354\n5656\n")
    expect(board.get_by_role("status")).to_have_text("Out of guesses.")
    expect(board.locator(".pb-played .pb-slots")).to_have_text(["1224", "2354", "5656"])
    expect(board.locator(".pb-shield .pb-slots")).to_have_text("3224")
    lab.press("Tab", "Enter")  # New game
    expect(board.get_by_role("status")).to_have_text("Guess 1 of 3")


def test_a_long_code_keeps_its_reply_in_sight_in_a_narrow_window(lab):
    board = lab.board('rigged(mastermind_board(length=20), "0" * 20)')
    board.evaluate("node => node.style.maxWidth = '450px'")
    lab.type("01" * 10 + "\n")
    reply = board.get_by_role("img", name="10 red, 0 white").bounding_box()
    tray = board.locator(".pb-tray").bounding_box()
    assert reply["x"] + reply["width"] <= tray["x"] + tray["width"]


def test_lingo_by_keyboard_and_mouse(lab):
    board = lab.board('rigged(lingo_board(), "guava")')
    lab.type("ADDED\nxxzzb\n")  # to the notebook, these letters would add, cut and delete cells
    expect(board.get_by_role("status")).to_have_text("XXZZB is not in the word list.")
    expect(lab.page.locator(".jp-Cell")).to_have_count(3)
    lab.press("Escape")
    lab.type("curve\n")
    expect(board.get_by_role("status")).to_have_text("Guess 3 of 8")
    second_row = board.locator(".pb-played").nth(1).locator(".pb-tile")
    assert labels(second_row) == ["c absent", "u exact", "r absent", "v exact", "e absent"]
    shape = "node => getComputedStyle(node).borderRadius"
    misplaced, exact = (board.get_by_role("button", name=name) for name in ("a misplaced", "u exact"))
    assert misplaced.evaluate(shape) == "50%" != exact.evaluate(shape)
    click(board, "g", "u exact", "a misplaced", "v exact", "a misplaced", "Enter")
    expect(board.get_by_role("status")).to_have_text("You won in 3 turns!")


def test_typing_straight_after_shift_enter_reaches_the_board(lab):
    def shift_enter():
        lab.fill('rigged(lingo_board(), "guava")')
        lab.page.locator(".jp-CodeCell .cm-content").nth(1).click()
        lab.press("Shift+Enter")
        expect(board.get_by_role("status")).to_have_text("Guess 1 of 8")
        expect(last).to_be_focused()

    board, last = lab.page.locator(".pb-board"), lab.page.locator(".jp-Cell").nth(2)
    shift_enter()
    lab.type("added\n")  # to the notebook, these letters would add and delete cells
    expect(board.locator(".pb-played")).to_have_text("ADDED")
    expect(lab.page.locator(".jp-Cell")).to_have_count(3)
    shift_enter()
    lab.press("Enter", "End")  # someone who goes on to edit the next cell keeps their keys
    lab.type("s")
    expect(last).to_contain_text("# the last cells")
    lab.press("Backspace")


@pytest.mark.parametrize("width", [330, 520, 700])
def test_a_replay_fits_a_narrow_window(lab, width):
    board = lab.board("watch(every_code, every_code, secret=[0] * 7 + [3], colors=8, limits=patient)")
    board.evaluate("(node, width) => node.parentNode.style.width = `${width - 30}px`", width)
    misfits = board.evaluate(MISFITS)
    look(lab.page, f"replay-{width}")
    assert misfits == []


def test_jupyter_notebook_takes_no_guess_for_its_shortcuts(lab):
    write_notebook(lab.folder / "simple.ipynb", "import pegboard; pegboard.lingo_board(length=6)")
    with lab.page.context.browser.new_page() as page:
        page.set_default_timeout(PATIENCE * 1000)
        open_notebook(page, lab.url, "simple.ipynb", app="notebooks")
        run_command(page, "notebook:run-cell")
        page.locator(".pb-title").click()
        page.keyboard.type("addict\n")
        expect(page.locator(".pb-played")).to_have_text("ADDICT")
        expect(page.locator(".jp-Cell")).to_have_count(1)


def test_a_students_classes_play_and_reruns_leave_one_process(lab):
    for _ in range(2):
        lab.board("mastermind_board(MasterMind)")
    board = lab.board("mastermind_board(MasterMind)")
    expect(lab.run("len(psutil.Process().children())  # the last cell", cell=2)).to_contain_text("]:1")
    board.locator(".pb-title").click()
    lab.type("1221\n12ab\n")
    expect(board.get_by_role("status")).to_have_text("Four digits, please.")
    lab.press("Escape")
    lab.type("3224\n")
    expect(board.get_by_role("status")).to_have_text("You won in 2 turns!")
    expect(board.locator(".pb-transcript")).to_contain_text("You have 2 digits exactly correct")
    board = lab.board("lingo_board(Lingo)")
    lab.type("geese\nthose\n")
    expect(board.get_by_role("status")).to_have_text("You won in 2 turns!")


def test_what_a_class_prints_or_raises_stays_text(lab):
    markup = "<em>$x$ &amp; y</em>"
    board = lab.board(
        "class Marked:\n"
        "    def __init__(self, length): pass\n"
        f"    def play(self): input(); print('{markup}'); input(); raise ValueError('{markup}')\n"
        "mastermind_board(Marked)"
    )
    lab.type("\n")
    expect(board.get_by_role("status")).to_have_text(markup)
    lab.type("\n")
    expect(board.get_by_role("alert")).to_contain_text(f"Your code raised ValueError: {markup}")
    expect(board.locator(".pb-transcript")).to_contain_text(markup)
    assert board.locator("em").count() == 0


def test_a_self_check_lists_passes_and_failures_as_text(lab):
    source = MASTERMIND.replace("MasterMind", "Loud").replace("You won", "<em>$You$ won</em>")
    output = lab.run(source + 'check("mastermind-wording", Loud)')
    report = output.locator(".jp-RenderedHTMLCommon")
    expect(report).to_contain_text("Pass The prompt is worded exactly.")
    expect(report).to_contain_text("Fail The win is worded exactly.")
    expect(report).to_contain_text("<em>$You$ won</em>")
    assert output.locator("em, mjx-container").count() == 0


def model_answer(game, edits):
    source = cell(solved(f"01-games/{game}", {game: edits}), game)["source"]
    return "from pegboard import secret_words, words\n" + source.replace("class ", "class Own", 1)


def test_a_failing_check_opens_its_run_where_the_wrong_line_was_printed(lab):
    output = lab.run(
        model_answer("mastermind", {USE_UP: "pass"}) + '\ncheck("mastermind-scoring", OwnMasterMind)'
    )
    wrong = output.locator("pre").first.inner_text().split("actual:   '")[1].partition("\\n")[0]
    output.get_by_text("Step through this run").first.press("Enter")
    stepper = output.get_by_role("group", name="Stepper").first
    expect(stepper.get_by_role("status")).to_contain_text(wrong)
    expect(stepper.locator(".pb-ran")).to_contain_text("print(f")
    red, white = re.findall(r"\d+", wrong)
    assert labels(stepper.locator(".pb-row .pb-key-pegs"))[-1] == f"{red} red, {white} white"
    expect(output).to_contain_text("Not yet: ", use_inner_text=True)
    look(lab.page, "stepper-check")

    lab.press("ArrowLeft")
    assert labels(stepper.locator(".pb-row .pb-key-pegs"))[-1] is None
    expect(stepper.locator(".pb-changed th", has_text="misplaced")).to_be_visible()
    lab.press("ArrowUp")  # back over the call of score
    expect(stepper.locator(".pb-next-line")).to_contain_text("self.score(guess)")
    lab.press("ArrowRight", "d", "d")  # to the notebook, these letters would delete the cell
    expect(stepper.locator(".pb-calls")).to_have_text("play › score")
    expect(stepper.get_by_role("row", name="self.secret")).to_contain_text("str")
    stepper.get_by_role("slider").fill("0")
    expect(stepper.get_by_role("status")).to_contain_text("__init__ is called")
    expect(stepper.locator(".pb-row")).to_have_count(0)
    expect(lab.page.locator(".jp-Cell")).to_have_count(3)


def test_the_stepper_shows_a_lingo_board_and_a_players_board(lab):
    faulty = model_answer("lingo", {"unused.remove(guessed)": "pass"})
    output = lab.run(faulty + '\ncheck("lingo-scoring", OwnLingo)')
    output.get_by_text("Step through this run").first.click()
    expect(output.locator(".pb-row .pb-tile.pb-misplaced").last).to_be_visible()
    look(lab.page, "stepper-lingo")
    output = lab.run('check("first-consistent", every_code)')
    output.get_by_text("Step through this run").click()
    expect(output.locator(".pb-row .pb-slots")).to_have_text(["000", "001"])
    assert labels(output.locator(".pb-row .pb-key-pegs")) == ["1 red, 0 white", None]
    look(lab.page, "stepper-player")


def test_the_stepper_keeps_markup_as_text_and_survives_saving(lab):
    markup = "</script><em>$x$ &amp;</em>"
    output = lab.run(f"def shout(text):\n    print(text)\n    return text\nstep_through(shout, {markup!r})")
    expect(output.get_by_role("row", name="text")).to_contain_text(markup)
    assert output.locator("em, mjx-container").count() == 0
    run_command(lab.page, "docmanager:save")
    saved = nbformat.read(lab.folder / "boards.ipynb", 4)
    nbformat.write(saved, lab.folder / "reopened.ipynb")
    saved.cells[2].source += ", changed elsewhere, so that the notebook is not trusted"
    nbformat.write(saved, lab.folder / "untrusted.ipynb")
    with lab.page.context.browser.new_page() as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{lab.url}/notebooks/reopened.ipynb")
        page.get_by_role("group", name="Stepper").press("End")
        expect(page.locator(".pb-said")).to_contain_text(f"shout returns {markup!r}")
        expect(page.locator(".pb-screen")).to_have_text(markup)
        page.goto(f"{lab.url}/notebooks/untrusted.ipynb")
        untrusted = page.locator(".jp-CodeCell").nth(1).locator(".jp-OutputArea")
        expect(untrusted).to_contain_text(f"text = {markup!r}  (str)")
        expect(untrusted).to_contain_text("run this cell again")
        assert '"steps"' not in untrusted.inner_text()


def test_a_check_refuses_a_class_that_its_cell_no_longer_defines(lab):
    lab.run(MASTERMIND.replace("MasterMind", "OldName"))
    lab.run(MASTERMIND.replace("MasterMind", "Oldname"))
    output = lab.run('check("mastermind-turns", OldName)  # the last cell', cell=2)
    expect(output).to_contain_text("The cell that defined OldName no longer does: it now defines Oldname.")
    lab.run(MASTERMIND.replace("MasterMind", "OldName"))
    expect(lab.run('check("mastermind-turns", OldName)  # the last cell', cell=2)).to_contain_text("passed")
    lab.fill("# the last cell", cell=2)


def test_a_cell_that_sits_in_a_loop_says_where(lab):
    lab.run("import pegboard.watching_cells; pegboard.watching_cells.PATIENCE = 0.4")
    lab.fill("def stuck(i):\n    while i < 3:\n        j = i\nsum(stuck(i) for i in range(9))")
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    output = lab.page.locator(".jp-OutputArea").nth(1)
    expect(output).to_contain_text(
        "One call of stuck has been in this loop for 0.4 seconds:\n    while i < 3:"
    )
    run_command(lab.page, "notebook:interrupt-kernel")
    expect(output).to_contain_text("KeyboardInterrupt")
    lab.run("pegboard.watching_cells.PATIENCE = 8", cell=0)
    expect(lab.run("step_through(stuck, 1)", cell=2).locator(".pb-loop")).to_have_count(2)
    look(lab.page, "stepper-loop")
    lab.fill("# the last cell", cell=2)


def test_a_replay_steps_plays_and_rewinds(lab):
    board = lab.board("watch(consistent, every_code, secret=(2, 2, 2, 2), limits=patient)")
    short, long = (board.get_by_role("group", name=name) for name in ("consistent", "every_code"))
    position = board.get_by_role("status")
    expect(board.locator(".pb-result")).to_have_text(["Solved in 3 guesses", "Solved in 519 guesses"])
    assert (short.locator("canvas").count(), long.locator("canvas").count()) == (0, 2)
    click(board, "Rewind")
    expect(short.locator(".pb-result")).to_have_text("1,296 codes possible")
    click(board, "Step", "Step", "Step", "Back")
    expect(short.locator(".pb-played .pb-possible")).to_have_text(["625 left", "256 left"])
    expect(long.locator(".pb-played .pb-slots")).to_have_text(["0000", "0001"])
    lab.press("End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight")
    expect(position).to_have_text("517 / 519")
    click(board, "Play")
    expect(position).to_have_text("519 / 519")
    expect(board.get_by_role("button", name="Play")).to_be_visible()
    lab.press(" ")
    click(board, "Pause")
    expect(long.locator(".pb-result")).not_to_contain_text("Solved")
    long.locator(".pb-overview").click()
    assert 250 < int(position.inner_text().split()[0]) < 270


def test_a_secret_is_set_with_pegs(lab):
    board = lab.board("watch(consistent, unfinished, secret=(0, 0, 0, 0), limits=patient)")
    expect(board.get_by_role("group", name="unfinished")).to_contain_text("Your code is not finished")
    click(board, "Set a secret", "1 (orange)", "Crack it")
    expect(board.locator(".pb-problem")).to_contain_text("The secret does not fit")
    lab.type("111\n")
    expect(board.locator(".pb-shield .pb-slots")).to_have_text("1111")
    expect(board.locator(".pb-result").first).to_have_text("Solved in 2 guesses")  # it plays by itself


def test_a_wide_secret_is_set_as_numbers(lab):
    board = lab.board("watch(every_code, secret=[0] * 30, colors=40, limits=patient)")
    click(board, "Set a secret")
    board.get_by_role("textbox").fill("0 " * 28)
    lab.type("0 3\n")
    expect(board.locator(".pb-shield .pb-peg").last).to_have_text("3")
    lab.press("End")
    expect(board.locator(".pb-result")).to_have_text("Solved in 4 guesses")
    expect(board.locator(".pb-key-counts")).to_have_attribute("aria-label", "30 red, 0 white")
    assert board.locator(".pb-possible").count() == 0


def contrast(board):
    def luminance(style):
        rgb = board.evaluate(f"node => getComputedStyle(node).{style}.match(/\\d+/g).map(Number)")
        return sum(share * (part / 255) ** 2.2 for share, part in zip((0.21, 0.72, 0.07), rgb, strict=True))

    return (luminance("color") + 0.05) / (luminance("backgroundColor") + 0.05)


def test_the_board_follows_the_theme(lab):
    board = lab.board("lingo_board()")
    assert contrast(board) < 1 / 7
    run_command(lab.page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    assert contrast(board) > 7


def export(notebook, *options):
    command = [sys.executable, "-m", "nbconvert", "--to", "html", *options, str(notebook)]
    subprocess.run(command, check=True, capture_output=True)
    return notebook.with_suffix(".html").read_text(encoding="utf-8")


def test_the_saved_notebook_has_a_picture_of_the_game_so_far(lab):
    board = lab.board('rigged(lingo_board(), "guava")')
    picture = lab.page.locator(".jp-OutputArea img")
    expect(picture).to_be_attached()
    expect(picture).to_be_hidden()
    empty = picture.get_attribute("src")
    lab.type("suave\n")
    expect(board.get_by_role("status")).to_have_text("Guess 2 of 8")
    expect(picture).not_to_have_attribute("src", empty)
    run_command(lab.page, "docmanager:save")
    still = nbformat.read(lab.folder / "boards.ipynb", 4).cells[1].outputs[1].data
    assert "suave  -UAV-" in still["text/plain"]
    assert still["image/png"].strip() in export(lab.folder / "boards.ipynb")


def test_a_notebook_run_by_nbconvert_has_pictures_and_no_widgets(tmp_path):
    boards = "mastermind_board(MasterMind)", "lingo_board()", "watch(consistent, crashing)"
    write_notebook(tmp_path / "run.ipynb", SET_UP, *boards)
    html = export(tmp_path / "run.ipynb", "--execute")
    assert html.count('src="data:image/png;base64,') == 3
    assert "vnd.jupyter.widget" not in html and 'data-mime-type="application/vnd.jupyter.stderr"' not in html


@pytest.fixture
def lab_with_variant(lab, tmp_path):
    """The kernel finds a variant.json, as it would beside a lesson."""
    course = games_course(tmp_path / "course", VARIANTS["bulls and cows"] + "max_turns = 4")
    (tmp_path / "variant.json").write_bytes(variant_of(course))
    forget = "pegboard.variant.variant_file.cache_clear(); pegboard.wordlists.forget_words()"
    lab.run(f"import pegboard, sys; sys.path.append({str(tmp_path)!r}); {forget}")
    yield lab
    lab.run(f"sys.path.remove({str(tmp_path)!r}); {forget}")


def test_boards_follow_the_courses_variant(lab_with_variant):
    lab = lab_with_variant
    board = lab.board('rigged(mastermind_board(), "GACE")')
    lab.type("1")
    expect(board.get_by_role("status")).to_have_text("“1” is not one of the keys A to G.")
    lab.type("abcg\n")
    expect(board.locator(".pb-transcript")).to_contain_text("Code (4 letters)> ABCG\nCows: 2. Bulls: 1.")
    click(board, "G", "A", "C", "E", "Enter")
    expect(board.get_by_role("status")).to_have_text("Cracked after 2 tries.")
    look(lab.page, "variant-mastermind")

    board = lab.board('rigged(lingo_board(), "señor")')
    lab.type("raise\n")
    expect(board.get_by_role("status")).to_have_text("RAISE is not in the word list.")
    lab.press("Escape")
    click(board, "n", "i", "ñ", "o", "s", "Enter")
    expect(board.get_by_role("status")).to_have_text("Guess 2 of 4")
    expect(board.locator(".pb-transcript")).to_contain_text("Pista [--ÑOs]")
    look(lab.page, "variant-lingo")
