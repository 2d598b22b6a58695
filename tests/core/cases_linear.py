"""Linear cases whose answers must agree on every platform, the browser's runtime included.

Only the standard library, NumPy and `core` are imported, and no `numpy.random`.
"""

import csv
import json
import math
import random
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import core

PUBLISHED_GROUPS = ("ols", "wls", "lad", "student_t", "cauchy_unbounded", "ridge", "lasso")
NOISES = ("gaussian", "laplace", "student", "cauchy")
PRIORS = ("none", "gaussian", "laplace")
FLAVOURS = ("plain", "outliers", "leverage", "ties", "wide")


@dataclass(frozen=True)
class Case:
    x: object
    y: object
    basis: core.Basis
    noise: core.Noise = core.GaussianNoise()  # noqa: RUF009 (frozen)
    prior: core.Prior | None = None
    standardize: bool = False

    def fit(self, warm_start=None, **changes):
        return core.fit(**vars(replace(self, **changes)), warm_start=warm_start)


def noise_named(name, scale=None, df=4.0):
    if name == "student":
        return core.StudentNoise(df, scale)
    kinds = {"gaussian": core.GaussianNoise, "laplace": core.LaplaceNoise}
    return kinds.get(name, core.CauchyNoise)(scale)


def prior_named(name, scale, **options):
    kinds = {"gaussian": core.GaussianPrior, "laplace": core.LaplacePrior}
    return kinds[name](scale, **options) if name in kinds else None


def objective(fit):
    """The negative log posterior."""
    return -(fit.log_likelihood + fit.log_prior)


def nist_cases(reference):
    """Name → (case, NIST's record)."""
    cases = {}
    for path in sorted((reference / "nist" / "linear").glob("*.json")):
        record = json.loads(path.read_text(encoding="utf-8"))
        basis = core.Polynomial(record["degree"] or 1, record["intercept"])
        cases[record["name"]] = Case(np.array(record["x"]), np.array(record["y"]), basis), record
    return cases


def published_cases(reference):
    """ "group/id" → (case, published record). Cases that estimate ν are left out."""
    groups = json.loads((reference / "published.json").read_text(encoding="utf-8"))
    return {
        f"{group}/{record['id']}": (_published_case(reference, group, record), record)
        for group in PUBLISHED_GROUPS
        for record in groups[group]
        if not record.get("nu_estimated")
    }


def _published_case(reference, group, record):
    with (reference / "datasets" / record["dataset"]).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    if record["rows"] != "all":
        column, relation, value = record["rows"].split()
        keep = {"==": float(value).__eq__, ">=": float(value).__le__}[relation]
        rows = [row for row in rows if keep(float(row[column]))]
    x = np.array([[float(row[name]) for name in record["x"]] for row in rows])
    y = np.array([float(row[record["y"]]) for row in rows])
    case = Case(x, y, core.Polynomial(record["degree"], record["intercept"]))
    if group == "wls":
        return replace(case, noise=core.GaussianNoise([float(r[record["sigma"]]) for r in rows]))
    if group == "lad":
        return replace(case, noise=core.LaplaceNoise())
    if group in ("student_t", "cauchy_unbounded"):
        return replace(case, noise=core.StudentNoise(record.get("nu", 1)))
    if group == "ols":
        return case
    lam, constant = record["lam"], record["penalize_intercept"]
    prior = core.GaussianPrior(lam**-0.5, include_constant=constant)
    if group == "lasso":
        prior = core.LaplacePrior(2 / lam, include_constant=constant)
    noise = core.GaussianNoise(1.0)
    return replace(case, noise=noise, prior=prior, standardize=record["standardized"])


def published_error(fit, record):
    """The largest relative error among the record's figures. A published 0 must be exactly 0."""
    sigma = fit.scale if np.ndim(fit.scale) else 1.0
    squares = ((fit.residuals / sigma) ** 2).sum()
    figures = {"rss": squares, "chi2": squares, "loglik": fit.log_likelihood}
    figures |= dict.fromkeys(("scale", "sigma_mle", "laplace_scale"), fit.scale)
    figures["sum_abs_residuals"] = np.abs(fit.residuals).sum()
    if fit.basis.intercept and fit.basis.degree:
        figures["r2"] = fit.r_squared
    if fit.prior:
        figures["objective"] = (
            squares + 2 * fit.prior.penalty(fit.prior_weights[fit.penalized]).sum()
        )
    pairs = [(value, record[name]) for name, value in figures.items() if name in record]
    if record.get("unique", True):
        pairs += zip(fit.prior_weights, record["coef"], strict=True)
    return max(abs(ours / theirs - 1) if theirs else float(ours != 0) for ours, theirs in pairs)


