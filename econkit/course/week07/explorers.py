"""The explorers of week 7: large samples."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from econkit import ols_matrix
from econkit.algebra import (
    Array,
    least_squares,
    normal_density,
    t_critical,
    t_density,
)
from econkit.algebra.simple_fits import simple_fit
from econkit.course.shared.designs import with_constant
from econkit.course.shared.statistics import skewness
from econkit.simulation import Population, Samples, bootstrap
from econkit.teach import (
    DATA,
    ESTIMATE,
    INK,
    REPLICATIONS,
    RIVAL,
    TRUE_VALUE,
    TRUTH,
    Caption,
    Menu,
    Panel,
    Slider,
    area,
    band,
    curve,
    dots,
    error_variance,
    explorer,
    histogram,
    line,
    normal_curve,
    sample_size,
    straight_lines,
    trace,
    vertical_line,
)

FEW = 20  # the smallest sample, and all the rows that the wasteful estimator uses
SIZES = np.arange(FEW, 501, FEW)
PATHS = 15
NEAR = 0.2  # an estimate this close to the truth counts as near it

# x is 1 in every nth row.
TREATED = {"one row in five": 5, "every other row": 2, "the first row only": 10**6}
LONGEST = 1000
POOLED = 100  # samples whose residuals go into the histogram


@lru_cache(maxsize=4)
def noise(T: int, errors: str, seed: int) -> Samples:
    """A standard normal x, and errors of variance 1. A smaller sample is the first rows of it."""
    return Population([0, 0], errors=errors).samples(T, REPLICATIONS, seed)


def noise_slopes(T: int, reps: int, seed: int) -> tuple[Array, float]:
    """The OLS slopes of the errors on x in the first T rows, and their true standard deviation."""
    samples = noise(int(SIZES[-1]), "normal", seed)
    fits = least_squares(samples.X[:T], samples.u[:reps, :T])
    return fits.params[:, 1], float(np.sqrt(fits.xtx_inverse[1, 1]))


@lru_cache(maxsize=2)
def noise_paths(seed: int) -> Array:
    """The slopes of the first few samples, in a row for each of SIZES."""
    return np.array([noise_slopes(T, PATHS, seed)[0] for T in SIZES.tolist()])


@explorer(
    controls={
        "estimator": Menu("estimator", ["OLS", "first 20 rows", "shrunk OLS"]),
        "T": sample_size(FEW, int(SIZES[-1]), FEW),
        "sigma2": error_variance(),
        "endogeneity": Slider("correlation of x and u", -0.4, 0.4, 0.1),
    },
    panels=[
        Panel(
            f"The estimate in {PATHS} samples, as each one grows",
            xlabel="sample size T",
            xlim=(0, 510),
            ylabel="estimate of β₁",
            ylim=(-1.6, 3.6),
            legend={
                "OLS": line(ESTIMATE, width=1),
                "a rival": line(RIVAL, width=1),
                f"truth ± {NEAR}": area(TRUTH, 0.15),
                "your T": line(INK, width=1, dashed=True),
            },
            backdrop=lambda ax: ax.axhspan(1 - NEAR, 1 + NEAR, **area(TRUTH, 0.15)),
        ),
        Panel(
            f"{REPLICATIONS:,} estimates at your T",
            xlabel="estimate of β₁",
            xlim=(-1.6, 3.6),
            legend={"theory": line(TRUTH), "true slope": TRUE_VALUE},
            backdrop=lambda ax: ax.axvspan(1 - NEAR, 1 + NEAR, **area(TRUTH, 0.15)),
            width=0.8,
        ),
    ],
)
def consistency(
    axes: list[Axes],
    seed: int,
    estimator: str = "OLS",
    T: int = 40,
    sigma2: float = 2.0,
    endogeneity: float = 0.0,
) -> Caption:
    """Being right on average is one thing, and closing in on the truth is another."""
    # With u = σ(cx + √(1 − c²) ε), the OLS slope is 1 + σc, plus a multiple of the slope of ε.
    centre, scale = 1 + np.sqrt(sigma2) * endogeneity, np.sqrt(sigma2 * (1 - endogeneity**2))
    wasteful = estimator == "first 20 rows"

    def shrinkage(T: ArrayLike) -> Array:
        return np.asarray(np.divide(T, np.add(T, FEW if estimator == "shrunk OLS" else 0)))

    slopes, sd = noise_slopes(FEW if wasteful else T, REPLICATIONS, seed)
    estimates = shrinkage(T) * (centre + scale * slopes)
    mean, sd = shrinkage(T) * centre, float(shrinkage(T) * scale * sd)
    rows = noise_paths(seed)[:1] if wasteful else noise_paths(seed)
    paths = shrinkage(SIZES[:, None]) * (centre + scale * rows)

    growing, spread = axes
    colour = ESTIMATE if estimator == "OLS" else RIVAL
    # One line for all the paths: nan lifts the pen between them.
    heights = np.vstack([paths, np.full(PATHS, np.nan)]).T.ravel()
    trace(growing, np.tile(np.append(SIZES, np.nan), PATHS), heights, line(colour, 0.8, alpha=0.6))
    vertical_line(growing, T, line(INK, width=1, dashed=True))
    histogram(spread, estimates, area(colour, 0.5))
    normal_curve(spread, mean, sd, line(TRUTH))
    vertical_line(spread, 1, TRUE_VALUE)

    return Caption(
        "The true slope is 1. At T = {T} the estimates have mean {mean:.3f} (theory: "
        "{theory_mean:.3f}) and standard deviation {sd:.3f} (theory: {theory_sd:.3f}), and "
        f"{{near:.1%}} of them are within {NEAR} of the truth.",
        {
            "mean": estimates.mean(),
            "theory_mean": mean,
            "sd": estimates.std(ddof=1),
            "theory_sd": sd,
            "near": np.mean(abs(estimates - 1) <= NEAR),
        },
    )


@explorer(
    controls={
        "T": sample_size(10, LONGEST, 10),
        "errors": Menu("errors", ["skewed", "heavy-tailed", "normal"]),
        "treated": Menu("x = 1 in", list(TREATED)),
    },
    panels=[
        Panel(
            f"The residuals of {POOLED} samples",
            xlabel="residual",
            xlim=(-4, 6),
            legend={"residuals": area(ESTIMATE), "standard normal": line(TRUTH)},
        ),
        Panel(
            f"The t statistics from {REPLICATIONS:,} samples",
            xlabel="t statistic for the true slope",
            xlim=(-5, 7),
            legend={
                "t statistics": area(ESTIMATE),
                "standard normal": line(TRUTH),
                "reject at 5%": area(DATA, 0.15),
            },
        ),
    ],
)
def central_limit(
    axes: list[Axes],
    seed: int,
    T: int = 10,
    errors: str = "skewed",
    treated: str = "one row in five",
) -> Caption:
    """The residuals and the t statistic, when the errors need not be normal."""
    x = (np.arange(T) % TREATED[treated] == 0).astype(float)
    u = noise(LONGEST, errors, seed).u[:, :T]
    fits = simple_fit(x, u)
    t = fits.t()
    critical = t_critical(0.05, fits.df_resid)
    pooled = least_squares(with_constant(x), u[:POOLED]).resid.ravel()

    residuals, statistics = axes
    histogram(residuals, pooled, area(ESTIMATE), bin_width=0.2)
    curve(residuals, normal_density, line(TRUTH))
    histogram(statistics, t, area(ESTIMATE), bin_width=1 / 3)
    curve(statistics, normal_density, line(TRUTH))
    top = max(statistics.dataLim.y1, 0.5)
    for tail in (-1, 1):
        band(statistics, tail * np.append(critical, 10), 0, top, area(DATA, 0.15))

    return Caption(
        "The residuals have skewness {residual_skewness:.1f} and the t statistics "
        "{t_skewness:.1f}; a normal variable has 0. A 5% test should reject the true slope in 2.5% "
        "of samples on each side. It does so in {left:.1%} on the left and {right:.1%} on the "
        "right.",
        {
            "residual_skewness": skewness(pooled),
            "t_skewness": skewness(t),
            "left": np.mean(t < -critical),
            "right": np.mean(t > critical),
        },
    )


@explorer(
    controls={
        "resamples": Slider("resamples B", 100, 2000, 100),
        "T": sample_size(),
        "sigma2": error_variance(high=4.0),
    },
    panels=[
        Panel(
            "One sample, and the lines from 30 resamples",
            xlabel="x",
            xlim=(-3.8, 3.8),
            ylabel="y",
            ylim=(-9, 9),
            legend={
                "true line": line(TRUTH),
                "OLS line": line(ESTIMATE),
                "resamples": line(RIVAL, width=1),
            },
        ),
        Panel(
            "The slopes from all the resamples",
            xlabel="slope",
            xlim=(-1.5, 3.5),
            legend={
                "resamples": area(RIVAL),
                "estimate": line(ESTIMATE),
                "true sampling distribution": line(TRUTH),
            },
        ),
    ],
)
def bootstrap_distribution(
    axes: list[Axes], seed: int, resamples: int = 200, T: int = 40, sigma2: float = 4.0
) -> Caption:
    """Resamples of one sample stand in for new samples from the population."""
    beta = [0.0, 1.0]
    samples = Population(beta, sigma2).samples(T, reps=1, seed=seed)
    fit = ols_matrix(samples.y[0], samples.X)
    params, resampled = fit.solution.params, bootstrap(fit, resamples, seed).estimates
    # Over samples of normal x and u, β̂₁ − β₁ is exactly σ/√(T − 1) times a t(T − 1) variable.
    scale = np.sqrt(sigma2 / (T - 1))

    sample, slopes = axes
    straight_lines(sample, resampled[:30], line(RIVAL, width=0.7, alpha=0.3))
    trace(sample, samples.X[:, 1], samples.y[0], dots())
    straight_lines(sample, params, line(ESTIMATE))
    straight_lines(sample, beta, line(TRUTH))
    histogram(slopes, resampled[:, 1], area(RIVAL))
    curve(slopes, lambda b: t_density((b - beta[1]) / scale, T - 1) / scale, line(TRUTH))
    vertical_line(slopes, params[1], line(ESTIMATE))

    return Caption(
        "The true slope is 1, and this sample gives {slope:.3f}. The slopes of its resamples have "
        "mean {mean:.3f} and standard deviation {se:.3f}. Over new samples from the population, "
        "the slope has standard deviation {theory_sd:.3f}.",
        {
            "slope": params[1],
            "mean": resampled[:, 1].mean(),
            "se": resampled[:, 1].std(ddof=1),
            "theory_sd": np.sqrt(sigma2 / (T - 3)),
        },
    )
