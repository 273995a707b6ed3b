"""The referee, through `play_series`.

`make test-windows` and `make test-colab` run this file too, so it may import nothing of `autograder`.
"""

import json
from pathlib import Path

import pytest

from pegboard import Chooser, Limits, all_codes, play_series
from pegboard.referee import Referee
from pegboard.running.program import Program, from_cells
from pegboard.running.watchdog import MOST_PRINTED
from writing import START, player, write_files

ROOT = Path(__file__).parents[3]
IN_ORDER = "for color in colors: mm_score([color])"


def test_baseline_2_totals_7471_over_4x6():
    folder = ROOT / "solutions/02-baselines"
    cells = json.loads((folder / "baselines.ipynb").read_bytes())["cells"]
    sources = ["".join(each["source"]) for each in cells if each["cell_type"] == "code"]
    games = play_series(from_cells(sources, "first_consistent", folder), all_codes(4, 6), 6)
    assert all(game.solved for game in games)
    assert sum(len(game.guesses) for game in games) == 7471


def test_the_winning_guess_counts_and_gets_past_except_exception(tmp_path):
    body = "while True:\n for color in colors:\n  try: mm_score([color])\n  except Exception: pass"
    [game] = play_series(player(tmp_path, body), [(2,)], 4)
    assert (game.solved, game.guesses) == (True, ((0,), (1,), (2,)))


BUSY = "while True: pass"


@pytest.mark.parametrize(
    ("deed", "reason"),
    [
        ("return", "returned before"),
        ("1 / 0", "ZeroDivisionError"),
        ("mm_score([9])", "9 is not one of the colours"),
        ("mm_score([0, 0])", "2 pegs, not 1"),
        ("mm_score([0.5])", "whole numbers"),
        ("while True: mm_score([0])", "all of its 50 guesses"),
        (BUSY, "0.2 s of CPU"),
        (f"threading.Thread(target=exec, args=['{BUSY}', {{}}]).start(); time.sleep(99)", "0.2 s of CPU"),
        (f"subprocess.run([sys.executable, '-c', '{BUSY}'])", "0.2 s of CPU"),
        ("os._exit(3)", "exit or crash"),
    ],
)
def test_a_fault_loses_that_game_and_the_next_starts_clean(tmp_path, deed, reason):
    entry = player(tmp_path, f"mm_score([0]); mm_score([1])\n{deed}")
    games = play_series(entry, [(3,), (1,)], 4, limits=Limits(cpu=0.2, guesses=50))
    assert [game.solved for game in games] == [False, True]
    assert reason in games[0].reason


def test_a_player_that_only_waits_meets_the_elapsed_limit(tmp_path):
    [game] = play_series(player(tmp_path, "time.sleep(99)"), [(0,)], 2, limits=Limits(elapsed=0.3))
    assert "more than its 0.3 s" in game.reason


def test_prepare_runs_once_off_the_clock_and_sees_the_samples(tmp_path):
    before = """seen = []
def prepare(colors, length, chooser):
    while time.process_time() < 0.6: pass
    seen.append(chooser.samples[0])"""
    entry = player(tmp_path, "assert len(seen) == 1 and 0 < time_left() <= 0.3\nmm_score(seen[0])", before)
    games = play_series(entry, [(2,), (2,)], 4, chooser=Chooser("test-1", ((2,),)), limits=Limits(cpu=0.3))
    assert [game.solved for game in games] == [True, True]


def test_what_a_player_prints_is_dropped_with_a_warning(tmp_path, capfd):
    with pytest.warns(UserWarning, match="drops what is printed"):
        [game] = play_series(player(tmp_path, f"print('hello')\n{IN_ORDER}"), [(1,)], 2)
    assert game.solved and "hello" not in capfd.readouterr().out


def test_a_notebook_brings_the_subfolders_that_it_uses(tmp_path):
    cells = [
        "from methods.simple import guess\nfrom pegboard import mm_score",
        "def solve(colors, length, chooser):\n    mm_score(guess())  # not from the drafts",
    ]
    used = {
        "methods/simple.py": "from methods.deeper import load\ndef guess(): return [load.number()]",
        "methods/deeper/load.py": "def number(): return int(open('weights/best.txt').read())",
        "weights/best.txt": "2",
    }
    write_files(tmp_path, used | {"drafts/old.py": "", "pegboard/__init__.py": ""})
    program = from_cells(cells, "solve", tmp_path)
    assert program.files.keys() == used.keys()
    assert play_series(program, [(2,)], 3)[0].solved


def test_a_folder_brings_its_files(tmp_path):
    source = f"{START}import pick\ndef solve(colors, length, chooser): mm_score(pick.BEST)"
    files = {"player.py": source, "pick.py": "BEST = [int(open('data/best').read())]", "data/best": "3"}
    assert play_series(write_files(tmp_path, files), [(3,)], 4)[0].solved


@pytest.mark.parametrize(
    ("secrets", "colors", "cause"),
    [([(0, 6)], 6, "secret 1 does not fit"), ((0, 1), 6, "a list of secrets"), ([(0,)], 10**6, "1 to 1000")],
)
def test_bad_arguments_are_named(tmp_path, secrets, colors, cause):
    with pytest.raises(ValueError, match=cause):
        play_series(player(tmp_path, IN_ORDER), secrets, colors)


@pytest.mark.parametrize(("extra", "solved"), [(0, True), (1, False)])
def test_the_limit_on_printing_is_exact_however_soon_the_game_ends(tmp_path, extra, solved):
    entry = player(tmp_path, f"os.write(1, bytes({MOST_PRINTED + extra})); mm_score([0])")
    with pytest.warns(UserWarning, match="drops what is printed"):
        games = play_series(entry, [(0,)] * 6, 2)
    assert [game.solved for game in games] == [solved] * 6
    assert all(game.solved or "printed far too much" in game.reason for game in games)


def test_a_child_that_plays_a_second_series_keeps_nothing_of_the_first():
    source = """
import os, notes
from pegboard import mm_score
def solve(colors, length, chooser):
    assert not notes.seen and not os.path.exists("left.txt") and open("given.txt").read() == "given"
    notes.seen.append(open("left.txt", "w")), open("given.txt", "w")
    mm_score([0] * length)
"""
    program, idle = Program(source, "solve", {"notes.py": b"seen = []", "given.txt": b"given"}), []
    children = set()
    for secret in (0,), (0, 0), (1,):
        [game] = Referee(program, 2, idle=idle).series([secret])
        assert game.guesses == ((0,) * len(secret),), game.reason
        children.update(idle)
    assert len(children) == 1 and not idle, "one child served all three, and was ended when it lost"
