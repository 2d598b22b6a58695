"""Training error against test error, and bias against variance."""

from random import Random

import numpy as np

import core
from app.lab.notation import MAP, MLE
from app.lab.quiz.families.making import (
    curve,
    fitted,
    lab_state,
    noisy,
    plot,
    spread_out,
    wave,
    window,
)
from app.lab.quiz.families.writing import options, show
from app.lab.quiz.question import Family, OneChoice, Predict, Question


def change_degree(draws: Random) -> Question:
    old, new = draws.sample(draws.choice(((1, draws.randint(3, 4)), (draws.randint(3, 4), 9))), 2)
    while True:
        truth = wave(draws)
        x = np.concatenate([spread_out(draws, 10), spread_out(draws, 30)])
        y = noisy(draws, truth(x), 0.25)
        state = lab_state(
            x, y, held_out=[0] * 10 + [1] * 30, degree=old, sigma=0.25, **window(-1.05, 1.05, -3, 3)
        )
        fits = {degree: fitted(state, degree=degree) for degree in (old, new)}
        test = {degree: core.score(fit, x[10:], y[10:]).rmse for degree, fit in fits.items()}
        right, wrong = sorted(test, key=lambda degree: degree in (1, 9))
        if test[wrong] > 1.4 * test[right]:
            break
    train = {degree: core.score(fit).rmse for degree, fit in fits.items()}
    key = train[new] < train[old], test[new] < test[old]
    nested = "A higher degree includes every lower one, so its training error is never larger."
    story = (
        "A line is too stiff for this wave, and misses old and new points alike."
        if wrong == 1
        else "Degree 9 has a weight for each of the 10 points, so it fits their noise and swings."
    )
    on_training = (
        "Training error taken to turn",
        "Extra weights could always be left at 0, so they only ever help on the training points.",
    )
    on_test = (
        (
            "Myth: flexibility always hurts",
            f"Degree {right} has the bends that the diamonds need too.",
        )
        if wrong == 1
        else ("Training error for test error", "Hitting every dot does not help with the diamonds.")
    )
    moves, offered = {True: "falls", False: "rises"}, {}
    for trains in moves:
        for tests in moves:
            faults = [on_training] * (trains != key[0]) + [on_test] * (tests != key[1])
            offered[trains, tests] = (
                f"Training error {moves[trains]}; test error {moves[tests]}",
                faults[0][0] if faults else "",
                " ".join(why for _, why in faults),
            )
    before, after = (curve(state, fits[q], "mle", f"degree {q}", 0.5) for q in (old, new))
    return Question(
        f"This polynomial of degree {old} is the {MLE} for the 10 round points. The diamonds are "
        f"test points. Change the degree to {new}. What happens?",
        Predict(options(key, offered), plot(state, after, f"The fit of degree {new}.")),
        f"Training RMSE goes from {show(train[old])} to {show(train[new])}, and test RMSE from "
        f"{show(test[old])} to {show(test[new])}. {nested} {story}",
        [
            "Can the higher degree draw every curve of the lower?",
            "How many bends does the pattern need?",
        ],
        plot(state, before, f"Training and test points, and the fit of degree {old}."),
        lab=state.changed({"view": "generalisation"}),
    )


def bias_and_variance(draws: Random) -> Question:
    n, sigma, times = draws.choice((20, 25, 40, 50)), draws.choice((0.5, 1, 2)), draws.randint(2, 5)
    low, high = draws.randint(1, 2), draws.randint(4, 7)

    def variance(degree: int, points: int = n, noise: float = sigma) -> str:
        return show(noise**2 * (degree + 1) / points)

    def mle(degree: int) -> str:
        return f"the {MLE} of degree {degree}"

    rule = "Least squares has an average variance of σ²d/n, which goes from"
    ridge = f"the {MAP} of degree {high}, with a Gaussian prior centred on 0"
    average = "The average fit is the fit to noiseless data, so the bias stays."
    key, model, change, why = draws.choice((
        ("freer", mle(low), f"raise the degree to {high}",
         f"More features follow the truth better. {rule} {variance(low)} to {variance(high)}."),
        ("stiffer", mle(high), f"lower the degree to {low}",
         f"Fewer features follow the truth worse. {rule} {variance(high)} to {variance(low)}."),
        ("freer", ridge, f"multiply γ by {times}",
         f"λ is divided by {times**2}: the fit is pulled less towards 0, and follows noise more."),
        ("stiffer", ridge, f"divide γ by {times}",
         f"λ is multiplied by {times**2}: the fit is pulled harder to 0, and follows noise less."),
        *[("noisier", mle(low), f"multiply the noise’s σ by {times}",
           f"{average} {rule} {variance(low)} to {variance(low, noise=sigma * times)}.")] * 2,
        *[("steadier", mle(low), f"take {times} readings at each x, not one",
           f"{average} {rule} {variance(low)} to {variance(low, n * times)}.")] * 2,
    ))  # fmt: skip
    x, degree = np.linspace(-1, 1, n).round(3), low if model == mle(low) else high
    y, prior = (
        noisy(draws, 3 * sigma * wave(draws)(x), sigma),
        "gaussian" if model == ridge else "none",
    )
    traded = key in ("freer", "stiffer")
    trade = "Trade-off backwards" if traded else "Myth: everything is a trade-off"
    free = "Bias overlooked" if traded else "Variance backwards"
    offered = {
        "freer": (
            "Bias falls; variance rises",
            trade,
            "That takes more features, or a wider prior.",
        ),
        "stiffer": (
            "Bias rises; variance falls",
            trade,
            "That takes fewer features, or a narrower prior.",
        ),
        "noisier": (
            "Bias stays; variance rises",
            free,
            "That takes the same model, with noisier data.",
        ),
        "steadier": (
            "Bias stays; variance falls",
            free,
            "That takes the same model, with more data.",
        ),
    }
    return Question(
        f"A wavy curve, not a polynomial, is measured at {n} fixed values of x with noise of "
        f"σ = {show(sigma)}. You fit {model}. Now {change}. Over many samples, what happens to the "
        "fit’s squared bias and variance at those x?",
        OneChoice(options(key, offered)),
        f"{offered[key][0]}. {why}",
        [
            "Bias is how far the average fit lies from the truth.",
            "Variance is how much the fit changes from one sample to the next.",
        ],
        lab=lab_state(
            x, y, degree=degree, sigma=sigma, prior=prior, gamma=5 * sigma, view="generalisation"
        ),
    )


FAMILIES = (
    Family("change-degree", "Overfitting", "overfitting", False, change_degree),
    Family("bias-and-variance", "Overfitting", "overfitting", False, bias_and_variance),
)
