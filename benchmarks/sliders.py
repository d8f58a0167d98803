"""From the input to the painted frame in Chromium, for every explorer or for those named:

python -m benchmarks.sliders sampling coverage
"""

import random
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

import econkit as ek
from benchmarks.slider_link import slow_link
from benchmarks.timing import duration, heading, row
from econkit.widgets.widget import Explorer
from tools.browser import jupyter_lab, launch, open_notebook, run_cell, visit, write_notebook

STEPS, JUMPS, DRAGS = 4, 3, 3
PAUSE = 0.2  # seconds between one frame and the next key: a brisk hand
TURN = 1 / 60  # seconds between turns of the screen
CORNERS = ["default", "costliest"]
AGAINST_LIBRARIES = ["sampling", "conditional_mean", "power"]
SETUP = f"""
import random
import sys
sys.path.insert(0, {str(Path(__file__).parent.parent)!r})
from benchmarks.slider_peers import costliest, show
%matplotlib inline
%config InlineBackend.figure_format = "retina"
"""
# From the key event to the moment when, by Chromium's own record, the picture reached the screen.
# It keeps that record for images and text only, so a change to an SVG is marked by a full stop,
# which is painted with it. A picture that changes in several goes is done at the last.
STOPWATCH = """box => {
    const picture = box.querySelector(".econkit-picture, .peer-picture, .widget-output")
    const old = picture.querySelector("img")?.src, stops = []
    window.elapsed = new Promise(resolve => {
        let start, mark, quiet = setTimeout(finish, 5000, null)
        addEventListener("keydown", event => start = event.timeStamp, {capture: true, once: true})
        const changes = new MutationObserver(() => {
            let element = picture.querySelector("img")
            if (!start || (old && (!element || element.src === old || mark))) return
            if (!old) {
                if (stops.at(-1)?.dataset.frame === String(document.timeline.currentTime)) return
                element = picture.parentNode.insertBefore(document.createElement("div"), picture)
                element.dataset.frame = document.timeline.currentTime
                element.style = "position: absolute; margin: 4em"
                element.textContent = "."
                stops.push(element)
            }
            element.setAttribute("elementtiming", mark = String(Math.random()))
        })
        const attributeFilter = ["src", "d", "transform"]
        changes.observe(picture, {subtree: true, childList: true, attributeFilter})
        const paints = new PerformanceObserver(list => {
            const paint = list.getEntries().find(entry => entry.identifier === mark)
            if (!paint) return
            clearTimeout(quiet)
            const wait = picture.matches(".peer-picture") ? 300 : 0
            quiet = setTimeout(finish, wait, (paint.renderTime - start) / 1000)
        })
        paints.observe({type: "element"})
        function finish(seconds) {
            changes.disconnect(), paints.disconnect(), stops.forEach(stop => stop.remove())
            resolve({seconds, changed: Boolean(mark)})
        }
    })
}"""
# Moves the pointer along a track for two seconds, once for each turn of the screen, as a browser
# passes on a mouse's moves. Gives the number of different frames that those turns showed.
DRAG = """track => new Promise(resolve => {
    const {left, top, width} = track.getBoundingClientRect(), start = performance.now()
    const caption = track.closest(".econkit").querySelector(".econkit-caption"), seen = new Set()
    requestAnimationFrame(function turn() {
        const share = (performance.now() - start) / 2000
        if (share > 1) return resolve(seen.size - 1)
        const place = {clientX: left + share * width, clientY: top, buttons: 1, bubbles: true}
        track.dispatchEvent(new MouseEvent("mousemove", place))
        seen.add(caption.textContent)
        requestAnimationFrame(turn)
    })
})"""

SAYS = "([place, words]) => document.querySelector(place)?.textContent === words"


@cache
def opened(name: str) -> Explorer:
    return getattr(ek.explore, name)()


