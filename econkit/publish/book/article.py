"""One lesson as the body of a web page, cut at its headings."""

import mimetypes
import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from html import escape
from io import BytesIO
from pathlib import Path
from typing import TypedDict

from bs4 import BeautifulSoup, Tag
from docutils.nodes import make_id
from markupsafe import Markup
from PIL import Image

from econkit.markup import code
from econkit.publish.book.addresses import DOWNLOADS, followed, page_of
from econkit.publish.lesson import Lesson
from econkit.publish.live.page import memory_note, question_form
from econkit.publish.paths import address, anchor_of
from econkit.publish.typesetting import Compositor, templates_of

PICTURES = "pictures"
HEADINGS = ["h1", "h2", "h3"]  # these are listed beside the page, and found by the search
TEMPLATES = templates_of(Path(__file__).with_name("templates"))
IN_COLUMNS = re.compile(r"\s |\t")  # other printed text may wrap to fit the window


class Section(TypedDict):
    """A heading, and all up to the next one."""

    level: int
    heading: str  # HTML
    anchor: str  # the heading's address in Jupyter, which the notebooks' links use
    html: str


@dataclass(frozen=True)
class Surroundings:
    """What a page needs to know of the rest of the site."""

    course: str  # the title
    shown: list[str]  # the notebooks that have a page
    offered: list[str]  # the notebooks and other files that can be downloaded
    formats: dict[str, str]  # this lesson in other forms: a file of the site for each label
    launchers: dict[str, str]  # an address for each service that can run the notebook
    explorers: dict[int, str]  # the HTML of each live explorer, by its place among the blocks


def write_article(folder: Path, lesson: Lesson, around: Surroundings) -> list[Section]:
    """The page's sections, of which the first has the title. Its pictures go into `folder`."""
    page = page_of(lesson.name)
    notebook = address(f"{DOWNLOADS}/{lesson.name}", page)

    def mend(soup: BeautifulSoup) -> None:
        _mend_links(soup, page, around)
        _file_pictures(soup, page, folder)
        for printed in soup.select("pre.printed"):
            if not IN_COLUMNS.search(printed.get_text()):
                printed["class"] = " ".join([*printed.get_attribute_list("class"), "sentences"])

    setter = Compositor(lesson, mend)
    html = TEMPLATES.get_template("lesson.html").render(
        lesson=lesson,
        around=around,
        notebook=notebook,
        address=partial(address, origin=page),
        prose=setter.prose,
        words=setter.words,
        code=code,
        outputs=setter.outputs,
        still=setter.still,
        form=lambda block: setter.polished(
            question_form(lesson, block, around.course, notebook) or Markup()
        ),
        memory_note=memory_note(around.course),
    )
    return sections(html)


def sections(html: str) -> list[Section]:
    """The HTML begins with a heading."""
    found: list[Section] = []
    soup = BeautifulSoup(html.strip(), "html.parser")
    for heading in soup.find_all(re.compile(r"^h\d$")):
        heading["id"] = anchor_of(heading.get_text())
    for title in soup.select("h4.card-title"):
        assert title.parent
        title.parent["id"] = make_id(f"card {title.get_text()}")  # plain, as the search needs it
    for number, bold in enumerate(soup.select("strong")):
        bold["id"] = f"term-{number}"
    for element in soup.children:
        if isinstance(element, Tag) and element.name in HEADINGS:
            level = max(2, int(element.name[1])) if found else 1  # a page has one title
            inside, anchor = element.decode_contents(), str(element["id"])
            found.append(Section(level=level, heading=inside, anchor=anchor, html=""))
        else:
            found[-1]["html"] += str(element) if isinstance(element, Tag) else escape(str(element))
    return found


def _mend_links(soup: BeautifulSoup, page: str, around: Surroundings) -> None:
    for link in soup.select("a[href]"):
        target = followed(str(link["href"]), page, around.shown, around.offered)
        if target is None:
            link.unwrap()
            continue
        link["href"] = target
        if target.endswith(".ipynb") and ":" not in target:
            link["download"] = ""


def _file_pictures(soup: BeautifulSoup, page: str, folder: Path) -> None:
    """As a file of its own, a picture is fetched only when the reader comes near it."""
    for picture in soup.select("img[src]"):
        kind, _, encoded = str(picture["src"]).removeprefix("data:").partition(";base64,")
        try:
            content, suffix = b64decode(encoded), mimetypes.guess_extension(kind)
        except ValueError:
            continue
        if not (content and suffix):
            continue
        name = f"{PICTURES}/{page}/{sha256(content).hexdigest()[:16]}{suffix}"
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        picture.attrs |= {"src": address(name, page), "loading": "lazy"}
        # With its size known beforehand, the text below stays where a link has put it.
        with suppress(OSError, ValueError):
            width, height = Image.open(BytesIO(content)).size
            shown = int(str(picture.get("width") or width))
            picture.attrs |= {"width": str(shown), "height": str(round(height * shown / width))}
