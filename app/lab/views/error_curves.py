"""Training, cross-validated and test error against the size of the basis, and against λ."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import core
from app.lab import model
from app.lab.axes import Axis
from app.lab.buttons import button
from app.lab.kinds import Whole
from app.lab.notation import counted, number, term
from app.lab.picture import Dots, Label, Line, Mark, Picture, Pointer, Pull
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.state import CONTROLS, Changes, State
from app.lab.sweep import Sweep
from app.lab.views import sweeping
from app.lab.views.errors import Errors, Judge
from app.lab.views.rulers import count_axis, log_axis
from app.lab.views.strength import Strength

# For each basis: the setting that makes it larger, its axis, and how a value of it is told.
SIZES: dict[str, tuple[str, str, Callable[[int], str]]] = {
    "polynomial": ("degree", "degree Q", "degree\xa0{}".format),
    "radial": ("bumps", "radial functions", partial(counted, noun="function")),
    "fourier": ("harmonics", "harmonics", partial(counted, noun="harmonic")),
}
PENALTIES = 25
# Errors this many times above or below the best on unseen points leave the picture.
ABOVE, BELOW = 300, 100


def _bases(state: State, setting: str) -> dict[int, core.Basis]:
    kind, bases = CONTROLS[setting].kind, {}
    assert isinstance(kind, Whole)
    for size in range(max(kind.low, not state.intercept), kind.high + 1):
        try:
            bases[int(size)] = model.basis_of(state.changed({setting: int(size)}))
        except ValueError:
            break
    return bases


def by_size(scene: Scene) -> Sheet:
    state, judge = scene.state, Judge(scene)
    if state.basis not in SIZES:
        return Sheet("Typed terms have no degree to vary: choose another basis, or try Penalty.")
    setting, label, told = SIZES[state.basis]
    family = (state.basis, state.intercept, state.width, state.period)
    family_key = family, state.first_center, state.last_center
    sizes = scene.steady("error sizes", family[:2], lambda: list(_bases(state, setting)))

    def steps() -> Iterator[Errors | None]:
        for size, basis in _bases(state, setting).items():
            for role, fit in scene.fits.items():
                work = partial(core.basis_sweep, fit, [basis], folds=judge.folds)
                yield (yield from judge.trial(role, size, work))

    def pull(_: State, pointer: Pointer) -> Changes:
        return {setting: min(max(round(pointer.x), sizes[0]), sizes[-1])}

    fit = scene.fits[scene.leading]
    priors = tuple(each.prior for each in scene.fits.values())
    key = sweeping.points_key(fit), judge.key, family_key, priors
    sweep = scene.sweep("errors by size", key, steps)
    now, up = getattr(state, setting), _error_axis(judge, sweep, "size")
    panels = []
    for role in scene.fits:
        across = count_axis(sizes, label if role == scene.leading else "")
        panels.append(_panel(judge, sweep, role, now, across, up, pull))
    bests = {role: told(round(at)) for role in scene.fits if (at := _best(sweep, role)) is not None}
    choice = " and ".join(f"{best} for the {term(r, r.upper())}" for r, best in bests.items())
    total = len(sizes) * len(scene.fits)
    return Sheet(
        _caption(judge, sweep, choice),
        panels,
        _footer(judge),
        progress=sweeping.progress(sweep, total),
    )


def by_penalty(scene: Scene) -> Sheet:
    if scene.state.prior == "none":
        return sweeping.needs_prior("With no prior there is no penalty to vary.")
    if (fit := scene.map) is None:
        return sweeping.nothing_fitted(scene)
    judge, strength = Judge(scene), Strength(scene, fit)

    def steps() -> Iterator[Errors | None]:
        for gamma in strength.gammas(PENALTIES).tolist():
            work = partial(core.regularization_path, fit, [gamma], folds=judge.folds)
            yield (yield from judge.trial("map", strength.at(gamma), work))

    sweep = scene.sweep("errors by penalty", (strength.key, judge.key), steps)
    up = _error_axis(judge, sweep, "penalty")
    panel = _panel(judge, sweep, "map", strength.now, strength.axis(), up, strength.pull)
    best = _best(sweep, "map")
    choice = (
        ""
        if best is None
        else f"{strength.told(best)} (yours is {number(strength.now, 2, trim=True)})"
    )
    return Sheet(
        _caption(judge, sweep, choice),
        [panel],
        _footer(judge),
        progress=sweeping.progress(sweep, PENALTIES),
    )


def _best(sweep: Sweep[Errors], role: str) -> float | None:
    """By cross-validation, never by the test points. Of equals, the simplest model."""
    rows = [row for row in sweep.found if row.role == role and not math.isnan(row.validation)]
    if not (rows and sweep.done):
        return None
    least = min(row.validation for row in rows)
    return next(row.at for row in rows if row.validation <= least + 1e-9 * abs(least))


def _caption(judge: Judge, sweep: Sweep[Errors], choice: str) -> str:
    if sweep.stale:
        return sweeping.CATCHING_UP
    if not sweep.done:
        return f"Each model is being fitted, and scored by its {judge.name}."
    if judge.folds is None:
        return "Cross-validation needs at least two fitted points."
    if not choice:
        return f"No model here has a cross-validated {judge.name}; if σ̂ is 0, set σ yourself."
    return f"Of those tried, cross-validation prefers {choice}; click the picture to go there."


def _footer(judge: Judge) -> str:
    folds = f"{judge.folds}-fold cross-validation. " if judge.folds else ""
    if judge.test:
        test = f"{counted(len(judge.test[1]), 'test point')}, for the verdict only."
    else:
        test = button("Hold out 20% as a test", "hold-share", share=0.2) if judge.folds else ""
    return f'<p class="small-print">{folds}{test}</p>'


def _error_axis(judge: Judge, sweep: Sweep[Errors], purpose: str) -> Axis:
    def compute() -> Axis:
        table = np.array([row[2:] for row in sweep.found]).reshape(-1, 3)
        known = table[np.isfinite(table)]
        if judge.power is None:
            # Log-loss is a logarithm already, and may be negative.
            unseen = table[:, 1:][np.isfinite(table[:, 1:])]
            ceiling = unseen.min() + 8 if unseen.size else np.inf
            return replace(Axis.around(np.minimum(known, ceiling)), most_ticks=5)
        if not (positive := known[known > 0]).size:
            return Axis(-0.1, 1, named=((0, "0"),))
        bests = [column[column > 0].min() for column in table.T[1:] if (column > 0).any()]
        bests = bests or [positive.max()]
        low, high = min(bests) / BELOW, max(bests) * ABOVE
        return log_axis(max(positive.min(), low), min(positive.max(), high))

    return judge.scene.steady(f"error axis by {purpose}", judge.name, compute)


def _panel(
    judge: Judge, sweep: Sweep[Errors], role: str, now: float, across: Axis, up: Axis, pull: Pull
) -> Panel:
    rows = [row for row in sweep.found if row.role == role]
    at, *columns = np.array([row[1:] for row in rows]).reshape(-1, 4).T
    alpha = sweeping.STALE if sweep.stale else 1.0
    marks: list[Mark] = [
        Line([now] * 2, [up.low, up.high], "muted", width=9, alpha=0.16, name="Your model")
    ]
    lines = (
        Line(at, columns[0], "data", 1.6, alpha, dash=(2, 3), name="Training"),
        Line(at, columns[1], role, 2.8, alpha, dash=(), name="Cross-validated"),
        Line(at, columns[2], "test", 1.8, alpha, dash=(7, 4), name="Test"),
    )
    marks += [line for line in lines if not np.isnan(np.asarray(line.y)).all()]
    marks.append(Dots(at, columns[1], role, 6, alpha))
    if (best := _best(sweep, role)) is not None:
        least = columns[1][at == best][0]
        marks.append(Dots([best], [least], role, 14, hollow=True, name="Best"))
    marks += _live(judge, role, now, across, up)
    series = [term("data", "┈\xa0training"), term(role, "━\xa0cross-validated")]
    series += [term("test", "╌\xa0test")] * bool(judge.test)
    title = f"{term(role, role.upper())}’s {judge.name}: {' · '.join(series)}"
    description = f"The {role.upper()}’s {judge.name}, for {counted(len(rows), 'model')}"
    return Panel(title, Picture(across, up, marks, description, surface=pull))


def _live(judge: Judge, role: str, now: float, across: Axis, up: Axis) -> Sequence[Mark]:
    """The errors of the fit on the plot, which keep up with a drag, and of the marked point."""
    scene = judge.scene
    fit = scene.fits[role]
    marks: list[Mark] = [
        Dots([now], [judge.of(core.score(fit))], "data", 10, name="Training error now")
    ]
    if judge.test:
        marks.append(
            Dots(
                [now],
                [judge.on(fit, judge.test)],
                "test",
                13,
                shape="diamond",
                name="Test error now",
            )
        )
    index = sweeping.marked_point(scene)
    if index is not None and not math.isnan(error := judge.on_point(fit, index)):
        height = min(max(error, up.value(0.06)), up.value(0.85))
        text, left = f"this point: {number(error, 2)}", across.fraction(now) > 0.5
        marks += [
            Dots([now], [error], "hand", 6, index=np.array([index])),
            Label(
                now, height, text, "hand", "right" if left else "left", (-12 if left else 12, 12)
            ),
        ]
    return marks
