"""An explorer as a student meets it: in a real browser, against a real Jupyter and kernel."""

import json
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import econkit as ek
from econkit.snapshots import WIDGET_POINTER
from econkit.widgets.still import still
from tools import browser
from tools.browser import command, open_notebook, run_cell

expect.set_options(timeout=60_000)
NAME = "trial.ipynb"
pytestmark = pytest.mark.skipif(not browser.CHROMIUM, reason="Chromium is not installed")
everywhere = pytest.mark.parametrize("page", ["lab", "notebook"], indirect=True)
in_lab = pytest.mark.parametrize("page", ["lab"], indirect=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("explorers")


@pytest.fixture(scope="module")
def server(folder):
    browser.write_notebook(folder / NAME, "", "")
    with browser.jupyter_lab(folder) as server:
        yield server


@pytest.fixture(scope="module")
def page(request, server):
    app = request.param
    with sync_playwright() as playwright, browser.launch(playwright) as launched:
        page = browser.visit(launched, server, "lab" if app == "lab" else f"notebooks/{NAME}")
        if app == "lab":
            open_notebook(page, NAME)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
        yield page
        command(page, "docmanager:save")


def show(page, call):
    run_cell(page, f"import econkit as ek; explorer = ek.explore.{call}; explorer")
    box = page.locator(".econkit")
    box.locator("p").wait_for()
    return box


def settles_on(box, explorer):
    """The caption and every path are those that Python draws for this explorer's setting."""
    expect(box.locator("p")).to_have_text(explorer.text)
    expect(box.get_by_role("img")).to_have_attribute("aria-label", explorer.text)
    paths = box.locator(".marks path").evaluate_all("all => all.map(p => p.getAttribute('d'))")
    assert paths == [
        part.split('"')[0] for part in "".join(explorer.frame.picture).split(' d="')[1:]
    ]


def type_in(readout, keys):
    readout.click()
    for key in keys:
        readout.press(key)


@everywhere
def test_the_frame_follows_keys_a_drag_the_button_and_python(page):
    box, twin = show(page, "sampling()"), ek.explore.sampling(T=45)
    expect(page.locator(".econkit-still")).to_be_hidden()
    for _ in range(3):
        box.get_by_role("slider").first.press("ArrowRight")
    settles_on(box, twin)

    box.get_by_role("button", name="New sample").click()
    twin.new_sample()
    settles_on(box, twin)

    # The frame must change while the mouse button is still down.
    handle = box.get_by_role("slider").last
    handle.hover()
    page.mouse.down()
    page.mouse.move(handle.bounding_box()["x"] - 200, handle.bounding_box()["y"], steps=5)
    expect(box).to_contain_text("SLR.3 fails")
    page.mouse.up()

    run_cell(page, "explorer.controls['spread'].value = 2; explorer.readings['slope']", place=1)
    twin.controls["spread"].value = 2
    settles_on(box, twin)
    expect(page.locator(".jp-Cell").last).to_contain_text(f"{twin.readings['slope']}"[:8])


@everywhere
def test_keys_belong_to_the_control_and_a_negative_readout_can_be_edited(page):
    box = show(page, "partialling_out(rho=-0.6)")
    menu = box.get_by_role("combobox")
    for control in (box.get_by_role("slider").first, menu, box.get_by_role("button").first):
        for key in "mxabdd":
            control.press(key)
    menu.select_option("neither")
    menu.press("ArrowDown")
    expect(menu).to_be_focused()
    expect(page.locator(".jp-CodeCell")).to_have_count(2)

    type_in(box.locator(".widget-readout").last, ["End", "Backspace", "Backspace", "3", "Enter"])
    settles_on(box, ek.explore.partialling_out("y only", rho=-0.3))
    for attribute in ("aria-valuetext", "aria-valuenow"):
        expect(box.get_by_role("slider").last).to_have_attribute(attribute, "-0.3")


@everywhere
def test_a_named_slider_takes_the_keys_after_a_click_and_its_number_is_typed_over(page):
    box = show(page, "sampling()")
    handle = box.get_by_role("slider", name="sample size T")
    for part in (".widget-label", ".noUi-base"):
        page.locator(".jp-InputPrompt").first.click()
        box.locator(part).first.click()
        expect(handle).to_be_focused()
    for key in ("x", "Home", "ArrowRight"):
        page.keyboard.press(key)
    settles_on(box, ek.explore.sampling(T=15))

    for name, typed, leave, shown in [
        ("sample size T", "1,000", "Enter", "200"),
        ("sample size T", "50", "Tab", "50"),
        ("error variance σ²", "2,5", "Tab", "2.5"),
        ("error variance σ²", "1/2", "Tab", "2.5"),
        ("error variance σ²", " ", "Enter", "2.5"),
    ]:
        readout = box.get_by_role("textbox", name=name)
        readout.click()
        page.keyboard.type(typed)
        page.keyboard.press(leave)
        expect(readout).to_have_text(shown)
    settles_on(box, ek.explore.sampling(T=50, sigma2=2.5))


@everywhere
def test_a_saved_notebook_keeps_what_was_on_screen(page, folder):
    box, twin = show(page, "sampling()"), ek.explore.sampling(T=200, sigma2=9)
    command(page, "docmanager:save")
    for slider in box.get_by_role("slider").all()[:2]:
        slider.press("End")
    expect(page.locator(".econkit-still")).to_contain_text(twin.text)
    page.keyboard.press("Control+s")  # with a slider still in focus
    deadline = time.monotonic() + 30
    while "T: 200" not in (folder / NAME).read_text("utf-8") and time.monotonic() < deadline:
        page.wait_for_timeout(50)

    outputs = nbformat.read(folder / NAME, 4).cells[0].outputs
    assert WIDGET_POINTER not in json.dumps(outputs)
    assert outputs[0].data == still(twin.film, 0, twin.settings)


@in_lab
def test_looking_ahead_answers_a_step_without_the_kernel_and_then_stops(page):
    box = show(page, "sampling()")
    spy = "explorer.screen.frame_at = drawn = Mock(wraps=explorer.screen.frame_at)"
    run_cell(page, f"from unittest.mock import Mock; {spy}", place=1)
    slider = box.get_by_role("slider").first
    slider.press("ArrowRight")

    counts = [-2, -1]
    while counts[-1] != counts[-2]:
        page.wait_for_timeout(700)
        run_cell(page, "drawn.call_count", place=1)
        counts.append(int(page.locator(".jp-OutputArea-output").last.inner_text()))
        assert counts[-1] < 30

    # A busy kernel can draw nothing, so this step must have been held already.
    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    page.evaluate(f"code => void {kernel}.requestExecute({{code}})", "import time; time.sleep(60)")
    slider.press("ArrowRight")
    settles_on(box, ek.explore.sampling(T=40))
    slider.press("End")
    expect(box.get_by_role("status")).to_contain_text("Waiting for the kernel")
    command(page, "notebook:interrupt-kernel")
    settles_on(box, ek.explore.sampling(T=200))
    expect(box.get_by_role("status")).to_be_empty()


@everywhere
def test_a_drag_is_reported_once_and_a_cell_run_straight_after_a_key_sees_it(page):
    box = show(page, "sampling()")
    spy = "moves = []; explorer.controls['T'].observe(lambda c: moves.append(c.new), 'value')"
    run_cell(page, spy, place=1)
    handle = box.get_by_role("slider").first
    handle.focus()
    statuses, moves = handle.evaluate(
        """async handle => {
            const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel
            const press = key =>
                handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}))
            const statuses = [], note = (_, status) => statuses.push(status)
            await kernel.requestExecute({code: ""}).done
            kernel.statusChanged.connect(note)
            const track = handle.closest(".noUi-base"), {left, top} = track.getBoundingClientRect()
            const mouse = (target, type, x) => target.dispatchEvent(
                new MouseEvent(type, {clientX: left + x, clientY: top, buttons: 1, bubbles: true}))
            mouse(handle, "mousedown", 0)
            for (let x = 20; x < 500; x += 20) mouse(track, "mousemove", x)
            mouse(track, "mouseup", 500)
            await new Promise(done => setTimeout(done, 1000))
            kernel.statusChanged.disconnect(note)
            press("ArrowLeft"), press("Shift")
            await new Promise(done => setTimeout(done))
            const question = {code: "", user_expressions: {m: "moves"}}
            const reply = await kernel.requestExecute(question).done
            return [statuses, reply.content.user_expressions.m.data["text/plain"]]
        }"""
    )
    assert moves == "[200, 195]"
    assert "busy" not in statuses  # it would repaint the toolbar, and hold up a frame


@in_lab
def test_it_fills_a_projector_and_follows_the_theme(page):
    box = show(page, "robust_coverage()")
    title = box.locator(".econkit-title").first
    small = title.bounding_box()["height"]
    box.get_by_role("button", name="Full screen").click()
    expect(page.locator(".econkit:fullscreen")).to_be_visible()
    assert title.bounding_box()["height"] > 1.2 * small
    box.get_by_role("button", name="Full screen").click()
    expect(page.locator(":fullscreen")).to_have_count(0)

    command(page, "apputils:change-theme", {"theme": "JupyterLab Dark"})
    expect(box.locator(".scales text").first).to_have_css("fill", "rgb(255, 255, 255)")


@in_lab
def test_a_restart_is_noticed_and_a_reopened_notebook_shows_its_picture(page, folder):
    box, twin = show(page, "sampling(T=200)"), ek.explore.sampling(T=200)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(box.get_by_role("status")).to_contain_text("Run this cell again")

    command(page, "docmanager:save")
    # A notebook that has been changed outside Jupyter, as one from elsewhere has, is not trusted.
    notebook = nbformat.read(folder / NAME, 4)
    notebook.cells[1].source = "'changed'"
    nbformat.write(notebook, folder / "untrusted.ipynb")
    for name in ("untrusted.ipynb", NAME):
        open_notebook(page, name)
        cell = page.locator(".jp-Cell").first
        expect(cell.get_by_alt_text(twin.text)).to_have_js_property("naturalHeight", 608)
        for words in ("sample size T: 200", twin.text, "Run this cell"):
            expect(cell.get_by_text(words)).to_be_visible()
