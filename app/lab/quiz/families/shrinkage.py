"""A Gaussian prior, on the plot: what moves the MAP, where it lies, and how to choose γ."""

import math
from collections.abc import Callable
from random import Random

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.notation import MAP, MLE
from app.lab.picture import Dots, Label, Line, Mark, Picture
from app.lab.quiz.families.making import (
    apart,
    between,
    curve,
    fitted,
    lab_state,
    noisy,
    plot,
    sign,
    slope_of,
    spread_out,
    targets,
    wave,
    window,
)
from app.lab.quiz.families.ridge import ridge_lambda
from app.lab.quiz.families.writing import listed, options, show
from app.lab.quiz.question import (
    Challenge,
    Dial,
    Family,
    Misconception,
    Pick,
    Predict,
    Question,
    Standing,
)
from app.lab.state import State

GAMMAS = (0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0)
NEARER, FLATTER, STILL = "It moves nearer the MLE", "It becomes flatter", "It stays where it is"


def _half_shrunk(draws: Random, **settings: object) -> State:
    """Seven points about a line, and a prior that takes roughly half of its slope."""
    x, sigma = np.arange(1.0, 8), draws.choice((0.8, 1, 1.2))
    y = noisy(draws, 6 + sign(draws) * between(draws, 1, 1.4) * (x - 4), 0.6)
    model = {"sigma": sigma, "prior": "gaussian", "gamma": 0.2} | settings
    return lab_state(x, y, **window(0, 8, 0, 12), **model)


def change_both(draws: Random) -> Question:
    key = draws.choice(("nearer", "flatter", "still"))
    low, high = draws.choice(((2, 4), (2, 6), (3, 6), (0.25, 0.5), (0.5, 2), (0.2, 0.5)))
    by_sigma, by_gamma = {"nearer": (low, high), "flatter": (high, low), "still": (low, low)}[key]
    before = _half_shrunk(draws)
    sigma, gamma = before.sigma_unit, before.gamma
    new_sigma, new_gamma = round(sigma * by_sigma, 4), round(gamma * by_gamma, 4)
    after = before.changed({"sigma": new_sigma, "gamma": new_gamma})
    lambdas = ridge_lambda(sigma, gamma), ridge_lambda(new_sigma, new_gamma)
    ratio = f"Only the ratio σ/γ counts, and it goes from {show(sigma / gamma)} to "
    ratio += f"{show(new_sigma / new_gamma)}."
    alone = "One scale watched alone"
    offered = {
        "nearer": (NEARER, alone, f"That takes a smaller λ. {ratio}"),
        "flatter": (FLATTER, alone, f"That takes a larger λ. {ratio}"),
        "still": (
            STILL,
            "Changes taken to cancel",
            f"They cancel only if the factors match. {ratio}",
        ),
    }
    return Question(
        f"The noise is Gaussian with σ = {show(sigma)}, and the slope’s prior is N(0, γ²) with "
        f"γ = {show(gamma)}. Change both at once, to σ = {show(new_sigma)} and "
        f"γ = {show(new_gamma)}. What happens to the {MAP} line?",
        Predict(options(key, offered), after),
        f"λ = σ²/γ² was {show(lambdas[0])} and is now {show(lambdas[1])}. The {MAP} slope was "
        f"{show(slope_of(before))} and is now {show(slope_of(after))}. The {MLE}’s stays at "
        f"{show(slope_of(before, prior='none'))}, whatever σ and γ are.",
        ["σ and γ reach the fit through one number.", "Work out λ = σ²/γ² before and after."],
        before,
    )


