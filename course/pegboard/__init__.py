"""Pegboard: the rules of Mastermind and Lingo, the referee, boards, self-checks and experiments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pegboard.player import mm_score, time_left
from pegboard.rules import Code, Reply, all_codes, lingo_reply, score
from pegboard.variant import require_variant
from pegboard.wordlists import secret_words, words

if TYPE_CHECKING:
    from pegboard.boards import lingo_board, mastermind_board, watch
    from pegboard.checks import check
    from pegboard.choosers import EXAMPLE_CHOOSERS, Chooser, example_chooser, random_codes
    from pegboard.codefiles import read_codes
    from pegboard.experiments import compare
    from pegboard.plots import plot_comparison
    from pegboard.programme import read_programme
    from pegboard.referee import Game, Limits, play_series
    from pegboard.rehearsal import dry_run
    from pegboard.tracing.any_call import step_through

# These load on first use, so that a player's process starts fast.
_HOMES = {
    "EXAMPLE_CHOOSERS": "choosers",
    "Chooser": "choosers",
    "Game": "referee",
    "Limits": "referee",
    "check": "checks",
    "compare": "experiments",
    "dry_run": "rehearsal",
    "example_chooser": "choosers",
    "lingo_board": "boards",
    "mastermind_board": "boards",
    "play_series": "referee",
    "plot_comparison": "plots",
    "random_codes": "choosers",
    "read_codes": "codefiles",
    "read_programme": "programme",
    "step_through": "tracing.any_call",
    "watch": "boards",
}

__all__ = [
    "EXAMPLE_CHOOSERS",
    "Chooser",
    "Code",
    "Game",
    "Limits",
    "Reply",
    "all_codes",
    "check",
    "compare",
    "dry_run",
    "example_chooser",
    "lingo_board",
    "lingo_reply",
    "mastermind_board",
    "mm_score",
    "play_series",
    "plot_comparison",
    "random_codes",
    "read_codes",
    "read_programme",
    "require_variant",
    "score",
    "secret_words",
    "step_through",
    "time_left",
    "watch",
    "words",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pegboard' has no attribute {name!r}")
    return getattr(import_module(f"pegboard.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
