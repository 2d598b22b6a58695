"""The three assumptions: basis, noise and prior."""

from dataclasses import dataclass

from app.lab.controls import control
from app.lab.kinds import POSITIVE, Choice, Number, Switch, Whole

BASES = Choice({"polynomial": "Polynomial", "radial": "Radial", "fourier": "Fourier"})
NOISES = Choice(
    {"gaussian": "Gaussian", "laplace": "Laplace", "student": "Student-t", "cauchy": "Cauchy"}
)
PRIORS = Choice({"none": "None", "gaussian": "Gaussian", "laplace": "Laplace"})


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
    intercept: bool = control(
        True,
        Switch(),
        "Whether the curve has a constant term.",
        label="Constant term",
        widget="checkbox",
        place="basis",
    )
    noise: str = control(
        "gaussian",
        NOISES,
        "How points scatter about the curve. It decides the loss.",
        label="Noise",
        widget="segments",
        place="noise",
    )
    sigma: float | None = control(
        0.2,
        Number(POSITIVE.low, POSITIVE.high, null_means="estimated"),
        "The scale of the noise, in units of y.",
        label="Scale σ",
        widget="log-slider",
        place="noise",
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
    prior: str = control(
        "none",
        PRIORS,
        "What is believed of the weights before any data. It decides the penalty.",
        label="Prior",
        widget="segments",
        place="prior",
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
    gamma_unit: float = control(1.0, POSITIVE, "The middle of the γ slider.")
    standardize: bool = control(
        False,
        Switch(),
        "Whether the prior acts on the weights of features scaled to unit spread.",
        label="Standardise features",
        widget="checkbox",
        place="prior",
    )

    @property
    def reach(self) -> float:
        """The stretch of x that the basis is laid over."""
        return self.last_center - self.first_center
