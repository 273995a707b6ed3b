"""The self-checks of 01-games. They look for the same faults as the graders do, in other games."""

from collections.abc import Callable

from pegboard.checks import game_expectations as expectations
from pegboard.checks.expectations import CheckFailed, expect
from pegboard.checks.subject import Subject
from pegboard.games import plans
from pegboard.games.specs import LingoSpec, MastermindSpec, Spec
from pegboard.games.tester import CannotBeReplayed, Tester
from pegboard.games.transcripts import SCORING, Aspect
from pegboard.games.variants import specs_in
from pegboard.running.program import Program
from pegboard.variant import VARIANT

GameCheck = Callable[[Tester], None]


def _right(aspects: Aspect, *ways: plans.Plan, games: int = 1) -> GameCheck:
    """A check that these aspects are right when the game is played in each of these ways."""
    return lambda game: expect(aspects, (game.game(way, number) for way in ways for number in range(games)))


def _repeats(game: Tester) -> None:
    runs = expectations.runs(game, 4, repeats=False) + expectations.runs(game, 8, repeats=True)
    expect(SCORING, (game.game(plans.tricky, run) for run in runs))


def _refusals(*ways: plans.Plan) -> GameCheck:
    def refuses(game: Tester) -> None:
        expect(Aspect.REJECTS, map(game.game, [plans.wrong_length, plans.wrong_symbols, *ways]))
        expectations.expect_bad_guesses_in_a_row(game)

    return refuses


def _lengths(spec: Spec, *wanted: int) -> dict[str, GameCheck]:
    lengths = spec.other_lengths(*wanted)
    *others, last = map(str, sorted(lengths))
    named = f"Lengths {', '.join(others)} and {last} work" if others else f"Length {last} works"
    label = f"{named} as well as {spec.usual_length} does."
    return {label: lambda game: expectations.expect_lengths(game, lengths)}


def _wording(spec: Spec) -> dict[str, GameCheck]:
    endings = "The win and the loss are" if spec.max_turns else "The win is"
    return {
        "The prompt is worded exactly.": _right(Aspect.PROMPT, plans.plain),
        "The status is worded exactly.": _right(Aspect.STATUS, plans.plain, games=4),
        f"{endings} worded exactly.": expectations.expect_endings_to_be_worded,
        "Nothing else is printed.": _right(Aspect.NOTHING_ELSE, plans.plain, games=4),
    }


def _turns(spec: Spec) -> dict[str, GameCheck]:
    end = f"the win or the end of turn {spec.max_turns}" if spec.max_turns else "the win"
    return {
        "Turns are counted.": _right(Aspect.TURNS, plans.plain, plans.at_once),
        f"The game goes on until {end}, and the next game counts anew.": expectations.expect_long_game,
    }


MATCHES = {
    "Exact matches are found.": _right(Aspect.EXACT, plans.plain, games=3),
    "Misplaced matches are found.": _right(Aspect.MISPLACED, plans.plain, games=3),
    "Repeats are matched once each.": _repeats,
}
REFUSED = "A bad guess gets a new prompt and no status."
AFTER_A_BAD_GUESS = {
    "A bad guess gets a message that helps to mend it.": expectations.expect_helpful_messages,
    "A bad guess is not a turn.": expectations.expect_bad_guesses_not_to_be_turns,
}
NEW_SECRETS = {"Each game has a new secret.": expectations.expect_new_secret_each_game}


def _mastermind_checks(spec: MastermindSpec) -> dict[str, dict[str, GameCheck]]:
    usual, has_zero = spec.usual_length, "0" in spec.symbols
    starts = f"A guess may start with {'0' if has_zero else f'any {spec.noun}'}."
    anywhere = f"Any {spec.noun} can be in any place{', a leading 0 too' if has_zero else ''}."
    repeats = "Some secrets have repeats, and some have none." if spec.repeats else "No secret has repeats."
    return {
        "mastermind-wording": _wording(spec),
        "mastermind-scoring": {**MATCHES, starts: _right(Aspect.ACCEPTS | Aspect.EXACT, plans.leading_zeros)},
        "mastermind-turns": _turns(spec),
        "mastermind-bad-guesses": {REFUSED: _refusals(plans.not_quite_numbers), **AFTER_A_BAD_GUESS},
        "mastermind-lengths": _lengths(spec, usual - 1, 1) | _lengths(spec, usual + 2, usual + 7),
        "mastermind-secrets": {
            **NEW_SECRETS,
            anywhere: expectations.expect_every_digit,
            repeats: expectations.expect_independent_digits,
        },
    }


def _lingo_checks(spec: LingoSpec) -> dict[str, dict[str, GameCheck]]:
    return {
        "lingo-wording": _wording(spec),
        "lingo-scoring": MATCHES,
        "lingo-turns": _turns(spec),
        "lingo-bad-guesses": {
            REFUSED: _refusals(),
            **AFTER_A_BAD_GUESS,
            "Every word of words(n) is a valid guess.": _right(Aspect.ACCEPTS, plans.uncommon_words),
        },
        "lingo-lengths": _lengths(spec, 4, 7, 8),
        "lingo-secrets": {
            **NEW_SECRETS,
            "Secrets come from the whole of secret_words(n).": expectations.expect_whole_word_list,
        },
    }


def _labelled(label: str, game: str, game_check: GameCheck) -> Callable[[Subject], None]:
    def one(subject: Subject) -> None:
        try:
            game_check(subject.game(game))
        except CannotBeReplayed as reason:
            raise CheckFailed(str(reason)) from None

    one.__doc__ = label
    return one


def checks_for(program: Program | None = None) -> dict[str, list[Callable[[Subject], None]]]:
    """The self-checks by name, for the variant of the games that comes with the program."""
    checks = {}
    for game, spec in specs_in(program.files.get(VARIANT) if program else None).items():
        by_name = _mastermind_checks(spec) if isinstance(spec, MastermindSpec) else _lingo_checks(spec)
        for name, by_label in by_name.items():
            checks[name] = [_labelled(label, game, game_check) for label, game_check in by_label.items()]
    return checks
