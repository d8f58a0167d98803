"""Write the marking sheet: written answers, automatic marks and files, each on its own tab."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from econkit.coursework.marks.ledger import Ledger
from econkit.coursework.marks.marking import settlement, version
from econkit.coursework.marks.results import NEEDS_ATTENTION, Entry, Part, Results
from econkit.coursework.marks.rubric import Rubric
from econkit.coursework.marks.spreadsheet.reference import (
    Reference,
    as_text,
    owner_trace,
    read_only_trace,
    trace,
)
from econkit.coursework.notebook import writable

Row = dict[str, str | float | None]

SHEET = "marking.xlsx"
TO_CONFIRM = "Type the mark, or delete this note to accept the row as it stands."
LONGEST_CELL = 32_000  # Excel's limit is 32,767
LINE_HEIGHT, TALLEST_ROW = 15, 409  # in points; the second is Excel's limit
TYPED_IN = {"mark", "comment", "settle"}
WIDTHS = {"answer": 70, "rubric": 45, "feedback": 40, "comment": 30, "file": 45, "reason": 55}
WIDTHS |= {"max": 7, "mark": 8, "automatic": 12, "check": 36, "question": 22}

START = ["question", "student_id", "answer"]
END = ["max", "mark", "comment", "check", "name", "reference"]
WRITTEN = [*START, "rubric", *END]
AUTOMATIC = [*START, "feedback", "automatic", *END]
FILES = ["file", "student_id", "name", "status", "reason", "settle", "reference"]


def write_sheet(path: Path, results: Results, ledger: Ledger, seen: int) -> None:
    """The results show every change up to number `seen`."""
    book = Workbook(write_only=True)
    rubrics = {
        name: Rubric.of(ledger, name).in_full(text, results.points[name])
        for name, text in results.rubrics.items()
    }
    results = replace(results, rubrics=rubrics)
    _tab(book, "written", WRITTEN, _answers(results, results.rubrics, seen))
    _tab(book, "automatic", AUTOMATIC, _answers(results, results.automatic, seen))
    entries = sorted(results.entries, key=lambda entry: entry.status != NEEDS_ATTENTION)
    _tab(book, "files", FILES, (_file(entry, ledger, seen) for entry in entries if entry.file))
    book.save(path)


def _answers(results: Results, questions: Iterable[str], seen: int) -> Iterator[Row]:
    for name in questions:
        for entry in results.entries:
            if part := entry.parts.get(name):
                yield _answer(results, entry, name, part, seen)


def _answer(results: Results, entry: Entry, name: str, part: Part, seen: int) -> Row:
    answer = part.answer or "(no answer was found)"
    if len(answer) > LONGEST_CELL:
        answer = f"{answer[:LONGEST_CELL]}\n(the rest is in {entry.file[-300:]})"
    row: Row = {
        "question": name,
        "student_id": entry.student_id,
        "answer": answer,
        "rubric": results.rubrics.get(name),
        "feedback": None if name in results.rubrics else part.message,
        "automatic": part.automatic,
        "max": results.points[name],
        "mark": part.mark,
        "comment": part.comment,
        "check": part.check and f"{part.check[:LONGEST_CELL]} {TO_CONFIRM}",
        "name": entry.name,
    }
    text = _text(row)
    shown = version(part), text["automatic"], text["max"], text["mark"]
    traces = trace(text["comment"]), trace(text["check"]), owner_trace(text), read_only_trace(text)
    return row | {"reference": str(Reference(entry.work, seen, name, *shown, *traces))}


def _file(entry: Entry, ledger: Ledger, seen: int) -> Row:
    settled = settlement(ledger, entry.work)
    attempt = entry.attempt and f"This is {entry.attempt}."
    row: Row = {
        "file": entry.file,
        "student_id": entry.student_id,
        "name": entry.name,
        "status": entry.status,
        "reason": f"{settled.conflict or entry.remarks} {attempt}".strip()[:LONGEST_CELL],
        "settle": settled.value,
    }
    text = _text(row)
    owner, read_only = owner_trace(text), read_only_trace(text)
    reference = Reference(entry.work, seen, typed=settled.value, owner=owner, read_only=read_only)
    return row | {"reference": str(reference)}


def _text(row: Row) -> dict[str, str]:
    return {column: as_text(value) for column, value in row.items()}


def _tab(book: Any, title: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    tab = book.create_sheet(title)
    tab.freeze_panes = "C2"
    headings = [WriteOnlyCell(tab, column) for column in columns]
    for number, heading in enumerate(headings, start=1):
        tab.column_dimensions[get_column_letter(number)].width = WIDTHS.get(heading.value, 17)
        heading.font = Font(bold=True)
    tab.append(headings)
    # Styling a cell is slow. A row is written out at once, so each column reuses its two cells.
    cells = [[_styled(tab, column, quoted) for quoted in (False, True)] for column in columns]
    count = 1
    for row in rows:
        count += 1
        if (lines := _lines(row, columns)) > 1:
            tab.row_dimensions[count].height = min(LINE_HEIGHT * lines, TALLEST_ROW)
        tab.append([_filled(pair, row[name]) for name, pair in zip(columns, cells, strict=True)])
    tab.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{count}"


def _lines(row: Row, columns: Sequence[str]) -> int:
    """A generous guess. LibreOffice may not fit a row to its text, and show only the first line."""
    return max(
        sum(1 + int(1.15 * len(line) / WIDTHS[name]) for line in as_text(row[name]).split("\n"))
        for name in columns
        if name in WIDTHS
    )


def _styled(tab: Any, column: str, quoted: bool) -> Any:
    cell = WriteOnlyCell(tab)
    cell.quotePrefix = quoted
    cell.alignment = Alignment(wrap_text=True, horizontal="left", vertical="top")
    if column in TYPED_IN:
        cell.fill = PatternFill("solid", fgColor="FFF8DC")
    if column in ("student_id", "settle", "comment"):
        cell.number_format = "@"  # text, so an ID keeps its zeros and "-1: sign" is no formula
    if column == "check":
        cell.font = Font(color="B34700")
    if column == "reference":
        cell.font, cell.alignment = Font(color="999999"), Alignment(vertical="top")
    return cell


def _filled(cells: Sequence[Any], value: str | float | None) -> Any:
    if isinstance(value, str):
        value = writable(value) or None
    cell = cells[isinstance(value, str) and value[0] in "=+-@"]
    cell.value = value
    if isinstance(value, str):
        cell.data_type = "s"  # never a formula, whatever it starts with
    return cell
