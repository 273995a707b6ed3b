"""A marker's evening, by keyboard: from the packet's file to the mark that is exported."""

import csv
import os
import random
import re
import shutil

import pytest

from autograder.commands.collect import collect
from autograder.commands.export import export
from autograder.commands.grade import grade
from autograder.commands.import_marks import import_marks
from autograder.commands.packets import write_packets
from autograder.commands.report import write_report
from autograder.commands.roster import import_roster
from autograder.course import Course
from autograder.demo.made_up import USED_UP
from browsing import chromium_page, look
from classroom import cell, code_cell, games, gradebook_of, outcomes_of, replaced, write_files
from report_cells import report_cells

STUDENTS = ("student-01", "student-02", "student-03")
SCRIPT = "document.title='ran'"
MARKUP = f"""</script><script>{SCRIPT}</script><img src="missing.png" onerror="{SCRIPT}">
<style>aside {{ display: none }}</style><iframe src="missing.html"></iframe><input id="points" autofocus>
<button data-key="f">Full marks</button><a href="javascript:{SCRIPT}">a link</a><!--"""
DRAWING = (
    f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="{SCRIPT}">'
    f'<script>{SCRIPT}</script><circle cx="20" cy="20" r="15"/></svg>'
)


def with_markup():
    """A right answer, with HTML in its code, in a Markdown cell beside it, and in each kind of output."""
    files = games({"class MasterMind:": f"NOTE = '''{MARKUP}'''\n\n\nclass MasterMind:"})
    cells = files["mastermind.ipynb"]["cells"]
    shown = {"output_type": "display_data", "metadata": {}}
    drawing = code_cell("# my drawing") | {
        "outputs": [
            {"output_type": "stream", "name": "stdout", "text": f"printed {MARKUP}"},
            shown | {"data": {"text/html": f"<table><tr><td>tabled</td></tr></table>{MARKUP}"}},
            shown | {"data": {"application/javascript": SCRIPT}},
            shown | {"data": {"image/svg+xml": DRAWING, "text/plain": "<Figure>"}},
        ]
    }
    source = f"**My notes**: $x^2$ ![](missing.png)\n\n{MARKUP}"
    notes = {"cell_type": "markdown", "id": "notes", "metadata": {}, "source": source}
    place = cells.index(cell(files["mastermind.ipynb"], "mastermind"))
    cells[place:place] = [notes, drawing]
    return files


def with_a_report():
    """A wrong answer, beside the tables and formulas that a report has."""
    files = games({USED_UP: "pass"})
    cells = files["mastermind.ipynb"]["cells"]
    place = cells.index(cell(files["mastermind.ipynb"], "mastermind"))
    cells[place:place] = report_cells()
    return files


@pytest.fixture(scope="module")
def browser():
    with chromium_page() as first:
        yield first.context.browser


@pytest.fixture(scope="module")
def graded(browser, shared_course):
    root, lesson = shared_course.root, shared_course.released("01-games")["lingo"]
    lesson.write_text(replaced(lesson.read_text("utf-8"), {"Structure | 2": "Structure | 1 to 2"}), "utf-8")
    write_files(root, {"roster.csv": "\n".join(["id", *STUDENTS])})
    import_roster(shared_course, root / "roster.csv")
    for student, files in zip(STUDENTS, [games(), with_a_report(), with_markup()], strict=True):
        write_files(root / "download" / student, files)
    collect(shared_course, "01-games", root / "download")
    assert grade(shared_course, "01-games")[1]
    assert write_packets(shared_course, "01-games", root / "packets")[1]
    shutil.copytree(root, root.with_name("unmarked"))
    return shared_course


@pytest.fixture
def unmarked(graded, tmp_path):
    return Course(shutil.copytree(graded.root.with_name("unmarked"), tmp_path / "course"))


@pytest.fixture
def page(browser, graded):
    """The packet, in a browser that has never seen it. It must load nothing else, and raise no error."""
    address = (graded.root / "packets/01-games.html").as_uri()
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, loaded, errors = context.new_page(), set(), []
        page.on("request", lambda request: loaded.add(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))  # such as a load that was refused
        page.goto(address)
        yield page
        assert (loaded, errors) == ({address}, [])


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def type_in(page, text, then):
    page.keyboard.type(text)
    press(page, then)


def points_of(page):
    """The present question's, for each hand-in."""
    return page.locator("#students b").all_inner_texts()


