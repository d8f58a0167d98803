"""A table in LaTeX, which needs no package."""

import re
from dataclasses import replace
from math import ceil

from econkit.results.contents import Cells, Numeral, Row, ems, entries, is_shared, shifts
from econkit.results.writers.latex_text import OTHER_LETTER, escaped

NARROW, WIDE = 34, 38  # em across the standard article class, in \small and in \footnotesize
LINES = 42  # down a page
WIDEST = 56  # em in the smallest type: a table may reach this far into the margins
GAP = 0.8  # between columns, in em
OWN_NUMBER = re.compile(r"(?i)^Table [A-Z]?\d+(\.\d+)*[a-z]?(:|\.| [-–—]) +")  # LaTeX adds its own
RULE = r"\noalign{\smallskip}\hline\noalign{\smallskip}"


def fragment(table: Cells) -> str:
    """The title, the tabular and the notes, to go wherever the writer puts them."""
    title = [rf"\noindent\textbf{{{escaped(table.title)}}}\par\smallskip"] * bool(table.title)
    return _finished([*title, *map(_tabular, _panels(table))])


def render(table: Cells) -> bytes:
    """A numbered float for \\input. A table too large for a page continues in further floats."""
    lines = []
    pages = (page for panel in _panels(table) for page in _pages(panel))
    label = re.sub(r"[^\w.-]", "-", table.name)
    title = OWN_NUMBER.sub("", table.title)
    for number, page in enumerate(pages):
        caption = rf"\caption{{{escaped(title)}}}\label{{tab:{label}}}"
        if number:
            caption = r"\tablename~\thetable{} (continued)\par"
        lines += [r"\begin{table}[htbp]", r"\centering", *[caption] * bool(table.title)]
        lines += [r"\smallskip", _tabular(page), r"\end{table}"]
    return _finished(lines).encode()


def _finished(lines: list[str]) -> str:
    text = "\n".join([*lines, ""])
    return f"{OTHER_LETTER}\n{text}" if r"\ekletter" in text else text


def _widths(table: Cells) -> list[float]:
    room = NARROW if _least_width(table) + 2 <= NARROW else WIDE  # with a little for the names
    return table.widths(room - GAP * len(table.header))


def _least_width(table: Cells) -> float:
    return sum(table.widths(0)) + GAP * len(table.header)


def _panels(table: Cells) -> list[Cells]:
    """The table or, if it is too wide for the paper, its columns in halves, each with the names."""
    if len(table.header) <= 2 or _least_width(table) <= WIDEST:
        return [table]

    def half(columns: slice) -> Cells:
        blocks = tuple(tuple((row[0], *row[columns]) for row in block) for block in table.blocks)
        return replace(table, header=(table.header[0], *table.header[columns]), blocks=blocks)

    middle = len(table.header) // 2 + 1
    return _panels(half(slice(1, middle))) + _panels(half(slice(middle, None)))


def _pages(table: Cells) -> list[Cells]:
    widths = _widths(table)

    def height(rows: list[Row]) -> int:
        return sum(max(ceil(ems(c) / w) for c, w in _placed(row, widths) if w) for row in rows)

    first, *rest = table.blocks or [()]
    closing = sum(height(list(block)) for block in rest) + ems(" ".join(table.notes)) / NARROW
    pages: list[list[Row]] = [[]]
    for entry in entries(first):
        if height(pages[-1] + entry) > max(LINES - closing - 2 - height([table.header]), 10):
            pages.append([])
        pages[-1] += entry
    earlier = [replace(table, blocks=(tuple(rows),), notes=()) for rows in pages[:-1]]
    return [*earlier, replace(table, blocks=(tuple(pages[-1]), *rest))]


def _placed(row: Row, widths: list[float]) -> list[tuple[str, float]]:
    """Each cell that is printed, with its width."""
    if row[0] and is_shared(row):
        return [(row[0], widths[0]), (row[1], sum(widths[1:]))]
    return list(zip(row, widths, strict=True))


def _tabular(table: Cells) -> str:
    widths = _widths(table)

    def line(row: Row, moves: tuple[float, ...], has_error: bool, anchor: str = "t") -> str:
        cells = []
        for j, (cell, width) in enumerate(_placed(row, widths)):
            text = _number(cell, moves[j]) if isinstance(cell, Numeral) else escaped(cell)
            too_long = 1.1 * ems(cell) > width + 0.01 or r"\ekletter" in text
            if too_long and not isinstance(cell, Numeral):
                align = r"\centering" if j else r"\raggedright"
                # A name's last line may stand beside the standard error in the next row.
                overlap = r"\par\vspace{-\baselineskip}" * has_error
                text = rf"\parbox[{anchor}]{{{width:.1f}em}}{{{align}\strut {text}\strut{overlap}}}"
            cells.append(text)
        if len(cells) < len(row):
            cells[1] = rf"\multicolumn{{{len(row) - 1}}}{{c}}{{{cells[1]}}}"
        return " & ".join(cells) + r" \\"

    lines = [
        rf"{{\def\ektable{{\setlength{{\tabcolsep}}{{{GAP / 2}em}}%",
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
            # Only LaTeX knows the width of the page, so it chooses the size of the type.
            r"\small\sbox0{\ektable}%",
            r"\ifdim\wd0>\linewidth\footnotesize\sbox0{\ektable}\fi",
            r"\ifdim\wd0>1.2\linewidth\scriptsize\sbox0{\ektable}\fi",
            # With graphicx loaded, a table that is still too wide is scaled down.
            r"\ifdim\wd0>\linewidth\ifdefined\resizebox"
            r"\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
            r"\noindent\begin{minipage}{\ifdim\wd0<0.5\linewidth 0.5\linewidth"
            r"\else\ifdim\wd0>\linewidth\linewidth\else\wd0\fi\fi}",
            r"\centerline{\usebox0}\smallskip",
            rf"\footnotesize\raggedright {notes}",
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
