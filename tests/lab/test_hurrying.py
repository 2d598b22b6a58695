"""Mid-drag the page may ask for the pictures alone, and for the text a little later."""

import pytest

from app.lab.wire import encode
from tests.benchmark.scenarios import PICTURES
from tests.support.desk import Page

HURRY = {"type": "hurry"}


def _dragged(hurries, **values):
    page = Page(**values)
    at = page.place_of(3)
    page.exchange({"type": "grab", **at})
    reply = page.exchange(*[HURRY] * hurries, {"type": "move", **at, "v": 0.9})
    return page, {name for name, _, _ in reply["patch"]}


@pytest.mark.parametrize(
    "values", [*PICTURES.values(), *({"stage": stage} for stage in ("taken", "right"))], ids=str
)
def test_the_pictures_are_the_same_and_the_text_catches_up(values):
    (usual, _), (hurried, sent) = (_dragged(hurries, **values) for hurries in (False, True))
    assert (
        {"plot", "state", "result"}
        <= sent
        <= {"plot", "state", "result", "view1", "view2", "view3"}
    )
    assert all(encode(hurried.shown[name]) == encode(usual.shown[name]) for name in sent)
    hurried.exchange({"type": "continue"})
    assert encode(hurried.shown) == encode(usual.shown)


def test_only_a_drag_under_way_is_hurried():
    page = Page()
    before = page.text("weights")
    page.exchange(HURRY, {"type": "widget", "name": "degree", "position": 2, "held": True})
    assert page.text("weights") != before
    page.exchange(HURRY, {"type": "widget", "name": "degree", "position": 3, "held": True})
    assert "x³" not in page.text("weights")
    page.exchange(HURRY, {"type": "release"})
    assert "x³" in page.text("weights")


def test_a_refusal_mid_drag_is_told_at_once():
    page, _ = _dragged(hurries=True)
    page.exchange(HURRY, {"type": "widget", "name": "degree", "position": 99, "held": True})
    assert "degree must be" in page.shown["message"]["text"]
