"""The students' folder of notebooks, for `econkit lab` and for their repository alike."""

import nbformat
from nbformat import NotebookNode

from econkit.publish.course import Course
from econkit.publish.links import mended, read_notebook
from econkit.syllabus import ORDER


def edition(course: Course) -> dict[str, bytes]:
    """Each file by its name. A notebook that needs no mending keeps its very bytes."""
    files = {name: path.read_bytes() for name, path in course.files.items()}
    for chapter in course.chapters:
        notebook = mended(course, chapter)
        is_same = notebook == read_notebook(chapter.source)
        files[chapter.name] = chapter.source.read_bytes() if is_same else as_bytes(notebook)
    weeks = [week.name for week in course.weeks]
    has_own_folders = any("/" in c.name for c in course.chapters if c.kind != "coursework")
    if course.dropped or has_own_folders or weeks != sorted(weeks):
        files[ORDER] = "".join(f"{chapter.name}\n" for chapter in course.chapters).encode()
    return files


def as_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
