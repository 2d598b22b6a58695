"""The keys of the lessons on priors, from what each question prints and without `core`."""

import re

import numpy as np
from scipy import linalg, optimize, special, stats
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from tests.lab.families.reading import (
    assert_number,
    assert_ticked,
    key,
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

THETA = np.linspace(0, 1, 2001)[1:-1]
LAWS = {"Gaussian": stats.norm, "Laplace": stats.laplace}


def scales(question):
    return read(question, "σ = #"), read(question, "γ = #")


def flips(question):
    return (int(word(question, rf"(\d+) {side}")) for side in ("head", "tail"))


def ridge(x, y, sigma, gamma):
    return Ridge((sigma / gamma) ** 2).fit(np.reshape(x, (len(y), -1)), y)


@route("what-is-maximised")
def _(question):
    """Each expression is worked out on a grid, for a coin on which the estimators differ."""
    likelihood = stats.binom.pmf(7, 9, THETA)
    prior = np.ones_like(THETA) if says(question, "is flat") else stats.beta.pdf(THETA, 3, 2)
    posterior = likelihood * prior / (likelihood @ prior)
    bodies = {
        "p(θ|D)": posterior,
        "p(D|θ)": likelihood,
        "p(D|θ)p(θ)": likelihood * prior,
        "p(D,θ)": likelihood * prior,
        "p(θ)": prior,
        "logp(D|θ)": np.log(likelihood),
        "[-logp(D|θ)]": -np.log(likelihood),
        "[logp(D|θ)+logp(θ)]": np.log(likelihood) + np.log(prior),
        "[-logp(D|θ)-logp(θ)]": -np.log(likelihood) - np.log(prior),
    }
    wanted = THETA[(likelihood if says(question, "MLE") else posterior).argmax()]

    def value(text):
        if text == "E[θ|D]":
            return THETA @ posterior
        operator, body = text.split()
        return THETA[getattr(np, operator)(bodies[body])]

    assert_ticked(question, lambda text: abs(value(text) - wanted) < 1e-3)


@route("conjugate-prior")
def _(question):
    """A family is conjugate if the log-likelihood is a sum of the terms in its own log density.

    A Bernoulli is on {0, 1}, so it is no prior for any of these continuous unknowns.
    """
    t = THETA[::50]
    if says(question, "chance θ"):
        logs = stats.binom.logpmf(3, 8, t)
    elif says(question, "variance"):
        logs = stats.norm.logpdf(0.7, 0, np.sqrt(t))
    else:
        logs = stats.norm.logpdf(0.7, t * (3 if says(question, "slope") else 1), 2)
    terms = {"Beta": [t**0, np.log(t), np.log(1 - t)], "Gaussian": [t**0, t, t**2]}
    closed = [
        name for name, each in terms.items() if linalg.lstsq(np.transpose(each), logs)[1] < 1e-12
    ]
    assert [key(question)] == (closed or ["None of these"])


@route("consistent")
def _(question):
    """Both estimates after 10⁸ flips (or as many as are kept) that run two SDs above the truth."""
    theta = read(question, "θ = #")
    n = read(question, "latest #") if says(question, "latest") else 1e8
    heads = min(n, n * theta + 2 * stats.binom.std(n, theta))
    logs = special.xlogy(heads, THETA) + special.xlog1py(n - heads, -THETA)
    if says(question, "Beta"):
        prior = stats.beta(*read(question, "Beta(#, #)"))
    else:
        low, high = read(question, "from # to #")
        prior = stats.uniform(low, high - low)
    mle, best = (
        abs(THETA[each.argmax()] - theta) < 1e-3 for each in (logs, logs + prior.logpdf(THETA))
    )
    # With a fixed number of flips the estimate keeps moving, wherever this one sample fell.
    best &= n > 1e6
    assert (
        key(question)
        == {(1, 1): "Both of them", (1, 0): "Only the MLE", (0, 0): "Neither one"}[mle, best]
    )


@route("reparametrise")
def _(question):
    if says(question, "Beta"):
        law = stats.beta(*read(question, "Beta(#, #)"))
        u = least(lambda u: law.cdf(special.expit(u - 1e-3)) - law.cdf(special.expit(u + 1e-3)), 4)
    else:
        h, t = read(question, "heads #, tails #")
        u = least(lambda u: -stats.binom.logpmf(h, h + t, special.expit(u)), 4)
    move = special.expit(u) - read(question, "at θ = #")
    assert abs(move) < 1e-3 or abs(move) > 0.04
    assert ("same" if abs(move) < 1e-3 else "higher" if move > 0 else "lower") in key(question)


@route("coin-estimate")
def _(question):
    (h, t), (a, b) = flips(question), read(question, "Beta(#, #)")
    prior = stats.uniform() if says(question, "MLE") else stats.beta(a, b)

    def product(theta):
        return stats.binom.pmf(h, h + t, theta) * prior.pdf(theta)

    if says(question, "posterior mean"):
        assert_number(question, np.average(THETA, weights=product(THETA)))
    else:
        best = optimize.minimize_scalar(
            lambda v: -product(v), bounds=(0, 1), options={"xatol": 1e-8}
        )
        assert_number(question, best.x)


@route("two-coins")
def _(question):
    share, bent, run = (
        read(question, "share #"),
        read(question, "θ = #"),
        word(question, r"flip ([HT ]+)\.").split(),
    )
    chances = stats.binom.pmf(run.count("H"), len(run), [bent, 0.5]) * [share, 1 - share]
    assert_number(question, chances[0] / chances.sum())


@route("coin-curves")
def _(question):
    (h, t), (a, b) = flips(question), read(question, "Beta(#, #)")
    curve = right(question)
    heights = stats.binom.pmf(h, h + t, curve.x)
    if says(question, "is the posterior?"):
        heights *= stats.beta.pdf(curve.x, a, b)
    assert np.allclose(curve.y, heights / np.trapezoid(heights, curve.x), atol=1e-3)


@route("gaussian-mean")
def _(question):
    y, (sigma, gamma) = numbers(word(question, "readings (.*) are")), scales(question)
    prior = stats.norm(read(question, "mean #"), gamma)
    assert_number(
        question, least(lambda m: -stats.norm.logpdf(y, m, sigma).sum() - prior.logpdf(m))
    )


@route("implied-prior")
def _(question):
    """With the answer put in, the MAP of some points is what the library's objective gives."""
    value, weight = question.answer.value, read(question, "+ #·Σw²")
    sigma, gamma = (
        (read(question, "σ = #"), value)
        if says(question, "is γ?")
        else (value, read(question, "γ = #"))
    )
    n = read(question, "(1/#)") if says(question, "(1/") else 1
    x, y = np.array([1, 2, 4]), np.array([3, 5, 9])
    library = least(lambda w: ((y - w * x) ** 2).sum() / n + weight * w**2)
    best = least(
        lambda w: -stats.norm.logpdf(y, w * x, sigma).sum() - stats.norm.logpdf(w, 0, gamma)
    )
    assert abs(library - best) < 1e-5


@route("ridge-slope")
@route("lasso-slope")
def _(question):
    (x, y), (sigma, gamma) = table(question).values(), scales(question)
    prior = LAWS["Laplace" if says(question, "Laplace") else "Gaussian"](0, gamma)
    assert_number(
        question, least(lambda w: -stats.norm.logpdf(y, w * x, sigma).sum() - prior.logpdf(w))
    )


@route("sketch-map")
def _(question):
    (x, y), answer = points(question), question.answer
    assert read(question, "x̄)² = #") == len(x) * x.var()
    assert abs(read(question, "slope #") - stats.linregress(x, y).slope) < 0.006
    assert np.allclose(ridge(x, y, *scales(question)).predict(answer.x[:, None]), answer.y)


@route("lifted-eigenvalue")
def _(question):
    sigma, gamma = scales(question)
    design = np.array([[1, read(question, "x = #")]] * int(read(question, "to # points")))
    assert np.array_equal(matrix_rows(question), design.T @ design)
    values = linalg.eigvalsh(design.T @ design + (sigma / gamma) ** 2 * np.eye(2))
    assert_number(question, values[0 if says(question, "smallest") else 1])


def assert_moves(question, before, after):
    """The slopes are over the same six units of x, on a plot 12 high."""
    rise = 3 * (abs(after) - abs(before)) / 12
    assert abs(rise) < 1e-9 or abs(rise) > 0.04
    assert ("stays" if abs(rise) < 1e-9 else "nearer" if rise > 0 else "flatter") in key(question)


@route("change-both")
def _(question):
    pairs = scales(question), read(question, "to σ = # and γ = #")
    assert_moves(question, *(ridge(*points(question), *pair).coef_[0] for pair in pairs))


@route("change-units")
def _(question):
    (x, y), lab = points(question), question.lab
    slopes = []
    for feature in (x, x * read(question, "it by #")):
        seen = feature if says(question, "not standardised") else stats.zscore(feature)
        heights = ridge(seen, y, lab.sigma, lab.gamma).predict(seen[:, None])
        slopes.append((heights[-1] - heights[0]) / 6)
    assert_moves(question, *slopes)


@route("weight-space")
def _(question):
    lab, target = question.lab, right(question)
    design = np.column_stack([lab.x, *lab.other_inputs])
    if says(question, "Laplace"):
        peer = Lasso(lab.sigma**2 / lab.gamma / 2, fit_intercept=False, tol=1e-12, max_iter=10**5)
    else:
        peer = Ridge((lab.sigma / lab.gamma) ** 2, fit_intercept=False)
    assert np.allclose(peer.fit(design, lab.y).coef_, [target.x[0], target.y[0]], atol=1e-6)

    def on_both_contours(each):
        gaps = (np.hypot(line.x - each.x, line.y - each.y) for line in question.figure.marks[:2])
        return all(np.nanmin(gap) < 0.3 for gap in gaps)

    assert on_both_contours(target)


@route("tune-gamma")
def _(question):
    state, answer, goal = question.figure, question.answer, read(question, "is # or less")
    powers, held = np.vander(state.x, 10)[:, :-1], state.held_out > 0

    def error(gamma):
        peer = ridge(powers[~held], state.y[~held], state.sigma, gamma)
        return np.sqrt(np.mean((peer.predict(powers[held]) - state.y[held]) ** 2))

    assert error(answer.solution["gamma"]) < goal < error(state.gamma)
    verdict = answer.afterwards(state.changed(answer.solution))
    (test,), printed = verdict.marks, numbers(verdict.html)[-2:]
    best = ridge(powers[~held], state.y[~held], state.sigma, answer.solution["gamma"])
    mle = LinearRegression(tol=0).fit(powers[~held], state.y[~held])
    errors = [
        np.sqrt(np.mean((fit.predict(np.vander(test.x, 10)[:, :-1]) - test.y) ** 2))
        for fit in (best, mle)
    ]
    assert np.allclose(printed, errors, rtol=0.006)
    assert (" beats " in verdict.html) == (errors[0] < errors[1])


@route("which-objective")
def _(question):
    """Doubling an argument multiplies its cost by 4 under a square, and by 2 under a distance."""
    forms = []
    for pattern, letter in ((r"noise is (\w+)", "r"), (r"has a (\w+) prior", "w")):
        peak, one, two = LAWS[word(question, pattern)].logpdf([0, 1, 2])
        forms.append({4: f"Σ{letter}²", 2: f"Σ|{letter}|"}[round((peak - two) / (peak - one))])
    assert key(question) == " + λ·".join(forms)


@route("keep-a-few")
def _(question):
    state = question.figure.changed(question.answer.solution)
    design = np.column_stack([f(k * np.pi * state.x) for k in (1, 2, 3) for f in (np.sin, np.cos)])
    peer = Lasso(state.sigma**2 / state.gamma / len(design), tol=1e-10).fit(design, state.y)
    assert (peer.coef_ == 0).sum() == read(question, "exactly # of")
    assert np.abs(peer.coef_[peer.coef_ != 0]).min() > 0.01


@route("points-needed")
def _(question):
    (sigma, gamma), n = scales(question), question.answer.value
    best = least(lambda m: -n * stats.norm.logpdf(1, m, sigma) - stats.norm.logpdf(m, 0, gamma))
    assert abs(100 * best - read(question, "lie #%")) < 1e-4


@route("predictive-spread")
def _(question):
    (x, y), (sigma, gamma), w = (
        table(question).values(),
        scales(question),
        np.linspace(-12, 12, 2001),
    )
    weights = stats.norm.pdf(y, np.outer(w, x), sigma).prod(axis=1) * stats.norm.pdf(w, 0, gamma)
    variance = np.cov(w * read(question, "at x = #"), aweights=weights, bias=True)
    assert_number(question, np.sqrt(variance + sigma**2 * says(question, "a new y")))


@route("endless-data")
def _(question):
    """Each quantity's typical size at n = 10¹², for a true slope of 1."""
    (sigma, gamma), xx = scales(question), 1e12 / 3
    lam, sampling = (sigma / gamma) ** 2, sigma / xx**0.5
    pull, doubt = lam / (xx + lam), (xx / sigma**2 + gamma**-2) ** -0.5
    sizes = {
        "gap between": pull,
        "MAP’s error": pull + sampling,
        "MLE’s error": sampling,
        "posterior SD|credible": doubt,
        "confidence": sampling,
        "predictive|RMSE": np.hypot(sigma, doubt),
        "λ": lam,
        "of the prior": gamma,
    }

    def vanishes(text):
        (size,) = (size for words, size in sizes.items() if re.search(words, text))
        return size < 1e-4

    assert_ticked(question, lambda text: vanishes(text) == says(question, "tend to zero"))


@route("which-interval")
def _(question):
    """By definition. A posterior gives a credible interval for the line, and a predictive one for a
    new y. Without one, the line has a confidence interval, and a new y the fitted noise's own."""
    bayesian, of_new = says(question, "Given the prior"), says(question, "new y")
    assert [["confidence", "noise"], ["credible", "predictive"]][bayesian][of_new] in key(question)
