"""The staff player is correct at small sizes, and always ends. Its figures come from the benchmark."""

import itertools
import math
from collections import Counter
from functools import partial

import numpy as np
import pytest

import player
from classroom import ROOT
from large_boards import belief_propagation, divide_and_conquer
from large_boards.factor_graph import FactorGraph
from medium_boards import approximate_sampling
from medium_boards.markov_chain import MarkovChain
from pegboard import Chooser, Limits, all_codes, play_series, random_codes, score
from prior import Prior, uniform_prior
from small_boards import consistent_codes, guess_cost, lookahead
from staff_games import guesses_of, random_history

ENTRY = ROOT / "solutions/reference"
NO_DEADLINE = math.inf


@pytest.fixture(autouse=True)
def rng(monkeypatch):
    """One seeded generator, which the player gets too."""
    generator = np.random.default_rng(0)
    monkeypatch.setattr(np.random, "default_rng", lambda *_: generator)
    return generator


@pytest.fixture(autouse=True)
def less_effort(monkeypatch):
    monkeypatch.setattr(approximate_sampling, "MOST_RUNS", 20)
    monkeypatch.setattr(approximate_sampling, "MOST_ROUNDS", 3)


def by_dividing(secret, colors):
    return guesses_of(partial(divide_and_conquer.play, np.ones((len(secret), colors))), secret, colors)


def prepared(pegs, colors):
    arguments = tuple(range(colors)), pegs, Chooser("uniform")
    player.prepare(*arguments)
    return partial(player.solve, *arguments)


def after_guesses(pegs, colors, turns, rng):
    """The sampler after some random guesses, and the codes that fit them by brute force."""
    secret, *guesses = random_codes(pegs, colors, turns + 1, seed=turns)
    codes, fitting = consistent_codes.every_code(pegs, colors, rng), list(all_codes(pegs, colors))
    for guess in guesses:
        reply = score(guess, secret)
        codes = codes.after(guess, reply)
        fitting = [code for code in fitting if score(guess, code) == reply]
    return codes, fitting


def whole_sample(codes):
    return consistent_codes.Sample(np.array(codes, np.uint8), share=1)


def test_the_tree_is_optimal_under_the_referee():
    games = play_series(ENTRY, all_codes(4, 6), 6, limits=Limits(cpu=0))
    assert all(game.solved for game in games)
    assert sum(len(game.guesses) for game in games) == 5625


def test_the_entry_compiles_and_wins_under_the_referee():
    games = play_series(ENTRY, random_codes(8, 8, 3, seed=0), 8, limits=Limits(cpu=0, prepare=600))
    assert [game.reason for game in games] == [""] * 3
    assert max(len(game.guesses) for game in games) <= 10


def test_with_no_time_to_compile_it_plays_by_dividing():
    secret = (3, 1, 4, 1, 5, 0, 2, 6)
    [game] = play_series(ENTRY, [secret], 8, limits=Limits(cpu=0, prepare=player.COMPILING))
    assert list(game.guesses) == by_dividing(secret, 8)


@pytest.mark.parametrize(
    ("pegs", "colors"),
    [(1, 1), (7, 1), (1, 9), (2, 2), (3, 4), (2, 30), (12, 2), (33, 2), (15, 15), (70, 2)],
)
def test_it_wins_on_random_and_single_colour_codes(pegs, colors):
    solve = prepared(pegs, colors)
    for secret in *random_codes(pegs, colors, 2, seed=0), (0,) * pegs, (colors - 1,) * pegs:
        assert len(guesses_of(solve, secret, colors)) <= divide_and_conquer.most_guesses(pegs, colors) + 3


@pytest.mark.parametrize(("pegs", "colors"), [(6, 6), (20, 20), (40, 40)])
@pytest.mark.parametrize("turn", [0, 1, 2])
def test_it_wins_when_its_time_runs_out(pegs, colors, turn):
    [secret] = random_codes(pegs, colors, 1, seed=turn)
    guesses = guesses_of(prepared(pegs, colors), secret, colors, time_up_after=turn)
    assert turn < len(guesses) <= turn + divide_and_conquer.most_guesses(pegs, colors)


def test_divide_and_conquer_keeps_what_belief_propagation_found_out(monkeypatch):
    """The estimates lock on to the secret, but it is never played, so belief propagation gives up."""
    monkeypatch.setattr(FactorGraph, "is_consistent", lambda *_: False)
    [secret] = random_codes(30, 30, 1, seed=0)
    guesses = guesses_of(prepared(30, 30), secret, 30)
    patience = belief_propagation.PATIENCE * belief_propagation.usual_guesses(30, 30)
    assert len(guesses) == patience + 1 < patience + len(by_dividing(secret, 30)) / 10


def test_with_many_colours_it_tries_several_at_once():
    assert len(guesses_of(prepared(5, 100), (99,) * 5, 100)) < 50


def test_it_wins_when_every_method_but_the_last_is_stuck(monkeypatch):
    useless = (0, 1) * 8
    monkeypatch.setattr(approximate_sampling, "choose", lambda *_: useless)
    monkeypatch.setattr(belief_propagation, "choose_guesses", lambda *_: itertools.repeat(useless))
    [secret] = random_codes(16, 16, 1, seed=0)
    guesses = guesses_of(prepared(16, 16), secret, 16)
    assert 60 < guesses.count(useless) < 120
    assert len(guesses) <= guesses.count(useless) + divide_and_conquer.most_guesses(16, 16)


