"""Links between the notebooks, or between the files of the site. Every name uses /."""

import posixpath
from urllib.parse import quote, unquote


def address(target: str, origin: str) -> str:
    """What a link in the file `origin` says, to reach the file `target`."""
    return quote(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(origin)}"))


def reached(link: str, origin: str) -> str:
    """The file that a link in the file `origin` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(link)))


def anchor_of(heading: str) -> str:
    """What follows the # in a link to a heading, as Jupyter has it."""
    return heading.strip().replace(" ", "-")
