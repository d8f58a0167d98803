"""What a table holds, in a form that each of the writers can lay out."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

Row = tuple[str, ...]

# What no file format can hold, or would reorder the text beside it.
UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
EMS = {".": 0.25, ",": 0.25, "(": 0.33, ")": 0.33, "-": 0.56, "<": 0.56}  # a digit has 0.5
EMS |= dict.fromkeys("mwMW%&+=×−", 0.85) | dict.fromkeys("ijl ", 0.33)


class Numeral(str):
    """A number as it is printed, which remembers its value. Every other cell is only text."""

    value: float

    @classmethod
    def of(cls, text: str, value: float) -> "Numeral":
        number = cls(text)
        number.value = float(value)
        return number

    def halves(self) -> tuple[str, str]:
        """What comes before the decimal point, and the rest."""
        at = len(self) - len(self.lstrip("(<-,0123456789"))
        return self[:at], self[at:]


@dataclass(frozen=True, repr=False)
class Cells:
    """A title, a header, blocks of rows with a rule between them, and notes."""

    title: str
    header: Row
    blocks: tuple[tuple[Row, ...], ...]
    notes: tuple[str, ...]
    remarks: tuple[str, ...] = ()  # for its maker: shown on the screen, and never saved
    name: str = ""  # that of the file it is saved in, by which an essay can refer to it

    def __post_init__(self) -> None:
        blocks = tuple(tuple(map(_printable, block)) for block in self.blocks if block)
        object.__setattr__(self, "title", _printable([self.title])[0])
        object.__setattr__(self, "header", _printable(self.header))
        object.__setattr__(self, "blocks", blocks)
        object.__setattr__(self, "notes", _printable(self.notes))
        object.__setattr__(self, "remarks", _printable(self.remarks))

    def widths(self, room: float, digits: float = 1, letters: float = 1.1) -> list[float]:
        """Each column's width in em. Words wrap as far as they must to fit; numbers never do.

        `digits` and `letters` say how much wider than `ems` the two may turn out.
        """
        rows = [(r[0], *[""] * len(r[1:])) if is_shared(r) else r for r in chain(*self.blocks)]
        least, most = [], []
        for column in zip(self.header, *rows, strict=True):
            halves = filter(None, in_line(column))
            aligned = sum(max(map(ems, half)) for half in zip(*halves, strict=True))
            numbers = digits * max([aligned, *(ems(c) for c in column if isinstance(c, Numeral))])
            texts = [cell for cell in column if not isinstance(cell, Numeral)]
            words = [word for text in texts for word in text.split()]
            least.append(max([numbers, *(letters * ems(word) for word in words)]))
            most.append(max([numbers, *(letters * ems(text) for text in texts)]))
        least[0] = max(least[0], min(most[0], 9))  # the names are the last to be squeezed
        spare, wanted = room - sum(least), sum(most) - sum(least)
        share = min(max(spare / wanted, 0), 1) if wanted else 1
        return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def is_shared(row: Row) -> bool:
    """Whether every column has the same long words, which a page then prints once across them."""
    _, *cells = row
    if len(cells) < 2 or len(set(cells)) > 1:
        return False
    return not isinstance(cells[0], Numeral) and ems(cells[0]) > 4


def entries(block: Sequence[Row]) -> list[list[Row]]:
    """The rows, each with those under it that have no name, as a standard error has none."""
    found: list[list[Row]] = []
    for row in block:
        if row[0] or not found:
            found.append([])
        found[-1].append(row)
    return found


def in_line(column: Row) -> list[tuple[str, str] | None]:
    """The halves of each number that lines up with the others. A count among decimals does not."""
    point = "." * any(isinstance(cell, Numeral) and "." in cell for cell in column)
    return [
        cell.halves() if isinstance(cell, Numeral) and point in cell else None for cell in column
    ]


def shifts(block: Sequence[Row]) -> Iterator[tuple[float, ...]]:
    """How far to the right of centre each cell must be, in em, to line up the decimal points."""

    def column(cells: Row) -> list[float]:
        sizes = [(ems(n[0]), ems(n[1])) if n else None for n in in_line(cells)]
        left, right = (max((size[i] for size in sizes if size), default=0) for i in (0, 1))
        return [((left - size[0]) - (right - size[1])) / 2 if size else 0 for size in sizes]

    return zip(*map(column, zip(*block, strict=True)), strict=True)


def ems(text: str) -> float:
    """Roughly how wide some text is in a book face."""
    return sum(
        1 if unicodedata.east_asian_width(c) in "WF" else EMS.get(c, 0.7 if c.isupper() else 0.5)
        for c in text
    )


def typeset(cell: str) -> str:
    """A number with a true minus sign; a name as it is."""
    return cell.replace("-", "−") if isinstance(cell, Numeral) else cell


def _printable(texts: Sequence[str]) -> Row:
    """Each text on one line, with any control character spelt out."""

    def spelt(match: re.Match[str]) -> str:
        return " " if match[0].isspace() else ascii(match[0])[1:-1]

    return tuple(t if isinstance(t, Numeral) else UNPRINTABLE.sub(spelt, t) for t in texts)
