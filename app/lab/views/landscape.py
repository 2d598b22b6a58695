"""The pictures of weight space: contours over two weights, or curves over one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.lab.kinds import Array
from app.lab.picture import Area, Label, Line, Mark
from app.lab.views.common import between
from app.lab.views.contours import contours
from app.lab.views.plane import Slice, Survey, Window, nodes
from core.variants import is_gaussian

# How far the log-density has fallen at each ring. A Gaussian does so at 1, 2 and 3 SDs.
DROPS = (0.5, 2.0, 4.5)
# Further rings of the likelihood, to show its shape between its peak and a distant MAP.
FAR_DROPS = (12.5, 32.0)
# A MAP whose log-likelihood is this near the top has no contour to speak of.
NEAR_THE_TOP = 0.1
# Nodes times points that one grid may cost: mid-drag, and at rest.
QUICK_WORK, RESTING_WORK = 160_000, 1_500_000
NAMES = {"mle": "Likelihood", "prior": "Prior", "map": "Posterior"}
_TURN = np.linspace(0, 2 * np.pi, 65)
CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)]).round(15)


class Terrain(NamedTuple):
    marks: list[Mark]
    # Whether the likelihood's contour through the MAP is wide enough to be drawn.
    touching: bool = False


def side_of(cut: Slice, dragging: bool) -> int:
    """How many nodes a side of the grid can afford."""
    most = 44 if dragging else 110
    if is_gaussian(cut.fit.noise):
        return most
    work = QUICK_WORK if dragging else RESTING_WORK
    return int(np.clip(np.sqrt(work / len(cut.fit.y)), 20 if dragging else 36, most))


def _foci(found: Survey, penalized: bool) -> tuple[Array, Array]:
    """Every peak, and the widths that belong to it."""
    groups = [(found.posterior_peaks, found.posterior_widths)]
    groups += [(found.likelihood_peaks, found.likelihood_widths)] * penalized
    widths = [np.broadcast_to(width, peaks.shape) for peaks, width in groups]
    return np.concatenate([peaks for peaks, _ in groups]), np.concatenate(widths)


def relief(cut: Slice, found: Survey, window: Window, side: int) -> Terrain:
    """Contours, on a grid that leans with the likelihood's ridge so that a thin one stays whole."""
    penalized = bool(cut.penalized.any())
    peaks, widths = _foci(found, penalized)
    across, up = window.across, window.up
    left, bottom = window.shown(*cut.origin)
    # An upright grid keeps the creases of a Laplace prior sharp, so it leans only where it must.
    thin = abs(found.shear) * found.posterior_widths[1] > 2 * found.posterior_widths[0]
    shear = found.shear if thin else 0.0
    ends = np.array([-0.02, 1.02])
    twos = up.low + ends * up.span - bottom
    ones = (across.low + ends * across.span - left)[:, None] - (shear + window.lean) * twos
    firsts = peaks[:, 0] - shear * peaks[:, 1]
    one = nodes(
        min(ones.min(), firsts.min()), max(ones.max(), firsts.max()), firsts, widths[:, 0], side
    )
    two = nodes(
        min(twos[0], peaks[:, 1].min()),
        max(twos[1], peaks[:, 1].max()),
        peaks[:, 1],
        widths[:, 1],
        side,
    )
    likelihood, prior = cut.heights(one, two, shear)
    x = left + one[:, None] + (shear + window.lean) * two
    y = np.broadcast_to(bottom + two, x.shape)

    def rings(heights: Array, drops: list[float]) -> list[Array]:
        # The root of the drop is a cone under a Gaussian, which straight lines interpolate well.
        return contours(x, y, np.sqrt(heights.max() - heights), np.sqrt(drops).tolist())

    drops = [*DROPS, *_lesser_drops(likelihood, two, found.likelihood_peaks)]
    if not penalized:
        paths = rings(likelihood, [*FAR_DROPS, *drops])
        return Terrain([_stroke(paths[:2], "mle", 1, 0.3), *_hill(paths[2:], "mle")])
    given_up = max(float(likelihood.max()) - cut.at(cut.origin)[0], 0.0)
    through_map, *paths = rings(likelihood, [given_up, *drops])
    posterior = likelihood + prior
    drops = [*DROPS, *_lesser_drops(posterior, two, found.posterior_peaks)]
    marks = [
        *_prior_rings(cut, window),
        *(Area(path[0], path[1], "mle", 0.05) for path in paths),
        _stroke(paths, "mle", 1, 0.55),
        *_hill(rings(posterior, drops), "map"),
    ]
    if given_up < NEAR_THE_TOP:
        return Terrain(marks)
    return Terrain([*marks, _contour_of_fit(through_map, "mle")], touching=True)


