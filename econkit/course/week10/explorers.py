"""The explorers of week 10: instrumental variables."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import (
    normal_density,
    t_critical,
)
from econkit.algebra.simple_fits import simple_fit
from econkit.course.shared.panels import fitted_and_true_lines, slopes_panel
from econkit.course.shared.statistics import share_covered
from econkit.simulation import Population
from econkit.simulation.theory import Experiment
from econkit.teach import (
    DATA,
    ESTIMATE,
    INK,
    RIVAL,
    TRUE_VALUE,
    TRUTH,
    Caption,
    Panel,
    Slider,
    area,
    curve,
    dots,
    error_variance,
    explorer,
    histogram,
    line,
    normal_curve,
    outline,
    sample_size,
    segments,
    straight_lines,
    trace,
    vertical_line,
)

BETA = (0.0, 1.0)
FEWER_REPLICATIONS = 400  # fewer than usual, because each one needs an X of its own


def _ols_limit(population: Population, T: int) -> float:
    """plim β̂₁ = β₁ + Cov(x, u)/Var(x)."""
    centre = Experiment(population, T, "ols").centre()
    return float(np.asarray(centre.value)[1])


def _iv_sd(population: Population, T: int) -> float:
    """The IV slope's standard deviation in a large sample: σ/(√T σₓ Corr(z, x))."""
    variance = Experiment(population, T, "iv").variance()
    return float(np.sqrt(np.asarray(variance.value)[1]))


@explorer(
    controls={
        "T": sample_size(20, 200, 10),
        "sigma2": error_variance(0.25, 2.0, 0.25),
        "x_noise": Slider("noise in x", 0.0, 2.0, 0.25),
        "y_noise": Slider("noise in y", 0.0, 2.0, 0.25),
    },
    panels=[
        Panel(
            "One sample, as it was recorded",
            xlabel="x",
            xlim=(-5.5, 5.5),
            ylabel="y",
            ylim=(-7, 7),
            legend={
                "true line": line(TRUTH),
                "OLS line": line(ESTIMATE),
                "recorded": dots(INK),
                "noise in x": line(DATA, width=1),
            },
        ),
        slopes_panel(
            FEWER_REPLICATIONS,
            xlim=(-0.5, 2),
            legend={"true slope": TRUE_VALUE, "plim": line(TRUTH), "estimates": area(ESTIMATE)},
        ),
    ],
)
def attenuation(
    axes: list[Axes],
    seed: int,
    T: int = 60,
    sigma2: float = 0.5,
    x_noise: float = 0.0,
    y_noise: float = 0.0,
) -> Caption:
    """What errors of measurement do to the OLS slope."""
    # Normal noise in y simply joins the normal error.
    population = Population(BETA, sigma2 + y_noise, measurement_error=x_noise)
    samples = population.samples(T, FEWER_REPLICATIONS, seed, fixed_x=False)
    ols = simple_fit(samples.X[..., 1], samples.y)
    limit = _ols_limit(population, T)

    sample, slopes = axes
    x, y = samples.X[0, :, 1], samples.y[0]
    if samples.x1_true is not None:
        segments(sample, samples.x1_true[0], y, x, y, line(DATA, width=0.7, alpha=0.5))
    trace(sample, x, y, dots(INK, size=3.2))
    fitted_and_true_lines(sample, ols.line(0), BETA)
    histogram(slopes, ols.slope, area(ESTIMATE))
    vertical_line(slopes, limit, line(TRUTH))
    vertical_line(slopes, BETA[1], TRUE_VALUE)

    return Caption(
        "The true slope is 1, and the true x has variance 1. Over all the samples the OLS slope "
        "has mean {mean:.3f} and standard deviation {sd:.3f}. Theory says that its plim is "
        "{limit:.3f}.",
        {"mean": ols.slope.mean(), "sd": ols.slope.std(ddof=1), "limit": limit},
    )


