"""A table in LaTeX, which needs no package."""

import re
from dataclasses import replace
from math import ceil

from econkit.results.contents import Cells, Numeral, Row, ems, entries, shifts
from econkit.results.writers.latex_text import OTHER_LETTER, escaped

# How many em fit across the standard article class in each size, and how many lines down it.
SIZES = {"small": (34, 42), "footnotesize": (37, 48), "scriptsize": (40, 56)}
WIDEST = 56  # em in the smallest type: a table may reach this far into the margins
GAP = 0.8  # between columns, in em
RULE = r"\noalign{\smallskip}\hline\noalign{\smallskip}"


def fragment(table: Cells) -> str:
    """The title, the tabular and the notes, to go wherever the writer puts them."""
    title = [rf"\noindent\textbf{{{escaped(table.title)}}}\par\smallskip"] * bool(table.title)
    return _finished([*title, *(_tabular(panel, _size(table)) for panel in _panels(table))])


def render(table: Cells) -> bytes:
    """A numbered float for \\input. A table too large for a page continues in further floats."""
    lines, size = [], _size(table)
    pages = (page for panel in _panels(table) for page in _pages(panel, size))
    label = re.sub(r"[^\w.-]", "-", table.name)
    for number, page in enumerate(pages):
        caption = rf"\caption{{{escaped(table.title)}}}\label{{tab:{label}}}"
        if number:
            caption = r"\tablename~\thetable{} (continued)\par"
        lines += [r"\begin{table}[htbp]", r"\centering", *[caption] * bool(table.title)]
        lines += [r"\smallskip", _tabular(page, size), r"\end{table}"]
    return _finished(lines).encode()


def _finished(lines: list[str]) -> str:
    text = "\n".join([*lines, ""])
    return f"{OTHER_LETTER}\n{text}" if r"\ekletter" in text else text


def _widths(table: Cells, size: str) -> list[float]:
    return table.widths(SIZES[size][0] - GAP * len(table.header))


def _least_width(table: Cells) -> float:
    return sum(table.widths(0)) + GAP * len(table.header)


def _size(table: Cells) -> str:
    """The largest type in which the table, or each of its panels, fits across the page."""
    least = max(map(_least_width, _panels(table)))
    return next((size for size, (room, _) in SIZES.items() if least <= room), "scriptsize")


def _panels(table: Cells) -> list[Cells]:
    """The table or, if it is too wide for the paper, its columns in halves, each with the names."""
    if len(table.header) <= 2 or _least_width(table) <= WIDEST:
        return [table]

    def half(columns: slice) -> Cells:
        blocks = tuple(tuple((row[0], *row[columns]) for row in block) for block in table.blocks)
        return replace(table, header=(table.header[0], *table.header[columns]), blocks=blocks)

    middle = len(table.header) // 2 + 1
    return _panels(half(slice(1, middle))) + _panels(half(slice(middle, None)))


def _pages(table: Cells, size: str) -> list[Cells]:
    (across, down), widths = SIZES[size], _widths(table, size)

    def height(rows: list[Row]) -> int:
        return sum(
            max(ceil(ems(c) / w) for c, w in zip(row, widths, strict=True) if w) for row in rows
        )

    first, *rest = table.blocks or [()]
    closing = sum(height(list(block)) for block in rest) + ems(" ".join(table.notes)) / across
    pages: list[list[Row]] = [[]]
    for entry in entries(first):
        if height(pages[-1] + entry) > max(down - closing - 2 - height([table.header]), 10):
            pages.append([])
        pages[-1] += entry
    earlier = [replace(table, blocks=(tuple(rows),), notes=()) for rows in pages[:-1]]
    return [*earlier, replace(table, blocks=(tuple(pages[-1]), *rest))]


def _tabular(table: Cells, size: str) -> str:
    widths = _widths(table, size)

    def line(row: Row, moves: tuple[float, ...], has_error: bool, anchor: str = "t") -> str:
        cells = []
        for j, (cell, move, width) in enumerate(zip(row, moves, widths, strict=True)):
            text = _number(cell, move) if isinstance(cell, Numeral) else escaped(cell)
            too_long = 1.1 * ems(cell) > width + 0.01 or r"\ekletter" in text
            if too_long and not isinstance(cell, Numeral):
                align = r"\centering" if j else r"\raggedright"
                # A name's last line may stand beside the standard error in the next row.
                overlap = r"\par\vspace{-\baselineskip}" * has_error
                text = rf"\parbox[{anchor}]{{{width:.1f}em}}{{{align}\strut {text}\strut{overlap}}}"
            cells.append(text)
        return " & ".join(cells) + r" \\"

    lines = [
        rf"{{\{size}\setlength{{\tabcolsep}}{{{GAP / 2}em}}\sbox0{{%",
        rf"\begin{{tabular}}{{l{'c' * (len(widths) - 1)}}}",
        r"\hline\noalign{\smallskip}",
        line(table.header, (0,) * len(widths), False, "b"),
    ]
    for block in table.blocks:
        lines += [
            RULE,
            *map(line, block, shifts(block), [not row[0] for row in block[1:]] + [False]),
        ]
    notes = escaped(" ".join(table.notes)).replace("{*} p $<$ ", "{*}~p~$<$~")
    return "\n".join(
        [
            *lines,
            r"\noalign{\smallskip}\hline",
            r"\end{tabular}}%",
            # With graphicx loaded, a table that is still too wide is scaled down.
            r"\ifdim\wd0>\linewidth\ifdefined\resizebox"
            r"\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
            r"\noindent\begin{minipage}{\ifdim\wd0<0.5\linewidth 0.5\linewidth"
            r"\else\ifdim\wd0>\linewidth\linewidth\else\wd0\fi\fi}",
            r"\centerline{\usebox0}\smallskip",
            rf"\{'footnotesize' if size == 'small' else size}\raggedright {notes}",
            r"\end{minipage}\par}",
        ]
    )


def _number(cell: Numeral, move: float) -> str:
    """Padded on one side, so that centring it puts its decimal point in line with the others."""
    digits, stars = cell.rstrip("*"), "*" * cell.count("*")
    text = digits.replace("-", "$-$").replace("<", "$<$") + f"$^{{{stars}}}$" * bool(stars)
    # TeX's minus sign is wider than `ems` allows for, and its stars are narrower.
    move -= 0.11 * cell.startswith(("-", "<")) + 0.04 * len(stars)
    space = rf"\hspace*{{{2 * abs(move):.2f}em}}" * (abs(move) > 0.01)
    return space + text if move > 0 else text + space
