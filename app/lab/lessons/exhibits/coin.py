"""A coin's likelihood, Beta prior and posterior, over its bias or over the log-odds."""

import math

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.lessons.exhibits import Exhibit
from app.lab.lessons.exhibits.parts import peaked, pinned
from app.lab.notation import number
from app.lab.picture import Picture
from app.lab.scene import Scene

HEIGHT = Axis(0, 1.34, "each scaled to the same height", named=())


def show(scene: Scene, layers: frozenset[str]) -> Exhibit:
    state = scene.state
    coin = core.fit_coin(state.heads, state.tails, core.Beta(state.alpha, state.beta))
    odds = state.coin_scale == "log-odds"
    axis = Axis(-4, 4, "log-odds of heads") if odds else Axis(-0.02, 1.02, "θ, the chance of heads")
    grid = axis.grid(261)
    theta = 1 / (1 + np.exp(-grid)) if odds else np.clip(grid, 0, 1)
    possible = np.where(odds | (np.abs(grid - 0.5) < 0.501), 0, -np.inf)
    peak = coin.map_in_log_odds if odds else coin.map

    def log_density(belief: core.Beta) -> Array:
        with np.errstate(divide="ignore"):
            return (
                np.log(belief.log_odds_density(grid) if odds else belief.density(theta)) + possible
            )

    def placed(chance: float | None) -> float | None:
        if not odds or chance is None:
            return chance
        return math.log(chance / (1 - chance)) if 0 < chance < 1 else None

    marks = peaked(axis, coin.log_likelihood(theta) + possible, "mle", "likelihood", 0)
    marks += pinned(placed(coin.mle), "mle", "MLE", 1.02)
    if "prior" in layers:
        marks += peaked(axis, log_density(coin.prior), "prior", "prior", 1)
        marks += peaked(axis, log_density(coin.posterior), "map", "posterior", 2)
        marks += pinned(placed(peak), "map", "MAP", 1.11)
    numbers = {
        "coin_mle": coin.mle,
        "coin_map": peak,
        "coin_map_in_theta": coin.map,
        "coin_mean": coin.posterior.mean,
        "likelihood_area": coin.likelihood_area,
    }
    about = f"The likelihood of {state.heads} heads and {state.tails} tails; MLE {number(coin.mle)}"
    return Exhibit(Picture(axis, HEIGHT, marks, about), numbers)
