"""Two routes to a line: condition a joint Gaussian, or fit p(y | x) directly."""

import math
from random import Random

import numpy as np

import core
from app.lab.picture import Line
from app.lab.quiz.families.making import apart, between, lab_state, noisy, plot, sign, targets
from app.lab.quiz.families.writing import equation, matrix, numeric, over, show, slip
from app.lab.quiz.question import Family, Pick, Question


def condition_joint(draws: Random) -> Question:
    var_x, var_y = draws.sample((4, 5, 8, 10), 2)
    link = sign(draws) * draws.randint(2, 4)
    joint = core.JointGaussian([0, 0], [[var_x, link], [link, var_y]])
    told, other, var_told, var_other, line = draws.choice(
        (
            ("x", "y", var_x, var_y, joint.regression()),
            ("y", "x", var_y, var_x, joint.regression(0)),
        )
    )
    backwards, slope, left = "Conditioned the wrong way", line.weights[1], line.scale**2
    if draws.random() < 0.6:
        what, label, value = (
            f"the slope of the mean of p({other} | {told}), per unit of {told}",
            "slope =",
            slope,
        )
        slips = [
            slip(link / var_other, backwards, f"Divide by the variance of {told}, which is given."),
            slip(
                var_other / link, "The other line, inverted", "The two regressions are two lines."
            ),
            slip(joint.correlation or 0.0, "Correlation for slope", "That needs equal variances."),
        ]
    else:
        what, label, value = f"the variance of p({other} | {told})", "variance =", left
        slips = [
            slip(var_other, "Marginal for conditional", f"Knowing {told} removes some of that."),
            slip(var_told - link**2 / var_other, backwards, f"That is for p({told} | {other})."),
            slip(line.scale, "SD for variance", "That is the standard deviation. Square it."),
        ]
    worked = equation(over("cov", f"var({told})"), over(show(link), show(var_told)), show(slope))
    return Question(
        f"A joint Gaussian is fitted to (x, y). Its covariance matrix, with x first, is "
        f"{equation(matrix(joint.covariance))}. What is {what}?",
        numeric(value, label, slips),
        f"The slope is {worked}. The variance that remains is {var_other} − {link**2}/{var_told} = "
        f"{show(left)}, at every {told}. Least squares of {other} on {told} gives the same line, "
        f"without ever modelling {told}.",
        [
            f"The slope is the covariance over the variance of {told}.",
            f"The conditional variance is var({other}) − cov²/var({told}).",
        ],
    )


def which_line(draws: Random) -> Question:
    while True:
        x = noisy(draws, np.zeros(40), 1)
        y = noisy(draws, sign(draws) * between(draws, 0.45, 0.6, 2) * x, 0.85)
        joint = core.fit_joint(x, y)
        (vx, link), (_, vy) = joint.covariance
        slopes = {
            "y": joint.regression().weights[1],
            "x": 1 / joint.regression(0).weights[1],
            "axis": math.tan(math.atan2(2 * link, vx - vy) / 2),
        }
        angles = [math.atan(each) for each in slopes.values()]
        if apart(angles, 0.2) and abs(slopes["y"]) > 0.3 and np.abs([x, y]).max() < 3.495:
            break
    asked, route = draws.choice((
        ("y", "Condition that Gaussian on x. Which line is the mean of p(y | x)?"),
        ("y", "Now set it aside, and fit p(y | x) directly by least squares. Which line results?"),
        ("x", "Condition that Gaussian on y. Which line is the mean of p(x | y)?"),
    ))  # fmt: skip
    why = {
        "y": ("Conditioned the wrong way", "That halves each vertical slice: it is y given x."),
        "x": ("Conditioned the wrong way", "That halves each horizontal slice: it is x given y."),
        "axis": ("Long axis for regression", "That is the long axis, which treats x and y alike."),
    }
    steps = np.linspace(-3.2, 3.2, 21)
    lines = {
        name: (joint.mean[0] + steps * math.cos(a), joint.mean[1] + steps * math.sin(a), *why[name])
        for name, a in zip(slopes, angles, strict=True)
    }
    state = lab_state(x, y, sigma=None, x_min=-4, x_max=4, y_min=-4, y_max=4)
    outline = Line(joint.ellipse()[:, 0], joint.ellipse()[:, 1], "muted", width=1.5)
    return Question(
        f"The ellipse shows a joint Gaussian fitted to these points. {route}",
        Pick(targets(asked, lines)),
        f"The mean of p(y | x) has slope {show(slopes['y'])}, whether you condition the joint "
        "Gaussian (generative) or use least squares (discriminative). It meets the ellipse at its "
        f"far left and right. The mean of p(x | y) is drawn with slope {show(slopes['x'])}, and "
        "meets it at its top and bottom.",
        ["Slice the ellipse at a fixed value of what is given.", "Mark the middle of each slice."],
        plot(state, [outline], "A cloud of points and its ellipse."),
        lab=state,
    )


FAMILIES = (
    Family(
        "condition-joint", "Generative and discriminative", "generative", False, condition_joint
    ),
    Family("which-line", "Generative and discriminative", "generative", False, which_line),
)
