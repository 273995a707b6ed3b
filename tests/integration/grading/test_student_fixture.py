"""Hidden graders use the student's code through the `student` fixture, as docs/graders.md says."""

import re

import pytest

from classroom import ROOT, write_files
from own_lessons import answer, failures, lesson, own_course, points_cell, result_of

MANUAL = (ROOT / "docs/graders.md").read_text(encoding="utf-8")
WORK = {
    "shapes": """
        from collections import namedtuple
        from dataclasses import dataclass
        Pair = namedtuple("Pair", "left right")
        @dataclass
        class Square:
            side: int
            def __add__(self, other):
                return Square(self.side + other.side)
            def ask(self):
                self.side = int(input("Side? "))
        class Agreeable:
            def __eq__(self, other):
                return True
        class TooSmall(ValueError):
            pass
        """,
    "others": """
        def area(squares):
            if not squares:
                raise TooSmall("none", 0)
            return sum(each.side**2 for each in squares)
        def same(value):
            return value
        def grid(rows):
            "Moves one item."
            rows[0].append(rows[1].pop())
            return [[0]] * 2
        def apply(function, x):
            return function(x)
        """,
    "count": "def count(stop):\n    yield from range(stop)",
}
API = """
import copy, inspect, json, pytest
from collections.abc import Hashable, Iterable

def test_objects_pass_between_answers(student):
    square = student("Square")(2) + student("Square")(1)
    square.side += 1
    assert student("area")([square]) == 16 and student("same")(square) is square
    assert square == student("Square")(4) and repr(square) == "Square(side=4)"
    assert isinstance(square, student("Square").value) and not hasattr(square, "radius")
    student.console(square.ask).expect("Side? <<7>>")
    assert square.side == 7

def test_a_console_may_be_left_waiting(student):
    student.console(student("Square")(1).ask)

def test_comparisons_are_the_graders(student):
    pair = student("Pair")(1, 2)
    assert pair == (1, 2) and isinstance(pair, tuple) and pair.right == 2
    assert not student("Agreeable")() == 125

def test_own_exceptions(student):
    with pytest.raises(student("TooSmall").value) as caught:
        student("area")([])
    assert isinstance(caught.value, ValueError) and caught.value.args == ("none", 0)
    assert caught.type is student("TooSmall").value

def test_identity_and_changes(student):
    first, second = [], [5]
    made = student("grid")([first, second])
    assert (first, second) == ([5], []) and made[0] is made[1] and student("same")(first) is first

def test_callbacks(student):
    seen = []
    student("apply")(seen.append, {1: (2,)})
    assert seen == [{1: (2,)}]
    assert student("apply")(lambda square: square.side, student("Square")(3)) == 3
    with pytest.raises(ZeroDivisionError):
        student("apply")(lambda x: 1 / x, 0)

def test_large_values(student):
    assert student("same")("é" * 1_000_000) == "é" * 1_000_000

def test_a_proxy_makes_nothing_up(student):
    square, function = student("Square")(1), student("same").value
    assert function.__doc__ is None and student("same").__doc__ is None and function.__name__ == "same"
    assert student("grid").__doc__ == "Moves one item." and type(square).__name__ == "Square"
    assert callable(function) and not callable(square) and not hasattr(square, "__len__")
    assert not isinstance(square, (Iterable, Hashable)) and isinstance(student("count")(1), Iterable)
    assert vars(square) == {"side": 1} and copy.deepcopy(square) == square
    with pytest.raises(TypeError, match="can't be sent"):
        inspect.signature(function)

@pytest.mark.parametrize("function, x", [(int, "x"), (open, "none"), ({}.__getitem__, 1), (json.loads, "")])
def test_a_library_exception_is_of_its_very_class(student, function, x):
    with pytest.raises(Exception) as here:
        function(x)
    with pytest.raises(Exception) as there:
        student("apply")(function, x)
    assert (there.type, str(there.value)) == (here.type, str(here.value))

def test_call_gives_plain_data(student):
    assert student("count").call(2) == [0, 1] and student("same").call({1: (2,)}) == {"1": [2]}
"""
COUNTING = """
import pytest

@pytest.mark.parametrize("stop", range(7))
def test_count(student, stop):
    assert list(student("count")(stop)) == list(range(stop))
"""


@pytest.fixture(scope="module")
def examples():
    """The manual's answers by cell id, and its graders by file."""
    answers, graders = {}, {"examples.py": "", "examples_test.py": ""}
    for block in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        for heading, code in re.findall(r"^# (.*)\n((?:[^#].*\n|\n)*)", block, re.MULTILINE):
            if heading.startswith("An answer"):
                name = re.search(r"the id (\w+)", heading) or re.search(
                    r"(?:def |class |^)(\w+)(?:[(:]| =)", code
                )
                answers[name[1]] = code
            else:
                graders["examples_test.py" if "examples_test" in heading else "examples.py"] += code
    return answers, graders


