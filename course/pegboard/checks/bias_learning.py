"""The self-checks of 05-bias-learning: the worked examples of the lesson, and the example choosers."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from pegboard.checks.examples import codes_in, returns
from pegboard.checks.expectations import CheckFailed, expect_result
from pegboard.checks.learner import Learner, Model
from pegboard.checks.subject import Subject
from pegboard.choosers import drawn_codes
from pegboard.rules import Code

# Codes from the practice chooser that are not from practice.txt.
PRACTICE = """
2152 3002 3055 0224 0020 1442 1141 5100 3444 2550 2255 3004 0225 2022 0325 5410 0025 5110 0115 3400 1244 1445
5113 0021 0025 5411 2250 0124 5515 5511 0221 1544 0224 1152 2552 0400 3544 0024 0422 5110 1445 1544 2542 2154
1443 0022 4222 5514 5514 3005 1440 1441 3441 3200 0221 1044 1441 2250 5100 2235 0022 5111 1545 2251 1020 1544
1444 4504 0220 2255 0422 3505 0022 1141 1344 2554 0025 2055 0524 1142 2154 5512 2155 5512 0420 5422 1441 0452
4424 5411 0015 1141 4455 1315 1045 0020 0023 2552 5515 5553 2245 0021 1240 5010 5112 2554 1042 2252 2154 2552
1140 5511 5241 0325 1144 5211 1142 5510 2251 3510 4031 0550 1142 1125 3305 3501 0223 5214 1544 1045 2001 5515
2350 2552 5414 5512 4434 1542 2455 5314 5011 2454 1400 1441 4331 2355 0020 4100 5401 5011
"""


def expect_table(learner: Learner, arguments: tuple[object, ...], right: dict[Any, float], hint: str) -> None:
    table = learner.table(*arguments)
    if table.keys() != right.keys() or not all(
        math.isclose(table[key], right[key], rel_tol=1e-6) for key in right
    ):
        expect_result(learner.show(*arguments), table, right, hint)


def expect_infinity(subject: Subject, model: Model, codes: list[Code]) -> None:
    if (result := subject.call(model, codes)) != math.inf:
        raise CheckFailed(f"{subject.show(model, codes)}\n    returned: {result!r:.200}\nReturn math.inf.")


def bits_on(model: Model, codes: Sequence[Code]) -> float:
    return fmean(-math.log2(model[code]) for code in codes)


COINS: Model = {(0, 0): 0.5, (0, 1): 0.25, (1, 0): 0.125, (1, 1): 0.125}
FAIR: Model = dict.fromkeys(COINS, 0.25)


def runs(subject: Subject) -> None:
    """It finds the longest run, wherever that is."""
    hint = "Only pegs that are side by side make a run. Don't forget the run that ends the code."
    for code, longest in ((2, 2, 5, 2), 2), ((0, 1, 2, 3), 1), ((1, 0, 0, 0), 3), ((4,), 1):
        returns(subject, (code,), longest, hint)


def mean_bits(subject: Subject) -> None:
    """It gives the mean surprise, in bits."""
    returns(subject, (COINS, [(0, 0), (1, 1)]), 2.0, "Take the mean of -log2(probability).")
    returns(subject, (COINS, [(0, 0), (0, 0), (0, 1)]), 4 / 3, "A code that comes twice counts twice.")


def endless_bits(subject: Subject) -> None:
    """A code that the model rules out is infinitely surprising."""
    expect_infinity(subject, {(0,): 1.0, (1,): 0.0}, [(0,), (1,)])


def worked_factors(subject: Subject) -> None:
    """It gives the factors of the worked example."""
    hint = "Each is (seen + smoothing) / (expected + smoothing), with expected = samples * probability."
    with Learner(subject) as learner:
        expect_table(
            learner, (FAIR, "sum", [(0, 0), (0, 0), (0, 0), (0, 1)], 1), {0: 2, 1: 2 / 3, 2: 0.5}, hint
        )


def factors_of_a_model(subject: Subject) -> None:
    """What is expected comes from the model that it is given."""
    hint = "Add up the model's probabilities. Don't count its codes, and don't fix the smoothing."
    with Learner(subject) as learner:
        expect_table(learner, (COINS, "max", [(0, 0), (0, 0), (0, 0), (0, 1)], 2), {0: 1.25, 1: 0.75}, hint)


def learns_examples(subject: Subject) -> None:
    """It learns four of the example choosers."""
    with Learner(subject) as learner:
        for name, most in (
            ("banned-colors", 8.4),
            ("prefer-fewer", 7.2),
            ("first-is-last", 8.1),
            ("alternating", 6),
        ):
            model = learner.model(4, 6, drawn_codes(name, 4, 6, 600, "check"), 4, 6)
            if (bits := bits_on(model, drawn_codes(name, 4, 6, 1000, "unseen"))) > most:
                raise CheckFailed(
                    f"On new codes from {name} it takes {bits:.2f} bits, and should take under {most}.\n"
                    "Which feature would show this bias? Does learn go on after its first step?"
                )


def expect_no_bias(learner: Learner, samples: Sequence[Code]) -> None:
    bits = bits_on(model := learner.model(4, 6, samples, 4, 6), list(model))
    if bits > math.log2(6**4) + 0.25:
        raise CheckFailed(
            f"From {len(samples)} uniform samples it learned a bias that is not there: it takes "
            f"{bits:.2f} bits, not 10.34.\nJudge each step on samples that it was not fitted to."
        )


def learns_nothing(subject: Subject) -> None:
    """It finds next to no bias in uniform samples."""
    with Learner(subject) as learner:
        expect_no_bias(learner, drawn_codes("uniform", 4, 6, 600, "check"))


def conditions(subject: Subject) -> None:
    """It keeps the codes that fit, and scales them to add up to 1."""
    hint = "Keep the codes that would give this reply, and divide by the sum of their probabilities."
    with Learner(subject) as learner:
        expect_table(learner, (COINS, (0, 0), (1, 0)), {(0, 1): 2 / 3, (1, 0): 1 / 3}, hint)
        expect_table(learner, (COINS, (0, 1), (0, 2)), {(1, 0): 1}, hint)


def plays_informed(subject: Subject) -> None:
    """It takes under 4.1 guesses on banned-colors, and wins on codes that break the rule."""
    secrets = [*drawn_codes("banned-colors", 4, 6, 80, "unseen"), (0, 1, 1, 0), (5, 4, 0, 3)]
    with Learner(subject) as learner:
        games = list(learner.games(drawn_codes("banned-colors", 4, 6, 600, "check"), secrets, 6))
    if (mean := fmean(len(game.guesses) for game in games[:80])) >= 4.1:
        raise CheckFailed(f"It averaged {mean:.2f}. Does it draw its sample by the model's probabilities?")


def keeps_parameters(subject: Subject) -> None:
    """It builds a good model of the practice chooser, without practice.txt."""
    with Learner(subject) as learner:
        bits = bits_on(learner.model(4, 6), codes_in(PRACTICE))
    if bits > 8.8:
        raise CheckFailed(f"On new codes it takes {bits:.2f} bits. Which of your features might be missing?")


CHECKS: dict[str, list[Callable[[Subject], None]]] = {
    "longest-run": [runs],
    "bits": [mean_bits, endless_bits],
    "factors": [worked_factors, factors_of_a_model],
    "learn": [learns_examples, learns_nothing],
    "after": [conditions],
    "informed": [plays_informed],
    "practice": [keeps_parameters],
}
