"""Marks that cost next to nothing to add, for pictures that are redrawn as a slider moves."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from numpy.typing import ArrayLike

from econkit.plot.style import Style


class Sketch(Artist):
    """Stands for one of matplotlib's artists, which is made only if it has to be drawn."""

    def __init__(self, style: Style, zorder: float) -> None:
        super().__init__()
        self.style, self.zorder = style, style.get("zorder", zorder)
        self.set_label(style.get("label", ""))
        if "transform" in style:
            self.set_transform(style["transform"])

    def set_clip_path(self, path: Any, transform: Any = None) -> None:
        """Matplotlib is slow to work this out, and `draw` does without it."""


class Word(Sketch):
    """Text at a point, with the keywords ha, va, size, weight, color and transform."""

    def __init__(self, x: float, y: float, text: str, style: Style) -> None:
        super().__init__(style, Text.zorder)
        self.x, self.y, self.text = x, y, text

    def artist(self) -> Artist:
        return Text(self.x, self.y, self.text, clip_on=False, **self.style)

    def draw(self, renderer: Any) -> None:
        made = self.artist()
        made.set_figure(self.figure)
        made.draw(renderer)


class Mark(Sketch):
    """A line, dots or a filled shape."""

    def __init__(self, points: ArrayLike, style: Style, filled: bool = False) -> None:
        super().__init__(style, (Polygon if filled else Line2D).zorder)
        self.points, self.filled = np.asarray(points, float), filled

    def artist(self) -> Artist:
        if self.filled:
            made: Artist = Polygon(self.points, **self.style)
        else:
            made = Line2D(self.points[:, 0], self.points[:, 1], **self.style)
        if self.is_transform_set():
            made.set_transform(self.get_transform())
        return made

    def draw(self, renderer: Any) -> None:
        made = self.artist()
        made.set_clip_box(self.axes.bbox if self.axes else None)
        made.draw(renderer)


class Sketchpad(Axes):
    """Axes that keep marks as they are. All other axes get matplotlib's own artists."""

    fitted = True  # whether its height will be fitted to what is drawn

    def update_datalim(self, xys: Any, updatex: bool = True, updatey: bool = True) -> None:
        if self.fitted:
            super().update_datalim(xys, updatex=False, updatey=updatey)


def place(ax: Axes, mark: Mark | Word) -> None:
    ax.add_artist(mark if isinstance(ax, Sketchpad) else mark.artist())
