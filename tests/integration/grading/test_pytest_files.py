"""A teacher's own pytest files grade a notebook, unchanged."""

import pytest

from classroom import code_cell, write_files
from own_lessons import answer, failures, filled_in, given, lesson, marked, own_course, points_cell, result_of

TWELVE = {
    "account": """
        class Account:
            def __init__(self):
                self.balance = 0
            def deposit(self, amount):
                self.balance += amount
        """,
    "stars": "def stars(count):\n    print('*' * count)",
    "greet": "def greet():\n    print('Hello,', input('Name? '))",
    "root": "def root(x):\n    if x < 0:\n        raise ValueError('negative')\n    return x**0.5",
    "centre": "import numpy as np\ndef centre(values):\n    return values - np.mean(values)",
    "twice": "def twice(function, x):\n    return function(function(x))",
    "rotate": "def rotate(items):\n    items.append(items.pop(0))",
    "total": "total = sum(PRICES)",
    "span": "def span(values):\n    return min(values), max(values)",
    "letters": "def letters(word):\n    return {len(word): set(word)}",
    "evens": "def evens(stop):\n    yield from range(0, stop, 2)",
    "mean": "import pandas as pd\ndef mean_age(path):\n    return pd.read_csv(path)['age'].mean()",
}
TWELVE_TESTS = '''
import unittest
from pathlib import Path

import numpy as np
import pytest

import twelve
from twelve import Account, centre, evens, greet, letters, root, rotate, span, stars, twice

class AccountTest(unittest.TestCase):
    def test_deposits_add_up(self):
        for amount in 1, 20:
            with self.subTest(amount=amount):
                account = Account()
                account.deposit(amount)
                account.deposit(amount)
                self.assertEqual(account.balance, 2 * amount)

def test_stars(capsys):
    """A row of stars is printed.

    Only this paragraph tells how."""
    stars(3)
    assert capsys.readouterr().out == "***\\n"

def test_greeting(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt: "Ada")
    greet()
    assert capsys.readouterr().out == "Hello, Ada\\n"

def test_negative_root():
    with pytest.raises(ValueError, match="^negative$"):
        root(-1)

def test_centre():
    np.testing.assert_allclose(centre(np.array([1.0, 3.0])), [-1, 1])

@pytest.mark.parametrize("start", [5])
def test_twice(start):
    assert twice(lambda x: x + 1, start) == 7

def test_rotate(items):
    rotate(items)
    assert items == [2, 3, 1]

def test_total():
    assert twelve.total == 9

def test_span():
    secret_expression = span([3, 1, 2])
    assert secret_expression == (1, 3)  # a secret comment

def test_letters():
    assert letters("aba") == {3: {"a", "b"}}

def test_evens():
    assert next(evens(5)) == 0

def test_mean_age():
    assert twelve.mean_age(Path(__file__).parent / "data/people.csv") == pytest.approx(30)

@pytest.mark.skip(reason="next year")
def test_that_counts_for_nobody():
    assert False
'''
DOUBLE = "def double(n):\n    return 2 * n"
DOUBLE_TESTS = """
import pytest
from double import *

@pytest.mark.parametrize("n", range(6))
def test_double(n):
    assert double(n) == n + n
"""
CHAIN = {
    "square": "def square(n):\n    ### BEGIN SOLUTION\n    return n * n\n    ### END SOLUTION",
    "fourth": "def fourth(n):\n    ### BEGIN SOLUTION\n    return square(square(n))\n    ### END SOLUTION",
}
CHAIN_TESTS = """
import os, pytest, chain

@pytest.mark.points("squares", 3)
def test_square():
    assert chain.square(3) == 9

@pytest.mark.points("squares", 1)
def test_no_other_grader_is_in_reach():
    assert sorted(name for name in os.listdir() if "test" in name) == ["chain_test.py", "conftest.py"]
    assert "def test_" not in open("chain.py").read()

@pytest.mark.points("fourths", 1)
def test_fourth():
    assert chain.fourth(3) == 81
"""
CHAIN_GRADER = """
import pytest

@pytest.mark.points("fourths", 1)
def test_in_secret(student):
    assert student("fourth").call(10) == 10_000
"""
HELLO = "name = input('Name? ')\nprint('Hello,', name)"
HELLO_TESTS = """
import io

def test_hello(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("Ada\\n"))
    import say_hello
    assert capsys.readouterr().out == "Name? Hello, Ada\\n"
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    answers = [answer(*each) for each in TWELVE.items()]
    square, fourth = (answer(*each) for each in CHAIN.items())
    lessons = {
        "twelve": lesson(given("prices", "PRICES = [4, 5]"), *answers, points_cell("all", 12)),
        "double": lesson(answer("double", DOUBLE), points_cell("doubles", 6)),
        "chain": lesson(square, points_cell("squares", 4), fourth, points_cell("fourths", 2)),
        "say-hello": lesson(answer("hello", HELLO), points_cell("hellos", 1)),
        "broken": lesson(answer("broken", DOUBLE), points_cell("brokens", 1)),
    }
    graders = {
        "test_twelve.py": TWELVE_TESTS,
        "conftest.py": "import pytest\n@pytest.fixture\ndef items():\n    return [1, 2, 3]",
        "data/people.csv": "age\n20\n40\n",
        "double_test.py": DOUBLE_TESTS,
        "chain_test.py": CHAIN_TESTS,
        "chain.py": CHAIN_GRADER,
        "say_hello_test.py": HELLO_TESTS,
        "broken_test.py": "",
    }
    files = {f"source/week/{name}.ipynb": book for name, book in lessons.items()}
    files |= {f"autograder/graders/week/{name}": text for name, text in graders.items()}
    return own_course(tmp_path_factory.mktemp("own"), files)


def test_twelve_ordinary_exercises_pass_however_they_were_tried_out(course):
    tried = {"greet": "greet()", "root": "root(-4)", "span": "assert span([1]) == 7", "stars": "stars('x')"}
    answers = TWELVE | {name: f"{TWELVE[name]}\n{line}" for name, line in tried.items()}
    book = filled_in(course, "week/twelve", answers)
    book["cells"][0] = code_cell("while True: pass")  # in place of the given cell
    _, result = marked(course, "week/twelve", book, {"conftest.py": "raise SystemExit"})
    assert failures(result) == {}
    assert result.scores == {"all": 12}
    labels = [each.label for each in result.outcomes]
    assert labels[:2] == ["Deposits add up", "A row of stars is printed."] and "Twice [5]" in labels


def test_each_mistake_costs_its_own_test_and_shows_values_but_no_source(course):
    answers = TWELVE | {
        "account": TWELVE["account"].replace("+=", "="),
        "span": "def span(values):\n    return min(values), 2",
        "root": "def root(x):\n    return x**0.5",
        "rotate": "def rotate(items):\n    return items[3]",
    }
    del answers["total"], answers["evens"]
    result = result_of(course, "week/twelve", answers)
    said = failures(result)
    assert result.scores == {"all": 6}
    assert "In the case (amount=20): 20 != 40" in said["Deposits add up"]
    assert "assert (1, 2) == (1, 3)" in said["Span"] and "secret" not in said["Span"]
    assert "DID NOT RAISE" in said["Negative root"]
    assert "IndexError" in said["Rotate"] and "return items[3]" in said["Rotate"]
    assert said["Total"].startswith("Your code does not define total.")
    assert said["Evens"].startswith("Your code does not define evens.")


def test_a_hang_a_crash_or_an_exit_costs_one_test(course):
    unruly = """
        import os, sys, unittest
        def double(n):
            while n == 0: pass
            if n == 1: os.abort()
            if n == 2: sys.exit()
            if n == 3: raise KeyboardInterrupt
            if n == 4: raise unittest.SkipTest
            return 2 * n
        def test_of_my_own():
            pass
        """
    result = result_of(course, "week/double", {"double": unruly})
    assert result.scores == {"doubles": 1}
    causes = ["endless loop", "crash", "SystemExit", "KeyboardInterrupt", "skipped"]
    for cause, message in zip(causes, failures(result).values(), strict=True):
        assert cause in message


def test_a_syntax_error_is_shown(course):
    result = result_of(course, "week/double", {"double": f"{DOUBLE}\nif limit = 1: pass"})
    assert result.scores == {"doubles": 0}
    [message] = set(failures(result).values())
    assert "syntax error" in message and "if limit = 1" in message and "pytest" not in message


def test_marks_place_tests_beside_hidden_graders_and_a_mistake_costs_once(course):
    answers = {"square": "def square(n):\n    return n + n", "fourth": CHAIN["fourth"]}
    result = result_of(course, "week/chain", answers)
    assert result.scores == {"squares": 1, "fourths": 2}
    assert failures(result) == {"Square": "assert 6 == 9\n +  where 6 = square(3)"}
    assert "staff's square" in result.outcomes[-1].note


def test_a_script_is_run_whole_if_the_model_answer_is_one(course):
    assert result_of(course, "week/say-hello", {"hello": HELLO}).scores == {"hellos": 1}


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ("def test_it(:", "can't be loaded"),
        ("from broken import double\ndef test_it(): assert double(2) == four", "name 'four' is not defined"),
        ("def test_it(student): pass", "There is no fixture 'student'"),
        ("import pytest\n@pytest.mark.points('typo', 1)\ndef test_it(): pass", "no test cell typo"),
    ],
)
def test_a_broken_test_file_gives_no_mark(course, tests, cause):
    write_files(course.graders("week"), {"broken_test.py": tests})
    result = result_of(course, "week/broken", {"broken": DOUBLE})
    assert "no fault of the student's" in result.problem and cause in result.problem
    assert result.scores == {"brokens": None}
