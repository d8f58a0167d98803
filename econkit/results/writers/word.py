"""A table as a Word document: a real table, which can be pasted into an essay and edited."""

from io import BytesIO
from typing import Any

from docx import Document
from docx.enum.section import WD_ORIENT
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from econkit.results.contents import Cells, is_shared, shifts, typeset

FONT = "Times New Roman"
UPRIGHT, SIDEWAYS = 453, 700  # points between the margins of A4
SHORT_PAGE = 451  # points between the top and bottom margins of a sideways page
# Nothing breaks where a wider font stands in for ours. In ours, this parts the columns.
DIGITS, LETTERS = 1.28, 1.2
GAP = 3  # points more between columns
MARGIN = 5.4  # points that Word keeps clear on each side of a cell, and that we take back
LAYOUTS = [*((UPRIGHT, n) for n in range(11, 7, -1)), *((SIDEWAYS, n) for n in range(10, 5, -1))]
THICK, THIN = 10, 4  # in eighths of a point


def render(table: Cells) -> bytes:
    """A document with the title, the table and its notes."""
    columns, least = len(table.header), sum(table.widths(0, DIGITS, LETTERS))
    fitting = [way for way in LAYOUTS if least * way[1] + GAP * columns <= way[0]]
    room, size = (fitting or LAYOUTS[-1:])[0]
    if room == SIDEWAYS:  # such a page is short, and smaller type may save a second one
        size = next((n for n in range(size, 7, -1) if _height(table, n) <= SHORT_PAGE), size)
    across = (room - GAP * columns) / size
    widths = [size * width + GAP for width in table.widths(across, DIGITS, LETTERS)]
    scale = min(max(sum(widths), 0.6 * room), room) / sum(widths)
    widths = [scale * width for width in widths]

    document = _blank(sideways=room == SIDEWAYS)

    def beside(text: str, size: float) -> Any:
        paragraph = _write(document.add_paragraph(), text, size, space=4)
        style = paragraph.paragraph_format
        style.left_indent = style.right_indent = Pt((room - sum(widths)) / 2)
        return paragraph

    if table.title:
        title = beside(table.title, 11)
        title.runs[0].bold = title.paragraph_format.keep_with_next = True

    grid = document.add_table(0, columns)
    grid.alignment, grid.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Pt(width)
    blocks = [(table.header,), *table.blocks]
    for block in blocks:
        for i, (texts, moves) in enumerate(zip(block, shifts(block), strict=True)):
            row = grid.add_row()
            properties = row._tr.get_or_add_trPr()
            _add(properties, "cantSplit")
            if block is blocks[0]:
                _add(properties, "tblHeader")  # repeats on each page
            cells = row.cells
            if block is not blocks[0] and is_shared(texts):
                cells = cells[0], cells[1].merge(cells[-1])
            for j, (cell, text, move) in enumerate(zip(cells, texts, moves, strict=False)):
                style = _write(cell.paragraphs[0], typeset(text), size, space=1).paragraph_format
                style.alignment = WD_ALIGN_PARAGRAPH.CENTER if j else WD_ALIGN_PARAGRAPH.LEFT
                style.left_indent = Pt(2 * max(move, 0) * size - MARGIN)
                style.right_indent = Pt(2 * max(-move, 0) * size - MARGIN)
                # An estimate stays on the page of its standard error.
                style.keep_with_next = i + 1 == len(block) or not block[i + 1][0]
                if j == 0:  # a long name runs on beside its standard error
                    _add(
                        cell._tc.get_or_add_tcPr(),
                        "vMerge",
                        val="restart" if text or not i else "continue",
                    )
                borders = _add(cell._tc.get_or_add_tcPr(), "tcBorders")
                if i == 0:
                    _add(borders, "top", val="single", sz=THICK if block is blocks[0] else THIN)
                if block is blocks[-1] and i + 1 == len(block):
                    _add(borders, "bottom", val="single", sz=THICK)
    beside(" ".join(table.notes), min(size, 9))

    document.save(file := BytesIO())
    return file.getvalue()


def _height(table: Cells, size: int) -> float:
    """Roughly, in points, with room for the title and for notes that wrap."""
    lines = 3 + sum(map(len, table.blocks)) + size * sum(map(len, table.notes)) / (1.5 * SIDEWAYS)
    return lines * (1.2 * size + 2)


def _blank(sideways: bool) -> Any:
    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.orientation = WD_ORIENT.LANDSCAPE if sideways else WD_ORIENT.PORTRAIT
    page.page_width, page.page_height = (Mm(297), Mm(210)) if sideways else (Mm(210), Mm(297))
    page.left_margin = page.right_margin = Mm(25)
    return document


def _write(paragraph: Any, text: str, size: float, space: float) -> Any:
    """Format the text itself and not a style, so that it looks the same once pasted elsewhere."""
    font, style = paragraph.add_run(text).font, paragraph.paragraph_format
    font.name, font.size = FONT, Pt(size)
    style.space_before = style.space_after = Pt(space)
    style.line_spacing = Pt(1.2 * size)  # or an empty cell would make its row taller
    return paragraph


def _add(parent: Any, tag: str, **attributes: object) -> Any:
    """An element for which python-docx has no method."""
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})
    parent.append(element)
    return element
