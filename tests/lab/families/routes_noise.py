"""The keys of the lessons on noise, from what each question prints and without `core`."""

from itertools import combinations

import numpy as np
from scipy import optimize, signal, stats
from sklearn.linear_model import LinearRegression

from tests.lab.families.reading import (
    assert_number,
    assert_ticked,
    key,
    least,
    points,
    read,
    right,
    route,
    says,
    table,
    word,
)

LAWS = {"Gaussian": stats.norm, "Laplace": stats.laplace, "Cauchy": stats.cauchy}


def noise_law(question):
    if says(question, "Student"):
        return stats.t(read(question, "ν = #"))
    return LAWS[word(question, r"(\w+) noise")]()


@route("tip-the-line")
def _(question):
    way, state = 1 if says(question, "lines slope up") else -1, question.figure
    x, y = state.x, question.answer.solution["y"]

    def cost(line):
        return np.log1p(((y - np.polyval(line, x)) / state.sigma) ** 2).sum()

    start = min(
        (np.polyfit(x[[i, j]], y[[i, j]], 1) for i, j in combinations(range(len(x)), 2)), key=cost
    )
    assert way * optimize.minimize(cost, start).x[0] > 0.1
    assert (
        way * stats.linregress(x, y).slope < -0.02 < 0.1 < way * stats.linregress(x, state.y).slope
    )


@route("which-noise")
def _(question):
    y = points(question)[1]
    grid = np.arange(y.min(), y.max(), 0.005)
    logs = noise_law(question).logpdf((y[:, None] - grid) / read(question, "scale #")).sum(axis=0)
    assert np.allclose(right(question).y, grid[logs.argmax()], atol=0.005)


@route("outlier-pull")
def _(question):
    at, law = (
        np.array(read(question, "at r = #, divided by that of one at r = #")),
        noise_law(question),
    )
    far, near = law.logpdf(at + 1e-5) - law.logpdf(at - 1e-5)
    assert_number(question, far / near)


@route("two-readings")
def _(question):
    y, scale = np.array(read(question, "readings, # and #")), read(question, "scale #")
    grid = np.linspace(y[0] - 2, y[1] + 2, 801)
    heights = noise_law(question).pdf((y[:, None] - grid) / scale).prod(axis=0)
    heights = (heights / heights.max()).round(9)
    peaks, about = signal.find_peaks(heights, prominence=0.1, plateau_size=1)
    shape = (
        "plateau" if about["plateau_sizes"].max() > 50 else {1: "One peak", 2: "Two"}[len(peaks)]
    )
    assert shape in key(question)


@route("weighted-slope")
def _(question):
    x, y, sigma = table(question).values()
    assert_number(question, least(lambda w: -stats.norm.logpdf(y, w * x, sigma).sum()))


@route("stretch-bar")
def _(question):
    x, y = points(question)
    (label,) = (mark for mark in question.figure.marks if getattr(mark, "text", "") == "P")
    changed = (x == label.x) | says(question, "every point")
    before, after = (
        LinearRegression()
        .fit(x[:, None], y, np.where(changed, times**-2, 1))
        .predict([[label.x]])[0]
        for times in (1.0, read(question, "by #"))
    )
    rise = (after - before) / question.figure.y.span
    assert abs(rise) < 1e-9 or abs(rise) > 0.04
    assert ("stays" if abs(rise) < 1e-9 else "up" if rise > 0 else "down") in key(question).split()


@route("one-step")
def _(question):
    (x, y), w = table(question).values(), read(question, "From w = #")
    ahead, behind = (np.sqrt(w + step + x) for step in (1e-5, -1e-5))
    if says(question, "gradient descent"):
        slope = (((y - ahead) ** 2).sum() - ((y - behind) ** 2).sum()) / 2e-5
        assert_number(question, w - read(question, "η = #") * slope)
    else:
        slopes, misses = (ahead - behind) / 2e-5, y - np.sqrt(w + x)
        assert_number(question, w + slopes @ misses / (slopes @ slopes + read(question, "μ = #")))


@route("where-it-ends")
def _(question):
    x, y, w = question.lab.x, question.lab.y, read(question, "at w = #")
    drawn = question.figure.marks[0]
    assert np.allclose(drawn.y, ((y - np.sin(np.outer(drawn.x, x))) ** 2).sum(axis=1))
    for _ in range(1000):
        w += 0.002 * 2 * (y - np.sin(w * x)) @ (x * np.cos(w * x))
    assert abs(right(question).x[0] - w) < 0.021


@route("future-data")
def _(question):
    """Held-out error estimates an expectation over the pool. It carries to a random sample of that
    pool, and to nothing chosen by time, place, size or the model's own output."""
    trusted = not says(question, "not justify")
    assert_ticked(question, lambda text: ("random" in text and "pool" in text) == trusted)


@route("intervene")
def _(question):
    """Every variable mixes three independent sources, so ±1 for each has their covariances."""
    on_x, spread, effect = read(question, "x = #·z + noise of SD #, and y = #·x")
    on_y, change = (
        float(word(question, r"·x \+ \(?(-?\d+)")),
        float(word(question, r"(?:x|higher) by (\d+)")),
    )
    z, first, second = np.reshape(np.meshgrid(*[[-1, 1]] * 3), (3, 8))
    x = on_x * z + spread * first
    y, pushed = (effect * each + on_y * z + second for each in (x, x + change))
    watched = stats.linregress(x, y).slope * change
    assert_number(question, np.mean(pushed - y) if says(question, "step in") else watched)
