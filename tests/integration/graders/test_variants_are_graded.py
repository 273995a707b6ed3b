"""Under a course's own rules, right answers keep their marks and each mistake costs its own part alone.

To save time, every second answer is tried, each under one variant. PEGBOARD_ALL_VARIANTS=1 tries them all
under every variant.
"""

import json
import os
import random
import re
from itertools import cycle, product

import pytest

import faulty_games
import right_games
from autograder.authoring.variants.examples import as_code
from autograder.grading.marking import mark_notebook
from autograder.notebooks.released import read_lesson
from classroom import cell, feedback, hand_in, lost, notebook, replaced, run
from game_variants import VARIANTS, built_games_course, games_course
from pegboard.checks import SEED, self_check
from pegboard.checks.subject import Subject
from pegboard.games.variants import specs_in, with_variant
from pegboard.running.program import from_cells

TRY_ALL = bool(os.environ.get("PEGBOARD_ALL_VARIANTS"))
LIMITED = ["few turns", "many symbols"]
CLASSES = {"mastermind": "MasterMind", "lingo": "Lingo"}
PARTS = ["wording", "scoring", "turns", "bad-guesses", "lengths", "secrets"]


class Lesson:
    """One game of a built course."""

    def __init__(self, course, game):
        self.course, self.game, self.folder = course, game, course.root / "solutions/01-games"
        self.spec = specs_in((self.folder / "variant.json").read_bytes())[game]
        self.model = cell(self.answered(None), game)["source"]

    def answered(self, source):
        book = read_lesson(self.folder / f"{self.game}.ipynb")
        if source:
            cell(book, self.game)["source"] = source
        return book

    def edited(self, edits):
        """The model answer with edits that were written for the default game's."""
        default = cell(notebook(f"01-games/{self.game}"), self.game)["source"]
        swaps = {}
        for pattern in [
            r'"".join\(random.*',
            r"input\(.*?\)(?=\.strip)",
            r"(?<=elif ).*(?=:\n.*print)",
            r"(?<=self.score\(guess\)\n {12}print\().*(?=\))",
            r"(?<=\n {8}print\().*(?=\))",
            r"A guess must.*\.",
            r"A guess may.*\.",
        ]:
            if found := re.search(pattern, default):
                swaps[found[0]] = re.search(pattern, self.model)[0]
        swaps["0123456789"] = getattr(self.spec, "symbols", "")

        def swapped(text):
            return re.sub("|".join(map(re.escape, swaps)), lambda found: swaps[found[0]], text)

        return replaced(self.model, {swapped(old): swapped(new) for old, new in edits.items()})

    def graded(self, source, files=None):
        files = {f"{self.game}.ipynb": self.answered(source), **(files or {})}
        return mark_notebook(hand_in(self.course, "student-01", files), self.game)[1]

    def failed_self_checks(self, source, parts):
        cells = [cell(self.answered(source), "set-up")["source"], source]
        program = with_variant(from_cells(cells, CLASSES[self.game], self.folder), self.folder)
        with Subject(program, SEED) as subject:
            reports = {part: self_check(f"{self.game}-{part}", subject) for part in parts}
        return {
            part: report.failures()
            for part, report in reports.items()
            if not all(each.passed for each in report.outcomes)
        }

    def expect_caught(self, source, part, words):
        record = self.graded(source)
        assert list(lost(record)) == [f"{self.game}-{part}"], feedback(record)
        assert words in feedback(record)
        assert words in self.failed_self_checks(source, [part])[part]


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    courses = {
        name: built_games_course(tmp_path_factory.mktemp("games"), VARIANTS[name]) for name in VARIANTS
    }
    return lambda variant, game: Lesson(courses[variant], game)


def spread(cases, variants=tuple(VARIANTS)):
    """Each (game, name) with the variants that it is tried under."""
    if TRY_ALL:
        return [(variant, *case) for case in cases for variant in variants]
    return [(variant, *case) for case, variant in zip(cases[::2], cycle(variants))]


def named(game, *names):
    return [(game, name) for name in names]


