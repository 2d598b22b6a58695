"""Answers the questions about the fit on screen from their wording, with SciPy and scikit-learn."""

import re
from dataclasses import replace

import numpy as np
from scipy import optimize, stats
from sklearn.linear_model import LassoLars
from sklearn.preprocessing import PolynomialFeatures

from tests.support.desk import plain_text

NOISES = {"gaussian": stats.norm, "laplace": stats.laplace, "cauchy": stats.cauchy}
NUMBER = r"(\d+(?:\.\d+)?)"


class Fitted:
    """The MAP of a polynomial state, or with prior="none" its MLE; each point counts `times`."""

    def __init__(self, state, times=1, **changes):
        s = self.state = replace(state, **changes)
        rows = s.held_out == 0 if len(s.held_out) else np.ones(len(s.x), bool)
        self.features = PolynomialFeatures(s.degree)
        design = self.features.fit_transform(np.column_stack([s.x, *s.other_inputs])[rows])
        y, sigma = s.y[rows], s.errors[rows] if s.error_bars else np.full(rows.sum(), s.sigma)
        self.q = {"gaussian": 2, "laplace": 1}.get(state.prior, s.power)
        self.held = np.arange(design.shape[1]) >= (not s.prior_on_constant)
        if s.noise == "cauchy":
            self.weights = self._heavy_line(design, y)
        else:
            assert s.noise == "gaussian"
            scaled, centre = times**0.5 / sigma, s.prior_mean * self.held
            self.weights = centre + self._solve(
                design * scaled[:, None], (y - design @ centre) * scaled
            )
        self.fitted = design @ self.weights
        self.likelihood = NOISES[s.noise].logpdf(y - self.fitted, scale=sigma).sum()
        self.offsets = self.weights[self.held] - s.prior_mean

    def _solve(self, design, y):
        gamma, held = self.state.gamma, self.held
        if self.state.prior == "none":
            return np.linalg.lstsq(design, y)[0]
        if self.state.prior == "laplace":
            free = np.linalg.pinv(design[:, ~held])
            rest = np.eye(len(y)) - design[:, ~held] @ free
            lasso = LassoLars(1 / gamma / len(y), fit_intercept=False)
            weights = lasso.fit(rest @ design[:, held], rest @ y).coef_
            return np.append(free @ (y - design[:, held] @ weights), weights)
        ridge = np.linalg.solve(design.T @ design + np.diag(held / gamma**2), design.T @ y)
        if self.state.prior == "gaussian":
            return ridge

        def cost(w):
            return ((y - design @ w) ** 2).sum() / 2 + (
                abs(w[held] / gamma) ** self.q
            ).sum() / self.q

        return optimize.minimize(cost, ridge).x

    def _heavy_line(self, design, y):
        s = self.state

        def cost(w):
            loss = np.log1p(((y - np.asarray(w).T @ design.T) / s.sigma) ** 2).sum(axis=-1)
            return loss + (s.prior != "none") * w[1] ** 2 / (2 * s.gamma**2)

        grid = np.mgrid[-3:3:61j, -3:3:61j].reshape(2, -1)
        return optimize.minimize(cost, grid[:, cost(grid).argmin()]).x

    def size(self, q=None):
        return (abs(self.offsets) ** (q or self.q)).sum()

    def penalty(self):
        return self.size() / self.state.gamma**self.q / self.q

    def curve(self, x):
        return self.features.transform(x[:, None]) @ self.weights


def _trend(change, up, down, same):
    assert abs(change) < 1e-6 or abs(change) > 1e-3, "too close to call"
    return same if abs(change) < 1e-6 else up if change > 0 else down


def solve(name, state, question, options):
    """The text of the right option; for λ, the number."""
    asked = plain_text(question.prompt.split("</p>")[-1])
    numbers = [float(each) for each in re.findall(NUMBER, asked)]
    if name == "find-lambda":
        # What a unit weight costs, in units of what a unit residual costs.
        prior, noise = NOISES[state.prior](0, numbers[1]), NOISES[state.noise](0, numbers[0])
        return (prior.logpdf(0) - prior.logpdf(1)) / (noise.logpdf(0) - noise.logpdf(1))
    mle, posterior = Fitted(state, prior="none"), Fitted(state)
    if name == "which-curve":
        wanted = posterior if asked.endswith("MAP?") else mle
        curves = zip(options, question.answer.options, strict=True)
        (text,) = [text for text, c in curves if np.allclose(c.y, wanted.curve(c.x), atol=1e-4)]
        return text
    if name == "higher-likelihood":
        fits = {"The MLE": mle, "The MAP": posterior}
        for text in options:
            if "γ" in text:
                fits[text] = Fitted(state, gamma=float(text.split()[-1]))
        one, other = (text for text in options if text in fits)
        lead = fits[one].likelihood - fits[other].likelihood
        return _trend(lead if "more likely" in asked else -lead, one, other, "They are equal")
    if name == "higher-posterior":
        lead = mle.penalty() - posterior.penalty()
        lead += 0 if "aside" in asked else posterior.likelihood - mle.likelihood
        return _trend(-lead if "larger" in asked else lead, "The MAP", "The MLE", "They are equal")
    if name == "halve-gamma":
        old = mle if "MLE’s" in asked else posterior
        new = Fitted(state, prior=old.state.prior, gamma=numbers[1])
        return _trend(new.size() / old.size() - 1, "It grows", "It shrinks", "It stays the same")
    if name == "double-sigma":
        changes = dict(zip(("sigma", "gamma"), numbers[1::2], strict=False))
        moves = tuple(
            abs(Fitted(old.state, **changes).fitted - old.fitted).max() > 1e-4
            for old in (mle, posterior)
        )
        return {(0, 0): "Neither", (1, 0): "Only the MLE", (0, 1): "Only the MAP"}.get(
            moves, "Both"
        )
    if name == "repeat-data":
        count, times, narrower = [*numbers, 1][:3]
        assert count == len(mle.fitted)
        gain = Fitted(state, times, gamma=state.gamma / narrower).likelihood - posterior.likelihood
        return _trend(gain, "Better than now", "Worse than now", "Just as now")
    assert name == "exact-zeros"
    holds = []
    for prior, q in (("gaussian", 2), ("laplace", 1)):
        fit = Fitted(state, prior=prior)
        zeros = bool((abs(fit.offsets) < 1e-12).any())
        holds.append(fit.size(q) < mle.size(q) if "pulls" in asked else zeros != ("never" in asked))
    return {(0, 0): "Neither", (1, 0): "Gaussian", (0, 1): "Laplace"}.get(tuple(holds), "Both")
