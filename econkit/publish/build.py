"""The steps of `econkit publish`, in order."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat

from econkit.errors import listing
from econkit.publish.book.binding import make_book
from econkit.publish.course import Course
from econkit.publish.destination import Destination
from econkit.publish.first_run import failures, was_never_run, with_outputs
from econkit.publish.launch import missing_buttons
from econkit.publish.leaks import Secrets
from econkit.publish.lesson import Lesson, read_lesson
from econkit.publish.links import mended
from econkit.publish.needs import left_out, unmet_needs
from econkit.publish.parts import Builder, SitePart
from econkit.publish.pdf.making import make_pdfs
from econkit.publish.repository import published_in, write_repository
from econkit.publish.slides.deck import deck_of, make_slides

STUDENTS = "students"


def publish(course: Course, folder: Path, draft: bool = False) -> None:
    destination = Destination(folder)
    destination.refuse_if_unsafe(course)
    for sentence in [*left_out(course), *unmet_needs(course)]:
        print(sentence)
    for name, digest in published_in(folder / STUDENTS).items():
        destination.claim(f"{STUDENTS}/{name}", digest)
    secrets = Secrets.of(course)
    secrets.check(folder, but=destination.written)
    builder = Builder(destination, course, secrets)
    builder.add("the students' repository", lambda top: write_repository(top / STUDENTS, course))

    notebooks = {chapter.name: mended(course, chapter) for chapter in course.chapters}
    lessons = _lessons(builder, course, notebooks)
    # The lessons in other forms, such as PDF and slides: {notebook: {label: file of the site}}.
    # Each page links to its own, and the front page to those under the name "".
    formats = {
        name: {"PDF" if name else "The whole course as a PDF": file}
        for name, file in make_pdfs(builder, course, lessons, draft).items()
    }
    for week in course.weeks:
        formats.setdefault(week.name, {})["Slides"] = deck_of(week.name)
    explorers = make_book(builder, course, notebooks, lessons, formats, draft)
    make_slides(builder, course, lessons, explorers)

    if kept := builder.finish():
        print(f"No longer in the course, but kept because you changed them: {listing(kept)}.")
    if advice := missing_buttons(course):
        print(advice)
    state = "is at" if builder.made else "was already up to date, at"
    print(f"The students' repository is at {folder / STUDENTS}")
    print(f"The book {state} {folder / 'index.html'}")


def _lessons(builder: Builder, course: Course, notebooks: Mapping[str, Any]) -> dict[str, Lesson]:
    """Every notebook but the problem sets. One that was saved with no outputs is run first."""
    chapters = [chapter for chapter in course.chapters if chapter.kind != "coursework"]
    runs = {
        name: SitePart(
            f"the outputs of {name}",
            with_outputs,
            (name, notebooks[name], sorted(course.files)),
            name,
        )
        for name in (chapter.name for chapter in chapters)
        if was_never_run(notebooks[name])
    }
    ran = nbformat.from_dict(builder.make("Notebooks with no outputs", runs))
    for name, notebook in ran.items():
        # A PDF cannot be checked, and a master may be newer than these outputs.
        builder.secrets.check_text(runs[name].name, json.dumps(notebook))
        if errors := failures(notebook):
            print(f"{name} stopped with an error, which its page shows. {errors[0]}")
    return {
        c.name: read_lesson(c.name, ran.get(c.name, notebooks[c.name]), c.source.parent)
        for c in chapters
    }
