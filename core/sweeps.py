"""One model fitted many ways: by degree, by the prior's scale, by the number of points."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.bases import Basis, Polynomial
from core.checks import Indices
from core.priors import equivalent_lambda
from core.result import Fit
from core.validation import CrossValidation, Score, assign_folds, score, validation_steps
from core.variants import changed, refit

__all__ = ["Sweep", "Trial", "basis_sweep", "degree_sweep", "regularization_path", "size_sweep"]

type Folds = int | ArrayLike | None
#: New points as (x, y), or (x, y, scale) where the fit has one σ per point.
type Points = tuple[ArrayLike, ArrayLike] | tuple[ArrayLike, ArrayLike, ArrayLike] | None


class Sweep[T]:
    """Long work that is done only on demand. Iterate over it, or `advance` it between frames."""

    def __init__(self, work: Iterator[T | None], total: int) -> None:
        self._work = work
        #: The results so far, and how many there will be.
        self.results: list[T] = []
        self.total = total

    @property
    def done(self) -> bool:
        return len(self.results) == self.total

    @property
    def progress(self) -> float:
        return len(self.results) / self.total if self.total else 1.0

    def advance(self) -> bool:
        """Do about one fit's work, which may add a result. Returns whether any work is left."""
        if not self.done:
            try:
                result = next(self._work)
            except StopIteration:
                raise ValueError("this sweep has already failed; start a new one") from None
            if result is not None:
                self.results.append(result)
        return not self.done

    def __iter__(self) -> Iterator[T]:
        for index in range(self.total):
            while len(self.results) <= index:
                self.advance()
            yield self.results[index]

    def last(self) -> T:
        """Finish the work, and return the final result."""
        return list(self)[-1]


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit of a sweep. Choose by `validation`; `test` is for the verdict only."""

    #: What was varied: the degree, γ, the number of terms, or the number of points.
    value: float
    fit: Fit
    train: Score
    validation: CrossValidation | None
    test: Score | None

    @property
    def lam(self) -> float | None:
        """The λ of this fit, for the pairs that have one."""
        return equivalent_lambda(self.fit.noise, self.fit.prior, self.fit.scale)


def trial_steps(
    value: float, fit: Fit, folds: Indices | None, test: Points
) -> Generator[None, None, Trial]:
    validation = None if folds is None else (yield from validation_steps(fit, folds))
    return Trial(value, fit, score(fit), validation, None if test is None else score(fit, *test))


def optional_folds(fit: Fit, folds: Folds, seed: int) -> Indices | None:
    return None if folds is None else assign_folds(len(fit.y), folds, seed)


def _sweep(
    fit: Fit, variants: Sequence[tuple[float, dict[str, Any]]], folds: Indices | None, test: Points
) -> Sweep[Trial]:
    def work() -> Iterator[Trial | None]:
        for value, changes in variants:
            trial = yield from trial_steps(value, refit(fit, **changes), folds, test)
            yield trial

    return Sweep(work(), len(variants))


def degree_sweep(
    fit: Fit, degrees: Iterable[int], *, folds: Folds = None, test: Points = None, seed: int = 0
) -> Sweep[Trial]:
    """`fit`'s noise and prior with a polynomial of each degree. All use the same `folds`."""
    bases = [Polynomial(degree, fit.basis.intercept) for degree in degrees]
    variants = [(basis.degree, {"basis": basis}) for basis in bases]
    return _sweep(fit, variants, optional_folds(fit, folds, seed), test)


def basis_sweep(
    fit: Fit, bases: Iterable[Basis], *, folds: Folds = None, test: Points = None, seed: int = 0
) -> Sweep[Trial]:
    """The same for any bases. Each trial's value is its number of terms."""
    inputs = checks.table(fit.x).shape[1]
    variants = [(basis.count(inputs), {"basis": basis}) for basis in bases]
    return _sweep(fit, variants, optional_folds(fit, folds, seed), test)


def regularization_path(
    fit: Fit, scales: ArrayLike, *, folds: Folds = None, test: Points = None, seed: int = 0
) -> Sweep[Trial]:
    """`fit`'s model with each of the prior's `scales` γ, for any noise model and prior."""
    if fit.prior is None:
        raise ValueError("a regularisation path needs a fit with a prior")
    gammas = checks.finite("the prior scales", scales).ravel().tolist()
    variants = [(gamma, {"prior": changed(fit.prior, scale=gamma)}) for gamma in gammas]
    return _sweep(fit, variants, optional_folds(fit, folds, seed), test)


def size_sweep(fit: Fit, sizes: Iterable[int], *, test: Points = None) -> Sweep[Trial]:
    """`fit`'s model on its first n points, for each n. A consistent estimate settles as n grows."""
    counts, rows = [checks.whole("a size", size) for size in sizes], np.arange(len(fit.y))
    if not all(1 <= count <= len(rows) for count in counts):
        raise ValueError(f"each size must lie between 1 and the fit's {len(rows)} points")
    return _sweep(fit, [(count, {"rows": rows[:count]}) for count in counts], None, test)