def longest_slider(name: str) -> tuple[int, str, int]:
    """The slider with the most steps: its place among the sliders, its name, and its steps."""
    controls = opened(name).film.controls
    steps = {
        key: round((c.high - c.low) / c.step) for key, c in controls.items() if hasattr(c, "step")
    }
    key = max(steps, key=steps.__getitem__)
    return list(steps).index(key), key, steps[key]


def handle(box: Locator, name: str) -> Locator:
    return box.get_by_role("slider").nth(longest_slider(name)[0])


def captions(page: Page, count: int = 1) -> None:
    """Wait until so many pictures have their captions. A locator would look only twice a second."""
    script = "count => document.querySelectorAll('.econkit p, .peer p').length === count"
    page.wait_for_function(script, arg=count)


def caption(box: Locator) -> str:
    return box.locator("p").text_content() or ""


def press(box: Locator, name: str, key: str, pause: float = PAUSE) -> float | None:
    """The seconds to new pixels; None if the picture changed and Chromium kept no record."""
    handle(box, name).focus()
    box.evaluate(STOPWATCH)
    time.sleep(pause + random.uniform(-TURN, TURN) / 2)  # a hand is not in step with the screen
    box.page.keyboard.press(key)
    result = box.page.evaluate("window.elapsed")
    assert result["changed"], f"{name}: the picture is stale"
    if result["seconds"] is None:
        print(f"{name}: a paint was not recorded.")
    return result["seconds"]


def steps(page: Page, name: str, corner: str, peer: str | None = None) -> list[float]:
    """Our median time, then the peer's, for steps in one direction: none was visited before."""
    settings = f"costliest({name!r}, {longest_slider(name)[1]!r})" if corner == "costliest" else {}
    run_cell(page, f"show({name!r}, {peer!r}, **{settings})")
    captions(page, 2 if peer else 1)
    ours, theirs = page.locator(".econkit"), page.locator(".peer")
    if peer in ("bqplot", "plotly"):
        theirs.locator(".peer-picture svg path").first.wait_for(state="attached")
    time.sleep({None: PAUSE, "interact": 0}.get(peer, 1))  # `interact` has made us wait already
    low, now, high = handle(ours, name).evaluate(
        "handle => ['min', 'now', 'max'].map(end => +handle.getAttribute('aria-value' + end))"
    )
    key = "ArrowRight" if now - low < high - now else "ArrowLeft"
    times, seen = zip(*[(press(ours, name, key), caption(ours)) for _ in range(STEPS)], strict=True)
    if not peer:
        return [median(filter(None, times))]

    # Once our saved picture is renewed, the peer has the kernel to itself and needs no pauses.
    handle(theirs, name).focus()
    page.wait_for_function(SAYS, arg=[".econkit-still p:last-child", seen[-1]])
    their_times = []
    for words in seen:
        their_times.append(press(theirs, name, key, pause=2 * TURN))
        page.wait_for_function(SAYS, arg=[".peer p", words])
    return [median(filter(None, column)) for column in (times, their_times)]


def jumps(page: Page, name: str) -> float:
    """From one end of a slider to the other, each time in a copy that holds nothing of that end."""
    times = []
    for turn in range(JUMPS):
        _, key, _ = longest_slider(name)
        slider = opened(name).film.controls[key]
        start, button = (slider.high, "Home") if turn % 2 else (slider.low, "End")
        run_cell(page, f"show({name!r}, {key}={start})")
        captions(page)
        times.append(press(page.locator(".econkit"), name, button))
    return median(filter(None, times))


def drag(page: Page, name: str) -> float:
    """Distinct frames a second, in two seconds from one end of a slider to the other."""
    _, key, _ = longest_slider(name)
    explorer = getattr(ek.explore, name)
    slider, box = opened(name).film.controls[key], page.locator(".econkit")
    run_cell(page, f"show({name!r}, {key}={slider.low})")
    handle(box, name).hover()
    track = box.locator(".noUi-base").nth(longest_slider(name)[0])
    end = track.bounding_box()
    time.sleep(PAUSE)
    page.mouse.down()
    frames = track.evaluate(DRAG)
    page.mouse.move(end["x"] + end["width"] + 5, end["y"])
    page.mouse.up()
    expect(box.locator("p")).to_have_text(explorer(**{key: slider.high}).text)
    return frames / 2


