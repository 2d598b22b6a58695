"""Reads what a companion view draws, in the units of its axes."""

import numpy as np

from app.lab import framing
from app.lab.picture import Area, Dots, Line
from app.lab.state import UNDOABLE, State
from tests.support.desk import Page


def page_of(x, y, **settings):
    """A page on these points alone, with none of the opening example's assumptions."""
    blank = State()
    loaded = framing.loaded(blank, np.array(x, float), np.array(y, float)) if len(x) else {}
    values = {**blank.values(UNDOABLE), **loaded, **settings}
    values["other_inputs"] = [list(map(float, each)) for each in values["other_inputs"]]
    return Page(**values)


def noisy_line(count=25, seed=0, slope=1.2):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(-1, 1, count))
    return x, 0.4 + slope * x + 0.3 * rng.standard_t(4, count)


def picture(page, figure="view1"):
    return page.session._pictures[figure]


def marks(page, kind, role, figure="view1"):
    return [m for m in picture(page, figure).marks if isinstance(m, kind) and m.role == role]


def boldest(page, role, figure="view1"):
    line = max(marks(page, Line, role, figure), key=lambda line: line.width)
    return np.asarray(line.x), np.asarray(line.y)


def loops(mark):
    """The separate paths of a line or an area, each as rows of x and y."""
    places = np.column_stack([mark.x, mark.y])
    parts = np.split(places, np.flatnonzero(np.isnan(places[:, 0])))
    return [part[np.isfinite(part[:, 0])] for part in parts if np.isfinite(part).any()]


def bands(page, role, figure):
    """Each band as (x, lower, upper), in the order drawn."""
    found = []
    for area in marks(page, Area, role, figure):
        half = len(area.x) // 2
        found.append((area.x[:half], area.y[:half], area.y[half:][::-1]))
    return found


def point_places(page, figure, role="data"):
    """Where each of the student's points is drawn, in the order of the points."""
    dots = marks(page, Dots, role, figure)
    order = np.concatenate([each.index for each in dots]).argsort()
    return [np.concatenate([getattr(each, name) for each in dots])[order] for name in "xy"]


def fractions(page, figure, x, y):
    shown = picture(page, figure)
    return {"u": float(shown.x.fraction(x)), "v": float(shown.y.fraction(y))}
