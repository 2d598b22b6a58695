"""A coin's likelihood, Beta prior and posterior, over its bias or over the log-odds."""

import math

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.lessons.exhibits import Exhibit
from app.lab.lessons.exhibits.hills import Hill, beside, column
from app.lab.notation import counted, number
from app.lab.picture import Dots, Mark
from app.lab.scene import Scene

CHANCE = Axis(-0.02, 1.02, "θ, the chance of heads")
LOG_ODDS = Axis(-4, 5, "log-odds of heads")
SAMPLES = 401


def show(scene: Scene, layers: frozenset[str]) -> Exhibit:
    state = scene.state
    coin = core.fit_coin(state.heads, state.tails, core.Beta(state.alpha, state.beta))
    odds = state.coin_scale == "log-odds"
    axis = LOG_ODDS if odds else CHANCE
    grid = axis.grid(SAMPLES) if odds else np.linspace(0, 1, SAMPLES)
    theta = 1 / (1 + np.exp(-grid)) if odds else grid
    peak = coin.map_in_log_odds if odds else coin.map

    def log_density(belief: core.Beta) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(belief.log_odds_density(grid) if odds else belief.density(theta))

    def marked(name: str, chance: float | None) -> tuple[float | None, str]:
        text = f"{name}: θ = {number(chance, trim=True)}"
        if not odds or chance is None:
            return chance, text
        return math.log(chance / (1 - chance)) if 0 < chance < 1 else None, text

    flips = f"{counted(state.heads, 'head')} and {counted(state.tails, 'tail')}"
    likelihood = Hill(
        "mle", f"likelihood of {flips}", coin.log_likelihood(theta), *marked("MLE", coin.mle)
    )
    hills, about = [likelihood], f"The {likelihood.name}. {likelihood.estimate}"
    if "prior" in layers:
        before, after = coin.prior, coin.posterior
        hills = [
            Hill("prior", f"prior, {_name(before)}", log_density(before)),
            likelihood._replace(name="× likelihood"),
            Hill("map", "∝ posterior", log_density(after), *marked("MAP", peak)),
        ]
        about += f". The posterior is {_name(after)}. {hills[-1].estimate}"
    elif coin.mle is not None:
        top = number(math.exp(coin.log_likelihood(coin.mle)), trim=True)
        hills = [likelihood._replace(estimate=f"{likelihood.estimate}, height {top}")]
    over: list[Mark] = []
    at, text = marked("mean", coin.posterior.mean)
    if "mean" in layers and at is not None:
        over = [Dots(at, 0, "map", 14, shape="diamond"), beside(axis, at, 0, text, "map", -13)]
    numbers = {
        "coin_mle": coin.mle,
        "coin_map": peak,
        "coin_map_in_theta": coin.map,
        "coin_mean": coin.posterior.mean,
        "likelihood_area": coin.likelihood_area,
    }
    return Exhibit(column(axis, grid, hills, about, over), numbers)


def _name(belief: core.Beta) -> str:
    return f"Beta({belief.alpha:g}, {belief.beta:g})"
