"""A table as a workbook. Its numbers are numbers, at full precision, and the rest is text."""

import re
from io import BytesIO
from math import ceil
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.utils import get_column_letter

from econkit.results.contents import Cells, Numeral, ems, is_shared

ROOM = 60  # em; the words in a wider table wrap
LINE = 15  # points


def render(table: Cells) -> bytes:
    """A workbook with one sheet."""
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.sheet_view.showGridLines = "Table", False
    sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
    widths = [max(width, 5) + 1.5 for width in table.widths(ROOM)]
    for j, width in enumerate(widths, start=1):
        sheet.column_dimensions[get_column_letter(j)].width = 2 * width  # in digits

    def across(row: int, text: str, font: Font) -> None:
        _fill(sheet.cell(row, 1), text, "left").font = font
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=len(widths))
        sheet.row_dimensions[row].height = LINE * ceil(ems(text) / sum(widths))

    row = 1
    if table.title:
        across(row, table.title, Font(name="Calibri", size=11, bold=True))
        row += 1
    for block in [(table.header,), *table.blocks]:
        for i, texts in enumerate(block):
            rules = Border(top=Side("thin" if i == 0 else None))
            if i + 1 == len(block):
                rules.bottom = Side("thin")
            for j, text in enumerate(texts):
                _fill(sheet.cell(row, j + 1), text, "center" if j else "left").border = rules
            if block in table.blocks and is_shared(texts):
                sheet.merge_cells(start_row=row, end_row=row, start_column=2, end_column=len(texts))
            row += 1
    for at, note in enumerate(table.notes, start=row):
        across(at, note, Font(name="Calibri", size=9))

    book.save(file := BytesIO())
    return file.getvalue()


def _fill(cell: Any, text: str, side: str) -> Any:
    if isinstance(text, Numeral):
        cell.value, cell.number_format = text.value, _format(text)
    elif text:
        cell.value = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)  # or Excel would decode it
        cell.data_type, cell.quotePrefix = "s", True  # never a formula, even after an edit
    cell.alignment = Alignment(side, "top", wrap_text=not isinstance(text, Numeral))
    return cell


def _format(number: Numeral) -> str:
    """The format in which Excel shows the value as we print it, with its brackets or stars."""
    if number.startswith("<"):
        return f'"{number}"'
    digits = number.strip("(-)*")
    decimals = re.sub(r"\d", "0", digits.partition("e")[0].lstrip("0123456789,"))
    whole = "0" if re.match(r"\d{4}", digits) else "#,##0"  # a year has no comma
    pattern = f"0{decimals}E+00" if "e" in digits else whole + decimals
    before, _, after = number.replace("-", "", number.startswith("-")).partition(digits)
    return f'"{before}"' * bool(before) + pattern + f'"{after}"' * bool(after)
