"""The effect of a treatment in each period before and after it starts.

The comparisons and their variance are in `algebra/cohorts.py`.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from econkit.algebra import Array, Codes, Ingredients, cluster_root
from econkit.algebra.cohorts import FEW, EventEffects, event_effects, variance_df
from econkit.arguments import require_kind, whole_number
from econkit.errors import EconkitError, listing
from econkit.formula.adoption import Adoption
from econkit.formula.display import signed
from econkit.formula.sample import Sample, series_sample
from econkit.formula.selection import TwoWays
from econkit.keywords import explains_keywords
from econkit.models.assignment import clusters_of_units, require_separate_treatment
from econkit.results.coefficients import Coefficients
from econkit.results.fit import Fit
from econkit.results.hypotheses import HypothesisTest
from econkit.results.labelled import TermFrame
from econkit.results.vcov import Vcov, cluster, read_vcov

LONGEST = 500  # event times on each side
MOST_CELLS = 25_000_000  # units × periods
MOST_COMPARISONS = 1_000_000_000  # cohorts × units × periods in the window


@explains_keywords
def event_study(
    outcome: str,
    data: pd.DataFrame,
    vcov: str | Vcov | None = None,
    *,
    entity: str,
    time: str,
    treated_at: str,
    window: tuple[int, int] | None = None,
) -> "EventStudyFit":
    """An event study: `ek.event_study("y", panel, entity="state", time="year", treated_at="law")`.

    `treated_at` is a column with each unit's first treated period, missing if it has none.
    Treatment lasts from then on. Each cohort's change since the period before its treatment is
    compared with the same change in the units not yet treated, so a treated unit is never a
    control. `window=(-4, 3)` keeps only those event times.

    Errors are clustered by unit. If whole groups are treated together, as a state's counties are
    by its law, give `vcov=ek.cluster("state")`.
    """
    for role, name in {"entity=": entity, "time=": time, "treated_at=": treated_at}.items():
        require_kind(name, str, role, "the name of a column")
    kind = cluster(entity) if vcov is None else _one_way(vcov)
    groups = None if vcov is None else kind.groups
    sample = series_sample("event_study", outcome, data, entity, time, groups)
    panel = Adoption.read(sample, treated_at)
    if vcov is None:
        require_separate_treatment(sample, panel, treated_at)
    return _compare_cohorts(sample, panel, _event_times(window, panel), kind)


def _compare_cohorts(
    complete: Sample, panel: Adoption, window: tuple[int, int], vcov: Vcov
) -> "EventStudyFit":
    sample, clusters = complete, clusters_of_units(complete, panel)
    if np.ptp(sample.y) == 0:
        raise EconkitError(f"The outcome {sample.outcome} is constant, so it shows no effect.")

    Y = np.full((len(panel.first), panel.periods), np.nan)
    Y[panel.unit, panel.period] = sample.y
    Y[panel.first == 0] = np.nan  # treated throughout, so there is nothing to compare
    effects = event_effects(Y, np.where(panel.first == 0, np.inf, panel.first), *window, clusters)
    if not (effects.event_times >= 0).any():
        raise EconkitError(
            "No treated unit can be compared with one that is not yet treated. Both must be "
            "observed in the period before the treatment, and in one after. If every unit is "
            "treated at the same time, the effect cannot be told from that of the period."
        )

    codes = np.arange(len(Y)) if clusters is None else clusters
    scores = effects.scores[np.unique(codes[effects.used.any(axis=1)])]
    G, k = scores.shape
    if G < 3:
        few = "two units" if clusters is None else "one or two clusters"
        raise EconkitError(f"With only {few}, an effect cannot be told from noise. Add others.")
    # The scores are already in the units of the estimates, so the bread is the identity.
    solution = Ingredients(params=effects.params, bread=np.eye(k), scores=scores, df_resid=G - 1)
    sample = _rows_used(replace(sample, clusters=codes[panel.unit]), panel, effects)
    return EventStudyFit(
        title=f"Event study of {sample.outcome}",
        names=(*(f"event[{e}]" for e in effects.event_times), "overall"),
        beta=effects.params,
        root=cluster_root(solution, np.arange(G)),
        classical_root=np.eye(k) * sample.y.std(),  # a yardstick for errors that are zero
        df_inference=G - 1,
        errors=vcov.describe(sample.clusters),
        method="Event study",
        sample=sample,
        solution=solution,
        vcov=vcov,
        comparisons=effects,
        adoption=panel,
        unit_clusters=codes,
        complete=complete,
    )


@dataclass(frozen=True, eq=False, repr=False)
class EventStudyFit(Fit):
    """A fit by `event_study`. Its terms are event[e] for each event time e, and overall."""

    comparisons: EventEffects
    adoption: Adoption
    unit_clusters: Codes
    complete: Sample  # with the rows that are part of no comparison too

    def with_vcov(self, vcov: str | Vcov) -> "EventStudyFit":
        """The same effects, with their errors clustered another way."""
        sample = self.complete.clustered_by((vcov := _one_way(vcov)).groups)
        first, last = self.comparisons.event_times[[0, -1]].tolist()
        return _compare_cohorts(sample, self.adoption, (first, last), vcov)

    def by_event_time(self, alpha: float = 0.05) -> pd.DataFrame:
        """Each effect with its se, interval and number of treated units; zero at event time −1."""
        table = TermFrame({"estimate": self.params, "se": self.bse}).join(self.conf_int(alpha))
        table = table.iloc[:-1].assign(treated=self.comparisons.treated)
        table.index = pd.Index(self.comparisons.event_times, name="event time")
        table.loc[-1] = {"estimate": 0.0, "treated": len(self._treated)}
        return table.sort_index().astype({"treated": int})

    def pretrend_test(self) -> HypothesisTest:
        """The joint test that the effects before the treatment are zero.

        It is Hotelling's form of the Wald test, F = W(ν − q + 1)/(νq), which allows for the noise
        in the estimated variance of q effects. ν is the degrees of freedom of that estimate.
        Event times with few clusters are left out.
        """
        effects, times = self.comparisons, self.comparisons.event_times
        if not (times < 0).any():
            raise EconkitError("A test of the pre-periods needs two periods before the treatment.")
        # A few treated clusters cannot show how their errors move together. For a lone one, the
        # controls show it.
        testable = ~effects.thin | (np.ptp(self.unit_clusters[self._treated]) == 0)
        if not (before := np.flatnonzero((times < 0) & testable).tolist()):
            raise EconkitError(
                f"With {self._too_few}, a joint test of the pre-periods would reject far too "
                "often. Look at their separate intervals."
            )
        q, scores = len(before), effects.scores[:, before]
        if np.linalg.matrix_rank(scores) < q or q >= self.df_inference:
            raise EconkitError(
                f"There are too few units or clusters to test {q} pre-periods together. Keep fewer "
                "of them, as with window=(-3, 3)."
            )
        null = f"the effects at event time {listing(map(signed, times[before]), most=q)} are zero"
        wald = self.zero_test(before, "Test of the pre-periods", null, "at least one is not")
        nu = min(round(variance_df(scores)), self.df_inference)
        return replace(wald, statistic=wald.statistic * (nu - q + 1) / nu, df=(q, nu - q + 1))

    def notes(self) -> list[str]:
        treated, units = self.adoption.first[self._treated], self.comparisons.used.any(axis=1).sum()
        notes = [
            f"T = {self.nobs:,}. {self.sample.why_dropped()}",
            f"Units: {len(treated):,} treated, and {units - len(treated):,} never treated in "
            f"these periods. Cohorts: {len(np.unique(treated))}. The controls are the units not "
            "yet treated.",
            "Event time 0 is the first treated period, and −1 is the reference. overall averages "
            "the effects from 0 on, by their numbers of treated units.",
            *Coefficients.notes(self),
        ]
        with suppress(EconkitError):
            test = self.pretrend_test()
            notes.append(f"Test that {test.null}: {test.outcome()}.")
        return notes

    def cautions(self) -> list[str]:
        cautions, effects = super().cautions(), self.comparisons
        if effects.thin.any():
            times = f"event time {listing(map(signed, effects.event_times[effects.thin]))}"
            cautions.append(
                f"There are {self._too_few} at "
                f"{'every event time' if effects.thin.all() else times}. The standard errors "
                "there assume that both are equally noisy, unless clustering gives larger ones."
            )
        return cautions

    @property
    def effects(self) -> tuple[str, ...]:
        """The two differences take out the effects of the unit and of the period."""
        return tuple(column.name for column in self.sample.timeline.columns)

    @property
    def _treated(self) -> Codes:
        """The treated units that are used."""
        return np.flatnonzero(np.isfinite(self.adoption.first) & self.comparisons.used.any(axis=1))

    @property
    def _too_few(self) -> str:
        if len(self.comparisons.scores) == len(self.unit_clusters):
            return f"fewer than {FEW} treated units or controls"
        return f"in effect fewer than {FEW} clusters of treated units or of controls"

    @property
    def X(self) -> NoReturn:
        raise _no_regression("regressors")

    def mean(self, X: Array) -> NoReturn:
        raise _no_regression("predictions, fitted values or residuals")

    def margins(self) -> NoReturn:
        raise _no_regression("marginal effects")

    def resampler(self) -> NoReturn:
        raise EconkitError(
            "bootstrap cannot fit an event study again, since a resample may lack a cohort. "
            "Use its standard errors, which are clustered."
        )


def _one_way(vcov: object) -> Vcov:
    kind = read_vcov(vcov)
    if kind.groups is None or isinstance(kind.groups, TwoWays):
        raise EconkitError(
            "An event study compares means of changes within units, so its errors are clustered "
            f"one way, and cannot be {kind.name}. Leave vcov out to cluster by unit, or name "
            'groups of units, as in vcov=ek.cluster("state").'
        )
    return kind


def _no_regression(wanted: str) -> EconkitError:
    return EconkitError(f"An event study compares means, and has no {wanted}. Use ek.ols for that.")


def _event_times(window: Any, panel: Adoption) -> tuple[int, int]:
    """The first and last event times: all that the data have, unless a window is given."""
    cohorts = np.unique(panel.first[np.isfinite(panel.first) & (panel.first > 0)])
    earliest, latest = -int(cohorts[-1]), panel.periods - 1 - int(cohorts[0])
    if window is not None:
        if not (isinstance(window, tuple | list) and len(window) == 2):
            raise EconkitError("window is the first and last event times, as in window=(-4, 3).")
        earliest = max(earliest, whole_number("The start of window", window[0], -LONGEST, -1))
        latest = min(latest, whole_number("The end of window", window[1], 0, LONGEST))
    units, width = len(panel.first), min(latest - earliest + 1, panel.periods)
    if units * panel.periods > MOST_CELLS:
        raise EconkitError(
            f"{units:,} units over {panel.periods:,} periods are past the limit of {MOST_CELLS:,} "
            "pairs. Average the data over longer periods."
        )
    if max(-earliest, latest) > LONGEST or len(cohorts) * units * width > MOST_COMPARISONS:
        raise EconkitError(
            f"The event times run from {earliest:,} to {latest:,}, which is too many for these "
            "data. Keep fewer, as with window=(-12, 12)."
        )
    return earliest, latest


def _rows_used(sample: Sample, panel: Adoption, effects: EventEffects) -> Sample:
    used, always = effects.used[panel.unit, panel.period], panel.first[panel.unit] == 0
    rows = sample.without(always, "as treated from the first period")
    rows = rows.without(~used[~always], "as part of no comparison")
    return replace(sample, **vars(rows), y=sample.y[used], X=sample.X[used])
