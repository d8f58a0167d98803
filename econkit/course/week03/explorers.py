"""The explorers of week 3: OLS in matrix form and its sampling distribution."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb

from econkit.algebra import Array, chi2_critical, least_squares, normal_density
from econkit.course.shared.designs import correlated_design, with_constant
from econkit.course.shared.examples import EXAMPLE_BETA, EXAMPLE_SIGMA2, example_design
from econkit.course.shared.lettering import clear_places, write
from econkit.course.shared.panels import (
    EXAMPLE_VARIANCE,
    estimates_and_theory,
    slopes_panel,
    zero_line,
)
from econkit.course.shared.samples import normal_errors
from econkit.course.shared.scenes import TILT, bare, floor, view
from econkit.course.shared.statistics import skewness
from econkit.simulation import Population
from econkit.teach import (
    DATA,
    ESTIMATE,
    INK,
    REPLICATIONS,
    RIVAL,
    TRUE_VALUE,
    TRUTH,
    Caption,
    EconkitError,
    Menu,
    Panel,
    Slider,
    area,
    correlation,
    dots,
    ellipse,
    error_variance,
    explorer,
    line,
    sample_size,
    segments,
    straight_lines,
    trace,
)

REACH = np.array([34.0, 2.3])  # how far the intercept's and the slope's axes run from β


@explorer(
    controls={
        "intercept": Slider("intercept b₀", -0.5, 2.0, 0.1),
        "slope": Slider("slope b₁", 0.0, 1.5, 0.1),
        "turn": Slider("turn the view", -60, 60, 5),
    },
    panels=[
        Panel(
            "Three observations as three points",
            xlabel="x",
            xlim=(-0.3, 2.3),
            ylabel="y",
            ylim=(-1, 5.6),
            legend={"data": dots(INK, 7, 1), "your line": line(ESTIMATE), "misses": line(RIVAL)},
        ),
        Panel(
            "The same observations as one point",
            xlabel="",
            xlim=(-4.9, 4.9),
            ylim=(-1.9, 3.3),
            legend={
                "plane of every Xb": line(DATA, width=0.6),
                "your Xb": line(ESTIMATE),
                "y − Xb": line(RIVAL),
            },
            backdrop=bare,
            width=1.6,
        ),
    ],
    resample=False,
)
def projection(
    axes: list[Axes], seed: int, intercept: float = 2.0, slope: float = 1.3, turn: int = -20
) -> Caption:
    """Choosing a line is choosing a point of a plane, and OLS chooses the one nearest to y."""
    x, y = np.array([0.0, 1.0, 2.0]), np.array([0.0, 4.0, 2.0])
    X = with_constant(x)
    fitted = X @ np.array([intercept, slope])
    miss = y - fitted
    columns = np.column_stack([X, y])
    cosines = miss @ columns / np.linalg.norm(miss) / np.linalg.norm(columns, axis=0)
    angles = np.degrees(np.arccos(cosines.clip(-1, 1)))  # at b = 0, rounding can pass 1

    points, space = axes
    segments(points, x, y, x, fitted, line(RIVAL))
    straight_lines(points, [intercept, slope], line(ESTIMATE))
    trace(points, x, y, dots(INK, size=7, alpha=1))

    # A rotation keeps every length and angle. This one lays the columns of X on the floor.
    Q, R = np.linalg.qr(columns)
    rotation, middle = Q * np.sign(R.diagonal()), np.array([2.5, 0.5, 0])
    floor(space, np.arange(-3.5, 4), np.arange(-2.0, 3), turn)
    vectors = np.array([np.zeros(3), *X.T, fitted, y])
    origin, ones, regressor, yours, data = view(vectors @ rotation - middle, turn)[:, :2]
    trace(space, [yours[0], data[0]], [yours[1], data[1]], line(RIVAL))
    tips, colours = np.array([ones, regressor, yours, data]), [DATA, DATA, ESTIMATE, INK]
    for tip, colour in zip(tips, colours, strict=True):
        trace(space, [origin[0], tip[0]], [origin[1], tip[1]], line(colour))
        trace(space, tip[0], tip[1], dots(colour, size=7, alpha=1))
    names, lines = ["ones", "x", "Xb", "y"], [(yours, data), *((origin, tip) for tip in tips)]
    beside = clear_places(names, tips, np.array(lines), letter=0.31)  # a phone's size
    write(space, names, beside, "middle", colours, bold=True)

    return Caption(
        "The miss y − Xb has a squared length of SSR = {ssr:.2f}. It makes an angle of "
        "{angle_y:.0f}° with y, of {angle_ones:.0f}° with the column of ones, and of "
        "{angle_x:.0f}° with the column x.",
        {"ssr": miss @ miss, "angle_ones": angles[0], "angle_x": angles[1], "angle_y": angles[2]},
    )


def bell(ax: Axes, variance: Array, turn: float) -> None:
    """A bivariate normal density about the origin, scaled to a fixed height and lit from one side.

    Its mesh follows its own contours, so that it stays smooth however narrow it is.
    """
    radius, angle = np.meshgrid(np.linspace(0, 3.3, 15), np.linspace(0, 2 * np.pi, 25))
    spreads, directions = np.linalg.eigh(variance)
    circles = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)
    ground = circles * np.sqrt(spreads) @ directions.T
    mesh = view(np.dstack([ground, 1.2 * normal_density(radius) / normal_density(0)]), turn)
    tiles = np.stack([mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]], axis=2)
    tiles = tiles.reshape(-1, 4, 3)
    tiles = tiles[np.argsort(tiles[..., 2].sum(axis=1))]  # nearer tiles are painted over the rest

    normals = np.cross(tiles[:, 2] - tiles[:, 0], tiles[:, 3] - tiles[:, 1])
    light = abs(normals @ [-0.55, 0.35, 0.76]) / np.linalg.norm(normals, axis=1)
    height = tiles[..., 1:].mean(axis=1) @ [np.cos(TILT), np.sin(TILT)]
    strength = 0.45 + 0.4 * np.sqrt(height / 1.2) - 0.4 * light
    colours = 1 - np.outer(strength, 1 - np.array(to_rgb(TRUTH)))
    outlines: Any = tiles[..., :2]  # an array is quicker than the list that matplotlib asks for
    surface = PolyCollection(
        outlines, facecolors=colours, edgecolors=TRUTH, linewidths=0.3, zorder=3
    )
    ax.add_collection(surface, autolim=False)


@explorer(
    controls={
        "T": sample_size(5, 20, 5),
        "sigma2": EXAMPLE_VARIANCE,
        "x_mean": Slider("mean of x", -13.4, 13.4, 1.34),
        "turn": Slider("turn the view", -45, 90, 5),
    },
    panels=[
        Panel(
            "The joint density of intercept and slope",
            xlabel="",
            xlim=(-1.55, 1.55),
            ylim=(-0.68, 1.17),
            backdrop=bare,
            width=1.25,
        ),
        Panel(
            "Its contours, seen from above",
            xlabel=r"intercept $\hat\beta_0$",
            xlim=(EXAMPLE_BETA[0] - REACH[0], EXAMPLE_BETA[0] + REACH[0]),
            ylabel=r"slope $\hat\beta_1$",
            ylim=(EXAMPLE_BETA[1] - REACH[1], EXAMPLE_BETA[1] + REACH[1]),
            legend={"hold 20, 50, 80, 95%": line(TRUTH, width=1.3), "estimates": dots(ESTIMATE)},
        ),
    ],
)
def joint_density(
    axes: list[Axes],
    seed: int,
    T: int = 5,
    sigma2: float = EXAMPLE_SIGMA2,
    x_mean: float = 13.4,
    turn: int = 35,
) -> Caption:
    """The intercept and the slope are jointly normal, and their errors are related."""
    X = example_design(T, x_mean)
    u = normal_errors(T, sigma2, seed)
    fits = least_squares(X, X @ EXAMPLE_BETA + u)
    variance = sigma2 * fits.xtx_inverse

    surface, contours = axes
    floor(surface, np.linspace(-1, 1, 5), np.linspace(-1, 1, 5), turn)
    bell(surface, variance / np.outer(REACH, REACH), turn)
    near_side = -1.3 if turn >= 0 else 1.3
    places = view([(0, -1.32, 0), (near_side, 0, 0)], turn)[:, :2]
    write(surface, ["intercept", "slope"], places, "top")
    trace(
        contours, fits.params[:150, 0], fits.params[:150, 1], dots(ESTIMATE, size=2.5, alpha=0.55)
    )
    radii = np.sqrt(chi2_critical(1 - np.array([0.2, 0.5, 0.8, 0.95]), 2))
    ellipse(contours, EXAMPLE_BETA, variance, radii, line(TRUTH, width=1.3))

    return Caption(
        "The variance matrix σ²(X′X)⁻¹ is [[{intercept_variance:#.4g}, {covariance:#.3g}], "
        "[{covariance:#.3g}, {slope_variance:#.2g}]], so the two estimates have a correlation of "
        f"{{correlation:.2f}}. Over {REPLICATIONS:,} samples, 150 of which are drawn, their "
        "correlation is {simulated_correlation:.2f}.",
        {
            "intercept_variance": variance[0, 0],
            "covariance": variance[0, 1].round(12),  # exactly 0 when the mean of x is 0
            "slope_variance": variance[1, 1],
            "correlation": variance[0, 1] / np.sqrt(variance.diagonal().prod()),
            "simulated_correlation": np.corrcoef(fits.params.T).flat[1],
        },
    )


RIVALS = ["end points", "two group means", "every other point"]


def rival_weights(X: Array, rival: str) -> Array:
    """The D of a rival β̃ = Dy. It is (Z′X)⁻¹Z′ for some Z, so DX = I and β̃ is unbiased."""
    x, row = X[:, 1], np.arange(len(X))
    Z = {
        "end points": X * np.isin(row, row[[0, -1]])[:, None],
        "two group means": with_constant(np.sign(x - np.median(x))),
        "every other point": X * (row % 2)[:, None],
    }[rival]
    return np.asarray(np.linalg.solve(Z.T @ X, Z.T), dtype=float)


@explorer(
    controls={
        "rival": Menu("rival", RIVALS),
        "share": Slider("rival's share λ", -1.0, 1.0, 0.1),
        "T": sample_size(8, 40, 2),
        "sigma2": error_variance(high=3.0),
    },
    panels=[
        Panel(
            "The weight of each y in the slope",
            xlabel="x",
            xlim=(-1.1, 1.1),
            ylabel="weight",
            ylim=(-0.75, 0.75),
            legend={"OLS": dots(ESTIMATE, 5, 1), "blend": dots(RIVAL, 5, 1, marker="D")},
            backdrop=zero_line,
        ),
        Panel(
            "Estimates, in ellipses that hold 95%",
            xlabel="intercept",
            xlim=(-3.5, 5.5),
            ylabel="slope",
            ylim=(-3.5, 5.5),
            legend={
                "OLS": line(ESTIMATE),
                "blend": line(RIVAL, dashed=True),
                "true β": dots(TRUTH, 8, 1),
            },
        ),
    ],
)
def gauss_markov(
    axes: list[Axes],
    seed: int,
    rival: str = "end points",
    share: float = 1.0,
    T: int = 12,
    sigma2: float = 2.0,
) -> Caption:
    """OLS beside a blend of itself and another linear unbiased estimator."""
    beta, x = np.ones(2), np.linspace(-1, 1, T)
    X = with_constant(x)
    y = X @ beta + normal_errors(T, sigma2, seed)
    A = least_squares(X, np.eye(T)).params.T  # regressing the columns of I gives (X′X)⁻¹X′
    D = (1 - share) * A + share * rival_weights(X, rival)
    ols, blend = y @ A.T, y @ D.T
    ols_variance, blend_variance = sigma2 * A @ A.T, sigma2 * D @ D.T

    weights, cloud = axes
    segments(weights, x, A[1], x, D[1], line(DATA, width=0.8))
    trace(weights, x, D[1], dots(RIVAL, size=6, alpha=1, marker="D"))
    trace(weights, x, A[1], dots(ESTIMATE, size=5, alpha=1))
    radius = np.sqrt(chi2_critical(0.05, 2))
    trace(cloud, blend[:150, 0], blend[:150, 1], dots(RIVAL, size=2.5, alpha=0.5))
    trace(cloud, ols[:150, 0], ols[:150, 1], dots(ESTIMATE, size=2.5, alpha=0.5))
    ellipse(cloud, beta, ols_variance, radius, line(ESTIMATE))
    ellipse(cloud, beta, blend_variance, radius, line(RIVAL, dashed=True))
    trace(cloud, beta[0], beta[1], dots(TRUTH, size=8, alpha=1))

    return Caption(
        f"The true slope is 1. Over {REPLICATIONS:,} samples, the OLS slope has mean "
        "{ols_mean:.2f} and variance {ols_variance:#.3g}, and the blend's has mean "
        "{blend_mean:.2f} and variance {blend_variance:#.3g}. In theory the variances are "
        "{ols_theory:#.4g} for OLS and {blend_theory:#.4g} for the blend.",
        {
            "ols_mean": ols[:, 1].mean(),
            "ols_variance": ols[:, 1].var(ddof=1),
            "ols_theory": ols_variance[1, 1],
            "blend_mean": blend[:, 1].mean(),
            "blend_variance": blend[:, 1].var(ddof=1),
            "blend_theory": blend_variance[1, 1],
        },
    )


VERDICTS = {
    "nothing": "All three results hold.",
    "CA1: y curves with x₁": "The mean is wrong; the variance formula and the normal shape hold.",
    "CA2: x₁ moves with u": "The mean is wrong, and the other two results are no longer exact.",
    "CA3: x₂ equals x₁": "",
    "CA4: E[u] rises with x₁": "The mean is wrong; the variance formula and the normal shape hold.",
    "CA4: E[u] is 2 in every row": "All three hold for the slope. Only the intercept is biased.",
    "CA5: unequal variances": "The variance formula is wrong; the mean and the normal shape hold.",
    "CA5: correlated errors": "The variance formula is wrong; the mean and the normal shape hold.",
    "CA6: skewed errors": "The shape is not normal; the mean and the variance formula hold.",
}


def broken_samples(X: Array, sigma2: float, broken: str, seed: int) -> tuple[Array, Array]:
    """The regressors, and y − Xβ in each replication, with one assumption broken."""
    population = Population(
        [0],
        sigma2,
        error_ar=0.8 if broken == "CA5: correlated errors" else 0,
        error_mean=2 if broken == "CA4: E[u] is 2 in every row" else 0,
    )
    x1, u = X[:, 1], population.samples(len(X), 2 * REPLICATIONS, seed).u
    match broken:
        case "CA1: y curves with x₁":
            u = u + 0.6 * (x1**2 - 1)
        case "CA2: x₁ moves with u":
            X = np.tile(X.T, (len(u), 1, 1)).mT  # column by column, as least squares reads it
            X[..., 1] += 0.4 * u / np.sqrt(sigma2)
        case "CA4: E[u] rises with x₁":
            u = u + x1
        case "CA5: unequal variances":
            sd = x1 + 1.3
            u = u * sd / np.sqrt(np.mean(sd**2))  # the average variance stays at σ²
        case "CA6: skewed errors":
            # χ²(1), rescaled. With log-normal errors, one outlier can swamp a simulated variance.
            u = (u**2 - sigma2) / np.sqrt(2 * sigma2)
    return X, u


@explorer(
    controls={
        "broken": Menu("break", list(VERDICTS)),
        "T": sample_size(10, 60, 5),
        "sigma2": error_variance(high=4.0),
        "rho": correlation(-0.8, 0.8, 0.1),
    },
    panels=[
        Panel(
            "The errors of 12 samples",
            xlabel="x₁",
            xlim=(-2.4, 4.4),
            ylabel="y − Xβ",
            ylim=(-11, 13),
            legend={
                "one sample": line(ESTIMATE, width=1.2),
                "the others": dots(),
                "mean": line(RIVAL),
            },
            backdrop=zero_line,
        ),
        slopes_panel(
            2 * REPLICATIONS,
            xlim=(-2.5, 5),
            legend={
                "theory under CA1–6": line(TRUTH),
                "true slope": TRUE_VALUE,
                "estimates": area(ESTIMATE),
            },
            width=1.15,
        ),
    ],
)
def assumptions(
    axes: list[Axes],
    seed: int,
    broken: str = "nothing",
    T: int = 15,
    sigma2: float = 3.0,
    rho: float = 0.0,
) -> Caption:
    """Break one classical assumption, and see which result goes with it."""
    if broken == "CA3: x₂ equals x₁":
        raise EconkitError(
            "Two columns of X are the same, so X′X has no inverse. The data cannot tell β₁ from "
            "β₂, and there is no estimate to have a mean, a variance or a shape."
        )
    # x₁ rises from row to row and has a long right tail, as incomes do. A few rows then carry
    # much of the weight, so that whatever is wrong with their errors shows in the slope.
    design = correlated_design(-np.log1p(-(np.arange(T) + 0.5) / T), rho)
    X, u = broken_samples(design, sigma2, broken, seed)
    slopes = least_squares(X, X @ np.ones(3) + u).params[:, 1]
    theory = sigma2 * least_squares(design, u[0]).xtx_inverse[1, 1]

    errors, estimates = axes
    x1 = np.broadcast_to(X[..., 1], u.shape)
    trace(errors, x1[1:12].ravel(), u[1:12].ravel(), dots(size=3, alpha=0.45))
    trace(errors, design[:, 1], u.mean(axis=0), line(RIVAL))
    order = np.argsort(x1[0])
    trace(
        errors,
        x1[0, order],
        u[0, order],
        line(ESTIMATE, width=1.2) | {"marker": "o", "markersize": 3},
    )
    estimates_and_theory(estimates, slopes, 1, np.sqrt(theory), truth=1)

    return Caption(
        "The slopes have mean {mean:.2f}, variance {variance:#.3g} and skewness {skewness:.1f}. "
        "Under CA1–6 these would be 1, {theory_variance:#.3g} and 0. " + VERDICTS[broken],
        {
            "mean": slopes.mean(),
            "variance": slopes.var(ddof=1),
            "skewness": skewness(slopes),
            "theory_variance": theory,
        },
    )
