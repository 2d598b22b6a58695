"""The generator of points around a known curve."""

from dataclasses import dataclass
from typing import Any

from app.lab.controls import control
from app.lab.kinds import Choice, Number, Text, Whole
from app.lab.settings.model import NOISES

TRUTHS = Choice(
    {
        "none": "None",
        "line": "Line",
        "parabola": "Parabola",
        "wave": "Wave",
        "bump": "Bump",
        "step": "Step",
        "own": "Your own",
    }
)


class Count(Number):
    """A whole number that can ride on a logarithmic slider."""

    def check(self, value: Any) -> int:
        return round(super().check(value) or 0)

    def describe(self) -> str:
        return f"{super().describe()}, which is rounded"


def _in_menu(label: str, widget: str) -> dict[str, Any]:
    shown = lambda s: s.truth != "none"  # noqa: E731
    return {"label": label, "widget": widget, "place": "generator", "shown": shown}


@dataclass(frozen=True, eq=False, repr=False)
class GeneratorSettings:
    truth: str = control("none", TRUTHS, "The curve that points are generated around, if any.")
    true_formula: str = control(
        "x^3 - x",
        Text(200),
        "A true curve of your own, as a formula of x.",
        label="y =",
        widget="text",
        place="generator",
        shown=lambda s: s.truth == "own",
    )
    sample_size: int = control(
        20,
        Count(1, 100_000),
        "How many points are generated to fit, with x between −1 and 1.",
        travel=lambda s: (2, 2048),
        **_in_menu("Points n", "log-slider"),
    )
    true_noise: str = control(
        "gaussian",
        NOISES,
        "How generated points really scatter. Student-t has ν = 3.",
        **_in_menu("True noise", "segments"),
    )
    true_sigma: float = control(
        0.25,
        Number(0.001, 100),
        "The scale of that noise at x = 0.",
        travel=lambda s: (0.01, 2),
        **_in_menu("True σ", "log-slider"),
    )
    noise_growth: float = control(
        1.0,
        Number(1, 20),
        "How many times larger the noise is at x = 1 than at x = −1.",
        **_in_menu("σ grows ×", "log-slider"),
    )
    outlier_share: float = control(
        0.0,
        Number(0, 0.5),
        "The chance that a point is thrown up or down by between 1 and 3.",
        **_in_menu("Outliers", "slider"),
    )
    test_size: int = control(
        20,
        Whole(0, 200),
        "How many more points are generated and held out.",
        **_in_menu("Test points", "slider"),
    )
    test_shift: float = control(
        0.0,
        Number(0, 2),
        "How far to the right of the fitted points' range the test points' range lies.",
        **_in_menu("Test shift", "slider"),
    )
    seed: int = control(0, Whole(0, 2**31 - 1), "Picks the sample: the same seed, the same points.")
