"""Hidden graders and pytest files give marks as plain pytest judges the same tests.

The tests are made up from a seed, PEGBOARD_TEST_SEED. Each calls `f`, which a student has got partly right.
"""

import json
import os
import random
import re
import subprocess
import sys
from textwrap import indent

import pytest

from classroom import write_files
from own_lessons import answer, failures, lesson, own_course, points_cell, result_of

SEED = os.environ.get("PEGBOARD_TEST_SEED", "0")
MODEL = "def f(n):\n    return n"
WORK = """
def f(n):
    if n == 3:
        raise NotImplementedError
    return -1 if n == 1 else n // (n != 2)
"""
CASES = [0, 0, 4, 1, 2, 3]  # right, wrong, an error, and not written
MARKS = ["", "", "", "skip", "skipif(False, reason='')", "xfail", "xfail(strict=True)", "slow"]
UNLESS_WRITTEN = "try:\n    f(N)\nexcept NotImplementedError:\n    SKIP('not written')\nassert f(N) == N"
FUNCTIONS = [
    "assert f(N) == N",
    "assert f(N) == -5",
    UNLESS_WRITTEN.replace("SKIP", "pytest.skip"),
    "if f(N) != N:\n    pytest.xfail()",
    "for n in N, M:\n    with subtests.test(n=n):\n        assert f(n) == n",
    "with subtests.test('part'):\n" + indent(UNLESS_WRITTEN.replace("SKIP", "pytest.skip"), "    "),
    "with subtests.test('for nobody'):\n    pytest.skip()\nassert f(N) == N",
    "request.addfinalizer(lambda: f(N) == N or pytest.fail('on the way out'))",
    "with pytest.raises(ZeroDivisionError):\n    1 / (f(N) - N)",
]
METHODS = [
    "self.assertEqual(self.f(N), N)",
    "for n in N, M:\n    with self.subTest(n=n):\n        self.assertEqual(self.f(n), n)",
    "f = self.f\nwith self.subTest():\n" + indent(UNLESS_WRITTEN.replace("SKIP", "self.skipTest"), "    "),
]
BASE = """
class Base(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def give(self, f):
        self.f = f
"""
SETTINGS = "[pytest]\naddopts = -m 'not slow' -x -ra {}\nmarkers = slow"
RECORDER = """
import json
reports = {}
def pytest_runtest_logreport(report):
    name = report.nodeid.rpartition("_")[2]
    part = "subtest " if hasattr(report, "context") else ""
    reports.setdefault(name, []).append(part + report.outcome)
def pytest_sessionfinish():
    json.dump(reports, open("reports.json", "w"))
"""


def made_up_tests(count):
    rng, tests = random.Random(SEED), []
    for number in range(count):
        body, mark = rng.choice(FUNCTIONS + METHODS), rng.choice(MARKS)
        cases = {name: str(rng.choice(CASES)) for name in "NM"}
        if "-5" in body or "strict" in mark:  # the model must not fail a test
            body, mark = "assert f(N) == -5", rng.choice(["xfail", "xfail(strict=True)", "skip", "slow"])
        body = indent(re.sub(r"\b[NM]\b", r"{\g<0>}", body).format(**cases), "    ")
        mark = f"@pytest.mark.{mark}\n" if mark else ""
        if "self" in body:
            method = indent(f"{mark}def test_{number}(self):\n{body}", "    ")
            tests.append(f"class Case{number}(Base):\n{method}")
        else:
            tests.append(f"{mark}def test_{number}(f, subtests, request):\n{body}")
    return "\n\n".join([BASE, *tests])


TESTS = made_up_tests(80)
HEADING = "import pytest, unittest\n@pytest.fixture\ndef f({}):\n    return {}\n"
INSIDE = "import work\n" + HEADING.format("", "work.f") + TESTS
OUTSIDE = HEADING.format("student", "student('f')") + TESTS

WEIGHTED = """
import doctest, unittest, weighted
from gradescope_utils.autograder_utils.decorators import hide_errors, partial_credit, weight

class Cases(unittest.TestCase):
    @weight(6)
    def test_right(self):
        self.assertEqual(weighted.f(0), 0)

    @weight(1)
    @hide_errors("Look again.")
    def test_wrong(self):
        self.assertEqual(weighted.f(1), 1)

    @partial_credit(3)
    def test_some(self, set_score=None):
        set_score(sum(weighted.f(n) == n for n in (0, 1, 4)))

    def test_for_no_points(self):
        self.assertEqual(weighted.f(1), 1)
"""
LOADED = '''
import doctest, unittest, loaded

def examples():
    """
    >>> loaded.f(4)
    4
    """

class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.f = staticmethod(loaded.f)

    def check(self):
        self.assertEqual(self.f(self.n), self.n)

    def test_left_out(self):
        pass

def load_tests(loader, tests, pattern):
    cases = [Case("check") for _ in range(3)]
    for n, case in zip((0, 1, 5), cases):
        case.n = n
    return unittest.TestSuite([*cases, doctest.DocTestSuite(__name__)])
'''


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    book = lesson(answer("f", MODEL), points_cell("all", 10))
    files = {
        f"source/{name}.ipynb": book
        for name in ("inside/work", "outside/work", "more/weighted", "more/loaded")
    }
    graders = {"inside/work_test.py": INSIDE, "outside/work.py": OUTSIDE}
    graders |= {f"{kind}/pytest.ini": SETTINGS.format("--cov work -n 2") for kind in ("inside", "outside")}
    graders |= {"more/test_weighted.py": WEIGHTED, "more/test_loaded.py": LOADED}
    files |= {f"autograder/graders/{name}": text for name, text in graders.items()}
    return own_course(tmp_path_factory.mktemp("a course [with brackets]"), files)


@pytest.fixture(scope="module")
def in_plain_pytest(tmp_path_factory):
    """For each test that counts: whether the work passes it, and skips no more of it than the model does."""

    def reports(source):
        settings = SETTINGS.format("--maxfail=0")
        files = {"work.py": source, "work_test.py": INSIDE, "conftest.py": RECORDER, "pytest.ini": settings}
        folder = write_files(tmp_path_factory.mktemp("plain"), files)
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        subprocess.run(
            [sys.executable, "-m", "pytest", "--tb=no"], cwd=folder, env=environment, capture_output=True
        )
        return json.loads((folder / "reports.json").read_bytes())

    model, work = reports(MODEL), reports(WORK)
    return {name: work[name] == found for name, found in model.items() if "skipped" not in found}


@pytest.mark.parametrize("kind", ["inside", "outside"])
def test_made_up_tests_end_as_in_plain_pytest(course, in_plain_pytest, kind):
    result = result_of(course, f"{kind}/work", {"f": WORK})
    assert result.problem is None, result.problem
    assert {each.label: each.passed for each in result.outcomes} == in_plain_pytest
    assert 0 < sum(in_plain_pytest.values()) < len(in_plain_pytest) < TESTS.count("def test_")
    assert result.scores["all"] == round(10 * sum(in_plain_pytest.values()) / len(in_plain_pytest), 2)


def test_gradescopes_decorators_are_followed(course):
    result = result_of(course, "more/weighted", {"f": WORK})
    assert result.scores == {"all": 8}
    assert failures(result) == {"Wrong": "Look again.", "Some": "This test gave 67% of its points."}


def test_load_tests_says_which_cases_there_are(course):
    result = result_of(course, "more/loaded", {"f": WORK})
    assert (result.scores, failures(result)) == ({"all": 7.5}, {"Check": "-1 != 1"})
