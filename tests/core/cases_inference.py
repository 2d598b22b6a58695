"""Cases of inference, diagnosis and non-linear fits whose answers must agree on every platform.

Only the standard library, NumPy and `core` are imported. No answer is rounding noise or the route
that an optimiser took, so each can be compared to about 1e-7 of its own size.
"""

import csv
import json
from pathlib import Path

import numpy as np

import core

NOISE, PRIOR = core.GaussianNoise(0.2), core.GaussianPrior(0.7)


def nist_records(reference, kind):
    paths = sorted((reference / "nist" / kind).glob("*.json"))
    return [json.loads(path.read_text(encoding="utf-8")) for path in paths]


def nist_response(record):
    return core.Formula(record["response"]).evaluate({"y": record["y"]})


def fit_nist_formula(record, start):
    named = dict(zip(record["param_names"], start, strict=True))
    return core.fit_formula(record["expression"], record["x"], nist_response(record), named)


def nist_standard_errors(record):
    basis = core.Polynomial(record["degree"] or 1, record["intercept"])
    return core.Uncertainty(core.fit(record["x"], record["y"], basis)).standard_errors


def published(reference, section):
    """Each record of a section, with its data set's columns by name."""
    for record in json.loads((reference / "published.json").read_text(encoding="utf-8"))[section]:
        path = reference / "datasets" / record["dataset"]
        rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
        yield record, {name: np.array([row[name] for row in rows]) for name in rows[0]}


def chosen_rows(columns, condition):
    if condition == "all":
        return slice(None)
    name, relation, value = condition.split()
    compare = {"==": np.equal, ">=": np.greater_equal, "<": np.less}[relation]
    return compare(columns[name].astype(float), float(value))


def published_model(record, columns):
    """x, y, basis and noise."""
    rows = chosen_rows(columns, record["rows"])
    x = np.column_stack([columns[name][rows] for name in record["x"]]).astype(float)
    sigma = columns[record["sigma"]][rows].astype(float) if "sigma" in record else None
    basis = core.Polynomial(record["degree"], record["intercept"])
    return x, columns[record["y"]][rows].astype(float), basis, core.GaussianNoise(sigma)


def _least_squares(record, columns):
    fit = core.fit(*published_model(record, columns))
    if len(fit.y) == len(fit.weights):
        return {}
    found = core.Uncertainty(fit)
    return {"stderr": found.standard_errors, "residual_sd": found.scale, "rss": found.squared_error}


def _weighted(record, columns):
    fit = core.fit(*published_model(record, columns))
    found = core.Uncertainty(fit)
    return {
        "stderr": found.standard_errors,
        "cov": found.covariance,
        "chi2": found.squared_error,
        "stderr_rescaled": core.Uncertainty(fit, estimate_scale=True).standard_errors,
    }


def _lasso_path(record, columns):
    x, y, basis, _ = published_model(record, columns)
    path = core.lasso_path(core.fit(x, y, basis, standardize=True))
    return {
        "knots_lam": path.lambdas,
        "slopes_at_knots": path.prior_weights[:, 1:],
        "entry_order": path.entry_order,
        "ols_l1_norm_unit_length_columns": np.abs(path.at(0)[1:]).sum() * len(y) ** 0.5,
    }


def _bayes(record, columns):
    x, y, basis, _ = published_model(record, columns)
    prior = core.GaussianPrior(record["alpha"] ** -0.5, include_constant=True)
    found = core.posterior(x, y, basis, core.GaussianNoise(record["beta"] ** -0.5), prior)
    mean, sd = found.predictive(record["x_new"])
    return {
        "mean": found.mean,
        "cov": found.covariance,
        "log_evidence": found.log_evidence,
        "predictive_mean": mean,
        "predictive_sd": sd,
        "function_sd": found.curve(record["x_new"])[1],
    }


def _shift(record, columns):
    x, y, _, _ = published_model(record, columns)
    source, fourth = chosen_rows(columns, record["source_rows"]), np.arange(len(y)) % 4 == 3
    parts = {"train": source & ~fourth, "held_out": source & fourth, "shifted": ~source}
    fit = core.fit(x[parts["train"]], y[parts["train"]])
    scores = {name: core.score(fit, x[rows], y[rows]) for name, rows in parts.items()}
    return {
        "coef": fit.weights,
        **{f"rmse.{name}": found.rmse for name, found in scores.items()},
        **{f"mean_residual.{name}": scores[name].mean_residual for name in ("held_out", "shifted")},
    }


