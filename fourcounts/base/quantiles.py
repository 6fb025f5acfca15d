"""Student's t for corrected intervals. SciPy has it, but is slow to import for one figure."""

import functools
import math
from statistics import NormalDist

_MANY_DEGREES = 1000  # from here on, the expansion about the normal is as good as the finite sum


@functools.cache
def critical_t(degrees: int, alpha: float) -> float:
    """The value that |t| exceeds with probability `alpha`."""
    if degrees >= _MANY_DEGREES:
        return _cornish_fisher(degrees, -NormalDist().inv_cdf(alpha / 2))
    low, high = 0.0, math.pi / 2
    while low < (angle := (low + high) / 2) < high:
        low, high = (angle, high) if _within(degrees, angle) < 1 - alpha else (low, angle)
    return math.sqrt(degrees) * math.tan(angle)


def _within(degrees: int, angle: float) -> float:
    """The probability that |t| < sqrt(degrees) * tan(angle), a finite sum for whole degrees."""
    cosine, is_odd = math.cos(angle), degrees % 2
    total, term = 0.0, cosine**is_odd
    for k in range(is_odd + 1, degrees, 2):
        total += term
        term *= cosine**2 * k / (k + 1)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if is_odd else total


def _cornish_fisher(degrees: int, z: float) -> float:
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / degrees**power for power, term in enumerate(terms))
