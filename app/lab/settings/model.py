"""The three assumptions: basis, noise and prior."""

from dataclasses import dataclass

from app.lab.controls import control
from app.lab.kinds import POSITIVE, Choice, Number, Switch, Text, Whole

BASES = Choice(
    {
        "polynomial": "Polynomial",
        "radial": "Radial",
        "fourier": "Fourier",
        "terms": "Terms",
        "formula": "Formula",
    }
)
NOISES = Choice(
    {"gaussian": "Gaussian", "laplace": "Laplace", "student": "Student-t", "cauchy": "Cauchy"}
)
PRIORS = Choice({"none": "None", "gaussian": "Gaussian", "laplace": "Laplace", "power": "Between"})
METHODS = Choice(
    {"levenberg-marquardt": "Levenberg–Marquardt", "gradient-descent": "Gradient descent"}
)


@dataclass(frozen=True, eq=False, repr=False)
class ModelSettings:
    basis: str = control(
        "polynomial",
        BASES,
        "The functions of x whose weighted sum is the curve.",
        label="Basis",
        widget="segments",
        place="basis",
    )
    degree: int = control(
        1,
        Whole(0, 15),
        "The highest power of x.",
        label="Degree Q",
        widget="slider",
        place="basis",
        shown=lambda s: s.basis == "polynomial",
    )
    bumps: int = control(
        7,
        Whole(1, 30),
        "How many radial functions, evenly spaced from first_center to last_center.",
        label="Count",
        widget="slider",
        place="basis",
        shown=lambda s: s.basis == "radial",
    )
    width: float = control(
        0.3,
        POSITIVE,
        "The standard deviation of each radial function, in units of x.",
        label="Width",
        widget="log-slider",
        place="basis",
        shown=lambda s: s.basis == "radial",
        travel=lambda s: (s.reach / 100, s.reach),
    )
    first_center: float = control(-1.0, Number(), "Where the first radial function stands.")
    last_center: float = control(1.0, Number(), "Where the last radial function stands.")
    harmonics: int = control(
        2,
        Whole(1, 12),
        "How many pairs of sine and cosine.",
        label="Harmonics",
        widget="slider",
        place="basis",
        shown=lambda s: s.basis == "fourier",
    )
    period: float = control(
        2.5,
        POSITIVE,
        "The period of the slowest sine, in units of x.",
        label="Period",
        widget="log-slider",
        place="basis",
        shown=lambda s: s.basis == "fourier",
        travel=lambda s: (s.reach / 10, s.reach * 4),
    )
    terms: str = control(
        "x, sin(3*x)",
        Text(500),
        "Terms of your own, separated by commas: formulas of x, or of x1, x2, …",
        label="Terms",
        widget="text",
        place="basis",
        shown=lambda s: s.basis == "terms",
    )
    formula: str = control(
        "a*sin(b*x)",
        Text(500),
        "A curve that need not be linear in its weights. Every name but x is a weight. "
        "It is fitted under Gaussian noise with no prior.",
        label="ŷ =",
        widget="text",
        place="basis",
        shown=lambda s: not s.linear,
    )
    start: str = control(
        "",
        Text(500),
        "Where the optimiser starts, as in a = 1, b = 3. A weight left out starts at 1.",
        label="Start",
        widget="text",
        place="basis",
        shown=lambda s: not s.linear,
    )
    method: str = control(
        "levenberg-marquardt",
        METHODS,
        "The optimiser that fits a formula.",
        label="Optimiser",
        widget="segments",
        place="view",
        shown=lambda s: s.view == "optimiser" and not s.linear,
    )
    steps: int = control(
        100,
        Whole(0, 200),
        "How many steps the optimiser may take.",
        label="Steps",
        widget="slider",
        place="view",
        shown=lambda s: s.view == "optimiser" and not s.linear,
    )
    intercept: bool = control(
        True,
        Switch(),
        "Whether the curve has a constant term.",
        label="Constant term",
        widget="checkbox",
        place="basis",
        shown=lambda s: s.linear,
    )
    noise: str = control(
        "gaussian",
        NOISES,
        "How points scatter about the curve. It decides the loss.",
        label="Noise",
        widget="segments",
        place="noise",
        shown=lambda s: s.linear,
    )
    sigma: float | None = control(
        0.2,
        Number(POSITIVE.low, POSITIVE.high, null_means="estimated"),
        "The scale of the noise, in units of y.",
        label="Scale σ",
        widget="log-slider",
        place="noise",
        shown=lambda s: not s.error_bars,
        travel=lambda s: (s.sigma_unit / 20, s.sigma_unit * 20),
    )
    sigma_unit: float = control(0.2, POSITIVE, "The middle of the σ slider.")
    df: float = control(
        4.0,
        Number(0.1, 1000),
        "Degrees of freedom of Student-t noise: 1 is Cauchy, and many is nearly Gaussian.",
        label="Tails ν",
        widget="log-slider",
        place="noise",
        shown=lambda s: s.noise == "student",
        travel=lambda s: (0.5, 50),
    )
    error_bars: bool = control(
        False,
        Switch(),
        "Whether each point has a known σ of its own, set by dragging the ends of its bar.",
        label="One σ per point",
        widget="checkbox",
        place="noise-more",
    )
    prior: str = control(
        "none",
        PRIORS,
        "What is believed of the weights before any data. It decides the penalty.",
        label="Prior",
        widget="segments",
        place="prior",
        shown=lambda s: s.linear,
    )
    gamma: float = control(
        1.0,
        POSITIVE,
        "The scale of the prior: the smaller, the harder it pulls.",
        label="Scale γ",
        widget="log-slider",
        place="prior",
        shown=lambda s: s.prior != "none",
        travel=lambda s: (s.gamma_unit / 1000, s.gamma_unit * 1000),
    )
    power: float = control(
        1.5,
        Number(1, 2),
        "The power q of a prior between Laplace (1) and Gaussian (2).",
        label="Power q",
        widget="slider",
        place="prior",
        shown=lambda s: s.prior == "power",
    )
    prior_mean: float = control(
        0.0,
        Number(),
        "The value towards which the prior pulls every penalised weight.",
        label="Mean μ",
        widget="slider",
        place="prior-more",
        travel=lambda s: (-3 * s.gamma_unit, 3 * s.gamma_unit),
    )
    prior_on_constant: bool = control(
        False,
        Switch(),
        "Whether the prior acts on the constant term too. Otherwise its prior is flat.",
        label="Penalise the constant too",
        widget="checkbox",
        place="prior-more",
    )
    gamma_unit: float = control(1.0, POSITIVE, "The middle of the γ slider.")
    standardize: bool = control(
        False,
        Switch(),
        "Whether the prior acts on the weights of features scaled to unit spread.",
        label="Standardise features",
        widget="checkbox",
        place="prior",
        shown=lambda s: s.linear,
    )

    @property
    def linear(self) -> bool:
        """Whether the curve is linear in its weights."""
        return self.basis != "formula"

    @property
    def reach(self) -> float:
        """The stretch of x that the basis is laid over."""
        return self.last_center - self.first_center
