"""Checks round least squares, which put a refusal in terms of the student's own names."""

from collections.abc import Callable
from dataclasses import replace
from math import hypot

import numpy as np

from econkit.algebra import Array, Collinear, Solution, least_squares
from econkit.algebra.precision import rounded_relation
from econkit.errors import EconkitError, listing
from econkit.formula.design import why_constant
from econkit.formula.sample import Sample

LARGEST = 1e70  # a variance is a ratio of squares, and floats end at 1e308


def guarded(solve: Callable[..., Solution], sample: Sample) -> Solution:
    """`solve(X, y, weights)`, unless y is constant or the regressors are perfectly collinear."""
    if sample.effects:  # regress ỹ on X̃, and count the effects in k
        within = guarded(solve, sample.within)
        return replace(within, df_resid=within.df_resid - sample.absorbed, absorbed=sample.absorbed)
    X, y, constant = sample.X, sample.y, sample.constant
    low, high = y.item(y.argmin()), y.item(y.argmax())
    if low == high and (constant is not None or high == 0):
        raise EconkitError(
            f"The outcome {sample.outcome} is constant: it is {high:g} in every row used, so "
            "there is nothing to explain. Check any filter you applied."
        )
    _require_moderate(sample.outcome, max(high, -low))
    # A very high level of y would cost the slopes digits. Take it out, and add it back below.
    level = high if constant is not None and abs(high) > 1e3 * (high - low) else 0.0
    try:
        solution = solve(X=X, y=y - level if level else y, weights=sample.weights)
    except Collinear:
        try:
            least_squares(X, y, sample.weights)
        except Collinear as error:
            raise EconkitError(_relation(X, sample.names, error.null_vector)) from None
        raise  # X is not at fault, so the estimator must explain

    bound = 0.0  # on the condition number, which is slow to find exactly
    columns, rows = solution.r.T.tolist(), solution.r_inverse.tolist()
    for name, column, row in zip(sample.names, columns, rows, strict=True):
        _require_moderate(name, length := hypot(*column))  # the length of that column of X
        bound += len(rows) ** 0.5 * length * hypot(*row)
    if bound > 1e6 and solution.condition > 1e6 and (vector := rounded_relation(X)) is not None:
        raise EconkitError(_relation(X, sample.names, vector))
    if level:
        solution.params[constant] += level / X[0, constant]
    return solution


def _require_moderate(name: str, size: float) -> None:
    if not 1 / LARGEST <= size <= LARGEST:
        raise EconkitError(
            f"{name} is of size {size:.0e}, and its squares cannot be held. "
            f"Change its units, to lie between {1 / LARGEST:.0e} and {LARGEST:.0e}."
        )


def _relation(X: Array, names: tuple[str, ...], null_vector: Array) -> str:
    """Spell out X @ null_vector = 0, solved for the last column in it."""
    involved = np.flatnonzero(null_vector)
    *others, last = involved
    flat = [j for j in involved if np.ptp(X[:, j]) <= 1e-9 * abs(X[0, j])]
    if len(flat) == len(involved) <= 2:
        name = names[others[0] if others and names[last] == "Intercept" else last]
        if np.ptp(X[:, involved], axis=0).any():
            return (
                f"{name} varies too little, for its size, to be told from the constant (MLR.3). "
                "Subtract a typical value from it or, if it should be constant, leave it out."
            )
        return why_constant(name, f"{X[0, names.index(name)]:g}")

    pieces = []
    for j in others:
        multiple = f"{abs(null_vector[j]):.6g}"
        term = names[j] if multiple == "1" else f"{multiple}*{names[j]}"
        pieces.append(f"{'-' if null_vector[j] > 0 else '+'} {term}")
    total = " ".join(pieces[:12] + ["+ ..."] * (len(pieces) > 12)).removeprefix("+ ")
    is_trap = flat and len(involved) > 2 and np.isin(X[:, involved], (0, 1)).all()
    return (
        f"{listing(names[j] for j in involved)} are perfectly collinear: "
        f"{names[last]} = {total} in every row used. So MLR.3 fails, and their effects cannot be "
        "told apart. Leave one of them out."
        + (" This is the dummy trap: the category left out is the base." if is_trap else "")
    )
