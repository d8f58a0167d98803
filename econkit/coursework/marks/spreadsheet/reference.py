"""The last cell of each row of the marking sheet: whose row it is, and what it held at first.

So a copy of the sheet shows by itself which of its cells were changed, however old it is and
however its rows were sorted.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from openpyxl.utils.escape import unescape

from econkit.coursework.marks.marking import fingerprint
from econkit.coursework.notebook import writable

NOTHING = "-"
# The columns that are only there to be read.
READ_ONLY = ("answer", "rubric", "feedback", "max", "name", "status", "reason")


@dataclass(frozen=True)
class Reference:
    """`typed` is the first mark or settlement. The last four are fingerprints of cells."""

    work: str
    seen: int
    question: str = ""
    answer: str = ""
    automatic: str = ""
    maximum: str = ""
    typed: str = ""
    comment: str = ""
    check: str = ""
    owner: str = ""
    read_only: str = ""

    def __str__(self) -> str:
        return " ".join(str(word) or NOTHING for word in vars(self).values())

    @classmethod
    def parse(cls, text: str) -> Self | None:
        words = ["" if word == NOTHING else word for word in text.split()]
        if len(words) != len(cls.__dataclass_fields__) or not words[1].isdecimal():
            return None
        return cls(words[0], int(words[1]), *words[2:])


def trace(text: str) -> str:
    """A short fingerprint, blind to the spaces and escapes that spreadsheets alter on saving."""
    letters = "".join(writable(unescape(text)).split())
    return fingerprint(letters)[:8] if letters else ""


def owner_trace(row: Mapping[str, str]) -> str:
    """A spreadsheet may strip the zeros from an ID. A file's ID is not part of its identity."""
    return trace(row["file"] if "file" in row else row["question"] + row["student_id"].lstrip("0"))


def read_only_trace(row: Mapping[str, str]) -> str:
    cells = [row.get(column, "") for column in READ_ONLY]
    return trace(" ".join([*cells, row["student_id"].lstrip("0")]))


def as_text(value: object) -> str:
    """A cell's value, with a number spelled the same way whichever program saved it."""
    if value is None:
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()
