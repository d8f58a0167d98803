"""Print HTML with the Chromium, Chrome or Edge that is on this computer."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from econkit.errors import EconkitError

PROGRAMS = ["chromium", "chromium-browser", "google-chrome"]
CHANNELS = [None, "chrome", "msedge"]  # None is the Chromium that playwright installs

# Whatever is too wide for the page, or too tall, is made smaller.
SHRINK = """async () => {
  await document.fonts.ready
  const tallest = 0.9 * parseFloat(getComputedStyle(document.body).minHeight)
  const unwrapped = ".equation, .scrolls, pre.printed, .unbroken, p > math"
  const boxes = [...document.querySelectorAll(unwrapped)]
  const factors = boxes.map(box => {
    const room = box.parentElement.closest("p, div, li, td, section").clientWidth
    const width = Math.max(box.scrollWidth, box.getBoundingClientRect().width)
    return width > room + 1 ? (0.97 * room) / width : 1
  })
  boxes.forEach((box, place) => factors[place] < 1 && (box.style.zoom = factors[place]))
  for (const box of document.querySelectorAll(".scrolls, pre, .card, .answer, .result")) {
    const share = box.matches(".result .scrolls") ? 0.5 : 0.3 // a regression is read as a whole
    box.classList.toggle("short", box.offsetHeight < share * tallest)
  }
}"""


class NoBrowser(EconkitError):
    """There is none that starts."""


def _launch(playwright: Playwright) -> Browser:
    programs = [(path, None) for path in map(shutil.which, PROGRAMS) if path]
    for path, channel in [*programs, *((None, channel) for channel in CHANNELS)]:
        with suppress(Error):
            return playwright.chromium.launch(
                executable_path=path, channel=channel, args=["--font-render-hinting=none"]
            )
    raise NoBrowser(
        "The PDFs were not made, since no Chromium, Chrome or Edge would start. Install one of "
        "them, or run: python -m playwright install chromium"
    )


@contextmanager
def printer() -> Iterator[Callable[[str], bytes]]:
    """A function from a page of HTML to a PDF. The page may use files, but not the network."""
    with sync_playwright() as playwright, _launch(playwright) as browser:
        page = browser.new_page(offline=True)
        page.set_default_timeout(0)

        def print_page(html: str) -> bytes:
            with TemporaryDirectory() as scratch:
                (file := Path(scratch, "page.html")).write_text(html, encoding="utf-8")
                page.goto(file.as_uri())
                page.evaluate(SHRINK)
                return page.pdf(prefer_css_page_size=True, print_background=True)

        yield print_page


def check_browser() -> None:
    with printer():
        pass
