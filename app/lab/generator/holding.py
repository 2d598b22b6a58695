"""Keeping points back from the fit, to test it on."""

import zlib

import numpy as np

from app.lab.state import Changes, State


def at_random(state: State, share: float) -> Changes:
    """That share of the points, and at least one on each side. Asking again picks afresh."""
    count = len(state.x)
    if not 0 <= share < 1:
        raise ValueError("the share to hold out must be at least 0 and less than 1")
    if not share:
        return {"held_out": ()}
    if count < 2:
        raise ValueError("holding points out needs at least two of them")
    size = min(max(round(share * count), 1), count - 1)
    draws = np.random.default_rng([state.seed, zlib.crc32(state.held_out.tobytes())])
    while True:
        held = (draws.permutation(count) < size).astype(float)
        # The same choice again would seed itself for ever.
        if not np.array_equal(held, state.held_out):
            return {"held_out": held}


def toggled(state: State, index: int) -> Changes:
    held = np.zeros(len(state.x))
    held[np.flatnonzero(state.held_out)] = 1
    held[index] = 1 - held[index]
    if held.all():
        raise ValueError("at least one point must be left to fit")
    return {"held_out": held if held.any() else ()}
