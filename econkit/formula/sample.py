"""The numbers that an estimator uses: y, X and whatever follows their rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from econkit.algebra import Array
from econkit.algebra.networks import singletons
from econkit.arguments import require_kind
from econkit.errors import EconkitError, listing
from econkit.formula.columns import Column, in_formula
from econkit.formula.design import Design, Rows
from econkit.formula.effects import Effects
from econkit.formula.parser import Formula, Term, parse
from econkit.formula.selection import Selection, select
from econkit.formula.timeline import Timeline

# From pandas 3 on, a shallow copy is safe from later edits to the original, and costs nothing.
COPY_DEEPLY = int(pd.__version__.split(".")[0]) < 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample(Selection):
    """A regression's own copy of its complete rows."""

    outcome: str
    y: Array
    names: tuple[str, ...]
    X: Array
    design: Design | None = None  # None where X was given as a matrix
    effects: Effects | None = None  # absorbed: y and X are as in the data, and X has no constant

    def __post_init__(self) -> None:
        T, k = self.X.shape
        if (k := k + self.absorbed) >= T:
            dropped = f" ({self.dropped} more had missing values)" if self.dropped else ""
            dropped = f" ({self.why_dropped().rstrip('.')})" if self.left_out else dropped
            raise EconkitError(
                f"There are T = {T} rows{dropped} for k = {k} coefficients. A regression needs "
                "more rows than coefficients, T > k. Use more data or fewer regressors."
            )
        for array in (self.y, self.X, self.weights):
            if array is not None:
                array.setflags(write=False)

    def auxiliary(self, outcome: str, y: Array, names: tuple[str, ...], X: Array) -> "Sample":
        """Another regression on the same rows, with the same weights, clusters and effects."""
        return replace(self, outcome=outcome, y=y, names=names, X=X, design=None)

    def widened(self, names: tuple[str, ...], columns: Array) -> "Sample":
        """The same regression with some more regressors, which come last."""
        X = np.column_stack([self.X, columns])
        return self.auxiliary(self.outcome, self.y, self.names + names, X)

    def rows(self, terms: tuple[Term, ...]) -> Rows:
        """The variables of some terms, lags among them, on the rows used."""
        return Rows(self.timeline.variables(self.data, terms), self.keep, self.index)

    @property
    def absorbed(self) -> int:
        """How many coefficients the absorbed effects stand for."""
        return self.effects.count if self.effects else 0

    @property
    def within(self) -> "Sample":
        """ỹ and X̃: the sample with any effects taken out."""
        return self._within or self

    @cached_property
    def _within(self) -> "Sample | None":
        if self.effects is None:
            return None
        y = self.effects.outcome_within(self.outcome, self.y)
        return replace(
            self, y=y, X=self.effects.regressors_within(self.names, self.X), effects=None
        )

    @property
    def has_constant(self) -> bool:
        """Whether the model has a constant, in X or among its effects."""
        return self.effects is not None or self.constant is not None

    @cached_property
    def constant(self) -> int | None:
        """The position of the constant in X, if it has one."""
        ends = zip(self.X[0].tolist(), self.X[-1].tolist(), strict=True)
        for j, (first, last) in enumerate(ends):
            if first == last != 0 and not np.count_nonzero(self.X[:, j] != first):
                return j
        return None

    @property
    def slopes(self) -> list[int]:
        """The positions of the regressors other than the constant."""
        return [j for j in range(len(self.names)) if j != self.constant]

    def total_squares(self, x: Array) -> float:
        """Σw(x − x̄)², or Σwx² in a model with no constant."""
        if self.has_constant:
            x = x - x[0]  # exact, so that a large level costs no digits
            x -= np.average(x, weights=self.weights)
        return float(x @ (x if self.weights is None else self.weights * x))


