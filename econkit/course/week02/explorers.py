"""The explorers of week 2: multiple regression."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import chi2_critical, least_squares, normal_density
from econkit.course.shared.designs import standard_units, with_constant
from econkit.course.shared.draws import uniforms
from econkit.course.shared.lettering import write
from econkit.course.shared.panels import fitted_and_true_lines
from econkit.course.shared.samples import correlated_samples
from econkit.course.shared.scales import GRID
from econkit.course.shared.statistics import skewness
from econkit.teach import (
    DATA,
    ESTIMATE,
    EXTRA,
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
    correlation,
    curve,
    dots,
    ellipse,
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


@explorer(
    controls={
        "remove": Menu("remove x₂ from", ["neither", "y only", "x₁ only", "both"]),
        "T": sample_size(),
        "sigma2": error_variance(0.25, 2.0, 0.25),
        "rho": correlation(),
    },
    panels=[
        Panel(
            "How x₁ moves with x₂",
            xlabel="x₂",
            xlim=(-3.8, 3.8),
            ylabel="x₁",
            ylim=(-3.8, 3.8),
            legend={"x₁ regressed on x₂": line(INK, 1.5), "residuals": line(DATA, 1)},
        ),
        Panel(
            "Then a simple regression",
            xlabel="x₁, or what is left of it",
            xlim=(-3.8, 3.8),
            ylabel="y, or what is left of it",
            ylim=(-8, 8),
            legend={
                "simple regression": line(RIVAL, width=5, alpha=0.45),
                "multiple regression's slope": line(ESTIMATE, width=1.6, dashed=True),
            },
        ),
    ],
)
def partialling_out(
    axes: list[Axes],
    seed: int,
    remove: str = "neither",
    T: int = 60,
    sigma2: float = 0.5,
    rho: float = 0.7,
) -> Caption:
    """Look for a multiple regression's slope with simple regressions alone."""
    X, (y,) = correlated_samples([0, 1, 1], T, sigma2, rho, seed, reps=1)
    _, x1, x2 = X.T
    multiple = least_squares(X, y).params[1]
    on_x2 = least_squares(X[:, [0, 2]], [x1, y])
    across = on_x2.resid[0] if remove in ("x₁ only", "both") else x1
    up = on_x2.resid[1] if remove in ("y only", "both") else y
    simple = least_squares(with_constant(across), up).params

    first, second = axes
    segments(first, x2, x1, x2, x1 - on_x2.resid[0], line(DATA, width=0.8))
    trace(first, x2, x1, dots(alpha=0.9))
    straight_lines(first, on_x2.params[0], line(INK, width=1.5))
    trace(second, across, up, dots())
    straight_lines(second, simple, line(RIVAL, width=5, alpha=0.45))
    straight_lines(second, [simple[0], multiple], line(ESTIMATE, width=1.6, dashed=True))

    return Caption(
        "With x₂ removed from {remove}, the simple regression's slope is {simple:.4f}. The "
        "multiple regression gives x₁ the coefficient {multiple:.4f}. A share {share_left:.3f} "
        "of the variation in x₁ is not explained by x₂.",
        {"simple": simple[1], "multiple": multiple, "share_left": on_x2.ssr[0] / (x1 @ x1)},
    )


