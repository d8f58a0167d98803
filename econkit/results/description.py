"""Summary statistics, and a table of balance between groups."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from math import floor, log10, nan

import numpy as np
import pandas as pd

from econkit.algebra import Array
from econkit.algebra.inference import welch_pvalue
from econkit.arguments import require_kind
from econkit.errors import EconkitError, listing
from econkit.formula.aggregates import aggregates_among
from econkit.formula.columns import Column
from econkit.formula.display import Wording
from econkit.formula.periods import could_be_years
from econkit.keywords import explains_keywords
from econkit.results.contents import Numeral, Row
from econkit.results.table import Table, dressed, fixed, on_scale, p_value, read_digits

MOST_CATEGORIES = 20
MOST_GROUPS = 10


@explains_keywords
def describe(
    data: pd.DataFrame,
    by: str | None = None,
    *,
    labels: Mapping[str, str] | None = None,
    digits: int | None = None,
    title: str | None = None,
) -> Table:
    """Summary statistics for each column: `ek.describe(wages[["wage", "educ"]])`.

    With `by`, the name of a column, it compares the means of that column's groups. A column of
    words has a row for each category, whose mean is its share. Each variable uses every row in
    which it has a value. `labels`, `digits` and `title` are as for `ek.compare`.
    """
    data = data.to_frame() if isinstance(data, pd.Series) else data
    require_kind(data, pd.DataFrame, "describe", "a DataFrame, as ek.load and ek.read give")
    require_kind(by, str | None, "by", 'the name of one column, such as "treated"')
    digits, names = read_digits(digits), [str(name).strip() for name in data.columns]
    wording = Wording(labels, names)
    groups = None if by is None else Column.find(data, by)

    variables, left_out = [], []
    for j, name in enumerate(names):
        if by is None or name != by.strip():
            found = list(_variables(Column.read(data.iloc[:, j], name)))
            variables += found
            left_out += [] if found else [wording.term(name)]
    if not variables:
        raise EconkitError("The data have no numbers or categories to describe.")
    shown = wording.terms([name for name, _ in variables])
    values = dict(zip(shown, (x for _, x in variables), strict=True))

    table = (
        _summary(values, digits) if groups is None else _balance(values, groups, wording, digits)
    )
    notes = list(table.notes)
    if any(name not in names for name, _ in variables):
        notes.append("The mean of a category is its share.")
    remarks = aggregates_among(data)
    if left_out:
        kinds = f"neither plain numbers nor at most {MOST_CATEGORIES} categories"
        remarks += (f"Left out, as {kinds}: {listing(left_out, most=20)}.",)
    title = table.title if title is None else str(title)
    return replace(table, title=title, notes=tuple(notes), remarks=remarks)


def _variables(column: Column) -> Iterator[tuple[str, Array]]:
    """The column as numbers, or as a dummy for each category, with NaN where it is missing."""
    present = ~column.missing
    known = column.take(present, column.index[present])

    def spread(values: Array) -> Array:
        full = np.full(len(present), nan)
        full[present] = values
        return full

    if not present.any():
        return
    if known.labels is None:
        yield column.name, spread(known.numbers())
        return
    if not known.declared_categorical:
        with suppress(EconkitError):  # unless the text is all numbers
            yield column.name, spread(known.numbers())
            return
        if known.has_flags():
            return
    codes, categories = known.categories()
    if len(categories) <= MOST_CATEGORIES and (known.is_text or known.declared_categorical):
        for at, category in enumerate(categories):
            yield f"{column.name}[T.{category}]", spread((codes == at).astype(float))


def _moments(x: Array) -> tuple[int, float, float]:
    """How many values there are, their mean, and their standard deviation with n − 1."""
    x = x[~np.isnan(x)]
    # Measured from one of them, equal values have a spread of exactly zero.
    return len(x), x.mean() if len(x) else nan, (x - x[0]).std(ddof=1) if len(x) > 1 else nan


def _printer(x: Array, digits: int | None) -> Callable[[float], str]:
    """Prints a statistic of x, to three digits of its standard deviation or to two decimals.

    Where the standard deviation is in the thousands, decimals would only widen the table.
    """
    sd, are_years = _moments(x)[2], could_be_years(x[~np.isnan(x)])
    usual = 0 if sd >= 1000 else max(2, 2 - floor(log10(sd) + 1e-9)) if sd > 0 else 2

    def printed(value: float) -> str:
        cell = on_scale(value, sd, usual if digits is None else digits)
        if are_years and isinstance(cell, Numeral):  # nobody writes the year 2,014
            return Numeral.of(cell.replace(",", ""), cell.value)
        return cell

    return printed


def _summary(values: dict[str, Array], digits: int | None) -> Table:
    rows = []
    for name, x in values.items():
        (n, mean, sd), x = _moments(x), x[~np.isnan(x)]
        numbers = (mean, sd, x.min(), float(np.median(x)), x.max())
        rows.append((name, fixed(n, 0), *map(_printer(x, digits), numbers)))
    header = ("", "Observations", "Mean", "Std. dev.", "Minimum", "Median", "Maximum")
    return Table("Summary statistics", header, (tuple(rows),), ())


def _balance(values: dict[str, Array], by: Column, wording: Wording, digits: int | None) -> Table:
    keep = ~by.missing
    codes, groups = by.take(keep, by.index[keep]).categories()
    if not 2 <= len(groups) <= MOST_GROUPS:
        raise EconkitError(
            f"by={by.name!r} must make from 2 to {MOST_GROUPS} groups, and it makes "
            f"{len(groups):,}. Give a column such as a dummy for treatment."
        )
    members, sizes = [codes == g for g in range(len(groups))], np.bincount(codes)
    two = len(groups) == 2  # only then is there one difference to show
    rows: list[Row] = []
    short = []
    for name, x in values.items():
        n, mean, sd = np.array([_moments(x[keep][member]) for member in members]).T
        printed = _printer(x[keep], digits)
        with np.errstate(all="ignore"):
            variance = sd**2 / n
            p = welch_pvalue(n, mean, variance)
        above = [*mean, *[mean[1] - mean[0]] * two]
        below = [*sd, *[np.sqrt(variance.sum())] * two]
        rows.append((name, *map(printed, above), p_value(p)))
        rows.append(("", *(dressed(printed(value), "({})") for value in below), ""))
        if (n < sizes).any():
            short.append(f"{name} ({listing((f'{count:,.0f}' for count in n), most=MOST_GROUPS)})")

    variable = wording.term(by.name)
    headings = [wording.term(f"{by.name}[T.{group}]") for group in groups]
    notes = ["Means, with standard deviations in brackets."]
    if two:
        notes.append("The difference is the second less the first, with its standard error.")
    notes.append(f"p is from Welch's {'t' if two else 'F'} test that the means are equal.")
    if short:
        notes.append(
            f"Missing values leave fewer observations of {listing(short, most=len(short))}."
        )
    if dropped := int(by.missing.sum()):
        notes.append(f"Rows left out because {variable} is missing: {dropped:,}.")
    header = ("", *headings, *["Difference"] * two, "p")
    counts = ("Observations", *(fixed(size, 0) for size in sizes), *[""] * (1 + two))
    return Table(f"Balance by {variable}", header, (tuple(rows), (counts,)), tuple(notes))
