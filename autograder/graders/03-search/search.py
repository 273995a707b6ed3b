"""Hidden graders for the search lesson. Slow strategies are checked move by move, on small boards."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pytest

from pegboard import Code, all_codes, lingo_reply, random_codes, score, secret_words, words
from pegboard.checks.expectations import CheckFailed, expect_result, expect_solved
from pegboard.checks.remembering import remembered
from pegboard.checks.search import (
    expect_entropy,
    expect_minimax_moves,
    expect_parts,
    expect_word_choice,
    expect_word_parts,
)
from pegboard.checks.subject import Subject

points = pytest.mark.points
Student = Callable[[str], Subject]
ROUNDING = 1e-6  # entropies this close are tied


def sizes(guess: Any, candidates: Sequence[Any], reply_to: Callable[[Any, Any], object] = score) -> list[int]:
    return sorted(Counter(reply_to(guess, each) for each in candidates).values(), reverse=True)


def bits(counts: Sequence[int]) -> float:
    return sum(count / sum(counts) * math.log2(sum(counts) / count) for count in counts)


@dataclass(frozen=True)
class Rating:
    """What a strategy looks at in a partition."""

    name: str
    measure: Callable[[list[int]], float]
    sign: int  # 1 if less is better

    def best(self, candidates: list[Code], guesses: list[Code]) -> list[Code]:
        """The best guesses, in the order of the lesson's tie-break."""
        costs = {guess: self.sign * self.measure(sizes(guess, candidates)) for guess in guesses}
        least = min(costs.values())
        tied = [guess for guess in guesses if costs[guess] <= least + ROUNDING]
        return sorted(tied, key=lambda guess: guess not in candidates)

    def describe(self, guess: Code, candidates: list[Code]) -> str:
        parts = sizes(guess, candidates)
        kind = "a candidate" if guess in candidates else "not a candidate"
        return f"{guess} ({kind}): parts of {parts}, {self.name} {self.measure(parts):.4g}"


LARGEST, MOST, ENTROPY = Rating("largest part", max, 1), Rating("parts", len, -1), Rating("bits", bits, -1)


def positions(seed: str) -> Iterator[tuple[list[Code], list[Code]]]:
    """The candidates and the allowed guesses, at moments from small games."""
    for pegs, colors in (3, 5), (4, 4), (2, 7):
        codes = list(all_codes(pegs, colors))
        for number, secret in enumerate(random_codes(pegs, colors, 8, seed)):
            made = random_codes(pegs, colors, 1 + number % 2, f"{seed} {number}")
            yield [code for code in codes if all(score(g, code) == score(g, secret) for g in made)], codes
    codes = list(all_codes(3, 6))
    yield [(0, 0, color) for color in range(1, 6)], codes  # only a code that can't win does well here
    yield [(1, 2, 3), (3, 2, 1)], codes
    yield [(4, 0, 5)], codes
    yield codes[::9], codes[100:130]  # not every code is allowed


@remembered
def solved_positions(seed: str, name: str) -> list[tuple[list[Code], list[Code], list[Code]]]:
    """Each position, with its best guesses by the rating of this name."""
    [rating] = [each for each in (LARGEST, MOST, ENTROPY) if each.name == name]
    return [(*position, rating.best(*position)) for position in positions(seed)]


def compare_choices(function: Subject, rating: Rating, seed: str, tie_break: bool) -> None:
    for candidates, guesses, best in solved_positions(seed, rating.name):
        result = function.plain_call(candidates, guesses)
        call = (
            f"The candidates were {candidates!r:.400}.\nThe guesses ran from {guesses[0]} to {guesses[-1]}."
        )
        guess = tuple(result) if isinstance(result, list) else None
        if guess is None or guess not in guesses:
            expect_result(call, result, best[0], "Return one code, taken from the list of guesses.")
        elif guess not in (best[:1] if tie_break else best):
            hint = "Rate every one of the guesses, not only the candidates, and take the best."
            if guess in best:
                hint = "Of equally good guesses, prefer a candidate, and then the first in the list."
            expected, actual = (rating.describe(each, candidates) for each in (best[0], guess))
            raise CheckFailed(f"{call}\n    expected: {expected}\n    actual:   {actual}\n{hint}")


def compare_partitions(function: Subject, guess: Code, candidates: list[Code], hint: str) -> None:
    replies = {score(guess, code) for code in candidates}
    parts = [[code for code in candidates if score(guess, code) == reply] for reply in replies]
    expect_parts(function, guess, candidates, parts, hint)


@points("partition", 8)
def test_partition(student: Student, seed: str) -> None:
    """partition puts together the candidates that get the same reply."""
    for pegs, colors in (3, 3), (4, 4), (2, 6):
        for guess in random_codes(pegs, colors, 3, seed):
            hint = "Two candidates share a part only if both red and white agree. Leave out empty parts."
            compare_partitions(student("partition"), guess, list(all_codes(pegs, colors)), hint)


@points("partition", 4)
def test_partition_of_few(student: Student, seed: str) -> None:
    """partition works on any candidates, with or without the guess among them."""
    codes = sorted(set(random_codes(5, 3, 12, seed)))
    for candidates in codes, codes[1:], codes[:1], codes[-1:]:
        hint = "Each candidate is in exactly one part, the guess too if it is one. No part is empty."
        compare_partitions(student("partition"), codes[0], candidates, hint)