SECTIONS = {
    "ols": _least_squares,
    "wls": _weighted,
    "lasso_path": _lasso_path,
    "bayes": _bayes,
    "shift": _shift,
}


def published_results(reference, section):
    """Our value and the published one, under the name section/case/quantity."""
    for record, columns in published(reference, section):
        for key, value in SECTIONS[section](record, columns).items():
            group, _, part = key.partition(".")
            expected = record[group][part] if part else record[group]
            yield f"{section}/{record['id']}/{key}", value, expected


def _reference_answers(reference, full):
    for section in SECTIONS:
        yield from ((name, ours) for name, ours, _ in published_results(reference, section))
    for record in nist_records(reference, "linear"):
        if any(record["certified"]["stderr"]):
            yield f"nist/{record['name']}/stderr", nist_standard_errors(record)
    for record in nist_records(reference, "nonlinear"):
        for index in (0, 1) if full else (1,):
            fit = fit_nist_formula(record, record["starts"][index])
            yield f"nist/{record['name']}/start{index + 1}", (fit.weights, len(fit.notes))


def _sample(low, high, n=24):
    t = np.arange(1, n + 1) * 0.6180339887498949 % 1
    return low + (high - low) * t, core.add_noise(1 + np.sin(6 * t), NOISE, seed=1)


def _formulas():
    formula = core.Formula("sqrt(a + x)*exp(-x)/log(a) + sin(x)^2 - cos(a)*tan(x) + arctan(abs(a))")
    values = {"a": 2.5, "x": [0.3, 1.2]}
    yield "formula", (formula.evaluate(values), formula.differentiate(values, ["a", "x"])[1])
    yield "formula/weights", len(core.formula_weights(formula))
    yield "formula/domain", len(formula.domain_problem({"a": -1, "x": 0}))
    x = np.linspace(0, 5, 12)
    y = core.add_noise(np.sqrt(2 + x), NOISE)
    fit = core.fit_formula("sqrt(w + x)", x, y, {"w": 0}, noise=core.GaussianNoise(0.1 + x / 9))
    yield "sqrt", (fit.weights, fit.log_likelihood, fit.standard_errors, fit.fitted)
    yield "sqrt/surface", fit.squared_error([[1], [3]])
    slow = core.fit_formula("sqrt(w + x)", x, y, {"w": 9}, method="gradient-descent", max_steps=2)
    yield "sqrt/descent", (slow.path, slow.errors, slow.converged)


def _distributions():
    coin = core.fit_coin(int(core.flip(0.7, 20, seed=2).sum()), 4, core.Beta(2, 0.5))
    yield (
        "coin",
        (coin.mle, coin.map, coin.map_in_log_odds, coin.log_evidence, coin.likelihood_area),
    )
    beta = coin.posterior
    yield "beta", (beta.sd, beta.interval(), beta.density(0.6), beta.log_odds_density(1))
    mean = core.fit_mean(core.Normal(3, 2).draw(7), 2, core.Normal(1, 0.5))
    yield "mean", (mean.mle, mean.posterior.interval(), mean.predictive.density(2), mean.data_share)
    yield "critical", (core.critical_value(0.95), core.critical_value(0.99, 3))
    world = core.CommonCause(effect=0.3)
    x, y = world.observed().draw(30).T
    joint = core.fit_joint(x, y)
    yield "covariance", tuple(core.covariance(x, y))
    yield "joint", (joint.ellipse(points=7), joint.log_density([1, 2]), joint.marginal().sd)
    yield "conditional", (joint.conditional(1).interval(), joint.regression(0).weights)
    yield "intervened", world.intervened().regression().weights[1]
    given = core.JointGaussian([1, 2], [[2, 1], [1, 3]])
    yield "joint/given", given.correlation


