"""When each unit of a panel is first treated, counted in the panel's own periods."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from econkit.algebra import Array, Codes
from econkit.errors import EconkitError
from econkit.formula.columns import Column, key_of, name_rows
from econkit.formula.periods import count_periods
from econkit.formula.selection import Selection
from econkit.formula.timeline import cells_of

HOW = "It must hold each unit's first treated period, such as 2006, and be missing if it has none."


@dataclass(frozen=True, eq=False)
class Adoption:
    """Units and periods are numbered from 0. With data for every fifth year, a period is five."""

    unit: Codes  # of each row used
    period: Codes
    first: Array  # each unit's first treated period; infinite if it is not treated by the last

    @property
    def periods(self) -> int:
        return int(self.period.max()) + 1

    @classmethod
    def read(cls, rows: Selection, treated_at: str) -> "Adoption":
        """For rows that were selected with an entity and a time."""
        data, who, when = rows.data, rows.timeline.entity, rows.timeline.time
        assert data is not None and who and when
        unit = who.take(rows.keep, rows.index).codes()
        codes, times = pd.factorize(cells_of(data, when.name, "time")[rows.keep])
        counts = count_periods(times, when.name)[0]
        counts = (counts - counts.min()) // max(np.gcd.reduce(counts - counts.min()), 1)

        moments, are_dates = _moments(pd.Series(times), when.name)
        starts, also_dates = _moments(data[key_of(data, treated_at)][rows.keep], treated_at)
        if are_dates != also_dates and not np.isnan(starts).all():
            raise EconkitError(f"Give {when.name!r} and {treated_at!r} both as dates, or neither.")
        start = np.full(unit.max() + 1, np.nan)
        np.fmin.at(start, unit, starts)
        if (varies := starts > start[unit]).any():
            raise EconkitError(
                f"{treated_at!r} changes within one {who.name}, as in "
                f"{name_rows(rows.index[varies][:1])}. {HOW} From a 0/1 column d, make it with "
                f"data[{when.name!r}].where(data['d'] == 1).groupby(data[{who.name!r}])"
                ".transform('min')."
            )
        if not are_dates:
            start = _without_zeros(start, moments.min(), treated_at)

        order = np.argsort(moments)
        first = np.ceil(np.interp(start, moments[order], counts[order], right=np.inf))
        first[np.isnan(start)] = np.inf
        if not (np.isfinite(first) & (first > 0)).any():
            raise EconkitError(
                f"By {treated_at!r}, no unit is first treated after {times[order[0]]} and by "
                f"{times[order[-1]]}. {HOW}"
            )
        return cls(unit, counts[codes], first)


def _moments(cells: pd.Series, name: str) -> tuple[Array, bool]:
    """Times as numbers that keep their order, NaN for none; and whether they were dates."""
    codes, distinct = pd.factorize(cells.mask(cells == np.inf))
    times = pd.Index(list(distinct))
    if isinstance(times, pd.PeriodIndex):
        times = times.to_timestamp()
    if times.inferred_type in ("date", "datetime", "datetime64"):
        values = pd.DatetimeIndex(times).tz_localize(None).as_unit("ms").asi8.astype(float)
        return np.append(values, np.nan)[codes], True
    column, values = Column.read(cells, name), np.full(len(cells), np.nan)
    known = ~column.missing & (codes >= 0)
    if column.holds_categories() and not column.declared_categorical:
        raise EconkitError(f"{name!r} holds words, such as {times[0]!r}. {HOW}")
    values[known] = column.take(known, cells.index[known]).numbers()
    return values, False


def _without_zeros(start: Array, first_time: float, name: str) -> Array:
    """Stata's csdid and R's did write 0 for never, so many files do."""
    if first_time > 0:
        return np.where(start == 0, np.nan, start)
    if (start == 0).any() and not np.isnan(start).any():
        raise EconkitError(
            f"A 0 in {name!r} could mean period 0 or never. If it means never, replace it with "
            "NaN. If it is a period, add the same number to both columns, so that time starts at 1."
        )
    return start
