"""A histogram is a true density, and says what it leaves out."""

import re

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from econkit.plot.marks import histogram
from econkit.plot.sketch import Sketchpad
from econkit.plot.style import ESTIMATE, RIVAL, area, outline
from econkit.widgets.svg import to_svg


def values(left, right):
    """A thousand, of which so many lie beyond each end of (0, 1). Both ends are among the rest."""
    return np.r_[[-np.inf] * left, np.linspace(0, 1, 1000 - left - right), [7] * right]


@pytest.mark.parametrize(
    ("left", "right", "notes"),
    [(10, 10, []), (0, 11, ["1% →"]), (260, 270, ["← 26%", "27% →"]), (1000, 0, ["← 100%"])],
)
def test_the_bars_hold_the_share_in_view_and_notes_give_the_rest(left, right, notes):
    ax = Figure().add_subplot(xlim=(0, 1))
    histogram(ax, values(left, right), area(ESTIMATE), bin_width=0.1)
    x, y = ax.patches[0].get_xy().T
    assert abs(np.diff(x) @ y[1:]) == pytest.approx(1 - (left + right) / 1000)
    assert [text.get_text() for text in ax.texts] == notes


def two_histograms(**kind):
    ax = Figure().add_subplot(xlim=(0, 1), **kind)
    histogram(ax, values(0, 300), area(ESTIMATE))
    histogram(ax, values(50, 100), outline(RIVAL))
    return ax


def test_each_note_has_a_line_of_its_own_and_its_histograms_colour_on_screen():
    ax = two_histograms(axes_class=Sketchpad)
    svg = to_svg(ax.artists, ax.bbox)
    assert re.findall(r'<text x="(\d+)[^>]*dy="(.*?)em"[^>]*fill="(.*?)">(.*?)<', svg) == [
        ("99", "0.8", "var(--econkit-estimate)", "30% →"),
        ("1", "0.8", RIVAL, "← 5%"),
        ("99", "2", RIVAL, "10% →"),
    ]


def test_a_later_note_is_below_the_first_in_a_saved_figure():
    ax = two_histograms()
    renderer = FigureCanvasAgg(ax.figure).get_renderer()
    first, _, second = (text.get_window_extent(renderer) for text in ax.texts)
    assert second.y0 < first.y0 - 0.9 * first.height
