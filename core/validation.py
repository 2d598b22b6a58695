"""How well a fit predicts: on its own points, on new ones, and by cross-validation."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.bayes import precision_root
from core.checks import Array, Indices
from core.result import Fit
from core.samples import paired, seeded
from core.variants import common_scale, is_gaussian, refit, row_scales, scale_at

__all__ = ["CrossValidation", "Score", "cross_validate", "leave_one_out", "score"]

# A fold is refitted from scratch where updating the whole fit would magnify rounding this much.
_MAGNIFICATION = 1e6
# Folds are updated together, as many as fit in this number of matrix entries.
_BATCH = 500_000


class Score(NamedTuple):
    """Means over the points."""

    squared_error: float
    absolute_error: float
    #: −log p(y | x), the noise model's own loss. None where σ is estimated as 0.
    log_loss: float | None
    mean_residual: float
    #: About these points' own mean, so negative for a fit worse than it. None if y is constant.
    r_squared: float | None

    @property
    def rmse(self) -> float:
        return math.sqrt(self.squared_error)


def _score(fit: Fit, y: Array, residuals: Array, scales: float | Array) -> Score:
    spread = float((y - y[0]).var())
    with np.errstate(over="ignore"):
        squared = float(residuals @ residuals) / len(y)
        loss = -float(fit.noise.log_density(residuals, scales).mean()) if np.all(scales) else None
    r_squared = 1 - squared / spread if spread else None
    return Score(squared, float(np.abs(residuals).mean()), loss, float(residuals.mean()), r_squared)


def score(
    fit: Fit, x: ArrayLike | None = None, y: ArrayLike | None = None, scale: ArrayLike | None = None
) -> Score:
    """The training error, or given x and y the error on those points.

    A fit with one σ per point needs the new points' `scale`.
    """
    if x is None and y is None:
        return _score(fit, fit.y, fit.residuals, fit.scale)
    if x is None or y is None:
        raise ValueError("give both x and y, or neither")
    inputs, outputs = paired(x, y)
    if not len(outputs):
        raise ValueError("there are no points to score")
    residuals = outputs - fit.predict(inputs)
    if not np.isfinite(residuals).all():
        raise ValueError(f"the curve is undefined at point {np.isfinite(residuals).argmin()} of x")
    return _score(fit, outputs, residuals, scale_at(fit.scale, scale, len(outputs)))


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Each point predicted from the other folds, which alone set σ and the standardising too."""

    score: Score
    #: For each point, its fold and its held-out residual.
    folds: Indices
    residuals: Array

    @property
    def fold_errors(self) -> Array:
        """The mean squared error of each fold."""
        return np.asarray(np.bincount(self.folds, self.residuals**2) / np.bincount(self.folds))

    @property
    def standard_error(self) -> float:
        """Of the squared error, roughly: the folds are taken for independent."""
        return float(self.fold_errors.std(ddof=1)) / math.sqrt(len(self.fold_errors))


def assign_folds(points: int, folds: int | ArrayLike, seed: int) -> Indices:
    """A fold for each point, numbered from 0, from a count or from the user's own labels."""
    if points < 2:
        raise ValueError("cross-validation needs at least two points")
    if np.ndim(folds):
        labels = checks.finite("the folds", folds)
        if labels.shape != (points,):
            raise ValueError(f"give a number of folds, or a fold for each of the {points} points")
        assigned = np.searchsorted(sorted(set(labels.tolist())), labels)
    elif (count := checks.whole("the number of folds", folds)) >= points:
        assigned = np.arange(points)
    else:
        assigned = seeded(seed, points)[0].permutation(points) % max(count, 1)
    if not assigned.any():
        raise ValueError("cross-validation needs at least two folds")
    return assigned


def cross_validate(fit: Fit, folds: int | ArrayLike = 5, seed: int = 0) -> CrossValidation:
    """`folds` is a label for each point, or a number of random folds: at most one per point."""
    work = validation_steps(fit, assign_folds(len(fit.y), folds, seed))
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: CrossValidation = end.value
            return result


def leave_one_out(fit: Fit) -> CrossValidation:
    """For least squares and ridge it costs about one fit: each residual is e/(1 − leverage)."""
    return cross_validate(fit, len(fit.y))


def is_linear_in_y(fit: Fit) -> bool:
    """Whether the fit is least squares, or ridge with a λ that does not depend on y."""
    ridge = fit.prior is not None and fit.prior.power == 2 and fit.noise.scale is not None
    return is_gaussian(fit.noise) and (fit.prior is None or ridge)


