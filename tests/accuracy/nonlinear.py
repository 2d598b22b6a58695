"""The sections of docs/accuracy.md on non-linear fits and on inference."""

import math
import warnings

import numpy as np
import statsmodels.api as sm
from scipy.optimize import least_squares

import core
from tests.core import cases_inference as cases
from tests.core.exact_inference import REFERENCE

SOLVED = 4


def digits(found, expected, most):
    """Correct digits in the worst entry, rounded down. Where 0 is expected, correct decimals."""
    found, expected = np.asarray(found, float), np.asarray(expected, float)
    error = np.max(np.abs(found - expected) / np.where(expected == 0, 1, np.abs(expected)))
    if not error < 1:
        return 0.0
    return math.floor(-10 * math.log10(max(error, 10.0**-most))) / 10


def table(header, rows):
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def ours(record, start):
    """The weights, and whether success is claimed."""
    fit = cases.fit_nist_formula(record, start)
    return fit.weights, not fit.notes


def scipy_solver(method, tuned=False):
    def solve(record, start):
        formula, names = core.Formula(record["expression"]), record["param_names"]
        inputs = dict(zip(record["columns"], np.transpose(record["x"]), strict=True))
        y = cases.nist_response(record)

        def values(weights):
            return inputs | dict(zip(names, weights, strict=True))

        options = {}
        if tuned:
            options = dict.fromkeys(("xtol", "ftol", "gtol"), 1e-15) | {"max_nfev": 20_000}
            options["jac"] = lambda w: formula.differentiate(values(w), names)[1]
        with np.errstate(all="ignore"):
            found = least_squares(
                lambda w: formula.evaluate(values(w)) - y, start, method=method, **options
            )
        return found.x, found.success

    return solve


SOLVERS = {
    "`core.fit_formula`": ours,
    "SciPy `lm`": scipy_solver("lm"),
    "SciPy `trf`": scipy_solver("trf"),
    "SciPy `trf`, tuned": scipy_solver("trf", tuned=True),
}


def formulas():
    records = cases.nist_records(REFERENCE, "nonlinear")
    summary, columns = [], []
    for name, solve in SOLVERS.items():
        runs = [(r, *solve(r, start)) for r in records for start in r["starts"]]
        scores = np.array([digits(w, r["certified"]["params"], 11) for r, w, _ in runs])
        silent = (scores < SOLVED) & [claimed for *_, claimed in runs]
        summary.append(
            [name, f"{(scores >= SOLVED).sum()} of {len(runs)}", silent.sum(), min(scores)]
        )
        columns.append([f"{first}, {second}" for first, second in scores.reshape(-1, 2)])
    names = [record["name"] for record in records]
    return f"""## Non-linear least squares

NIST's {len(records)} problems, each from its two starts. A start is solved when every weight has at
least {SOLVED} correct digits; NIST certifies 11. All settings are the defaults, except that "tuned"
gives `scipy.optimize.least_squares` exact derivatives, tolerances of 1e-15 and 20,000 evaluations.

{table(["Solver", "Solved", "Misses reported as success", "Fewest digits"], summary)}

Correct digits in the worst weight, from the first start and the second:

{table(["Problem", *SOLVERS], zip(names, *columns, strict=True))}"""


def standard_errors():
    rows = []
    for record in cases.nist_records(REFERENCE, "linear"):
        design = core.Polynomial(record["degree"] or 1, record["intercept"]).design(record["x"])
        with warnings.catch_warnings(action="ignore"):
            peers = [sm.OLS(record["y"], design).fit(method=m).bse for m in ("pinv", "qr")]
        found = cases.nist_standard_errors(record), *peers
        rows.append(
            [record["name"], *(digits(e, record["certified"]["stderr"], 15) for e in found)]
        )
    return f"""## Standard errors

Correct digits in the worst standard error of each NIST linear set. Wampler1 and Wampler2 certify
errors of 0, so their figures count correct decimals.

{table(["Set", "`core.Uncertainty`", "statsmodels", "statsmodels `qr`"], rows)}"""


def published():
    titles = {
        "ols": "Standard errors of least squares",
        "wls": "Covariance and χ² with one σ per point",
        "lasso_path": "Knots of the lasso path",
        "bayes": "Posterior, predictive and evidence",
        "shift": "Held-out error under a shift",
    }
    rows = []
    for key, title in titles.items():
        results = list(cases.published_results(REFERENCE, key))
        count = len({name.split("/")[1] for name, *_ in results})
        rows.append([title, count, min(digits(found, known, 15) for _, found, known in results)])
    return f"""## Published cases of inference

The fewest digits on which any number agrees with `published.json`. A fit through every point has no
standard errors, and is left out.

{table(["Quantity", "Cases", "Fewest digits"], rows)}"""


def section():
    return "\n\n".join((formulas(), standard_errors(), published()))
