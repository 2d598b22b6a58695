"""Draws from the posterior of any noise model and prior, by Gibbs sampling at a fixed σ.

Student-t and Laplace densities are mixtures of Gaussians. Given each residual's and each weight's
own precision the posterior is Gaussian, and given the weights those precisions are independent.
"""

from collections.abc import Iterator

import numpy as np

import core
from app.lab.kinds import Array
from core.noise import HeavyTailed
from core.variants import common_scale, is_gaussian

CHAINS, WARM_UP, STEPS = 40, 30, 100
MOST_POINTS = 5_000
# Multiplications for one chain's precision matrix and its factor.
MOST_WORK = 1_000_000


def affordable(fit: core.Fit) -> bool:
    points, terms = 0 if is_gaussian(fit.noise) else len(fit.y), len(fit.weights)
    return points <= MOST_POINTS and (points + terms) * terms**2 <= MOST_WORK


def _laplace_precisions(rng: np.random.Generator, z: Array, rate: Array | float) -> Array:
    """Of the Gaussian that gave z, where z has the density exp(−rate·|z|)."""
    return np.asarray(rate**2 * rng.wald(1 / np.maximum(rate * np.abs(z), 1e-6), 1.0))


class _Chains:
    """Many chains at once. Each is a change to the fit's `coordinates`."""

    def __init__(self, fit: core.Fit):
        self.fit, self.rng, design = fit, np.random.default_rng(0), fit.design
        terms = len(fit.weights)
        self.columns = np.zeros((len(fit.y), terms))
        self.columns[:, : design.rank] = design.q / common_scale(fit)
        self.residuals = fit.residuals / fit.scale
        self.gram, self.moments = self.columns.T @ self.columns, self.residuals @ self.columns
        prior = fit.prior or core.GaussianPrior(1.0)
        self.rows = design.to_prior[fit.penalized] / prior.scale
        self.offsets = (fit.prior_weights[fit.penalized] - np.asarray(prior.mean)) / prior.scale
        # A penalty |z|^q/q is proposed as rate·|z| + stiffness·z²/2, which matches it near the MAP.
        self.power, near = prior.power, np.maximum(np.abs(self.offsets), 1.0)
        self.rate = (2 - self.power) * near ** (self.power - 1)
        self.stiffness = (self.power - 1) * near ** (self.power - 2)
        self.changes = np.zeros((CHAINS, terms))

    def step(self) -> None:
        matrix, pull = self._from_data()
        z = self.offsets + self.changes @ self.rows.T
        precisions = self.stiffness + np.zeros_like(z)
        if self.power < 2:
            precisions += _laplace_precisions(self.rng, z, self.rate)
        matrix = matrix + (self.rows.T * precisions[:, None]) @ self.rows
        pull = pull - (precisions * self.offsets) @ self.rows
        sizes = np.sqrt(matrix.diagonal(axis1=1, axis2=2))
        matrix = matrix / sizes[:, :, None] / sizes[:, None] + 1e-13 * np.eye(sizes.shape[1])
        shake = np.linalg.cholesky(matrix) @ self.rng.standard_normal((*sizes.shape, 1))
        proposed = np.linalg.solve(matrix, (pull / sizes)[..., None] + shake)[..., 0] / sizes
        if 1 < self.power < 2:
            cost = self._mismatch(self.offsets + proposed @ self.rows.T) - self._mismatch(z)
            refused = cost > self.rng.exponential(size=CHAINS)
            proposed[refused] = self.changes[refused]
        self.changes = proposed

    def _from_data(self) -> tuple[Array, Array]:
        noise = self.fit.noise
        if is_gaussian(noise):
            return self.gram, self.moments
        z = self.residuals - self.changes @ self.columns.T
        if isinstance(noise, HeavyTailed):
            precisions = self.rng.chisquare(noise.df + 1, z.shape) / (noise.df + z * z)
        else:
            precisions = _laplace_precisions(self.rng, z, 1.0)
        matrix = (self.columns.T * precisions[:, None]) @ self.columns
        return matrix, (precisions * self.residuals) @ self.columns

    def _mismatch(self, z: Array) -> Array:
        proposal = self.rate * np.abs(z) + self.stiffness * z * z / 2
        return np.asarray((np.abs(z) ** self.power / self.power - proposal).sum(axis=1))


def sample(fit: core.Fit) -> Iterator[Array]:
    """After each step, every chain's change to `fit.frame_weights`. Discard the first WARM_UP."""
    chains = _Chains(fit)
    for _ in range(WARM_UP + STEPS):
        chains.step()
        changes = chains.changes @ fit.design.to_frame.T
        if not np.isfinite(changes).all():
            raise ValueError("the posterior is too wide to sample; choose a tighter prior")
        yield changes
