"""The mean of a Gaussian with known σ. The observations are the points' x."""

import core
from app.lab.axes import Axis
from app.lab.lessons.exhibits import Exhibit
from app.lab.lessons.exhibits.coin import HEIGHT
from app.lab.lessons.exhibits.parts import peaked, pinned
from app.lab.picture import Dots, Mark, Picture
from app.lab.scene import Scene


def show(scene: Scene, _: frozenset[str]) -> Exhibit:
    state = scene.state
    prior = core.Normal(state.prior_mean, state.gamma)
    found = core.fit_mean(state.x, state.sigma or state.sigma_unit, prior)
    axis = Axis(state.x_min, state.x_max, "μ, the mean")
    curves = {"likelihood": ("mle", found.likelihood), "prior": ("prior", prior)}
    marks: list[Mark] = []
    for rank, (text, (role, belief)) in enumerate(
        (curves | {"posterior": ("map", found.posterior)}).items()
    ):
        if belief:
            shape = core.GaussianNoise().log_density(axis.grid(301) - belief.mean, belief.sd)
            marks += peaked(axis, shape, role, text, rank)
    marks += pinned(found.mle, "mle", "MLE", 1.02) + pinned(
        found.posterior.mean, "map", "MAP", 1.11
    )
    marks.append(Dots(state.x, 0 * state.x + 0.04, "data"))
    numbers = {
        "mean_mle": found.mle,
        "mean_map": found.posterior.mean,
        "data_share": found.data_share,
    }
    return Exhibit(
        Picture(axis, HEIGHT, marks, "Prior, likelihood and posterior of a mean"), numbers
    )
