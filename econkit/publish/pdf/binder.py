"""Bind printed lessons: their texts, then all their solutions, with page numbers and bookmarks."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pikepdf import Array, Dictionary, Name, ObjectStreamMode, OutlineItem, Pdf

from econkit.publish.pdf.sheets import PAGE, PLACE, SOLUTIONS, Press

TOP = 842  # of an A4 page, in points
Spot = tuple[int, float]  # a page's place in its file, and a height on that page


@dataclass(frozen=True)
class Offprint:
    """A lesson as the browser printed it. Its first heading is its title."""

    name: str
    file: Path
    headings: list[tuple[int, str, str]]  # the level, the words and the anchor of each

    @property
    def title(self) -> str:
        return self.headings[0][1]


class Volume:
    """The pages so far, what stands at the head of each, and where each place has come to be."""

    def __init__(self) -> None:
        self.pdf = Pdf.new()
        self.heads: list[str] = []
        self.spots: dict[tuple[str, str], Spot] = {}

    def take(self, source: Pdf, pages: range, name: str, head: str) -> None:
        shift = len(self.heads) - pages.start
        for anchor, (page, height) in _spots(source).items():
            if page in pages:
                self.spots[name, anchor] = page + shift, height
                self.spots.setdefault((name, ""), (pages.start + shift, TOP))
        self.pdf.pages.extend(source.pages[pages.start : pages.stop])
        self.heads += [head] * len(pages)

    def destination(self, spot: Spot) -> Array:
        return Array([self.pdf.pages[spot[0]].obj, Name.XYZ, None, spot[1], None])


def bind(
    lessons: Sequence[Offprint], press: Press, print_page: Callable[[str], bytes], file: Path
) -> None:
    """More lessons than one get a cover and a list of contents."""
    volume = Volume()
    with ExitStack() as stack:
        sources = [stack.enter_context(Pdf.open(lesson.file)) for lesson in lessons]
        cuts = [_spots(source).get(SOLUTIONS, (len(source.pages), 0))[0] for source in sources]
        parts = list(zip(lessons, sources, cuts, strict=True))
        solved = [lesson for lesson, source, cut in parts if cut < len(source.pages)]
        if len(lessons) > 1:
            html = press.render("contents.html", lessons=lessons, solved=solved, anchor=SOLUTIONS)
            front = stack.enter_context(Pdf.open(BytesIO(print_page(html))))
            volume.take(front, range(len(front.pages)), "", "Contents")
            volume.heads[0] = ""
        for lesson, source, cut in parts:
            volume.take(source, range(cut), lesson.name, lesson.title)
        for lesson, source, cut in parts:
            pages = range(cut, len(source.pages))
            volume.take(source, pages, lesson.name, f"Solutions · {lesson.title}")

        numbers = [_follow_links(volume, page) for page in volume.pdf.pages]
        html = press.render("stamps.html", pages=zip(volume.heads, numbers, strict=True))
        stamps = stack.enter_context(Pdf.open(BytesIO(print_page(html))))
        for page, stamp in zip(volume.pdf.pages, stamps.pages, strict=True):
            page.add_overlay(stamp, None)
        _add_bookmarks(volume, lessons, solved)
        volume.pdf.docinfo["/Title"] = press.course if len(lessons) > 1 else lessons[0].title
        volume.pdf.Root.Lang = "en"
        file.parent.mkdir(parents=True, exist_ok=True)
        volume.pdf.save(file, object_stream_mode=ObjectStreamMode.generate, deterministic_id=True)


def _spots(source: Pdf) -> dict[str, Spot]:
    pages = {page.obj.objgen: place for place, page in enumerate(source.pages)}
    named: Any = source.Root.get("/Dests", Dictionary())
    return {unquote(name[1:]): (pages[to[0].objgen], float(to[3])) for name, to in named.items()}


def _follow_links(volume: Volume, page: Any) -> list[tuple[float, float, int]]:
    """Point each link at its place, or drop it. Say which page numbers to write, and where."""
    kept, numbers = [], []
    for link in page.get("/Annots", []):
        target = urlsplit(str(link.get("/A", {}).get("/URI", "")))
        if target.scheme in (PLACE, PAGE):
            name, anchor = unquote(target.path), unquote(target.fragment)
            spot = volume.spots.get((name, anchor)) or volume.spots.get((name, ""))
            if spot is None:
                continue
            del link.A
            link.Dest = volume.destination(spot)
            if target.scheme == PAGE:
                _, bottom, right, _ = map(float, link.Rect)
                numbers.append((right, bottom, spot[0] + 1))
        kept.append(link)
    page.Annots = Array(kept)
    return numbers


def _add_bookmarks(volume: Volume, lessons: Sequence[Offprint], solved: Sequence[Offprint]) -> None:
    def bookmark(words: str, lesson: Offprint, anchor: str) -> OutlineItem:
        spot = volume.spots.get((lesson.name, anchor), volume.spots[lesson.name, ""])
        item = OutlineItem(words, volume.destination(spot))
        item.is_closed = len(lessons) > 1
        return item

    with volume.pdf.open_outline() as outline:
        for lesson in lessons:
            outline.root.append(top := bookmark(lesson.title, lesson, ""))
            enclosing = top
            for level, words, anchor in lesson.headings[1:]:
                item = bookmark(words, lesson, anchor)
                (enclosing if level > 2 else top).children.append(item)
                enclosing = enclosing if level > 2 else item
        if solved:
            outline.root.append(top := bookmark("Solutions", solved[0], SOLUTIONS))
            if len(lessons) > 1:
                top.children += [bookmark(lesson.title, lesson, SOLUTIONS) for lesson in solved]
