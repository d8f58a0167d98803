"""Read a list of students as text: a plain table, or a platform's gradebook."""

import re
from dataclasses import dataclass
from pathlib import Path

from econkit.coursework.intake.platforms import PLATFORMS
from econkit.data import read_cells

# Headings in order of preference, in lower case and without spaces or punctuation.
ID_HEADINGS = ["studentid", "sisuserid", "idnumber", "studentnumber", "studentno", "sisloginid"]
ID_HEADINGS += ["username"]


def plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


@dataclass(frozen=True)
class Listing:
    """Every cell of the rows is as it was in the file."""

    headings: list[str]
    rows: list[list[str]]

    def place(self, heading: str) -> int | None:
        """Where the first column with this plain heading is."""
        return next((n for n, own in enumerate(self.headings) if plain(own) == heading), None)

    def has(self, *headings: str) -> bool:
        return all(self.place(heading) is not None for heading in headings)

    def column(self, heading: str) -> list[str]:
        """A column's cells, which are all empty if there is no such column."""
        place = self.place(heading)
        return ["" if place is None else row[place].strip() for row in self.rows]

    @property
    def platform(self) -> str:
        """The name of the platform whose own accounts the table has, or ""."""
        signs = {"|" if re.search(r"\|\d+$", own) else plain(own) for own in self.headings}
        fitting = (name for name, one in PLATFORMS.items() if any(map(signs.issuperset, one.signs)))
        return next(fitting, "")


def read_listing(path: Path) -> Listing:
    """The table starts at the first row with a heading for IDs, below any title."""
    grid = [row for row in read_cells(path) if any(cell.strip() for cell in row)] or [[]]
    known = {*ID_HEADINGS, "id", "identifier"}
    start = next((n for n, row in enumerate(grid) if not known.isdisjoint(map(plain, row))), 0)
    used = [n for n in range(len(grid[start])) if any(row[n].strip() for row in grid[start:])]
    headings, *rows = ([row[n] for n in used] for row in grid[start:])
    return Listing([h.strip() for h in headings], [row for row in rows if row != headings])
