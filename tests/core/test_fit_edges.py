"""Degenerate data gets the true answer and a note; bad input gets a message naming the cause."""

import tracemalloc

import numpy as np
import pytest

import core
from tests.core.cases_linear import NOISES, PRIORS, edge_cases, noise_named, prior_named

EDGES = edge_cases()
each_noise = pytest.mark.parametrize("noise", NOISES)


def kinds(fit):
    return [note.kind for note in fit.notes]


@each_noise
def test_one_point_gets_the_flat_line_and_several_others(noise):
    fit = EDGES["one point"].fit(noise=noise_named(noise, 1.0))
    assert fit.weights.tolist() == [5, 0]
    assert kinds(fit) == ["not_unique"]
    assert [other.predict([3])[0] for other in fit.tied(4)] == pytest.approx([5] * 4)
    assert np.diff(sorted(other.weights[1] for other in (fit, *fit.tied(4)))).min() > 0.5


def test_stacked_points_leave_the_slope_undetermined():
    fit = EDGES["stacked"].fit()
    assert fit.weights.tolist() == pytest.approx([3, 0])
    assert "the slope is not determined" in fit.notes[0]
    assert EDGES["stacked"].fit(prior=core.GaussianPrior(1.0)).notes == ()


def test_x_values_a_rounding_apart_are_stacked():
    assert core.fit([0.3, 0.1 + 0.2], [1, 3]).weights.tolist() == pytest.approx([2, 0])


