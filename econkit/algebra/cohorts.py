"""Differences in differences by cohort, after Callaway and Sant'Anna (2021).

A cohort is the units first treated in one period g. Its effect in period t is

    ATT(g, t) = mean of yₜ − y₍g−1₎ in the cohort − mean of yₜ − y₍g−1₎ in units not yet treated.

The effect at event time e averages ATT(g, g + e) over the cohorts, by their numbers of units.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from econkit.algebra.arrays import Array, Codes, group_sums

FEW = 10  # fewer clusters than this say too little about their own variance


@dataclass(frozen=True, eq=False)
class EventEffects:
    """The effects at the event times that have a comparison, and last the overall effect."""

    event_times: NDArray[np.int_]
    params: Array
    scores: Array  # a row for each cluster: its part in the error of each estimate
    treated: NDArray[np.int_]  # for each event time, how many treated units it rests on
    thin: NDArray[np.bool_]  # and whether those or its controls are in few clusters
    used: NDArray[np.bool_]  # for each unit and period, whether any comparison has it


def event_effects(
    Y: Array, first: Array, earliest: int, latest: int, clusters: Codes | None = None
) -> EventEffects:
    """Y has a row for each unit and a column for each period, with NaN where it is not observed.

    `first` is the column in which each unit is first treated: 1 or more, or infinite for never.
    `clusters` numbers each unit's cluster. Without it, each unit is a cluster of its own.
    """

    def by_cluster(values: NDArray[Any]) -> Array:
        values = np.asarray(values, float)
        return values if clusters is None else group_sums(values, clusters)

    N, periods = Y.shape
    event_times = np.arange(earliest, latest + 1)
    gaps = np.zeros((N, len(event_times)))  # each unit's part in the sum of the treated's effects
    is_treated, used = np.zeros(gaps.shape, bool), np.zeros(Y.shape, bool)
    squares, df, treated_share, control_share, net_share = np.zeros((5, len(event_times)))

    for g in np.unique(first[first < periods]).astype(int):
        t = slice(max(g + earliest, 0), min(g + latest + 1, periods))
        e = slice(t.start - g - earliest, t.stop - g - earliest)
        change = Y[:, t] - Y[:, [g - 1]]
        seen = ~np.isnan(change) & (event_times[e] != -1)
        cohort = seen & (first == g)[:, None]
        controls = seen & (first[:, None] > g + np.maximum(event_times[e], 0))
        both = cohort.any(axis=0) & controls.any(axis=0)
        cohort, controls = cohort & both, controls & both
        n1, n0 = cohort.sum(axis=0), np.maximum(controls.sum(axis=0), 1)

        beyond_controls = change - change.sum(axis=0, where=controls) / n0
        effect, noise = (np.where(group, beyond_controls, 0.0) for group in (cohort, controls))
        gaps[:, e] += effect - noise * n1 / n0
        is_treated[:, e] |= cohort
        used[:, t] |= cohort | controls
        used[:, g - 1] |= (cohort | controls).any(axis=1)

        # For the floor below: how far the clusters' means vary, and their squared weights.
        spread = effect - cohort * effect.sum(axis=0) / np.maximum(n1, 1)
        m1, m0 = by_cluster(cohort), by_cluster(controls)
        for deviations, sizes in (spread, m1), (noise, m0):
            squares[e] += ((by_cluster(deviations) / np.maximum(sizes, 1)) ** 2).sum(axis=0)
            df[e] += np.maximum(np.count_nonzero(sizes, axis=0) - 1, 0)
        treated_share[e] += (m1**2).sum(axis=0)
        control_share[e] += (m0**2).sum(axis=0) * (n1 / n0) ** 2
        net_share[e] += ((m1 - m0 * n1 / n0) ** 2).sum(axis=0)

    found = is_treated.any(axis=0)
    event_times, gaps, is_treated = event_times[found], gaps[:, found], is_treated[:, found]
    n = is_treated.sum(axis=0)
    params = gaps.sum(axis=0) / n
    scores = by_cluster(gaps - is_treated * params) / n

    # A lone treated cluster has a score of zero, as if it had no noise, and a few are little
    # better. There the variance is at least σ̂²Σw², with σ̂² pooled over the means of treated and
    # control clusters. For clusters of one size, Σw² = 1/G₁ + 1/G₀; unequal ones count as fewer.
    thin = n**2 / np.maximum(treated_share, control_share)[found] < FEW - 1e-9
    pooled = (squares / np.maximum(df, 1) * net_share)[found] / n**2
    own = (scores**2).sum(axis=0)
    scores *= np.sqrt(np.divide(pooled, own, np.ones(len(n)), where=thin & (pooled > own)))

    # The overall effect averages over the treated rows. Which units supply them is random too.
    share = n * (event_times >= 0) / max(n[event_times >= 0].sum(), 1)
    overall = share @ params
    overall_scores = scores @ share + by_cluster(is_treated) @ (share / n * (params - overall))
    params, scores = np.append(params, overall), np.column_stack([scores, overall_scores])
    return EventEffects(event_times, params, scores, n, thin, used)


def variance_df(scores: Array) -> float:
    """The degrees of freedom ν of V = Σss′: about the number of clusters, if none dominates.

    As in Satterthwaite's approximation, V then varies as much as a Wishart matrix with that ν.
    """
    N, q = scores.shape
    leverages = (np.linalg.qr(scores)[0] ** 2).sum(axis=1)
    return float(q * (q + 1) / max(leverages @ leverages - q / N, 1e-12))
