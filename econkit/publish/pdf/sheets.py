"""One lesson as a browser prints it: its text, then its solutions, and no page numbers yet."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import matplotlib
from bs4 import BeautifulSoup, Tag
from markupsafe import Markup

from econkit import markup
from econkit.publish.lesson import Exercise, ExplorerCall, Fold, Lesson, PaperQuestion, Prediction
from econkit.publish.live.page import WIDGETS, stage
from econkit.publish.paths import anchor_of, reached
from econkit.publish.pdf.figures import views
from econkit.publish.typesetting import Compositor, templates_of

HERE = Path(__file__).parent
# A link to a place in the course is printed as `place:NOTEBOOK#ANCHOR`, for the binder to follow.
# A `page:` link is an empty space, in which the binder also writes that place's page number.
PLACE, PAGE = "place", "page"
SOLUTIONS = "econkit-solutions"  # the anchor of their first page
THIS_COMPUTER = {None, "localhost", "127.0.0.1", "::1"}

_templates = templates_of(HERE)


@dataclass(frozen=True)
class Press:
    """What all the PDFs share."""

    course: str  # the title
    maths_font: Path

    def render(self, template: str, **parts: Any) -> str:
        fonts = Path(matplotlib.get_data_path(), "fonts/ttf").as_uri()
        styles = markup.STYLE + (WIDGETS / "explorer.css").read_text(encoding="utf-8")
        return _templates.get_template(template).render(
            parts, press=self, fonts=fonts, styles=Markup(styles), link=link
        )


def link(scheme: str, name: str, anchor: str = "") -> str:
    return f"{scheme}:{quote(name)}#{quote(anchor)}"


def lesson_html(lesson: Lesson, press: Press) -> tuple[str, list[tuple[int, str, str]]]:
    """The page, and the level, the words and the anchor of each of its headings."""
    blocks = list(enumerate(lesson.blocks))
    predictions = {b.label: place for place, b in blocks if isinstance(b, Prediction)}
    # The place of each question that has something at the back, and the block which has that.
    at_back: dict[int, Any] = {}
    for place, block in blocks:
        match block:
            case Fold() if block.answers:
                at_back[predictions.pop(block.answers, place)] = block
            case Exercise() if block.hint or block.solution:
                at_back[place] = block
            case PaperQuestion():
                at_back[place] = block
    html = press.render(
        "lesson.html",
        lesson=lesson,
        at_back=dict(sorted(at_back.items())),
        solutions=SOLUTIONS,
        setter=Compositor(lesson, lambda soup: _mend(soup, lesson.name)),
        views={p: views(stage(lesson, b)) for p, b in blocks if isinstance(b, ExplorerCall)},
    )
    return _with_anchors(BeautifulSoup(html, "html.parser"))


def _mend(soup: BeautifulSoup, name: str) -> None:
    for fold in soup.find_all("details"):
        fold["open"] = ""
    for anchor in soup.select("a[href]"):
        target = urlsplit(str(anchor["href"]))
        if not (target.scheme or target.netloc):
            notebook = reached(target.path, name) if target.path else name
            anchor["href"] = link(PLACE, notebook, unquote(target.fragment))
        elif target.scheme in ("http", "https") and target.hostname not in THIS_COMPUTER:
            anchor["class"] = "outside"
        elif target.scheme != "mailto":
            anchor.unwrap()


def _with_anchors(soup: BeautifulSoup) -> tuple[str, list[tuple[int, str, str]]]:
    """A browser notes where an element is printed only if something links to it."""
    headings = []
    for heading in soup.select("#lesson :is(h1, h2, h3, h4, h5, h6)"):
        words = heading.get_text().strip()
        heading["id"] = anchor = anchor_of(words)
        if heading.name in ("h1", "h2", "h3"):
            headings.append((int(heading.name[1]), words, anchor))
    hidden = soup.find(id="anchors")
    assert isinstance(hidden, Tag)
    for element in soup.select(":is(h1, h2, h3, h4, h5, h6, section, .card, .answer)[id]"):
        hidden.append(soup.new_tag("a", href=f"#{quote(str(element['id']))}"))
    return soup.decode(), headings
