import asyncio
import inspect
import subprocess
import sys
from unittest.mock import Mock

import pytest

import econkit as ek
from econkit.teach import Caption, Menu, Panel, Slider, explorer, line, trace
from econkit.widgets import screen
from econkit.widgets.still import still


def test_arguments_set_the_controls_and_the_controls_set_the_readings():
    explorer = ek.explore.sampling(T=50, sigma2=1)
    assert explorer.settings == {"T": 50, "sigma2": 1, "spread": 1}
    assert explorer.readings["theory_sd"] == pytest.approx(1 / 7)
    explorer.controls["sigma2"].value = 4
    assert explorer.readings["theory_sd"] == pytest.approx(2 / 7)
    assert "<b>0.286</b>" in explorer.screen.given["caption"]


def test_help_shows_only_the_controls():
    assert list(inspect.signature(ek.explore.sampling).parameters) == ["T", "sigma2", "spread"]


@pytest.mark.parametrize("T", [5, 10_000, 30.5, "30", None, float("nan")])
def test_a_setting_off_the_slider_is_refused_not_clipped(T):
    with pytest.raises(ek.EconkitError, match="T must be a whole number from 10 to 200"):
        ek.explore.sampling(T=T)


def test_unknown_options_are_refused():
    with pytest.raises(TypeError, match="sigma"):
        ek.explore.sampling(sigma=2)
    with pytest.raises(ek.EconkitError, match="'off', 'on'"):
        ek.explore.fit_the_line(guides="yes")


def test_no_estimate_gives_a_reason_and_the_explorer_recovers():
    explorer = ek.explore.assumptions()
    opening = explorer.frame.picture
    explorer.controls["broken"].value = "CA3: x₂ equals x₁"
    assert "no inverse" in explorer.screen.given["caption"]
    assert explorer.readings == {}
    explorer.controls["broken"].value = "nothing"
    assert explorer.frame.picture == opening


def test_a_sample_that_gives_no_estimate_is_still_drawn():
    for stuck in (ek.explore.sampling(spread=0), ek.explore.variance_estimator(k=10, T=10)):
        assert stuck.readings == {}
        assert "<path" in stuck.frame.picture[0]


def test_two_copies_do_not_draw_on_each_other():
    first, second = ek.explore.sampling(), ek.explore.sampling(T=200)
    opening = first.frame.picture
    second.new_sample()
    assert (first.seed, second.seed) == (0, 1)
    assert first.frame.picture == opening


def test_a_saved_output_has_a_picture_the_settings_and_the_caption():
    opened = ek.explore.sampling(T=200, sigma2=9)
    data = still(opened.film, 0, opened.settings)
    settings = "sample size T: 200 · error variance σ²: 9 · spread of x (sd): 1"
    assert data["text/plain"] == f"{settings}\n{opened.text}"
    assert settings in data["text/html"]
    assert data["image/png"] != still(opened.film, 1, opened.settings)["image/png"]


@explorer(
    {"x": Slider("<x>", -1.0, 1.0, 0.1), "word": Menu("word", ["<i>", "plain"])},
    [Panel("<b>", "<u>", (0, 1), ylim=(0, 1), legend={"<s>": line("red")})],
)
def reciprocal(axes, seed, x=0.5, word="<i>"):
    trace(axes[0], [0, 1], [0, 1 / x], line("red"))
    axes[0].text(0.5, 0.5, word)
    return Caption("{word} at {x} gives {y:.2f}.", {"y": 1 / x})


def answer(opened, *settings):
    """What the kernel sends back when the browser asks for these settings."""
    opened.screen.send = Mock()

    async def kernel():
        opened.screen._handle_custom_msg({"id": 1, "ahead": list(settings)}, [])
        await asyncio.gather(*opened.screen._tasks)

    asyncio.run(kernel())
    return opened.screen.send.call_args.args[0]["frames"]


def test_other_work_goes_before_the_frames_that_are_drawn_ahead(monkeypatch):
    monkeypatch.setattr(screen, "BUDGET", 60)
    view, done = reciprocal().screen, []
    view.send = Mock()

    def draw(setting):
        done.append(setting)
        if setting == "b":  # a cell arrives while this frame is being drawn
            asyncio.get_running_loop().call_soon(done.append, "cell")

    async def kernel():
        view.frame_at = draw
        for request in ({"ahead": "abc"}, {"ahead": "de"}, {"needed": "now"}):
            view._handle_custom_msg(request | {"id": 1}, [])
        await asyncio.gather(*view._tasks)

    asyncio.run(kernel())
    assert done == ["now", "a", "b", "cell", "c", "d", "e"]


def test_frames_for_other_settings_leave_the_controls_and_readings_alone(monkeypatch):
    monkeypatch.setattr(screen, "BUDGET", 60)
    opened = reciprocal()
    frames = answer(opened, [0, 0.1 + 0.2, 1], [0, 1, 1])
    assert [frame["caption"] for frame in frames] == [
        "plain at 0.3 gives <b>3.33</b>.",
        "plain at 1 gives <b>1.00</b>.",
    ]
    assert (opened.settings, opened.readings) == ({"x": 0.5, "word": "<i>"}, {"y": 2})


def test_a_request_stops_when_its_time_is_up_but_gets_one_frame(monkeypatch):
    monkeypatch.setattr(screen, "BUDGET", 0)
    assert len(answer(reciprocal(), [0, 0.1, 0], [0, 0.2, 0])) == 1


def test_a_bug_at_one_setting_is_shown_there():
    (frame,) = answer(reciprocal(), [0, 1e-17, 0])
    assert "ZeroDivisionError" in frame["caption"]
    assert frame["marks"] == [""]


def test_an_authors_words_stay_text():
    opened = reciprocal()
    saved = still(opened.film, 0, opened.settings)["text/html"]
    page = opened.screen.html + opened.frame.picture[0] + opened.frame.html + saved
    for word in ("<x>", "<i>", "<u>", "<s>", "<b></"):
        assert word not in page
    assert all(f"&lt;{letter}&gt;" in page for letter in "xibus")


def test_a_caption_has_real_minus_signs_no_negative_zero_and_no_markup():
    caption = Caption("{a:.2f} < {b:.2f} at T = {T}", {"a": -1.5, "b": -1e-17})
    assert caption.render({"T": 1000}, html=False) == "−1.50 < 0.00 at T = 1,000"
    assert caption.render({"T": 5}, html=True) == "<b>−1.50</b> &lt; <b>0.00</b> at T = 5"


def test_econkit_changes_no_matplotlib_setting():
    program = """
import matplotlib
matplotlib.use("agg")
before = dict(matplotlib.rcParams)
import econkit as ek
ek.explore.sampling()
ek.plot.residuals(ek.ols("wage ~ educ", ek.load("wage1")))
print(dict(matplotlib.rcParams) == before)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True\n"


def test_the_largest_frame_is_rehearsed_once_for_each_seed_and_its_fault_waits():
    drawn = []

    @explorer({"T": Slider("T", 1, 9, 1)}, [Panel("", "", (0, 1))])
    def noted(axes, seed, T=1):
        drawn.append((seed, T))
        return Caption("{y}.", {"y": 1 / (9 - T)})

    opened = noted()
    opened._ipython_display_()
    assert drawn[-1] == (0, 9)
    opened.new_sample()
    for _ in range(2):
        opened.screen._handle_custom_msg({"resting": [1, 1]}, [])
    assert [seed for seed, T in drawn if T == 9] == [0, 1]
    assert opened.readings == {"y": 1 / 8}
