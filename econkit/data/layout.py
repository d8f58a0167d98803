"""Which rows and columns are the table. Rows go by their number in the spreadsheet."""

import re
from itertools import groupby, takewhile
from statistics import median_low

import pandas as pd

from econkit.data.cells import MISSING, Row, is_number, spelling
from econkit.data.grid import Grid
from econkit.errors import EconkitError

# The rows that the ONS and Qualtrics put between the names and the observations.
ABOUT = re.compile(r"(?i)(CDID|PreUnit|Release date|Next release|Important notes)$|\{.ImportId")
# A footnote begins with a sign or its number, has a colon, or reads as a sentence.
FOOTNOTE = re.compile(r"^[-*†©#=_`]|^\W?\d\d?([.)\]]* |[A-Z][a-z]+ )\D|:( |$)|( [a-z]+\b.*){3}")
FLAG = re.compile(r"(?<=[\d:]) [a-z]{1,3}$")  # Eurostat writes 5.4 p for a provisional 5.4
# 2020, 2020 Q1, 2020-01, 2020 JAN or 2020M01.
PERIOD = re.compile(r"(18|19|20)\d\d(\W?Q\d|[- ]\w\w\w?|M?[01]\d)?")

Filled = dict[int, str]  # the cells of a row that are not empty, by column


def _filled(row: Row) -> Filled:
    return {j: text for j, cell in enumerate(row) if (text := spelling(cell).strip())}


def _has_values(row: Filled) -> bool:
    """Years and other periods do not count, since they may be the names of columns."""
    return any(is_number(cell) and not PERIOD.fullmatch(cell) for cell in row.values())


def _shape(cell: str) -> str:
    """1990Q1 has the shape of 2020Q4."""
    return re.sub(r"\d", "0", cell)


def _mostly_numbers(sample: list[Filled], width: int) -> list[int]:
    votes = {j: [is_number(row[j]) for row in sample if j in row] for j in range(width)}
    return [j for j in votes if 2 * sum(votes[j]) > len(votes[j])]


