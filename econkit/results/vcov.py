"""The kinds of standard error that `vcov=` takes. Their formulas are in `algebra/variance.py`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Any

import numpy as np

from econkit.algebra import Array, Codes, Ingredients, variance
from econkit.arguments import whole_number
from econkit.errors import EconkitError, listing
from econkit.formula.columns import name_rows
from econkit.formula.order import clock_for
from econkit.formula.sample import Sample
from econkit.formula.selection import TwoWays
from econkit.keywords import explains_keywords

FEW_CLUSTERS = 20
DEPARTURES = ("heteroskedastic", "clustered", "serially correlated")


@dataclass(frozen=True, eq=False)
class Vcov:
    """A kind of standard error. `clusters` is None unless it has `groups`."""

    name: str
    formula: Callable[..., Array] = field(repr=False)
    allows: tuple[str, ...] = ()  # what the errors may be, with these standard errors still valid
    valid: str = "for large T"
    groups: Any = None
    lags: int = 0

    def root(self, solution: Ingredients, clusters: Codes | None) -> Array:
        """F with Var(β̂) = FF′."""
        return self.formula(solution) if clusters is None else self.formula(solution, clusters)

    def root_for(self, solution: Ingredients, sample: Sample) -> Array:
        """The same, given all that a sample knows of its periods and effects."""
        if self.lags:  # its weights are the same forwards and backwards in time
            return self.formula(solution, clock=clock_for(sample, "Newey-West", backwards=True))
        if sample.effects and sample.clusters is not None:
            nested = sample.absorbed - sample.effects.count_beside(sample.clusters)
            solution = replace(solution, df_resid=solution.df_resid + nested)
        return self.root(solution, sample.clusters)

    def df(self, solution: Ingredients, clusters: Codes | None) -> float:
        """The degrees of freedom of t and F: T − k or G − 1. Infinity turns them into z and χ²."""
        finite = solution.df_resid if clusters is None else min(_counts(clusters)) - 1
        return inf if solution.large_sample else finite

    def describe(self, clusters: Codes | None) -> str:
        if clusters is None:
            return self.name
        return f"{self.name} ({listing(f'{G:,}' for G in _counts(clusters))} clusters)"

    def cautions(self, solution: Ingredients, sample: Sample) -> Iterator[str]:
        if sample.clusters is not None and min(_counts(sample.clusters)) < FEW_CLUSTERS:
            few = f"fewer than {FEW_CLUSTERS} clusters"
            yield f"With {few}, the standard errors may be far too small."
        if sample.clusters is not None and sample.clusters.ndim == 2:
            variances = np.linalg.eigvalsh(variance.two_way_meat(solution, sample.clusters))
            if variances[0] < -1e-9 * abs(variances[-1]):
                yield (
                    "The two-way variance came out negative for some combination of the "
                    "coefficients, and was set to zero there. Clustering one way avoids that."
                )
        has_leverages = self.allows and solution.X is not None and not solution.absorbed
        if has_leverages and (at := variance.leverage(solution) > 1 - 1e-8).any():
            yield (
                f"The leverage is one in {name_rows(sample.index[at])}, so the residual there is "
                "zero. The robust error of a dummy for a single row is far too small."
            )


def _counts(clusters: Codes) -> list[int]:
    """G, for each way of clustering."""
    return [int(codes.max()) + 1 for codes in np.atleast_2d(clusters)]


CLASSICAL = Vcov("classical", variance.classical_root)
NAMED = {"classical": CLASSICAL} | {
    kind.lower(): Vcov(f"robust ({kind})", partial(variance.hc_root, kind=kind), DEPARTURES[:1])
    for kind in variance.HC_KINDS
}


@explains_keywords
def cluster(groups: Any, second: Any = None) -> Vcov:
    """Standard errors that allow any correlation within a group: `vcov=ek.cluster("firm")`.

    `groups` is a column's name, a Series matched by row label, or an array. With G groups the
    variance is scaled by G/(G − 1) × (T − 1)/(T − k), and tests have G − 1 degrees of freedom.

    `ek.cluster("firm", "year")` allows correlation between rows that share either; G is then
    the smaller of the two counts.
    """
    if groups is None:
        raise EconkitError('Say which column holds the clusters, as in ek.cluster("firm").')
    if isinstance(groups, list | tuple) and len(groups) == 2:  # two rows could not be clustered
        raise EconkitError('For two-way clusters leave out the list: ek.cluster("firm", "year").')
    ways = [groups] if second is None else [groups, second]
    named = all(isinstance(way, str) for way in ways)
    name = f"clustered by {listing(ways)}" if named else "clustered"
    if second is None:
        return Vcov(name, variance.cluster_root, DEPARTURES[:2], "for many clusters", groups)
    both = TwoWays(groups, second)
    return Vcov(name, variance.two_way_root, DEPARTURES[:2], "for many clusters", both)


@explains_keywords
def hac(lags: int) -> Vcov:
    """Newey-West standard errors, which allow serial correlation: `vcov=ek.hac(lags=4)`.

    The estimator's `time=` and `entity=` say which rows are neighbours; without them, the rows must
    be consecutive periods, in order. The weights are Bartlett's, and V is scaled by T/(T − k).
    """
    lags = whole_number("lags", lags, 0)
    name = f"Newey-West HAC ({lags} {'lag' if lags == 1 else 'lags'})"
    formula = partial(variance.hac_root, lags=lags)
    return Vcov(name, formula, DEPARTURES, "for large T and many lags", lags=lags)


def read_vcov(vcov: object) -> Vcov:
    """What was given as `vcov=`, or a refusal that lists the choices."""
    if not isinstance(kind := NAMED.get(vcov.lower()) if isinstance(vcov, str) else vcov, Vcov):
        raise EconkitError(
            f'vcov is {vcov!r}. Choose "classical", "HC0", "HC1" (Stata\'s robust), "HC2", "HC3", '
            'ek.cluster("firm") or ek.hac(lags=4).'
        )
    return kind
