"""How the quiz words a change to one line."""

import pytest

from autograder.quiz.child.changes import changes_to


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('y = c in "aeiou"', 'had `c not in "aeiou"` in place of `c in "aeiou"`'),
        ("y = (n+3)", "had `n-3` in place of `n+3`"),
        ("y = (guess[place]) == self.secret[place]", "had `!=` in place of `==`"),
        (
            'y = t.count("a") + t.count("e") + t.count("i")',
            'had `- t.count("i")` in place of `+ t.count("i")`',
        ),
        ("y = 'é' * len(text.lower())", "had `text` in place of `text.lower()`"),
    ],
)
def test_a_change_is_short_and_keeps_the_students_spelling(line, said):
    [change] = [each for each in changes_to(line) if each.said == said]
    _, new, _, old, _ = said.split("`")
    assert change.line == line.replace(old, new)
