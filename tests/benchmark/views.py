"""Refits a second while a point is dragged beside each companion view."""

from app.lab.settings.view import VIEWS
from tests.benchmark.measuring import milliseconds_to_set, refits_a_second, sample, table
from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host

POINTS, DEGREE = 200, 5
PAIRS = (("gaussian", "gaussian"), ("gaussian", "laplace"), ("cauchy", "gaussian"))


def _measure(lab, view, noise, prior):
    basis = "formula" if view == "optimiser" else "polynomial"
    lab.set(view="none", basis=basis, degree=DEGREE, noise=noise, prior=prior, **sample(POINTS))
    wait = milliseconds_to_set(lab, {"view": view})
    return refits_a_second(lab, lab.pixel_of(0), (0, 90), moves=60), wait


def section(browser, site):
    rows = []
    with Host(site) as host, browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.goto(host.url)
        lab = Lab(page).ready()
        # The views' code is fetched once, and Bokeh builds their three figures once.
        first = milliseconds_to_set(lab, {"view": "loss"})
        for view, label in VIEWS.labels.items():
            pairs = [("gaussian", "none")] if view == "optimiser" else PAIRS
            rates, waits = zip(*(_measure(lab, view, *pair) for pair in pairs), strict=True)
            times = (f"{wait:.0f} ms" for wait in (waits[0], max(waits)))
            rows.append(["None" if view == "none" else label, f"{min(rates):.0f}", *times])
    head = ["View", "Refits a second, worst", "Switch, Gaussian pair", "Switch, worst"]
    return f"""## Companion views

Frames a second that show a new fit while the mouse drags one of {POINTS} points, at degree {DEGREE}
(the display allows 60), and the time from choosing a view until its last sweep is drawn. The
worst is over ridge, lasso, and Cauchy noise with a Gaussian prior; Optimiser fits its default
formula. The very first view took {first:.0f} ms, with its download.

{table(head, rows)}"""
