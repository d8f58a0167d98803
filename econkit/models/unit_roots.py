"""Tests for a unit root in one series, and for cointegration among several.

The regression and its distribution are in `algebra/dickey_fuller.py`.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from econkit import algebra
from econkit.algebra import Array, Codes
from econkit.algebra.dickey_fuller import MOST_SERIES
from econkit.arguments import require_kind, whole_number
from econkit.errors import EconkitError, listing
from econkit.formula.columns import Column, name_rows
from econkit.formula.design import MOST_COLUMNS, MOST_DUMMY_CELLS
from econkit.formula.matrices import as_matrix
from econkit.formula.order import require_consecutive
from econkit.formula.sample import Sample, formula_sample, series_sample
from econkit.formula.selection import Selection, select
from econkit.formula.timeline import Timeline
from econkit.keywords import explains_keywords
from econkit.models.ols import fit_ols
from econkit.results.hypotheses import HypothesisTest
from econkit.results.table import fixed
from econkit.results.vcov import CLASSICAL

SHORT = 50  # with fewer periods, the large-sample p-values are noticeably too small


@explains_keywords
def adf(
    series: Any,
    lags: int = 1,
    trend: bool = False,
    *,
    data: pd.DataFrame | None = None,
    entity: str | None = None,
    time: Any = None,
) -> "UnitRootTest":
    """The augmented Dickey-Fuller test of a unit root: `ek.adf("inf", data=prices, time="year")`.

    It regresses Δyₜ on a constant, yₜ₋₁, `lags` earlier changes and, with trend=True, on t. The
    statistic τ is the t ratio of yₜ₋₁, but it has no t distribution: the p-value is MacKinnon's.

    `series` is a column of `data`, or an expression such as "diff(log(gdp))". It may also be the
    values themselves, as in `ek.adf(prices["inf"], lags=2)`. They must be consecutive periods of
    one entity: earliest first, unless `time` gives their order. Missing ones at either end are
    dropped.
    """
    require_kind(trend, bool, "trend", "True or False")
    if data is None and not isinstance(lags, pd.DataFrame):
        variable, y, rows = _given_as_values(series, entity, time)
    elif data is not None and isinstance(series, str):
        rows = sample = series_sample("adf", series, data, entity, time)
        variable, y = sample.outcome, sample.y
    else:
        raise EconkitError('Write ek.adf(rates["r3"], lags=2), or ek.adf("r3", data=rates).')
    y = y[_history(rows, "The Dickey-Fuller test")]
    # The constant takes up the level of y, which would otherwise cost digits.
    numbers = _dickey_fuller(variable, y - y[0], lags, trend, constant=True)
    name = f"{'Augmented ' * bool(lags)}Dickey-Fuller test"
    null = f"{variable} has a unit root"
    other = f"it is stationary{' around a linear trend' * trend}"
    return UnitRootTest(name, null, other, **numbers, trend=trend, series=1)


@explains_keywords
def engle_granger(
    formula: str,
    data: pd.DataFrame,
    lags: int = 1,
    trend: bool = False,
    *,
    entity: str | None = None,
    time: str | None = None,
) -> "CointegrationTest":
    """Engle and Granger's test of no cointegration: `ek.engle_granger("r6 ~ r3", rates)`.

    It regresses y on the other series, with a trend if asked, and tests the residuals for a unit
    root. OLS makes them look as stationary as it can, so the critical values lie further out than
    those of `adf`. Each series should have a unit root of its own.

    The rows must be consecutive periods: earliest first, unless `time` names their column.
    """
    require_kind(trend, bool, "trend", "True or False")
    sample = formula_sample(formula, data, entity=entity, time=time, by_entity=True)
    order = _history(sample, "The Engle-Granger test")
    _require_random_series(sample, order)
    others = [sample.names[j] for j in sample.slopes]
    if trend:
        sample = sample.widened(("(trend)",), np.argsort(order).astype(float) + 1)
    long_run = fit_ols(sample, CLASSICAL)
    long_run.require_residuals()
    # The first regression has already taken the constant and any trend out of the residuals.
    e = long_run.solution.resid[order]
    numbers = _dickey_fuller("the residual", e, lags, False, constant=False)
    numbers |= {"params": long_run.params, "resid": long_run.resid, "series": 1 + len(others)}
    null = f"{listing([sample.outcome, *others])} are not cointegrated"
    other = f"they are: the residual is stationary{', once a trend is removed' * trend}"
    return CointegrationTest("Engle-Granger test", null, other, **numbers, trend=trend)


@dataclass(frozen=True, repr=False, kw_only=True)
class UnitRootTest(HypothesisTest):
    """A test by `adf`. `estimate` is θ̂ = ρ̂ − 1, and `nobs` counts the changes that were used."""

    nobs: int
    lags: int
    trend: bool
    series: int

    @property
    def pvalue(self) -> float:
        """The chance, under a unit root and for large T, of a τ this far below zero."""
        return float(algebra.dickey_fuller_pvalue(self.statistic, self.trend, self.series))

    def critical_value(self, alpha: float = 0.05) -> float:
        """The τ at which the p-value is α. The test rejects below it."""
        return algebra.dickey_fuller_critical(alpha, self.trend, self.series)

    def __repr__(self) -> str:
        terms = f"a constant{', a trend' * self.trend} and {self.lags} lagged change"
        lines = [
            f"{self.name} with {terms}{'s' * (self.lags != 1)}; T = {self.nobs:,}",
            f"H₀: {self.null}",
            f"H₁: {self.alternative}",
            f"{self.outcome()} (MacKinnon); the 5% critical value is "
            + fixed(self.critical_value(), 2),
        ]
        short = f"With fewer than {SHORT} periods, this large-sample p-value may be too small."
        return "\n".join(lines + [short] * (self.nobs < SHORT))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CointegrationTest(UnitRootTest):
    """A test by `engle_granger`, with the coefficients and residuals of its first regression.

    That regression's standard errors are left out, because they are not valid with unit roots.
    """

    params: pd.Series
    resid: pd.Series


def _dickey_fuller(name: str, y: Array, lags: int, trend: bool, constant: bool) -> dict[str, Any]:
    """The fields of a test that come from the Dickey-Fuller regression."""
    lags = whole_number("lags", lags, 0, min(MOST_COLUMNS, MOST_DUMMY_CELLS // len(y)))
    T, k = len(y) - 1 - lags, 1 + lags + constant + trend
    if k >= T:
        raise EconkitError(
            f"With lags={lags} the test needs at least {k + lags + 2} periods, and there are "
            f"{len(y)}. Use fewer lags or a longer series."
        )
    y = y / (abs(y).max() or 1.0)  # τ has no units
    try:
        solution = algebra.dickey_fuller_regression(y, lags, trend, constant)
    except algebra.Collinear:
        solution = None
    if solution is None or solution.sigma2 < 1e-24:
        raise EconkitError(
            f"There is no random part in {name} to test: it is constant, or follows exactly from "
            "its own past, as a date or a trend does. Check that you gave the right column."
        )
    theta = float(solution.params[0])
    se = float(algebra.standard_errors(algebra.classical_root(solution))[0])
    test = {"distribution": "τ", "df": solution.df_resid, "statistic": theta / se, "side": "less"}
    return test | {"estimate": theta, "se": se, "nobs": T, "lags": lags}


def _given_as_values(series: Any, entity: str | None, time: Any) -> tuple[str, Array, Selection]:
    """The name, the values and the rows of a series that comes without its data."""
    if np.isscalar(series) or (table := as_matrix(series, "The series")).shape[1] != 1:
        raise EconkitError(
            'adf needs the values of one series, as in ek.adf(rates["r3"]), or its name and the '
            'data, as in ek.adf("r3", data=rates).'
        )
    values = pd.DataFrame(table).iloc[:, 0]
    column = Column.read(values, str(values.name or "the series"))
    timeline = _timeline(entity, time, column.index)
    rows = select([column, *timeline.columns], column.index, None, None, None)
    y = column.take(rows.keep, rows.index).numbers()
    return column.name, y, replace(rows, timeline=timeline)


def _timeline(entity: str | None, time: Any, index: pd.Index) -> Timeline:
    """A Series knows only the levels of its index by name."""
    names = [name for name in (entity, time) if isinstance(name, str)]
    if unknown := [name for name in names if name not in index.names]:
        raise EconkitError(
            f"A series alone has no column {unknown[0]!r}. Give its name and the data, as in "
            'ek.adf("r3", data=rates, time="date").'
        )
    if time is None or isinstance(time, str):
        return Timeline.read(pd.DataFrame(index=index), entity, time)
    if np.shape(time) != index.shape or not index.equals(
        time.index if isinstance(time, pd.Series) else index
    ):
        raise EconkitError('Give time as a column of the same data, as in time=rates["date"].')
    return Timeline.read(pd.Series(time, index).to_frame("time"), entity, "time")


def _history(rows: Selection, method: str) -> Codes:
    """The positions of the rows, earliest first. They must be one unbroken run of periods."""
    entity = rows.timeline.entity
    if entity and (count := len(pd.unique(entity.values[rows.keep]))) > 1:
        raise EconkitError(
            f"{method} is for the history of one entity, and {entity.name!r} holds {count:,}. "
            "Select the rows of one, and test each in turn."
        )
    if rows.timeline.time:
        clock = rows.timeline.clock_of(rows.keep, method)
        order = np.argsort(clock)
        if (breaks := np.diff(clock[order]) > 1).any():
            raise EconkitError(
                f"{method} needs consecutive periods of one entity, but there is a break after "
                f"{name_rows(rows.index[order[:-1][breaks]])}. Use one unbroken run of them."
            )
        return order
    if (again := rows.index.duplicated()).any():
        raise EconkitError(
            f"{method} needs one value for each period, but the index repeats "
            f"{name_rows(rows.index[again].unique())}. In a panel, test one entity at a time."
        )
    require_consecutive(rows, method)
    return np.arange(len(rows.index))


def _require_random_series(sample: Sample, order: Codes) -> None:
    """MacKinnon's tables are for a constant and up to five regressors with unit roots."""
    if sample.constant is None or not 1 <= len(sample.slopes) < MOST_SERIES:
        raise EconkitError(
            f"The Engle-Granger test needs a constant and 1 to {MOST_SERIES - 1} other series on "
            'the right of the ~, as in "r6 ~ r3". To test one series, use ek.adf.'
        )
    for j in sample.slopes:
        x = sample.X[order, j]
        is_trend = len(x) > 4 and abs(np.diff(x, 3)).max() <= 1e-9 * np.ptp(x)
        if is_trend or len(np.unique(x)) <= 2:
            raise EconkitError(
                f"{sample.names[j]} is a trend or a dummy, and the test's p-values hold only for "
                "regressors with unit roots. Leave it out; for a linear trend, give trend=True."
            )
