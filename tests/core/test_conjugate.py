import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import core


@pytest.mark.parametrize("a", [0.05, 0.5, 1, 3, 700, 1e6])
@pytest.mark.parametrize("b", [0.3, 1, 12, 1e5])
def test_beta_equals_scipys(a, b):
    ours, theirs = core.Beta(a, b), stats.beta(a, b)
    theta = np.array([1e-9, ours.mean, 0.9])
    assert_allclose(ours.density(theta), theirs.pdf(theta), rtol=1e-7, atol=1e-300)
    assert_allclose(ours.interval(0.9), theirs.interval(0.9), rtol=1e-7, atol=1e-16)
    assert ours.sd == pytest.approx(theirs.std())


@pytest.mark.parametrize(
    ("heads", "tails", "prior", "mle", "mode", "kinds"),
    [
        (7, 3, (2, 2), 0.7, 8 / 12, []),
        (3, 0, (1, 1), 1, 1, []),
        (0, 3, (1, 2), 0, 0, []),
        (0, 0, (3, 2), None, 2 / 3, ["not_unique"]),
        (0, 0, (1, 1), None, None, ["not_unique", "not_unique"]),
        (0, 0, (0.5, 0.2), None, None, ["not_unique", "unbounded"]),
        (0, 0, (1, 0.5), None, 1, ["not_unique", "unbounded"]),
        (0, 2, (0.5, 0.5), 0, 0, ["unbounded"]),
        (1, 1, (0.5, 0.5), 0.5, 0.5, []),
    ],
)
def test_the_map_of_a_coin_has_its_edge_cases(heads, tails, prior, mle, mode, kinds):
    coin = core.fit_coin(heads, tails, core.Beta(*prior))
    assert (coin.mle, coin.map, [note.kind for note in coin.notes]) == (mle, mode, kinds)


def test_the_ends_of_a_density_are_limits_not_nan():
    assert_allclose(core.Beta(1, 3).density([0, 1]), [3, 0])
    assert_allclose(core.Beta(0.5, 1).density([0, 1]), [np.inf, 0.5])


def test_the_coins_posterior_is_bayes_rule():
    coin, theta = core.fit_coin(7, 3, core.Beta(2, 5)), np.linspace(0, 1, 11)
    joint = np.exp(coin.log_likelihood(theta)) * coin.prior.density(theta)
    assert_allclose(coin.posterior.density(theta), joint / np.exp(coin.log_evidence))
    area = integrate.quad(lambda t: np.exp(coin.log_likelihood(t)), 0, 1)[0]
    assert coin.likelihood_area == pytest.approx(area)


def test_reparametrising_moves_the_map():
    coin, u = core.fit_coin(7, 1, core.Beta(2, 2)), np.linspace(-12, 12, 240_001)
    density = coin.posterior.log_odds_density(u)
    assert np.trapezoid(density, u) == pytest.approx(1)
    assert coin.map_in_log_odds == pytest.approx(1 / (1 + np.exp(-u[density.argmax()])), abs=1e-4)
    assert coin.map - coin.map_in_log_odds == pytest.approx(0.05)


def test_more_flips_extend_the_same_run_and_approach_theta():
    flips = core.flip(0.3, 20_000, seed=4)
    assert flips[:10].tolist() == core.flip(0.3, 10, seed=4).tolist()
    assert flips.mean() == pytest.approx(0.3, abs=0.01)


def test_the_gaussian_means_posterior_is_bayes_rule():
    prior, mu = core.Normal(1, 0.5), np.linspace(-4, 8, 2001)
    y = core.Normal(4, 2).draw(5)
    found = core.fit_mean(y, 2, prior)
    joint = stats.norm(1, 0.5).pdf(mu) * stats.norm(mu[:, None], 2).pdf(y).prod(axis=1)
    assert_allclose(found.posterior.density(mu), joint / np.trapezoid(joint, mu), rtol=1e-8)
    assert found.posterior.mean == pytest.approx(1 + found.data_share * (y.mean() - 1))
    assert found.predictive.sd == pytest.approx(np.sqrt(4 + 1 / (4 + 5 / 4)))
    assert core.fit_mean([], 2, prior)[:2] == (None, prior)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: core.Beta(0, 1), "α must be a positive"),
        (lambda: core.fit_coin(-1, 2), "heads must not be negative"),
        (lambda: core.fit_coin(10**12, 2), "limit"),
        (lambda: core.Beta(1, 1).density(1.5), "between 0 and 1"),
        (lambda: core.flip(2, 1), "between 0 and 1"),
        (lambda: core.flip(0.5, 10**9), "limit"),
        (lambda: core.Normal(0, -1), "negative"),
        (lambda: core.fit_mean([np.nan], 1, core.Normal(0, 1)), "NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
