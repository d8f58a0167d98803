"""Where things are in the site, and the links between them."""

from collections.abc import Collection
from urllib.parse import urlsplit

from econkit.publish.paths import address, reached

DOWNLOADS, SLIDES = "notebooks", "slides"  # folders of the site
FRONT = "index"
RESERVED = {FRONT, "genindex", "modindex", "search", "self"}  # these mean something to Sphinx


def page_of(name: str) -> str:
    """The page that shows the notebook `name`, without its ".html"."""
    stem = name.removesuffix(".ipynb")
    is_taken = stem.lower() in RESERVED or stem.lower().startswith(f"{SLIDES}/")
    return f"{stem}-notebook" if is_taken else stem


def followed(link: str, page: str, shown: Collection[str], offered: Collection[str]) -> str | None:
    """Where a notebook's link leads in the book: to a page, a download, or nowhere.

    `shown` names the notebooks that have a page, and `offered` all that can be downloaded.
    """
    if ":" in link.partition("#")[0] or link.startswith("#"):
        return link
    parts = urlsplit(link)
    name = reached(parts.path, page)
    if name in shown:
        place = f"#{parts.fragment}" if parts.fragment else ""
        return address(f"{page_of(name)}.html", page) + place
    if name not in offered:  # it may be a download's address already
        name = name.removeprefix(f"{DOWNLOADS}/")
    return address(f"{DOWNLOADS}/{name}", page) if name in offered else None
