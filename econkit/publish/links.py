"""The kept notebooks, with links and lists that follow the instructor's choice of weeks."""

import posixpath
import re
from collections.abc import Callable
from itertools import groupby, pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from econkit.errors import EconkitError
from econkit.publish.course import Chapter, Course, week_number
from econkit.publish.needs import weeks_needed
from econkit.publish.paths import address, reached

# Code comes first, so that what looks like a link inside it is passed over.
LINK = re.compile(
    r"(?P<code>(?P<ticks>`+)[\s\S]*?(?P=ticks))"
    r"|(?P<picture>!?)\[(?P<text>(?:\\.|[^\[\]\\])*)\]"
    r"""\((?P<path><[^>#\n]+|[^\s()#:]+)(?P<place>#[^\s)>]*)?>?(?P<tip> +"[^"\n]*")?\)"""
)
TABLE = re.compile(r"^(\| Week \|.*\n\|[-|: ]+\n)((?:\|.*\n?)+)", re.MULTILINE)
# A lesson's own question is its first words, after the title. A later one is about something else.
QUESTION = re.compile(r"\A\s*(?:# .*\n\s*)?\*\*([^*|\n]+\?)\*\*")
ITEM = re.compile(r"\n- (?:the )?\[[^\]]*\]\((?P<path>[^)]+)\).*")  # it opens with a link
NEEDS_WEEK = re.compile(r"needs-week-([0-9]+)")  # a cell's tag
GONE = "{} (not in this course)"


def mended(course: Course, chapter: Chapter) -> NotebookNode:
    """The chapter's notebook as students get it. Of the whole course, nothing changes."""
    notebook = read_notebook(chapter.source)
    everything = [*course.chapters, *course.dropped]
    usual = sorted((c for c in everything if week_number(c.name)), key=lambda c: c.name)
    if chapter.kind == "start" and course.weeks and usual:
        edit_text(notebook, lambda text: _begin_with(text, usual[0], course.weeks[0]))
        edit_text(notebook, lambda text: TABLE.sub(lambda old: _table(course, old, text), text))
        edit_text(notebook, lambda text: _without_dropped_items(course, text))
    if chapter.kind == "extra":
        notebook.cells = _of_chosen_weeks(course, notebook.cells)
    if course.weeks != usual or course.dropped:
        forget_progress(notebook)
    if chapter.kind == "week":
        _point_onward(notebook, chapter, _after(chapter, usual), _after(chapter, course.weeks))
    edit_text(notebook, lambda text: LINK.sub(lambda link: _follow(course, chapter, link), text))
    return notebook


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise EconkitError(f"{path} is damaged. Open it in JupyterLab, and save it.") from None
    return notebook


def forget_progress(notebook: NotebookNode) -> None:
    """The stored table of progress links to every notebook of the whole course."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.strip() == "ek.progress()":
            cell.outputs, cell.execution_count = [], None


def edit_text(notebook: NotebookNode, change: Callable[[str], str]) -> None:
    for cell in notebook.cells:
        edit_cell(cell, change)


def edit_cell(cell: NotebookNode, change: Callable[[str], str]) -> None:
    """A handout records its own wording, so that changes too, or it would pass for an answer."""
    if cell.cell_type == "markdown":
        cell.source = change(cell.source)
        if "asked" in (record := cell.metadata.get("econkit", {})):
            record["asked"] = change(record["asked"])


def target(chapter: Chapter, link: re.Match[str]) -> str:
    """The name of the file that a link in this chapter leads to."""
    return reached(link["path"].removeprefix("<"), chapter.name)


def link_to(chapter: Chapter, origin: str = "", folder: str = "") -> str:
    """A Markdown link from the notebook named `origin` to the chapter, which is in `folder`."""
    words = re.sub(r"([\[\]|<>])", r"\\\1", chapter.title)
    return f"[{words}]({address(posixpath.join(folder, chapter.name), origin)})"


def _follow(course: Course, chapter: Chapter, link: re.Match[str]) -> str:
    if link["code"] or not link["path"].endswith(".ipynb") or "://" in link["path"]:
        return link[0]
    name, kept = target(chapter, link), [chapter.name for chapter in course.chapters]
    if name in kept:
        return link[0]
    # An instructor's own notebook may have been written in another folder than it ends up in.
    if same := [one for one in kept if posixpath.basename(one) == posixpath.basename(name)]:
        return f"[{link['text']}]({address(same[0], chapter.name)}{link['place'] or ''})"
    return GONE.format(link["text"])


def _without_dropped_items(course: Course, text: str) -> str:
    dropped = {chapter.name for chapter in course.dropped}
    return ITEM.sub(lambda item: "" if item["path"] in dropped else item[0], text)


def _of_chosen_weeks(course: Course, cells: list[NotebookNode]) -> list[NotebookNode]:
    """A cell that needs a week comes and goes with it. A run of them takes the course's order."""
    order = [week_number(week.name) for week in course.weeks]
    kept: list[NotebookNode] = []
    for needs_one, run in groupby(cells, key=lambda cell: _week_of(cell) is not None):
        if needs_one:
            chosen = [cell for cell in run if _week_of(cell) in order]
            kept += sorted(chosen, key=lambda cell: order.index(_week_of(cell)))
        else:
            kept += run
    return kept


