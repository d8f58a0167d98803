"""Estimates of Var(β̂) for any estimator, with Stata's small-sample corrections.

Every robust estimate is a sandwich, and they differ only in the scores that go into the meat.

Each `*_root` function returns a square root of its estimate: a (..., k, k) matrix F with V = FF′.
The variance of x′β̂ is then the squared length of x′F, which stays accurate where x′Vx would cancel.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from econkit.algebra import arrays
from econkit.algebra.arrays import Array, Codes, ScaledRows, lengths, pieces, triangular_factor
from econkit.algebra.rank import condition_number, keeps_its_digits
from econkit.arguments import require_choice, whole_number
from econkit.errors import EconkitError

HC_KINDS = ("HC0", "HC1", "HC2", "HC3")
LEVERAGE_ONE = 1 - 1e-10  # from here on, a leverage is one but for rounding


@dataclass(frozen=True, eq=False, kw_only=True)
class Ingredients:
    """What an estimator hands over. In a stack, what differs by sample has a leading axis."""

    params: Array  # β̂, (..., k), at which the scores add up to zero
    bread: Array  # (..., k, k): (X′X)⁻¹, or the inverse of the information matrix
    scores: Array | ScaledRows  # (..., T, k): each row's part in the first-order conditions
    df_resid: int  # T − k, where k counts all that was estimated
    X: Array | ScaledRows | None = None  # for leverages: the rows, if any, with bread = (X′X)⁻¹
    absorbed: int = 0  # how many of the k are effects that were taken out of those rows
    instrumented: bool = False  # whether those rows are a first stage's fitted values
    large_sample: bool = False  # z and χ² in place of t and F

    @property
    def sigma2(self) -> Array:
        """The factor that turns the bread into the classical variance: 1 for a likelihood."""
        return np.ones(())

    @property
    def bread_root(self) -> Array:
        """F with FF′ = bread."""
        return np.asarray(np.linalg.cholesky(self.bread))

    def require_degrees_of_freedom(self) -> None:
        """Refuse if T = k: the fit is then exact, and says nothing about any variance."""
        if self.df_resid < 1:
            raise EconkitError(
                f"With T = k = {self.scores.shape[-2]} the fit is exact, and no variance can be "
                "estimated. Use more rows than coefficients."
            )


def classical_root(solution: Ingredients) -> Array:
    """V = σ̂²(X′X)⁻¹."""
    return np.sqrt(solution.sigma2)[..., None, None] * solution.bread_root


@np.errstate(over="ignore", invalid="ignore")
def sandwich(solution: Ingredients, scores: Callable[[], Iterable[Array]]) -> Array:
    """A root of V = (X′X)⁻¹ (Σ ss′) (X′X)⁻¹. The scores s come a block of rows at a time."""
    solution.require_degrees_of_freedom()
    bread = solution.bread
    meat = sum(S.mT @ S for S in scores())
    V = bread @ meat @ bread
    if keeps_its_digits(np.array([meat, V])):
        return np.asarray(np.linalg.cholesky(V))
    # The same root with less rounding error: if bread = FF′ and SF = QU, then V = FU′UF′.
    F = solution.bread_root
    return F @ triangular_factor(S @ F for S in scores()).mT


def hc_root(solution: Ingredients, kind: str) -> Array:
    """V = (X′X)⁻¹ (Σ ωᵢeᵢ² xᵢxᵢ′) (X′X)⁻¹, which allows for heteroskedasticity.

    ωᵢ is 1 for HC0, T/(T − k) for HC1, 1/(1 − hᵢ) for HC2 and 1/(1 − hᵢ)² for HC3.
    """
    require_choice("kind", kind, HC_KINDS)
    scores = solution.scores
    if kind in ("HC2", "HC3"):
        h = _leverage_below_one(solution, kind)
        scores = ScaledRows(scores, 1 / np.sqrt(1 - h) if kind == "HC2" else 1 / (1 - h))
    root, T = sandwich(solution, lambda: pieces(scores)), scores.shape[-2]
    return root * np.sqrt(T / solution.df_resid) if kind == "HC1" else root


def cluster_root(solution: Ingredients, codes: ArrayLike) -> Array:
    """V = c (X′X)⁻¹ (Σ ss′) (X′X)⁻¹, where each cluster has one s = Σ eᵢxᵢ over its rows.

    `codes` numbers each row's cluster from 0 to G − 1, and c = G/(G − 1) × (T − 1)/(T − k).
    A large-sample estimator has only the first of those factors.
    """
    T, codes = solution.scores.shape[-2], np.asarray(codes)
    if codes.shape != (T,) or codes.dtype.kind not in "iu" or codes.min() < 0 or codes.max() >= T:
        raise EconkitError(f"codes must number the cluster of each of the {T} rows, from 0 up.")
    codes = codes.astype(np.intp, copy=False)
    c = _cluster_scale(solution, int(np.count_nonzero(np.bincount(codes))))
    totals = arrays.group_sums(solution.scores, codes)
    return np.asarray(sandwich(solution, lambda: pieces(totals)) * np.sqrt(c))


def two_way_root(solution: Ingredients, codes: Codes) -> Array:
    """V = c (V₁ + V₂ − V₁₂), for two rows of `codes`. The smaller G goes into c.

    V₁ and V₂ cluster each way. Both count the pairs of rows that share both clusters, so V₁₂
    takes those out once. A negative variance, in any direction, is set to zero.
    """
    c = _cluster_scale(solution, int(codes.max(axis=1).min()) + 1)
    variances, directions = np.linalg.eigh(two_way_meat(solution, codes))
    return np.asarray(solution.bread_root @ directions * np.sqrt(c * variances.clip(min=0)))


def two_way_meat(solution: Ingredients, codes: Codes) -> Array:
    """The meat of V₁ + V₂ − V₁₂, for regressors transformed so that the bread is I."""
    first, second = codes
    both = np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
    S1, S2, S12 = (
        arrays.group_sums(solution.scores, way) @ solution.bread_root
        for way in (first, second, both)
    )
    return S1.T @ S1 + S2.T @ S2 - S12.T @ S12


def hac_root(solution: Ingredients, lags: int, clock: NDArray[np.int64] | None = None) -> Array:
    """Newey and West's V = T/(T − k) (X′X)⁻¹ (ΣᵢΣⱼ wᵢⱼ eᵢeⱼ xᵢxⱼ′) (X′X)⁻¹, with L lags.

    The Bartlett weight is wᵢⱼ = 1 − |i − j|/(L + 1), or 0 beyond L lags. That is the share of the
    windows of L + 1 periods around i that also hold j. So each window serves as a cluster, and
    the result is divided by L + 1. `clock` gives each row's period, if they are not consecutive.
    """
    T = solution.scores.shape[-2]
    width = whole_number("lags", lags, 0, T - 1) + 1
    sums = arrays.moving_sums if clock is None else partial(arrays.window_sums, clock=clock)
    root = sandwich(solution, lambda: sums(solution.scores, width=width))
    return np.asarray(root * np.sqrt(T / solution.df_resid / width))


def covariance(root: Array) -> Array:
    """V = FF′."""
    return root @ root.mT


def standard_errors(root: Array) -> Array:
    """The square roots of the diagonal of V = FF′."""
    return lengths(root, axis=-1)


def leverage(solution: Ingredients) -> Array:
    """hᵢ = xᵢ′(X′X)⁻¹xᵢ, for each row."""
    if solution.X is None:
        raise EconkitError('This estimator has no leverages. For robust errors use vcov="HC1".')
    if solution.absorbed:
        raise EconkitError(
            "Leverages, which HC2 and HC3 need too, are not worked out for absorbed effects. Use "
            'vcov="HC1" or ek.cluster(...), or write the effects as dummies with C().'
        )
    root = solution.bread_root
    return np.concatenate([((root.mT @ X.mT) ** 2).sum(axis=-2) for X in pieces(solution.X)], -1)


class LeverageOne(EconkitError):
    """HC2 or HC3 is 0/0, because the rows at the positions `rows` are fitted exactly."""

    rows: list[int]


def _cluster_scale(solution: Ingredients, G: int) -> float:
    if G < 2:
        raise EconkitError("Clustered errors need at least two clusters, and there is only one.")
    solution.require_degrees_of_freedom()
    T = solution.scores.shape[-2]
    return G / (G - 1) * (1 if solution.large_sample else (T - 1) / solution.df_resid)


def _leverage_below_one(solution: Ingredients, kind: str) -> Array:
    if solution.instrumented:
        raise EconkitError(f'{kind} rests on the leverages of OLS. For 2SLS use vcov="HC1".')
    if (h := leverage(solution)).max() > 0.99:
        rounding = np.finfo(float).eps * condition_number(solution.bread_root.mT)
        if (ones := h >= LEVERAGE_ONE - rounding[..., None]).any():
            rows = np.unique(ones.nonzero()[-1]).tolist()
            error = LeverageOne(
                f"{kind} divides by 1 − leverage, and row {rows[0]}, counting from 0, has a "
                "leverage of one. Drop the regressor that singles out that row, or use HC1."
            )
            error.rows = rows
            raise error
    return h
