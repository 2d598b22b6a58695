import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from app.lab.examples import EXAMPLES


@pytest.mark.parametrize("prior", ["gaussian", "laplace"])
@pytest.mark.parametrize("degree", [1, 5])
def test_the_pages_weights_are_scikit_learns(lab, prior, degree):
    rng = np.random.default_rng(degree)
    x = rng.uniform(-2, 2, 50)
    y = np.sin(2 * x) + x + rng.normal(0, 0.4, 50)
    sigma, gamma = 0.4, 0.15
    lab.set(x=x.tolist(), y=y.tolist(), degree=degree, prior=prior, sigma=sigma, gamma=gamma)
    lasso = Lasso(sigma**2 / gamma / len(x), tol=1e-14, max_iter=10**6)
    peer = Ridge((sigma / gamma) ** 2) if prior == "gaussian" else lasso
    peer.fit(np.vander(x, degree + 1, increasing=True)[:, 1:], y)
    assert lab.result["map"]["weights"] == pytest.approx([peer.intercept_, *peer.coef_], abs=1e-6)


def test_every_combination_can_be_clicked_and_is_drawn(lab):
    lab.set(degree=4)
    for basis in ("Polynomial", "Radial", "Fourier"):
        lab.choose("basis", basis)
        for noise in ("Gaussian", "Laplace", "Student-t", "Cauchy"):
            lab.choose("noise", noise)
            for prior in ("None", "Gaussian", "Laplace"):
                lab.choose("prior", prior)
                objective = lab.text("objective")
                assert f"{noise} noise" in objective
                assert (f"{prior} prior" in objective) == (prior != "None")
                assert ("MAP" in lab.drawn("labels")["text"]) == (prior != "None")
        assert lab.state["basis"] == basis.lower()


def test_a_slider_refits_while_it_is_held_and_undoes_in_one_step(lab):
    x, y = lab.handle_of("gamma")
    lab.mouse.move(x, y)
    lab.mouse.down()
    lab.mouse.move(x - 40, y, steps=6)
    lab.page.wait_for_function("() => lab.getState().gamma < 0.5")
    lab.mouse.up()
    gamma = lab.state["gamma"]
    assert lab.handle_of("gamma")[0] == pytest.approx(x - 40, abs=2)
    lab.page.wait_for_url(lambda url: f"gamma={gamma}&" in url)
    lab.press("Undo")
    assert lab.state["gamma"] == 2
    assert lab.handle_of("gamma")[0] == pytest.approx(x, abs=1)


def test_details_unfold_for_the_choice_made(lab):
    assert not lab.widget("df").is_visible()
    lab.choose("noise", "Student-t")
    lab.widget("df").get_by_role("slider").press("ArrowRight")
    assert 4 < lab.state["df"] < 4.5
    lab.widget("intercept").get_by_role("checkbox").uncheck()
    assert len(lab.result["mle"]["weights"]) == 9


def test_sigma_can_be_estimated_and_set_again(lab):
    lab.set(degree=3)
    estimate = lab.widget("estimate").get_by_role("checkbox")
    estimate.check()
    state, result = lab.state, lab.result
    rss = np.polyfit(state["x"], state["y"], 3, full=True)[1][0]
    assert (state["sigma"], result["mle"]["scale"]) == (None, pytest.approx(np.sqrt(rss / 12)))
    lab.slide("sigma", 30)
    assert lab.state["sigma"] > result["map"]["scale"]
    assert not estimate.is_checked()


def test_each_example_loads_from_the_menu(lab):
    for example in EXAMPLES.values():
        lab.page.get_by_text("Data", exact=True).click()
        lab.press(example.title)
        assert lab.state["y"] == example.changes()["y"].tolist()


@pytest.mark.parametrize(
    "values", ["{sigma: NaN}", "{degree: 3, noise: 'pink'}", "null", "{x: [1]}"]
)
def test_the_api_rejects_bad_values_and_changes_nothing(lab, values):
    before = lab.state
    assert lab.page.evaluate(f"lab.setState({values}).catch(error => error.message)")
    assert lab.state == before


def test_a_question_masks_then_explains(lab):
    lab.press("Take this question")
    lab.set()
    assert sorted(lab.drawn("labels")["text"]) == ["A", "B"]
    lab.press("Curve A")
    assert "gives up some fit" in lab.text("quiz")
    assert sorted(lab.drawn("labels")["text"]) == ["MAP", "MLE"]
    lab.press("Next question")
    lab.slide("gamma", -20)
    assert f"from {lab.state['gamma']:g} to" in lab.text("quiz")


def test_everything_shows_without_scrolling_on_a_laptop(lab):
    for part in ("[data-lab-plot]", ".assumptions", ".objective", ".quiz"):
        box = lab.page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 768
        assert box["x"] + box["width"] <= 1366
