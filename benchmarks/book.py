"""The whole published course against its budgets: the build, the site, and a week's first view."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.timing import heading, row
from tools.browser import LAPTOP, launch
from tools.website import broken_links, served

BYTES_LOADED = "performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0)"


def build(site: Path) -> float:
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("econkit"), "publish", site]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def first_view(browser: Browser, address: str) -> float:
    """The megabytes that a page loads before anyone scrolls, with no cache and no compression."""
    with browser.new_page(**LAPTOP) as page:
        page.goto(address, wait_until="networkidle")
        return page.evaluate(BYTES_LOADED) / 1e6


def against(label: str, measured: float, budget: float, unit: str) -> None:
    verdict = "" if measured <= budget else ", EXCEEDED"
    row(label, f"{measured:.3g} {unit}", f"{budget:g} {unit}{verdict}")


def measure(site: Path) -> None:
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    against("The site, with the students' repository", size / 1e6, 200, "MB")
    weeks = sorted(path.name for path in site.glob("[0-9][0-9]-*.html"))
    with served(site) as address, sync_playwright() as playwright, launch(playwright) as browser:
        views = {week: first_view(browser, address + week) for week in weeks}
    heaviest = max(views, key=views.__getitem__)
    against(f"The heaviest first view: {heaviest}", views[heaviest], 1, "MB")
    against("Broken links", len(broken_links(site)), 0, "links")


def main() -> None:
    heading("The book", "Measured", "Budget")
    with TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        against("A full build", build(site), 600, "s")
        row("A build with nothing changed", f"{build(site):.3g} s", "")
        measure(site)
