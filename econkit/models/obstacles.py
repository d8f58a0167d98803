"""What stands in the way of maximum likelihood, put in terms of the student's own names."""

from dataclasses import replace
from math import inf

import numpy as np
import pandas as pd

from econkit.algebra.families import Binary, Family, Poisson, Tobit
from econkit.algebra.newton import NoMaximum
from econkit.algebra.precision import unrounded
from econkit.algebra.separation import Separated
from econkit.arguments import real_number
from econkit.errors import EconkitError, listing
from econkit.formula.columns import TRUTH, Column, Mask, in_formula, name_rows
from econkit.formula.expression import Variable
from econkit.formula.parser import parse
from econkit.formula.sample import Sample

MOST_CELLS = 250_000_000  # T × k: 2 GB, and Newton's method needs a second copy
MOST_PRODUCTS = 50_000_000_000  # T × k², the work of one step


def tobit_between(lower: float | None, upper: float | None) -> Tobit:
    """The Tobit model with these limits, of which one may be missing."""
    low = -inf if lower is None or np.array_equal(lower, -inf) else real_number("lower", lower)
    high = inf if upper is None or np.array_equal(upper, inf) else real_number("upper", upper)
    if low >= high:
        raise EconkitError(
            f"lower is {low:g} and upper is {high:g}, so nothing lies between them. For an "
            "outcome with only an upper limit, give lower=None."
        )
    if (low, high) == (-inf, inf):
        raise EconkitError("Tobit needs a limit: give lower or upper. With neither, use ek.ols.")
    return Tobit(low, high)


def require_supported(family: Family, formula: str, data: pd.DataFrame) -> None:
    """Refuse what only the linear models take, and a yes-or-no outcome in words."""
    model, name = parse(formula), type(family).__name__
    if model.endogenous or model.instruments:
        raise EconkitError(f"{name} takes no instruments. For a linear model with them, use ek.iv.")
    match family, model.outcome.expression, data:
        case Binary(), Variable(outcome, lag_of=None), pd.DataFrame():
            column = Column.find(data, outcome)
            words = column.labels or []
            if column.holds_categories() and not set(words) <= {"0", "1", *TRUTH}:
                raise EconkitError(
                    f"{name} needs an outcome of 0s and 1s, and {outcome} holds "
                    f"{listing(map(repr, words))}. Say which counts as 1, as in "
                    f"I({in_formula(outcome)} == {max(words)!r}) ~ ..."
                )


def suited(family: Family, sample: Sample) -> Sample:
    """The sample, unless it is too large or its outcome is of the wrong kind for the model."""
    name, y, (T, k) = type(family).__name__, sample.y, sample.X.shape
    if T * k > MOST_CELLS or T * k * k > MOST_PRODUCTS:
        raise EconkitError(
            f"{name} with T = {T:,} rows and k = {k:,} coefficients is too large: T × k may be "
            f"{MOST_CELLS:,}, and T × k² may be {MOST_PRODUCTS:,}. Use fewer of either."
        )
    if y.min() == y.max():
        raise EconkitError(
            f"The outcome {sample.outcome} is constant: it is {y[0]:g} in every row used, so "
            f"{name} has nothing to explain. Check any filter you applied."
        )
    if isinstance(family, Tobit):
        return _within_limits(family, sample)
    if isinstance(family, Poisson):
        advice = "Check for a code that means missing, or use ek.ols."
        _refuse_any(sample, y < 0, "Poisson needs an outcome that is never negative", advice)
    else:
        is_column = sample.data is not None and sample.outcome in sample.data
        dummy = f"I({in_formula(sample.outcome) if is_column else sample.outcome} > {y.min():g})"
        advice = f"Make a dummy, as in {dummy}, or use ek.poisson for a count."
        _refuse_any(sample, (y != 0) & (y != 1), f"{name} needs an outcome of 0s and 1s", advice)
    return sample


def explained(error: NoMaximum, family: Family, sample: Sample) -> EconkitError:
    """Why there is no estimate, and what to do."""
    name, y = type(family).__name__, sample.outcome
    if not isinstance(error, Separated):
        return EconkitError(
            f"{name} has no estimate to report. {error} Look for extreme values in the regressors "
            f"or in {y}, and for regressors that all but predict {y} or repeat each other."
        )
    rows = error.rows
    names = [sample.names[j] for j in error.columns] or ["the constant"]
    who = f"{names[0]} predicts" if len(names) == 1 else f"together, {listing(names)} predict"
    if rows.all():
        kind, where = "complete", "in every row"
        advice = f"Leave out any regressor that {y} was defined from, or use more data."
    else:
        kind, where = "quasi-complete", f"in {name_rows(sample.index[rows])}"
        if np.ptp(values := sample.y[rows]) == 0:
            where += f", where it is always {values[0]:g}"
        advice = "Merge a rare category with another, or leave out the regressor and those rows."
    return EconkitError(
        f"{name} has no estimate, because of {kind} separation: {who} {y} perfectly {where}. "
        f"The likelihood keeps rising as the coefficients run off to infinity. {advice}"
    )


def _within_limits(family: Tobit, sample: Sample) -> Sample:
    # Stata stores a limit such as log(30) with only seven digits.
    y = unrounded(unrounded(sample.y, family.lower), family.upper)
    for side, limit, beyond in (
        ("lower", family.lower, y < family.lower),
        ("upper", family.upper, y > family.upper),
    ):
        need = f"Tobit needs an outcome that never passes its {side} limit of {limit:g}"
        advice = f"Give the right limit as {side}=, or {side}=None, or censor it with clip()."
        _refuse_any(sample, beyond, need, advice)
    inside = y[family.sides(y) == 0]
    if not len(inside) or np.ptp(inside) == 0:
        raise EconkitError(
            f"Tobit needs an outcome that varies where it is not censored, and {sample.outcome} "
            "does not. For an outcome with two values, use ek.probit."
        )
    return replace(sample, y=y)


def _refuse_any(sample: Sample, wrong: Mask, need: str, advice: str) -> None:
    if wrong.any():
        rows = np.flatnonzero(wrong)
        examples = (f"{sample.y[row]:.10g} in row {sample.index[row]}" for row in rows)
        found = listing(examples, len(rows), most=3)
        raise EconkitError(f"{need}, but {sample.outcome} is {found}. {advice}")
