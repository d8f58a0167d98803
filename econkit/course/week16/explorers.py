"""The explorers of week 16: unit roots and forecasting."""

from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from econkit.algebra import (
    Array,
    Solution,
    classical_root,
    dickey_fuller_critical,
    dickey_fuller_pvalue,
    dickey_fuller_regression,
    least_squares,
    standard_errors,
    t_critical,
    t_density,
)
from econkit.algebra.simple_fits import simple_fit
from econkit.course.shared.designs import with_constant
from econkit.course.shared.panels import slopes_panel, zero_line
from econkit.course.shared.samples import normal_errors
from econkit.course.shared.scales import Scale
from econkit.simulation import Population
from econkit.simulation.processes import discounted_sums
from econkit.teach import (
    DATA,
    ESTIMATE,
    EXTRA,
    INK,
    REPLICATIONS,
    TRUE_VALUE,
    TRUTH,
    Caption,
    Menu,
    Panel,
    Slider,
    area,
    band,
    correlation,
    curve,
    error_variance,
    explorer,
    histogram,
    line,
    sample_size,
    trace,
    vertical_line,
)

LONGEST = 200
HORIZON = 20
TODAY = 3.0  # the last value of the series that is forecast
PAIRS = 500  # half the usual number of replications, because each takes two regressions
SHOCK_VARIANCE = error_variance(0.5, 2.0, 0.25)
CRITICAL = line(INK, width=1, dashed=True)

PERIODS = Scale((0, LONGEST / 2), ticks=[0, 50, 100], upright=False)
SERIES = Scale((-6, 6), ticks=[-5, 0, 5])
WALKS = Scale((-20, 20), ticks=[-20, -10, 0, 10, 20])
SLOPES = Scale((0.7, 1.3), ticks=[0.75, 1, 1.25], centre=1, upright=False)

# By whether the regression has a trend.
DICKEY_FULLER = {trend: dickey_fuller_critical(0.05, trend) for trend in (False, True)}
ENGLE_GRANGER = dickey_fuller_critical(0.05, series=2)


def fan(alpha: float, phi: float, sigma2: float) -> tuple[Array, Array]:
    """An AR(1)'s forecasts from today's value, and the half-widths of their 95% intervals."""
    powers = phi ** np.arange(HORIZON + 1.0)
    forecasts = powers * TODAY + alpha * (powers.cumsum() - powers)
    variances = sigma2 * ((powers**2).cumsum() - powers**2)
    return forecasts, 1.96 * np.sqrt(variances)


def onward(shocks: Array, phi: float) -> Array:
    """Today's value, followed by yₜ = φyₜ₋₁ + uₜ along the last axis."""
    return discounted_sums(np.insert(shocks, 0, TODAY, axis=-1), phi)


def tau(regression: Solution) -> Array:
    """The t ratio of yₜ₋₁ in each Dickey-Fuller regression."""
    se = standard_errors(classical_root(regression))
    ratio: Array = regression.params[..., 0] / se[..., 0]
    return ratio


def dickey_fuller_density(x: Array, trend: bool) -> ArrayLike:
    """The slope of the distribution function, over a step that smooths the join in its formula."""
    return (dickey_fuller_pvalue(x + 0.15, trend) - dickey_fuller_pvalue(x - 0.15, trend)) / 0.3


def room_for_series(ax: Axes) -> None:
    PERIODS.leave_room(ax)
    SERIES.leave_room(ax)