def validation_steps(fit: Fit, folds: Indices) -> Generator[None, None, CrossValidation]:
    """Pauses before each refit. Least squares and ridge need one only for a delicate fold."""
    residuals, scales = np.full(len(folds), np.nan), np.full(len(folds), fit.scale)
    if is_linear_in_y(fit) and fit.design.rank:
        with np.errstate(all="ignore"):
            residuals = _updated_residuals(fit, folds)
            if fit.noise.scale is None:
                total = fit.residuals @ fit.residuals
                kept = total - np.bincount(folds, fit.residuals * residuals)
                scales = np.sqrt(kept / (len(folds) - np.bincount(folds)))[folds]
                residuals[(kept < total / _MAGNIFICATION)[folds]] = np.nan
    for fold in sorted(set(folds[np.isnan(residuals)].tolist())):
        yield
        out = folds == fold
        trained = refit(fit, np.flatnonzero(~out))
        residuals[out] = fit.y[out] - trained.predict(checks.table(fit.x)[out])
        if fit.noise.scale is None:
            scales[out] = trained.scale
    return CrossValidation(_score(fit, fit.y, residuals, scales), folds, residuals)


def _updated_residuals(fit: Fit, folds: Indices) -> Array:
    """Held-out residuals, by taking each fold out of the normal equations. NaN where unsafe."""
    stacked, sizes = precision_root(fit)
    points, rank, terms = len(folds), fit.design.rank, len(sizes)
    # A last row of zeros pads the smaller folds.
    data, errors = np.zeros((points + 1, terms)), np.append(fit.residuals / row_scales(fit), 0.0)
    data[:-1, :rank] = fit.design.q / sizes[:rank]
    rows, counts = stacked[rank:], np.bincount(folds)
    restandardize = fit.standardize and fit.prior is not None
    gram = data.T @ data
    if len(counts) == points and not restandardize:
        free = 1 - (data @ np.linalg.inv(gram + rows.T @ rows) * data).sum(axis=1)[:-1]
        return np.asarray(np.where(free > 1 / _MAGNIFICATION, fit.residuals / free, np.nan))

    order = folds.argsort(kind="stable")
    members = np.full((len(counts), counts.max()), points)
    members[np.arange(counts.max()) < counts[:, None]] = order
    held_out = np.full(points + 1, np.nan)
    penalty = _FoldPenalty(fit, sizes) if restandardize else None
    batch = max(_BATCH // (terms * (terms + members.shape[1])), 1)
    for start in range(0, len(counts), batch):
        index = members[start : start + batch]
        block, error = data[index], errors[index]
        pull = -(error[:, None, :] @ block)[:, 0]
        if penalty:
            rows, extra = penalty.without(index)
            pull += errors @ data + extra
        try:
            inverse = np.linalg.inv(gram - block.mT @ block + rows.mT @ rows)
        except np.linalg.LinAlgError:
            continue
        moved = error - (block @ (inverse @ pull[:, :, None]))[:, :, 0]
        safe = np.abs(inverse).max(axis=(1, 2)) < _MAGNIFICATION
        held_out[index[safe]] = moved[safe]
    return held_out[:-1] * row_scales(fit)


class _FoldPenalty:
    """The ridge penalty once the columns have been standardised afresh without a fold."""

    def __init__(self, fit: Fit, sizes: Array) -> None:
        assert fit.prior is not None
        self.fit, self.mean = fit, np.asarray(fit.prior.mean)
        self.strength = common_scale(fit) / fit.prior.scale
        # The last column carries the fit's own weights through the same change of units.
        self.to_prior = np.column_stack((fit.design.to_prior / sizes, fit.prior_weights))
        features = fit.own_features
        self.columns = np.concatenate((features - features.mean(axis=0), 0 * features[:1]))
        self.squares = (self.columns**2).sum(axis=0)

    def without(self, index: Indices) -> tuple[Array, Array]:
        """For each fold, the penalty's rows and its pull on the fit. NaN if a column goes flat."""
        points, block = len(self.fit.y), self.columns[index]
        kept = points - (index < points).sum(axis=1, keepdims=True)
        means = -block.sum(axis=1) / kept
        variances = (self.squares - (block**2).sum(axis=1)) / kept - means**2
        deviations = np.sqrt(np.where(variances > 1 / _MAGNIFICATION, variances, np.nan))
        moved = deviations[:, :, None] * self.to_prior
        if self.fit.basis.intercept:
            moved[:, 0] = self.to_prior[0] + means[:, 1:] @ self.to_prior[1:]
        moved = moved[:, self.fit.penalized]
        rows, gaps = self.strength * moved[:, :, :-1], self.strength * (self.mean - moved[:, :, -1])
        return rows, (gaps[:, None, :] @ rows)[:, 0]
