import re

import numpy as np
import pytest
from matplotlib.transforms import Bbox

from econkit.plot.sketch import Mark
from econkit.plot.style import area, dots, line, outline
from econkit.widgets.svg import to_svg

STYLES = [
    line("red"),
    line("red", width=1, dashed=True, alpha=0.5),
    line("red") | {"marker": "o", "markersize": 3},
    line("red") | {"marker": "o", "markevery": [1]},
    line("red") | {"drawstyle": "steps-post"},
    {"color": np.array([0, 0.5, 1]), "linestyle": (0, [1, 2])},
    *(dots(marker=marker) for marker in "osD_"),
    area("blue"),
    outline("blue"),
]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("count", [0, 1, 5, 300])
def test_a_mark_is_written_just_as_matplotlib_would_draw_it(style, count):
    points = np.random.default_rng(count).uniform(-0.5, 1.5, (count, 2))
    points[3::50] = np.nan
    if count < 2 and ("markevery" in style or "facecolor" in style):
        points = np.eye(2)
    mark = Mark(points, style, filled="facecolor" in style)
    ours, theirs = (to_svg([one], Bbox.unit()) for one in (mark, mark.artist()))
    assert ours == theirs
    assert count < 5 or re.search(r"M-?\d", ours)
