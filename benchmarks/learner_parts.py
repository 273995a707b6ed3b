"""Measures what each part of the staff player's learner is worth, by learning without it: an ablation study.

The biases are the known ones, the new ones, and one chooser of each kind that a tournament can have.
For every bias it learns with the whole learner, and again without each part that the model made use of. The
loss is the extra bits that a new code costs. Then, on the bias that loses most, both models play the same
secrets. Prints one Markdown row for each part.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT), str(ROOT / "solutions/reference")]

from autograder.graders.choosers import LIKE_EXAMPLES, NEW_IN_KIND  # noqa: E402
from autograder.hidden_choosers import draw_code  # noqa: E402
from benchmarks.bias_learning import games_with  # noqa: E402
from benchmarks.code_tables import COLORS, PEGS, Truth  # noqa: E402
from benchmarks.known_biases import EXAMPLES, TRIED  # noqa: E402
from benchmarks.new_biases import NEW  # noqa: E402
from learning.features.group_statistics import group_statistics  # noqa: E402
from learning.features.standard import standard_features  # noqa: E402
from learning.model.mixture import Model  # noqa: E402
from learning.model.softmax_regression import features_in  # noqa: E402
from learning.training.learner import learn  # noqa: E402

BIASES = {name: bias for name, bias in (EXAMPLES | TRIED | NEW).items() if name != "uniform"}
KINDS = {kind.__name__: kind for kind in LIKE_EXAMPLES + NEW_IN_KIND}
SAMPLES, UNSEEN = 1000, 5000


@dataclass(frozen=True)
class Part:
    targets: list[str]  # the functions in `learning` that do its work
    stand_in: Callable[..., object]
    is_used: Callable[[Model], bool]

    @contextmanager
    def taken_out(self) -> Iterator[None]:
        standard_features.cache_clear()
        with ExitStack() as stack:
            for target in self.targets:
                stack.enter_context(patch(f"learning.{target}", self.stand_in))
            yield
        standard_features.cache_clear()


def unchanged(first: object, *_: object) -> object:
    return first


def nothing(*_: object) -> list[object]:
    return []


def names_in(model: Model) -> set[str]:
    return {feature.name for component in model.components for feature in features_in(component)}


def has_modular_sum(model: Model) -> bool:
    return any(name.startswith("remainder") for name in names_in(model))


def has_group_statistic(model: Model) -> bool:
    return not names_in(model).isdisjoint(group_statistics(PEGS, COLORS))


def has_memory(model: Model) -> bool:
    return len(model.remembered) > 0


def feature_family(function: str) -> Part:
    """The standard features that one function lists."""
    part = Part([f"features.standard.{function}"], nothing, lambda model: not names_in(model).isdisjoint(own))
    with part.taken_out():
        others = set(standard_features(PEGS, COLORS))
    own = standard_features(PEGS, COLORS).keys() - others
    return part


PARTS = {
    "relations": feature_family("relations"),
    "repetition": feature_family("repetition"),
    "modular-sums": Part(["training.proposals.modular_sums"], nothing, has_modular_sum),
    "group-statistics": Part(["training.proposals.telling_statistics"], nothing, has_group_statistic),
    "kernel-density": Part(["training.learner.add_memory"], unchanged, has_memory),
    "augmentation": Part(
        ["training.memorizing.denoise", "training.memorizing.add_shifted_codes"], unchanged, has_memory
    ),
}


@dataclass
class Study:
    """One bias, learned with and without each part."""

    unseen: np.ndarray
    whole: Model
    without: dict[str, Model] = field(default_factory=dict)
    bits_lost: dict[str, float] = field(default_factory=dict)


def codes_from(bias: str, count: int) -> np.ndarray:
    if bias in BIASES:
        return Truth(BIASES[bias]()).draw(count, np.random.default_rng(0))
    rng = Random(0)
    return np.array([draw_code(KINDS[bias], "parameters", PEGS, COLORS, rng) for _ in range(count)])


def study(bias: str, parts: list[str]) -> Study:
    samples, unseen = np.split(codes_from(bias, SAMPLES + UNSEEN), [SAMPLES])
    result = Study(unseen, learn(samples, PEGS, COLORS))
    whole_logs = result.whole.log_probabilities(unseen)
    for name in parts:
        if PARTS[name].is_used(result.whole):
            with PARTS[name].taken_out():
                model = result.without[name] = learn(samples, PEGS, COLORS)
            result.bits_lost[name] = (whole_logs - model.log_probabilities(unseen)).mean() / np.log(2)
    losses = "".join(f", {name} {bits:+.2f}" for name, bits in result.bits_lost.items())
    print(f"{bias}: {-whole_logs.mean() / np.log(2):.2f} bits a code{losses}", file=sys.stderr, flush=True)
    return result


def guess_counts(model: Model, secrets: np.ndarray) -> np.ndarray:
    games = games_with(model, [tuple(secret) for secret in secrets.tolist()])
    assert all(game.solved for game in games)
    return np.array([len(game.guesses) for game in games])


def row(part: str, studies: dict[str, Study], games: int) -> str:
    bits = {bias: each.bits_lost.get(part, 0.0) for bias, each in studies.items()}
    bias = max(bits, key=bits.__getitem__)
    worst, guesses = studies[bias], "-"
    if games > 1 and bits[bias] > 0:
        secrets = worst.unseen[:games]
        lost = guess_counts(worst.without[part], secrets) - guess_counts(worst.whole, secrets)
        guesses = f"{lost.mean():.2f} ± {lost.std(ddof=1) / len(lost) ** 0.5:.2f}"
    return f"| {part} | {np.mean(list(bits.values())):.2f} | `{bias}` | {bits[bias]:.2f} | {guesses} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    names = [*BIASES, *KINDS]
    parser.add_argument("--biases", nargs="+", choices=names, default=names, metavar="BIAS")
    parser.add_argument("--games", type=int, default=500, help="0 compares the likelihoods alone")
    options = parser.parse_args()
    studies = {bias: study(bias, options.parts) for bias in options.biases}
    print(
        "| Part | Mean bits lost | Worst bias | Bits lost there | Guesses lost there |\n" + "|---" * 5 + "|"
    )
    for part in options.parts:
        print(row(part, studies, options.games), flush=True)


if __name__ == "__main__":
    main()