@pytest.mark.parametrize("game", CLASSES)
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_model_answer_earns_everything_and_replays_the_lessons_game(
    lesson, variant, game, capsys, monkeypatch
):
    built = lesson(variant, game)
    record = built.graded(built.model)
    assert lost(record) == {}, feedback(record)
    if TRY_ALL or variant == "few turns":
        assert built.failed_self_checks(built.model, PARTS) == {}

    book, prompt = built.answered(None), built.spec.prompt(built.spec.usual_length)
    transcript = cell(book, "specification")["source"].split("```\n")[1]
    guesses = [line.removeprefix(prompt) for line in transcript.splitlines()[::2]]

    def typed(shown):
        print(shown + guesses[0])
        return guesses.pop(0)

    monkeypatch.setattr("builtins.input", typed)
    namespace = {"__name__": "lesson", "random": random}
    if game == "lingo":
        namespace |= {"words": built.spec.words, "secret_words": built.spec.secret_words}
    for cell_id in game, "main", "replay":
        exec(cell(book, cell_id)["source"], namespace)
    assert capsys.readouterr().out == transcript


RIGHT = {"mastermind": right_games.MASTERMIND, "lingo": right_games.LINGO}
RIGHT_CASES = named(
    "mastermind",
    "drawn after the first guess",
    "a source that nothing can seed",
    "messages that sound like a status or a win",
    "a bare except around the input",
    "drawn in play",
    "seeded from the clock",
) + named("lingo", "a source that nothing can seed", "a message between rules", "a shuffled list")


@pytest.mark.parametrize(("variant", "game", "name"), spread(RIGHT_CASES))
def test_a_right_answer_earns_everything(lesson, variant, game, name):
    built, edits = lesson(variant, game), RIGHT[game][name]
    if not built.spec.repeats and "random.choice" in edits:
        edits = {"random.sample": edits["random.choice"].replace(".choice", ".sample")}
    record = built.graded(built.edited(edits))
    assert lost(record) == {}, feedback(record)


FAULTY = {"mastermind": faulty_games.MASTERMIND, "lingo": faulty_games.LINGO}
FAULTY_CASES = named(
    "mastermind",
    "a digit matches twice",
    "exact digits count again",
    "a bad guess crashes",
    "letters are scored",
    "the numbers swapped",
    "a status in other words",
    "one vague message",
    "counts that are never reset",
    "a greeting",
    "long guesses are scored",
    "a seed left in",
    "anywhere in the secret",
) + named("lingo", "a letter matches twice", "one pass", "from right to left", "any letters are a word")


@pytest.mark.parametrize(("variant", "game", "name"), spread(FAULTY_CASES))
def test_a_classic_mistake_costs_its_own_part(lesson, variant, game, name):
    built, (edits, part, words) = lesson(variant, game), FAULTY[game][name]
    built.expect_caught(built.edited(edits), part, words)


def lose_line(built):
    return as_code(built.spec.lose_line, secret="self.secret")


# Each gives the edits for a lesson, the part that they cost, and words that the feedback must hold.
WITH_THE_LIMIT = {
    "no limit": lambda built: ({"if turns ==": "if -turns =="}, "turns", "the last one"),
    "a turn too few": lambda built: ({"if turns ==": "if turns + 1 =="}, "turns", "The game ended after"),
    "a win on the last turn loses": lambda built: (
        {"while guess != self.secret:": f"while guess != self.secret or turns == {built.spec.max_turns}:"},
        "turns",
        "on the last turn wins",
    ),
    "the loss in other words": lambda built: (
        {lose_line(built): '"The computer won."'},
        "wording",
        "expected: ",
    ),
    "bad guesses use turns up": lambda built: (
        {
            "self.length = length": "self.length, self.typed = length, 0",
            "while True:": "while True:\n            self.typed += 1",
            "if turns ==": "if self.typed >=",
        },
        "bad-guesses",
        "A bad guess is not a turn",
    ),
}


@pytest.mark.parametrize(("variant", "game", "name"), spread(list(product(CLASSES, WITH_THE_LIMIT)), LIMITED))
def test_a_mistake_with_the_limit_costs_its_own_part(lesson, variant, game, name):
    built = lesson(variant, game)
    edits, part, words = WITH_THE_LIMIT[name](built)
    built.expect_caught(replaced(built.model, edits), part, words)


