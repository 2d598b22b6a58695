"""How soon a companion view shows once it is chosen."""

from tests.benchmark.measuring import table
from tests.benchmark.scenarios import PICTURES, RIDGE, scenario, told
from tests.benchmark.watching import watched

MODELS = (RIDGE, {"noise": "laplace", "prior": "laplace"}, {"noise": "cauchy", "prior": "laplace"})
TARGET = 100


def _switches(lab):
    for label, picture in PICTURES.items():
        for model in [{"basis": "formula"}] if label == "Optimiser" else MODELS:
            for count in (15, 200):
                other = "residuals" if label == "None" else "none"
                lab.show(**scenario(count, **model, **picture) | {"view": other})
                # The browser is still redrawing its address bar for the change before.
                lab.page.wait_for_timeout(100)
                yield lab.show(**picture), f"{label}; {told(model)}; {count} points", model


def section(browser, site):
    with watched(browser, site) as lab:
        lab.warm_up().linger()
        firsts = []
        for label, picture in PICTURES.items():
            firsts.append((lab.show(**picture), label))
            lab.set()
        switches = list(_switches(lab))
    groups = {
        "Ridge": [each for each in switches if each[2] == RIDGE],
        "Any pair": switches,
        "A view’s first use": firsts,
    }
    rows = []
    for name, group in groups.items():
        wait, where, *_ = max(group, key=lambda each: each[0])
        within = f"{sum(each[0].page <= TARGET for each in group)} of {len(group)}"
        rows.append([name, f"{TARGET} ms", within, *(f"{each:.0f} ms" for each in wait), where])
    return f"""## Switching view

From the choice until the view is first painted, at degree 9, on a page that has had 3.5 s to
itself. Sweeps fill in afterwards.

{table(["What", "Target", "Within it", "Worst", "In the worker", "Where"], rows)}"""
