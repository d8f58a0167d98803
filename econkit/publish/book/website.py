"""Sphinx joins the finished pages, and adds the navigation, the search and the dark theme."""

import json
import shutil
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from docutils import nodes
from markupsafe import Markup, escape
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.parsers import Parser

from econkit.errors import EconkitError
from econkit.markup import STYLE
from econkit.publish.book.addresses import FRONT
from econkit.publish.book.search import as_text, index_of, searchable
from econkit.publish.live.page import write_assets

HERE = Path(__file__).parent
SUFFIX = ".sections"
SETTINGS = {
    "extensions": [__name__],
    "source_suffix": {SUFFIX: "sections"},
    "root_doc": FRONT,
    "html_theme": "furo",  # it loads no icon font
    "html_favicon": str(HERE / "static/icon.svg"),
    "html_css_files": ["markup.css", "live.css", "book.css"],
    "html_js_files": ["live.js", "book.js", "excerpts.js"],
    "html_copy_source": False,
    "html_use_index": False,
    "html_show_copyright": False,
    "html_permalinks_icon": "#",
    "smartquotes": False,
}
UNUSED = ["objects.inv", ".buildinfo", "_static/.gitignore"]


def write_website(
    folder: Path, title: str, pages: dict[str, Any], contents: dict[str, list[str]]
) -> None:
    """`pages` has each page's sections, and `contents` lists the pages under their headings."""
    with TemporaryDirectory() as scratch:
        source, static = Path(scratch, "source"), Path(scratch, "static")
        for page, sections in pages.items():
            file = source / f"{page}{SUFFIX}"
            file.parent.mkdir(parents=True, exist_ok=True)
            listed = contents if page == FRONT else {}
            file.write_text(json.dumps([sections, listed]), encoding="utf-8")
        shutil.copytree(HERE / "static", static)
        (static / "markup.css").write_text(STYLE, encoding="utf-8")
        write_assets(static)
        settings = SETTINGS | {
            "project": title,
            "html_title": str(escape(title)),  # the theme does not escape it
            "html_static_path": [str(static)],
        }
        warnings = StringIO()
        sphinx = Sphinx(
            source, None, folder, Path(scratch, "trees"), "html", settings, None, warnings
        )
        sphinx.build()
        if sphinx.statuscode:
            raise EconkitError(f"Sphinx failed: {warnings.getvalue()}")
    for name in UNUSED:
        (folder / name).unlink(missing_ok=True)
    (folder / ".nojekyll").touch()  # without it, GitHub Pages leaves out the folder _static


class SectionParser(Parser):
    """Reads a page's sections. Sphinx needs their headings, and leaves the rest as it is."""

    supported = ("sections",)

    def parse(self, text: str, document: nodes.document) -> None:
        sections, contents = json.loads(text)
        enclosing: list[tuple[int, nodes.Element]] = [(0, document)]
        used: set[str] = set()
        for section in sections:
            heading = Markup(section["heading"])
            # The first id is plain, as the search needs it. The other is the notebook's.
            plain = nodes.make_id(heading.striptags()) or "section"
            plain += f"-{len(used)}" * (plain in used)
            anchor = str(escape(section["anchor"]))  # docutils writes a second id as it stands
            ids = [name for name in dict.fromkeys([plain, anchor]) if name not in used]
            used.update(ids)
            title = nodes.title("", "", Typeset("", as_text(heading), html=heading))
            html = f'<div class="markup">{section["html"]}</div>'
            body = Typeset("", f"{heading.striptags()} {searchable(html)}", html=html)
            while enclosing[-1][0] >= section["level"]:
                enclosing.pop()
            node = nodes.section("", title, body, index_of(html), ids=list(filter(None, ids)))
            enclosing[-1][1].append(node)
            enclosing.append((section["level"], node))
        document.extend(_list_of(heading, pages) for heading, pages in contents.items())


class Typeset(nodes.Inline, nodes.TextElement):
    """Plain text for the search, and finished HTML for the page."""


def _show_typeset(translator: Any, node: Typeset) -> None:
    translator.body.append(node["html"])
    raise nodes.SkipNode


def _list_of(heading: str, pages: list[str]) -> addnodes.toctree:
    entries = [(None, page) for page in pages]
    return addnodes.toctree(
        parent=FRONT, entries=entries, includefiles=pages, caption=heading, hidden=True, glob=False
    )


def setup(sphinx: Sphinx) -> None:
    """Sphinx calls this, since the module is listed among its extensions."""
    sphinx.add_source_parser(SectionParser)
    sphinx.add_node(Typeset, html=(_show_typeset, None))
