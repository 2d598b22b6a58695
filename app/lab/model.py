"""The state's assumptions, as objects of `core`."""

import numpy as np

import core
from app.lab.state import State


def basis_of(state: State) -> core.Basis:
    if state.basis == "radial":
        return core.Radial(centers_of(state), state.width, state.intercept)
    if state.basis == "fourier":
        return core.Fourier(state.harmonics, state.period, state.intercept)
    return core.Polynomial(state.degree, state.intercept)


def centers_of(state: State) -> list[float]:
    if state.bumps == 1:
        return [(state.first_center + state.last_center) / 2]
    return list(np.linspace(state.first_center, state.last_center, state.bumps).tolist())


def noise_of(state: State) -> core.Noise:
    if state.noise == "student":
        return core.StudentNoise(state.df, state.sigma)
    if state.noise == "cauchy":
        return core.CauchyNoise(state.sigma)
    if state.noise == "laplace":
        return core.LaplaceNoise(state.sigma)
    return core.GaussianNoise(state.sigma)


def prior_of(state: State) -> core.Prior | None:
    if state.prior == "none":
        return None
    return (core.GaussianPrior if state.prior == "gaussian" else core.LaplacePrior)(state.gamma)