@explorer(
    controls={
        "beta2": Slider("effect of x₂, β₂", -1.5, 1.5, 0.25),
        "rho": correlation(-0.9, 0.9, 0.1),
        "T": sample_size(30, 200, 10),
        "sigma2": error_variance(0.5, 3.0, 0.5),
    },
    panels=[
        Panel(
            "One sample",
            xlabel="x₁",
            xlim=(-3.8, 3.8),
            ylabel="y",
            ylim=(-10, 10),
            legend={
                "true effect": line(TRUTH),
                "short": line(RIVAL),
                "high x₂": dots(EXTRA, 6, 0.9, marker="^"),
                "low x₂": dots(),
            },
        ),
        Panel(
            f"The slopes on x₁ from {REPLICATIONS:,} samples",
            xlabel="estimate of β₁",
            xlim=(-1.5, 3.5),
            legend={
                "short": area(RIVAL),
                "long": area(ESTIMATE),
                "theory": line(TRUTH, width=1.2),
                "true β₁": TRUE_VALUE,
            },
        ),
    ],
)
def omitted_variable(
    axes: list[Axes],
    seed: int,
    beta2: float = 1.0,
    rho: float = 0.0,
    T: int = 50,
    sigma2: float = 2.0,
) -> Caption:
    """Estimate the effect of x₁ with x₂ in the regression, and with x₂ left out."""
    X, y = correlated_samples([0, 1, beta2], T, sigma2, rho, seed)
    short, long = least_squares(X[:, :2], y), least_squares(X, y)
    bias = beta2 * rho  # x₁ and x₂ have the same spread, so the slope of x₂ on x₁ is ρ
    sd_short, sd_long = (np.sqrt(sigma2 * fit.xtx_inverse[1, 1]) for fit in (short, long))

    sample, slopes = axes
    high = X[:, 2] > 0
    trace(sample, X[high, 1], y[0, high], dots(EXTRA, 5, 0.9, marker="^"))
    trace(sample, X[~high, 1], y[0, ~high], dots())
    fitted_and_true_lines(sample, short.params[0], [0, 1], RIVAL)
    histogram(slopes, short.params[:, 1], area(RIVAL))
    histogram(slopes, long.params[:, 1], area(ESTIMATE))
    normal_curve(slopes, 1 + bias, sd_short, line(TRUTH, width=1.2))
    normal_curve(slopes, 1, sd_long, line(TRUTH, width=1.2))
    vertical_line(slopes, 1, TRUE_VALUE)

    return Caption(
        "The true β₁ is 1. The long regression's slope has mean {long_mean:.2f} and standard "
        "deviation {long_sd:#.2g}. The short one's has mean {short_mean:.2f} and standard "
        "deviation {short_sd:#.2g}; theory puts its bias at {bias:.3f}.",
        {
            "long_mean": long.params[:, 1].mean(),
            "long_sd": long.params[:, 1].std(ddof=1),
            "short_mean": short.params[:, 1].mean(),
            "short_sd": short.params[:, 1].std(ddof=1),
            "bias": bias,
        },
    )


THEORY = line(TRUTH, width=1.6)
UNCORRELATED = line(INK, width=1, dashed=True)

# The slopes spread seven times as widely at ρ = 0.99 as at ρ = 0, and no one scale shows both.
# So the view reaches this far from the true slope, which holds them up to ρ = 0.9, and then widens.
CLOSE_UP = 1.75
OPENING_VIEW = (1 - CLOSE_UP, 1 + CLOSE_UP)


def leave_room_for_a_scale(ax: Axes) -> None:
    ax.tick_params(colors="none")
    ax.yaxis.set_major_formatter("−0")  # as wide as the widest label


def draw_scales(cloud: Axes, first: Axes, reach: float, peak: float) -> None:
    """Show `reach` on either side of the true slope. Matplotlib's ticks are too slow to redraw."""
    low, high = 1 - reach, 1 + reach
    cloud.set(xlim=(low, high), ylim=(low, high))
    first.set_xlim(low, high)
    grid = np.arange(np.ceil(low), high)
    segments(cloud, grid, low, grid, high, GRID)
    segments(cloud, low, grid, high, grid, GRID)
    segments(first, grid, 0, grid, peak, GRID)

    step = reach // 2 + 1
    values = [1 - step, 1, 1 + step]
    labels = [f"{value:.0f}".replace("-", "−") for value in values]
    write(cloud, labels, [(low - 0.06 * reach, y) for y in values], "end")
    for ax in (cloud, first):
        write(ax, labels, [(x, -0.035) for x in values], "top", transform=ax.get_xaxis_transform())


