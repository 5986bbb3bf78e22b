"""How far standardised errors are from the standard Gaussian.

`scipy.stats` gives the same figures, but importing it would take a third of a build.
"""

import numpy as np
from scipy.special import gammaln, ndtr

from site_builder.stats import Floats


def excess_kurtosis(z: Floats) -> float:
    squares = np.square(z - z.mean())
    return float(np.square(squares).mean() / squares.mean() ** 2 - 3) if squares.mean() > 1e-24 else np.nan


def kolmogorov_smirnov_p(z: Floats) -> float:
    """The two-sided p-value against N(0, 1), choosing among methods as Simard and L'Ecuyer (2011) do."""
    n = len(z)
    gaps = np.arange(1, n + 1) / n - ndtr(np.sort(z))
    d = float(max(gaps.max(), 1 / n - gaps.min()))
    if d >= 0.5 or n * d * d >= (4 if n <= 140 else 2.2):
        return min(2 * _one_sided_p(n, d), 1.0)
    is_small = n <= 140 or (n <= 100_000 and n * d**1.5 <= 1.4)
    return float(np.clip(1 - (_durbin_cdf if is_small else _pelz_good_cdf)(n, d), 0, 1))


def _one_sided_p(n: int, d: float) -> float:
    """Birnbaum and Tingey's exact sum."""
    j = np.arange(n + 1)
    j = j[d + j / n < 1]
    log_factorial = gammaln(np.arange(1, n + 2))
    reach = d + j / n
    logs = (
        log_factorial[n]
        - log_factorial[j]
        - log_factorial[n - j]
        + (n - j) * np.log1p(-reach)
        + (j - 1) * np.log(reach)
    )
    return float(d * np.exp(logs[logs > -740]).sum())


def _durbin_cdf(n: int, d: float) -> float:
    """Durbin's matrix, as Marsaglia, Tsang and Wang (2003) set it out. Exact."""
    k = int(n * d) + 1
    size, h = 2 * k - 1, k - n * d
    steps = np.subtract.outer(np.arange(size), np.arange(size)) + 1
    matrix = (steps >= 0).astype(float)
    powers = h ** np.arange(1, size + 1)
    matrix[:, 0] -= powers
    matrix[-1] -= powers[::-1]
    matrix[-1, 0] += max(2 * h - 1, 0) ** size
    # Dividing by e keeps the n-th power in range.
    matrix *= np.exp(-1 - gammaln(np.maximum(steps, 0) + 1))
    return float(np.linalg.matrix_power(matrix, n)[k - 1, k - 1] * np.exp(gammaln(n + 1) - n * np.log(n) + n))


def _pelz_good_cdf(n: int, d: float) -> float:
    """Pelz and Good's (1976) series, in powers of 1 / √n."""
    x = np.sqrt(n) * d
    whole = np.square(np.pi * np.arange(1, 30))
    half = np.square(np.pi * (np.arange(30) + 0.5))
    of_whole, of_half = whole * np.exp(-whole / (2 * x**2)), np.exp(-half / (2 * x**2))
    terms = (
        of_half.sum() / x,
        ((half - x**2) * of_half).sum() / (6 * x**4),
        ((6 * x**6 + 2 * x**4 + (2 * x**4 - 5 * x**2) * half + (1 - 2 * x**2) * half**2) * of_half).sum()
        / (72 * x**7)
        - of_whole.sum() / (36 * x**3),
        (
            (
                (5 - 30 * x**2) * half**3
                + (212 * x**4 - 60 * x**2) * half**2
                + (135 * x**4 - 96 * x**6) * half
                - 30 * x**6
                - 90 * x**8
            )
            * of_half
        ).sum()
        / (6480 * x**10)
        + ((3 * x**2 - whole) * of_whole).sum() / (216 * x**6),
    )
    return float(np.sqrt(2 * np.pi) * sum(term / n ** (power / 2) for power, term in enumerate(terms)))
