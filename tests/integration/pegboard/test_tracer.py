"""The tracer, through `step_through` and the self-checks, and the hints that rest on it."""

import importlib
import json
import re
import sys

import pytest

from classroom import ROOT, cell, solved
from faulty_games import STATUS
from pegboard import check, step_through
from pegboard.checks import SEED, self_check
from pegboard.checks.subject import Subject
from pegboard.plain_errors import PlainError
from pegboard.running.conversations import kept_conversations
from pegboard.running.program import Program, from_cells
from pegboard.tracing.previews import preview
from pegboard.tracing.runs import trace_of
from pegboard.tracing.steps import unpacked
from seeded_faults import FAULTS, causes_named, designs, failures, seeded

WORK = """
from functools import cache
from helping import double
from pegboard import score

LIMIT = 2

class Tally:
    def __init__(self):
        self.seen = []

    def __repr__(self):
        self.seen.append("looked at")
        return "Tally"

    def add(self, *, times):
        word = input("Word? ")
        self.seen.append(word * double(times))
        print(len(self.seen), score("ab", "ba").white, LIMIT)
        return self.seen

def fails(items):
    return inner(items)

def inner(items):
    return items[5]

def counts(stop):
    total = 0
    for number in range(stop):
        total += number
    return total

def swells(rounds):
    for turn in range(rounds):
        a, b, c, d = (str(turn + place) * 99 for place in range(4))

def sinks(depth):
    return sum(sinks(each) for each in [depth + 1])

def squares(stop):
    for number in range(stop):
        yield number * number

@cache
def remembered(number):
    return number and remembered(number - 1)

def spins():
    place, count = 0, 0
    while place < 3:
        count += 1
        print("x" * 1000)
"""


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    (folder / "traced_work.py").write_text(WORK)
    (folder / "helping.py").write_text("def double(number):\n    return 2 * number\n")
    sys.path.insert(0, str(folder))
    yield importlib.import_module("traced_work")
    sys.path.remove(str(folder))


def test_a_step_has_its_line_calls_variables_and_console(work):
    tally = work.Tally()
    trace = step_through(tally.add, times=1, typed=["ab"]).trace
    assert [(step.event, step.calls, trace.code_at(step.line)[:14]) for step in trace.steps] == [
        ("line", ("add",), 'word = input("'),
        ("line", ("add",), "self.seen.appe"),
        ("line", ("add", "double"), "return 2 * num"),
        ("return", ("add", "double"), "return 2 * num"),
        ("line", ("add",), "print(len(self"),  # the library's score has no steps
        ("line", ("add",), "return self.se"),
        ("return", ("add",), "return self.se"),
    ]
    assert trace.steps[1].console == (("printed", "Word? "), ("typed", "ab"))
    assert trace.steps[5].printed == "1 2 2\n"
    assert trace.steps[-1].value == "['abab']"  # so the student's __repr__ never ran
    assert trace.steps[-1].variables == (
        ("self.seen", "list", "['abab']"),
        ("times", "int", "1"),
        ("word", "str", "'ab'"),
        ("LIMIT", "int", "2"),
    )
    assert (trace.ending, tally.seen) == ("finished", [])


def test_it_opens_where_an_exception_began_and_says_when_input_ran_out(work):
    assert "in inner:\n    return items[5]\n    raises IndexError" in repr(step_through(work.fails, [1]))
    assert "asks for more input" in repr(step_through(work.Tally().add, times=1))


def test_a_long_run_keeps_its_start_and_its_end_and_counts_the_rest(work):
    steps = step_through(work.counts, 20_000).trace.steps
    [gap] = [step for step in steps if step.event == "gap"]
    assert len(steps) - 1 + int(gap.value) == 2 * 20_000 + 4 and len(steps) <= 1001
    assert steps[-1].value == str(sum(range(20_000)))
    large = step_through(work.swells, 150)
    assert len(large._repr_html_()) < 300_000 and large.trace.steps[-1].event == "return"


def test_an_endless_loop_shows_its_lines_and_what_changes(work):
    stepper = step_through(work.spins)
    assert stepper.trace.ending == "cut off"
    assert "lines:\n    while place < 3:\n    count += 1\n    print(" in repr(stepper)
    assert "changed: count. These did not: place." in repr(stepper)


def test_endless_recursion_opens_at_its_error(work):
    assert re.search(r"raises RecursionError.*\n +depth = \d\d\d ", repr(step_through(work.sinks, 0)))


