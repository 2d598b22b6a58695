import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from app.lab.examples import opening_state
from app.lab.quiz import card, forms, live, marking, staged
from app.lab.quiz.question import Numeric, Pick, Question
from app.lab.quiz.situation import SEEDS_A_VARIANT
from app.lab.scene import Scene
from tests.lab.live_oracle import solve
from tests.support.desk import plain_text

_DRAWS = np.random.default_rng(0)
MODELS = {
    "plain": {},
    "lasso": {"prior": "laplace"},
    "prior mean": {"prior_mean": 0.7},
    "negative mean, lasso": {"prior_mean": -0.4, "prior": "laplace"},
    "penalised constant": {"prior_on_constant": True, "prior_mean": 0.5},
    "power": {"prior": "power", "power": 1.4},
    "error bars": {"error_bars": True, "errors": _DRAWS.uniform(0.1, 0.6, 12)},
    "held out": {"held_out": [0, 0, 1] * 4},
    "two inputs": {"other_inputs": [_DRAWS.uniform(-1, 1, 12)], "degree": 2},
    "three inputs": {"other_inputs": list(_DRAWS.uniform(-1, 1, (2, 12))), "degree": 1},
}
UNASKABLE = {
    "formula": {"basis": "formula"},
    "no points": {"x": [], "y": []},
    "all held out": {"held_out": [1] * 12},
    "no prior": {"prior": "none"},
    "only a constant": {"degree": 0},
    "unbounded": {"sigma": None, "degree": 12},
    "bad terms": {"basis": "terms", "terms": "x +"},
}


def marked_right(name, state, question):
    options = [plain_text(text) for text in forms.option_texts(question)]
    expected = solve(name, state, question, options)
    if isinstance(question.answer, Numeric):
        return marking.mark(question, f"{expected:.3g}").right
    verdicts = [marking.mark(question, str(at)).right for at in range(len(options))]
    return verdicts == [text == expected for text in options] and sum(verdicts) == 1


@pytest.mark.parametrize("name", staged.FAMILIES)
def test_the_key_of_200_stages_is_found_by_another_route_and_cannot_be_guessed(name):
    keys, places, longest = Counter(), Counter(), 0
    for seed in range(200):
        question = staged.FAMILIES[name].ask(seed)
        state = question.figure
        assert marked_right(name, state, question), seed
        assert ((state.y > state.y_min) & (state.y < state.y_max)).all()
        keys[forms.key_text(question)] += 1
        if isinstance(question.answer, Pick):
            one, other = (np.clip(c.y, state.y_min, state.y_max) for c in question.answer.options)
            assert abs(one - other).max() > 0.04 * (state.y_max - state.y_min)
        if lengths := [len(plain_text(text)) for text in forms.option_texts(question)]:
            key = int(marking.key(question))
            places[key] += 1
            longest += (lengths[key] == max(lengths)) / lengths.count(max(lengths))
    assert max(keys.values()) < 120
    if places:
        by_luck = stats.binom.isf(0.001, 200, 1 / len(lengths))
        assert max(*places.values(), longest) <= by_luck


@pytest.mark.parametrize("model", MODELS)
def test_under_every_model_a_question_is_right_or_is_not_asked(model):
    start = opening_state().changed({"degree": 4, "gamma": 0.25} | MODELS[model])
    asked = set()
    for name in live.FAMILIES:
        for variant in range(7):
            state = replace(start, question=name, question_seed=variant * SEEDS_A_VARIANT)
            question = card.ask(Scene(state))
            if isinstance(question, Question):
                assert marked_right(name, state, question), (name, variant)
                assert not re.search(r"nan|inf\b|undefined", question.prompt + question.solution)
                asked.add(name)
    assert len(asked) >= 6


@pytest.mark.parametrize("name", live.FAMILIES)
@pytest.mark.parametrize("model", UNASKABLE)
def test_what_cannot_be_asked_is_cured_by_taking_up_the_offers(model, name):
    state = opening_state().changed({"question": name} | UNASKABLE[model])
    assert not isinstance(card.ask(Scene(state)), Question)
    for _ in range(4):
        if not isinstance(why := card.ask(Scene(state)), Question):
            state = state.changed(why.changes)
    assert isinstance(card.ask(Scene(state)), Question)
