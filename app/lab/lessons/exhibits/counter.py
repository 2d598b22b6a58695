"""How many terms a polynomial has: as curves, or with each term as a row of stars and bars."""

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.lessons.exhibits import Exhibit
from app.lab.notation import counted, subscript, superscript
from app.lab.picture import Dots, Label, Line, Mark, Picture, segments
from app.lab.scene import Scene

MOST_ROWS = 10
DEGREES = range(16)
POWERS_OF_100 = ((1, "1"), (1e2, "100"), (1e4, "10⁴"), (1e6, "10⁶"), (1e8, "10⁸"))


def show(scene: Scene, layers: frozenset[str]) -> Exhibit:
    inputs, degree = scene.state.input_count, scene.state.degree
    count = core.Polynomial(degree).count(inputs)
    draw = _rows if "rows" in layers else _growth
    return Exhibit(draw(inputs, degree, count), {"terms_count": count})


def _growth(inputs: int, degree: int, count: int) -> Picture:
    marks: list[Mark] = []
    # A neighbour's name would collide with the chosen curve's.
    for m in [*(m for m in (1, 3, 6, 12) if abs(m - inputs) > m // 4), inputs]:
        counts = [core.Polynomial(q).count(m) for q in DEGREES]
        role, width = ("map", 3) if m == inputs else ("muted", 1)
        marks.append(Line(DEGREES, counts, role, width, name=f"m = {m}"))
        marks.append(Label(DEGREES[-1], counts[-1], f"m = {m}", role, "left", (9, 0), m == inputs))
    marks += [
        Dots(degree, count, "map", 14),
        Label(degree, count, f"{count:,}", "map", "right", (-4, 16), bold=True),
    ]
    across = Axis(-0.8, 18.8, "degree Q", named=tuple((q, str(q)) for q in DEGREES[::3]))
    up = Axis(0.5, 3e8, "terms d", log=True, named=POWERS_OF_100)
    return Picture(across, up, marks, "The number of terms against the degree")


def _rows(inputs: int, degree: int, count: int) -> Picture:
    # Terms come by rising degree, so the first few of a large basis are those of a small one.
    low = next((q for q in range(degree) if core.Polynomial(q).count(inputs) >= MOST_ROWS), degree)
    places, names = degree + inputs, []
    marks: list[Mark] = []
    for row, powers in enumerate(core.Polynomial(low).exponents(inputs)[:MOST_ROWS].tolist()):
        factors = (
            f"x{subscript(j + 1)}{superscript(p) * (p > 1)}" for j, p in enumerate(powers) if p
        )
        names.append((-row, "".join(factors) or "1"))
        unspent = degree - sum(powers)
        bars = np.cumsum([unspent, *powers[:-1]]) + np.arange(inputs)
        marks.append(Line(*segments(bars, -row - 0.32, bars, -row + 0.32), "data", 3))
        stars = np.delete(np.arange(places), bars)
        for some, role in ((stars[:unspent], "muted"), (stars[unspent:], "map")):
            at = np.full(len(some), -row)
            marks.append(Dots(some, at, role, min(16, 240 / places), hollow=role == "muted"))
    listed = f"the first {MOST_ROWS} of " * (count > MOST_ROWS) + counted(count, "term")
    across = Axis(-1, places, f"{counted(places, 'place')}; {listed}", named=())
    up = Axis(0.4 - MOST_ROWS, 0.6, named=tuple(names))
    return Picture(across, up, marks, "Each term as a row of stars and bars")
