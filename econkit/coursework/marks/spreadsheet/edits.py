"""Read a copy of the marking sheet, and find what was changed in that copy."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError

from econkit.coursework.marks.ledger import ACCEPTED, COMMENT, MARK, SETTLE, Change
from econkit.coursework.marks.spreadsheet.reference import (
    Reference,
    as_text,
    owner_trace,
    read_only_trace,
    trace,
)
from econkit.coursework.marks.spreadsheet.sheet import AUTOMATIC, FILES, TYPED_IN, WRITTEN
from econkit.coursework.notebook import normal_id
from econkit.errors import EconkitError

Cells = Mapping[str, str]

NUMBER = re.compile(r"\d+([.,]\d*)?|[.,]\d+")
# Stands for a formula that failed, which must not be taken for an emptied cell.
FAILED = "\0"
CELL_NOTES = re.compile(r"xl/.*comments?\d*\.xml", re.IGNORECASE)
NEEDED = {
    "answers": ["question", "student_id", "mark", "comment", "check", "reference"],
    "files": ["file", "student_id", "settle"],
}


@dataclass
class Edits:
    """`extras` names whatever else was typed, which the ledger has no place for."""

    changes: list[Change] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SheetReader:
    """Messages call the copy `name`, and the history `source`. `find` gives a row's reference.

    `ticks` gives the ticks from which a row's mark was made, if it was.
    """

    name: str
    source: str
    points: Mapping[str, float]
    find: Callable[[Cells], Reference | None]
    ticks: Callable[[Reference], str] = lambda _: ""

    def read(self, content: bytes) -> Edits:
        edits, ours = Edits(), False
        for title, grid in self._tabs(content):
            start = next((n for n, row in enumerate(grid[:20]) if _is_heading(row)), None)
            if start is not None:
                self._read_tab(title, grid, start, edits)
                ours = True
            elif title in ("written", "automatic", "files") and any(map(any, grid)):
                raise EconkitError(f"{self.name}, tab {title!r}, has lost its headings.")
            elif any(map(any, grid)):
                edits.extras.append(f"the tab {title!r}")
        if not ours:
            raise EconkitError(f"{self.name} is not a copy of the marking sheet.")
        with suppress(BadZipFile), ZipFile(BytesIO(content)) as archive:
            if any(map(CELL_NOTES.fullmatch, archive.namelist())):
                edits.extras.append("notes attached to cells")
        return edits

    def _tabs(self, content: bytes) -> Iterator[tuple[str, list[list[str]]]]:
        try:
            book = CalamineWorkbook.from_filelike(BytesIO(content))
            for title in book.sheet_names:
                rows = book.get_sheet_by_name(title, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True
                )
                yield title, [[_cell_text(value) for value in row] for row in rows]
        except CalamineError:
            raise EconkitError(
                f"{self.name} is damaged, or is not a workbook. Save it again as .xlsx. "
                "If it is beyond repair, move it away: the ledger has all that was read before."
            ) from None

    def _read_tab(self, title: str, grid: list[list[str]], start: int, edits: Edits) -> None:
        where, headings = f"{self.name}, tab {title!r}", [h.casefold() for h in grid[start]]
        kind = "files" if "file" in headings and "question" not in headings else "answers"
        for column in NEEDED[kind]:
            if column not in headings:
                raise EconkitError(f"{where}, has lost its column {column!r}. Put it back.")
            if headings.count(column) > 1:
                raise EconkitError(f"{where}, has two columns {column!r}. Rename the added one.")
        known = FILES if kind == "files" else WRITTEN + AUTOMATIC
        for place, heading in enumerate(headings):
            if heading not in known and any(row[place] for row in grid[start + 1 :]):
                name = repr(grid[start][place]) if heading else f"number {place + 1}"
                edits.extras.append(f"the column {name} on the tab {title!r}")

        stray = [number for number, row in enumerate(grid[:start], start=1) if any(row)]
        for number, row in enumerate(grid[start + 1 :], start=start + 2):
            cells = {h: cell for h, cell in zip(headings, row, strict=True) if h in known}
            try:
                reference = self.find(cells)
                edits.changes += self._changes(cells, reference)
            except EconkitError as error:
                raise EconkitError(f"{where}, row {number}: {error}") from None
            if _has_stray_text(cells, reference):
                stray.append(number)
        if stray:
            rows = ", ".join(map(str, stray[:5])) + " and others" * (len(stray) > 5)
            edits.extras.append(f"changes outside the shaded columns of {title!r} (row {rows})")

    def _changes(self, cells: Cells, reference: Reference | None) -> list[Change]:
        if failed := [column for column in sorted(TYPED_IN) if cells.get(column) == FAILED]:
            raise EconkitError(
                f"the {failed[0]!r} cell is a formula that gives an error. Correct it. To start "
                "a comment with =, + or -, type an apostrophe first."
            )
        if reference is None:
            if typed := cells.get("mark") or cells.get("comment") or cells.get("settle"):
                raise EconkitError(
                    f"{typed!r} is in a row without its reference. Restore the reference, or "
                    "move what you typed to the answer's own row."
                )
            return []
        typed_in = self._about_answer(cells, reference) if reference.question else {}
        if "settle" in cells and normal_id(cells["settle"]) != reference.typed:
            typed_in[SETTLE] = normal_id(cells["settle"])
        if typed_in and reference.owner not in ("", owner_trace(cells)):
            raise EconkitError(
                "the reference is another row's, so what you typed could reach the wrong student. "
                "Undo any sorting that left a column out, or any change to the row's first "
                "columns. An ID is corrected in the column 'settle' of the tab 'files'."
            )
        change = partial(
            Change,
            reference.work,
            question=reference.question,
            answer=reference.answer,
            automatic=float(reference.automatic) if reference.automatic else None,
            maximum=float(reference.maximum) if reference.maximum else None,
            seen=reference.seen,
            source=self.source,
        )
        return [change(field, value) for field, value in typed_in.items()]

    def _about_answer(self, cells: Cells, reference: Reference) -> dict[str, str]:
        subject = f"the mark of student {cells['student_id']!r} for {reference.question!r}"
        mark, automatic, typed_in = _number(cells["mark"]), _number(cells.get("automatic", "")), {}
        if mark != reference.typed:
            typed_in[MARK] = mark
        elif reference.check and not cells["check"]:
            typed_in[MARK] = self.ticks(reference) or mark or ACCEPTED
        elif reference.automatic and automatic not in ("", reference.automatic, mark):
            raise EconkitError(
                f"{subject} is typed under 'automatic', which each run works out afresh. "
                f"Type it under 'mark', or put {reference.automatic} back."
            )
        if mark and MARK in typed_in:
            most = self.points.get(reference.question)
            if not NUMBER.fullmatch(mark):
                raise EconkitError(f"{subject} is {mark!r}. Type a number from 0 up, or nothing.")
            if most is not None and float(mark) > float(as_text(most)):
                raise EconkitError(f"{subject} is {mark}, and the most is {most:g}. Correct it.")
        if trace(cells["comment"]) != reference.comment:
            typed_in[COMMENT] = cells["comment"]
        return typed_in


def _cell_text(value: object) -> str:
    return FAILED if isinstance(value, CellError) else as_text(value)


def _is_heading(row: list[str]) -> bool:
    return len({cell.casefold() for cell in row} & {"reference", "settle", "check", "file"}) > 1


def _number(text: str) -> str:
    return as_text(float(text.replace(",", "."))) if NUMBER.fullmatch(text) else text


def _has_stray_text(cells: Cells, reference: Reference | None) -> bool:
    if reference is None:
        return any(cells.values())
    note = trace(cells.get("check", ""))
    return bool(reference.read_only) and (
        reference.read_only != read_only_trace(cells) or note not in ("", reference.check)
    )
