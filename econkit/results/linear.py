"""What only a least squares fit has: sums of squares, R² and variance inflation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from econkit.algebra import Array, Solution
from econkit.algebra.reweighting import AbsorbingResampler, Resampler
from econkit.errors import EconkitError, listing
from econkit.formula.new_rows import new_rows
from econkit.keywords import explains_keywords
from econkit.results.fit import Fit
from econkit.results.labelled import TermFrame
from econkit.results.table import fixed, on_scale

NEARLY_COLLINEAR = 1_000  # a variance inflation factor


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit(Fit):
    """A fitted linear model."""

    solution: Solution

    @property
    def resid(self) -> pd.Series:
        """The residuals e = y − Xβ̂, less any effects, in the units of y even with weights."""
        w = 1 if self.sample.weights is None else self.sample.weights
        return self._by_row(self.solution.resid / np.sqrt(w), "resid")

    @property
    def ssr(self) -> float:
        """The residual sum of squares, Σe², or Σwe² with weights."""
        return float(self.solution.ssr)

    @cached_property
    def tss(self) -> float:
        """The total sum of squares, Σ(y − ȳ)², or Σy² in a model with no constant."""
        return self.sample.total_squares(self.sample.y)

    @property
    def ess(self) -> float:
        """The explained sum of squares, TSS − SSR."""
        return self.tss - self.ssr

    @property
    def sigma2(self) -> float:
        """σ̂² = SSR/(T − k)."""
        return float(self.solution.sigma2)

    @property
    def rsquared(self) -> float:
        """R² = 1 − SSR/TSS. It is uncentred in a model with no constant."""
        return 1 - self.ssr / self.tss

    @property
    def rsquared_adj(self) -> float:
        """1 − [SSR/(T − k)] / [TSS/(T − 1)], with T for T − 1 in a model with no constant."""
        return 1 - self.sigma2 / (self.tss / (self.nobs - self.sample.has_constant))

    @property
    def rsquared_within(self) -> float:
        """The share of what the effects leave of y that the regressors explain: 1 − SSR/Σỹ²."""
        within = self.sample.within
        return 1 - self.ssr / within.total_squares(within.y)

    @cached_property
    def is_exact(self) -> bool:
        """Whether the residuals are only rounding error."""
        share = 1e-21 if self.effects else 1e-24  # taking out the effects costs a few digits
        return bool(self.ssr <= max((1e-15 * self._shares().sum()) ** 2, share * self.tss))

    @explains_keywords
    def predict(
        self, new: Any = None, interval: str | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        sample = self.sample
        if sample.effects is None:
            return super().predict(new, interval, alpha)
        if interval is not None:
            raise EconkitError(
                "An interval needs the variance of the absorbed effects, which is not estimated. "
                "Leave out interval=, or write the effects as dummies with C()."
            )
        if new is None:
            return TermFrame({"fit": self.fittedvalues})
        index, complete, X, rows = new_rows(sample, new)
        effects = sample.effects.total(sample.y - sample.X @ self.beta, rows)
        point = np.full(len(index), np.nan)
        point[complete] = X @ self.beta + effects
        return TermFrame({"fit": point}, index.view())

    def _instruments(self) -> Array | None:
        """Z as a plain array, if the estimator is 2SLS."""
        return None

    def resampler(self) -> Resampler:
        sample, Z = self.sample, self._instruments()
        if sample.effects is None:
            return Resampler(sample.X, sample.y, sample.weights, Z)
        if (
            sample.clusters is None
            or sample.effects.count_beside(sample.clusters) == sample.absorbed
        ):
            raise EconkitError(
                "Resampling would break up the groups of the absorbed effects. Resample whole "
                f"groups: bootstrap fit.with_vcov(ek.cluster({self.effects[0]!r}))."
            )
        return AbsorbingResampler(sample.effects.sets, sample.X, sample.y, sample.weights, Z)

    def inflation_factors(self) -> dict[str, float]:
        """1/(1 − Rⱼ²) = SSTⱼ [(X′X)⁻¹]ⱼⱼ for each slope, since Var(β̂ⱼ) = σ²/(SSTⱼ(1 − Rⱼ²))."""
        sample, m = self.sample, self.solution.bread.diagonal()
        return {self.names[j]: sample.total_squares(sample.X[:, j]) * m[j] for j in sample.slopes}

    def readable(self) -> tuple[Array, Array]:
        if not self.is_exact:
            return super().readable()
        shares = self._shares()  # what is only rounding error is shown as zero
        return np.where(shares > 1e-11 * shares.max(), self.beta, 0.0), np.zeros(len(shares))

    def goodness(self) -> tuple[list[str], dict[str, str]]:
        r2, adjusted = fixed(self.rsquared, 4), fixed(self.rsquared_adj, 4)
        sigma, uncentred = 0.0 if self.is_exact else self.sigma2**0.5, not self.sample.has_constant
        note = (
            f"{'Uncentred R² (no constant)' if uncentred else 'R²'} = {r2}, adjusted {adjusted}. "
            f"Residual standard deviation = {on_scale(sigma, sigma)}."
        )
        rows = {"Uncentred R²" if uncentred else "R²": r2, "Adjusted R²": adjusted}
        if self.effects:
            rows["Within R²"] = within = fixed(self.rsquared_within, 4)
            note = f"Within R² = {within}. With the effects, {note}"
        return [note], rows

    def notes(self) -> list[str]:
        weighted = self.sample.weights is not None
        return super().notes() + ["R² and the sums of squares are weighted."] * weighted

    def cautions(self) -> list[str]:
        exact = ["The fit is exact: every residual is zero, so there is nothing to test."]
        cautions = exact if self.is_exact else super().cautions()
        if inflated := [x for x, f in self.inflation_factors().items() if f > NEARLY_COLLINEAR]:
            cause = (
                "Near-perfect collinearity" + " or weak instruments" * self.solution.instrumented
            )
            cautions.append(
                f"{cause}: the variance inflation factor is over {NEARLY_COLLINEAR:,} for "
                f"{listing(inflated)}. That causes no bias in OLS, but makes the separate "
                "coefficients imprecise."
            )
        return cautions

    def _shares(self) -> Array:
        """The size of each term's part in ŷ."""
        return np.asarray(abs(self.beta) * np.linalg.norm(self.solution.r, axis=0))
