"""`econkit new`: start a master, in a folder that git ignores."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from econkit.coursework.authoring.master import Master, read_master
from econkit.coursework.authoring.privacy import SAMPLE_LINE
from econkit.coursework.datafiles import NO_FILES, DataFiles, is_inside, named_files
from econkit.coursework.notebook import KERNEL
from econkit.errors import EconkitError

TITLE = re.compile(r"^# +.+", re.MULTILINE)
DATA_LABEL = re.compile(r"""(Personal\(\s*STUDENT_ID,\s*(?:problem_set=)?)(["']).*?\2""")
IGNORE_ALL = "# Masters hold the answers, so git ignores this whole folder.\n*\n"

SETUP = """\
import matplotlib.pyplot as plt

import econkit as ek
from econkit.coursework import Personal, given

mine = Personal(STUDENT_ID, {name!r})
wage = mine.sample(ek.load("wage1"), 100)["wage"]
given.keep(wage=wage)
mine"""
SOLUTION = """\
wage = given("wage")
### BEGIN SOLUTION
variance = wage.var()
### END SOLUTION"""
MODEL_ANSWER = """\
### BEGIN SOLUTION why
Deviations from the sample mean are too small on average, and T − 1 makes up for that.
### END SOLUTION"""
FIGURE = """\
wage = given("wage")
### BEGIN SOLUTION histogram
plt.hist(wage, bins=20)
plt.xlabel("Hourly wage in dollars")
plt.ylabel("Workers")
plt.show()
### END SOLUTION"""
KEYS = """\
### BEGIN HIDDEN TESTS
from econkit.coursework import key
from econkit.exercises import Number, Written


@key("variance", points=2)
def _():
    return Number(wage.var(), mistakes={"You divided by T, not T − 1.": wage.var(ddof=0)})


@key("why", points=3)
def _():
    return Written("1: the mean is estimated. 2: dividing by T would be biased downwards.")


@key("histogram", points=2)
def _():
    return Written("1: a histogram of the wages. 1: both axes are labelled.")


### END HIDDEN TESTS"""


def new_master(folder: Path, model: Path | None = None) -> Path:
    """Write a master that is named after `folder`, either a small example or a copy of `model`."""
    name, ignore = folder.resolve().name, folder / ".gitignore"
    target = folder / f"{name}.ipynb"
    is_ours = ignore.is_file() and ignore.read_bytes() == IGNORE_ALL.encode()
    if target.exists():
        raise EconkitError(f"{target} exists already. Name another folder.")
    if folder.suffix == ".ipynb" or folder.is_file():
        raise EconkitError("Name a folder and not a file, as in: econkit new masters/quiz1")
    if folder.exists() and any(folder.iterdir()) and not is_ours:
        raise EconkitError(
            f"{folder} holds other files, which git would then ignore. Name a new one."
        )
    master = read_master(model) if model else None
    notebook = _copy_of(master, name) if master else _example(name)
    files = _files_of(master) if master else NO_FILES
    if taken := [folder / file for file in files.digests if (folder / file).exists()]:
        raise EconkitError(f"{taken[0]} exists already. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    ignore.write_bytes(IGNORE_ALL.encode())
    files.copy_to(folder)
    nbformat.write(notebook, target)
    return target


def _files_of(master: Master) -> DataFiles:
    """The data files, with those that only the keys read."""
    folder = master.data.folder
    names = named_files(folder, master.cells + master.hidden)
    return DataFiles(folder, {name: "" for name in names if is_inside(folder, name)})


def _copy_of(master: Master, name: str) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(master.path, 4)
    for cell in notebook.cells:
        cell.source = SAMPLE_LINE.sub("", cell.source)
    if name != master.name:
        _make_distinct(notebook.cells, name, master.title)
    return notebook


def _make_distinct(cells: list[NotebookNode], name: str, old_title: str) -> None:
    """With its model's title, a copy would accept the model's notebooks and fill its column."""
    for cell in cells:
        if cell.cell_type == "code":
            cell.source = DATA_LABEL.sub(lambda found: f"{found[1]}{name!r}", cell.source)
        else:
            cell.source = TITLE.sub(
                lambda found: f"# {name}" if found[0][1:].strip() == old_title else found[0],
                cell.source,
            )


def _example(name: str) -> NotebookNode:
    cells = [
        new_markdown_cell(f"# {name}\n\nType your student ID below. It gives you your own data."),
        new_code_cell('STUDENT_ID = ""'),
        new_code_cell(SETUP.format(name=name)),
        new_markdown_cell("#### Question 1\n\nCompute the sample variance of `wage`."),
        new_code_cell(SOLUTION),
        new_markdown_cell("#### Question 2\n\nWhy does it divide by $T - 1$?"),
        new_markdown_cell(MODEL_ANSWER),
        new_markdown_cell(
            "#### Question 3\n\nDraw a histogram of `wage`, with both axes labelled."
        ),
        new_code_cell(FIGURE),
        new_code_cell(KEYS),
    ]
    notebook: NotebookNode = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return notebook