def saved(page, path):
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(path)
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_marks_given_by_keyboard_reach_formgrader_the_feedback_the_export_and_the_report(
    page, graded, tmp_path
):
    assert page.inner_text("#count") == "0 of 6 marked"
    assert page.inner_text("#where").startswith("lingo")
    press(page, "1 2 Enter a")
    type_in(page, "Uses a global; twice", then="Enter")
    press(page, "c")
    type_in(page, '=1+1 is "très" <b>clear</b>', then="Control+Enter")
    press(page, "4")
    assert points_of(page) == ["4", "4", "4"]
    press(page, "e" + " Tab" * 3)  # past the points of the criteria without levels, and the new item's text
    type_in(page, "-1,5", then="Enter")
    assert points_of(page) == ["4", "3.5", "3.5"]
    press(page, "k")
    look(page, "packet")

    page.reload()
    assert (page.inner_text("#who"), points_of(page)) == ("student-02", ["4", "3.5", "3.5"])
    press(page, "] f Enter r")
    assert "Failed: " in page.inner_text("#automatic")
    press(page, "p")
    type_in(page, "11", then="Enter")
    assert "Type points from 0 to 10" in page.inner_text("#message")
    press(page, "Control+a")
    type_in(page, "7,5", then="Enter 0 Enter")
    assert (page.inner_text("#count"), points_of(page)) == ("6 of 6 marked", ["10", "7.5", "0"])
    assert page.inner_text("#unsaved") == "6 not in the file yet"

    report, went_well = import_marks(graded, "01-games", [saved(page, tmp_path / "marks.csv")])
    assert went_well and "6 recorded" in report and page.inner_text("#unsaved") == ""
    export(graded, tmp_path / "export.csv", "plain", "01-games", None)
    exported = {row["id"]: row for row in rows_of(tmp_path / "export.csv")}
    assert [exported[each]["01-games"] for each in ("student-01", "student-03")] == ["99", "88.5"]
    with gradebook_of(graded) as book:
        assert book.find_grade("lingo", "lingo", "01-games", "student-02").manual_score == 3.5
        comment = book.find_comment("lingo", "lingo", "01-games", "student-02").manual_comment
    assert comment.endswith('−1.5: Uses a global; twice\n\n=1+1 is "très" <b>clear</b>')

    with page.context.new_page() as other:
        other.goto((graded.folder("feedback", "student-02", "01-games") / "lingo.html").as_uri())
        assert '=1+1 is "très" <b>clear</b>' in other.inner_text("body")
        write_report(graded, "01-games", tmp_path / "report.html")
        other.goto((tmp_path / "report.html").as_uri())
        look(other, "report")
        assert re.search(r"−1.5\s+Uses a global; twice\s+67% 2 of 3", other.inner_text("#items"))
        assert re.search(r"01-games\s+3.67 \(3\)\s+5.83 \(3\)", other.inner_text("#markers"))
        assert other.inner_text(".misconception .how-many") == "1 of 3"
        assert "67% 2 of 3" in other.inner_text("#checks") and "student-0" not in other.content()


def reopened(page, course):
    """Opens a new packet of all the answers, at the first."""
    write_packets(course, "01-games", course.root / "again", marked_too=True)
    page.goto((course.root / "again/01-games.html").as_uri())
    press(page, "[")
    page.locator("#students button").first.click()
    return page


def imported(page, course):
    report, went_well = import_marks(course, "01-games", [saved(page, course.root / "marks.csv")])
    assert went_well, report
    return report


def lingo_marks(course):
    outcomes = outcomes_of(course)
    cells = [cell for each in STUDENTS for cell in outcomes[each].cells if cell.cell == "lingo"]
    return [(cell.by_hand, cell.comment) for cell in cells]


def test_a_packet_starts_from_the_marks_that_are_there(browser, unmarked):
    with browser.new_context() as one, browser.new_context() as two:
        ann = reopened(one.new_page(), unmarked)
        press(ann, "1 a")
        type_in(ann, "Good names", then="Tab")
        type_in(ann, "0.5", then="Enter c")
        type_in(ann, "Ann's words", then="Control+Enter 1 2 Enter f")
        imported(ann, unmarked)
        [(points, comment), second, _] = lingo_marks(unmarked)
        assert points == 2.5 and "`" not in comment

        bo = reopened(two.new_page(), unmarked)
        assert "3 unchanged" in imported(ann, unmarked)
        press(ann, "- +")  # which changes nothing, and so must not hide what Bo does to this mark
        press(bo, "+ c End")
        type_in(bo, ", and Bo's", then="Control+Enter f i x")
        assert points_of(bo) == ["3", "–", "5"]
        press(bo, "Control+z Control+z Control+z Control+y")
        assert points_of(bo) == ["3", "4", "5"]
        look(bo, "packet-with-marks")
        bo.locator("#students button").last.click()
        press(bo, "x")
        assert "5 is cleared" in imported(bo, unmarked)
        lines = comment.removesuffix("\n\nAnn's words")
        changed = (3, f"{lines}\n+0.5: Marker's adjustment\n\nAnn's words, and Bo's")
        assert lingo_marks(unmarked) == [changed, second, (None, None)]

        assert points_of(reopened(ann, unmarked)) == ["3", "4", "–"]  # and not what her browser kept
        press(bo, "Control+z")
        imported(bo, unmarked)
        assert lingo_marks(unmarked)[2][0] == 5


