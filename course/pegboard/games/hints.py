"""What to say of a line that is worded wrongly. A cause is named only if the line itself shows it."""

import re

MISSING_F = (
    "The braces were printed as they stand. Put an f before the string's opening quote, to fill them in."
)
EXTRA_SPACES = "The words are right, but there are extra spaces."
PRINT_ADDS_SPACES = (
    'print puts a space between its arguments: print("in ", 7) gives two. An f-string adds none.'
)


def has_placeholder(line: str) -> bool:
    return bool(re.search(r"\{[A-Za-z_][^{}]*\}", line))


def wording_hint(expected: str, actual: str, otherwise: str = "It must match to the character.") -> str:
    if has_placeholder(actual):
        return MISSING_F
    if phrase := _improved_grammar(expected, actual):
        return f'The wording never changes, not even for "{phrase}".'
    if actual + " " == expected:
        return "The prompt ends with a space."
    if actual == expected + " ":
        return "The prompt does not end with a space."
    if actual.endswith("\n") and not expected.endswith("\n") and actual.split() == expected.split():
        return "The guess goes on the prompt's own line, as with input(prompt). No line break comes between."
    if actual.replace(" ", "") == expected.replace(" ", "") and len(actual) > len(expected):
        return EXTRA_SPACES
    return otherwise


def _improved_grammar(expected: str, actual: str) -> str | None:
    """The phrase, such as "1 turns", that the line has put into better grammar."""
    for plural in re.findall(r"\b1 \w+s\b", expected):
        singulars = plural[:-1], plural[:-2], plural[:-3] + "y"
        if any(re.search(rf"\b{each}\b", actual) for each in singulars if each[2:].isalpha()):
            return plural
    eight = re.search(r"\ba 8\W\w+", expected)
    return eight[0] if eight and re.search(r"\ban 8\b", actual) else None
