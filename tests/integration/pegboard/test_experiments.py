import math
from statistics import fmean, stdev

import matplotlib.pyplot as plt
import pytest

from pegboard import Chooser, Limits, all_codes, compare, plot_comparison
from pegboard.experiments import margin
from small_solvers import counting, hanging, only_zeros, remembering

plt.switch_backend("agg")


@pytest.fixture(scope="module")
def by_size():
    return compare(counting, counting, only_zeros, sizes=[(1, 2), (3, 6)], games=12)


@pytest.fixture(scope="module")
def by_chooser():
    return compare(remembering, sizes=[(4, 4)], choosers=["alternating", "uniform"], games=5)


def test_solvers_meet_the_same_codes_and_the_seed_changes_them(by_size):
    assert list(by_size.solver) == ["counting", "counting (2)", "only_zeros"] * 2
    assert list(by_size.pegs) == [1, 1, 1, 3, 3, 3]
    assert (by_size["mean"][3], by_size.sd[3]) == (by_size["mean"][4], by_size.sd[4])
    assert compare(counting, sizes=[(3, 6)], games=12)["mean"][0] == by_size["mean"][3]
    assert compare(counting, sizes=[(3, 6)], games=12, seed=1)["mean"][0] != by_size["mean"][3]


def test_the_figures_are_those_of_the_games(by_size):
    row, zeros = by_size.iloc[0], by_size.solved[2]
    guesses = [1] * zeros + [2] * (12 - zeros)
    assert 0 < zeros < 12
    assert (row.games, row.solved, row.worst, row.reason) == (12, 12, 2, "")
    half = 2.201 * stdev(guesses) / math.sqrt(12)
    expected = [fmean(guesses), stdev(guesses), fmean(guesses) - half, fmean(guesses) + half]
    assert [row["mean"], row.sd, row.low, row.high] == pytest.approx(expected, abs=1e-3)
    assert 0 <= row.cpu <= row.cpu_worst


def test_lost_games_are_counted_and_explained_but_not_averaged(by_size):
    assert (by_size.games[2], by_size["mean"][2]) == (12, 1)
    assert "returned before" in by_size.reason[2]


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (4, 3.182), (5, 2.776), (10, 2.262), (101, 1.984)])
def test_the_interval_is_students(count, t):
    assert margin(math.sqrt(count), count) == pytest.approx(t, abs=0.002)


def test_a_solver_that_hangs_is_stopped_and_the_next_plays():
    table = compare(hanging, counting, sizes=[(2, 2)], games=50, limits=Limits(cpu=0.2), give_up_after=2)
    assert (list(table.games), list(table.solved)) == ([2, 50], [0, 50])
    assert "CPU time" in table.reason[0] and math.isnan(table["mean"][0])


def test_an_example_chooser_makes_the_secrets_and_shows_its_samples(by_chooser):
    assert (list(by_chooser.chooser), list(by_chooser.solved)) == (["alternating", "uniform"], [5, 0])


def test_held_out_secrets_are_not_among_the_samples():
    chooser = Chooser("mine", tuple(all_codes(2, 3)))
    table = compare(remembering, counting, sizes=[(2, 3)], choosers=[chooser], games=6, give_up_after=None)
    assert (list(table.games), list(table.solved)) == ([6, 6], [0, 6])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sizes": (4, 6)}, "list of .pegs, colors."),
        ({"sizes": []}, "at least one size"),
        ({"sizes": [(4, 0)]}, "colors must be"),
        ({"games": 0}, "games must be"),
        ({"give_up_after": 0}, "give_up_after must be"),
        ({"choosers": ["nobody"]}, "no example chooser"),
        ({"choosers": [3]}, "a name or a pegboard.Chooser"),
        ({"choosers": ["no-repeats"], "sizes": [(4, 6), (7, 5)]}, "size 7x5"),
        ({"choosers": [Chooser("few", ((0, 1, 2, 3),))]}, "too few to hold out 20"),
        ({"choosers": [Chooser("short", ((0, 1),) * 30)]}, "a sample of short does not fit 4x6"),
        ({"limits": 1}, "pegboard.Limits"),
    ],
)
def test_bad_arguments_are_named(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        compare(counting, **options)


def test_the_plot_shows_each_solver_with_its_intervals_and_losses(by_size):
    guesses, cpu = plot_comparison(by_size)
    assert [label.get_text() for label in cpu.get_xticklabels()] == ["1x2", "3x6"]
    key = [text.get_text() for text in guesses.figure.legends[0].texts]
    assert key == ["counting", "counting (2)", "only_zeros", "lost some games"]
    line, _, [bars] = guesses.containers[0]
    assert list(line.get_ydata()) == list(by_size["mean"][[0, 3]])
    assert list(bars.get_segments()[1][:, 1]) == pytest.approx([by_size.low[3], by_size.high[3]])
    assert guesses.get_yscale() == "log"
    plt.close()


def test_the_plot_goes_by_chooser_and_takes_any_name_as_text(by_chooser):
    guesses, _ = plot_comparison(by_chooser.assign(solver=r"_my $\odd$ name"))
    guesses.figure.canvas.draw()
    assert [label.get_text() for label in guesses.get_xticklabels()] == ["alternating", "uniform"]
    assert guesses.figure.legends[0].texts[0].get_text().startswith("_my")
    plt.close()
    with pytest.raises(ValueError, match="all its columns"):
        plot_comparison(by_chooser[["solver", "mean"]])
