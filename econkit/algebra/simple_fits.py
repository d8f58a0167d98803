"""A line through each of many samples. With one regressor, a few sums take the place of QR."""

from dataclasses import dataclass

import numpy as np

from econkit.algebra.arrays import Array


@dataclass(frozen=True)
class SimpleFit:
    """y = β₀ + β₁x + u, with a number for each sample."""

    intercept: Array
    slope: Array
    se: Array  # of the slope, and classical
    df_resid: int

    def line(self, sample: int) -> list[float]:
        return [self.intercept[sample], self.slope[sample]]

    def t(self, slope: float = 0) -> Array:
        return (self.slope - slope) / self.se


def simple_fit(x: Array, y: Array, z: Array | None = None) -> SimpleFit:
    """OLS, or IV with the instrument z, along the last axis.

    Sums lose digits if a mean dwarfs the spread or the fit is nearly perfect. Simulated samples are
    safe from that; real data go to `least_squares`.
    """
    T = y.shape[-1]
    z = x if z is None else z
    x_bar, y_bar, z_bar = (np.vecdot(values, np.ones(T)) / T for values in (x, y, z))
    # Σ(a − ā)(b − b̄) = Σab − Tāb̄
    s_xx, s_xy = np.vecdot(x, x) - T * x_bar**2, np.vecdot(x, y) - T * x_bar * y_bar
    s_zz, s_zy = np.vecdot(z, z) - T * z_bar**2, np.vecdot(z, y) - T * z_bar * y_bar
    s_yy, s_zx = np.vecdot(y, y) - T * y_bar**2, np.vecdot(z, x) - T * z_bar * x_bar

    slope = s_zy / s_zx
    sigma2 = (s_yy - 2 * slope * s_xy + slope**2 * s_xx) / (T - 2)
    return SimpleFit(y_bar - slope * x_bar, slope, np.sqrt(sigma2 * s_zz) / abs(s_zx), T - 2)
