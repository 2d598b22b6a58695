import json
import re
from html import unescape
from random import Random

import numpy as np
import pytest

from app.lab import link
from app.lab.examples import EXAMPLES, opening_state
from app.lab.options import LISTS
from app.lab.state import State
from tests.support.guided import Framed

NOTHING = "controls=&views=&parts=&points=fixed"
TABLE = "hours,score\n1,52\n2,61\n4,78\n"


def fragment(**values):
    return link.write(opening_state().changed(values))


@pytest.mark.parametrize(
    "event",
    [
        {"type": "widget", "name": "degree", "position": 2},
        {"type": "widget", "name": "estimate", "position": True},
        {"type": "widget", "name": "view", "position": "loss"},
        {"type": "widget", "name": "tool", "position": 2},
        {"type": "widget", "name": "show_residuals", "position": False},
        {"type": "set", "values": {"truth": "wave"}},
        {"type": "add", "u": 0.5, "v": 0.5},
        {"type": "spray", "u": 0.5, "v": 0.5},
        {"type": "insert"},
        {"type": "delete"},
        {"type": "clear"},
        {"type": "nudge", "du": 0.01, "dv": 0},
        {"type": "move", "u": 0.5, "v": 0.5},
        {"type": "example", "example": "few"},
        {"type": "real-set", "name": "engel"},
        {"type": "file", "name": "a.csv", "size": 1, "path": "never read"},
        {"type": "table"},
        {"type": "table-remove", "row": 0},
        {"type": "hold-share", "share": 0.2},
        {"type": "hold-point"},
        {"type": "resample"},
        {"type": "window", "u": [0.2, 0.8], "v": [0.2, 0.8]},
        {"type": "fit-to-data"},
        {"type": "quiz-take"},
        {"type": "export", "form": "points"},
    ],
    ids=lambda event: f"{event['type']} {event.get('name', '')}",
)
def test_with_nothing_offered_an_event_changes_nothing_and_says_so(event):
    page = Framed(NOTHING)
    page.batch({"type": "select", "step": 1}, event)
    assert not page.state.differences(opening_state())
    assert page.message.startswith("That changed nothing: ")
    assert not page.html("table")


def test_what_is_offered_works_and_the_rest_is_hidden_but_stated():
    page = Framed("controls=degree,gamma&views=weights&parts=objective&points=move")
    page.send("widget", name="degree", position=3)
    page.send("widget", name="view", position="weights")
    page.drag(0)
    assert (page.state.degree, page.state.view, page.message) == (3, "weights", "")
    assert page.state.y[0] != opening_state().y[0]
    rows = {name for name in LISTS["controls"] if not page.shown[f"{name}:row"]["hidden"]}
    assert rows == {"degree", "gamma"}
    assert [name for name, _ in page.shown["view"]["options"]] == ["none", "weights"]
    assert page.text("given") == "Basis Polynomial Noise Gaussian Scale σ 0.3 Prior Gaussian"
    assert {"noise", "numbers", "quiz", "data", "editing"} <= page.absent
    assert not {"basis", "prior", "objective", "moving", "chooser"} & page.absent
    page.send("delete")
    assert page.message == "That changed nothing: points can only be moved here."


def test_a_formula_among_the_fixed_settings_stays_text():
    page = Framed(NOTHING, fragment(basis="formula", formula='<script>&"'))
    assert "<script>" not in page.html("given")
    assert '<script>&"' in page.text("given")


def test_other_data_leave_the_fixed_settings_as_they_are(tmp_path):
    page = Framed("controls=gamma")
    page.send("example", example="bump")
    assert (len(page.state.x), page.state.basis, page.state.gamma) == (40, "polynomial", 0.1)
    page.open_file(tmp_path, TABLE)
    assert page.state.y.tolist() == [52, 61, 78]
    assert (page.state.degree, page.state.sigma, page.state.standardize) == (9, 0.3, False)


def test_without_the_sample_menu_the_instructors_sample_can_be_left_and_undone_to():
    made = Framed()
    made.set(truth="wave", sample_size=8)
    page = Framed("parts=data", link.write(made.state))
    with pytest.raises(ValueError, match="no new sample"):
        page.set(sample_size=9)
    for event in ({"type": "clear"}, {"type": "example", "example": "few"}):
        page.batch(event)
        assert page.state.truth == "none"
        page.send("undo")
        assert not page.state.differences(made.state)


def test_a_drag_in_a_view_moves_neither_a_fixed_setting_nor_the_selected_point():
    start = fragment(view="basis", basis_picture="path")
    for query, moves in (("controls=gamma", True), ("controls=", False)):
        page = Framed(query, start)
        pull = {"type": "pull", "picture": "view1", "handle": None, "u": 0.2, "v": 0.5}
        page.batch({"type": "select", "step": 1}, pull, {"type": "move", "u": 0.3, "v": 0.5})
        page.send("release")
        assert page.state.differences(link.read(start)) == ({"gamma"} if moves else set())
    assert "“Scale γ” is fixed here" in page.message


