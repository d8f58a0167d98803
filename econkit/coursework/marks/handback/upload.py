"""A platform's gradebook file: our column in it, and the upload that is made from it.

Canvas's gradebook heads each assignment "Title (id)", and has a row of points possible. Moodle's
grading worksheet has the columns Grade and Maximum grade. Moodle's gradebook heads each assignment
"Assignment: Title (Real)", and does not say what it is out of. Blackboard's heads it
"Title [Total Pts: 40 Score] |id".
"""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from io import StringIO
from pathlib import Path

from econkit.coursework.intake.listing import Listing, plain
from econkit.coursework.intake.platforms import PLATFORMS
from econkit.coursework.marks.results import Results
from econkit.coursework.marks.spreadsheet.copies import WORKBOOKS
from econkit.data import decode
from econkit.errors import EconkitError


def _assignment(table: Listing, column: int) -> dict[str, str]:
    """What a heading says of its assignment. It is empty if the column is not an assignment's."""
    heading = table.headings[column]
    found = re.fullmatch(PLATFORMS[table.platform].assignment, heading, re.IGNORECASE)
    return found.groupdict("") | {"title": found["title"] or heading} if found else {}


def find_column(table: Listing, results: Results, chosen: str | None) -> int:
    headings = dict(enumerate(table.headings))
    titles = {p: plain(about["title"]) for p in headings if (about := _assignment(table, p))}
    if chosen:
        fitting = [p for p, own in headings.items() if plain(chosen) in (plain(own), titles.get(p))]
    else:
        ours = {results.name, results.title, results.title.partition(":")[0], "grade"}
        fitting = [place for place, title in titles.items() if title in map(plain, ours)]
    if table.platform:  # any other column of a platform's file is about the student
        fitting = [place for place in fitting if place in titles]
    if len(fitting) != 1:
        raise EconkitError(
            "Say which column takes the marks, with --column. "
            f"The file has: {', '.join(repr(headings[place]) for place in titles or headings)}."
        )
    return fitting[0]


def stated_maximum(table: Listing, column: int) -> str:
    if table.has("scale", "identifier"):
        raise EconkitError("Moodle grades this assignment on a scale. Set its grade type to Point.")
    about = _assignment(table, column)
    if about.get("display", "").casefold() not in ("", "score"):
        raise EconkitError(
            f"Blackboard shows {about['title']!r} as {about['display']}, and would read the marks "
            "in that way. Set the column's display to Score, and download the file again."
        )
    if about.get("maximum"):
        return about["maximum"]
    if table.has("maximumgrade"):
        return next(filter(None, table.column("maximumgrade")), "")
    possible = (row for row in table.rows if "pointspossible" in map(plain, row))
    return next((row[column].strip() for row in possible), "")


def scale_factor(stated: str, ours: float, column: str, scale: bool) -> float:
    if not stated and not scale:
        return 1
    theirs = platform_number(stated)
    if theirs is None:
        raise EconkitError(
            f"The file gives {stated!r} as the maximum of {column!r}, which is not a number. "
            "Check the column, or download the file again."
        )
    if abs(theirs - ours) > 0.005 and not scale:
        raise EconkitError(
            f"{column!r} is out of {theirs:g}, and the problem set is out of {ours:g}. "
            "Change it on the platform and download the file again, or add --scale."
        )
    return theirs / ours if ours else 1


def platform_number(text: str) -> float | None:
    """The platforms give at most two decimals that count, and may separate thousands."""
    number = re.fullmatch(r"(\d[\d., ]*?)(?:[.,](\d\d?|\d\d000|0+))?", text)
    return float(re.sub(r"\D", "", number[1]) + "." + (number[2] or "0")) if number else None


def decimal_mark(table: Listing, column: int) -> str:
    """The one that the column's own numbers have. A comma before three digits parts thousands."""
    numbers = [stated_maximum(table, column), *(row[column].strip() for row in table.rows)]
    return "," if any(re.search(r"\d,(\d\d?|\d{5})$", number) for number in numbers) else "."


def upload(original: Path, table: Listing, column: int, marks: Mapping[int, str]) -> bytes:
    """The file to upload, with `marks` by row.

    Canvas and Blackboard take every cell of an upload as today's mark, so they get only our column
    and the rows that we fill. Moodle's worksheet dates each row, and old ones are passed over.
    """
    platform, places = PLATFORMS[table.platform], list(range(len(table.headings)))
    if kept := platform.student_headings:
        places = [p for p in places if plain(table.headings[p]) in kept] + [column]
    lines = [table.headings]
    users = table.column(platform.user_heading)
    for number, row in enumerate(table.rows):
        if number in marks:
            lines.append([*row[:column], marks[number], *row[column + 1 :]])
        elif platform.uploads_every_row and re.search(platform.user, users[number]):
            lines.append(row)
    content = b"" if original.suffix.lower() in WORKBOOKS else original.read_bytes()
    # Some versions of Canvas read decimal commas only beside semicolons, so the separator stays.
    saved = decode(content).splitlines() if content else []
    heading = next((line for line in saved if table.headings[column] in line), "")
    text = StringIO()
    has_semicolons = platform.takes_semicolons and heading.count(";") > heading.count(",")
    writer = csv.writer(
        text,
        delimiter=";" if has_semicolons else ",",
        quoting=csv.QUOTE_ALL if platform.quotes_every_cell else csv.QUOTE_MINIMAL,
    )
    writer.writerows([line[place] for place in places] for line in lines)
    return text.getvalue().encode("utf-8-sig" if content.startswith(BOM_UTF8) else "utf-8")
