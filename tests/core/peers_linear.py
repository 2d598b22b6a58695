"""What SciPy and scikit-learn find for a case, and one yardstick for their answers and ours.

The peers get the problem in units where y and each column have size 1, which they need.
"""

import warnings

import numpy as np
from scipy import optimize, stats
from sklearn.linear_model import Lasso, LinearRegression, Ridge

import core

STARTS = 50
# Objectives are sums of log densities: gaps below this, relative to 1 + |value|, are rounding.
TOLERANCE = 1e-8


def is_convex(case):
    return isinstance(case.noise, core.GaussianNoise | core.LaplaceNoise)


class Yardstick:
    """The negative log posterior by `scipy.stats`, in the weights that the prior acts on."""

    def __init__(self, case):
        self.case, self.design = case, case.basis.design(case.x)
        self.free = int(case.basis.intercept)
        if case.standardize:
            columns = self.design[:, self.free :]
            deviations = columns.std(axis=0)
            columns -= columns.mean(axis=0) * self.free
            columns /= np.where(deviations > 0, deviations, 1)

    def __call__(self, weights, scale):
        noise, prior = self.case.noise, self.case.prior
        # gennorm(1) is Laplace's density; `stats.laplace` underflows far out in its tails.
        families = {1: (stats.gennorm, 1), 2: (stats.norm,)}
        family, *shape = families[noise.power] if is_convex(self.case) else (stats.t, noise.df)
        residuals = self.case.y - self.design @ weights
        value = family.logpdf(residuals, *shape, scale=scale).sum()
        if prior:
            family, *shape = families[prior.power]
            value += family.logpdf(weights[self.free :], *shape, scale=prior.scale).sum()
        return -value


def shortfall(case, peer=None):
    """How far `core.fit` is behind the peers' best objective, relative to 1 + its size."""
    fit, peer = case.fit(), best_objective(case) if peer is None else peer
    return (Yardstick(case)(fit.prior_weights, fit.scale) - peer) / (1 + abs(peer))


def best_objective(case):
    yardstick = Yardstick(case)
    free, prior = yardstick.free, case.prior
    y_unit = np.abs(case.y).mean() or 1.0
    units = np.full(yardstick.design.shape[1], np.abs(yardstick.design[:, free:]).mean() or 1.0)
    units[:free] = 1.0
    design, y = yardstick.design / units, case.y / y_unit
    scale = case.noise.scale and case.noise.scale / y_unit
    penalty = (prior.power, prior.scale * units[-1] / y_unit) if prior else (0, np.inf)
    with warnings.catch_warnings(action="ignore"):
        if is_convex(case):
            found = _convex_candidates(design, y, free, case.noise.power, scale, *penalty)
        else:
            found = student_search(design, y, free, case.noise.df, scale, *penalty)
        return np.nanmin([yardstick(w * y_unit / units, s * y_unit) for w, s in found])


def _convex_candidates(design, y, free, p, scale, q, gamma):
    """With σ unknown, the peer's fit and σ̂ take turns, from a small σ and from a large one."""
    if scale:
        return [(_convex(design, y, free, p, scale, q, gamma), scale)]
    found = []
    for scale in (1e-4, 0.1, 100.0) if q else (1.0,):
        for _ in range(30 if q else 1):
            w, before = _convex(design, y, free, p, scale, q, gamma), scale
            scale = np.mean(np.abs(y - design @ w) ** p) ** (1 / p)
            if abs(scale / before - 1) < 1e-7:
                break
        found.append((w, scale))
    return found


def _convex(design, y, free, p, scale, q, gamma):
    n, d = design.shape
    if p == 2:
        model = LinearRegression(tol=0)
        if q == 2:
            model = Ridge(scale**2 / gamma**2, solver="svd")
        if q == 1:
            model = Lasso(scale**2 / gamma / n, tol=1e-12, max_iter=200_000)
        model.set_params(fit_intercept=bool(free)).fit(design[:, free:], y)
        return np.concatenate(([model.intercept_] * free, model.coef_))
    # w = w⁺ − w⁻ and r = r⁺ − r⁻, all four at least 0.
    price = np.where(np.arange(d) < free, 0, scale / gamma**q if q else 0)
    equations = np.hstack((design, -design, np.eye(n), -np.eye(n)))
    linear = price * (q == 1)
    parts = optimize.linprog(np.r_[linear, linear, np.ones(2 * n)], A_eq=equations, b_eq=y).x
    w = parts[:d] - parts[d : 2 * d]
    if q < 2:
        return w
    # A quadratic program in w and bounds t ≥ |r|.
    sides = np.block([[design, np.eye(n)], [-design, np.eye(n)]])
    return optimize.minimize(
        lambda v: (price @ v[:d] ** 2 / 2 + v[d:].sum(), np.r_[price * v[:d], np.ones(n)]),
        np.r_[w, np.abs(y - design @ w)],
        jac=True,
        method="SLSQP",
        constraints=optimize.LinearConstraint(sides, np.r_[y, -y]),
        options={"ftol": 1e-13, "maxiter": 300},
    ).x[:d]


def student_search(design, y, free, df, scale, q=0, gamma=np.inf, starts=STARTS):
    """L-BFGS-B with exact gradients, from least squares and from fits to random handfuls."""
    n, d = design.shape
    rng = np.random.default_rng(0)
    price = np.where(np.arange(d) < free, 0, gamma**-q if q else 0)
    # A Laplace prior is smooth in w = w⁺ − w⁻.
    split = np.hstack((np.eye(d), -np.eye(d))) if q == 1 else np.eye(d)
    bounds = [(0 if q == 1 else None, None)] * split.shape[1]

    def objective(v):
        w, sigma = split @ v[:-1], scale or np.exp(v[-1])
        z = (y - design @ w) / sigma
        pulls = (df + 1) * z / (df + z * z)
        value = (df + 1) / 2 * np.log1p(z * z / df).sum() + n * np.log(sigma)
        gradient = -(pulls @ design) / sigma @ split
        if q == 1:
            both = np.tile(price, 2)
            value, gradient = value + both @ v[:-1], gradient + both
        elif q == 2:
            value, gradient = value + price @ w**2 / 2, gradient + price * w
        return value, np.append(gradient, 0 if scale else n - pulls @ z)

    found = []
    for start in range(starts):
        rows = rng.choice(n, min(d, n), replace=False) if start else np.arange(n)
        w = np.linalg.lstsq(design[rows], y[rows])[0]
        spread = np.log(np.median(np.abs(y - design @ w)) + 1e-6)
        v = np.append(np.maximum(w @ split, 0) if q == 1 else w, spread)
        v = optimize.minimize(
            objective, v, jac=True, method="L-BFGS-B", bounds=[*bounds, (-30, 30)]
        ).x
        found.append((split @ v[:-1], scale or np.exp(v[-1])))
    return found
