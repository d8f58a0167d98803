"""The marks that figures are made of, each quick enough to redraw while a slider moves."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from econkit.algebra import Array, normal_density
from econkit.plot.sketch import Mark, Word, place
from econkit.plot.style import INK, SETTINGS, Style

WORTH_A_NOTE = 0.01  # the share of a histogram's values that may lie beyond an edge unremarked


def trace(ax: Axes, x: ArrayLike, y: ArrayLike, style: Style) -> None:
    """A line through the points, or dots at them. Like `ax.plot`, but quicker."""
    points = np.column_stack([x, y])
    place(ax, Mark(points, style))
    if "transform" not in style:  # which would put the points in other units than the data's
        ax.update_datalim(points)


def curve(ax: Axes, function: Callable[[Array], ArrayLike], style: Style) -> None:
    """A function of x, across the whole width of the axes."""
    x = np.linspace(*ax.get_xlim(), 600)
    trace(ax, x, function(x), style)


def normal_curve(ax: Axes, mean: ArrayLike, sd: ArrayLike, style: Style) -> None:
    """The density of N(mean, sd²)."""
    curve(ax, lambda x: normal_density(x, mean, sd), style)


def vertical_line(ax: Axes, x: float, style: Style) -> None:
    """Like `ax.axvline`, but quicker, since it leaves the axes' limits alone."""
    place(ax, Mark([[x, 0], [x, 1]], style | {"transform": ax.get_xaxis_transform()}))


def segments(
    ax: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, style: Style
) -> None:
    """Many straight lines, each from (x0, y0) to (x1, y1), drawn as one line with gaps."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    trace(ax, np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel(), style)


def straight_lines(ax: Axes, params: ArrayLike, style: Style) -> None:
    """A line across the axes for an (intercept, slope) pair, or for each row of such pairs."""
    intercepts, slopes = np.atleast_2d(params).T
    left, right = ax.get_xlim()
    segments(ax, left, intercepts + slopes * left, right, intercepts + slopes * right, style)


def band(ax: Axes, x: ArrayLike, lower: ArrayLike, upper: ArrayLike, style: Style) -> None:
    """Fill the space between two curves."""
    x, lower, upper = np.broadcast_arrays(x, lower, upper)
    outline = np.column_stack([np.append(x, x[::-1]), np.append(upper, lower[::-1])])
    # ax.fill would spend milliseconds walking round the outline to find its limits.
    place(ax, Mark(outline, style, filled=True))
    ax.update_datalim(outline)


def histogram(ax: Axes, values: ArrayLike, style: Style, bin_width: float | None = None) -> None:
    """A histogram on the scale of a density.

    Values beyond the axes count, so the bars' area is the share in view. A note such as "27% →"
    gives the share beyond an edge, if that is more than 1%.
    """
    values = np.asarray(values)
    left, right = ax.get_xlim()
    if bin_width is None:
        lower_quartile, upper_quartile = np.quantile(values, [0.25, 0.75])
        # Freedman and Diaconis's rule, but never so narrow that a bar would vanish.
        bin_width = 2 * (upper_quartile - lower_quartile) / len(values) ** (1 / 3)
        bin_width = max(bin_width, (right - left) / 400)
    bins = max(round((right - left) / bin_width), 1)
    counts, edges = np.histogram(values, bins, range=(left, right))
    density = counts / (len(values) * np.diff(edges))
    band(ax, np.repeat(edges, 2)[1:-1], 0, np.repeat(density, 2), style)
    for side, beyond in ("left", values < left), ("right", values > right):
        if (share := beyond.mean()) > WORTH_A_NOTE:
            _note_beyond(ax, side, share, _colour_of(style))


def _note_beyond(ax: Axes, side: str, share: float, colour: Any) -> None:
    """Write a share in a top corner, below those of any earlier histograms."""
    x, words = (0.01, f"← {share:.0%}") if side == "left" else (0.99, f"{share:.0%} →")
    name = f"beyond the {side} edge"
    row = sum(child.get_label() == name for child in ax.get_children())
    font = {"size": SETTINGS["font.size"], "family": "DejaVu Sans", "weight": "bold"}
    style = font | {"ha": side, "va": "top", "color": colour, "transform": ax.transAxes}
    # Blank lines keep the notes apart, however low a small screen makes the plot.
    place(ax, Word(x, 0.97, "\n" * row + words, style | {"label": name}))


def _colour_of(style: Style) -> Any:
    """A shape's fill, or its edge if it is hollow."""
    colours = (style[part] for part in ("color", "facecolor", "edgecolor") if part in style)
    return next((colour for colour in colours if to_rgba(colour)[3]), INK)


def ellipse(
    ax: Axes, centre: ArrayLike, variance: ArrayLike, radius: ArrayLike, style: Style
) -> None:
    """The points b with (b − centre)′ variance⁻¹ (b − centre) = radius², for one radius or more."""
    angle = np.append(np.linspace(0, 2 * np.pi, 150), np.nan)  # nan lifts the pen between rings
    radii = np.asarray(radius)
    circles = np.array([np.outer(radii, wave(angle)).ravel() for wave in (np.cos, np.sin)])
    outline = (np.linalg.cholesky(np.asarray(variance, float)) @ circles).T + np.asarray(centre)
    trace(ax, outline[:, 0], outline[:, 1], style)


def legend(ax: Axes, entries: Mapping[str, Style]) -> None:
    """A legend in one row above the axes, where it cannot cover the data."""
    handles = [swatch(style) for style in entries.values()]
    ax.legend(handles, list(entries), loc="lower left", bbox_to_anchor=(0, 1), ncols=len(entries))


def swatch(style: Style) -> Artist:
    """A legend's sample of a style, in the unit square."""
    if "facecolor" in style:
        return Rectangle((0, 0.15), 1, 0.7, **style)
    # A faint mark shows in a crowd of them, but not alone in a legend.
    size = min(max(style.get("markersize", 0), 4), 7)
    legible: Style = style | {"alpha": max(style.get("alpha", 1), 0.6), "markersize": size}
    x = [0.5] if style.get("linestyle") == "none" else [0.0, 1.0]
    return Line2D(x, [0.5] * len(x), **legible)
