"""The explorers of week 12: differences in differences."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import Array, f_critical, t_critical, t_density
from econkit.course.shared.draws import normals
from econkit.course.shared.panels import mark_five_per_cent, zero_line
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
    outline,
    segments,
    trace,
    vertical_line,
)

STUDIES = 400  # fewer than usual, because each one is a whole panel
P = 8
PERIODS = np.arange(1, P + 1)
EVENT_TIMES = np.arange(-4, 4)
REFERENCE = 3  # the place of event time −1, which is also the number of leads
MOST_UNITS = 100
EARLY_START = 2


def _event_axis(ax: Axes) -> None:
    ax.set_xticks(EVENT_TIMES)
    ax.axvline(-0.5, **line(DATA, width=0.8, dashed=True))
    ax.axhline(0, **TRUE_VALUE)


def _period_axis(ax: Axes) -> None:
    ax.set_xticks(PERIODS)
    zero_line(ax)


def _test_axis(ax: Axes) -> None:
    ax.set_xticks([0, 1], ["clustered", "pooled"])
    mark_five_per_cent(ax)


def drifting_outcomes(seed: int, N: int, sigma2: float, rho: float, drift: Array) -> Array:
    """Y by study, group (treated first), unit and period. Each unit's errors are an AR(1).

    The effects of units and periods are left out, since every estimate would remove them.
    """
    variance = sigma2 * rho ** abs(PERIODS[:, None] - PERIODS)
    draws = normals(seed, STUDIES, 2, MOST_UNITS // 2, P)[:, :, : N // 2]
    Y: Array = draws @ np.linalg.cholesky(variance).T
    Y[:, 0] += drift
    return Y


def gaps_and_variance(Y: Array) -> tuple[Array, Array]:
    """Each study's gap between the groups in each period, and the variance matrix of the gaps."""
    n = Y.shape[2]
    means = np.ones(n) @ Y / n
    squares = Y.mT @ Y - n * means[..., None] * means[..., None, :]
    return means[:, 0] - means[:, 1], squares.sum(axis=1) / (n * (n - 1))


@explorer(
    controls={
        "N": Slider("units N", 20, MOST_UNITS, 10),
        "sigma2": error_variance(0.25, 2.0, 0.25),
        "rho": Slider("serial correlation ρ", 0.0, 0.9, 0.1),
        "drift": Slider("drift d", -0.3, 0.3, 0.05),
        "begins": Menu("the drift begins", ["before the policy", "with the policy"]),
    },
    panels=[
        Panel(
            "One study of a policy that does nothing",
            xlabel="event time",
            xlim=(-4.5, 3.5),
            ylabel="coefficient",
            ylim=(-4, 4),
            legend={
                "true effect": TRUE_VALUE,
                "drift": line(TRUTH),
                "estimate and 95% interval": dots(ESTIMATE, alpha=1),
            },
            backdrop=_event_axis,
        ),
        Panel(
            f"The two-way estimates from {STUDIES} studies",
            xlabel=r"$\hat\tau$",
            xlim=(-3, 3),
            legend={
                "true effect": TRUE_VALUE,
                "all": area(ESTIMATE),
                "those that pass the test": outline(RIVAL),
            },
        ),
    ],
)
def pre_trends(
    axes: list[Axes],
    seed: int,
    N: int = 40,
    sigma2: float = 1.0,
    rho: float = 0.0,
    drift: float = 0.0,
    begins: str = "before the policy",
) -> Caption:
    """An event study when the treated drift away from the controls."""
    steps = EVENT_TIMES + 1.0
    path: Array = drift * (steps if begins == "before the policy" else np.maximum(steps, 0))
    gaps, V = gaps_and_variance(drifting_outcomes(seed, N, sigma2, rho, path))

    # Every estimate is a weighted sum of the gaps.
    from_reference = np.eye(P) - np.eye(P)[REFERENCE]
    after_less_before = np.where(EVENT_TIMES >= 0, 2 / P, -2 / P)
    events, V_events = gaps @ from_reference.T, from_reference @ V @ from_reference.T
    two_way = gaps @ after_less_before
    t = two_way / np.sqrt(after_less_before @ V @ after_less_before)

    # Hotelling's F test of the q leads, which is exact here.
    q, df = REFERENCE, N - 2
    leads = events[:, :q, None]
    wald = (leads.mT @ np.linalg.solve(V_events[:, :q, :q], leads)).ravel()
    passes = wald * (df - q + 1) / (df * q) <= f_critical(0.05, q, df - q + 1)

    study, estimates = axes
    margin = t_critical(0.05, df) * np.sqrt(np.diag(V_events[-1]))
    trace(study, EVENT_TIMES, path, line(TRUTH, width=1.6))
    lower, upper = events[-1] - margin, events[-1] + margin
    segments(study, EVENT_TIMES, lower, EVENT_TIMES, upper, line(ESTIMATE, width=1.5))
    trace(study, EVENT_TIMES, events[-1], dots(ESTIMATE, size=6, alpha=1))
    histogram(estimates, two_way, area(ESTIMATE), bin_width=0.1)
    if passes.sum() >= 20:  # fewer make no histogram
        histogram(estimates, two_way[passes], outline(RIVAL), bin_width=0.1)
    vertical_line(estimates, 0, TRUE_VALUE)

    return Caption(
        "The true effect is 0, and any drift begins {begins}. The two-way estimates have mean "
        "{mean:.2f}, where theory says {theory:.2f}, and {significant:.0%} of them are significant "
        "at 5%. The test of the leads rejects in {caught:.0%} of studies.",
        {
            "mean": two_way.mean(),
            "theory": path @ after_less_before,
            "significant": 1 - share_covered(t, df),
            "caught": 1 - passes.mean(),
        },
    )


