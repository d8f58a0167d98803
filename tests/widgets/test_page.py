"""Every explorer on a plain page, with the notebook's script and stylesheet, and no kernel."""

import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from scipy.ndimage import minimum_filter

import econkit as ek
from econkit.widgets import screen
from econkit.widgets.canvas import Canvas
from tools.browser import CHROMIUM, launch

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
FOLDER = Path(screen.__file__).parent

# `load` answers when the test calls `answer`, and `asked` lists the requests that are waiting.
START = """async ([script, html, ranges, opening]) => {
    const {play} = await import(URL.createObjectURL(new Blob([script], {type: "text/javascript"})))
    const root = document.querySelector(".econkit")
    root.innerHTML = html
    const asked = window.asked = []
    const load = settings => new Promise(resolve => asked.push({settings, resolve}))
    window.answer = (request = asked.shift()) => request.resolve(request.settings.map(
        setting => ({setting, marks: [`<g id="at${setting[1]}"/>`], caption: `at${setting[1]}`})
    ))
    window.player = play(root, {ranges, load, excuse: late => late ? "Late." : ""})
    player.keep(opening)
    player.go(opening.setting)
}"""
# Lettering that is too small, outside the explorer, or on top of other lettering.
FAULTS = """() => {
    const room = document.querySelector(".econkit").getBoundingClientRect(), words = []
    const walk = document.createTreeWalker(document.querySelector(".econkit-picture"), 4)
    while (walk.nextNode()) {
        const node = walk.currentNode, range = new Range()
        range.selectNode(node)
        const size = parseFloat(getComputedStyle(node.parentNode).fontSize)
        for (const box of size ? range.getClientRects() : []) words.push({node, box, size})
    }
    const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low])
    const hits = (a, b) => shared(a, b, "left", "right") > 0 && shared(a, b, "top", "bottom") > 4
    return words.filter(({node, box, size}) =>
        size < 11 || box.left < room.left - 1 || box.right > room.right + 1
        || words.some(other => other.node !== node && hits(box, other.box))
    ).map(({node}) => node.textContent)
}"""


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page()
        style = (FOLDER / "explorer.css").read_text(encoding="utf-8")
        page.set_content(
            f'<style>{style}</style><body style="font-family: sans-serif"><div class="econkit">'
        )
        yield page


def start(page, html, opening, ranges=()):
    script = (FOLDER / "screen.js").read_text(encoding="utf-8")
    page.evaluate(START, [script, html, list(ranges), json.loads(json.dumps(opening))])


@pytest.mark.parametrize("name", ek.explore.__all__)
def test_an_explorer_is_legible_at_any_width_and_shows_what_matplotlib_draws(page, name):
    explorer = getattr(ek.explore, name)()
    start(page, explorer.screen.html, explorer.screen.given)
    for width in (260, 430, 600, 720, 840):
        page.locator(".econkit").evaluate(f"box => box.style.width = '{width}px'")
        assert not page.evaluate(FAULTS), width

    drawn = explorer.film.frame(0, explorer.settings, Canvas.image).picture
    shot = Image.open(BytesIO(page.screenshot()))
    for ax, plot in zip(explorer.film.canvas.axes, page.locator(".marks").all(), strict=True):
        x, y, width, height = plot.evaluate(
            "p => (b => [b.x, b.y, b.width, b.height])(p.parentNode.getBoundingClientRect())"
        )
        left, bottom, right, top = ax.bbox.extents
        box = (left, drawn.height - top, right, drawn.height - bottom)
        theirs = np.asarray(drawn.convert("L").resize((300, 200), box=box))
        ours = np.asarray(shot.convert("L").resize((300, 200), box=(x, y, x + width, y + height)))
        # Away from the axes, wherever one has ink the other has some close by.
        inside = np.s_[4:-4, 4:-4]
        for one, other in [(ours, theirs), (theirs, ours)]:
            assert np.mean(minimum_filter(other, 7)[inside][one[inside] < 215] < 245) > 0.99


@pytest.fixture
def slider(page):
    """A page with one slider, from 0 to 1,000, whose frames only say where they are from."""
    film = ek.explore.sampling().film
    opening = {"setting": [0, 0], "marks": ['<g id="at0"/>'], "caption": "at0"}
    start(page, film.html(), opening, [{"min": 0, "max": 1000, "step": 1}])
    return page


def test_picture_and_caption_agree_and_settle_whatever_order_the_answers_come_in(slider):
    rng = np.random.default_rng(0)
    moves = [[int(value), rng.random(), rng.random()] for value in rng.integers(0, 60, 60)]
    torn = slider.evaluate(
        """async moves => {
            const torn = [], text = () => document.querySelector(".econkit-caption").textContent
            for (const [value, which, wait] of moves) {
                player.go([0, value])
                if (asked.length) answer(asked.splice(which * asked.length, 1)[0])
                await new Promise(done => setTimeout(done, 150 * wait ** 8))
                if (document.querySelector(".marks g").id !== text()) torn.push(value)
            }
            window.rest = setInterval(() => asked.length && answer(asked.pop()), 5)
            return torn
        }""",
        moves,
    )
    expect(slider.locator(".econkit-caption")).to_have_text(f"at{moves[-1][0]}")
    slider.evaluate("clearInterval(rest)")
    assert not torn


def test_a_frame_that_does_not_come_is_explained_and_shown_when_it_does(slider):
    slider.evaluate("player.go([0, 500])")
    expect(slider.get_by_role("status")).to_have_text("Late.")
    slider.evaluate("while (asked.length) answer()")
    expect(slider.locator(".econkit-caption")).to_have_text("at500")
    expect(slider.get_by_role("status")).to_be_empty()


def test_a_hand_that_keeps_ahead_of_a_slow_kernel_still_sees_frames(slider):
    for value in (300, 600):
        slider.evaluate(f"player.go([0, {value}])")
        slider.wait_for_timeout(150)
    slider.evaluate("answer(asked.find(request => request.settings[0][1] === 300))")
    expect(slider.locator(".econkit-caption")).to_have_text("at300")


def test_a_frame_that_is_needed_does_not_wait_behind_those_drawn_ahead(slider):
    slider.wait_for_function("asked.length")
    slider.evaluate("player.go([0, 1]); player.go([0, 1])")
    assert slider.evaluate("asked.map(request => request.settings)") == [[[0, 1]], [[0, 1]]]


def test_old_frames_are_let_go(slider):
    keep = "x => player.keep({setting: [0, x], marks: [''], caption: 'kept'})"
    slider.evaluate(f"for (let x = 1; x <= 1000; x++) ({keep})(x)")
    slider.evaluate("asked.length = 0; player.go([0, 100])")
    assert [0, 100] in slider.evaluate("asked.flatMap(request => request.settings)")
