"""With half a laptop's screen, and the file list open, each page renders and nothing is cut off."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.notebooks import course
from tools.browser import CHROMIUM, lab_page, open_notebook

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=60_000)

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
def page(tmp_path_factory):
    folder = shutil.copytree(course.FOLDER, tmp_path_factory.mktemp("lab") / "workbook")
    with lab_page(folder) as page:
        page.set_viewport_size({"width": 800, "height": 680})
        yield page


@pytest.mark.parametrize("path", course.NOTEBOOKS, ids=lambda path: path.stem)
def test_every_formula_and_fold_renders_and_nothing_is_cut_off(page, path):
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
