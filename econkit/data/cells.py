"""What cells mean: numbers such as 1.234,5 or ($1,234.50), dates, periods, or text."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from econkit.errors import EconkitError

Row = list[Any]  # cells are text, except that a workbook's numbers are floats

MISSING = {"", ".", "..", ":", "na", "n/a", "n.a.", "#n/a", "nan", "null"}
SPELT_MISSING = {case(mark) for mark in MISSING for case in (str, str.upper, str.title)} | {"NaN"}
REGIONS = {"EMEA", "APAC", "APJ", "ANZ", "LATAM", "LAC", "MEA", "MENA", "EU", "ROW"}
# How a number is spelt under each decimal mark, with or without marks between the thousands.
NUMBER = {
    point: re.compile(
        rf"(?a)[-+]?(?=[{point}]?\d)(\d*|[1-9]\d{{0,2}}([{group} '’]\d\d\d?)*[{group} '’]\d{{3}})"
        rf"(?:[{point}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for point, group in (".,", ",.")
}
CODE = re.compile(r"\n(?:0\d+|\d{16,})\n")  # leading zeros, or more digits than a float holds
UNIT = re.compile(r" ?([$£€¥%]) ?")
PLAIN_SIGNS = str.maketrans("−–－．，０１２３４５６７８９", "---.,0123456789")
MONTHS = ["%Y-%m", "%YM%m", "%Y %b", "%b %Y", "%B %Y"]
DATES = ["%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%d %H:%M:%S", "%d.%m.%Y", "%d-%b-%Y"]
DATES += ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"]
DAY_FIRST = {"%d/%m/%Y": True, "%d-%m-%Y": True, "%m/%d/%Y": False, "%m-%d-%Y": False}


def spelling(cell: Any) -> str:
    """The cell as text: "" if it is missing, and 12 for a workbook's 12.0."""
    return cell if isinstance(cell, str) else "" if pd.isna(cell) else str(cell).removesuffix(".0")


def readings(cell: Any) -> dict[str, float]:
    """What the cell means under each decimal mark. 1.234 has two readings, and a word has none."""
    if not isinstance(cell, str):
        return dict.fromkeys(NUMBER, cell)
    bare = UNIT.sub("", " ".join(cell.translate(PLAIN_SIGNS).split()), count=1)
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", bare):  # as accountants write it
        bare = f"-{negative[1] or negative[2]}"
    digits = {m: re.sub(rf"[^-+\w{m}]", "", bare) for m in NUMBER if NUMBER[m].fullmatch(bare)}
    return {m: float(digits[m].replace(",", ".")) / (100 if "%" in cell else 1) for m in digits}


