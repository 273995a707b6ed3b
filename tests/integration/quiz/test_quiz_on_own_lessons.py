"""A teacher's own lessons under each kind of grader, and answers that are wrong or hard to ask about."""

import json

import pytest

from autograder.commands.collect import collect
from autograder.commands.quiz import write_quiz
from classroom import write_files
from own_lessons import answer, filled_in, given, lesson, own_course, points_cell
from quiz_by_hand import is_right

ABOVE = """
def total_above(numbers, limit):
    total = 0
    for number in numbers:
        if number > limit:
            total += number
    return total
"""
ACCOUNT = """
class Account:
    def __init__(self, balance):
        self.balance = balance

    def pay(self, bills):
        unpaid = 0
        for bill in bills:
            if bill <= self.balance:
                self.balance -= bill
            else:
                unpaid += bill
        return unpaid
"""
SCRIPT = """
highest, rises = 0, 0
while (line := input("Number? ")) != "stop":
    if int(line) > highest:
        rises += int(line) - highest
        highest = int(line)
print(rises)
"""
GIVEN = ABOVE.replace("total_above(numbers, limit)", "given(numbers, limit=0)").replace("total", "given_sum")
HIDDEN_CALL = "[3, 8, 5, 6], 5"
ASSERTS = f"assert total_above({HIDDEN_CALL}) == 14\nassert total_above([4, 2], 2) == 4"
GRADERS = {
    "pytest/work_test.py": "from work import total_above\n"
    f"def test_it():\n    assert total_above({HIDDEN_CALL}) == 14",
    "objects/work.py": "def test_it(student):\n    assert student('Account')(9).pay([4, 7, 3, 5]) == 12",
    "script/work.py": "def test_it(student):\n    student.script('it').expect("
    "'Number? <<4>>\\nNumber? <<2>>\\nNumber? <<7>>\\nNumber? <<stop>>\\n7')",
}
MODELS = {"cells": ABOVE, "pytest": ABOVE, "objects": ACCOUNT, "script": SCRIPT}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {f"autograder/graders/{name}": text for name, text in GRADERS.items()}
    for name, model in MODELS.items():
        tests = f"### BEGIN HIDDEN TESTS\n{ASSERTS}\n### END HIDDEN TESTS" if name == "cells" else "pass"
        files[f"source/{name}/work.ipynb"] = lesson(
            given("given", GIVEN), answer("it", model), points_cell("all", 5, tests)
        )
    return own_course(tmp_path_factory.mktemp("course"), files)


def quiz_on(course, assignment, answers, folder, files=None):
    books = {
        f"{student}/work.ipynb": filled_in(course, f"{assignment}/work", {"it": code})
        for student, code in answers.items()
    }
    collect(course, assignment, write_files(folder / "handins", books | (files or {})))
    report, went_well = write_quiz(course, assignment, folder)
    questions = json.loads((folder / "questions.json").read_text("utf-8"))
    assert (
        went_well and [each for sheet in questions.values() for each in sheet if not is_right(**each)] == []
    )
    return report, questions


@pytest.mark.parametrize("assignment", ["cells", "objects", "script"])
def test_any_kind_of_test_gives_a_quiz(course, tmp_path, assignment):
    _, questions = quiz_on(
        course, assignment, {"one": MODELS[assignment], "two": MODELS[assignment]}, tmp_path
    )
    assert len(questions["one"]) >= 4 and questions["one"] != questions["two"]
    assert "What does this call" not in str(questions)  # the exercise's text would tell


def with_loop(head, *body):
    """total_above with this loop."""
    return "\n    ".join(
        [
            "def total_above(numbers, limit):",
            "total = 0",
            head,
            *(f"    {each}" for each in body),
            "return total",
        ]
    )


ANSWERS = {
    "bug": ABOVE.replace("total += number", "total += limit"),
    "crash": with_loop(
        "for place in range(len(numbers)):", "if numbers[place + 1] > limit:", "    total += numbers[place]"
    ),
    "sets": with_loop(
        "for word in {f'n{each}' for each in numbers}:",
        "if int(word[1:]) > limit:",
        "    total += int(word[1:])",
    ),
    "random": "import random\n"
    + with_loop("for number in numbers:", "if number > random.randint(1, 9):", "    total += number"),
    # What `drop` does to the list can't be told from the lines of total_above.
    "helper": "def drop(items):\n    return items.pop()\n"
    + with_loop("for _ in range(len(numbers)):", "total += drop(numbers) * len(numbers)"),
    "alias": with_loop(
        "kept = numbers\n    for place in range(len(numbers)):",
        "kept[place] = limit",
        "total += numbers[place] - 1",
    ),
    "module": "from mine import total_above",
    "given": "def total_above(numbers, limit):\n    return given(numbers) - limit",
    "endless": with_loop("while True:", "try:", "    total += 1", "except:", "    pass"),
    "stuck": "def total_above(numbers, limit):\n    return sum(range(10**12))",
    "exits": "import os\ndef total_above(numbers, limit):\n    os._exit(3)",
    "syntax": "def total_above(numbers, limit:",
}


@pytest.fixture(scope="module")
def awkward(course, tmp_path_factory):
    return quiz_on(course, "pytest", ANSWERS, tmp_path_factory.mktemp("awkward"), {"module/mine.py": ABOVE})


def test_the_key_is_what_the_students_code_does(awkward):
    questions = awkward[1]
    [asked, *_] = [
        each for each in questions["bug"] if each["question"].endswith("What does this call return?")
    ]
    variables = {}
    exec(
        "\n".join(
            [
                ANSWERS["bug"],
                *(
                    line.strip("`")
                    for line in asked["question"].split("\n")
                    if " = " in line and line[0] == "`"
                ),
            ]
        ),
        variables,
    )
    assert asked["answer"] == str(variables["total_above"](variables["numbers"], variables["limit"]))
    assert "number > limit" in str(questions["module"])
    assert f"numbers = {HIDDEN_CALL[:-3]}`\\n`limit = 5" not in str(questions)


def test_the_sheet_gives_each_draw_and_order_that_matters(awkward):
    questions = awkward[1]
    assert all("`random.randint(…)` returns" in each["question"] for each in questions["random"])
    assert any("Go through a set in sorted order." in each["question"] for each in questions["sets"])
    assert "helper" not in questions
    assert all(
        "kept = numbers" in each["question"] or "total +=" not in each["question"]
        for each in questions["alias"]
    )


def test_work_that_allows_no_quiz_is_named_with_the_reason(awkward):
    report, questions = awkward
    reasons = {
        "given": "too short",
        "endless": "too broken",
        "stuck": "CPU time",
        "exits": "exit",
        "syntax": "too broken",
    }
    for student, words in reasons.items():
        [line] = [line for line in report.split("\n") if line.startswith(f"No sheet for {student}: ")]
        assert words in line and student not in questions
