"""Which variants of the games are refused, how word lists are read, and what the lessons then say."""

import json
import random
import re
import tomllib

import pytest

from autograder.authoring.variants.lessons import find_passage, passages, vary_masters
from autograder.authoring.variants.rules import variant_of
from autograder.course import UserError
from classroom import ROOT, cell, notebook, replaced, write_files
from game_variants import games_course
from pegboard import secret_words, words
from pegboard.games.specs import LINGO, MASTERMIND, has_repeats
from pegboard.games.variants import specs_in

WORDS = secret_words(5)[::50]
OWN_WORDS = '[games.lingo]\nwords = "course/words.txt"'


def lingo_with(folder, listed, settings=OWN_WORDS):
    course = games_course(folder, settings)
    write_files(folder, {"course/words.txt": listed})
    return specs_in(variant_of(course))["lingo"]


@pytest.mark.parametrize(
    ("game", "settings", "reason"),
    [
        ("mastermind", 'symbols = "AB"', "symbols: a game needs at least 3"),
        ("mastermind", 'symbols = "ABCA"', "A is there twice"),
        ("mastermind", 'symbols = "A, B, C"', "',' can't be a symbol"),
        ("mastermind", 'symbols = "ABCabc"', "the same case"),
        ("mastermind", 'symbols = "ABC"\nrepeats = false', "can't make a secret of 4"),
        ("mastermind", 'symbols = "ABCD"\nrepeats = false', "longer ones could not be graded"),
        ("mastermind", 'symbols = "ABC"', "almost every secret"),
        ("mastermind", 'status = "{exact} right"', "status: it needs {misplaced}"),
        ("mastermind", 'status = "{exact}{misplaced}"', "would run into"),
        ("mastermind", 'status = "{bulls} {cows}"', "{bulls} can't be filled in"),
        ("mastermind", 'status = "{exact:2} {misplaced}"', "just so"),
        ("mastermind", 'prompt = "{secret}? "', "{secret} can't be filled in"),
        ("mastermind", 'prompt = "Guess {length: "', "a brace without its partner"),
        ("mastermind", 'prompt = ""', "it is empty"),
        ("mastermind", 'prompt = "Guess:\\n"', "must be one line"),
        ("mastermind", 'win = "Well done!"', "win: it needs {turns}"),
        ("mastermind", 'win = "Won in {turns} "', "could not see the space"),
        ("mastermind", 'lose = "Bad luck."', "without max_turns"),
        ("mastermind", "max_turns = 2", "from 4 to 100"),
        ("mastermind", "length = 40", "length"),
        ("mastermind", "colours = 6", "colours"),
        ("lingo", 'max_turns = 6\nwin = "Turns: {turns}"\nlose = "Turns: {turns}"', "for another line"),
        ("lingo", 'status = "x{marks}"', "would run into"),
        ("lingo", 'words = "nowhere.txt"', "there is no file nowhere.txt"),
    ],
)
def test_an_unsound_variant_is_refused_with_the_reason(tmp_path, game, settings, reason):
    with pytest.raises(UserError, match=f"(?s)games.{game}.*{re.escape(reason)}"):
        variant_of(games_course(tmp_path, f"[games.{game}]\n{settings}"))


@pytest.mark.parametrize(
    ("listed", "reason"),
    [
        (WORDS[:19], "has 19 words of 5 letters"),
        (["apple", "ice cream", *WORDS], "line 2 of course/words.txt, 'ice cream'"),
        (["große", *WORDS], "no capital letter of its own"),
        ([word for word in WORDS if not has_repeats(word)], "too few secrets"),
        ([word for word in secret_words(5) if has_repeats(word)], "almost every word"),
        ([], "has 0 words"),
    ],
)
def test_an_unsound_word_list_is_refused_with_the_reason(tmp_path, listed, reason):
    with pytest.raises(UserError, match=reason):
        lingo_with(tmp_path, "\n".join(listed))


@pytest.mark.parametrize(
    "saved",
    [
        lambda lines: "\r\n".join(["", *lines, "", ""]).upper().encode("utf-8-sig"),
        lambda lines: "\n".join(["Words", *lines]).encode("utf-16"),
        lambda lines: "".join(f'"{line}";\n' for line in lines * 2).encode("cp1252"),
        lambda lines: " \n".join(lines).replace("ñ", "n\N{COMBINING TILDE}"),
    ],
)
def test_a_word_list_is_read_however_it_was_saved(tmp_path, saved):
    listed = ["señor", *WORDS]
    spec = lingo_with(tmp_path, saved(listed))
    assert spec.words(5) == spec.secret_words(5) == tuple(sorted(listed))


