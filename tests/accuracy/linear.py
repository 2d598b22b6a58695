"""The sections of docs/accuracy.md on linear fits."""

import warnings

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from tests.accuracy.nonlinear import digits, table
from tests.core import cases_linear as cases
from tests.core import peers_linear as peers
from tests.core.exact_inference import REFERENCE

PROBLEMS = 500


def _scikit_learn(case, design):
    constant = int(case.basis.intercept)
    model = LinearRegression(fit_intercept=bool(constant), tol=0).fit(design[:, constant:], case.y)
    return [model.intercept_] * constant + model.coef_.tolist()


def _numpy_polynomial(case, design):
    """It maps x to [−1, 1] first, and so takes one input only."""
    if case.x.shape[1] > 1:
        return None
    first = 0 if case.basis.intercept else 1
    degrees, domain = list(range(first, case.basis.degree + 1)), [] if first else None
    fitted = np.polynomial.Polynomial.fit(case.x[:, 0], case.y, degrees, domain)
    return fitted.convert().coef[first:]


SOLVERS = {
    "`core.fit`": lambda case, design: case.fit().weights,
    "NumPy `lstsq`": lambda case, design: np.linalg.lstsq(design, case.y)[0],
    "NumPy `Polynomial.fit`": _numpy_polynomial,
    "statsmodels": lambda case, design: sm.OLS(case.y, design).fit().params,
    "statsmodels, QR": lambda case, design: sm.OLS(case.y, design).fit(method="qr").params,
    "scikit-learn, `tol=0`": _scikit_learn,
}


def nist():
    scores = {}
    for name, (case, record) in cases.nist_cases(REFERENCE).items():
        with warnings.catch_warnings(action="ignore"):
            found = [solve(case, case.basis.design(case.x)) for solve in SOLVERS.values()]
        certified = record["certified"]["params"]
        scores[name] = [None if w is None else digits(w, certified, 15) for w in found]
    columns = zip(*scores.values(), strict=True)
    scores["**Worst**"] = [min(s for s in column if s is not None) for column in columns]
    rows = [[name, *("n/a" if s is None else s for s in row)] for name, row in scores.items()]
    return f"""## NIST linear regression

Correct digits in the worst weight of each set, up to 15. `core.fit` has its default settings.

{table(["Set", *SOLVERS], rows)}"""


def published():
    errors = {}
    for name, (case, record) in cases.published_cases(REFERENCE).items():
        if (group := name.split("/")[0]) != "cauchy_unbounded":
            errors.setdefault(group, []).append(cases.published_error(case.fit(), record))
    rows = [[f"`{group}`", len(found), f"{max(found):.0e}"] for group, found in errors.items()]
    return f"""## Published linear fits

The largest relative error in any weight, scale, log-likelihood, R² or objective of
`published.json`. Its zeros must be exact. Where many fits tie, the objective is compared and the
weights are not. The two cases that estimate ν are left out.

{table(["Group", "Cases", "Largest error"], rows)}"""


def _peer_name(noise, prior):
    if noise == "gaussian":
        return "scikit-learn"
    if noise == "laplace":
        return "SciPy SLSQP" if prior == "gaussian" else "SciPy `linprog`"
    return f"SciPy L-BFGS-B, {peers.STARTS} starts"


def sweep():
    gaps = {(noise, prior): [] for noise in cases.NOISES for prior in cases.PRIORS}
    for seed in range(PROBLEMS):
        gaps[cases.pair_of(seed)].append(peers.shortfall(cases.random_case(seed)))
    rows = []
    for (noise, prior), found in gaps.items():
        no_worse = sum(gap <= peers.TOLERANCE for gap in found)
        better = sum(gap < -100 * peers.TOLERANCE for gap in found)
        rows.append([f"{noise}, {prior}", _peer_name(noise, prior), len(found), no_worse, better])
    rows.append(["**All**", "", *(sum(row[i] for row in rows) for i in (2, 3, 4))])
    return f"""## Random linear problems

{PROBLEMS} seeded problems with outliers, leverage, ties or more terms than points, on scales from
1e-6 to 1e9, with σ known or estimated. The peers get each problem rescaled to size 1.
`scipy.stats` computes the negative log posterior of both answers. "No worse" allows
{peers.TOLERANCE:.0e} of 1 + its size, and "better" needs 100 times that.

{table(["Noise, prior", "Peer", "Problems", "`core` no worse", "`core` better"], rows)}"""


def section() -> str:
    return "\n\n".join((nist(), published(), sweep()))