def _stroke(paths: list[Array], role: str, width: float, alpha: float) -> Line:
    x, y = np.hstack(paths)
    return Line(x, y, role, width, alpha, dash=(), name=NAMES[role])


def _contour_of_fit(path: Array, role: str) -> Line:
    return Line(path[0], path[1], role, 2.2, name=f"{NAMES[role]} contour through the fit")


def _hill(paths: list[Array], role: str) -> Iterator[Mark]:
    yield from (Area(path[0], path[1], role, 0.15) for path in paths)
    yield _stroke(paths, role, 1, 0.95)


def _lesser_drops(heights: Array, two: Array, peaks: Array) -> Iterator[float]:
    """A ring between each lesser peak and the pass that leads to it, so that it stands apart."""
    if len(peaks) < 2:
        return
    crest = heights.max() - heights.max(axis=0)
    best, *others = np.abs(two - peaks[:, 1:]).argmin(axis=1).tolist()
    for other in others:
        deepest = crest[min(best, other) : max(best, other) + 1].max()
        if deepest > crest[other]:
            yield float(crest[other] + 0.6 * min(deepest - crest[other], 1.0))


def prior_outline(cut: Slice) -> Array:
    """The places around the prior's contour through the MAP, or across it for one weight."""
    return _prior_ring(cut, _prior_radius(cut)).T


def _prior_radius(cut: Slice) -> float:
    prior = cut.fit.prior
    assert prior is not None
    return float(np.linalg.norm((cut.origin - np.asarray(prior.mean))[cut.penalized], prior.power))


def _prior_ring(cut: Slice, radius: float) -> Array:
    """Where the penalised weights are `radius` from the prior's mean, in the prior's own norm."""
    prior = cut.fit.prior
    assert prior is not None
    ring = np.sign(CIRCLE) * np.abs(CIRCLE) ** (2 / prior.power)
    ring = np.asarray(prior.mean) + radius * ring[: len(cut.which)]
    return np.where(cut.penalized[:, None], ring, cut.origin[:, None])


def _prior_rings(cut: Slice, window: Window) -> Iterator[Mark]:
    prior = cut.fit.prior
    assert prior is not None

    def outline(radius: float) -> Array:
        if cut.penalized.all():
            return np.array(window.shown(*_prior_ring(cut, radius)))
        # A flat prior on one weight leaves a strip, which never leans: the constant is across.
        strip = np.asarray(prior.mean) + radius * np.array([-1, -1, 1, 1, -1])
        free = window.across if cut.penalized[1] else window.up
        ends = free.low + free.span * np.array([-1, 2, 2, -1, -1])
        return np.array([ends, strip] if cut.penalized[1] else [strip, ends])

    gap = np.full((2, 1), np.nan)
    radii = prior.scale * (prior.power * np.array(DROPS)) ** (1 / prior.power)
    rings = [part for radius in radii.tolist() for part in (outline(radius), gap)]
    through = outline(_prior_radius(cut))
    yield Area(through[0], through[1], "prior", 0.1)
    yield _stroke(rings, "prior", 1, 0.4)
    yield _contour_of_fit(through, "prior")


def profile(cut: Slice, found: Survey, window: Window) -> Iterator[Mark]:
    """Over one weight: each density as a share of its own peak."""
    prior, across = cut.fit.prior, window.across
    penalized = bool(prior and cut.penalized.all())
    peaks, widths = (each[:, 0] for each in _foci(found, penalized))
    if prior and penalized:
        peaks = np.append(peaks, np.asarray(prior.mean) - cut.origin)
        widths = np.append(widths, prior.scale)
    seen = nodes(across.low - cut.origin[0], across.high - cut.origin[0], peaks, widths, 200)
    # A peak outside the window still sets the scale of its curve.
    likelihood, belief = (each[:, 0] for each in cut.heights(np.append(seen, peaks), np.zeros(1)))
    curves = {"mle": likelihood}
    if penalized:
        curves = {"prior": belief, **curves, "map": likelihood + belief}
    x = cut.origin[0] + seen
    for row, (role, heights) in enumerate(curves.items()):
        share = np.exp(heights - heights.max())[: len(seen)]
        yield between(x, 0, share, role, 0.16 if row == len(curves) - 1 else 0.06)
        yield Line(x, share, role, name=NAMES[role])
        if share.max() > 0.3:
            yield _name(x, share, role, window)


def _name(x: Array, share: Array, role: str, window: Window) -> Label:
    """On the curve, each at a height of its own."""
    name, height = NAMES[role].lower(), {"prior": 0.8, "mle": 0.55, "map": 0.3}[role]
    edge = np.abs(window.across.fraction(x) - 0.5) > 0.4
    at = int((np.abs(share - height) + edge).argmin())
    return Label(x[at], share[at], name, role, bold=True)
