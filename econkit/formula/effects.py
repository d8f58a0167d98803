"""The effects after the | of a formula: which group of each set every row is in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from econkit.algebra import Array, Codes, Collinear
from econkit.algebra.absorption import Absorber, noise
from econkit.algebra.arrays import lengths
from econkit.algebra.networks import count_effects, is_nested
from econkit.errors import EconkitError, listing
from econkit.formula.columns import name_rows
from econkit.formula.design import Rows
from econkit.formula.expression import Variable
from econkit.formula.parser import Factor, Term, name_of

MOST_SETS = 20


@dataclass(frozen=True, eq=False)
class Effects:
    """Sets of dummies that are in the model, but whose coefficients are not reported."""

    terms: tuple[Term, ...]
    rows: Rows
    weights: Array | None

    def __post_init__(self) -> None:
        if len(self.terms) > MOST_SETS:
            raise EconkitError(
                f"There are {len(self.terms)} sets of effects after the |, and econkit allows "
                f"{MOST_SETS}. Put the sets with few groups before the |, inside C()."
            )
        for factor in (factor for term in self.terms for factor in term):
            self._require_groups(factor)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(name_of, self.terms))

    @cached_property
    def sets(self) -> list[Codes]:
        """For each set, the group of every row, numbered in order of appearance."""
        sets = []
        for term in self.terms:
            codes, *others = map(self.rows.groups, term)
            for other in others:
                codes = pd.factorize(codes * (other.max() + 1) + other)[0]
            sets.append(codes)
        return sets

    @cached_property
    def count(self) -> int:
        """What the effects add to k."""
        return count_effects(self.sets)

    def count_beside(self, clusters: Codes) -> int:
        """The same with clusters: the effects that are nested in those count as one."""
        ways = np.atleast_2d(clusters)
        free = [codes for codes in self.sets if not any(is_nested(way, codes) for way in ways)]
        return self.count if len(free) == len(self.sets) else count_effects(free)

    def absorb(self, factors: frozenset[Factor]) -> bool:
        """Whether a product of factors is constant within the groups of some set."""
        values = [self.rows.groups(factor) for factor in factors]
        return any(all(is_nested(value, codes) for value in values) for codes in self.sets)

    def explain(self, x: Array) -> bool:
        """Whether only rounding error is left of x once the effects are taken out."""
        return bool(lengths(self._absorber.residuals(x), axis=0) < noise(x))

    def outcome_within(self, name: str, y: Array) -> Array:
        """ỹ, unless nothing is left of it."""
        if lengths(within := self._absorber.residuals(y), axis=0) < noise(y):
            raise EconkitError(
                f"The effects of {listing(self.names)} explain all of the outcome {name}, which "
                "does not vary within their groups. Leave out those effects."
            )
        return within

    def regressors_within(self, names: tuple[str, ...], X: Array) -> Array:
        """X̃, unless the effects absorb a regressor."""
        try:
            return self._absorber.regressors(X)
        except Collinear as error:
            raise EconkitError(self._absorbed(names, X, error.null_vector)) from None

    def total(self, x: Array, new: Rows) -> Array:
        """The sum of the effects in x for each new row."""
        groups = [self._groups_of(term, new) for term in self.terms]

        def add_up(effects: list[Array], sets: list[Codes]) -> Array:
            return np.asarray(sum(a[codes] for a, codes in zip(effects, sets, strict=True)))

        # A sum is identified if it can be recovered from data made with known effects.
        rng = np.random.default_rng(0)
        known = [rng.normal(size=codes.max() + 1) for codes in self.sets]
        recovered = self._absorber.effects(add_up(known, self.sets))
        if (unlinked := abs(add_up(recovered, groups) - add_up(known, groups)) > 1e-5).any():
            raise EconkitError(
                f"The fit cannot predict {name_rows(new.index[unlinked])}: nothing in its data "
                f"links that combination of {listing(self.names)}. Leave out such rows."
            )
        return add_up(self._absorber.effects(x), groups)

    def _require_groups(self, factor: Factor) -> None:
        """Fractions after the | are most likely an instrument, which R's ivreg puts there."""
        if not isinstance(factor.expression, Variable):
            return
        values = self.rows.columns[factor.expression.name].values
        if values.dtype.kind == "f" and (values != np.floor(values)).any():
            raise EconkitError(
                f"{factor.label} holds fractions, but what follows the | names groups, such as "
                "firms. A control goes before the |, and an instrument in ek.iv's brackets: "
                "y ~ [x ~ z]. For an effect for each value, convert the column by astype(str)."
            )

    @cached_property
    def _absorber(self) -> Absorber:
        return Absorber(self.sets, self.weights)

    def _groups_of(self, term: Term, new: Rows) -> Codes:
        def cells(rows: Rows) -> pd.MultiIndex:
            codes, labels = zip(*map(rows.categories, term), strict=True)
            return pd.MultiIndex(labels, codes)

        groups: Codes = cells(self.rows).unique().get_indexer(wanted := cells(new))
        if len(unseen := wanted[groups < 0].unique()):
            raise EconkitError(
                f"The fit has no effect for {listing(map(':'.join, unseen), len(unseen))} of "
                f"{name_of(term)}: it never saw that group, or dropped it "
                "as a singleton. Leave out such rows."
            )
        return groups

    def _absorbed(self, names: tuple[str, ...], X: Array, relation: Array) -> str:
        """Name every regressor that is absorbed or, failing that, a combination that is."""
        found: dict[str, list[str]] = {}
        for name, x in zip(names, X.T, strict=True):
            if self.explain(x):
                sets = zip(self.names, self.sets, strict=True)
                alone = [effect for effect, codes in sets if is_nested(x, codes)]
                found.setdefault(listing(alone[:1] or self.names), []).append(name)
        if found:
            facts = (f"effects of {by} absorb {listing(lost)}" for by, lost in found.items())
            return (
                f"The {'; the '.join(facts)}. A variable that does not vary once the effects are "
                "taken out has no coefficient (MLR.3). Leave it out: the effects already control "
                "for it, and a product with it, written with : and not *, can stay."
            )
        return (
            f"{listing(names[j] for j in np.flatnonzero(relation))} are perfectly collinear once "
            f"the effects of {listing(self.names)} are taken out. So MLR.3 fails, and their "
            "coefficients cannot be told apart. Leave one of them out."
        )
