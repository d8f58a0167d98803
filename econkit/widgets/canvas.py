"""The figure that an explorer draws on.

Axes, ticks and labels take most of matplotlib's time, and they never change. So they are laid out
once, and a frame holds only the marks that were added to them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL.Image import Image

from econkit.plot.marks import legend
from econkit.plot.sketch import Sketchpad
from econkit.plot.style import Style, house_style
from econkit.widgets.backdrop import panel_html
from econkit.widgets.pens import DPI
from econkit.widgets.png import to_image
from econkit.widgets.svg import to_svg

# The size of a saved picture, in CSS pixels. A live one takes the width that it is given.
WIDTH, HEIGHT = 840, 304
FIGURE_SIZE = (WIDTH / 100, HEIGHT / 100)


@dataclass(frozen=True)
class Panel:
    """The part of one plot that stays the same whatever the controls say.

    A panel with no `ylim` is for densities: it has no y ticks, and its height fits what is drawn.
    `backdrop` adds anything else that is fixed, such as tick labels or a reference line.
    """

    title: str
    xlabel: str
    xlim: tuple[float, float]
    ylabel: str = ""
    ylim: tuple[float, float] | None = None
    legend: Mapping[str, Style] = field(default_factory=dict)
    backdrop: Callable[[Axes], object] | None = None
    width: float = 1


def lay_out(figure: Figure, panels: Sequence[Panel], kind: type[Axes] = Axes) -> list[Any]:
    """Add the empty panels to a figure, side by side."""
    widths = [panel.width for panel in panels]
    grid = figure.add_gridspec(1, len(panels), width_ratios=widths)
    axes = [figure.add_subplot(grid[place], axes_class=kind) for place in range(len(panels))]
    has_legend = any(panel.legend for panel in panels)
    for ax, panel in zip(axes, panels, strict=True):
        ax.set(xlabel=panel.xlabel, ylabel=panel.ylabel, xlim=panel.xlim, ylim=panel.ylim or (0, 1))
        ax.set_title(panel.title, pad=20 if has_legend else 6)
        ax.locator_params(steps=[1, 2, 5, 10])
        if panel.ylim is None:
            ax.set_yticks([])
            ax.spines["left"].set_visible(False)
        if panel.legend:
            legend(ax, panel.legend)
        if panel.backdrop:
            panel.backdrop(ax)
    return axes


def fit_heights(axes: Sequence[Axes], panels: Sequence[Panel]) -> None:
    for ax, panel in zip(axes, panels, strict=True):
        if panel.ylim is None and ax.dataLim.y1 > 0:
            ax.set_ylim(0, 1.06 * ax.dataLim.y1)


def _keep_memory_at_hand() -> None:
    """Linux's allocator hands a frame's arrays back to the system, and getting them again can
    double the next frame's time. Once it has freed a large block, it keeps up to twice that much.
    """
    np.empty(16_000_000, np.uint8)


class Canvas:
    """One kept figure. It is made without pyplot, so a notebook never shows it by itself."""

    def __init__(self, panels: Sequence[Panel]) -> None:
        self.panels = panels
        _keep_memory_at_hand()
        with house_style():
            figure = Figure(FIGURE_SIZE, DPI, layout="constrained")
            self.agg = FigureCanvasAgg(figure)
            self.axes = lay_out(figure, panels, Sketchpad)
            for ax, panel in zip(self.axes, panels, strict=True):
                ax.fitted = panel.ylim is None
            self.agg.draw()
            self.html = "".join(map(panel_html, self.axes, [panel.legend for panel in panels]))
            boxes = [ax.get_tightbbox() or ax.bbox for ax in self.axes]
        # Where the picture can be cut into panels, in CSS pixels.
        self.cuts = [0, *(round((a.x1 + b.x0) / 4) for a, b in pairwise(boxes)), WIDTH]
        self.backdrop = self.agg.copy_from_bbox(figure.bbox)
        self.fixed = {artist for ax in self.axes for artist in ax.get_children()}
        self.lock = Lock()  # some versions of JupyterLab answer widgets on a second thread

    @contextmanager
    def frame(self) -> Iterator[list[Axes]]:
        """Lend out the axes, and afterwards take away whatever was added to them."""
        with self.lock:
            for ax in self.axes:
                ax.ignore_existing_data_limits = True
            try:
                yield self.axes
            finally:
                self.clear()

    def clear(self) -> None:
        for ax in self.axes:
            for artist in self.added(ax):
                artist.remove()

    def svg(self) -> list[str]:
        """The marks that are now on each panel, to go into the gaps in `html`."""
        return [to_svg(self.added(ax), ax.bbox) for ax in self.axes]

    def image(self) -> Image:
        """The whole figure as it now is."""
        self.agg.restore_region(self.backdrop)
        for ax in self.axes:
            for artist in self.added(ax):
                artist.draw(self.agg.get_renderer())
        return to_image(self.agg.buffer_rgba(), self.agg.get_width_height())

    def added(self, ax: Axes) -> list[Artist]:
        added = [artist for artist in ax.get_children() if artist not in self.fixed]
        return sorted(added, key=lambda artist: artist.get_zorder())
