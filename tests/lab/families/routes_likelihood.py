"""The keys of the likelihood lessons, from what each question prints and without `core`."""

from itertools import product

import numpy as np
from scipy import integrate, linalg, optimize, stats
from sklearn.linear_model import LinearRegression

from tests.lab.families.reading import (
    assert_number,
    assert_ticked,
    least,
    matrix_rows,
    numbers,
    points,
    read,
    right,
    route,
    says,
    table,
    word,
)


def slice_moments(joint, x, around):
    """The mean and variance of y along one slice of a joint density."""
    y = np.linspace(around - 100, around + 100, 2001)
    weights = joint.pdf(np.column_stack([np.full_like(y, x), y]))
    mean = np.average(y, weights=weights)
    return mean, np.average((y - mean) ** 2, weights=weights)


@route("regression-to-mean")
def _(question):
    mean_x, sd_x, mean_y, sd_y, r, x = numbers(question.prompt)
    link = r * sd_x * sd_y
    joint = stats.multivariate_normal([mean_x, mean_y], [[sd_x**2, link], [link, sd_y**2]])
    assert_number(question, slice_moments(joint, x, mean_y)[0])


@route("point-prediction")
def _(question):
    """The plot cuts the tail short, so the drawn density is completed by the lognormal it fits."""
    drawn = question.figure.marks[1]
    way, edge = np.sign(drawn.x[-1] - drawn.x[0]), round(drawn.x[0])
    reach = way * (drawn.x - edge)
    bend, tilt, _ = np.polyfit(np.log(reach), np.log(drawn.y * reach), 2)
    law = stats.lognorm((-2 * bend) ** -0.5, scale=np.exp(-tilt / 2 / bend))
    assert np.allclose(law.pdf(reach), drawn.y)
    if says(question, "squared"):
        best = law.mean()
    elif says(question, "absolute"):
        best = law.median()
    else:
        best = reach[drawn.y.argmax()]
    assert abs(right(question).x[0] - (edge + way * best)) < 0.005 * reach[-1]


@route("covariance-by-hand")
def _(question):
    assert_number(question, np.cov(*table(question).values(), bias=True)[0, 1])


def three_by_three():
    """What is true of each joint distribution on {−1, 0, 1}² whose cells weigh 0 or 1."""
    values = np.array([-1, 0, 1])
    for cells in product((0, 1), repeat=9):
        if sum(cells):
            p = np.reshape(cells, (3, 3)) / sum(cells)
            px, py = p.sum(axis=1), p.sum(axis=0)
            zero = abs(values @ p @ values - (values @ px) * (values @ py)) < 1e-12
            free = np.allclose(p, np.outer(px, py))
            yield {
                "X and Y are independent": free,
                "X and Y are dependent": not free,
                "p(y | x) changes with x": not free,
                "cov(X, Y) = 0": zero,
                "E[XY] = E[X]·E[Y]": zero,
                "The best straight line for Y is not level": not zero,
                "E[Y | x] is the same at every x": np.ptp(p[px > 0] @ values / px[px > 0]) < 1e-12,
            }


WORLDS = list(three_by_three())


@route("independence")
def _(question):
    """A statement follows if no small joint distribution refutes it.

    A joint Gaussian with no covariance has a diagonal matrix, so its density factors. Gaussian
    marginals add nothing: flip the sign of X inside the cut-off that cancels the covariance, and
    Y is still Gaussian, while E[Y | x] = ±x.
    """
    fact = word(question, r"this: (.*)\. What")
    if "jointly" in fact:
        fact = "X and Y are independent"
    elif "each Gaussian" in fact:
        inner = lambda cut: integrate.quad(lambda x: x * x * stats.norm.pdf(x), -cut, cut)[0]  # noqa: E731
        assert inner(1) < 0.5 < inner(2)
        fact = "cov(X, Y) = 0"
    elif fact not in WORLDS[0]:
        assert numbers(fact)[0] != 0
        fact = "The best straight line for Y is not level"
    assert_ticked(question, lambda claim: all(world[claim] for world in WORLDS if world[fact]))


