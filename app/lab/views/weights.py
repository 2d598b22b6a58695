"""Weight space: every place is a curve, and the likelihood, prior and posterior are hills on it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from html import escape

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.buttons import sends
from app.lab.kinds import Array
from app.lab.notation import MAP, MINUS, MLE, exact, number, superscript, term
from app.lab.picture import Dots, Handle, Label, Line, Mark, Picture, Pointer
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.state import Changes, State
from app.lab.views import by_hand, landscape
from app.lab.views.common import ZERO_SCALE, nothing_fitted, weight_name, weight_title
from app.lab.views.plane import Slice, Survey, Window, extents, followed, lean_of, survey
from core.variants import is_gaussian

LIKELIHOOD, PRIOR = term("mle", "likelihood"), term("prior", "prior")
POSTERIOR = term("map", "posterior")
SHARE = Axis(0, 1.16, "share of its own peak", named=((0, "0"), (0.5, "0.5"), (1, "1")))


def show(scene: Scene) -> Sheet:
    state, fit = scene.state, scene.fits.get(scene.leading)
    if fit is None or "map" in scene.refusals:
        return nothing_fitted(scene, "Draw a point to see which weights it makes likely.")
    if not np.all(fit.scale):
        return Sheet(ZERO_SCALE)
    subject = fit.basis, state.shown_weights or None
    which = _asked(state, fit) or scene.steady("pair", subject, lambda: _telling_pair(fit))
    cut = Slice(fit, which)
    found, window = scene.steady("plane", (fit.basis, which), lambda: _framed(state, cut))
    chosen = state.shown_weights == which or not state.shown_weights
    candidate = state.candidate if chosen and len(state.candidate) == len(which) else None
    if moved := scene.steady("surveyed fit", None, lambda: fit) is not fit:
        found = followed(found, cut, scene.mle)
    terrain = _terrain(fit, which, found, window, landscape.side_of(cut, moved))
    # The other peaks are not looked for mid-drag.
    peaks = found.posterior_peaks[: 1 if moved else None]
    marks = [*terrain.marks, *_marked_points(scene, cut, window)]
    marks += [*_lesser_peaks(scene, cut, peaks, window), *_estimates(scene, cut, window)]
    picture = _picture(scene, cut, window, marks, candidate)
    return Sheet(
        _caption(state, cut, len(peaks), terrain.touching)
        if candidate is None
        else _verdict(scene, cut, candidate),
        [Panel(_title(cut), picture)],
        _chooser(state, cut, candidate) + _footnote(scene, cut),
        by_hand.overlay(scene, cut, candidate),
    )


def _asked(state: State, fit: core.Fit) -> tuple[int, ...]:
    """The student's choice, if this basis has those weights."""
    asked = state.shown_weights
    usable = len(set(asked)) == len(asked) and all(j < len(fit.weights) for j in asked)
    return asked if usable else ()


def _telling_pair(fit: core.Fit) -> tuple[int, ...]:
    """Two weights that the prior acts on; a pinned one among them, to show a lasso's corner."""
    terms = len(fit.weights)
    if terms <= 2 or fit.prior is None:
        return tuple(range(min(terms, 2)))
    which = np.flatnonzero(fit.penalized)
    sizes = np.abs(fit.prior_weights[which] - np.asarray(fit.prior.mean))
    if sizes.any() and not sizes.all():
        return tuple(sorted(which[[sizes.argmax(), sizes.argmin()]].tolist()))
    return tuple(which[:2].tolist())


def _framed(state: State, cut: Slice) -> tuple[Survey, Window]:
    found, lean, also = survey(cut.fit, cut.which), lean_of(cut), []
    if cut.fit.prior and cut.penalized.any():
        also = [(np.where(cut.penalized, cut.fit.prior.mean, cut.origin)[None], 6.0)]
        also.append((landscape.prior_outline(cut), 3.0))
    labels = [weight_title(state, j) for j in cut.which]
    if lean:
        first, second = (weight_name(state, j) for j in cut.which)
        labels[0] = f"{first} {'+' if lean > 0 else MINUS} {exact(abs(lean))} {second}"
        if state.basis == "polynomial" and cut.whole and not state.other_inputs:
            labels[0] += f": the line’s height at x = {exact(lean)}"
    axes = [
        replace(Axis.around(ends, label, margin=0.04), most_ticks=6)
        for ends, label in zip(extents(cut, found, lean, also).T, labels, strict=True)
    ]
    return found, Window(axes[0], axes[1] if len(axes) == 2 else SHARE, lean)