@explorer(
    controls={
        "T": sample_size(40, 160, 10),
        "sigma2": error_variance(0.25, 2.0, 0.25),
        "endogeneity": Slider("Corr(x, u)", -0.6, 0.6, 0.1),
        "strength": Slider("Corr(z, x)", 0.3, 0.75, 0.05),
    },
    panels=[
        Panel(
            "One sample, and two lines through it",
            xlabel="x",
            xlim=(-4, 4),
            ylabel="y",
            ylim=(-7.8, 7.8),
            legend={
                "true line": line(TRUTH),
                "OLS": line(ESTIMATE),
                "IV": line(RIVAL),
                "sample": dots(),
            },
        ),
        slopes_panel(
            FEWER_REPLICATIONS,
            xlim=(-0.5, 2.5),
            legend={
                "true slope": TRUE_VALUE,
                "OLS": area(ESTIMATE),
                "IV": outline(RIVAL),
                "theory for IV": line(TRUTH),
            },
        ),
    ],
)
def iv_versus_ols(
    axes: list[Axes],
    seed: int,
    T: int = 80,
    sigma2: float = 1.0,
    endogeneity: float = 0.0,
    strength: float = 0.6,
) -> Caption:
    """OLS and instrumental variables, on the same samples."""
    population = Population(BETA, sigma2, endogeneity=endogeneity, instrument_strength=strength)
    samples = population.samples(T, FEWER_REPLICATIONS, seed, fixed_x=False)
    assert samples.Z is not None
    x, z = samples.X[..., 1], samples.Z[..., 1]
    ols, iv = simple_fit(x, samples.y), simple_fit(x, samples.y, z)
    sd = _iv_sd(population, T)

    sample, slopes = axes
    trace(sample, x[0], samples.y[0], dots(size=3.2, alpha=0.5))
    straight_lines(sample, ols.line(0), line(ESTIMATE, width=2.4))
    straight_lines(sample, iv.line(0), line(RIVAL, width=2.4))
    straight_lines(sample, BETA, line(TRUTH, width=1.4))
    histogram(slopes, ols.slope, area(ESTIMATE))
    histogram(slopes, iv.slope, outline(RIVAL))
    normal_curve(slopes, BETA[1], sd, line(TRUTH, width=1.6))
    vertical_line(slopes, BETA[1], TRUE_VALUE)

    # Quartiles, because the IV estimator has no mean or variance for a simulation to find.
    ols_low, ols_median, ols_high = np.quantile(ols.slope, [0.25, 0.5, 0.75])
    iv_low, iv_median, iv_high = np.quantile(iv.slope, [0.25, 0.5, 0.75])
    return Caption(
        "The true slope is 1. The OLS slopes have median {ols_median:.2f}, and their middle half "
        "spans {ols_spread:.2f}. The IV slopes have median {iv_median:.2f}, and their middle half "
        "spans {iv_spread:.2f}, where large-sample theory says {theory_spread:.2f}.",
        {
            "ols_median": ols_median,
            "ols_spread": ols_high - ols_low,
            "iv_median": iv_median,
            "iv_spread": iv_high - iv_low,
            "theory_spread": 2 * t_critical(0.5, np.inf) * sd,
        },
    )


@explorer(
    controls={
        "T": sample_size(40, 160, 10),
        "strength": Slider("Corr(z, x)", 0.0, 0.5, 0.02),
        "endogeneity": Slider("Corr(x, u)", 0.0, 0.85, 0.05),
    },
    panels=[
        Panel(
            f"The IV slopes from {FEWER_REPLICATIONS} samples",
            xlabel=r"$\hat\beta_1$",
            xlim=(-1.5, 4),
            legend={
                "true slope": TRUE_VALUE,
                "theory": line(TRUTH),
                "IV": area(RIVAL),
                "where OLS settles": line(ESTIMATE),
            },
        ),
        Panel(
            "Their t statistics, for the true slope",
            xlabel=r"$(\hat\beta_1 - \beta_1)\,/\,$se",
            xlim=(-4, 8),
            legend={
                "theory": line(TRUTH),
                "IV": area(RIVAL),
                "5% critical values": line(DATA, width=1, dashed=True),
            },
        ),
    ],
)
def weak_instruments(
    axes: list[Axes], seed: int, T: int = 100, strength: float = 0.5, endogeneity: float = 0.85
) -> Caption:
    """How far large-sample theory can be trusted as an instrument weakens."""
    population = Population(BETA, endogeneity=endogeneity, instrument_strength=strength)
    samples = population.samples(T, FEWER_REPLICATIONS, seed, fixed_x=False)
    assert samples.Z is not None
    x, z = samples.X[..., 1], samples.Z[..., 1]
    iv = simple_fit(x, samples.y, z)
    t, first_t = iv.t(BETA[1]), simple_fit(z, x).t()
    critical, limit = float(t_critical(0.05, iv.df_resid)), _ols_limit(population, T)

    slopes, statistics = axes
    histogram(slopes, iv.slope, area(RIVAL))
    if strength > 0:
        sd = _iv_sd(population, T)
        normal_curve(slopes, BETA[1], sd, line(TRUTH, width=1.6))
    vertical_line(slopes, limit, line(ESTIMATE))
    vertical_line(slopes, BETA[1], TRUE_VALUE)
    histogram(statistics, t, area(RIVAL), bin_width=0.25)
    curve(statistics, normal_density, line(TRUTH, width=1.6))
    for edge in (-critical, critical):
        vertical_line(statistics, edge, line(DATA, width=1, dashed=True))

    low, median, high = np.quantile(iv.slope, [0.25, 0.5, 0.75])
    return Caption(
        "The median first-stage F is {first_stage_f:.1f}. The true slope is 1, OLS settles on "
        "{ols_limit:.2f}, and the IV slopes have median {iv_median:.2f}. Their middle half spans "
        "{iv_spread:.2f}, and IV's 95% intervals hold the truth in {coverage:.1%} of samples."
        + " With an irrelevant z, IV has no plim, so the first panel has no curve."
        * (strength == 0),
        {
            "first_stage_f": np.median(first_t**2),
            "ols_limit": limit,
            "iv_median": median,
            "iv_spread": high - low,
            "coverage": share_covered(t, iv.df_resid),
        },
    )
