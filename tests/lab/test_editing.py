import numpy as np
import pytest

from app.lab.examples import opening_state
from tests.support.desk import Page


def test_a_whole_drag_is_one_step_to_undo():
    page = Page()
    page.send("grab", **page.place_of(3))
    for v in (0.6, 0.7, 0.75):
        page.send("move", u=0.5, v=v)
    page.send("release")
    assert (page.state.x[3], page.state.y[3]) == (pytest.approx(0, abs=0.02), 1.0)
    page.send("undo")
    assert not page.state.differences(opening_state())
    assert page.shown["undo"]["disabled"]
    page.send("redo")
    assert page.state.y[3] == 1.0


def test_a_point_dragged_off_the_plot_stays_in_view():
    page = Page()
    page.send("add", u=0.5, v=0.5)
    page.send("move", u=7, v=-3)
    assert all(0 < fraction < 1 for fraction in page.place_of(-1).values())


def test_axes_and_centres_hold_still_while_points_move():
    page = Page(basis="radial")
    before = page.state
    page.send("grab", **page.place_of(0))
    page.send("move", u=0.9, v=0.99)
    page.send("release")
    assert page.state.differences(before) == {"x", "y"}


@pytest.mark.parametrize("noise", ["gaussian", "laplace", "student", "cauchy"])
@pytest.mark.parametrize("prior", ["gaussian", "laplace"])
def test_after_release_the_fit_is_that_of_the_link(noise, prior):
    page = Page(noise=noise, prior=prior, degree=4)
    page.send("grab", **page.place_of(5))
    for v in np.linspace(0.3, 0.95, 6):
        page.send("move", u=0.4, v=v)
    page.send("release")
    fresh = Page(page.shown["link"]["fragment"])
    for role in ("mle", "map"):
        assert page.result[role]["weights"].tolist() == fresh.result[role]["weights"].tolist()


@pytest.mark.parametrize(
    "values",
    [
        {"degree": 2.5},
        {"degree": True},
        {"noise": "pink"},
        {"sigma": 0},
        {"gamma": None},
        {"x": [1, 2], "y": [1]},
        {"x": ["1"], "y": [1]},
        {"x": [[1]], "y": [1]},
        {"x": [10**400], "y": [1]},
        {"degree": 2, "df": -1},
        {"x": [0, 1e-200], "y": [1, 2]},
        {"nonsense": 1},
    ],
)
def test_bad_values_are_refused_by_name_and_change_nothing(values):
    page = Page()
    with pytest.raises(ValueError, match="|".join(values)):
        page.set(**values)
    assert not page.state.differences(opening_state())


def test_points_set_by_a_program_come_into_view_and_leave_the_model_alone():
    page = Page(x=[1950, 1980, 2020], y=[5e6, 7e6, 6e6])
    assert all(0 < f < 1 for index in range(3) for f in page.place_of(index).values())
    assert (page.state.sigma, page.state.gamma) == (opening_state().sigma, opening_state().gamma)


def test_only_what_changed_is_sent():
    page = Page()
    assert page.send("hover", index=None)["patch"] == []
    assert [part[:2] for part in page.send("hover", index=2)["patch"]] == [["plot", "dots"]]
