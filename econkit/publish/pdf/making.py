"""The parts that make the PDFs: one for each lesson, and one for the whole course."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from econkit.publish.book.addresses import page_of
from econkit.publish.book.font import maths_font
from econkit.publish.course import Course
from econkit.publish.destination import MEMORY, digest
from econkit.publish.lesson import Lesson
from econkit.publish.parts import Builder, SitePart
from econkit.publish.pdf.binder import Offprint, bind
from econkit.publish.pdf.printer import NoBrowser, check_browser, printer
from econkit.publish.pdf.sheets import Press, lesson_html
from econkit.publish.worker import in_fresh_process

WHOLE = "course.pdf"
SHEETS = f"{MEMORY}/printed"  # kept, so that a change to one lesson reprints only that one
FONT = f"{SHEETS}/maths.ttf"


def pdf_of(name: str) -> str:
    return f"pdf/{page_of(name)}.pdf"


def make_pdfs(
    builder: Builder, course: Course, lessons: Mapping[str, Lesson], draft: bool
) -> dict[str, str]:
    """The PDF of each lesson that has one, and under the name "" that of the whole course."""
    site = builder.destination.folder
    press = Press(course.title, site / FONT)
    parts = {
        name: SitePart(f"the PDF of {name}", write_lesson, (lesson, press), name)
        for name, lesson in lessons.items()
    }
    font = {"": SitePart("the PDFs' maths font", write_font, ())}
    can_print = cache(lambda: not draft and _can_print())

    def make(title: str, wanted: dict[str, SitePart]) -> dict[str, Any]:
        """Those that are up to date are kept, even if nothing can be printed now."""
        ready = builder.make(title, wanted, only_if_ready=True)
        return builder.make(title, wanted) if len(ready) < len(wanted) and can_print() else ready

    make("The PDFs' font", font)
    headings = make("PDFs", parts)
    files = {name: pdf_of(name) for name in headings}
    if parts and len(headings) == len(parts):
        printed = [_printed(site, name, headings[name]) for name in lessons]
        versions = [digest(lesson.file) for lesson in printed]
        whole = SitePart("the PDF of the course", write_course, (printed, press, versions))
        if make("The whole PDF", {"": whole}):
            files[""] = WHOLE
    return files


def _can_print() -> bool:
    try:
        in_fresh_process(check_browser, (), ())
    except NoBrowser as reason:
        print(reason)
        return False
    return True


def _printed(folder: Path, name: str, headings: list[Any]) -> Offprint:
    file = folder / SHEETS / f"{page_of(name)}.printed"
    return Offprint(name, file, [tuple(heading) for heading in headings])


def write_font(folder: Path) -> None:
    (folder / SHEETS).mkdir(parents=True)
    maths_font().save(folder / FONT)


def write_lesson(folder: Path, lesson: Lesson, press: Press) -> list[tuple[int, str, str]]:
    """Its headings."""
    html, headings = lesson_html(lesson, press)
    printed = _printed(folder, lesson.name, headings)
    printed.file.parent.mkdir(parents=True)
    with printer() as print_page:
        printed.file.write_bytes(print_page(html))
        bind([printed], press, print_page, folder / pdf_of(lesson.name))
    return headings


def write_course(folder: Path, lessons: list[Offprint], press: Press, versions: list[str]) -> None:
    """`versions` is here so that this part is made again whenever a lesson has been reprinted."""
    with printer() as print_page:
        bind(lessons, press, print_page, folder / WHOLE)
