import json
import re
import tomllib

import pytest
from bs4 import BeautifulSoup

from autograder.commands.collect import collect
from autograder.commands.quiz import write_quiz
from autograder.commands.roster import import_roster
from autograder.course import UserError
from browsing import chromium_page
from classroom import ROOT, notebook, run, solved, write_files
from quiz_by_hand import code_of, is_right

DESIGNS = {
    name: tomllib.loads((ROOT / f"benchmarks/answers/{name}.toml").read_text("utf-8"))["honest"]
    for name in ("mastermind", "lingo", "search")
}
TEAM = ["model-1", "model-2", "model-3"]
TRAP = "</span><script>alert(1)</script>"


@pytest.fixture(scope="module")
def course(new_course, tmp_path_factory):
    course = new_course('[grading]\ncpu = 2\n[assignments."06-project"]\nteams = true\n')
    students = [*reversed(DESIGNS["lingo"]), *TEAM, "blank", "absent"]
    rows = [
        f"{each},{TRAP * (each == 'model-1')}{each},{'AB'[at % 2]},{'Red' * (each in TEAM)}"
        for at, each in enumerate(students)
    ]
    folder = write_files(
        tmp_path_factory.mktemp("roster"), {"a.csv": "\n".join(["id,name,section,team", *rows])}
    )
    import_roster(course, folder / "a.csv")
    return course


def quiz_on(course, assignment, files, folder, **options):
    """The report and the questions, each of which has been answered from its text alone."""
    collect(course, assignment, write_files(folder / "handins", files))
    report, went_well = write_quiz(course, assignment, folder / "quiz", **options)
    questions = json.loads((folder / "quiz/questions.json").read_text("utf-8"))
    assert went_well and all(len(each) >= 4 for each in questions.values())
    assert [each for sheet in questions.values() for each in sheet if not is_right(**each)] == []
    return report, questions


@pytest.fixture(scope="module")
def games(course, tmp_path_factory):
    files = {"blank/mastermind.ipynb": notebook("01-games/mastermind", "assignments")}
    for game in "mastermind", "lingo":
        files |= {
            f"{each}/{game}.ipynb": solved(f"01-games/{game}", {game: code})
            for each, code in DESIGNS[game].items()
        }
        files |= {f"{each}/{game}.ipynb": solved(f"01-games/{game}") for each in TEAM}
    folder = tmp_path_factory.mktemp("games")
    return folder / "quiz", *quiz_on(course, "01-games", files, folder)


def test_each_design_gets_questions_on_its_own_lines_in_the_rosters_order(games):
    _, report, questions = games
    assert list(questions) == [*reversed(DESIGNS["lingo"]), *TEAM]
    for student in DESIGNS["lingo"]:
        own = DESIGNS["mastermind"][student] + DESIGNS["lingo"][student]
        assert all(line.strip() in own for each in questions[student] for line in code_of(each["question"]))
    assert re.search("No sheet for blank: .* It is unfinished", report)
    assert "no hand-in of theirs counts: absent." in report


def test_the_independent_run_rejects_a_wrong_answer(games):
    asked = [each for sheet in games[2].values() for each in sheet]
    assert not any(is_right(each["question"], f"{each['answer']}, 1") for each in asked)


def test_the_same_code_gets_other_questions_and_a_second_run_the_same(course, games, tmp_path):
    _, _, questions = games
    assert len({each["question"] for student in TEAM for each in questions[student]}) >= 13
    done = run("pegboard", course, "quiz", "01-games", "--out", tmp_path, "--sample", "4", "--by", "Section")
    again = json.loads((tmp_path / "questions.json").read_text("utf-8"))
    assert done.returncode == 0 and len(again) + done.stdout.count("No sheet for") == 4
    assert again == {student: questions[student] for student in again}
    headings = BeautifulSoup((tmp_path / "sheets.html").read_text("utf-8"), "html.parser").select("h1 small")
    sections = [each.text[-1] for each in headings]
    assert sections == sorted(sections) and set(sections) <= {"A", "B"}


def test_a_sheet_is_one_page_with_no_answers_and_the_key_has_them_with_traces(games):
    out, _, questions = games
    with chromium_page() as page:
        page.goto((out / "sheets.html").as_uri())
        for paper in "A4", "Letter":
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == len(questions)
        assert page.locator("script, .answer, .trace").count() == 0 and TRAP in page.inner_text("body")
        page.goto((out / "key.html").as_uri())
        answers = [each["answer"] for sheet in questions.values() for each in sheet]
        assert page.locator(".answer").all_text_contents() == answers
        assert page.locator(".trace:has(li)").count() == len(answers)
        assert "blank" in page.inner_text(".left-out")


def test_the_designs_of_the_search_lesson(course, tmp_path):
    emptied = {
        cell["id"]: ""
        for cell in notebook("03-search/search")["cells"]
        if cell["id"].startswith("answer-") and cell["cell_type"] == "code"
    }
    files = {
        f"{student}/search.ipynb": solved("03-search/search", emptied | {"answer-partition": code})
        for student, code in DESIGNS["search"].items()
    }
    _, questions = quiz_on(
        course, "03-search", files | {"model-1/search.ipynb": solved("03-search/search")}, tmp_path
    )
    assert questions.keys() == {*DESIGNS["search"], "model-1"}


@pytest.mark.parametrize(
    "name", ["02-baselines/baselines", "04-scaling/scaling", "05-bias-learning/bias_learning"]
)
def test_the_model_answers(course, tmp_path, name):
    assignment, stem = name.split("/")
    assert list(quiz_on(course, assignment, {f"model-1/{stem}.ipynb": solved(name)}, tmp_path)[1]) == [
        "model-1"
    ]


def test_each_member_of_a_team_gets_questions_of_their_own(course, tmp_path):
    _, questions = quiz_on(
        course, "06-project", {"model-2/player.ipynb": solved("06-project/player")}, tmp_path
    )
    asked = [each["question"] for student in TEAM for each in questions[student]]
    assert len(set(asked)) == len(asked)


def test_a_slip_in_the_command_is_named(course, games, new_course, tmp_path):
    for arguments, words in [
        ((course, "01-games", tmp_path, "room"), "no roster had a column 'room'"),
        ((course, "01-games", tmp_path, None, 0), "at least 1"),
        ((course, "01-games", games[0] / "key.html"), "is a file"),
        ((course, "07-nothing", tmp_path), "there is no assignment"),
        ((new_course(), "01-games", tmp_path), "no hand-ins"),
    ]:
        with pytest.raises(UserError, match=words):
            write_quiz(*arguments)
