"""The explorers of week 15: experiments and discontinuities."""

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import Array, least_squares
from econkit.course.shared.designs import with_constant
from econkit.course.shared.draws import normals, uniforms
from econkit.course.shared.panels import estimates_and_theory
from econkit.course.shared.statistics import share_covered, slope_t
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
    band,
    dots,
    error_variance,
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

SHUFFLES = 1000
SAMPLES = 400
TYPES = {"compliers": TRUTH, "always": EXTRA, "never": DATA, "defiers": INK}


def _gap(values: Array) -> Array:
    """The mean of the even rows minus that of the odd rows. The even rows win the lottery."""
    return np.asarray(values[::2].mean(axis=0) - values[1::2].mean(axis=0))


def _name_the_groups(ax: Axes) -> None:
    ax.set_xticks([0, 1], ["untreated", "treated"])


@explorer(
    controls={
        "T": sample_size(20, 160, 10),
        "sigma2": error_variance(0.5, 2.0, 0.25),
        "effect": Slider("true effect τ", 0.0, 1.5, 0.1),
    },
    panels=[
        Panel(
            "One experiment",
            xlabel="",
            xlim=(-0.6, 1.6),
            ylabel="y",
            ylim=(-5, 6),
            legend={"people": dots(), "group mean": line(ESTIMATE), "true mean": TRUE_VALUE},
            backdrop=_name_the_groups,
        ),
        Panel(
            f"The gaps from {SHUFFLES:,} shuffles",
            xlabel="treated mean − untreated mean",
            xlim=(-3, 3),
            legend={
                "shuffled": area(DATA),
                "theory": line(TRUTH),
                "actual gap": line(ESTIMATE),
                "its mirror": line(ESTIMATE, width=1, dashed=True),
            },
        ),
    ],
)
def randomisation(
    axes: list[Axes], seed: int, T: int = 40, sigma2: float = 1.0, effect: float = 0.0
) -> Caption:
    """An experiment's gap, among the gaps that shuffling its labels gives."""
    errors, jitter, lottery = np.random.default_rng(seed).spawn(3)
    treated = np.arange(T) % 2 == 0
    y = effect * treated + np.sqrt(sigma2) * errors.normal(size=T)
    gap = float(_gap(y))
    shuffled = _gap(lottery.permuted(np.tile(y, (SHUFFLES, 1)), axis=1).T)
    sd = y.std(ddof=1) * np.sqrt(4 / T)

    sample, gaps = axes
    groups, means = np.array([0, 1]), [y[~treated].mean(), y[treated].mean()]
    trace(sample, treated + jitter.uniform(-0.25, 0.25, T), y, dots(size=3.6))
    segments(sample, groups - 0.35, means, groups + 0.35, means, line(ESTIMATE, width=2.6))
    segments(sample, groups - 0.5, effect * groups, groups + 0.5, effect * groups, TRUE_VALUE)
    histogram(gaps, shuffled, area(DATA))
    normal_curve(gaps, 0, sd, line(TRUTH, width=1.6))
    vertical_line(gaps, gap, line(ESTIMATE))
    vertical_line(gaps, -gap, line(ESTIMATE, width=1, dashed=True))

    extreme = int(np.sum(abs(shuffled) >= abs(gap)))
    return Caption(
        "The actual gap is {gap:.2f}. The shuffled gaps have mean {mean:.2f} and standard "
        "deviation {sd:.2f}, where theory says {theory_sd:.2f}. The number of shuffles with a gap "
        "at least as far from zero is {extreme:,.0f}, so p = {p:.3f}.",
        {
            "gap": gap,
            "mean": shuffled.mean(),
            "sd": shuffled.std(ddof=1),
            "theory_sd": sd,
            "extreme": extreme,
            "p": (extreme + 1) / (SHUFFLES + 1),
        },
    )


@explorer(
    controls={
        "T": sample_size(200, 600, 50),
        "sigma2": error_variance(0.25, 2.0, 0.25),
        "share": Slider("share of compliers", 0.4, 0.9, 0.1),
        "others": Slider("effect on the others", -1.0, 3.0, 0.5),
        "defiers": Slider("share of defiers", 0.0, 0.1, 0.05),
    },
    panels=[
        Panel(
            "The population, by type",
            xlabel="share of the population",
            xlim=(0, 1),
            ylabel="effect of the treatment",
            ylim=(-1.3, 3.3),
            legend={name: area(colour) for name, colour in TYPES.items()},
        ),
        Panel(
            f"The estimates from {SAMPLES} experiments",
            xlabel="estimate",
            xlim=(-1, 3),
            legend={
                "Wald": area(ESTIMATE),
                "ITT": outline(RIVAL),
                "compliers' effect": TRUE_VALUE,
                "ATE": line(TRUTH),
            },
        ),
    ],
)
def compliers(
    axes: list[Axes],
    seed: int,
    T: int = 400,
    sigma2: float = 1.0,
    share: float = 0.5,
    others: float = 1.0,
    defiers: float = 0.0,
) -> Caption:
    """Whose effect an experiment finds when not everyone does as the lottery says."""
    rest = max(1 - share - defiers, 0) / 2
    shares, effects = np.array([share, rest, rest, defiers]), np.array([1, others, others, others])
    edges = np.append(0, shares.cumsum())
    place, errors = uniforms(seed, T, SAMPLES, spawn=(0,)), normals(seed, T, SAMPLES, spawn=(1,))
    # A person's place from 0 to 1 gives the type, in the order of TYPES.
    complier, defier = place <= edges[1], place > edges[3]
    always = ~complier & (place <= edges[2])
    offered = (np.arange(T) % 2 == 0)[:, None]
    treated = always | (complier & offered) | (defier & ~offered)
    y = (treated & complier) + others * (treated & ~complier) + np.sqrt(sigma2) * errors
    itt, first_stage = _gap(y), _gap(treated)
    wald = itt[first_stage != 0] / first_stage[first_stage != 0]
    ate = float(shares @ effects)

    population, estimates = axes
    for j, colour in enumerate(TYPES.values()):
        if shares[j] > 1e-9:
            band(population, edges[j : j + 2], 0, effects[j], area(colour))
            trace(population, edges[j : j + 2], [effects[j]] * 2, line(colour))
    histogram(estimates, wald, area(ESTIMATE))
    histogram(estimates, itt, outline(RIVAL))
    vertical_line(estimates, ate, line(TRUTH))
    vertical_line(estimates, 1, TRUE_VALUE)

    low, median, high = np.quantile(wald, [0.25, 0.5, 0.75])
    return Caption(
        "The compliers' effect is 1, and the ATE is {ate:.2f}. The ITT estimates have mean "
        "{itt:.2f}, and the first stage has mean {first_stage:.2f}. The Wald estimates have "
        "median {median:.2f}, and their middle half spans {spread:.2f}.",
        {
            "ate": ate,
            "itt": itt.mean(),
            "first_stage": first_stage.mean(),
            "median": median,
            "spread": high - low,
        },
    )


