"""The first six lessons and their exhibits, against NumPy and SciPy."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from app.lab.desk import Desk
from app.lab.lessons import showing
from app.lab.lessons.exhibits import exhibit
from app.lab.picture import Area, Dots, Line
from app.lab.scene import Scene
from app.lab.state import State
from app.publish.lessons.course import CONTENT
from app.publish.lessons.reading import read

SLUGS = ("conditional", "covariance", "generative", "one-weight", "normal-equations", "projection")
LESSONS = {slug: read(CONTENT / f"lessons/{slug}.md") for slug in SLUGS}
STEPS = {each.step.id: each.step for lesson in LESSONS.values() for each in lesson.sections}


def before_and_after(name):
    return STEPS[name].state(), showing.solved(STEPS[name]).state


def value(name, state, formula):
    return showing.quantities(STEPS[name], Desk(state)).value(formula)


def drawn(picture, kind, role):
    return [mark for mark in picture.marks if isinstance(mark, kind) and mark.role == role]


def cloud(seed):
    x, y = np.random.default_rng(seed).uniform(-1, 1, (2, 9))
    return State().changed({"x": x, "y": y + 0.5 * x, "slice_at": 0.3})


def design(state):
    return np.vander(state.x, 2, increasing=True)


@pytest.mark.parametrize("at", [64, 65.5, 68.5, 71.5, 73])
def test_a_slice_has_the_counts_and_mean_of_its_column(at):
    state = STEPS["one-x-many-y"].state().changed({"slice_at": at - 0.1})
    picture, numbers, _ = exhibit(Scene(state), "heights", [])
    inside = state.y[state.x == at]
    assert (numbers["slice_x"], numbers["slice_count"]) == (at, len(inside))
    assert numbers["slice_mean"] == pytest.approx(inside.mean())
    assert drawn(picture, Dots, "map")[-1].y == pytest.approx(inside.mean())
    bars, (levels, counts) = drawn(picture, Area, "map")[-1], np.unique_counts(inside)
    lengths = bars.x[1::5] - at
    assert lengths / lengths.sum() == pytest.approx(counts / len(inside))
    assert (bars.y[1::5] + bars.y[2::5]) / 2 == pytest.approx(levels)
    assert np.nanmax(bars.x) < state.x_max


def test_the_bell_is_the_models_density_on_the_scale_of_the_bars():
    state = before_and_after("the-model")[1]
    picture = exhibit(Scene(state), "heights", ["means"]).picture
    bars, (bell,) = drawn(picture, Area, "map")[-1], drawn(picture, Line, "mle")[:1]
    line = stats.linregress(state.x, state.y)
    density = stats.norm(line.intercept + line.slope * 68.5, state.sigma).pdf(bell.y)
    # Galton's bins are an inch wide, so a bar's share of all the bars is a density.
    assert (bell.x - 68.5) / (bars.x[1::5] - 68.5).sum() == pytest.approx(density)


def test_most_of_galtons_means_are_near_the_line_and_short_parents_have_shorter_children():
    state = STEPS["one-x-many-y"].state()
    columns, line = np.unique(state.x), stats.linregress(state.x, state.y)
    means = np.array([state.y[state.x == column].mean() for column in columns])
    assert (abs(means - line.intercept - line.slope * columns) < 0.5).mean() > 0.8
    assert means[columns < 66].max() < means[columns == 70.5]


@pytest.mark.parametrize("seed", range(4))
def test_the_signed_rectangles_average_to_the_covariance(seed):
    state = cloud(seed)
    x, y = state.x, state.y
    picture, numbers, _ = exhibit(Scene(state), "covariance", ["curve"])
    adds, subtracts = (
        sum(np.ptp(each.x) * np.ptp(each.y) for each in drawn(picture, Area, role))
        for role in ("map", "mle")
    )
    assert [(adds - subtracts) / len(x), numbers["cov"]] == pytest.approx(
        [np.cov(x, y, bias=True)[0, 1]] * 2
    )
    assert numbers["mean_xy"] == pytest.approx((x * y).mean())
    assert numbers["corr"] == pytest.approx(stats.pearsonr(x, y).statistic)
    misses = y - np.polyval(np.polyfit(x, y, 2), x)
    assert numbers["curve_r2"] == pytest.approx(1 - misses.var() / y.var())


@pytest.mark.parametrize("seed", range(4))
def test_the_slice_is_the_joint_density_rescaled(seed):
    state = cloud(seed)
    picture, numbers, _ = exhibit(Scene(state), "joint", ["slice"])
    matrix = np.cov(state.x, state.y, bias=True)
    joint = stats.multivariate_normal([state.x.mean(), state.y.mean()], matrix)
    ys = np.linspace(-8, 8, 2001)
    cut = joint.pdf(np.column_stack([np.full_like(ys, 0.3), ys]))
    cut /= integrate.trapezoid(cut, ys)
    mean = integrate.trapezoid(ys * cut, ys)
    variance = integrate.trapezoid((ys - mean) ** 2 * cut, ys)
    assert (numbers["slice_mean"], numbers["slice_sd"] ** 2) == pytest.approx((mean, variance))
    assert variance == pytest.approx(matrix[1, 1] - numbers["cov"] ** 2 / numbers["var_x"])
    (bell,) = drawn(picture, Area, "map")
    shape = np.interp(bell.y, ys, cut) / cut.max()
    assert (bell.x - 0.3) / (bell.x - 0.3).max() == pytest.approx(shape, abs=1e-3)
    for contour in drawn(picture, Line, "prior"):
        assert np.ptp(joint.logpdf(np.column_stack([contour.x, contour.y]))) < 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_the_lines_are_the_regressions_each_way(seed):
    state = cloud(seed)
    picture = exhibit(Scene(state), "joint", ["line", "direct", "reverse"]).picture
    forth, back = np.polyfit(state.x, state.y, 1), np.polyfit(state.y, state.x, 1)
    (sliced,), (direct,), (reverse,) = (drawn(picture, Line, r) for r in ("map", "mle", "truth"))
    assert sliced.y == pytest.approx(np.polyval(forth, sliced.x))
    assert direct.y == pytest.approx(np.polyval(forth, direct.x))
    assert reverse.x == pytest.approx(np.polyval(back, reverse.y))


@pytest.mark.parametrize(("x", "y"), [([], []), ([0.5], [1]), ([0, 0], [0, 1]), ([0, 1], [1, 1])])
@pytest.mark.parametrize(
    ("name", "layers"), [("covariance", ["curve"]), ("joint", ["slice", "line", "reverse"])]
)
def test_a_cloud_with_no_spread_has_no_correlation(name, layers, x, y):
    scene = Scene(State().changed({"x": x, "y": y}))
    assert exhibit(scene, name, layers).numbers["corr"] is None


@pytest.mark.parametrize("name", ["how-likely-is-one-point", "many-points-multiply"])
def test_the_most_likely_slope_has_the_least_squares(name):
    state = before_and_after(name)[1]

    def log_likelihood(w):
        return stats.norm(w * state.x, state.sigma).logpdf(state.y).sum()

    best = optimize.minimize_scalar(lambda w: -log_likelihood(w)).x
    assert value(name, state, "mle_w0") == pytest.approx(best)
    derived = "-n/2*log(2*pi*sigma^2) - hand_rss/(2*sigma^2)"
    assert value(name, state, derived) == pytest.approx(log_likelihood(state.candidate[0]))


def test_the_printed_gradient_is_the_slope_of_the_squared_error():
    name = "two-rules-for-gradients"
    state = STEPS[name].state()
    slopes = optimize.approx_fprime(
        np.array(state.candidate), lambda w: ((state.y - design(state) @ w) ** 2).sum()
    )
    printed = [value(name, state, f"hand_gradient{j}") for j in range(2)]
    assert printed == pytest.approx(slopes, abs=1e-5)


def test_dropping_a_point_changes_only_the_right_hand_side():
    before, after = before_and_after("set-it-to-zero")
    assert design(after).T @ design(after) == pytest.approx(design(before).T @ design(before))
    assert (design(after).T @ after.y < design(before).T @ before.y).all()


def test_the_least_eigenvalue_is_that_of_the_gram_matrix():
    for state in before_and_after("is-it-a-minimum"):
        least = np.linalg.eigvalsh(design(state).T @ design(state))[0]
        assert value("is-it-a-minimum", state, "least_eigenvalue") == pytest.approx(least)


def test_the_estimated_variance_is_the_mle_and_is_short_by_d_in_n():
    name = "estimating-the-noise"
    for state in before_and_after(name):
        columns = np.vander(state.x, state.degree + 1)
        (n, d), leftover = columns.shape, np.eye(len(state.x)) - columns @ np.linalg.pinv(columns)
        _, best = stats.norm.fit(leftover @ state.y, floc=0)
        assert value(name, state, "mle_sigma") == pytest.approx(best)
        noise = np.random.default_rng(0).standard_normal((n, 20_000))
        assert ((leftover @ noise) ** 2).mean() == pytest.approx((n - d) / n, rel=0.03)


def test_tipping_the_data_leaves_the_error_and_the_pictures_scale_alone():
    before, after = before_and_after("the-shortest-error")
    assert after.y == pytest.approx(before.y - 1.75 * before.x)
    errors = [s.y - np.polyval(np.polyfit(s.x, s.y, 1), s.x) for s in (before, after)]
    assert errors[1] == pytest.approx(errors[0])
    # The picture is scaled to the length of y, so another length would seem to change e.
    assert np.linalg.norm(after.y) == pytest.approx(np.linalg.norm(before.y))
