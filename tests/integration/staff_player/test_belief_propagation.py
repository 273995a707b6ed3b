"""The staff player's estimates on large boards are right, and recover when they go wrong."""

from functools import partial

import numpy as np
import pytest

from large_boards import belief_propagation, messages
from large_boards.factor_graph import FactorGraph
from large_boards.guessing import new_variance
from pegboard import Reply, all_codes, random_codes, score
from prior import uniform_prior
from staff_games import guesses_of, random_history


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_belief_propagation_carries_on_from_the_replies_of_another_method(rng):
    secret, history = random_history(20, 20, 60)
    method = partial(belief_propagation.play, uniform_prior(20, 20), history, rng)
    assert len(guesses_of(method, secret, 20)) <= 5


def test_belief_propagation_drops_a_prior_that_the_secret_breaks(rng):
    [secret] = random_codes(20, 20, 1, seed=0)
    prior = uniform_prior(20, 20)
    prior.pegs[range(20), secret] = -60
    guesses = guesses_of(partial(belief_propagation.play, prior, [], rng), secret, 20)
    assert len(guesses) > belief_propagation.usual_guesses(20, 20)


def test_the_messages_from_one_red_count_give_the_exact_chances(rng):
    prior, guess, red = rng.random((5, 3)), (0, 1, 2, 0, 1), 2
    exact = np.zeros_like(prior)
    for code in all_codes(5, 3):
        exact[range(5), code] += prior[range(5), code].prod() * (score(guess, code).red == red)
    weights, sent = prior.copy(), np.ones(5)
    for _ in range(30):
        messages.update_sum(
            weights, weights.sum(axis=1), np.array(guess, np.uint16), np.eye(red + 2)[red], sent
        )
    assert weights / weights.sum(axis=1, keepdims=True) == pytest.approx(exact / exact[0].sum(), abs=1e-3)


def test_the_marginals_learn_from_the_whites(rng):
    def chance_of_zero(white):
        state = FactorGraph(uniform_prior(6, 6), capacity=1)
        state.add((0, 0, 0, 1, 1, 1), Reply(0, white))
        for _ in range(20):
            state.sweep(rng)
        return state.marginals[-1, 0]

    assert chance_of_zero(0) < 0.1 < 0.5 < chance_of_zero(5)


@pytest.mark.parametrize("seed", range(3))
def test_sure_estimates_follow_the_replies_to_another_secret(seed, rng):
    """Being sure takes the other colours' weights below what a float can hold. They must still come back."""
    first, second, *guesses = random_codes(30, 6, 402, seed=seed)
    graph = FactorGraph(uniform_prior(30, 6), capacity=len(guesses))
    for secret in first, second:
        graph.turns = 0  # the new replies replace the old, and the messages stay
        for guess in guesses:
            graph.add(guess, score(guess, secret))
        for _ in range(60):
            graph.sweep(rng)
        assert tuple(graph.marginals.argmax(axis=1)) == secret


def test_estimates_that_stay_sure_of_a_wrong_code_are_started_afresh(monkeypatch, rng):
    wrong, secret = random_codes(20, 20, 2, seed=0)

    class Stuck(FactorGraph):
        starts = 0

        def restart(self, prior):
            super().restart(prior)
            self.starts += 1

        def product_of_messages(self):
            if self.starts == 1:
                return 0.95 * np.eye(20)[list(wrong)] + 0.05 / 20
            return super().product_of_messages()

    monkeypatch.setattr(belief_propagation, "FactorGraph", Stuck)
    guesses = guesses_of(partial(belief_propagation.play, uniform_prior(20, 20), [], rng), secret, 20)
    assert len(guesses) < belief_propagation.PATIENCE * belief_propagation.usual_guesses(20, 20)


def test_a_guess_is_worth_less_the_more_it_repeats_of_a_recent_one():
    recent = np.array([[0, 0, 0, 0, 0, 0]])
    candidates = np.array([[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1], [0, 1, 1, 1, 1, 1]])
    marginals = np.full((6, 6), 1 / 6)
    repeated, partly_new, unrelated = new_variance(candidates, recent, marginals)
    assert repeated < partly_new < unrelated
    assert unrelated == pytest.approx(6 * (1 / 6) * (5 / 6))  # a binomial's: one peg in six agrees by luck
