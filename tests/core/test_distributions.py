import copy
import pickle

import numpy as np
import pytest
from scipy import stats

import core

NOISES = [
    (core.GaussianNoise(), stats.norm()),
    (core.LaplaceNoise(), stats.laplace()),
    (core.CauchyNoise(), stats.cauchy()),
    (core.PowerNoise(1.4), stats.gennorm(1.4, scale=1.4 ** (1 / 1.4))),
    *((core.StudentNoise(df), stats.t(df)) for df in (0.3, 2.5, 30, 1e3, 1e6, 1e12)),
]
Z = np.array([-7.0, -1.3, -0.2, 0.4, 2.0, 11.0])
each_noise = pytest.mark.parametrize(("noise", "peer"), NOISES, ids=[str(n) for n, _ in NOISES])


@each_noise
def test_log_density_matches_scipy(noise, peer):
    np.testing.assert_allclose(noise.log_density(3 * Z, 3), peer.logpdf(Z) - np.log(3), rtol=1e-11)


@each_noise
def test_loss_is_the_fall_in_log_density(noise, peer):
    np.testing.assert_allclose(noise.loss(Z), peer.logpdf(0) - peer.logpdf(Z), rtol=1e-10)


@each_noise
def test_influence_is_the_slope_of_the_loss_and_z_times_the_weight(noise, peer):
    slope = (peer.logpdf(Z - 1e-5) - peer.logpdf(Z + 1e-5)) / 2e-5
    np.testing.assert_allclose(noise.influence(Z), slope, rtol=1e-6)
    assert np.ptp(noise.influence(Z) / (Z * noise.weight(Z))) < 1e-12
    assert noise.weight(0.0) in (1, np.inf)


@each_noise
def test_quantiles_match_scipy(noise, peer):
    p = np.array([1e-9, 1e-3, 0.025, 0.3, 0.4999, 0.5, 0.84, 0.975, 0.999999])
    np.testing.assert_allclose(noise.quantile(p), peer.ppf(p), rtol=1e-8, atol=1e-15)
    assert noise.quantile([0, 1]).tolist() == [-np.inf, np.inf]


@each_noise
def test_samples_follow_the_density(noise, peer):
    assert stats.kstest(noise.sample(np.random.default_rng(1), 20_000), peer.cdf).pvalue > 0.01


@pytest.mark.parametrize(
    ("prior", "peer"),
    [
        (core.GaussianPrior(2.0, mean=1.0), stats.norm(1, 2)),
        (core.LaplacePrior(2.0, mean=1.0), stats.laplace(1, 2)),
    ],
)
def test_prior_density_and_penalty_match_scipy(prior, peer):
    np.testing.assert_allclose(prior.log_density(Z), peer.logpdf(Z))
    np.testing.assert_allclose(prior.penalty(Z), peer.logpdf(1) - peer.logpdf(Z))


def test_lambda_exists_for_ridge_lasso_and_doubly_laplace():
    gaussian, laplace = core.GaussianPrior(4.0), core.LaplacePrior(4.0)
    assert core.equivalent_lambda(core.GaussianNoise(), gaussian, 3.0) == 9 / 16
    assert core.equivalent_lambda(core.GaussianNoise(), laplace, 3.0) == 2 * 9 / 4
    assert core.equivalent_lambda(core.LaplaceNoise(), laplace, 3.0) == 3 / 4
    assert core.equivalent_lambda(core.LaplaceNoise(), gaussian, 3.0) is None
    assert core.equivalent_lambda(core.CauchyNoise(), gaussian, 3.0) is None
    assert core.equivalent_lambda(core.GaussianNoise(), None, 3.0) is None
    assert core.equivalent_lambda(core.GaussianNoise(), gaussian, [1.0, 2.0]) is None


def test_a_note_keeps_its_kind_when_copied():
    (note,) = core.fit([2, 2, 2], [1, 2, 6]).notes
    assert copy.deepcopy(note).kind == pickle.loads(pickle.dumps(note)).kind == "not_unique"
