"""The parts of the book, in the order in which they are made."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import nbformat

from econkit.publish.book.addresses import DOWNLOADS, FRONT, page_of
from econkit.publish.book.article import Surroundings, write_article
from econkit.publish.book.font import symbols_in, write_font
from econkit.publish.book.front import contents, front_page
from econkit.publish.book.website import write_website
from econkit.publish.course import Course
from econkit.publish.launch import buttons
from econkit.publish.lesson import ExplorerCall, Lesson
from econkit.publish.live.page import stage, write_explorer
from econkit.publish.parts import Builder, SitePart


def make_book(
    builder: Builder,
    course: Course,
    notebooks: Mapping[str, Any],
    lessons: Mapping[str, Lesson],
    formats: Mapping[str, dict[str, str]],
    draft: bool,
) -> dict[str, dict[int, str]]:
    """The HTML of each lesson's live explorers, by their places among its blocks."""
    builder.add("the downloads", partial(_write_downloads, course, notebooks))
    explorers = builder.make("Explorers", _explorers(lessons), only_if_ready=draft)

    live = {
        name: {place: str(html) for (of, place), html in explorers.items() if of == name}
        for name in lessons
    }

    articles = {}
    for name, lesson in lessons.items():
        around = Surroundings(
            course.title,
            shown=sorted(lessons),
            offered=sorted([*notebooks, *course.files]),
            formats=formats.get(name, {}),
            launchers=buttons(course, name),
            explorers=live[name],
        )
        articles[page_of(name)] = SitePart(
            f"the page of {name}", write_article, (lesson, around), name
        )
    pages = builder.make("Pages", articles)
    pages[FRONT] = front_page(course, lessons, formats.get("", {}))

    listed = {heading: list(map(page_of, names)) for heading, names in contents(course).items()}
    symbols = "".join(sorted(symbols_in(str(pages))))
    whole = [
        SitePart("the navigation and search", write_website, (course.title, pages, listed)),
        SitePart("the maths font", write_font, (symbols,)),
    ]
    builder.make("The whole book", dict(enumerate(whole)))
    return live


def _explorers(lessons: Mapping[str, Lesson]) -> dict[tuple[str, int], SitePart]:
    """A part for each explorer, under its lesson's name and its place among the blocks."""
    parts = {}
    for name, lesson in lessons.items():
        calls = [(place, b) for place, b in enumerate(lesson.blocks) if isinstance(b, ExplorerCall)]
        for number, (place, call) in enumerate(calls, start=1):
            parts[name, place] = SitePart(
                f"explorer {number} of {name}", write_explorer, (stage(lesson, call),), name
            )
    return parts


def _write_downloads(course: Course, notebooks: Mapping[str, Any], folder: Path) -> None:
    course.copy_files(folder / DOWNLOADS)
    for name, notebook in notebooks.items():
        (path := folder / DOWNLOADS / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
