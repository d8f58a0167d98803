"""Colab's copies of the notebooks. Colab opens one file alone, with nothing beside it."""

import mimetypes
import posixpath
import re
from base64 import b64decode
from hashlib import sha256
from urllib.parse import quote, unquote

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from econkit.publish.course import Chapter, Course
from econkit.publish.edition import as_bytes
from econkit.publish.launch import COLAB, NOTEBOOKS, colab_address
from econkit.publish.links import LINK, add_cell, edit_cell, forget_progress, mended, target
from econkit.publish.paths import anchor_of

SET_UP = """\
# On Colab, run this cell first, and again whenever you reconnect. It installs the course.
# To keep your work, choose File → Save a copy in Drive.
import sys

if "google.colab" in sys.modules:
    %pip install --quiet "git+{repository}@{branch}"
    from econkit.workbook import fetch_files

    fetch_files({folder!r})"""
ATTACHMENT = re.compile(r"""(?<=[("'])attachment:([^)"'\n]+?)(?= +"|[)"'])""")
IMAGE = re.compile(r"""(<img\b[^>]*?\bsrc=["'])(?P<path>[^"':]+)""")
SAME_PAGE = re.compile(r"(?<=\]\()#[^\s)]+")


def colab_copies(course: Course) -> dict[str, bytes]:
    """The files of the folder colab/. They install from the repository, so it needs an address."""
    if not course.repository:
        return {}
    notebooks = {chapter.name: mended(course, chapter) for chapter in course.chapters}
    places = {name: _places(notebook) for name, notebook in notebooks.items()}
    files: dict[str, bytes] = {}
    for chapter in course.chapters:
        notebook = notebooks[chapter.name]
        forget_progress(notebook)
        for cell in notebook.cells:
            files |= _adapt(course, chapter, cell, places)
        folder = posixpath.dirname(chapter.name)
        source = SET_UP.format(repository=course.repository, branch=course.branch, folder=folder)
        cell = new_code_cell(source, id="colab-set-up", metadata={"id": "colab-set-up"})
        add_cell(notebook, int(any(c.cell_type == "markdown" for c in notebook.cells[:1])), cell)
        files[chapter.name] = as_bytes(notebook)
    return files


def _places(notebook: NotebookNode) -> dict[str, str]:
    """Colab scrolls to the id in a cell's metadata, where Jupyter scrolls to a heading."""
    places: dict[str, str] = {}
    for number, cell in enumerate(notebook.cells):
        cell.metadata["id"] = cell.get("id", f"cell-{number}")
        headings = re.findall(r"(?m)^#+ +(.+)", cell.source) if cell.cell_type == "markdown" else []
        for heading in headings:
            places.setdefault(f"#{anchor_of(heading)}", f"#scrollTo={cell.metadata.id}")
    return places


def _adapt(
    course: Course, chapter: Chapter, cell: NotebookNode, places: dict[str, dict[str, str]]
) -> dict[str, bytes]:
    """Give the cell whole addresses, and return its attachments, which Colab would not show."""
    attached, pictures = cell.pop("attachments", {}), {}

    def file_address(folder: str, name: str) -> str:
        path = f"{course.on_github}/{course.branch}/{folder}/{quote(name)}"
        return f"https://raw.githubusercontent.com/{path}"

    def attachment(found: re.Match[str]) -> str:
        for kind, text in attached.get(found[1], attached.get(unquote(found[1]), {})).items():
            if not course.on_github:
                return f"data:{kind};base64,{''.join(text.split())}"
            content = text.encode() if text.lstrip().startswith("<") else b64decode(text)
            name = f"pictures/{sha256(content).hexdigest()[:12]}{mimetypes.guess_extension(kind)}"
            pictures[name] = content
            return file_address(COLAB, name)
        return found[0]

    def link(found: re.Match[str]) -> str:
        name = "" if found["code"] else target(chapter, found)
        if name in places:
            place = places[name].get(unquote(found["place"] or ""), "")
            address = colab_address(course, name) + place
            return f"[{found['text']}]({address})" if course.on_github else found["text"]
        if name in course.files and course.on_github:
            return f"{found['picture']}[{found['text']}]({file_address(NOTEBOOKS, name)})"
        return found[0]

    def image(found: re.Match[str]) -> str:
        name = target(chapter, found)
        is_there = name in course.files and course.on_github
        return found[1] + file_address(NOTEBOOKS, name) if is_there else found[0]

    def whole(text: str) -> str:
        text = SAME_PAGE.sub(lambda f: places[chapter.name].get(unquote(f[0]), f[0]), text)
        return ATTACHMENT.sub(attachment, IMAGE.sub(image, LINK.sub(link, text)))

    edit_cell(cell, whole)
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata["cellView"] = "form"
    return pictures
