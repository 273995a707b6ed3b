"""What a student is told when a console program departs from the grader's transcript."""

import pytest

from autograder.grading.student.fixture import Student
from pegboard.checks.expectations import CheckFailed
from pegboard.checks.subject import Subject
from pegboard.running.program import Program

TRANSCRIPT = """
    Name? <<Red>>
    Hello, Red
    <...> of 3
"""
RIGHT = "name = input('Name? '); print('Hello,', name); print(2, 'of 3')"
CASES = {  # a change to the right program, and the end of the feedback
    ("name); ", "name, ''); "): None,
    ("'of 3')", "'of 3', end=''); exit()"): None,
    ("'of 3')", "'of 3\\n\\n')"): None,
    ("input('Name? ')", "print('Name? ', end='') or __import__('sys').stdin.readline().strip()"): None,
    ("'Name? '", "'Name?'"): "The prompt ends with a space.",
    ("input('Name? ')", "print('Name?') or input()"): "Pass the prompt to input(), and do not print it.",
    ("input('Name? ')", "print('Name? ', end='') or exit()"): "it should ask for input.",
    ("'Hello,', name", "'Hello, {name}'"): "to fill them in.",
    ("'Hello,'", "'Hello, '"): "there are extra spaces.",
    ("Hello", "hello"): "Only the capital letters differ.",
    ("2, 'of", "'', 'of"): "It must match to the character.",
    ("print(2, 'of 3')", "pass"): "The program ended here, before it had printed that.",
    ("print(2, 'of 3')", "input()"): "The program asks for input here, before it has printed that.",
    ("'of 3')", "'of 3'); print('Bye')"): "Nothing more should be printed here.",
    ("'of 3')", "'of 3'); input('Again? ')"): "it should have ended.",
    ("'of 3')", "'of 3'); input()"): "it should have ended.",
    ("2,", "1 / 0,"): "print(1 / 0, 'of 3')",
}


@pytest.fixture(scope="module")
def student():
    source = "".join(
        f"def case{number}():\n    {RIGHT.replace(*edit)}\n" for number, edit in enumerate(CASES)
    )
    with Student(lambda part: Subject(Program(source, str(part), from_cells=True), "seed")) as work:
        yield work


@pytest.mark.parametrize(("number", "ending"), list(enumerate(CASES.values())))
def test_a_difference_is_explained_by_its_cause(student, number, ending):
    if ending is None:
        student.console(f"case{number}").expect(TRANSCRIPT)
    else:
        with pytest.raises(CheckFailed) as failure:
            student.console(f"case{number}").expect(TRANSCRIPT)
        assert str(failure.value).endswith(ending)