@route("hide-dependence")
def _(question):
    start, bound = question.figure, read(question, "within # of zero")
    solved = start.changed(question.answer.solution)
    assert abs(stats.pearsonr(solved.x, solved.y).statistic) < bound / 2
    assert abs(stats.pearsonr(start.x, start.y).statistic) > 5 * bound


@route("condition-joint")
def _(question):
    covariance = np.array(matrix_rows(question))
    joint = stats.multivariate_normal(
        None, covariance if says(question, "p(y | x)") else covariance[::-1, ::-1]
    )
    mean, variance = slice_moments(joint, 1, 0)
    assert_number(question, mean if says(question, "slope") else variance)


@route("which-line")
def _(question):
    (x, y), line = points(question), right(question)
    if says(question, "p(x | y)"):
        assert np.allclose(LinearRegression().fit(y[:, None], x).predict(line.y[:, None]), line.x)
    else:
        assert np.allclose(LinearRegression().fit(x[:, None], y).predict(line.x[:, None]), line.y)


@route("slope-by-hand")
def _(question):
    (x, y), sigma = table(question).values(), read(question, "σ = #")
    assert_number(question, least(lambda w: -stats.norm.logpdf(y, w * x, sigma).sum()))


@route("likelihood-gap")
def _(question):
    a, b = (
        stats.norm.logpdf(r, 0, read(question, "σ = #")).sum() for r in table(question).values()
    )
    assert_number(question, a - b)


@route("sketch-stacks")
def _(question):
    curve = np.polyfit(*points(question), 1 if says(question, "the line") else 2)
    assert np.allclose(np.polyval(curve, question.answer.x), question.answer.y)


@route("gradient-rules")
def _(question):
    square = np.array(matrix_rows(question))
    a, w = np.array(read(question, "a = (#, #)")), np.array(read(question, "w = (#, #)"))
    step = np.eye(2)[0 if says(question, "∂w₁") else 1]
    ahead, behind = (v @ square @ v + a @ v for v in (w + step, w - step))
    assert_number(question, (ahead - behind) / 2)


@route("normal-equations")
def _(question):
    x, y = table(question).values()
    line = stats.linregress(x, y)
    assert np.array_equal(matrix_rows(question), [[len(x), x.sum()], [x.sum(), x @ x]])
    assert_number(question, line.intercept if says(question, "is w₀?") else line.slope)


@route("hessian")
def _(question):
    x, y = table(question).values()
    i, j = {"∂w₀²": (0, 0), "∂w₀∂w₁": (0, 1), "∂w₁²": (1, 1)}[word(question, r"E/(\S+)\?")]
    one, other = np.eye(2)[[i, j]]
    error = [((y - w[0] - w[1] * x) ** 2).sum() for w in (one + other, one, other, [0, 0])]
    assert_number(question, error[0] - error[1] - error[2] + error[3])


@route("noise-variance")
def _(question):
    degree, n = int(read(question, "degree #")), int(read(question, "to # points"))
    if says(question, "many samples"):
        # E[RSS] is σ² times the dimension of the space that the residuals live in.
        spare = linalg.null_space(np.vander(np.arange(n), degree + 1).T).shape[1]
        assert_number(question, read(question, "σ² = #") * spare / n)
    else:
        misses = np.full(n, (read(question, "RSS = #") / n) ** 0.5)
        cost = lambda v: -stats.norm.logpdf(misses, 0, v**0.5).sum()  # noqa: E731
        best = optimize.minimize_scalar(cost, bounds=(0.1, 20), options={"xatol": 1e-8})
        assert_number(question, best.x)


@route("possible-errors")
def _(question):
    """A vector can be the errors just when fitting it leaves it whole."""
    x, model = np.array(read(question, "x = (#, #, #)")), word(question, "ŷ = (.*) is fitted")
    design = np.column_stack([c for name, c in (("w₀", np.ones(3)), ("w₁", x)) if name in model])
    assert_ticked(question, lambda e: np.allclose(linalg.lstsq(design, numbers(e))[0], 0))
