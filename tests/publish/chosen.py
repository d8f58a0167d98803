"""A course file, and a notebook of an instructor's own."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from econkit.publish.course_file import read_course

ADDRESS = 'repository = "https://github.com/OWNER/NAME"\n'
# Only the weeks that a test names are left, which keeps it quick.
NO_EXTRAS = """drop = ["coursework", "mock-exam-1", "mock-exam-2", "formula-sheet",
    "primer-matrices", "primer-probability"]
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def course_in(folder, text):
    (folder / "course.toml").write_text(text, encoding="utf-8")
    return read_course(folder / "course.toml")


def own_notebook(path, text, code="1 + 1", **more):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=[new_markdown_cell(text, **more), new_code_cell(code)])
    nbformat.write(notebook, path)
    return path


def text_of(content):
    cells = nbformat.reads(content.decode(), 4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
