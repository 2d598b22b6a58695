"""Linear regression as MLE and MAP: the noise model is the loss, the prior is the penalty."""

from core.bases import Basis, Fourier, Polynomial, Radial, Terms
from core.bayes import Draws, Posterior, draw_prior, posterior
from core.conjugate import Beta, Coin, GaussianMean, Normal, fit_coin, fit_mean, flip
from core.design import Design
from core.diagnosis import Diagnosis
from core.formula import Formula
from core.grid import GridPosterior, grid_posterior
from core.intervals import Band, critical_value
from core.joint import CommonCause, Conditional, Covariance, JointGaussian, covariance, fit_joint
from core.lasso import LassoPath, lasso_path
from core.linear import fit, fit_norms
from core.noise import CauchyNoise, GaussianNoise, LaplaceNoise, Noise, PowerNoise, StudentNoise
from core.nonlinear import FormulaFit, fit_formula, formula_weights
from core.notes import Note
from core.priors import GaussianPrior, LaplacePrior, PowerPrior, Prior, equivalent_lambda
from core.resampling import BiasVariance, bias_variance, exact_variance
from core.result import Fit
from core.samples import add_noise
from core.selection import SelectionStep, Subset, backward_selection, forward_selection
from core.sweeps import Sweep, Trial, basis_sweep, degree_sweep, regularization_path, size_sweep
from core.uncertainty import Uncertainty, noise_band
from core.validation import CrossValidation, Score, cross_validate, leave_one_out, score
from core.variants import refit, with_weights

__all__ = [
    "Band",
    "Basis",
    "Beta",
    "BiasVariance",
    "CauchyNoise",
    "Coin",
    "CommonCause",
    "Conditional",
    "Covariance",
    "CrossValidation",
    "Design",
    "Diagnosis",
    "Draws",
    "Fit",
    "Formula",
    "FormulaFit",
    "Fourier",
    "GaussianMean",
    "GaussianNoise",
    "GaussianPrior",
    "GridPosterior",
    "JointGaussian",
    "LaplaceNoise",
    "LaplacePrior",
    "LassoPath",
    "Noise",
    "Normal",
    "Note",
    "Polynomial",
    "Posterior",
    "PowerNoise",
    "PowerPrior",
    "Prior",
    "Radial",
    "Score",
    "SelectionStep",
    "StudentNoise",
    "Subset",
    "Sweep",
    "Terms",
    "Trial",
    "Uncertainty",
    "add_noise",
    "backward_selection",
    "basis_sweep",
    "bias_variance",
    "covariance",
    "critical_value",
    "cross_validate",
    "degree_sweep",
    "draw_prior",
    "equivalent_lambda",
    "exact_variance",
    "fit",
    "fit_coin",
    "fit_formula",
    "fit_joint",
    "fit_mean",
    "fit_norms",
    "flip",
    "formula_weights",
    "forward_selection",
    "grid_posterior",
    "lasso_path",
    "leave_one_out",
    "noise_band",
    "posterior",
    "refit",
    "regularization_path",
    "score",
    "size_sweep",
    "with_weights",
]
