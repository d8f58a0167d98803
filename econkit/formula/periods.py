"""Read a column of times as whole numbers, such that the period before t is t − 1."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from econkit.algebra import Array
from econkit.errors import EconkitError
from econkit.formula.columns import Column

Whole = NDArray[np.int64]

YEAR = r"[12]\d{3}"  # as in "2012/13", "FY2012" or the World Bank's "2012 [YR2012]"
MONTHS = {12: "years", 6: "half-years", 3: "quarters", 1: "months"}
# Codes such as 20204, 202012 and 20201231: what follows the year, and its possible values.
CODES = {10: range(1, 5), 100: range(1, 13), 10_000: range(101, 1232)}


def count_periods(times: pd.Index, name: str) -> tuple[Whole, str]:
    """The number of each of some distinct times, and the length of a period in words."""
    if isinstance(times, pd.CategoricalIndex):
        times = pd.Index(times.to_list())
    if isinstance(times, pd.PeriodIndex):
        return times.asi8 // times.freq.n, "periods"
    if times.inferred_type in ("date", "datetime", "datetime64"):
        return _count_dates(pd.DatetimeIndex(times))
    try:
        numbers = Column.read(pd.Series(times), name).numbers()
    except EconkitError:
        numbers = np.full(len(times), np.nan)
    if (wrong := (numbers % 1 != 0) | (abs(numbers) > 2**53)).any():
        advice = "convert text with pd.to_datetime, or number the periods 1, 2, 3"
        years = times.astype(str).str.extract(f"({YEAR})", expand=False)
        if times.inferred_type == "string" and years.notna().all() and years.is_unique:
            advice = f"for the years, use data[{name!r}].str.extract(r'({YEAR})')[0].astype(int)"
        raise EconkitError(
            f"The time {name!r} holds {str(times[wrong][0])!r}. Give whole numbers, periods or "
            f"dates: {advice}."
        )
    _require_no_codes(whole := numbers.astype(np.int64), name)
    return whole, "steps of 1"


def could_be_years(values: Array) -> bool:
    """Whether they are all whole numbers from 1800 to 2100."""
    return bool(((values >= 1800) & (values <= 2100) & (values == values.round())).all())


def _count_dates(dates: pd.DatetimeIndex) -> tuple[Whole, str]:
    """A period is the longest calendar unit that every date keeps to."""
    days = dates.tz_localize(None).to_numpy().astype("datetime64[D]")
    months, numbers = days.astype("datetime64[M]").astype(np.int64), days.astype(np.int64)
    gaps = np.diff(np.sort(numbers))
    if not gaps.all():  # several times in a day
        step = _step(dates.asi8)
        return dates.asi8 // step, f"steps of {pd.Timedelta(step, dates.unit)}"
    if (gaps >= 25).all() and len(np.unique(months)) == len(months):
        length = next(length for length in MONTHS if _step(months) % length == 0)
        return months // length, MONTHS[length]
    if _step(numbers) % 7 == 0:
        return numbers // 7, "weeks"
    if np.is_busday(days).all():
        return np.busday_count(days.min(), days).astype(np.int64), "weekdays"
    return numbers, "days"


def _step(numbers: Whole) -> int:
    return int(np.gcd.reduce(numbers - numbers[0]))


def _require_no_codes(numbers: Whole, name: str) -> None:
    for size, parts in CODES.items():
        year, part = np.divmod(numbers, size)
        is_code = year.min() >= 1500 and year.max() <= 2200 and np.isin(part, parts).all()
        if is_code and np.ptp(numbers // min(size, 100)):  # they run past the end of a cycle
            raise EconkitError(
                f"The time {name!r} holds codes such as {numbers[0]}, which jump at the end of a "
                "year or month. Make them dates, with pd.to_datetime, or number the periods."
            )