def _inference(x, y):
    at, basis = x[:4] + (x[1] - x[0]) / 50, core.Polynomial(5)
    fit = core.fit(x, y, basis)
    errors, algebra = core.Uncertainty(fit), core.Diagnosis(fit)
    yield "errors", (errors.covariance, errors.intervals().upper)
    yield "bands", (errors.confidence_band(at).upper, errors.prediction_band(at).lower)
    yield "noise_band", core.noise_band(fit, at).upper
    yield "algebra", (algebra.eigenvalues, algebra.condition_number, algebra.leverage)
    yield "projection", (algebra.projection, algebra.hat_matrix[0], algebra.moments)
    line = core.Diagnosis(core.fit(x, y))
    yield "normal_equations", (line.hessian, line.gradient([1, 2]), line.eigenvectors)
    wide = core.Diagnosis(core.fit(x[:2], y[:2], core.Polynomial(2)))
    yield "singular", (wide.null_space, wide.pseudo_inverse, wide.shortest_weights, wide.rank)
    yield "shortest_curve", wide.shortest_curve(at)
    found = core.posterior(x, y, basis, NOISE, PRIOR)
    yield "posterior", (found.sd, found.log_evidence, found.intervals().upper)
    yield "predictive", (found.credible_band(at).upper, found.predictive_band(at).lower)
    yield "posterior/draws", (found.draw(3).predict(at), found.ellipse(points=5))
    yield "prior/draws", core.draw_prior(x, y, basis, core.LaplacePrior(1), count=3).predict(at)
    for noise in (NOISE, core.LaplaceNoise(0.2), core.StudentNoise(4, 0.4)):
        held = core.fit(x, y, noise=noise, prior=PRIOR, standardize=True)
        grid = core.grid_posterior(held, axes=[[0.9, 1.1], [-0.6, -0.5, -0.4]])
        yield f"grid/{noise}", (grid.log_likelihood, grid.log_prior, grid.log_posterior)
    grid = core.grid_posterior(core.fit(x, y, noise=NOISE, prior=PRIOR), points=3)
    yield "grid/window", (*grid.axes, grid.density[1, 1])
    yield "grid/draws", (grid.draw(3).predict(at), grid.credible_band(at).upper)
    yield "by_hand", core.with_weights(held, [1, 2]).log_likelihood


def _sweeps(x, y):
    test = _sample(x.min(), x.max(), 9)
    fit = core.fit(x, y, core.Polynomial(4), NOISE, PRIOR, standardize=True)
    robust = core.refit(fit, noise=core.LaplaceNoise(0.2))
    yield "score", core.score(fit, *test)
    for name, model in (("ridge", fit), ("robust", robust)):
        folded = core.cross_validate(model, 4)
        yield f"folds/{name}", (folded.residuals, folded.standard_error, folded.score.log_loss)
        found = core.bias_variance(model, fit.predict, x[:3], count=4).last()
        yield f"bias_variance/{name}", (found.bias, found.variance, found.expected_error)
    plain = core.fit(x, y, core.Polynomial(4))
    yield "leave_one_out", core.leave_one_out(plain).residuals
    sweeps = {
        "degree": core.degree_sweep(plain, range(9), folds=5, test=test),
        "path": core.regularization_path(fit, [0.01, 1, 100], folds=5, test=test),
        "basis": core.basis_sweep(plain, [core.Fourier(2, 1.1 * np.ptp(x))], test=test),
        "size": core.size_sweep(fit, [3, 12], test=test),
    }
    for name, sweep in sweeps.items():
        yield f"sweep/{name}", [(t.value, t.train.log_loss, t.test.rmse) for t in sweep]
    for select in (core.forward_selection, core.backward_selection):
        steps = select(plain, folds=3)
        yield select.__name__, [(s.kept, s.trial.validation.score.rmse) for s in steps]
    yield "subset", core.fit(x, y, core.Subset(core.Polynomial(5), (2, 5))).weights
    yield "lasso", core.lasso_path(fit).at([0.1, 2])


def _flat(value):
    if isinstance(value, tuple | list):
        return [number for part in value for number in _flat(part)]
    return np.asarray(value, float).ravel().tolist()


def answers(reference: Path | None, full: bool) -> dict[str, list[float]]:
    """`reference` is the folder of published cases, if there is one."""
    found = dict((*_formulas(), *_distributions()))
    for span, ends in {"unit": (0, 1), "years": (1950, 2020)}.items():
        x, y = _sample(*ends)
        found |= {f"{span}/{name}": value for name, value in (*_inference(x, y), *_sweeps(x, y))}
    if reference is not None:
        found |= _reference_answers(reference, full)
    return {name: _flat(value) for name, value in found.items()}
