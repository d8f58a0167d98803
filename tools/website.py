"""Serve a published site and check its links, for the tests and the benchmark.

python -m tools.website site
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *details: object) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[str]:
    """The site's address on loopback. It is below the root, as on GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=site.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{quote(site.name)}/"
        finally:
            server.shutdown()


def broken_links(site: Path) -> list[str]:
    """Links to a missing file or anchor, and whatever a page would load from outside the site."""
    site = site.resolve()
    pages = {
        path: BeautifulSoup(path.read_bytes(), "html.parser")
        for path in site.rglob("*.html")
        if not path.is_relative_to(site / "students")
    }
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if link.scheme or link.netloc:
                works = tag.name == "a" or link.scheme == "data"
            else:
                is_there = target.is_file() and target.is_relative_to(site)
                works = is_there and unquote(link.fragment) in {"", *anchors.get(target, [])}
            if not works:
                broken.append(f"{path.relative_to(site)}: {link.geturl()}")
    return broken


if __name__ == "__main__":
    sys.exit("\n".join(broken_links(Path(sys.argv[1]))) or None)
