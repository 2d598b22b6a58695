from pathlib import Path

import numpy as np
import pytest

from app.content.data import SETS, tables
from app.lab.data import sets
from scripts import data_sets
from tests.support.desk import Page


def loaded(name):
    page = Page()
    page.send("real-set", name=name)
    return page


def test_the_files_are_what_the_script_writes_from_the_registry_package():
    written = {
        path.stem: path.read_text(encoding="utf-8") for path in Path(tables.FOLDER).glob("*.csv")
    }
    assert written == {name: data_sets.as_csv(t) for name, t in data_sets.tables().items()}
    assert set(written) == set(SETS)


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("galton", [23.94, 0.6463]),
        *((f"anscombe-{k}", [3, 0.5]) for k in range(1, 5)),
        ("phones", [-260.06, 5.041]),
        ("stars", [6.793, -0.4133]),
        ("engel", [147.48, 0.4852]),
        ("stack-loss", [-39.92, 0.7156, 1.2953, -0.1521]),
    ],
)
def test_a_set_opens_on_its_published_least_squares_fit(name, published):
    assert loaded(name).result["mle"]["weights"] == pytest.approx(published, rel=1e-3)


@pytest.mark.parametrize("name", SETS)
def test_credit_and_licence_show_and_travel_in_the_link(name):
    shown = Page(loaded(name).shown["link"]["fragment"]).text("source")
    assert all(part in shown for part in SETS[name][:4])


def test_the_credit_admits_an_edit_and_goes_with_the_points():
    page = loaded("phones")
    page.set(y=np.append(page.state.y[:-1], 0))
    assert "Belgian phone calls, edited" in page.text("source")
    page.set(x=[1, 2], y=[3, 4])
    assert not page.html("source")
    page.send("undo")
    assert "Rousseeuw" in sets.credit(page.state)


def test_the_fit_to_one_market_underprices_the_other():
    page = loaded("houses")
    other = page.state.held_out == 1
    slope, constant = np.polyfit(page.state.x[~other], page.state.y[~other], 1)
    assert page.result["mle"]["weights"] == pytest.approx([constant, slope])
    assert np.mean(page.state.y[other] > constant + slope * page.state.x[other]) > 0.95
