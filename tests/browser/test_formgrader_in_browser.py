"""Formgrader tells the same story as the export. PEGBOARD_SCREENSHOTS names a folder for pictures."""

import json
import shutil

import pytest

from autograder.commands.collect import collect
from autograder.commands.grade import grade
from autograder.commands.import_marks import import_marks
from autograder.lms.tables import write_table
from browsing import chromium_page, jupyterlab, look, wait_for_formgrader
from classroom import (
    cell,
    code_cell,
    gradebook_of,
    mark_by_hand,
    notebook,
    outcomes_of,
    standing,
    write_files,
)
from downloads import SETTINGS, set_teams, version

playwright = pytest.importorskip("playwright.sync_api", reason="browser test: playwright is not installed")
expect = playwright.expect

TEAMS = {"red-1": "Red <b>Pegs", "red-2": "Red <b>Pegs", "late": "", "broken": "", "absent": ""}
TEAM = "team-red-b-pegs"


def work(sender, label, time):
    files = {f"{game}.ipynb": version(label, game) for game in ("lingo", "mastermind")} | {
        "timestamp.txt": time
    }
    return {f"{sender}/{name}": content for name, content in files.items()}


@pytest.fixture(scope="module")
def course(new_course, tmp_path_factory):
    course = new_course(SETTINGS + "teams = true\n")
    set_teams(course, course.root, **TEAMS)
    files = work("red-1", "one", "2027-06-01 09:00") | work("late", "one", "2027-06-02 09:00")
    collect(
        course, "01-games", write_files(tmp_path_factory.mktemp("in"), files | {"broken/lingo.ipynb": "{]"})
    )
    grade(course, "01-games")
    mark_by_hand(course, "late", 10)
    return course


@pytest.fixture(scope="module")
def formgrader(course):
    """Opens one of Formgrader's pages, and waits until its script has drawn it."""
    with chromium_page(1400, 800) as page, jupyterlab(course.root) as url:
        errors, loaded = [], []
        page.on("request", lambda request: loaded.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))

        def opened(path):
            page.goto(f"{url}/formgrader/{path}")
            wait_for_formgrader(page)
            return page

        yield opened
        assert errors == [] and all(each.startswith((url, "data:")) for each in loaded)


def row(page, text):
    return page.locator("#main-table tr").filter(has=page.get_by_text(text, exact=True))


def marking_page(formgrader, course, party):
    with gradebook_of(course) as book:
        return formgrader(f"submissions/{book.find_submission_notebook('mastermind', '01-games', party).id}/")


def test_the_list_of_submissions_has_penalties_causes_members_and_the_missing(formgrader):
    page = formgrader("manage_submissions/01-games")
    expect(row(page, "late").locator(".score")).to_contain_text("85.5 / 100")
    expect(row(page, "late").locator(".score")).to_contain_text("95 before the penalty1 day late, less 10%")
    expect(row(page, "broken").locator(".status")).to_have_text("needs attention")
    expect(row(page, "broken").locator(".score")).to_contain_text("`pegboard correct 01-games broken FILE`")
    expect(row(page, "broken").locator(".score")).not_to_contain_text("0 / 100")
    expect(row(page, "absent").locator(".status")).to_have_text("missing")
    expect(row(page, TEAM).locator(".student-name")).to_have_text("Red <b>Pegs (red-1, red-2)")
    expect(page.locator("#main-table")).not_to_contain_text("None")
    look(page, "formgrader-submissions")


def test_every_other_total_has_the_real_state_beside_it(formgrader):
    page = formgrader("manage_students")
    expect(row(page, "late").locator(".score")).to_contain_text("01-games: 85.5 / 100, 1 day late")
    expect(row(page, "red-2").locator(".score")).to_contain_text("85 / 100, as Red <b>Pegs")
    expect(row(page, "red-2").locator(".name")).to_have_text("red-2")
    look(page, "formgrader-students")
    page = formgrader("manage_students/red-2")
    expect(row(page, "01-games").locator(".score")).to_contain_text("85 / 100")
    expect(row(page, "01-games")).not_to_contain_text("no submission")
    look(page, "formgrader-team-mate")
    page.get_by_role("link", name="01-games").click()
    expect(row(page, "lingo").locator(".score")).to_contain_text("Whole assignment: 85 / 100")
    page = formgrader("gradebook")
    expect(row(page, "01-games").locator(".score")).to_have_text(
        "85.17 / 1003 graded, 1 missing, 1 needs attention"
    )
    page = formgrader("gradebook/01-games")
    expect(page.locator("#main-table tr")).to_have_count(2)
    expect(page.locator("#pegboard-note")).to_contain_text("before late penalties")
    page = formgrader("gradebook/01-games/lingo")
    expect(page.locator("#main-table")).to_contain_text("Whole assignment: 85.5 / 100")
    expect(page.locator("#main-table")).to_contain_text("Whole assignment: No mark: needs attention")
    expect(page.locator("#main-table")).to_contain_text("`pegboard correct 01-games ID FILE`")
    look(page, "formgrader-notebook")


