"""One column of a student's data, read as numbers or as categories, and never as a guess."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from econkit.algebra import Array, Codes
from econkit.errors import EconkitError, did_you_mean, listing

Mask = NDArray[np.bool_]

# Text that was surely meant as a quantity: 12, 1,200, $5, 3,5%, 2020-01-31 or 31/01/2020.
QUANTITY = re.compile(
    r"[-+−(]?[$£€¥]?\s*-?\.?\d[\d\s,.']*([eE][-+]?\d+)?[%€)]?"
    r"|\d+([-/])\d+\2\d+([ T]\d.*)?"
)
# A number, or Eurostat's colon for none, with a flag: 12.3 p, 3.1 (e), 120 [b], 45* or ": c".
FLAGGED = re.compile(
    r"[-−]?\d[\d ,.]*(?:[.,]\d+ ?\(?[a-z]{1,3}\)?| \(?[bcdefimnprsuz]{1,2}\)?|(?<=\d\d)\*+)"
    r"|[-−]?\d[\d ,.]*\[[a-z]{1,3}\]|[-−]?\d+[.,]\d+ ?\*+|: [a-z@A-Z]{1,3}"
)
FLAG_ADVICE = (
    "What follows a number may be a flag, such as p for provisional. To keep the numbers alone, "
    "and make a cell with no digit missing, use data[{0!r}] = pd.to_numeric(data[{0!r}]"
    r'.str.replace(r"^\D*$| |[a-z*()\[\]]+$", "", regex=True)).'
)
WORD_ADVICE = (
    "If they all mean that there is no number, make them missing with "
    'data[{0!r}] = pd.to_numeric(data[{0!r}], errors="coerce"), after import pandas as pd.'
)
TRUTH = {"True": "1", "False": "0", "TRUE": "1", "FALSE": "0"}
BLANK = ["", "nan", "NaN", "<NA>"]  # the last three are what str() makes of a missing value
# What is typed for a term in Stata or linearmodels, and how a formula says it here.
FOREIGN = {"l.": "lag({})", "d.": "diff({})", "f.": "lag({}, -1)", "i.": "C({})", "c.": "{}"}
FOREIGN_EFFECTS = ("EntityEffects", "TimeEffects")
YEAR_HEADING = re.compile(r"(19|20)\d\d(\D.*)?")


def name_rows(labels: pd.Index) -> str:
    """'row 7' or 'rows 2 and 5', by the labels that the student sees beside the data."""
    return f"{'row' if len(labels) == 1 else 'rows'} {listing(labels, len(labels))}"


def label(value: object) -> str:
    """A cell as text, such that 1981, 1981.0 and ' 1981' are the same category."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return " ".join(str(value).split())


def in_formula(name: str) -> str:
    """A column's name as a formula needs it."""
    return name if name.isidentifier() else f"`{name}`"


def key_of(data: pd.DataFrame, name: str) -> Hashable:
    """How the data label a column that a formula names: perhaps as a number, or with spaces."""
    if name in data and data.columns.is_unique and data.columns.nlevels == 1:
        return name
    keys: list[Hashable] = [key for key in data if str(key).strip() == name.strip()]
    if len(keys) > 1:
        raise EconkitError(f"The data have several columns named {name!r}. Keep only one.")
    if not keys and name in data.index.names:
        raise EconkitError(f"{name!r} is the index of the data. Use data.reset_index().")
    if not keys:
        raise EconkitError(f"The data have no column {name!r}.{_advice(data, name)}")
    return keys[0]


