import itertools
import re

import numpy as np
import pytest
from scipy import stats

from tests.support.desk import SUPERSCRIPTS, Page, read_number

BASES = ["polynomial", "radial", "fourier"]
NOISES = {
    "gaussian": stats.norm(),
    "laplace": stats.laplace(),
    "student": stats.t(4),
    "cauchy": stats.cauchy(),
}
PRIORS = ["none", "gaussian", "laplace"]
YEARS = np.arange(1950.0, 2021, 3)
WAVE = np.sin(np.arange(len(YEARS)) / 3) + np.cos(np.arange(len(YEARS)) * 7) / 5
AWKWARD = {
    "no points": ([], []),
    "one point": ([0.3], [0.5]),
    "stacked": ([2, 2, 2], [1, 2, 6]),
    "level": ([0, 1, 2, 3], [4, 4, 4, 4]),
    "exact": ([0, 1, 2, 3], [1, 3, 5, 7]),
    "years": (YEARS, WAVE),
    "unix times": (1.7e9 + YEARS, WAVE),
    "huge": (YEARS * 4e11, WAVE * 8e14),
    "tiny": (YEARS * 1e-12, WAVE * 1e-12),
    "vanishing": ((YEARS - 1950) * 2e-17, WAVE * 1e-40),
}


def evaluate(equation, x):
    """The printed equation at x, read as a student would."""
    terms, _, where = equation.removeprefix("ŷ = ").partition(", where ")
    given = [read_number(n) for n in re.findall(r"−?\d[\d.]*(?:×10[⁻⁰¹²³⁴-⁹]+)?", where)]
    values = {"x": x}
    if where.startswith("u"):
        values["u"] = (x + (-1 if "x −" in where else 1) * given[0]) / given[1]
    parts = re.findall(r"(?:([+−])\xa0|^)([^\u202f ]+)(?:\u202f(.+?))?(?= [+−]\xa0|$)", terms)
    total = np.zeros_like(x)
    for sign, size, name in parts:
        if not name:
            feature = 1
        elif name[0] in values:
            feature = values[name[0]] ** int(name[1:].translate(SUPERSCRIPTS) or 1)
        elif name[0] == "φ":
            count = sum(part[2].startswith("φ") for part in parts)
            j = int(name[1:].translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")))
            center = np.linspace(given[2], given[3], count)[j - 1]
            feature = np.exp(-((x - center) ** 2) / (2 * given[1] ** 2))
        else:
            feature = getattr(np, name[:3])(int(name[4:-1] or 1) * 2 * np.pi * x / given[1])
        total += (-1 if sign == "−" else 1) * read_number(size) * feature
    return total


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"basis": "radial"},
        {"basis": "fourier", "intercept": False},
        {"x": YEARS, "y": WAVE, "degree": 8},
        {"x": YEARS, "y": WAVE, "degree": 5, "intercept": False, "standardize": True},
        {"x": 1.7e9 + YEARS, "y": WAVE, "degree": 8},
        {"x": 403 + (YEARS - 1950) / 40, "y": WAVE, "degree": 2},
        {"x": (YEARS - 1950) * 700, "y": (YEARS - 1950) * 0.014 + WAVE / 9, "degree": 1},
    ],
)
@pytest.mark.parametrize("role", ["mle", "map"])
def test_the_printed_equation_reproduces_the_drawn_curve(values, role):
    page = Page(**values)
    printed = re.search(f'data-role="{role}".*?<span>(.*?)</span>', page.html("remarks"))[1]
    x, y = page.curve(role)
    s = page.state
    in_view = (y > s.y_min) & (y < s.y_max)
    assert in_view.sum() > 100
    assert np.abs(evaluate(printed, x) - y)[in_view].max() < 0.002 * (s.y_max - s.y_min)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("basis", BASES)
def test_no_combination_shows_nan_or_a_blank_plot(name, basis, full):
    x, y = AWKWARD[name]
    page = Page(x=x, y=y, basis=basis)
    extremes = [(0.3, 1.0, 3, True), (None, 1e-8, 15, False), (None, 1e8, 1, True)]
    cases = list(itertools.product(NOISES, PRIORS, extremes))
    for noise, prior, (sigma, gamma, degree, intercept) in cases[:: 1 if full else 5]:
        page.set(
            noise=noise, prior=prior, sigma=sigma, gamma=gamma, degree=degree, intercept=intercept
        )
        words = " ".join(
            page.text(slot) for slot in ("objective", "scores", "weights", "remarks", "quiz")
        )
        assert not re.search(r"\b(nan|inf|None)\b|−0\.0+\b(?!\.)", words)
        if len(x):
            assert np.isfinite(page.result["mle"]["weights"]).all()
            assert (page.result["map"] is None) == (prior == "none")
            assert len(page.shown["plot"]["dots"]["u"]) == len(x)
            assert np.isfinite(page.lines("mle")[0][1]).any()


