"""The one reader of people's files: a student's data, a roster, a gradebook."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from os import PathLike
from pathlib import Path
from warnings import catch_warnings

import pandas as pd

from econkit.data.cells import spelling, typed
from econkit.data.grid import Grid
from econkit.data.layout import Layout
from econkit.data.sizes import check_size
from econkit.data.stata import stata_frame
from econkit.data.summaries import summary_rows
from econkit.errors import EconkitError, MissingFile, did_you_mean
from econkit.keywords import explains_keywords


@explains_keywords
def read(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    rows: str | None = None,
    text: bool = False,
    labels: bool = True,
    decimal: str | None = None,
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """Open the table in a csv, txt, Excel, ods or Stata file, and say what was left out.

    sheet, rows: which sheet; and which rows, beginning with the row of names, as in "1,3-50".
    text: keep every cell as the text it is, with "" for an empty one.
    labels: False for the numbers of a Stata file in place of their labels.
    decimal ("." or ","), dayfirst: what 1.234 and 01/02/2024 mean, if the file leaves a doubt.
    """
    if decimal not in (None, ".", ",") or not {text, labels, dayfirst or False} <= {True, False}:
        raise EconkitError('decimal must be "." or ","; text, labels and dayfirst True or False.')
    remarks: list[str] = []
    with _opened(path) as file:
        if file.suffix.lower() == ".dta" and not (sheet or rows):
            table = stata_frame(file, labels, remarks)
        else:
            grid = Grid(file, sheet, text, decimal)
            layout = Layout(grid, rows, remarks)
            table = layout.table
            if not text:
                for name in table.columns[table.dtypes == "object"]:
                    table[name] = typed(table[name], grid.hints, dayfirst, remarks)
                totals = summary_rows(table, [] if rows else remarks)
                remarks += [f"kept row {n}, which looks like a total or an average" for n in totals]
                if not (rows or table.empty):
                    _refuse_doubts(table, layout, totals)
    if remarks:
        print(f"{file.name}: {'; '.join(remarks[:4])}{'; ...' if remarks[4:] else '.'}")
    table = table.astype(object).map(spelling).astype(str) if text else table
    return table.reset_index(drop=True)


def _refuse_doubts(table: pd.DataFrame, layout: Layout, totals: list[int]) -> None:
    """Totals, and labels written only where they change, at once: `rows=` silences both."""
    listed = " or ".join(map(str, totals[:9])) + (" or a later one" if totals[9:] else "")
    found = [f"row {listed} is a total or an average of others (look for more)"] * bool(totals)
    labels = (key := table.iloc[:, 0].drop(totals)).dropna()
    if len(key) >= 2 * len(labels) > 2 and key.index[0] == labels.index[0] and labels.is_unique:
        fill = f"once read, fill them with data[{key.name!r}] = data[{key.name!r}].ffill()"
        found += [f"row {key.isna().idxmax()} and most others begin empty, as if merged ({fill})"]
    if found:
        edges = [table.index[0] - 1, *totals, table.index[-1] + 1]
        raise layout.doubt(", and ".join(found), *((a + 1, b - 1) for a, b in pairwise(edges)))


def read_cells(path: str | PathLike[str], sheet: str | None = None) -> list[list[str]]:
    """Every cell as text, titles and empty rows included. Rows are padded to one width."""
    with _opened(path) as file:
        if file.suffix.lower() == ".dta":
            table = stata_frame(file, labels=True, remarks=[]).astype(object).map(spelling)
            return [list(table), *table.to_numpy().tolist()]
        return [[*map(spelling, row)] for row in Grid(file, sheet, raw=True).rows()]


@contextmanager
def _opened(path: str | PathLike[str]) -> Iterator[Path]:
    """Check the file. Whatever then goes wrong is told with its name."""
    if not isinstance(path, str | PathLike) or re.match("https?://", str(path)):
        raise EconkitError('Give the name of a saved file in quotes, as in ek.read("survey.csv").')
    try:
        if not (file := Path(path).expanduser()).is_file():
            hint = did_you_mean(file.name, (other.name for other in file.parent.glob("*")))
            raise MissingFile(f"there is no such file in {file.parent.resolve()}.{hint}")
        check_size(file.stat().st_size / 1e6, "MB")
        with catch_warnings(action="ignore"):  # of empty columns, say, which do no harm
            yield file
    except EconkitError as error:
        kind = MissingFile if isinstance(error, MissingFile) else EconkitError
        raise kind(f"Cannot read {path}: {error}") from None
    except Exception as error:  # each library has its own errors for a damaged file
        raise EconkitError(
            f"Cannot read {path}: it is locked, damaged, has a password, or is not really a csv, "
            f"Excel, ods or Stata file ({error}). Save it again as one of these, and close it."
        ) from error
