"""Hidden graders for the baselines. The lesson fixes every guess, so games are compared move by move."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

import pytest

from pegboard import Code, all_codes, random_codes, score
from pegboard.checks.baselines import expect_mean, expect_standard_error
from pegboard.checks.expectations import expect_guesses, expect_result
from pegboard.checks.remembering import remembered
from pegboard.checks.subject import Subject

points = pytest.mark.points
Student = Callable[[str], Subject]
History = list[tuple[Code, tuple[int, ...]]]
Model = Callable[[Code, int], list[Code]]  # the right guesses, for a secret and a number of colours


def counting(secret: Code, colors: int) -> list[Code]:
    return [code for code in all_codes(len(secret), colors) if code <= secret]


@remembered
def consistent(secret: Code, colors: int) -> list[Code]:
    guesses: list[Code] = []
    for code in counting(secret, colors):
        if all(score(guess, code) == score(guess, secret) for guess in guesses):
            guesses.append(code)
    return guesses


@remembered
def arranging(secret: Code, colors: int) -> list[Code]:
    guesses = [(color,) * len(secret) for color in range(colors - 1)]
    guesses += [code for code in counting(secret, colors) if Counter(code) == Counter(secret)]
    return guesses[: guesses.index(secret) + 1]


HINTS: dict[Model, str] = {
    counting: "Guess every code once, in lexicographic order: the last peg changes fastest.",
    consistent: "Guess the first code that agrees with every reply, red and white. Start each game afresh.",
    arranging: "Ask about every colour but the last. Then try each arrangement once, in lexicographic order.",
}


def compare(player: Subject, model: Model, sizes: list[tuple[int, int]], seed: str, games: int) -> None:
    """Play random codes of each size, and its first and last codes."""
    for pegs, colors in sizes:
        secrets = [*random_codes(pegs, colors, games, seed), (colors - 1,) * pegs, (0,) * pegs]
        for game in player.series(secrets, colors):
            expect_guesses(game, colors, model(game.secret, colors), HINTS[model])


@points("every-code", 9)
def test_every_code(student: Student, seed: str) -> None:
    """every_code guesses every code in order, at 4x6."""
    compare(student("every_code"), counting, [(4, 6)], seed, games=2)


@points("every-code", 6)
def test_every_code_at_other_sizes(student: Student, seed: str) -> None:
    """every_code works at other sizes too."""
    compare(student("every_code"), counting, [(2, 12), (6, 2), (1, 3)], seed, games=2)


@remembered
def close_calls(seed: str, guesses: int, pegs: int) -> list[tuple[Code, History, bool]]:
    """Consistent codes, and codes that only just fail: on one reply, or on whites."""
    rng, cases = random.Random(seed), []
    for secret in random_codes(pegs, 4, 6, seed):
        history = [
            (guess, tuple(score(guess, secret)))
            for guess in random_codes(pegs, 4, guesses, rng.random().hex())
        ]
        codes = rng.sample(list(all_codes(pegs, 4)), 4**pegs)
        kinds = {}
        for code in codes:
            replies = [(score(guess, code), reply) for guess, reply in history]
            kinds[tuple((got.red == red, got.white == white) for got, (red, white) in replies)] = code
        for kind, code in sorted(kinds.items(), key=lambda pair: -sum(map(sum, pair[0])))[:8]:
            cases.append((code, history, all(map(all, kind))))
    return cases


def compare_verdicts(function: Subject, seed: str, guesses: int, pegs: int, hint: str) -> None:
    for code, history, is_consistent in close_calls(seed, guesses, pegs):
        expect_result(function.show(code, history), function.plain_call(code, history), is_consistent, hint)


@points("is-consistent", 7)
def test_one_reply(student: Student, seed: str) -> None:
    """is_consistent compares both red and white."""
    compare_verdicts(student("is_consistent"), seed, 1, 4, "Compare the whole reply: red and white.")


@points("is-consistent", 8)
def test_whole_history(student: Student, seed: str) -> None:
    """is_consistent looks at the whole history, however long that is."""
    for guesses, pegs in (3, 4), (2, 5), (0, 3):
        compare_verdicts(
            student("is_consistent"), seed, guesses, pegs, "Return True only if no pair disagrees."
        )


@points("first-consistent", 12)
def test_first_consistent(student: Student, seed: str) -> None:
    """first_consistent guesses the first code that is still possible, at 4x6."""
    compare(student("first_consistent"), consistent, [(4, 6)], seed, games=25)


@points("first-consistent", 8)
def test_first_consistent_at_other_sizes(student: Student, seed: str) -> None:
    """first_consistent works at other sizes too."""
    compare(student("first_consistent"), consistent, [(5, 3), (2, 12), (1, 3)], seed, games=6)


@points("colors-first", 12)
def test_colors_first(student: Student, seed: str) -> None:
    """colors_first counts the colours, then tries their arrangements in order, at 4x6."""
    compare(student("colors_first"), arranging, [(4, 6)], seed, games=25)


@points("colors-first", 8)
def test_colors_first_at_other_sizes(student: Student, seed: str) -> None:
    """colors_first works at other sizes too."""
    compare(student("colors_first"), arranging, [(6, 3), (2, 12), (1, 3)], seed, games=6)


def lists_of_numbers(seed: str) -> list[Sequence[float]]:
    rng = random.Random(seed)
    whole = [rng.sample(range(1, 40), 2), rng.sample(range(1, 900), 9), [6, 6, 6]]
    return [*whole, [rng.random() for _ in range(5)]]


@points("mean-and-error", 4)
def test_mean(student: Student, seed: str) -> None:
    """The mean is right."""
    for values in lists_of_numbers(seed):
        expect_mean(student("mean_and_error"), values)


@points("mean-and-error", 6)
def test_standard_error(student: Student, seed: str) -> None:
    """The standard error is right."""
    for values in lists_of_numbers(seed):
        expect_standard_error(student("mean_and_error"), values)
