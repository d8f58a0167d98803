"""The explorers of week 13: maximum likelihood."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import ndtr, xlogy

from econkit.algebra import Array, chi2_critical, t_critical
from econkit.course.shared.draws import uniforms
from econkit.course.shared.rival_errors import coverage_panel, mark_coverage
from econkit.course.shared.scales import Scale
from econkit.course.shared.statistics import share_covered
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
    Panel,
    Slider,
    area,
    band,
    dots,
    explorer,
    histogram,
    line,
    normal_curve,
    outline,
    sample_size,
    segments,
    trace,
    vertical_line,
)

FLOOR = -40  # far below every panel: a curve that plunges is cut off here
DROP = 2  # a value is plausible if its log-likelihood is within this of the top


def below_the_top(p: Array, share: float, T: int) -> Array:
    """ℓ(p) − ℓ(p̂), for T zeros and ones with this share of ones."""
    each_row = xlogy(share, p) + xlogy(1 - share, 1 - p)
    at_the_top = xlogy(share, share) + xlogy(1 - share, 1 - share)
    gap: Array = np.maximum(T * (each_row - at_the_top), FLOOR)
    return gap


@explorer(
    controls={"T": sample_size(20, 400, 20), "p": Slider("true probability p", 0.1, 0.9, 0.05)},
    panels=[
        Panel(
            "The log-likelihood, measured from its top",
            xlabel="candidate value of p",
            xlim=(0, 1),
            ylabel="ℓ − its maximum",
            ylim=(-8, 0.5),
            legend={
                "one sample": line(ESTIMATE),
                "five others": line(ESTIMATE, 0.8, alpha=0.35),
                "true p": TRUE_VALUE,
            },
        ),
        Panel(
            f"The estimates from {REPLICATIONS:,} samples",
            xlabel="estimate of p",
            xlim=(0, 1),
            legend={"estimates": area(ESTIMATE), "large-sample theory": line(TRUTH)},
        ),
    ],
)
def likelihood_curve(axes: list[Axes], seed: int, T: int = 20, p: float = 0.3) -> Caption:
    """The log-likelihood of a probability, and how its sharpness goes with precision."""
    curves, estimates = axes
    ones = np.sum(uniforms(seed, T, REPLICATIONS) < p, axis=0)
    shares = ones / T
    grid = np.linspace(0, 1, 4001)
    plausible = grid[below_the_top(grid, shares[0], T) >= -DROP]
    low, high = plausible[0], plausible[-1]

    drawn = grid[::16]
    for share in shares[1:6]:
        trace(curves, drawn, below_the_top(drawn, share, T), line(ESTIMATE, 0.8, alpha=0.35))
    trace(curves, drawn, below_the_top(drawn, shares[0], T), line(ESTIMATE))
    trace(curves, [low, high], [-DROP, -DROP], line(INK))
    trace(curves, shares[0], 0, dots(ESTIMATE, size=7, alpha=1))
    vertical_line(curves, p, TRUE_VALUE)

    # An estimate is a multiple of 1/T, so each bar must span a whole number of those steps.
    edges = (np.arange(0, T + 10, 1 + T // 80) - 0.5) / T
    density = np.histogram(shares, edges, density=True)[0]
    band(estimates, edges.repeat(2)[1:-1], 0, density.repeat(2), area(ESTIMATE))
    theory_sd = np.sqrt(p * (1 - p) / T)
    normal_curve(estimates, p, theory_sd, line(TRUTH))

    return Caption(
        "This sample has y = 1 in {ones:.0f} of its {T} rows, so its curve peaks at "
        "{estimate:.3f}. The black bar, within 2 of the top, runs from {low:.3f} to {high:.3f}, a "
        "width of {width:.3f}. Over all the samples the estimates have mean {mean:.3f} and "
        "standard deviation {sd:.3f} (theory {theory_sd:.3f}).",
        {
            "ones": ones[0],
            "estimate": shares[0],
            "low": low,
            "high": high,
            "width": high - low,
            "mean": shares.mean(),
            "sd": shares.std(ddof=1),
            "theory_sd": theory_sd,
        },
    )


TESTS = {"Wald": RIVAL, "LR": ESTIMATE, "LM": EXTRA}
CRITICAL = float(chi2_critical(0.05, 1))
STATISTICS = Scale((0, 11), ticks=[0, 5, 10])
CLIMBS = Scale((-5, 1.25), ticks=[-4, -2, 0])


def mark_tests(ax: Axes) -> None:
    ax.set_xticks(range(len(TESTS)), list(TESTS))
    STATISTICS.leave_room(ax)


def mark_null(ax: Axes) -> None:
    ax.axvline(0, **line(DATA, width=0.8, dashed=True))
    CLIMBS.leave_room(ax)


@explorer(
    controls={"T": sample_size(10, 100, 10), "mean": Slider("mean count", 0.3, 2.0, 0.1)},
    panels=[
        Panel(
            "Three measures of the climb from the null",
            xlabel="θ, the log of the mean (the null is 0)",
            xlim=(-1.8, 1.4),
            ylabel="ℓ − its maximum",
            ylim=CLIMBS.limits,
            legend={
                "log-likelihood": line(ESTIMATE),
                "Wald's parabola": line(RIVAL, 1.5, dashed=True),
                "LM's parabola": line(EXTRA, 1.5, dashed=True),
            },
            backdrop=mark_null,
        ),
        Panel(
            "Twice each climb",
            xlabel="",
            xlim=(-0.6, 2.6),
            ylabel="statistic",
            ylim=STATISTICS.limits,
            legend={"5% critical value": line(TRUTH, width=1.2, dashed=True)},
            backdrop=mark_tests,
            width=0.45,
        ),
    ],
    resample=False,
)
def three_tests(axes: list[Axes], seed: int, T: int = 10, mean: float = 0.5) -> Caption:
    """The Wald, LR and LM tests that Poisson counts have a mean of one, on one curve."""
    curves, bars = axes
    estimate = np.log(mean)
    theta = np.linspace(*curves.get_xlim(), 321)
    top = T * (mean * estimate - mean)
    at_null, score = -T - top, T * (mean - 1)  # the information is T at the null, and T ȳ at θ̂
    wald, lr, lm = T * mean * estimate**2, -2 * at_null, score**2 / T

    STATISTICS.fit(bars, [wald, lr, lm])
    floor = FLOOR * CLIMBS.fit(curves, [-wald / 2, at_null, at_null + lm / 2])
    for height, style in [
        (T * (mean * theta - np.exp(theta)) - top, line(ESTIMATE, 2.4)),
        (-T * mean * (theta - estimate) ** 2 / 2, line(RIVAL, 1.5, dashed=True)),
        (at_null + score * theta - T * theta**2 / 2, line(EXTRA, 1.5, dashed=True)),
    ]:
        trace(curves, theta, np.maximum(height, floor), style)
    # Each climb is an upright stroke, and thin level lines show what it is measured from.
    segments(curves, 0, [0, at_null], estimate, [0, at_null], line(DATA, 0.6))
    segments(curves, 0, at_null, score / T, at_null, line(DATA, 0.6))
    climbs = [(0, -wald / 2, wald), (estimate, at_null, lr), (score / T, at_null, lm)]
    for place, (colour, (x, foot, statistic)) in enumerate(
        zip(TESTS.values(), climbs, strict=True)
    ):
        segments(curves, x, foot, x, foot + statistic / 2, line(colour, 3.5, alpha=0.7))
        band(bars, [place - 0.3, place + 0.3], 0, statistic, area(colour, 0.7))
    trace(bars, bars.get_xlim(), [CRITICAL] * 2, line(TRUTH, width=1.2, dashed=True))

    rejecting = [name for name, x in zip(TESTS, (wald, lr, lm), strict=True) if x > CRITICAL]
    verdict = ["none rejects", "only {} rejects", "only {} and {} reject", "all three reject"]
    return Caption(
        "The estimate of θ is {estimate:.3f}. The statistics are Wald {wald:.2f}, LR {lr:.2f} and "
        f"LM {{lm:.2f}}. Against {CRITICAL:.2f}, {verdict[len(rejecting)].format(*rejecting)}.",
        {"estimate": estimate, "wald": wald, "lr": lr, "lm": lm},
    )


MEANS = 3.0, 6.0  # of the count, where x = 0 and where x = 1
COUNTS = np.arange(200)
BIN = 12 / 31  # an odd number of bars, so that one is centred on zero


def count_probabilities(mean: float, sigma2: float) -> Array:
    """P(0), P(1), … for a count whose variance is σ² × its mean.

    One rule for P(y + 1)/P(y) gives the binomial (σ² = ½), the Poisson (σ² = 1) and the negative
    binomial (σ² > 1).
    """
    y = COUNTS[:-1]
    ratios = np.maximum(mean + (sigma2 - 1) * y, 0) / (sigma2 * (y + 1))
    heights = np.append(1, np.cumprod(ratios))
    probabilities: Array = heights / heights.sum()
    return probabilities


def two_groups(T: int, sigma2: float, seed: int) -> Array:
    """Counts, by group, row and replication. Each is a quantile, so it moves little with σ²."""
    # The order of a group's rows does not matter, and quantiles are found faster in sorted ones.
    uniform = np.sort(uniforms(seed, T // 2, 2, REPLICATIONS), axis=0).T
    cumulative = [count_probabilities(mean, sigma2).cumsum() for mean in MEANS]
    return np.array([np.searchsorted(cumulative[x], uniform[:, x]) for x in (0, 1)], float).mT


def poisson_on_a_dummy(y: Array) -> tuple[Array, Array, Array]:
    """The slope, and its classical and robust errors. With one dummy they need no search."""
    totals, squares = y.sum(axis=1), y.shape[1] * y.var(axis=1)
    classical, robust = np.sum(1 / totals, axis=0), np.sum(squares / totals**2, axis=0)
    return np.log(totals[1] / totals[0]), np.sqrt(classical), np.sqrt(robust)


@explorer(
    controls={"T": sample_size(40, 200, 20), "sigma2": Slider("variance / mean σ²", 0.5, 6.0, 0.5)},
    panels=[
        Panel(
            "The counts where x = 0",
            xlabel="count",
            xlim=(-0.7, 12.5),
            ylabel="probability",
            ylim=(0, 0.36),
            legend={"truth": area(TRUTH), "Poisson": dots(INK, alpha=1)},
            width=0.85,
        ),
        Panel(
            f"z statistics from {REPLICATIONS:,} samples",
            xlabel="(slope − true slope) / standard error",
            xlim=(-6, 6),
            legend={"classical": area(ESTIMATE), "robust": outline(RIVAL), "N(0, 1)": line(TRUTH)},
        ),
        coverage_panel(["classical", "robust"], lowest=50),
    ],
)
def overdispersion(axes: list[Axes], seed: int, T: int = 100, sigma2: float = 1.0) -> Caption:
    """Poisson regression, when the mean is right and the variance is not."""
    counts, statistics, intervals = axes
    slope = np.log(MEANS[1] / MEANS[0])
    slopes, classical_se, robust_se = poisson_on_a_dummy(two_groups(T, sigma2, seed))

    shown = COUNTS[:13]
    sides = (shown[:, None] + [-0.4, -0.4, 0.4, 0.4]).ravel()
    tops = np.outer(count_probabilities(MEANS[0], sigma2)[shown], [0, 1, 1, 0]).ravel()
    band(counts, sides, 0, tops, area(TRUTH))
    trace(counts, shown, count_probabilities(MEANS[0], 1)[shown], dots(INK, size=5, alpha=1))

    classical_z, robust_z = (slopes - slope) / classical_se, (slopes - slope) / robust_se
    histogram(statistics, classical_z, area(ESTIMATE), bin_width=BIN)
    histogram(statistics, robust_z, outline(RIVAL), bin_width=BIN)
    normal_curve(statistics, 0, 1, line(TRUTH))
    classical, robust = (share_covered(z, np.inf) for z in (classical_z, robust_z))
    mark_coverage(intervals, 0, classical, ESTIMATE)
    mark_coverage(intervals, 1, robust, RIVAL)

    return Caption(
        f"The true slope is {slope:.3f}. "
        "The estimates have mean {mean:.3f} and standard deviation {sd:.3f}. The classical "
        "standard error averages {classical_se:.3f}, and its 95% intervals cover {classical:.1%} "
        "(theory {theory:.1%}). The robust one averages {robust_se:.3f} and covers {robust:.1%}.",
        {
            "mean": slopes.mean(),
            "sd": slopes.std(ddof=1),
            "classical_se": classical_se.mean(),
            "classical": classical,
            "theory": 2 * ndtr(t_critical(0.05, np.inf) / np.sqrt(sigma2)) - 1,
            "robust_se": robust_se.mean(),
            "robust": robust,
        },
    )
