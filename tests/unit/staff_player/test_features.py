"""Features keep the meanings that saved models rely on."""

import numpy as np
import pytest

from learning.features import retired
from learning.features.group_statistics import (
    GROUPS,
    MEASURES,
    SUMMARIES,
    group_statistics,
    values_for_whole_codes,
)
from learning.features.names import feature_named
from learning.features.next_peg import NextPeg
from learning.features.standard import standard_features
from pegboard import random_codes


@pytest.mark.parametrize(("pegs", "colors"), [(1, 2), (2, 70), (7, 5)])
def test_a_group_statistic_comes_to_the_same_for_a_whole_code_and_for_its_last_peg(pegs, colors):
    codes = np.array(random_codes(pegs, colors, 20, seed=0), np.int16)
    x = NextPeg(codes.T[:-1], colors)
    for name, values in values_for_whole_codes(codes, colors):
        found = np.broadcast_to(group_statistics(pegs, colors)[name].values(x), (colors, 20))
        assert found[codes[:, -1], range(20)].tolist() == values.tolist(), name


def test_group_statistics_keep_the_meaning_that_saved_models_rely_on():
    values = {name: value.item() for name, value in values_for_whole_codes(np.array([[1, 1, 2, 5, 3, 0]]), 6)}
    assert [values[f"the total {measure} of three in a row"] for measure in MEASURES] == [
        13,
        1,
        4,
        2,
        15,
        30,
        0,
        12,
        17,
        4,
    ]
    assert [values[f"the total spread of {groups}"] for groups in GROUPS] == [
        9,
        10,
        6,
        11,
        8,
        6,
        32,
        13,
        13,
        9,
    ]
    assert [values[f"the {summary} sum of neighbours"] for summary in SUMMARIES] == [23, 8, 2, 4]


@pytest.mark.parametrize(("pegs", "colors"), [(1, 2), (2, 7), (7, 5), (30, 13)])
def test_every_value_of_every_feature_has_words(pegs, colors):
    rows = np.array([*random_codes(pegs, colors, 50, seed=0), (0,) * pegs, (colors - 1,) * pegs], np.int16).T
    weights = " ".join(["-3", *["2"] * (pegs - 1)])
    formulas = [f"{kind} {weights}" for kind in ("remainder 5", "moving remainder 7", "gap 4")]
    formulas += [kind + " 1" * pegs for kind in ("agreement", "reds")]
    for name in [*standard_features(pegs, colors), *retired.listed_features(pegs, colors), *formulas]:
        feature = feature_named(name, pegs, colors)
        for peg in range(pegs):
            found = np.broadcast_to(feature.values(NextPeg(rows[:peg], colors)), (colors, 52))
            assert found.min() >= 0 and found.max() < len(feature.phrases), feature.name


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("remainder 5 1 0 2 -1 0 0", "peg 1 + 2 x peg 3 - peg 4 does not end here"),
        ("remainder 5 1 0 2 0 0 -1", "peg 1 + 2 x peg 3 - peg 6 is 4 modulo 5"),
        ("moving remainder 4 0 1 0 1 0 0", "the peg 2 back + it is 3 modulo 4"),
        ("gap 2 1 1 1 1 1 1", "peg 1 + peg 2 + peg 3 + peg 4 + peg 5 + peg 6 is heading for 9 to 11"),
        ("agreement 0 0 0 0 0 1", "it agrees with the code 0 0 0 0 0 1"),
        ("reds 1 1 2 2 0 1", "the reds for 1 1 2 2 0 1 come to 5"),
        ("the total spread of neighbours on a ring", "the total spread of neighbours on a ring comes to 4"),
        ("the largest sum of three in a row", "the largest sum of three in a row comes to 7"),
        ("the sum in this half", "the sum in this half comes to 6"),
        ("the odd pegs less the even", "the odd pegs less the even comes to 2"),
        ("the sum", "the sum comes to 10"),
        ("the sum modulo 4", "the sum modulo 4 comes to 2"),
        ("the spread of the colours", "the spread of the colours comes to 2"),
        ("the size of the step", "the size of the step comes to 2"),
        ("has red", "the code so far lacks red"),
        ("count of orange", "the count of orange comes to 3"),
        ("the repeated stretch", "the repeated stretch comes to 1"),
        ("the count of its step", "the count of its step comes to 1"),
        ("the number of different steps", "the number of different steps comes to 3"),
        ("the number of higher pegs", "the number of higher pegs comes to 3"),
        ("the distance to its colour's last use", "the distance to its colour's last use comes to 4"),
    ],
)
def test_a_name_keeps_the_meaning_that_saved_models_rely_on(name, words):
    """Each is asked about the last peg of 1 1 2 2 3 1."""
    feature, x = feature_named(name, 6, 4), NextPeg(np.array([[1], [1], [2], [2], [3]], np.int16), 4)
    assert feature.phrases[np.broadcast_to(feature.values(x), (4, 1))[1, 0]] == words
