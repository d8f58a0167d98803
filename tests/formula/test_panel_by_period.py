"""Without `time=`, a method with lags must not take a panel sorted by period for one series."""

import numpy as np
import pandas as pd
import pytest

import econkit as ek

MEN = ek.load("wagepan").sort_values(["year", "nr"]).reset_index(drop=True)
YEARS = pd.to_datetime(MEN.year.astype(str))
METHODS = [
    lambda data: ek.ols("lwage ~ hours", data, vcov=ek.hac(2)).bse["hours"],
    lambda data: ek.breusch_godfrey(ek.ols("lwage ~ hours", data), 1).statistic,
]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "panel",
    [
        MEN,
        MEN[MEN.nr <= 120].reset_index(drop=True),
        MEN.assign(t=MEN.year - 1979).drop(columns="year"),
        MEN.assign(date=YEARS).drop(columns="year"),
        MEN.set_index(YEARS)[["lwage", "hours"]],
    ],
)
def test_a_panel_sorted_by_period_is_refused(method, panel):
    with pytest.raises(ek.EconkitError, match="as in a panel"):
        method(panel)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("frequency", ["QS", "MS", "W", "B", "D"])
def test_one_series_may_have_a_column_of_years(method, frequency):
    dates = pd.date_range("1900-05-01", periods=800, freq=frequency)
    series = pd.DataFrame(np.random.default_rng(0).normal(size=(800, 2)), None, ["lwage", "hours"])
    assert method(series.assign(year=dates.year)) == method(series)
    assert method(series.set_index(dates).assign(month=dates.to_period("M"))) == method(series)