def _week_of(cell: NotebookNode) -> int | None:
    tags = map(NEEDS_WEEK.fullmatch, cell.metadata.get("tags", []))
    return next((int(found[1]) for found in tags if found), None)


def _after(chapter: Chapter, weeks: list[Chapter]) -> Chapter | None:
    return dict(pairwise(weeks)).get(chapter)


def _point_onward(
    notebook: NotebookNode, chapter: Chapter, usual: Chapter | None, chosen: Chapter | None
) -> None:
    """A week closes with a word on the week that usually follows. Say so if another one does."""
    if chosen == usual:
        return
    line = "**This is the last week of the course.**"
    if chosen:
        line = f"**Next in this course:** {link_to(chosen, chapter.name)}."
    texts = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    if closing := [cell for cell in texts if usual and f"]({usual.name})" in cell.source]:
        closing[-1].source += f"\n\n{line}"
    else:
        add_cell(notebook, len(notebook.cells), nbformat.v4.new_markdown_cell(line, id="next-week"))


def add_cell(notebook: NotebookNode, position: int, cell: NotebookNode) -> None:
    if notebook.nbformat_minor < 5:  # cells have had ids since then
        del cell["id"]
    notebook.cells.insert(position, cell)


def _begin_with(text: str, usual: Chapter, chosen: Chapter) -> str:
    if chosen == usual:
        return text
    return text.replace(f"[week {week_number(usual.name)}]({usual.name})", link_to(chosen))


def _table(course: Course, table: re.Match[str], text: str) -> str:
    """Start here's list of weeks. A problem set stands beside the last week that it covers."""
    old = [[cell.strip() for cell in row.split("|")[1:-1]] for row in table[2].splitlines()]
    rows = {week: _row(week, old) for week in course.weeks}
    prose, also = text.replace(table[0], ""), []
    for chapter in course.chapters:
        needed = weeks_needed(chapter) if chapter.kind == "coursework" else set()
        if covered := [week for week in course.weeks if week_number(week.name) in needed]:
            usual = re.search(rf"\[[^\]]*\]\({re.escape(chapter.name)}\)", table[2])
            rows[covered[-1]][-1].append(usual[0] if usual else link_to(chapter))
        elif chapter.kind in ("coursework", "extra") and f"]({chapter.name})" not in prose:
            also.append(link_to(chapter))
    lines = ["|".join(["", *(f" {', '.join(c)} " for c in row), ""]) for row in rows.values()]
    body = "".join(f"{line.replace('|  |', '| |')}\n" for line in lines)
    return table[1] + body + (f"\nAlso in this course: {'; '.join(also)}.\n" if also else "")


def _row(week: Chapter, old: list[list[str]]) -> list[list[str]]:
    """The week's number, its link above its question, and room for its problem sets."""
    for row in old:
        if len(row) > 1 and f"]({week.name})" in row[1]:
            return [[row[0]], [row[1]], []]
    opening = "\n".join(cell.source for cell in read_notebook(week.source).cells[:1])
    return [[], ["<br>".join([link_to(week), *QUESTION.findall(opening)[:1]])], []]