def test_the_card_and_the_views_offer_only_changes_that_are_allowed():
    start = fragment(prior="none", view="optimiser")
    free, held = Framed("controls=prior,basis", start), Framed("controls=degree", start)
    assert "Add a prior" in free.html("quiz")
    assert "Fit a formula" in free.html("view-text")
    assert "Add a prior" not in held.html("quiz")
    assert "Another question" in held.html("quiz")
    assert "Fit a formula" not in held.html("view-text")
    held.send("quiz-cure")
    assert held.state.prior == "none"
    empty = Framed("parts=quiz", link.write(State()))
    assert "Load an example" not in empty.html("quiz")
    empty.send("quiz-cure")
    assert not len(empty.state.x)


def test_a_link_cannot_open_on_what_the_student_could_not_leave():
    page = Framed(NOTHING, fragment(tool="erase", stage="taken"))
    assert (page.state.tool, page.state.stage) == ("draw", "offered")
    assert not page.shown["set-up"]["moved"]


def test_the_set_up_is_still_there_after_a_reload_or_a_lost_worker():
    start = fragment(degree=4)
    page = Framed("controls=degree", start)
    assert (page.address, page.shown["set-up"]["moved"]) == (start, False)
    page.send("widget", name="degree", position=2)
    page.drag(3)
    worked = page.state
    for later in (page.reloaded(), page.restored()):
        assert not later.state.differences(worked)
        assert later.shown["set-up"]["moved"]
        later.send("reset")
        assert later.address == start
        later.send("undo")
        assert not later.state.differences(worked)


def test_the_host_may_set_what_is_fixed_and_neither_undo_nor_starting_again_takes_it_back():
    page = Framed("controls=gamma")
    page.drag(0)
    assert page.host_sets(degree=2) is None
    for kind in ("undo", "undo", "redo", "reset"):
        page.send(kind)
        assert page.state.degree == 2
    assert page.state.differences(opening_state()) == {"degree"}
    assert page.host_sets(degree=99) == "Refused: degree must be a whole number from 0 to 15"


def any_event(page, draws):
    """A button on the page, a widget or a gesture, whether or not it is offered."""
    html = "".join(page.shown.get(name, {}).get("html", "") for name in ("quiz", "view-text"))
    buttons = [json.loads(unescape(e)) for e in re.findall(r'<button[^>]*event="([^"]+)"', html)]
    at = {"u": draws.random(), "v": draws.random()}
    point = page.place_of(draws.randrange(len(page.state.x))) if len(page.state.x) else at
    widgets = {"degree": draws.randrange(5), "prior": draws.randrange(3), "gamma": draws.random()}
    widgets |= {"noise": 0, "estimate": True, "view": draws.choice(["weights", "basis", "none"])}
    plain = ("undo", "redo", "reset", "delete", "insert", "release", "quiz-cure", "resample")
    return draws.choice(
        [
            *buttons,
            *({"type": "widget", "name": n, "position": p} for n, p in widgets.items()),
            *({"type": kind} for kind in plain),
            *({"type": kind, **at} for kind in ("add", "move", "move")),
            *({"type": kind, **point} for kind in ("grab", "erase")),
            {"type": "pull", "picture": "view1", "handle": None, **at},
            {"type": "example", "example": draws.choice(list(EXAMPLES))},
            {"type": "set", "values": {"truth": "line"}},
            {"type": "hold-share", "share": 0.2},
        ]
    )


def test_no_run_of_events_gets_round_the_limits(full):
    start, changed = opening_state(), set()
    for seed in range(60 if full else 3):
        draws = Random(seed)
        controls = [name for name in LISTS["controls"] if draws.random() < 0.4]
        points = ("edit", "move", "fixed")[seed % 3]
        page = Framed(f"controls={','.join(controls)}&views=weights&points={points}")
        for _ in range(40):
            page.exchange(any_event(page, draws))
            different = page.state.differences(start)
            changed |= different
            assert different.intersection(LISTS["controls"]) <= set(controls)
            assert page.state.view in ("none", "weights")
            if points != "edit":
                assert len(page.state.x) == 12
                assert not page.state.held_out.any()
            if points == "fixed":
                assert np.array_equal([page.state.x, page.state.y], [start.x, start.y])
    assert {"x", "view"} <= changed


@pytest.mark.parametrize(
    ("controls", "values", "shown"),
    [
        ("noise", {}, True),
        ("noise", {"prior": "none"}, False),
        ("prior", {"prior": "none"}, True),
        ("prior", {"basis": "formula"}, False),
        ("basis", {"basis": "formula"}, True),
    ],
)
def test_the_card_is_left_out_where_no_control_can_bring_a_map(controls, values, shown):
    page = Framed(f"controls={controls}", fragment(**values))
    assert ("quiz" not in page.absent) == shown
