"""Write matplotlib's marks as SVG that stretches to any size.

Positions are shares of the plot, and sizes are in ems. So a line keeps its width, and a dot its
shape, on a phone, and both grow with the lettering on a projector.
"""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform

from econkit.plot.sketch import Mark, Word
from econkit.widgets.pens import EM, GRID, LOOKS, Recorder, paint, pens_for

ANCHORS = {"left": "start", "center": "middle", "right": "end"}
DROPS = {"top": 0.8, "center": 0.3, "center_baseline": 0.3, "baseline": 0, "bottom": -0.2}
# For several lines of text: the share of the later ones that go above its place, and their spacing.
RISES = {"top": 0, "center": 0.5, "center_baseline": 0.5, "baseline": 1, "bottom": 1}
LEADING = 1.2


def to_svg(artists: Iterable[Artist], box: Bbox) -> str:
    """The contents of an <svg> element that stands for `box` of the figure."""
    left, _, right, top = box.extents
    to_grid = Affine2D().translate(-left, -top).scale(GRID / (right - left), -GRID / box.height)
    in_order = sorted(artists, key=lambda artist: artist.get_zorder())
    pieces = [piece for artist in in_order for piece in _pieces(artist, to_grid)]
    stretch = f'<svg viewBox="0 0 {GRID} {GRID}" preserveAspectRatio="none" class="stretch">'
    runs = groupby(pieces, key=lambda piece: piece.startswith(("<path", "<g")))
    return "".join(
        f"{stretch}{''.join(run)}</svg>" if paths else "".join(run) for paths, run in runs
    )


def _pieces(artist: Artist, to_grid: Transform) -> Iterator[str]:
    # Matplotlib would style each mark, lay out each word and visit each tile far more slowly.
    if type(artist) is Mark and artist.style.keys() <= LOOKS:
        yield from _mark(artist, to_grid)
    elif type(artist) is Text and "$" not in artist.get_text():
        yield _word(_as_word(artist), to_grid)
    elif type(artist) is Word and "$" not in artist.text:
        yield _word(artist, to_grid)
    elif type(artist) is PolyCollection and len(artist.get_facecolor()) > 1:
        yield _tiles(artist, to_grid)
    else:
        artist.draw(recorder := Recorder())
        for pen, path, transform in recorder.strokes:
            yield from pen(Path((transform + to_grid).transform(path.vertices), path.codes))


def _mark(mark: Mark, to_grid: Transform) -> Iterator[str]:
    points = to_grid.transform(mark.get_transform().transform(mark.points))
    if len(points):
        path = (
            Path(np.concatenate([points, points[:1]]), closed=True) if mark.filled else Path(points)
        )
        for pen in pens_for(mark):
            yield from pen(path)


def _tiles(tiles: Any, to_grid: Transform) -> str:
    """Polygons that each have a colour of their own, and share one kind of edge."""
    outlines = [path.vertices for path in tiles.get_paths()]
    corners = (tiles.get_transform() + to_grid).transform(np.concatenate(outlines))
    colours = np.rint(255 * tiles.get_facecolor()).astype(np.uint8)
    edge = "".join(paint("stroke", colour) for colour in tiles.get_edgecolor()[:1])
    edge += f' stroke-width="{tiles.get_linewidth()[0] / EM:.3f}em"'
    shapes = "".join(
        f'<path d="M{"%d %d " * len(outline)}" fill="#{colour.tobytes().hex()}"/>'
        for outline, colour in zip(outlines, colours, strict=True)
    )
    numbers = tuple(np.rint(corners).astype(int).ravel().tolist())
    return f"<g{edge}>{shapes % numbers}</g>"


def _as_word(text: Any) -> Word:
    style = {"ha": text.get_ha(), "va": text.get_va(), "size": text.get_size()}
    style |= {"weight": text.get_weight(), "color": text.get_color()}
    x, y = text.get_unitless_position()
    return Word(x, y, text.get_text(), style | {"transform": text.get_transform()})


def _word(word: Word, to_grid: Transform) -> str:
    x, y = to_grid.transform(word.get_transform().transform((word.x, word.y)))
    style, rows = word.style, word.text.split("\n")
    first = DROPS[style["va"]] - LEADING * RISES[style["va"]] * (len(rows) - 1)
    return "".join(
        f'<text x="{x / GRID:.2%}" y="{y / GRID:.2%}" dy="{first + LEADING * place:g}em" '
        f'text-anchor="{ANCHORS[style["ha"]]}" font-size="{style["size"] / EM:.2f}em" '
        f'font-weight="{style["weight"]}"{paint("fill", style["color"])}>'
        f"{escape(row)}</text>"
        for place, row in enumerate(rows)
        if row
    )
