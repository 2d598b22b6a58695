"""The few special functions that quantiles need, since the browser has no SciPy."""

import math
from collections.abc import Callable

PRECISION = 1e-16


def log_gamma_half_step(a: float) -> float:
    """log Γ(a + ½) − log Γ(a), which subtracting two lgammas gets wrong for large a."""
    if a < 100:
        return math.lgamma(a + 0.5) - math.lgamma(a)
    return math.log(a) / 2 - (1 / 8 - (1 / 192 - 1 / (640 * a * a)) / (a * a)) / a


def _continued_fraction(first: float, term: Callable[[int], tuple[float, float]]) -> float:
    """1/(first + a₁/(b₁ + a₂/(b₂ + …))) by Lentz's method, where term(i) is (aᵢ, bᵢ)."""
    value, upper, lower = first, first, 0.0
    for i in range(1, 20_000):
        a, b = term(i)
        lower = 1 / (b + a * lower or 1e-300)
        upper = b + a / upper or 1e-300
        value *= upper * lower
        if abs(upper * lower - 1) <= 2 * PRECISION:
            break
    return 1 / value


def _beta_fraction(a: float, b: float, x: float) -> float:
    def term(i: int) -> tuple[float, float]:
        m = i // 2
        top = -(a + m) * (a + b + m) if i % 2 else m * (b - m)
        return top * x / ((a + i - 1) * (a + i)), 1.0

    return _continued_fraction(1.0, term) / a


def student_tail(t: float, df: float) -> float:
    """P(T > t) for t > 0, through the incomplete beta function."""
    if df > 5e6:
        # The fraction loses digits here, where a corrected Gaussian is off by only about 1/ν².
        return math.erfc(t * (1 - 1 / (4 * df)) / math.sqrt(2 + t * t / df)) / 2
    a, log_odds = df / 2, 2 * math.log(t) - math.log(df)
    log_x = -max(log_odds, 0) - math.log1p(math.exp(-abs(log_odds)))
    log_rest = log_x + log_odds
    front = math.exp(a * log_x + log_rest / 2 + log_gamma_half_step(a)) / math.sqrt(math.pi)
    if math.exp(log_x) < (a + 1) / (a + 2.5):
        return front * _beta_fraction(a, 0.5, math.exp(log_x)) / 2
    return (1 - front * _beta_fraction(0.5, a, math.exp(log_rest))) / 2


def gamma_tail(a: float, x: float) -> float:
    """The regularised upper incomplete gamma function Q(a, x), for x > 0."""
    front = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x > a + 1:
        return front * _continued_fraction(x + 1 - a, lambda i: (i * (a - i), x + 2 * i + 1 - a))
    total = term = 1 / a
    while term > PRECISION * total:
        a += 1
        term *= x / a
        total += term
    return 1 - front * total


def invert_tail(
    tail: Callable[[float], float], log_density: Callable[[float], float], probability: float
) -> float:
    """The t ≥ 0 with tail(t) = probability ≤ ½: Newton's method on log t, kept in a bracket."""
    if probability in (0, 0.5):
        return 0.0 if probability else math.inf
    low, high, log_t = -40.0, 340.0, 0.0
    for _ in range(200):
        t = math.exp(log_t)
        mass = tail(t)
        low, high = (log_t, high) if mass > probability else (low, log_t)
        step = math.inf
        if mass > 0:
            run = math.exp(min(math.log(mass) - log_t - log_density(t), 700))
            step = (math.log(mass) - math.log(probability)) * run
        if abs(step) < 1e-9:
            return math.exp(log_t + step)
        log_t = log_t + step if low < log_t + step < high else (low + high) / 2
    return math.exp(log_t) if log_t < 339 else math.inf