WITH_THE_RULES = {
    "repeats in the secret": (
        "bulls and cows",
        {'sample("ABCDEFG", ': 'choices("ABCDEFG", k='},
        "secrets",
        "twice",
    ),
    "a sorted secret": (
        "bulls and cows",
        {'random.sample("ABCDEFG", length)': 'sorted(random.sample("ABCDEFG", length))'},
        "secrets",
        "letter number 1 of the secret was never E",
    ),
    "any letter is taken": (
        "bulls and cows",
        {'not in "ABCDEFG"': 'not in "ABCDEFGH"'},
        "bad-guesses",
        "H' is a bad",
    ),
    "the two labels change places": (
        "bulls and cows",
        {"Cows: {misplaced}. Bulls: {exact}.": "Bulls: {exact}. Cows: {misplaced}."},
        "wording",
        "worded as in",
    ),
    "good grammar": (
        "bulls and cows",
        {"{turns} tries": "{turns} {'try' if turns == 1 else 'tries'}"},
        "wording",
        '"1 tries"',
    ),
    "any digit is taken": (
        "few turns",
        {'not in "123456"': 'not in "1234567"'},
        "bad-guesses",
        "7' is a bad",
    ),
    "a fixed number in the prompt": (
        "few turns",
        {"Type {self.length}": "Type 4"},
        "lengths",
        "the length that was passed",
    ),
    "a slip in the win": ("few turns", {"Correct! ": "Correct: "}, "wording", "expected: 'Correct! "),
    "a symbol is never drawn": (
        "many symbols",
        {'choice("0123456789ABCDEF': 'choice("0123456789ABCDE'},
        "secrets",
        "never F",
    ),
}


@pytest.mark.parametrize("name", list(WITH_THE_RULES)[:: 1 if TRY_ALL else 2])
def test_a_mistake_with_the_courses_rules_costs_its_own_part(lesson, name):
    variant, edits, part, words = WITH_THE_RULES[name]
    built = lesson(variant, "mastermind")
    built.expect_caught(replaced(built.model, edits), part, words)


def test_the_public_answer_will_not_do_even_with_its_own_variant_file(lesson):
    built = lesson("bulls and cows", "mastermind")
    public = cell(notebook("01-games/mastermind"), "mastermind")["source"] + '\nRULES = "variant.json"'
    record = built.graded(public, {"variant.json": json.dumps({"mastermind": {}, "lingo": {}})})
    assert sum(lost(record).values()) >= 55


def test_the_variant_file_is_not_taken_for_a_lost_notebook(lesson):
    built = lesson("bulls and cows", "lingo")
    files = {"variant.json": (built.folder / "variant.json").read_bytes()}
    _, record = mark_notebook(hand_in(built.course, "student-02", files), "lingo")
    assert (record.problem, record.notes) == (None, ["lingo.ipynb was not handed in."])


def test_nbgraders_own_command_generates_the_variant(tmp_path):
    course = games_course(tmp_path, VARIANTS["bulls and cows"])
    done = run("nbgrader", course, "generate_assignment", "01-games")
    assert done.returncode == 0, done.stderr
    assert "Code (4 letters)> " in (tmp_path / "assignments/01-games/mastermind.ipynb").read_text()
    assert (tmp_path / "assignments/01-games/variant.json").is_file()


def test_a_game_with_a_limit_that_cannot_be_replayed_gets_no_mark(lesson):
    built = lesson("few turns", "mastermind")
    source = replaced(
        built.model, {"random.choice": 'random.Random(open("/dev/urandom", "rb").read(8)).choice'}
    )
    assert "two different games" in built.graded(source).problem
    assert "the random module" in built.failed_self_checks(source, ["wording"])["wording"]


def test_a_grader_of_the_default_game_gives_no_mark_under_a_variant(lesson):
    built = lesson("bulls and cows", "lingo")
    grader = built.course.graders("01-games") / "lingo.py"
    text = grader.read_text()
    grader.write_text(
        replaced(text, {'.game("lingo")': ".tester(LINGO)"}) + "from pegboard.games.specs import LINGO\n"
    )
    try:
        assert "by the course's rules, write `.game(NAME)`" in built.graded(built.model).problem
    finally:
        grader.write_text(text)
