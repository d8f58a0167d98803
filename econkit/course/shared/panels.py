"""Panels that recur, their backdrops and marks, and the running example's slider."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from econkit.algebra import Array
from econkit.teach import (
    DATA,
    ESTIMATE,
    TRUE_VALUE,
    TRUTH,
    Panel,
    Style,
    area,
    error_variance,
    histogram,
    line,
    normal_curve,
    straight_lines,
    vertical_line,
)

EXAMPLE_VARIANCE = error_variance(21.24, 99.01, 7.07)  # one step lands on the example's 70.73


def slopes_panel(
    reps: int, xlim: tuple[float, float], legend: Mapping[str, Style], width: float = 1
) -> Panel:
    """For a histogram of β̂₁."""
    return Panel(
        f"The slopes from {reps:,} samples", r"$\hat\beta_1$", xlim, legend=legend, width=width
    )


def estimates_and_theory(
    ax: Axes, estimates: Array, mean: float, sd: float, truth: float | None = None
) -> None:
    """A histogram under the normal density that theory gives it, with the true value if given."""
    histogram(ax, estimates, area(ESTIMATE))
    normal_curve(ax, mean, sd, line(TRUTH))
    if truth is not None:
        vertical_line(ax, truth, TRUE_VALUE)


def fitted_and_true_lines(
    ax: Axes, fitted: ArrayLike, truth: ArrayLike, colour: str = ESTIMATE
) -> None:
    """The true line is the thinner, and on top, so that both show where they coincide."""
    straight_lines(ax, fitted, line(colour, width=2.6))
    straight_lines(ax, truth, line(TRUTH, width=1.6))


def zero_line(ax: Axes) -> None:
    """A backdrop for a panel in which the sign of y matters."""
    ax.axhline(0, **line(DATA, width=0.6))


def mark_five_per_cent(ax: Axes) -> None:
    """The backdrop of a panel of rejection rates."""
    ax.axhline(5, **line(DATA, width=0.6))
    ax.set_yticks([5, 25, 50, 75, 100])
