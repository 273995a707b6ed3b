"""The self-checks of 03-search: positions that are small enough to work out by hand."""

from collections.abc import Callable

from pegboard.checks.examples import codes_in, plays, returns
from pegboard.checks.expectations import CheckFailed, expect_result
from pegboard.checks.subject import Subject
from pegboard.rules import Code, all_codes, score

EVERY_GUESS = "Rate every one of the guesses: a code that can't win may split the candidates best."
TIES = "Of equally good guesses, prefer a candidate, and then the first in the list."


def expect_parts(
    subject: Subject, guess: Code, candidates: list[Code], parts: list[list[Code]], hint: str
) -> None:
    """The partition must have these parts, in any order."""
    shape = "Return a list of lists of codes. From a dictionary of parts, that is list(parts.values())."
    try:
        result = subject.call(guess, candidates)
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


def _left_by(guess: Code, reply: tuple[int, int]) -> list[Code]:
    return [code for code in all_codes(3, 4) if score(guess, code) == reply]


def _chooses(subject: Subject, candidates: list[Code], accepted: str, hint: str) -> None:
    """With every code of four colours allowed, it must choose one of those accepted."""
    pegs, right = len(candidates[0]), codes_in(accepted)
    guess = subject.call(candidates, list(all_codes(pegs, 4)))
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
    """It plays Knuth's guesses, at two sizes."""
    hint = "After each reply, keep the candidates that would have given it. The guesses stay all the codes."
    plays(subject, 3, "001 022 211", hint)
    plays(subject, 4, "012 001 210", hint)


def most_parts(subject: Subject) -> None:
    """It makes as many parts as there can be."""
    hint = "Count the parts, whatever their sizes. More is better."
    _chooses(subject, _left_by((0, 1, 2), (0, 1)), "133 233 303 323 330 331", hint)


def even_parts(subject: Subject) -> None:
    """Two equal parts give 1 bit, four give 2, and one gives none."""
    for sizes, bits in ([5, 5], 1.0), ([1, 1, 1, 1], 2.0), ([9], 0.0):
        returns(subject, (sizes,), bits, "Divide each size by the total, and use math.log2.")


def uneven_parts(subject: Subject) -> None:
    """Uneven parts give less."""
    returns(subject, ([2, 1, 1],), 1.5, "Weight each part's bits by its share of the candidates.")
    returns(subject, ([3, 1],), 0.8112781, "Do not round the result.")


def most_bits(subject: Subject) -> None:
    """It takes a guess with the most bits."""
    best = "022 033 122 133 202 212 220 221 303 313 330 331"
    _chooses(subject, _left_by((0, 0, 1), (0, 0)), best, "Take the greatest entropy, among all the guesses.")


def lingo_finishes(subject: Subject) -> None:
    """It names the secret when only one word fits."""
    hint = "The candidates are the words of secret_words(5) that fit every status in the history."
    returns(subject, ([("raise", "--i--"), ("count", "---nT")],), "night", hint)


def lingo_splits(subject: Subject) -> None:
    """It takes the candidate with the most bits."""
    hint = "Rate each candidate by the entropy of its partition, made with lingo_reply."
    returns(subject, ([("raise", "-a---")],), "plant", hint)
    returns(subject, ([("raise", "ra--E")],), "grace", hint)


CHECKS: dict[str, list[Callable[[Subject], None]]] = {
    "partition": [groups, no_empty_parts],
    "knuth-guess": [minimax, looks_beyond, breaks_ties],
    "knuth": [knuth_plays],
    "most-parts": [most_parts, looks_beyond, breaks_ties],
    "entropy": [even_parts, uneven_parts],
    "entropy-guess": [most_bits],
    "lingo-bot": [lingo_finishes, lingo_splits],
}
