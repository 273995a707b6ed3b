"""Feedback points at the first character in which two lines differ."""

import pytest

from pegboard.games.transcripts import first_difference, side_by_side


@pytest.mark.parametrize(
    ("first", "second", "index"),
    [("abc", "xbc", 0), ("abc", "axx", 1), ("ab", "abc", 2), ("abc", "abc", 3), ("", "a", 0)],
)
def test_the_first_difference_is_the_same_either_way_round(first, second, index):
    assert first_difference(first, second) == first_difference(second, first) == index


def test_the_caret_stands_under_the_first_difference():
    _, expected, actual, caret = side_by_side("2 red", "2 Red")
    assert (expected[caret.index("^")], actual[caret.index("^")]) == ("r", "R")
