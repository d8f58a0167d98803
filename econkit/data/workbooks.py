"""The cells of an Excel or ods workbook."""

import re
from functools import reduce
from io import BytesIO
from typing import IO
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum, load_workbook

from econkit.data.cells import Row
from econkit.data.sizes import LIMITS, check_size
from econkit.errors import EconkitError, did_you_mean

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, or Excel's old format
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Span = tuple[tuple[int, int], tuple[int, int]]  # the first and last corner of a merged cell


def workbook_rows(content: bytes, sheet: str | None) -> list[Row]:
    """The rows of one sheet, as numbers and text. A merged cell fills each row that it covers."""
    styles, spans = b"", {}
    if content.startswith(b"PK"):
        parts = ZipFile(BytesIO(content))
        check_size(sum(part.file_size for part in parts.infolist()) / 1e6, "MB when unpacked")
        # calamine makes room for every cell up to the furthest, so that has to be found first.
        for name in parts.namelist():
            if name == "content.xml":
                spans = _walk_opendocument(parts.open(name))
            elif name.startswith("xl/worksheets/"):
                _check_excel_sheet(parts.open(name))
            elif name == "xl/styles.xml":
                styles = parts.read(name)
    page = _choose_sheet(load_workbook(BytesIO(content)), sheet, find_merged=not spans)
    check_size((page.total_height + 1) * (page.total_width + 1), "cells")
    rows: list[Row] = [
        [c if type(c) is float else str(getattr(c, "value", c)) for c in row]  # #REF! has a value
        for row in page.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    if rows and re.search(rb'formatCode="00+"', styles):
        _restore_leading_zeros(rows, content, page.name)
    for (top, left), (bottom, _) in spans[page.name] if spans else page.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _choose_sheet(book: CalamineWorkbook, sheet: str | None, find_merged: bool) -> CalamineSheet:
    """The one asked for, or else the only visible sheet with a table."""
    if sheet is None:
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    else:
        names = [n for n in book.sheet_names if n.strip().lower() == str(sheet).strip().lower()]
    if not names:
        hint = did_you_mean(str(sheet), book.sheet_names)
        raise EconkitError(f"it has no sheet {sheet!r}.{hint} Its sheets are {book.sheet_names}.")
    pages = [book.get_sheet_by_name(name, load_merged_cells=find_merged) for name in names]
    # A sheet of notes, one column wide, is no rival to a table.
    used = [p for p in pages if p.width > 1] or [p for p in pages if p.width] or pages[:1]
    if len(used) > 1:
        longest = max(used, key=lambda page: page.height)
        raise EconkitError(
            f"it has several sheets: {', '.join(repr(page.name) for page in used)}. Choose one: "
            f"add sheet={longest.name!r}, say, to ek.read, or save it as its own file."
        )
    return used[0]


def _restore_leading_zeros(rows: list[Row], content: bytes, sheet: str) -> None:
    """calamine sees no formats, and the ID 00123 may be 123 shown as 00000."""
    import openpyxl

    styled = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)[sheet]
    for row, cells in zip(rows, styled.iter_rows(1, len(rows), 1, len(rows[0])), strict=False):
        for j, cell in enumerate(cells):
            if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
                row[j] = str(cell.value).zfill(len(cell.number_format))


def _check_excel_sheet(xml: IO[bytes]) -> None:
    """The size that a sheet declares counts empty cells with a format, so it is only a warning."""

    def column(letters: bytes) -> int:
        return reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)

    corner, width = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', head := xml.read(2000)), 0
    if corner and column(corner[1]) * int(corner[2]) > LIMITS["cells"]:
        for cell in re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>/]*><[vfi]', head + xml.read()):
            check_size((width := max(width, column(cell[1]))) * int(cell[2]), "cells")


def _walk_opendocument(xml: IO[bytes]) -> dict[str, list[Span]]:
    """Check the size of each sheet, and find its merged cells, which calamine does not."""
    sheets, spans, top, width = {}, list[Span](), 0, 0
    for _, node in iterparse(xml):
        if node.tag == f"{ODS}table":
            sheets[node.attrib[f"{ODS}name"]], spans, top, width = spans, [], 0, 0
        elif node.tag == f"{ODS}table-row":
            left, below = 0, top + int(node.get(f"{ODS}number-rows-repeated", 1))
            for cell in node:
                if (height := int(cell.get(f"{ODS}number-rows-spanned", 1))) > 1:
                    spans.append(((top, left), (top + height - 1, left)))
                left += int(cell.get(f"{ODS}number-columns-repeated", 1))
                if any(key.endswith("value-type") for key in cell.attrib):
                    check_size(below * (width := max(width, left)), "cells")
            top = below
            node.clear()
    return sheets