@pytest.fixture(scope="module")
def course(tmp_path_factory, examples):
    answers, graders = examples
    files = {f"autograder/graders/week/{name}": text for name, text in (graders | {"own.py": API}).items()}
    for name, cells in ("examples", answers), ("own", WORK):
        book = lesson(*(answer(*each) for each in cells.items()), points_cell("all", 17))
        files[f"source/week/{name}.ipynb"] = book
    return own_course(tmp_path_factory.mktemp("fixture"), files, "[grading]\ncpu = 2\n")


def graded_by(course, graders, answers=None):
    write_files(course.graders("week"), {"own.py": graders})
    return result_of(course, "week/own", WORK | (answers or {}))


def test_every_example_of_the_manual_passes_with_its_answer(course, examples):
    result = result_of(course, "week/examples", examples[0])
    assert failures(result) == {}
    assert len(result.outcomes) == MANUAL.count("def test_") + 1  # one test has two cases


def test_every_hidden_example_fails_with_a_mistake_and_says_what_happened(course, examples):
    mistakes = {  # the right text, the wrong one, and what the student is told
        "span": ("max", "sum", "expected: ("),
        "by_length": ("return", "", "by_length(['a', 'be', 'do']) gave None\nThe result was wrong."),
        "total": ("+=", "=", "total gave 5"),
        "Account": ("+=", "=", "Account.balance gave 20"),
        "root": ("ValueError", "KeyError", "root(-1)\nYour code raised KeyError: 'x is negative'\nin root"),
        "rotate": (
            "items.append(items.pop(0))",
            "return items[1:] + items[:1]",
            "left [1, 2, 3] as [1, 2, 3]",
        ),
        "twice": ("function(x))", "function(x, x))", "Your code raised TypeError"),
        "evens": ("yield from", "return", "gave range(0, 7, 2)\nThe test could not use that: TypeError"),
        "centre": ("-", "+", "Not equal to tolerance"),
        "mean_turns": ("mean()", "sum()", "a    10"),
        "solve": ("mm_score(code)", "pass", "the secret was"),
        "triangle": ("print(", "return (", "Use print"),
        "tip": (":.2f", "", re.search(r"```text\n(.*?)\n```", MANUAL, re.DOTALL)[1]),
        "guess_my_number": ("guess < secret", "guess > secret", "Guess? 50\n"),
    }
    answers = {name: examples[0][name].replace(right, wrong) for name, (right, wrong, _) in mistakes.items()}
    said = failures(result_of(course, "week/examples", examples[0] | answers))
    for (*_, words), message in zip(mistakes.values(), said.values(), strict=True):
        assert words in message


def test_objects_exceptions_and_functions_behave_as_if_they_were_here(course):
    result = graded_by(course, API)
    assert failures(result) == {} and len(result.outcomes) == 13


def test_unruly_code_costs_only_its_own_test(course, monkeypatch):
    monkeypatch.setattr("autograder.grading.student.connection.MOST_STEPS", 100)
    unruly = """
        import itertools, os, sys, unittest
        def count(stop):
            while stop == 0: pass
            if stop == 1: os.abort()
            if stop == 2: sys.exit()
            if stop == 3: raise KeyboardInterrupt
            if stop == 4: raise unittest.SkipTest
            return itertools.count() if stop == 5 else range(stop)
        """
    others = {"shapes": "import os\nos._exit(1)", "others": "def broken(:"}
    said = failures(graded_by(course, COUNTING, {"count": unruly} | others))
    causes = ["endless loop", "crash", "SystemExit", "KeyboardInterrupt", "SkipTest", "limit of 100 calls"]
    for cause, message in zip(causes, said.values(), strict=True):
        assert cause in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("student('same')(Own())", "can't be sent to the student's code: the class Own is the grader's own"),
        ("student('same').call(open(__file__))", "can't be sent"),
        ("assert student('same').call((1,)) == (1,)", "the model answer fails test_it too"),
        ("assert student('same')(1) == 2", "the model answer fails test_it too"),
    ],
)
def test_what_the_model_answer_cannot_do_gives_no_mark(course, line, cause):
    result = graded_by(course, f"class Own: pass\ndef test_it(student):\n    {line}")
    assert "no fault of the student's" in result.problem and cause in result.problem
    assert result.scores == {"all": None}
