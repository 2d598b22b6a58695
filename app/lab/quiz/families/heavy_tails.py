"""Noise models as losses: what an outlier can do under each."""

from random import Random

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.picture import Dots, Line, Mark, Picture
from app.lab.quiz.families.making import (
    between,
    curve,
    fitted,
    illustration,
    lab_state,
    noisy,
    plot,
    sign,
    slope_of,
    targets,
    window,
)
from app.lab.quiz.families.writing import equation, numeric, options, over, show, slip
from app.lab.quiz.question import (
    Challenge,
    Family,
    Misconception,
    Pick,
    Predict,
    Question,
    Standing,
)
from app.lab.recent import remembered
from app.lab.state import State


@remembered
def _cauchy_fit(state: State) -> core.Fit:
    """On each frame of a drag, both the picture and the check need it."""
    return fitted(state, noise="cauchy")


def _both_lines(state: State) -> Picture:
    squares = curve(state, fitted(state), "mle", "least squares", 0.3)
    robust = curve(state, _cauchy_fit(state), "hand", "Cauchy", 0.6, False)
    return plot(state, [*squares, *robust], "The least-squares line and the Cauchy line.")


def tip_the_line(draws: Random) -> Question:
    n, way = draws.randint(7, 9), sign(draws)
    x, centred = np.arange(1.0, n + 1), np.arange(n) - (n - 1) / 2
    y = noisy(draws, way * between(draws, 0.25, 0.4, 2) * centred, 0.1)
    state = lab_state(x, y, sigma=0.2, **window(0, n + 1, -8, 8))
    now, wanted = ("up", "down") if way > 0 else ("down", "up")

    def check(moved: State) -> Standing:
        fits = fitted(moved, noise="gaussian"), _cauchy_fit(moved)
        squares, robust = (round(float(fit.weights[-1]), 2) for fit in fits)
        why = Misconception(
            "Too little leverage",
            "A point turns the line by its residual times its distance from the middle in x. Take "
            "one at an end, and take it far.",
        )
        html = f"Least-squares slope {show(squares)}; Cauchy slope {show(robust)}."
        return Standing(way * squares < 0 < way * robust, html, (), why)

    tipped = np.append(y[:-1], -7.0 * way)
    return Question(
        f"Both lines slope {now}. Move one point so that least squares slopes {wanted}, while the "
        f"fit with Cauchy noise still slopes {now}.",
        Challenge(check, {"y": tipped}, movable=1, draw=_both_lines),
        f"One way: move the last point to y = {show(tipped[-1])}. Least squares’ slope goes from "
        f"{show(slope_of(state))} to {show(slope_of(state, y=tipped))}, since a point’s pull grows "
        "with its residual. Under Cauchy noise the pull fades with distance, so that line stays "
        f"with the other {n - 1} points.",
        [
            "A point near the middle hardly turns a line.",
            f"Drag the last one {wanted}.",
        ],
        state,
    )


def which_noise(draws: Random) -> Question:
    asked, way = draws.choice(("gaussian", "laplace", "cauchy")), sign(draws)
    base = draws.randint(20, 40)
    steps = [between(draws, -0.2, 0.2) for _ in range(4)]
    steps += [between(draws, at, at + 0.5) for at in (2, 4.5, 7.5, 11, 16)]
    y = np.array([round(base + way * step, 1) for step in draws.sample(steps, 9)])
    state = lab_state(range(1, 10), y, degree=0, sigma=0.3, x_min=0, x_max=10, x_label="reading")
    level = {k: slope_of(state, noise=k) for k in ("gaussian", "laplace", "cauchy")}
    level["middle"] = (y.min() + y.max()) / 2
    why = {
        "gaussian": ("Myth: every MLE is a mean", "That is the mean, which Gaussian noise gives."),
        "laplace": ("Myth: robust means median", "That is the median, which Laplace noise gives."),
        "cauchy": ("Outliers simply ignored", "Only Cauchy noise lets far points go like that."),
        "middle": ("Midrange", "That is halfway between the extremes, and ignores all the rest."),
    }
    ends = np.array([0.0, 10.0])
    return Question(
        f"A constant is fitted to these nine readings by maximum likelihood, with {asked.title()} "
        "noise of scale 0.3. Which line is the fit?",
        Pick(targets(asked, {k: (ends, np.full(2, at), *why[k]) for k, at in level.items()})),
        f"Gaussian noise minimises squares and gives the mean, {show(level['gaussian'])}. Laplace "
        f"noise minimises distances and gives the median, {show(level['laplace'])}. Cauchy noise "
        f"lets distant points go and settles on the tight cluster, at {show(level['cauchy'])}.",
        [
            "The loss is minus the log of the noise density: r², |r|, or log(1 + r²/σ²).",
            "As a point moves away its pull grows, stays the same, or fades. Which is it here?",
        ],
        plot(state, [], "Nine readings: four close together, and five trailing away."),
        lab=state.changed({"noise": asked}),
    )


