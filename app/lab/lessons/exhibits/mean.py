"""The mean of a Gaussian with known σ. The observations are the points' x."""

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.lessons.exhibits import Exhibit
from app.lab.lessons.exhibits.hills import Hill, column
from app.lab.notation import number
from app.lab.picture import Dots
from app.lab.scene import Scene


def show(scene: Scene, _: frozenset[str]) -> Exhibit:
    state = scene.state
    prior = core.Normal(state.prior_mean, state.gamma)
    found = core.fit_mean(state.x, state.sigma or state.sigma_unit, prior)
    axis = Axis(state.x_min, state.x_max, "μ, the mean")
    # A belief narrower than the even grid needs samples of its own.
    close = [each.mean + each.sd * np.linspace(-4, 4, 33) for each in (prior, found.posterior)]
    grid = np.sort(np.concatenate([axis.grid(301), *close])).clip(axis.low, axis.high)

    def hill(role: str, name: str, belief: core.Normal, estimate: str = "") -> Hill:
        shape = core.GaussianNoise().log_density(grid - belief.mean, belief.sd)
        text = f"{estimate}: μ = {number(belief.mean, trim=True)}"
        return Hill(role, name, shape, belief.mean if estimate else None, text)

    hills = [hill("prior", "prior", prior), hill("map", "∝ posterior", found.posterior, "MAP")]
    if found.likelihood:
        hills.insert(1, hill("mle", "× likelihood", found.likelihood, "MLE"))
    numbers = {
        "mean_mle": found.mle,
        "mean_map": found.posterior.mean,
        "data_share": found.data_share,
    }
    about = f"Prior, likelihood and posterior of a mean. {hills[-1].estimate}"
    readings = Dots(state.x, np.ones(len(state.x)), "data", name="Readings")
    return Exhibit(column(axis, grid, hills, about, [readings]), numbers)
