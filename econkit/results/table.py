"""A table of results, and how its numbers are printed."""

from dataclasses import replace
from math import floor, inf, isfinite, log10
from os import PathLike

from econkit.arguments import require_kind, whole_number
from econkit.keywords import explains_keywords
from econkit.results.contents import Cells, Numeral
from econkit.results.writers import latex, notebook_view, saving, webpage

UNDEFINED = "n/a"


class Table(Cells):
    """It shows in a notebook, prints as plain text, and can be saved for an essay."""

    @explains_keywords
    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write a .docx, .tex, .html or .xlsx file: `table.save("table1.docx")`.

        An earlier table is replaced. Any other file, or a table edited since, needs `overwrite`.
        """
        saving.save(self, path, overwrite)

    def with_note(self, note: str) -> "Table":
        """The table with a last note of your own: `table.with_note("Source: Eurostat.")`."""
        require_kind(note, str, "with_note", 'text, such as "Source: Eurostat."')
        return replace(self, notes=(*self.notes, note))

    def to_html(self) -> str:
        """A plain HTML table, to put in a page."""
        return webpage.fragment(self)

    def to_latex(self) -> str:
        """A tabular with its title and notes, which need no LaTeX package."""
        return latex.fragment(self)

    def __repr__(self) -> str:
        return notebook_view.plain_text(self)

    def _repr_html_(self) -> str:
        return notebook_view.notebook_html(self)


def fixed(value: float, decimals: int) -> str:
    """A number that reads the same on every machine: never -0.000, and no tie left to chance."""
    if not isfinite(value):
        return UNDEFINED
    settled = value if value % 1 == 0 else float(f"{value:.11g}")
    return Numeral.of(f"{settled:z,.{decimals}f}", value)


def statistic(value: float, decimals: int) -> str:
    """A test statistic. The last digits of a huge one would be rounding error."""
    return Numeral.of(f"{value:.2e}", value) if 1e6 <= abs(value) < inf else fixed(value, decimals)


def on_scale(value: float, se: float, digits: int | None = None) -> str:
    """A number in the units of a standard error: four decimals, or three digits of a small one.

    With `digits` it has that many decimals, and more only if the error would show as zero.
    """
    if not isfinite(value):
        return UNDEFINED
    se = se if se > 0 else abs(value) or 1.0
    value = value if abs(value) > 1e-9 * se else 0.0
    if not 1e-6 <= se < 1e11 or abs(value) >= 1e11:
        return Numeral.of(f"{float(f'{value:.11g}'):.4e}" if value else "0", value)
    first = -floor(log10(se) + 1e-9)  # the decimal place of the error's first digit
    if digits is not None:
        return fixed(value, digits if round(se, digits) else first)
    return fixed(value, 2 if se >= 10 else max(4, first + 2))


def p_value(p: float) -> str:
    """Three decimals, and never a p-value of zero."""
    return Numeral.of("<0.001", p) if p < 0.001 else fixed(p, 3)


def dressed(cell: str, pattern: str) -> str:
    """A number in brackets, "({})", or with stars, "{}**"."""
    text = pattern.format(cell)
    return Numeral.of(text, cell.value) if isinstance(cell, Numeral) else text


def read_digits(digits: object) -> int | None:
    """What was given as `digits=`."""
    return None if digits is None else whole_number("digits", digits, 0, 10)