@pytest.mark.parametrize(
    ("pegs", "colors", "games", "most"), [(5, 8, 30, 5.9), (16, 16, 8, 19.5), (30, 30, 5, 52)]
)
def test_it_needs_few_guesses(pegs, colors, games, most):
    solve = prepared(pegs, colors)
    lengths = [len(guesses_of(solve, secret, colors)) for secret in random_codes(pegs, colors, games, seed=1)]
    assert np.mean(lengths) <= most


@pytest.mark.parametrize(("pegs", "colors"), [(2, 255), (4, 6), (8, 8), (32, 2)])
def test_the_fast_scorer_agrees_with_the_plain_one(pegs, colors):
    codes = random_codes(pegs, colors, 101, seed=0)
    board = guess_cost.scoreboard(whole_sample(codes), colors, total_penalty=0)
    for guess in codes[0], (colors - 1,) * pegs, *random_codes(pegs, colors, 10, seed=1):
        cost = guess_cost.cost(np.array(guess, np.uint8), board)
        replies = [score(guess, code) for code in codes]
        assert board.replies.tolist() == [red * (pegs + 1) + red + white for red, white in replies]
        needed = sum(size * guess_cost.guesses_needed(size, pegs) for size in Counter(replies).values())
        assert cost == pytest.approx(needed - (guess in codes))


def test_the_best_guess_need_not_be_consistent(rng):
    """A consistent guess rules out one of these codes at a time."""
    codes = [(0, 0, 0, 0, color) for color in range(1, 7)]
    guess = lookahead.best_guess(whole_sample(codes), 7, NO_DEADLINE, rng)
    assert len({score(guess, code) for code in codes}) >= 3


def test_looking_ahead_sees_that_a_part_is_hard_to_split(rng):
    """After 00, the codes 11, 22 and 33 need 6 more guesses in all, where three codes usually need 5."""
    sample = whole_sample([(0, 0), (1, 1), (2, 2), (3, 3)])
    board = guess_cost.scoreboard(sample, 4, total_penalty=0)
    assert lookahead.lookahead_cost(sample.codes[0], sample, board, rng) == pytest.approx(6, abs=0.25)
    assert guess_cost.cost(sample.codes[0], board) < 5.75


@pytest.mark.parametrize(("pegs", "colors"), [(2, 20), (4, 6), (5, 5), (11, 2)])
@pytest.mark.parametrize("turns", [0, 1, 3, 8])
def test_a_full_sample_is_exactly_the_consistent_codes(pegs, colors, turns, rng):
    codes, fitting = after_guesses(pegs, colors, turns, rng)
    for _ in range(2):  # the first sample drops the halves that it did not use
        sample = codes.sample(10_000, NO_DEADLINE, rng)
        assert sample.share == 1
        assert sorted(map(tuple, sample.codes.tolist())) == fitting


def test_a_partial_sample_favours_no_code(rng):
    codes, fitting = after_guesses(6, 4, 1, rng)
    samples = [codes.sample(len(fitting) // 5, NO_DEADLINE, rng) for _ in range(400)]
    assert max(sample.share for sample in samples) < 1
    drawn = Counter(code for sample in samples for code in map(tuple, sample.codes.tolist()))
    assert sorted(drawn) == fitting
    expected = sum(sample.share for sample in samples)
    assert np.mean(list(drawn.values())) == pytest.approx(expected, rel=0.05)
    assert max(abs(times - expected) for times in drawn.values()) < 5 * math.sqrt(expected)


def test_the_chain_finds_exactly_the_consistent_codes_as_replies_come(rng):
    _, history = random_history(6, 5, 4)
    chain = MarkovChain(uniform_prior(6, 5), rng)
    for turns in 3, 4:
        chain.condition_on(history[:turns])
        for _ in range(200):
            chain.run()
    fitting = {
        code for code in all_codes(6, 5) if all(score(guess, code) == reply for guess, reply in history)
    }
    assert len(fitting) > 1 and chain.consistent == fitting


def test_the_chain_visits_codes_by_their_energy_and_their_prior(rng):
    _, history = random_history(3, 3, 2)
    prior = Prior(rng.normal(size=(3, 3)), rng.normal(size=(3, 4)))
    chain = MarkovChain(prior, rng)
    chain.condition_on(history)
    chain.temperature = chain.coldest = 2.0
    visits = Counter(tuple(code) for _ in range(200) for code in chain.run().tolist())

    def weight(code):
        own = [(score(guess, code), reply) for guess, reply in history]
        energy = sum((a.red - b.red) ** 2 + (sum(a) - sum(b)) ** 2 for a, b in own)
        counts = np.bincount(code, minlength=3)
        return math.exp(prior.pegs[range(3), code].sum() + prior.counts[range(3), counts].sum() - energy / 2)

    weights = np.array([weight(code) for code in all_codes(3, 3)])
    shares = [visits[code] / visits.total() for code in all_codes(3, 3)]
    assert shares == pytest.approx(weights / weights.sum(), abs=0.015)


def test_on_a_medium_board_an_easy_secret_is_won_in_the_first_half_of_the_usual_game():
    solve = prepared(20, 20)
    lengths = [len(guesses_of(solve, (color, 19) * 10, 20)) for color in range(5)]
    assert min(lengths) < approximate_sampling.usual_guesses(20, 20) / 2
