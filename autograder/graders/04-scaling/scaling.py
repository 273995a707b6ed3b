"""Hidden graders for the scaling lesson. Players are judged by their guesses, never by their speed."""

import random
from collections.abc import Callable
from itertools import combinations_with_replacement, permutations

import pytest

from pegboard import Code, all_codes, random_codes, score
from pegboard.checks.remembering import remembered
from pegboard.checks.scaling import (
    expect_bags,
    expect_bound,
    expect_good_sampler,
    expect_guarantee,
    expect_probe,
    expect_probe_to_copy,
    expect_random_sample,
    expect_sample,
    expect_small_wins,
    expect_thrifty_rao,
)
from pegboard.checks.subject import Subject
from pegboard.checks.weighing import expect_weighed_guesses

points = pytest.mark.points
Student = Callable[[str], Subject]


def compare_bounds(function: Subject, sizes: list[tuple[int, int]]) -> None:
    for pegs, colors in sizes:
        replies, guesses, found = (pegs + 1) * (pegs + 2) // 2 - 2, 1, 1
        while found < colors**pegs:
            guesses, found = guesses + 1, 1 + replies * found
        expect_bound(function, pegs, colors, guesses)


@points("guess-bound", 7)
def test_bound(student: Student, seed: str) -> None:
    """guess_bound is right at ordinary sizes."""
    rng = random.Random(seed)
    sizes = [(3, 3), (5, 8), *((rng.randint(2, 30), rng.randint(2, 30)) for _ in range(12))]
    compare_bounds(student("guess_bound"), sizes)


@points("guess-bound", 3)
def test_bound_at_the_edges(student: Student) -> None:
    """guess_bound is right for one peg, one colour, and huge boards."""
    compare_bounds(student("guess_bound"), [(1, 7), (5, 1), (2, 2), (100, 100), (300, 200)])


@points("probe", 4)
def test_probe(student: Student, seed: str) -> None:
    """probe keeps the placed pegs, tries one colour, and fills the rest."""
    rng, function = random.Random(seed), student("probe")
    for pegs in [1, 4, 5, 6, 9] * 3:
        placed = [rng.choice([None, None, 0, 1, 2]) for _ in range(pegs)]
        position, (tried, filler) = rng.randrange(pegs), rng.sample(range(4), 2)
        placed[position] = None
        guess = [filler if color is None else color for color in placed]
        guess[position] = tried
        expect_probe(function, placed, tried, position, filler, tuple(guess))


@points("probe", 1)
def test_probe_copies(student: Student) -> None:
    """probe does not change `placed`."""
    expect_probe_to_copy(student("probe"), [3, None, 0, None, None])


@points("rao", 10)
def test_rao(student: Student, seed: str) -> None:
    """rao solves codes at 4x6 and 8x8, within its guarantee."""
    for pegs, colors in (4, 6), (8, 8):
        expect_guarantee(student("rao"), random_codes(pegs, colors, 25, seed), colors)


@points("rao", 6)
def test_rao_at_the_edges(student: Student, seed: str) -> None:
    """rao copes with few colours, few pegs, and secrets of one colour."""
    for pegs, colors in (3, 3), (5, 2), (1, 4), (2, 1):
        expect_guarantee(student("rao"), all_codes(pegs, colors), colors)
    expect_guarantee(student("rao"), [(19,) * 3, *random_codes(3, 20, 5, seed)], 20)


@points("rao", 8)
def test_rao_at_scale(student: Student, seed: str) -> None:
    """rao solves codes at 30x30, within its guarantee."""
    expect_guarantee(student("rao"), random_codes(30, 30, 4, seed), 30)


@points("rao", 6)
def test_rao_wastes_nothing(student: Student, seed: str) -> None:
    """rao averages under 150 guesses at 30x30."""
    expect_thrifty_rao(student("rao"), seed)


@points("fitting-bags", 1)
def test_fitting_bags(student: Student, seed: str) -> None:
    """fitting_bags keeps the bags that agree with red + white."""
    for pegs, colors in (3, 3), (4, 5), (6, 3):
        bags = list(combinations_with_replacement(range(colors), pegs))
        codes = random_codes(pegs, colors, 8, seed)
        for guess, secret in zip(codes[:4], codes[4:], strict=True):
            reply = tuple(score(guess, secret))
            for given in bags, bags[::2]:
                fitting = [bag for bag in given if sum(score(guess, bag)) == sum(reply)]
                expect_bags(student("fitting_bags"), given, guess, reply, fitting)


@points("sample", 7)
def test_sample(student: Student, seed: str) -> None:
    """sample_consistent gives as many different consistent codes as are asked for."""
    every = list(combinations_with_replacement(range(6), 7))
    for turns, secret in enumerate([(0, 1, 2, 3, 4, 5, 0), (5, 4, 1, 1, 0, 3, 3), (2, 0, 4, 4, 5, 1, 2)]):
        made = random.Random(seed).sample([(0, 0, 1, 1, 2, 2, 3), (3, 4, 4, 5, 5, 0, 1)], turns)
        history = [(guess, tuple(score(guess, secret))) for guess in made]
        bags = [bag for bag in every if all(sum(score(g, bag)) == sum(reply) for g, reply in history)]
        expect_sample(student("sample_consistent"), bags, history, 20 + turns, plenty=True)


@points("sample", 3)
def test_sample_is_random(student: Student) -> None:
    """sample_consistent gives a random sample."""
    expect_random_sample(student("sample_consistent"), 5, 7)


@remembered
def histories_that_leave_one(bag: Code, seed: str) -> list[list[tuple[Code, tuple[int, ...]]]]:
    rng, histories = random.Random(seed), []
    arrangements: list[Code] = list(permutations(bag))
    for secret in rng.sample(arrangements, 4):
        history, left = [], arrangements
        while len(left) > 1:
            guess = rng.choice([code for code in left[:50] if code != secret])
            history.append((guess, tuple(score(guess, secret))))
            left = [code for code in left if score(guess, code) == history[-1][1]]
        histories.append(history)
    return histories


@points("sample", 5)
def test_sample_of_few(student: Student, seed: str) -> None:
    """sample_consistent finds a rare code, and stops when there are no more to find."""
    bag = tuple(range(8))
    for history in histories_that_leave_one(bag, seed):
        expect_sample(student("sample_consistent"), [bag], history, 10, plenty=False)


@points("sampler", 3)
def test_sampler(student: Student, seed: str) -> None:
    """sampler solves codes at small sizes."""
    expect_small_wins(student("sampler"), seed)


@points("sampler", 7)
def test_sampler_weighs(student: Student, seed: str) -> None:
    """sampler plays guesses that split the candidates well."""
    expect_weighed_guesses(student("sampler"), seed)


@points("sampler", 5)
def test_sampler_at_the_fixed_size(student: Student, seed: str) -> None:
    """sampler averages under 8 guesses at 8x8."""
    expect_good_sampler(student("sampler"), seed)
