"""The groups of units that are treated together, by which an event study must be clustered."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from econkit.algebra import Array, Codes
from econkit.algebra.networks import is_nested
from econkit.errors import EconkitError, listing
from econkit.formula.adoption import Adoption
from econkit.formula.columns import Column, key_of, name_rows
from econkit.formula.sample import Sample

COINCIDENCE = 1e-3  # groups whose shared dates are less likely than this were treated together


def clusters_of_units(sample: Sample, panel: Adoption) -> Codes | None:
    """Each unit's cluster, or None if every unit is a cluster of its own."""
    if sample.clusters is None:
        return None
    clusters = sample.clusters[_first_rows(panel)]
    if (moved := sample.clusters != clusters[panel.unit]).any():
        raise EconkitError(
            f"The cluster changes within one {sample.timeline.columns[0].name}, as in "
            f"{name_rows(sample.index[moved][:1])}. An event study follows each unit over time, so "
            "each must stay in one cluster, such as the state that it began in."
        )
    return None if clusters.max() + 1 == len(clusters) else clusters


def require_separate_treatment(sample: Sample, panel: Adoption, treated_at: str) -> None:
    """Refuse to cluster by unit, unasked, where the data show that whole groups were treated.

    The data cannot show which of several such columns the treatment followed, so none is chosen.
    """
    if found := dict(_groupings(sample, panel, treated_at)):
        unit, group = sample.timeline.columns[0].name, min(found, key=found.__getitem__)
        others = [repr(name) for name in found if name != group]
        also = f" The same holds for {listing(others)}." if others else ""
        raise EconkitError(
            f"Units with the same {group!r} always have the same {treated_at!r}, so they seem to "
            f"be treated together.{also} Errors clustered by {unit} could then be far too small. "
            f"Name the groups that were treated, as in vcov=ek.cluster({group!r}). If each "
            f"{unit} really was treated separately, give vcov=ek.cluster({unit!r})."
        )


def _groupings(sample: Sample, panel: Adoption, treated_at: str) -> Iterator[tuple[str, int]]:
    """The columns that hold the units in groups with one date each, and their numbers of groups."""
    assert sample.data is not None
    data, rows = sample.data, np.flatnonzero(sample.keep)
    firsts, dates = rows[_first_rows(panel)], data[key_of(data, treated_at)].nunique(dropna=False)
    levels = data.index.to_frame().loc[:, [name is not None for name in data.index.names]]
    for name, cells in [*levels.items(), *data.items()]:
        with suppress(EconkitError):  # cells such as lists make no groups
            column = Column.read(cells.iloc[firsts], str(name))
            known = ~column.missing
            column = column.take(known, column.index[known])
            if pd.Index(
                column.values
            ).is_unique:  # no two units share a value, as with most numbers
                continue
            groups, labels = column.categories()
            G, first = len(labels), panel.first[known]
            if not is_nested(first, groups) or (dates >= G and _in_order(groups, first)):
                continue
            # By luck, each further unit of a group would match the first with this probability.
            match = ((np.unique(first, return_counts=True)[1] / len(first)) ** 2).sum()
            if match ** (len(first) - G) < COINCIDENCE and _stays(cells.iloc[rows], panel.unit):
                yield str(name), G


def _in_order(groups: Codes, first: Array) -> bool:
    """Whether the groups' names sort by date, as they do if they only label the cohorts."""
    dates = pd.Index(first[np.argsort(groups)])
    dates = dates[np.isfinite(dates)]
    return bool(dates.is_monotonic_increasing or dates.is_monotonic_decreasing)


def _stays(cells: pd.Series, unit: Codes) -> bool:
    """Whether no unit ever has two values."""
    column = Column.read(cells, "")
    return is_nested(column.values[~column.missing], unit[~column.missing])


def _first_rows(panel: Adoption) -> Codes:
    rows = np.empty(len(panel.first), np.intp)
    rows[panel.unit[::-1]] = np.arange(len(panel.unit))[::-1]
    return rows
