"""The part of an exported script that finds the weights, once it has the design matrix A.

Each model gets the plainest method that is exact for it: least squares, a linear programme or
scikit-learn's lasso. The rest repeat weighted least squares, which never goes uphill.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import core
from app.lab.state import State

_ROUNDS = 2000


def literal(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True)
class Solver:
    state: State
    fit: core.Fit

    @property
    def _first(self) -> int:
        """The first weight that the prior acts on."""
        return int(self.state.intercept and not self.state.prior_on_constant)

    @property
    def _power(self) -> float | None:
        """The prior's q, or None where it acts on nothing."""
        if self.fit.prior is None or self._first == len(self.fit.weights):
            return None
        return self.fit.prior.power

    @property
    def _df(self) -> float | None:
        return {"student": self.state.df, "cauchy": 1.0}.get(self.state.noise)

    @property
    def _collapsed(self) -> bool:
        """Whether the lab shows the limit σ → 0."""
        return not np.all(self.fit.scale)

    @property
    def _estimated(self) -> bool:
        return self.state.sigma is None and not self.state.error_bars and not self._collapsed

    @property
    def _method(self) -> str:
        if self.state.noise == "laplace" and self._power in (None, 1):
            return "linear programme"
        if self._power == 1 and self.state.noise != "laplace" and not self._collapsed:
            return "lasso"
        dependent = any(note.kind == "not_unique" for note in self.fit.notes)
        return "shortest" if dependent and self._power is None else "least squares"

    @property
    def _reweights_points(self) -> bool:
        return self.state.noise != "gaussian" and self._method != "linear programme"

    @property
    def _reweights_prior(self) -> bool:
        return self._power not in (None, 2) and self._method == "least squares"

    @property
    def _scaled(self) -> bool:
        """Without a prior, standardising changes only which of many tied fits is taken."""
        return self.state.standardize and (self._power is not None or self._method == "shortest")

    @property
    def imports(self) -> list[str]:
        return {
            "linear programme": ["from scipy.optimize import linprog"],
            "lasso": ["from sklearn.linear_model import Lasso"],
        }.get(self._method, [])

    def blocks(self) -> list[Iterator[str]]:
        return [self._standardising(), self._scales(), self._solve(), self._rounds(), self._end()]

    def _standardising(self) -> Iterator[str]:
        if not self._scaled:
            return
        yield "# The prior acts on standardised columns. One that does not vary is not scaled."
        yield "spread = np.where(np.ptp(A, axis=0) > 0, A.std(axis=0), 1)"
        if self.state.intercept:
            yield "centre = np.r_[0, A[:, 1:].mean(axis=0)]"
        yield f"A = {'(A - centre)' if self.state.intercept else 'A'} / spread"

    def _scales(self) -> Iterator[str]:
        state = self.state
        if self._collapsed:
            tiny = 1e-7 * (float(self.fit.y.std()) or 1.0)
            yield f"sigma = {tiny:.1g}  # The lab shows the limit as this goes to 0."
        elif self._estimated:
            yield f"sigma = {float(self.fit.scale):.2g}  # Only a start: it is estimated below."
        elif not state.error_bars:
            yield f"sigma = {literal(state.sigma or 0)}  # The scale of the noise."
        if self._power is not None:
            yield f"gamma, mean = {literal(state.gamma)}, {literal(state.prior_mean)}  # The prior."
            flat = "  # The constant has a flat prior." * self._first
            yield f"P = np.eye(A.shape[1]){'[1:]' * self._first}{flat}"
        if self._df:
            yield f"df = {literal(self._df)}"

    def _solve(self) -> Iterator[str]:
        method, prior = self._method, self._power is not None
        power = "|r/s|" if method == "linear programme" else "(r/s)²/2"
        penalty = "(w - mean)²/2g²" if method == "least squares" else "|w - mean|/g"
        yield f"def solve(s{', g' * prior}):"
        yield f'    """Minimises the sum of {power}{f", plus that of {penalty}" * prior}."""'
        yield "    s = s * np.ones_like(y)"
        body = {"lasso": self._lasso, "shortest": self._shortest}.get(method, self._stacked)
        yield from (f"    {line}" for line in body())

    def _stacked(self) -> Iterator[str]:
        yield "B, b = A / s[:, None], y / s"
        if self._power is not None:
            yield "# Each penalised weight is one more observation, whose value is the mean."
            yield "g = g * np.ones(len(P))"
            yield "B, b = np.vstack([B, P / g[:, None]]), np.r_[b, mean / g]"
        if self._method == "linear programme":
            yield "size = np.abs(B).max(axis=0) + 1e-300"
            yield "dual = linprog(-b, A_eq=(B / size).T, b_eq=np.zeros(len(size)), bounds=(-1, 1))"
            yield "return -dual.eqlin.marginals / size"
        else:
            yield "Q, R = np.linalg.qr(B)"
            yield "return np.linalg.solve(R, Q.T @ b)"

    def _shortest(self) -> Iterator[str]:
        yield "# Of the fits that tie, this is the one with the smallest weights."
        if not self.state.intercept:
            yield "return np.linalg.lstsq(A / s[:, None], y / s, rcond=1e-13)[0]"
            return
        yield "row, level = np.average(A[:, 1:], 0, s**-2), np.average(y, 0, s**-2)"
        yield "B = np.column_stack([np.ones_like(y), A[:, 1:] - row]) / s[:, None]"
        yield "w = np.linalg.lstsq(B, (y - level) / s, rcond=1e-13)[0][1:]"
        yield "return np.r_[level - row @ w, w]"

    def _lasso(self) -> Iterator[str]:
        flat = bool(self._first)
        yield f"X, weight = A{'[:, 1:]' * flat}, s**-2"
        yield "alpha = 1 / (g * weight.sum())"
        yield f"lasso = Lasso(alpha, fit_intercept={flat}, tol=1e-12, max_iter=1_000_000)"
        yield "lasso.fit(X, y - mean * X.sum(axis=1), weight)"
        yield f"return {'np.r_[lasso.intercept_, {}]' if flat else '{}'}".format(
            "lasso.coef_ + mean"
        )

    def _start(self) -> str:
        """The lab's weights, to just enough digits to stay on the same maximum."""
        fit = self.fit
        weights = fit.prior_weights if self._scaled else fit.weights
        design = fit.features(fit.x) if self._scaled else fit.basis.design(fit.x)
        for digits in range(3, 18):
            rough = [float(f"{w:.{digits}g}") for w in weights]
            if (np.abs(design @ (rough - weights)) <= 0.02 * fit.scale).all():
                break
        return f"np.array([{', '.join(map(literal, rough))}], float)"

    def _rounds(self) -> Iterator[str]:
        prior = ", gamma" * (self._power is not None)
        reweights = self._reweights_points or self._reweights_prior
        if self._df:
            yield "# Heavy tails allow several maxima. Start near the best that the lab found."
        yield f"w = {self._start() if self._df else f'solve(sigma{prior})'}"
        if not (reweights or (self._estimated and prior)):
            yield from self._new_sigma()
            return
        kinked = self._reweights_prior or (self._reweights_points and not self._df)
        if kinked:
            yield f"for floor in np.geomspace(0.1, 1e-9, {_ROUNDS}):  # It rounds off the kinks."
            yield from (f"    {line}" for line in self._round())
            return
        watched = "np.r_[w, sigma]" if self._estimated else "w"
        yield f"for _ in range({_ROUNDS}):"
        yield f"    before = {watched}"
        yield from (f"    {line}" for line in self._round())
        yield f"    if np.allclose({watched}, before, rtol=1e-10, atol=0):"
        yield "        break"

    def _round(self) -> Iterator[str]:
        scales = ["sigma", *["gamma"] * (self._power is not None)]
        if self._reweights_points:
            scales[0] = "s"
            yield "z = (y - A @ w) / sigma"
            wider = "(df + z**2) / (df + 1)" if self._df else "np.abs(z) + floor"
            yield f"s = sigma * np.sqrt({wider})  # A far point counts as a less certain one."
        if self._reweights_prior:
            scales[1] = "g"
            power = literal(self._power or 0)
            yield f"g = gamma * (np.abs(P @ w - mean) / gamma + floor) ** (1 - {power} / 2)"
        yield f"w = solve({', '.join(scales)})"
        yield from self._new_sigma()

    def _new_sigma(self) -> Iterator[str]:
        if not self._estimated:
            return
        if self._df:
            yield "sigma *= np.sqrt(np.mean(((y - A @ w) / s) ** 2))"
        elif self.state.noise == "laplace":
            yield "sigma = np.mean(np.abs(y - A @ w))"
        else:
            yield "sigma = np.sqrt(np.mean((y - A @ w) ** 2))"

    def _end(self) -> Iterator[str]:
        yield "fitted = A @ w"
        if self._scaled:
            yield 'print("standardised weights:", w)'
            yield "w = w / spread"
            if self.state.intercept:
                yield "w[0] -= centre @ w"
        yield 'print("weights:", w)'
        if self._estimated:
            yield 'print("sigma:", sigma)'
