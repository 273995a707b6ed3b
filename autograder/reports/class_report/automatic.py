"""What the graders found across the class: each check's pass rate, and the mistakes behind the failures."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from autograder.reports.anonymity import without_names, without_strangers
from autograder.reports.causes import ERROR, Cause, cause_of
from pegboard.checks.report import Outcome, printable

TRIED = 20  # examples of one mistake, in search of one that has no name in it
FOLLOWS_FROM_ANOTHER = "Mend the other faults first."  # how a check ends that other faults kept from running
NO_CAUSE = re.compile(r"AssertionError\W*")  # a plain assert, which says only that its test failed


class Checked(NamedTuple):
    """The checks of one notebook that one party handed in."""

    party: str
    notebook: str
    checks: list[Outcome]


@dataclass(frozen=True)
class PassRate:
    notebook: str
    cell: str
    label: str
    passed: int
    total: int


@dataclass(frozen=True)
class Misconception:
    hint: str
    count: int  # of parties
    notebooks: list[str]
    labels: list[str]  # of the checks that it failed, the commonest first
    example: str  # what one of the messages says besides


def pass_rates(everyone: Iterable[Checked]) -> list[PassRate]:
    """In the order of the checks."""
    results = defaultdict[tuple[str, str, str], list[bool]](list)
    for each in everyone:
        for check in each.checks:
            results[each.notebook, check.cell, check.label].append(check.passed)
    return [PassRate(*check, sum(passes), len(passes)) for check, passes in results.items()]


def misconceptions(
    everyone: Iterable[Checked], known_words: Container[str], names: Iterable[str] = ()
) -> list[Misconception]:
    """Failures with the same cause are one mistake. The commonest comes first.

    `known_words` are those of the lesson and the checks, in lower case, and `names` those of the whole class.
    """

    @cache
    def anonymous(text: str) -> str:
        return without_strangers(without_names(printable(text), names, known_words), known_words)

    failures = defaultdict[tuple[str, ...], list[tuple[Checked, Outcome, Cause]]](list)
    for each in everyone:
        for check in each.checks:
            if not check.passed and not check.message.endswith(FOLLOWS_FROM_ANOTHER):
                cause = cause_of(check.message, known_words)
                place = (each.notebook, check.cell, check.label) if NO_CAUSE.fullmatch(cause.general) else ()
                failures[cause.general, *place].append((each, check, cause))
    found = []
    for (general, *_), cases in failures.items():
        texts = {cause.text for *_, cause in cases}
        stories = sorted({cause.story for *_, cause in cases}, key=lambda story: (len(story), story))
        # The best example has no name to take out, and is short.
        example = next((story for story in stories[:TRIED] if anonymous(story) == story), stories[0])
        is_verbatim = len(texts) == 1 and not ERROR.match(text := min(texts)) and anonymous(text) == text
        misconception = Misconception(
            hint=min(texts) if is_verbatim else anonymous(general),
            count=len({each.party for each, *_ in cases}),
            notebooks=sorted({each.notebook for each, *_ in cases}),
            labels=[label for label, _ in Counter(check.label for _, check, _ in cases).most_common()],
            example=anonymous(example),
        )
        found.append(misconception)
    return sorted(found, key=lambda each: -each.count)
