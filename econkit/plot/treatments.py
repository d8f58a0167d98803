"""The usual figures of an event study and of a regression discontinuity."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from econkit.algebra import least_squares
from econkit.arguments import require_kind, whole_number
from econkit.errors import EconkitError
from econkit.keywords import explains_keywords
from econkit.models.event_study import EventStudyFit
from econkit.models.rd import LINES, FuzzyFit, RDFit
from econkit.plot.axes import styled_axes
from econkit.plot.marks import legend, segments
from econkit.plot.style import DATA, ESTIMATE, Style, dots, line

BOUNDARY = line(DATA, width=0.8, dashed=True)
REFERENCE: Style = dots(ESTIMATE, 6, 1) | {"markerfacecolor": "white", "markeredgewidth": 1.3}


@explains_keywords
def event_study(
    fit: EventStudyFit,
    alpha: float = 0.05,
    ax: Axes | None = None,
    *,
    labels: Mapping[str, str] | None = None,
) -> Axes:
    """The effects and their intervals by event time, with the reference period as a hollow dot."""
    require_kind(fit, EventStudyFit, "This plot", "the result of ek.event_study")
    effects = fit.by_event_time(alpha).drop(-1)
    times, bars, points = effects.index, line(ESTIMATE, width=1.5), dots(ESTIMATE, 6, 1)
    outcome = fit.in_words(fit.sample.outcome, labels)
    with styled_axes(ax, "periods since treatment began", f"effect on {outcome}") as ax:
        ax.axhline(0, **line(DATA, width=0.8))
        ax.axvline(-0.5, **BOUNDARY)
        segments(ax, times, effects["lower"], times, effects["upper"], bars)
        ax.plot(times, effects["estimate"], **points)
        ax.plot(-1, 0, **REFERENCE)
        ax.xaxis.set_major_locator(MaxNLocator(16, integer=True, steps=[1, 2, 5, 10]))
        interval = f"{100 * (1 - alpha):g}% interval"
        legend(ax, {"estimate": points, interval: bars, "reference period": REFERENCE})
    return ax


@explains_keywords
def rd(
    fit: RDFit,
    bins: int = 10,
    first_stage: bool = False,
    ax: Axes | None = None,
    *,
    labels: Mapping[str, str] | None = None,
) -> Axes:
    """The mean outcome in `bins` equal bins on each side of the cutoff, and the two fitted lines.

    Any controls are held at their means. After a fuzzy design, first_stage=True draws the
    treatment in place of the outcome.
    """
    require_kind(fit, RDFit, "This plot", "the result of ek.rd")
    bins, window, sample = whole_number("bins", bins, 1, 1000), fit.window, fit.lines
    if first_stage and not isinstance(fit, FuzzyFit):
        raise EconkitError('A sharp design has no first stage. Give ek.rd a treatment="d".')
    name, y = (fit.names[0], fit.sample.X[:, 0]) if first_stage else (sample.outcome, sample.y)
    beta, controls = least_squares(sample.X, y, sample.weights).params, sample.X[:, len(LINES) :]
    jump, intercept, slope, slope_change = beta[: len(LINES)]
    from_controls = controls @ beta[len(LINES) :]
    y, intercept = y - from_controls + from_controls.mean(), intercept + from_controls.mean()

    above, x = sample.X[:, 0] == 1, sample.X[:, 2]
    sides = (~above, intercept, slope), (above, intercept + jump, slope + slope_change)
    label = fit.in_words(name, labels) + ", given the controls" * bool(controls.size)
    with styled_axes(ax, fit.in_words(window.score, labels), label) as ax:
        ax.axvline(window.cutoff, **BOUNDARY)
        for side, height, gradient in sides:
            ends = np.array([min(x[side].min(), 0), max(x[side].max(), 0)])
            count, x_sum, y_sum = (
                np.histogram(x[side], bins, tuple(ends), weights=values)[0]
                for values in (None, x[side], y[side])
            )
            x_mean, y_mean = (total[count > 0] / count[count > 0] for total in (x_sum, y_sum))
            ax.plot(window.cutoff + x_mean, y_mean, **dots(DATA, 5, 0.9))
            ax.plot(window.cutoff + ends, height + gradient * ends, **line(ESTIMATE))
        fitted = f"fitted lines, with a jump of {jump:.3g}".replace("-", "−")
        legend(ax, {"mean in a bin": dots(DATA, 5, 0.9), fitted: line(ESTIMATE)})
    return ax
