"""QR factorisations that NumPy lacks: a quick one for easy matrices, and one that finds rank."""

import numpy as np

from core.checks import Array, Indices

# Cholesky's QR loses the square of the condition number, so it is kept for columns this distinct.
EASY = 100.0


def cholesky(matrix: Array) -> Array | None:
    """The upper triangular R with RᵀR = matrix, or None unless it is positive definite."""
    try:
        upper = np.linalg.cholesky(matrix).T
    except np.linalg.LinAlgError:
        return None
    # WebAssembly has no floating-point flags, so there NumPy returns NaN instead of raising.
    return np.asarray(upper, float) if upper[-1, -1] > 0 else None


def quick_qr(columns: Array) -> tuple[Array, Array, Array] | None:
    """Q, R and R⁻¹ from the Cholesky factor of the Gram matrix, or None if that is unsafe."""
    gram = columns.T.dot(columns)
    upper = cholesky(gram)
    if upper is None:
        return None
    inverse = np.asarray(np.linalg.inv(upper), float)
    scaled = inverse.T * np.sqrt(gram.diagonal())
    if not np.vdot(scaled, scaled) < EASY**2 + len(gram):
        return None
    return inverse.T.dot(columns.T).T, upper, inverse


def clearly_independent(upper: Array, floor: float) -> bool:
    """Whether each column of a triangle stands well over `floor` clear of all the others."""
    if upper.shape[0] < upper.shape[1] or not np.abs(upper.diagonal()).min() > floor:
        return False
    return bool(np.abs(np.linalg.inv(upper)).sum(axis=1).max() * floor < 0.1)


def pivoted_qr(
    matrix: Array, tiers: Indices, floor: Array | float, cancelled: float = 0.0
) -> tuple[Array, Array, Indices]:
    """Q, R and an order with matrix[:, order] = QR, where R has as many rows as the rank.

    Householder's method takes next the largest remaining column of the lowest tier. A column
    counts as zero once it is down to its `floor`, or to the fraction `cancelled` of what the last
    step found. Rows are pivoted too, which keeps small rows accurate beside huge ones.
    """
    rows, columns = matrix.shape
    work = np.concatenate((matrix, np.eye(rows)), axis=1)
    waiting, order = np.ones(columns, bool), []
    sizes = np.zeros(columns)
    for k in range(min(rows, columns)):
        rest = work[k:]
        least = np.maximum(floor, cancelled * sizes)
        sizes = np.abs(rest[:, :columns]).max(axis=0)
        spent = waiting & (sizes <= least)
        if spent.any():
            rest[:, :columns][:, spent] = 0.0
            waiting &= ~spent
        if not waiting.any():
            break
        pivot = int(np.where(waiting & (tiers == tiers[waiting].min()), sizes, -1.0).argmax())
        top = np.abs(rest[:, pivot]).argmax()
        if top:
            rest[0], rest[top] = rest[top].copy(), rest[0].copy()
        mirror = rest[:, pivot] / rest[0, pivot]
        mirror[0] += np.sqrt(mirror @ mirror)
        rest -= (mirror * (2 / (mirror @ mirror)))[:, None] * (mirror @ rest)
        rest[1:, pivot] = 0.0
        waiting[pivot] = False
        order.append(pivot)
    rank, chosen = len(order), set(order)
    full_order = np.array(order + [j for j in range(columns) if j not in chosen])
    return work[:rank, columns:].T, work[:rank, full_order], full_order


def graded_qr(matrix: Array, lead: int, cancelled: float) -> tuple[Array, Array, Indices]:
    """`pivoted_qr` for a matrix of full row rank whose first `lead` columns must stay first.

    Sorting rows and columns by size nearly always gives good pivots, in one call to LAPACK.
    """
    sizes = np.abs(matrix)
    sizes[:lead] = 0.0
    sizes[:lead, :lead] = np.inf
    rows = (-sizes.max(axis=1)).argsort(kind="stable")
    order = (-sizes.max(axis=0)).argsort(kind="stable")
    q, upper = np.linalg.qr(matrix[rows[:, None], order])
    sizes = np.abs(upper[lead:])
    square = matrix.shape[0] == matrix.shape[1]
    slack = max(8, len(upper) / 4)
    if (square or not cancelled) and (sizes.max(axis=1) < slack * sizes.diagonal(lead)).all():
        return q[rows.argsort()], upper, order
    tiers = (np.arange(matrix.shape[1]) >= lead).astype(np.intp)
    found = pivoted_qr(matrix, tiers, 0.0, 0.0 if square else cancelled)
    # The rank is already settled, so what looked like rounding may have been needed after all.
    return found if len(found[1]) == len(matrix) else pivoted_qr(matrix, tiers, 0.0)
