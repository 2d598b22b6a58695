"""The design matrix in coordinates u that suit both the data and the prior."""

import math
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.factor import clearly_independent, graded_qr, pivoted_qr, quick_qr
from core.frames import DEPENDENT, Frame, NewtonFrame

type _Factors = tuple[Array, Array, Array, Indices]
type _Parts = tuple[Array, Array, Array, Array, tuple[Array, Array] | None]


class Design(NamedTuple):
    """A change of coordinates, weights = to_weights·u, that makes the design orthonormal.

    With A the raw design, each row divided by its σᵢ where those are given per point,

        A·to_weights = [q, 0]   and   qᵀq = I.

    The first `rank` coordinates move the fitted values. The others span the null space. So the
    leverages are the row sums of q², and least squares has the covariance σ²·T·Tᵀ, where T is
    to_weights[:, :rank]. All of it is accurate when A itself is hopeless, as for powers of years.

    For a fit with a prior, the penalised rows P of `to_prior` are well-conditioned once their
    columns are scaled. A Gaussian posterior in u then has the precision [q, 0]ᵀ[q, 0]/σ² + PᵀP/γ²,
    which is safe to factorise after scaling it to a unit diagonal. A constant that the prior leaves
    free is coordinate 0, and P is zero there.
    """

    q: Array
    to_weights: Array
    #: u to the weights that the prior acts on, standardised or not.
    to_prior: Array
    to_frame: Array
    frame: Frame
    #: What standardising subtracts from each raw column, and then divides it by; else None.
    standard: tuple[Array, Array] | None

    @property
    def rank(self) -> int:
        return int(self.q.shape[1])

    def at(self, x: Array) -> Array:
        """The design in u at the points x, of shape (n, m): the curve there is at(x)·u."""
        return np.asarray(self.frame.at(x) @ self.to_frame)


def raw_weights(weights: Array, standard: tuple[Array, Array] | None) -> Array:
    """Standardised weights, a vector or the columns of a matrix, in the units of x."""
    if standard is None:
        return weights
    means, deviations = standard
    raw = (weights.T / deviations).T
    raw[0] -= means @ raw
    return raw


def standardization(frame: Frame, intercept: bool) -> tuple[Array, Array, Array]:
    """The raw columns' means and population SDs, and from_raw for the standardised columns.

    A column that does not vary is left unscaled. Without a constant nothing is centred.
    """
    return frame.kept("standardization", lambda: _standardization(frame, intercept))


def _standardization(frame: Frame, intercept: bool) -> tuple[Array, Array, Array]:
    from_raw, averages = frame.from_raw(), frame.columns.mean(axis=0)
    sizes = np.abs(from_raw).max(axis=0)
    spread = (frame.columns - averages) @ (from_raw / sizes)
    deviations = np.sqrt(np.einsum("ij,ij->j", spread, spread) / len(spread)) * sizes
    flat = deviations <= np.maximum(frame.floor, DEPENDENT) * np.abs(from_raw.diagonal())
    if frame.rank is not None:
        flat = deviations <= DEPENDENT * np.abs(from_raw[int(intercept) :]).max(axis=0, initial=0)
    deviations[flat] = 1.0
    means = np.zeros(len(sizes))
    if intercept:
        means[1:] = averages @ from_raw[:, 1:]
        from_raw[0, 1:] = -averages[1:] @ from_raw[1:, 1:]
    return means, deviations, from_raw / deviations


def _orthonormalize(frame: Frame, row_scale: Array | None) -> _Factors:
    """Q, R, the inverse of R's leading square, and an order with columns[:, order] = QR."""
    points, terms = frame.columns.shape
    columns, order = frame.columns[:, : frame.rank], np.arange(terms)
    floor = frame.floor * math.sqrt(points)
    quick = quick_qr(columns) if 0 < columns.shape[1] <= points else None
    if quick and (frame.rank or min((quick[1].diagonal() - floor).tolist()) > 0):
        q, upper, inverse = quick
    else:
        q, upper = np.linalg.qr(columns)
        if frame.rank is None and not clearly_independent(upper, float(np.max(floor))):
            turn, upper, order = pivoted_qr(upper, frame.tiers, floor)
            q = q @ turn
        inverse = np.asarray(np.linalg.inv(upper[:, : len(upper)]), float)
    if row_scale is not None:
        # Householder's method is accurate for very unequal rows if the largest come first.
        rows = row_scale.argsort(kind="stable")
        q[rows], stretch = np.linalg.qr(q[rows] / row_scale[rows, None])
        upper, inverse = stretch @ upper, inverse @ np.linalg.inv(stretch)
    if upper.shape[1] < terms:
        upper = np.concatenate((upper, np.zeros((len(upper), terms - upper.shape[1]))), axis=1)
    return q, upper, inverse, order


