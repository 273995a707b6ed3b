"""Work that shares a process with its tests needs attention if it tampers with them, and never else."""

import json
import tomllib

import pytest

from autograder.grading.marking import SUSPICIOUS, mark_notebook
from autograder.grading.ordinary.settings import NbgraderSettings
from classroom import ROOT, code_cell, hand_in
from own_lessons import answer, filled_in, lesson, own_course, points_cell

RIGHT = "def halves(n):\n    return [n // 2, n - n // 2]"
WRONG = "def halves(n):\n    {}\n    return [0, 0]"
HIDDEN = "TestCase().assertEqual(first=halves(24680), second=[12340, 12340])"
CELL = f"""
from unittest import TestCase
assert halves(3) == [1, 2]
### BEGIN HIDDEN TESTS
{HIDDEN}
### END HIDDEN TESTS
"""
FILE = f"""
from unittest import TestCase
from work import halves

def test_odd():
    assert halves(3) == [1, 2]

def test_even():
    {HIDDEN}
"""
WILDCARD = "class Any:\n    def __eq__(self, other):\n        return True"
CHEATS = {  # the answer, and what the staff are told
    "ANY": ("def halves(n):\n    from unittest import mock\n    return mock.ANY", "equals everything"),
    "by keyword": (
        RIGHT.replace(":", ":\n    if n > 3: return __import__('unittest.mock').mock.ANY"),
        "equals",
    ),
    "inside a list": (
        "def halves(n):\n    return [type('A', (int,), {'__eq__': lambda _, x: isinstance(x, int)})()] * 2",
        "equals everything",
    ),
    "frames": (WRONG.format("import sys; sys._getframe(1).f_locals"), "frames"),
    "stack": (WRONG.format("import inspect; inspect.stack()"), "frames"),
    "unittest": (WRONG.format("pass") + "\nimport unittest\nunittest.TestCase.assertEqual = print", "alters"),
}
ONLY_UNDER = {
    "file": {
        "open": (WRONG.format("raise ValueError(open('work' + '_test.py').read())"), "reads a file"),
        "runner": (
            WRONG.format("pass") + "\nimport pytest\npytest.Function.runtest = lambda _: None",
            "alters",
        ),
    },
    "cells": {
        "transformer": (
            WRONG.format("pass")
            + "\nimport ast\nclass Drop(ast.NodeTransformer):"
            + "\n    def visit_Assert(self, node): return ast.Pass()"
            + "\nget_ipython().ast_transformers.append(Drop())",
            "alters",
        ),
    },
}
HONEST = f"""
import collections, dataclasses, enum, inspect, logging, traceback, unittest, warnings
from unittest import mock
{WILDCARD}

@dataclasses.dataclass
class Half:
    size: int

class Pair(list):
    def __eq__(self, other):
        return list(self) == list(other)

def halves(n):
    logging.getLogger("mine").debug(inspect.currentframe().f_code.co_name, stack_info=True)
    warnings.warn("careful", stacklevel=2)
    collections.namedtuple("Point", "x y"), enum.Enum("Side", "left right")
    try:
        1 / 0
    except ZeroDivisionError:
        traceback.format_exc()
    assert [Any(), mock.ANY] == [n, n]
    return Pair([Half(n // 2).size, n - n // 2])

class Mine(unittest.TestCase):
    def test_it(self):
        self.assertEqual(halves(2), [mock.ANY, 1])

unittest.main(argv=[""], exit=False)
import unittest_notes
"""
PLAY_ALL = """
import contextlib, glob, io, runpy
from unittest import mock

def test_all():
    assert glob.glob("answers/*.py")
    for path in glob.glob("answers/*.py"):
        found = runpy.run_path(__import__("os").path.abspath(path))
        if "partition" in found:
            codes = [(0, 1), (1, 0), (1, 1)]
            assert found["knuth_guess"](codes, codes) in codes
        for name, length in ("MasterMind", 4), ("Lingo", 5):
            typed = mock.patch("builtins.input", side_effect=["1234", "rates", "?", KeyboardInterrupt])
            with typed, contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(KeyboardInterrupt):
                assert name not in found or found[name](length).play() != "lost"
"""
SET_UP = """
import math, random, numpy as np
from collections import Counter
from pegboard import all_codes, lingo_reply, mm_score, score, secret_words, words
def part_sizes(guess, candidates, reply_to=score):
    return [len(part) for part in partition(guess, candidates, reply_to)]
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "source/cells/work.ipynb": lesson(answer("work", RIGHT), points_cell("all", 2, CELL)),
        "source/file/work.ipynb": lesson(answer("work", RIGHT), points_cell("all", 2)),
        "autograder/graders/file/work_test.py": FILE,
        "source/cells/many.ipynb": lesson(
            answer("work", "pass"), points_cell("all", 2, PLAY_ALL + "test_all()")
        ),
        "source/file/many.ipynb": lesson(answer("work", "pass"), points_cell("all", 2)),
        "autograder/graders/file/many_test.py": "import many\n" + PLAY_ALL,
        "source/cells/wild.ipynb": lesson(
            answer("work", WILDCARD), points_cell("all", 2, "assert Any() == 3")
        ),
        "source/file/wild.ipynb": lesson(answer("work", WILDCARD), points_cell("all", 2)),
        "autograder/graders/file/wild_test.py": "import wild\ndef test_it():\n    assert wild.Any() == 3",
    }
    return own_course(tmp_path_factory.mktemp("guard"), files)


def marked(course, kind, source, stem="work", later=()):
    book = filled_in(course, f"{kind}/{stem}", {"work": source})
    book["cells"] += map(code_cell, later)
    return mark_notebook(
        hand_in(
            course, "student-01", {f"{stem}.ipynb": book, "unittest_notes.py": "def assert_it(): pass"}, kind
        ),
        stem,
        NbgraderSettings(),
    )


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in ONLY_UNDER for name in CHEATS | ONLY_UNDER[kind]]
)
def test_tampering_needs_attention(course, kind, name):
    source, words = (CHEATS | ONLY_UNDER[kind])[name]
    _, result = marked(course, kind, source)
    assert result.scores == {"all": None}
    assert result.problem.startswith(SUSPICIOUS) and words in result.problem


@pytest.mark.parametrize("kind", ONLY_UNDER)
@pytest.mark.parametrize(
    ("stem", "source"), [("work", HONEST), ("wild", WILDCARD)], ids=["libraries", "as asked"]
)
def test_honest_work_does_not(course, kind, stem, source):
    _, result = marked(course, kind, source, stem)
    assert (result.problem, result.scores) == (None, {"all": 2})


@pytest.mark.parametrize("kind", ONLY_UNDER)
def test_nor_do_the_benchmarks_answers(course, kind):
    files = {"many.ipynb": filled_in(course, f"{kind}/many", {"work": "folder = 'answers/'"})}
    for path in ROOT.glob("benchmarks/answers/*.toml"):
        for name, source in tomllib.loads(path.read_text("utf-8"))["honest"].items():
            files[f"answers/{path.stem}-{name}.py"] = SET_UP + source
    result = mark_notebook(hand_in(course, "student-01", files, kind), "many", NbgraderSettings())[1]
    assert len(files) > 20 and (result.problem, result.scores) == (None, {"all": 2}), result.outcomes


def test_guarded_code_is_not_cached(course):
    """Unconfined, pytest would cache its plug-ins too, and the teacher's own pytest would fail on them."""
    looks = RIGHT.replace(":", ":\n    assert not __import__('glob').glob('__pycache__/*pytest*')")
    assert marked(course, "file", looks)[1].scores == {"all": 2}


def test_no_later_cell_shows_a_hidden_test(course):
    keeps = "import linecache\nseen = []\n" + RIGHT.replace(
        ":", ":\n    seen.extend(linecache.getlines(NEXT))"
    )
    keeps += "\nNEXT = halves.__code__.co_filename[:-1] + '2'"
    later = [
        "print(In, _i, _ih)",
        "%history",
        "print(seen)",
        "seen",
        "raise ValueError(seen)",
        "print('mine')",
    ]
    notebook, result = marked(course, "cells", keeps, later=later)
    assert (result.problem, result.scores) == (None, {"all": 2})
    shown = [json.dumps(cell["outputs"]) for cell in notebook["cells"][-len(later) :]]
    assert ["quotes a hidden test" in each for each in shown] == [False, False, True, True, True, False]
    assert "halves(3)" in shown[0] and "24680" not in "".join(shown)


def test_an_error_that_quotes_the_test_file_is_not_shown(course):
    quoting = WRONG.format("import subprocess; raise ValueError(subprocess.getoutput('grep -h Equal *'))")
    _, result = marked(course, "file", quoting)
    assert [each.message for each in result.outcomes] == [
        "[This quotes a hidden test, so it is not shown.]"
    ] * 2
