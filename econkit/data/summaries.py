"""Find the rows that are totals, subtotals or averages of others.

Such a row is known by its numbers: it matches a statistic of the other rows, and the chance of that
by luck (see `coincidence.py`) is below a limit. A label such as Total only raises the limit, since
it may be in any language, be missing, or be the name of a firm.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from econkit.algebra import Array
from econkit.data.cells import spelling
from econkit.data.coincidence import Yardstick

LABEL = re.compile(r"(?i)((grand )?total|sum|mean|average|median)\b")
HINT = re.compile(r"(?i)\b((sub)?totals?|sum|mean|average|avg|median|sd|st\.?d(ev)?|min|max)\b")

# The limits on the chance, for a row that...
NAMED = 2  # begins with a LABEL, so that any match will do
HINTED = 1e-2  # has a HINT in its first three cells
BLANK = 3e-3  # begins with an empty cell
ORDINARY = 1e-4  # looks like the others

SAMPLE = 40  # rows, which show what ordinary cells look like


class Suspect(NamedTuple):
    """Some rows, by position, with their chance as a multiple of its limit. Below 1 is proof."""

    rows: list[int]
    doubt: float


def summary_rows(table: pd.DataFrame, remarks: list[str]) -> list[int]:
    """The labels of the rows that summarise others. A doubtful last row gets only a remark."""
    values = table.select_dtypes("number").to_numpy(float)
    if len(values) < 3 or not values.size:
        return []
    # A wide table is first tried on some of its columns, and in full only if any of those match.
    some = _some_columns(values)
    suspects = list(_suspects(table, some))
    if some is not values and min(suspect.doubt for suspect in suspects) < 1e25:
        suspects = list(_suspects(table, values))

    proven = [suspect.rows for suspect in suspects if suspect.doubt < 1]
    if found := proven[0] if proven else _subtotals(table, values):
        rows = list(table.index[found])
        return sorted(rows + summary_rows(table.drop(rows), remarks))  # one may hide another
    last_row = suspects[0]
    if last_row.doubt < 200:  # one or two short numbers cannot prove it
        remarks.append(f"kept row {table.index[-1]}, which could be an average of the others")
    return []


def _some_columns(values: Array) -> Array:
    """Those with the first fifty numbers of each row near an end, and the last column."""
    known = np.isfinite(np.vstack([values[:2], values[-10:]]))
    wanted = np.asarray((known & (known.cumsum(1) <= 50)).any(0))
    wanted[:50] = wanted[-1] = True
    return values if wanted.all() else values[:, wanted]


def _suspects(table: pd.DataFrame, values: Array) -> Iterator[Suspect]:
    """Where a summary of the whole table may stand, each compared with all the other rows.

    That is in the last row or the last few, the first or the first two, or, for a total that was
    sorted in among the rest, the row with the largest number in the last column.
    """
    T = len(values)
    endings = [list(range(start, T)) for start in range(T - 1, max(T - 10, T // 2), -1)]
    largest = int(np.where(np.isfinite(values[:, -1]), values[:, -1], 0).argmax())
    limit_of = _limits(table, [*endings[-1], 0, 1, largest])
    yardstick = Yardstick(values[np.random.default_rng(0).choice(T, min(T, SAMPLE), False)])
    known = np.isfinite(values)
    sums, counts = values.sum(0, where=known), known.sum(0)

    for at in [*endings, [0], [0, 1], [largest]]:
        rows, limits = values[at], np.array([limit_of[row] for row in at])
        total, count = sums - np.nansum(rows, 0), counts - known[at].sum(0)
        # A named total may take in rows that are not listed, so any number this large matches.
        is_wider = (limits[:, None] == NAMED) & (rows > 0.9 * abs(total)) & (count > 3)
        totals = [np.where(is_wider, rows, total), total / 2]  # subtotals would double the sum
        averages = [total / count]

        # The other statistics are slow to find, so they wait for some sign.
        is_at_an_end = at in ([0], [T - 1])
        if limits[0] > ORDINARY or (
            is_at_an_end and yardstick.may_be_median(rows[0], values, counts)
        ):
            others = np.delete(values, at, 0)
            averages += [np.nanmedian(others, 0), np.nanstd(others, 0, ddof=1)]
            if limits[0] == HINTED:
                averages += [np.nanmin(others, 0), np.nanmax(others, 0)]

        # One proven row is enough, but each row is one more try for luck.
        chances = yardstick.chance(rows, totals, averages, count)
        yield Suspect(at, (chances / limits).min() * len(at))


def _subtotals(table: pd.DataFrame, values: Array) -> list[int]:
    """Rows that summarise groups: read downwards if they stand below them, or else upwards."""
    downwards = np.arange(len(values))
    limit_of = _limits(table, [0, len(values) - 1])
    for order in downwards, downwards[::-1]:
        has_grand_total = limit_of[order[0]] == NAMED
        rows, chance = _ends_of_groups(values[:, :20], order[1:] if has_grand_total else order)
        # They could be anywhere, so the limit is a hundred times as strict.
        if rows and 100 * chance < _limits(table, rows[:1])[rows[0]]:
            return rows
    return []


def _ends_of_groups(values: Array, order: np.ndarray) -> tuple[list[int], float]:
    """Rows that each sum or average those since the one before, and the chance of them all."""
    found, chance, reach = list[int](), 1.0, 1000
    while len(ahead := values[order[:reach]]) > 1:
        # Compare each row with the running total and the running mean of those before it.
        total, count = np.nancumsum(ahead[:-1], 0), np.isfinite(ahead[:-1]).cumsum(0)
        chances = Yardstick(ahead[:SAMPLE]).chance(ahead[1:], [total], [total / count], count)
        chances *= np.arange(1, len(ahead))  # the longer we look, the likelier is a coincidence
        if chances.min() < 0.1:
            size, chance = int(chances.argmin()) + 1, chance * chances.min()
        elif found and np.nanmax(abs(ahead[1] - ahead[0])) == 0:  # a group of one, and its copy
            size = 1
        else:
            break
        found.append(order[size])
        order, reach = order[size + 1 :], max(200, 20 * (size - 1))
    covers_the_table = len(order) <= len(values) / 2  # as real groups would
    return found, chance if covers_the_table else 1000 * chance


def _limits(table: pd.DataFrame, rows: list[int]) -> dict[int, float]:
    """The limit for each of these rows, from its first three cells."""
    others = range(2, len(table), len(table) // 20 + 1)
    cells = table.take([*rows, *others]).iloc[:, :3].to_numpy(object)
    usual = [spelling(cell) for cell in cells[len(rows) :, 0]]

    def limit(labels: np.ndarray) -> float:
        first = spelling(labels[0])
        is_rare = usual.count(first) < 2  # unlike Average beside Good and Poor
        if is_rare and LABEL.match(first):
            return NAMED
        if HINT.search(" ".join(map(str, labels))):
            return HINTED
        return BLANK if is_rare and not first else ORDINARY

    return dict(zip(rows, map(limit, cells[: len(rows)]), strict=True))