def _true_mean(x: Array, curvature: float) -> Array:
    """It jumps by 1 at the cutoff, and bends in opposite ways on the two sides."""
    return np.asarray((x >= 0) + 1.5 * x - curvature * x * abs(x))


def _bias_and_sd(h: Array, T: int, sigma2: float, curvature: float) -> tuple[Array, Array]:
    """Of the estimated jump, when the T scores are spread evenly from −1 to 1."""
    return curvature * h**2 / 3, np.sqrt(16 * sigma2 / (T * h))


@explorer(
    controls={
        "T": sample_size(200, 800, 100),
        "sigma2": error_variance(0.25, 1.0, 0.25),
        "h": Slider("bandwidth h", 0.1, 1.0, 0.1),
        "curvature": Slider("curvature b", 0.0, 3.0, 0.5),
    },
    panels=[
        Panel(
            "One sample",
            xlabel="score x",
            xlim=(-1, 1),
            ylabel="y",
            ylim=(-4.3, 5.1),
            legend={"true mean": line(TRUTH), "fitted": line(ESTIMATE)},
        ),
        Panel(
            f"{SAMPLES} estimates",
            xlabel="estimated jump",
            xlim=(-1, 3),
            legend={"true jump": TRUE_VALUE, "theory": line(TRUTH)},
        ),
        Panel(
            "Errors, in theory",
            xlabel="bandwidth h",
            xlim=(0.05, 1.05),
            ylim=(-0.03, 1.1),
            legend={"bias": line(EXTRA), "sd": line(RIVAL), "RMSE": line(TRUTH)},
        ),
    ],
)
def bandwidth(
    axes: list[Axes],
    seed: int,
    T: int = 200,
    sigma2: float = 0.5,
    h: float = 0.6,
    curvature: float = 3.0,
) -> Caption:
    """Bias against variance, as a discontinuity's window widens."""
    x = (2 * np.arange(T) + 1) / T - 1
    errors = np.sqrt(sigma2) * normals(seed, SAMPLES, T)
    y, near, above = _true_mean(x, curvature) + errors, abs(x) <= h, x >= 0
    fit = least_squares(with_constant(above, x, above * x)[near], y[:, near])
    jumps = fit.params[:, 1]
    bias, sd = map(float, _bias_and_sd(np.array(h), T, sigma2, curvature))

    sample, estimates, theory = axes
    trace(sample, x[~near], y[0, ~near], dots(size=2.2, alpha=0.2))
    trace(sample, x[near], y[0, near], dots(size=2.2, alpha=0.6))
    height, jump, slope, change = fit.params[0]
    ends = [height - slope * h, height + jump + (slope + change) * h]
    segments(sample, 0, [height, height + jump], [-h, h], ends, line(ESTIMATE, width=2.6))
    for side in (np.linspace(-1, -1e-9, 30), np.linspace(0, 1, 30)):
        trace(sample, side, _true_mean(side, curvature), line(TRUTH, width=1.6))
    estimates_and_theory(estimates, jumps, 1 + bias, sd, truth=1)
    widths = np.linspace(0.1, 1, 46)
    biases, sds = _bias_and_sd(widths, T, sigma2, curvature)
    trace(theory, widths, np.hypot(biases, sds), line(TRUTH, width=3))
    trace(theory, widths, biases, line(EXTRA, width=1.4))
    trace(theory, widths, sds, line(RIVAL, width=1.4))
    trace(theory, h, np.hypot(bias, sd), dots(INK, size=7))

    return Caption(
        "The true jump is 1, and the window holds {rows:.0f} rows. The estimates have mean "
        "{mean:.2f} and standard deviation {sd:.2f}, and their 95% intervals hold the truth in "
        "{coverage:.1%} of samples. Theory gives a bias of {bias:.2f} and an RMSE of {rmse:.3f}.",
        {
            "rows": near.sum(),
            "mean": jumps.mean(),
            "sd": jumps.std(ddof=1),
            "coverage": share_covered(slope_t(fit, 1), fit.df_resid),
            "bias": bias,
            "rmse": np.hypot(bias, sd),
        },
    )
