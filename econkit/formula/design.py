"""Turn the terms of a formula into the columns of X, the same way for a fit and a prediction."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from econkit.algebra import Array, Codes
from econkit.errors import EconkitError, listing
from econkit.formula.columns import Column, Mask, in_formula, name_rows
from econkit.formula.expression import Variable, evaluate
from econkit.formula.parser import Factor, Term, columns_of, leaves_of

MOST_COLUMNS = 1_000
MOST_DUMMY_CELLS = 250_000_000  # 2 GB

# One column of X is a product of parts: a factor, and for a dummy the position of its category.
Part = tuple[Factor, int | None]
Absorbs = Callable[[frozenset[Factor]], bool]  # whether effects stand in for a product of factors


class Rows:
    """The complete rows of some data, and the value of any factor on them."""

    def __init__(self, columns: list[Column], keep: Mask, index: pd.Index) -> None:
        self.columns = {column.name: column.take(keep, index) for column in columns}
        self.index = index

    def numbers(self, factor: Factor) -> Array:
        def where(undefined: Any) -> str:
            return f"in {name_rows(self.index[np.broadcast_to(undefined, len(self.index))])}"

        values: Array = evaluate(factor.expression, self._value_of, where)
        return values if np.ndim(values) else np.full(len(self.index), values)

    def is_categorical(self, factor: Factor) -> bool:
        return factor.categorical or (
            isinstance(factor.expression, Variable)
            and self.columns[factor.expression.name].holds_categories()
        )

    def categories(self, factor: Factor) -> tuple[Codes, list[str]]:
        if isinstance(factor.expression, Variable):
            return self.columns[factor.expression.name].categories()
        return Column.read(pd.Series(self.numbers(factor)), factor.label).categories()

    def groups(self, factor: Factor) -> Codes:
        """Number the distinct values from 0, in order of appearance."""
        if isinstance(factor.expression, Variable):
            return self.columns[factor.expression.name].codes()
        codes: Codes = pd.factorize(self.numbers(factor))[0]
        return codes

    def require_known_categories(self, terms: tuple[Term, ...]) -> None:
        """A misspelt category in I(g == 'north') would be false in every row, and go unnoticed."""
        for leaf in leaves_of(terms):
            if leaf.category is not None and not self._value_of(leaf).any():
                known = listing(map(repr, self.columns[leaf.name].categories()[1]), most=20)
                raise EconkitError(
                    f"{leaf.name!r} is never {leaf.category!r} in the rows used. Use one of its "
                    f"categories: {known}."
                )

    def _value_of(self, leaf: Variable) -> Array:
        if leaf.category is None:
            return self.columns[leaf.name].numbers()
        codes, categories = self.columns[leaf.name].categories()
        return np.array([category == leaf.category for category in categories], float)[codes]


@dataclass(frozen=True, eq=False)
class Design:
    """The recipe for X: its columns, and the categories that the sample had, base first."""

    names: tuple[str, ...]
    columns: tuple[tuple[Part, ...], ...]
    categories: dict[Factor, list[str]]

    @classmethod
    def plan(cls, terms: tuple[Term, ...], rows: Rows, absorbs: Absorbs | None = None) -> "Design":
        """Decide the columns of X. Nothing large is built until their number has been checked."""
        factors = dict.fromkeys(factor for term in terms for factor in term)
        categories = {f: _categories(f, rows) for f in factors if rows.is_categorical(f)}

        blocks = []
        for term, dummies in _codings(terms, set(categories), absorbs):
            blocks.append([_parts(f, categories.get(f), dummies.get(f)) for f in term])
        _require_few_columns(sum(prod(map(len, block)) for block in blocks), categories, rows)

        columns = [column for block in blocks for column in product(*block)]
        names = tuple(":".join(name for name, _ in column) or "Intercept" for column in columns)
        if len(set(names)) < len(names):
            repeated = max(names, key=names.count)
            raise EconkitError(f"Two regressors would be called {repeated}. Rename that column.")
        return cls(names, tuple(tuple(part for _, part in c) for c in columns), categories)

    @classmethod
    def as_given(cls, names: tuple[str, ...]) -> "Design":
        """The recipe for an X whose columns are taken as they are."""
        return cls(names, tuple(((Factor(name, Variable(name)), None),) for name in names), {})

    @property
    def terms(self) -> tuple[Term, ...]:
        """The factors of each column of X."""
        return tuple(tuple(factor for factor, _ in parts) for parts in self.columns)

    @property
    def variables(self) -> list[str]:
        """The columns of the data that X is made from. A lag counts as a column of its own."""
        return columns_of(self.terms)

    def bases(self, name: str) -> list[tuple[str, str]]:
        """Each variable whose dummy is in this column of X, with its base category."""
        coded = [factor for factor in self.categories if f":{factor.label}[T." in f":{name}"]
        return [(listing(columns_of(((f,),))), self.categories[f][0]) for f in coded]

    def matrix(self, rows: Rows) -> Array:
        """X for these rows."""
        codes = {factor: self.codes(factor, rows) for factor in self.categories}
        X = np.empty((len(rows.index), len(self.columns)), order="F")
        for name, column, parts in zip(self.names, X.T, self.columns, strict=True):
            values = (rows.numbers(f) if at is None else codes[f] == at for f, at in parts)
            column[:] = next(values, 1.0)
            for value in values:
                with np.errstate(over="ignore"):
                    column *= value
                if np.isinf(column).any():
                    raise EconkitError(f"{name} is too large to hold. Use larger units.")
        return X

    def codes(self, factor: Factor, rows: Rows) -> Codes:
        """The position of each row's category among those of the sample."""
        known = {category: position for position, category in enumerate(self.categories[factor])}
        codes, found = rows.categories(factor)
        if unseen := [category for category in found if category not in known]:
            raise EconkitError(
                f"The fit never saw {listing(map(repr, unseen))} in {factor.label}. "
                f"Use one of its categories: {listing(map(repr, known), most=20)}."
            )
        return np.array([known[category] for category in found], np.intp)[codes]