@lru_cache(maxsize=1)
def _terrain(
    fit: core.Fit, which: tuple[int, ...], found: Survey, window: Window, side: int
) -> landscape.Terrain:
    """Remembered, since neither a hover nor a drag of the candidate changes it."""
    cut = Slice(fit, which)
    if len(which) == 1:
        return landscape.Terrain(list(landscape.profile(cut, found, window)))
    return landscape.relief(cut, found, window, side)


def _picture(
    scene: Scene, cut: Slice, window: Window, marks: list[Mark], candidate: Array | None
) -> Picture:
    def pull(state: State, pointer: Pointer) -> Changes:
        return by_hand.placed(cut, window.place(pointer.x, pointer.y)[: len(cut.which)])

    handles = []
    if candidate is not None:
        x, y, arrow = _on_screen(window, candidate, 0.0)
        if len(candidate) == 1:
            y = 0.05
            marks.append(Line([x, x], [0, 1], "hand", 2))
        marks += [
            Dots(x, y, "hand", 17, shape="square"),
            Dots(x, y, "paper", 5, shape="square"),
            _beside(window, x, y, f"yours{arrow}", "hand", rise=-19),
        ]
        handles.append(Handle(x, y, pull, name="Your weights"))
    names = " and ".join(weight_name(scene.state, j) for j in cut.which)
    description = f"The likelihood{', prior and posterior' * any(cut.penalized)} over {names}"
    return Picture(window.across, window.up, marks, description, handles, pull)


def _on_screen(window: Window, place: Array, height: float = 1.0) -> tuple[float, float, str]:
    """Where to mark a place: at the window's edge if it lies beyond, with an arrow towards it."""
    x, y = window.shown(*place) if len(place) == 2 else (place[0], height)
    inside = [
        float(value)
        if axis.low <= value <= axis.high
        else axis.value(0.5 + math.copysign(0.475, value - axis.low))
        for value, axis in ((x, window.across), (y, window.up))
    ]
    arrow = ("↙←↖", "↓ ↑", "↘→↗")[1 + int(np.sign(x - inside[0]))][1 + int(np.sign(y - inside[1]))]
    return inside[0], inside[1], f" {arrow}".rstrip()


def _beside(window: Window, x: float, y: float, text: str, role: str, rise: float) -> Label:
    """Above or below a mark, unless the edge is in the way."""
    u, v = float(window.across.fraction(x)), float(window.up.fraction(y))
    rise = abs(rise) if v < 0.08 else -abs(rise) if v > 0.92 else rise
    if abs(u - 0.5) < min(0.38, 0.5 - len(text) / 80):
        return Label(x, y, text, role, offset=(0, rise), bold=True)
    return Label(x, y, text, role, "left" if u < 0.5 else "right", (0, rise), bold=True)


def _estimates(scene: Scene, cut: Slice, window: Window) -> Iterator[Mark]:
    places = {
        role: _on_screen(window, fit.prior_weights[list(cut.which)])
        for role, fit in scene.fits.items()
    }
    highest = max(places, key=lambda role: places[role][1])
    for role, (x, y, arrow) in places.items():
        shadow = role != scene.leading and not cut.whole
        if shadow and len(cut.which) == 1:
            y = 0.0
        yield Dots(x, y, role, 12, hollow=shadow or bool(arrow))
        text = role.upper() + "’s shadow" * shadow + arrow
        yield _beside(window, x, y, text, role, 16 if role == highest else -16)


