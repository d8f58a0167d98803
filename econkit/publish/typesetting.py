"""A lesson's pieces as HTML, for the templates of the book, the PDFs and the slides."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from econkit import markup
from econkit.publish.lesson import Lesson, Output
from econkit.publish.wrapping import let_wrap


def templates_of(folder: Path) -> Environment:
    """They escape all text. Each can call `code` for a listing, and `kind` for a block's class."""
    loader = FileSystemLoader(folder)
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.globals |= {"code": markup.code, "kind": lambda block: type(block).__name__}
    return templates


@dataclass(frozen=True)
class Compositor:
    """`mend` suits a piece's links and pictures to the place where it will be shown."""

    lesson: Lesson
    mend: Callable[[BeautifulSoup], None]

    def polished(self, html: Markup) -> Markup:
        soup = BeautifulSoup(html, "html.parser")
        self.mend(soup)
        for table in soup.find_all("table"):
            table.wrap(soup.new_tag("div", attrs={"class": "scrolls"}))
        let_wrap(soup)
        for box in soup.find_all("div", class_="markup", recursive=False):
            box.unwrap()  # each section gets one, and a heading must not be inside any
        return Markup(soup.decode().strip())

    def prose(self, text: str) -> Markup:
        return self.polished(markup.markdown(text, self.lesson.attachments))

    def words(self, line: str) -> Markup:
        """With no paragraph around them."""
        one_line = " ".join(line.split())
        return Markup(re.sub(r"(?s)\A<h1>|</h1>\s*\Z", "", self.prose(f"# {one_line}")))

    def outputs(self, stored: Iterable[Output]) -> Markup:
        return self.polished(markup.outputs(stored))

    def still(self, stored: Iterable[Output]) -> Markup:
        """An explorer's stored picture."""
        return self.outputs(map(_with_caption, stored))


def _with_caption(output: Output) -> Output:
    """An explorer's stored HTML has its settings and caption, which the bare picture lacks."""
    data = output.get("data", {})
    return {"data": {"text/html": data["text/html"]}} if "text/html" in data else output
