"""What the lessons on features and on shift claim, found again without `core`."""

import re
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import pytest
from numpy.polynomial import Polynomial, legendre
from scipy.stats import linregress
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import PolynomialFeatures

from app.lab import companion
from app.lab.desk import Desk
from app.lab.lessons import showing
from app.lab.lessons.exhibits import exhibit
from app.lab.picture import Dots, Line
from app.lab.scene import Scene
from app.lab.views.algebra import Solution
from app.publish.lessons.course import CONTENT
from app.publish.lessons.reading import read
from core import Diagnosis
from core.sweeps import optional_folds

POWERS = {"": 1, "²": 2, "³": 3}


@cache
def steps(slug):
    return {each.step.id: each.step for each in read(CONTENT / f"lessons/{slug}.md").sections}


class At:
    """A step, once the student has changed some settings."""

    def __init__(self, path, **settings):
        slug, name = path.split("/")
        step = steps(slug)[name]
        self.step = replace(step, settings={**step.settings, **settings})
        self.state = self.step.state()
        self.known = showing.quantities(self.step, Desk(self.state))
        self.value = self.known.value
        self.done = all(map(self.known.holds, step.done))
        held = np.isin(np.arange(len(self.state.x)), np.flatnonzero(self.state.held_out))
        self.fitted = self.state.x[~held], self.state.y[~held]
        self.held = self.state.x[held], self.state.y[held]

    def marks(self, kind, role):
        shown = exhibit(Scene(self.state), self.step.exhibit[0], self.step.exhibit[1:])
        return [m for m in shown.picture.marks if isinstance(m, kind) and m.role == role]

    def sheet(self):
        scene = Scene(self.state)
        while (sheet := companion.sheet_of(scene, hidden=False)).progress is not None:
            scene = Scene(self.state, previous=scene)
        return sheet


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def residuals(columns, y):
    return y - columns @ np.linalg.lstsq(columns, y)[0]


def test_the_bumps_are_the_formula_on_screen():
    at = At("basis/bumps", bumps=10)
    x, y = at.fitted
    bumps = np.exp(-((x[:, None] - np.linspace(-1, 1, 10)) ** 2) / (2 * at.state.width**2))
    assert at.value("mle_rmse") == pytest.approx(rms(residuals(np.c_[x**0, bumps], y)))


def test_the_plane_misses_opposite_corners_alike_and_only_the_cross_term_helps():
    at = At("many-inputs/the-twist")
    (a, y), b = at.fitted, at.state.other_inputs[0]
    corners, plane = np.abs(a * b) == 1, np.c_[a**0, a, b]
    assert np.sign(residuals(plane, y)[corners]).tolist() == (a * b)[corners].tolist()
    bent = np.c_[plane, a**2, b**2]
    assert at.value("mle_rmse") == pytest.approx(rms(residuals(bent, y)))
    for useless in (a**3, a - b):
        assert rms(residuals(np.c_[bent, useless], y)) > 0.99 * rms(residuals(plane, y))
    assert rms(residuals(np.c_[bent, a * b], y)) < 0.1


@pytest.mark.parametrize(("inputs", "degree"), [(1, 0), (1, 15), (3, 2), (4, 3), (12, 4)])
def test_the_counter_agrees_with_scikit_learn(inputs, degree):
    at = At("many-inputs/it-gets-out-of-hand", input_count=inputs, degree=degree)
    count = PolynomialFeatures(degree).fit(np.ones((1, inputs))).n_output_features_
    (dot,), (curve,) = at.marks(Dots, "map"), at.marks(Line, "map")
    assert at.value("terms_count") == dot.y == curve.y[degree] == count


