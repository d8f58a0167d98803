"""The marking commands on a large class, and `econkit grade` against `nbgrader autograde`.

python -m benchmarks.grading [--sizes 200 2000] [--peer 40]

Both mark the same `--peer` scripts, of problem set 1 with a figure question added. econkit marks
with one key wrong, and again once it is corrected. nbgrader runs every notebook whenever it marks,
so its one run, with the corrected key, is the peer for both. The larger classes have done the
problem set that `econkit new` starts with: a number, a written answer and a figure.
"""

import argparse
import csv
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import nbformat
import openpyxl
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from benchmarks.timing import duration, heading, row
from econkit.coursework.authoring.master import read_master

MASTER = Path(__file__).parents[1] / "instructor" / "ps1.ipynb"
CORRECTED = "units"
FIGURE = """\
### BEGIN SOLUTION
import matplotlib.pyplot as plt
mine = Personal(STUDENT_ID, "figure")
plt.scatter(mine.normal("x", 200), mine.normal("y", 200))
plt.show()
### END SOLUTION"""
FIGURE_KEY = '@key("scatter", points=2)\ndef _():\n    return Written("2: a scatter.")'
TEST = """
question = __keys__[-1][1].question(right)
right[{name!r}] = question.value
assert question.judge({name})"""


def run(folder: Path, program: str, *arguments: str) -> tuple[float, float]:
    """The wall seconds that a command takes, and the peak megabytes of its own process."""
    command = [program, *arguments]
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    with TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        assert status == 0, log.read().decode()
    return seconds, usage.ru_maxrss * 1024 / 1e6


