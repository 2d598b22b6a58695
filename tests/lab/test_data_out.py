"""The table of points, the window, exports, and links to points too many for a link."""

import csv
import io
from xml.etree import ElementTree

import numpy as np
import pytest

from app.lab import link
from app.lab.picture import DASHES
from tests.support.desk import Page
from tests.support.files import bring, fields

COLOURS = dict.fromkeys([*DASHES, "grid"], "#123456")
EDGES = ("x_min", "x_max", "y_min", "y_max")


@pytest.fixture
def page():
    page = Page(x=[0, 1, 3], y=[1, 0, 2], degree=1, prior="none")
    page.send("table")
    return page


def many(count=30_000):
    x, y = np.random.default_rng(0).normal(size=(2, count))
    x[0] = -0.0
    return Page(x=x, y=y, held_out=(x > 1) * 1.0, degree=2)


def stored(page):
    return {name: np.asarray(page.shown["state"][name]).tolist() for name in link.COLUMNS}


@pytest.mark.parametrize(("typed", "value"), [("2,5", 2.5), ("−1/4", -0.25), ("1e3", 1000)])
def test_a_typed_cell_refits_and_stays_in_view(page, typed, value):
    page.send("table-cell", row=1, column=1, text=typed)
    assert page.result["mle"]["weights"][::-1] == pytest.approx(
        np.polyfit([0, 1, 3], [1, value, 2], 1)
    )
    assert page.state.y_min <= value <= page.state.y_max


@pytest.mark.parametrize(
    ("column", "typed", "why"),
    [(0, "abc", "not a number"), (1, "1,234", "could mean"), (1, "1e20", "within"), (2, "0", "σ")],
)
def test_a_bad_cell_changes_nothing_and_keeps_what_was_typed(page, column, typed, why):
    page.set(error_bars=True)
    before = page.state
    page.send("table-cell", row=0, column=column, text=typed)
    assert page.state is before
    assert why in page.text("table").partition("Not changed")[2]
    assert f'value="{typed}" aria-invalid' in page.html("table")


def test_rows_are_added_and_deleted_with_all_their_columns(page):
    page.set(other_inputs=[[5, 6, 8]], errors=[1, 2, 3], error_bars=True, held_out=[0, 0, 1])
    page.send("table-add", **{f"new-{at}": text for at, text in enumerate("4977")})
    page.send("table-remove", row=0)
    page.send("table-hold-out", row=0, text=True)
    assert stored(page) == {
        "x": [1, 3, 4],
        "other_inputs": [[6, 8, 9]],
        "y": [0, 2, 7],
        "errors": [2, 3, 7],
        "held_out": [1, 1, 0],
    }


def test_the_first_point_can_be_typed(page):
    page.send("clear")
    page.send("table-add", **{"new-0": "50", "new-1": "7"})
    assert page.result["mle"]["weights"] == pytest.approx([7, 0])


def test_the_table_is_paged_and_goes_to_any_point():
    page = many()
    page.send("table", row="30000")
    assert page.html("table").count("<tr data-point") == 12
    assert f'value="{float(page.state.y[-1])!r}"' in page.html("table")


def test_zoom_is_one_step_moves_no_fit_and_fit_to_data_returns(page):
    page.send("fit-to-data")
    before, weights = page.state, page.result["mle"]["weights"].tolist()
    for _ in range(3):
        page.send("window", u=[0.5, 1], v=[0, 1], held=True)
    page.send("release")
    assert page.state.x_min == pytest.approx((before.x_min + before.x_max) / 2)
    assert page.state.differences(before) == {"x_min"}
    assert page.result["mle"]["weights"].tolist() == weights
    assert page.session.desk.past[-1] is before
    page.send("fit-to-data")
    assert not page.state.differences(before)


@pytest.mark.parametrize("part", [[0.499, 0.501], [-500, 500]])
def test_zoom_stops_quietly_at_the_limits_of_precision(page, part):
    for _ in range(9):
        before = page.state.values(EDGES)
        page.send("window", u=part, v=part)
    assert page.state.values(EDGES) == before
    assert not page.shown["message"]["text"]


def test_several_inputs_offer_no_zoom(page):
    page.set(other_inputs=[[5, 6, 8]])
    before = page.state
    page.send("window", u=[0.5, 1], v=[0, 1])
    assert page.state is before
    assert page.shown["window-tools"]["hidden"]


def test_exported_points_come_back_to_the_last_digit(page, tmp_path):
    page.set(y=[0.1 + 0.2, -1e-9, 1.234], errors=[1, 2, 4], error_bars=True, held_out=[0, 1, 0])
    page.send("export", form="points")
    other = bring(Page(), tmp_path, page.shown["export"]["text"])
    other.send("file-load", **fields(other))
    assert stored(other) == stored(page)


@pytest.mark.parametrize("label", ["=1+1", " +A1", "-2", "@SUM(A1)", "\t=1", "a;=1", 'a,"=1'])
def test_a_label_is_no_formula_to_a_spreadsheet(page, label):
    page.set(x_label=label, y_label=label)
    page.send("export", form="points")
    for separator in ",;":
        text = io.StringIO(page.shown["export"]["text"].lstrip("\ufeff"))
        head = next(csv.reader(text, delimiter=separator))
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in head)


def test_the_svg_stands_alone_with_every_point_its_labels_and_its_credit():
    page = Page()
    page.send("real-set", name="phones")
    page.set(x_label='<a> & "var(--map)"\x01')
    page.send("export", form="plot", picture="plot", size=[800, 400], colours=COLOURS)
    root = ElementTree.fromstring(page.shown["export"]["text"])
    text = " ".join(root.itertext())
    assert '<a> & "var(--map)"' in text
    assert "Rousseeuw" in text
    assert not any("var(" in value for each in root.iter() for value in each.attrib.values())
    across = [float(each.get("x")[:-1]) for each in root.iterfind(".//{*}circle/..")]
    assert across == pytest.approx([100 * page.place_of(i)["u"] for i in range(24)], abs=0.01)


@pytest.mark.parametrize("count", [2000, 2400, 2600, 30_000])
def test_every_link_that_is_written_can_be_read(count):
    page = many(count)
    fragment = page.shown["link"]["fragment"]
    assert len(fragment) <= link.LONGEST
    assert not link.read(fragment, stored(page)).differences(page.state)
    in_link = page.shown["link"]["key"] is None
    assert ("itself holds" if in_link else "but not the") in page.shown["link-holds"]["text"]


@pytest.mark.parametrize("found", ["nothing", "other points", "nonsense"])
def test_a_link_whose_points_are_elsewhere_says_so_and_shows_no_fit(found):
    page = many()
    fragment, columns = page.shown["link"]["fragment"], stored(page)
    columns["y"][-1] += 1
    elsewhere = Page()
    held = {"nothing": None, "other points": columns, "nonsense": {"x": "?"}}[found]
    elsewhere.send("open", fragment=fragment, stored=held)
    assert "not its 30,000 points" in elsewhere.shown["message"]["text"]
    assert (len(elsewhere.state.x), elsewhere.state.degree) == (0, 2)
    assert elsewhere.result["mle"] is None
    assert elsewhere.shown["link"]["fragment"] == fragment


def test_a_held_slider_rewrites_neither_the_link_nor_the_table_nor_the_points():
    page = many()
    page.send("table")
    patch = page.send("widget", name="gamma", position=-1, held=True)["patch"]
    assert not {"link", "table"} & {name for name, _, _ in patch}
    assert {prop for name, prop, _ in patch if name == "state"} == {"gamma"}
    assert "key" not in {prop for _, prop, _ in page.send("release")["patch"]}
