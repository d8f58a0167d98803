"""The students' version of a master: no solution, key or output, and a checklist at the end."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import wrap
from typing import Any

import nbformat

from econkit.coursework.authoring.checklist import OUTPUT, expectation
from econkit.coursework.authoring.enclosures import note_for_students
from econkit.coursework.authoring.keys import Keys
from econkit.coursework.authoring.master import Master
from econkit.coursework.notebook import (
    ANY_NOTE,
    CLOSING_CELL,
    ID_LINE,
    KERNEL,
    NOTE,
    REVIEW_TAG,
    Cell,
    shown_attachments,
)
from econkit.coursework.running.capture import decode, encode
from econkit.drafts import replacing
from econkit.exercises import Function, Number
from econkit.exercises.values import NotNumbers

CHECKLIST = """\
# The self-check. Run it, and read what it prints.
import econkit.coursework

econkit.coursework.review(
    expected={{
{}    }},
{})"""
WHAT_IT_SHOWS = "# What this cell shows is your answer."
# A function is tried on the smallest of this many draws, to keep the handout short.
DRAWS = 10


def handout_cells(master: Master, keys: Keys) -> list[Cell]:
    cells: list[Cell] = []
    for cell in master.cells:
        if cell.tag not in master.answers:
            cells.append(replace(cell, source=ID_LINE.sub('STUDENT_ID = ""', cell.source)))
            continue
        points = keys.keys[cell.tag].points
        worth = f"{points:g} point{'s' * (points != 1)}"
        if master.prompt(cell.tag):
            is_written = cell.kind != "code" and cells[-1].kind == "markdown"
            note = f"\n\n{NOTE.format(worth)}" if is_written else ""
            cells[-1] = replace(cells[-1], source=cells[-1].source + note, asks=cell.tag)
        if cell.kind == "code":
            note = f"{WHAT_IT_SHOWS}\n" * (cell.tag in keys.outputs)
            cells.append(Cell("code", f"# {worth}\n{note}{cell.asked}", cell.tag))
        else:
            cells.append(Cell("markdown", cell.asked, cell.tag))
    if master.data.digests:
        cells = _with_note(master, cells, note_for_students(master.data))
    return [*cells, CLOSING_CELL, Cell("code", _checklist(master, keys), REVIEW_TAG)]


def _with_note(master: Master, cells: list[Cell], note: str) -> list[Cell]:
    """Below the opening text. A cell of its own would not be known for a given one."""
    text = next((c for c in cells if c.kind == "markdown" and c.tag in master.given), None)
    return [replace(c, source=f"{c.source}\n\n{note}") if c is text else c for c in cells]


def _checklist(master: Master, keys: Keys) -> str:
    forms = {n: OUTPUT if n in keys.outputs else expectation(q) for n, q in keys.questions.items()}
    wanted = "".join(f'        "{name}": "{form}",\n' for name, form in forms.items())
    files = "".join(f"        {n!r}: {digest!r},\n" for n, digest in master.data.digests.items())
    trials = {n: _trial(q) for n, q in keys.questions.items() if isinstance(q, Function)}
    text = json.dumps(trials, separators=(",", ":"))
    lines = "".join(f"        {line!r}\n" for line in wrap(text, 80, drop_whitespace=False))
    more = f"    trials=(\n{lines}    ),\n" if trials else ""
    more += f"    files={{\n{files}    }},\n" if files else ""
    return CHECKLIST.format(wanted, more) + "  # fmt: skip" * bool(more)


def _trial(question: Function) -> dict[str, Any]:
    """Arguments that the self-check can try a function on, and the shape of the result."""
    draws = (json.dumps(encode(question.calls(seed)[0])) for seed in range(DRAWS))
    # Six digits are the same on every machine, and enough to see whether a function runs.
    rounded = (json.loads(draw, parse_float=lambda x: float(f"{float(x):.6g}")) for draw in draws)
    trial = {"arguments": min(rounded, key=lambda arguments: len(str(arguments)))}
    with suppress(NotNumbers):
        trial["form"] = expectation(Number(question.value(*decode(trial["arguments"]))))
    return trial


def write_handout(master: Master, cells: list[Cell], target: Path) -> None:
    """The notebook is built anew, so nothing of the master's can ride along in its metadata."""
    notebook = nbformat.v4.new_notebook()
    notebook.metadata = {
        "econkit": {"assignment": master.name, "title": master.title},
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
    }
    for cell in cells:
        is_answer = cell.tag in master.answers
        make = getattr(nbformat.v4, f"new_{cell.kind}_cell")
        made = make(cell.source, id=re.sub(r"[^\w-]", "-", cell.tag, flags=re.ASCII)[:64])
        roles = {"grade": False, "solution": is_answer, "locked": not is_answer}
        made.metadata = {
            "deletable": False,
            "nbgrader": {"grade_id": cell.tag, "schema_version": 3, **roles},
        }
        if cell.kind == "code" and is_answer:  # so that Run All goes on to the self-check
            made.metadata["tags"] = ["raises-exception"]
        if cell.kind != "code" and not is_answer:
            made.metadata["econkit"] = {"asked": cell.source}
        if cell.asks:
            made.metadata.setdefault("econkit", {})["asks"] = cell.asks
        if cell.tag == REVIEW_TAG:
            made.metadata["jupyter"] = {"source_hidden": True}
            made.metadata["econkit"] = {"cells": _record(master, cells)}
        if shown := shown_attachments(cell):
            made.attachments = shown
        notebook.cells.append(made)
    with replacing(target) as draft:
        nbformat.write(notebook, draft)


def _record(master: Master, cells: list[Cell]) -> list[dict[str, str]]:
    """The handout's own cells, from which the self-check undoes accidents as the marker does."""
    return [
        {"tag": cell.tag, "kind": cell.kind, "source": ANY_NOTE.sub("", cell.source).rstrip()}
        for cell in cells
        if cell.tag in master.given or cell.tag in master.answers
    ]