def change_units(draws: Random) -> Question:
    key = draws.choice(("nearer", "flatter", "still"))
    finer = key == "nearer" or (key == "still" and draws.random() < 0.5)
    old, new, times = draws.choice(
        (("centimetres", "millimetres", 10), ("weeks", "days", 7), ("yards", "feet", 3))
        if finer
        else (("millimetres", "centimetres", 0.1), ("quarters", "years", 0.25))
    )
    scaled = key == "still"
    before = _half_shrunk(
        draws, x_label=f"x in {old}", standardize=scaled, gamma=0.2 + 0.2 * scaled
    )
    after = before.changed({"x": before.x * times, "x_max": 8 * times, "x_label": f"x in {new}"})
    was, now = fitted(before), fitted(after)
    rising = was.weights[1] > 0

    def drawn(state: State, fit: core.Fit, *under: Mark) -> Picture:
        mle = curve(state, fitted(state, prior="none"), "mle", "MLE", 0.9, rising)
        marks = [*under, *mle, *curve(state, fit, "map", "MAP", 0.9, not rising)]
        return plot(state, marks, f"The MLE and MAP lines, with {state.x_label}.")

    why = (
        "Standardising divides x by its own spread, so the prior sees the same numbers as before."
        if scaled
        else f"The same line now needs a {'smaller' if finer else 'larger'} weight, which the "
        f"same prior charges {'less' if finer else 'more'} for."
    )
    backwards = "Standardising overlooked" if scaled else "Weight scaled like x"
    offered = {
        "nearer": (NEARER, backwards, "That happens when the numbers that the fit sees grow."),
        "flatter": (FLATTER, backwards, "That happens when the numbers that the fit sees shrink."),
        "still": (
            STILL,
            "Myth: units never matter",
            f"That holds for the {MLE}, or if x is standardised.",
        ),
    }
    ghost = Line([0, 8 * times], was.predict([0, 8]), "map", alpha=0.3)
    loose = slope_of(before, prior="none")
    return Question(
        f"The slope has a prior N(0, γ²), and x is {'' if scaled else 'not '}standardised before "
        f"fitting. Rewrite x in {new}, not {old}, which multiplies it by {show(times)}; keep σ and "
        f"γ. Seen against the points, what happens to the {MAP} line?",
        Predict(options(key, offered), drawn(after, now, ghost)),
        f"{why} The {MAP} kept {show(was.weights[1] / loose)} of the {MLE}’s slope, and now keeps "
        f"{show(now.weights[1] * times / loose)}. The {MLE}’s predictions never depend on units.",
        [
            "Which weight draws the same line in the new units?",
            "What does the prior charge for it?",
        ],
        drawn(before, was),
        lab=before,
    )


def _ring(centre: Array, axes: Array, sizes: list[float], norm: int, role: str) -> Line:
    """Contours of a norm, with the columns of `axes` as its unit steps."""
    angles = np.linspace(0, 2 * np.pi, 97)
    unit = np.array([np.cos(angles), np.sin(angles)])
    unit = np.column_stack([unit / np.linalg.norm(unit, norm, axis=0), [np.nan, np.nan]])
    x, y = centre[:, None] + np.hstack([size * axes @ unit for size in sizes])
    return Line(x, y, role, width=1.5, dash=())


def weight_space(draws: Random) -> Question:
    prior, norm = draws.choice((("gaussian", 2), ("gaussian", 2), ("laplace", 1)))
    while True:
        mle = np.array([sign(draws) * between(draws, 2.4, 3.2), sign(draws) * between(draws, 1, 2)])
        turn = math.atan2(mle[1], mle[0]) + sign(draws) * between(draws, 0.6, 0.9)
        c, s = math.cos(turn), math.sin(turn)
        rows = np.array(
            [[round(v, 2) for v in row] for row in ((2 * c, 2 * s), (-0.6 * s, 0.6 * c))]
        )
        state = lab_state(
            rows[:, 0], (rows @ mle).round(4), other_inputs=(rows[:, 1],), intercept=False,
            sigma=1, prior=prior, gamma=draws.choice((0.7, 0.8, 1)), view="weights",
        )  # fmt: skip
        best = fitted(state).weights
        size = float(np.linalg.norm(best, norm))
        straight = mle * size / np.linalg.norm(mle, norm)
        if apart([best, mle, straight, [0, 0]], 0.7):
            break
    miss = float(np.linalg.norm(rows @ (best - mle)))
    offered = {
        "map": (best, "", ""),
        "mle": (mle, "MLE for MAP", f"That is the likelihood’s own peak: the {MLE}."),
        "prior": (np.zeros(2), "Prior alone", "That is the prior’s peak, before any data."),
        "straight": (
            straight,
            "Myth: every weight shrinks alike",
            "The contours cross there. Slide along the prior’s and the likelihood rises for free.",
        ),
    }
    right, above = np.sign(mle).tolist()
    across, up = Axis(right - 4, right + 4, "w₁"), Axis(above / 2 - 3.5, above / 2 + 3.5, "w₂")
    corner = -1.7 * right
    marks: list[Mark] = [
        _ring(mle, np.linalg.inv(rows), [miss / 2, miss, 1.5 * miss], 2, "mle"),
        _ring(np.zeros(2), np.eye(2), [size / 2, size], norm, "prior"),
        Label(corner, up.high - 0.5, "likelihood", "mle", bold=True),
        Label(corner, up.high - 1.1, f"{prior.title()} prior", "prior", bold=True),
    ]
    return Question(
        f"These are contours of the likelihood and of a {prior.title()} prior, over two weights. "
        f"One of the marked points is the {MAP}. Which?",
        Pick(targets("map", {k: (w[0], w[1], a, b) for k, (w, a, b) in offered.items()})),
        f"The {MAP} is at ({listed(best)}), where a contour of the likelihood just touches one of "
        f"the prior: no step from there improves one without hurting the other. The {MLE} is at "
        f"({listed(mle)}). The prior wins most along the ellipses’ long axis, where the data says "
        "least.",
        ["Where two contours cross, a small step can improve both.", "Look for two that touch."],
        Picture(across, up, marks, "Contours over two weights."),
        marks=[Dots(best[:1], best[1:], "map", 14, shape="diamond")],
        lab=state,
    )


