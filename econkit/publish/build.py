"""The steps of `econkit publish`, in order."""

from pathlib import Path

import nbformat

from econkit.publish.lesson import read_lesson
from econkit.workbook import shipped_notebooks


def publish(folder: Path) -> None:
    for path in sorted(shipped_notebooks().glob("*.ipynb")):
        lesson = read_lesson(path.name, nbformat.read(path, as_version=4))
        print(f"Read {lesson.title}")
