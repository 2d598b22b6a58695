"""The speed of `core.fit` beside its peers, and how it grows with n.

Run it with `python -m tests.benchmark.core_speed`. Times are this process's CPU time, so set
OPENBLAS_NUM_THREADS=1. Each is the best of several rounds, in which the rivals take turns.
"""

import platform
import time
import tracemalloc
from functools import partial

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import Lasso, QuantileRegressor, Ridge

import core
from core.solvers.starts import start_count
from tests.accuracy.nonlinear import table
from tests.core.cases_linear import NOISES, PRIORS, Case, noise_named, prior_named
from tests.core.peers_linear import student_search

INPUTS = 5
LAMBDA = 10.0


def milliseconds(*jobs, rounds=7):
    """The best time of each job. Quick ones are repeated to fill about 10 ms."""
    best, repeats = [np.inf] * len(jobs), [1] * len(jobs)
    for _ in range(rounds):
        for i, job in enumerate(jobs):
            start = time.process_time()
            for _ in range(repeats[i]):
                job()
            best[i] = min(best[i], 1e3 * (time.process_time() - start) / repeats[i])
            repeats[i] = max(int(10 / max(best[i], 0.05)), 1)
    return best


def plane(n):
    rng = np.random.default_rng(n)
    x = rng.normal(size=(n, INPUTS)) + 0.5 * rng.normal(size=(n, 1))
    return x, 1 + x @ [2, -1, 0, 0, 0.5] + rng.standard_t(3, n)


def wave(n):
    rng = np.random.default_rng(n)
    x = rng.uniform(0, 1, n)
    return x, np.sin(6 * x) + 0.2 * rng.standard_t(3, n)


def rivals(x, y):
    """Name → (ours, theirs). Each returns the weights, constant first."""
    n, design = len(y), sm.add_constant(x)

    def ours(noise, prior=None):
        return lambda: core.fit(x, y, noise=noise, prior=prior).weights

    def sklearn(model):
        return lambda: np.append(model.fit(x, y).intercept_, model.coef_)

    def searched():
        found = student_search(design, y, 1, 4.0, None, starts=start_count(n, INPUTS + 1))
        return max(found, key=lambda f: student.log_density(y - design @ f[0], f[1]).sum())[0]

    unit, student = core.GaussianNoise(1.0), core.StudentNoise(4.0)
    return {
        "statsmodels `OLS`": (
            ours(core.GaussianNoise()),
            lambda: sm.OLS(y, sm.add_constant(x)).fit().params,
        ),
        "statsmodels `OLS`, design prebuilt": (
            ours(core.GaussianNoise()),
            lambda: sm.OLS(y, design).fit().params,
        ),
        "`Ridge`": (ours(unit, core.GaussianPrior(LAMBDA**-0.5)), sklearn(Ridge(LAMBDA))),
        "`Lasso`, tol 1e-10": (
            ours(unit, core.LaplacePrior(2 / LAMBDA)),
            sklearn(Lasso(LAMBDA / (2 * n), tol=1e-10)),
        ),
        "`QuantileRegressor`": (ours(core.LaplaceNoise()), sklearn(QuantileRegressor(alpha=0))),
        "SciPy Student-t, as many starts": (ours(student), searched),
    }


def against_peers():
    rows = []
    for n in (30, 200, 1_000):
        for name, (ours, theirs) in rivals(*plane(n)).items():
            gap = np.abs(ours() - theirs()).max()
            mine, other = milliseconds(ours, theirs, rounds=3 if "SciPy" in name else 9)
            rows.append(
                [name, n, f"{mine:.3f}", f"{other:.3f}", f"{other / mine:.1f}×", f"{gap:.0e}"]
            )
    rows.sort(key=lambda row: row[0])
    return table(["Peer", "n", "`core`, ms", "Peer, ms", "Speed-up", "Largest gap in w"], rows)


def dragging():
    """Cold fits, and warm ones after one point has moved."""
    rows = []
    for noise in NOISES:
        for prior in PRIORS:
            row = [noise, prior]
            for n, degree, warm in ((200, 9, False), (200, 15, True), (10_000, 9, True)):
                x, y = wave(n)
                jobs = []
                for scale in (0.2, None):
                    model = noise_named(noise, scale), prior_named(prior, 3.0)
                    case = Case(x, y, core.Polynomial(degree), *model)
                    moved = {"x": np.r_[x[0] + 0.01, x[1:]], "y": np.r_[y[0] + 0.1, y[1:]]}
                    jobs.append(partial(case.fit, case.fit() if warm else None, **moved))
                row.append(" / ".join(f"{t:.2f}" for t in milliseconds(*jobs, rounds=4)))
            rows.append(row)
    sizes = ["Cold, n = 200, degree 9", "Warm, n = 200, degree 15", "Warm, n = 10,000, degree 9"]
    return table(["Noise", "Prior", *sizes], rows)


def scaling():
    sizes, rows = (10_000, 100_000, 1_000_000), []
    pairs = [("gaussian", prior) for prior in PRIORS] + [(noise, "none") for noise in NOISES[1:]]
    for noise, prior in pairs:
        row = [noise, prior]
        for n in sizes:
            job = Case(
                *wave(n), core.Polynomial(3), noise_named(noise), prior_named(prior, 3.0)
            ).fit
            tracemalloc.start()
            job()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            row.append(f"{milliseconds(job, rounds=2)[0]:,.1f} ms, {peak / 1e6:.1f} MB")
        rows.append(row)
    return table(["Noise", "Prior", *(f"n = {n:,}" for n in sizes)], rows)


def section() -> str:
    parts = [
        "## Speed of linear fits",
        f"CPython {platform.python_version()} and NumPy {np.__version__} on {platform.machine()}; "
        "CPU time, best of several rounds.",
        f"### Against the peers\n\nA plane in {INPUTS} correlated inputs, with Student-t noise.",
        against_peers(),
        "### In the page's sizes\n\nMilliseconds with σ known / estimated. A warm fit follows a "
        "move of one point.",
        dragging(),
        "### Growth with n\n\nA cold cubic fit with σ estimated: time and peak memory.",
        scaling(),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(section())
