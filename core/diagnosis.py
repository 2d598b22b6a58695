"""The linear algebra of least squares, laid open: normal equations, rank and projection."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array
from core.design import Design, build_design
from core.result import Fit
from core.variants import checked_weights, frame_at, row_scales

__all__ = ["Diagnosis"]


def graded_design(fit: Fit, free_constant: bool) -> tuple[Design, Array]:
    """A design, and the triangle S with A = q·S. Its small rows are as accurate as its large."""
    try:
        with np.errstate(all="ignore"):
            design = build_design(
                fit.design.frame,
                row_scales(fit) if np.ndim(fit.scale) else None,
                intercept=bool(fit.basis.intercept),
                standardize=fit.standardize,
                free_constant=free_constant,
                has_prior=True,
            )
    except OverflowError as error:
        raise ValueError("the terms are too large for double precision; rescale x") from error
    return design, np.linalg.inv(design.to_prior)[: design.rank]


class Diagnosis:
    """Least squares on a fit's data and basis, whatever its noise model and prior.

    A is the design that the prior sees, standardised if the fit is. With one σ per point, each
    row of A and y is divided by its σᵢ. Nothing is computed from AᵀA, which would square the
    condition number: eigenvalues of 1e-30 beside 1e50 are still right.
    """

    def __init__(self, fit: Fit) -> None:
        self.fit, self.rank = fit, fit.design.rank
        self.y = fit.y / row_scales(fit)

    @cached_property
    def matrix(self) -> Array:
        """A."""
        return self.fit.own_features / row_scales(self.fit)[:, None]

    @cached_property
    def gram(self) -> Array:
        """AᵀA."""
        return np.asarray(self.matrix.T @ self.matrix)

    @cached_property
    def moments(self) -> Array:
        """Aᵀy."""
        return np.asarray(self.y @ self.matrix)

    @property
    def hessian(self) -> Array:
        """Of the squared error: 2AᵀA, the same at every w."""
        return 2 * self.gram

    def gradient(self, weights: ArrayLike) -> Array:
        """∇‖y − Aw‖² = 2AᵀAw − 2Aᵀy."""
        return np.asarray(
            2 * (self.matrix @ checked_weights(self.fit, weights) - self.y) @ self.matrix
        )

    @cached_property
    def _graded(self) -> tuple[Design, Array]:
        return graded_design(self.fit, free_constant=False)

    @cached_property
    def _sorted_triangle(self) -> tuple[Array, checks.Indices]:
        """S with its large columns first: the order in which an SVD keeps small values accurate."""
        triangle = self._graded[1]
        order = np.lexsort((-np.abs(triangle).max(axis=0, initial=0), (triangle != 0).sum(axis=0)))
        return triangle[:, order], order

    @cached_property
    def singular_values(self) -> Array:
        """Of A, largest first, with an exact 0 for each dimension of the null space."""
        values = np.zeros(len(self.fit.weights))
        values[: self.rank] = np.linalg.svd(self._sorted_triangle[0].T, compute_uv=False)
        return values

    @property
    def eigenvalues(self) -> Array:
        """Of AᵀA, largest first. Ridge with the constant included adds λ to each."""
        return self.singular_values**2

    @cached_property
    def eigenvectors(self) -> Array:
        """One column for each eigenvalue, with its largest entry positive."""
        triangle, order = self._sorted_triangle
        vectors = np.linalg.svd(triangle.T, full_matrices=False)[0][order.argsort()]
        return np.concatenate((_upright(vectors), self.null_space), axis=1)

    @property
    def condition_number(self) -> float:
        """Of A; that of AᵀA is its square. Infinite where A has a null space."""
        largest, smallest = self.singular_values[[0, -1]].tolist()
        return largest / smallest if smallest else math.inf

    @cached_property
    def null_space(self) -> Array:
        """Orthonormal columns v with Av = 0: adding any of them to w changes no fitted value."""
        return _upright(np.linalg.qr(self._graded[0].to_prior[:, self.rank :])[0])

    @cached_property
    def _shortest(self) -> Array:
        """For each column of q, the coordinates of the shortest w that gives it."""
        to_prior = self._graded[0].to_prior
        seen, unseen = to_prior[:, : self.rank], to_prior[:, self.rank :]
        q, upper = np.linalg.qr(unseen)
        return np.concatenate((np.eye(self.rank), -np.linalg.solve(upper, q.T @ seen)))

    @cached_property
    def pseudo_inverse(self) -> Array:
        """A⁺, which is (AᵀA)⁻¹Aᵀ where that exists."""
        design = self._graded[0]
        return np.asarray(design.to_prior @ self._shortest @ design.q.T)

    @property
    def shortest_weights(self) -> Array:
        """A⁺y: of all least-squares weights the shortest, with the constant counted too."""
        design = self._graded[0]
        return np.asarray(design.to_prior @ (self._shortest @ (self.y @ design.q)))

    def shortest_curve(self, x: ArrayLike) -> Array:
        """The curve of `shortest_weights` at x."""
        design = self._graded[0]
        return np.asarray(
            frame_at(self.fit, x) @ (design.to_frame @ (self._shortest @ (self.y @ design.q)))
        )

    @property
    def column_space(self) -> Array:
        """Orthonormal columns that span the same space as those of A."""
        return self.fit.design.q

    @cached_property
    def error(self) -> Array:
        """e = y − Aŵ, the shortest way from the column space to y. So Aᵀe = 0."""
        q = self.column_space
        error = self.y - q @ (self.y @ q)
        return np.asarray(error - q @ (error @ q))

    @property
    def projection(self) -> Array:
        """Aŵ, the point of the column space nearest to y."""
        return self.y - self.error

    @property
    def hat_matrix(self) -> Array:
        """H = AA⁺, which projects any y. It has n² entries."""
        checks.size(len(self.y) ** 2, 1)
        return np.asarray(self.column_space @ self.column_space.T)

    @cached_property
    def leverage(self) -> Array:
        """H's diagonal: how far each fitted value follows its own y. The sum is the rank."""
        return np.asarray(np.minimum((self.column_space**2).sum(axis=1), 1.0))


def _upright(vectors: Array) -> Array:
    """Of entries that tie for the largest, the first decides the sign, whatever the rounding."""
    sizes = np.abs(vectors)
    peaks = (sizes >= (1 - 1e-9) * sizes.max(axis=0)).argmax(axis=0)
    return np.asarray(vectors * np.sign(vectors[peaks, np.arange(len(peaks))]))
