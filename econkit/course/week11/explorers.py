"""The explorers of week 11: panel data. The true slope is 1 in all of them."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import Array, t_critical
from econkit.course.shared.designs import correlated_design, evenly_spread, standard_units
from econkit.course.shared.draws import normals
from econkit.course.shared.panels import fitted_and_true_lines, slopes_panel
from econkit.course.week11.slopes import Slopes, demeaned, unit_means
from econkit.teach import (
    DATA,
    ESTIMATE,
    EXTRA,
    INK,
    RIVAL,
    TRUE_VALUE,
    TRUTH,
    Caption,
    Panel,
    Slider,
    area,
    correlation,
    dots,
    error_variance,
    explorer,
    histogram,
    line,
    outline,
    segments,
    straight_lines,
    trace,
    vertical_line,
)

FEWER_REPLICATIONS = 400  # fewer than usual, because the samples are large
MOST_UNITS, MOST_PERIODS = 80, 8
UNITS = Slider("units N", 20, MOST_UNITS, 10)
PERIODS = Slider("periods P", 2, MOST_PERIODS, 1)
SHARE_WITHIN = Slider("share within", 0.1, 0.9, 0.1)


def draws(seed: int, stream: int, N: int, P: int) -> Array:
    """Standard normals by sample, unit and period. A larger panel adds to a smaller one's."""
    return normals((seed, stream), FEWER_REPLICATIONS, MOST_UNITS, MOST_PERIODS)[:, :N, :P]


def designed_regressor(N: int, P: int, share_within: float) -> Array:
    """An x of mean 0 and variance 1, with exactly this share of its variation within units."""
    levels, moves = (standard_units(np.arange(float(count))) for count in (N, P))
    x: Array = np.sqrt(1 - share_within) * levels[:, None] + np.sqrt(share_within) * moves
    return x


def related_effects(levels: Array, rho: float, seed: int) -> Array:
    """Effects of variance 1, whose correlation with these standardised levels of x is ρ."""
    effects: Array = rho * levels + np.sqrt(1 - rho**2) * draws(seed, 1, levels.shape[-2], 1)
    return effects


@explorer(
    controls={
        "N": Slider("units N", 4, 12, 1),
        "P": PERIODS,
        "sigma2": error_variance(0.0, 1.0, 0.05),
        "link": Slider("link δ", -2.0, 1.0, 0.25),
        "share": SHARE_WITHIN,
    },
    panels=[
        Panel(
            "The data, with each unit's true line",
            xlabel="x",
            xlim=(-2.4, 2.4),
            ylabel="y",
            ylim=(-5.6, 5.6),
            legend={
                "truth": line(TRUTH),
                "pooled": line(ESTIMATE),
                "between": line(EXTRA, dashed=True),
                "unit mean": dots(INK, alpha=1),
            },
        ),
        Panel(
            "The same data, less each unit's means",
            xlabel="x − unit's mean",
            xlim=(-2.4, 2.4),
            ylabel="y − unit's mean",
            ylim=(-5.6, 5.6),
            legend={"truth": line(TRUTH), "within": line(RIVAL)},
        ),
    ],
)
def within_and_between(
    axes: list[Axes],
    seed: int,
    N: int = 6,
    P: int = 5,
    sigma2: float = 0.1,
    link: float = 0.0,
    share: float = 0.2,
) -> Caption:
    """The slope within units, the slope between them, and the pooled slope that mixes the two."""
    x = designed_regressor(N, P, share)
    x_bar = unit_means(x)
    unrelated = correlated_design(x_bar[:, 0], 0, evenly_spread(N))[:, 2:]
    effects = link * x_bar + 0.7 * unrelated
    y = x + effects + np.sqrt(sigma2) * draws(seed, 0, N, P)[0]
    slopes = Slopes.of(y, x)

    raw, centred = axes
    trace(raw, x.ravel(), y.ravel(), dots(size=3.5))
    ends = x[:, [0, -1]]
    heights = ends + effects
    segments(raw, ends[:, 0], heights[:, 0], ends[:, 1], heights[:, 1], line(TRUTH, width=1.2))
    straight_lines(raw, [y.mean(), slopes.pooled], line(ESTIMATE, width=2.6))
    straight_lines(raw, [y.mean(), slopes.between.slope], line(EXTRA, width=1.6, dashed=True))
    trace(raw, x_bar[:, 0], unit_means(y)[:, 0], dots(INK, size=5, alpha=1))
    fitted_and_true_lines(centred, [0, float(slopes.within.slope)], [0, 1], RIVAL)
    trace(centred, demeaned(x).ravel(), demeaned(y).ravel(), dots(size=3.5))

    return Caption(
        "The true slope is 1 in every unit, and {share:.0%} of the variation in x is within units. "
        "From T = {T:.0f} rows, the within slope is {within:.2f}, the between slope is "
        "{between:.2f}, and the pooled slope is {pooled:.2f}.",
        {
            "T": N * P,
            "within": slopes.within.slope,
            "between": slopes.between.slope,
            "pooled": slopes.pooled,
        },
    )