@pytest.mark.parametrize("inputs", [1, 3])
def test_dependent_terms_get_the_smallest_penalised_weights(inputs):
    rng = np.random.default_rng(0)
    x, y, basis = rng.normal(size=(4, inputs)), rng.normal(size=4), core.Polynomial(6 // inputs)
    columns = basis.design(x)[:, 1:]
    slopes = np.linalg.pinv(columns - columns.mean(axis=0), rcond=1e-12) @ y
    np.testing.assert_allclose(core.fit(x, y, basis).weights[1:], slopes, atol=1e-10)
    wide = core.fit(x, y, basis, core.GaussianNoise(1.0), core.GaussianPrior(1e8))
    np.testing.assert_allclose(wide.weights[1:], slopes, atol=1e-10)


def test_a_sum_of_inputs_far_from_zero_is_seen_to_be_dependent():
    a, b = np.random.default_rng(0).normal(size=(2, 30)) + 1e6
    assert kinds(core.fit(np.column_stack((a, b, a + b)), np.sin(a))) == ["not_unique"]


def test_a_wave_sampled_at_its_zeros_has_no_weight():
    fit = core.fit(np.arange(9.0), np.arange(9.0) % 3, core.Fourier(1, 2.0))
    assert (fit.weights[1], kinds(fit)) == (0, ["not_unique"])


@each_noise
@pytest.mark.parametrize("prior", PRIORS)
def test_equal_y_gives_the_exact_flat_fit_and_no_r_squared(noise, prior):
    fit = EDGES["flat"].fit(noise=noise_named(noise), prior=prior_named(prior, 1.0))
    assert (fit.weights.tolist(), fit.r_squared, fit.scale) == ([7, 0, 0], None, 0)


@each_noise
def test_points_on_the_curve_make_the_likelihood_unbounded(noise):
    x = np.arange(7) / 10
    fit = core.fit(x, 0.1 + 0.7 * x, noise=noise_named(noise))
    assert (fit.scale, fit.log_likelihood, kinds(fit)) == (0, np.inf, ["unbounded"])
    assert fit.weights == pytest.approx([0.1, 0.7])


def test_with_a_prior_an_interior_maximum_is_preferred_to_the_limit():
    fit = EDGES["exact"].fit(prior=core.GaussianPrior(0.1))
    assert kinds(fit) == ["unbounded"]
    assert fit.scale == pytest.approx(np.sqrt(np.mean(fit.residuals**2)))
    assert fit.scale > 1


@pytest.mark.parametrize(("df", "unbounded"), [(1.0, True), (2.2, True), (2.4, False)])
def test_seven_of_ten_points_on_a_line_are_unbounded_below_df_7_3(df, unbounded):
    x = np.arange(10.0)
    y = 1 + 2 * x + np.array([0, 3, 0, 0, -5, 0, 0, 0, 4, 0])
    fit = core.fit(x, y, noise=core.StudentNoise(df))
    assert ("unbounded" in kinds(fit)) == unbounded
    assert all("7 of the 10" in note and "fix σ" in note for note in fit.notes)
    assert core.fit(x, y, noise=core.StudentNoise(df, 1.0)).notes == ()


@pytest.mark.parametrize("prior", PRIORS)
def test_one_wild_point_off_an_exact_line_gives_the_limit_not_a_tiny_scale(prior):
    for seed in range(20):
        x = np.random.default_rng(seed).uniform(0, 1, 12)
        y = 1 + 2 * x + 100 * (np.arange(12) == 0)
        fit = core.fit(x, y, core.Polynomial(6), core.CauchyNoise(), prior_named(prior, 600.0))
        assert "unbounded" in kinds(fit)
        assert fit.scale == 0 or fit.scale > 1e-4


def test_on_the_border_the_limit_is_finite():
    """Two of four points at 0: as σ → 0 the Cauchy likelihood rises to 1/(π⁴·1²·3²)."""
    fit = core.fit([1, 2, 3, 4], [0, 0, 1, -3], core.Polynomial(0), core.CauchyNoise())
    assert (fit.scale, kinds(fit)) == (0, ["unbounded"])
    assert fit.log_likelihood == pytest.approx(-np.log(np.pi**4 * 9))


def test_symmetric_data_gives_a_maximum_and_not_the_saddle_between_two():
    fit = core.fit([0, 1], [-5, 5], core.Polynomial(0), core.CauchyNoise(1.0))
    tops = sorted(top.weights[0] for top in (fit, *fit.alternatives))
    assert tops == pytest.approx([-np.sqrt(24), np.sqrt(24)])
    assert "just as high" in fit.notes[0]


def test_a_tied_median_is_the_one_nearest_the_mean():
    fit = EDGES["tied median"].fit()
    assert (fit.weights[0], kinds(fit)) == (pytest.approx(2), ["not_unique"])
    assert fit.tied(1)[0].weights[0] == pytest.approx(1)


def test_even_a_very_wide_prior_decides_a_tie():
    prior = core.GaussianPrior(1e8, include_constant=True)
    fit = EDGES["tied median"].fit(noise=core.LaplaceNoise(1.0), prior=prior)
    assert (fit.weights[0], fit.notes) == (pytest.approx(1), ())


@each_noise
def test_twin_inputs_tie_under_a_laplace_prior(noise):
    x = np.linspace(0, 1, 15)
    y, twins = 3 * x + 0.1 * np.sin(50 * x), np.column_stack((x, x))
    model = {"noise": noise_named(noise, 0.1), "prior": core.LaplacePrior(1.0)}
    fit, slope = core.fit(twins, y, **model), core.fit(x, y, **model).weights[1]
    assert kinds(fit) == ["not_unique"]
    assert fit.weights[1:] == pytest.approx([slope / 2, slope / 2])
    assert sorted(other.weights[1] for other in fit.tied(2)) == pytest.approx([0, slope])


def test_weights_all_held_at_zero_are_not_called_tied():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        x, y = np.arange(9) % 5 * 25, rng.normal(size=9)
        bumps = core.Radial(np.linspace(0, 100, 26), 3.8)
        fit = core.fit(x, y, bumps, core.LaplaceNoise(0.3), core.LaplacePrior(1e-8))
        assert (fit.notes, np.count_nonzero(fit.weights[1:])) == ((), 0)


@pytest.mark.parametrize("name", ["narrow range", "years", "unix times"])
@each_noise
def test_far_from_the_origin_the_curve_is_that_of_centred_x(name, noise):
    case = EDGES[name]
    centred = (case.x - case.x.mean()) / case.x.std()
    fit, near = (case.fit(x=x, noise=noise_named(noise, 0.5)) for x in (case.x, centred))
    assert fit.log_likelihood == pytest.approx(near.log_likelihood, abs=1e-9)
    if noise == "gaussian":
        peer = np.polyval(np.polyfit(centred, case.y, case.basis.degree), centred)
        np.testing.assert_allclose(fit.predict(case.x), peer, atol=1e-10)
        assert fit.notes == ()


@pytest.mark.parametrize("name", [n for n in EDGES if isinstance(EDGES[n].basis, core.Polynomial)])
def test_the_shifted_equation_reproduces_the_curve(name):
    fit = EDGES[name].fit()
    centre, width, weights = fit.shifted()
    x = np.linspace(fit.x.min(), fit.x.max(), 50)
    curve = np.polyval(weights[::-1], (x - centre) / width)
    np.testing.assert_allclose(curve, fit.predict(x), atol=1e-9)


def test_years_are_shifted_by_round_numbers():
    assert EDGES["years"].fit().shifted()[:2] in [(1980, 20), (1990, 20), (1980, 50), (1990, 50)]


def test_a_tiny_slope_keeps_its_digits():
    x = np.linspace(0, 50_000, 11)
    assert core.fit(x, 3 + 2e-5 * x).weights == pytest.approx([3, 2e-5], rel=1e-14)


def test_a_fit_worse_than_the_mean_has_a_negative_r_squared():
    fit = core.fit([1, 2, 3], [12, 11, 10], core.Polynomial(1, intercept=False))
    assert fit.r_squared == pytest.approx(1 - (365 - 64**2 / 14) / 2)


@pytest.mark.parametrize(
    "make",
    [
        lambda on: core.Polynomial(2, on),
        lambda on: core.Radial([1, 3], 1.0, on),
        lambda on: core.Fourier(1, 4.0, on),
        lambda on: core.Terms(["sqrt(x)"], on),
    ],
)
def test_switching_the_constant_off_changes_every_basis(make):
    x = np.linspace(0, 4, 12)
    y = 10 + np.cos(x)
    on, off = core.fit(x, y, make(True)), core.fit(x, y, make(False))
    np.testing.assert_allclose(
        off.weights, np.linalg.lstsq(on.features(x)[:, 1:], y)[0], atol=1e-10
    )
    assert off.log_likelihood < on.log_likelihood - 1


XS, YS = [1.0, 2.0, 3.0], [1.0, 3.0, 2.0]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: core.fit([], []), "no points"),
        (lambda: core.fit([1, np.nan, 3], YS), "x holds NaN at index 1"),
        (lambda: core.fit(XS, [1, None, 3]), "y holds NaN at index 1"),
        (lambda: core.fit(XS, [1, 2, -np.inf]), "y holds an infinity at index 2"),
        (lambda: core.fit(XS, [1, 2, 1e300]), "beyond the limit"),
        (lambda: core.fit(XS, [1, 2]), "differ in length: 3 and 2"),
        (lambda: core.fit(["a", "b", "c"], YS), "x must hold real numbers"),
        (lambda: core.fit([1j, 2, 3], YS), "x must hold real numbers"),
        (lambda: core.fit([[1, 2], [3], [4]], YS), "rows of equal length"),
        (lambda: core.fit(np.ones((3, 1, 1)), YS), "shape"),
        (lambda: core.fit(XS, np.ones((3, 2))), "shape"),
        (lambda: core.fit(XS, YS, core.Polynomial(0, intercept=False)), "no terms"),
        (lambda: core.fit(XS, YS, basis=2), "basis must be"),
        (lambda: core.fit(XS, YS, noise="gaussian"), "noise must be"),
        (lambda: core.fit(XS, YS, prior=core.GaussianNoise()), "prior must be"),
        (lambda: core.fit(XS, YS, warm_start=[1, 2]), "warm_start must be"),
        (lambda: core.fit(XS, YS, noise=core.GaussianNoise([1, 2])), "scale has length 2"),
        (lambda: core.fit(XS, YS, prior=core.GaussianPrior(1, [1, 2])), "mean has length 2"),
        (lambda: core.fit(XS, YS, core.Radial([[0, 0]], 1)), "each centre has 2"),
        (lambda: core.fit(XS, YS, core.Terms(["log(x - 1)"])), "log.* undefined .* at x = 1"),
        (lambda: core.fit(XS, YS, core.Terms(["w*x"])), "uses w"),
        (lambda: core.fit([1e50, 2e50, 3e50], YS, core.Polynomial(15)), "rescale x"),
        (lambda: core.fit(XS, YS).predict([[1, 2]]), "x_new has 2 inputs"),
        (lambda: core.fit(XS, YS).predict([np.nan]), "x_new holds NaN"),
        (lambda: core.fit(XS, YS, core.Fourier(1, 9)).shifted(), "only a polynomial"),
        (lambda: core.fit_norms(XS, YS, p=0.5), "power p must lie between 1 and 2"),
        (lambda: core.fit_norms(XS, YS, q=3), "power q must lie between 1 and 2"),
        (lambda: core.fit_norms(XS, YS, lam=-1), "lam must be a positive"),
        (lambda: core.GaussianNoise(-1), "noise scale must be a positive"),
        (lambda: core.LaplaceNoise([1, 0]), "noise scale must be a positive"),
        (lambda: core.StudentNoise(0), "df must be a positive"),
        (lambda: core.CauchyNoise().quantile(1.5), "between 0 and 1"),
        (lambda: core.LaplacePrior(np.inf), "prior scale must be a positive"),
        (lambda: core.Polynomial(-1), "must not be negative"),
        (lambda: core.Polynomial(1.5), "whole number"),
        (lambda: core.Radial([0], 0), "width must be a positive"),
        (lambda: core.Fourier(1, np.nan), "period must be a positive"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    ("shape", "basis", "cause"),
    [
        ((3,), core.Polynomial(2000), "2,001 terms; the limit is 2,000"),
        ((3,), core.Fourier(10**9, 1), "terms; the limit is 2,000"),
        ((3, 40), core.Polynomial(40), "terms; the limit is 2,000"),
        ((10**6,), core.Polynomial(50), "51,000,000 cells; the limit is 50,000,000"),
        ((10**9,), core.Polynomial(1), "cells; the limit is 50,000,000"),
    ],
)
@pytest.mark.parametrize("number", [1.0, 1])
def test_too_large_a_problem_is_refused_before_any_large_allocation(shape, basis, cause, number):
    x, y = np.broadcast_to(number, shape), np.broadcast_to(number, shape[:1])
    tracemalloc.start()
    with pytest.raises(ValueError, match=cause):
        core.fit(x, y, basis)
    with pytest.raises(ValueError, match=cause):
        basis.design(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000
