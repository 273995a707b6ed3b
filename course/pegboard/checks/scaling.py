"""The self-checks of 04-scaling: the worked examples of the lesson, and a few games."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations_with_replacement
from statistics import fmean

from pegboard.checks.examples import proven_mistake
from pegboard.checks.expectations import CheckFailed, expect_result, expect_solved, is_same, shaped_like
from pegboard.checks.subject import Subject
from pegboard.checks.weighing import expect_weighed_guesses
from pegboard.choosers import random_codes
from pegboard.referee import Game
from pegboard.rules import Code, all_codes, score

SHOWN_GUESSES = 12

History = Sequence[tuple[Code, tuple[int, ...]]]


def expect_guarantee(subject: Subject, secrets: Iterable[Code], colors: int) -> list[int]:
    """Each game must be won in as few guesses as Rao's algorithm promises. Returns their numbers."""
    counts = []
    for game in subject.series(secrets, colors):
        pegs = len(game.secret)
        most = colors + pegs * (pegs + 1) // 2
        if len(game.guesses) > most:
            raise CheckFailed(_too_many_guesses(game, colors, most))
        expect_solved(game, colors)
        counts.append(len(game.guesses))
    return counts


def _too_many_guesses(game: Game, colors: int, most: int) -> str:
    """The game's first guesses, up to the first that was made before."""
    lines = [
        f"At {len(game.secret)}x{colors}, with the secret {game.secret}, "
        f"it made {len(game.guesses):,} guesses. It should need at most {most}. It began:"
    ]
    for turn, guess in enumerate(game.guesses[:SHOWN_GUESSES]):
        red, white = score(guess, game.secret)
        lines.append(f"    {guess} got {red} red, {white} white")
        if guess in game.guesses[:turn]:
            lines.append("That guess was made before, so its reply tells nothing new.")
            break
    return "\n".join([*lines, "Follow the four steps by hand, and find the first guess that differs."])


def expect_mean(player: Subject, size: int, limit: int, seed: str, hint: str) -> None:
    """Bad luck must not cost marks, so a mean that is too high gets more games in which to come down."""
    guesses: list[int] = []
    for game in player.series(random_codes(size, size, 120, seed), size):
        expect_solved(game, size)
        guesses.append(len(game.guesses))
        if len(guesses) >= 15 and not limit <= fmean(guesses) < 1.15 * limit:
            break
    if fmean(guesses) >= limit:
        raise CheckFailed(
            f"It averaged {fmean(guesses):.2f} guesses over {len(guesses)} games at {size}x{size}. {hint}"
        )


def expect_thrifty_rao(player: Subject, seed: str) -> None:
    hint = "Use all that a reply says. Two whites place the filler, and one white rules out both colours."
    expect_mean(player, 30, 150, seed, hint)


def expect_good_sampler(player: Subject, seed: str) -> None:
    expect_mean(
        player, 8, 8, seed, "It needs under 8. Every guess should be consistent with the replies so far."
    )


def expect_small_wins(player: Subject, seed: str) -> None:
    for pegs, colors in (4, 6), (6, 3):
        for game in player.series([*random_codes(pegs, colors, 3, seed), (0,) * pegs], colors):
            expect_solved(game, colors)


def expect_bound(subject: Subject, pegs: int, colors: int, bound: int) -> None:
    hint = (
        "Count the terms of 1 + r + r * r + ... that it takes to reach c ** p, where "
        "r = (p + 1) * (p + 2) // 2 - 2. A sum that equals c ** p has reached it."
    )
    expect_result(subject.show(pegs, colors), subject.plain_call(pegs, colors), bound, hint)


def expect_probe(
    subject: Subject, placed: list[int | None], tried: int, position: int, filler: int, guess: Code
) -> None:
    arguments = placed, tried, position, filler
    if is_same(result := subject.plain_call(*arguments), guess):
        return
    mistakes = {"Colour 0 was taken for a free position. Test with `is None`: 0 is a colour.": _without_zeros}
    cases = [arguments, ([3, None, 0, None, 2], 4, 1, 5), ([None, 0, 1, None], 2, 3, 4)]
    cause = proven_mistake(subject.plain_call, mistakes, cases)
    hint = "Keep each placed peg, put `tried` at `position`, and put `filler` in the other free positions."
    expect_result(subject.show(*arguments), result, guess, cause or hint)