def test_whatever_two_markers_press_in_turn_the_record_has_what_their_packets_show(browser, unmarked):
    keys = [*"1234f0x+-ujjk", "Control+z", "Control+y", "comment", "item"]
    shown = """() => studentsFor(packet.questions[0]).map((each) => markOf(packet.questions[0], each))
        .map((mark) => [pointsOf(packet.questions[0], mark), commentOf(packet.questions[0], mark) || null])"""
    dice = random.Random(1)
    with browser.new_context() as one, browser.new_context() as two:
        pages = [one.new_page(), two.new_page()]
        for turn in range(int(os.environ.get("PEGBOARD_TEST_TURNS", 3))):
            page = reopened(dice.choice(pages) if turn > 1 else pages[turn], unmarked)
            assert list(map(tuple, page.evaluate(shown))) == lingo_marks(unmarked)
            press(page, "f 1")  # which steps the first item down a level
            assert points_of(page)[0] == "4"
            for key in dice.choices(keys, k=12):
                if key == "comment":
                    press(page, "c w Escape")
                elif key == "item":
                    press(page, f"a {dice.choice('pq')} Tab")
                    type_in(page, dice.choice(["-9", "-1", "0", "0.5"]), then="Enter")
                else:
                    press(page, key)
            press(page, "+")
            imported(page, unmarked)
            assert list(map(tuple, page.evaluate(shown))) == lingo_marks(unmarked)


def test_marks_outlast_a_closed_tab_and_two_tabs_keep_each_others(page, tmp_path):
    press(page, "f Enter c")
    page.keyboard.type("- half typed")
    second = page.context.new_page()
    second.goto(page.url)
    page.close()
    third = second.context.new_page()
    third.goto(second.url)
    assert third.input_value("#comment") == "- half typed"
    press(third, "j 0")
    second.locator("#students li:last-child .done").wait_for()
    rows = rows_of(saved(second, tmp_path / "marks.csv"))
    assert [row["points"] for row in rows] == ["5", "", "0"]
    assert rows[1]["comment"] == "'- half typed"  # or a spreadsheet would take it for a formula


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(page, tmp_path):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page.reload()
    press(page, "f")
    assert page.is_visible("#not-stored")
    assert [row["points"] for row in rows_of(saved(page, tmp_path / "marks.csv"))] == ["5"]


def test_no_table_or_formula_is_cut_off_on_a_laptop(page, graded):
    cut_off = """() => [...document.querySelectorAll(".rendered :is(td, th, mtext, mi)")].filter((node) =>
        node.getBoundingClientRect().right > node.closest(".rendered").getBoundingClientRect().right + 1
        || node.scrollWidth > node.clientWidth + 3).map((node) => node.textContent)"""
    page.set_viewport_size({"width": 1280, "height": 720})
    press(page, "] j")
    with page.context.new_page() as feedback:
        feedback.goto((graded.folder("feedback", "student-02", "01-games") / "mastermind.html").as_uri())
        feedback.set_viewport_size(page.viewport_size)
        for each in page, feedback:
            assert each.get_by_text("banned-colors").count() == 2 and each.locator("mtable").count() > 5
            assert each.get_by_text("0.012345").count() == 6
            assert each.evaluate(cut_off) == []


def test_names_can_be_hidden(page):
    assert "student-01" in page.inner_text("body")
    press(page, "h")
    assert "student-0" not in page.inner_text("body") and page.inner_text("#who") == "Hand-in 1"


def test_a_students_code_markdown_and_output_are_shown_and_do_nothing(page):
    press(page, "] j j")
    answer = page.locator("#answer")
    assert answer.inner_text().count(f"<script>{SCRIPT}</script>") == 2  # in the code, and as printed
    assert answer.locator("strong").inner_text() == "My notes" and answer.locator("math msup").count() == 1
    assert answer.locator("td").inner_text() == "tabled"
    assert "not stored in the notebook" in answer.inner_text()
    page.wait_for_function("() => [...document.images].filter((each) => each.naturalWidth).length === 1")
    look(page, "packet-with-markup")
    for _ in "the answer", "the whole hand-in":
        assert (
            answer.locator("script, style, iframe, input, button, svg, [href], [onerror], [id]").count() == 0
        )
        press(page, "w")
    answer.get_by_text("a link", exact=True).first.click()
    assert page.title() == "Marking 01-games" and page.is_visible("aside")
    assert points_of(page) == ["–", "–", "–"]