def rival_t_statistics(treated: Array, controls: Array, periods: int) -> tuple[Array, Array]:
    """The clustered and the pooled t statistic, from each unit's change. A row is a study."""
    N1, N0 = treated.shape[-1], controls.shape[-1]
    N, T = N1 + N0, (N1 + N0) * periods
    S1, S0 = N1 * treated.var(axis=-1), N0 * controls.var(axis=-1)
    c = N / (N - 1) * (T - 1) / (T - periods - 1)
    estimate = treated.mean(axis=-1) - controls.mean(axis=-1)
    clustered = c * (S1 / N1**2 + S0 / N0**2)
    pooled = (S1 + S0) / (N - 2) * (1 / N1 + 1 / N0)
    return estimate / np.sqrt(clustered), estimate / np.sqrt(pooled)


@explorer(
    controls={
        "treated": Slider("treated units N₁", 1, 25, 1),
        "controls": Slider("control units N₀", 5, MOST_UNITS, 5),
        "noise": Slider("variance, treated ÷ controls", 0.25, 4.0, 0.25),
    },
    panels=[
        Panel(
            f"t statistics from {REPLICATIONS:,} studies",
            xlabel="estimate / standard error",
            xlim=(-12, 12),
            legend={
                "clustered": area(ESTIMATE),
                "pooled": outline(RIVAL),
                "t density": line(TRUTH),
            },
        ),
        Panel(
            "False rejections",
            xlabel="",
            xlim=(-0.5, 1.5),
            ylabel="% of studies",
            ylim=(-4, 103),
            backdrop=_test_axis,
            width=0.45,
        ),
    ],
)
def few_treated(
    axes: list[Axes], seed: int, treated: int = 25, controls: int = 25, noise: float = 1.0
) -> Caption:
    """How often a 5% test finds an effect that is not there, when few units are treated."""
    draws, N = normals(seed, 2, REPLICATIONS, MOST_UNITS), treated + controls
    changes = np.sqrt(noise) * draws[0, :, :treated], draws[1, :, :controls]
    clustered, pooled = rival_t_statistics(*changes, periods=6)
    rates = 1 - share_covered(clustered, N - 1), 1 - share_covered(pooled, N - 2)

    statistics, tests = axes
    histogram(statistics, clustered, area(ESTIMATE), bin_width=0.5)
    histogram(statistics, pooled, outline(RIVAL), bin_width=0.5)
    curve(statistics, lambda t: t_density(t, N - 1), line(TRUTH, width=1.6))
    for place, colour in enumerate([ESTIMATE, RIVAL]):
        segments(tests, place, 5, place, 100 * rates[place], line(colour, width=2.5))
        trace(tests, place, 100 * rates[place], dots(colour, size=9, alpha=1))

    return Caption(
        "The policy does nothing, so a 5% test should reject in 5% of studies. With {N} clusters, "
        "{treated} of them treated, the clustered test rejects in {clustered:.1%}, and the pooled "
        "test in {pooled:.1%}.",
        {"N": N, "clustered": rates[0], "pooled": rates[1]},
    )


def two_way_weights(D: Array, shares: Array) -> Array:
    """The weight of each cohort's mean outcome, in each period, in the two-way estimate."""
    within = D - D.mean(axis=1, keepdims=True)
    weights: Array = shares[:, None] * (within - shares @ within)
    return weights / float((weights * D).sum())


