"""Forward and backward selection: add or drop the one term that helps most or hurts least."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core import checks
from core.bases import Basis
from core.checks import Array
from core.frames import DEPENDENT, Frame
from core.result import Fit
from core.sweeps import Folds, Points, Sweep, Trial, optional_folds, trial_steps
from core.variants import changed, refit

__all__ = ["SelectionStep", "Subset", "backward_selection", "forward_selection"]

# Selection fits about d²/2 models.
MAX_CANDIDATES = 200


class _SubsetFrame(Frame):
    """Orthonormal mixtures of a frame's columns that span the chosen terms, and stay accurate."""

    def __init__(self, whole: Frame, kept: list[int]) -> None:
        turn, upper = np.linalg.qr(whole.from_raw()[:, kept])
        signs = np.where(upper.diagonal() < 0, -1.0, 1.0)
        self._whole, self._turn, self._upper = whole, turn * signs, upper * signs[:, None]
        self.columns = whole.columns @ self._turn
        self.tiers = whole.tiers[kept]
        self.floor = max(float(np.max(whole.floor)), DEPENDENT)

    def at(self, x: Array) -> Array:
        return np.asarray(self._whole.at(x) @ self._turn)

    def from_raw(self) -> Array:
        return self._upper.copy()

    def to_raw(self) -> Array:
        return np.asarray(np.linalg.inv(self._upper), float)


@dataclass(frozen=True)
class Subset(Basis):
    """Some terms of another basis, by their places among its weights. Its constant always stays."""

    whole: Basis
    kept: tuple[int, ...]

    def __post_init__(self) -> None:
        kept = {checks.whole("a term's index", index) for index in self.kept}
        kept |= {0} if self.whole.intercept else set()
        object.__setattr__(self, "kept", tuple(sorted(kept)))
        object.__setattr__(self, "intercept", self.whole.intercept)

    def _others(self, inputs: int) -> list[int]:
        """The places of the kept terms, counted without the constant."""
        terms, first = self.whole.count(inputs), int(bool(self.intercept))
        checks.size(0, terms)
        if self.kept and self.kept[-1] >= terms:
            raise ValueError(f"there is no term {self.kept[-1]}: the basis has only {terms}")
        return [index - first for index in self.kept[first:]]

    def _count(self, inputs: int) -> int:
        return len(self._others(inputs))

    def _names(self, inputs: int) -> list[str]:
        names = self.whole._names(inputs)
        return [names[index] for index in self._others(inputs)]

    def _columns(self, x: Array) -> Array:
        checks.size(len(x), self.whole.count(x.shape[1]))
        return self.whole._columns(x)[:, self._others(x.shape[1])]

    def frame(self, x: Array) -> Frame:
        checks.size(len(x), self.whole.count(x.shape[1]))
        return _SubsetFrame(self.whole.frame(x), list(self.kept))


@dataclass(frozen=True, eq=False)
class SelectionStep:
    """Terms are numbered by their places among the whole model's weights."""

    kept: tuple[int, ...]
    #: The term just added or dropped; None for the model that the search starts from.
    term: int | None
    #: For each term that was tried, the training cost: −log likelihood plus any penalty.
    costs: dict[int, float]
    trial: Trial


def forward_selection(
    fit: Fit, *, folds: Folds = None, test: Points = None, seed: int = 0
) -> Sweep[SelectionStep]:
    """From the constant alone to all of `fit`'s terms, greedily by the training cost.

    Validation tells where to stop. It is optimistic, as the order was chosen on all the points.
    """
    return _select(fit, True, folds, test, seed)


def backward_selection(
    fit: Fit, *, folds: Folds = None, test: Points = None, seed: int = 0
) -> Sweep[SelectionStep]:
    """The reverse: from all the terms down to one. It need not pass through the same models."""
    return _select(fit, False, folds, test, seed)


def _fit_subset(fit: Fit, terms: set[int]) -> Fit:
    basis, prior = Subset(fit.basis, tuple(terms)), fit.prior
    if prior is not None and np.ndim(prior.mean):
        chosen = [j in terms for j in np.flatnonzero(fit.penalized)]
        prior = changed(prior, mean=np.asarray(prior.mean)[chosen])
    return refit(fit, basis=basis, prior=prior)


def _cost(fit: Fit) -> float:
    penalty = fit.prior.penalty(fit.prior_weights[fit.penalized]).sum() if fit.prior else 0.0
    return float(penalty) - fit.log_likelihood


def _select(fit: Fit, forward: bool, folds: Folds, test: Points, seed: int) -> Sweep[SelectionStep]:
    terms, first = len(fit.weights), int(bool(fit.basis.intercept))
    if terms > MAX_CANDIDATES:
        raise ValueError(f"selection takes at most {MAX_CANDIDATES} terms, not {terms:,}")
    assigned = optional_folds(fit, folds, seed)

    def work() -> Iterator[SelectionStep | None]:
        kept = set(range(first if forward else terms))
        if kept:
            trial = yield from trial_steps(len(kept), _fit_subset(fit, kept), assigned, test)
            yield SelectionStep(tuple(sorted(kept)), None, {}, trial)
        while len(kept) != (terms if forward else 1):
            costs: dict[int, float] = {}
            best, term = fit, -1
            for j in (j for j in range(first, terms) if (j in kept) != forward):
                candidate = _fit_subset(fit, kept ^ {j})
                costs[j] = _cost(candidate)
                # Of terms that tie but for rounding, the earliest is added and the latest dropped.
                tie = term >= 0 and math.isclose(costs[j], costs[term], abs_tol=1e-9)
                if term < 0 or (not forward if tie else costs[j] < costs[term]):
                    best, term = candidate, j
                yield None
            kept ^= {term}
            trial = yield from trial_steps(len(kept), best, assigned, test)
            yield SelectionStep(tuple(sorted(kept)), term, costs, trial)

    return Sweep(work(), terms)
