"""`fit`: the MLE or MAP of y = wᵀφ(x) + σ·ε, for any basis, noise model and prior."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core import checks, notes
from core.bases import Basis, Polynomial
from core.checks import Array, Indices
from core.design import build_design, raw_weights
from core.frames import EPSILON, Frame
from core.noise import GaussianNoise, HeavyTailed, Noise, PowerNoise
from core.priors import PowerPrior, Prior
from core.refine import refined
from core.result import Fit
from core.solvers import dispatch, ties
from core.solvers.problem import NONE, Hint, Problem, Solution
from core.solvers.scatter import scatter

# Residuals within this many roundings of the largest y are zero.
ROUNDINGS = 32
LINE, GAUSSIAN = Polynomial(1), GaussianNoise()


def fit(
    x: ArrayLike,
    y: ArrayLike,
    basis: Basis = LINE,
    noise: Noise = GAUSSIAN,
    prior: Prior | None = None,
    standardize: bool = False,
    warm_start: Fit | None = None,
    *,
    reuse: Fit | None = None,
) -> Fit:
    """Maximise the likelihood, or with a prior the posterior. x has shape (n,) or (n, m).

    `standardize` makes the prior act on columns scaled to SD 1. `warm_start`, an earlier fit to
    nearly the same points, asks only for the maximum nearest to it, quickly, without looking for
    ties or other maxima. Without it the result depends on the other arguments alone.

    `reuse`, a fit with the same x and basis, lends its factorisations, and changes no result.
    """
    x, y = _checked(x, y, basis, noise, prior)
    for name, earlier in (("warm_start", warm_start), ("reuse", reuse)):
        if earlier is not None and not isinstance(earlier, Fit):
            raise ValueError(f"{name} must be an earlier Fit, not {earlier!r}")
    try:
        with np.errstate(all="ignore"):
            frame = _frame(x, basis, reuse, warm_start)
            return _Model(x, y, basis, frame, noise, prior, bool(standardize)).fit(warm_start)
    except (OverflowError, FloatingPointError) as error:
        raise ValueError(
            "the terms or their weights are too large or too small for double precision; "
            "rescale x, or use fewer terms"
        ) from error


def fit_norms(
    x: ArrayLike,
    y: ArrayLike,
    basis: Basis = LINE,
    *,
    p: float = 2.0,
    q: float = 2.0,
    lam: float = 0.0,
    include_constant: bool = False,
    standardize: bool = False,
    warm_start: Fit | None = None,
) -> Fit:
    """Minimise ‖y − Aw‖ₚᵖ + λ‖w‖_q^q, for p and q from 1 to 2.

    That is the MAP under `PowerNoise(p, 1)` and the `PowerPrior` with γ^q = p/(qλ).
    """
    noise, q = PowerNoise(p, 1.0), checks.exponent("the power q", q)
    prior = None
    if lam != 0:
        gamma = (p / (q * checks.positive("lam", lam))) ** (1 / q)
        prior = PowerPrior(q, gamma, include_constant=include_constant)
    return fit(x, y, basis, noise, prior, standardize, warm_start)


def _checked(
    x: ArrayLike, y: ArrayLike, basis: Basis, noise: Noise, prior: Prior | None
) -> tuple[Array, Array]:
    if not isinstance(basis, Basis):
        raise ValueError(f"basis must be a basis such as Polynomial(2), not {basis!r}")
    if not isinstance(noise, Noise):
        raise ValueError(f"noise must be a noise model such as GaussianNoise(), not {noise!r}")
    if prior is not None and not isinstance(prior, Prior):
        raise ValueError(f"prior must be None or a prior such as GaussianPrior(1), not {prior!r}")
    if isinstance(noise, HeavyTailed) and prior is not None and 1 < prior.power < 2:
        raise ValueError("heavy-tailed noise takes a Gaussian or a Laplace prior, or none")
    x, y = checks.as_array("x", x), checks.as_array("y", y)
    if x.ndim == 0 or y.ndim != 1:
        raise ValueError(
            f"x must have shape (n,) or (n, m), and y shape (n,), not {x.shape} and {y.shape}"
        )
    if len(x) != len(y):
        raise ValueError(f"x and y differ in length: {len(x)} and {len(y)}")
    if not len(y):
        raise ValueError("there are no points to fit")
    terms = basis.count(checks.table(x).shape[1])
    if not terms:
        raise ValueError("the basis has no terms; switch the constant on, or add a term")
    checks.size(len(y), terms)
    if isinstance(noise.scale, tuple) and len(noise.scale) != len(y):
        raise ValueError(f"the noise scale has length {len(noise.scale)}, but y has {len(y)}")
    # Copies, so that a later change to the caller's arrays cannot change the fit.
    return checks.finite("x", x).copy(), checks.finite("y", y).copy()


def _frame(x: Array, basis: Basis, *lenders: Fit | None) -> Frame:
    for lender in lenders:
        if lender and lender.basis == basis and lender.x.shape == x.shape and (lender.x == x).all():
            return lender.design.frame
    return basis.frame(checks.table(x))


def _range_and_middle(y: Array) -> list[float]:
    places = [0, len(y) // 2, len(y) - 1]
    ordered = y.copy()
    if len(y) < 2_000:
        ordered.sort()
    else:
        ordered.partition(places)
    return [float(ordered[place]) for place in places]


class _Model:
    """Turns the arguments of `fit` into a solver's problem, and its solutions into fits."""

    def __init__(
        self,
        x: Array,
        y: Array,
        basis: Basis,
        frame: Frame,
        noise: Noise,
        prior: Prior | None,
        standardize: bool,
    ):
        self.x, self.y, self.basis, self.noise, self.prior = x, y, basis, noise, prior
        self.standardize = standardize
        self.per_point = np.array(noise.scale) if isinstance(noise.scale, tuple) else None
        self.free = int(bool(basis.intercept) and not (prior and prior.include_constant))
        self.design = design = build_design(
            frame,
            self.per_point,
            intercept=bool(basis.intercept),
            standardize=standardize,
            free_constant=bool(self.free),
            has_prior=prior is not None,
        )
        # A free constant absorbs any level of y, so take a middle value out exactly, first.
        low, middle, high = _range_and_middle(y)
        self.level = middle if self.free else 0.0
        rows, rank = design.to_prior[self.free :], design.rank
        self.mean = centre = self._prior_mean(len(rows))
        self.null = None
        if rank < rows.shape[1] and (prior is None or prior.power == 2):
            self.null = base, slope = ties.smallest_null(rows, centre, rank)
            rows, centre = rows[:, :rank] + rows[:, rank:] @ slope, centre - rows[:, rank:] @ base
        if prior is None:
            rows, centre = rows[:0], centre[:0]
        power, gamma = (prior.power, prior.scale) if prior else (2.0, 1.0)
        rounding = (
            ROUNDINGS
            * EPSILON
            * (
                max(-low, high)
                if self.per_point is None
                else float(np.abs(self._whitened(y)).max())
            )
        )
        target = self._whitened(y - self.level)
        self.problem = Problem(design.q, target, noise, rows, centre, power, gamma, rounding)

    def _whitened(self, values: Array) -> Array:
        return values if self.per_point is None else values / self.per_point

    def _prior_mean(self, count: int) -> Array:
        mean = self.prior.mean if self.prior else 0.0
        if isinstance(mean, tuple) and len(mean) != count:
            raise ValueError(
                f"the prior mean has length {len(mean)}, but {count} weights are penalised"
            )
        return np.full(count, mean, float) if mean else np.zeros(count)

    def fit(self, warm_start: Fit | None) -> Fit:
        known = self.noise.scale
        scale = known if known is None or isinstance(known, float) else 1.0
        answer = dispatch.solve(self.problem, scale, self._hint(warm_start), self._order)
        best, *others = [self._fit_of(solution) for solution in answer.maxima]
        if warm_start is None:
            best = self._refined(best)
        top = answer.maxima[0]
        steps = tuple([self._whole(u) - self._whole(top.u) for u in answer.tied])
        points, terms, rank = len(self.y), len(best.weights), self.design.rank
        found = []
        if self.prior is None and rank < terms:
            is_line = self.basis == LINE and terms == 2
            found.append(notes.dependent_terms(points, terms, rank, is_line=is_line))
        elif steps:
            found.append(notes.absolute_tie(in_loss=bool(steps[0][:rank].any())))
        if answer.collapse:
            limit = not top.scale
            finite = limit and best.log_likelihood < np.inf
            found.append(notes.unbounded(answer.collapse, points, at_limit=limit, finite=finite))
        if others:
            gap = self.problem.objective(answer.maxima[1]) - self.problem.objective(top)
            heavy = isinstance(self.noise, HeavyTailed)
            found.append(
                notes.other_maxima(len(others), gap, has_prior=bool(self.prior), heavy_tails=heavy)
            )
        if not top.converged:
            found.append(notes.not_converged())
        if not found:
            return best
        return replace(best, notes=tuple(found), alternatives=tuple(others), tie_steps=steps)

    def _order(self) -> Indices:
        """An order of the points that depends on neither their rows nor their units."""
        values = np.column_stack((self.x, self.y))
        values -= values.min(axis=0)
        mix = (1 + scatter(1, values.shape[1])[0]) / np.maximum(values.max(axis=0), 1e-300)
        return np.asarray((values * mix).sum(axis=1).argsort())

    def _refined(self, best: Fit) -> Fit:
        """Ordinary least squares with a unique answer gets the last digits of its weights."""
        ordinary = isinstance(self.noise, GaussianNoise) and self.per_point is None
        if self.prior or not ordinary or self.design.rank < len(best.weights):
            return best
        size = math.sqrt(self.problem.y.dot(self.problem.y))
        x, to_weights = checks.table(self.x), self.design.to_weights
        weights = refined(best.weights, to_weights, size, self.basis, x, self.y)
        if weights is best.weights:
            return best
        prior_weights = best.prior_weights if self.standardize else weights
        return replace(best, weights=weights, prior_weights=prior_weights)

    def _whole(self, u: Array) -> Array:
        """With the null coordinates that the solver was spared."""
        return u if self.null is None else np.concatenate((u, self.null[0] + self.null[1] @ u))

    def _fit_of(self, solution: Solution) -> Fit:
        design, u = self.design, self._whole(solution.u).copy()
        residuals = self.problem.residuals(solution.u)
        if len(solution.touching):
            residuals[solution.touching] = 0.0
        if not solution.scale:
            residuals[np.abs(residuals) <= 4 * self.problem.rounding] = 0.0
        frame_weights, prior_weights = design.to_frame.dot(u), design.to_prior.dot(u)
        penalized = np.zeros(len(u), bool)
        if self.prior:
            penalized[self.free :] = True
            if self.prior.power == 1:
                held = prior_weights[self.free :]
                noise = 1e-13 * (np.abs(design.to_prior[self.free :]) @ np.abs(u))
                pinned = np.abs(held - self.mean) <= noise
                pinned[solution.pinned] = True
                held[pinned] = self.mean[pinned]
        prior_weights[0] += self.level
        frame_weights[0] += self.level
        if self.prior or not self.standardize:
            weights = raw_weights(prior_weights, design.standard)
        else:
            weights = design.to_weights @ u
            weights[0] += self.level
        if self.free:
            u[0] += self.level / design.to_frame[0, 0]
        if not math.isfinite(sum(weights.tolist())):
            raise OverflowError
        return Fit(
            weights=weights,
            scale=solution.scale if self.per_point is None else self.per_point,
            notes=(),
            basis=self.basis,
            noise=self.noise,
            prior=self.prior,
            standardize=self.standardize,
            x=self.x,
            y=self.y,
            residuals=residuals if self.per_point is None else residuals * self.per_point,
            prior_weights=prior_weights,
            penalized=penalized,
            design=design,
            coordinates=u,
            frame_weights=frame_weights,
        )

    def _hint(self, earlier: Fit | None) -> Hint | None:
        if earlier is None:
            return None
        x, before = checks.table(self.x), checks.table(earlier.x)
        if len(earlier.weights) != len(self.design.to_prior) or x.shape[1] != before.shape[1]:
            return None
        frame = earlier.design.frame
        columns = frame.columns if frame is self.design.frame else frame.at(x)
        residuals = self._whitened(self.y - columns @ earlier.frame_weights)
        if not np.abs(residuals).max() < 1e6 * self.problem.size + self.problem.rounding:
            return None
        touching = (earlier.residuals == 0).nonzero()[0][: self.design.rank]
        if len(x) != len(before):
            touching = np.abs(residuals).argsort()[: len(touching)]
        weights = earlier.prior_weights[self.free :][: len(self.problem.rows)]
        pinned = NONE
        if self.problem.power == 1:
            pinned = (weights == self.mean).nonzero()[0]
        scale = earlier.scale if isinstance(earlier.scale, float) else 1.0
        return Hint(residuals, weights, scale, touching, pinned)
