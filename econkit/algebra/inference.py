"""Critical values, p-values, intervals and Wald tests. Every argument may be an array."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from econkit.algebra.arrays import Array, lengths, triangular_factor
from econkit.algebra.rank import PERFECTLY_COLLINEAR, condition_number
from econkit.arguments import require_choice
from econkit.errors import EconkitError

ALTERNATIVES = ("two-sided", "greater", "less")


def t_critical(alpha: ArrayLike, df: ArrayLike) -> Array:
    """The c with P(|t| > c) = α. An infinite df gives the normal's."""
    critical: Array = -special.stdtrit(df, _probability(alpha) / 2)
    return critical


def t_pvalue(t: ArrayLike, df: ArrayLike, alternative: str = "two-sided") -> Array:
    """The chance under t(df) of a statistic further from zero than t, greater than t, or less."""
    require_choice("alternative", alternative, ALTERNATIVES)
    t = np.asarray(t, dtype=float)
    tail = {"two-sided": -abs(t), "greater": -t, "less": t}[alternative]
    pvalue: Array = special.stdtr(df, tail) * (2 if alternative == "two-sided" else 1)
    return pvalue


def f_critical(alpha: ArrayLike, df_num: ArrayLike, df_denom: ArrayLike) -> Array:
    """The c with P(F > c) = α."""
    # F = (d/q) × B/(1 − B), where B has a beta distribution. Finding B and 1 − B each from its own
    # tail spares a small α the rounding in 1 − α.
    q, d, tail = np.asarray(df_num), np.asarray(df_denom), _probability(alpha)
    odds = special.betainccinv(q / 2, d / 2, tail) / special.betaincinv(d / 2, q / 2, tail)
    critical: Array = d / q * odds
    return critical


def f_pvalue(f: ArrayLike, df_num: ArrayLike, df_denom: ArrayLike) -> Array:
    """P(F > f) under F(df_num, df_denom)."""
    pvalue: Array = special.fdtrc(df_num, df_denom, np.maximum(f, 0))
    return pvalue


def chi2_critical(alpha: ArrayLike, df: ArrayLike) -> Array:
    """The c with P(χ² > c) = α."""
    critical: Array = special.chdtri(df, _probability(alpha))
    return critical


def chi2_pvalue(statistic: ArrayLike, df: ArrayLike) -> Array:
    """P(χ² > statistic) under χ²(df)."""
    pvalue: Array = special.chdtrc(df, np.maximum(statistic, 0))
    return pvalue


def interval(
    estimate: ArrayLike, se: ArrayLike, df: ArrayLike, alpha: ArrayLike = 0.05
) -> tuple[Array, Array]:
    """The lower and upper ends of estimate ± t(1 − α/2) × se."""
    margin = t_critical(alpha, df) * np.asarray(se, dtype=float)
    centre = np.asarray(estimate, dtype=float)
    return centre - margin, centre + margin


def combination_se(root: Array, rows: ArrayLike) -> Array:
    """The standard error √(x′Vx) of x′β̂ for each row x, where V = FF′ and F is `root`."""
    return lengths(np.asarray(rows, dtype=float) @ root, axis=-1)


def wald_f(params: ArrayLike, root: Array, R: ArrayLike, r: ArrayLike = 0.0) -> Array:
    """F = (Rβ̂ − r)′(RVR′)⁻¹(Rβ̂ − r)/q, for the q restrictions Rβ = r."""
    R = np.atleast_2d(np.asarray(R, dtype=float))
    gap = np.asarray(params, dtype=float) @ R.T - np.asarray(r, dtype=float)
    # With U′U = RVR′, the quadratic form is the squared length of U⁻ᵀ(Rβ̂ − r).
    U = triangular_factor([(R @ root).mT])
    if (condition_number(U) >= PERFECTLY_COLLINEAR).any():
        raise EconkitError(
            "These restrictions cannot be tested together, because their estimated variance "
            "matrix is singular. Drop any that follows from the others, or test fewer at once."
        )
    standardised = (gap[..., None, :] @ np.linalg.inv(U))[..., 0, :]
    statistic: Array = np.vecdot(standardised, standardised) / len(R)
    return statistic


def welch_pvalue(n: Array, mean: Array, variance: Array) -> float:
    """The p-value of Welch's test of equal means, given the variance of each group's mean."""
    if (G := len(n)) == 2:  # as F = t², which also serves where one group is constant
        F = (mean[1] - mean[0]) ** 2 / variance.sum()
        df = variance.sum() ** 2 / (variance**2 / (n - 1)).sum()
    else:
        share = (1 / variance) / (1 / variance).sum()
        h = ((1 - share) ** 2 / (n - 1)).sum() / (G**2 - 1)
        F = ((mean - share @ mean) ** 2 / variance).sum() / (G - 1) / (1 + 2 * (G - 2) * h)
        df = 1 / (3 * h)
    return float(f_pvalue(F, G - 1, df))


def _probability(alpha: ArrayLike) -> Array:
    value = np.asarray(alpha)
    if value.dtype.kind != "f" or not ((value > 0) & (value < 1)).all():
        raise EconkitError(f"alpha is {alpha!r}. Give a number between 0 and 1, as in 0.05 for 5%.")
    return value.astype(float)
