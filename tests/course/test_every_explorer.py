"""What holds for every explorer. nbval never moves a slider, so these tests do."""

from itertools import combinations, product

import numpy as np
import pytest

import econkit as ek
from econkit.widgets.canvas import Canvas

pytestmark = [
    pytest.mark.parametrize("name", ek.explore.__all__),
    pytest.mark.filterwarnings("error"),
]


SHOW_WHY_THERE_IS_NO_ESTIMATE = {"sampling", "variance_estimator"}


def extremes(control):
    return control.options if hasattr(control, "options") else (control.min, control.max)


def test_every_corner_gives_a_small_picture_and_finite_readings_or_a_reason(name):
    explorer = getattr(ek.explore, name)()
    assert explorer.readings

    for corner in product(*map(extremes, explorer.controls.values())):
        settings = dict(zip(explorer.controls, corner, strict=True))
        frame = explorer.film.frame(0, settings, Canvas.svg)
        assert len("".join(frame.picture)) < 48_000, corner
        assert frame.text.endswith((".", "?")), corner
        assert np.isfinite(list(frame.readings.values())).all(), corner
        if frame.readings:
            assert any(frame.picture), corner
        else:  # there is no estimate, and none may be left over in the picture
            sample, *estimates = frame.picture
            assert not any(estimates), corner
            assert bool(sample) == (name in SHOW_WHY_THERE_IS_NO_ESTIMATE), corner


def test_each_control_changes_the_frame_and_moving_it_back_restores_it(name):
    explorer = getattr(ek.explore, name)()
    opening = explorer.frame
    for label, control in explorer.controls.items():
        start = control.value
        control.value = next(value for value in extremes(control)[::-1] if value != start)
        assert explorer.frame != opening, label
        control.value = start
        assert explorer.frame == opening, label


def test_sliders_open_on_a_step_so_that_a_student_can_get_back_there(name):
    for label, control in getattr(ek.explore, name)().controls.items():
        if hasattr(control, "step"):
            for value in (control.value, control.max):
                steps = (value - control.min) / control.step
                assert steps == pytest.approx(round(steps)), label


def test_new_sample_is_offered_exactly_when_it_changes_the_picture(name):
    explorer = getattr(ek.explore, name)()
    opening = explorer.frame.picture
    explorer.new_sample()
    offered = "New sample" in explorer.screen.html
    assert offered == (explorer.frame.picture != opening)


def test_labels_fit_and_the_saved_picture_is_sharp_on_white(name):
    explorer = getattr(ek.explore, name)()
    image = explorer.film.frame(0, explorer.settings, Canvas.image).picture.convert("RGB")
    assert image.size == (1680, 608)
    assert max(image.getcolors())[1] == (255, 255, 255)

    boxes = [ax.get_tightbbox() for ax in explorer.film.canvas.axes]
    assert all(box.x0 >= 0 and box.x1 <= image.width for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
