"""Ordinary and weighted least squares.

The coefficient is worked out in `algebra/solve.py`, and its variance in `algebra/variance.py`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from econkit.algebra import least_squares, leverage
from econkit.algebra.criteria import normal_log_likelihood
from econkit.algebra.variance import LEVERAGE_ONE
from econkit.formula.matrices import matrix_sample
from econkit.formula.sample import Sample, formula_sample
from econkit.keywords import explains_keywords
from econkit.models.safeguards import guarded
from econkit.results.linear import LinearFit
from econkit.results.scored import ScoredFit
from econkit.results.vcov import Vcov, read_vcov


@explains_keywords
def ols(
    formula: str,
    data: pd.DataFrame,
    vcov: str | Vcov = "classical",
    weights: Any = None,
    *,
    entity: str | None = None,
    time: str | None = None,
) -> "OLSFit":
    """Ordinary least squares, β̂ = (X′X)⁻¹X′y: `ek.ols("log(wage) ~ educ + exper", wages)`.

    In the formula, `I(x**2)` is arithmetic, `a:b` a product, `a*b` is `a + b + a:b`, `C(year)`
    makes dummies, and `- 1` removes the constant. Rows with a missing value are dropped.
    `y ~ x | firm + year` absorbs fixed effects. `lag(x)` and `diff(x)` need `time`, the column of
    periods, and in a panel `entity`, the column of units.

    `vcov` is "classical", "HC0" to "HC3", `ek.cluster("firm")` or `ek.hac(lags=4)`.
    `weights`, a column's name or a Series proportional to 1/Var(u), gives weighted least squares.
    """
    vcov = read_vcov(vcov)
    sample = formula_sample(formula, data, weights, vcov.groups, entity, time, absorb=True)
    return fit_ols(sample, vcov)


@explains_keywords
def ols_matrix(y: Any, X: Any, vcov: str | Vcov = "classical", weights: Any = None) -> "OLSFit":
    """OLS of y on the columns of X as given: for a constant, include a column of ones.

    A DataFrame's columns keep their names. An array's are called Intercept, x1, x2, and so on.
    `vcov` and `weights` are as for `ols`, with arrays or Series in place of names.
    """
    vcov = read_vcov(vcov)
    return fit_ols(matrix_sample(y, X, weights, vcov.groups), vcov)


def fit_ols(sample: Sample, vcov: Vcov) -> "OLSFit":
    """Solve for β̂, and hand it over with its bread (X′X)⁻¹, its scores xᵢeᵢ and T − k."""
    solution = guarded(least_squares, sample)  # least_squares(X, y, weights), with checks
    return OLSFit.of("OLS" if sample.weights is None else "WLS", sample, solution, vcov)


@dataclass(frozen=True, eq=False, repr=False)
class OLSFit(LinearFit, ScoredFit):
    """A fit by `ols`. It alone can have a prediction interval, and tests of its residuals."""

    @property
    def llf(self) -> float:
        """The log-likelihood ℓ with normal errors, at β̂ and σ² = SSR/T."""
        self.require_residuals()
        return normal_log_likelihood(self.ssr, self.nobs, self.sample.weights)

    @property
    def leverage(self) -> pd.Series:
        """hᵢ = xᵢ′(X′X)⁻¹xᵢ: how far each row pulls its own fitted value. They add up to k."""
        return self._by_row(leverage(self.solution), "leverage")

    @property
    def cooks_distance(self) -> pd.Series:
        """Dᵢ = eᵢ²hᵢ / [kσ̂²(1 − hᵢ)²]: how far β̂ moves without each row. NaN where hᵢ = 1."""
        self.require_residuals()
        e, h = self.solution.resid, leverage(self.solution)
        h = np.where(h < LEVERAGE_ONE, h, np.nan)
        distance = e**2 * h / (len(self.names) * self.sigma2 * (1 - h) ** 2)
        return self._by_row(distance, "cooks_distance")

    def why_no_prediction_interval(self) -> str:
        if self.sample.weights is not None:
            return "it needs a constant variance of the errors, and weights say that it varies"
        if self.vcov.allows:
            return "it needs independent errors with a constant variance, and so classical errors"
        return ""
