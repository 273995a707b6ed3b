"""A course's test choosers are secret, lasting, and the instructor's to add to."""

import runpy
from collections import Counter
from random import Random

import pytest

from autograder.dice import Dice
from autograder.hidden_choosers import (
    KINDS,
    changed_samples,
    hidden_choosers,
    kinds_of,
    samples_of,
    write_samples,
)
from classroom import ROOT
from pegboard import read_codes
from pegboard.rules import as_code

LISTS = runpy.run_path(str(ROOT / KINDS))
NAMES = ["test-1", "test-2", "test-3", "test-4"]


def add(course, text):
    with (course.root / KINDS).open("a") as file:
        file.write(text)


def test_courses_differ_and_each_has_two_familiar_kinds_and_two_new(course):
    familiar = {kind.__name__ for kind in LISTS["LIKE_EXAMPLES"]}
    programmes = set()
    for seed in range(20):
        (course.state / "seed-fingerprint").unlink(missing_ok=True)
        (course.state / "seed").write_text(f"seed {seed}")
        kinds = tuple(kind.__name__ for kind in kinds_of(course).values())
        assert len(set(kinds)) == 4 and len(familiar.intersection(kinds)) == 2
        programmes.add(kinds)
    assert len(programmes) == 20
    assert {kinds[0] in familiar for kinds in programmes} == {True, False}


def test_a_seed_gives_the_same_choosers_for_good(course):
    (course.state / "seed").write_text("a pinned seed")
    firsts = ["".join(map(str, samples_of(course, name, 8, 8, 3)[-1])) for name in NAMES]
    assert firsts == ["62142124", "44522602", "63015435", "77626326"]
    assert samples_of(course, "test-1", 8, 8, 9)[:3] == samples_of(course, "test-1", 8, 8, 3)


@pytest.mark.parametrize("kind", LISTS["LIKE_EXAMPLES"] + LISTS["NEW_IN_KIND"])
def test_a_kind_serves_any_size_and_rolls_its_parameters_alike_for_every_code(kind):
    for pegs, colors in (3, 3), (4, 6), (7, 5), (8, 8), (30, 4), (5, 40):
        for seed in range(4):
            codes, next_rolls = set(), set()
            for number in range(20):
                fixed = Random(seed)
                codes.add(as_code(kind(Dice(fixed), Dice(Random(number)), pegs, colors), pegs, colors))
                next_rolls.add(fixed.random())
            assert len(codes) > 1 and len(next_rolls) == 1


def test_the_samples_are_written_and_an_edit_that_changes_them_is_noticed(course):
    assert "Changed" not in write_samples(course) + write_samples(course)
    for name in NAMES:
        assert read_codes(course.state / f"samples/{name}.txt", 8, 8) == samples_of(course, name, 8, 8, 1000)
    assert changed_samples(course) == []
    gone = kinds_of(course)["test-2"].__name__
    add(course, f"(LIKE_EXAMPLES if {gone} in LIKE_EXAMPLES else NEW_IN_KIND).remove({gone})\n")
    assert "test-2" in changed_samples(course)
    assert "Hand the samples out again" in write_samples(course)
    assert changed_samples(course) == []


def test_an_instructor_adds_a_chooser_and_the_others_stay(course):
    write_samples(course)
    add(course, "def plain(fixed, dice, pegs, colors):\n    return [dice.pick(range(colors))] * pegs\n")
    add(course, "EXTRA = [plain]\n")
    assert changed_samples(course) == []
    assert len(set(hidden_choosers(course, 8, 8)["test-5"](Random(1)))) == 1
    assert "test-5: plain" in write_samples(course)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def short(*_): return [0]\nEXTRA = [short]", "short made no code of size 8x8.*1 pegs, not 8"),
        ("EXTRA = [nothing]", "can't be loaded: NameError"),
        ("NEW_IN_KIND = [runs]", "NEW_IN_KIND must be a list of 2 or more functions"),
    ],
)
def test_a_faulty_edit_is_named(course, text, message):
    add(course, text)
    with pytest.raises(ValueError, match=message):
        write_samples(course)


def test_a_wrong_size_or_name_is_refused(shared_course):
    with pytest.raises(ValueError, match="at least 3 pegs and colours, not 8x2"):
        hidden_choosers(shared_course, 8, 2)
    with pytest.raises(ValueError, match="no test chooser 'test-9'"):
        samples_of(shared_course, "test-9", 8, 8, 1)


def test_weighted_dice_follow_their_weights():
    dice = Dice(Random(0))
    counts = Counter(dice.weighted([1, 0, 3]) for _ in range(4000))
    assert counts[1] == 0 and counts[2] == pytest.approx(3000, abs=100)
