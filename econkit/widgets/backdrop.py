"""The fixed parts of a panel as HTML: its title, legend, axes and labels.

The browser lays them out, so that panels and legends wrap and the lettering keeps its size.
"""

from collections.abc import Mapping
from html import escape
from itertools import pairwise
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox

from econkit.plot.marks import swatch
from econkit.plot.style import Style
from econkit.widgets.pens import DPI, EM, path_data
from econkit.widgets.svg import to_svg


def panel_html(ax: Axes, legend: Mapping[str, Style]) -> str:
    """A panel that matplotlib has laid out, with an empty <svg class="marks"> for each frame."""
    widest = max(map(_ems, ax.get_yticklabels()), default=0) if ax.axison else 0
    margin = max(widest + 0.8 + 1.9 * bool(ax.get_ylabel()), 1.3)
    width = _ems(ax)
    # The panel moves to a row of its own rather than be squeezed more than this.
    least = max(0.72 * width, _ems(ax.xaxis.label) + 0.5, min(_room_for_ticks(ax), width, 12))
    sizes = f"--margin:{margin:.1f}em;--width:{width:.1f};--least:{least:.1f}em"
    if ax.get_aspect() != "auto":
        sizes += f";--shape:{ax.bbox.width / ax.bbox.height:.3f}"

    entries = "".join(
        f"<span><svg>{to_svg([swatch(style)], Bbox.unit())}</svg>{_label(name)}</span>"
        for name, style in legend.items()
    )
    fixed = to_svg([*ax.patches, *ax.lines, *ax.artists, *ax.collections, *ax.texts], ax.bbox)
    return (
        f'<div class="econkit-panel" style="{sizes}" aria-hidden="true">'
        f'<div class="econkit-title">{_label(ax.get_title("left"))}</div>'
        f'<div class="econkit-legend">{entries}</div>'
        f'<div class="econkit-plot"><div class="econkit-ylabel">{_label(ax.get_ylabel())}</div>'
        f'<svg>{fixed}{_scales(ax) if ax.axison else ""}</svg><svg class="marks"></svg></div>'
        f'<div class="econkit-xlabel">{_label(ax.get_xlabel())}</div></div>'
    )


def _ems(artist: Artist) -> float:
    return float(artist.get_window_extent().width / (EM * DPI / 72))


def _room_for_ticks(ax: Axes) -> float:
    """The width, in ems, below which the labels of the x axis would run together."""
    gaps = [abs(after[0] - before[0]) for before, after in pairwise(_ticks(ax, 0))]
    return (max(map(_ems, ax.get_xticklabels()), default=0) + 0.5) / min(gaps, default=1)


def _scales(ax: Axes) -> str:
    """The two axes, with their ticks."""
    pieces = ['<line x2="100%" y1="100%" y2="100%"/>']
    if ax.spines["left"].get_visible():
        pieces.append('<line y2="100%"/>')
    across = _ticks(ax, 0)
    # A long row of numbers can spare every second one.
    spare = f' class="spare" style="--needed:{_room_for_ticks(ax):.1f}em"' * (len(across) > 4)
    for place, (share, words) in enumerate(across):
        rows = "".join(f'<tspan x="0" dy="1.15em">{row}</tspan>' for row in words.splitlines())
        pieces.append(
            f'<svg x="{share:.2%}" y="100%"><line y2=".35em"/>'
            f'<text y=".35em" text-anchor="middle"{spare * (place % 2)}>{rows}</text></svg>'
        )
    for share, words in _ticks(ax, 1):
        pieces.append(
            f'<svg y="{1 - share:.2%}"><line x2="-.35em"/>'
            f'<text x="-.65em" y=".35em" text-anchor="end">{words}</text></svg>'
        )
    return f'<g class="scales">{"".join(pieces)}</g>'


def _ticks(ax: Axes, direction: int) -> list[tuple[float, str]]:
    """Each tick that shows, as a share of the way along its axis, with its label."""
    axis: Any = (ax.xaxis, ax.yaxis)[direction]
    ticks = []
    for text in axis.get_ticklabels():
        pixels = text.get_transform().transform(text.get_position())[direction]
        share = (pixels - ax.bbox.min[direction]) / ax.bbox.size[direction]
        if -0.001 < share < 1.001 and text.get_color() != "none":
            ticks.append((share, escape(text.get_text())))
    return ticks


def _label(words: str) -> str:
    """Words as text. A formula, such as $\\hat\\beta_1$, is drawn, since fonts misplace the hat."""
    if words.count("$") < 2:
        return escape(words)
    letters = TextPath((0, 0), words, size=1000).cleaned(Affine2D().scale(1, -1))
    width = letters.get_extents().x1
    return (
        f'<svg class="formula" viewBox="0 -1000 {width:.0f} 1300" '
        f'style="width:{width / 1000:.2f}em"><path d="{path_data(letters)}"/></svg>'
    )