def _without_zeros(placed: list[int | None], tried: int, position: int, filler: int) -> list[int]:
    return [tried if place == position else color or filler for place, color in enumerate(placed)]


def expect_probe_to_copy(subject: Subject, placed: list[int | None]) -> None:
    hint = "Build the guess in a new list, and leave `placed` as it was."
    subject.expect_arguments_unchanged(placed, 1, placed.index(None), 2, hint=hint)


def expect_bags(
    subject: Subject, bags: list[Code], guess: Code, reply: tuple[int, ...], fitting: list[Code]
) -> None:
    """These bags must be kept, in any order."""

    def kept_by(*arguments: object) -> object:
        kept = subject.plain_call(*arguments)
        return sorted(kept) if _are_codes(kept) else kept

    if is_same(kept := kept_by(bags, guess, reply), fitting):
        return
    call = f"fitting_bags({bags!r:.200}, {guess}, {reply})"
    mistakes = {"Compare only the total: a bag has no order, so its reds mean nothing.": _by_whole_reply}
    every = list(combinations_with_replacement(range(4), 3))
    cases = [(bags, guess, reply), (every, (2, 1, 0), (1, 1)), (every, (3, 0, 1), (0, 2))]
    cause = proven_mistake(kept_by, mistakes, cases)
    hint = "Keep each of the given bags that gives this guess the same red + white as the reply has."
    expect_result(call, kept, fitting, cause or hint)


def _by_whole_reply(bags: list[Code], guess: Code, reply: tuple[int, ...]) -> list[Code]:
    return sorted(bag for bag in bags if score(guess, bag) == reply)


def expect_sample(subject: Subject, bags: list[Code], history: History, count: int, plenty: bool) -> None:
    """The sample must be of different consistent codes: `count` if there are plenty, or else at least one."""
    sample = subject.plain_call(bags, history, count)
    call = f"sample_consistent({bags!r:.120}, {history}, {count})\n"
    call += f"    returned: {shaped_like(bags, sample)!r:.200}"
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


def expect_random_sample(subject: Subject, pegs: int, colors: int) -> None:
    """With 5 or more colours, a fair sample fails this less than once in a billion times."""
    bags = list(combinations_with_replacement(range(colors), pegs))
    sample = subject.plain_call(bags, [], 60)
    if not _are_codes(sample) or len(sample) < 30:
        expect_sample(subject, bags, [], 60, plenty=True)
        return
    (peg, color), count = Counter(pair for code in sample for pair in enumerate(code)).most_common(1)[0]
    if count > 0.75 * len(sample):
        raise CheckFailed(
            f"sample_consistent(all_bags(range({colors}), {pegs}), [], 60)\n"
            f"    returned: {shaped_like(bags, sample)!r:.200}\n"
            f"{count} of the {len(sample)} codes have colour {color} at position {peg}. "
            "That is not a random sample: every consistent code must have the same chance."
        )


def _are_codes(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(code, list) and all(isinstance(color, int) for color in code) for code in value
    )


def usual_bounds(subject: Subject) -> None:
    """It gives 4 for 4x6, 6 for 8x8, and the right bound at other sizes."""
    for pegs, colors, bound in (4, 6, 4), (8, 8, 6), (2, 5, 4), (3, 9, 5), (12, 25, 10), (28, 3, 7):
        expect_bound(subject, pegs, colors, bound)


def edge_bounds(subject: Subject) -> None:
    """It works for one peg, one colour, and a huge board."""
    for pegs, colors, bound in (1, 5, 5), (3, 1, 1), (200, 200, 108):
        expect_bound(subject, pegs, colors, bound)


def probes(subject: Subject) -> None:
    """It keeps the placed pegs, tries one colour, and fills the rest."""
    expect_probe(subject, [None, 4, None, None], 1, 2, 5, (5, 4, 1, 5))
    expect_probe(subject, [0, None, None], 0, 1, 3, (0, 0, 3))
    expect_probe(subject, [None, 2, None, 1, None], 3, 0, 0, (3, 2, 0, 1, 0))
    expect_probe(subject, [None], 2, 0, 1, (2,))