def ready(browser: Browser, server: dict[str, str]) -> Page:
    page = visit(browser, server)
    page.set_viewport_size({"width": 1280, "height": 1300})  # both pictures are on screen
    open_notebook(page, "sliders.ipynb")
    run_cell(page, SETUP)
    return page


def summarise(work: str, ratios: Mapping[str, float], target: str) -> None:
    ends = [pick(ratios, key=ratios.__getitem__) for pick in (min, max)]
    row(work, f"{median(ratios.values()):.2f}x", *(f"{ratios[n]:.2f}x, {n}" for n in ends), target)


def against(ours: float, theirs: float) -> str:
    return f"{duration(ours)}, {theirs / ours:.1f}x"


def drags(near: Page, far: Page, names: Sequence[str]) -> None:
    heading("Frames a second in a drag", "On this machine (target 30)", "On the slow link")
    for name in names:
        if longest_slider(name)[2] > 60:  # a shorter slider has too few settings for 30 a second
            rates = (median(drag(page, name) for _ in range(DRAGS)) for page in (near, far))
            row(name, *(f"{rate:.0f}" for rate in rates))


def moves(near: Page, far: Page, names: Sequence[str]) -> None:
    """A machine's speed drifts, so the two times in each ratio are taken one after the other."""
    ratios = {work: {} for work in [*CORNERS, "jump", "slow link"]}
    columns = "A step", "At the costliest corner", "A jump", "Those steps on the slow link"
    heading("Explorer", "`interact`", *columns)
    for name in names:
        times, slowed = {}, []
        for corner in CORNERS:
            times[corner] = steps(near, name, corner, "interact")
            slowed.append(steps(far, name, corner)[0] / times[corner][0])
            ratios["slow link"][f"{name}, {corner}"] = slowed[-1]
        times["jump"] = [jumps(near, name), times["default"][1]]
        cells = [against(*pair) for pair in times.values()]
        row(name, duration(times["default"][1]), *cells, ", ".join(f"{r:.2f}x" for r in slowed))
        for work, (ours, theirs) in times.items():
            ratios[work][name] = theirs / ours

    heading("Ratio", "Median", "Lowest", "Highest", "Target")
    for corner in CORNERS:
        summarise(f"`interact` over a step, {corner}", ratios[corner], "15x, none under 10x")
    summarise("`interact` over a jump", ratios["jump"], "8x")
    summarise("A step on the slow link over a local one", ratios["slow link"], "at most 1.25x")


def libraries(page: Page, names: Sequence[str]) -> None:
    heading("Explorer", "Library", "Theirs", "Ours (target 2x)")
    for name in (name for name in AGAINST_LIBRARIES if name in names):
        for library in ("bqplot", "plotly"):
            ours, theirs = steps(page, name, "default", library)
            row(name, library, duration(theirs), against(ours, theirs))


@contextmanager
def own_server() -> Iterator[dict[str, str]]:
    with TemporaryDirectory() as folder:
        write_notebook(Path(folder) / "sliders.ipynb", "")
        with jupyter_lab(Path(folder)) as server:
            yield server


def main(names: Sequence[str] = ek.explore.__all__) -> None:
    random.seed(0)
    with (
        own_server() as local,
        own_server() as remote,
        slow_link(remote["port"]) as url,
        sync_playwright() as playwright,
        launch(playwright) as browser,
    ):
        near, far = ready(browser, local), ready(browser, remote | {"url": url})
        moves(near, far, names)
        libraries(near, names)
        drags(near, far, names)


if __name__ == "__main__":
    main(sys.argv[1:] or ek.explore.__all__)
