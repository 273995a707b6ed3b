"""The self-checks of 04-scaling: the worked examples of the lesson, and a few games."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from pegboard.checks.examples import returns
from pegboard.checks.expectations import CheckFailed, expect_result, expect_solved
from pegboard.checks.subject import Subject
from pegboard.choosers import random_codes
from pegboard.rules import Code, all_codes, score

History = Sequence[tuple[Code, tuple[int, ...]]]


def expect_guarantee(subject: Subject, secrets: Iterable[Code], colors: int) -> list[int]:
    """Each game must be won in as few guesses as Rao's algorithm promises. Returns their numbers."""
    counts = []
    for game in subject.series(secrets, colors):
        pegs = len(game.secret)
        most = colors + pegs * (pegs + 1) // 2
        if len(game.guesses) > most:
            raise CheckFailed(
                f"At {pegs}x{colors}, with the secret {game.secret}, it made {len(game.guesses):,} guesses.\n"
                f"It should need at most {most}. Does it try a colour where that was already ruled out?"
            )
        expect_solved(game, colors)
        counts.append(len(game.guesses))
    return counts


def expect_bags(
    subject: Subject, bags: list[Code], guess: Code, reply: tuple[int, ...], fitting: list[Code]
) -> None:
    """These bags must be kept, in any order."""
    kept = subject.call(bags, guess, reply)
    call = f"fitting_bags({bags!r:.200}, {guess}, {reply})"
    hint = "Compare only the total, red + white: a bag has no order, so its reds mean nothing."
    expect_result(call, sorted(kept) if _are_codes(kept) else kept, fitting, hint)


def expect_sample(subject: Subject, bags: list[Code], history: History, count: int, plenty: bool) -> None:
    """The sample must be of different consistent codes: `count` if there are plenty, or else at least one."""
    sample = subject.call(bags, history, count)
    call = f"sample_consistent({bags!r:.120}, {history}, {count})\n    returned: {sample!r:.200}"
    if not _are_codes(sample) or any(len(code) != len(bags[0]) for code in sample):
        raise CheckFailed(f"{call}\nReturn a list of codes.")
    for code in sample:
        for guess, reply in history:
            if (got := tuple(score(guess, code))) != reply:
                raise CheckFailed(f"{call}\nAgainst {code}, the guess {guess} would get {got}, not {reply}.")
    if len(set(map(tuple, sample))) < len(sample):
        raise CheckFailed(f"{call}\nA code is there twice. Collect the codes in a set.")
    if not sample:
        raise CheckFailed(f"{call}\nGo on drawing until you have at least one code.")
    if len(sample) > count or (plenty and len(sample) < count):
        raise CheckFailed(f"{call}\nThat is {len(sample)} codes, but {count} were asked for.")


def _are_codes(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(code, list) and all(isinstance(color, int) for color in code) for code in value
    )


def usual_bounds(subject: Subject) -> None:
    """It gives 4 for 4x6, and 6 for 8x8."""
    hint = "Add 1, r, r * r, ... until the sum reaches c ** p. The winning reply is not one of the r."
    for size, bound in ((4, 6), 4), ((8, 8), 6), ((2, 5), 4):
        returns(subject, size, bound, hint)


def edge_bounds(subject: Subject) -> None:
    """It works for one peg, one colour, and a huge board."""
    hint = "The sum only has to reach c ** p, not pass it. Whole numbers avoid rounding and overflow."
    for size, bound in ((1, 5), 5), ((3, 1), 1), ((200, 200), 108):
        returns(subject, size, bound, hint)


def probes(subject: Subject) -> None:
    """It keeps the placed pegs, tries one colour, and fills the rest."""
    returns(subject, ([None, 4, None, None], 1, 2, 5), (5, 4, 1, 5), "The order is tried, position, filler.")
    returns(subject, ([0, None, None], 0, 1, 3), (0, 0, 3), "Only None marks a free position: 0 is a colour.")


def rao_example(subject: Subject) -> None:
    """It solves the lesson's example, and other codes at 4x6."""
    expect_guarantee(subject, [(1, 3, 0, 2), *random_codes(4, 6, 20, "check")], 6)


def rao_edges(subject: Subject) -> None:
    """It solves every code at 3x3, 4x2, 1x3 and 2x1, where the untried colours soon run out."""
    for pegs, colors in (3, 3), (4, 2), (1, 3), (2, 1):
        expect_guarantee(subject, all_codes(pegs, colors), colors)


def rao_at_scale(subject: Subject) -> None:
    """It solves 30x30, in under 150 guesses on average."""
    mean = fmean(expect_guarantee(subject, random_codes(30, 30, 10, "check"), 30))
    if mean >= 150:
        raise CheckFailed(
            f"It averaged {mean:.1f}. Does it use all that one white, or two, say of the filler?"
        )


def keeps_bags(subject: Subject) -> None:
    """It keeps the bags that agree with red + white."""
    bags: list[Code] = [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)]
    expect_bags(subject, bags, (1, 0), (0, 1), [(0, 0), (0, 2), (1, 1), (1, 2)])
    expect_bags(subject, bags, (1, 0), (2, 0), [(0, 1)])


def samples_plenty(subject: Subject) -> None:
    """It gives as many different consistent codes as are asked for."""
    history = [((0, 1, 2, 3, 4, 5), (1, 5)), ((1, 0, 3, 2, 5, 4), (1, 5))]
    for turns in 0, 1, 2:
        expect_sample(subject, [(0, 1, 2, 3, 4, 5)], history[:turns], 30, plenty=True)


def samples_few(subject: Subject) -> None:
    """It stops when there are fewer codes than are asked for, but never with none."""
    expect_sample(subject, [(0, 1, 2)], [((0, 1, 2), (0, 3))], 10, plenty=False)
    for secret in (3, 1, 4, 0, 5, 2, 6, 7), (7, 6, 5, 4, 3, 2, 1, 0):
        expect_sample(subject, [tuple(range(8))], [(secret, (8, 0))], 10, plenty=False)


def sampler_wins(subject: Subject) -> None:
    """It solves five codes at 4x6 and at 8x8, in few guesses. The next cell measures its mean."""
    for pegs, colors in (4, 6), (8, 8):
        guesses = 0
        for game in subject.series(random_codes(pegs, colors, 5, "check"), colors):
            expect_solved(game, colors)
            guesses += len(game.guesses)
        if guesses >= 45:
            raise CheckFailed(
                f"It averaged {guesses / 5} at {pegs}x{colors}. Does each reply reach the history?"
            )


CHECKS: dict[str, list[Callable[[Subject], None]]] = {
    "guess-bound": [usual_bounds, edge_bounds],
    "probe": [probes],
    "rao": [rao_example, rao_edges, rao_at_scale],
    "fitting-bags": [keeps_bags],
    "sample": [samples_plenty, samples_few],
    "sampler": [sampler_wins],
}
