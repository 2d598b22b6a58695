"""The main job, a step at a time. Each step starts where the last one left the page."""

import numpy as np
from numpy.testing import assert_allclose
from selenium.webdriver import Keys
from sklearn.linear_model import Lasso, LinearRegression, QuantileRegressor, Ridge

from app.lab import link
from app.lab.quiz.rounds import Round

CARD = "[data-slot=quiz]"


def _agrees(visitor, fit, model):
    state = visitor.state
    assert (state["basis"], state["intercept"], state["standardize"]) == ("polynomial", True, False)
    model.fit(np.vander(state["x"], state["degree"] + 1, increasing=True)[:, 1:], state["y"])
    expected = [model.intercept_, *model.coef_]
    assert_allclose(visitor.result[fit]["weights"], expected, rtol=1e-5, atol=1e-6)


def the_lab_loads(visitor):
    visitor.open("")
    _agrees(visitor, "mle", LinearRegression())
    visitor.see("canvas", within="[data-figure=plot]")


def a_click_adds_a_point(visitor):
    count, place = len(visitor.state["x"]), visitor.pixel(0.25, 0.8)
    visitor.click(place)
    assert len(visitor.state["x"]) == count + 1
    assert_allclose(visitor.pixel_of(-1), place, atol=2)


def a_drag_moves_it(visitor):
    before, place = visitor.state, visitor.pixel(0.6, 0.15)
    visitor.drag(visitor.pixel_of(-1), place)
    assert visitor.state["x"][:-1] == before["x"][:-1]
    assert_allclose(visitor.pixel_of(-1), place, atol=3)
    _agrees(visitor, "mle", LinearRegression())


def a_slider_changes_the_ridge(visitor):
    before = visitor.state["gamma"]
    visitor.slide("gamma", -25)
    state = visitor.state
    assert state["gamma"] < before
    _agrees(visitor, "map", Ridge((state["sigma"] / state["gamma"]) ** 2))


def a_laplace_prior_gives_the_lasso(visitor):
    visitor.choose("prior", "Laplace")
    state = visitor.state
    alpha = state["sigma"] ** 2 / state["gamma"] / len(state["x"])
    _agrees(visitor, "map", Lasso(alpha, tol=1e-14, max_iter=10**6))


def laplace_noise_gives_the_median(visitor):
    visitor.choose("noise", "Laplace")
    _agrees(visitor, "mle", QuantileRegressor(alpha=0))


def the_card_is_answered(visitor):
    visitor.press("Take this question")
    visitor.press("Curve A")
    assert visitor.state["stage"] in ("right", "wrong")
    assert "gives up some fit" in visitor.text(CARD)


def the_link_reopens_it_all(visitor):
    before = visitor.state, visitor.result, visitor.text(CARD)
    visitor.until("return /stage=(right|wrong)/.test(location.hash)")
    assert link.read(visitor.driver.current_url.partition("#")[2]).x.tolist() == before[0]["x"]
    visitor.reload()
    assert (visitor.state, visitor.result, visitor.text(CARD)) == before


def a_lesson_notices_its_task(visitor):
    visitor.open("lessons/ridge/#it-mends-a-singular-problem")
    told = "document.querySelector('.step.current .after').checkVisibility()"
    assert not visitor.settled(told)
    visitor.choose("prior", "Gaussian")
    visitor.until(f"return {told}")


def a_quiz_question_is_marked_and_kept(visitor):
    round = Round(3, ("find-lambda", "halve-gamma"))
    visitor.open(f"quiz/#{round.link()}")
    visitor.press("", "input[name=response]")
    visitor.type(f"{round.question(0).answer.value:.4g}", Keys.ENTER)
    visitor.see(".verdict.right")
    visitor.reload()
    visitor.see(".verdict.right")


STEPS = (
    the_lab_loads,
    a_click_adds_a_point,
    a_drag_moves_it,
    a_slider_changes_the_ridge,
    a_laplace_prior_gives_the_lasso,
    laplace_noise_gives_the_median,
    the_card_is_answered,
    the_link_reopens_it_all,
    a_lesson_notices_its_task,
    a_quiz_question_is_marked_and_kept,
)