def test_a_name_is_honoured_and_a_due_date_says_where_it_is_set(formgrader, course):
    page = formgrader("manage_students")
    row(page, "late").locator(".edit a").click()
    expect(page.locator(".modal.in")).to_be_visible()
    page.locator("input.modal-first-name").fill("Student")
    with page.expect_response(lambda reply: reply.request.method == "PUT"):
        page.locator("button.save").click()
    assert outcomes_of(course)["late"].name == "Student"
    expect(row(page, TEAM).locator(".edit")).to_have_text("Set by `pegboard roster`")
    page = formgrader("manage_assignments")
    row(page, "01-games").locator(".edit a").click()
    expect(page.locator(".modal.in")).to_contain_text("Due dates are set in course/course.toml.")
    expect(page.locator("input.modal-duedate")).to_be_disabled()
    look(page, "formgrader-due-date")


def test_points_are_saved_as_typed_or_refused_and_a_packets_lines_follow_them(formgrader, course, tmp_path):
    lines = "4 of 4: Design\n4 of 4: Names\n0 of 2: Comments"
    row = ["late", "mastermind", 8, lines, "Design (4)\nNames (4)", "b1-1"]
    write_table(tmp_path / "marks.csv", [["id", "cell", "points", "comment", "items", "saved"], row])
    import_marks(course, "01-games", [tmp_path / "marks.csv"])
    page = marking_page(formgrader, course, "late")
    points = page.locator("input.score#mastermind")
    for text in "75", "-1", "seven", "7,5":
        points.select_text()
        points.press_sequentially(text)
        points.press("Tab")
        if text != "7,5":
            expect(page.locator(".pegboard-refusal")).to_contain_text(f"{text} was NOT saved")
            expect(points).to_have_value("8")
            look(page, "formgrader-refusal")
    expect(page.locator("#mastermind-comment")).to_have_value(f"{lines}\n−0.5: Marker's adjustment")
    expect(page.locator("#pegboard-outcome")).to_contain_text("92.5 before the penalty")
    expect(page.locator(".pegboard-refusal")).to_have_count(0)


def test_marks_for_other_work_are_resolved_and_a_page_left_open_saves_nothing(formgrader, course, tmp_path):
    page = marking_page(formgrader, course, TEAM)
    page.locator("input#mastermind_extra_credit").fill("2")
    page.locator("input#mastermind_extra_credit").press("Tab")
    expect(page.locator("#pegboard-outcome")).to_contain_text("87 / 100")
    expect(page.locator("#pegboard-outcome .name-shown")).to_be_hidden()
    page.locator("input.score#mastermind").fill("6")
    page.locator("input.score#mastermind").press("Tab")
    expect(page.locator("#pegboard-outcome")).to_contain_text("93 / 100")

    collect(course, "01-games", write_files(tmp_path, work("red-2", "two", "2027-06-01 10:00")))
    page.locator("input.score#mastermind").fill("1")
    page.locator("input.score#mastermind").press("Tab")
    expect(page.locator("#pegboard-warning")).to_contain_text("NOT saved")

    page = formgrader("manage_submissions/01-games")
    row(page, TEAM).locator(".autograde a").click()
    expect(page.locator(".modal.in")).to_contain_text("Successfully autograded")
    expect(row(page, TEAM).locator(".score")).to_contain_text("were given for another hand-in")
    page = marking_page(formgrader, course, TEAM)
    expect(page.locator("#pegboard-outcome")).to_contain_text("needs attention")
    look(page, "formgrader-review")
    page.get_by_role("button", name="Resolve").click()
    expect(page.locator("#pegboard-outcome")).to_contain_text("93 / 100")
    assert standing(course)["red-1"] == 93


def test_feedback_is_the_exports_and_work_from_an_lms_breaks_no_release(formgrader, course):
    folder = course.folder("feedback", "late", "01-games")
    outcomes_of(course)
    exported = (folder / "lingo.html").read_bytes()
    page = formgrader("manage_assignments")
    shutil.rmtree(folder)
    row(page, "01-games").locator(".generate-feedback a").click()
    expect(page.locator(".modal.in")).to_contain_text("Successfully generated")
    assert (folder / "lingo.html").read_bytes() == exported
    page = formgrader("manage_assignments")
    row(page, "01-games").locator(".release-feedback a").click()
    expect(page.locator(".modal.in")).to_contain_text("Nothing was released")
    expect(page.locator(".modal.in")).not_to_contain_text("Success")
    expect(page.locator(".modal.in")).to_contain_text("submitted nothing through the exchange")


def test_a_generate_that_is_refused_leaves_the_students_version(formgrader, course):
    released = course.released("01-games")["lingo"].read_bytes()
    book = notebook("01-games/lingo", "source")
    role = cell(book, "lingo-bad-guesses")["metadata"]["nbgrader"] | {"grade_id": "new"}
    book["cells"].append(code_cell("pass") | {"metadata": {"nbgrader": role}})
    (course.root / "source/01-games/lingo.ipynb").write_text(json.dumps(book), encoding="utf-8")
    page = formgrader("manage_assignments")
    row(page, "01-games").locator(".assign a").click()
    expect(page.locator(".modal.in")).to_contain_text("there are submissions associated")
    assert course.released("01-games")["lingo"].read_bytes() == released
