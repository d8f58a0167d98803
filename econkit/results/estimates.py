"""Named estimates with a variance: their standard errors, intervals and tests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from econkit.algebra.arrays import Array, triangular_factor
from econkit.algebra.inference import combination_se, interval, t_pvalue, wald_f
from econkit.algebra.variance import covariance, standard_errors
from econkit.arguments import require_choice, require_kind, significance
from econkit.errors import EconkitError
from econkit.formula.terms import position
from econkit.keywords import explains_keywords
from econkit.results.hypotheses import Estimate, HypothesisTest
from econkit.results.labelled import TermFrame, TermSeries, index_of
from econkit.results.restrictions import linear_restrictions, linearised

RELATIONS = {"two-sided": "≠", "greater": ">", "less": "<"}
NOISE = 1e-9  # a robust error this far below the classical one is zero but for rounding


@dataclass(frozen=True, eq=False, repr=False)
class Estimates:
    """They never change: every Series is a copy."""

    title: str
    names: tuple[str, ...]
    beta: Array  # `params` as a plain array
    root: Array  # F with Var(β̂) = FF′
    classical_root: Array  # the same for the classical variance, which is never singular
    df_inference: float  # of t and F: T − k, or G − 1 with clusters; infinite for z and χ²
    errors: str  # the kind of standard error, in words

    @property
    def params(self) -> pd.Series:
        """The coefficients β̂."""
        return self._by_term(self.beta.copy())

    @property
    def bse(self) -> pd.Series:
        """The standard errors of β̂. A robust one is NaN if the data cannot estimate it."""
        return self._by_term(self.se_of(None))

    @property
    def tvalues(self) -> pd.Series:
        """β̂/se, for the null that a coefficient is zero. NaN where the fit is exact."""
        return self._by_term(self.beta / (np.nan if self.is_exact else self.se_of(None)))

    @property
    def pvalues(self) -> pd.Series:
        """The two-sided p-values of `tvalues`."""
        return self._by_term(t_pvalue(self.tvalues, self.df_inference))

    def cov_params(self) -> pd.DataFrame:
        """The estimate of Var(β̂)."""
        return TermFrame(covariance(self.root), index_of(self.names), index_of(self.names))

    @explains_keywords
    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """β̂ ± t(1 − α/2) × se, in the columns lower and upper."""
        lower, upper = self.interval(self.beta, self.se_of(None), alpha)
        return TermFrame({"lower": lower, "upper": upper}, index_of(self.names))

    @explains_keywords
    def test(self, null: str | Sequence[str], alternative: str = "two-sided") -> HypothesisTest:
        """Test linear restrictions: t for one ("jc = univ"), F for several ("a = 0, b = 0").

        A group of dummies is tested together by its name, as in "C(year)".
        For one restriction, `alternative` may be "greater" or "less": left side against right.
        """
        parts = list(null) if isinstance(null, Iterable) and not isinstance(null, str) else [null]
        for part in parts:
            require_kind(part, str, "test", 'the null as text, such as "educ = 0, exper = 0"')
        require_choice("alternative", alternative, RELATIONS)
        R, r, written = linear_restrictions(", ".join(map(str, parts)), self.names)
        if len(R) > 1:
            if alternative != "two-sided":
                raise EconkitError("A joint test has no direction. Test one restriction at a time.")
            name = "F test" if self.df_inference < inf else "Wald test"
            return self.joint_test(R, r, name, ", ".join(written), "at least one of these is false")

        self._require_variance(R)
        gap, se = float(R[0] @ self.beta - r[0]), float(self.se_of(R)[0])
        against = f" {RELATIONS[alternative]} ".join(written[0].rsplit(" = ", 1))
        words = f"{self._letter} test; standard errors: {self.errors}", written[0], against
        return HypothesisTest(
            *words, self._letter, self.df_inference, gap / se, alternative, gap, se
        )

    def joint_test(
        self, R: Array, r: ArrayLike, name: str, null: str, other: str
    ) -> HypothesisTest:
        """The Wald test of the q restrictions Rβ = r: F or, for a large sample, χ² = qF."""
        self._require_variance(R)
        q, F = len(R), float(wald_f(self.beta, self.root, R, r))
        name = f"{name}; standard errors: {self.errors}"
        if self.df_inference == inf:
            return HypothesisTest(name, null, other, "χ²", q, q * F)
        return HypothesisTest(name, null, other, "F", (q, self.df_inference), F)

    def zero_test(self, at: list[int], name: str, null: str, other: str) -> HypothesisTest:
        """The joint test that the coefficients at some positions are all zero."""
        return self.joint_test(np.eye(len(self.beta))[at], 0.0, name, null, other)

    @explains_keywords
    def delta(self, function: str, alpha: float = 0.05) -> Estimate:
        """A function of the coefficients, as in "-exper / (2 * I(exper**2))".

        Its standard error is the delta method's √(g′Vg), where g is its gradient at β̂.
        """
        require_kind(function, str, "delta", 'the function as text, such as "educ / exper"')
        value, gradient = linearised(function, self.names, self.beta)
        if not gradient.any():
            raise EconkitError(f"The delta method fails: {function} has a gradient of zero at β̂.")
        self._require_variance(gradient[None])
        se = float(self.se_of(gradient[None])[0])
        lower, upper = self.interval(value, se, alpha)
        return Estimate(function.strip(), value, se, float(lower), float(upper), alpha)

    @property
    def is_exact(self) -> bool:
        """Whether there is no sampling error to measure."""
        return False

    def se_of(self, rows: Array | None) -> Array:
        """The standard error √(x′Vx) of x′β̂ for each row x or, with no rows, those of β̂."""

        def errors(root: Array) -> Array:
            return standard_errors(root) if rows is None else combination_se(root, rows)

        se = errors(self.root)
        if self.root is self.classical_root:
            return se
        # A robust variance is zero by construction for, say, the mean of a single cluster.
        is_noise = se < NOISE * errors(self.classical_root)
        return np.where(is_noise, np.nan, se) if is_noise.any() and not self.is_exact else se

    def interval(self, estimate: ArrayLike, se: ArrayLike, alpha: float) -> tuple[Array, Array]:
        """estimate ± t(1 − α/2) × se, with these degrees of freedom."""
        return interval(estimate, se, self.df_inference, significance(alpha))

    def position(self, term: str) -> int:
        """Which coefficient a term has."""
        return position(term, self.names)

    def positions(self, terms: Sequence[str] | None) -> list[int]:
        """The same for one term, several, or by default all."""
        chosen = self.names if terms is None else [terms] if isinstance(terms, str) else terms
        return [self.position(term) for term in chosen]

    def require_residuals(self) -> None:
        """Refuse to test anything on rounding error."""
        if self.is_exact:
            raise EconkitError(
                "The fit is exact: every residual is zero, so there is no sampling error to "
                "measure. Check whether the outcome was computed from the regressors."
            )

    def _require_variance(self, R: Array) -> None:
        """Refuse unless the estimate of Var(Rβ̂) can be inverted."""
        self.require_residuals()
        scaled = R / np.maximum(abs(R).max(axis=0), np.finfo(float).tiny)
        if np.linalg.matrix_rank(scaled / abs(scaled).max(axis=1, keepdims=True)) < len(R):
            raise EconkitError("One restriction repeats or contradicts the others. Leave it out.")
        if self.root is self.classical_root:
            return
        classical = triangular_factor([(R @ self.classical_root).T])
        if np.linalg.svd(np.linalg.solve(classical.T, R @ self.root), compute_uv=False)[-1] < NOISE:
            raise EconkitError(
                f"This cannot be tested with standard errors {self.errors}: their variance matrix "
                "is singular. That happens with as many restrictions as clusters, or with a dummy "
                "for a single row or cluster. Test fewer coefficients."
            )

    @property
    def _letter(self) -> str:
        return "t" if self.df_inference < inf else "z"

    def _by_term(self, values: Array) -> pd.Series:
        return TermSeries(values, index_of(self.names), copy=False)
