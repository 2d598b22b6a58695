"""The Algebra view: the normal equations and their eigenvalues, in the student's numbers."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.equation import term_names
from app.lab.kinds import Array
from app.lab.notation import MAP, MLE, counted, number, term
from app.lab.picture import NO_OVERLAY, Dots, Line, Mark, Overlay, Picture, segments
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.views import projection, sweeping
from app.lab.views.least_squares import least_squares
from app.lab.views.matrices import matrix, shown, without_rounding
from app.lab.views.rulers import count_axis

# Past this ratio of singular values, the smallest of a matrix that we form ourselves is rounding.
TRUSTED = 1e12
SQUARABLE = 1e140


@dataclass(frozen=True)
class Solution:
    """The least-squares fit; where many tie, the one that the slider points at."""

    scene: Scene
    algebra: core.Diagnosis

    @cached_property
    def other(self) -> core.Fit | None:
        return next(iter(self.algebra.fit.tied(1)), None)

    def _slid(self, ours: Array, theirs: Array) -> Array:
        return ours + 2 * self.scene.state.equal_fit * (theirs - ours)

    @property
    def weights(self) -> Array:
        fit = self.algebra.fit
        return self._slid(fit.prior_weights, (self.other or fit).prior_weights)

    @property
    def squared_error(self) -> float:
        error, y = self.algebra.error, self.algebra.y
        return float(error @ error) if error @ error > 1e-26 * (y @ y) else 0.0

    @property
    def overlay(self) -> Overlay:
        if self.other is None or not self.scene.one_input:
            return NO_OVERLAY
        grid = self.scene.grid
        curve = self._slid(self.algebra.fit.predict(grid), self.other.predict(grid))
        return Overlay(over=[Line(grid, curve, "hand", width=3)])


def show(scene: Scene) -> Sheet:
    if not scene.fits:
        return sweeping.nothing_fitted(scene)
    algebra = core.Diagnosis(_least_squares(scene))
    if scene.state.algebra_picture == "projection":
        return replace(
            projection.show(scene, algebra), html=_footnote(scene, projection.key(algebra.rank))
        )
    seen = algebra.singular_values[: algebra.rank]
    if not ((seen > 1 / SQUARABLE) & (seen < SQUARABLE)).all():
        raise ValueError("AᵀA is beyond the range of double precision, so standardise the features")
    solution = Solution(scene, algebra)
    if scene.state.algebra_picture == "equations":
        return Sheet(
            _equations_caption(solution),
            html=_equations(solution) + _footnote(scene, _totals(solution)),
            overlay=solution.overlay,
        )
    lifted = _lifted(scene, algebra)
    return Sheet(
        _eigenvalues_caption(solution, lifted),
        [_spectrum(scene, algebra.eigenvalues, lifted)],
        _footnote(scene, _leverage(scene, algebra) or _totals(solution)),
        solution.overlay,
    )


def _least_squares(scene: Scene) -> core.Fit:
    ordinary = scene.mle if scene.state.noise == "gaussian" else None
    return ordinary or least_squares(scene.state)


def _footnote(scene: Scene, first: str = "") -> str:
    state = scene.state
    remarks = [
        first,
        "The columns of A are standardised." * state.standardize,
        "Each row of A and y is divided by its σ." * state.error_bars,
        "This is least squares, which is not the MLE under your noise."
        * (state.noise != "gaussian"),
    ]
    return f'<p class="footnote">{" ".join(filter(None, remarks))}</p>'


def _totals(solution: Solution) -> str:
    length = math.hypot(*solution.weights.tolist())
    return f"‖y − Aw‖² = {number(solution.squared_error)} and ‖w‖ = {number(length)}."


def _leverage(scene: Scene, algebra: core.Diagnosis) -> str:
    if (row := sweeping.marked_row(scene)) is None:
        return ""
    leverage = number(float(algebra.leverage[row]), 2)
    return f"This point has leverage {leverage}: its fitted value follows that share of its y."


def _singular(solution: Solution) -> str:
    algebra = solution.algebra
    zeros = counted(len(algebra.fit.weights) - algebra.rank, "zero eigenvalue")
    return (
        f"AᵀA has {zeros}, so many w solve AᵀAw\xa0=\xa0Aᵀy: "
        f"slide through {term('hand', 'some of them')}, and the squared error does not change."
    )


def _equations_caption(solution: Solution) -> str:
    if solution.other:
        return _singular(solution)
    fit = solution.algebra.fit
    whose = f"the {MLE}" if solution.scene.state.noise == "gaussian" else "least squares"
    return (
        f"A has a row for each point and a column for each term ({len(fit.y):,}\xa0×\xa0"
        f"{len(fit.weights)}), and {whose} is the one w that solves AᵀAw\xa0=\xa0Aᵀy."
    )


def _equations(solution: Solution) -> str:
    scene, algebra = solution.scene, solution.algebra
    names, marked = term_names(scene.state), sweeping.marked_row(scene)
    rows, terms = shown(len(algebra.y), 8, marked), shown(len(names), 5)
    sizes = np.abs(algebra.matrix)
    gram = without_rounding(algebra.gram, sizes.T @ sizes)
    moments = without_rounding(algebra.moments, np.abs(algebra.y) @ sizes)
    weights = solution.weights
    effects = np.abs(weights) * sizes.max(axis=0)
    weights = np.where((effects > 0) & (effects < 1e-13 * np.abs(algebra.y).max()), 0.0, weights)
    role = "hand" if solution.other else "mle" if scene.state.noise == "gaussian" else "data"
    data = (
        matrix("A", algebra.matrix, rows, shown(len(names), 6), names, marked),
        matrix("y", algebra.y, rows, marked=marked),
    )
    equation = (
        matrix("AᵀA", gram, terms, terms, names),
        matrix(term(role, "w"), weights, terms),
        "<span>=</span>",
        matrix("Aᵀy", moments, terms),
    )
    return "".join(f'<div class="matrices">{"".join(parts)}</div>' for parts in (data, equation))


def _lifted(scene: Scene, algebra: core.Diagnosis) -> Array | None:
    """The eigenvalues once ridge has added λ to the diagonal, for each penalised weight."""
    fit = scene.map
    if not (fit and fit.prior and fit.prior.power == 2 and scene.state.noise == "gaussian"):
        return None
    root = (1.0 if scene.state.error_bars else float(fit.scale)) / fit.prior.scale
    if not (root and fit.penalized.any()):
        return None
    if fit.penalized.all():
        return algebra.eigenvalues + root**2
    penalty = root * np.eye(len(fit.weights))[fit.penalized]
    stacked = np.concatenate([(algebra.eigenvectors * algebra.singular_values).T, penalty])
    values = np.linalg.svd(stacked, compute_uv=False)
    return values**2 if values[0] < TRUSTED * values[-1] else None


def _eigenvalues_caption(solution: Solution, lifted: Array | None) -> str:
    if solution.other:
        return _singular(solution)
    largest, smallest = (number(value) for value in solution.algebra.eigenvalues[[0, -1]].tolist())
    if len(solution.weights) == 1:
        return f"With one term, AᵀA is the single number {largest}, which is its eigenvalue."
    start = f"The eigenvalues of AᵀA run from {largest} down to {smallest}"
    if lifted is None:
        return f"{start}: the smaller one is, the more loosely the points hold that mix of weights."
    return f"{start}, and the {MAP}’s λ lifts the smallest to {number(float(lifted[-1]))}."


def _spectrum(scene: Scene, values: Array, lifted: Array | None) -> Panel:
    """Heights are powers of ten, above a floor that stands for exactly 0."""

    def powers() -> Axis:
        every = np.concatenate([values, values if lifted is None else lifted])
        logs = np.log10(every[every > 0]) if every.any() else np.zeros(1)
        low, high = math.floor(logs.min()), math.ceil(logs.max() + 0.1)
        step = (high - low) // 7 + 1
        ticks = [(p, number(10.0**p, 1).removeprefix("1×")) for p in range(low, high + 1, step)]
        floor = low - max(high - low, 1) / 7
        return Axis(
            floor - (high - floor) / 25,
            high,
            named=((floor, "0"), *ticks),
            meaning=lambda at: 0.0 if at <= floor else 10.0**at,
        )

    up = scene.steady("eigenvalue axis", None, powers)
    assert up.named is not None
    floor, order = up.named[0][0], np.arange(1, len(values) + 1)

    def heights(of: Array) -> Array:
        # Mid-drag, a value that sinks below the axis leaves it, and is not mistaken for 0.
        logs = np.log10(np.maximum(of, 1e-300))
        return np.where(
            of == 0, floor, np.where(logs < floor + up.span / 25, up.low - up.span, logs)
        )

    tops, size = heights(values), 11 if len(values) <= 30 else 6
    marks: list[Mark] = [Line(*segments(order, floor, order, tops), "muted", width=2, alpha=0.5)]
    title = f"Eigenvalues of {term('data', 'AᵀA')}"
    if lifted is not None:
        raised = heights(lifted)
        marks += [
            Line(*segments(order, tops, order, raised), "map", width=2),
            Dots(order, raised, "map", size + 4, name="With λ added"),
        ]
        title += f", and {term('map', 'with λ added')} for each penalised weight"
    zero = values == 0
    marks += [
        Dots(order[~zero], tops[~zero], "data", size, name="Eigenvalues"),
        Dots(order[zero], tops[zero], "hand", size + 2, shape="diamond", name="Zero eigenvalues"),
    ]
    across = count_axis(order.tolist(), "largest first")
    return Panel(title, Picture(across, up, marks, f"{counted(len(values), 'eigenvalue')} of AᵀA"))
