"""The order of the rows in time, which a method with lags must know."""

import numpy as np
import pandas as pd

from econkit.errors import EconkitError
from econkit.formula.columns import name_rows
from econkit.formula.periods import Whole, could_be_years
from econkit.formula.sample import Sample
from econkit.formula.selection import Selection

WEEKLY = np.timedelta64(6, "D")  # more frequent data may skip weekends and holidays
YEARS = ("year", "yr")
OTHER_PERIODS = ("t", "time", "period", "wave")
ROWS_IN_A_YEAR = {1, 2, 4, 12, 24, 26, 27, 52, 53, *range(240, 367)}  # of a single time series


def clock_for(sample: Sample, method: str, backwards: bool = False) -> Whole | None:
    """Each row's place in time; or None, if no time is declared and the rows are in order."""
    if sample.timeline.columns or sample.effects:
        return sample.timeline.clock_of(sample.keep, method)
    require_consecutive(sample, method, backwards)
    return None


def require_consecutive(rows: Selection, method: str, backwards: bool = False) -> None:
    """Refuse rows that are not one period after another, or (if that will do) one before."""
    data, labels, keep = rows.data, rows.labels, rows.keep
    kept = np.flatnonzero(keep)
    inside = slice(kept[0], kept[-1])
    if len(gaps := labels[inside][~keep[inside]]):
        raise EconkitError(
            f"{method} needs consecutive periods, but missing values leave a gap at "
            f"{name_rows(gaps)}. Fill the gap, use the rows on one side of it, or name the "
            "column of periods with time=."
        )
    # Dates know best, in the index or in any one column. Failing those, row numbers still show
    # whether the rows were sorted or filtered.
    columns = [] if data is None else [pd.Index(c)[keep] for _, c in data.items() if _is_time(c)]
    dates = [] if _is_time(labels) else [c for c in columns if c.is_unique and not c.hasnans]
    is_dated = dates or (_is_time(labels) and labels.is_unique)
    if not is_dated and (name := _repeating_periods(rows)) is not None:
        raise EconkitError(
            f"{method} needs one run of consecutive periods, but {name} goes over the same "
            "periods again, as in a panel. Name the column of periods with time= and, in a panel, "
            "the units with entity=."
        )
    faults = [_fault(clock, backwards) for clock in dates or [rows.index]]
    if all(faults):
        where = f"the column {dates[0].name!r}" if dates else "the index"
        undo = "drop(columns=...)" if dates else "reset_index(drop=True)"
        raise EconkitError(
            f"{method} needs consecutive periods, earliest first, but {where} shows {faults[0]}. "
            f"If the rows are right as they stand, call {undo} on the data. "
            "Or name the column of periods with time= and, in a panel, the units with entity=."
        )


def _repeating_periods(rows: Selection) -> str | None:
    """A column or a level of the index whose periods come again, for one firm after another."""
    levels = [(name, rows.labels.get_level_values(j)) for j, name in enumerate(rows.labels.names)]
    for name, cells in [*levels, *(() if rows.data is None else rows.data.items())]:
        word = str(name).strip().lower()
        if not _holds_periods(word, cells):
            continue
        ranks, periods = pd.factorize(pd.Index(cells)[rows.keep].dropna(), sort=True)
        if len(periods) > 1 and (_starts_again(ranks, word) or _is_crowded(ranks, word, cells)):
            return "the index" if name is None else repr(name)
    return None


def _starts_again(ranks: Whole, name: str) -> bool:
    """Whether it returns to periods that it has left, as in a panel sorted by unit."""
    steps = np.diff(ranks)
    if len(moves := steps[steps != 0]) <= ranks.max():
        return False
    # Any other name leaves room for doubt, so most moves must be to the next period.
    return name in YEARS or max(np.mean(moves == 1), np.mean(moves == -1)) >= 0.6


def _is_crowded(ranks: Whole, name: str, cells: pd.Series | pd.Index) -> bool:
    """Whether its periods have more rows than one series would, as in a panel sorted by period."""
    rows = np.bincount(ranks)
    if _is_time(cells) or name in ("t", "time"):
        return bool(np.median(rows) > 1)
    return name in YEARS and rows.max() not in ROWS_IN_A_YEAR


def _holds_periods(name: str, cells: pd.Series | pd.Index) -> bool:
    """Dates, or whole numbers that are named as periods or could all be years."""
    if cells.dtype.kind not in "iuf":
        return _is_time(cells)
    values = cells.dropna().to_numpy(float)
    if name in YEARS + OTHER_PERIODS:
        return bool((values == values.round()).all())
    return could_be_years(values)


def _is_time(cells: pd.Series | pd.Index) -> bool:
    return cells.dtype.kind == "M" or isinstance(cells.dtype, pd.PeriodDtype)


def _fault(clock: pd.Index, backwards: bool) -> str:
    levels = [clock.get_level_values(level) for level in range(clock.nlevels)]
    if not all(_is_time(level) or level.dtype.kind in "iuf" for level in levels):
        return ""  # words have no order in time
    if not (clock.is_monotonic_increasing or (backwards and clock.is_monotonic_decreasing)):
        return "another order. Sort the rows by time, with sort_index() or sort_values(...)"
    times = (clock.to_timestamp() if isinstance(clock, pd.PeriodIndex) else clock).unique()
    # Row numbers and years rise in equal steps, but codes such as 202012 and 202101 do not.
    counts = times.dtype.kind == "i" and times.min() < 10_000
    if len(times) > 2 and (counts or _is_time(times)):
        steps = abs(times[1:] - times[:-1])
        if (jumps := steps > 1.5 * steps.min()).any() and (counts or steps.min() >= WEEKLY):
            return f"a gap after {clock.unique()[jumps.argmax()]}. Use the rows on one side of it"
    return ""