def is_number(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(NUMBER["."].fullmatch(cell) or readings(cell))


def plain_mark(cells: list[str], point: str = "") -> str | None:
    """For bare numbers, their decimal mark, or "" if they are whole. None for anything else."""
    text = _one_to_a_line(cells)
    mark = "," if "," in text else "."
    bare_numbers = rf"(?a)(\n-?\d++([{mark}]\d++)?+(e-?\d++)?+)++\n"
    if CODE.search(text) or not re.fullmatch(bare_numbers, text):
        return None
    # 1.234 alone could be a thousand, so the file or some other cell must settle it.
    is_settled = mark == point or mark not in text or any(len(readings(c)) == 1 for c in cells)
    return mark * (mark in text) if is_settled else None


def _one_to_a_line(cells: list[str]) -> str:
    """One search of this is far quicker than a search of each cell."""
    return "\n".join(["", *cells, ""])


def typed(column: pd.Series, hints: Row, dayfirst: bool | None, remarks: list[str]) -> pd.Series:
    """The column in its own type. `hints` are cells from elsewhere that may settle 1.234."""
    if column.iloc[:1000].is_unique:  # there is no time to save on repeats
        cells = column if _is_all_text(column) else column.dropna()
        return _converted(cells, hints, dayfirst, remarks).reindex(column.index)
    distinct = set(column.to_list())
    if len(distinct) < 1000 and all(map(_is_plain_word, distinct)):
        return column.astype(str)
    # Each distinct cell is looked at once, under the number of the first row that holds it.
    codes, firsts = pd.factorize(column.to_numpy())
    rows = column.index[np.diff(np.maximum.accumulate(codes), prepend=-1) > 0]
    cells = pd.Series(firsts, rows, dtype=object, name=column.name)
    values = _converted(cells, hints, dayfirst, remarks).reindex(rows)
    return pd.Series(values.array.take(codes, allow_fill=True), column.index)


def _is_plain_word(cell: Any) -> bool:
    """Text with no digits can be no number or date. This needs no tidying either."""
    is_word = isinstance(cell, str) and cell == cell.strip() and not re.search(r"\d", cell)
    return is_word and cell.lower() not in {*MISSING, "true", "false"}


def _converted(
    cells: pd.Series, hints: Row, dayfirst: bool | None, remarks: list[str]
) -> pd.Series:
    """As `typed`, but without the cells that stand for a missing value."""
    if _is_all_text(cells):
        tidy = list(map(str.strip, cells.to_list()))  # three times as fast as the other way
    else:
        tidy = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
    absent = SPELT_MISSING.intersection(tidy)
    if "NA" in absent and _are_places(set(tidy) - absent):
        absent.remove("NA")  # North America, or Namibia
    cells = pd.Series(np.fromiter(tidy, object), cells.index, object, cells.name, copy=False)
    if absent:
        cells = cells[~cells.isin(absent)]
    if (values := _numbers(cells, hints)) is None:
        values = _dates_or_text(cells, dayfirst)
        if "NA" in absent and values.dtype == "str":
            remarks.append(f"NA in {cells.name} is missing")
    return values


def _is_all_text(cells: pd.Series) -> bool:
    return bool(infer_dtype(cells, skipna=False) == "string")


def _are_places(cells: set[Any]) -> bool:
    are_codes = all(re.fullmatch("[A-Z]{2}", str(cell)) for cell in cells)
    return bool(cells & REGIONS or (cells and are_codes))


def _numbers(cells: pd.Series, hints: Row) -> pd.Series | None:
    """Numbers; or text if a few cells are words, so that a regression can name them."""
    if 2 * sum(map(is_number, cells.iloc[:50])) < min(len(cells), 50):
        return None
    words = [cell for cell in cells.to_list() if isinstance(cell, str)]
    mark = plain_mark(words) if words else ""
    if mark == ",":
        values = cells.str.replace(",", ".").fillna(cells).astype(float)
    elif mark is not None:
        values = cells.astype(float)
    elif _are_amounts(cells, words):
        values = _amounts(cells, hints)
    else:
        return None
    if values.dtype != float:
        return values.map(spelling).astype(str)
    is_whole = len(values) and (values.round() == values).all() and values.abs().max() < 1e15
    return values.astype(int) if is_whole and not mark else values


def _are_amounts(cells: pd.Series, words: list[str]) -> bool:
    """Not so for codes, for labels such as (1) and (2), or for pounds beside dollars."""
    text = _one_to_a_line(words)
    units = set(UNIT.findall(text))
    if CODE.search(text) or text.count("\n(") == len(cells) or len(units) > 1:
        return False
    bare = [cell for cell in cells if "%" not in str(cell)] if "%" in units else []
    return not any(abs(v) > 1 for cell in bare for v in readings(cell).values())  # 15 may be 15%


def _amounts(cells: pd.Series, hints: Row) -> pd.Series:
    """Each cell under the decimal mark that its column, or else the file, shows. Words stay."""
    found = {row: readings(cell) or {"": cell} for row, cell in cells.items()}
    doubtful = [row for row, meant in found.items() if len(set(meant.values())) > 1]
    marks = _marks_shown(found.values())
    if doubtful and len(marks) != 1:
        marks = _marks_shown(map(readings, hints))
        if len(marks) != 1:
            raise EconkitError(
                f"{cells[doubtful[0]]!r} in row {doubtful[0]} of {cells.name!r} could show "
                'decimals or thousands. Name the decimal mark: add decimal="." or "," to ek.read.'
            )
    mark = min(marks, default=".")
    return pd.Series({row: meant.get(mark, min(meant.values())) for row, meant in found.items()})


def _marks_shown(meanings: Iterable[dict[str, Any]]) -> set[str]:
    """The decimal marks that these readings show beyond doubt."""
    return {mark for meant in meanings if len(meant) == 1 for mark in meant} - {""}


def _dates_or_text(cells: pd.Series, dayfirst: bool | None) -> pd.Series:
    words = (cells if _is_all_text(cells) else cells.map(spelling)).astype(str)
    if all(word.lower() in ("true", "false") for word in words):
        return words.str.lower() == "true"
    if all(re.fullmatch(r"[12]\d{3}\W?[qQ][1-4]|[qQ][1-4]\W?[12]\d{3}", word) for word in words):
        years = words.str.replace(r"\W?[qQ]\d\W?", "", regex=True)
        return (years + words.str.extract(r"([qQ]\d)")[0]).astype("period[Q]")
    return words if _are_school_years(words) else _dates(words, dayfirst)


def _are_school_years(words: pd.Series) -> bool:
    """2010-11 beside 2011-12 is no month."""
    years = (re.fullmatch(r"\d\d(\d\d)-(\d\d)", word) for word in words)
    return len(words) > 1 and all(year and int(year[2]) == int(year[1]) + 1 for year in years)


def _dates(words: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Months or dates if one form fits every word, and otherwise the words."""
    first = words.iloc[0]
    if not re.search(r"\d{4}", first):  # 65 names no century
        return words
    forms = MONTHS + DATES + [form for form in DAY_FIRST if dayfirst in (None, DAY_FIRST[form])]
    forms = [form for form in forms if pd.notna(pd.to_datetime(first, "coerce", format=form))]
    tries = [pd.to_datetime(words, "coerce", format=form) for form in forms]
    if not (dates := [d.astype("datetime64[us]") for d in tries if d.notna().all()]):
        return words
    if (differs := dates[0] != dates[-1]).any():
        raise EconkitError(
            f"{words[differs].iloc[0]!r} in row {differs.idxmax()} of {words.name!r} could have "
            "the day or the month first. Say which: add dayfirst=True or False to ek.read."
        )
    return dates[0].dt.to_period("M") if forms[0] in MONTHS else dates[0]
