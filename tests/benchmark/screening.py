"""A few frames of a drag in every cell of the grid, in the packed runtime, to find the slowest."""

import json
from time import perf_counter

from tests.benchmark.scenarios import LINEAR_BASES, PAIRS, PICTURES, scenario
from tests.support.desk import Page

POINTS = 200
SLIDERS = ("sigma", "gamma", "width", "period")


def _milliseconds(page, event):
    began = perf_counter()
    page.session.handle(json.dumps([event]))
    return 1000 * (perf_counter() - began)


def _cells(model, pictures):
    """One drag goes on through all the pictures, which spares each a final fit and a sweep."""
    page = Page()
    # Generated points, since two of the pictures need their truth.
    page.set(**scenario(POINTS, generalisation_picture="growth", **model))
    at = page.place_of(0)
    page.exchange({"type": "grab", **at})
    for turn, label in enumerate(pictures):
        page.exchange({"type": "set", "values": PICTURES[label]})
        moves = [{"type": "move", **at, "v": at["v"] + 0.02 * (k + turn % 2 * 2)} for k in (1, 2)]
        yield label, model, "point", min(_milliseconds(page, move) for move in moves)
    page.exchange({"type": "set", "values": PICTURES["None"]})
    for name in SLIDERS:
        if not page.shown[f"{name}:row"]["hidden"] and not (name == "sigma" and "sigma" in model):
            start, slide = page.shown[name]["value"], {"type": "widget", "name": name, "held": True}
            moves = [{**slide, "position": start + 0.1 * k} for k in (1, 2, 3)]
            yield "None", model, name, sorted(_milliseconds(page, move) for move in moves)[1]


def answers(reference, full):
    """Rows of picture, model, what is dragged, and milliseconds for a frame."""
    models = [{**pair, "basis": basis} for pair in PAIRS for basis in LINEAR_BASES]
    # The first model warms the runtime up.
    for _ in range(8):
        list(_cells(models[-1], PICTURES))
    found = [cell for model in models for cell in _cells(model, PICTURES)]
    found += [cell for model in models for cell in _cells(model | {"sigma": None}, ["None"])]
    return [*found, *_cells({"basis": "formula"}, ["None", "Optimiser"])]
