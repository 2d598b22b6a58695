import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import core
from tests.core.exact_inference import SPANS, wavy

JOINT = core.JointGaussian([1, -2], [[4, 3], [3, 9]])


@pytest.mark.parametrize("span", SPANS)
def test_conditioning_the_joint_gives_the_regression_line(span):
    x, y = wavy(span)
    joint = core.fit_joint(x, y)
    for line, fit in (joint.regression(), core.fit(x, y)), (joint.regression(0), core.fit(y, x)):
        assert_allclose([*line.weights, line.scale], [*fit.weights, fit.scale], rtol=1e-10)
    slopes = joint.regression().weights[1] * joint.regression(0).weights[1]
    assert slopes == pytest.approx(stats.pearsonr(x, y).statistic ** 2)


def test_many_inputs_of_unlike_sizes_give_the_regression_plane():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(30, 3)) * [1e-9, 1, 1e9], rng.normal(size=30)
    assert_allclose(core.fit_joint(x, y).regression().weights, core.fit(x, y).weights)


def test_the_conditional_is_the_joint_over_the_marginal():
    points = np.column_stack((np.full(5, 2.5), np.linspace(-8, 8, 5)))
    joint = stats.multivariate_normal(JOINT.mean, JOINT.covariance).logpdf(points)
    assert_allclose(JOINT.log_density(points), joint)
    expected = np.exp(joint) / JOINT.marginal(0).density(2.5)
    assert_allclose(JOINT.conditional(2.5).density(points[:, 1]), expected)


def test_the_ellipse_holds_its_share_of_the_draws():
    contour = JOINT.log_density(JOINT.ellipse(0.8))
    assert np.ptp(contour) < 1e-12
    assert (JOINT.log_density(JOINT.draw(20_000)) > contour[0]).mean() == pytest.approx(
        0.8, abs=0.01
    )


def test_a_parabola_is_dependent_with_zero_covariance():
    x = np.arange(-3.0, 4)
    assert core.covariance(x, x * x)[:2] == (0, 0)


def test_covariance_survives_a_far_origin():
    x, y = wavy()
    found, expected = core.covariance(x + 1e8, y + 1e8), np.cov(x, y, ddof=0)[0, 1]
    assert_allclose([found.value, found.rectangles.mean()], expected, rtol=1e-6)
    assert core.covariance(x, y).mean_xy == pytest.approx((x * y).mean())


def test_degenerate_clouds_get_notes():
    stacked = core.fit_joint([0.1] * 3, [1, 2, 6])
    assert (stacked.correlation, stacked.conditional(0.1).mean) == (None, 3)
    assert [note.kind for note in stacked.regression().notes] == ["not_unique"]
    line = core.fit_joint([0.1, 0.2, 0.7], [0.3, 0.6, 2.1]).regression()
    assert (line.scale, [note.kind for note in line.notes]) == (0, ["unbounded"])


def test_a_common_cause_makes_a_slope_that_intervening_removes():
    world = core.CommonCause(effect=0.25, on_x=2, on_y=3, x_noise=1)
    assert world.observed().regression().weights[1] == pytest.approx(0.25 + 6 / 5)
    assert world.intervened().regression().weights[1] == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: core.fit_joint([], []), "at least one point"),
        (lambda: core.fit_joint([1, 2], [1]), "2 points"),
        (lambda: core.JointGaussian([0, 0], [[1, 2], [2, 1]]), "negative variance"),
        (lambda: core.JointGaussian([0, 0], [[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: JOINT.conditional([1, 2]), "needs 1 given"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
