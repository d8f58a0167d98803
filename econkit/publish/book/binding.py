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
from econkit.publish.first_run import copy_files
from econkit.publish.launch import buttons
from econkit.publish.lesson import Lesson
from econkit.publish.parts import Builder, Part


def make_book(
    builder: Builder,
    course: Course,
    notebooks: Mapping[str, Any],
    lessons: Mapping[str, Lesson],
    formats: Mapping[str, dict[str, str]],
    draft: bool,
) -> None:
    builder.add("the downloads", partial(_write_downloads, course, notebooks))
    articles = {}
    for name, lesson in lessons.items():
        around = Surroundings(
            course.title,
            shown=sorted(lessons),
            offered=sorted([*notebooks, *course.files]),
            formats=formats.get(name, {}),
            launchers=buttons(course, name),
            explorers={},
        )
        articles[page_of(name)] = Part(f"the page of {name}", write_article, (lesson, around))
    pages = builder.make("Pages", articles)
    pages[FRONT] = front_page(course, lessons, formats.get("", {}))

    listed = {heading: list(map(page_of, names)) for heading, names in contents(course).items()}
    symbols = "".join(sorted(symbols_in(str(pages))))
    whole = [
        Part("the navigation and search", write_website, (course.title, pages, listed)),
        Part("the maths font", write_font, (symbols,)),
    ]
    builder.make("The whole book", dict(enumerate(whole)))


def _write_downloads(course: Course, notebooks: Mapping[str, Any], folder: Path) -> None:
    copy_files(course.files, folder / DOWNLOADS)
    for name, notebook in notebooks.items():
        (path := folder / DOWNLOADS / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