def why_constant(name: str, value: str) -> str:
    return (
        f"{name} is constant: it is {value} in every row used. A regressor that does not vary has "
        "no effect to estimate (SLR.3, MLR.3). Leave it out."
    )


def _categories(factor: Factor, rows: Rows) -> list[str]:
    _, categories = rows.categories(factor)
    if len(categories) < 2:
        raise EconkitError(why_constant(factor.label, repr(categories[0])))
    if factor.base is not None and factor.base not in categories:
        known = listing(map(repr, categories), most=20)
        raise EconkitError(f"The base of {factor.label} must be one of its categories: {known}.")
    return sorted(categories, key=lambda category: category != factor.base)


def _codings(
    terms: tuple[Term, ...], categorical: set[Factor], absorbs: Absorbs | None
) -> Iterator[tuple[Term, dict[Factor, bool]]]:
    """Each block of columns, and whether each of its categorical factors keeps its base category.

    This avoids the dummy trap as R and statsmodels do. A full set of dummies spans the constant
    and all but the base: g = 1 + g⁻. So a:b is 1 + a⁻ + b⁻ + a⁻:b⁻. A term keeps the pieces that
    no earlier term or absorbed effect has, and joins them again where it can.
    """
    spanned: set[frozenset[Factor]] = set()
    for term in terms:
        groups = [factor for factor in term if factor in categorical]
        numeric = frozenset(term) - categorical
        pieces: list[dict[Factor, bool]] = []
        for subset in (s for size in range(len(groups) + 1) for s in combinations(groups, size)):
            part = numeric.union(subset)
            if part not in spanned and not (absorbs and len(part) < len(term) and absorbs(part)):
                spanned.add(part)
                pieces.append(dict.fromkeys(subset, False))
        for group in reversed(groups):
            for piece in list(pieces):
                if group not in piece and (partner := piece | {group: False}) in pieces:
                    pieces[pieces.index(partner)] = piece | {group: True}
                    pieces.remove(piece)
        for piece in pieces:
            yield tuple(f for f in term if f in numeric or f in piece), piece


def _parts(factor: Factor, categories: list[str] | None, full: object) -> list[tuple[str, Part]]:
    """A factor's columns, with their names. Only a `full` set of dummies has the base's."""
    if categories is None:
        return [(factor.label, (factor, None))]
    prefix, first = ("", 0) if full else ("T.", 1)
    positions = range(first, len(categories))
    return [(f"{factor.label}[{prefix}{categories[at]}]", (factor, at)) for at in positions]


def _require_few_columns(k: int, categories: dict[Factor, list[str]], rows: Rows) -> None:
    T = len(rows.index)
    if categories and (k > MOST_COLUMNS or T * k > MOST_DUMMY_CELLS or k >= T):
        widest = max(categories, key=lambda factor: len(categories[factor]))
        groups = ":".join(map(in_formula, columns_of(((widest,),))))
        raise EconkitError(
            f"{widest.label} has {len(categories[widest]):,} categories, and their dummies bring "
            f"the model to k = {k:,} coefficients for T = {T:,} rows. A regression needs more rows "
            f"than coefficients, and econkit allows {MOST_COLUMNS:,} coefficients and 2 GB. For "
            "fixed effects in ols or iv, absorb the column after a bar, as in "
            f"'y ~ x | {groups}'. Otherwise merge its categories."
        )
