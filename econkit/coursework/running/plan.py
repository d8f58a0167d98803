"""Decide what to run for a submission, whatever its author did to the cells.

A notebook that was rearranged, or whose given cells were edited, can be read in several ways. Each
reading is a list of steps. The keys come from the master, so an answer that is right on any
reading is right.
"""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import Any

from econkit.coursework.notebook import (
    MAGIC,
    REVIEW_TAG,
    Cell,
    Outline,
    assigns,
    statements,
    variables_set,
    with_id,
)
from econkit.coursework.running.recognition import sections
from econkit.coursework.running.records import Job, Shows, Task

INSTALL = re.compile(
    r"^([ \t]*)[%!]? ?(\S+ -m |uv )?(pip3?|conda|mamba) +(un)?install\b(?:.*\\\n)*.*$", re.M
)
DEFINITION = re.compile(r"^(?:def +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
UNFILLED = re.compile(r"(\w+ *= *|return +)?\.\.\.|pass|YOUR ANSWER HERE")


class Standing(IntEnum):
    """How good a claim a cell has to hold an answer, best first."""

    OWN_CELL = auto()
    NEW_CELL_BESIDE_IT = auto()
    ELSEWHERE = auto()
    OTHER_NAME = auto()


@dataclass(frozen=True)
class Capture:
    """A variable to record after a cell, as an answer to the question `name`."""

    name: str
    variable: str
    standing: Standing


@dataclass(frozen=True)
class Step:
    """Code to run for the `cell` at `place` in the notebook, and what to record after it.

    `question` is the one that the cell stands under, if it is the student's own.
    """

    source: str
    cell: Cell
    place: int
    captures: list[Capture] = field(default_factory=list)
    question: str = ""


def job_for(
    steps: Sequence[Step],
    calls: Mapping[str, Any],
    outputs: Collection[str],
    files: Mapping[str, str],
) -> Job:
    """`outputs` has the questions whose answer is what their cells show, and not a variable."""
    tasks = []
    for step in steps:
        captures = {c.variable: c.name for c in step.captures if c.name not in outputs}
        shows = Shows.ALL if step.question in outputs else Shows.TEXT
        tasks.append(Task(step.source, captures, shows if step.question else Shows.NOTHING))
    return Job(tasks, dict(calls), files=dict(files))


def readings(outline: Outline, cells: Sequence[Cell], student_id: str) -> list[list[Step]]:
    """The different ways to run recognised cells. Most notebooks have only the first.

    They are: from the top, with changes to given lines undone; from the top, as written; in the
    order of the questions; and in the order in which the student ran the cells.
    """
    cells = _with_deleted_cells(outline, cells)
    written = list(_steps(outline, cells, student_id))
    rank = {cell.tag: place for place, cell in enumerate(outline.cells)}
    under = [rank.get(tag, len(rank) if tag else -1) for tag, _ in sections(outline, cells)]
    as_set = sorted(written, key=lambda step: under[step.place])
    as_run = sorted(written, key=lambda s: 0 if s.cell.tag in outline.given else s.cell.count)
    ways = [(written, True), (written, False), (as_set, True)]
    counts = [s.cell.count for s in written if s.cell.count and s.cell.tag not in outline.given]
    if counts != sorted(counts):
        ways.append((as_run, True))

    distinct: list[list[Step]] = []
    for steps, undo in ways:
        reading = [new for step in steps for new in _with_original(outline, step, student_id, undo)]
        if reading not in distinct:
            distinct.append(reading)
    return distinct


def work_on(outline: Outline, cells: Sequence[Cell]) -> dict[str, list[str]]:
    """For each question, the lines under it that are the student's own and are not comments."""
    work: dict[str, list[str]] = {name: [] for name in outline.answers}
    for section, cell in sections(outline, cells):
        if section in work and cell.tag not in outline.given:
            work[section] += _own_lines(cell, outline.answers[section])
    return work


def _own_lines(cell: Cell, blank: Cell) -> list[str]:
    handed_out = {line.partition("#")[0].strip() for line in blank.asked.splitlines()}
    lines = (line.partition("#")[0].rstrip() for line in cell.source.splitlines())
    return [
        line
        for line in lines
        if line and line.strip() not in handed_out and not UNFILLED.fullmatch(line.strip())
    ]


def _steps(outline: Outline, cells: Sequence[Cell], student_id: str) -> Iterator[Step]:
    coded = [name for name, cell in outline.answers.items() if cell.kind == "code"]
    for place, (section, cell) in enumerate(sections(outline, cells)):
        # One stray key press makes a cell Markdown.
        if cell.tag in coded or outline.given.get(cell.tag, cell).kind == "code":
            cell = replace(cell, kind="code")
        if cell.kind != "code":
            continue
        captures = []
        for name in coded:
            if cell.tag == name:
                captures.append(Capture(name, name, Standing.OWN_CELL))
            elif assigns(cell, name):
                standing = Standing.NEW_CELL_BESIDE_IT if section == name else Standing.ELSEWHERE
                captures.append(Capture(name, name, standing))
        question = section if section in coded and cell.tag not in outline.given else ""
        if question:
            captures += _under_another_name(outline, section, cell)
        if captures or cell.tag != REVIEW_TAG:
            source = INSTALL.sub(r"\1pass", with_id(cell.source, student_id))
            if source.strip() or cell.tag in outline.given:
                yield Step(source, cell, place, captures, question)


def _under_another_name(outline: Outline, name: str, cell: Cell) -> list[Capture]:
    """The last thing that a cell defines, if it does not define the answer. One guess is fair."""
    own = "\n".join(_own_lines(cell, outline.answers[name]))
    defined = [function or variable for function, variable in DEFINITION.findall(own)]
    if not defined or assigns(replace(cell, source=own), name) or defined[-1] in outline.answers:
        return []
    return [Capture(name, defined[-1], Standing.OTHER_NAME)]


def _with_deleted_cells(outline: Outline, cells: Sequence[Cell]) -> list[Cell]:
    """Each missing given cell goes back just after the master's cell that came before it."""
    restored, place = list(cells), 0
    for original in outline.cells:
        tags = [cell.tag for cell in restored]
        if original.tag in tags:
            place = tags.index(original.tag) + 1
        elif original.tag in outline.given and original.kind == "code":
            restored.insert(place, replace(original, count=0))
            place += 1
    return restored


def _with_original(outline: Outline, step: Step, student_id: str, undo: bool) -> list[Step]:
    """An edited given cell runs after the master's version, so that what it lost is there."""
    given = outline.given.get(step.cell.tag)
    if given is None or given.kind != "code":
        return [step]
    original = with_id(given.source, student_id)
    if step.source.strip() == original.strip():
        return [step]
    own = replace(step, source=_additions(step.source, original)) if undo else step
    return [Step(original, given, step.place), own]


def _additions(edited: str, original: str) -> str:
    """The student's own statements, less any that take the place of a given assignment.

    If no given assignment was changed, that is the cell as it stands.
    """
    theirs = {ast.dump(node): node for node in statements(original)}
    own = [(ast.dump(node), node) for node in statements(edited)]
    changed = variables_set(theirs[text] for text in theirs.keys() - dict(own).keys())
    if not any(changed & variables_set([node]) for _, node in own):
        return edited
    added = [node for text, node in own if text not in theirs]
    plain = MAGIC.sub(r"\1pass", edited)
    kept = (node for node in added if changed.isdisjoint(variables_set([node])))
    return "\n".join(ast.get_source_segment(plain, node) or "" for node in kept) or "pass"
