"""What a teacher would point out about a fit."""

from typing import Literal, Self

type Kind = Literal["not_unique", "unbounded", "other_maximum", "not_converged"]


class Note(str):
    """One plain sentence: what is true, why, and the cure. `kind` says which case it is."""

    kind: Kind

    def __new__(cls, text: str, kind: Kind) -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        return note

    def __getnewargs__(self) -> tuple[str, Kind]:  # type: ignore[override]
        return str(self), self.kind


def dependent_terms(points: int, terms: int, rank: int, *, is_line: bool) -> Note:
    cause = f"these x values determine only {rank} of the {terms} weights"
    if is_line:
        cause = "the slope is not determined when every point has the same x"
    if points < terms and rank == points:
        cause = f"{points} point{'s' * (points > 1)} cannot determine {terms} weights"
    return Note(
        f"Many curves fit equally well, because {cause}, and this is the one with the smallest "
        "weights; add points at other x values, use fewer terms, or add a Gaussian prior.",
        "not_unique",
    )


def absolute_tie(in_loss: bool) -> Note:
    if in_loss:
        return Note(
            "Many curves fit equally well, because with absolute errors moving towards some "
            "points gains exactly what moving away from others loses; add a point, or use "
            "Gaussian noise.",
            "not_unique",
        )
    return Note(
        "Many sets of weights are equally good, because terms that agree on these points can "
        "trade weight at no cost under a Laplace prior; drop one of them, or use a Gaussian prior.",
        "not_unique",
    )


def unbounded(on_curve: int, points: int, *, at_limit: bool, finite: bool) -> Note:
    """`finite` marks the border case ν = k/(n − k), where the likelihood rises to a bound."""
    which = "every point" if on_curve == points else f"{on_curve} of the {points} points"
    trend = "keeps rising" if finite else "is unbounded"
    shown = "that limit" if at_limit else "the best maximum with σ above 0"
    return Note(
        f"The likelihood {trend} as σ shrinks to 0, because a curve can pass exactly through "
        f"{which}, and this fit is {shown}; fix σ at a known value, or add more points.",
        "unbounded",
    )


def other_maxima(count: int, gap: float, *, has_prior: bool, heavy_tails: bool) -> Note:
    name = "posterior" if has_prior else "likelihood"
    others = "another maximum" if count == 1 else f"at least {count} other maxima, the best"
    height = "just as high" if gap < 1e-9 else f"lower by {gap:.3g} in log {name}"
    cause, cure = "heavy tails let a curve give up on different points", "a larger ν or σ"
    if not heavy_tails:
        cause, cure = "the same scatter can be read as curve or as noise", "a known σ"
    return Note(
        f"The {name} has {others}{',' * (count == 1)} {height}, because {cause}; compare them, "
        f"or use {cure} to merge them.",
        "other_maximum",
    )


def not_converged() -> Note:
    return Note(
        "This fit may not be the best, because the search stopped before it settled; use fewer "
        "terms, standardise them, or choose a less extreme σ or γ.",
        "not_converged",
    )
