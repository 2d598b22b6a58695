"""Whatever a student does, in whatever order, the page shows numbers and equals its own link."""

import re
from random import Random

import numpy as np
import pytest

from app.content.data import SETS
from app.lab.examples import EXAMPLES
from app.lab.kinds import Choice, Switch
from app.lab.state import CONTROLS
from tests.support.desk import Page, plain_text

FORMULAS = ["x", "log(x), x", "a*exp(b*x)", "sqrt(w + x)", "1/x", "x1*x2", "a", "(", "", "w = 2"]


def use_a_widget(page, draws):
    rows = {name: page.shown.get(f"{name}:row") for name in (*CONTROLS, "estimate")}
    name = draws.choice([name for name, row in rows.items() if row and not row["hidden"]])
    control, shown = CONTROLS.get(name), page.shown[name]
    if control is None or isinstance(control.kind, Switch):
        position = not shown["active"]
    elif isinstance(control.kind, Choice):
        names = list(control.kind.labels)
        position = draws.choice(names if control.widget == "menu" else range(len(names)))
    elif control.widget == "text":
        position = draws.choice(FORMULAS)
    else:
        position = draws.choice([shown["start"], draws.uniform(shown["start"], shown["end"])])
    page.exchange({"type": "widget", "name": name, "position": position})


def drag(page, draws):
    def place():
        return {"u": draws.uniform(-0.2, 1.2), "v": draws.uniform(-0.2, 1.2)}

    presses = [{"type": "add", **place()}]
    if len(page.state.x):
        presses.append({"type": "grab", **page.place_of(draws.randrange(len(page.state.x)))})
    for name in ("plot", "view1"):
        handle = draws.choice([None, 0])
        presses.append({"type": "pull", "picture": name, "handle": handle, **place()})
    for event in (draws.choice(presses), {"type": "move", **place()}, {"type": "release"}):
        page.exchange(event)


def press_a_button(page, draws):
    plain = ("undo", "redo", "delete", "clear", "insert", "quiz-next", "quiz-cure", "quiz-take")
    events = [
        *({"type": kind} for kind in (*plain, "quiz-leave", "quiz-leave", "resample")),
        {"type": "example", "example": draws.choice(list(EXAMPLES))},
        {"type": "real-set", "name": draws.choice(list(SETS))},
        {"type": "hold-share", "share": 0.3},
        {"type": "set", "values": {"truth": "wave"}},
        *({"type": "set", "values": {"view": v}} for v in CONTROLS["view"].kind.labels),
    ]
    page.exchange(draws.choice(events))


@pytest.mark.parametrize("seed", range(4))
def test_random_use_shows_no_nan_and_ends_at_its_own_link(seed, full):
    page, draws = Page(), Random(seed)
    for _ in range(700 if full else 100):
        draws.choice([use_a_widget, use_a_widget, drag, press_a_button])(page, draws)
        for name, part in page.shown.items():
            words = plain_text(part.get("html", "")) + str(part.get("text", ""))
            assert not re.search(r"\b(nan|inf)\b", words), (name, page.shown["link"])
    fresh = Page(page.shown["link"]["fragment"])
    assert not fresh.state.differences(page.state)
    for role in ("mle", "map"):
        weights = [(each.result[role] or {}).get("weights", []) for each in (page, fresh)]
        assert np.array_equal(*weights)
