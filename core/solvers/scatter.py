"""Numbers that look random, yet are the same on every platform and need no `numpy.random`."""

import numpy as np

from core.checks import Array


def scatter(rows: int, columns: int, stream: int = 0) -> Array:
    """Values spread over [0, 1), from the SplitMix64 hash of their position."""
    start = stream << 40
    bits = np.arange(start + 1, start + 1 + rows * columns, dtype=np.uint64)
    bits *= np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return ((bits >> np.uint64(11)) * 2.0**-53).reshape(rows, columns)
