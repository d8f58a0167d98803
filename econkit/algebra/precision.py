"""Stata and float32 keep seven digits: they hold 1.1 as 1.10000002. That must decide nothing."""

from typing import Any

import numpy as np

from econkit.algebra.arrays import Array

ROUNDING = float(np.finfo(np.float32).eps)
PRODUCT_ROUNDING = 8 * ROUNDING  # between a stored product and the product of stored numbers
LARGEST = 1e38


def has_seven_digits(x: Array) -> bool:
    """Whether float32 holds every one of these numbers exactly."""
    return bool(abs(x).max() < LARGEST and (x == np.float32(x)).all())


def unrounded(cells: Any, number: float) -> Any:
    """The cells, with `number` itself where they hold it rounded, ready to compare with it."""
    if abs(number) >= LARGEST:
        return cells
    return np.where(cells == float(np.float32(number)), number, cells)


def as_typed(cells: Any, number: Any) -> Any:
    """The same, but only for one number that was typed with seven digits or fewer."""
    if np.ndim(number) or float(str(np.float32(number))) != number:
        return cells
    return unrounded(cells, number)


def exact_products(columns: list[Array]) -> list[Array]:
    """The columns, with any that is a rounded square or product of others worked out afresh."""
    exact = list(columns)
    for j, x in enumerate(columns):
        others, row = exact[:j] + exact[j + 1 :], abs(x).argmax()
        at_row = np.array([other[row] for other in others])
        for a, b in np.argwhere(abs(np.outer(at_row, at_row) / x[row] - 1) < PRODUCT_ROUNDING):
            if np.allclose(product := others[a] * others[b], x, rtol=PRODUCT_ROUNDING, atol=0):
                exact[j] = product
                break
    return exact


def rounded_relation(X: Array) -> Array | None:
    """A vector with X @ vector = 0 but for rounding, as when X holds a total and its parts."""
    short = [j for j, x in enumerate(X.T) if has_seven_digits(x)]
    rounded = np.array([(X[:, j] % 1).any() for j in short])  # whole numbers are exact
    if not rounded.any():
        return None
    A = X[:, short]
    size = np.linalg.norm(A, axis=0)
    shares = np.linalg.svd(np.linalg.qr(A, mode="r") / size).Vh[-1]
    if np.linalg.norm(A @ (shares / size)) > ROUNDING * abs(shares[rounded]).sum():
        return None
    vector = np.zeros(X.shape[1])
    vector[short] = np.where(abs(shares) > 1e-5, shares / size, 0)
    return np.asarray(vector / vector[vector != 0][-1])
