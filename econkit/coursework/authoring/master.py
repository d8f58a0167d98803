"""Read an instructor's master notebook: its given cells, its answer cells and its hidden cells."""

import re
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from econkit.coursework.authoring.naming import declared_keys, names_for
from econkit.coursework.authoring.solutions import MARKER, outside_solutions, without_solutions
from econkit.coursework.datafiles import DataFiles, travelling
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
    data: DataFiles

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
    numbered = dict(enumerate(notebook.cells, start=1))
    hidden = {number: cell for number, cell in numbered.items() if HIDDEN.search(cell.source)}
    solved = {number: cell for number, cell in numbered.items() if MARKER.search(cell.source)}
    for number, cell in solved.items():
        _check_markers(cell, f"Cell {number} of {path.name}")
    keys = declared_keys(hidden)
    names = names_for(solved, keys)

    cells: dict[str, Cell] = {}
    answers = {}
    for number, cell in numbered.items():
        if number in hidden:
            continue
        if name := names.get(number):
            _check_name(name, f"Cell {number} of {path.name}")
            cell = replace(cell, tag=name)
            if cell.kind != "code" and (question := outside_solutions(cell)):
                tag = f"given-{cell.tag}"
                cells[tag] = Cell("markdown", question, tag, pictures=cell.pictures)
            is_output = name in keys and keys[name].is_written
            asked = without_solutions(cell, is_output) if cell.kind == "code" else PLACEHOLDER
            answers[cell.tag] = cell = replace(cell, asked=asked)
        elif not cell.source.strip():
            continue
        elif not cell.tag or cell.tag in cells or cell.tag in names.values():
            label = cell.id or f"{number} {cell.source}"
            cell = replace(cell, tag=f"given-{sha256(label.encode()).hexdigest()[:10]}")
        if cell.tag in cells:
            raise EconkitError(
                f"Cell {number} of {path.name} repeats an id. Move its text to a new cell."
            )
        cells[cell.tag] = cell

    if not answers:
        raise EconkitError(f"{path} has no ### BEGIN SOLUTION. Give the master, not its release.")
    code = [cell.source for cell in cells.values() if cell.kind == "code"]
    if sum(bool(ID_LINE.search(source)) for source in code) != 1:
        raise EconkitError(f'{path.name} needs exactly one cell with the line STUDENT_ID = "".')
    text = "\n".join(cell.source for cell in cells.values() if cell.kind == "markdown")
    heading = re.search(r"^# +(.+)", text, re.MULTILINE)
    title = heading[1].strip() if heading else path.stem
    folder = path.absolute().parent.resolve()
    data = travelling(folder, cells.values())
    return Master(list(cells.values()), answers, path, title, list(hidden.values()), data)


def _check_markers(cell: Cell, where: str) -> None:
    if HIDDEN.search(cell.source):
        raise EconkitError(f"{where} holds a solution and a key. Give each its own cell.")
    markers = [word.upper() for _, word in MARKER.findall(cell.source)]
    if markers != ["BEGIN", "END"] * (len(markers) // 2):
        raise EconkitError(f"{where} needs one ### END SOLUTION after each ### BEGIN SOLUTION.")


def _check_name(name: str, where: str) -> None:
    if not NAME.fullmatch(name) or name.lower() in TAKEN:
        raise EconkitError(
            f"{where} holds the answer {name!r}. Use a Python name of up to 40 characters, "
            f"other than {', '.join(sorted(TAKEN))}."
        )
