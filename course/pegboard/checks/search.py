"""The self-checks of 03-search: positions that are small enough to work out by hand."""

import contextlib
import math
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from pegboard.checks.examples import codes_in, proven_mistake, returns
from pegboard.checks.expectations import CheckFailed, expect_guesses, expect_result, expect_solved, is_same
from pegboard.checks.subject import Subject
from pegboard.rules import Code, all_codes, lingo_reply, score

EVERY_GUESS = "Rate every one of the guesses: a code that can't win may split the candidates best."
TIES = "Of equally good guesses, prefer a candidate, and then the first in the list."
REPLY_TO = "The replies must come from the argument reply_to, which here is lingo_reply."


def expect_parts(
    subject: Subject, guess: Code, candidates: list[Code], parts: list[list[Code]], hint: str
) -> None:
    """The partition must have these parts, in any order."""
    shape = "Return a list of lists of codes. From a dictionary of parts, that is list(parts.values())."
    try:
        result = subject.plain_call(guess, candidates)
    except CheckFailed as failure:
        if "keys must be" in str(failure):  # a dictionary of replies can't leave the child
            raise CheckFailed(
                f"{subject.show(guess, candidates)}\nIt returned a dictionary. {shape}"
            ) from None
        raise
    try:
        result = sorted(sorted(list(code) for code in part) for part in result)
    except TypeError:
        hint = shape
    expect_result(subject.show(guess, candidates), result, sorted(map(sorted, parts)), hint)


def expect_word_parts(subject: Subject, guess: str, parts: list[list[str]]) -> None:
    """With Lingo's replies, the partition must have these parts, in any order."""
    candidates = sorted(word for part in parts for word in part)
    result = subject.plain_call(guess, candidates, lingo_reply)
    with contextlib.suppress(TypeError):
        result = sorted(sorted(map("".join, part)) for part in result)
    hint = f"{REPLY_TO} The guess is its first argument, and the candidate its second."
    expect_result(subject.show(guess, candidates, lingo_reply), result, sorted(map(sorted, parts)), hint)


def expect_word_choice(subject: Subject, candidates: list[str], worse: str, better: str) -> None:
    """Of two words, it must choose the one that splits the candidates better by Lingo's replies."""
    arguments = candidates, [worse, better], lingo_reply
    result = subject.plain_call(*arguments)
    if result != list(better):
        hint = "With these replies, that guess splits the candidates better."
        expect_result(subject.show(*arguments), result, better, f"{REPLY_TO} {hint}")


@lru_cache(maxsize=2000)  # most players pass through the same positions
def _largest_parts(candidates: tuple[Code, ...], colors: int) -> dict[Code, int]:
    codes = all_codes(len(candidates[0]), colors)
    return {code: max(Counter(score(code, each) for each in candidates).values()) for code in codes}


def expect_minimax_moves(player: Subject, secrets: Iterable[Code], colors: int) -> None:
    """No code may have a smaller largest part than the guess that was played. Any tie-break will do."""
    for game in player.series(secrets, colors):
        codes = candidates = list(all_codes(len(game.secret), colors))
        for turn, guess in enumerate(game.guesses):
            if len(candidates) == 1:
                hint = "One candidate is left, so guess it."
                expect_guesses(game, colors, [*game.guesses[:turn], game.secret], hint)
            largest = _largest_parts(tuple(candidates), colors)
            better = min(codes, key=largest.__getitem__)
            if largest[better] < largest[guess]:
                hint = (
                    f"Your guess can leave {largest[guess]} candidates, "
                    f"and this one at most {largest[better]}. "
                    "Choose among all the codes, and keep only the candidates that fit each reply."
                )
                expect_guesses(game, colors, [*game.guesses[:turn], better], hint)
            candidates = [code for code in candidates if score(guess, code) == game.replies[turn]]
        expect_solved(game, colors)


def expect_entropy(subject: Subject, sizes: list[int], bits: float) -> None:
    if is_same(result := subject.plain_call(sizes), bits):
        return
    mistakes = {
        "That is in natural logarithms. Bits need base 2: math.log2.": lambda ns: _bits(ns) * math.log(2),
        "The sign is wrong. log2(N / n) is positive, and log2(n / N) is negative.": lambda ns: -_bits(ns),
    }
    cause = proven_mistake(subject.plain_call, mistakes, [(sizes,), ([7, 2, 4],), ([1, 9, 3, 5],)])
    hint = "Add up n / N * log2(N / n) over the parts, where N is the total. Do not round."
    expect_result(subject.show(sizes), result, bits, cause or hint)


def _bits(sizes: list[int]) -> float:
    shares = [size / sum(sizes) for size in sizes]
    return -sum(share * math.log2(share) for share in shares)


def _left_by(guess: Code, reply: tuple[int, int]) -> list[Code]:
    return [code for code in all_codes(3, 4) if score(guess, code) == reply]


def _chooses(subject: Subject, candidates: list[Code], accepted: str, hint: str) -> None:
    """With every code of four colours allowed, it must choose one of those accepted."""
    pegs, right = len(candidates[0]), codes_in(accepted)
    guess = subject.plain_call(candidates, list(all_codes(pegs, 4)))
    if guess not in map(list, right):
        call = f"The candidates are {candidates}, and the guesses are all the codes at {pegs}x4."
        expect_result(call, guess, right[0], hint)


