"""`econkit grade` against `nbgrader autograde`.

Both mark the same scripts, of problem set 1 with a figure and a table added. econkit marks with one
key wrong, and again once it is corrected. nbgrader runs every notebook whenever it marks, so its
one run, with the corrected key, is the peer for both.
"""

import re
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from benchmarks.classes import (
    MASTER,
    class_of,
    figures_in,
    marks,
    run,
    set_and_hand_in,
    submission,
    tag,
    write,
)
from benchmarks.timing import duration, heading, row

SCRIPTS = 40
CORRECTED = "units"
FIGURE = """\
### BEGIN SOLUTION
import matplotlib.pyplot as plt
mine = Personal(STUDENT_ID, "figure")
plt.scatter(mine.normal("x", 200), mine.normal("y", 200))
plt.show()
### END SOLUTION"""
KEY = '@key("{name}", points=2)\ndef _():\n    return Written("2: a {name}.")'
TABLE = """\
### BEGIN SOLUTION
mine = Personal(STUDENT_ID, "table")
ek.ols("wage ~ educ + exper", mine.sample(ek.load("wage1"), 200))
### END SOLUTION"""
TEST = """
question = __keys__[-1][1].question(right)
right[{name!r}] = question.value
assert question.judge({name})"""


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


def against_nbgrader(folder: Path, size: int) -> None:
    master, students = nbformat.read(MASTER, 4), class_of(size)
    roles = {"grade": True, "solution": True, "locked": False, "schema_version": 3, "points": 0}
    for name, solution in {"scatter": FIGURE, "table": TABLE}.items():
        answer, key = new_code_cell(solution), new_code_cell(KEY.format(name=name))
        answer.metadata.nbgrader = roles | {"grade_id": name}
        master.cells += [new_markdown_cell(f"Make a {name} of your data."), answer, key]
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
        (f"Mark {size:,} scripts with a figure and a table", first),
        ("Mark them again", again),
    ]:
        row(label, duration(seconds), duration(peer), f"{peer / seconds:.1f}x")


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


def main() -> None:
    if not MASTER.exists():
        print("This benchmark needs the masters in instructor/.")
        return
    with TemporaryDirectory() as temporary:
        against_nbgrader(Path(temporary), SCRIPTS)
