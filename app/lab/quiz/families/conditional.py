"""Regression estimates p(y | x), and a prediction is one summary of it."""

import math
from random import Random

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.picture import Area, Label, Line, Picture
from app.lab.quiz.families.making import between, sign, targets
from app.lab.quiz.families.writing import factor, numeric, show, slip
from app.lab.quiz.question import Family, Pick, Question


def regression_to_mean(draws: Random) -> Question:
    first, second, unit, (mean_x, mean_y) = draws.choice((
        ("a parent’s height", "the child’s height", " cm", (170, draws.randint(171, 175))),
        ("a midterm score", "the final score", "", (draws.randint(55, 65), draws.randint(66, 70))),
    ))  # fmt: skip
    (sd_x, sd_y), r = draws.sample((4, 5, 6, 8), 2), between(draws, 0.3, 0.7)
    z = sign(draws) * draws.choice((1.5, 2, 2.5))
    x, link = mean_x + z * sd_x, r * sd_x * sd_y
    best = core.JointGaussian([mean_x, mean_y], [[sd_x**2, link], [link, sd_y**2]]).conditional(x)
    slips = [
        slip(mean_y + z * sd_y, "Regression to the mean missed", "That needs a correlation of 1."),
        slip(mean_y + r * z * sd_x, "Correlation for slope", "The slope is r·SD(y)/SD(x)."),
        slip(
            mean_y + z * sd_y / r, "Regressed x on y", "Multiply by the correlation; don’t divide."
        ),
        slip(mean_y, "x ignored", "That is E[Y], the prediction before x is known."),
    ]
    return Question(
        f"Let x be {first}, with mean {mean_x}{unit} and SD {sd_x}, and y {second}, with mean "
        f"{mean_y}{unit} and SD {sd_y}. They are jointly Gaussian, with correlation {show(r)}. "
        f"What does regression predict for y at x = {show(x)}?",
        numeric(best.mean, "E[Y | x] =", slips),
        f"This x is {show(abs(z))} SDs {'above' if z > 0 else 'below'} its mean. The prediction is "
        f"only {show(r)} times as many SDs from y’s mean: {mean_y} + {show(r)}·{factor(z)}·{sd_y} "
        f"= {show(best.mean)}. That is regression to the mean. It is the centre of p(y | x), "
        f"whose SD is still {show(best.sd)}.",
        ["How many SDs is x from its mean?", "In SDs, the prediction is r times that."],
    )


def point_prediction(draws: Random) -> Question:
    asked, way = draws.choice(("mean", "mean", "median", "mode")), sign(draws)
    edge, size = draws.randint(2, 9) * 10, draws.choice((2, 3, 4))
    logs = core.Normal(math.log(size), between(draws, 0.85, 0.95, 2))
    reach = np.linspace(0.001, 5, 200) * size
    distances = {
        "mode": size * math.exp(-(logs.sd**2)),
        "median": float(size),
        "mean": size * math.exp(logs.sd**2 / 2),
        "middle": 2.5 * size,
    }
    at = {name: edge + way * distance for name, distance in distances.items()}
    height = {name: float(logs.density(math.log(d))) / d for name, d in distances.items()}
    why = {
        "mode": ("Peak for prediction", "That is the mode, where the density is highest."),
        "median": ("Median for mean", "That is the median, with half the area on each side."),
        "mean": (
            "Myth: the mean suits every loss",
            "That is the mean, which the long tail drags out.",
        ),
        "middle": ("Middle of the plot", "Most of the probability lies to one side of that."),
    }
    goal = {
        "mean": "has the least expected squared error, as regression’s prediction does",
        "median": "has the least expected absolute error",
        "mode": "is likeliest to be almost exactly right",
    }[asked]
    y, density = edge + way * reach, logs.density(np.log(reach)) / reach
    outline = Area(np.append(y, y[-1]), np.append(density, 0), "truth")
    return Question(
        "This is p(y | x) at one x. Its long tail runs on past the edge. Which marked value of y "
        f"{goal}?",
        Pick(targets(asked, {name: (at[name], height[name], *why[name]) for name in at})),
        f"The mode, {show(at['mode'])}, is the likeliest. The median, {show(at['median'])}, is "
        f"best for absolute error. The mean E[Y | x] = {show(at['mean'])} is best for squared "
        "error, and is what regression predicts. For a Gaussian the three coincide.",
        [
            "The candidates are the mode, the median and the mean.",
            "A long tail drags the mean furthest, and the mode not at all.",
        ],
        Picture(
            Axis.around(y, "y", 0.03),
            Axis(0, round(1.3 * height["mode"], 2), "p(y | x)"),
            [outline, Line(y, density, "truth", dash=())],
            "A density with one long tail.",
        ),
        marks=[
            Label(at[name], height[name], name, offset=(0, -22), bold=True)
            for name in ("mode", "median", "mean")
        ],
    )


FAMILIES = (
    Family(
        "regression-to-mean", "Predicting from p(y | x)", "conditional", False, regression_to_mean
    ),
    Family("point-prediction", "Predicting from p(y | x)", "conditional", False, point_prediction),
)
