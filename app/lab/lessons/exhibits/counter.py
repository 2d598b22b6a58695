"""How many terms a polynomial has, and each term as a row of stars and bars."""

import core
from app.lab.axes import Axis
from app.lab.lessons.exhibits import Exhibit
from app.lab.notation import counted, subscript, superscript
from app.lab.picture import Dots, Label, Line, Mark, Picture
from app.lab.scene import Scene
from app.lab.sheet import Sheet

MOST_LISTED = 15


def show(scene: Scene, _: frozenset[str]) -> Exhibit:
    inputs, degree = scene.state.input_count, scene.state.degree
    count = core.Polynomial(degree).count(inputs)
    degrees = range(16)
    marks: list[Mark] = []
    for m in sorted({1, 2, 4, 12, inputs}):
        counts = [core.Polynomial(q).count(m) for q in degrees]
        role, width = ("map", 3) if m == inputs else ("muted", 1)
        marks.append(Line(degrees, counts, role, width))
        marks.append(Label(15, counts[-1], f"m = {m}", role, "right", (0, 11), m == inputs))
    marks += [
        Dots(degree, count, "map", 14),
        Label(degree, count, f"{count:,}", "map", offset=(0, 18), bold=True),
    ]
    axes = Axis(-0.8, 15.3, "degree Q"), Axis(0.6, 1e8, "terms", log=True, most_ticks=5)
    caption = f"{counted(inputs, 'input')} at degree {degree}: <b>{counted(count, 'term')}</b>."
    sheet = Sheet(caption, html=_listing(inputs, degree, count))
    return Exhibit(
        Picture(*axes, marks, "The number of terms against the degree"),
        {"terms_count": count},
        sheet,
    )


def _listing(inputs: int, degree: int, count: int) -> str:
    # Terms come by rising degree, so the first few of a large basis are those of a small one.
    low = next(
        (q for q in range(degree) if core.Polynomial(q).count(inputs) >= MOST_LISTED), degree
    )
    rows = []
    for powers in core.Polynomial(low).exponents(inputs)[:MOST_LISTED].tolist():
        factors = (
            f"x{subscript(j + 1)}{superscript(p) * (p > 1)}" for j, p in enumerate(powers) if p
        )
        stars = "|".join("★" * power for power in [degree - sum(powers), *powers])
        rows.append(f'<tr><th scope="row">{"".join(factors) or 1}</th><td>{stars}</td></tr>')
    more = f"<p>… and {count - MOST_LISTED:,} more.</p>" if count > MOST_LISTED else ""
    head = '<thead><tr><th scope="col">Term</th><th scope="col">Stars and bars</th></tr></thead>'
    return f'<table class="stars">{head}<tbody>{"".join(rows)}</tbody></table>{more}'
