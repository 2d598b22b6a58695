"""Gaussian elimination on the powers of x, in integers of a few hundred bits.

A prior on raw weights cares how x¹⁵ differs from the other powers. When one x is 50 times
another, that difference lies 25 digits down, where floating point has already lost it.
"""

import math
from functools import lru_cache

import numpy as np

from core.checks import Array

MOST_BITS = 700


@lru_cache(maxsize=16)  # A drag seldom changes the nodes.
def eliminate(
    nodes: tuple[float, ...],
    steps: tuple[float, ...],
    column_bits: tuple[int, ...],
    rank: int,
    lead: int,
) -> tuple[Array, Array]:
    """Polynomials that each add one power of x, those that the data see most strongly first.

    `nodes` and `steps` describe a Newton frame, whose last len(column_bits) columns are in use.
    Power k counts as multiplied by 2^column_bits[k]; with `lead` = 1 the constant goes first.
    Returns each polynomial, as a column, in the frame and in powers of x. The first `rank` have a
    size of 1 at the data. The rest vanish there, and their largest counted weight is about 1.
    """
    size, terms = len(nodes) + 1, len(column_bits)
    first = size - terms
    magnitudes = [abs(node) for node in nodes if node] or [1.0]
    shift = math.frexp(max(magnitudes))[1]
    spread = shift - math.frexp(min(magnitudes))[1] + 1
    bits = min(120 + 2 * size * spread, MOST_BITS)
    one = 1 << bits

    # Divided differences of the powers of x/2^shift, from x·Nⱼ = nodeⱼ·Nⱼ + Nⱼ₊₁.
    fixed = np.array([int(math.ldexp(node, bits - shift)) for node in (*nodes, 0.0)], object)
    table = np.zeros((size, size), object)
    table[0, 0] = one
    for k in range(1, size):
        table[:k, k] = table[:k, k - 1] * fixed[:k] >> bits
        table[1 : k + 1, k] += table[:k, k - 1]
    work = np.concatenate((table[first:, first:], np.eye(terms, dtype=object) * one))

    # True sizes are kept as powers of two, since they can leave floating point's range.
    fractions, exponents = np.frexp(np.array((1.0, *steps)))
    row_fractions = fractions.cumprod()[first:]
    row_bits = (exponents.cumsum() - shift * np.arange(size))[first:]
    power_bits = shift * np.arange(first, size)
    importance = (row_bits + np.log2(np.abs(row_fractions)))[:, None] + power_bits + column_bits
    rows, columns = list(range(terms)), list(range(terms))
    live, order = rows.copy(), []
    for k in range(rank):
        seen = np.array(rows[: rank - k])
        i = j = 0
        if k >= lead:
            block = np.abs(work[seen[:, None], columns].astype(float))
            scores = np.log2(block + 1) + importance[seen[:, None], columns]
            scores[block < 2.0 ** (bits // 3)] = -np.inf
            i, j = divmod(int(scores.argmax()), len(columns))
        row, column = rows.pop(i), columns.pop(j)
        order.append(column)
        live[live.index(row)] = terms + column
        ratios = (work[row, columns] << bits) // work[row, column]
        work[np.array(live)[:, None], columns] -= work[live, column][:, None] * ratios >> bits
        work[row, columns] = 0
    order += columns
    values = work[:, order].astype(float)
    in_frame = values[:terms] * row_fractions[:, None]
    peaks = np.where(in_frame != 0, np.frexp(in_frame)[1] + row_bits[:, None], -(10**6))
    scales = bits - (power_bits + column_bits)[order]
    scales[:rank] = peaks[:rank, :rank].max(axis=0)
    in_powers = np.ldexp(values[terms:], -power_bits[:, None] - scales)
    return np.ldexp(in_frame, row_bits[:, None] - scales), in_powers
