"""The explorers of week 4: confidence intervals and prediction."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from econkit.algebra import (
    chi2_density,
    classical_root,
    combination_se,
    interval,
    least_squares,
    normal_density,
    t_density,
    t_pvalue,
)
from econkit.course.shared.designs import correlated_design, with_constant
from econkit.course.shared.examples import (
    EXAMPLE_BETA,
    EXAMPLE_SIGMA2,
    MONTH_DUMMIES,
    MONTHS,
    example_design,
    traffic_fit,
)
from econkit.course.shared.panels import EXAMPLE_VARIANCE, estimates_and_theory, slopes_panel
from econkit.course.shared.samples import normal_errors
from econkit.course.shared.statistics import slope_se
from econkit.data import load
from econkit.plot.fits import BANDS
from econkit.simulation import Population
from econkit.teach import (
    DATA,
    ESTIMATE,
    EXTRA,
    INK,
    REPLICATIONS,
    RIVAL,
    TRUTH,
    Caption,
    Menu,
    Panel,
    Slider,
    area,
    band,
    correlation,
    curve,
    dots,
    error_variance,
    explorer,
    histogram,
    line,
    normal_curve,
    sample_size,
    segments,
    straight_lines,
    trace,
    vertical_line,
)

MANY = 4000  # replications, where the point lies in the tails


@explorer(
    controls={
        "k": Slider("coefficients k", 1, 10, 1),
        "T": sample_size(10, 50, 5),
        "sigma2": error_variance(1.0, 5.0),
        "divisor": Menu("divide e′e by", ["T", "T − k"]),
    },
    panels=[
        Panel(
            "One sample",
            xlabel="error u",
            xlim=(-8, 8),
            ylabel="residual",
            ylim=(-8, 8),
            legend={"rows": dots(ESTIMATE), "residual = error": line(DATA, width=0.8)},
            backdrop=lambda ax: ax.axline((0, 0), slope=1, **line(DATA, width=0.8)),
        ),
        Panel(
            f"The estimates of σ² from {MANY:,} samples",
            xlabel="estimate of σ²",
            xlim=(0, 14),
            legend={
                "theory": line(TRUTH),
                "true σ²": line(TRUTH, width=1.2, dashed=True),
                "estimates": area(ESTIMATE),
                "their mean": line(ESTIMATE),
            },
            width=1.6,
        ),
    ],
)
def variance_estimator(
    axes: list[Axes], seed: int, k: int = 1, T: int = 20, sigma2: float = 4.0, divisor: str = "T"
) -> Caption:
    """Estimate the variance of the errors from the residuals."""
    samples = Population([1] + [0] * (k - 1), sigma2).samples(T, MANY, seed)
    sample, spread = axes
    if k == T:
        trace(sample, samples.u[0], np.zeros(T), dots(ESTIMATE, size=5, alpha=0.8))
        return Caption(
            "With as many coefficients as rows the fit is exact. Every residual is zero, whatever "
            "σ² is, so nothing is left from which to estimate it. Raise T or lower k."
        )
    fits = least_squares(samples.X, samples.y)
    divide_by = T if divisor == "T" else fits.df_resid
    estimates, scale = fits.ssr / divide_by, sigma2 / divide_by

    trace(sample, samples.u[0], fits.resid[0], dots(ESTIMATE, size=5, alpha=0.8))
    histogram(spread, estimates, area(ESTIMATE), bin_width=0.2)
    grid = np.linspace(0.05, 14, 400)  # not from 0, where the density of χ²(1) is infinite
    trace(spread, grid, chi2_density(grid / scale, fits.df_resid) / scale, line(TRUTH))
    vertical_line(spread, estimates.mean(), line(ESTIMATE))
    vertical_line(spread, sigma2, line(TRUTH, width=1.2, dashed=True))

    return Caption(
        "On average the squared errors add up to {mean_uu:.1f}, and the squared residuals to "
        "{mean_ee:.1f}. Dividing e′e by {divisor} gives estimates with mean {mean:.2f} and "
        "standard deviation {sd:.2f}. The true σ² is {sigma2}.",
        {
            "mean_uu": np.vecdot(samples.u, samples.u).mean(),
            "mean_ee": fits.ssr.mean(),
            "mean": estimates.mean(),
            "sd": estimates.std(ddof=1),
        },
    )


def mark_normal_limits(ax: Axes) -> None:
    for start, stop in [(-6, -1.96), (1.96, 6)]:
        ax.axvspan(start, stop, **area(DATA, 0.12))
    ax.set_xticks([-6, -4, -1.96, 0, 1.96, 4, 6], ["−6", "−4", "−1.96", "0", "1.96", "4", "6"])


@explorer(
    controls={
        "scale": Menu("standardise with", ["the true σ", "its estimate"]),
        "T": sample_size(3, 40, 1),
        "sigma2": EXAMPLE_VARIANCE,
    },
    panels=[
        slopes_panel(
            MANY,
            xlim=(-0.8, 4.8),
            legend={"normal": line(TRUTH), "estimates": area(ESTIMATE)},
        ),
        Panel(
            "The same slopes, standardised",
            xlabel="distance from the true slope, in standard deviations or standard errors",
            xlim=(-6, 6),
            ylim=(0, 0.46),
            ylabel="density",
            legend={
                "theory": line(TRUTH),
                "N(0, 1)": line(INK, width=1, dashed=True),
                "ratios": area(ESTIMATE),
            },
            backdrop=mark_normal_limits,
            width=1.7,
        ),
    ],
)
def t_versus_normal(
    axes: list[Axes],
    seed: int,
    scale: str = "the true σ",
    T: int = 5,
    sigma2: float = EXAMPLE_SIGMA2,
) -> Caption:
    """Standardise the slope with the true σ, or with its estimate."""
    X, truth = example_design(T), EXAMPLE_BETA[1]
    fits = least_squares(X, X @ EXAMPLE_BETA + normal_errors(T, sigma2, seed, MANY))
    slopes, sd = fits.params[:, 1], np.sqrt(sigma2 * fits.xtx_inverse[1, 1])
    known = scale == "the true σ"
    ratios = (slopes - truth) / (sd if known else slope_se(fits))
    df = np.inf if known else fits.df_resid

    raw, standardised = axes
    estimates_and_theory(raw, slopes, truth, sd)
    histogram(standardised, ratios, area(ESTIMATE), bin_width=0.25)
    curve(standardised, normal_density if known else lambda t: t_density(t, df), line(TRUTH))
    curve(standardised, normal_density, line(INK, width=1, dashed=True))

    return Caption(
        "The slopes have a standard deviation of {sd:.3f}. Standardised with {scale}, "
        "{beyond:.1%} of them fall beyond ±1.96. Theory says that the ratio is "
        + ("N(0, 1)" if known else f"t({df})")
        + ", which puts {theory_beyond:.1%} there.",
        {
            "sd": slopes.std(ddof=1),
            "beyond": np.mean(abs(ratios) > 1.96),
            "theory_beyond": t_pvalue(1.96, df),
        },
    )


@explorer(
    controls={
        "T": sample_size(10, 60, 5),
        "sigma2": error_variance(high=4.0),
        "rho": correlation(-0.8, 0.8, 0.1),
        "level": Slider("level, %", 80, 99, 1),
        "critical": Menu("critical value", ["t", "normal"]),
    },
    panels=[
        Panel(
            "The intervals from the first 100 samples",
            xlabel="sample",
            xlim=(0, 101),
            ylabel="β₁",
            ylim=(-6.5, 8.5),
            legend={
                "true β₁": line(TRUTH, width=1.2),
                "covers it": line(ESTIMATE, width=1.3, alpha=0.55),
                "misses it": line(EXTRA, width=2.6),
            },
            width=1.8,
        ),
        Panel(
            "The share that cover, so far",
            xlabel="samples",
            xlim=(0, MANY),
            ylabel="per cent",
            ylim=(65, 100.5),
            legend={"level": line(TRUTH, width=1.2, dashed=True), "share": line(ESTIMATE)},
        ),
    ],
)
def coverage(
    axes: list[Axes],
    seed: int,
    T: int = 10,
    sigma2: float = 3.0,
    rho: float = 0.0,
    level: int = 95,
    critical: str = "t",
) -> Caption:
    """Every sample gives its own confidence interval, and some of them miss."""
    X = correlated_design(np.arange(T, dtype=float), rho)
    fits = least_squares(X, X @ np.ones(3) + normal_errors(T, sigma2, seed, MANY))
    slopes, se = fits.params[:, 1], slope_se(fits)
    df = fits.df_resid if critical == "t" else np.inf
    lower, upper = interval(slopes, se, df, 1 - level / 100)
    covers = (lower <= 1) & (upper >= 1)

    intervals, running = axes
    for shown, style in [
        (np.flatnonzero(covers[:100]), line(ESTIMATE, width=1.3, alpha=0.55)),
        (np.flatnonzero(~covers[:100]), line(EXTRA, width=2.6)),
    ]:
        style["solid_capstyle"] = "butt"  # a cap would carry a near miss across the true line
        segments(intervals, shown + 1, lower[shown], shown + 1, upper[shown], style)
    intervals.axhline(1, **line(TRUTH, width=1.2))
    so_far = np.arange(20, MANY + 1, 20)
    trace(running, so_far, 100 * covers.cumsum()[so_far - 1] / so_far, line(ESTIMATE))
    running.axhline(level, **line(TRUTH, width=1.2, dashed=True))

    return Caption(
        "Of the first 100 intervals, {first_hundred} cover the true β₁ = 1. "
        f"Of all {MANY:,}, {{coverage:.1%}} do, against a stated level of {{level}}%. "
        "Their average width is {width:.2f}.",
        {
            "first_hundred": covers[:100].sum(),
            "coverage": covers.mean(),
            "width": np.mean(upper - lower),
        },
    )


@explorer(
    controls={
        "T": sample_size(10, 200, 10),
        "sigma2": error_variance(high=4.0),
        "x0": Slider("predict at x", 0.0, 12.0, 0.5),
    },
    panels=[
        Panel(
            "One sample and its 95% intervals",
            xlabel="x",
            xlim=(-0.3, 12.3),
            ylabel="y",
            ylim=(-9, 19),
            legend={
                "true line": line(TRUTH, width=1.4),
                "for the mean": BANDS["confidence"],
                "for a new y": BANDS["prediction"],
                "new y": dots(RIVAL, 7, 1, marker="D"),
            },
            width=1.3,
        ),
        Panel(
            f"Prediction errors in {REPLICATIONS:,} samples",
            xlabel="new y less its prediction",
            xlim=(-11, 11),
            legend={
                "theory": line(TRUTH),
                "if β were known": line(INK, width=1, dashed=True),
                "errors": area(ESTIMATE),
            },
        ),
    ],
)
def prediction(
    axes: list[Axes], seed: int, T: int = 10, sigma2: float = 2.0, x0: float = 5.0
) -> Caption:
    """An interval for the mean of y, and an interval for one new y."""
    beta, x, new = np.array([2.0, 0.5]), np.linspace(2, 8, T), np.array([1, x0])
    X = with_constant(x)
    # The new observation takes the first error, so that it stays the same as T changes.
    u = normal_errors(T + 1, sigma2, seed)
    y, new_y = X @ beta + u[:, 1:], new @ beta + u[:, 0]
    fits = least_squares(X, y)
    root, sigma_hat, predicted = classical_root(fits), np.sqrt(fits.sigma2), fits.params @ new
    se = combination_se(root, [new])[:, 0]
    mean_lower, mean_upper = interval(predicted, se, fits.df_resid)
    lower, upper = interval(predicted, np.hypot(se, sigma_hat), fits.df_resid)
    error_sd = np.sqrt(sigma2 * (1 + new @ fits.xtx_inverse @ new))

    sample, errors = axes
    grid = with_constant(np.linspace(*sample.get_xlim(), 60))
    grid_se = combination_se(root[0], grid)
    for kind, spread in [("prediction", np.hypot(grid_se, sigma_hat[0])), ("confidence", grid_se)]:
        low, high = interval(grid @ fits.params[0], spread, fits.df_resid)
        band(sample, grid[:, 1], low, high, BANDS[kind])
    trace(sample, x, y[0], dots(INK, size=3.5, alpha=0.5))
    straight_lines(sample, fits.params[0], line(ESTIMATE, width=1.4))
    straight_lines(sample, beta, line(TRUTH, width=1.4))
    trace(sample, [x0, x0], [lower[0], upper[0]], line(ESTIMATE, width=1.4) | {"marker": "_"})
    trace(sample, x0, new_y[0], dots(RIVAL, size=7, alpha=1, marker="D"))
    estimates_and_theory(errors, new_y - predicted, 0, error_sd)
    normal_curve(errors, 0, sigma2**0.5, line(INK, 1, dashed=True))

    return Caption(
        "At x = {x0} the interval for the mean is on average ±{mean_margin:.2f}. It holds the true "
        "mean in {mean_coverage:.1%} of samples, and the new y in {misused_coverage:.1%}. The "
        "prediction interval is on average ±{margin:.2f}, and holds the new y in {coverage:.1%}.",
        {
            "mean_margin": np.mean(mean_upper - predicted),
            "mean_coverage": np.mean((mean_lower <= new @ beta) & (new @ beta <= mean_upper)),
            "misused_coverage": np.mean((mean_lower <= new_y) & (new_y <= mean_upper)),
            "margin": np.mean(upper - predicted),
            "coverage": np.mean((lower <= new_y) & (new_y <= upper)),
        },
    )


HORIZON = 36  # months


def mark_the_laws(ax: Axes) -> None:
    traffic = load("traffic2")
    for law, name, side in [("beltlaw", "seat belts ", "right"), ("spdlaw", " 65 mph", "left")]:
        start = 1981 + traffic[law].argmax() / 12
        ax.axvline(start, **line(DATA, width=0.8, dashed=True))
        ax.text(start, 0.42, name, ha=side, size=8.5)


def name_the_laws(ax: Axes) -> None:
    ax.axvline(0, **line(DATA, width=0.8))
    ax.set_yticks([0, 1], ["65 mph", "seat belts"])


@explorer(
    controls={
        "ahead": Slider("months ahead", 1, HORIZON, 1),
        "unem": Slider("unemployment, %", 3.0, 15.0, 0.5),
        "trend": Menu("trend", ["included", "left out"]),
    },
    panels=[
        Panel(
            "Fatal accidents, and a forecast",
            xlabel="year",
            xlim=(1980.8, 1993.2),
            ylabel="per cent of all accidents",
            ylim=(0.3, 1.25),
            legend={
                "data": dots(),
                "fit and forecast": line(ESTIMATE, width=1.1),
                "95% prediction interval": area(ESTIMATE, 0.2),
            },
            backdrop=mark_the_laws,
            width=2.6,
        ),
        Panel(
            "The two laws",
            xlabel="coefficient",
            xlim=(-0.16, 0.13),
            ylim=(1.7, -0.7),
            legend={"95% interval": line(ESTIMATE)},
            backdrop=name_the_laws,
        ),
    ],
    resample=False,
)
def traffic_forecast(
    axes: list[Axes], seed: int, ahead: int = 1, unem: float = 5.0, trend: str = "included"
) -> Caption:
    """A forecast depends on the future that you assume, and on the model."""
    fit = traffic_fit(trend == "included")
    past, future = np.arange(fit.nobs), fit.nobs + np.arange(HORIZON)  # January 1981 is 0
    scenario: dict[str, ArrayLike] = {"Intercept": 1, "t": future + 1, "unem": unem}
    scenario |= {"wkends": 12, "spdlaw": 1, "beltlaw": 1}
    scenario |= {name: future % 12 == month for month, name in enumerate(MONTH_DUMMIES, 1)}
    X = np.column_stack([np.broadcast_to(scenario[name], HORIZON) for name in fit.sample.names])
    path = X @ fit.solution.params
    lower, upper = fit.interval(path, np.hypot(fit.se_of(X), np.sqrt(fit.sigma2)), 0.05)
    laws = [fit.position("spdlaw"), fit.position("beltlaw")]
    effects = fit.solution.params[laws]
    least, most = fit.interval(effects, fit.se_of(None)[laws], 0.05)

    series, coefficients = axes
    years, chosen = 1981 + future / 12, ahead - 1
    band(series, years, lower, upper, area(ESTIMATE, 0.2))
    trace(series, 1981 + past / 12, fit.sample.y, dots(size=3))
    fitted = np.append(fit.sample.y - fit.solution.resid, path)
    trace(series, 1981 + np.append(past, future) / 12, fitted, line(ESTIMATE, width=1.1))
    segments(series, years[chosen], lower[chosen], years[chosen], upper[chosen], line(ESTIMATE))
    trace(series, years[chosen], path[chosen], dots(ESTIMATE, size=7, alpha=1))
    segments(coefficients, least, [0, 1], most, [0, 1], line(ESTIMATE))
    trace(coefficients, effects, [0, 1], dots(ESTIMATE, size=7, alpha=1))

    return Caption(
        f"The forecast for {MONTHS[chosen % 12]} {1990 + chosen // 12} is "
        "{forecast:.3f} ± {margin:.3f}. The seat-belt coefficient is {beltlaw:.3f}, "
        "with the interval ({belt_lower:.3f}, {belt_upper:.3f}).",
        {
            "forecast": path[chosen],
            "margin": upper[chosen] - path[chosen],
            "lower": lower[chosen],
            "upper": upper[chosen],
            "beltlaw": effects[1],
            "belt_lower": least[1],
            "belt_upper": most[1],
        },
    )
