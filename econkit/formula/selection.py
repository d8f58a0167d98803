"""Choose the rows of a regression, so that weights and clusters stay with their rows."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from econkit.algebra import Array, Codes
from econkit.errors import EconkitError, listing
from econkit.formula.columns import Column, Mask, complete_rows, name_rows
from econkit.formula.timeline import Timeline


@dataclass(frozen=True, eq=False)
class TwoWays:
    """Two ways to group the rows into clusters, each given as one way would be."""

    first: Any
    second: Any


@dataclass(frozen=True, eq=False)
class Selection:
    """The data as they were given, and the rows of them that are used."""

    data: pd.DataFrame | None  # None where y and X were given directly
    labels: pd.Index  # of every row
    keep: Mask
    index: pd.Index  # the labels of the rows kept
    weights: Array | None = None
    clusters: Codes | None = None  # from 0 to G − 1; two-way clusters have two rows of these
    timeline: Timeline = field(default_factory=Timeline)
    left_out: tuple[tuple[str, int], ...] = ()  # how many complete rows were dropped, and why
    gaps: tuple[tuple[str, int], ...] = ()  # how many values each column lacks, the most first

    @property
    def dropped(self) -> int:
        """How many rows were left out, for any reason."""
        return len(self.labels) - len(self.index)

    def why_dropped(self) -> str:
        """A sentence that counts the rows left out."""
        missing = self.dropped - sum(count for _, count in self.left_out)
        reasons = [(why, n) for why, n in [("for missing values", missing), *self.left_out] if n]
        if not reasons:
            return "No rows were dropped."
        verb = "was" if self.dropped == 1 else "were"
        start = f"{self.dropped:,} of {len(self.labels):,} rows {verb} dropped"
        if len(reasons) == 1:
            return f"{start} {reasons[0][0]}."
        return f"{start}: {listing(f'{count:,} {why}' for why, count in reasons)}."

    def heavy_losses(self) -> tuple[str, ...]:
        """A remark that names the columns to blame, if over a quarter of the rows are missing."""
        missing = self.dropped - sum(count for _, count in self.left_out)
        if not self.gaps or 4 * missing <= len(self.labels):
            return ()
        return (f"Many rows are lost: values are missing for {_counted(self.gaps)}.",)

    def without(self, unwanted: Mask, why: str) -> "Selection":
        """Drop some more of the rows that are kept so far."""
        keep, rest, clusters = self.keep.copy(), ~unwanted, self.clusters
        keep[self.keep] = rest
        if clusters is not None:
            clusters = _stacked([pd.factorize(way[rest])[0] for way in np.atleast_2d(clusters)])
        weights = None if self.weights is None else self.weights[rest]
        left_out = (*self.left_out, (why, int(unwanted.sum())))
        return Selection(
            self.data,
            self.labels,
            keep,
            self.index[rest],
            weights,
            clusters,
            self.timeline,
            left_out,
            self.gaps,
        )

    def beside(self, given: Any, role: str) -> Column:
        """A value for every row of the data, from a column's name, a Series or an array."""
        if isinstance(given, str):
            if self.data is None:
                raise EconkitError(f"Give ols_matrix the {role} as an array or a Series.")
            if re.search(r"[*/(]", given) and given not in map(str.strip, map(str, self.data)):
                raise EconkitError(
                    f"The data have no column {given!r}. Work out the {role} in pandas, "
                    'without quotation marks round the whole, as in 1 / data["x"].'
                )
            return Column.find(self.data, given)
        if isinstance(given, pd.Series):
            return Column.read(self.align(given, role), role)
        if np.shape(given) != (len(self.labels),):
            raise EconkitError(
                f"The {role} must be the name of one column, a Series, or an array with a value "
                f"for each of the {len(self.labels):,} rows. These have shape {np.shape(given)}."
            )
        return Column.read(pd.Series(given, self.labels), role)

    def align(self, series: pd.Series, role: str) -> pd.Series:
        """Match a Series to the rows by label. It may lack the rows that are dropped anyway."""
        labels, keep, foreign = self.labels, self.keep, False
        if not series.index.equals(labels):
            if series.index.equals(used := labels[keep]):
                found = np.arange(len(used))
            elif series.index.is_unique and labels.is_unique:
                found = series.index.get_indexer(used)
            else:
                raise EconkitError(
                    f"Cannot match the {role} to the data, because row labels repeat. "
                    "Call reset_index(drop=True) on the data first."
                )
            if (found < 0).any():
                raise EconkitError(
                    f"The Series of {role} has no {name_rows(used[found < 0])}. A Series is "
                    "matched by its row labels: give it the index of the data, or pass an array."
                )
            are_row_numbers = labels.dtype.kind in "iu" and labels.name is None
            foreign = are_row_numbers and not series.index.isin(labels).all()
            series = series.iloc[found[keep.cumsum() - 1]].set_axis(labels)

        # After reset_index the same numbers mean other rows. A Series keeps the name of the column
        # that it was made from, as 1 / data["x"] does, and that column can tell.
        column = None if self.data is None else self.data.get(series.name)
        agrees = _agrees(series[keep], column[keep]) if isinstance(column, pd.Series) else None
        if agrees is False or (foreign and not agrees):
            raise EconkitError(
                f"The Series of {role} comes from another table than the data, so its row numbers "
                "may mean other rows, as they do after reset_index. Make it from the data that you "
                "pass, or give an array in the order of their rows."
            )
        return series

    def clustered_by(self, groups: Any) -> Self:
        """The same rows, in other clusters or in none."""
        ways = self.cluster_columns(groups)
        for column in ways:
            if (missing := column.missing[self.keep]).any():
                raise EconkitError(
                    f"The cluster is missing in {name_rows(self.index[missing])}. To drop such "
                    "rows, fit the model again with vcov=ek.cluster(...)."
                )
        clusters = _stacked([column.take(self.keep, self.index).codes() for column in ways])
        return replace(self, clusters=clusters)

    def cluster_columns(self, groups: Any) -> list[Column]:
        """No column, one or two."""
        ways = [groups.first, groups.second] if isinstance(groups, TwoWays) else [groups]
        return [self.beside(way, "clusters") for way in ways if way is not None]


