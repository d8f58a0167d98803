"""Where things are in the site, and the links between them."""

import posixpath
from collections.abc import Collection
from urllib.parse import quote, unquote, urlsplit

DOWNLOADS = "notebooks"
FRONT = "index"
RESERVED = {FRONT, "genindex", "modindex", "search", "self"}  # these mean something to Sphinx


def page_of(name: str) -> str:
    """The page that shows the notebook `name`, without its ".html"."""
    stem = name.removesuffix(".ipynb")
    return f"{stem}-notebook" if stem.lower() in RESERVED else stem


def address(target: str, page: str) -> str:
    """The relative address of a file of the site, from `page`."""
    return quote(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(page)}"))


def followed(link: str, page: str, shown: Collection[str], offered: Collection[str]) -> str | None:
    """Where a notebook's link leads in the book: to a page, a download, or nowhere.

    `shown` names the notebooks that have a page, and `offered` all that can be downloaded.
    """
    if ":" in link.partition("#")[0] or link.startswith("#"):
        return link
    parts = urlsplit(link)
    name = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(parts.path)))
    if name in shown:
        return address(f"{page_of(name)}.html", page) + f"#{parts.fragment}" * bool(parts.fragment)
    if name not in offered:  # it may be a download's address already
        name = name.removeprefix(f"{DOWNLOADS}/")
    return address(f"{DOWNLOADS}/{name}", page) if name in offered else None
