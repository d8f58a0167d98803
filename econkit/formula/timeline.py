"""Which entity and period each row belongs to, as `entity=` and `time=` declare."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from econkit.algebra import Codes
from econkit.arguments import require_kind
from econkit.errors import EconkitError
from econkit.formula.columns import Column, Mask, complete_rows, key_of, name_rows
from econkit.formula.parser import Term, leaves_of
from econkit.formula.periods import Whole, count_periods

LONGEST_LAG = 10**9
HOW = 'Name the column of periods with time="year" and, in a panel, the units with entity="firm".'


@dataclass(frozen=True, eq=False)
class Timeline:
    """Every row of the data, in their own order.

    `clock` lays the entities end to end, further apart than any lag can reach. So the row n
    periods before another is the one whose clock reads n less, if there is such a row.
    """

    entity: Column | None = None
    time: Column | None = None
    clock: Whole | None = None  # −1 where the entity or the time is missing
    unit: str = ""

    @classmethod
    def read(cls, data: pd.DataFrame, entity: str | None, time: str | None) -> "Timeline":
        """From the names of columns, or of levels of the index."""
        who = None if entity is None else Column.read(cells_of(data, entity, "entity"), entity)
        if time is None:
            return cls(who)
        cells = cells_of(data, time, "time")
        when = Column.read(cells, time)
        known = complete_rows([who, when] if who else [when], data.index)
        clock, unit = np.full(len(data), -1), ""
        if known.any():
            codes, times = pd.factorize(cells[known])
            periods, unit = count_periods(times, time)
            entities = pd.factorize(who.values[known])[0] if who else np.zeros(1, np.intp)
            span = int(np.ptp(periods)) + LONGEST_LAG + 1
            if span * (int(entities.max()) + 1) > 2**62:
                raise EconkitError(f"The time {time!r} spans too many periods. Number them from 1.")
            clock[known] = entities * span + (periods - periods.min())[codes]
            _require_no_repeats(clock[known], data.index[known], entity, time)
        return cls(who, when, clock, unit)

    @property
    def columns(self) -> list[Column]:
        """A row that lacks one of these is dropped."""
        return [column for column in (self.entity, self.time) if column]

    def variables(self, data: pd.DataFrame, terms: tuple[Term, ...]) -> list[Column]:
        """The columns that some terms use, with each lag as a column of its own."""
        used = {leaf.name: leaf for leaf in leaves_of(terms)}
        columns = []
        for name, leaf in used.items():
            if leaf.lag_of is None:
                columns.append(Column.find(data, name))
            elif self.clock is None:
                raise EconkitError(f"lag() and diff() need to know each row's period. {HOW}")
            else:
                source, lag = leaf.lag_of
                columns.append(Column.find(data, source).moved(earlier(self.clock, lag), name))
        return columns

    def require_lags(self, terms: tuple[Term, ...]) -> None:
        """Refuse a lag that no row has, as with data for every fifth year."""
        for lag in {leaf.lag_of[1] for leaf in leaves_of(terms) if leaf.lag_of}:
            if self.clock is not None and (earlier(self.clock, lag) < 0).all():
                raise self._no_pairs(lag, "For every fifth year, say, write lag(x, 5).")

    def clock_of(self, keep: Mask, method: str) -> Whole:
        """The clock of the rows used, for a method that pairs neighbouring periods."""
        if self.clock is None:
            raise EconkitError(f"{method} needs to know each row's period here. {HOW}")
        if (earlier(self.clock[keep], 1) < 0).all():
            raise self._no_pairs(1, f"{method} needs such neighbours.")
        return self.clock[keep]

    def describe(self) -> list[str]:
        """A note for the table."""
        if self.time is None:
            return []
        within = f", within each {self.entity.name}" if self.entity else ""
        return [f"Time is {self.time.name}, counted in {self.unit}{within}."]

    def _no_pairs(self, lag: int, advice: str) -> EconkitError:
        return EconkitError(
            f"No two rows are {abs(lag)} {'period' if abs(lag) == 1 else 'periods'} apart. "
            f"{' '.join(self.describe())} {advice} "
            "For another length of period, number the periods 1, 2, 3 in a new column."
        )


def earlier(clock: Whole, lag: int) -> Codes:
    """The position of the row that is `lag` periods before each row, or −1 where there is none."""
    known = np.flatnonzero(clock >= 0)
    order = known[np.argsort(clock[known], kind="stable")]
    times = clock[order]
    at = np.searchsorted(times, times - lag).clip(max=len(times) - 1)
    found = np.full(len(clock), -1)
    found[order] = np.where(times[at] == times - lag, order[at], -1)
    return found


def cells_of(data: pd.DataFrame, name: str, role: str) -> pd.Series:
    require_kind(name, str, f"{role}=", "the name of a column")
    if name in data.index.names and name not in data:
        return pd.Series(data.index.get_level_values(name), data.index)
    return data[key_of(data, name)]


def _require_no_repeats(clock: Whole, labels: pd.Index, entity: str | None, time: str) -> None:
    times = np.sort(clock, kind="stable")
    if len(repeats := times[1:][times[1:] == times[:-1]]):
        advice = "In a panel, name the units with entity="
        if entity:
            advice = f"Keep one row for each, or give entity= a smaller unit than {entity}"
        raise EconkitError(
            f"The same {f'{entity} and ' if entity else ''}{time} can be found in "
            f"{name_rows(labels[clock == repeats[0]])}, so their order is not known. {advice}."
        )