@explorer(
    controls={
        "phi": Slider("persistence φ", 0.0, 1.0, 0.05),
        "sigma2": SHOCK_VARIANCE,
        "T": sample_size(30, LONGEST, 10),
    },
    panels=[
        Panel(
            "The recent past, and forecasts with 95% intervals",
            xlabel="periods from today",
            xlim=(-30, HORIZON),
            ylabel="y",
            ylim=(-13, 17),
            legend={
                "true model": line(TRUTH),
                "estimated": line(ESTIMATE),
                "five futures": line(DATA, width=0.7),
            },
            backdrop=zero_line,
            width=1.7,
        ),
        Panel(
            "Half the width of the interval",
            xlabel="horizon h",
            xlim=(0, HORIZON),
            ylim=(0, 13),
            legend={"true model": line(TRUTH), "estimated": line(ESTIMATE)},
        ),
    ],
)
def forecast_fan(
    axes: list[Axes], seed: int, phi: float = 1.0, sigma2: float = 1.0, T: int = 100
) -> Caption:
    """Forecasts of an AR(1), and how uncertain they are at each horizon."""
    shocks = normal_errors(LONGEST, sigma2, seed, REPLICATIONS + 1)
    # With normal shocks an AR(1) looks the same backwards, so the past can be grown from today.
    past = onward(shocks[0, :T], phi)[::-1]
    futures = onward(shocks[1:, :HORIZON], phi)
    fit = least_squares(with_constant(past[:-1]), past[1:])
    alpha_hat, phi_hat = fit.params
    true, true_margin = fan(0, phi, sigma2)
    estimated, margin = fan(alpha_hat, phi_hat, float(fit.sigma2))

    paths, widths = axes
    h = np.arange(HORIZON + 1)
    band(paths, h, estimated - margin, estimated + margin, area(ESTIMATE, alpha=0.2))
    trace(paths, np.arange(-T, 1), past, line(INK, width=1))
    for future in futures[:5]:
        trace(paths, h, future, line(DATA, width=0.7))
    trace(paths, h, estimated, line(ESTIMATE, width=2.6))
    trace(paths, h, true, line(TRUTH, width=1.6))
    for edge in (true - true_margin, true + true_margin):
        trace(paths, h, edge, line(TRUTH, width=1.2, dashed=True))
    trace(widths, h[1:], margin[1:], line(ESTIMATE, width=2.6))
    trace(widths, h[1:], true_margin[1:], line(TRUTH, width=1.6))

    return Caption(
        "The true model forecasts {next:.2f} ± {next_margin:.2f} one period ahead, and {last:.2f} "
        "± {last_margin:.2f} twenty ahead. OLS estimates φ as {phi_hat:.2f}. Twenty periods "
        "ahead, the true interval holds {true_coverage:.1%} of the simulated futures, and the "
        "estimated one holds {coverage:.1%}.",
        {
            "next": true[1],
            "next_margin": true_margin[1],
            "last": true[-1],
            "last_margin": true_margin[-1],
            "phi_hat": phi_hat,
            "true_coverage": np.mean(abs(futures[:, -1] - true[-1]) <= true_margin[-1]),
            "coverage": np.mean(abs(futures[:, -1] - estimated[-1]) <= margin[-1]),
        },
    )


@explorer(
    controls={
        "phi": Slider("persistence φ", 0.7, 1.0, 0.01),
        "T": sample_size(25, LONGEST, 25),
        "sigma2": SHOCK_VARIANCE,
        "table": Menu("critical value from", ["t table", "Dickey-Fuller table"]),
        "terms": Menu("regression with", ["a constant", "a constant and a trend"]),
    },
    panels=[
        Panel(
            "Three of the series",
            "period t",
            PERIODS.limits,
            "y",
            SERIES.limits,
            backdrop=room_for_series,
        ),
        Panel(
            f"The statistics from {REPLICATIONS:,} series",
            xlabel="τ",
            xlim=(-8, 4),
            legend={
                "τ": area(ESTIMATE),
                "the table's density": line(TRUTH),
                "critical value": CRITICAL,
            },
            width=1.3,
        ),
    ],
)
def dickey_fuller(
    axes: list[Axes],
    seed: int,
    phi: float = 0.8,
    T: int = 100,
    sigma2: float = 1.0,
    table: str = "t table",
    terms: str = "a constant",
) -> Caption:
    """The t ratio that tests for a unit root, against two tables of critical values."""
    y = discounted_sums(normal_errors(T + 1, sigma2, seed), phi)
    trend = terms != "a constant"
    regression = dickey_fuller_regression(y, trend=trend)
    statistics = tau(regression)

    series, distribution = axes
    PERIODS.fit(series, T)
    SERIES.fit(series, y[:3])
    for path, colour in zip(y, (ESTIMATE, EXTRA, DATA), strict=False):
        trace(series, np.arange(T + 1), path, line(colour, width=1))
    histogram(distribution, statistics, area(ESTIMATE), bin_width=0.25)
    if table == "t table":
        critical = -float(t_critical(0.10, regression.df_resid))  # 5% in one tail
        curve(distribution, lambda t: t_density(t, regression.df_resid), line(TRUTH))
    else:
        critical = DICKEY_FULLER[trend]
        curve(distribution, partial(dickey_fuller_density, trend=trend), line(TRUTH))
    vertical_line(distribution, critical, CRITICAL)

    return Caption(
        f"The null of a unit root is {'true' if phi == 1 else 'false'}. "
        "The estimates of φ average {phi_hat:.3f}, and τ averages {mean:.2f}. It is below the "
        "table's 5% critical value, {critical:.2f}, in {rejected:.1%} of the series.",
        {
            "phi_hat": 1 + regression.params[:, 0].mean(),
            "mean": statistics.mean(),
            "critical": critical,
            "rejected": np.mean(statistics < critical),
        },
    )