def groups(subject: Subject) -> None:
    """It groups the candidates by their replies, red and white."""
    parts = [codes_in(part) for part in ("00 02 11 21", "01", "10", "12 20", "22")]
    hint = "Two candidates share a part only if both red and white agree. The guess has a part of its own."
    expect_parts(subject, (0, 1), list(all_codes(2, 3)), parts, hint)


def no_empty_parts(subject: Subject) -> None:
    """It makes no empty parts."""
    expect_parts(
        subject, (0, 0), codes_in("12 21"), [codes_in("12 21")], "Make a part only for a reply that occurs."
    )


def partitions_words(subject: Subject) -> None:
    """It gets the replies from reply_to."""
    expect_word_parts(subject, "speed", [["abide"], ["erase"], ["crane", "lemon"]])
    expect_word_parts(subject, "plant", [["bland"], ["plank"], ["slant"], ["crime", "house"]])


def chooses_words(subject: Subject) -> None:
    """It passes reply_to on."""
    expect_word_choice(subject, ["batch", "latch", "match", "patch"], worse="batch", better="blimp")


def keeps_to_the_guesses(subject: Subject) -> None:
    """It chooses from the guesses that it is given."""
    arguments = codes_in("01 02 03"), codes_in("00 11 44")
    returns(subject, arguments, (1, 1), "Return the best code of the list `guesses`.")


def minimax(subject: Subject) -> None:
    """It makes the largest part as small as it can be."""
    hint = "Look at the size of each guess's largest part. Take the guess for which that is least."
    _chooses(subject, _left_by((0, 0, 1), (0, 2)), "121 131 211 311", hint)
    _chooses(subject, _left_by((0, 1, 2), (0, 2)), "003 030 113 232 311 322", hint)


def looks_beyond(subject: Subject) -> None:
    """It considers guesses that are not candidates."""
    _chooses(subject, codes_in("01 02 03"), "12 13 21 23 31 32", EVERY_GUESS)


def breaks_ties(subject: Subject) -> None:
    """It breaks ties as the lesson says."""
    _chooses(subject, codes_in("12 21"), "12", TIES)
    _chooses(subject, codes_in("32"), "32", TIES)
    _chooses(subject, codes_in("01 02 03"), "12", TIES)


def knuth_plays(subject: Subject) -> None:
    """Each guess makes the largest part as small as it can be, at three sizes."""
    expect_minimax_moves(subject, codes_in("211 000 102 222"), 3)
    expect_minimax_moves(subject, codes_in("210 333 013"), 4)
    expect_minimax_moves(subject, codes_in("65 34 06 55"), 7)


def most_parts(subject: Subject) -> None:
    """It makes as many parts as there can be."""
    hint = "Count the parts, whatever their sizes. More is better."
    _chooses(subject, _left_by((0, 1, 2), (0, 1)), "133 233 303 323 330 331", hint)


def even_parts(subject: Subject) -> None:
    """Two equal parts give 1 bit, four give 2, and one gives none."""
    for sizes, bits in ([5, 5], 1.0), ([1, 1, 1, 1], 2.0), ([9], 0.0):
        expect_entropy(subject, sizes, bits)


def uneven_parts(subject: Subject) -> None:
    """Uneven parts give less."""
    expect_entropy(subject, [2, 1, 1], 1.5)
    expect_entropy(subject, [3, 1], 0.8112781)


def most_bits(subject: Subject) -> None:
    """It takes a guess with the most bits."""
    best = "022 033 122 133 202 212 220 221 303 313 330 331"
    _chooses(subject, _left_by((0, 0, 1), (0, 0)), best, "Take the greatest entropy, among all the guesses.")


def lingo_finishes(subject: Subject) -> None:
    """It names the secret when only one word fits."""
    hint = "The candidates are the words of secret_words(5) that fit every status in the history."
    returns(subject, ([("raise", "--i--"), ("count", "---nT")],), "night", hint)
    returns(subject, ([("geese", "---SE"), ("torch", "To--h")],), "those", hint)


def lingo_splits(subject: Subject) -> None:
    """It takes the candidate with the most bits."""
    hint = "Rate each candidate by the entropy of its partition, made with lingo_reply."
    returns(subject, ([("raise", "-a---")],), "plant", hint)
    returns(subject, ([("raise", "ra--E")],), "grace", hint)


CHECKS: dict[str, list[Callable[[Subject], None]]] = {
    "partition": [groups, no_empty_parts, partitions_words],
    "knuth-guess": [minimax, looks_beyond, keeps_to_the_guesses, breaks_ties, chooses_words],
    "knuth": [knuth_plays],
    "most-parts": [most_parts, looks_beyond, keeps_to_the_guesses, breaks_ties, chooses_words],
    "entropy": [even_parts, uneven_parts],
    "entropy-guess": [most_bits, looks_beyond, keeps_to_the_guesses, chooses_words],
    "lingo-bot": [lingo_finishes, lingo_splits],
}