def test_a_generator_a_cached_function_and_objects_in_a_list_are_shown(work):
    steps = step_through(work.squares, 3).trace.steps
    assert [step.value for step in steps if step.event == "yield"] == ["0", "1", "4"]
    steps = step_through(work.remembered, 2).trace.steps
    assert max(len(step.calls) for step in steps) == 3 and steps[0].variables == (("number", "int", "2"),)
    assert "items = [<Tally seen=[]>]" in repr(step_through(work.fails, [work.Tally()]))


def test_a_call_that_cannot_be_traced_gets_a_plain_error(work):
    for call, words in [
        ((work.counts(3),), "not step_through(f(1, 2))"),
        ((len, "abc"), "not your own code"),
        ((work.counts, (each for each in "ab")), "can't be copied"),
        ((work.counts, lambda: 1), "define it with def"),
        ((work.counts,), "missing 1 required positional argument"),
    ]:
        with pytest.raises(PlainError, match=re.escape(words)):
            step_through(*call)


def test_a_preview_is_the_values_own_text_or_says_what_it_leaves_out():
    for value in {"b": [1, (2,)], "a": None}, set(), {3}, "it's", [[], (), {}], 1.5, range(3):
        assert preview(value) == repr(value)
    loop = []
    loop.append(loop)
    for value in list(range(99)), "x" * 999, 10**9999, loop:
        assert "..." in preview(value) and len(preview(value)) <= 160


def checked(check, source):
    """The message of the first failure, and the step at which its stepper opens."""
    set_up = "import math\nfrom itertools import product\nfrom pegboard import mm_score, score"
    program = from_cells(
        [set_up, source], re.search(r"def (\w+)", source)[1], ROOT / "assignments/02-baselines"
    )
    with kept_conversations() as conversations, Subject(program, SEED, cpu=0.3) as subject:
        report = self_check(check, subject, conversations)
    failed = next(each for each in report.outcomes if not each.passed)
    data = json.loads(re.search(r'json">(.*?)</script>', report.steppers[failed])[1])
    step = unpacked(data)[data["opensAt"]]
    return failed.message, step, {each.name: each.text for each in step.variables}


def test_a_missing_return_is_told_from_a_print_in_its_place():
    loop = (
        "def f(code, history):\n    for guess, reply in history:\n        if score(guess, code) != reply:\n"
    )
    message, step, variables = checked("is-consistent", f"{loop}            return False")
    assert "f reached no return" in message and "print" not in message
    assert (step.event, step.value, variables["history"]) == ("return", "None", "[]")
    message, *_ = checked("is-consistent", f"{loop}            return False\n    print(True)")
    assert "It printed 'True', but what is printed is not returned." in message
    assert "returned a string" in checked("is-consistent", 'def f(code, history):\n    return "True"')[0]


def test_a_player_that_loops_shows_the_loop():
    message, _, variables = checked(
        "every-code", "def f(colors, length, chooser):\n    n = 0\n    while n < 3:\n        m = n"
    )
    assert message.endswith("while n < 3:\n    m = n\nIts variables were the same in every round.")
    assert variables["n"] == "0"


def test_a_players_run_is_the_very_game_that_failed_with_what_earlier_games_left():
    source = "def f(colors, length, chooser):\n    for code in product(colors, repeat=length):\n"
    source += (
        "        if code not in made:\n            made.append(code)\n            mm_score(code)\nmade = []"
    )
    message, step, variables = checked("every-code", source)
    assert "the secret was (0, 1)" in message and "actual:   (2, 2)" in message
    assert (step.event, variables["code"]) == ("wait", "(2, 2)")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ("math.sqrt(squares / n / n)", "by n - 1, not by n"),
        ("math.sqrt(squares / (n - 1))", "That is s"),
        # With two values, these give the same results as those above.
        ("math.sqrt(squares / (n - 1)) / n", "as the lesson defines it"),
        ("squares / (n - 1) / math.sqrt(n)", "as the lesson defines it"),
    ],
)
def test_one_result_does_not_prove_a_mistake(error, words):
    source = (
        "def f(values):\n    n = len(values)\n    squares = sum((x - sum(values) / n) ** 2 for x in values)\n"
    )
    message, _, variables = checked("mean-and-error", f"{source}    return sum(values) / n, {error}")
    assert words in message
    assert variables["values"] == "[4, 6]"


def mastermind(edits):
    return cell(solved("01-games/mastermind", {"mastermind": edits}), "mastermind")["source"]


