"""Picks the questions of one sheet: of several kinds, on several functions, and few enough for one page."""

import ast
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from autograder.quiz.child.cases import Case
from autograder.quiz.child.excerpts import COMPREHENSIONS, LOOPS, Excerpt
from autograder.quiz.child.messages import FEWEST_QUESTIONS, QUESTIONS, Question
from autograder.quiz.child.questions import KINDS, Kind, questions_on, result
from autograder.quiz.child.reruns import Rerun, faithful_rerun

CASES_TRIED = 10  # of each excerpt
BEST_TICKS = 6  # the rounds and calls of a case that is neither trivial nor long
EASY = 10  # a run of less effort than this is a last resort

# The page of sheets.html, in rows and in characters of a row.
ROWS, LEAST_ROWS = 58, 8
CODE_WIDTH, TEXT_WIDTH = 54, 42


class Offer(NamedTuple):
    run: Rerun
    question: Question


Offers = Iterator[Iterator[Offer]]  # case by case


def choose(cases: Sequence[Case], rng: Random, taken: Sequence[Question]) -> list[Question]:
    """Up to QUESTIONS questions. Those that are `taken` are on the sheets of the student's team."""
    sources = _sources(cases, rng)
    # The source with the lowest rank is tried next. A rank rises when a source disappoints, or has been used.
    ranks = {
        (excerpt, kind): rng.random() + KINDS.index(kind) / 6 - 2 * (kind is result) + _plainness(excerpt)
        for excerpt, kind in sources
    }
    uses = Counter[object]()
    chosen: list[Offer] = []
    spare: list[Offer] = []  # weak or long ones

    def rank(source: tuple[Excerpt, Kind]) -> float:
        excerpt, kind = source
        return ranks[source] + uses[excerpt.function] + 0.6 * uses[excerpt] + 1.5 * uses[kind]

    while sources and len(chosen) < QUESTIONS:
        source = min(sources, key=rank)
        if (offers := next(sources[source], None)) is None:
            del sources[source]
            continue
        ranks[source] += 0.7
        for offer in offers:
            if not _weakness(offer, chosen) and _fits(offer.question, chosen, taken, QUESTIONS):
                chosen.append(offer)
                uses.update([*source, source[0].function])
                break
            spare.append(offer)
    rng.shuffle(spare)
    for wanted in QUESTIONS, FEWEST_QUESTIONS:  # long questions may leave no room for the last
        while len(chosen) < wanted:
            fitting = [each for each in spare if _fits(each.question, chosen, taken, wanted)]
            if not fitting:
                break
            chosen.append(min(fitting, key=lambda offer: _weakness(offer, chosen)))
    return [offer.question for offer in sorted(chosen, key=lambda offer: offer.run.effort)]


def _sources(cases: Sequence[Case], rng: Random) -> dict[tuple[Excerpt, Kind], Offers]:
    """The questions of each kind on each excerpt. A case is traced only when one of them is wanted."""

    def promise(case: Case) -> tuple[bool, float]:
        return not case.is_unlike_model, abs(case.ticks - BEST_TICKS) + 6 * rng.random()

    by_excerpt: dict[Excerpt, dict[str, Case]] = defaultdict(dict)
    for case in sorted(cases, key=promise):
        by_excerpt[case.excerpt].setdefault(repr((case.values, case.calls)), case)
    rerun_of = cache(faithful_rerun)
    return {
        (excerpt, kind): _offers(list(found.values())[:CASES_TRIED], kind, rerun_of, rng)
        for excerpt, found in by_excerpt.items()
        for kind in KINDS
    }


def _offers(cases: list[Case], kind: Kind, rerun_of: Callable[[Case], Rerun | None], rng: Random) -> Offers:
    for case in cases:
        if case.is_unlike_model or kind is not result:
            run = rerun_of(case)
            yield (Offer(run, question) for question in questions_on(run, kind, rng)) if run else iter(())


@cache
def _plainness(excerpt: Excerpt) -> int:
    """A loop that decides something makes the best questions."""
    kinds = {type(node) for each in excerpt.statements for node in ast.walk(each)}
    return 2 * kinds.isdisjoint([*LOOPS, *COMPREHENSIONS]) + kinds.isdisjoint(
        [ast.If, ast.IfExp, *COMPREHENSIONS]
    )


def _weakness(offer: Offer, chosen: list[Offer]) -> int:
    """One question may give away another on the same values, and asking the same twice shows little."""
    run, question = offer
    values = set(run.case.values.items())
    return (run.effort < EASY) + sum(
        2 * bool(run.case is other.case or (values and values == set(other.case.values.items())))
        + (_gist(question).partition(". What")[0] == _gist(earlier).partition(". What")[0])
        for other, earlier in chosen
        if earlier.function == question.function
    )


def _gist(question: Question) -> str:
    """What it asks, less the line numbers, which differ between a function and a part of it."""
    return re.sub(r"line \d+((, | or )\d+)*", "line", question.asked)


def _fits(question: Question, chosen: list[Offer], taken: Sequence[Question], wanted: int) -> bool:
    """Whether it is new, and leaves room on the page for the rest of the `wanted` questions."""
    earlier = [each.question for each in chosen]
    room = ROWS - sum(map(_rows, earlier)) - LEAST_ROWS * (wanted - 1 - len(earlier))
    is_repeat = any((each.code, each.answer) == (question.code, question.answer) for each in earlier)
    gists = {(each.function, _gist(each)) for each in [*earlier, question]}
    is_repeat |= len(gists) < len(earlier)  # one question may come twice with other values, but no more
    is_repeat |= any(each[:-1] == question[:-1] for each in taken)  # all but the trace
    return _rows(question) <= room and not is_repeat


def _rows(question: Question) -> int:
    """The code stands beside the question, which has an opening row, and two for the answer."""
    code = sum(math.ceil(len(line) / CODE_WIDTH) for line in question.code.split("\n"))
    text = sum(
        math.ceil(len(line.replace("`", "")) / TEXT_WIDTH) for line in [*question.given, question.asked]
    )
    return 1 + max(code, text + 3)
