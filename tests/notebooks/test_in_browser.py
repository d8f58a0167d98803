"""The notebooks as a student meets them: in Chromium, against a real JupyterLab."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from econkit.snapshots import WIDGET_POINTER
from tests.notebooks import course
from tools.browser import CHROMIUM, LAPTOP, command, lab_page, open_notebook

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=60_000)
WEEK_1 = course.WEEKS[0].name

# Each formula or table that ends beyond its cell: the excess in pixels, and the nearest words.
CUT_OFF = """() => {
    for (const fold of document.querySelectorAll("details")) fold.open = true
    return [...document.querySelectorAll(".jp-Cell :is(mjx-math, table)")].flatMap(item => {
        const room = item.closest(".jp-RenderedHTMLCommon")
        const excess = item.getBoundingClientRect().right - room.getBoundingClientRect().right
        const words = item.closest("mjx-container, table").textContent.replace(/\\s+/g, " ")
        return excess > 1 ? [`${Math.round(excess)} px: ${words.slice(0, 70)}`] : []
    })
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(course.FOLDER, tmp_path_factory.mktemp("lab") / "workbook")


@pytest.fixture(scope="module")
def page(folder):
    with lab_page(folder) as page:
        yield page


def test_run_all_brings_every_explorer_to_life_and_a_saved_notebook_keeps_them(page, folder):
    page.set_viewport_size(LAPTOP["viewport"])
    open_notebook(page, WEEK_1)
    command(page, "notebook:run-all-cells")
    expect(page.locator(".econkit-caption p")).to_have_count(5)
    expect(page.locator(".econkit-still:visible")).to_have_count(0)
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

    room = page.locator(".jp-WindowedPanel-outer").bounding_box()
    for each in page.locator(".econkit").all():
        assert each.bounding_box()["height"] < room["height"]
        assert each.evaluate("box => box.scrollWidth <= box.clientWidth")

    command(page, "docmanager:save")
    assert WIDGET_POINTER not in (folder / WEEK_1).read_text(encoding="utf-8")
    open_notebook(page, WEEK_1)
    expect(page.locator(".econkit-still:visible")).to_have_count(5)


@pytest.mark.parametrize("path", course.NOTEBOOKS, ids=lambda path: path.stem)
def test_every_formula_and_fold_renders_and_nothing_is_cut_off(page, path):
    """With half a laptop's screen, and the file list open."""
    page.set_viewport_size({"width": 800, "height": 680})
    open_notebook(page, path.name, kernel=False)
    notebook = course.read(path)
    text_cells = page.locator(".jp-MarkdownCell .jp-RenderedMarkdown")
    expect(text_cells).to_have_count(sum(cell.cell_type == "markdown" for cell in notebook.cells))
    expect(text_cells.filter(has_text="$")).to_have_count(0)
    expect(page.locator("mjx-merror, mjx-mtext[style*='red']")).to_have_count(0)
    expect(text_cells.filter(has_text=re.compile(r"```|\*\*\("))).to_have_count(0)
    expect(text_cells.locator("details")).to_have_count(course.prose(notebook).count("<details>"))
    assert text_cells.first.bounding_box()["width"] < 500
    assert not (cut_off := page.evaluate(CUT_OFF)), "\n".join(cut_off)