def select(
    columns: list[Column], labels: pd.Index, data: pd.DataFrame | None, weights: Any, groups: Any
) -> Selection:
    """Drop each row that lacks a variable, a weight or a cluster, or that has a weight of zero."""
    if len(labels) == 0:
        raise EconkitError("The data are empty: they have no rows. Check any filter you applied.")
    so_far = Selection(data, labels, complete_rows(columns, labels), labels)
    empty = not np.count_nonzero(so_far.keep)
    w = None if weights is None or empty else so_far.beside(weights, "weights")
    ways = [] if empty else so_far.cluster_columns(groups)
    columns = [*columns, *filter(None, [w, *ways])]
    keep = complete_rows(columns, labels) if w or ways else so_far.keep
    T = np.count_nonzero(keep)
    counts = Counter({c.name: int(c.missing.sum()) for c in columns if len(labels) > T})
    gaps = tuple((name, count) for name, count in counts.most_common() if count)
    if not T:
        raise EconkitError(
            f"No row is complete. Of {len(labels):,} rows, values are missing for "
            f"{_counted(gaps)}. Leave out the variable with the most missing."
        )
    index = labels[keep] if len(labels) > T else labels
    values = _weights(w.take(keep, index)) if w else None
    clusters = _stacked([way.take(keep, index).codes() for way in ways])
    complete = Selection(data, labels, keep, index, values, clusters, gaps=gaps)
    if values is None or values.all():
        return complete
    return complete.without(values == 0, "for a weight of zero")


def _counted(gaps: tuple[tuple[str, int], ...]) -> str:
    return listing(f"{name!r} in {count:,}" for name, count in gaps)


def _stacked(ways: list[Codes]) -> Codes | None:
    return None if not ways else ways[0] if len(ways) == 1 else np.array(ways)


def _agrees(series: pd.Series, column: pd.Series) -> bool | None:
    """True if it follows the column row by row, False if it is that shuffled, or else None."""
    if series.equals(column):
        return True
    if series.is_unique:  # with no ties to compare, it must rise or fall with the column
        along = series.iloc[np.argsort(pd.factorize(column, sort=True)[0])]
        follows = along.is_monotonic_increasing or along.is_monotonic_decreasing
        return follows or (False if series.isin(column).all() else None)
    ours, theirs = (pd.factorize(cells, use_na_sentinel=False)[0] for cells in (series, column))
    shuffled = np.array_equal(np.sort(np.bincount(ours)), np.sort(np.bincount(theirs)))
    return np.array_equal(ours, theirs) or (False if shuffled else None)


def _weights(weights: Column) -> Array:
    values = weights.numbers().copy()
    if (values < 0).any():
        raise EconkitError(
            f"The weights are negative in {name_rows(weights.index[values < 0])}. "
            "A weight is proportional to 1/Var(u), so it cannot be below zero."
        )
    if not values.any():
        raise EconkitError("The weights are zero in every row used. Check how you made them.")
    return values