def formula_sample(
    formula: str,
    data: Any,
    weights: Any = None,
    groups: Any = None,
    entity: str | None = None,
    time: str | None = None,
    absorb: bool = False,
    by_entity: bool = False,
) -> Sample:
    """The sample of a formula with no instruments.

    `groups` are the clusters, if there are any. `absorb` says that the estimator can take effects,
    and `by_entity` that it has a use for the entities even without a time.
    """
    model = parse(formula)
    if model.endogenous or model.instruments:
        raise EconkitError("This formula has instruments, in square brackets. Use ek.iv for it.")
    sides = [model.exogenous]
    return samples_of(model, sides, data, weights, groups, entity, time, absorb, by_entity)[0]


def series_sample(
    caller: str, series: str, data: Any, entity: str | None, time: str | None, groups: Any = None
) -> Sample:
    """The sample of one variable: a column's name, or an expression such as log(y)."""
    require_kind(series, str, caller, 'the outcome first, such as "y" or "log(y)"')
    require_kind(data, pd.DataFrame, caller, "a DataFrame, as ek.load and ek.read give")
    if series in data:
        series = in_formula(series)
    elif "~" in series:
        raise EconkitError(f'{caller} takes no regressors. Give the outcome alone, as in "y".')
    return formula_sample(f"{series} ~ 1", data, None, groups, entity, time, by_entity=True)


def samples_of(
    model: Formula,
    sides: list[tuple[Term, ...]],
    data: Any,
    weights: Any,
    groups: Any,
    entity: str | None = None,
    time: str | None = None,
    absorb: bool = False,
    by_entity: bool = False,
) -> list[Sample]:
    """A sample for each right-hand side, all on the rows that are complete in every one."""
    require_kind(data, pd.DataFrame, "A formula", "a DataFrame, as ek.load and ek.read give")
    if model.effects and not absorb:
        raise EconkitError(
            "Only ek.ols and ek.iv absorb effects after a |. For a few groups, put their dummies "
            "among the regressors, as in C(year)."
        )
    data = data.copy(deep=COPY_DEEPLY)
    terms = sum(sides, ((model.outcome,),)) + model.effects
    timeline = Timeline.read(data, entity, time)
    columns = timeline.variables(data, terms)
    if entity is not None and time is None and not (by_entity or model.effects):
        raise EconkitError(
            "entity= alone changes nothing here: it only keeps lags and Newey-West within each "
            "unit, and for that it needs time= too. For fixed effects, end the formula of ols or "
            f"iv with | {in_formula(entity)}. For clusters, give vcov=ek.cluster({entity!r})."
        )
    if any(column.missing.all() for column in columns) and len(data):
        timeline.require_lags(terms)
    selection = select(columns + timeline.columns, data.index, data, weights, groups)
    selection, rows, effects = _without_singletons(selection, columns, model.effects)
    rows.require_known_categories(terms)

    shared: dict[str, Any] = vars(selection)
    shared = shared | {"outcome": model.outcome.label, "timeline": timeline, "effects": effects}
    y = rows.numbers(model.outcome).copy()
    designs = [Design.plan(side, rows, effects.absorb if effects else None) for side in sides]
    return [Sample(**shared, y=y, names=d.names, X=d.matrix(rows), design=d) for d in designs]


def _without_singletons(
    selection: Selection, columns: list[Column], terms: tuple[Term, ...]
) -> tuple[Selection, Rows, Effects | None]:
    """A row that is alone in its group is fitted exactly by its effect, and says nothing of β."""
    rows = Rows(columns, selection.keep, selection.index)
    if not terms:
        return selection, rows, None
    effects = Effects(terms, rows, selection.weights)
    if not (alone := singletons(effects.sets)).any():
        return selection, rows, effects
    if alone.all():
        raise EconkitError(
            f"The effects of {listing(effects.names)} fit every row exactly, as each row is left "
            "alone in a group. After the |, name groups that hold several rows, such as firms."
        )
    return _without_singletons(selection.without(alone, "as singletons"), columns, terms)