@pytest.mark.parametrize(("inputs", "degree"), [(1, 0), (2, 2), (3, 2), (2, 5), (12, 15)])
def test_each_row_of_stars_and_bars_spells_its_term(inputs, degree):
    at = At("many-inputs/stars-and-bars", input_count=inputs, degree=degree)
    names = exhibit(Scene(at.state), "counter", ["rows"]).picture.y.named
    rows = zip(
        names, at.marks(Line, "data"), at.marks(Dots, "map"), at.marks(Dots, "muted"), strict=True
    )
    terms = (t for q in range(degree + 1) for t in combinations_with_replacement(range(inputs), q))
    plain = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
    for (_, name), line, spent, unspent in rows:
        bars, term = line.x[::3], next(terms)
        assert sorted([*bars, *spent.x, *unspent.x]) == list(range(inputs + degree))
        assert (len(bars), (unspent.x < bars[0]).all()) == (inputs, True)
        assert tuple(np.searchsorted(bars, spent.x) - 1) == term
        factors = re.findall(r"x([0-9]+)([²³]?)", name.translate(plain))
        assert tuple(int(j) - 1 for j, p in factors for _ in range(POWERS[p])) == term
    assert len(names) == min(10, at.value("terms_count"))


def test_the_equal_fits_all_hit_the_points_and_the_pseudo_inverse_is_shortest():
    # The lab's own tie-break leaves the constant out. A point at x = 0 makes the two agree.
    lengths = {}
    for slid in (-1, -0.1, 0, 0.1, 1):
        at = At("singular/picking-one", equal_fit=slid)
        scene, (x, y) = Scene(at.state), at.fitted
        design = np.vander(x, 7, increasing=True)
        weights = Solution(scene, Diagnosis(scene.mle)).weights
        assert design @ weights == pytest.approx(y)
        assert scene.mle.weights == pytest.approx(np.linalg.pinv(design) @ y)
        lengths[slid] = np.linalg.norm(weights)
    assert min(lengths, key=lengths.get) == 0


def test_only_degrees_three_to_five_do_well_on_fresh_points():
    tried = [At("overfitting/fresh-points", degree=q) for q in range(16)]
    assert [q for q, at in enumerate(tried) if at.done] == [3, 4, 5]
    assert all(at.value("mle_rmse") < 0.25 / 3 for at in tried[9:])
    for q, at in enumerate(tried[:11]):
        curve, (x, y) = Polynomial.fit(*at.fitted, q), at.held
        assert at.value("mle_test") == pytest.approx(rms(curve(x) - y))


def test_the_task_is_met_at_the_degree_that_cross_validation_prefers():
    sheet = At("overfitting/choose-without-peeking").sheet()
    preferred = int(re.search(r"prefers degree\s(\d+)", sheet.caption)[1])
    assert At("overfitting/choose-without-peeking", degree=preferred).done


def test_the_trade_is_met_where_both_the_table_and_exact_theory_are_least():
    tried = [At("overfitting/the-trade", degree=q) for q in range(10)]
    x, grid, exact, shown = tried[0].fitted[0], np.linspace(-1, 1, 2001), [], []
    for q, at in enumerate(tried):
        hat = legendre.legvander(grid, q) @ np.linalg.pinv(legendre.legvander(x, q))
        bias = np.mean((hat @ np.sin(np.pi * x) - np.sin(np.pi * grid)) ** 2)
        exact.append(bias + at.state.true_sigma**2 * np.mean((hat**2).sum(axis=1)))
        shown.append(float(re.findall(r"<td>([^<]+)</td>", at.sheet().html)[-1]))
    for sums in (exact, shown):
        assert [at.done for at in tried] == [each == min(sums) for each in sums]


@pytest.mark.parametrize("size", [150, 200, 500, 2048])
def test_with_enough_points_both_errors_are_near_the_noise(size):
    at = At("overfitting/more-data-helps", sample_size=size)
    assert [at.value("mle_rmse"), at.value("mle_test")] == pytest.approx([0.25] * 2, abs=0.05)


