"""Words that move with the data."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike

from econkit.algebra import Array
from econkit.plot.sketch import Word, place
from econkit.plot.style import SETTINGS
from econkit.teach import INK, Style, segments

# Which point of a word sits on its place.
ANCHORS = {"middle": ("center", "center"), "end": ("right", "center"), "top": ("center", "top")}
GAPS = 0.6, 1.3, 2, 3  # in letters, from a point to its word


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


def corner_legend(ax: Axes, lines: Mapping[str, Style]) -> None:
    """Name lines that come and go, at the top right. A panel's own legend is in every frame."""
    for row, (name, style) in enumerate(lines.items()):
        y = 0.95 - 0.09 * row
        write(ax, [name], [(0.91, y)], "end", transform=ax.transAxes)
        segments(ax, 0.93, y, 0.99, y, style | {"transform": ax.transAxes})


def clear_places(words: Sequence[str], points: Array, lines: Array, letter: float) -> Array:
    """A middle for each word: beside its point, and clear of the lines and the other words.

    `lines` holds pairs of ends, and `letter` is a letter's size, on axes with equal scales.
    """
    taken = np.linspace(lines[:, 0], lines[:, 1], 30).reshape(-1, 2)
    angles = np.radians(np.arange(0, 360, 20))
    around = np.column_stack([np.cos(angles), np.sin(angles)])
    places = []
    for word, point in zip(words, points, strict=True):
        half = letter * np.array([len(word), 1.2]) / 2  # of the word's width and height
        # The word's box is tried all round the point, close by and then further off.
        touching = half * around / abs(around).max(axis=1, keepdims=True)
        tries = np.concatenate([point + touching + gap * letter * around for gap in GAPS])
        across, up = (abs(tries[:, [j]] - taken[:, j]) - half[j] for j in (0, 1))
        room = np.maximum(across, up).min(axis=1)
        best = tries[np.argmax(room.clip(max=0.4 * letter))]  # the first that has room enough
        places.append(best)
        taken = np.concatenate([taken, best + touching])
    return np.array(places)