def build_design(
    frame: Frame,
    row_scale: Array | None,
    *,
    intercept: bool,
    standardize: bool,
    free_constant: bool,
    has_prior: bool,
) -> Design:
    """Raises OverflowError where the raw weights would leave double precision's range."""
    choices = intercept, standardize, free_constant, has_prior
    subject = None if row_scale is None else row_scale.tobytes()

    def build() -> _Parts:
        factors = frame.kept("factors", lambda: _orthonormalize(frame, row_scale), subject)
        return _parts(frame, factors, *choices)

    # The frame keeps the parts alone: a whole design would refer back to it, and so be freed late.
    q, to_weights, to_prior, to_frame, standard = frame.kept(choices, build, subject)
    # An infinity or a NaN in either survives in this sum.
    if not math.isfinite(np.vdot(to_weights, to_frame)):
        raise OverflowError
    return Design(q, to_weights, to_prior, to_frame, frame, standard)


def _parts(
    frame: Frame,
    factors: _Factors,
    intercept: bool,
    standardize: bool,
    free_constant: bool,
    has_prior: bool,
) -> _Parts:
    q, upper, inverse, order = factors
    rank, terms = upper.shape
    standard, from_prior = None, None
    if standardize:
        means, deviations, from_prior = standardization(frame, intercept)
        standard = means, deviations
    to_frame = np.zeros((terms, terms))
    if rank == terms and not has_prior:
        to_frame[order] = inverse
        to_weights = to_prior = frame.to_raw().dot(to_frame)
        if from_prior is not None:
            to_prior = to_weights * deviations[:, None]
            if intercept:
                to_prior[0] = frame.columns.mean(axis=0) @ to_frame
        return q, to_weights, to_prior, to_frame, standard

    # Take the terms in order of how strongly the data see them. Each coordinate then adds one
    # term, and is held mainly by the data or mainly by the prior, whatever their balance.
    from_prior = (frame.from_raw() if from_prior is None else from_prior)[order]
    turn, to_prior, cancellation = _graded(upper.dot(from_prior), int(free_constant), frame)
    unseen = from_prior[rank:].dot(to_prior)
    if isinstance(frame, NewtonFrame) and rank and frame.needs_exact_powers(cancellation):
        curves, to_prior = _graded_exactly(frame, intercept, free_constant, standard)
        turn, triangle = np.linalg.qr(upper[:, :rank] @ curves[:rank, :rank])
        unseen, mix = curves[rank:].copy(), np.linalg.inv(triangle)
        to_prior[:, :rank], unseen[:, :rank] = to_prior[:, :rank] @ mix, unseen[:, :rank] @ mix
    to_frame[order[:rank], :rank] = inverse.dot(turn)
    if rank < terms:
        to_frame[order[rank:]] = unseen
        to_frame[order[:rank]] -= inverse @ (upper[:, rank:] @ unseen)
    to_weights = raw_weights(to_prior, standard)
    return turn.T.dot(q.T).T, to_weights, to_prior, to_frame, standard


def _graded(seen: Array, lead: int, frame: Frame) -> tuple[Array, Array, float]:
    """An orthogonal U and weights W with seen·W = [U, 0], and how much cancels in that product."""
    rank, terms = seen.shape
    weights = np.eye(terms)
    if not rank:
        return np.zeros((0, 0)), weights, 0.0
    sizes = np.abs(seen[lead:]).max(axis=0, initial=0.0)
    if not np.isfinite(seen).all():
        raise OverflowError
    if rank == terms:
        # Columns that differ plainly need only be sorted by size.
        sizes[:lead] = abs(seen[0, 0])
        keys = -sizes
        keys[:lead] = -np.inf
        ranking = keys.argsort(kind="stable")
        if quick := quick_qr((seen / sizes)[:, ranking]):
            weights[ranking] = quick[2]
            return quick[0], weights / sizes[:, None], 0.0
    turn, triangle, ranking = graded_qr(seen, lead, 0.0 if frame.rank else 1e-12)
    if len(triangle) < rank:
        return np.eye(rank), weights * np.nan, math.inf
    weights[:rank] = triangle
    weights[ranking] = np.linalg.inv(weights)
    return turn, weights, float((np.abs(seen) @ np.abs(weights)).max())


def _graded_exactly(
    frame: NewtonFrame, intercept: bool, free_constant: bool, standard: tuple[Array, Array] | None
) -> tuple[Array, Array]:
    """Graded curves, each as a column of frame weights and of the prior's weights."""
    if standard is None:
        curves, weights = frame.graded(np.ones(frame.columns.shape[1]), int(free_constant))
        return curves, weights.copy()
    curves, weights = frame.graded(standard[1], int(intercept))
    curves, weights = curves.copy(), weights * standard[1][:, None]
    if intercept:
        weights[0, 1:] = 0.0
        curves[0, 1:] = -frame.columns.mean(axis=0)[1:] @ curves[1:, 1:]
    return curves, weights