def _lesser_peaks(scene: Scene, cut: Slice, peaks: Array, window: Window) -> Iterator[Mark]:
    for rank, change in enumerate(peaks[1:]):
        place, top = cut.origin + change, sum(cut.at(cut.origin + peaks[0]))
        x, y, _ = _on_screen(window, place, math.exp(min(sum(cut.at(place)) - top, 0)))
        yield Dots(x, y, scene.leading, 11, shape="diamond")
        if not rank:
            yield replace(_beside(window, x, y, "lower peak", scene.leading, 16), bold=False)


def _marked_points(scene: Scene, cut: Slice, window: Window) -> Iterator[Mark]:
    """A point of the data is a line here: all the weights whose curve passes through it."""
    for point in {scene.focus.hovered, scene.focus.selected} - {None}:
        for row in np.flatnonzero(scene.training == point):
            slopes, residual = cut.plane.columns[row], cut.plane.residuals[row]
            left, bottom = window.shown(*np.append(cut.origin, 0)[:2])
            corner = np.array([window.across.low, window.up.low])
            spans = np.array([window.across.span, window.up.span])
            # In fractions of the window the line is normal·(place − middle) = offset.
            slopes = np.array([slopes[0], slopes[1] - window.lean * slopes[0]])
            normal = slopes * spans
            if not (size := math.hypot(*normal)):
                continue
            offset = (residual - slopes @ (corner + spans / 2 - [left, bottom])) / size
            nearest = 0.5 + offset * normal / size
            ends = nearest + np.outer([-1, 1], [-normal[1], normal[0]]) / size
            xs, ys = (corner + ends * spans).T
            yield Line(xs, ys, "hand", 1.6, dash=(5, 3))
            x, y = (
                corner
                + (0.36 * ends[ends[:, 1].argmax()] + 0.64 * nearest).clip(0.03, 0.97) * spans
            )
            beyond = (np.abs(nearest - 0.5) > 0.5).any()
            text = "the point’s curves lie beyond" if beyond else "curves through the point"
            yield replace(_beside(window, x, y, text, "hand", 0), bold=False)


def _title(cut: Slice) -> str:
    hills = f"{LIKELIHOOD} × {PRIOR} ∝ {POSTERIOR}" if cut.penalized.any() else f"The {LIKELIHOOD}"
    if len(cut.which) == 1:
        return hills
    return f"{hills}; rings at 61%, 14% and 1% of each peak"


def _caption(state: State, cut: Slice, peaks: int, touching: bool) -> str:
    prior = cut.fit.prior
    best, hill = (MAP, POSTERIOR) if prior else (MLE, LIKELIHOOD)
    if not cut.plane.is_proper:
        return (
            f"The points do not determine these weights, so the {hill} is a level ridge and the "
            f"{best} is one of many equally good places along it."
        )
    if peaks > 1:
        return (
            f"Heavy tails give the {hill} more than one peak, each a curve that trusts some points "
            "and gives up on others, so an optimiser that only climbs can stop on a lower one."
        )
    if prior is None or not cut.penalized.any():
        return (
            f"Every place here is a curve, and the {best} is at the top of the {LIKELIHOOD}"
            + (", since the constant’s prior is flat" if prior else "")
            + ": press anywhere to try one by hand."
        )
    pinned = np.array(cut.which)[cut.penalized & (cut.origin == prior.mean)].tolist()
    if prior.power == 1 and pinned:
        names = " and ".join(weight_name(state, j) for j in pinned)
        corner = (
            "a corner"
            if len(cut.which) == 2 == cut.penalized.sum() > len(pinned)
            else "the sharp top"
        )
        return (
            f"The {MAP} is caught on {corner} of the {PRIOR}, where {names} "
            f"{'is' if len(pinned) == 1 else 'are'} exactly {exact(state.prior_mean)}: "
            f"the {LIKELIHOOD} does not rise steeply enough to pull it off."
        )
    if len(cut.which) == 1:
        return (
            f"The {MAP} is the top of the {POSTERIOR}: the best compromise between what the "
            f"{PRIOR} expects of this weight and what the {LIKELIHOOD} asks for."
        )
    if not touching:
        return (
            f"The {PRIOR} pulls only gently on these two weights: moving them alone from the {MAP} "
            f"could raise the {LIKELIHOOD} by about 10% at most."
        )
    return (
        f"The {MAP} is where the bold contours of the {LIKELIHOOD} and the {PRIOR} just touch: "
        "no move can please one without costing the other."
    )


