"""An instructor's own exercises and explorers, in a file beside their notebook."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import econkit.course

GUIDE = (Path(__file__).parent.parent / "docs/instructors/exercises.md").read_text(encoding="utf-8")
FILE, *CELLS = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


def test_the_guides_example_works_as_it_is_printed(tmp_path):
    (tmp_path / "homework.py").write_text(FILE, encoding="utf-8")
    sources = [*CELLS, 'ek.check("HW.A", 0.5)']
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path)
    right, explorer, wrong = (cell.outputs[0].data["text/plain"] for cell in notebook.cells)
    assert right.startswith("Correct.")
    assert float(re.search(r"variance ([\d.]+\d)", explorer)[1]) == pytest.approx(4 / 40, rel=0.2)
    assert "standard deviation" in wrong


@pytest.mark.parametrize("first", ["", 'ek.check("0.1", 81)'], ids=["theirs", "ours"])
def test_an_instructors_exercise_replaces_ours_whichever_was_loaded_first(first):
    program = f"""
import econkit as ek
from econkit.teach import Number, exercise
{first}
exercise("0.1")(lambda: Number(7))
print(ek.check("0.3", 5.37).correct, ek.check("0.1", 7).correct, ek.check("0.1", 81).correct)
"""
    said = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert said.split() == ["True", "True", "False"]


def test_the_weeks_use_the_same_door_and_not_each_other():
    behind_the_door = r"^from econkit\.(exercises|widgets|plot\.marks|plot\.style|course\.week)"
    weeks = list(Path(econkit.course.__file__).parent.glob("week*/*.py"))
    assert weeks
    for path in weeks:
        source = path.read_text(encoding="utf-8").replace(f"course.{path.parent.name}", "own")
        assert not re.search(behind_the_door, source, re.MULTILINE), path