def test_own_secrets_keep_the_kits_guesses_and_unused_words_are_named(tmp_path, capsys):
    listed = "\n".join(["cat", "dogs", "zzzzz", *WORDS])
    spec = lingo_with(tmp_path, listed, OWN_WORDS.replace("words =", "secret_words ="))
    assert set(spec.words(5)) == {"zzzzz", *words(5)}
    assert spec.secret_words(5) == (*WORDS, "zzzzz")
    assert spec.secret_words(4) == secret_words(4)
    assert "2 of your words, such as cat, are not used" in capsys.readouterr().err


def test_the_manuals_defaults_are_the_default_games(tmp_path):
    manual, settings = (ROOT / "docs/variants.md").read_text(), ""
    for game in "mastermind", "lingo":
        tables = re.findall(rf"\| Under (?:`\[games.{game}\]`|either) .*?\n\n", manual, re.DOTALL)
        rows = re.findall(r"^\| `(\w+)` \| `?(.+?)`? \|", "".join(tables), re.MULTILINE)
        settings += "\n".join([f"\n[games.{game}]", *map(" = ".join, rows)])
    assert [len(each) for each in tomllib.loads(settings)["games"].values()] == [8, 6]
    assert variant_of(games_course(tmp_path, settings)) is None


@pytest.mark.parametrize(("game", "spec"), [("mastermind", MASTERMIND), ("lingo", LINGO)])
def test_each_passage_of_a_template_is_in_its_master(game, spec):
    master = notebook(f"01-games/{game}", "source")
    found = passages(ROOT / f"autograder/graders/01-games/{game}.jinja", spec, is_variant=False)
    assert found
    for cell_id, text in found:
        assert find_passage(text, cell(master, cell_id)["source"]), text


def test_a_teachers_edit_is_kept_unless_the_variant_must_change_that_passage(tmp_path):
    course = games_course(tmp_path / "course", '[games.mastermind]\nsymbols = "ABCDEF"')
    master = course.root / "source/01-games/mastermind.ipynb"
    master.write_text(replaced(master.read_text(), {"Play it first": "Have a go"}))
    varied = vary_masters(course, tmp_path / "first")["01-games"]
    assert "Have a go" in (varied / "mastermind.ipynb").read_text()
    master.write_text(replaced(master.read_text(), {"Type four digits": "Key in four digits"}))
    with pytest.raises(UserError, match="(?s)Type four digits on the board.*mastermind.jinja"):
        vary_masters(course, tmp_path / "second")


@pytest.mark.parametrize("seed", range(12))
def test_the_model_answer_prints_the_lessons_sample_game(tmp_path, capsys, seed):
    rng, game = random.Random(seed), ("mastermind", "mastermind", "lingo")[seed % 3]
    choices = {
        "length": [4, 5, 6],
        "max_turns": [0, 4, 10],
        "prompt": ["? ", 'A "{length}" \\ {{please}}:'],
        "win": ["{secret} in {turns}", "It's yours: {turns} goes."],
    }
    if game == "mastermind":
        choices |= {"symbols": ["rgbyopwk", "12345678", "0123ABCD"], "repeats": [True, False]}
    chosen = [f"{name} = {json.dumps(rng.choice(values))}" for name, values in choices.items()]
    course = games_course(tmp_path / "course", "\n".join([f"[games.{game}]", *chosen]))
    book = json.loads((vary_masters(course, tmp_path / "varied")["01-games"] / f"{game}.ipynb").read_bytes())
    sources = {each["id"]: "".join(each["source"]) for each in book["cells"]}
    transcript = sources["specification"].split("```\n")[1]
    lines = iter(transcript.splitlines()[::2])

    def typed(prompt):
        guess = next(lines).removeprefix(prompt)
        print(prompt + guess)
        return guess

    names = {"__name__": "", "random": random, "input": typed, "words": words, "secret_words": secret_words}
    for cell_id in game, "main", "replay":
        exec(sources[cell_id], names)
    assert capsys.readouterr().out == transcript
