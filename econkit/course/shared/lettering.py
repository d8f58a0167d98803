"""Words that move with the data."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike

from econkit.plot.sketch import Word, place
from econkit.plot.style import SETTINGS
from econkit.teach import INK

# Which point of a word sits on its place.
ANCHORS = {"start": ("left", "baseline"), "end": ("right", "center"), "top": ("center", "top")}


def write(
    ax: Axes,
    words: Sequence[str],
    places: ArrayLike,
    anchor: str,
    colours: str | Sequence[str] = INK,
    bold: bool = False,
    transform: Transform | None = None,
) -> None:
    """Each word at its (x, y), which is in the units of the data unless `transform` is given."""
    across, up = ANCHORS[anchor]
    font = {"size": SETTINGS["axes.titlesize" if bold else "font.size"], "family": "DejaVu Sans"}
    font |= {"weight": "bold" if bold else "normal", "transform": transform or ax.transData}
    each_colour = [colours] * len(words) if isinstance(colours, str) else colours
    for word, (x, y), colour in zip(words, np.asarray(places), each_colour, strict=True):
        place(ax, Word(x, y, word, font | {"ha": across, "va": up, "color": colour}))