def outlier_pull(draws: Random) -> Question:
    near, far, df = draws.choice((1, 2)), draws.choice((3, 4, 5, 6, 8, 10)), draws.randint(2, 5)
    student = f"Student-t (ν = {df})", f"{show((df + 1) / 2)}·log(1 + r²/{df})"
    noise, name, loss, pull = draws.choice((
        (core.GaussianNoise(), "Gaussian", "r²/2", "r"),
        (core.LaplaceNoise(), "Laplace", "|r|", "1"),
        (core.CauchyNoise(), "Cauchy", "log(1 + r²)", over("2r", "1 + r²")),
        (core.CauchyNoise(), "Cauchy", "log(1 + r²)", over("2r", "1 + r²")),
        (core.StudentNoise(df), *student, over(f"{df + 1}r", f"{df} + r²")),
    ))  # fmt: skip
    pulls, losses = noise.influence([near, far]), noise.loss([near, far])
    ratio = pulls[1] / pulls[0]
    slips = [
        slip(
            losses[1] / losses[0], "Loss for pull", "That compares losses. A pull is their slope."
        ),
        slip(far / near, "Myth: pull is the residual", "That holds for Gaussian noise only."),
        slip(1 / ratio, "Ratio upside down", "That is the near point’s pull over the far one’s."),
    ]
    return Question(
        f"Under {name} noise of scale 1, a residual r costs {loss}. A point pulls on the fit with "
        f"the slope of that cost. What is the pull of a point at r = {far}, divided by that of one "
        f"at r = {near}?",
        numeric(ratio, "ratio =", slips),
        f"For r > 0 the slope is {equation(pull)}. That is {show(pulls[1])} at r = {far} and "
        f"{show(pulls[0])} at r = {near}: a ratio of {show(ratio)}. Far out, a Gaussian pull keeps "
        "growing, a Laplace pull is level, and a heavy-tailed one fades.",
        ["Differentiate the cost with respect to r.", "Put in both residuals, and divide."],
        lab=illustration(draws, 1, noise=name.split("-")[0].lower(), df=df, view="loss"),
    )


def two_readings(draws: Random) -> Question:
    key = draws.choice(("one", "two", "flat"))
    low, half = draws.randint(1, 9), draws.choice((1, 1.5, 2, 3))
    noise = {"one": draws.choice(("gaussian", "cauchy")), "two": "cauchy", "flat": "laplace"}[key]
    wide = (key, noise) == ("one", "cauchy")
    sigma = half * draws.choice((2, 3) if wide else (0.2, 0.3, 0.4))
    y, middle = np.array([low, low + 2 * half]), low + half
    state = lab_state([1, 2], y, degree=0, noise=noise, sigma=sigma, x_min=0, x_max=3)
    model = {"gaussian": core.GaussianNoise, "laplace": core.LaplaceNoise}.get(
        noise, core.CauchyNoise
    )
    across = Axis(middle - 2.5 * half, middle + 2.5 * half, "centre μ")
    grid = across.grid(201)
    logs = model().log_density(y[:, None] - grid, sigma).sum(axis=0)
    why = {
        "gaussian": f"The two squared losses add up to one parabola, lowest at {show(middle)}.",
        "laplace": "Between the readings, nearing one leaves the other by just as much: the "
        f"distances always add up to {show(2 * half)}.",
        "cauchy": "A Cauchy likelihood splits in two when the readings are more than two scales "
        f"apart. These are {show(2 * half / sigma)} scales apart.",
    }[noise]
    offered = {
        "one": (
            "One peak, midway",
            "Myth: the MLE is always the mean",
            "That needs Gaussian noise, or a Cauchy wide enough to cover both readings.",
        ),
        "two": (
            "Two separate peaks",
            "Myth: each point makes a peak",
            "That needs heavy tails, with the readings several scales apart.",
        ),
        "flat": (
            "A level plateau",
            "Plateau assumed",
            "That needs a loss with a constant slope, as Laplace noise has.",
        ),
    }
    up, dots = Axis(-0.08, 1.15, "likelihood, as a share of its top"), Dots(y, [0, 0], "data", 12)
    outcome: list[Mark] = [Line(grid, np.exp(logs - logs.max()), "mle", dash=()), dots]
    return Question(
        f"Two readings, {show(y[0])} and {show(y[1])}, have {noise.title()} noise of scale "
        f"{show(sigma)} about an unknown centre μ. What does the top of the likelihood of μ look "
        "like?",
        Predict(options(key, offered), Picture(across, up, outcome, "The likelihood of μ.")),
        f"{why} {'The MLE is unique here.' if key == 'one' else 'So the MLE is not unique.'}",
        [
            "Add two losses: r² for Gaussian noise, |r| for Laplace, log(1 + r²/σ²) for Cauchy.",
            "Compare that total at the midpoint with the total at one of the readings.",
        ],
        Picture(across, up, [dots], "Two readings on a line."),
        lab=state,
    )


FAMILIES = (
    Family("tip-the-line", "The noise is the loss", "heavy-tails", False, tip_the_line),
    Family("which-noise", "The noise is the loss", "heavy-tails", False, which_noise),
    Family("outlier-pull", "The noise is the loss", "heavy-tails", False, outlier_pull),
    Family("two-readings", "The noise is the loss", "heavy-tails", False, two_readings),
)