def _times(log_ratio: float) -> str:
    if log_ratio < 200:
        return number(math.exp(log_ratio), 3, trim=True)
    power = log_ratio / math.log(10)
    return f"10{superscript(round(power))}" if power < 1e6 else f"10^({number(power)})"


def _verdict(scene: Scene, cut: Slice, candidate: Array) -> str:
    fit = cut.fit
    best, hill = (MAP, POSTERIOR) if fit.prior else (MLE, LIKELIHOOD)
    gap = sum(cut.at(cut.origin)) - sum(cut.at(candidate))
    yours, theirs = (r / fit.scale for r in (cut.residuals(candidate), fit.residuals))
    if is_gaussian(fit.noise):
        name = "squared error Σ(r/σᵢ)²" if scene.state.error_bars else "squared error"
        unit = 1.0 if scene.state.error_bars else float(fit.scale) ** 2
        costs = [unit * float(z @ z) for z in (yours, theirs)]
    else:
        name, costs = "loss", [float(fit.noise.loss(z).sum()) for z in (yours, theirs)]
    told = (
        f"{term('hand', 'Your curve')} has a {name} of {term('hand', number(costs[0]))} against "
        f"the {best}’s {number(costs[1])}, and its {hill} is "
    )
    if abs(gap) < math.log(1.01):
        return f"{told}within 1% of the {best}’s."
    return f"{told}{term('hand', _times(abs(gap)))} times {'lower' if gap > 0 else 'higher'}."


def _setter(html: str, label: str, values: Changes, enabled: bool = True) -> str:
    event = sends("set", values={"candidate": [], **values})
    named = f'title="{label}" aria-label="{label}"{" disabled" * (not enabled)}'
    return f'<button type="button" {event} {named}>{html}</button>'


def _chooser(state: State, cut: Slice, candidate: Array | None) -> str:
    """Steps each axis through the weights. Up has one more stop, for no second weight."""
    terms, (first, *rest) = len(cut.fit.weights), cut.which
    across = [(j, *rest) for j in range(terms) if j not in rest]
    if terms == 2:
        across = [(0, 1), (1, 0)] if rest else [(0,), (1,)]
    up = [(first,), *((first, j) for j in range(terms) if j != first)]
    groups = []
    for axis, stops, shown in (("Across", across, [first]), ("Up", up, rest)):
        at = stops.index(cut.which)
        back, on = (
            _setter(
                sign,
                f"{axis}: {word} weight",
                {"shown_weights": stops[(at + step) % len(stops)]},
                len(stops) > 1,
            )
            for sign, word, step in (("‹", "previous", -1), ("›", "next", 1))
        )
        name = weight_name(state, shown[0]) if shown else "none"
        groups.append(f'<span class="stepper">{axis} {back}<b>{escape(name)}</b>{on}</span>')
    remove = _setter(
        "Remove yours", "Remove yours: the curve fitted by hand", {}, candidate is not None
    )
    return f'<div class="weight-chooser">{"".join(groups)}{remove}</div>'


def _footnote(scene: Scene, cut: Slice) -> str:
    """How everything that is not on an axis is treated."""
    state, others = scene.state, len(cut.fit.weights) - len(cut.which)
    best = MAP if cut.fit.prior else MLE
    told = []
    if others:
        held = "weight is" if others == 1 else f"{others} weights are"
        told.append(f"A slice: the other {held} held at the {best}’s.")
        told += [f"The {MLE} need not lie in it."] * (cut.fit.prior is not None)
    if state.sigma is None and not state.error_bars:
        told.append(f"σ is held at the {best}’s {number(float(cut.fit.scale))}.")
    told += ["Weights are standardised."] * state.standardize
    told += ["Drag ■ here or on the data plot to fit by hand."] * (
        len(told) < 3 and scene.one_input
    )
    return f'<p class="footnote">{" ".join(told)}</p>'