@explorer(
    controls={
        "T": sample_size(50, LONGEST, 10),
        "phi": Slider("φ of the gap", 0.0, 1.0, 0.05),
        "sigma2": SHOCK_VARIANCE,
        "rho": correlation(-0.6, 0.6, 0.1),
    },
    panels=[
        Panel(
            "One pair",
            xlabel="period t",
            xlim=(0, LONGEST),
            ylim=WALKS.limits,
            legend={"y": line(ESTIMATE, width=1), "x": line(EXTRA, width=1)},
            backdrop=WALKS.leave_room,
        ),
        Panel(
            "Its gap",
            xlabel="period t",
            xlim=(0, LONGEST),
            ylim=SERIES.limits,
            legend={"y − x": line(TRUTH, width=1), "residual": line(ESTIMATE, width=1)},
            backdrop=SERIES.leave_room,
        ),
        replace(
            slopes_panel(PAIRS, SLOPES.limits, {"OLS": area(ESTIMATE), "true slope": TRUE_VALUE}),
            backdrop=SLOPES.leave_room,
        ),
    ],
)
def cointegrated_pair(
    axes: list[Axes],
    seed: int,
    T: int = 200,
    phi: float = 0.5,
    sigma2: float = 1.0,
    rho: float = 0.0,
) -> Caption:
    """A random walk x, and a series y that is tied to it by a gap that may or may not fade."""
    draws = Population([0, 0]).samples(T, PAIRS, seed, fixed_x=False)
    steps = draws.X[..., 1]
    x = steps.cumsum(axis=-1)
    gap = discounted_sums(np.sqrt(sigma2) * (rho * steps + np.sqrt(1 - rho**2) * draws.u), phi)
    y = x + gap
    fit = simple_fit(x, y)
    slopes, residuals = fit.slope, y - fit.intercept[:, None] - fit.slope[:, None] * x
    statistics = tau(dickey_fuller_regression(residuals, constant=False))

    pair, gaps, estimates = axes
    WALKS.fit(pair, [x[0], y[0]])
    SERIES.fit(gaps, [residuals[0], gap[0]])
    SLOPES.fit(estimates, slopes)
    periods = np.arange(1, T + 1)
    trace(pair, periods, y[0], line(ESTIMATE, width=1))
    trace(pair, periods, x[0], line(EXTRA, width=1))
    trace(gaps, periods, residuals[0], line(ESTIMATE, width=1.8))
    trace(gaps, periods, gap[0], line(TRUTH, width=0.8))
    histogram(estimates, slopes, area(ESTIMATE))
    vertical_line(estimates, 1, TRUE_VALUE)

    return Caption(
        f"The series are {'not ' if phi == 1 else ''}cointegrated. "
        "The slopes have mean {mean:.3f} and standard deviation {sd:.3f}. A 5% test rejects a "
        "unit root in the residuals in {engle_granger:.1%} of the pairs with the Engle-Granger "
        "critical value, and in {dickey_fuller:.1%} with the Dickey-Fuller one.",
        {
            "mean": slopes.mean(),
            "sd": slopes.std(ddof=1),
            "engle_granger": np.mean(statistics < ENGLE_GRANGER),
            "dickey_fuller": np.mean(statistics < DICKEY_FULLER[False]),
        },
    )
