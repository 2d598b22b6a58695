"""The lab under every model and view, for running inside the packed runtime as well."""

from itertools import product

from app.lab.examples import EXAMPLES
from app.lab.settings.model import BASES, NOISES, PRIORS
from app.lab.settings.view import VIEWS
from tests.support.desk import Page


def answers(reference, full):
    found = {}
    page = Page()

    def record(name):
        fits = [page.result[role] for role in ("mle", "map") if page.result[role]]
        found[name] = [weight for fit in fits for weight in fit["weights"].tolist()]

    for example in EXAMPLES:
        page.send("example", example=example)
        found[f"link/{example}"] = page.shown["link"]["fragment"]
    page.send("example", example="outliers")
    page.set(degree=3, bumps=4)
    models = list(product(BASES.labels, NOISES.labels, PRIORS.labels))
    for basis, noise, prior in models[:: 1 if full else 5]:
        page.set(basis=basis, noise=noise, prior=prior)
        record(f"{basis}/{noise}/{prior}")
    for view in VIEWS.labels:
        for noise, prior in (("gaussian", "gaussian"), ("cauchy", "laplace"))[: 1 + full]:
            page.set(basis="polynomial", degree=1, view=view, noise=noise, prior=prior)
            found[f"{view}/{noise}"] = page.text("caption") if view != "none" else ""
            page.send("grab", **page.place_of(3))
            page.send("move", u=0.3, v=0.6)
            page.send("undo")
    return found