def tag(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def submission(handout: NotebookNode, solutions: Mapping[str, str], student: str) -> NotebookNode:
    """The master's solutions in a handout. One student in three spoils an answer.

    No later answer builds on it, since nbgrader gives no follow-through marks.
    """
    spoilt = random.Random(student).choice(["delta", "needed_size", "degree_premium", *[""] * 6])
    work = deepcopy(handout)
    for cell in work.cells:
        source = solutions.get(tag(cell), cell.source)
        source = re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION.*\n?", "", source)
        cell.source = source.replace('STUDENT_ID = ""', f'STUDENT_ID = "{student}"')
        if spoilt and tag(cell) == spoilt:
            cell.source += f"\n{spoilt} *= 1.3"
    return work


def for_nbgrader(master: NotebookNode) -> NotebookNode:
    """The same master, with each automatic key as a test cell."""
    source = deepcopy(master)
    source.cells = [new_code_cell("right = {}")]
    for cell in deepcopy(master.cells):
        found = re.search(r'@key\("(\w+)", points=(\d+)', cell.source)
        if found and "return Written" not in cell.source:
            cell.source += TEST.format(name=found[1])
            cell.source = re.sub(r"### (BEGIN|END) HIDDEN TESTS", "", cell.source)
            roles = {"grade": True, "solution": False, "locked": True, "schema_version": 3}
            cell.metadata.nbgrader = roles | {"grade_id": f"t-{found[1]}", "points": int(found[2])}
        elif found:
            continue
        elif tag(cell) and cell.cell_type == "markdown":
            cell.metadata.nbgrader.update(grade=True, points=0)
        source.cells.append(cell)
    return source


def write(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def marks(path: Path, column: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig") as file:
        return {line["student_id"]: float(line[column]) for line in csv.DictReader(file)}


def set_and_hand_in(folder: Path, master: str, students: Sequence[str]) -> None:
    run(folder, "econkit", "release", master, "-o", "handout.ipynb")
    handout = nbformat.read(folder / "handout.ipynb", 4)
    solutions = {name: cell.source for name, cell in read_master(folder / master).answers.items()}
    for number, student in enumerate(students, start=1):
        file = folder / f"class/{student}_{number}_{number}_work.ipynb"  # as Canvas names it
        write(submission(handout, solutions, student), file)


def class_of(size: int) -> list[str]:
    return [f"s{number:04}" for number in range(size)]


def figures_in(folder: Path) -> int:
    return len(list(folder.glob("marks/pictures/*.png"))) - 1  # one is the model answer's


def against_nbgrader(folder: Path, size: int) -> None:
    master, students = nbformat.read(MASTER, 4), class_of(size)
    roles = {"grade": True, "solution": True, "locked": False, "schema_version": 3, "points": 0}
    figure = new_code_cell(FIGURE)
    figure.metadata.nbgrader = roles | {"grade_id": "scatter"}
    master.cells += [new_markdown_cell("Draw a scatter."), figure, new_code_cell(FIGURE_KEY)]
    faulty = deepcopy(master)
    for cell in faulty.cells:
        if f'@key("{CORRECTED}"' in cell.source:
            cell.source = re.sub(r'Choice\(\s*"\w"', 'Choice("z"', cell.source)

    write(master, folder / "keys/ps1.ipynb")
    set_and_hand_in(folder, "keys/ps1.ipynb", students)
    grade = ["econkit", "grade", "keys/ps1.ipynb", "class", "-o", "marks"]
    write(faulty, folder / "keys/ps1.ipynb")
    first, _ = run(folder, *grade)
    before = marks(folder / "marks/gradebook.csv", "auto_points")
    peer, expected = nbgrader(folder, master, students)
    write(master, folder / "keys/ps1.ipynb")
    again, _ = run(folder, *grade)
    after = marks(folder / "marks/gradebook.csv", "auto_points")
    gained = marks(folder / "marks/gradebook.csv", CORRECTED)

    assert all(after[s] - before[s] == gained[s] > 0 for s in students)
    assert after == expected, (after, expected)
    assert figures_in(folder) == size
    heading("Work", "econkit", "nbgrader autograde", "Ratio")
    for label, seconds in [
        (f"Mark {size:,} scripts with figures", first),
        ("Mark them again", again),
    ]:
        row(label, duration(seconds), duration(peer), f"{peer / seconds:.1f}x")


def commands(folder: Path, size: int) -> dict[str, tuple[float, float]]:
    students = class_of(size)
    run(folder, "econkit", "new", "quiz")
    set_and_hand_in(folder, "quiz/quiz.ipynb", students)
    lines = ["Student,ID,SIS User ID,SIS Login ID,Section,quiz (7)", "Points Possible,,,,,7"]
    lines += [f"{s},{number},{s},{s},A," for number, s in enumerate(students, start=1)]
    (folder / "grades.csv").write_text("\n".join(lines))
    grade = [
        "econkit",
        "grade",
        "quiz/quiz.ipynb",
        "class",
        "-o",
        "marks",
        "--roster",
        "grades.csv",
    ]
    times = {"grade": run(folder, *grade), "grade again": run(folder, *grade)}

    book = openpyxl.load_workbook(folder / "marks/marking.xlsx")
    column = next(cells for cells in book["written"].columns if cells[0].value == "mark")
    for cell in column[1:]:
        cell.value = 1
    book.save(folder / "marks/marking.xlsx")
    times["merge, with every mark new"] = run(folder, "econkit", "merge", "marks")
    times["export"] = run(folder, "econkit", "export", "marks", "--into", "grades.csv")
    assert marks(folder / "marks/gradebook.csv", "total") == dict.fromkeys(students, 4)
    assert figures_in(folder) == size
    return times


def main(sizes: Sequence[int] = (200, 2_000), peer: int = 40) -> None:
    if peer and not MASTER.exists():
        print("The comparison with nbgrader needs the masters in instructor/.")
    elif peer:
        with TemporaryDirectory() as temporary:
            against_nbgrader(Path(temporary), peer)
    columns = []
    for size in sizes:
        with TemporaryDirectory() as temporary:
            columns.append(commands(Path(temporary), size))
    if columns:
        heading("Command, with its own peak memory", *(f"{size:,} scripts" for size in sizes))
        for label in columns[0]:
            row(label, *(f"{duration(c[label][0])}, {c[label][1]:.0f} MB" for c in columns))


def nbgrader(
    folder: Path, master: NotebookNode, students: list[str]
) -> tuple[float, dict[str, float]]:
    write(for_nbgrader(master), folder / "source/ps1/ps1.ipynb")
    (folder / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "bench"')
    run(folder, "nbgrader", "generate_assignment", "ps1")
    handout = nbformat.read(folder / "release/ps1/ps1.ipynb", 4)
    for student in students:
        work = submission(handout, {tag(c): c.source for c in master.cells if tag(c)}, student)
        write(work, folder / f"submitted/{student}/ps1/ps1.ipynb")
    seconds, _ = run(folder, "nbgrader", "autograde", "ps1")
    run(folder, "nbgrader", "export")
    assert all("image/png" in path.read_text() for path in folder.glob("autograded/*/*/*.ipynb"))
    return seconds, marks(folder / "grades.csv", "score")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[200, 2_000])
    parser.add_argument("--peer", type=int, default=40, help="0 leaves out nbgrader")
    main(**vars(parser.parse_args()))
