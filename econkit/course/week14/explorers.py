"""The explorers of week 14: binary and censored outcomes."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import Array, least_squares, normal_density
from econkit.algebra.families import Family, Logit, Probit, Tobit, straight_line
from econkit.algebra.maximum import maximum_likelihood
from econkit.algebra.separation import Separated
from econkit.course.shared.designs import with_constant
from econkit.course.shared.draws import normals
from econkit.course.shared.panels import zero_line
from econkit.course.shared.scales import Scale
from econkit.teach import (
    DATA,
    ESTIMATE,
    EXTRA,
    INK,
    RIVAL,
    TRUTH,
    Caption,
    EconkitError,
    Panel,
    Slider,
    area,
    band,
    correlation,
    dots,
    error_variance,
    explorer,
    line,
    sample_size,
    segments,
    straight_lines,
    trace,
)

X_LIMITS = (-4, 4)
GRID = np.linspace(*X_LIMITS, 141)
ON_GRID = with_constant(GRID)
TRUE_CURVE = line(TRUTH, width=1.4)


def normal_draws(seed: int, T: int, count: int) -> Array:
    """`count` standard normal variables. A larger T adds people and keeps the earlier ones."""
    return normals(seed, T, count).T


def _binary_fit(family: Family, X: Array, y: Array) -> Array:
    try:
        return maximum_likelihood(family, X, y).params
    except Separated:
        raise EconkitError(
            "In this sample the zeros and the ones do not overlap, so logit and probit have no "
            "estimate. That is called separation. Raise T or σ², or draw a new sample."
        ) from None


def _average_effect(family: Family, X: Array, params: Array, sigma: float = 1.0) -> float:
    """The slope of E[y|x] in the first regressor, averaged over the sample."""
    return float(family.curve(X @ params, sigma).slope.mean() * params[1])


def _mark_zero_and_one(ax: Axes) -> None:
    for edge in (0, 1):
        ax.axhline(edge, **line(DATA, width=0.6))
    ax.set_yticks([0, 0.5, 1])


THREE_CURVES = {
    "truth": line(TRUTH),
    "OLS line": line(ESTIMATE),
    "logit": line(RIVAL),
    "probit": line(EXTRA, dashed=True),
}
SLOPES = Scale((0, 0.5), ticks=[0, 0.2, 0.4])


@explorer(
    controls={
        "T": sample_size(100, 500, 50),
        "sigma2": error_variance(0.2, 4.0, 0.2),
        "intercept": Slider("intercept β₀", -1.5, 1.5, 0.25),
    },
    panels=[
        Panel(
            "One sample, and three fits to it",
            xlabel="x",
            xlim=X_LIMITS,
            ylabel="probability that y = 1",
            ylim=(-0.65, 1.65),
            legend=THREE_CURVES,
            backdrop=_mark_zero_and_one,
        ),
        Panel(
            "The slope of each",
            xlabel="x",
            xlim=X_LIMITS,
            ylabel="slope",
            ylim=SLOPES.limits,
            legend=THREE_CURVES,
            backdrop=SLOPES.leave_room,
        ),
    ],
)
def three_curves(
    axes: list[Axes], seed: int, T: int = 400, sigma2: float = 4.0, intercept: float = 0.0
) -> Caption:
    """A straight line, a logit and a probit, fitted to the same zeros and ones."""
    x, u = normal_draws(seed, T, 2)
    sigma = np.sqrt(sigma2)
    X, y = with_constant(x), (intercept + x + sigma * u > 0).astype(float)
    truth, ols = np.array([intercept, 1]) / sigma, least_squares(X, y).params
    logit, probit = _binary_fit(Logit(), X, y), _binary_fit(Probit(), X, y)

    chances, slopes = axes
    trace(chances, x, y, dots(INK, size=3.2, alpha=0.3))
    curves = [
        (ols, straight_line(ON_GRID @ ols), line(ESTIMATE)),
        (logit, Logit().curve(ON_GRID @ logit, 1), line(RIVAL, width=2.6)),
        (probit, Probit().curve(ON_GRID @ probit, 1), line(EXTRA, dashed=True)),
        (truth, Probit().curve(ON_GRID @ truth, 1), TRUE_CURVE),
    ]
    SLOPES.fit(slopes, [np.max(shape.slope * params[1]) for params, shape, _ in curves])
    for params, shape, style in curves:
        trace(chances, GRID, shape.mean, style)
        trace(slopes, GRID, shape.slope * params[1], style)

    gaps = Logit().curve(X @ logit, 1).mean - Probit().curve(X @ probit, 1).mean
    return Caption(
        "The line is below 0 or above 1 for {outside:.1%} of the sample. The logit and probit "
        "probabilities differ by at most {gap:.3f}. Averaged over the sample, the slope is "
        "{ols:.3f} for the line, {logit:.3f} for logit, {probit:.3f} for probit and {truth:.3f} "
        "for the truth.",
        {
            "outside": np.mean(abs(X @ ols - 0.5) > 0.5),
            "gap": abs(gaps).max(),
            "ols": ols[1],
            "logit": _average_effect(Logit(), X, logit),
            "probit": _average_effect(Probit(), X, probit),
            "truth": _average_effect(Probit(), X, truth),
        },
    )


def _name_the_two_probits(ax: Axes) -> None:
    ax.set_xticks([0, 1], ["with", "without"])


def _two_bars(title: str, top: float) -> Panel:
    legend = {"theory": line(TRUTH)}
    return Panel(
        title, "$x_2$", (-0.6, 1.6), ylim=(0, top), legend=legend, backdrop=_name_the_two_probits
    )


@explorer(
    controls={
        "T": sample_size(500, 4000, 500),
        "sigma2": error_variance(0.5, 4.0, 0.5),
        "beta2": Slider("coefficient β₂", 0.0, 2.0, 0.25),
        "rho": correlation(0.0, 0.8, 0.1),
    },
    panels=[
        Panel(
            "Two probits, fitted to one sample",
            xlabel="$x_1$",
            xlim=X_LIMITS,
            ylabel="probability that y = 1",
            ylim=(-0.02, 1.02),
            legend={"with x₂, at −1, 0 and 1": line(ESTIMATE), "without x₂": line(RIVAL)},
            width=2,
        ),
        _two_bars("Coefficient", top=2.6),
        _two_bars("Average effect", top=0.45),
    ],
)
def latent_scale(
    axes: list[Axes],
    seed: int,
    T: int = 3000,
    sigma2: float = 1.0,
    beta2: float = 0.0,
    rho: float = 0.0,
) -> Caption:
    """What leaving out a regressor does to a probit's coefficient, and to its average effect."""
    x1, other, u = normal_draws(seed, T, 3)
    x2 = rho * x1 + np.sqrt(1 - rho**2) * other
    X, y = with_constant(x1, x2), (x1 + beta2 * x2 + np.sqrt(sigma2) * u > 0).astype(float)
    long, short = _binary_fit(Probit(), X, y), _binary_fit(Probit(), X[:, :2], y)
    coefficients = long[1], short[1]
    effects = _average_effect(Probit(), X, long), _average_effect(Probit(), X[:, :2], short)

    # Without x₂, the part of it that moves with x₁ joins the slope, and the rest joins the error.
    latent_slopes = np.array([1, 1 + rho * beta2])
    error_variances = np.array([sigma2, sigma2 + beta2**2 * (1 - rho**2)])
    limits = latent_slopes / np.sqrt(error_variances)
    latent_sd = np.sqrt(latent_slopes[1] ** 2 + error_variances[1])
    effect_limits = latent_slopes * normal_density(0, 0, latent_sd)

    chances, *bars = axes
    for level in (-1, 0, 1):
        index = ON_GRID @ long[:2] + long[2] * level
        trace(chances, GRID, Probit().curve(index, 1).mean, line(ESTIMATE, width=1.4))
    trace(chances, GRID, Probit().curve(ON_GRID @ short, 1).mean, line(RIVAL, width=2.4))
    for ax, heights, theory in zip(
        bars, (coefficients, effects), (limits, effect_limits), strict=True
    ):
        for place, colour in enumerate((ESTIMATE, RIVAL)):
            band(ax, [place - 0.3, place + 0.3], 0, heights[place], area(colour))
        segments(ax, [-0.4, 0.6], theory, [0.4, 1.4], theory, line(TRUTH))

    return Caption(
        "The true β₁ is 1. The coefficient on x₁ is {long:.2f} with x₂ and {short:.2f} without, "
        "where theory says {long_limit:.2f} and {short_limit:.2f}. The average effect of x₁ is "
        "{long_effect:.3f} with x₂ and {short_effect:.3f} without, and its true value is "
        "{true_effect:.3f}.",
        {
            "long": coefficients[0],
            "short": coefficients[1],
            "long_limit": limits[0],
            "short_limit": limits[1],
            "long_effect": effects[0],
            "short_effect": effects[1],
            "true_effect": effect_limits[0],
        },
    )


