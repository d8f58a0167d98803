"""A text file whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from itertools import groupby, islice, zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from econkit.data.cells import Row, is_number, plain_mark
from econkit.errors import EconkitError

GAPS = ["", ".", "NA"]  # the marks for a missing number that pandas is left to read


def decode(data: bytes) -> str:
    """Text from UTF-8, from UTF-16 with its byte-order mark, or from Western Windows."""
    from bs4 import UnicodeDammit  # slow to import, and most programs read no file

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


class TextFile:
    """It can be split row by row, which is safe, or parsed by pandas, which is quick."""

    def __init__(self, file: Path, data: bytes) -> None:
        self.text = data if data and data.isascii() else decode(data or b"\n").encode()  # UTF-8
        if b"\0" in self.text or re.match(rb"\s*<[!?a-z]|%PDF", self.text):
            raise ValueError("it is not plain text")
        self.source = file if self.text == data else BytesIO(self.text)  # a file reads faster
        self.separator = _separator(self.text[:30_000])
        ends = sum(int(np.count_nonzero(piece == ord("\n"))) for piece in self._pieces())
        self.lines = (ends - self.text.endswith(b"\n") or self.text.count(b"\r")) + 1

    def rows(self, keep_spaces: bool) -> Iterator[Row]:
        return _split(self.text, self.separator, keep_spaces)

    def name_row_labels(self, head: list[Row]) -> None:
        """R's write.table gives its row labels no heading, so its names are one cell short."""
        if self.separator == " ":
            candidates = head
        else:
            candidates = head[:1] if re.match(rb'".*\n"|.*\n1\t', self.text) else []
        for n, row in enumerate(candidates, 1):
            below = head[n : n + 9]
            extra = {len(under) - len(row) for under in below if under and under[-1]}
            if extra == {1} and row and below[0] and not any(map(is_number, row)):
                row.insert(0, "")

    def commas_only_separate(self, words: list[str]) -> bool:
        """If so, the point in 1.234 is a decimal point. `words` are the first rows' cells."""
        if self.separator != "," or any("," in word and is_number(word) for word in words):
            return False
        return not (b'"' in self.text and re.search(rb'"(?<=,\d{3}")', self.text))  # "1,234"

    def parsed(self, head: list[Row], first: int, point: str) -> pd.DataFrame:
        """The rows from `first` on. Raises ValueError if the later ones are not like the `head`.

        Columns that begin with plain numbers are read as such. The others stay text for now.
        """
        columns = zip_longest(*head[first - 1 :], fillvalue="")
        # For each column: its decimal mark, "" for whole numbers, or None for anything else.
        marks = [plain_mark([c for c in cells if c not in GAPS], point) for cells in columns]
        decimal = point or ("," if "," in marks else ".")
        trusted = [decimal] if "" not in marks or self._may_hide_codes(point) else [decimal, ""]
        is_plain = [mark in trusted for mark in marks]
        texts = {j: object for j, plain in enumerate(is_plain) if not plain}
        names = list(range(len(marks)))
        table = pd.read_csv(
            self.source,
            sep=self.separator,
            decimal=decimal,
            header=first - 2,
            names=names,
            dtype=texts or None,
            na_values={j: [""] if j in texts else GAPS for j in names} if texts else GAPS,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=self._is_padded(),  # skipping spaces slows the parser
        )
        if len(names) > 100:
            table = table.copy()  # joins its blocks, for speed
        table.index = range(first, self.lines + 1)  # fails if a stray quote has joined lines
        is_as_seen = [kind.kind in "if" for kind in table.dtypes] == is_plain
        has_all_names = len(names) >= len(head[first - 2])
        has_empty_row = table[0].hasnans and table.isna().all(axis=1).any()
        whole = [j for j in names if is_plain[j] and not marks[j]]
        has_long_code = whole and table[whole].max(numeric_only=True).max() >= 1e15
        if not (is_as_seen and has_all_names) or has_empty_row or has_long_code:
            raise ValueError("the later rows are not like the first")
        return table

    def _is_padded(self) -> bool:
        """Whether a cell begins with a space."""
        for piece in self._pieces(overlap=1) if b" " in self.text else []:
            before, first = piece[:-1], piece[1:]
            starts_a_cell = (before == ord(self.separator)) | (before < ord(" "))  # or a new line
            if (starts_a_cell & (first == ord(" "))).any():
                return True
        return False

    def _may_hide_codes(self, point: str) -> bool:
        """Whether a column that begins with whole numbers could go on with 007, or with 1.000."""
        for piece in self._pieces(overlap=2):
            before, first, second = piece[:-2], piece[1:-1], piece[2:]
            # New lines, spaces and the quotation mark all come early in ASCII.
            starts_a_cell = (before == ord(self.separator)) | (before <= ord('"'))
            if (starts_a_cell & (first == ord("0")) & (second - ord("0") < 10)).any():
                return True
        return bool(not point and re.search(rb"[.,]\d{3}\b", self.text))

    def _pieces(self, overlap: int = 0) -> Iterator[np.ndarray]:
        """The bytes, in pieces that fit the processor's cache, where a search is much faster."""
        codes, size = np.frombuffer(self.text, np.uint8), 100_000
        return (codes[start : start + size + overlap] for start in range(0, len(codes), size))


def _split(text: bytes, separator: str, keep_spaces: bool = False) -> Iterator[Row]:
    lines, skip = TextIOWrapper(BytesIO(text), "utf-8"), separator == " " or not keep_spaces
    number = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=skip, strict=True):
            number += 1
            yield row
    except csv.Error as error:
        raise EconkitError(f"mend the quotation mark in row {number + 1} ({error}).") from None


def _separator(sample: bytes) -> str:
    """The one that gives the longest run of equally wide rows: a header and its data."""
    if b"," in sample and re.fullmatch(rb"[^,;\t|\n]*(\n[-\d.]*(,\d*)?\r?)++", sample):
        return ";"  # a single column with decimal commas
    runs = {mark: _longest_run(sample, mark) for mark in "\t;,|"}
    best = max(runs, key=lambda mark: len(runs[mark])) if any(runs.values()) else ","
    may_be_spaced = b" " in sample.lstrip().partition(b"\n")[0] or sample.startswith(b'"')
    spaced = _longest_run(sample, " ") if may_be_spaced else []
    if len(spaced) <= 2 * len(runs[best]) or not any(map(is_number, spaced[-1])):
        return best
    if all(is_number(" ".join(row)) for row in spaced[1:]):
        raise EconkitError("its spaces could part columns or thousands. Put commas between cells.")
    return " "


def _longest_run(sample: bytes, separator: str) -> list[Row]:
    if separator.encode() not in sample:
        return []
    rows: list[Row] = []
    with suppress(ValueError):  # the wrong separator makes quotation marks look wrong
        rows.extend(islice(filter(any, _split(sample, separator)), 200))
    runs = [list(run) for width, run in groupby(rows, len) if width > 1]
    return max(runs, key=len, default=[])
