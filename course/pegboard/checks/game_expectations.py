"""The longer checks of the two games, which the self-checks and the graders share."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, product

from pegboard.checks.expectations import (
    WrongInGame,
    expect,
    expect_new_secrets,
    faults,
    secrets,
    wrong_secret,
)
from pegboard.games.diagnosis import DRAWS_TEN
from pegboard.games.plans import (
    at_once,
    bad_guesses_in_a_row,
    last_chance,
    last_chance_after_bad_guesses,
    long_game,
    plain,
    tricky,
    wrong_length,
    wrong_symbols,
)
from pegboard.games.specs import LingoSpec, MastermindSpec, Spec, has_repeats
from pegboard.games.tester import Tester
from pegboard.games.transcripts import EVERYTHING, NEEDS_THE_SECRET, Aspect, Transcript

LENGTH_WORDS = dict(enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight"], start=1))
UNLUCKY = 1e-9  # a fair draw of secrets fails a check less often than this


def runs(game: Tester, count: int, repeats: bool) -> list[int]:
    """Runs of the program whose secrets have repeats, or have none. Any runs, if it makes no such secrets."""
    found: list[int] = []
    repeats = repeats and game.spec.repeats
    for run in range(count * _runs_for_each(game.spec, repeats)):
        if (secret := game.search(run).secret) is None and not found:
            break
        if secret and has_repeats(secret) == repeats:
            found.append(run)
        if len(found) == count or game.is_blind:
            break
    return found or [0, 1]


def _runs_for_each(spec: Spec, repeats: bool) -> int:
    """How many runs to look through for each secret of a kind: eight, or more if that kind is rare."""
    without = spec.share_without_repeats(spec.usual_length)
    return max(8, math.ceil(2 / max(1 - without if repeats else without, 0.05)))


def expect_endings_to_be_worded(game: Tester) -> None:
    """A limit that is wrong has cost its own marks, and hides the line for a lost game."""
    expect(Aspect.WIN, map(game.game, [plain, at_once]))
    if game.spec.max_turns and Aspect.LIMIT not in faults([game.game(long_game)]):
        expect(Aspect.LOSE, [game.game(long_game)])


def expect_long_game(game: Tester) -> None:
    counts_well = Aspect.TURNS not in faults(map(game.game, [plain, at_once]))
    if game.spec.max_turns:
        expect(Aspect.LIMIT, map(game.game, [long_game, last_chance]))
    expect(
        Aspect.ENDING | (Aspect.TURNS if counts_well else Aspect.ENDING),
        map(game.game, [plain, last_chance if game.spec.max_turns else long_game]),
    )
    if counts_well and (won := [each for each in islice(game.games_in_one_run(), 2) if each.is_won]):
        expect(Aspect.TURNS, won)


def games_with_refusals(game: Tester) -> list[Transcript]:
    """The games in which bad guesses were refused. A failure to refuse has cost its own marks."""
    games = [game.game_with_bad_guesses(plan) for plan in (wrong_length, wrong_symbols, bad_guesses_in_a_row)]
    return [each for each in games if Aspect.REJECTS not in faults([each])] or games


def expect_bad_guesses_not_to_be_turns(game: Tester) -> None:
    expect(Aspect.NOT_A_TURN, games_with_refusals(game))
    if game.spec.max_turns:
        others = faults(map(game.game, [wrong_length, wrong_symbols, last_chance]))
        if not others & (Aspect.REJECTS | Aspect.LIMIT):
            expect(Aspect.LIMIT, [game.game(last_chance_after_bad_guesses)])


def expect_helpful_messages(game: Tester) -> None:
    """The two kinds of bad guess must get different messages, or else one that gives the length."""
    games = games_with_refusals(game)
    expect(Aspect.EXPLAINS, games)
    length = game.usual_length
    said = [(guess, message) for each in games for guess, message in each.messages().items() if guess]
    unquoted = {guess: message.replace(guess, "") for guess, message in said}
    for_length = {message for guess, message in unquoted.items() if len(guess) != length}
    for_symbols = {message for guess, message in unquoted.items() if len(guess) == length}
    gives_length = re.compile(f"{length}|{LENGTH_WORDS[length]}", re.IGNORECASE)
    if for_length == for_symbols and not all(map(gives_length.search, for_length)):
        examples = {len(guess) == length: f"    {guess!r} got {message!r:.120}" for guess, message in said}
        advice = (
            "The player can't tell what to mend. Give each fault its own message, or state the whole rule."
        )
        refusal = next(each for each in games[0].judged if each.aspects & Aspect.EXPLAINS)
        lines = ["Two different faults got the same message:", *examples.values(), advice]
        raise WrongInGame(games[0], refusal, "\n".join(lines))


def expect_bad_guesses_in_a_row(game: Tester) -> None:
    excused = faults([game.game(plain)])
    expect(Aspect.REJECTS | Aspect.ACCEPTS | (Aspect.EXACT & ~excused), [game.game(bad_guesses_in_a_row)])


def expect_lengths(game: Tester, lengths: Iterable[int]) -> None:
    """Whole games must be right, but for faults that the usual length has too, which cost other marks."""
    ways = plain, tricky, wrong_length, wrong_symbols
    usual = runs(game, 4, repeats=False) + runs(game, 6, repeats=True)
    for length in lengths:
        for plan, run in zip([*ways, tricky], [0, 0, 0, 0, 1], strict=True):
            played = game.game(plan, run, length)
            if faults([played]):
                excused = faults(game.game(way, each) for way in (plain, tricky) for each in usual)
                excused |= faults(map(game.game, [plan, at_once]))
                if played.secret is None and Aspect.EXACT in excused:  # the search needs right statuses
                    excused |= NEEDS_THE_SECRET
                essential = Aspect.LENGTH | (Aspect.ACCEPTS if plan is plain else Aspect.LENGTH)
                expect(EVERYTHING & ~excused | essential, [played])


def expect_new_secret_each_game(game: Tester) -> None:
    length = game.length_for_secrets()
    count = game.spec.count_secrets(length)
    most = max(6, _enough_games(2 / count, ways=math.comb(count, 2)))
    games = (game.search(run, length) for run in range(most))
    is_seeded = game.search().diagnosis.code.sets_a_seed
    hint = "Take random.seed out of the answer cell." if is_seeded else "Each game draws its own, at random."
    expect_new_secrets(games, hint, most)
    hint = "They were games in one run of the program. Each game draws its own, in __init__ or in play."
    expect_new_secrets(game.games_in_one_run(), hint, most)


def _enough_games(chance: float, ways: int = 1) -> int:
    """After how many games it is too unlikely that one of so many events happened in every game."""
    return math.ceil(math.log(UNLUCKY / ways) / math.log(chance))


def _expect_every_game_to_be_winnable(game: Tester) -> None:
    if unwinnable := game.unwinnable_game:
        *_, last = unwinnable.findings()
        if unwinnable.diagnosis.draws_ten:
            last = replace(last, hint=f"{last.hint} {DRAWS_TEN}")
        raise WrongInGame(
            unwinnable, last, f"Some games can be won, but not this one. {unwinnable.explain(last)}"
        )


def expect_every_digit(game: Tester) -> None:
    """Each of Mastermind's symbols must come up in each place."""
    spec = game.spec
    assert isinstance(spec, MastermindSpec)
    _expect_every_game_to_be_winnable(game)
    length = game.length_for_secrets()
    unseen = set(product(range(length), spec.symbols))
    most = max(250, _enough_games(1 - 1 / len(spec.symbols), ways=len(unseen)))
    for secret in secrets(game, most, length):
        unseen -= set(enumerate(secret))
        if not unseen:
            return
    place, symbol = min(unseen)
    raise wrong_secret(
        game.search(0, length),
        f"In {most} games, {spec.noun} number {place + 1} of the secret was never {symbol}. "
        f"Draw each from {spec.symbols_in_words}.",
    )


