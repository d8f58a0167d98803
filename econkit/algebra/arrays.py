"""Small array tools that the rest of the algebra shares.

Leading axes, written `...`, always count samples: what works on a (T, k) matrix also works on a
(reps, T, k) stack of them.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import EllipsisType

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import lapack

from econkit.errors import EconkitError

Array = NDArray[np.float64]
Codes = NDArray[np.intp]  # for each row, the number of its group, from 0 up

BLOCK_CELLS = 2**15  # a block of rows this large stays in the processor's cache
ONE_THREAD_CELLS = 2**13  # past this OpenBLAS starts threads, which slow a narrow QR down

_below = lru_cache(maxsize=32)(np.tri)  # marks the cells under a diagonal


def as_sample(
    X: ArrayLike, y: ArrayLike, weights: Array | None = None, name: str = "X"
) -> tuple[Array, Array]:
    """X and y as floats of matching shapes, weighted. One y is repeated for a stack of X."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if not (
        X.ndim in (2, 3)
        and X.size > 0
        and (y.shape == X.shape[:-1] or (y.ndim + X.ndim == 4 and y.shape[-1] == X.shape[-2]))
    ):
        raise EconkitError(
            f"{name} has shape {X.shape} and y has shape {y.shape}. Give {name} as (T, k) or "
            "(reps, T, k), and y as (T,) or (reps, T), with at least one row and one column."
        )
    if weights is not None:  # weighted least squares is OLS on the rows multiplied by √w
        root = np.sqrt(weights)
        X, y = root[..., None] * X, root * y
    return X, np.broadcast_to(y, X.shape[:-1]) if X.ndim > y.ndim + 1 else y


def row_blocks(T: int, k: int, at_least: int = 1) -> list[slice]:
    """Cut T rows of k columns into blocks, so that no step needs a second copy of all the data."""
    height = max(BLOCK_CELLS // k, 8 * k, at_least)
    return [slice(start, min(start + height, T)) for start in range(0, T, height)]


class ScaledRows:
    """Each row of X times a number. Only the part asked for is worked out, to save memory."""

    def __init__(self, X: "Array | ScaledRows", factors: Array) -> None:
        self.X, self.factors = X, factors
        self.shape: tuple[int, ...] = (*max(X.shape[:-1], factors.shape, key=len), X.shape[-1])

    def __getitem__(self, part: tuple[EllipsisType, slice, slice]) -> Array:
        return np.multiply(self.X[part].mT, self.factors[..., None, part[1]], order="C").mT


def pieces(A: Array | ScaledRows) -> Iterator[Array]:
    """A, a block of rows at a time."""
    return (A[..., rows, :] for rows in row_blocks(*A.shape[-2:]))


def moving_sums(A: Array | ScaledRows, width: int) -> Iterator[Array]:
    """The sum of each run of `width` rows, a block at a time. Rows outside A count as zero."""
    *stack, T, k = A.shape
    for ends in row_blocks(T + width - 1, k, at_least=width):
        first = ends.start - width
        start, stop = max(first, 0), min(ends.stop, T)
        running = np.zeros((*stack, k, ends.stop - first))
        running[..., start - first : stop - first] = A[..., start:stop, :].mT
        np.cumsum(running, axis=-1, out=running)
        yield (running[..., width:] - running[..., :-width]).mT


def window_sums(A: Array | ScaledRows, clock: NDArray[np.int64], width: int) -> Iterator[Array]:
    """`moving_sums` for rows at any distinct times, in any order.

    A window's sum changes only when a row enters or leaves. One that lasts for n windows is given
    once, multiplied by √n, which leaves the sum of squares the same.
    """
    order = np.argsort(clock, kind="stable")
    times, k = clock[order], A.shape[-1]
    running = np.zeros((len(times) + 1, k))
    np.cumsum(A[..., :, :][order], axis=0, out=running[1:])
    changes = np.sort(np.concatenate([times, times + width]), kind="stable")
    ends, lasts = changes[:-1], np.diff(changes)
    for at in row_blocks(len(ends), k):
        entered, left = (np.searchsorted(times, ends[at] - n, "right") for n in (0, width))
        yield (running[entered] - running[left]) * np.sqrt(lasts[at])[:, None]


def group_sums(A: Array | ScaledRows, codes: Codes) -> Array:
    """Add up the rows of A (..., T, k) that share a code from 0 to G − 1, giving (..., G, k)."""
    *stack, _, k = A.shape
    G = codes.max() + 1
    if stack:  # each sample gets codes of its own, so that one count serves them all
        codes = (codes + G * np.arange(stack[0])[:, None]).ravel()
    sums = np.array([np.bincount(codes, A[..., :, j : j + 1].ravel()) for j in range(k)], float)
    return sums.T.reshape(*stack, G, k)


def triangular_factor(blocks: Iterable[Array]) -> Array:
    """The square, upper-triangular R of A = QR, where A is given as blocks of rows.

    R′R = A′A, but A′A is never formed: that would lose twice as many digits.
    """
    factors = [_r_of(block) for block in blocks]
    R = factors[0] if len(factors) == 1 else _r_of(np.concatenate(factors, -2))
    *stack, rows, k = R.shape
    if rows < k:
        return np.concatenate([R, np.zeros((*stack, k - rows, k))], -2)
    return R


def lengths(A: Array, axis: int) -> Array:
    """√(Σa²) along an axis, without overflow or underflow in the squares."""
    if A.size > 1000:  # hypot is safe but slow, so try the squares first
        squares = np.einsum("...i,...i->...", *[np.moveaxis(A, axis, -1)] * 2)
        if squares.min() > 1e-280 and squares.max() < np.inf:
            return np.asarray(np.sqrt(squares))
    length: Array = np.hypot.reduce(A, axis=axis, initial=0.0)
    return length


def _r_of(A: Array) -> Array:
    rows, k = A.shape[-2:]
    if A.ndim > 2:
        return np.asarray(np.linalg.qr(A, mode="r"))
    if A.size > ONE_THREAD_CELLS and (height := ONE_THREAD_CELLS // k) >= 4 * k:
        return triangular_factor(A[start : start + height] for start in range(0, rows, height))
    # numpy calls the same LAPACK routine, but its wrapper outlasts a small factorisation.
    return np.where(_below(min(rows, k), k, -1, bool), 0.0, lapack.dgeqrf(A, lwork=64 * k)[0][:k])
