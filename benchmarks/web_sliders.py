"""A step of a slider on a web page with no kernel, beside the same step in a notebook:

python -m benchmarks.web_sliders sampling coverage
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

from benchmarks import sliders
from benchmarks.slider_link import slow_link
from benchmarks.timing import duration, heading, row
from econkit.publish.live.page import Staging, write_assets, write_explorer
from tools.browser import LAPTOP, jupyter_lab, launch, write_notebook
from tools.website import served

# A typical explorer, the one with the largest frames, and the one with the most controls.
NAMES = ["sampling", "joint_density", "power"]
HEAD = (
    '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="static/live.css">'
    '<script defer src="static/live.js"></script><body style="font-family: sans-serif">'
)


def steps(page: Page, url: str, name: str) -> list[float]:
    """The seconds for each of some steps in one direction, on a page that has just been opened."""
    page.goto(f"{url}{name}.html")
    time.sleep(1)  # nobody reaches a slider sooner
    box = page.locator(".econkit")
    now, top = sliders.handle(box, name).evaluate("input => [+input.value, +input.max]")
    key, room = ("ArrowRight", top - now) if now < top - now else ("ArrowLeft", now)
    return list(filter(None, (sliders.press(box, name, key) for _ in range(min(room, 8)))))


def main(names: Sequence[str] = NAMES) -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = Path(scratch, "site")
        write_assets(site / "static")
        for name in names:
            staging = Staging(name, ["import econkit as ek", f"ek.explore.{name}()"], "")
            html = str(write_explorer(site, staging))
            (site / f"{name}.html").write_text(HEAD + html, encoding="utf-8")
        write_notebook(site / "sliders.ipynb", "")

        columns = ["Page", "Its slowest", "On the slow link", "Its slowest"]
        heading("Explorer", "Notebook", *columns, "Notebook over page (target 1x)")
        with (
            jupyter_lab(site) as server,
            launch(playwright) as browser,
            served(site) as address,
            slow_link(urlsplit(address).port) as slow,
        ):
            notebook, page = sliders.ready(browser, server), browser.new_page(**LAPTOP)
            for name in names:
                theirs = sliders.steps(notebook, name, "default")[0]
                near, far = (steps(page, url, name) for url in (address, f"{slow}{site.name}/"))
                times = [theirs, median(near), max(near), median(far), max(far)]
                row(name, *map(duration, times), f"{theirs / median(near):.2f}x")


if __name__ == "__main__":
    main(sys.argv[1:] or NAMES)
