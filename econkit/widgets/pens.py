"""A pen writes points as SVG in one style. Working out the style is the slow part, so it is kept.

Points are on a grid that covers the plot, and sizes are in ems.
"""

import pickle
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from econkit.plot.sketch import Mark
from econkit.plot.style import DATA, ESTIMATE, INK, SETTINGS

DPI = 200  # two device pixels for each CSS pixel: a PNG is then sharp on a high-density screen
EM = SETTINGS["font.size"]  # in points
GRID = 3000  # whole-number coordinates from 0 to this are short, and fine enough for a projector
LAYERS = 12  # dots in one path do not darken where they overlap, so a cloud takes a few paths

THEMED = {INK: "currentColor", ESTIMATE: "var(--econkit-estimate)", DATA: "var(--econkit-data)"}
# By matplotlib's code for each vertex: stop, move, line and close. "%.0s" swallows a number.
COMMANDS = {0: "%.0s%.0s", 1: "M%d %d", 2: " %d %d", 79: "Z%.0s%.0s"}
CAPS = {"butt": "butt", "round": "round", "projecting": "square"}
# The keywords that change how points look, and not which points are drawn.
LOOKS = {"alpha", "color", "edgecolor", "facecolor", "linestyle", "linewidth"}
LOOKS |= {"marker", "markeredgewidth", "markersize", "transform", "zorder"}

Pen = Callable[[Path], list[str]]


def path_data(path: Path) -> str:
    """A path of straight lines, rounded to whole numbers."""
    codes: Any = path.codes
    numbers = np.rint(np.clip(path.vertices, -100 * GRID, 100 * GRID)).astype(int)
    return "".join([COMMANDS[code] for code in codes.tolist()]) % tuple(numbers.ravel().tolist())


def paint(part: str, colour: Any) -> str:
    """The attributes that colour a shape's "fill" or its "stroke"."""
    *rgb, alpha = to_rgba(colour)
    name = "#" + bytes([round(255 * share) for share in rgb]).hex()
    return f' {part}="{THEMED.get(name, name)}"' + f' {part}-opacity="{alpha:.2g}"' * (alpha < 1)


def _paints(gc: Any, face: Any) -> str:
    attributes = "" if face is None else paint("fill", face)
    if gc.get_linewidth() and gc.get_rgb()[3]:
        attributes += paint("stroke", gc.get_rgb())
        attributes += f' stroke-width="{gc.get_linewidth() / EM:.3f}em"'
        attributes += f' stroke-linecap="{CAPS[gc.get_capstyle()]}"'
        if (dashes := gc.get_dashes()[1]) is not None:
            lengths = " ".join(f"{length / EM:.3f}em" for length in dashes)
            attributes += f' stroke-dasharray="{lengths}"'
    return attributes


def _outline(paints: str, filled: bool, path: Path) -> list[str]:
    path.simplify_threshold = 1
    # Cutting a line at the plot's edge does no harm, but it would change a filled shape.
    edge = None if filled else (-GRID, -GRID, 2 * GRID, 2 * GRID)
    path = path.cleaned(remove_nans=True, clip=edge, simplify=path.should_simplify)
    return [f'<path d="{path_data(path)}"{paints}/>']


def _places(path: Path) -> Any:
    places = np.asarray(path.vertices)
    inside = abs(places - GRID / 2) <= GRID / 2
    return np.rint(places[inside[:, 0] & inside[:, 1]]).astype(int)


def _dots(paints: str, path: Path) -> list[str]:
    """The quickest dot that a browser can draw is the cap of a line with next to no length."""
    places = _places(path)
    layers = [places[layer::LAYERS] for layer in range(min(LAYERS, len(places)))]
    lines = ["M%d %dh.1" * len(some) % tuple(some.ravel().tolist()) for some in layers]
    return [f'<path d="{data}"{paints}/>' for data in lines]


def _stamps(shape: str, path: Path) -> list[str]:
    return [
        f'<svg x="{x:.2f}%" y="{y:.2f}%" width="1em" height="1em" '
        f'viewBox="0 0 100 100">{shape}</svg>'
        for x, y in (100 / GRID * _places(path)).tolist()
    ]


class Recorder(RendererBase):
    """Matplotlib breaks every mark into paths and markers. This notes the pen that each needs."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes: list[tuple[Pen, Path, Transform]] = []

    def points_to_pixels(self, points: Any) -> Any:
        return points * DPI / 72

    def flipy(self) -> bool:
        return False

    def draw_path(self, gc: Any, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        pen = partial(_outline, _paints(gc, rgbFace), rgbFace is not None)
        self.strokes.append((pen, path, transform))

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        # From here on, the marker is measured in hundredths of an em.
        scale = 100 / self.points_to_pixels(EM)
        marker = marker_path.cleaned(marker_trans + Affine2D().scale(scale, -scale))
        cap = {id(Path.unit_circle()): "round", id(Path.unit_rectangle()): "square"}
        plain = rgbFace is not None and (not gc.get_linewidth() or gc.get_rgb() == tuple(rgbFace))
        upright = not marker_trans.get_matrix()[0, 1]  # a diamond is a square that was turned
        if plain and upright and id(marker_path) in cap:
            width = np.ptp(np.asarray(marker.vertices)[:-2, 0]) / 100 + gc.get_linewidth() / EM
            look = paint("stroke", rgbFace)
            look += f' stroke-width="{width:.3f}em" stroke-linecap="{cap[id(marker_path)]}"'
            pen = partial(_dots, look)
        else:
            pen = partial(_stamps, f'<path d="{path_data(marker)}"{_paints(gc, rgbFace)}/>')
        self.strokes.append((pen, path, trans))


def pens_for(mark: Mark) -> list[Pen]:
    """The pens for a mark whose style has only the keywords in LOOKS."""
    style = {key: value for key, value in mark.style.items() if key != "transform"}
    return _pens(pickle.dumps(style), mark.filled)  # as bytes, any style can be a key


@lru_cache(maxsize=1000)
def _pens(style: bytes, filled: bool) -> list[Pen]:
    recorder = Recorder()
    Mark(np.eye(2), pickle.loads(style), filled).draw(recorder)
    return [pen for pen, _, _ in recorder.strokes]
