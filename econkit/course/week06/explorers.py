"""The explorers of week 6: functional form and dummies."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import (
    Array,
    Solution,
    classical_root,
    combination_se,
    interval,
    least_squares,
)
from econkit.course.shared.designs import with_constant
from econkit.course.shared.panels import estimates_and_theory, zero_line
from econkit.course.shared.samples import normal_errors
from econkit.course.shared.statistics import rsquared
from econkit.teach import (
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
    line,
    sample_size,
    segments,
    straight_lines,
    trace,
)

BAND = area(ESTIMATE, 0.3)
EFFECT_LEGEND = {"truth": line(TRUTH), "estimate": line(ESTIMATE), "95% interval": BAND}


def draw_sample(T: int, sigma2: float, seed: int, low: float, high: float) -> tuple[Array, Array]:
    """x, uniform between `low` and `high`, and the errors."""
    x = np.random.default_rng(seed).uniform(low, high, T)
    return x, normal_errors(T, sigma2, seed, reps=1)[0]


def show_effect(ax: Axes, fit: Solution, level: Array, slope: Array, at: float) -> dict[str, float]:
    """Draw the effect a′β̂, where a = level + slope × x, and read it off at x = `at`."""
    x = np.append(np.linspace(*ax.get_xlim(), 60), at)
    a = level + np.outer(x, slope)
    effect, se = a @ fit.params, combination_se(classical_root(fit), a)
    lower, upper = interval(effect, se, fit.df_resid, 0.05)
    band(ax, x[:-1], lower[:-1], upper[:-1], BAND)
    trace(ax, x[:-1], effect[:-1], line(ESTIMATE, width=1.6))
    trace(ax, at, effect[-1], dots(INK, size=7, alpha=1) | {"zorder": 3})
    return {"estimate": effect[-1], "se": se[-1]}


@explorer(
    controls={
        "model": Menu("fit a", ["quadratic", "straight line"]),
        "beta2": Slider("curvature β₂", -0.2, -0.1, 0.01),
        "x0": Slider("point x₀", 0.0, 10.0, 0.5),
        "T": sample_size(20, 300, 10),
        "sigma2": error_variance(high=4.0),
    },
    panels=[
        Panel(
            "The curve",
            xlabel="x",
            xlim=(-0.2, 10.2),
            ylabel="y",
            ylim=(-6.5, 16),
            legend={"truth": line(TRUTH), "OLS": line(ESTIMATE), "slope at x₀": line(INK, 1.2)},
        ),
        Panel(
            "Its slope: the marginal effect",
            xlabel="x",
            xlim=(-0.2, 10.2),
            ylabel="effect of x on y",
            ylim=(-3.6, 3.6),
            legend=EFFECT_LEGEND,
            backdrop=zero_line,
        ),
    ],
)
def marginal_effect(
    axes: list[Axes],
    seed: int,
    model: str = "quadratic",
    beta2: float = -0.1,
    x0: float = 2.0,
    T: int = 100,
    sigma2: float = 4.0,
) -> Caption:
    """On a curve, the effect of x depends on where you stand."""
    x, u = draw_sample(T, sigma2, seed, 0, 10)
    truth = np.polynomial.Polynomial([0, 2, beta2])
    y = truth(x) + u
    k = 3 if model == "quadratic" else 2
    fit = least_squares(np.vander(x, k, increasing=True), y)
    fitted = np.polynomial.Polynomial(fit.params)

    data, effects = axes
    # The derivative of b₀ + b₁x + b₂x² is b₁ + 2b₂x.
    readings = show_effect(effects, fit, np.array([0, 1, 0])[:k], np.array([0, 0, 2])[:k], x0)
    straight_lines(effects, [2, 2 * beta2], line(TRUTH, width=1.6))
    trace(data, x, y, dots(size=3.5, alpha=0.5))
    curve(data, fitted, line(ESTIMATE, width=2.6))
    curve(data, truth, line(TRUTH, width=1.6))
    step = np.array([-2, 2])
    trace(data, x0 + step, fitted(x0) + readings["estimate"] * step, line(INK, width=1.2))
    trace(data, x0, fitted(x0), dots(INK, size=7, alpha=1))

    return Caption(
        "At x₀ = {x0:g} the true marginal effect is {truth:.2f}. The fitted {model} gives "
        "{estimate:.2f}, with a standard error of {se:.3f}. Its R² is {rsquared:.2f}.",
        {**readings, "truth": 2 + 2 * beta2 * x0, "rsquared": rsquared(fit, y)},
    )


@explorer(
    controls={
        "model": Menu("interaction", ["left out", "included"]),
        "centre": Slider("measure x from c", 0, 20, 1),
        "delta1": Slider("true δ₁", -0.3, 0.3, 0.1),
        "T": sample_size(40, 300, 10),
        "sigma2": error_variance(0.25, 2.0, 0.25),
    },
    panels=[
        Panel(
            "A line for each group",
            xlabel="x",
            xlim=(-0.5, 20.5),
            ylabel="y",
            ylim=(-4, 19),
            legend={
                "d = 1": line(ESTIMATE),
                "d = 0": line(RIVAL),
                "coefficient on d": line(INK, width=2.5),
            },
        ),
        Panel(
            "The gap between the lines",
            xlabel="x",
            xlim=(-0.5, 20.5),
            ylabel="gap",
            ylim=(-7, 12.5),
            legend=EFFECT_LEGEND,
            backdrop=zero_line,
        ),
    ],
)
def interaction(
    axes: list[Axes],
    seed: int,
    model: str = "left out",
    centre: int = 0,
    delta1: float = 0.0,
    T: int = 80,
    sigma2: float = 1.0,
) -> Caption:
    """Two groups, with one slope between them or a slope each."""
    x, u = draw_sample(T, sigma2, seed, 8, 18)
    d = np.arange(T) % 2
    delta0 = 2 - 13 * delta1  # the true gap is 2 in the middle of the data, whatever the slopes
    y = 2 + 0.5 * x + (delta0 + delta1 * x) * d + u
    k = 4 if model == "included" else 3
    X = with_constant(x - centre, d, d * (x - centre))
    fit = least_squares(X[:, :k], y)
    height, slope, gap, extra_slope = np.pad(fit.params, (0, 4 - k))

    data, gaps = axes
    for group, colour, marker in [(0, RIVAL, "s"), (1, ESTIMATE, "o")]:
        trace(data, x[d == group], y[d == group], dots(colour, 3.5, 0.5, marker))
        own_slope = slope + group * extra_slope
        straight_lines(data, [height + group * gap - own_slope * centre, own_slope], line(colour))
    segments(data, centre, height, centre, height + gap, line(INK, width=2.5))
    level, per_x = np.array([[0, 0, 1, -centre], [0, 0, 0, 1]])[:, :k]
    readings = show_effect(gaps, fit, level, per_x, centre)
    straight_lines(gaps, [delta0, delta1], line(TRUTH, width=1.6))

    return Caption(
        "With the interaction {model}, the coefficient on d is {estimate:.2f}, with a standard "
        "error of {se:.2f}. The true gap at x = {centre} is {truth:.2f}. The fitted slopes differ "
        "by {extra_slope:.3f}, and SSR is {ssr:.3f}.",
        {**readings, "truth": delta0 + delta1 * centre, "extra_slope": extra_slope, "ssr": fit.ssr},
    )


EFFECT = 2.0


@explorer(
    controls={
        "gap": Slider("starting gap", -2.0, 2.0, 0.5),
        "trend": Slider("shared trend", 0.0, 2.0, 0.5),
        "drift": Slider("extra trend", -2.0, 2.0, 0.5),
        "T": sample_size(40, 200, 20),
        "sigma2": error_variance(0.25, 3.0, 0.25),
    },
    panels=[
        Panel(
            "The four means of one study",
            xlabel="",
            xlim=(-0.15, 1.15),
            ylabel="mean of y",
            ylim=(5.5, 19),
            legend={
                "treated": line(ESTIMATE),
                "control": line(RIVAL),
                "assumed y(0)": line(ESTIMATE, width=1.5, dashed=True),
                "true y(0)": line(TRUTH, width=1.5),
            },
            backdrop=lambda ax: ax.set_xticks([0, 1], ["before", "after"]),
            width=1.15,
        ),
        Panel(
            f"The estimates from {REPLICATIONS:,} studies",
            xlabel="difference in differences",
            xlim=(-2, 6),
            legend={
                "theory": line(TRUTH),
                "true effect": TRUE_VALUE,
                "estimates": area(ESTIMATE),
            },
        ),
    ],
)
def parallel_trends(
    axes: list[Axes],
    seed: int,
    gap: float = 0.0,
    trend: float = 0.0,
    drift: float = 0.0,
    T: int = 100,
    sigma2: float = 0.25,
) -> Caption:
    """Compare the change in a treated group with the change in a control group."""
    treated, after = np.arange(T) % 2, np.arange(T) // 2 % 2
    X = with_constant(after, treated, after * treated)
    u = normal_errors(T, sigma2, seed)
    fit = least_squares(X, X @ np.array([10, trend, gap, EFFECT + drift]) + u)
    estimates = fit.params[:, 3]
    start, change, head_start, estimate = fit.params[0]
    periods = np.array([0, 1])
    control = start + change * periods
    assumed = control + head_start

    study, studies = axes
    for means, colour in [(control, RIVAL), (assumed + estimate * periods, ESTIMATE)]:
        trace(study, periods, means, line(colour) | {"marker": "o", "markersize": 6})
    trace(study, periods, assumed, line(ESTIMATE, width=1.5, dashed=True))
    trace(study, periods, 10 + gap + (trend + drift) * periods, line(TRUTH, width=1.5))
    segments(study, 1.05, assumed[1], 1.05, assumed[1] + estimate, line(INK, width=2.5))
    trace(study, [1.05, 1.05], [assumed[1], assumed[1] + estimate], dots(INK, 5, 1, marker="s"))
    sd = np.sqrt(sigma2 * fit.xtx_inverse[3, 3])
    estimates_and_theory(studies, estimates, EFFECT + drift, sd, truth=EFFECT)

    return Caption(
        "The true effect is 2. In this study the treated change by {treated_change:.2f} and the "
        "controls by {control_change:.2f}, a difference of {estimate:.2f} (the upright bar). Over "
        "all the studies the estimate has mean {mean:.2f} and standard deviation {sd:.2f}.",
        {
            # Rounded first, so that the three figures add up as they are printed.
            "treated_change": round(change, 2) + round(estimate, 2),
            "control_change": change,
            "estimate": estimate,
            "mean": estimates.mean(),
            "sd": estimates.std(ddof=1),
        },
    )
