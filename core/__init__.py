"""Linear regression as MLE and MAP: the noise model is the loss, the prior is the penalty."""

from core.bases import Basis, Fourier, Polynomial, Radial, Terms
from core.design import Design
from core.formula import Formula
from core.linear import fit, fit_norms
from core.noise import CauchyNoise, GaussianNoise, LaplaceNoise, Noise, PowerNoise, StudentNoise
from core.notes import Note
from core.priors import GaussianPrior, LaplacePrior, PowerPrior, Prior, equivalent_lambda
from core.result import Fit

__all__ = [
    "Basis",
    "CauchyNoise",
    "Design",
    "Fit",
    "Formula",
    "Fourier",
    "GaussianNoise",
    "GaussianPrior",
    "LaplaceNoise",
    "LaplacePrior",
    "Noise",
    "Note",
    "Polynomial",
    "PowerNoise",
    "PowerPrior",
    "Prior",
    "Radial",
    "StudentNoise",
    "Terms",
    "equivalent_lambda",
    "fit",
    "fit_norms",
]