def expect_independent_digits(game: Tester) -> None:
    """Some of Mastermind's secrets must have repeats and some none, unless the rules allow no repeats."""
    spec = game.spec
    assert isinstance(spec, MastermindSpec)
    _expect_every_game_to_be_winnable(game)
    length = game.length_for_secrets()
    without = spec.share_without_repeats(length)
    if not spec.repeats:
        for run, secret in enumerate(secrets(game, max(40, _enough_games(without)), length)):
            if has_repeats(secret):
                raise wrong_secret(
                    game.search(run, length),
                    f"One secret was {secret}, but a secret has no {spec.noun} twice.",
                )
        return
    most, seen = max(40, _enough_games(max(without, 1 - without), ways=2)), set()
    for secret in secrets(game, most, length):
        seen.add(has_repeats(secret))
        if len(seen) == 2:
            return
    raise wrong_secret(
        game.search(0, length),
        f"In {most} games, {'every' if True in seen else 'no'} secret had a repeated {spec.noun}. "
        f"Draw each {spec.noun} on its own, so that repeats come by chance.",
    )


def expect_whole_word_list(game: Tester) -> None:
    """Lingo's secrets must be common words, come from each eighth of that list, and not recur too often."""
    spec = game.spec
    assert isinstance(spec, LingoSpec)
    _expect_every_game_to_be_winnable(game)
    length = game.length_for_secrets()
    common, found = spec.secret_words(length), set()
    unseen = set(range(8))
    most = max(180, _enough_games(1 - len(common) // 8 / len(common), ways=8))
    too_many = _too_many_recurrences(len(common), games=25)
    for count, secret in enumerate(secrets(game, most, length), start=1):
        played = game.search(count - 1, length)
        if secret not in common:
            raise wrong_secret(played, f"One secret was {secret}, which is not in secret_words({length}).")
        found.add(secret)
        unseen.discard(8 * common.index(secret) // len(common))
        if count <= 25 and count - len(found) >= too_many:
            raise wrong_secret(played, f"{count} games had only {len(found)} different secrets.")
        if not unseen and count >= 25:
            return
    missed = [word for index, word in enumerate(common) if 8 * index // len(common) == min(unseen)]
    raise wrong_secret(
        played, f"In {most} games, no secret came from the words between {missed[0]} and {missed[-1]}."
    )


def _too_many_recurrences(words: int, games: int) -> int:
    """How many games must have had an earlier game's secret before that can't be chance. At least eight."""
    chances = [1.0] + [0.0] * games  # of each number of different secrets so far
    for _ in range(games):
        chances = [0.0] + [
            chances[seen] * seen / words + chances[seen - 1] * (words - seen + 1) / words
            for seen in range(1, games + 1)
        ]
    return next(count for count in range(8, games + 1) if sum(chances[: games - count + 1]) < UNLUCKY)
