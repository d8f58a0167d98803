"""A table on the screen: as plain text, and as HTML that wraps in a narrow notebook."""

import textwrap
from collections.abc import Sequence
from html import escape
from itertools import chain

from econkit.results.contents import Cells, Row, entries, in_line

NAME_CELL = "text-align:left;vertical-align:top;padding:0.3em"
# Columns wider than this together, in em, would wrap on a laptop too. A model's numbers would then
# stand under another model's, so such a table scrolls sideways instead.
WIDEST_WRAPPED = 42


def plain_text(table: Cells) -> str:
    blocks = [(table.header,), *_aligned(table, " ")]
    rows = [row for block in blocks for row in block]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    centred = [f"^{width}" for width in widths[1:]]
    rule = "-" * (sum(widths) + 2 * len(widths) - 2)
    lines = [table.title] if table.title else []
    for block in blocks:
        lines.append(rule)
        for name, *cells in block:
            padded = [name.ljust(widths[0]), *map(format, cells, centred)]
            lines.append("  ".join(padded).rstrip())
    # No line may break inside "** p < 0.05", so its spaces are hidden while the note is wrapped.
    hidden = (note.replace("* p < ", "*\0p\0<\0") for note in table.notes + table.remarks)
    notes = [textwrap.fill(note, max(len(rule), 80)).replace("\0", " ") for note in hidden]
    return "\n".join([*lines, rule, *notes])


def notebook_html(table: Cells) -> str:
    """HTML that sets no colour, so that it suits light and dark themes alike."""
    blocks = _aligned(table, "\N{NO-BREAK SPACE}")
    _, *columns = zip(table.header, *chain(*blocks), strict=True)
    widths = [_width(heading, cells) for heading, *cells in columns]
    scrolls = sum(widths) > WIDEST_WRAPPED
    sizes = ["" if scrolls else f";width:{width:.1f}em" for width in widths]
    opening, closing = ('<div style="overflow-x:auto">', "</div>") if scrolls else ("", "")

    def row(lines: Sequence[Row], tag: str, ruled: bool) -> str:
        name, *rest = ("<br>".join(map(escape, cell)) for cell in zip(*lines, strict=True))
        style = "text-align:left" + ";border-top:1px solid" * ruled
        first = f'<{tag} style="{NAME_CELL}">{name}</{tag}>'
        # In a narrow window such cells wrap, at the same column in every row.
        box = "padding:0.3em 0.45em" if scrolls else "display:inline-block;padding:0.3em 0"
        box += ";text-align:center;vertical-align:top"
        box += ";font-family:monospace" * (tag == "td")
        others = "".join(
            f'<{tag} style="{box}{size}">{cell}</{tag}>'
            for cell, size in zip(rest, sizes, strict=True)
        )
        return f'<tr style="{style}">{first}{others}</tr>'

    body = [
        row(lines, "td", ruled=i == 0) for block in blocks for i, lines in enumerate(entries(block))
    ]
    return "\n".join(
        [
            # These classes stop a $ in a name from starting an equation.
            '<div class="tex2jax_ignore mathjax_ignore">',
            f"<div><strong>{escape(table.title)}</strong></div>" if table.title else "",
            f'{opening}<table style="margin:0.4em 0;border-bottom:1px solid;'
            'border-collapse:collapse;font-size:inherit">',
            f"<thead>{row([table.header], 'th', ruled=True)}</thead><tbody>",
            *body,
            f'</tbody></table>{closing}<div style="font-size:0.9em;max-width:50em">',
            "<br>".join(map(escape, table.notes + table.remarks)),
            "</div></div>",
        ]
    )


def _aligned(table: Cells, space: str) -> list[tuple[Row, ...]]:
    """Pad the numbers of each column to one width, with their decimal points in line."""
    blocks = []
    for block in table.blocks:
        names, *columns = zip(*block, strict=True)
        blocks.append(tuple(zip(names, *(_pad(c, space) for c in columns), strict=True)))
    return blocks


def _width(heading: str, cells: Sequence[str]) -> float:
    """A column's width in em: room for its numbers, and for its heading's longest word in bold."""
    word = max(map(len, heading.split()), default=0)
    # A long phrase, such as a kind of standard error, wraps inside its cell.
    lines = (line for cell in cells for line in textwrap.wrap(cell, 20, break_long_words=False))
    return max(0.61 * max(map(len, lines), default=0), 0.7 * word) + 0.9


def _pad(column: Row, space: str) -> list[str]:
    numbers = in_line(column)
    before, after = (max((len(n[half]) for n in numbers if n), default=0) for half in (0, 1))
    return [
        n[0].rjust(before, space) + n[1].ljust(after, space) if n else cell
        for n, cell in zip(numbers, column, strict=True)
    ]