def probes_a_copy(subject: Subject) -> None:
    """It does not change `placed`."""
    expect_probe_to_copy(subject, [None, 4, None, None])


def rao_example(subject: Subject) -> None:
    """It solves the lesson's example, and other codes at 4x6 and 8x8."""
    expect_guarantee(subject, [(1, 3, 0, 2), *random_codes(4, 6, 20, "check")], 6)
    expect_guarantee(subject, random_codes(8, 8, 20, "check"), 8)


def rao_edges(subject: Subject) -> None:
    """It solves every code at 3x3, 4x2, 1x3 and 2x1, and codes with few pegs of many colours."""
    for pegs, colors in (3, 3), (4, 2), (1, 3), (2, 1):
        expect_guarantee(subject, all_codes(pegs, colors), colors)
    expect_guarantee(subject, [(14, 14), (13, 2), (0, 14)], 15)


def rao_at_scale(subject: Subject) -> None:
    """It solves 30x30, in under 150 guesses on average."""
    expect_guarantee(subject, random_codes(30, 30, 3, "check"), 30)
    expect_thrifty_rao(subject, subject.seed)


def keeps_bags(subject: Subject) -> None:
    """It keeps the bags that agree with red + white."""
    bags: list[Code] = [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)]
    expect_bags(subject, bags, (1, 0), (0, 1), [(0, 0), (0, 2), (1, 1), (1, 2)])
    expect_bags(subject, bags, (1, 0), (2, 0), [(0, 1)])
    expect_bags(
        subject, [(0, 0, 0), (0, 0, 2), (0, 1, 2), (1, 1, 2)], (2, 0, 0), (1, 1), [(0, 0, 0), (0, 1, 2)]
    )


def samples_plenty(subject: Subject) -> None:
    """It gives as many different consistent codes as are asked for."""
    history = [((0, 1, 2, 3, 4, 5), (1, 5)), ((1, 0, 3, 2, 5, 4), (1, 5))]
    for turns in 0, 1, 2:
        expect_sample(subject, [(0, 1, 2, 3, 4, 5)], history[:turns], 30, plenty=True)
    bags: list[Code] = [(0, 0, 0, 1, 2, 3), (0, 0, 1, 2, 2, 4), (0, 1, 1, 2, 3, 4)]
    expect_sample(subject, bags, [((0, 1, 2, 5, 5, 5), (1, 2))], 17, plenty=True)


def samples_at_random(subject: Subject) -> None:
    """The sample is a random one."""
    expect_random_sample(subject, 6, 5)


def samples_few(subject: Subject) -> None:
    """It stops when there are fewer codes than are asked for, but never with none."""
    expect_sample(subject, [(0, 1, 2)], [((0, 1, 2), (0, 3))], 10, plenty=False)
    for secret in (3, 1, 4, 0, 5, 2, 6, 7), (7, 6, 5, 4, 3, 2, 1, 0):
        expect_sample(subject, [tuple(range(8))], [(secret, (8, 0))], 10, plenty=False)


def sampler_wins(subject: Subject) -> None:
    """It solves codes at small sizes."""
    expect_small_wins(subject, subject.seed)


def sampler_weighs(subject: Subject) -> None:
    """It plays guesses that split the candidates well."""
    expect_weighed_guesses(subject, subject.seed)


def sampler_at_the_fixed_size(subject: Subject) -> None:
    """It averages under 8 guesses at 8x8."""
    expect_good_sampler(subject, subject.seed)


CHECKS: dict[str, list[Callable[[Subject], None]]] = {
    "guess-bound": [usual_bounds, edge_bounds],
    "probe": [probes, probes_a_copy],
    "rao": [rao_example, rao_edges, rao_at_scale],
    "fitting-bags": [keeps_bags],
    "sample": [samples_plenty, samples_at_random, samples_few],
    "sampler": [sampler_wins, sampler_weighs, sampler_at_the_fixed_size],
}