@points("partition", 3)
def test_partition_of_words(student: Student, seed: str) -> None:
    """partition gets the replies from reply_to."""
    rng = random.Random(seed)
    for _ in range(3):
        guess, *candidates = rng.sample(secret_words(5), 25)
        replies = {lingo_reply(guess, word) for word in candidates}
        parts = [[word for word in candidates if lingo_reply(guess, word) == reply] for reply in replies]
        expect_word_parts(student("partition"), guess, parts)


def compare_word_choices(function: Subject) -> None:
    """Each better word wins by every rating with Lingo's replies, and by none with Mastermind's."""
    expect_word_choice(function, ["fight", "light", "might", "night"], worse="light", better="elfin")
    expect_word_choice(function, ["bound", "found", "hound", "mound"], worse="found", better="thumb")


@points("knuth-guess", 12)
def test_minimax(student: Student, seed: str) -> None:
    """knuth_guess makes the largest part as small as it can be."""
    compare_choices(student("knuth_guess"), LARGEST, seed, tie_break=False)


@points("knuth-guess", 6)
def test_minimax_ties(student: Student, seed: str) -> None:
    """knuth_guess breaks ties as the lesson says."""
    compare_choices(student("knuth_guess"), LARGEST, seed, tie_break=True)


@points("knuth-guess", 2)
def test_minimax_of_words(student: Student) -> None:
    """knuth_guess passes reply_to on."""
    compare_word_choices(student("knuth_guess"))


@points("knuth", 2)
def test_knuth_wins(student: Student, seed: str) -> None:
    """knuth wins its games."""
    for pegs, colors in (3, 3), (2, 5):
        for game in student("knuth").series(random_codes(pegs, colors, 6, seed), colors):
            expect_solved(game, colors)


@points("knuth", 8)
def test_knuth_moves(student: Student, seed: str) -> None:
    """Each of knuth's guesses makes the largest part as small as it can be."""
    for pegs, colors in (3, 4), (2, 8), (4, 3):
        expect_minimax_moves(student("knuth"), random_codes(pegs, colors, 6, seed), colors)


@points("most-parts", 6)
def test_most_parts(student: Student, seed: str) -> None:
    """most_parts_guess makes as many parts as there can be."""
    compare_choices(student("most_parts_guess"), MOST, seed, tie_break=False)


@points("most-parts", 3)
def test_most_parts_ties(student: Student, seed: str) -> None:
    """most_parts_guess breaks ties as the lesson says."""
    compare_choices(student("most_parts_guess"), MOST, seed, tie_break=True)


@points("most-parts", 1)
def test_most_parts_of_words(student: Student) -> None:
    """most_parts_guess passes reply_to on."""
    compare_word_choices(student("most_parts_guess"))


@points("entropy", 1)
def test_entropy(student: Student, seed: str) -> None:
    """entropy gives the bits of a partition."""
    rng, function = random.Random(seed), student("entropy")
    for counts in [7], [3, 3, 3], *(rng.sample(range(1, 300), count) for count in (2, 5, 14)):
        expect_entropy(function, counts, bits(counts))


@points("entropy-guess", 4)
def test_entropy_guess(student: Student, seed: str) -> None:
    """entropy_guess takes a guess with the most bits."""
    compare_choices(student("entropy_guess"), ENTROPY, seed, tie_break=False)


@points("entropy-guess", 1)
def test_entropy_guess_of_words(student: Student) -> None:
    """entropy_guess passes reply_to on."""
    compare_word_choices(student("entropy_guess"))


History = list[tuple[str, str]]


@remembered
def lingo_positions(seed: str, fewest: int, most: int) -> list[tuple[History, list[str]]]:
    """Eight histories that leave between `fewest` and `most` candidates."""
    rng, found = random.Random(seed), list[tuple[History, list[str]]]()
    while len(found) < 8:
        secret, history, candidates = rng.choice(secret_words(5)), [], list(secret_words(5))
        while len(candidates) > most:
            guess = rng.choice(words(5))
            history.append((guess, lingo_reply(guess, secret)))
            candidates = [word for word in candidates if lingo_reply(guess, word) == history[-1][1]]
        if len(candidates) >= fewest and secret not in dict(history):
            found.append((history, candidates))
    return found


@points("lingo-bot", 6)
def test_lingo_finishes(student: Student, seed: str) -> None:
    """lingo_guess names the secret when only one word fits."""
    function = student("lingo_guess")
    for history, [secret] in lingo_positions(seed, 1, 1):
        hint = "The candidates are the words of secret_words(5) that fit every status in the history."
        expect_result(function.show(history), function.plain_call(history), secret, hint)


@points("lingo-bot", 9)
def test_lingo_splits(student: Student, seed: str) -> None:
    """lingo_guess gains at least as many bits as the best candidate."""
    function = student("lingo_guess")
    for history, candidates in lingo_positions(seed, 10, 40):
        gains = {word: bits(sizes(word, candidates, lingo_reply)) for word in candidates}
        best, word = max(gains, key=gains.__getitem__), function.plain_call(history)
        if word not in words(5):
            expect_result(function.show(history), word, best, "Return one valid word, in lower case.")
        gain = bits(sizes(word, candidates, lingo_reply))
        assert gain >= gains[best] - ROUNDING, (
            f"{function.show(history)}\nOver the {len(candidates)} candidates, your {word!r} gains "
            f"{gain:.3f} bits, but {best!r} gains {gains[best]:.3f}. "
            "Rate each word by the partition that lingo_reply makes."
        )
