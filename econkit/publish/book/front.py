"""The front page, and the list of contents that stands beside every page."""

import re
from collections.abc import Mapping
from functools import partial

from markupsafe import Markup

from econkit.markup import markdown
from econkit.publish.book.addresses import DOWNLOADS, FRONT, page_of
from econkit.publish.book.article import TEMPLATES, Section, sections
from econkit.publish.course import START, Chapter, Course
from econkit.publish.launch import buttons
from econkit.publish.lesson import Exercise, ExplorerCall, Lesson, PaperQuestion, Prediction, Prose
from econkit.publish.links import QUESTION
from econkit.publish.paths import address

BEFORE, WEEKS, AFTER = "Getting started", "The weeks", "Revision and reference"


def contents(course: Course) -> dict[str, list[str]]:
    """The notebooks that have a page, under their headings."""
    groups: dict[str, list[str]] = {BEFORE: [], WEEKS: [], AFTER: []}
    for chapter in course.chapters:
        if chapter.kind != "coursework":
            groups[_group(chapter)].append(chapter.name)
    return {heading: names for heading, names in groups.items() if names}


def _group(chapter: Chapter) -> str:
    if chapter.kind == "week":
        return WEEKS
    return BEFORE if chapter.kind == "start" or chapter.name.startswith("primer-") else AFTER


def front_page(
    course: Course, lessons: Mapping[str, Lesson], formats: Mapping[str, str]
) -> list[Section]:
    """`formats` has the whole course in other forms: a file of the site for each label."""
    blocks = [block for lesson in lessons.values() for block in lesson.blocks]
    kinds = {
        "explorer": ExplorerCall,
        "prediction": Prediction,
        "exercise": Exercise,
        "exam question": PaperQuestion,
    }
    html = TEMPLATES.get_template("front.html").render(
        course=course,
        groups={
            heading: [lessons[name] for name in names]
            for heading, names in contents(course).items()
        },
        weeks=WEEKS,
        counts={word: sum(type(b) is kind for b in blocks) for word, kind in kinds.items()},
        problem_sets=[chapter for chapter in course.chapters if chapter.kind == "coursework"],
        formats=formats,
        address=partial(address, origin=FRONT),
        downloads=DOWNLOADS,
        page_of=page_of,
        buttons=partial(buttons, course),
        question=_question,
        words=_words,
    )
    return sections(html)


def _question(lesson: Lesson) -> str:
    """A week opens with its question, in bold. "Start here" asks only who is reading."""
    if lesson.name == START:
        return ""
    opening = [block.text for block in lesson.blocks[:1] if isinstance(block, Prose)]
    found = QUESTION.search("".join(opening))
    return found[1] if found else ""


def _words(text: str) -> Markup:
    """One line of Markdown, fit to go inside a link."""
    return Markup(re.sub(r"</?(?:div|h1|a)\b[^>]*>", "", markdown(f"# {text}")).strip())
