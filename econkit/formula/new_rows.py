"""X for the rows that a prediction is wanted for."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from econkit.algebra import Array
from econkit.errors import EconkitError, did_you_mean, listing
from econkit.formula.columns import Mask, complete_rows
from econkit.formula.design import Design, Rows
from econkit.formula.matrices import as_matrix
from econkit.formula.parser import Term, has_lags
from econkit.formula.sample import Sample
from econkit.formula.timeline import Timeline


def regressors_for(sample: Sample, new: Any) -> tuple[pd.Index, Mask, Array]:
    """The row labels of `new`, which rows are complete, and X for those."""
    if new is None:
        return sample.index, np.ones(len(sample.index), bool), sample.X
    return new_rows(sample, new)[:3]


def new_rows(sample: Sample, new: Any) -> tuple[pd.Index, Mask, Array, Rows]:
    """The same for rows that are not the sample's own, and last their variables."""
    if isinstance(new, pd.DataFrame | pd.Series | Mapping):
        frame, j = _frame(new, sample.names), sample.constant
        if sample.design is None and j is not None and sample.names[j] not in map(str, frame):
            frame = frame.assign(**{sample.names[j]: sample.X[0, j]})
    elif sample.design is None:
        frame = _by_position(new, sample.names)
    else:
        raise EconkitError('Give the new values by name: a DataFrame, or a dict like {"x": 10}.')
    design = sample.design or Design.as_given(sample.names)
    terms = design.terms + (sample.effects.terms if sample.effects else ())
    columns = _timeline(sample, frame, terms).variables(frame, terms)
    if isinstance(new, Mapping):
        _require_known_keys(sample, new)
    complete = complete_rows(columns, frame.index)
    index = frame.index if complete.all() else frame.index[complete]
    rows = Rows(columns, complete, index)
    return frame.index, complete, design.matrix(rows), rows


def _require_known_keys(sample: Sample, new: Mapping[Any, Any]) -> None:
    """Any column of the data may be named, so that one dict serves several models."""
    if sample.design is None or sample.data is None:
        return
    known = {str(name).strip() for name in (*sample.data, *sample.data.index.names, "Intercept")}
    for key in new:
        if str(key).strip() not in known:
            variables = sample.design.variables
            raise EconkitError(
                f"predict cannot use {key!r}, which is not a column of the fit's data."
                f"{did_you_mean(str(key), variables)} Give a value for each variable; squares, "
                "logs, products and dummies are worked out from those."
            )


def _timeline(sample: Sample, frame: pd.DataFrame, terms: tuple[Term, ...]) -> Timeline:
    """Lags are looked up among the new rows themselves, in periods of the same length."""
    if not has_lags(terms):
        return Timeline()
    old = sample.timeline
    names = [column.name for column in old.columns]
    if absent := [name for name in names if name not in (*frame, *frame.index.names)]:
        raise EconkitError(
            f"The model has lags, so the new rows need {listing(map(repr, absent))} too. Give the "
            "earlier periods as rows of their own."
        )
    timeline = Timeline.read(frame, names[0] if old.entity else None, names[-1])
    if timeline.unit != old.unit:
        raise EconkitError(
            f"The new dates run in {timeline.unit}, and the fit's ran in {old.unit}. Give a longer "
            "run of consecutive dates."
        )
    return timeline


def _by_position(new: Any, names: tuple[str, ...]) -> pd.DataFrame:
    X = as_matrix(new, "new")
    X = X.T if np.ndim(new) == 1 and len(names) > 1 else X
    if X.shape[1] != len(names):
        raise EconkitError(
            f"new has {X.shape[1]} columns, and X had {len(names)}. "
            "Give the same columns in the same order, with any constant."
        )
    return pd.DataFrame(X, columns=names)


def _frame(new: Any, names: tuple[str, ...]) -> pd.DataFrame:
    if isinstance(new, pd.DataFrame):
        return new
    if isinstance(new, pd.Series):
        # Either one row, as data.iloc[0] and data.mean() are, or one column.
        is_row = new.name not in names and all(isinstance(key, str) for key in new.index)
        return pd.DataFrame([dict(new)]) if is_row else new.to_frame()
    try:
        return pd.DataFrame(dict(new) if any(map(np.ndim, new.values())) else [dict(new)])
    except ValueError:
        raise EconkitError("Give each variable one value, or lists of the same length.") from None
