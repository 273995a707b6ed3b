import re
from traceback import format_exception_only

from autograder.reports.anonymity import without_names
from autograder.reports.class_report.automatic import Checked, misconceptions, pass_rates
from autograder.reports.class_report.page import spread
from pegboard.checks.expectations import CheckFailed, expect
from pegboard.checks.report import Outcome
from pegboard.games.transcripts import Aspect

WORDS = set(
    re.findall(r"\w+", "game a long count the win is bad guess in turns by no greeting welcome to it valid")
)


def checked(party, *messages, notebook="lingo"):
    checks = [Outcome(f"Check {number}", not each, each) for number, each in enumerate(messages)]
    return Checked(party, notebook, checks)


def crashes(*lines):
    """For each line of code, a student whose program has that line, with the message that the kit gives."""
    for number, line in enumerate(lines):
        try:
            exec(line, {"turns": 1, "f": lambda: 0})
        except Exception as error:
            text = f"Your code raised {format_exception_only(error)[0].strip()}"
            yield checked(str(number), f"The game\n{text}\nin play, at this line:\n    {line}")


def test_crashes_are_grouped_and_headed_by_their_cause():
    found = misconceptions(
        crashes(
            *('print("Turn " + turns)', 'text = "a" + 1.5', 'str("") + [turns]', "tunrs", "secrt + 1"),
            *("f(1)", "f(1, 2)", "{}['Zed']", "{}[4]", "raise ValueError('ask\\nzed')"),
        ),
        WORDS,
    )
    assert [(each.count, each.hint) for each in found] == [
        (3, "TypeError: can only concatenate str (not …) to str"),
        (2, "NameError: name … is not defined"),
        (2, "TypeError: …() takes … positional arguments but … were given"),
        (2, "KeyError: …"),
        (1, "ValueError, raised by the program itself"),
    ]


def test_a_syntax_error_keeps_pythons_advice_and_the_symbols_that_it_quotes():
    errors = ["expected ':'", "expected '('", "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"]
    everyone = [
        checked(each, f"Your code has a syntax error ({each}) at this line:\n    x") for each in errors
    ]
    assert [each.hint for each in misconceptions(everyone, WORDS)] == [
        f"SyntaxError: {each}" for each in errors
    ]


def test_plain_assertions_are_one_entry_only_if_they_are_of_one_test():
    bare = "A test stopped with this error:\n    AssertionError"
    found = misconceptions(
        [
            checked("a", bare, f"{bare}: 1 != 2"),
            checked("b", "", f"{bare}: 3 != 2"),
            checked("c", "", "", bare),
        ],
        WORDS,
    )
    assert [(each.count, each.labels) for each in found] == [
        (2, ["Check 1"]),
        (1, ["Check 0"]),
        (1, ["Check 2"]),
    ]


def test_a_hint_is_one_entry_whatever_word_it_is_about():
    everyone = [checked(word, f"{word} is a valid guess.") for word in ("rates", "thank")]
    assert [(each.count, each.hint) for each in misconceptions(everyone, WORDS)] == [
        (2, "… is a valid guess.")
    ]


def test_a_misconception_counts_each_student_once_whatever_values_its_hint_quotes():
    found = misconceptions(
        [
            checked("a", "Game A\nCount the win.", "A long game\n'12' is a bad guess in 4 turns."),
            checked(
                "b", "Game B\n'abc' is a bad guess in 17 turns.", "Game CC\n'' is a bad guess in 1 turns."
            ),
            checked("b", "Game DDD\n'x' is a bad guess in 2 turns.", notebook="mastermind"),
        ],
        WORDS,
    )
    assert [(each.count, each.notebooks, each.example) for each in found] == [
        (2, ["lingo", "mastermind"], "Game B"),
        (1, ["lingo"], "Game A"),
    ]


def test_a_check_that_other_faults_kept_from_running_is_a_failure_but_no_misconception():
    try:
        expect(Aspect.TURNS, [])
    except CheckFailed as error:
        everyone = [checked("a", str(error), ""), checked("b", "", "")]
    assert misconceptions(everyone, WORDS) == []
    assert [(each.passed, each.total) for each in pass_rates(everyone)] == [(1, 2), (2, 2)]


def test_an_entry_names_nobody_whether_or_not_they_are_in_the_class():
    signed = checked("a", "By ZOË\nNo greeting.")
    assert misconceptions([signed], WORDS, {"Zoë"})[0].example == "By NAME"
    [both] = misconceptions([signed, checked("b", "Welcome to it\nNo greeting.")], WORDS, {"Zoë"})
    assert both.example == "Welcome to it"
    text = "'zoë, Made Upsson, upsson@example.org'"
    found = misconceptions(crashes(f"int({text})", f"assert 0, {text}", f"open({text})"), WORDS, {"Zoë"})
    assert len(found) == 3 and not re.search("zoë|made|upsson|example.org", str(found), re.IGNORECASE)


def test_a_name_that_is_also_a_word_stays_only_as_that_word():
    text = "One turn is one guess, says s_one.py, and nobody else's phone"
    assert without_names(text, {"One", "s_one"}, {"one"}) == (
        "NAME turn is one guess, says NAME.py, and nobody else's phone"
    )


def test_every_mark_is_in_one_bar():
    assert spread([0, 0.69, 0.7, 2.1, 6.3, 7, 8], out_of=7).bars == [2, 1, 0, 1, 0, 0, 0, 0, 0, 3]
    assert spread([5], out_of=10).quartiles == [5, 5, 5]
