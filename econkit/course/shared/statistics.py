"""The numbers that captions read out of a stack of fits."""

import numpy as np

from econkit.algebra import Array, Solution, classical_root, standard_errors, t_critical
from econkit.course.shared.designs import standard_units


def slope_se(fit: Solution, root: Array | None = None) -> Array:
    """se(β̂₁) in each sample: classical, unless the root of another variance is given."""
    return standard_errors(classical_root(fit) if root is None else root)[..., 1]


def slope_t(fit: Solution, slope: float = 0, root: Array | None = None) -> Array:
    """(β̂₁ − slope)/se(β̂₁) in each sample."""
    t: Array = (fit.params[..., 1] - slope) / slope_se(fit, root)
    return t


def share_covered(t: Array, df: float) -> float:
    """A 95% interval holds the truth exactly when |t| is within the critical value."""
    return float(np.mean(abs(t) <= t_critical(0.05, df)))


def rsquared(fit: Solution, y: Array) -> Array:
    """R² = 1 − SSR/TSS in each sample."""
    share: Array = 1 - fit.ssr / (y.shape[-1] * y.var(axis=-1))
    return share


def skewness(values: Array) -> float:
    """The mean cube of the values in standard units."""
    z = standard_units(values)
    return float(np.mean(z * z * z))