@explorer(
    controls={
        "rho": correlation(-0.99, 0.99, 0.01),
        "T": sample_size(30, 200, 10),
        "sigma2": error_variance(0.25, 2.0, 0.25),
    },
    panels=[
        Panel("The regressors", xlabel="x₁", xlim=(-3.8, 3.8), ylabel="x₂", ylim=(-3.8, 3.8)),
        Panel(
            f"Both slopes, in {REPLICATIONS:,} samples",
            xlabel=r"$\hat\beta_1$",
            xlim=OPENING_VIEW,
            ylabel=r"$\hat\beta_2$",
            ylim=OPENING_VIEW,
            legend={"theory: 95% inside": THEORY, "at ρ = 0": UNCORRELATED},
            backdrop=leave_room_for_a_scale,
            width=1.1,
        ),
        Panel(
            "The first slope alone",
            xlabel=r"$\hat\beta_1$",
            xlim=OPENING_VIEW,
            legend={"theory": THEORY, "at ρ = 0": UNCORRELATED},
            backdrop=leave_room_for_a_scale,
            width=1.1,
        ),
    ],
)
def collinearity(
    axes: list[Axes], seed: int, rho: float = 0.0, T: int = 30, sigma2: float = 2.0
) -> Caption:
    """The more closely two regressors move together, the harder their effects are to separate."""
    X, y = correlated_samples([0, 1, 1], T, sigma2, rho, seed)
    fit = least_squares(X, y)
    b1, b2 = fit.params[:, 1:].T
    variance = sigma2 * fit.xtx_inverse[1:, 1:]
    sd = np.sqrt(variance[0, 0])
    sst = X[:, 1] @ X[:, 1]
    sd_if_uncorrelated = np.sqrt(sigma2 / sst)
    peak = float(normal_density(1, 1, sd_if_uncorrelated))
    radius = np.sqrt(chi2_critical(0.05, 2))

    regressors, cloud, first = axes
    draw_scales(cloud, first, reach=max(CLOSE_UP, 2.9 * sd), peak=peak)
    trace(regressors, X[:, 1], X[:, 2], dots())
    trace(cloud, b1, b2, dots(ESTIMATE, size=2, alpha=0.35, marker="s"))
    ellipse(cloud, [1, 1], np.eye(2), radius * sd_if_uncorrelated, UNCORRELATED)
    ellipse(cloud, [1, 1], variance, radius, THEORY)
    histogram(first, b1, area(ESTIMATE))
    normal_curve(first, 1, sd_if_uncorrelated, UNCORRELATED)
    normal_curve(first, 1, sd, THEORY)

    return Caption(
        "Both true slopes are 1. The first estimate has mean {mean:.2f} and variance "
        "{variance:#.3g}. Here SST₁ = T − 1 = {sst:.0f}, so at ρ = 0 theory gives the variance "
        "σ²/SST₁ = {uncorrelated_variance:#.3g}. At this ρ it gives {theory_variance:#.3g}, which "
        "is 1/(1 − ρ²) = {inflation:#.3g} times as much. The two estimates have correlation "
        "{correlation:.2f}.",
        {
            "mean": b1.mean(),
            "variance": b1.var(ddof=1),
            "sst": sst,
            "uncorrelated_variance": sd_if_uncorrelated**2,
            "theory_variance": sd**2,
            "inflation": (sd / sd_if_uncorrelated) ** 2,
            "correlation": np.corrcoef(b1, b2)[0, 1],
        },
    )


PEOPLE = 10_000


@explorer(
    controls={
        "factors": Slider("number of factors", 1, 50, 1),
        "combined": Menu("the factors are", ["added", "multiplied"]),
        "linked": Slider("share that move as one", 0.0, 1.0, 0.1),
    },
    panels=[
        Panel(
            title,
            xlabel="standard deviations from the mean",
            xlim=(-4, 6),
            legend={f"{PEOPLE:,} people": area(ESTIMATE), "normal": line(TRUTH)},
        )
        for title in ("The combined factors", "Their logarithm")
    ],
)
def error_normality(
    axes: list[Axes], seed: int, factors: int = 2, combined: str = "added", linked: float = 0.0
) -> Caption:
    """Build an error out of factors that are not normal themselves."""
    draws = 0.8 + 0.4 * uniforms(seed, factors, PEOPLE)
    draws[: round(linked * factors)] = draws[0]
    total = draws.sum(axis=0) if combined == "added" else draws.prod(axis=0)
    level, log = standard_units(total), standard_units(np.log(total))

    for ax, values in zip(axes, (level, log), strict=True):
        histogram(ax, values, area(ESTIMATE), bin_width=0.2)
        curve(ax, normal_density, line(TRUTH))

    return Caption(
        "A normal distribution has skewness 0, and 68% of it lies within one standard deviation "
        "of the mean. The {combined} factors have skewness {skewness:.2f}, with {within:.0%} in "
        "that range. Their logarithm has skewness {log_skewness:.2f}, with {log_within:.0%}.",
        {
            "skewness": skewness(level),
            "within": np.mean(abs(level) < 1),
            "log_skewness": skewness(log),
            "log_within": np.mean(abs(log) < 1),
        },
    )
