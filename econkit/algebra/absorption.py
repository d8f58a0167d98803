"""Take group effects out of a variable, without ever writing down their dummies.

By Frisch, Waugh and Lovell, regressing y on X and some dummies gives the same β̂ and residuals as
regressing ỹ on X̃, where a tilde marks the residual from a regression on the dummies alone.
"""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from econkit.algebra.arrays import Array, Codes, lengths, pieces, triangular_factor
from econkit.algebra.gradients import solver
from econkit.algebra.networks import Table, cross_table
from econkit.algebra.precision import ROUNDING, has_seven_digits
from econkit.algebra.rank import Collinear

UNRESOLVED = 1e-8  # a share of a variable's spread this small may be the solver's own error


class Absorber:
    """Least squares on sets of dummies. Each set numbers the group of every row, from 0 up.

    A holds the dummies of the largest set, and B all the others. Every column has length one, so
    A′A = I, and M = I − AA′ subtracts group means. The effects b then solve (B′MB)b = B′Mx.
    """

    def __init__(self, sets: Sequence[Codes], weights: Array | None = None) -> None:
        self.sets, self.weights = sets, weights
        self._root = 1.0 if weights is None else np.sqrt(weights)
        self._lengths = [np.sqrt(np.bincount(codes, weights)) for codes in sets]
        self._largest, *self._others = sorted(
            range(len(sets)), key=lambda j: -len(self._lengths[j])
        )
        self._A = self._dummies([self._largest])
        self._At = self._A.T
        if self._others:
            self._B = self._dummies(self._others)
            BB = self._B.T @ self._B if len(sets) > 2 else sparse.eye_array(self._B.shape[1])
            self._solve = solver(BB, _product(self._A, self._B))

    def residuals(self, x: Array) -> Array:
        """x̃. With one set of effects, that is x minus the mean of its group."""
        within = self._demean(x if self.weights is None else self._root * x)
        if self._others:
            within -= self._B @ self._other_effects(within)
        within = self._demean(within)
        return within if self.weights is None else within / self._root

    def effects(self, x: Array) -> list[Array]:
        """The coefficients of each set. Only their sums are identified, so this is one choice."""
        x, found = self._root * x, {}
        if self._others:
            b = self._other_effects(self._demean(x))
            ends = np.cumsum([len(self._lengths[j]) for j in self._others])
            found = dict(zip(self._others, np.split(b, ends[:-1]), strict=True))
            x = x - self._B @ b
        found[self._largest] = self._At @ x
        return [found[j] / length for j, length in enumerate(self._lengths)]

    def regressors(self, X: Array) -> Array:
        """X̃. Raises Collinear if the effects absorb a column, or a combination of columns."""
        within = np.empty(X.shape, order="F")
        for column, x in zip(within.T, X.T, strict=True):
            column[:] = self.residuals(x)
        if (vector := absorbed_relation(X, within)) is not None:
            raise Collinear(vector, np.array(True))
        return within

    def _demean(self, x: Array) -> Array:
        means: Array = self._A @ (self._At @ x)
        return np.subtract(x, means, out=means)

    def _other_effects(self, within: Array) -> Array:
        size = float(lengths(within, axis=0)) or 1.0
        # Rounding leaves small group means, with which the equations would have no solution.
        return self._solve(self._B.T @ self._demean(within) / size) * size

    def _dummies(self, chosen: list[int]) -> sparse.csr_array:
        """Some sets side by side, with each row multiplied by √w. Only the non-zeros are kept."""
        starts = np.cumsum([0] + [len(self._lengths[j]) for j in chosen])
        at = np.empty((len(self.sets[0]), len(chosen)), np.int32)
        for column, j, start in zip(at.T, chosen, starts, strict=False):
            np.add(self.sets[j], start, out=column, casting="unsafe")
        values = (1 / np.concatenate([self._lengths[j] for j in chosen])).take(at)
        if self.weights is not None:
            values *= np.sqrt(self.weights)[:, None]
        rows = np.arange(0, at.size + 1, len(chosen), dtype=np.int32)
        return sparse.csr_array((values.ravel(), at.ravel(), rows), (len(at), starts[-1]))


def _product(A: sparse.csr_array, B: sparse.csr_array) -> Table:
    """A′B. For one set of dummies each, that is their cross-table."""
    if A.nnz == B.nnz == A.shape[0]:
        shape = (A.shape[1], B.shape[1])
        return cross_table(A.indices, B.indices, A.data * B.data, shape)
    return (B.T @ A).T.tocsr()


def noise(x: Array) -> float:
    """How long x̃ can be by rounding alone. Stata's floats keep only seven digits."""
    few = x[:: 1 + len(x) // 1000]
    rounding = ROUNDING if has_seven_digits(few) and (few % 1).any() else 1e-15
    return float(UNRESOLVED * lengths(x - x[0], axis=0) + rounding * lengths(x, axis=0)) or 1.0


def absorbed_relation(X: Array, within: Array) -> Array | None:
    """A vector with X̃ @ vector = 0 but for rounding, if there is one: the first from the left."""
    floors = np.array([noise(x) for x in X.T])
    R = triangular_factor(pieces(within)) / floors

    def is_singular(columns: int) -> bool:
        return bool(np.linalg.svd(R[:, :columns], compute_uv=False)[-1] < 1)

    if not is_singular(len(R)):
        return None
    used = bisect_left(range(1, len(R)), True, key=is_singular) + 1
    shares = np.zeros(len(R))
    shares[:used] = np.linalg.svd(R[:, :used]).Vh[-1]
    # A column plays a part only if its contribution stands out from the rounding error.
    involved = (abs(shares) * lengths(R, axis=0) > 10) | (np.arange(len(R)) == used - 1)
    return np.asarray(np.where(involved, shares / floors, 0) * floors[used - 1] / shares[used - 1])
