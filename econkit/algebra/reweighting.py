"""Estimating many resamples of one data set.

A resample that holds row i cᵢ times has the same β̂ as the original rows with weights cᵢ.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from econkit.algebra.absorption import Absorber
from econkit.algebra.arrays import Array, Codes, as_sample
from econkit.algebra.instruments import two_stage_least_squares
from econkit.algebra.rank import Collinear
from econkit.algebra.solve import least_squares

MOST_PRODUCTS = 10_000_000  # numbers that the short cut may keep
STACK_CELLS = 2**18  # numbers in a stack of weighted copies of the data
SAFE_EIGENVALUE = 1e-3  # of Q′CQ, which is I for the original sample


class Resampler:
    """OLS of y on X, or 2SLS with the instruments Z, for any counts of the rows."""

    def __init__(self, X: Array, y: Array, weights: Array | None, Z: Array | None = None) -> None:
        Z = None if Z is None else as_sample(Z, y, weights)[0]
        X, y = as_sample(X, y, weights)
        solve = least_squares if Z is None else partial(two_stage_least_squares, Z=Z)
        self._solve = partial(solve, X=X, y=y)
        T, k = X.shape
        self._k = k
        self._products: Array | None = None
        if Z is None and T * k * (k + 1) <= MOST_PRODUCTS:
            self._full = least_squares(X, y)
            Q = X @ self._full.r_inverse
            Qe = np.column_stack([Q, self._full.resid])
            self._products = (Q[:, :, None] * Qe[:, None, :]).reshape(T, -1)

    def params(self, counts: Array) -> Array:
        """β̂ for each row of `counts` (reps, T); NaN where the resample is perfectly collinear."""
        params = self._short_cut(counts)
        left = np.flatnonzero(np.isnan(params[:, 0]))
        size = max(STACK_CELLS // (counts.shape[1] * params.shape[1]), 1)
        for start in range(0, len(left), size):
            reps = left[start : start + size]
            while len(reps):
                try:
                    params[reps] = self._solve(weights=counts[reps]).params
                    break
                except Collinear as error:
                    reps = reps[~error.samples]
        return params

    def _short_cut(self, counts: Array) -> Array:
        """β̂* = β̂ + R⁻¹d, where d solves (Q′CQ)d = Q′Ce and C = diag(counts).

        One matrix product gives these k equations for every resample. They are accurate unless a
        resample has lost most of the variation in some direction, and there the result is NaN.
        """
        k = self._k
        params = np.full((len(counts), k), np.nan)
        if self._products is not None:
            sums = (counts @ self._products).reshape(-1, k, k + 1)
            safe = np.linalg.eigvalsh(sums[..., :k])[:, 0] > SAFE_EIGENVALUE
            d = np.linalg.solve(sums[safe, :, :k], sums[safe, :, k:])[..., 0]
            params[safe] = self._full.params + d @ self._full.r_inverse.T
        return params


class AbsorbingResampler(Resampler):
    """The same with sets of effects, which are estimated afresh in each resample."""

    def __init__(
        self, sets: Sequence[Codes], X: Array, y: Array, weights: Array | None, Z: Array | None
    ) -> None:
        self.sets, self.X, self.y, self.Z = sets, X, y, Z
        self.weights = np.ones(len(y)) if weights is None else weights

    def params(self, counts: Array) -> Array:
        params = np.full((len(counts), self.X.shape[1]), np.nan)
        for estimate, count in zip(params, counts, strict=True):
            with suppress(Collinear):
                estimate[:] = self._fit(np.flatnonzero(count), count * self.weights)
        return params

    def _fit(self, rows: Codes, weights: Array) -> Array:
        sets = [np.unique(codes[rows], return_inverse=True)[1] for codes in self.sets]
        absorber = Absorber(sets, w := weights[rows])
        X, y = absorber.regressors(self.X[rows]), absorber.residuals(self.y[rows])
        if self.Z is None:
            return least_squares(X, y, w).params
        return two_stage_least_squares(X, absorber.regressors(self.Z[rows]), y, w).params
