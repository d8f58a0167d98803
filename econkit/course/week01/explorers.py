"""The explorers of week 1: simple regression."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import least_squares
from econkit.course.shared.designs import standard_units, with_constant
from econkit.course.shared.draws import normals
from econkit.course.shared.lettering import corner_legend
from econkit.course.shared.panels import estimates_and_theory, fitted_and_true_lines, slopes_panel
from econkit.course.shared.scales import Scale
from econkit.course.shared.statistics import rsquared, slope_se
from econkit.simulation import Population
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
    band,
    curve,
    dots,
    ellipse,
    error_variance,
    explorer,
    histogram,
    line,
    sample_size,
    segments,
    straight_lines,
    trace,
    vertical_line,
)

GROUPS = np.arange(1, 10)
GROUP_SIZE, SHOWN = 1000, 80
EFFECT, MEAN_EARNINGS, SD_EARNINGS = 2.0, 10.0, 3.0


@explorer(
    controls={
        "x": Slider("group x", 1, 9, 1),
        "sigma2": error_variance(high=6.0),
        "fan": Slider("fan", 0.0, 1.0, 0.1),
    },
    panels=[
        Panel(
            "Nine groups of people",
            xlabel="x",
            xlim=(0.3, 9.7),
            ylabel="y",
            ylim=(-6, 22),
            legend={"E[y | x]": line(TRUTH), "chosen group": dots(ESTIMATE), "others": dots()},
            backdrop=lambda ax: ax.set_xticks(GROUPS),
        ),
        Panel(
            "The distribution of y in the chosen group",
            xlabel="y",
            xlim=(-3, 21),
            legend={"population": line(TRUTH), f"{GROUP_SIZE:,} people": area(ESTIMATE)},
        ),
    ],
)
def conditional_mean(
    axes: list[Axes], seed: int, x: int = 5, sigma2: float = 2.0, fan: float = 0.0
) -> Caption:
    """Each value of x has its own distribution of y.

    y = 2 + x + u. `fan` makes Var(u|x) rise with x, and leaves its average at σ².
    """
    rng = np.random.default_rng(seed)
    means = 2.0 + GROUPS
    variances = sigma2 * (1 + 0.9 * fan * (GROUPS - 5) / 4)
    u = np.sqrt(variances) * rng.standard_normal((GROUP_SIZE, len(GROUPS)))
    y = means + u
    chosen = x - 1

    people, group = axes
    jittered = GROUPS + rng.uniform(-0.2, 0.2, (SHOWN, len(GROUPS)))
    others = np.delete(np.arange(len(GROUPS)), chosen)
    trace(people, jittered[:, others].ravel(), y[:SHOWN, others].ravel(), dots(size=3, alpha=0.4))
    trace(people, jittered[:, chosen], y[:SHOWN, chosen], dots(ESTIMATE, size=3.5))
    trace(people, GROUPS, means, line(TRUTH))
    estimates_and_theory(group, y[:, chosen], means[chosen], variances[chosen] ** 0.5)

    return Caption(
        "At x = {x}, E[y | x] = {mean:.2f} and Var(y | x) = {variance:#.3g}. The people drawn from "
        "this group have mean {sample_mean:.2f} and variance {sample_variance:#.3g}. Across all "
        "nine groups, the sample correlation of x and u is {correlation:.2f}.",
        {
            "mean": means[chosen],
            "variance": variances[chosen],
            "sample_mean": y[:, chosen].mean(),
            "sample_variance": y[:, chosen].var(ddof=1),
            "correlation": np.corrcoef(np.tile(GROUPS, GROUP_SIZE), u.ravel())[0, 1],
        },
    )


@explorer(
    controls={"selection": Slider("selection", -0.9, 0.9, 0.1), "T": sample_size(40, 200, 10)},
    panels=[
        Panel(
            "One study",
            xlabel="",
            xlim=(-0.6, 1.6),
            ylabel="earnings",
            ylim=(-1, 23),
            legend={"group mean": line(ESTIMATE), "had they not trained": line(RIVAL, dashed=True)},
            backdrop=lambda ax: ax.set_xticks([0, 1], ["untrained", "trained"]),
        ),
        Panel(
            f"{REPLICATIONS:,} studies",
            xlabel="mean of the trained − mean of the untrained",
            xlim=(-5, 9),
            legend={"true effect": line(TRUTH), "estimates": area(ESTIMATE)},
            backdrop=lambda ax: ax.axvline(0, **line(DATA, width=0.6)),
        ),
    ],
)
def counterfactuals(axes: list[Axes], seed: int, selection: float = 0.0, T: int = 80) -> Caption:
    """Comparing the trained with the untrained finds the effect only without selection.

    People enrol if a normal score is positive. `selection` is its correlation with y(0), so the
    selection bias is 2√(2/π) × selection × sd(y(0)).
    """
    draws = normals(seed, T, 2, REPLICATIONS, dtype=np.float32)
    prospects, luck = draws[:, 0], draws[:, 1]
    trained = selection * prospects + (1 - selection**2) ** 0.5 * luck > 0
    y0 = MEAN_EARNINGS + SD_EARNINGS * prospects
    number_trained = trained.sum(axis=0)
    counterfactual = (y0 * trained).sum(axis=0) / number_trained
    untrained_mean = (y0 * ~trained).sum(axis=0) / (T - number_trained)
    differences = counterfactual + EFFECT - untrained_mean

    study, studies = axes
    x = trained[:, 0]
    jitter = np.random.default_rng([seed, 1]).uniform(-0.22, 0.22, T)
    trace(study, x + jitter, y0[:, 0] + EFFECT * x, dots(alpha=0.5))
    means = [untrained_mean[0], counterfactual[0] + EFFECT]
    segments(study, [-0.35, 0.65], means, [0.35, 1.35], means, line(ESTIMATE))
    trace(study, [0.65, 1.35], [counterfactual[0]] * 2, line(RIVAL, dashed=True))
    histogram(studies, differences, area(ESTIMATE))
    vertical_line(studies, EFFECT, line(TRUTH))

    return Caption(
        "Training adds {effect:.2f} to everyone's earnings. In this study the two groups differ by "
        "{difference:.2f}. Over all the studies the difference averages {average:.2f}; theory puts "
        "the selection bias at {bias:.2f}.",
        {
            "effect": EFFECT,
            "difference": differences[0],
            "average": differences.mean(),
            "bias": 2 * np.sqrt(2 / np.pi) * selection * SD_EARNINGS,
        },
    )


HEIGHTS = Scale((-4.5, 13), ticks=[-4, 0, 4, 8, 12])


CONTOUR = line(DATA, width=0.8, alpha=0.6)
SUM_GUIDE, X_SUM_GUIDE = line(RIVAL, width=1.5), line(EXTRA, width=1.5, dashed=True)


@explorer(
    controls={
        "intercept": Slider("intercept b₀", -4.0, 8.0, 0.1),
        "slope": Slider("slope b₁", -0.5, 2.0, 0.05),
        "guides": Menu("guides", ["off", "on"]),
    },
    panels=[
        Panel(
            "The data and your line",
            xlabel="x",
            xlim=(0, 6),
            ylabel="y",
            ylim=HEIGHTS.limits,
            legend={"your line": line(ESTIMATE), "residuals": line(DATA, width=1)},
            backdrop=HEIGHTS.leave_room,
        ),
        Panel(
            "Every possible line",
            xlabel="intercept b₀",
            xlim=(-4.3, 8.3),
            ylabel="slope b₁",
            ylim=(-0.6, 2.1),
            legend={"yours": dots(ESTIMATE, size=8, alpha=1), "equal SSR": CONTOUR},
        ),
    ],
)
def fit_the_line(
    axes: list[Axes], seed: int, intercept: float = 2.0, slope: float = 0.0, guides: str = "off"
) -> Caption:
    """Move a line by hand, and watch SSR and the two moment conditions."""
    rng = np.random.default_rng(seed)
    # Pairs on either side of 3 make x̄ = 3, so the sliders can make the residuals sum to exactly 0.
    x = 3 + np.outer([-1, 1], rng.uniform(0, 2.8, 10)).ravel()
    X = with_constant(x)
    drawn = least_squares(X, 1.5 + 0.8 * x + rng.normal(0, 1.2, len(x)))
    # Nudge the sample so that its OLS line is one that the sliders can reach exactly.
    best = drawn.params.round(1)
    y = X @ best + drawn.resid
    residuals = y - intercept - slope * x

    data, lines = axes
    HEIGHTS.fit(data, [*y, intercept, intercept + slope * data.get_xlim()[1]])
    segments(data, x, y, x, y - residuals, line(DATA, width=1))
    trace(data, x, y, dots(INK, size=4.5, alpha=0.8))
    straight_lines(data, [intercept, slope], line(ESTIMATE))
    # SSR(b) = SSR(β̂) + (b − β̂)′X′X(b − β̂), so lines of equal SSR form ellipses around β̂.
    radii = [3, 6, 10, 15] + [21, 28] * (guides == "off")  # these would cross the guides' names
    ellipse(lines, best, drawn.xtx_inverse, radii, CONTOUR)
    if guides == "on":
        curve(lines, lambda b0: (y.sum() - b0 * len(x)) / x.sum(), SUM_GUIDE)
        curve(lines, lambda b0: (x @ y - b0 * x.sum()) / (x @ x), X_SUM_GUIDE)
        corner_legend(lines, {"Σ residual = 0": SUM_GUIDE, "Σ x·residual = 0": X_SUM_GUIDE})
    trace(lines, intercept, slope, dots(ESTIMATE, size=8, alpha=1))

    return Caption(
        "Your line has SSR = {ssr:.1f}; the smallest possible is {least_ssr:.1f}. "
        "Its residuals sum to {residual_sum:.1f}, and x times the residual sums to "
        "{x_residual_sum:.1f}.",
        {
            "ssr": residuals @ residuals,
            "least_ssr": drawn.ssr,
            "residual_sum": residuals.sum(),
            "x_residual_sum": x @ residuals,
        },
    )


@explorer(
    controls={
        "T": sample_size(),
        "sigma2": error_variance(),
        "spread": Slider("spread of x (sd)", 0.0, 2.0, 0.25),
    },
    panels=[
        Panel(
            "One sample, and the lines from many more",
            xlabel="x",
            xlim=(-1, 11),
            ylabel="y",
            ylim=(-7, 19),
            legend={"true line": line(TRUTH), "OLS line": line(ESTIMATE), "sample": dots()},
        ),
        slopes_panel(
            REPLICATIONS,
            xlim=(-1, 3),
            legend={
                "theory": line(TRUTH),
                "true slope": TRUE_VALUE,
                "estimates": area(ESTIMATE),
            },
        ),
    ],
)
def sampling(
    axes: list[Axes], seed: int, T: int = 30, sigma2: float = 4.0, spread: float = 1.0
) -> Caption:
    """Every sample gives a different slope, and theory says how different."""
    beta = np.array([1.0, 1.0])
    samples = Population([0, 0], sigma2).samples(T, REPLICATIONS, seed)
    # Give x exactly the spread on the slider, so that doubling it does just what theory says.
    x = 5 + spread * standard_units(samples.X[:, 1], ddof=1)
    X = with_constant(x)
    y = X @ beta + samples.u
    sample, slopes = axes
    if spread == 0:
        trace(sample, x, y[-1], dots())
        straight_lines(sample, beta, line(TRUTH))
        return Caption(
            "Every x is the same, so SSTₓ = 0 and SLR.3 fails: the data hold no information about "
            "the slope, and OLS has no answer. Give x some spread."
        )
    estimates = least_squares(X, y).params
    sst_x = np.sum((x - x.mean()) ** 2)
    sd = np.sqrt(sigma2 / sst_x)

    straight_lines(sample, estimates[:30], line(ESTIMATE, width=0.7, alpha=0.25))
    trace(sample, x, y[-1], dots())
    straight_lines(sample, estimates[-1], line(ESTIMATE))
    straight_lines(sample, beta, line(TRUTH))
    estimates_and_theory(slopes, estimates[:, 1], beta[1], sd, truth=beta[1])

    return Caption(
        "The true slope is 1, and this sample gives {slope:.3f}. Over all the samples the slope "
        "has mean {mean:.3f} and standard deviation {sd:#.3g}. Theory says that the standard "
        "deviation is {theory_sd:#.3g}.",
        {
            "slope": estimates[-1, 1],
            "mean": estimates[:, 1].mean(),
            "sd": estimates[:, 1].std(ddof=1),
            "theory_sd": sd,
        },
    )


@explorer(
    controls={
        "T": sample_size(10, 500, 10),
        "sigma2": error_variance(high=6.0),
        "slope": Slider("true slope β₁", -1.5, 1.5, 0.25),
    },
    panels=[
        Panel(
            "A sample and its line",
            xlabel="x",
            xlim=(-3.8, 3.8),
            ylabel="y",
            ylim=(-11, 11),
            legend={"true line": line(TRUTH), "OLS line": line(ESTIMATE), "sample": dots()},
        ),
        Panel(
            "The variance of y, split in two",
            xlabel="variance",
            xlim=(0, 13),
            ylim=(-0.6, 1.6),
            legend={
                "due to x": area(TRUTH, 0.9),
                "explained": area(ESTIMATE, 0.9),
                "the rest": area(DATA),
            },
            backdrop=lambda ax: ax.set_yticks([0, 1], ["sample", "population"]),
        ),
    ],
)
def goodness_of_fit(
    axes: list[Axes], seed: int, T: int = 50, sigma2: float = 2.5, slope: float = 1.0
) -> Caption:
    """R² is the share of the variance of y that the line accounts for."""
    samples = Population([0, abs(slope)], sigma2).samples(T, reps=1, seed=seed)
    # A negative slope mirrors the whole sample, errors included, so that only the sign differs.
    y = samples.y[0] if slope >= 0 else -samples.y[0]
    fit = least_squares(samples.X, y)
    total, unexplained = float(y.var(ddof=1)), float(fit.ssr) / (T - 1)

    sample, split = axes
    trace(sample, samples.X[:, 1], y, dots(size=3.5, alpha=0.5))
    fitted_and_true_lines(sample, fit.params, [0, slope])
    for row, explained, rest, colour in [
        (1, slope**2, sigma2, TRUTH),
        (0, total - unexplained, unexplained, ESTIMATE),
    ]:
        band(split, [0, explained], row - 0.3, row + 0.3, area(colour, 0.9))
        band(split, [explained, explained + rest], row - 0.3, row + 0.3, area(DATA))

    return Caption(
        "In the population, x accounts for a share {population_share:.3f} of the variance of y. "
        "In this sample R² = {rsquared:.3f}, and the slope is {estimate:.3f} with a standard "
        "error of {se:#.3g}.",
        {
            "population_share": slope**2 / (slope**2 + sigma2),
            "rsquared": rsquared(fit, y),
            "estimate": fit.params[1],
            "se": slope_se(fit),
        },
    )
