"""Any picture in words and tables."""

import re
from html import unescape

import numpy as np
import pytest

from app.lab.axes import Axis
from app.lab.describing import in_words
from app.lab.desk import Desk
from app.lab.lessons import showing
from app.lab.picture import Area, Dots, Label, Line, Picture
from app.lab.quiz import plots
from app.lab.quiz.bank import bank
from app.lab.quiz.working import Work
from app.lab.scales import Scale
from app.lab.scene import Scene
from app.publish.lessons.course import course
from tests.support.access import VIEWS
from tests.support.desk import Page, plain_text, read_number
from tests.support.views import noisy_line, page_of

X, Y = Axis(0, 7, "t"), Axis(-2, 2, "h")


def told(*marks, x=X, y=Y):
    return in_words({"plot": Picture(x, y, marks, "A test")}, "plot")


def described(page, figure="plot"):
    page.send("describe", figure=figure, touched="described")
    return page.html("described")


def columns(html, caption):
    (table,) = re.findall(f"<caption>{caption}[^<]*</caption>(.*?)</table>", html)
    rows = [re.findall("<t[dh][^>]*>([^<]*)</t[dh]>", row) for row in table.split("</tr>")[:-1]]
    return {unescape(head): cells for head, *cells in zip(*rows, strict=True)}


def numbers(cells):
    """A bar from 0 counts as its other end."""
    return np.array([sum(map(read_number, cell.split(" to "))) for cell in cells])


def test_a_sine_is_told_by_its_turns_and_tabulated():
    t = np.linspace(0, 7, 701)
    html = told(Line(t, np.sin(t), "map"), Label(t[100], np.sin(t[100]), "sine", "map"))
    assert (
        "sine (blue solid line): from 0 at t 0, rises to 1 at t 1.57, falls to −1 at t 4.71, "
        "rises to 0.66 at t 7."
    ) in plain_text(html)
    table = columns(html, "Heights")
    assert numbers(table["sine"]) == pytest.approx(np.sin(numbers(table["t"])), abs=0.005)


def test_a_band_has_both_edges_and_nothing_beyond_the_frame_is_given():
    band = Area([0, 7, 7, 0], [-1, -1, 3, 0.2], "map", name="Band")
    html = told(band, Dots([1, 2, 3], [0.5, 9.87, 1], "data", name="Few"))
    table = columns(html, "Heights")
    edges = dict(zip(table["t"], table["Band"], strict=True))
    assert (edges["2"], edges["6"]) == ("−1 to 1", "−1 to off the top")
    assert columns(html, "Few")["t"] == ["1", "3"]
    assert "9.87" not in html


def test_the_table_is_the_points_and_the_least_squares_line():
    x, y = noisy_line()
    page = page_of(x, y)
    assert "described" not in page.shown
    html = described(page)
    assert numbers(columns(html, "Points")["y"]) == pytest.approx(y, abs=0.005)
    line = columns(html, "Heights")
    expected = np.polyval(np.polyfit(x, y, 1), numbers(line["x"]))
    assert numbers(line["MLE"]) == pytest.approx(expected, abs=0.0051)


def test_squeezed_scales_give_the_quantity_and_not_its_place():
    page = Page(view="basis")
    bars = columns(described(page, "view2"), "MLE weights")["height"]
    assert numbers(bars) == pytest.approx(np.polyfit(page.state.x, page.state.y, 9)[::-1], rel=6e-3)
    page.set(view="algebra", algebra_picture="eigenvalues", degree=4)
    design = np.vander(page.state.x, 5)
    found = numbers(columns(described(page, "view1"), "Eigenvalues")["height"])
    assert found == pytest.approx(np.linalg.eigvalsh(design.T @ design)[::-1], rel=6e-3)


def test_an_axis_that_does_not_say_what_it_means_is_read_by_its_ticks():
    scale = Scale(Axis(0, 3, named=((0, "1"), (1, "10"), (2, "10²"))), "up")
    assert [scale.text(at) for at in (1, 1.5, 2.5)] == ["10", "between 10 and 10²", "past 10²"]


def test_a_mark_held_at_the_edge_is_given_no_place():
    text = plain_text(described(Page(view="weights"), "view1"))
    assert "MLE’s shadow → (hollow orange dot): 1 beyond the edge, and only marked there." in text


def test_it_does_not_say_which_curve_is_which_while_that_is_the_question():
    for seed in range(4):
        html = described(Page(question="which-curve", stage="taken", question_seed=seed))
        assert list(columns(html, "Heights")) == ["x", "Curve B", "Curve A"]
        assert not re.search("MLE|MAP|orange|blue", html.partition("</p>")[2])


def test_a_students_labels_stay_text_and_a_long_table_is_cut():
    x = np.linspace(0, 1, 1500)
    html = described(page_of(x, x, x_label="<img src=x>"))
    assert "<img" not in html
    assert "Points: 200 of 1,500" in html
    assert len(columns(html, "Points")["<img src=x>"]) == 200


def test_a_surface_over_two_inputs_gives_its_points():
    page = page_of([1, 2, 3, 4], [5, 7, 6, 9], other_inputs=[[0.5, 0.1, 0.25, 2]])
    table = columns(described(page), "Points")
    assert [numbers(table[name]).tolist() for name in ("x2", "y")] == [
        [0.5, 0.1, 0.25, 2],
        [5, 7, 6, 9],
    ]


def check(pictures):
    for figure, picture in pictures.items():
        assert picture.description
        text = plain_text(in_words(pictures, figure))
        assert len(text) > len(picture.description) + 20
        assert not re.search(r"\b(nan|inf|undefined)\b", text.replace(picture.description, ""))


def test_every_view_can_be_told(full):
    for settings in VIEWS if full else VIEWS[::3]:
        check(Page(**settings).session._pictures)


def test_every_question_can_be_told_and_names_no_fit_that_it_hides(full):
    hiding = 0
    for family in list(bank().values())[:: 1 if full else 3]:
        question = family.ask(1)
        asked, answered = plots.asking(question, Work()), plots.answered(question, "")
        check({str(at): each for at, each in enumerate((asked, answered)) if each})
        if asked and "fits" in question.masks:
            hiding += 1
            assert not re.search("MLE|MAP|Residual", in_words({"plot": asked}, "plot"))
    assert hiding


def test_every_exhibit_can_be_told():
    steps = [section.step for lesson in course(None) for section in lesson.sections]
    for step in {tuple(step.exhibit): step for step in steps if step.exhibit}.values():
        desk = Desk(step.state())
        check(showing.present(step, desk, Scene(desk.state)).pictures)