def _validation_error(state: State) -> float:
    """As it is printed, so that what is read is what is judged."""
    held = state.held_out > 0
    return round(core.score(fitted(state), state.x[held], state.y[held]).rmse, 3)


def _draw_tuning(state: State) -> Picture:
    mle = curve(state, fitted(state, prior="none"), "mle", "MLE", 0.4)
    marks = [*mle, *curve(state, fitted(state), "map", "MAP", 0.6, False)]
    return plot(state, marks, "The MLE and MAP curves, with training and validation points.")


def _on_test_data(x: Array, y: Array) -> Callable[[State], Standing]:
    def verdict(state: State) -> Standing:
        mine, mle = (core.score(fitted(state, prior=p), x, y).rmse for p in ("gaussian", "none"))
        result = "beats" if mine < mle else "does not beat"
        return Standing(
            mine < mle,
            f"On {len(x)} test points that played no part in the choice, your {MAP} {result} the "
            f"{MLE}: RMSE {show(mine)} against {show(mle)}.",
            [Dots(x, y, "test", 4, alpha=0.5)],
        )

    return verdict


def tune_gamma(draws: Random) -> Question:
    truth, sigma = wave(draws), draws.choice((0.25, 0.3, 0.4))
    if draws.random() < 0.5:
        slow, truth = truth, lambda x: slow(x / 2.5)
    x = np.concatenate([spread_out(draws, 11), spread_out(draws, 16)])
    state = lab_state(
        x, noisy(draws, truth(x), sigma), held_out=[0] * 11 + [1] * 16, degree=9, sigma=sigma,
        prior="gaussian", gamma=1, **window(-1.05, 1.05, -2.5, 2.5),
    )  # fmt: skip
    errors = {gamma: _validation_error(state.changed({"gamma": gamma})) for gamma in GAMMAS}
    best = min(GAMMAS, key=errors.__getitem__)
    goal = round(errors[best] + 0.01, 3)
    start = max(GAMMAS[0], GAMMAS[-1], key=lambda gamma: min(errors[gamma], 3 * goal) + gamma / 1e9)

    def check(now: State) -> Standing:
        error = _validation_error(now)
        why = (
            Misconception("Prior too wide", "The curve still chases the training points’ noise.")
            if now.gamma > best
            else Misconception("Prior too narrow", "The prior flattens the signal with the noise.")
        )
        html = f"Validation RMSE {show(error)}; the goal is {show(goal)} or less. Training RMSE "
        return Standing(error <= goal, f"{html}{show(core.score(fitted(now)).rmse)}.", (), why)

    fresh = spread_out(draws, 100)
    return Question(
        "A polynomial of degree 9 is fitted to the 11 round points. The diamonds are validation "
        f"points. Choose the prior’s γ so that the {MAP}’s RMSE on them is {show(goal)} or less. "
        f"Then see whether it beats the {MLE} on test data.",
        Challenge(
            check,
            {"gamma": best},
            [Dial("gamma", GAMMAS)],
            afterwards=_on_test_data(fresh, noisy(draws, truth(fresh), sigma)),
            draw=_draw_tuning,
        ),
        f"Validation RMSE is least at γ = {show(best)}, where it is {show(errors[best])}. It is "
        f"{show(errors[GAMMAS[0]])} at γ = {show(GAMMAS[0])} and {show(errors[GAMMAS[-1]])} at "
        f"γ = {show(GAMMAS[-1])}. Training error cannot choose γ: it always favours the widest.",
        [
            "A small γ flattens the curve, and a large one frees it.",
            "Watch the diamonds, not the dots.",
        ],
        state.changed({"gamma": start}),
    )


FAMILIES = (
    Family("change-both", "What moves the MAP", "ridge", True, change_both),
    Family("change-units", "What moves the MAP", "ridge", True, change_units),
    Family("weight-space", "Shrinkage", "ridge", True, weight_space),
    Family("tune-gamma", "Shrinkage", "ridge", True, tune_gamma),
)