def clean_effect(Y: Array, starts: Array, shares: Array) -> Array:
    """The mean of the clean comparisons, from Y by study, cohort and period."""
    effects, sizes = [], []
    for cohort, start in enumerate(starts):
        change = Y - Y[..., [start - 2]]
        for t in range(start, P + 1):
            if (waiting := shares * (starts > t)).any():
                trend = change[..., t - 1] @ waiting / waiting.sum()
                effects.append(change[..., cohort, t - 1] - trend)
                sizes.append(shares[cohort])
    return np.asarray(np.average(effects, axis=0, weights=sizes))


COHORTS = {"early": INK, "late": EXTRA, "never": DATA}
WEIGHTS = Scale((-0.22, 0.3), ticks=[-0.2, 0, 0.2])


def _weight_axes(ax: Axes) -> None:
    _period_axis(ax)
    WEIGHTS.leave_room(ax)


@explorer(
    controls={
        "N": Slider("units N", 40, 200, 20),
        "sigma2": error_variance(0.5, 4.0, 0.5),
        "growth": Slider("growth of the effect", 0.0, 1.0, 0.1),
        "never": Slider("share never treated", 0.0, 0.8, 0.1),
        "late_start": Slider("late start", 4, 7, 1),
    },
    panels=[
        Panel(
            "Means in one study",
            xlabel="period",
            xlim=(0.5, P + 0.5),
            ylabel="y",
            ylim=(0, 18),
            legend={name: line(colour) for name, colour in COHORTS.items()},
            backdrop=_period_axis,
        ),
        Panel(
            "Two-way weights",
            xlabel="period",
            xlim=(0.5, P + 0.5),
            ylabel="weight",
            ylim=WEIGHTS.limits,
            legend={name: area(COHORTS[name], alpha=1) for name in ("early", "late")},
            backdrop=_weight_axes,
            width=0.8,
        ),
        Panel(
            f"{REPLICATIONS:,} studies",
            xlabel="estimate",
            xlim=(-2, 6),
            legend={"truth": TRUE_VALUE, "two-way": area(ESTIMATE), "clean": outline(RIVAL)},
            width=1.2,
        ),
    ],
)
def staggered_adoption(
    axes: list[Axes],
    seed: int,
    N: int = 100,
    sigma2: float = 2.0,
    growth: float = 0.0,
    never: float = 0.7,
    late_start: int = 5,
) -> Caption:
    """Two-way effects and clean comparisons, when a policy's effect grows with time."""
    count = 3 if never else 2
    starts = np.array([EARLY_START, late_start, P + 1])[:count]
    shares = np.array([(1 - never) / 2, (1 - never) / 2, never])[:count]
    event_time = PERIODS - starts[:, None]
    D = 1.0 * (event_time >= 0)
    effects = D * (1 + growth * event_time)

    # Both estimators use only each cohort's mean in each period, so only those are drawn.
    noise = normals(seed, REPLICATIONS, 3, P)[:, :count] * np.sqrt(sigma2 / (N * shares[:, None]))
    Y = np.array([[7], [4.5], [2]])[:count] + 0.25 * PERIODS + effects + noise
    weights = two_way_weights(D, shares)
    two_way, clean = (Y * weights).sum(axis=(1, 2)), clean_effect(Y, starts, shares)
    truth = effects[D == 1].mean()  # the two treated cohorts are of one size
    clean_truth = float(clean_effect(effects, starts, shares))

    means, bars, estimates = axes
    WEIGHTS.fit(bars, weights * D)
    for cohort, colour in enumerate(list(COHORTS.values())[:count]):
        on = D[cohort] == 1
        trace(means, PERIODS, Y[0, cohort], line(colour, width=1.6))
        trace(means, PERIODS[on], Y[0, cohort, on], dots(colour, size=6, alpha=1))
        for t, weight in zip(PERIODS[on], weights[cohort, on], strict=True):
            band(bars, t + 0.35 * (cohort + np.array([-1, 0])), 0, weight, area(colour, alpha=1))
    histogram(estimates, two_way, area(ESTIMATE))
    histogram(estimates, clean, outline(RIVAL))
    vertical_line(estimates, truth, TRUE_VALUE)
    if never == 0:
        vertical_line(estimates, clean_truth, line(TRUTH, width=1))

    return Caption(
        "The true mean effect in the treated rows is {truth:.2f}. The two-way estimates have mean "
        "{two_way:.2f}, where the weights say {theory:.2f}, and the negative weights add up to "
        "{negative:.2f}. The clean estimates have mean {clean:.2f}."
        + " They stop before period {late_start}, when the controls run out, and the true mean "
        "until then is {clean_truth:.2f} (the solid line)." * (never == 0),
        {
            "truth": truth,
            "two_way": two_way.mean(),
            "theory": (weights * effects).sum(),
            "negative": np.minimum(weights * D, 0).sum(),
            "clean": clean.mean(),
            "clean_truth": clean_truth,
        },
    )