class Layout:
    """Finds the table, unless `rows` says where it is, and remarks on what it leaves out."""

    header: int  # the row of names
    numeric: list[int]  # the columns that hold mostly numbers
    table: pd.DataFrame

    def __init__(self, grid: Grid, rows: str | None, remarks: list[str]) -> None:
        self.remarks = remarks
        if rows is None:
            first = self._find_start(grid)
            self.names, self.table = grid.head[self.header - 1], grid.table(first)
        else:
            self.header, self.names, self.table = grid.chosen(rows)
        needs_checks = not (rows or grid.raw or self.table.empty)
        if needs_checks:
            titles = [n for n in range(1, first) if n != self.header and any(grid.head[n - 1])]
            self._mention(titles)
            self._mention(self._drop_notes())
            self._mention(self._drop_repeats())
        self._name_columns()
        if needs_checks:
            self._refuse_mixed_periods(self.table.iloc[:, 0].dropna())
        if grid.separator == " " and (short := self.table.iloc[:, -1].isna()).any():
            raise EconkitError(f"row {short.idxmax()} lacks a cell. Write NA where it belongs.")

    def doubt(self, problem: str, *spans: tuple[int, int]) -> EconkitError:
        """A refusal, which offers the `rows=` that would read these spans of observations."""
        rows = ",".join([str(self.header), *(f"{a}-{b}" for a, b in spans if a <= b)])
        advice = f'add rows="{rows}" to ek.read, for the row of names and the rows under it'
        return EconkitError(f"{problem}. Mend the file, or {advice}.")

    def _mention(self, left_out: list[int]) -> None:
        if left_out:
            rows = f"{len(left_out)} rows, starting with " if left_out[1:] else ""
            self.remarks.append(f"left out {rows}row {left_out[0]}")

    def _row(self, n: int) -> Filled:
        return _filled(self.table.loc[n].to_list()) or {0: ""}

    def _numbers_in(self, row: Filled) -> set[bool]:
        """Whether the columns of numbers hold numbers in this row (True), or words (False)."""
        cells = (FLAG.sub("", row.get(j, "")) for j in self.numeric)
        return {is_number(cell) for cell in cells if cell.lower() not in MISSING}

    def _find_start(self, grid: Grid) -> int:
        """Note the row of names and the columns of numbers. Give the first row of observations."""
        rows = {n: cells for n, row in enumerate(grid.head, 1) if (cells := _filled(row))}
        if not rows:
            raise EconkitError("it is empty.")
        # A lone cell is a title, unless it names the one column beside unnamed row labels.
        wide = {n: row for n, row in rows.items() if len(row) > 1 or list(row) == [1]} or rows
        self._find_names(wide)
        first = self.header + 1 if grid.raw else self._skip_description(rows, wide, grid.lines)
        names = rows[self.header]
        is_under_title = self.header > min(rows)
        may_be_data = is_under_title or False not in self._numbers_in(names)
        if all(map(is_number, grid.head[self.header - 1])) or (may_be_data and _has_values(names)):
            problem = "holds values. Unless they are names, put a row of names above it"
            raise self.doubt(f"row {self.header} {problem}", (self.header + 1, grid.lines))
        return first

    def _find_names(self, wide: dict[int, Filled]) -> None:
        """They are in the first row that reaches as far as most rows do, and is half as full."""
        reach = median_low(max(row) for row in wide.values())
        count = median_low(len(row) for row in wide.values())
        top = next(n for n, row in wide.items() if max(row) >= reach and 2 * len(row) >= count)
        below = [row for n, row in wide.items() if n > top]
        sample = below[:: -len(wide) // 5] or [wide[top]]  # about five rows, from the last upwards
        self.numeric = _mostly_numbers(sample, reach + 1)
        # If this row is like those below, the names are above it, though one of them is missing.
        above, pair = wide.get(top - 1, {}), (wide[top], sample[0])
        is_alike = all(PERIOD.fullmatch(row.get(j, "")) for j in self.numeric for row in pair)
        is_data = _has_values(wide[top]) or (is_alike and 2 * len(above) > count)
        self.header = top - 1 if above and is_data else top

    def _skip_description(self, rows: dict[int, Filled], wide: dict[int, Filled], end: int) -> int:
        """Give the row after any that describe the columns. Other words there are a doubt."""
        later = [n for n in rows if n > self.header]
        about = [n for n in later[:9] if ABOUT.match(rows[n].get(0, ""))]
        last = max(about, default=self.header)
        before_numbers = takewhile(lambda n: True not in self._numbers_in(rows[n]), later)
        wordy = max((n for n in before_numbers if self._numbers_in(rows[n])), default=0)
        if wordy <= last:
            return last + 1
        if wordy not in wide or all(n in rows for n in range(self.header, wordy)):
            raise self.doubt(f"row {wordy} has words above numbers", (wordy + 1, end))
        self.header = wordy  # what came before the empty row was a title
        return wordy + 1

    def _drop_notes(self) -> list[int]:
        """Notes are last rows with no numbers, from the first that cannot be an observation."""
        if not self.numeric and len(self.names) <= 1:
            return []  # a list of words has nothing to tell a note by
        index = self.table.index
        # What the observations' labels look like, in the first column that has any.
        key = min(self._row(index[0]))
        usual = [spelling(cell) for cell in self.table[key].iloc[: min(len(index) // 2, 50)]]
        shapes = {_shape(cell) for cell in usual}
        is_dated = all(shape.startswith("0") for shape in shapes)
        is_prose = any(FOOTNOTE.search(cell) for cell in usual)

        start = index[-1] + 1
        for above, n in zip(index[-2:-100:-1], index[::-1], strict=False):  # from the last row up
            (j, first), *others = self._row(n).items()
            has_data = others and (not self.numeric or any(is_number(c) for _, c in others))
            if has_data and not re.match(r"(Source|Note)s?\b.*:", first):
                break
            if is_number(first) or first.lower() in MISSING or _shape(first) in shapes:
                continue  # an observation with missing values, unless a note stands above it
            is_unbroken_above = above - index[0] == index.get_loc(above)
            is_apart = n > above + 1 and is_unbroken_above  # it follows the first empty row
            is_stray = not others and (j in self.numeric or (is_dated and j <= key))
            reads_as_note = j <= key and not is_prose and FOOTNOTE.search(first)
            if reads_as_note or (len(self.names) > 1 and (is_apart or is_stray)):
                start = n
        self.table = self.table.loc[: start - 1]
        if start <= index[-1]:  # the notes' empty cells made floats of whole numbers, such as years
            floats = self.table.select_dtypes(float)
            is_whole = ((floats % 1 == 0) & (floats.abs() < 1e15)).all()
            self.table = self.table.astype(dict.fromkeys(floats.columns[is_whole], int))
        return list(index[len(self.table) :])

    def _drop_repeats(self) -> list[int]:
        """Leave out repeats of the names. Names after a gap or a heading begin a second table."""
        table, heading = self.table, _filled(self.names)
        alike = table.index[table[min(heading)] == self.names[min(heading)]]
        repeats = [n for n in alike if self._row(n) == heading]
        for n in repeats + self._rows_of_words():
            above = (m for m in table.loc[: n - 1].index[::-1] if len(self._row(m)) > 1)
            if (last := next(above, n)) < n - 1:
                raise self.doubt(f"a second table begins at row {n}", (table.index[0], last))
        if repeats:
            self.table = table.drop(repeats)
        return repeats

    def _rows_of_words(self) -> list[int]:
        """Rows with only words in the columns of numbers. The outer two of those are searched."""
        outer = list({*self.numeric[:1], *self.numeric[-1:]})
        if not (mixed := [j for j in outer if self.table[j].dtype == object]):
            return []
        cells = self.table[mixed].drop_duplicates().astype(str)
        wordy = [n for j in mixed for n in cells.index[cells[j].str.match(" *[A-Za-z]")][:99]]
        return [n for n in wordy if self._numbers_in(self._row(n)) == {False}]

    def _name_columns(self) -> None:
        """Leave out notes beside the table too. A name that is taken gets a number."""
        given = {j: " ".join(name.split()) for j, name in _filled(self.names).items()}
        table, chosen = self.table, dict[str, int]()
        is_apart = False  # whether an empty column has come since the last one chosen
        for j in table.columns:
            if is_apart and FOOTNOTE.search(given.get(j, "")) and 2 * table[j].count() < len(table):
                self.remarks.append(f"left out column {j + 1}, a note")
            elif j in given or (not chosen and table[j].count()):
                name = wanted = given.get(j, "Unnamed")  # R and pandas give row labels no name
                if wanted in chosen:
                    name = _numbered(wanted, taken={*chosen, *given.values()})
                    self.remarks.append(f"column {j + 1} is renamed {name!r}")
                chosen[name], is_apart = j, False
            elif table[j].count():
                self._leave_out_nameless(j, is_apart)
            else:
                is_apart = bool(chosen)
        self.table = table[list(chosen.values())].set_axis(list(chosen), axis=1)
        if self.table.shape != table.shape:
            self.table = self.table.dropna(how="all")

    def _leave_out_nameless(self, j: int, is_apart: bool) -> None:
        """It takes two signs of a note, since a comma in a cell may have shifted its row."""
        cells = self.table[j].dropna()
        is_remark = 2 * len(cells) <= len(self.table) and not any(map(is_number, cells))
        has_empty_name = j < len(self.names)
        if sum([is_apart, is_remark, has_empty_name]) < 2:
            raise EconkitError(
                f"row {cells.index[0]} has {spelling(cells.iloc[0])!r} in column {j + 1}, "
                "which has no name. Name it, or put a cell that holds a comma in quotes."
            )
        self.remarks.append(f"left out column {j + 1}, which has no name")

    def _refuse_mixed_periods(self, labels: pd.Series) -> None:
        """Years above quarters, or either above months."""
        ends = [spelling(label) for label in (*labels.iloc[:1], *labels.iloc[-1:])]
        if not all(map(PERIOD.fullmatch, ends)) or len(set(map(len, ends))) < 2:
            return
        words = labels.map(spelling)
        periods = words[words.str.fullmatch(PERIOD)]
        # A year has four characters, and a quarter has a Q.
        frequency = {n: (len(period) > 4, "Q" in period) for n, period in periods.items()}
        runs = [list(run) for _, run in groupby(frequency, frequency.get)]
        if 1 < len(runs) <= 3 and len(periods) > 0.9 * len(labels):
            listed = " and ".join(f"{run[0]}-{run[-1]}" for run in runs)
            raise self.doubt(f"rows {listed} differ in frequency", (runs[-1][0], runs[-1][-1]))


def _numbered(name: str, taken: set[str]) -> str:
    return next(f"{name}_{k}" for k in range(2, len(taken) + 2) if f"{name}_{k}" not in taken)