def test_a_guess_made_from_a_number_is_not_called_swapped():
    source = """
class MasterMind:
    def __init__(self, length):
        self.secret = [random.randint(0, 9) for _ in range(length)]

    def play(self):
        while (guess := [int(d) for d in str(int(input("Guess? ")))]) != self.secret:
            exact = sum(mine == theirs for mine, theirs in zip(guess, self.secret))
            both = sum(min(guess.count(d), self.secret.count(d)) for d in set(guess))
            print(f"You have {exact} digits exactly correct and another {both - exact} in the wrong place.")
        print("You won!")
"""
    assert causes_named(failures("mastermind", source, ["scoring"])) == {"int"}


def test_a_secret_of_numbers_and_a_guess_of_strings_are_named_by_their_types(monkeypatch):
    monkeypatch.setattr("pegboard.games.tester.BLIND_GUESSES", 100)  # no number of them would win
    source = mastermind(
        {'"".join(random.choice("0123456789") for _ in range(length))': "random.choices(range(10), k=length)"}
    )
    messages = failures("mastermind", source, ["scoring"])
    assert messages and all("A string is never equal to a" in message for message in messages)


def test_a_run_is_traced_however_much_was_printed_before_it():
    program = Program("def f(n):\n    print('x' * n)\n    return n", "f")
    with kept_conversations() as conversations, Subject(program, SEED) as subject:
        for size in 3_000_000, 3_000_000, 2:
            subject.plain_call(size)
    assert trace_of(conversations[0].now()).steps[1].printed == "xx\n"


@pytest.mark.parametrize(("draw", "is_usual"), [("random.choice", True), ("random.Random().choice", False)])
def test_a_game_with_no_statuses_gives_up_its_secret_however_it_is_drawn(draw, is_usual):
    source = mastermind({STATUS: STATUS[1:], "random.choice": draw})
    program = from_cells(["import random", source], "MasterMind", ROOT / "assignments/01-games")
    with Subject(program, SEED) as subject:
        game = subject.game("mastermind").search()
    assert game.is_won and (len(game.guesses) < 20) == is_usual


def test_a_message_with_no_f_fails_but_braces_that_are_meant_pass():
    [message] = failures("mastermind", mastermind({'f"A guess must': '"A guess must'}), ["bad-guesses"])
    assert causes_named([message]) == {"no f"}
    assert not failures(
        "mastermind", mastermind({"the digits 0 to 9": "{digits}: {0, 1} and so on"}), ["bad-guesses"]
    )


@pytest.mark.parametrize("count", ["turns += 2", "turns = 1"])
def test_a_wrong_count_of_turns_is_not_blamed_on_bad_guesses(count):
    source = mastermind({"turns += 1": count})
    assert failures("mastermind", source, ["turns"]) and not failures("mastermind", source, ["bad-guesses"])


def test_a_slip_that_the_run_proves_is_named():
    status_too = f'exact, misplaced = 4, 0; print({STATUS}); print(f"You won'
    for edits, hint in [
        ({"__init__": "_init_"}, "no method called __init__"),
        ({'print(f"You won': status_too}, "The winning guess gets no status"),
    ]:
        [message] = failures("mastermind", mastermind(edits), ["wording"])
        assert hint in message


def test_a_status_that_is_too_short_is_not_taken_for_a_refusal():
    lingo = solved("01-games/lingo", {"lingo": {"shown += guessed.upper()": "guessed.upper()"}})
    messages = failures("lingo", cell(lingo, "lingo")["source"], ["scoring"])
    assert messages and all("one character for each letter" in message for message in messages)


def test_a_check_of_an_object_in_place_of_its_class_gets_a_plain_error(work):
    with pytest.raises(PlainError, match="no brackets"):
        check("mastermind-wording", work.Tally())


# A sample of what tests/support/seeded_faults.py tries in full: the game, the design, the fault, the part of
# the self-checks that shows it, and the causes that must be named.
SAMPLE = [
    ("mastermind", "answer-01", "swapped numbers", "scoring", {"swapped"}),
    ("mastermind", "answer-01", "a count starts at 1", "turns", set()),
    ("mastermind", "answer-02", "nothing is used up", "scoring", {"matched twice"}),
    ("mastermind", "answer-11", "a count goes up by 2", "scoring", set()),
    ("mastermind", "answer-05", "two spaces", "wording", set()),
    ("lingo", "answer-02", "the first place is skipped", "scoring", set()),
]


@pytest.mark.parametrize(("game", "design", "fault", "part", "causes"), SAMPLE)
def test_no_hint_names_another_cause_than_the_seeded_one(game, design, fault, part, causes):
    *_, source = seeded(designs(game)[design], fault)
    messages = failures(game, source, [part])
    assert messages and causes_named(messages) == causes <= FAULTS[fault][1]