@explorer(
    controls={
        "N": UNITS,
        "P": PERIODS,
        "sigma2": error_variance(0.5, 4.0),
        "rho": correlation(-0.8, 0.8, 0.1),
    },
    panels=[
        Panel(
            "The units of one sample",
            xlabel="unit's mean of x",
            xlim=(-1.5, 1.5),
            ylabel="unobserved effect",
            ylim=(-4, 4),
            legend={"expected effect": line(TRUTH), "unit": dots()},
            width=0.6,
        ),
        slopes_panel(
            FEWER_REPLICATIONS,
            xlim=(-0.2, 2.6),
            legend={
                "true slope": TRUE_VALUE,
                "pooled": area(ESTIMATE),
                "random": outline(EXTRA),
                "fixed": outline(RIVAL),
            },
        ),
    ],
)
def correlated_effects(
    axes: list[Axes], seed: int, N: int = 80, P: int = 3, sigma2: float = 2.0, rho: float = 0.0
) -> Caption:
    """Pooled OLS, random effects and fixed effects, as the effects become related to x."""
    share = 0.5
    x = designed_regressor(N, P, share)
    x_bar, sd_between = unit_means(x), np.sqrt(1 - share)
    effects = related_effects(x_bar / sd_between, rho, seed)
    slopes = Slopes.of(x + effects + np.sqrt(sigma2) * draws(seed, 0, N, P), x)
    pooled, random, fixed = slopes.pooled, slopes.partly_demeaned(slopes.theta), slopes.within.slope

    units, estimates = axes
    trace(units, x_bar[:, 0], effects[0, :, 0], dots())
    straight_lines(units, [0, rho / sd_between], line(TRUTH))
    for values, style in [
        (pooled, area(ESTIMATE)),
        (random, outline(EXTRA)),
        (fixed, outline(RIVAL)),
    ]:
        histogram(estimates, values, style, bin_width=fixed.std() / 2.5)
    vertical_line(estimates, 1, TRUE_VALUE)

    return Caption(
        "The true slope is 1, and T = {T:.0f}. Pooled OLS has mean {pooled:.2f} (theory "
        "{pooled_theory:.2f}) and standard deviation {pooled_sd:.3f}. Random effects, with θ near "
        "{theta:.2f}, has {random:.2f} and {random_sd:.3f}. Fixed effects has {fixed:.2f} and "
        "{fixed_sd:.3f}. Hausman's test at 5% rejects in {rejected:.1%} of samples.",
        {
            "T": N * P,
            "pooled": pooled.mean(),
            "pooled_theory": 1 + rho * sd_between,
            "pooled_sd": pooled.std(ddof=1),
            "theta": slopes.theta.mean(),
            "random": random.mean(),
            "random_sd": random.std(ddof=1),
            "fixed": fixed.mean(),
            "fixed_sd": fixed.std(ddof=1),
            "rejected": np.mean(slopes.hausman > t_critical(0.05, np.inf) ** 2),
        },
    )


@explorer(
    controls={
        "N": UNITS,
        "sigma2": error_variance(0.25, 1.0, 0.25),
        "noise": Slider("noise in x", 0.0, 0.5, 0.05),
        "share": SHARE_WITHIN,
        "rho": correlation(0.0, 0.8, 0.1),
    },
    panels=[
        Panel(
            "Three of the units",
            xlabel="period",
            xlim=(0.7, 5.3),
            ylabel="x",
            ylim=(-4, 4),
            legend={"true": line(TRUTH), "recorded": dots(INK, alpha=1)},
            width=0.6,
        ),
        slopes_panel(
            FEWER_REPLICATIONS,
            xlim=(-0.2, 2.2),
            legend={
                "true slope": TRUE_VALUE,
                "plims": line(TRUTH),
                "pooled": area(ESTIMATE),
                "fixed": outline(RIVAL),
            },
        ),
    ],
)
def noisy_changes(
    axes: list[Axes],
    seed: int,
    N: int = 60,
    sigma2: float = 0.5,
    noise: float = 0.0,
    share: float = 0.2,
    rho: float = 0.0,
) -> Caption:
    """What errors of measurement do to pooled OLS, and to fixed effects."""
    P = 5
    levels = standard_units(np.arange(float(N)))[:, None]
    x = np.sqrt(1 - share) * levels + np.sqrt(share) * draws(seed, 2, N, P)
    y = x + related_effects(levels, rho, seed) + np.sqrt(sigma2) * draws(seed, 0, N, P)
    recorded = x + np.sqrt(noise) * draws(seed, 3, N, P)
    slopes = Slopes.of(y, recorded)
    pooled_limit = (1 + rho * np.sqrt(1 - share)) / (1 + noise)
    fixed_limit = share / (share + noise)

    paths, estimates = axes
    periods = np.arange(1, P + 1)
    for unit in (0, N // 2, N - 1):
        segments(paths, periods, x[0, unit], periods, recorded[0, unit], line(DATA, width=1))
        trace(paths, periods, x[0, unit], line(TRUTH, width=1.6))
        trace(paths, periods, recorded[0, unit], dots(INK, alpha=1))
    histogram(estimates, slopes.pooled, area(ESTIMATE))
    histogram(estimates, slopes.within.slope, outline(RIVAL))
    for limit in (pooled_limit, fixed_limit):
        vertical_line(estimates, limit, line(TRUTH, width=1.6))
    vertical_line(estimates, 1, TRUE_VALUE)

    return Caption(
        "The true slope is 1, and T = {T:.0f}. Pooled OLS has mean {pooled:.2f}, and its plim is "
        "{pooled_limit:.2f}. Fixed effects has mean {fixed:.2f}, and its plim is "
        "{fixed_limit:.2f}.",
        {
            "T": N * P,
            "pooled": slopes.pooled.mean(),
            "pooled_limit": pooled_limit,
            "fixed": slopes.within.slope.mean(),
            "fixed_limit": fixed_limit,
        },
    )