@pytest.mark.parametrize("noise", NOISES)
def test_the_scores_are_scipys_log_densities(noise):
    page = Page(noise=noise, prior="laplace", degree=3)
    s = page.state
    cells = [read_number(cell) for cell in re.findall(r"<td>(.*?)</td>", page.html("scores"))[:4]]
    for column, role in enumerate(("mle", "map")):
        weights = page.result[role]["weights"]
        z = (s.y - np.polyval(weights[::-1], s.x)) / s.sigma
        likelihood = (NOISES[noise].logpdf(z) - np.log(s.sigma)).sum()
        prior = stats.laplace(0, s.gamma).logpdf(weights[1:]).sum()
        assert cells[column] == pytest.approx(likelihood, rel=1e-3)
        assert cells[2 + column] == pytest.approx(likelihood + prior, rel=1e-3)


@pytest.mark.parametrize("noise", NOISES)
def test_the_sideways_density_has_the_shape_of_the_noise(noise):
    page = Page(noise=noise, prior="none", degree=0)
    s, areas = page.state, page.shown["plot"]["areas"]
    end = np.flatnonzero(np.isnan(areas["u"][0]))[0]
    bulge = (areas["u"][0] - areas["u"][0][0])[1 : end - 1]
    y = s.y_min + areas["v"][0][1 : end - 1] * (s.y_max - s.y_min)
    density = NOISES[noise].pdf((y - page.result["mle"]["weights"][0]) / s.sigma)
    assert bulge / bulge.max() == pytest.approx(density / density.max(), abs=1e-4)


@pytest.mark.parametrize(
    ("noise", "prior", "expected"),
    [
        ("gaussian", "gaussian", "=0.0625"),
        ("gaussian", "laplace", "=0.25"),
        ("laplace", "laplace", "=0.25"),
        ("laplace", "gaussian", "has no λ: γ sets the strength of the penalty."),
        ("cauchy", "laplace", "has no λ: γ sets the strength of the penalty."),
    ],
)
def test_lambda_shows_where_the_pair_has_one(noise, prior, expected):
    assert Page(noise=noise, prior=prior, sigma=0.5, gamma=2).text("objective").endswith(expected)


def test_no_points_invite_drawing_and_show_the_priors_curves():
    page = Page(x=[], y=[])
    assert "first point" in page.shown["hint"]["text"]
    assert len(page.lines("prior")) > 3
    page.set(prior="none")
    assert not page.lines("prior")


def test_one_point_gives_the_flat_line_and_draws_others_through_it():
    page = Page(x=[0.3], y=[0.5], degree=1, prior="none")
    assert page.curve("mle")[1] == pytest.approx(0.5, abs=1e-6)
    assert page.result["notes"]
    through = [np.interp(page.place_of(0)["u"], u, v) for u, v in page.lines("mle") if len(u) > 9]
    assert len(through) > 2
    assert through == pytest.approx([page.place_of(0)["v"]] * len(through), abs=1e-4)


def test_level_points_have_no_r_squared_and_a_poor_fit_has_a_negative_one():
    page = Page(x=[0, 1, 2, 3], y=[4, 4, 4, 4], degree=1, prior="none")
    assert page.text("scores").endswith("R²undefined")
    page.set(y=[4, 3.9, 4.1, 4], intercept=False)
    assert "R²−" in page.text("scores")


def test_a_basis_with_no_terms_says_so_and_keeps_the_points():
    page = Page(degree=0, intercept=False)
    assert "No fit" in page.text("remarks")
    assert len(page.shown["plot"]["dots"]["u"]) == 12


def test_a_curve_that_leaves_the_plot_is_not_bent_to_the_edge():
    page = Page()
    x, y = page.curve("mle")
    true = np.polyval(page.result["mle"]["weights"][::-1], x)
    drawn = np.isfinite(y) & (np.abs(true) < 300)
    assert (np.abs(true[drawn]) > page.state.y_max).any()
    assert y[drawn] == pytest.approx(true[drawn], abs=1e-3)


@pytest.mark.parametrize("basis", BASES)
def test_switching_the_constant_off_drops_a_weight_and_moves_the_curve(basis):
    page = Page(basis=basis, degree=2, bumps=3, y=np.arange(12.0) / 12 + 0.5)
    weights, curve = page.result["mle"]["weights"], page.curve("mle")[1]
    page.set(intercept=False)
    assert len(page.result["mle"]["weights"]) == len(weights) - 1
    assert np.nanmax(np.abs(page.curve("mle")[1] - curve)) > 0.05
