"""Read an instructor's master notebook: its given cells, its answer cells and its hidden cells."""

import re
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from econkit.coursework.authoring.solutions import MARKER, outside_solutions, without_solutions
from econkit.coursework.notebook import ID_LINE, PLACEHOLDER, Cell, Outline, parse
from econkit.errors import EconkitError

# A key whose marker was forgotten is hidden all the same.
HIDDEN = re.compile(r"^\s*([#=]+ *BEGIN[ _]*(HIDDEN|MARK SCHEME)|@(\w+\.)*key\()", re.M | re.I)
HEADING = re.compile(r"^##+ +(.+)", re.MULTILINE)
# A question's name is also a variable, and a column of the gradebook beside these.
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")
TAKEN = {"student_id", "name", "file", "status", "late", "reason", "total", "total_max"}
TAKEN |= {"auto_points", "auto_max", "written_points", "written_max", "review", "key"}
TAKEN |= {"late_penalty", "late_note"}


@dataclass(frozen=True)
class Master(Outline):
    """The `answers` hold their solutions, and as `asked` the text that students get."""

    path: Path
    title: str
    hidden: list[Cell]

    @property
    def name(self) -> str:
        return self.path.stem

    def question(self, name: str) -> list[Cell]:
        """The given cells above an answer, from the last heading or else the answer before."""
        cells, tag = list[Cell](), name
        while cell := self.given.get(tag := self.above.get(tag, "")):
            cells.insert(0, cell)
            if cell.kind == "markdown" and HEADING.search(cell.source):
                return cells
        first = next(iter(self.answers)) == name  # above it lie the title and the data
        return cells[-1:] if first else cells

    def heading(self, name: str) -> str:
        """The last heading between a question and the one before, such as "Question 4"."""
        texts = (cell.source for cell in self.question(name) if cell.kind == "markdown")
        return str(["", *HEADING.findall("\n".join(texts))][-1])


def read_master(path: Path) -> Master:
    try:
        notebook = parse(path.read_bytes())
    except (OSError, EconkitError) as error:
        raise EconkitError(f"Cannot read the master {path}: {error}") from None
    cells: dict[str, Cell] = {}
    answers, hidden = {}, []
    for number, cell in enumerate(notebook.cells, start=1):
        where = f"Cell {number} of {path.name}"
        is_answer = MARKER.search(cell.source) is not None
        if HIDDEN.search(cell.source):
            if is_answer:
                raise EconkitError(f"{where} holds a solution and a key. Give each its own cell.")
            hidden.append(cell)
            continue
        if is_answer:
            _check_answer(cell, where)
            if cell.kind != "code" and (question := outside_solutions(cell)):
                tag = f"given-{cell.tag}"
                cells[tag] = Cell("markdown", question, tag, pictures=cell.pictures)
            asked = without_solutions(cell) if cell.kind == "code" else PLACEHOLDER
            answers[cell.tag] = cell = replace(cell, asked=asked)
        elif not cell.source.strip():
            continue
        elif not cell.tag:
            label = cell.id or f"{number} {cell.source}"
            cell = replace(cell, tag=f"given-{sha256(label.encode()).hexdigest()[:10]}")
        if cell.tag in cells:
            raise EconkitError(f"{where} repeats the grade_id {cell.tag!r}. Give it a new one.")
        cells[cell.tag] = cell

    if not answers:
        raise EconkitError(f"{path} has no ### BEGIN SOLUTION. Give the master, not its release.")
    if (
        sum(cell.kind == "code" and bool(ID_LINE.search(cell.source)) for cell in cells.values())
        != 1
    ):
        raise EconkitError(f'{path.name} needs exactly one cell with the line STUDENT_ID = "".')
    text = "\n".join(cell.source for cell in cells.values() if cell.kind == "markdown")
    heading = re.search(r"^# +(.+)", text, re.MULTILINE)
    title = heading[1].strip() if heading else path.stem
    return Master(list(cells.values()), answers, path, title, hidden)


def _check_answer(cell: Cell, where: str) -> None:
    markers = [word.upper() for _, word in MARKER.findall(cell.source)]
    if markers != ["BEGIN", "END"] * (len(markers) // 2):
        raise EconkitError(f"{where} needs one ### END SOLUTION after each ### BEGIN SOLUTION.")
    if not cell.tag:
        raise EconkitError(
            f"{where} holds a solution but has no grade_id. Add to the cell's metadata: "
            '"nbgrader": {"grade_id": "the_name_of_the_answer"}'
        )
    if not NAME.fullmatch(cell.tag) or cell.tag.lower() in TAKEN:
        raise EconkitError(
            f"{where} has the grade_id {cell.tag!r}. Use a Python name of up to 40 characters, "
            f"other than {', '.join(sorted(TAKEN))}."
        )
