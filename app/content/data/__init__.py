"""Real data sets, with their credits. `python -m scripts.data_sets` writes their CSV files."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_NO_GRANT = "; its originators state no licence."


class RealSet(NamedTuple):
    title: str
    context: str
    credit: str
    licence: str
    # The assumptions that it opens with.
    settings: Mapping[str, Any] = {}


def _anscombe(numeral: str, context: str) -> RealSet:
    return RealSet(
        f"Anscombe {numeral}",
        f"Four made-up sets share one line. {context}",
        "F. J. Anscombe (1973), Graphs in statistical analysis",
        f"From R’s datasets package (GPL){_NO_GRANT}",
    )


_ROBUST_REGRESSION = "P. J. Rousseeuw and A. M. Leroy (1987), Robust Regression & Outlier Detection"

SETS = {
    "galton": RealSet(
        "Galton’s heights",
        "Tall parents have children less tall, on average: the first “regression”. "
        "Heights are binned, so the 928 points stack.",
        "F. Galton (1886), Regression towards mediocrity in hereditary stature",
        "Public domain by age; from R’s HistData package.",
    ),
    "anscombe-1": _anscombe("I", "Here a line suits."),
    "anscombe-2": _anscombe("II", "Here the basis is wrong: try degree 2."),
    "anscombe-3": _anscombe("III", "Here one outlier tilts it: try Laplace noise."),
    "anscombe-4": _anscombe("IV", "Here one point decides the slope: drag it."),
    "phones": RealSet(
        "Belgian phone calls",
        "From 1964 to 1969 minutes were recorded in place of calls. Try Cauchy noise.",
        _ROBUST_REGRESSION,
        f"From R’s MASS package (GPL){_NO_GRANT}",
    ),
    "stars": RealSet(
        "Stars of CYG OB1",
        "Four giant stars turn the slope upside down. Try Cauchy noise.",
        _ROBUST_REGRESSION,
        f"From R’s robustbase package (GPL){_NO_GRANT}",
        {"sigma": None},
    ),
    "engel": RealSet(
        "Engel’s food budgets",
        "Belgian households: the spread grows with income, so no one σ suits them all.",
        "E. Engel (1857), by way of R. Koenker and G. Bassett (1982)",
        "Public domain by age; from R’s quantreg package.",
    ),
    "motorcycle": RealSet(
        "A motorcycle crash",
        "A head’s acceleration in a simulated crash: a sharp curve, with uneven noise.",
        "B. W. Silverman (1985), Some aspects of the spline smoothing approach",
        f"From R’s MASS package (GPL){_NO_GRANT}",
        {"basis": "radial", "bumps": 12, "width": 5, "prior": "gaussian"},
    ),
    "stack-loss": RealSet(
        "Stack loss",
        "Ammonia lost by a chemical plant on 21 days, from three inputs. Four days are suspect.",
        "K. A. Brownlee (1965), Statistical Theory and Methodology in Science and Engineering",
        "Public domain, according to statsmodels; from R’s datasets package.",
        {"standardize": True},
    ),
    "houses": RealSet(
        "House prices in two markets",
        "Fitted to 2008’s sales in Grinnell, Iowa. The held-out points are from Elk Grove, "
        "California, where that fit fails.",
        "Grinnell: Stat2Data. Elk Grove: the Sacramento Bee, by way of SpatialKey",
        f"From R’s Stat2Data and modeldata packages{_NO_GRANT}",
    ),
}
