"""Refits a second while a point is dragged."""

from app.lab.settings.model import NOISES, PRIORS
from tests.benchmark.measuring import milliseconds_to_set, refits_a_second, sample, table
from tests.support.driver import DESKTOP, Lab
from tests.support.host import Host


def section(browser, site):
    rows = []
    with Host(site) as host, browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.goto(host.url)
        lab = Lab(page).ready()
        for noise, label in NOISES.labels.items():
            row = [label]
            for count, degree in ((50, 5), (200, 9)):
                rates, waits = [], []
                for seed, prior in enumerate(PRIORS.labels):
                    lab.set(degree=degree, noise=noise, prior=prior)
                    waits.append(
                        milliseconds_to_set(lab, *(sample(count, seed + k) for k in range(3)))
                    )
                    rates.append(refits_a_second(lab, lab.pixel_of(0), (0, 90)))
                row += [f"{min(rates):.0f}", f"{max(waits):.0f} ms"]
            rows.append(row)
    head = ["Noise", "50 points, degree 5", "final fit", "200 points, degree 9", "final fit"]
    return f"""## Dragging

Frames a second that show a new fit while the mouse drags a point (the display allows 60), and the
time to draw a fit from scratch, as after release. Each is the worst of the three priors.

{table(head, rows)}"""
