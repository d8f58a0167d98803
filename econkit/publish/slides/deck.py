"""A week's slides as one web page, which uses the book's explorers, frames and maths font."""

import posixpath
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from bs4 import BeautifulSoup

from econkit.publish.book.addresses import SLIDES, followed, page_of
from econkit.publish.course import Course
from econkit.publish.lesson import Lesson
from econkit.publish.parts import Builder, SitePart
from econkit.publish.paths import address
from econkit.publish.slides.outline import outline
from econkit.publish.typesetting import Compositor, templates_of

HERE = Path(__file__).parent
RIGHT_OPTION = re.compile(r"\AThe answer is \*\*\((\w)\)\*\*\.\s*")


def deck_of(name: str) -> str:
    """The file of the site that has the slides of the notebook `name`."""
    return f"{SLIDES}/{page_of(name)}.html"


def make_slides(
    builder: Builder,
    course: Course,
    lessons: Mapping[str, Lesson],
    explorers: Mapping[str, dict[int, str]],
) -> None:
    """`explorers` has each lesson's live explorers, by their places among its blocks."""
    decks = {
        name: SitePart(
            f"the slides of {name}",
            write_deck,
            (course.title, lessons[name], explorers[name], sorted(lessons)),
        )
        for name in (week.name for week in course.weeks)
    }
    builder.make("Slides", decks)
    builder.add("the slides' script and style", _write_assets)


def _write_assets(folder: Path) -> None:
    (folder / "_static").mkdir()
    for name in "slides.css", "slides.js":
        (folder / "_static" / name).write_bytes((HERE / name).read_bytes())


def write_deck(
    folder: Path, course: str, lesson: Lesson, explorers: dict[int, str], shown: list[str]
) -> None:
    """`shown` names the notebooks that have a page in the book."""
    file = deck_of(lesson.name)

    def mend(soup: BeautifulSoup) -> None:
        for link in soup.select("a[href]"):
            target = followed(str(link["href"]), page_of(lesson.name), shown, [])
            if target is None or target.startswith("#"):
                link.unwrap()
            elif ":" not in target.partition("#")[0]:
                link["href"] = f"{address(posixpath.dirname(lesson.name), file)}/{target}"

    html = (
        templates_of(HERE)
        .get_template("deck.html")
        .render(
            course=course,
            lesson=lesson,
            slides=outline(lesson),
            live={id(lesson.blocks[place]): html for place, html in explorers.items()},
            id=id,
            setter=Compositor(lesson, mend),
            address=partial(address, origin=file),
            page=f"{page_of(lesson.name)}.html",
            right_option=RIGHT_OPTION,
        )
    )
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(html, encoding="utf-8")