@pytest.mark.parametrize(
    ("name", "start", "first", "three"),
    [("add-the-best-one", [0], 2, {0, 1, 2}), ("or-drop-the-worst-one", range(9), 2, {0, 1, 4})],
)
def test_each_search_is_greedy_and_passes_through_the_terms_named(name, start, first, three):
    x, y = At(f"selection/{name}").fitted

    def misses(powers):
        return residuals(x[:, None] ** sorted(powers), y)

    path = [set(start)]
    for _ in range(8):
        moves = [path[-1] ^ {j} for j in range(1, 9) if (j in path[-1]) == (len(start) > 1)]
        path.append(min(moves, key=lambda powers: rms(misses(powers))))
    assert path[0] ^ path[1] == {first}
    assert three in path
    for taken, powers in enumerate(path):
        at = At(f"selection/{name}", selection_steps=taken)
        assert at.value("kept") == len(powers)
        assert at.value("train") == pytest.approx(rms(misses(powers)))
        (curve,) = at.marks(Line, "mle")
        weights = np.linalg.lstsq(x[:, None] ** sorted(powers), y)[0]
        assert curve.y == pytest.approx(curve.x[:, None] ** sorted(powers) @ weights)


def test_selection_reports_the_error_on_hidden_folds():
    at = At("selection/add-the-best-one", selection_steps=2)
    (x, y), fit = at.fitted, Scene(at.state).mle
    folds = optional_folds(fit, 5, seed=0)
    misses = [
        Polynomial.fit(x[folds != k], y[folds != k], 2)(x[folds == k]) - y[folds == k]
        for k in range(5)
    ]
    assert at.value("validation") == pytest.approx(rms(np.concatenate(misses)))


@pytest.mark.parametrize("gamma", [0.001, 0.3, 0.7, 1.5, 12, 30, 1000])
def test_the_other_cure_is_ridge_and_helps_only_with_smaller_weights(gamma):
    at = At("selection/the-other-cure", gamma=gamma)
    x, y = at.fitted
    ridge, powers = Ridge((at.state.sigma / gamma) ** 2), x[:, None] ** np.arange(1, 9)
    guesses = cross_val_predict(ridge, powers, y, cv=LeaveOneOut())
    assert at.value("map_cv") == pytest.approx(rms(guesses - y))
    assert at.done == (0.5 < gamma < 20)
    assert not at.done or at.value("map_l2") < at.value("mle_l2") / 10


@pytest.mark.parametrize("market", ["same", "other"])
def test_the_market_is_tested_on_houses_that_it_was_not_fitted_to(market):
    at = At("shift/a-fair-test", market=market)
    (own,), (test,) = at.marks(Dots, "data"), at.marks(Dots, "test")
    x, y = at.fitted
    assert np.array_equal([own.x, own.y], np.array([x, y])[:, np.arange(len(x)) % 4 != 3])
    assert np.array_equal([test.x, test.y], (x[3::4], y[3::4]) if market == "same" else at.held)
    misses = test.y - Polynomial.fit(own.x, own.y, 1)(test.x)
    assert at.value(f"{market}_error") == pytest.approx(rms(misses))
    assert at.value(f"{market}_bias") == pytest.approx(misses.mean())


def test_no_degree_mends_the_other_market():
    errors = [At("shift/no-model-mends-it", degree=q).value("other_error") for q in range(16)]
    assert min(errors) > 2 * At("shift/a-fair-test").value("same_error")


@pytest.mark.parametrize("shift", [0.5, 1, 2])
def test_the_cubic_fails_beyond_its_points(shift):
    at = At("shift/beyond-the-data", test_shift=shift)
    assert at.value("mle_test") > 3 * at.value("mle_rmse")


@pytest.mark.parametrize(("experiment", "slope"), [("watch", 1 / 1.25), ("intervene", 0)])
def test_the_gardens_slope_is_that_of_its_dots_and_agrees_with_theory(experiment, slope):
    at = At("shift/seeing-is-not-doing", experiment=experiment)
    (dots,) = at.marks(Dots, "data")
    assert np.abs([dots.x, dots.y]).max() < 4
    line = linregress(dots.x, dots.y)
    assert at.value("slope") == pytest.approx(line.slope)
    assert abs(line.slope - slope) < 2 * line.stderr


def test_the_watched_slope_predicts_held_out_houses():
    (dots,) = At("shift/seeing-is-not-doing").marks(Dots, "data")
    line = Polynomial.fit(dots.x[:100], dots.y[:100], 1)
    assert rms(line(dots.x[100:]) - dots.y[100:]) < 0.8 * np.std(dots.y[100:])
