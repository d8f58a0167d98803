"""How long each sitting of a notebook takes a beginner, from a count of its words and exercises.

python -m tools.pace notebooks/03-sampling-distribution.ipynb
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat

# These rates are assumptions, not timings of students. Mathematics is read slowly, with a pencil.
WORDS_A_MINUTE = 60
WORKED_CELL = 0.5  # minutes, as are the rest
EXPLORER = 6  # with its prediction, and the things to try
EXERCISE = 5  # with its hint and solution
PAPER_QUESTION = 12  # with its model answer


@dataclass
class Sitting:
    title: str
    minutes: float = 0
    optional: float = 0

    @property
    def statement(self) -> str:
        """The sentence that stands under the sitting's heading."""
        minutes, optional = (5 * round(time / 5) for time in (self.minutes, self.optional))
        more = f", and {optional} more for what is optional" if optional else ""
        return f"About {minutes} minutes{more}."


def sittings(notebook: nbformat.NotebookNode) -> list[Sitting]:
    """Each sitting with its time. The week's opening counts towards the first.

    A heading that ends in "(optional)" covers all up to the next heading of its rank or above. On
    an exercise it covers only as far as the solution.
    """
    found, optional_rank = [Sitting("")], 0
    for piece, minutes in _pieces(notebook):
        if heading := re.match(r"(#+) (.*)", piece):
            rank, title = len(heading[1]), heading[2]
            if rank <= optional_rank:
                optional_rank = 0
            if title.endswith("(optional)") and not optional_rank:
                optional_rank = rank
            if title.startswith("Sitting "):
                found += [Sitting("")] if found[-1].title else []
                found[-1].title = title
        if optional_rank:
            found[-1].optional += minutes
        else:
            found[-1].minutes += minutes
        if optional_rank == 4 and re.match(r"<details><summary>(Solution|Model answer)", piece):
            optional_rank = 0
    return found


def _pieces(notebook: nbformat.NotebookNode) -> Iterator[tuple[str, float]]:
    """Each code cell, fold and line of text, with the minutes that it takes."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            yield "", EXPLORER if "ek.explore." in cell.source else WORKED_CELL
        elif cell.source.startswith("<details>"):
            yield cell.source, 0
        else:
            for line in re.sub(r"(?s)<!--.*?-->", "", cell.source).splitlines():  # as shown
                task = EXERCISE * line.startswith("#### Exercise")
                task += PAPER_QUESTION * line.startswith("#### Question")
                yield line, task + len(line.split()) / WORDS_A_MINUTE


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for sitting in sittings(nbformat.read(Path(name), as_version=4)):
            print(f"{sitting.title or name}: {sitting.statement}")