@explorer(
    controls={
        "T": sample_size(100, 500, 50),
        "sigma2": error_variance(0.25, 2.0, 0.25),
        "intercept": Slider("intercept β₀", -1.0, 3.0, 0.25),
    },
    panels=[
        Panel(
            "Three estimates of the latent line",
            xlabel="x",
            xlim=X_LIMITS,
            ylabel="y",
            ylim=(-6, 8.2),
            legend={
                "truth": line(TRUTH),
                "OLS": line(ESTIMATE),
                "OLS, y > 0": line(EXTRA),
                "Tobit": line(RIVAL),
            },
        ),
        Panel(
            "The mean of the y that we see",
            xlabel="x",
            xlim=X_LIMITS,
            ylabel="E[y | x]",
            ylim=(-2, 8.2),
            legend={"truth": line(TRUTH), "OLS": line(ESTIMATE), "Tobit": line(RIVAL)},
            backdrop=zero_line,
        ),
    ],
)
def censoring(
    axes: list[Axes], seed: int, T: int = 400, sigma2: float = 1.0, intercept: float = 3.0
) -> Caption:
    """OLS and Tobit, when every negative outcome is recorded as zero."""
    x, u = normal_draws(seed, T, 2)
    truth, sigma, family = np.array([intercept, 1]), np.sqrt(sigma2), Tobit(lower=0)
    X, latent = with_constant(x), intercept + x + sigma * u
    y, positive = np.maximum(latent, 0), latent > 0
    ols = least_squares(X, y).params
    truncated = least_squares(X[positive], y[positive]).params
    estimates = maximum_likelihood(family, X, y).params
    tobit, sigma_hat = estimates[:2], estimates[2]

    sample, means = axes
    trace(sample, x[~positive], latent[~positive], dots(DATA, size=3, alpha=0.25))
    trace(sample, x, y, dots(INK, size=3, alpha=0.4))
    straight_lines(sample, truncated, line(EXTRA))
    for ax in axes:
        straight_lines(ax, ols, line(ESTIMATE))
    straight_lines(sample, tobit, line(RIVAL, width=2.6))
    straight_lines(sample, truth, TRUE_CURVE)
    trace(means, GRID, family.curve(ON_GRID @ tobit, sigma_hat).mean, line(RIVAL, width=2.6))
    trace(means, GRID, family.curve(ON_GRID @ truth, sigma).mean, TRUE_CURVE)

    return Caption(
        "{zeros:.1%} of the outcomes are zero. The latent slope is 1. OLS gives {ols:.2f} on all "
        "rows and {truncated:.2f} on those with y > 0, and Tobit gives {tobit:.2f}. The mean of "
        "the y that we see has an average slope of {true_effect:.2f}, which Tobit puts at "
        "{effect:.2f}.",
        {
            "zeros": 1 - positive.mean(),
            "ols": ols[1],
            "truncated": truncated[1],
            "tobit": tobit[1],
            "true_effect": _average_effect(family, X, truth, sigma),
            "effect": _average_effect(family, X, tobit, sigma_hat),
        },
    )
