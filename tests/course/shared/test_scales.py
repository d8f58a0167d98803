from itertools import product

import numpy as np
import pytest

import econkit as ek
from econkit.course.shared.scales import Scale
from econkit.plot.sketch import Mark, Word
from econkit.widgets.canvas import Canvas, Panel


@pytest.mark.parametrize(
    ("values", "limits", "numbers"),
    [
        ([0, 3], (0, 3), ["0", "2"]),
        ([-0.1], (-1, 5), ["−1", "3"]),
        ([1, 8], (-3, 9), ["−3", "5"]),
    ],
)
def test_a_scale_doubles_about_its_centre_until_the_values_fit(values, limits, numbers):
    with Canvas([Panel("", "", (0, 1), ylim=(0, 3))]).frame() as (ax,):
        Scale((0, 3), ticks=[0, 2], centre=1).fit(ax, values)
        assert ax.get_ylim() == limits
        assert [word.text for word in ax.artists if isinstance(word, Word)] == numbers


@pytest.mark.parametrize(
    ("name", "panels"),
    [
        ("conditional_mean", [0]),
        ("fit_the_line", [0]),
        ("projection", [0, 1]),
        ("gauss_markov", [0, 1]),
        ("consistency", [0]),
        ("iv_versus_ols", [0]),
        ("three_tests", [1]),
        ("three_curves", [0, 1]),
        ("censoring", [0, 1]),
        ("bandwidth", [0]),
        ("staggered_adoption", [1]),
        ("dickey_fuller", [0]),
        ("cointegrated_pair", [0, 1, 2]),
    ],
)
def test_no_mark_leaves_its_panel_at_any_corner(name, panels):
    explorer = getattr(ek.explore, name)()
    ends = [getattr(c, "options", None) or (c.min, c.max) for c in explorer.controls.values()]
    for corner in product(*ends):
        settings = dict(zip(explorer.controls, corner, strict=True))

        def shares(canvas):
            return [
                (mark.get_transform() - ax.transAxes).transform(mark.points)
                for ax in np.take(canvas.axes, panels)
                for mark in ax.artists
                if isinstance(mark, Mark)
            ]

        drawn = np.concatenate(explorer.film.frame(0, settings, shares).picture)
        assert np.nanmax(abs(drawn - 0.5)) < 0.501, corner
