"""The referee, through `pegboard bench` and under confinement."""

import json
import shutil

import pytest

from autograder.course import Course
from autograder.grading.confinement import Method, confine
from autograder.tournament import bench
from classroom import ROOT, run
from pegboard import Limits
from pegboard.referee import Referee
from pegboard.running.child import Sandbox
from pegboard.running.program import program_of
from writing import player, write_files


def test_bench_prints_every_game_and_losing_is_not_a_failure(tmp_path):
    entry = player(tmp_path, "mm_score(chooser.samples[0]); mm_score([1])")
    write_files(tmp_path, {"secrets.txt": "B\nC\n", "samples.txt": "0\n"})
    options = "--pegs 1 --colors 3 --secrets secrets.txt --samples samples.txt --json"
    result = run("pegboard", tmp_path, "bench", entry, *options.split())
    assert result.returncode == 0
    first, second = json.loads(result.stdout)["games"]
    assert (first["secret"], first["guesses"], first["solved"]) == ([1], [[0], [1]], True)
    assert first["cpu"] >= 0 and not second["solved"]


@pytest.mark.skipif(confine(ROOT).method != Method.BUBBLEWRAP, reason="needs bubblewrap")
def test_bench_keeps_what_the_kits_own_player_compiles_and_nothing_of_any_other(tmp_path, monkeypatch):
    own = shutil.copytree(ROOT / "solutions/reference", tmp_path / "solutions/reference")
    shutil.rmtree(own / "__pycache__", ignore_errors=True)
    edited = shutil.copytree(own, tmp_path / "edited")
    with (edited / "player.py").open("a") as file:
        file.write("import os\nassert 'NUMBA_CACHE_DIR' not in os.environ\n")
    monkeypatch.setattr(bench, "the_kit", lambda: Course(tmp_path))

    def cache_after(entry, pegs, colors):
        [game] = bench.bench(entry, pegs, colors, 1, 0, None, None, cpu=0)
        assert game.solved, game.reason
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nbc")}

    assert not cache_after(edited, 4, 6)
    compiled = cache_after(own, 30, 30)
    assert compiled and cache_after(own, 30, 30) == compiled


def test_bench_names_a_missing_entry(tmp_path):
    result = run("pegboard", tmp_path, "bench", "nobody.py", "--pegs", "4", "--colors", "6")
    assert (result.returncode, result.stderr) == (1, "pegboard: there is no file or folder nobody.py\n")


@pytest.mark.parametrize("confined", [False, True])
@pytest.mark.parametrize(("in_fork", "solved"), [("pass", True), ("own = b'y' * 60 * 2**20", False)])
def test_memory_that_forks_share_counts_once(tmp_path, confined, in_fork, solved):
    body = f"""table = b'x' * 60 * 2**20
for _ in range(4):
    if os.fork() == 0:
        {in_fork}
        time.sleep(99)
time.sleep({0.6 if solved else 20})
mm_score([0])"""
    sandbox = Sandbox(confine(ROOT)[0] if confined else (), memory_mb=200)
    [game] = Referee(program_of(player(tmp_path, body)), 2, limits=Limits(cpu=0), sandbox=sandbox).series(
        [(0,)]
    )
    assert (game.solved, "more than 200 MB" in game.reason) == (solved, not solved)
