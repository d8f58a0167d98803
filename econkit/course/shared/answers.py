"""What the keys of several weeks have in common. No week imports from another."""

import numpy as np

from econkit import ols_matrix
from econkit.algebra import Array, Solution, least_squares
from econkit.course.shared.designs import with_constant
from econkit.course.shared.examples import EXAMPLE_X
from econkit.models.ols import OLSFit

EXAMPLE = with_constant(np.sort(EXAMPLE_X))


def regress(y: Array, *regressors: Array) -> OLSFit:
    """OLS of y on a constant and these regressors."""
    return ols_matrix(y, with_constant(*regressors))


def unseen_sample(rng: np.random.Generator) -> tuple[Array, Array]:
    """X, with its constant, and y. Both T and k change from one call to the next."""
    T, k = rng.integers(9, 16), rng.integers(3, 6)
    X = with_constant(*rng.uniform(1, 6, size=(k - 1, T)))
    return X, X @ rng.uniform(1, 3, size=k) + rng.normal(0, 2, size=T)


def related_regressors(rng: np.random.Generator, T: int, count: int) -> Array:
    """X: a constant, and `count` normal regressors that have a correlation of ½ with each other."""
    return with_constant(rng.normal(size=(T, count)) + rng.normal(size=(T, 1)))


def on_identity(X: Array) -> Solution:
    """Regress each column of I on X: the coefficients are A′, and the residuals are M."""
    return least_squares(X, np.eye(len(X)))
