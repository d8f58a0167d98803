"""A made-up class that hands in a problem set, and a way to time a command on its work."""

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
from tempfile import TemporaryFile

import nbformat
from nbformat import NotebookNode

from econkit.coursework.authoring.master import read_master

MASTER = Path(__file__).parents[1] / "instructor" / "ps1.ipynb"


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
    return len(list(folder.glob("marks/pictures/*.png")))
