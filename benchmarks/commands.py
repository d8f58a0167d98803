"""Each command but `publish`, from its start to its end or to its first painted page.

python -m benchmarks.commands [SIZE ...]

A class of each size has done the problem set that `econkit new` starts with: a number, a written
answer and a figure. `release` is also timed on each sample master.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
from playwright.sync_api import Browser, sync_playwright

from benchmarks.classes import MASTER, class_of, figures_in, marks, run, set_and_hand_in
from benchmarks.timing import duration, heading, megabytes, row
from tools.browser import LAPTOP, launch

SIZES = (20, 200, 2_000)
Cost = tuple[float, float]  # seconds, and the peak megabytes of the command's own process


def until_shown(browser: Browser, folder: Path, selector: str, *arguments: str) -> Cost:
    """From the start of a command that serves a page, until the page shows `selector`."""
    command = [Path(sys.executable).with_name("econkit"), *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    variables = os.environ | {"BROWSER": "true", "JUPYTER_RUNTIME_DIR": str(folder / "runtime")}
    with closing(browser.new_page(**LAPTOP)) as page:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=variables, **pipes) as server:
            try:
                page.goto(next(line for line in server.stdout if "?token=" in line).split()[-1])
                page.locator(selector).first.wait_for()
                return time.perf_counter() - start, megabytes("VmHWM", server.pid)
            finally:
                server.terminate()
                server.communicate()


def before_any_class(browser: Browser, folder: Path) -> dict[str, Cost]:
    econkit = partial(run, folder, "econkit")
    costs = {
        "lab --no-launch": econkit("lab", "--no-launch"),
        "lab --no-launch, again": econkit("lab", "--no-launch"),
        "lab, until Start here shows": until_shown(browser, folder, ".jp-Cell h1", "lab"),
        "new": econkit("new", "quiz"),
        "release, the starting master": econkit("release", "quiz/quiz.ipynb", "-o", "quiz.ipynb"),
    }
    for master in sorted(MASTER.parent.glob("ps*.ipynb")):
        econkit("new", master.stem, "--from", str(master))
        copy = f"{master.stem}/{master.name}"
        costs[f"release, {master.stem}"] = econkit("release", copy, "-o", master.name)
    return costs


def type_every_mark(sheet: Path) -> None:
    book = openpyxl.load_workbook(sheet)
    column = next(cells for cells in book["written"].columns if cells[0].value == "mark")
    for cell in column[1:]:
        cell.value = 1
    book.save(sheet)


def on_a_class(browser: Browser, folder: Path, size: int) -> dict[str, Cost]:
    econkit, students = partial(run, folder, "econkit"), class_of(size)
    econkit("new", "quiz")
    set_and_hand_in(folder, "quiz/quiz.ipynb", students)
    lines = ["Student,ID,SIS User ID,SIS Login ID,Section,quiz (7)", "Points Possible,,,,,7"]
    lines += [f"{s},{number},{s},{s},A," for number, s in enumerate(students, start=1)]
    (folder / "grades.csv").write_text("\n".join(lines))

    grade = ["grade", "quiz/quiz.ipynb", "class", "-o", "marks", "--roster", "grades.csv"]
    costs = {"grade": econkit(*grade), "grade again": econkit(*grade)}
    mark = ["mark", "marks", "--no-browser", "--port", "0"]
    costs["mark, until the page shows"] = until_shown(browser, folder, "header", *mark)
    costs["share, between two"] = econkit("share", "marks", "a.marks", "b.marks")
    type_every_mark(folder / "marks/marking.xlsx")
    costs["merge, with every mark new"] = econkit("merge", "marks", "a.marks", "b.marks")
    terms = ["--due", "2027-01-15 17:00", "--penalty", "20%", "--platform-penalty", "off"]
    costs["deadline"] = econkit("deadline", "marks", *terms)
    costs["export"] = econkit("export", "marks", "--into", "grades.csv")
    costs["report"] = econkit("report", "marks")
    assert marks(folder / "marks/gradebook.csv", "total") == dict.fromkeys(students, 4)
    assert figures_in(folder) == size
    return costs


def show(columns: dict[str, dict[str, Cost]]) -> None:
    heading("Command", *columns)
    for label in next(iter(columns.values())):
        costs = (column[label] for column in columns.values())
        row(label, *(f"{duration(seconds)}, {memory:.0f} MB" for seconds, memory in costs))


def main(sizes: Sequence[int] = SIZES) -> None:
    with sync_playwright() as playwright, launch(playwright) as browser:
        with TemporaryDirectory() as folder:
            show({"Time and memory": before_any_class(browser, Path(folder))})
        classes = {}
        for size in sizes:
            with TemporaryDirectory() as folder:
                classes[f"{size:,} scripts"] = on_a_class(browser, Path(folder), size)
        show(classes)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or SIZES)
