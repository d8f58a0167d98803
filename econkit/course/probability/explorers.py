"""The explorers of the probability primer: sums of random variables, and sample means."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import Array
from econkit.course.shared.draws import uniforms
from econkit.course.shared.panels import estimates_and_theory
from econkit.course.shared.statistics import skewness
from econkit.teach import (
    ESTIMATE,
    REPLICATIONS,
    TRUE_VALUE,
    TRUTH,
    Caption,
    Menu,
    Panel,
    Slider,
    area,
    correlation,
    curve,
    dots,
    explorer,
    histogram,
    line,
    normal_curve,
    sample_size,
    trace,
    vertical_line,
)

DRAWS = 2 * REPLICATIONS
VARIANCE = Slider("variance σ²", 1.0, 4.0, 0.5)
SIGNS = {"x + y": 1, "x − y": -1}


@explorer(
    controls={
        "combination": Menu("combination", list(SIGNS)),
        "rho": correlation(-0.9, 0.9, 0.1),
        "sigma2": VARIANCE,
    },
    panels=[
        Panel(
            "The first 300 pairs",
            xlabel="x",
            xlim=(-8, 8),
            ylabel="y",
            ylim=(-8, 8),
            legend={"pairs": dots(ESTIMATE)},
        ),
        Panel(
            f"The combination, in {DRAWS:,} pairs",
            xlabel="value of the combination",
            xlim=(-14, 14),
            legend={"theory": line(TRUTH), "draws": area(ESTIMATE)},
            width=1.4,
        ),
    ],
)
def variance_of_a_sum(
    axes: list[Axes], seed: int, combination: str = "x + y", rho: float = 0.5, sigma2: float = 4.0
) -> Caption:
    """The spread of a sum or a difference depends on how its two parts move together."""
    x, other = np.sqrt(sigma2) * np.random.default_rng(seed).standard_normal((2, DRAWS))
    y = rho * x + np.sqrt(1 - rho**2) * other
    sign, covariance = SIGNS[combination], rho * sigma2
    combined, theory = x + sign * y, 2 * sigma2 + 2 * sign * covariance

    pairs, spread = axes
    trace(pairs, x[:300], y[:300], dots(ESTIMATE, size=3))
    estimates_and_theory(spread, combined, 0, np.sqrt(theory))

    return Caption(
        "Both x and y have a variance of {sigma2:g}, and their covariance is {covariance:.2f}. "
        "The variance of {combination} is {theory:.2f} in theory, and {variance:.2f} in these "
        "draws.",
        {"covariance": covariance, "theory": theory, "variance": combined.var(ddof=1)},
    )


MEAN = 5
# Each shape has mean 0 and variance 1. Two are made of flat blocks, given as (centre, width).
BLOCKS = {
    "flat": [(0.0, np.sqrt(12))],
    "two groups": [(centre, np.sqrt(12 * (1 - centre**2))) for centre in (-0.95, 0.95)],
}
SHAPES = ["skewed", *BLOCKS]


def standard_draws(shape: str, uniform: Array) -> Array:
    """Turn draws that are uniform between 0 and 1 into draws with this shape."""
    if shape == "skewed":
        return -np.log1p(-uniform) - 1  # exponential, less its mean
    centres, widths = np.array(BLOCKS[shape]).T
    place = len(centres) * uniform
    block = place.astype(int)
    draws: Array = centres[block] + widths[block] * (place - block - 0.5)
    return draws


def standard_density(shape: str, z: Array) -> Array:
    if shape == "skewed":
        return np.where(z >= -1, np.exp(-z - 1), 0)
    return np.asarray(
        np.mean([(abs(z - centre) <= width / 2) / width for centre, width in BLOCKS[shape]], axis=0)
    )


@explorer(
    controls={"shape": Menu("population", SHAPES), "T": sample_size(1, 100, 1), "sigma2": VARIANCE},
    panels=[
        Panel(
            "One sample",
            xlabel="x",
            xlim=(0, 14),
            legend={"population": line(TRUTH), "sample": area(ESTIMATE)},
        ),
        Panel(
            f"The means of {DRAWS:,} samples",
            xlabel="sample mean",
            xlim=(0, 14),
            legend={"μ": TRUE_VALUE, "means": area(ESTIMATE)},
        ),
        Panel(
            "The means, standardised",
            xlabel="z",
            xlim=(-4, 5),
            legend={"N(0, 1)": line(TRUTH), "means": area(ESTIMATE)},
        ),
    ],
)
def sample_means(
    axes: list[Axes], seed: int, shape: str = "skewed", T: int = 2, sigma2: float = 4.0
) -> Caption:
    """As T grows, a sample keeps its population's shape, while its mean becomes normal."""
    sigma, theory_sd = np.sqrt(sigma2), np.sqrt(sigma2 / T)
    # Each column is a sample, so that raising T adds to the samples and does not replace them.
    x = MEAN + sigma * standard_draws(shape, uniforms(seed, T, DRAWS))
    means = x.mean(axis=0)

    sample, spread, standardised = axes
    histogram(sample, x[:, 0], area(ESTIMATE), bin_width=0.5)
    curve(sample, lambda x: standard_density(shape, (x - MEAN) / sigma) / sigma, line(TRUTH))
    histogram(spread, means, area(ESTIMATE), bin_width=theory_sd / 4)
    vertical_line(spread, MEAN, TRUE_VALUE)
    histogram(standardised, (means - MEAN) / theory_sd, area(ESTIMATE), bin_width=0.25)
    normal_curve(standardised, 0, 1, line(TRUTH))

    return Caption(
        f"The population has the mean μ = {MEAN}. The sample means average {{mean:.2f}}. Their "
        "standard deviation is {sd:.2f}, where σ/√T is {theory_sd:.2f}. Their skewness is "
        "{skewness:.1f}, and that of a normal distribution is 0.",
        {
            "mean": means.mean(),
            "sd": means.std(ddof=1),
            "theory_sd": theory_sd,
            "skewness": skewness(means),
        },
    )
