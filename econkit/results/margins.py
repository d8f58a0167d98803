"""Average marginal effects: what a change in each variable does to the mean of the outcome."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from econkit.algebra import Array
from econkit.algebra.families import Curve
from econkit.algebra.marginal import Averages
from econkit.algebra.precision import PRODUCT_ROUNDING
from econkit.errors import EconkitError, listing
from econkit.formula.changes import Slope, changes
from econkit.formula.sample import Sample
from econkit.results.coefficients import Coefficients


@dataclass(frozen=True, eq=False, repr=False)
class Margins(Coefficients):
    """An average marginal effect for each variable, with the tests and intervals of a fit."""

    method: str  # of the fit that they come from
    sample: Sample
    discrete: tuple[str, ...]  # the effects that are changes from a base, and not slopes
    inherited: Callable[[], list[str]]  # gives the fit's cautions
    exact: bool

    @classmethod
    def of(
        cls,
        method: str,
        sample: Sample,
        estimates: Coefficients,
        curve: Callable[[Array], Curve],
        cautions: Callable[[], list[str]],
    ) -> "Margins":
        """The delta method: if J holds the gradients of the effects, their variance is JVJ′."""
        if sample.design is None and sample.data is not None:
            raise EconkitError(
                f"{method} made these regressors itself, so they have no variables to change. "
                "Read the effects from its params."
            )
        weights = np.ones(len(sample.y)) if sample.weights is None else sample.weights
        beta = estimates.beta[: len(sample.names)]
        averages = Averages(sample.X, beta, curve, weights / weights.sum())
        effects, discrete = {}, []
        for change in changes(sample):
            if isinstance(change, Slope):
                effects[change.name] = averages.slope(change.derivatives)
                continue
            base = averages.level(change.base)
            for name, columns in change.levels:
                effects[name] = averages.level(columns) - base
                discrete.append(name)
        if not effects:
            raise EconkitError(
                "No variable has an effect to report: the model has only a constant, or its fixed "
                "effects absorb every variable."
            )

        table = np.array(list(effects.values()))
        J = table[:, 1:]
        return cls(
            title=f"Average marginal effects on {sample.outcome} ({method})",
            names=tuple(effects),
            beta=table[:, 0],
            root=J @ estimates.root,
            classical_root=J @ estimates.classical_root,
            df_inference=estimates.df_inference,
            errors=estimates.errors,
            method=method,
            sample=sample,
            discrete=tuple(discrete),
            inherited=cautions,
            exact=estimates.is_exact,
        )

    @property
    def nobs(self) -> int:
        """T, the number of rows averaged over."""
        return len(self.sample.y)

    @property
    def is_exact(self) -> bool:
        return self.exact

    def source(self) -> Sample:
        return self.sample

    def notes(self) -> list[str]:
        kind = "Averages" if self.sample.weights is None else "Weighted averages"
        notes = [f"{kind} over T = {self.nobs:,} rows, with standard errors by the delta method."]
        if self.discrete:
            notes.append(f"Changes from 0 to 1, or from the base: {listing(self.discrete)}.")
        if self.sample.effects:
            notes.append("A variable that the fixed effects absorb has no effect to report.")
        return notes + super().notes()

    def cautions(self) -> list[str]:
        cautions = [*super().cautions(), *self.inherited(), *_made_by_hand(self.sample, self.names)]
        return list(dict.fromkeys(cautions))


def _made_by_hand(sample: Sample, variables: tuple[str, ...]) -> Iterator[str]:
    """A column such as expersq hides from the formula that it moves with exper."""
    at = [j for j, name in enumerate(sample.names) if name in variables][:30]
    X, names = sample.X[:: len(sample.y) // 1000 + 1, at], [sample.names[j] for j in at]
    for a, b in combinations_with_replacement(range(len(at)), 2):
        product = (X[:, a] * X[:, b])[:, None]
        matches = (abs(X - product) <= PRODUCT_ROUNDING * abs(product)).all(axis=0)
        for c in set(np.flatnonzero(matches)) - {a, b} if product.any() else ():
            term = (
                f"the square of {names[a]}"
                if a == b
                else f"the product of {names[a]} and {names[b]}"
            )
            yield (
                f"{names[c]} is held fixed while {names[a]} changes, which cannot happen. For "
                f"the whole effect, let the formula make {term} in its place."
            )
