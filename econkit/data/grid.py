"""A text file or a sheet, as a grid of cells."""

import re
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from econkit.data.cells import Row
from econkit.data.delimited import TextFile
from econkit.data.sizes import check_size
from econkit.data.workbooks import WORKBOOK_STARTS, workbook_rows
from econkit.errors import EconkitError


class Grid:
    """Holds the first rows, which show where the table is. The others are read when asked for.

    A `raw` grid keeps each cell as it was typed. `point` is the decimal mark, if that is known.
    """

    def __init__(self, file: Path, sheet: str | None, raw: bool, decimal: str | None = None):
        self.raw, self.point = raw, decimal or ""
        self.text: TextFile | None = None
        data = file.read_bytes()
        if data.startswith(WORKBOOK_STARTS):
            rows = workbook_rows(data, sheet)
            self.rest, self.lines = iter(rows), len(rows)
        elif sheet:
            raise ValueError("only a workbook has sheets")
        else:
            self.text = TextFile(file, data)
            self.rest, self.lines = self.text.rows(keep_spaces=raw), self.text.lines
        self.separator = self.text.separator if self.text else ""
        self.head = self._first_rows()
        check_size(self.lines * max(map(len, self.head), default=0), "cells")

        words = [cell for row in self.head for cell in row if isinstance(cell, str)]
        if self.text:
            self.text.name_row_labels(self.head)
            if not self.point and self.text.commas_only_separate(words):
                self.point = "."
        self.hints = self._hints(words)

    def rows(self) -> list[Row]:
        """Every row, padded to one width."""
        self.head += self.rest
        check_size(len(self.head) * (width := max([0, *map(len, self.head)])), "cells")
        return [row + [""] * (width - len(row)) for row in self.head]

    def table(self, first: int) -> pd.DataFrame:
        """The rows from `first` on. Those of a text file with no surprises are parsed by pandas."""
        if self.text and not self.raw and self.separator != " ":
            with suppress(ValueError):
                return self.text.parsed(self.head, first, self.point)
        return self._cells().loc[first:]

    def chosen(self, rows: str) -> tuple[int, Row, pd.DataFrame]:
        """The number of the first of these rows, its cells, and the table of the others."""
        table, spans = self._cells(), re.findall(r"(\d+)(?:-(\d+))?", str(rows))
        wanted = [n for a, b in spans for n in table.loc[int(a) : int(b or a)].index]
        if not wanted or not re.fullmatch(r"[\d, -]*\d", str(rows)):
            raise EconkitError(f'rows must be row numbers in it, as in "1,3-50", not {rows!r}.')
        return wanted[0], self.head[wanted[0] - 1], table.loc[sorted({*wanted} - {wanted[0]})]

    def _first_rows(self) -> list[Row]:
        """Twenty rows; more if they hold little, since a narrow table may have a long preamble."""
        head = list(islice(self.rest, 20))
        while sum(map(bool, chain(*head))) < 900 and len(head) < min(self.lines, 300):
            head += list(islice(self.rest, 20)) or [[]]
        return head

    def _hints(self, words: list[str]) -> Row:
        """Cells that may show the decimal mark. A section such as 1.1 shows nothing."""
        if self.point:
            return [f"0{self.point}5"]
        no_hint = re.compile(r"[^.]*" if self.separator == "," else r"[1-9]\d?\.\d\d?")
        return [word for word in words if not no_hint.fullmatch(word)]

    def _cells(self) -> pd.DataFrame:
        """Every row that is not empty, under its number in the spreadsheet."""
        table = pd.DataFrame(self.rows(), range(1, len(self.head) + 1), dtype=object)
        return table.mask(table.isin(["", " "])).dropna(how="all")