def _advice(data: pd.DataFrame, name: str) -> str:
    if name.endswith(("²", "³")) and name[:-1] in data:
        return " Write a power as I(x**2)."
    if (ours := FOREIGN.get(name[:2].lower())) and name[2:] in data:
        return f" In a formula, write {ours.format(name[2:])}."
    if name in FOREIGN_EFFECTS:
        return " Name the columns of effects after a |, as in y ~ x | firm + year."
    if name.strip("`") in data:
        return " Backticks belong only in a formula, so leave them out here."
    headings = [str(key) for key in data if YEAR_HEADING.fullmatch(str(key).strip())]
    if len(headings) > 2 and not YEAR_HEADING.match(name):
        return did_you_mean(name, data.columns) + (
            f" The years run across the columns, from {headings[0]!r} to {headings[-1]!r}. A "
            "panel needs a row for each unit in each year: reshape it with data.melt, as "
            '"From a download to a dissertation" in the reference shows.'
        )
    return did_you_mean(name, data.columns) or (
        f" They have {listing(map(repr, data.columns), most=12)}."
        " A name with spaces or symbols goes between backticks, as in `my name`."
    )


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers or, where there are `labels`, each cell's position among those."""

    name: str
    index: pd.Index
    values: NDArray[Any]
    missing: Mask
    labels: list[str] | None = None
    declared_categorical: bool = False
    is_text: bool = False  # and not, say, dates or durations

    @classmethod
    def find(cls, data: pd.DataFrame, name: str) -> "Column":
        """The column of that name. A variable in the notebook is never a substitute."""
        return cls.read(data[key_of(data, name)], name)

    @classmethod
    def read(cls, series: pd.Series, name: str) -> "Column":
        """Read a Series of any dtype. Blank text counts as missing."""
        dtype = series.dtype
        if dtype.kind in "biuf" and isinstance(dtype, np.dtype):
            values = np.asarray(series.array)
            return cls(name, series.index, values, np.isnan(values))
        if dtype.kind in "biuf":
            values = series.to_numpy(getattr(dtype, "numpy_dtype", float), na_value=0)
            return cls(name, series.index, values, series.isna().to_numpy() | np.isnan(values))

        declared = isinstance(dtype, pd.CategoricalDtype)
        try:
            codes, cells = pd.factorize(series, sort=declared)
        except TypeError:
            raise EconkitError(f"The cells of {name!r} must be single numbers or words.") from None
        # Spellings such as "a" and "a " become one category.
        spellings = [None if text in BLANK else text for text in map(label, cells)]
        merged, labels = pd.factorize(np.array(spellings, object))
        codes = np.append(merged, -1)[codes]
        is_text = all(isinstance(cell, str) for cell in cells)
        return cls(name, series.index, codes, codes < 0, list(labels), declared, is_text)

    def take(self, keep: Mask, index: pd.Index) -> "Column":
        """Some of the rows, none of them missing, without the categories that they do not use."""
        if len(index) == len(keep):
            return self
        values, labels = self.values[keep], self.labels
        if labels is not None:
            values, used = pd.factorize(values, sort=True)
            labels = [labels[position] for position in used]
        return replace(self, index=index, values=values, missing=self.missing[keep], labels=labels)

    def moved(self, sources: Codes, name: str) -> "Column":
        """Each row takes the cell of another. Where its source is −1, it is missing."""
        missing = self.missing[sources] | (sources < 0)
        return replace(self, name=name, values=self.values[sources], missing=missing)

    def holds_categories(self) -> bool:
        """Whether a formula that names this column means dummies for it."""
        if self.labels is None or self.declared_categorical or not self.is_text:
            return self.declared_categorical
        if any(map(QUANTITY.fullmatch, self.labels)) or set(self.labels) <= set(TRUTH):
            return False
        if self.has_flags():
            return False
        units = {text.lstrip("0123456789.,") if text[0].isdigit() else None for text in self.labels}
        if len(units) == 1 and None not in units:  # 70 kg, 82 kg
            return False
        spellings: dict[str, str] = {}
        for text in self.labels:
            if (other := spellings.setdefault(text.casefold(), text)) != text:
                raise EconkitError(
                    f"{self.name!r} holds both {other!r} and {text!r}. Spell them alike or, if "
                    "they are different categories, put the column inside C()."
                )
        return True

    def has_flags(self) -> bool:
        """Whether some cell is a number with a flag after it, as statistical offices write them."""
        return any(map(FLAGGED.fullmatch, self.labels or []))

    def numbers(self) -> Array:
        """The cells as 64-bit floats, so that no small storage type can overflow."""
        numbers = np.asarray(self.values, dtype=float) if self.labels is None else self._parse()
        if np.isinf(numbers).any():
            rows = name_rows(self.index[np.isinf(numbers)])
            raise EconkitError(f"{self.name!r} is infinite in {rows}. Correct or drop those rows.")
        return numbers

    def categories(self) -> tuple[Codes, list[str]]:
        """The categories in order, and each cell's position among them."""
        if self.labels is None:
            codes, cells = pd.factorize(self.values, sort=True)
            return codes, [label(cell) for cell in cells]
        if self.declared_categorical:
            return self.values, self.labels
        numbers = pd.to_numeric(np.array(self.labels, object), errors="coerce")
        order = np.argsort(self.labels if np.isnan(numbers).any() else numbers, kind="stable")
        return np.argsort(order)[self.values], [self.labels[position] for position in order]

    def codes(self) -> Codes:
        """Number the distinct values from 0, in no particular order."""
        codes: Codes = pd.factorize(self.values)[0]
        return codes

    def _parse(self) -> Array:
        cells = np.array([TRUTH.get(text, text) for text in self.labels or []], object)
        wrong = np.isnan(pd.to_numeric(cells, errors="coerce").astype(float))
        if wrong.any():
            # Each value once, so that the repeats of one cannot hide another.
            rows = np.flatnonzero(wrong[self.values] & ~pd.Index(self.values).duplicated())
            examples = (f"{cells[self.values[row]]!r} in row {self.index[row]}" for row in rows)
            advice = "Write each as a plain number, or as NaN if missing; count dates in days."
            if self.has_flags():
                advice = FLAG_ADVICE.format(self.name)
            elif not wrong.all() and not re.search(r"\d", "".join(cells[wrong])):
                advice = WORD_ADVICE.format(self.name)  # it would wipe out a 1,200 or a $5 too
            raise EconkitError(
                f"{self.name!r} holds cells that are not numbers: {listing(examples, len(rows))}. "
                f"{advice} If it is a regressor, C() round it gives a dummy for each value."
            )
        numbers: Array = cells.astype(float)[self.values]
        return numbers


def complete_rows(columns: list[Column], index: pd.Index) -> Mask:
    """Which rows have a value in every column."""
    missing = np.zeros(len(index), bool)
    for column in columns:
        missing |= column.missing
    return ~missing