def _normals(rng, *shape):
    return np.array([rng.gauss(0, 1) for _ in range(math.prod(shape))]).reshape(shape)


def pair_of(seed):
    """The names of a seeded case's noise and prior."""
    return NOISES[seed % 4], PRIORS[seed % 3]


def random_case(seed):
    """A problem that the usual libraries can be asked too. Seeds cycle through pairs and flavours.

    It is a plane in several inputs or a polynomial in one, with y on a scale from 1e-6 to 1e9.
    """
    rng = random.Random(seed)
    (noise, prior), flavour = pair_of(seed), FLAVOURS[seed % 5]
    inputs, degree = (rng.randint(1, 6), 1) if rng.random() < 0.6 else (1, rng.randint(2, 5))
    points = rng.choice((15, 20, 30, 50, 80))
    if flavour == "wide":
        points = rng.randint(3, 8)
        inputs, degree = points + rng.randint(0, 5), 1
    x = _normals(rng, points, inputs)
    if flavour == "leverage":
        x[: rng.randint(1, 3)] += rng.choice((4, 10, 30)) / degree
    if flavour == "ties":
        x = np.round(1.5 * x)
    basis = core.Polynomial(degree, intercept=rng.random() < 0.85)
    design = basis.design(x)
    weights = _normals(rng, design.shape[1]) / np.maximum(np.abs(design).mean(axis=0), 1)
    y = design @ weights + 0.5 * _normals(rng, points)
    if flavour in ("outliers", "leverage"):
        bad = rng.randint(1, points // 3)
        y[:bad] = rng.choice((5, 20, 1000)) * (1 + 0.1 * _normals(rng, bad))
    if flavour == "ties":
        y = np.round(y)
    y_unit = 10.0 ** rng.randint(-6, 9)
    x_unit = 10.0 ** rng.randint(-6, 9) if degree == 1 else 1.0
    # σ is estimated only where the likelihood is bounded, so that there is an optimum to compare.
    estimate = flavour not in ("wide", "ties") and rng.random() < 0.5
    scale = None if estimate else y_unit * 10 ** rng.uniform(-1, 0.3)
    standardize = rng.random() < 0.3
    gamma = y_unit / (1.0 if standardize else x_unit) * 10 ** rng.uniform(-1.5, 1.5)
    noise = noise_named(noise, scale, rng.choice((1.5, 2.0, 4.0, 8.0)))
    return Case(x * x_unit, y * y_unit, basis, noise, prior_named(prior, gamma), standardize)


def harsh_case(seed):
    """Anything that the page allows: any degree on raw x, any γ, repeats, d > n, exact fits."""
    rng = random.Random(f"harsh {seed}")
    points = rng.choice((1, 2, 3, 4, 6, 9, 12, 17, 25, 40))
    low, span = rng.choice(
        (
            (0, 1),
            (-1, 2),
            (-5, 10),
            (0, 100),
            (1950, 70),
            (403, 2),
            (1.7e9, 3e7),
            (0, 1e-3),
            (0, 5e4),
        )
    )
    t = np.array([rng.random() for _ in range(points)])
    layout = rng.choice(("spread", "spread", "spread", "grid", "repeats", "stacked", "far"))
    if layout == "grid":
        t = np.arange(points) / points
    elif layout == "repeats":
        t = np.round(t * 4) / 4
    elif layout == "stacked":
        t[:] = t[0]
    elif layout == "far":
        t[1:] /= 50
    shape = rng.choice(("noisy", "noisy", "noisy", "outlier", "whole", "line", "mostly", "flat"))
    y = np.sin(6 * t) + 0.2 * _normals(rng, points)
    if shape in ("line", "mostly", "flat"):
        y = 1 + (0 if shape == "flat" else 2) * t
    if shape in ("outlier", "mostly"):
        y[0] += rng.choice((3, 100))
    if shape == "whole":
        y = np.round(2 * y)
    unit, intercept = rng.choice((1, 1, 1, 1e-6, 1e3, 1e9)), rng.random() < 0.8
    basis = core.Polynomial(rng.randint(0 if intercept else 1, 15), intercept)
    if (kind := rng.random()) < 0.2:
        centres = low + span * np.linspace(0, 1, rng.randint(1, 30))
        basis = core.Radial(centres, span * 10 ** rng.uniform(-3, 2), intercept)
    elif kind < 0.3:
        basis = core.Fourier(rng.randint(1, 8), span * rng.choice((0.5, 1, 2, 20)), intercept)
    scale = rng.choice((None, unit * 10 ** rng.uniform(-2, 0.5)))
    if rng.random() < 0.07:
        scale = [unit * 10 ** rng.uniform(-2, 1) for _ in range(points)]
    noise = noise_named(NOISES[seed % 4], scale, rng.choice((0.5, 2.0, 4.0, 30.0)))
    gamma = rng.choice((1e-8, 1e8, 10 ** rng.uniform(-8, 8), unit * 10 ** rng.uniform(-1, 2)))
    options = {"include_constant": rng.random() < 0.2, "mean": rng.choice((0,) * 9 + (0.5,))}
    prior = prior_named(PRIORS[seed % 3], gamma, **options)
    return Case(low + span * t, unit * y, basis, noise, prior, rng.random() < 0.3)


def edge_cases():
    wave = np.sin(np.arange(36.0))
    years, line = 1950 + 2 * np.arange(36.0), core.Polynomial(1)
    known = core.GaussianNoise(0.5)
    cases = {
        "one point": Case([3], [5], line),
        "stacked": Case([2, 2, 2], [1, 2, 6], line),
        "flat": Case([1, 2, 3, 4], [7, 7, 7, 7], core.Polynomial(2)),
        "exact": Case([0, 1, 2, 3], [1, 3, 5, 7], line),
        "narrow range": Case(np.linspace(403.1, 404.9, 36), wave, core.Polynomial(2)),
        "years": Case(years, wave, core.Polynomial(8)),
        "unix times": Case(1.7e9 + 86400 * np.arange(36.0), wave, core.Polynomial(8)),
        "more terms than points": Case(years[:5], wave[:5], core.Polynomial(9)),
        "no constant": Case(years, wave + 3, core.Fourier(2, 13.0, intercept=False)),
        "radial": Case(years, wave, core.Radial(years[::4], 6.0)),
        "typed": Case(years, wave, core.Terms(["log(x)", "sin(x/2)"])),
        "tied median": Case([1, 2, 3, 4], [0, 1, 2, 9], core.Polynomial(0), core.LaplaceNoise()),
    }
    for name in PRIORS[1:]:
        for gamma in (1e-8, 1.0, 1e8):
            prior = prior_named(name, gamma)
            cases[f"years, {name} {gamma:g}"] = Case(years, wave, core.Polynomial(15), known, prior)
    return cases


def answers(reference: Path | None, full: bool) -> dict[str, list[float]]:
    """Results that agree across platforms to about 1e-7, relative to each number."""
    results = {}
    if reference is not None:
        for name, (case, _) in nist_cases(reference).items():
            results[f"nist/{name}"] = case.fit().weights.tolist()
        for name, (case, _) in published_cases(reference).items():
            fit = case.fit()
            # A weight that is 0 but for rounding has no digits to compare, so it is set to 0.
            weights = np.where(abs(fit.weights) < 1e-12 * abs(fit.weights).max(), 0, fit.weights)
            results[f"published/{name}"] = [*weights.tolist(), len(fit.notes)]
    for name, case in edge_cases().items():
        fit = case.fit()
        # Lifted clear of 0, for the same reason.
        curve = fit.predict(np.linspace(min(case.x), max(case.x), 5)) + 100
        results[f"edge/{name}"] = [*curve.tolist(), float(fit.scale), len(fit.notes)]
    for seed in range(500 if full else 60):
        results[f"random/{seed}"] = [objective(random_case(seed).fit())]
    return results
