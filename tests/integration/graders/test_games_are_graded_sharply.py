"""Each classic mistake costs the marks of its own part alone, and graders and self-checks name it."""

import pytest

from classroom import feedback, lost, mark
from faulty_games import LINGO, MASTERMIND, STATUS, USE_UP
from verdicts import expect_caught


@pytest.mark.parametrize(
    ("game", "edits", "part", "words"),
    [
        pytest.param(game, *case, id=f"{game}: {name}")
        for game, cases in [("mastermind", MASTERMIND), ("lingo", LINGO)]
        for name, case in cases.items()
    ],
)
def test_a_mistake_costs_its_own_part(shared_course, game, edits, part, words):
    expect_caught(shared_course, f"01-games/{game}", {game: edits}, [f"{game}-{part}"], words)


# These hide what another part has to see, so that part can't earn its marks either.
SPREADING = {
    "no f before the status": ("mastermind", {STATUS: STATUS[1:]}, "wording scoring", "Put an f before"),
    "no f before the win": ("mastermind", {'f"You won': '"You won'}, "wording turns bad-guesses", "Put an f"),
    "the status is not printed": (
        "mastermind",
        {f"print({STATUS})": "pass"},
        "wording scoring",
        "must be printed",
    ),
    "int(input()), with its error caught": (
        "mastermind",
        {".strip()": "\n            guess = str(int(guess)) if guess.isdigit() else guess"},
        "scoring secrets",
        "do not pass it to int()",
    ),
}


@pytest.mark.parametrize("name", SPREADING)
def test_a_mistake_that_reaches_further_spares_the_rest(shared_course, name):
    game, edits, parts, words = SPREADING[name]
    cells = [f"{game}-{part}" for part in parts.split()]
    record = expect_caught(shared_course, f"01-games/{game}", {game: edits}, cells, words)
    assert [each.message for each in record.outcomes if not each.passed and words not in each.message] == []


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({f"print({STATUS})": f"return {STATUS}"}, "Use print"),
        ({"input(f": "str(int(input(f", ".strip()": "))"}, "int()"),
    ],
)
def test_every_failure_names_the_one_cause(shared_course, edits, words):
    record = mark(shared_course, "01-games/mastermind", {"mastermind": edits})
    messages = [each.message for each in record.outcomes if not each.passed]
    assert messages and [message for message in messages if words not in message] == []


def test_a_game_that_refuses_every_guess_earns_only_the_prompts_marks(shared_course, monkeypatch):
    monkeypatch.setattr("pegboard.games.tester.BLIND_GUESSES", 100)  # no number of them would win
    record = mark(shared_course, "01-games/lingo", {"lingo": {"len(guess) != self.length": "True"}})
    assert sum(score or 0 for score in record.scores.values()) == 1


def test_a_slip_in_the_prompt_costs_the_prompts_marks_alone(shared_course):
    record = mark(shared_course, "01-games/mastermind", {"mastermind": {"Enter a": "Enter an"}})
    assert lost(record) == {"mastermind-wording": 3}


@pytest.mark.parametrize("game", ["mastermind", "lingo"])
def test_a_crash_in_the_last_line_costs_only_what_that_line_shows(shared_course, game):
    edits = {'f"You won in {turns} turns!"': '"You won in " + turns + " turns!"'}
    record = mark(shared_course, f"01-games/{game}", {game: edits})
    assert sum(lost(record).values()) == {"mastermind": 10, "lingo": 4}[game], feedback(record)
    assert "TypeError" in feedback(record)


def test_the_librarys_scoring_earns_nothing(shared_course):
    edits = {"class MasterMind:": "from pegboard import score\nclass MasterMind:"}
    edits |= {"self.score(guess)": "score(guess, self.secret)"}
    record = mark(shared_course, "01-games/mastermind", {"mastermind": edits})
    assert record.scores["mastermind-scoring"] == 0
    assert "write your own" in feedback(record)


def test_feedback_shows_the_game_and_the_line_but_no_seed(shared_course):
    record = mark(shared_course, "01-games/mastermind", {"mastermind": {USE_UP: "pass"}})
    text = feedback(record)
    for part in "Enter a sequence of 4 numbers: ", "The first line that differs", "expected: ", "actual:   ":
        assert part in text
    assert shared_course.seed_for("graders 01-games mastermind")[:12] not in text
    grader = (shared_course.graders("01-games") / "mastermind.py").read_text("utf-8")
    checks = [line.strip() for line in grader.splitlines() if "expect" in line]
    assert checks and not [line for line in checks if line in text]
    assert mark(shared_course, "01-games/mastermind", {"mastermind": {USE_UP: "pass"}}) == record
