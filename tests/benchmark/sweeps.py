"""How soon the views that fit or sample many times are complete."""

from tests.benchmark.measuring import table
from tests.benchmark.scenarios import PICTURES, RIDGE, scenario
from tests.benchmark.watching import watched

CASES = {
    "Ridge, 15 points (target 300 ms)": (15, RIDGE),
    "Ridge, 200 (target 300 ms)": (200, RIDGE),
    "Lasso, 200": (200, {"prior": "laplace"}),
    "Cauchy noise, 200": (200, {"noise": "cauchy"}),
    "Ridge, 10,000": (10_000, RIDGE),
}
SWEEPS = [label for label in PICTURES if label.startswith(("Basis: Path", "Uncert", "General"))]
# Milliseconds for which a sweep is watched after its first picture.
PATIENCE = 1500


def _sweep(lab, label, count, model, seed):
    values = scenario(count, seed, **model, **PICTURES[label])
    lab.show(**values | {"view": "none"})
    first = lab.show(view=values["view"])
    if took := lab.finished(PATIENCE):
        return f"{took:,.0f} ms"
    share = lab.page.evaluate("document.querySelector('[data-slot=view-progress]').value")
    lab.set(view="none")
    return f"{share:.0%} in {(first.page + PATIENCE) / 1000:.1f} s"


def section(browser, site):
    with watched(browser, site) as lab:
        lab.warm_up()
        for label in SWEEPS:
            _sweep(lab, label, 20, RIDGE, 0)
        rows = [
            [label, *(_sweep(lab, label, *case, 1 + k) for k, case in enumerate(CASES.values()))]
            for label in SWEEPS
        ]
    return f"""## Sweeps

From choosing a view until its last result is drawn, at degree 9, or the share done by then.

{table(["View", *CASES], rows)}"""
